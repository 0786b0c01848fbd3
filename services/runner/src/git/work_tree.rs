//! A folder of files that git writes from a mirror.
//!
//! The runner's git works with an index that lies outside the folder. The `.git` inside the folder is
//! a throwaway for the step's own commands, and the runner never reads it.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tokio::fs;

use super::{
    Error, Listing, Stamps,
    command::Git,
    lfs,
    mirror::{Mirror, write_local_rules},
};

/// For the step's own git. Its submodules count as set up, and LFS files as unchanged.
const LENT_SETTINGS: &str = "[core]\n\trepositoryformatversion = 0\n[submodule]\n\tactive = .\n";
const LENT_LFS_SETTINGS: &str = "[filter \"lfs\"]\n\tprocess = git-lfs filter-process\n";

pub struct WorkTree {
    pub mirror: Mirror,
    pub folder: PathBuf,
    /// The commit that it was made for, and its files.
    pub commit: String,
    pub listing: Listing,
    /// The tree of its last commit, which moves on with each snapshot that is accepted.
    pub tree: String,
    pub baseline: Baseline,
    /// Files that git tracks, although it would ignore them if they were new.
    pub tracked_anyway: Vec<PathBuf>,
    /// Where its submodules go, each with its commit.
    pub submodules: Vec<(PathBuf, String)>,
    /// A text that changes when any of its `.gitattributes` does. It is empty if it has none.
    pub attribute_files: String,
    /// LFS files are written as their pointers.
    pub keeps_pointers: bool,
    index: PathBuf,
}

/// The files as they were at the last snapshot, against which the next one finds the edits.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Baseline {
    /// Beside the commit's files, it has what a setup has made.
    pub tree: String,
    /// Repositories that a setup or a check has put inside, which are no part of the work.
    pub cloned: Vec<PathBuf>,
}

/// What something has done to the files, as the trees before and after it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TreeChange {
    pub from: String,
    pub to: String,
    pub stamps: Stamps,
}

/// What `.gitattributes` says of how one file is written.
#[derive(Debug, Clone, Default)]
pub struct Attributes {
    pub encoding: Option<String>,
    pub is_crlf: bool,
}

/// One file that differs between two trees.
pub(super) struct FileChange {
    pub path: PathBuf,
    pub old: (String, String),
    /// Its mode and its object. The mode of a file that is gone is all zeros.
    pub new: (String, String),
}

impl WorkTree {
    /// Reads the commit, and touches no file yet.
    pub async fn plan(mirror: Mirror, commit: &str) -> Result<Self, Error> {
        let (tree, listing) = tokio::try_join!(mirror.tree_of(commit), mirror.listing(commit))?;
        let (mut submodules, mut attribute_files) = (Vec::new(), String::new());
        for entry in listing.entries() {
            if entry.is_submodule() {
                submodules.push((entry.path.to_owned(), entry.object()));
            } else if entry.name == b".gitattributes" {
                attribute_files += &format!("{} {}\n", entry.object(), entry.path.display());
            }
        }
        Ok(Self {
            mirror,
            folder: PathBuf::new(),
            commit: commit.to_owned(),
            listing,
            baseline: Baseline { tree: tree.clone(), cloned: Vec::new() },
            tree,
            tracked_anyway: Vec::new(),
            submodules,
            attribute_files,
            keeps_pointers: false,
            index: PathBuf::new(),
        })
    }

    /// Says where its files and its index go. The index may be left from another commit.
    pub fn place(&mut self, folder: PathBuf, index: PathBuf) {
        (self.folder, self.index) = (folder, index);
    }

    /// False if a program has removed its folder, or put a link on the way to it. Nothing may then be
    /// done there.
    pub fn is_in_place(&self) -> bool {
        is_real_folder(&self.folder)
    }

    /// Writes the files that differ from the index, with what a setup has made of another commit. Where
    /// this commit has changed a file too, the commit's version stands.
    pub async fn check_out(&mut self, setup: Option<&TreeChange>) -> Result<(), Error> {
        let existing = self.folder.ancestors().find(|path| path.symlink_metadata().is_ok());
        if !existing.is_some_and(is_real_folder) {
            return Err(Error::Git(format!(
                "a link stands in the place of {}",
                self.mirror.remote().name
            )));
        }
        fs::create_dir_all(&self.folder).await?;
        let setup = setup.filter(|change| change.from != change.to || !change.stamps.is_empty());
        let since = match setup {
            Some(change) => self.changed_paths(&change.from, &self.tree).await?,
            None => BTreeSet::new(),
        };
        self.baseline.tree = match setup.filter(|change| change.from != change.to) {
            None => self.tree.clone(),
            Some(TreeChange { from, to, .. }) if *from == self.tree => to.clone(),
            Some(TreeChange { from, to, .. }) => {
                let mut made = self.changes(from, to).await?;
                made.retain(|FileChange { path, .. }| {
                    let next = since.range::<PathBuf, _>(path..).next();
                    !next.is_some_and(|next| next.starts_with(path))
                        && !path.ancestors().any(|folder| since.contains(folder))
                });
                self.applied(&made, &self.tree).await?
            }
        };
        self.write_files(&self.baseline.tree).await?;
        if let Some(change) = setup {
            change.stamps.apply(&self.folder, |path| !since.contains(path))?;
        }
        self.note_tracked_anyway().await
    }

    /// Changes the files as `tree` differs from the last commit. The next snapshot finds that as an edit.
    pub async fn switch_to(&self, tree: &str) -> Result<(), Error> {
        let changes = self.changes(&self.tree, tree).await?;
        self.write_files(&self.applied(&changes, &self.baseline.tree).await?).await
    }

    /// Writes again what the index has at or below these paths.
    pub async fn restore(&self, paths: &[&Path]) -> Result<(), Error> {
        let paths = BTreeSet::from_iter(paths);
        let mut files = self.tracked_files().await?;
        files.retain(|file| file.ancestors().any(|path| paths.contains(&path)));
        let names =
            Vec::from_iter(files.iter().map(|path| [path.as_os_str().as_bytes(), b"\0"].concat()));
        let git = self.git().args(["checkout-index", "--force", "--quiet", "-z", "--stdin"]);
        git.reading(&names.concat())?.output().await.map(drop)
    }

    /// Puts the files back as the last commit has them, and gives all else that is there, for removal.
    pub async fn forget_setup(&mut self) -> Result<Vec<PathBuf>, Error> {
        self.baseline.tree = self.tree.clone();
        self.write_files(&self.tree).await?;
        let others = self.git().args(["ls-files", "-z", "--others", "--directory"]).paths().await?;
        Ok(Vec::from_iter(others.iter().map(|path| self.folder.join(path))))
    }

    pub async fn tracked_files(&self) -> Result<Vec<PathBuf>, Error> {
        self.git().args(["ls-files", "-z"]).paths().await
    }

    /// Reads the stamps of every file of the baseline.
    pub async fn stamps(&self) -> Result<Stamps, Error> {
        Ok(Stamps::of(&self.folder, &self.tracked_files().await?))
    }

    /// Reads the stamps that another folder needs in order to match what the setup has left in this
    /// one.
    pub async fn stamps_of_setup(&self) -> Result<Stamps, Error> {
        let made = self.changed_paths(&self.tree, &self.baseline.tree).await?;
        Ok(self.stamps().await?.of_setup(&made))
    }

    pub async fn attributes_of(&self, path: &Path) -> Result<Attributes, Error> {
        if self.attribute_files.is_empty() && !self.folder.join(".gitattributes").exists() {
            return Ok(Attributes::default());
        }
        let git = self.git().args(["check-attr", "-z", "working-tree-encoding", "eol", "--"]);
        let printed = git.args([path]).run().await?;
        let mut values = printed.split('\0').skip(2).step_by(3);
        let encoding =
            values.next().filter(|value| !["unspecified", "unset", "set"].contains(value));
        Ok(Attributes {
            encoding: encoding.map(str::to_owned),
            is_crlf: values.next() == Some("crlf"),
        })
    }

    /// Makes a `.git` in which `git diff`, `git log` and `git describe` work for the step, with `head`
    /// checked out. `objects` is the path at which the step sees the mirror's.
    pub async fn lend_git_dir(&self, head: &str, objects: &Path) -> Result<(), Error> {
        let (step_git_dir, mirror) = (self.folder.join(".git"), self.mirror.git_dir());
        for folder in ["objects/info", "refs", "hooks"] {
            fs::create_dir_all(step_git_dir.join(folder)).await?;
        }
        write_local_rules(&step_git_dir).await?;
        let lfs_settings = if lfs::PROGRAM.is_some() { LENT_LFS_SETTINGS } else { "" };
        fs::write(step_git_dir.join("config"), [LENT_SETTINGS, lfs_settings].concat()).await?;
        fs::write(step_git_dir.join("objects/info/alternates"), objects.as_os_str().as_bytes())
            .await?;
        fs::write(step_git_dir.join("HEAD"), format!("{head}\n")).await?;
        fs::write(step_git_dir.join("packed-refs"), self.mirror.tags().await?).await?;
        if mirror.join("shallow").exists() {
            fs::copy(mirror.join("shallow"), step_git_dir.join("shallow")).await?;
        }
        fs::copy(&self.index, step_git_dir.join("index")).await?;
        if head != self.commit || self.baseline.tree != self.tree {
            let git = self.mirror.git().in_tree(&self.folder, &step_git_dir.join("index"));
            git.args(["read-tree", "--reset", head]).run().await?;
        }
        Ok(())
    }

    pub(super) fn git(&self) -> Git {
        let settings = lfs::filter_settings(self.keeps_pointers);
        let git = self.mirror.git().in_tree(&self.folder, &self.index);
        git.args(settings.iter().flat_map(|setting| ["-c", setting]))
    }

    pub(super) async fn write_files(&self, tree: &str) -> Result<(), Error> {
        self.git().args(["read-tree", "--reset", "-u", tree]).run().await.map(drop)
    }

    pub(super) async fn changes(&self, from: &str, to: &str) -> Result<Vec<FileChange>, Error> {
        let printed = self.mirror.git().args(["diff-tree", "-r", "-z", from, to]).printed().await?;
        let (mut fields, mut changes) = (printed.split(|byte| *byte == 0), Vec::new());
        while let (Some(about), Some(path)) = (fields.next(), fields.next()) {
            let about = String::from_utf8_lossy(about);
            if let [old_mode, mode, old, new, _] = Vec::from_iter(about[1..].split(' '))[..] {
                let (old, new) = ((old_mode.into(), old.into()), (mode.into(), new.into()));
                changes.push(FileChange { path: OsStr::from_bytes(path).into(), old, new });
            }
        }
        Ok(changes)
    }

    pub(super) async fn changed_paths(
        &self,
        from: &str,
        to: &str,
    ) -> Result<BTreeSet<PathBuf>, Error> {
        let changes = if from == to { Vec::new() } else { self.changes(from, to).await? };
        Ok(changes.into_iter().map(|change| change.path).collect())
    }

    /// The tree `onto`, with each of these files as it has become.
    pub(super) async fn applied(
        &self,
        changes: &[FileChange],
        onto: &str,
    ) -> Result<String, Error> {
        let entries = changes.iter().map(|FileChange { path, new: (mode, object), .. }| {
            [format!("{mode} {object}\t").as_bytes(), path.as_os_str().as_bytes(), b"\0"].concat()
        });
        let entries = Vec::from_iter(entries).concat();
        let git = || self.mirror.git().in_tree(&self.folder, &self.index.with_extension("spare"));
        git().args(["read-tree", onto]).run().await?;
        git().args(["update-index", "-z", "--index-info"]).reading(&entries)?.run().await?;
        git().args(["write-tree"]).run().await
    }
}

/// Whether it is a folder, with no link on the way to it.
pub fn is_real_folder(path: &Path) -> bool {
    path.is_dir() && path.canonicalize().is_ok_and(|real| real == path)
}
