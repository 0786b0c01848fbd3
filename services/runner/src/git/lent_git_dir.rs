//! The throwaway `.git` that a step's own commands see. The runner's git never runs in it.

use std::{os::unix::ffi::OsStrExt, path::Path};

use tokio::fs;

use super::{Error, WorkTree, lfs, mirror::write_local_rules};

/// For the step's own git. Its submodules count as set up, and LFS files as unchanged.
const LENT_SETTINGS: &str = "[core]\n\trepositoryformatversion = 0\n[submodule]\n\tactive = .\n";
const LENT_LFS_SETTINGS: &str = "[filter \"lfs\"]\n\tprocess = git-lfs filter-process\n";

impl WorkTree {
    /// Makes a `.git` in which `git diff`, `git log` and `git describe` work for the step, with `head`
    /// checked out. `objects` is the path at which the step sees the mirror's.
    pub async fn lend_git_dir(&mut self, head: &str, objects: &Path) -> Result<(), Error> {
        self.update_index().await?;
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
        if self.baseline.tree != self.mirror.tree_of(head)? {
            let git = self.mirror.git().in_tree(&self.folder, &step_git_dir.join("index"));
            git.args(["read-tree", "--reset", head]).run().await?;
        }
        Ok(())
    }
}
