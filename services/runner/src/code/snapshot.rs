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
const SUBMODULE_MODE: &str = "160000";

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

    /// The tree of the files as they are now, if they have changed since the last commit.
    pub async fn snapshot(&mut self) -> Result<Result<Option<String>, Unsaved>, Error> {
        if let Err(unsaved) = self.stage().await? {
            self.git().args(["read-tree", &self.edits.tip]).run().await?;
            return Ok(Err(unsaved));
        }
        let tree = self.git().args(["write-tree"]).run().await?;
        Ok(Ok((tree != self.tree).then_some(tree)))
    }

    async fn stage(&mut self) -> Result<Result<(), Unsaved>, Error> {
        let refuse = |why: String| Ok(Err(Unsaved(why)));
        let mut new = self.list(["--others"]).await?;
        let marks = new.iter().filter(|path| path.ends_with(CACHE_MARK));
        let caches: Vec<PathBuf> = marks
            .filter_map(|mark| mark.parent())
            .filter(|it| *it != "")
            .map(Path::to_owned)
            .collect();
        new.retain(|path| !caches.iter().any(|cache| path.starts_with(cache)));

        if let Some(nested) = new.iter().find(|path| self.folder.join(path).join(".git").exists()) {
            return refuse(format!(
                "{} is a repository of its own; remove that `.git`.",
                nested.display()
            ));
        } else if new.len() > MAX_NEW_FILES {
            let (count, example) = (new.len(), new[new.len() / 2].display());
            return refuse(format!(
                "{count} files are new, such as {example}; remove or ignore build output."
            ));
        } else if let Some(submodule) = self.edited_submodule().await? {
            return refuse(format!(
                "{} is a submodule, where no edit is kept; empty it.",
                submodule.display()
            ));
        }
        let but_caches = caches.iter().map(|cache| pathspec("exclude,literal", cache));
        let added = self.git().args(["add", "--all", "--", "."]).args(but_caches).output().await?;
        if !added.status.success() {
            return refuse(complaint(&added));
        }
        self.follow_moves().await.map(Ok)
    }

    /// One that has files without being checked out, or that is not as its commit has it.
    async fn edited_submodule(&self) -> Result<Option<&PathBuf>, Error> {
        for submodule in &self.submodules {
            let folder = self.folder.join(submodule);
            let is_edited = if folder.join(".git").exists() {
                let diff = self.git().args(["diff-files", "--ignore-submodules=untracked", "--"]);
                diff.args([pathspec("literal", submodule)]).run().await?.contains(SUBMODULE_MODE)
            } else {
                folder.read_dir().is_ok_and(|mut files| files.next().is_some())
            };
            if is_edited {
                return Ok(Some(submodule));
            }
        }
        Ok(None)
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
