//! Turning the files into checkpoints on the remote.

use naqsha_protocol::internal::attempt::{Checkpoint, Commits};

use super::{Checkout, Checkouts, aside, content::Content, files};
use crate::{
    git::{Error, Stamps, Unsaved},
    halt::Reason,
    sandbox::Mask,
};

impl Checkouts<'_> {
    /// Commits whatever has changed, and pushes it to this attempt's own ref.
    pub async fn save(&mut self) -> Result<Result<(), Unsaved>, Error> {
        // Saving the files that filled the disk would only fill it further.
        if let Some(Reason::FilledDisk { .. }) = self.owner.halt.reason() {
            return Ok(Ok(()));
        }
        let message = format!("Checkpoint: {}", self.owner.title);
        self.unsaved = None;
        for checkout in &mut self.all {
            let saved = checkout.save(&message, &self.owner.checkpoint_ref, &self.mask).await?;
            let unsaved = saved.err().or(checkout.content.edited_submodule().await?);
            self.unsaved = self.unsaved.take().or(unsaved.map(|Unsaved(why)| why));
        }
        Ok(self.unsaved.clone().map_or(Ok(()), |why| Err(Unsaved(why))))
    }

    /// Why the last edits are not saved. None if they are, or if they went with an earlier folder.
    pub fn unsaved(&self) -> Option<&str> {
        self.unsaved.as_deref()
    }

    /// Records the times and modes of each work tree's files, for [`Self::undo_changes`] after a
    /// check.
    pub async fn stamps(&self) -> Result<Vec<Stamps>, Error> {
        let mut stamps = Vec::new();
        for (_, tree) in self.all.iter().flat_map(|checkout| &checkout.content.trees) {
            stamps.push(if tree.is_in_place() { tree.stamps().await? } else { Stamps::default() });
        }
        Ok(stamps)
    }

    /// Undoes what a check has done to the files, or its next try could pass on what nobody delivers.
    pub async fn undo_changes(&mut self, before: Vec<Stamps>) -> Result<(), Error> {
        let trees = self.all.iter_mut().flat_map(|checkout| &mut checkout.content.trees);
        for ((_, tree), stamps) in Vec::from_iter(trees.zip(before)) {
            if tree.is_in_place() {
                tree.undo_changes(stamps).await?;
            }
        }
        Ok(())
    }

    /// Makes sure that the checkouts' commits are on the remote, for others to start from.
    pub async fn share(&self) -> Result<Commits, Error> {
        for checkout in self.all.iter().filter(|checkout| !checkout.has_edits()) {
            let refspec = format!("{}:{}", checkout.edits.tip, self.owner.checkpoint_ref);
            checkout.mirror().push(&[refspec]).await?;
        }
        Ok(self.all.iter().map(|checkout| (checkout.repo.id, checkout.edits.tip.clone())).collect())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let edited = self.all.iter().filter(|checkout| checkout.has_edits());
        edited.map(|checkout| (checkout.repo.id, checkout.edits.clone())).collect()
    }

    /// The commits that the checkouts started from.
    pub fn bases(&self) -> Commits {
        self.all.iter().map(|checkout| (checkout.repo.id, checkout.edits.base.clone())).collect()
    }
}

impl Checkout {
    /// Commits and pushes this checkout's edits. Each checkpoint descends from the one before, so
    /// that one stays on the remote even if this one is never recorded.
    async fn save(
        &mut self,
        message: &str,
        to_ref: &str,
        secrets: &Mask,
    ) -> Result<Result<(), Unsaved>, Error> {
        let tree = self.content.root_mut();
        let snapshot = match tree.snapshot().await? {
            Ok(snapshot) => snapshot,
            Err(unsaved) => return Ok(Err(unsaved)),
        };
        if snapshot.tree != tree.tree {
            if !secrets.is_empty() {
                let has_secret = |line: &[u8]| {
                    let object = tree.mirror.lfs_object_added_by(line);
                    secrets.is_in(line) || object.is_some_and(|file| secrets.is_in_file(file))
                };
                let files =
                    tree.mirror.files_adding(&tree.tree, &snapshot.tree, has_secret).await?;
                if !files.is_empty() {
                    let files = files.join(", ");
                    return Ok(Err(Unsaved(format!(
                        "the value of a secret is in {files}; take it out."
                    ))));
                }
            }
            let parent = std::slice::from_ref(&self.edits.tip);
            let tip = tree.mirror.commit(&snapshot.tree, parent, None, message).await?;
            tree.mirror.push_lfs(&tree.tree, &snapshot.tree).await?;
            tree.mirror.push(&[format!("{tip}:{to_ref}")]).await?;
            (self.edits.tip, self.code_index) = (tip, None);
        }
        tree.accept(snapshot);
        Ok(Ok(()))
    }
}

impl Content {
    /// Leaves what a setup has done to the files out of the run's edits.
    pub(super) async fn reset_baselines(&mut self) -> Result<(), Error> {
        for (_, tree) in
            Vec::from_iter(self.trees.iter_mut().filter(|(_, tree)| tree.is_in_place()))
        {
            tree.reset_baseline().await?;
        }
        Ok(())
    }

    /// Leaves the files of the last commits, and nothing else.
    pub(super) async fn forget_setup(&mut self) -> Result<(), Error> {
        for (_, tree) in &mut self.trees {
            if tree.is_in_place() {
                let others = tree.forget_setup().await?;
                aside(move || files::remove_all(&others)).await?;
            }
        }
        Ok(())
    }

    /// A submodule is another repository, to which nothing is delivered.
    async fn edited_submodule(&self) -> Result<Option<Unsaved>, Error> {
        let root = self.root();
        for (_, module) in &self.trees[1..] {
            if module.is_in_place() && module.has_edited_files().await? {
                let path =
                    module.folder.strip_prefix(&root.folder).unwrap_or(&module.folder).display();
                return Ok(Some(Unsaved(format!(
                    "{path} is a submodule, where no edit is kept; undo them with `git -C {path} checkout .`"
                ))));
            }
        }
        let is_filled_by_hand = |path: &&std::path::PathBuf| {
            let folder = root.folder.join(path);
            self.trees.iter().all(|(_, tree)| tree.folder != folder)
                && !root.baseline.cloned.contains(path)
                && folder.read_dir().is_ok_and(|mut files| files.next().is_some())
        };
        let filled = root.submodules.iter().map(|(path, _)| path).find(is_filled_by_hand);
        Ok(filled.map(|path| {
            Unsaved(format!("{} is a submodule, where no edit is kept; empty it.", path.display()))
        }))
    }
}
