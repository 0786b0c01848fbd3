//! Turning a checkout's files into a tree. `git add` succeeds on several things that it then loses
//! or should not keep, and each of those is caught here.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{Error, checkout::Checkout, git::complaint};

/// New files that one call may add. More than this is the output of a build.
const MAX_NEW_FILES: usize = 5000;
/// By convention, the mark of a folder that can be made again.
const CACHE_MARK: &str = "CACHEDIR.TAG";

/// The files are in a state that git cannot store, and the agent can put that right.
pub struct Unsaved(pub String);

impl Checkout {
    /// Notes the files that need care, just after the checkout.
    pub(super) async fn survey(&mut self) -> Result<(), Error> {
        self.tracked_anyway = self.list(["--cached", "--ignored"]).await?;
        if self.folder.join(".gitmodules").exists() {
            self.submodules = self.list(["--cached"]).await?;
            self.submodules.retain(|path| {
                self.folder.join(path).symlink_metadata().is_ok_and(|it| it.is_dir())
            });
        }
        Ok(())
    }

    /// The tree of the next commit, if the files have been edited since they were last seen.
    pub async fn snapshot(&mut self) -> Result<Result<Option<String>, Unsaved>, Error> {
        let (new, left_out) = self.new_files().await?;
        let staged = match self.objection_to(&new) {
            Some(unsaved) => Err(unsaved),
            None => self.stage(&left_out).await?,
        };
        let now = match staged {
            Ok(now) if now == self.seen => return Ok(Ok(None)),
            Ok(now) => now,
            Err(unsaved) => return Ok(Err(unsaved)),
        };
        let tree = self.replayed((&self.seen, &now), &self.tree).await?;
        self.seen = now;
        Ok(Ok((tree != self.tree).then_some(tree)))
    }

    /// Takes the files as they are for seen, so that no snapshot counts what has changed as an edit.
    pub async fn disregard_changes(&mut self) -> Result<(), Error> {
        let (new, mut left_out) = self.new_files().await?;
        let cloned = Vec::from_iter(new.into_iter().filter(|path| self.is_repository(path)));
        left_out.extend(cloned.clone());
        self.cloned.extend(cloned);
        if let Ok(now) = self.stage(&left_out).await? {
            self.seen = now;
        }
        Ok(())
    }

    /// Puts the files back as they were last seen, apart from those that git ignores.
    pub async fn undo_changes(&mut self) -> Result<(), Error> {
        let before = self.seen.clone();
        self.disregard_changes().await?;
        if std::mem::replace(&mut self.seen, before) != self.seen {
            self.git().args(["read-tree", "--reset", "-u", &self.seen]).run().await?;
        }
        Ok(())
    }

    /// Those that count, and the folders of those that do not.
    async fn new_files(&self) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Error> {
        let mut new = self.list(["--others"]).await?;
        let marks = new.iter().filter(|path| path.ends_with(CACHE_MARK));
        let caches =
            marks.filter_map(|mark| mark.parent()).filter(|it| *it != "").map(Path::to_owned);
        let left_out = Vec::from_iter(
            caches.chain(new.iter().filter(|path| self.cloned.contains(path)).cloned()),
        );
        new.retain(|path| {
            !left_out.iter().chain(&self.submodules).any(|folder| path.starts_with(folder))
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
        let populated = self.submodules.iter().filter(|path| self.is_repository(path));
        let but = Vec::from_iter(
            left_out.iter().chain(populated).map(|path| pathspec("exclude,literal", path)),
        );
        let added = self.git().args(["add", "--all", "--", "."]).args(but).output().await?;
        if !added.status.success() {
            self.git().args(["read-tree", &self.seen]).run().await?;
            return Ok(Err(Unsaved(complaint(&added))));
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
        self.tracked_anyway = self.list(["--cached", "--ignored"]).await?;
        Ok(())
    }

    async fn list<const N: usize>(&self, which: [&str; N]) -> Result<Vec<PathBuf>, Error> {
        self.git().args(["ls-files", "-z", "--exclude-standard"]).args(which).paths().await
    }
}

fn pathspec(magic: &str, path: &Path) -> OsString {
    OsString::from_iter([format!(":({magic})").as_ref(), path.as_os_str()])
}
