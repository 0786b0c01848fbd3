//! One repository of a run: the commit that it starts from, its edits so far, and its files.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use naqsha_index::Index;
use naqsha_protocol::{
    api::repos::Repo,
    internal::{attempt::Secrets, code::Edits},
};

use super::{
    Archive, Finding,
    content::{Content, Sources},
    findings,
    records::SetupRecord,
};
use crate::git::{Error, Mirror, Touched, WorkTree};

/// What a checkout is made from. Its commits are in the mirror.
pub struct Start {
    pub repo: Repo,
    pub archive: Archive,
    pub edits: Edits,
    /// The commit from which the run's work counts. It lies below the base if earlier turns have left
    /// edits that this one takes up.
    pub origin: String,
    /// The changes since this commit decide which policies' checks run. It is `origin`, or a final merge's base.
    pub checked_from: String,
    /// The commit that all the steps of its plan start from. To put a file back as it is there changes nothing.
    pub plan_start: Option<String>,
    /// Without a checkpoint, another attempt would start with edits, which this one may have undone.
    pub needs_checkpoint: bool,
    /// The repository's secrets, or the reason why they are not available.
    pub secrets: Result<Secrets, String>,
}

pub struct Checkout {
    pub repo: Repo,
    pub edits: Edits,
    pub origin: String,
    pub archive: Archive,
    /// Every `AGENTS.md` and `CLAUDE.md` of the commit that this attempt starts from.
    pub instruction_files: Vec<PathBuf>,
    pub(super) secrets: Result<Secrets, String>,
    pub(super) checked_from: String,
    pub(super) plan_start: Option<String>,
    pub(super) needs_checkpoint: bool,
    pub(super) content: Content,
    /// None until the repository's setup has run in it.
    pub(super) setup: Option<SetupRecord>,
    pub(super) touched: Touched,
    /// The sides of its conflicts are in no bundle yet.
    pub(super) has_new_conflicts: bool,
    /// The paths that the agent has been told are left out.
    pub(super) told: BTreeSet<PathBuf>,
    base_tree: String,
    origin_tree: String,
    pub(super) code_index: Option<Arc<Index>>,
}

impl Checkout {
    pub(super) async fn fetch(start: Start, sources: &Sources<'_>) -> Result<Self, Error> {
        let Start {
            repo,
            archive,
            edits,
            origin,
            checked_from,
            plan_start,
            needs_checkpoint,
            secrets,
        } = start;
        let is_for_agents =
            |path: &Path, _| path.ends_with("AGENTS.md") || path.ends_with("CLAUDE.md");
        let instruction_files =
            archive.mirror.pick(&edits.tip, "\0instructions", is_for_agents).await?;
        Ok(Self {
            instruction_files: instruction_files.into_keys().collect(),
            content: Content::fetch(&repo, &archive.mirror, &edits.tip, sources).await?,
            base_tree: archive.mirror.tree_of(&edits.base)?,
            origin_tree: archive.mirror.tree_of(&origin)?,
            repo,
            edits,
            origin,
            archive,
            secrets,
            checked_from,
            plan_start,
            needs_checkpoint,
            setup: None,
            touched: Touched::Nothing,
            has_new_conflicts: false,
            told: BTreeSet::new(),
            code_index: None,
        })
    }

    pub fn work_tree(&self) -> &WorkTree {
        self.content.root()
    }

    pub fn mirror(&self) -> &Mirror {
        &self.work_tree().mirror
    }

    pub fn folder(&self) -> &Path {
        &self.work_tree().folder
    }

    /// The run has changed something itself.
    pub fn has_edits(&self) -> bool {
        self.work_tree().tree != self.base_tree
    }

    /// There is something to deliver, from this run or from earlier turns.
    pub fn has_work(&self) -> bool {
        self.work_tree().tree != self.origin_tree
    }

    /// Says that a file tool has written this file, or may have.
    pub fn touch(&mut self, path: PathBuf, is_whole: bool) {
        self.touched = match self.touched {
            Touched::Anything { .. } => return,
            Touched::Nothing | Touched::File { .. } => Touched::File { path, is_whole },
        };
    }

    /// The files that git tracks, although it would ignore them if they were new.
    pub async fn tracked_anyway(&mut self) -> Result<&[PathBuf], Error> {
        self.content.root_mut().tracked_anyway().await
    }

    /// What keeps its work from being delivered. `most_mb` applies if the repository sets no size.
    pub(super) async fn findings(&self, most_mb: u32) -> Result<Vec<Finding>, Error> {
        if !self.has_work() && self.edits.conflicts.is_empty() {
            return Ok(Vec::new());
        }
        let (from, to) = (self.origin_tree.clone(), self.work_tree().tree.clone());
        let conflicts = self.edits.conflicts.clone();
        let most_mb = self.repo.delivery.max_file_mb.unwrap_or(most_mb);
        let examine =
            move |mirror: &Mirror| findings::examine(mirror, (&from, &to), &conflicts, most_mb);
        let mut findings = self.mirror().aside(examine).await?;
        findings.retain(|finding| !self.edits.passed.contains(&finding.id));
        Ok(findings)
    }

    /// A sentence for each submodule or LFS file that could not be had.
    pub fn missing_content(&self) -> &[String] {
        &self.content.problems
    }

    /// Why its secrets cannot be had, if they cannot.
    pub fn secrets_problem(&self) -> Option<&str> {
        self.secrets.as_ref().err().map(String::as_str)
    }

    /// The names of the variables that its setup has exported, if that has run and passed.
    pub fn exports(&self) -> Option<Vec<&str>> {
        let passed = self.setup.as_ref().filter(|setup| !setup.has_failed)?;
        Some(passed.exports.keys().map(String::as_str).collect())
    }

    pub async fn code_index(&mut self) -> Result<Arc<Index>, Error> {
        let index = match self.code_index.take() {
            Some(index) => index,
            None => Arc::new(self.mirror().index(&self.work_tree().tree).await?),
        };
        Ok(self.code_index.insert(index).clone())
    }

    /// The values of the secrets that have these names.
    pub(super) fn secrets_named<'a>(
        &'a self,
        names: &'a [String],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let all = self.secrets.iter().flatten();
        all.filter(|(name, _)| names.contains(name)).map(|(name, value)| (&**name, &*value.0))
    }
}
