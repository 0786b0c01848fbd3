//! Where a run's work goes: to the run that waits for it, or to a branch.

use naqsha_protocol::{
    api::{changes::Diff, runs::RunKind},
    internal::attempt::{Commits, Heads},
};

use super::{Attempt, Remote, start::Work};
use crate::{agent::Failure, git::Error};

impl Attempt<'_> {
    /// Puts the run's work where its ending will point. That of a turn or a final merge is merged with
    /// the space's heads and published as a branch. Any other's stays on its ref.
    pub(super) async fn deliver(
        &self,
        work: &Work<'_>,
        summary: Option<&str>,
    ) -> Result<Heads, Failure> {
        let (run, remote) = (self.run, Remote::new(self));
        if let Some(why) = work.checkouts.unsaved() {
            return Err(Failure::unsaved(Some(why)));
        } else if run.kind == RunKind::Merge {
            let merged = work.merged.iter().map(|(id, _, edits)| (*id, edits.tip.clone()));
            return remote.publish(merged.collect()).await;
        }
        let message = format!("{}\n\n{}", run.title, summary.unwrap_or_default());
        let (passes_all_on, mut commits) =
            (matches!(run.kind, RunKind::Step | RunKind::Repair), Commits::new());
        for checkout in work.checkouts.all().iter().filter(|it| passes_all_on || it.has_edits()) {
            commits.insert(
                checkout.repo.id,
                checkout.squash(&run.agent.name, message.trim_end()).await?,
            );
        }
        if run.kind == RunKind::Turn {
            return remote.publish(commits).await;
        }
        remote.push_results(&commits).await?;
        Ok(Heads { epoch: 0, commits })
    }

    /// What the run has changed. `delivered` are the commits that outlast its checkpoints.
    pub(super) async fn diffs(
        &self,
        work: &Work<'_>,
        delivered: &Commits,
    ) -> Result<Vec<Diff>, Error> {
        let edited = work.checkouts.all().iter().filter(|it| it.has_edits());
        let edited = edited.map(|it| (it.repo.id, it.mirror(), &it.edits));
        let merged = work.merged.iter().map(|(id, mirror, edits)| (*id, mirror, edits));
        let mut diffs = Vec::new();
        for (id, mirror, edits) in Vec::from_iter(edited.chain(merged)) {
            // A turn's branch may hold more than its own work.
            let delivered = delivered.get(&id).filter(|_| self.run.kind != RunKind::Turn);
            let diff = mirror.diff(id, &edits.base, delivered.unwrap_or(&edits.tip)).await?;
            diffs.extend(
                diff.map(|diff| Diff { patch: work.checkouts.mask().text(diff.patch), ..diff }),
            );
        }
        Ok(diffs)
    }
}
