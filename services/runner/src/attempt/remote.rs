//! What an attempt writes to a remote. That is never the base branch, and only ever these:
//!
//! - `refs/naqsha/<space>/<plan or turn>/<run>-<attempt>/`: its checkpoints and its result
//! - `refs/naqsha/<space>/heads/<plan or space>`: keeps a head alive after its branch is deleted
//! - `refs/heads/naqsha/<plan or space>`: the branch, which is never forced

use naqsha_protocol::{
    api::runs::RunKind,
    id::SpaceId,
    internal::attempt::{
        Assignment, Commits, Heads, Heartbeat, HeartbeatReply, Lease, ReadHeads, Source,
        branch_name, checkpoint_folder,
    },
};

use super::Attempt;
use crate::{
    agent::Failure,
    git::{Error, Mirror},
};

const REFS: &str = "refs/naqsha";
/// How often a branch may move under a push before the run gives up.
const MAX_PUSHES: u32 = 5;

pub struct Remote<'run> {
    attempt: &'run Attempt<'run>,
    /// The folder of the space's refs.
    pub space_refs: String,
}

pub fn space_refs(space: SpaceId) -> String {
    format!("{REFS}/{space}")
}

impl<'run> Remote<'run> {
    pub(super) fn new(attempt: &'run Attempt<'run>) -> Self {
        Self { attempt, space_refs: space_refs(attempt.run.space_id) }
    }

    pub(super) fn mirror(&self, source: &Source) -> Mirror {
        self.attempt.runner.store.mirror(self.attempt.run.lease.workspace_id, &source.repo)
    }

    pub(super) async fn obtain(&self, mirror: &Mirror, commits: &[String]) -> Result<(), Error> {
        mirror.obtain(commits, &self.space_refs).await
    }

    /// What a turn starts from: the space's head, with whatever else is on the space's branch, such
    /// as a person's commit. If the two conflict, that is reported when the turn publishes.
    pub(super) async fn with_branch(&self, mirror: &Mirror, head: String) -> Result<String, Error> {
        let name = branch_name(self.attempt.run.space_id, None);
        let Some(tip) = mirror.fetch_tip(&format!("refs/heads/{name}")).await? else {
            return Ok(head);
        };
        let both = [head.clone(), tip];
        match mirror.merge(&both, &format!("Merge {name}")).await {
            Err(Error::Conflict { .. }) => Ok(head),
            // A plan may pin it, so it has to be on the remote.
            Ok(merged) if !both.contains(&merged) => {
                mirror.push(&[format!("{merged}:{}/start", self.own_refs())]).await.map(|()| merged)
            }
            other => other,
        }
    }

    pub(super) fn checkpoint_ref(&self) -> String {
        format!("{}/checkpoint", self.own_refs())
    }

    pub(super) async fn push_results(&self, results: &Commits) -> Result<(), Error> {
        for source in &self.attempt.run.sources {
            let is_known = |commit: &&String| {
                source.start.as_ref() == Some(commit) || source.inputs.contains(commit)
            };
            if let Some(commit) = results.get(&source.repo.id).filter(|commit| !is_known(commit)) {
                self.mirror(source).push(&[format!("{commit}:{}/result", self.own_refs())]).await?;
            }
        }
        Ok(())
    }

    /// Merges `work` with the space's heads, and publishes that as the run's branch. Every
    /// repository is merged before any is pushed, so a conflict in one publishes none.
    pub(super) async fn publish(&self, mut work: Commits) -> Result<Heads, Failure> {
        let run = self.attempt.run;
        if work.is_empty() {
            return Ok(Heads::default());
        }
        let heads = self.attempt.ask(&ReadHeads { lease: run.lease }).await?;
        let mut merged = Vec::new();
        for source in &run.sources {
            let Some(commit) = work.remove(&source.repo.id) else { continue };
            let mirror = self.mirror(source);
            let commits = Vec::from_iter(
                heads.commits.get(&source.repo.id).cloned().into_iter().chain([commit]),
            );
            self.obtain(&mirror, &commits).await?;
            let commit = mirror.merge(&commits, &format!("Merge: {}", run.title)).await?;
            if !run.checks.is_empty() && Some(&commit) != commits.last() {
                return Err(Failure::Outdated);
            }
            merged.push((source.repo.id, mirror, commit));
        }
        for (id, mirror, commit) in merged {
            work.insert(id, self.push_branch(&mirror, commit).await?);
        }
        Ok(Heads { epoch: heads.epoch, commits: work })
    }

    /// What is already on the branch, such as a person's own commit, is merged and never replaced.
    async fn push_branch(&self, mirror: &Mirror, mut commit: String) -> Result<String, Failure> {
        let run = self.attempt.run;
        let name = branch_name(run.space_id, run.plan_id);
        let (branch, keeper) = (
            format!("refs/heads/{name}"),
            name.replace("naqsha", &format!("{}/heads", self.space_refs)),
        );
        let mut pushes = 0;
        loop {
            // Git cannot check a lease, so this is the last moment at which one can be.
            let pulse = self.attempt.ask(&Heartbeat { lease: run.lease }).await?;
            if pulse == HeartbeatReply::Stop && run.kind == RunKind::Merge {
                return Err(Failure::Cancelled);
            }
            pushes += 1;
            match mirror.push(&[format!("{commit}:{branch}"), format!("+{commit}:{keeper}")]).await
            {
                Ok(()) => return Ok(commit),
                Err(error) if pushes < MAX_PUSHES && error.to_string().contains("[rejected]") => {
                    let both = Vec::from_iter(
                        mirror.fetch_tip(&branch).await?.into_iter().chain([commit]),
                    );
                    let advice = |error| {
                        Error::Git(format!("{error}. To go on, rename or delete the branch {name}"))
                    };
                    commit = mirror.merge(&both, &format!("Merge {name}")).await.map_err(advice)?;
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Deletes the checkpoints in `folders`. One that stays costs only space.
    pub async fn prune(&self, folders: &[String]) {
        for source in self.attempt.run.sources.iter().filter(|_| !folders.is_empty()) {
            if let Err(error) = self.prune_in(&self.mirror(source), folders).await {
                tracing::warn!(%error, "old checkpoints were not pruned");
            }
        }
    }

    fn own_refs(&self) -> String {
        let Assignment { space_id, plan_id, root_id, lease: Lease { run_id, attempt, .. }, .. } =
            self.attempt.run;
        format!("{REFS}/{}/{run_id}-{attempt}", checkpoint_folder(*space_id, *plan_id, *root_id))
    }

    async fn prune_in(&self, mirror: &Mirror, folders: &[String]) -> Result<(), Error> {
        let is_old = |name: &&String| {
            folders.iter().any(|folder| name.starts_with(&format!("{REFS}/{folder}/")))
        };
        let names = mirror.remote_refs(REFS).await?;
        let deletions: Vec<String> =
            names.iter().filter(is_old).map(|name| format!(":{name}")).collect();
        for some in deletions.chunks(500) {
            mirror.push(some).await?;
        }
        Ok(())
    }
}
