//! One attempt's private copy of a repository's files.
//!
//! The runner's git works from the mirror, with an index that lies outside the folder. The `.git`
//! inside the folder is a throwaway for the step's own commands, and the runner never reads it.

use std::{path::PathBuf, sync::Arc};

use naqsha_index::Index;
use naqsha_protocol::attempt::Edits;
use tokio::fs;

use super::{
    Error,
    git::Git,
    merge::Conflict,
    mirror::{Mirror, write_local_rules},
    room::Room,
};

pub struct Checkout {
    pub mirror: Arc<Mirror>,
    pub folder: PathBuf,
    index: PathBuf,
    pub edits: Edits,
    base_tree: String,
    pub(super) tree: String,
    /// The tree of the files as they were last seen, which also has what setup and checks have left.
    pub(super) seen: String,
    code_index: Option<Arc<Index>>,
    /// For a repair: the commits whose merge it works on, and where they conflict.
    pub(super) parents: Vec<String>,
    pub(super) conflicts: Vec<Conflict>,
    /// Files that git tracks, although it would ignore them if they were new.
    pub tracked_anyway: Vec<PathBuf>,
    pub(super) submodules: Vec<PathBuf>,
    /// Repositories that a setup or a check has put inside.
    pub(super) cloned: Vec<PathBuf>,
}

impl Checkout {
    pub async fn create(mirror: Arc<Mirror>, room: &Room, edits: Edits) -> Result<Self, Error> {
        let name = &mirror.repo.name;
        let (folder, index) =
            (room.code().join(name), room.private().join(format!("{name}.index")));
        let trees = [&edits.base, &edits.tip].map(|commit| format!("{commit}^{{tree}}"));
        let trees = mirror.git().args(["rev-parse"]).args(trees).run().await?;
        let (base_tree, tree) = trees.split_once('\n').unwrap_or_default();
        let (base_tree, tree) = (base_tree.to_owned(), tree.to_owned());
        let (tracked_anyway, submodules, code_index, parents, conflicts) = Default::default();
        let mut checkout = Self {
            mirror,
            folder,
            index,
            edits,
            base_tree,
            seen: tree.clone(),
            tree,
            code_index,
            parents,
            conflicts,
            tracked_anyway,
            submodules,
            cloned: Vec::new(),
        };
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

    /// All the edits as one commit, or the base if there are none. A repair's is the merge itself, so
    /// that no commit of a branch has conflict markers.
    pub async fn squash(&self, author: &str, message: &str) -> Result<String, Error> {
        let parents = match &self.parents[..] {
            [] if !self.has_edits() => return Ok(self.edits.base.clone()),
            [] => std::slice::from_ref(&self.edits.base),
            merged => merged,
        };
        let commit = self.git().by(author).args(["commit-tree", &self.tree, "-m", message]);
        commit.args(parents.iter().flat_map(|parent| ["-p", parent])).run().await
    }

    pub async fn code_index(&mut self) -> Result<Arc<Index>, Error> {
        let index = match self.code_index.take() {
            Some(index) => index,
            None => Arc::new(self.mirror.index(&self.tree).await?),
        };
        Ok(self.code_index.insert(index).clone())
    }

    /// Changes the files as `tree` differs from the last commit. The next save finds that as an edit.
    pub async fn switch_to(&self, tree: &str) -> Result<(), Error> {
        let files = self.replayed((&self.tree, tree), &self.seen).await?;
        self.git().args(["read-tree", "--reset", "-u", &files]).run().await.map(drop)
    }

    /// The tree `onto`, with each file that differs between two trees as the second has it.
    pub(super) async fn replayed(
        &self,
        (from, to): (&str, &str),
        onto: &str,
    ) -> Result<String, Error> {
        if from == onto {
            return Ok(to.to_owned());
        }
        let git = || self.mirror.git().in_tree(&self.folder, &self.index.with_extension("spare"));
        let changes = git().args(["diff-tree", "-r", "-z", from, to]).printed().await?;
        let (mut fields, mut entries) = (changes.split(|byte| *byte == 0), Vec::new());
        while let (Some(about), Some(path)) = (fields.next(), fields.next()) {
            if let [_, mode, _, object, _] = Vec::from_iter(about.split(|byte| *byte == b' '))[..] {
                entries.extend([mode, b" ", object, b"\t", path, b"\0"].concat());
            }
        }
        git().args(["read-tree", onto]).run().await?;
        git().args(["update-index", "-z", "--index-info"]).reading(&entries)?.run().await?;
        git().args(["write-tree"]).run().await
    }

    /// Takes note of a commit that is now on the remote.
    pub fn advance(&mut self, tree: String, tip: String) {
        (self.tree, self.edits.tip, self.code_index) = (tree, tip, None);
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
