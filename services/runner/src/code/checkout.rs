//! One attempt's private copy of a repository's files.
//!
//! The runner's git works from the mirror, with an index that lies outside the folder. The `.git`
//! inside the folder is a throwaway for the step's own commands, and the runner never reads it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use naqsha_protocol::attempt::Edits;
use tokio::fs;

use super::{
    Error,
    git::Git,
    mirror::{Mirror, write_local_rules},
};

pub struct Checkout {
    pub mirror: Arc<Mirror>,
    pub folder: PathBuf,
    index: PathBuf,
    pub edits: Edits,
    base_tree: String,
    pub(super) tree: String,
    /// Files that git tracks, although it would ignore them if they were new.
    pub tracked_anyway: Vec<PathBuf>,
    pub(super) submodules: Vec<PathBuf>,
}

impl Checkout {
    pub async fn create(mirror: Arc<Mirror>, parent: &Path, edits: Edits) -> Result<Self, Error> {
        let name = &mirror.repo.name;
        // No repository's name starts with a dot.
        let (folder, index) = (parent.join(name), parent.join(format!(".{name}.index")));
        let trees = [&edits.base, &edits.tip].map(|commit| format!("{commit}^{{tree}}"));
        let trees = mirror.git().args(["rev-parse"]).args(trees).run().await?;
        let (base_tree, tree) = trees.split_once('\n').unwrap_or_default();
        let (base_tree, tree) = (base_tree.to_owned(), tree.to_owned());
        let (tracked_anyway, submodules) = Default::default();
        let mut checkout =
            Self { mirror, folder, index, edits, base_tree, tree, tracked_anyway, submodules };
        fs::create_dir(&checkout.folder).await?;
        checkout.git().args(["read-tree", "--reset", "-u", &checkout.edits.tip]).run().await?;
        checkout.survey().await?;
        checkout.lend_git_dir().await?;
        Ok(checkout)
    }

    pub fn has_edits(&self) -> bool {
        self.tree != self.base_tree
    }

    /// The next checkpoint. It descends from the last one, which so stays on the remote in case
    /// this one is never recorded.
    pub async fn commit(&self, tree: &str, message: &str) -> Result<String, Error> {
        self.git().args(["commit-tree", tree, "-p", &self.edits.tip, "-m", message]).run().await
    }

    /// All the edits as one commit, or the base if there are none.
    pub async fn squash(&self, author: &str, message: &str) -> Result<String, Error> {
        if !self.has_edits() {
            return Ok(self.edits.base.clone());
        }
        let commit = ["commit-tree", &self.tree, "-p", &self.edits.base, "-m", message];
        self.git().by(author).args(commit).run().await
    }

    /// Takes note of a commit that is now on the remote.
    pub fn advance(&mut self, tree: String, tip: String) {
        (self.tree, self.edits.tip) = (tree, tip);
    }

    pub(super) fn git(&self) -> Git {
        self.mirror.git().in_tree(&self.folder, &self.index)
    }

    /// Lets `git diff` and `git log` work for the step, on objects borrowed from the mirror.
    async fn lend_git_dir(&self) -> std::io::Result<()> {
        let (own, mirror) = (self.folder.join(".git"), &self.mirror.git_dir);
        fs::create_dir_all(own.join("objects/info")).await?;
        fs::create_dir(own.join("refs")).await?;
        write_local_rules(&own).await?;
        let objects = mirror.join("objects");
        fs::write(own.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())
            .await?;
        fs::write(own.join("HEAD"), format!("{}\n", self.edits.base)).await?;
        fs::copy(&self.index, own.join("index")).await?;
        if mirror.join("shallow").exists() {
            fs::copy(mirror.join("shallow"), own.join("shallow")).await?;
        }
        Ok(())
    }
}
