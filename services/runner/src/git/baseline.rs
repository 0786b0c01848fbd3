//! A work tree's baseline, which is its files as they were at the last snapshot. A setup's changes are
//! taken into it, and a check's are undone against it.

use std::path::{Path, PathBuf};

use super::{Error, FileChange, Stamps, WorkTree, staging::except_submodule};

impl WorkTree {
    /// Records the files as the baseline, so that the next snapshot holds only later edits.
    pub async fn reset_baseline(&mut self) -> Result<(), Error> {
        self.update_index().await?;
        let (new, mut left_out) = self.sort_new_files(self.list(["--others"]).await?);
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
        if self.stage(&left_out, &[]).await?.is_ok() {
            self.baseline.tree = self.write_tree().await?;
        }
        Ok(())
    }

    /// Makes a setup's changes to the `wanted` files count as edits, by putting those files back in
    /// the baseline as the tree `earlier` has them. A file that an earlier setup had already
    /// changed is skipped. Returns the paths.
    pub fn count_as_edits(
        &mut self,
        earlier: &str,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, Error> {
        let of_setup = self.changed_paths(&self.tree, earlier)?;
        let mut back = self.mirror.changes(&self.baseline.tree, earlier)?;
        back.retain(|FileChange { path, new, .. }| {
            new.is_some_and(|file| file.is_regular()) && wanted(path) && !of_setup.contains(path)
        });
        self.baseline.tree = self.mirror.applied(&back, &self.baseline.tree)?;
        self.note_overlay()?;
        Ok(back.into_iter().map(|change| change.path).collect())
    }

    /// Puts the files back as the baseline has them, apart from those that git ignores. `stamps` are from
    /// before the changes.
    pub async fn undo_changes(&mut self, stamps: Stamps) -> Result<(), Error> {
        let before = self.baseline.tree.clone();
        self.reset_baseline().await?;
        let changed = std::mem::replace(&mut self.baseline.tree, before.clone());
        let rewritten = self.changed_paths(&changed, &before)?;
        if !rewritten.is_empty() {
            self.write_files(&before).await?;
            stamps.reordered(&rewritten).apply(&self.folder, |_| true)?;
        }
        self.overlay.rewritten(&self.folder);
        Ok(())
    }

    /// Whether a file of the baseline has changed. New files, such as a build's, do not count.
    pub async fn has_edited_files(&mut self) -> Result<bool, Error> {
        self.update_index().await?;
        let git = self.git().args(["add", "--update", "--", "."]);
        git.args(self.submodules.iter().map(|(path, _)| except_submodule(path))).output().await?;
        let files = self.write_tree().await?;
        Ok(!self
            .without_conversions(self.mirror.changes(&self.baseline.tree, &files)?)
            .await?
            .is_empty())
    }
}
