//! The commits that a run starts from, which depend on its kind.

use std::collections::BTreeMap;

use naqsha_protocol::{
    api::runs::RunKind,
    id::RepoId,
    internal::{
        attempt::{ReadSecrets, Secrets, Source},
        code::{BuiltOn, Checkpoint, Edits, Pin},
        round::{Aim, Round},
    },
    transcript::Entry,
};

use super::{Attempt, final_merge::Combined, standing::Standing};
use crate::{
    agent::{Failure, Journal},
    checkouts::{Archive, Checkouts, Marks, Owner, Start, examine, sides_of},
    git::{Commit, Error, Merged},
};

/// The files and commits of one attempt.
pub struct Work<'run> {
    pub checkouts: Checkouts<'run>,
    /// For a final merge: the commits that it will push.
    pub candidates: Checkpoint,
}

impl<'run> Attempt<'run> {
    pub(super) fn new_work(&self) -> Work<'run> {
        let (run, config) = (self.run, &self.runner.config);
        let owner = Owner {
            lease: run.lease,
            space_id: run.space_id,
            title: run.title.clone(),
            max_file_mb: config.max_file_mb(),
            path_rules: run.path_rules.clone(),
            allowed_urls: run.allowed_urls.clone(),
            command_time: config.limits.command_time,
            halt: self.halt.clone(),
        };
        Work {
            checkouts: Checkouts::new(&self.runner.store, &self.runner.sandbox, owner),
            candidates: Checkpoint::new(),
        }
    }

    /// Fetches each repository at the run's checkpoint, or else at what the run starts from.
    pub(super) async fn fetch(
        &self,
        work: &mut Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<(), Failure> {
        let run = self.run;
        if run.kind == RunKind::Merge {
            work.candidates = self.candidates().await?;
        }
        if !self.has_work() {
            return Ok(());
        }
        let mut secrets = self.secrets().await?;
        for source in &run.sources {
            let (repo, archive) = (source.repo.clone(), self.archive(&source.repo));
            let mut edits = match (work.candidates.get(&repo.id), run.checkpoint.get(&repo.id)) {
                (Some(candidate), _) => Edits::none(&candidate.tip),
                (None, Some(saved)) => {
                    archive.obtain([&saved.tip]).await.map(|()| saved.clone())?
                }
                (None, None) => match (&source.earlier_edits, run.kind) {
                    (Some(work), RunKind::Evidence) => self.tests_alone(&archive, work).await?,
                    _ => {
                        let fresh = self.first_edits(source, &archive, journal).await?;
                        self.with_earlier_edits(source, &archive, fresh).await?
                    }
                },
            };
            let mut origin = edits.base.clone();
            if run.kind == RunKind::Turn {
                let (ground, Marks { carried, passed, .. }) =
                    Marks::ground(&archive.mirror, &edits.base)?;
                origin = ground;
                edits.passed.extend(passed);
                edits.carried = if edits.carried.is_empty() { carried } else { edits.carried };
            }
            let secrets = secrets.remove(&repo.id).unwrap_or(Ok(Secrets::new()));
            let (plan_start, needs_checkpoint) = (source.start.clone(), has_earlier_edits(source));
            let built_on =
                work.candidates.get(&repo.id).and_then(|candidate| candidate.built_on.clone());
            let checked_from = built_on.map_or(origin.clone(), |built_on| built_on.base);
            let start = Start {
                repo,
                archive,
                edits,
                origin,
                checked_from,
                plan_start,
                needs_checkpoint,
                secrets,
            };
            work.checkouts.add(start).await?;
        }
        if run.kind == RunKind::Step && run.sources.iter().any(has_earlier_edits) {
            journal.set_checkpoint(work.checkouts.checkpoint());
        }
        Ok(())
    }

    /// False for a final merge with no checks, which needs no files and no transcript.
    pub(super) fn has_work(&self) -> bool {
        self.run.kind != RunKind::Merge || self.may_have_checks()
    }

    pub(super) fn may_have_checks(&self) -> bool {
        !self.run.checks.is_empty() || !self.run.policy_checks.is_empty()
    }

    /// A run that only reads gets them too, to mask them.
    pub(super) async fn secrets(
        &self,
    ) -> Result<BTreeMap<RepoId, Result<Secrets, String>>, Failure> {
        if self.run.sources.iter().all(|source| source.repo.all_secrets().next().is_none()) {
            return Ok(BTreeMap::new());
        }
        Ok(self.ask(&ReadSecrets { lease: self.run.lease }).await?)
    }

    /// The commit that all of a plan's steps start from, or that a delegate does.
    pub(super) async fn pin(&self, source: &Source, archive: &Archive) -> Result<String, Failure> {
        if let Some(start) = &source.start {
            return Ok(start.clone());
        }
        let (commit, _) = self.opening(source, archive).await?;
        Ok(self.ask(&Pin { lease: self.run.lease, repo_id: source.repo.id, commit }).await?)
    }

    async fn first_edits(
        &self,
        source: &Source,
        archive: &Archive,
        journal: &mut Journal<'_>,
    ) -> Result<Edits, Failure> {
        let (run, mirror) = (self.run, &archive.mirror);
        let round = run.round.as_ref().filter(|round| round.repo_id == source.repo.id);
        if round.is_some_and(Round::is_update) {
            return self.start_update(source, archive).await;
        } else if run.kind == RunKind::Turn {
            let (commit, left_behind) = self.opening(source, archive).await?;
            for text in left_behind
                .into_iter()
                .filter(|text| !journal.has_noticed(text))
                .collect::<Vec<_>>()
            {
                journal.push(Entry::Note { text: format!("[{text}]") });
                journal.push(Entry::Notice { text });
            }
            if let Some(Round { aim: Aim::AnswerReview { lines, .. }, .. }) = round {
                self.name_steps_behind(lines, archive, journal).await?;
            }
            return Ok(Edits::none(&commit));
        } else if run.final_merge.is_some() {
            let Combined { merged, standing, results, .. } = self.combine(source, archive).await?;
            let built_on =
                BuiltOn { base: standing.base.clone(), work: standing.work.map(|work| work.tip) };
            let parents = Vec::from_iter([standing.base].into_iter().chain(results));
            return self.merge_commit(archive, merged, &parents, Some(built_on)).await;
        }
        let pin = self.pin(source, archive).await?;
        let inputs =
            if source.inputs.is_empty() { std::slice::from_ref(&pin) } else { &source.inputs };
        archive.obtain(inputs).await?;
        match mirror.join(inputs, &pin).await? {
            (_, tips) if tips.len() == 1 => Ok(Edits::none(&tips[0])),
            (merged, tips) if run.kind == RunKind::Repair => {
                self.merge_commit(archive, merged, &tips, None).await
            }
            (merged, tips) => {
                self.merge_commit(
                    archive,
                    Merged::clean(merged.without_conflicts(mirror)?),
                    &tips,
                    None,
                )
                .await
            }
        }
    }

    /// Adds what a step and its delegates had made before an amendment restarted it.
    async fn with_earlier_edits(
        &self,
        source: &Source,
        archive: &Archive,
        mut edits: Edits,
    ) -> Result<Edits, Failure> {
        if let Some(earlier) = &source.earlier_edits {
            edits = self.carried_over(archive, earlier, &edits.base).await?;
        }
        for theirs in &source.delegated_edits {
            let Edits { tip, conflicts, passed, .. } =
                self.carried_over(archive, theirs, &edits.tip).await?;
            edits.tip = tip;
            edits.conflicts.extend(conflicts);
            edits.passed.extend(passed);
        }
        Ok(edits)
    }

    /// A step's earlier edits on top of its new dependencies, with any conflict marked for the agent.
    async fn carried_over(
        &self,
        archive: &Archive,
        earlier: &Edits,
        base: &str,
    ) -> Result<Edits, Failure> {
        archive.obtain([&earlier.tip]).await?;
        let mut merged = archive.mirror.merge_changes(&earlier.base, base, &earlier.tip).await?;
        merged.conflicts.extend(earlier.conflicts.clone());
        let tip =
            archive.mirror.write_commit(&Marks::checkpoint(&merged.tree, base, &self.run.title))?;
        archive
            .keep_checkpoint(&tip, &sides_of(&merged.conflicts)?)
            .await?
            .map_err(Failure::Unsaved)?;
        Ok(Edits { base: base.to_owned(), tip, conflicts: merged.conflicts, ..earlier.clone() })
    }

    pub(super) async fn merge_commit(
        &self,
        archive: &Archive,
        merged: Merged,
        parents: &[String],
        built_on: Option<BuiltOn>,
    ) -> Result<Edits, Failure> {
        let commit = Commit::new(&merged.tree, parents, &format!("Merge for: {}", self.run.title));
        let commit =
            archive.mirror.write_commit(&Marks { built_on, ..Marks::default() }.on(commit))?;
        archive.keep_since(&commit, parents, &sides_of(&merged.conflicts)?).await?;
        Ok(Edits { conflicts: merged.conflicts, ..Edits::none(&commit) })
    }

    /// The space's work as it stands on the remote, with the edits that its turns could not deliver on top,
    /// as one checkpoint. Edits that no longer fit stay kept, and for each a sentence says so.
    async fn opening(
        &self,
        source: &Source,
        archive: &Archive,
    ) -> Result<(String, Vec<String>), Error> {
        let (mirror, head) = (&archive.mirror, self.run.heads.delivered.get(&source.repo.id));
        let standing = Standing::read(archive, head).await?;
        // People's commits may be gone from the branch by the time that another runner needs them.
        if let Some(work) =
            standing.work.as_ref().filter(|work| head.is_some_and(|head| head.commit != work.tip))
        {
            archive.keep_since(&work.tip, std::slice::from_ref(&work.fork), &[]).await?;
        }
        let (mut tree, mut marks, mut title) = (standing.tip().clone(), Marks::default(), None);
        let mut left_behind = Vec::new();
        for Edits { tip, conflicts, passed, .. } in
            self.run.heads.kept.get(&source.repo.id).into_iter().flatten()
        {
            archive.obtain([tip]).await?;
            let (ground, _) = Marks::ground(mirror, tip)?;
            let merged = mirror.merge_changes(&ground, &tree, tip).await?;
            let (range, conflicts) = ((ground.clone(), tip.clone()), conflicts.clone());
            let findings = mirror
                .aside(move |mirror| examine(mirror, (&range.0, &range.1), &conflicts, u32::MAX))
                .await?;
            if !merged.conflicts.is_empty()
                || findings
                    .iter()
                    .any(|finding| finding.is_conflict() && !passed.contains(&finding.id))
            {
                left_behind.push(format!(
                    "An earlier turn's edits to {} have a conflict, so they are not in the checkout. They are kept, \
                     and the agent can read them with `git diff {ground} {tip}` and make them again.",
                    source.repo.name
                ));
                continue;
            }
            tree = merged.tree;
            title = title.or(Marks::checkpoint_title(&mirror.read_commit(tip)?).map(str::to_owned));
            marks.carried.push(tip.clone());
            marks.passed.extend(passed.iter().cloned());
        }
        if marks.carried.is_empty() {
            return Ok((standing.tip().clone(), left_behind));
        }
        let commit =
            Marks::checkpoint(&tree, standing.tip(), &title.unwrap_or(self.run.title.clone()));
        let commit = mirror.write_commit(&marks.on(commit))?;
        archive.keep(&commit).await.map(|()| (commit, left_behind))
    }
}

fn has_earlier_edits(source: &Source) -> bool {
    source.earlier_edits.is_some() || !source.delegated_edits.is_empty()
}
