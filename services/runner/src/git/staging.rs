//! The runner's own index of a work tree: how the files differ from it, and putting them in it.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::{Error, WorkTree, command::complaint};

/// The marks of a folder that can be made again: a cache, and Python's virtual environment.
const DISPOSABLE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// The files are in a state that git cannot store, and the agent can put that right.
#[derive(Debug)]
pub struct Unsaved(pub String);

/// How the files differ from the index.
#[derive(Default)]
pub(super) struct Status {
    pub has_changed_files: bool,
    pub new: Vec<PathBuf>,
    pub ignored: BTreeSet<PathBuf>,
}

impl WorkTree {
    pub(super) async fn status(&self) -> Result<Status, Error> {
        let git = self.git().args([
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
        ]);
        let printed =
            git.args(["--ignored=matching", "--ignore-submodules=dirty"]).printed().await?;
        let mut status = Status::default();
        for record in printed.split(|byte| *byte == 0) {
            match record {
                [b'?', _, _, path @ ..] => status.new.push(OsStr::from_bytes(path).into()),
                [b'!', _, _, path @ ..] => {
                    _ = status.ignored.insert(OsStr::from_bytes(path).into())
                }
                [_, in_files, ..] => status.has_changed_files |= *in_files != b' ',
                _ => {}
            }
        }
        Ok(status)
    }

    /// Returns those of the `new` files that count as edits, and the folders that are left out, such as
    /// caches.
    pub(super) fn sort_new_files(&self, mut new: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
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
        (new, left_out)
    }

    pub(super) fn is_cache(&self, folder: &Path) -> bool {
        DISPOSABLE_MARKS.iter().any(|mark| self.folder.join(folder).join(mark).exists())
    }

    pub(super) fn is_repository(&self, path: &Path) -> bool {
        self.folder.join(path).join(".git").exists()
    }

    /// Puts the files in the index, with the ignored ones that are `forced`. A submodule that is there is
    /// left as its commit has it.
    pub(super) async fn stage(
        &mut self,
        left_out: &[PathBuf],
        forced: &[PathBuf],
    ) -> Result<Result<(), Unsaved>, Error> {
        (self.indexed, self.tracked_anyway) = (None, None);
        let populated =
            self.submodules.iter().map(|(path, _)| path).filter(|path| self.is_repository(path));
        let exclusions = left_out.iter().map(|path| pathspec("exclude,literal", path));
        let exclusions =
            Vec::from_iter(exclusions.chain(populated.map(|path| except_submodule(path))));
        let mut added =
            self.git().args(["add", "--all", "--", "."]).args(exclusions).output().await?;
        if added.status.success() && !forced.is_empty() {
            let git = self.git().args(["update-index", "--add", "--replace", "-z", "--stdin"]);
            added = git.reading_paths(forced)?.output().await?;
        }
        match Error::Git(complaint(&added)) {
            _ if added.status.success() => Ok(Ok(())),
            error if error.is_disk_full() => Err(error),
            error => Ok(Err(Unsaved(error.to_string()))),
        }
    }

    /// Takes the ignored files that the step does not track out of the index, and gives them. They got
    /// there before they were ignored, or before the step untracked them.
    pub(super) async fn drop_untracked(&mut self) -> Result<Vec<PathBuf>, Error> {
        let (mut tracked, mut untracked) = (Vec::new(), Vec::new());
        for path in self.list(["--cached", "--ignored"]).await? {
            if self.is_tracked(&path)? { tracked.push(path) } else { untracked.push(path) }
        }
        if !untracked.is_empty() {
            let git = self.git().args(["update-index", "--force-remove", "-z", "--stdin"]);
            git.reading_paths(&untracked)?.run().await?;
        }
        self.tracked_anyway = Some(tracked);
        Ok(untracked)
    }

    pub(super) async fn write_tree(&mut self) -> Result<String, Error> {
        Ok(self.indexed.insert(self.git().args(["write-tree"]).run().await?).clone())
    }
}

pub(super) fn pathspec(magic: &str, path: &Path) -> OsString {
    OsString::from_iter([format!(":({magic})").as_ref(), path.as_os_str()])
}

/// `git add` fails on a literal path below an ignored folder, even one to exclude. It lets a glob pass.
pub(super) fn except_submodule(path: &Path) -> OsString {
    let bytes = path.as_os_str().as_bytes().iter();
    let glob = Vec::from_iter(bytes.flat_map(|byte| [b'\\', *byte]));
    pathspec("exclude", OsStr::from_bytes(&glob).as_ref())
}
