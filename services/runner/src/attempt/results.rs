//! What a run leaves for others: the commits that later runs start from, and its diffs.

use naqsha_protocol::{
    api::{changes::Diff, runs::RunKind},
    internal::code::Commits,
};

use super::{Attempt, start::Work};
use crate::{
    checkouts::{Checkouts, Marks},
    git::{Commit, Error, Identity},
};

impl Attempt<'_> {
    /// The work of a step, a repair or a delegate, as one commit in each repository. A step also passes on
    /// what it started from where it has changed nothing.
    pub(super) async fn results(
        &self,
        checkouts: &Checkouts<'_>,
        summary: &str,
    ) -> Result<Commits, Error> {
        let (run, mut commits) = (self.run, Commits::new());
        for checkout in checkouts.all() {
            let (mirror, base) = (checkout.mirror(), &checkout.edits.base);
            if !checkout.has_edits() {
                commits.extend(
                    (run.kind != RunKind::Delegate).then(|| (checkout.repo.id, base.clone())),
                );
                continue;
            }
            let marks = Marks {
                step_key: run.step_key.clone(),
                is_repair: run.kind == RunKind::Repair,
                passed: checkout.edits.passed.clone(),
                carried: Vec::new(),
                built_on: Marks::of(&mirror.read_commit(base)?)
                    .built_on
                    .filter(|_| run.final_merge.is_some()),
            };
            let message = format!("{}\n\n{summary}", run.title.replace('\n', " "));
            let commit =
                Commit::new(&checkout.work_tree().tree, std::slice::from_ref(base), &message);
            let commit = mirror.write_commit(
                &marks.on(Commit { author: Identity::own(Some(&run.agent.name)), ..commit }),
            )?;
            checkout.archive.keep(&commit).await?;
            commits.insert(checkout.repo.id, commit);
        }
        Ok(commits)
    }

    /// What the run has changed. `results` are the commits that outlast its checkpoints.
    pub(super) async fn diffs(
        &self,
        work: &Work<'_>,
        results: &Commits,
    ) -> Result<Vec<Diff>, Error> {
        let mut diffs = Vec::new();
        for source in &self.run.sources {
            let id = source.repo.id;
            let checkout = work
                .checkouts
                .all()
                .iter()
                .find(|checkout| checkout.repo.id == id && checkout.has_edits());
            let Some(edits) = work.candidates.get(&id).or(checkout.map(|checkout| &checkout.edits))
            else {
                continue;
            };
            let mirror = self.archive(&source.repo).mirror;
            let tip = results.get(&id).unwrap_or(&edits.tip);
            let Some(diff) = mirror.diff(id, &edits.base, tip).await? else { continue };
            diffs.push(Diff { patch: work.checkouts.mask().text(diff.patch), ..diff });
        }
        Ok(diffs)
    }
}
