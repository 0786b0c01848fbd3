//! One repository of a run: the commit that it starts from, its edits so far, and its files.

use std::{path::Path, sync::Arc};

use naqsha_index::Index;
use naqsha_protocol::{
    api::repos::Repo,
    internal::attempt::{Edits, Secrets},
};

use super::{
    content::{Content, Sources},
    prepared::SetupRecord,
};
use crate::git::{Error, Merged, Mirror, WorkTree};

/// What a checkout is made from. Its commits are in the mirror.
pub struct Start {
    pub repo: Repo,
    pub mirror: Mirror,
    pub edits: Edits,
    /// For a repair: the merge whose conflicts are marked in its files.
    pub conflicted: Option<Merged>,
    /// The repository's secrets, or the reason why they are not available.
    pub secrets: Result<Secrets, String>,
}

pub struct Checkout {
    pub repo: Repo,
    pub edits: Edits,
    pub(super) conflicted: Option<Merged>,
    pub(super) secrets: Result<Secrets, String>,
    pub(super) content: Content,
    /// None until the repository's setup has run in it.
    pub(super) setup: Option<SetupRecord>,
    base_tree: String,
    pub(super) code_index: Option<Arc<Index>>,
}

impl Checkout {
    pub(super) async fn fetch(start: Start, sources: &Sources<'_>) -> Result<Self, Error> {
        let Start { repo, mirror, edits, conflicted, secrets } = start;
        let content = Content::fetch(&repo, &mirror, &edits.tip, sources).await?;
        let base_tree = match edits.base == edits.tip {
            true => content.root().tree.clone(),
            false => mirror.tree_of(&edits.base).await?,
        };
        Ok(Self {
            repo,
            edits,
            conflicted,
            secrets,
            content,
            setup: None,
            base_tree,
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

    pub fn has_edits(&self) -> bool {
        self.work_tree().tree != self.base_tree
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

    /// All the edits as one commit, or the base if there are none. A repair's is the merge itself, so
    /// that no commit of a branch has conflict markers.
    pub async fn squash(&self, author: &str, message: &str) -> Result<String, Error> {
        let parents = match &self.conflicted {
            Some(merged) => &merged.parents[..],
            None if self.has_edits() => std::slice::from_ref(&self.edits.base),
            None => return Ok(self.edits.base.clone()),
        };
        self.mirror().commit(&self.work_tree().tree, parents, Some(author), message).await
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
