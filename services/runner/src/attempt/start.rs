//! The commits that a run starts from, which depend on its kind.

use std::collections::BTreeMap;

use naqsha_protocol::{
    api::runs::RunKind,
    id::RepoId,
    internal::attempt::{Edits, Pin, ReadSecrets, Secrets, Source},
};

use super::{Attempt, Remote};
use crate::{
    agent::Failure,
    checkouts::{Checkouts, Owner, Start},
    git::Mirror,
};

/// The files and commits of one attempt.
pub struct Work<'run> {
    pub checkouts: Checkouts<'run>,
    /// For a final merge: each repository from the plan's pin to the merge of its steps.
    pub merged: Vec<(RepoId, Mirror, Edits)>,
}

impl<'run> Attempt<'run> {
    pub(super) fn new_work(&self) -> Work<'run> {
        let (run, remote) = (self.run, Remote::new(self));
        let owner = Owner {
            lease: run.lease,
            space_id: run.space_id,
            title: run.title.clone(),
            checkpoint_ref: remote.checkpoint_ref(),
            space_refs: remote.space_refs,
            allowed_urls: run.allowed_urls.clone(),
            command_time: self.runner.config.limits.command_time,
            halt: self.halt.clone(),
        };
        Work {
            checkouts: Checkouts::new(&self.runner.store, &self.runner.sandbox, owner),
            merged: Vec::new(),
        }
    }

    /// Fetches each repository at the run's checkpoint, or else at what the run starts from.
    pub(super) async fn fetch(&self, work: &mut Work<'_>) -> Result<(), Failure> {
        let (run, remote) = (self.run, Remote::new(self));
        let mut secrets = self.secrets().await?;
        for source in &run.sources {
            let (mirror, start) = (remote.mirror(source), source.start.clone());
            let (saved, mut conflicted) = (run.checkpoint.get(&source.repo.id).cloned(), None);
            if let Some(edits) = &saved {
                remote.obtain(&mirror, std::slice::from_ref(&edits.tip)).await?;
            }
            let message = format!("Merge parallel steps for: {}", run.title);
            let base = match (&saved, run.kind) {
                (_, RunKind::Repair) => {
                    let merged = mirror
                        .merge_marking_conflicts(&self.inputs(source, &mirror).await?, &message)
                        .await?;
                    conflicted.insert(merged).commit.clone()
                }
                (Some(edits), _) => edits.base.clone(),
                (None, kind) => {
                    let inputs = self.inputs(source, &mirror).await?;
                    let tip = mirror.merge(&inputs, &message).await?;
                    if kind == RunKind::Merge {
                        let edits =
                            Edits { base: inputs[0].clone(), tip: tip.clone(), start: None };
                        work.merged.push((source.repo.id, mirror.clone(), edits));
                    }
                    match kind == RunKind::Turn && start.is_some() {
                        true => remote.with_branch(&mirror, tip).await?,
                        false => tip,
                    }
                }
            };
            if self.has_work() {
                let start = Start {
                    repo: source.repo.clone(),
                    mirror,
                    edits: saved.unwrap_or(Edits { tip: base.clone(), base, start }),
                    conflicted: conflicted.filter(|merged| !merged.conflicts.is_empty()),
                    secrets: secrets.remove(&source.repo.id).unwrap_or(Ok(Secrets::new())),
                };
                work.checkouts.add(start).await?;
            }
        }
        Ok(())
    }

    /// False for a final merge with no checks, which needs no files and no transcript.
    pub(super) fn has_work(&self) -> bool {
        self.run.kind != RunKind::Merge || !self.run.checks.is_empty()
    }

    /// A run that only reads gets them too, to mask them.
    async fn secrets(&self) -> Result<BTreeMap<RepoId, Result<Secrets, String>>, Failure> {
        let mut names =
            self.run.sources.iter().flat_map(|source| source.repo.environment.all_secrets());
        if names.next().is_none() {
            return Ok(BTreeMap::new());
        }
        Ok(self.ask(&ReadSecrets { lease: self.run.lease }).await?)
    }

    /// The commit that the run starts from, and then those to be merged with it.
    async fn inputs(&self, source: &Source, mirror: &Mirror) -> Result<Vec<String>, Failure> {
        let start = match &source.start {
            Some(start) => start.clone(),
            None if self.run.kind == RunKind::Turn => mirror.base().await?,
            None => {
                let (lease, repo_id) = (self.run.lease, source.repo.id);
                self.ask(&Pin { lease, repo_id, commit: mirror.base().await? }).await?
            }
        };
        let commits = [&[start], &source.inputs[..]].concat();
        Remote::new(self).obtain(mirror, &commits).await?;
        Ok(commits)
    }
}
