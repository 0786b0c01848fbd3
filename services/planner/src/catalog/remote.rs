//! Having a runner try a repository before it is added, since the planner never touches git.

use naqsha_bus::Bus;
use naqsha_protocol::{
    internal::probe::{Probed, RemoteFault, TryRemote},
    problem::Problem,
};

/// Refuses a repository that could never work as it is given. What the operator can still mend, such as
/// missing credentials or a host that is away, is a warning.
pub async fn try_out(bus: &Bus, probed: Probed) -> Result<Option<String>, Problem> {
    let pool = probed.repo.pool.clone().unwrap_or_default();
    match bus.call(&TryRemote(probed)).await {
        Ok(None) => Ok(None),
        Ok(Some(RemoteFault::NoBaseBranch(why))) => Err(Problem::invalid("base_branch", why)),
        Ok(Some(RemoteFault::NoRepository(why))) => Err(Problem::invalid("url", why)),
        Ok(Some(RemoteFault::Other(why))) => {
            Ok(Some(format!("a runner of the pool `{pool}` could not use it: {why}")))
        }
        Err(_) => Ok(Some(format!(
            "no runner is up in the pool `{pool}`, so the repository has not been tried"
        ))),
    }
}
