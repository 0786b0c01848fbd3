//! Where a run's work goes: to the run that waits for it, or to a branch.

use naqsha_protocol::{
    api::{changes::Diff, runs::RunKind},
    attempt::{Commits, Heads},
};

use super::{Desk, Error};
use crate::failure::Failure;

impl Desk<'_> {
    /// Puts the run's work where its ending will point. That of a turn or a final merge is merged with
    /// the space's heads and published as a branch. Any other's stays on its ref.
    pub async fn deliver(&self, summary: Option<&str>) -> Result<Heads, Failure> {
        let run = self.attempt.run;
        if self.unsaved.is_some() {
            return Err(self.unsaved_error().into());
        } else if run.kind == RunKind::Merge {
            let work =
                self.merged.iter().map(|(mirror, edits)| (mirror.repo.id, edits.tip.clone()));
            return self.remote.publish(work.collect()).await;
        }
        let (message, mut work) =
            (format!("{}\n\n{}", run.title, summary.unwrap_or_default()), Commits::new());
        let passes_all_on = matches!(run.kind, RunKind::Step | RunKind::Repair);
        for checkout in self.checkouts.iter().filter(|it| passes_all_on || it.has_edits()) {
            work.insert(
                checkout.mirror.repo.id,
                checkout.squash(&run.agent.name, message.trim_end()).await?,
            );
        }
        if run.kind == RunKind::Turn {
            return self.remote.publish(work).await;
        }
        self.remote.push_results(&work).await?;
        Ok(Heads { epoch: 0, commits: work })
    }

    pub fn unsaved_error(&self) -> Error {
        let why = self
            .unsaved
            .as_deref()
            .unwrap_or("they were lost when the run moved to a new checkout");
        Error::Git(format!("the last edits could not be saved: {why}"))
    }

    /// Makes sure that the checkouts' commits are on the remote, for others to start from.
    pub async fn share(&self) -> Result<Commits, Error> {
        for checkout in self.checkouts.iter().filter(|checkout| !checkout.has_edits()) {
            self.remote.push_checkpoint(&checkout.mirror, &checkout.edits.tip).await?;
        }
        Ok(self.checkouts.iter().map(|it| (it.mirror.repo.id, it.edits.tip.clone())).collect())
    }

    /// What the run has changed. `delivered` are the commits that outlast its checkpoints.
    pub async fn diffs(&self, delivered: &Commits) -> Result<Vec<Diff>, Error> {
        let edited =
            self.checkouts.iter().filter(|it| it.has_edits()).map(|it| (&it.mirror, &it.edits));
        let mut diffs = Vec::new();
        for (mirror, edits) in
            edited.chain(self.merged.iter().map(|(mirror, edits)| (mirror, edits)))
        {
            // A turn's branch may hold more than its own work.
            let delivered =
                delivered.get(&mirror.repo.id).filter(|_| self.attempt.run.kind != RunKind::Turn);
            diffs.extend(mirror.diff(&edits.base, delivered.unwrap_or(&edits.tip)).await?);
        }
        Ok(diffs)
    }
}
