//! Asking a runner, through the planner, what a repository's base branch has at some paths.

use std::collections::BTreeMap;

use naqsha_bus::Bus;
use naqsha_protocol::{
    api::sources::{FactSource, bad_source},
    id::{RepoId, WorkspaceId},
    internal::memory::ReadBase,
    limit,
    problem::Problem,
};

/// That many paths of the greatest length fit in one message.
const PATHS_AT_ONCE: usize = limit::PAGE / limit::PATH;

/// Git's id for each of some paths that the base branch has.
pub struct Objects(pub BTreeMap<String, String>);

impl Objects {
    pub async fn on_base(
        bus: &Bus,
        workspace_id: WorkspaceId,
        repo_id: RepoId,
        mut paths: Vec<String>,
    ) -> Result<Self, Problem> {
        paths.sort();
        paths.dedup();
        let mut found = BTreeMap::new();
        for paths in paths.chunks(PATHS_AT_ONCE) {
            let request =
                ReadBase { workspace_id, repo_id, paths: paths.to_vec(), unless_at: None };
            let objects = bus.call(&request).await?.into_iter().flat_map(|base| base.objects);
            found.extend(
                request
                    .paths
                    .into_iter()
                    .zip(objects)
                    .filter_map(|(path, object)| Some((path, object?))),
            );
        }
        Ok(Self(found))
    }

    pub fn pin(&self, paths: &[String]) -> Result<Vec<FactSource>, Problem> {
        let pin = |path: &String| {
            let missing = || bad_source(path, "does not exist on the base branch, or is a link");
            let object = self.0.get(path).ok_or_else(missing)?.clone();
            Ok(FactSource { path: path.clone(), object, unmerged: None, stale: None })
        };
        paths.iter().map(pin).collect()
    }
}

/// Pins sources for a writer that has no checkout. Call it before taking a lock.
pub async fn pin_on_base(
    bus: &Bus,
    workspace: WorkspaceId,
    repo: Option<RepoId>,
    paths: Vec<String>,
) -> Result<Vec<FactSource>, Problem> {
    match repo {
        _ if paths.is_empty() => Ok(Vec::new()),
        Some(repo) => Objects::on_base(bus, workspace, repo, paths.clone()).await?.pin(&paths),
        None => Err(without_repo()),
    }
}

pub fn without_repo() -> Problem {
    Problem::invalid("sources", "are paths in a repository, and the fact names none")
}
