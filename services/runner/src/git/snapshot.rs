//! Turning a work tree's files into a tree. `git add` succeeds on several things that it then loses
//! or should not keep, and each of those is caught here.

use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::{Error, Stamps, WorkTree, command::complaint, work_tree::FileChange};

/// New files that one call may add. More than this is the output of a build.
const MAX_NEW_FILES: usize = 5000;
/// The marks of a folder that can be made again: a cache, and Python's virtual environment.
const DISPOSABLE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// The files are in a state that git cannot store, and the agent can put that right.
#[derive(Debug)]
pub struct Unsaved(pub String);

/// The files as they are now.
pub struct Snapshot {
    /// The last commit's tree, with the edits since the baseline.
    pub tree: String,
    files: String,
}

impl WorkTree {
    /// Finds the edits since the baseline. Nothing moves on until the snapshot is accepted.
    pub async fn snapshot(&mut self) -> Result<Result<Snapshot, Unsaved>, Error> {
        let (new, left_out) = self.new_files().await?;
        let staged = match self.objection_to(&new) {
            Some(unsaved) => Err(unsaved),
            None => self.stage(&left_out).await?,
        };
        let files = match staged {
            Ok(files) => files,
            Err(unsaved) => return Ok(Err(unsaved)),
        };
        let tree = if files == self.baseline.tree {
            self.tree.clone()
        } else if self.baseline.tree == self.tree && self.attribute_files.is_empty() {
            files.clone()
        } else {
            let edits =
                self.without_conversions(self.changes(&self.baseline.tree, &files).await?).await?;
            self.applied(&edits, &self.tree).await?
        };
        Ok(Ok(Snapshot { tree, files }))
    }

    pub fn accept(&mut self, snapshot: Snapshot) {
        (self.tree, self.baseline.tree) = (snapshot.tree, snapshot.files);
    }

    /// Records the files as the baseline, so that the next snapshot holds only later edits.
    pub async fn reset_baseline(&mut self) -> Result<(), Error> {
        let (new, mut left_out) = self.new_files().await?;
        let cloned = Vec::from_iter(new.into_iter().filter(|path| self.is_repository(path)));
        left_out.extend(cloned.clone());
        let filled = self
            .submodules
            .iter()
            .map(|(path, _)| path.clone())
            .filter(|path| self.is_repository(path));
        self.baseline.cloned =
            [cloned, Vec::from_iter(filled), std::mem::take(&mut self.baseline.cloned)].concat();
        self.baseline.cloned.sort();
        self.baseline.cloned.dedup();
        if let Ok(files) = self.stage(&left_out).await? {
            self.baseline.tree = files;
        }
        Ok(())
    }

    /// Makes a setup's changes to the `wanted` files count as edits, by putting those files back in
    /// the baseline as the tree `earlier` has them. A file that an earlier setup had already
    /// changed is skipped. Returns the paths.
    pub async fn count_as_edits(
        &mut self,
        earlier: &str,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, Error> {
        let of_setup = self.changed_paths(&self.tree, earlier).await?;
        let mut back = self.changes(&self.baseline.tree, earlier).await?;
        back.retain(|FileChange { path, new: (mode, _), .. }| {
            mode.starts_with("100") && wanted(path) && !of_setup.contains(path)
        });
        if !back.is_empty() {
            self.baseline.tree = self.applied(&back, &self.baseline.tree).await?;
        }
        Ok(back.into_iter().map(|change| change.path).collect())
    }

    /// Puts the files back as the baseline has them, apart from those that git ignores. `stamps` are from
    /// before the changes.
    pub async fn undo_changes(&mut self, stamps: Stamps) -> Result<(), Error> {
        let before = self.baseline.tree.clone();
        self.reset_baseline().await?;
        let changed = std::mem::replace(&mut self.baseline.tree, before);
        let rewritten = self.changed_paths(&changed, &self.baseline.tree).await?;
        if !rewritten.is_empty() {
            self.write_files(&self.baseline.tree).await?;
            stamps.reordered(&rewritten).apply(&self.folder, |_| true)?;
        }
        Ok(())
    }

    /// Whether a file of the baseline has changed. New files, such as a build's, do not count.
    pub async fn has_edited_files(&self) -> Result<bool, Error> {
        let git = self.git().args(["add", "--update", "--", "."]);
        git.args(self.submodules.iter().map(|(path, _)| except_submodule(path))).output().await?;
        let files = self.git().args(["write-tree"]).run().await?;
        Ok(files != self.baseline.tree
            && !self
                .without_conversions(self.changes(&self.baseline.tree, &files).await?)
                .await?
                .is_empty())
    }

    pub async fn note_tracked_anyway(&mut self) -> Result<(), Error> {
        self.tracked_anyway = self.list(["--cached", "--ignored"]).await?;
        Ok(())
    }

    /// A file that was committed before its attributes were, as with CRLF in a `text` file, is
    /// converted as soon as it is touched. If its bytes are still those of the commit, that is no edit.
    async fn without_conversions(
        &self,
        mut changes: Vec<FileChange>,
    ) -> Result<Vec<FileChange>, Error> {
        let is_suspect = |FileChange { path, old, new }: &FileChange| {
            let name = path.as_os_str().as_bytes();
            // `--stdin-paths` would read any other name as something else.
            let is_plain = !name.starts_with(b"\"") && !name.iter().any(u8::is_ascii_control);
            old.0 == new.0 && new.0.starts_with("100") && is_plain
        };
        let lines = changes
            .iter()
            .filter(|change| is_suspect(change))
            .map(|change| [change.path.as_os_str().as_bytes(), b"\n"].concat());
        let paths = Vec::from_iter(lines).concat();
        if self.attribute_files.is_empty() || paths.is_empty() {
            return Ok(changes);
        }
        let raw = self
            .git()
            .args(["hash-object", "--no-filters", "--stdin-paths"])
            .reading(&paths)?
            .run()
            .await?;
        let mut raw = raw.lines();
        changes.retain(|change| !is_suspect(change) || raw.next() != Some(&change.old.1));
        Ok(changes)
    }

    /// Returns the new files that count as edits, and the folders that are left out, such as
    /// caches.
    async fn new_files(&self) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Error> {
        let mut new = self.list(["--others"]).await?;
        let marks =
            new.iter().filter(|path| DISPOSABLE_MARKS.iter().any(|mark| path.ends_with(mark)));
        let caches = marks
            .filter_map(|mark| mark.parent())
            .filter(|folder| *folder != "")
            .map(Path::to_owned);
        let left_out = Vec::from_iter(
            caches.chain(new.iter().filter(|path| self.baseline.cloned.contains(path)).cloned()),
        );
        new.retain(|path| {
            !left_out
                .iter()
                .chain(self.submodules.iter().map(|(path, _)| path))
                .any(|folder| path.starts_with(folder))
        });
        Ok((new, left_out))
    }

    fn is_repository(&self, path: &Path) -> bool {
        self.folder.join(path).join(".git").exists()
    }

    fn objection_to(&self, new: &[PathBuf]) -> Option<Unsaved> {
        if let Some(nested) = new.iter().find(|path| self.is_repository(path)) {
            Some(Unsaved(format!(
                "{} is a repository of its own; remove that `.git`.",
                nested.display()
            )))
        } else if new.len() > MAX_NEW_FILES {
            let (count, example) = (new.len(), new[new.len() / 2].display());
            Some(Unsaved(format!(
                "{count} files are new, such as {example}; remove or ignore build output."
            )))
        } else {
            None
        }
    }

    /// Gives the tree of the files. A submodule that is there is left as its commit has it.
    async fn stage(&mut self, left_out: &[PathBuf]) -> Result<Result<String, Unsaved>, Error> {
        let populated =
            self.submodules.iter().map(|(path, _)| path).filter(|path| self.is_repository(path));
        let exclusions = left_out.iter().map(|path| pathspec("exclude,literal", path));
        let exclusions =
            Vec::from_iter(exclusions.chain(populated.map(|path| except_submodule(path))));
        let added = self.git().args(["add", "--all", "--", "."]).args(exclusions).output().await?;
        if !added.status.success() {
            let error = Error::Git(complaint(&added));
            if error.is_disk_full() {
                return Err(error);
            }
            self.git().args(["read-tree", &self.baseline.tree]).run().await?;
            return Ok(Err(Unsaved(error.to_string())));
        }
        self.follow_moves().await?;
        self.git().args(["write-tree"]).run().await.map(Ok)
    }

    /// A tracked file that git would ignore must not vanish when its folder is moved.
    async fn follow_moves(&mut self) -> Result<(), Error> {
        let is_gone = |path: &&PathBuf| !self.folder.join(path).exists();
        let gone: Vec<PathBuf> = self.tracked_anyway.iter().filter(is_gone).cloned().collect();
        if gone.is_empty() {
            return Ok(());
        }
        let ignored = self.list(["--others", "--ignored"]).await?;
        for old in &gone {
            let in_tree = OsString::from_iter([self.tree.as_ref(), ":".as_ref(), old.as_os_str()]);
            let Ok(blob) = self.git().args(["rev-parse", "--verify"]).args([in_tree]).run().await
            else {
                continue;
            };
            for new in ignored.iter().filter(|new| new.file_name() == old.file_name()) {
                if self
                    .git()
                    .args(["hash-object", "--"])
                    .args([new])
                    .run()
                    .await
                    .is_ok_and(|hash| hash == blob)
                {
                    self.git()
                        .args(["add", "--force", "--"])
                        .args([pathspec("literal", new)])
                        .run()
                        .await?;
                }
            }
        }
        self.note_tracked_anyway().await
    }

    async fn list<const N: usize>(&self, which: [&str; N]) -> Result<Vec<PathBuf>, Error> {
        self.git().args(["ls-files", "-z", "--exclude-standard"]).args(which).paths().await
    }
}

fn pathspec(magic: &str, path: &Path) -> OsString {
    OsString::from_iter([format!(":({magic})").as_ref(), path.as_os_str()])
}

/// `git add` fails on a literal path below an ignored folder, even one to exclude. It lets a glob pass.
fn except_submodule(path: &Path) -> OsString {
    let bytes = path.as_os_str().as_bytes().iter();
    let glob = Vec::from_iter(bytes.flat_map(|byte| [b'\\', *byte]));
    pathspec("exclude", OsStr::from_bytes(&glob).as_ref())
}
