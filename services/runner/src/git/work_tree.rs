//! A folder of files that git writes from a mirror.
//!
//! The runner's git works with an index that lies outside the folder. That index has every file, so it is
//! brought up to date only for work that has to look at them all. The `.git` inside the folder is a
//! throwaway for the step's own commands, and the runner's git never runs in it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Error, FileChange, Stamps, command::Git, lfs, mirror::Mirror, overlay::Overlay,
    tracking::Tracking, trees::EMPTY_TREE,
};

/// The attributes by which a file with no CR in it can differ from its blob.
const CONVERSIONS: [&str; 5] = ["filter", "ident", "encoding", "eol", "crlf"];

pub struct WorkTree {
    pub mirror: Mirror,
    pub folder: PathBuf,
    /// The commit that it was made for.
    pub commit: String,
    /// The tree of its last commit, which moves on with each snapshot that is accepted.
    pub tree: String,
    pub baseline: Baseline,
    /// Where its submodules go, each with its commit.
    pub submodules: Vec<(PathBuf, String)>,
    /// A text that changes when any of its `.gitattributes` does. It is empty if it has none.
    pub attribute_files: String,
    pub uses_lfs: bool,
    /// LFS files are written as their pointers.
    pub keeps_pointers: bool,
    pub(super) conversions: Conversions,
    pub(super) overlay: Overlay,
    pub(super) tracking: Tracking,
    /// Files that git tracks, although it would ignore them if they were new. None until that is needed.
    pub(super) tracked_anyway: Option<Vec<PathBuf>>,
    pub(super) index: PathBuf,
    /// The tree that the index is known to hold.
    pub(super) indexed: Option<String>,
}

/// What attributes may do to a file on its way into a blob.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conversions {
    None,
    LineEndings,
    Any,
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

impl WorkTree {
    /// Reads the commit, and touches no file yet.
    pub async fn plan(mirror: Mirror, commit: &str) -> Result<Self, Error> {
        let tree = mirror.tree_of(commit)?;
        let mut submodules = Vec::new();
        let mut attribute_files = String::new();
        let mut rules = String::new();
        for (path, file) in mirror.special_files(&tree).await? {
            let (_, object) = file.parts();
            if file.is_submodule() {
                submodules.push((path, object));
            } else {
                attribute_files += &format!("{object} {}\n", path.display());
                let content = mirror.content_of(file)?;
                let text = String::from_utf8_lossy(&content);
                rules.extend(text.lines().filter(|rule| !rule.trim_start().starts_with('#')));
            }
        }
        Ok(Self {
            mirror,
            folder: PathBuf::new(),
            commit: commit.to_owned(),
            baseline: Baseline { tree: tree.clone(), cloned: Vec::new() },
            tracking: Tracking::against(&tree),
            tree,
            submodules,
            uses_lfs: rules.contains("filter=lfs"),
            conversions: match CONVERSIONS.iter().any(|name| rules.contains(name)) {
                true => Conversions::Any,
                false if attribute_files.is_empty() => Conversions::None,
                false => Conversions::LineEndings,
            },
            attribute_files,
            keeps_pointers: false,
            overlay: Overlay::default(),
            tracked_anyway: None,
            index: PathBuf::new(),
            indexed: None,
        })
    }

    /// Says where its files and its index go. The index may be left from another commit.
    pub fn place(&mut self, folder: PathBuf, index: PathBuf) {
        (self.folder, self.index, self.indexed, self.tracked_anyway) = (folder, index, None, None);
    }

    /// False if a program has removed its folder, or put a link on the way to it. Nothing may then be
    /// done there.
    pub fn is_in_place(&self) -> bool {
        is_real_folder(&self.folder)
    }

    /// Writes the commit's files, with what a setup has made of another commit. Where this commit has
    /// changed a file too, the commit's version stands.
    ///
    /// If the folder is `known` to hold exactly some tree, only what differs from that is looked at, and
    /// those differences are given. Otherwise every file is compared with the index.
    pub async fn check_out(
        &mut self,
        setup: Option<&TreeChange>,
        known: Option<&str>,
    ) -> Result<Option<Vec<FileChange>>, Error> {
        let existing = self.folder.ancestors().find(|path| path.symlink_metadata().is_ok());
        if !existing.is_some_and(is_real_folder) {
            return Err(Error::Git(format!(
                "a link stands in the place of {}",
                self.mirror.remote().name
            )));
        }
        std::fs::create_dir_all(&self.folder)?;
        let setup = setup.filter(|change| change.from != change.to || !change.stamps.is_empty());
        let since = match setup {
            Some(change) => self.changed_paths(&change.from, &self.tree)?,
            None => BTreeSet::new(),
        };
        self.baseline.tree = match setup.filter(|change| change.from != change.to) {
            None => self.tree.clone(),
            Some(TreeChange { from, to, .. }) if *from == self.tree => to.clone(),
            Some(TreeChange { from, to, .. }) => {
                let mut made = self.mirror.changes(from, to)?;
                made.retain(|FileChange { path, .. }| {
                    let next = since.range::<PathBuf, _>(path..).next();
                    !next.is_some_and(|next| next.starts_with(path))
                        && !path.ancestors().any(|folder| since.contains(folder))
                });
                self.mirror.applied(&made, &self.tree)?
            }
        };
        let changes = match known {
            Some(known) => Some(self.write_changes(known).await?),
            None => self.write_files(&self.baseline.tree.clone()).await.map(|()| None)?,
        };
        if let Some(change) = setup {
            change.stamps.apply(&self.folder, |path| !since.contains(path))?;
        }
        self.note_overlay().map(|()| changes)
    }

    /// Changes the files as `tree` differs from the last commit. The next snapshot finds that as an edit.
    pub async fn switch_to(&mut self, tree: &str) -> Result<(), Error> {
        let changes = self.mirror.changes(&self.tree, tree)?;
        self.update_index().await?;
        self.write_files(&self.mirror.applied(&changes, &self.baseline.tree)?).await?;
        self.note_arrivals(&changes).await
    }

    /// Writes again what the index has at or below these paths.
    pub async fn restore(&self, paths: &[&Path]) -> Result<(), Error> {
        let paths = BTreeSet::from_iter(paths);
        let mut files = self.tracked_files().await?;
        files.retain(|file| file.ancestors().any(|path| paths.contains(&path)));
        let git = self.git().args(["checkout-index", "--force", "--quiet", "-z", "--stdin"]);
        git.reading_paths(&files)?.output().await.map(drop)
    }

    /// Puts the files back as the last commit has them, and gives all else that is there, for removal.
    pub async fn forget_setup(&mut self) -> Result<Vec<PathBuf>, Error> {
        self.baseline.tree = self.tree.clone();
        self.write_files(&self.tree.clone()).await?;
        let others = self.git().args(["ls-files", "-z", "--others", "--directory"]).paths().await?;
        Ok(Vec::from_iter(others.iter().map(|path| self.folder.join(path))))
    }

    /// The files that git tracks, although it would ignore them if they were new.
    pub async fn tracked_anyway(&mut self) -> Result<&[PathBuf], Error> {
        let files = match self.tracked_anyway.take() {
            Some(files) => files,
            None => {
                self.update_index().await?;
                self.list(["--cached", "--ignored"]).await?
            }
        };
        Ok(self.tracked_anyway.insert(files))
    }

    /// The index must be up to date.
    pub async fn tracked_files(&self) -> Result<Vec<PathBuf>, Error> {
        self.git().args(["ls-files", "-z"]).paths().await
    }

    /// Reads the stamps of every file of the baseline.
    pub async fn stamps(&mut self) -> Result<Stamps, Error> {
        self.update_index().await?;
        Ok(Stamps::of(&self.folder, &self.tracked_files().await?))
    }

    /// Reads the stamps that another folder needs in order to match what the setup has left in this
    /// one. The index must be up to date.
    pub async fn stamps_of_setup(&self) -> Result<Stamps, Error> {
        let made = self.changed_paths(&self.tree, &self.baseline.tree)?;
        Ok(Stamps::of(&self.folder, &self.tracked_files().await?).of_setup(&made))
    }

    pub async fn attributes_of(&self, path: &Path) -> Result<Attributes, Error> {
        if self.conversions != Conversions::Any {
            return Ok(Attributes::default());
        }
        let git = self.git_with(&self.spare_index()?).args([
            "check-attr",
            "-z",
            "working-tree-encoding",
            "eol",
            "--",
        ]);
        let printed = git.args([path]).run().await?;
        let mut values = printed.split('\0').skip(2).step_by(3);
        let encoding =
            values.next().filter(|value| !["unspecified", "unset", "set"].contains(value));
        Ok(Attributes {
            encoding: encoding.map(str::to_owned),
            is_crlf: values.next() == Some("crlf"),
        })
    }

    pub(super) fn git(&self) -> Git {
        self.git_with(&self.index)
    }

    pub(super) fn git_with(&self, index: &Path) -> Git {
        let mut settings = lfs::filter_settings(self.keeps_pointers);
        settings.push(format!("core.excludesFile={}", self.excludes_file().display()));
        let git = self.mirror.git().in_tree(&self.folder, index);
        git.args(settings.iter().flat_map(|setting| ["-c", setting]))
    }

    pub(super) async fn list<const N: usize>(
        &self,
        which: [&str; N],
    ) -> Result<Vec<PathBuf>, Error> {
        self.git().args(["ls-files", "-z", "--exclude-standard"]).args(which).paths().await
    }

    /// Makes the index hold the baseline. It keeps what it knows of each file that is the same.
    pub(super) async fn update_index(&mut self) -> Result<(), Error> {
        if self.indexed.as_ref() != Some(&self.baseline.tree) {
            self.git().args(["read-tree", "--reset", &self.baseline.tree]).run().await?;
            self.indexed = Some(self.baseline.tree.clone());
        }
        Ok(())
    }

    /// The path of an empty index, for work on a few files.
    pub(super) fn spare_index(&self) -> Result<PathBuf, Error> {
        let index = self.index.with_extension("spare");
        if index.exists() {
            std::fs::remove_file(&index)?;
        }
        Ok(index)
    }

    /// A spare index with only the old side of these changes.
    pub(super) async fn index_before(&self, changes: &[FileChange]) -> Result<PathBuf, Error> {
        let index = self.spare_index()?;
        let old = changes.iter().filter(|change| change.old.is_some());
        let tree =
            self.mirror.with_files(EMPTY_TREE, old.map(|change| (&*change.path, change.old)))?;
        if tree != EMPTY_TREE {
            self.git_with(&index).args(["read-tree", &tree]).run().await?;
        }
        Ok(index)
    }

    pub(super) async fn write_files(&mut self, tree: &str) -> Result<(), Error> {
        self.indexed = None;
        self.git().args(["read-tree", "--reset", "-u", tree]).run().await?;
        self.indexed = Some(tree.to_owned());
        Ok(())
    }

    /// Brings the files from the tree `known` to the baseline, with an index of only those that differ.
    async fn write_changes(&self, known: &str) -> Result<Vec<FileChange>, Error> {
        let changes = self.mirror.changes(known, &self.baseline.tree)?;
        if !changes.is_empty() {
            let index = self.index_before(&changes).await?;
            let tree = self.mirror.applied(&changes, EMPTY_TREE)?;
            self.git_with(&index).args(["read-tree", "--reset", "-u", &tree]).run().await?;
        }
        Ok(changes)
    }

    pub(super) fn changed_paths(&self, from: &str, to: &str) -> Result<BTreeSet<PathBuf>, Error> {
        Ok(self.mirror.changes(from, to)?.into_iter().map(|change| change.path).collect())
    }
}

/// Whether it is a folder, with no link on the way to it.
pub fn is_real_folder(path: &Path) -> bool {
    path.is_dir() && path.canonicalize().is_ok_and(|real| real == path)
}
