//! Having a runner try a repository before it is added, since the planner never touches git.

use naqsha_bus::Bus;
use naqsha_protocol::{
    internal::probe::{Probed, RemoteFault, RemoteTried, TryRemote},
    problem::Problem,
};

/// Refuses a repository that could never work as it is given. What the operator can still mend, such as
/// missing credentials or a host that is away, is a warning.
pub async fn try_out(bus: &Bus, probed: Probed) -> Result<Option<String>, Problem> {
    let own_pool = probed.repo.pool.clone().unwrap_or_default();
    let Ok(RemoteTried { pool, fault }) = bus.call(&TryRemote(probed)).await else {
        return Ok(Some("no runner is up, so the repository has not been tried".to_owned()));
    };
    let is_its_pool = pool == own_pool;
    match fault {
        None => Ok(None),
        Some(RemoteFault::NoBaseBranch(why)) => Err(Problem::invalid("base_branch", why)),
        Some(RemoteFault::NoRepository(why)) if is_its_pool => Err(Problem::invalid("url", why)),
        Some(RemoteFault::NoRepository(why) | RemoteFault::Other(why)) => {
            Ok(Some(format!("a runner of the pool `{pool}` could not use it: {why}")))
        }
    }
}
