//! Turning the files into checkpoints, and saying what is left out of them.

use std::path::PathBuf;

use naqsha_protocol::internal::code::{Checkpoint, Commits, Edits};

use super::{Checkout, Checkouts, Marks, aside, conflicts::sides_of, content::Content};
use crate::{
    git::{Error, LeftOut, Snapshot, Stamps, Touched, Unsaved},
    halt::Reason,
    sandbox::Mask,
};

const MAX_PATHS_NAMED: usize = 10;

impl Checkouts<'_> {
    /// Commits whatever has changed, and has its bundle stored. Gives what the agent should know of files
    /// that are left out, which may be nothing.
    pub async fn save(&mut self) -> Result<Result<String, Unsaved>, Error> {
        // Saving the files that filled the disk would only fill it further.
        if let Some(Reason::FilledDisk { .. }) = self.owner.halt.reason() {
            return Ok(Ok(String::new()));
        }
        let (was_unsaved, mut notes) = (self.unsaved.take().is_some(), String::new());
        for position in 0..self.all.len() {
            match self.save_one(position, was_unsaved).await? {
                Ok(left_out) => notes += &self.note_on(position, left_out),
                Err(Unsaved(why)) => self.unsaved = self.unsaved.take().or(Some(why)),
            }
        }
        Ok(self.unsaved.clone().map_or(Ok(notes), |why| Err(Unsaved(why))))
    }

    /// Why the last edits are not saved. None if they are, or if they went with an earlier folder.
    pub fn unsaved(&self) -> Option<&str> {
        self.unsaved.as_deref()
    }

    /// Records the times and modes of each work tree's files, for [`Self::undo_changes`] after a
    /// check.
    pub async fn stamps(&mut self) -> Result<Vec<Stamps>, Error> {
        self.lend().await?;
        let mut stamps = Vec::new();
        for (_, tree) in
            Vec::from_iter(self.all.iter_mut().flat_map(|checkout| &mut checkout.content.trees))
        {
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
        self.all.iter_mut().for_each(|checkout| checkout.touched = Touched::Nothing);
        Ok(())
    }

    /// The commits that a delegate starts from.
    pub fn tips(&self) -> Commits {
        self.all.iter().map(|checkout| (checkout.repo.id, checkout.edits.tip.clone())).collect()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.all
            .iter()
            .filter_map(|checkout| Some((checkout.repo.id, checkout.progress()?)))
            .collect()
    }

    /// The commits that the checkouts started from.
    pub fn bases(&self) -> Commits {
        self.all.iter().map(|checkout| (checkout.repo.id, checkout.edits.base.clone())).collect()
    }

    async fn save_one(
        &mut self,
        position: usize,
        was_unsaved: bool,
    ) -> Result<Result<LeftOut, Unsaved>, Error> {
        let Checkout { content, touched, .. } = &mut self.all[position];
        let of_one_file = match touched {
            _ if was_unsaved => None,
            Touched::Nothing => return Ok(Ok(LeftOut::default())),
            Touched::File { .. } | Touched::Anything { .. } => {
                content.root_mut().snapshot_of_file(touched).await?
            }
        };
        let (snapshot, in_submodule) = match of_one_file {
            Some(snapshot) => (Ok(snapshot), None),
            None => {
                self.lend().await?;
                let Checkout { content, touched, .. } = &mut self.all[position];
                (content.root_mut().snapshot(touched).await?, content.edited_submodule().await?)
            }
        };
        let checkout = &mut self.all[position];
        let saved = match snapshot {
            Ok(snapshot) => checkout.commit(snapshot, &self.owner.title, &self.mask).await?,
            Err(unsaved) => Err(unsaved),
        };
        checkout.touched = Touched::Nothing;
        Ok(in_submodule.map_or(saved, Err))
    }

    /// Names each path once. An ignored file that the run has not touched is no work of its own.
    fn note_on(
        &mut self,
        position: usize,
        LeftOut { mut ignored, dropped, of_setup }: LeftOut,
    ) -> String {
        let (checkout, Some(dir)) = (&mut self.all[position], &mut self.dir) else {
            return String::new();
        };
        let folder = checkout.folder().to_owned();
        ignored.retain(|path| !dir.was_given(&folder.join(path.components().as_path())));
        // No index names them any more, so only the sweep can remove them.
        dropped.iter().for_each(|path| dir.disown(&folder.join(path)));
        let mut named = |mut paths: Vec<PathBuf>| {
            paths.retain(|path| checkout.told.insert(path.clone()));
            let names = paths.iter().take(MAX_PATHS_NAMED).map(|path| path.display().to_string());
            let rest = (paths.len() > MAX_PATHS_NAMED).then(|| "and more".to_owned());
            Some(Vec::from_iter(names.chain(rest)).join(", ")).filter(|names| !names.is_empty())
        };
        let ignored = named([ignored, dropped].concat()).map(|names| {
            format!("\n\n[Not delivered, because git ignores it: {names}. Use `git add -f` for any that is part of the work.]")
        });
        let of_setup = named(of_setup).map(|names| {
            format!(
                "\n\n[What the setup has put in {names} is not delivered, nor is a file that it created. To \
                 deliver such a file as it is, run `git add` on it by name.]"
            )
        });
        ignored.into_iter().chain(of_setup).collect()
    }
}

impl Checkout {
    /// What another attempt needs in order to go on. None if it would start as this one did.
    fn progress(&self) -> Option<Edits> {
        let Edits { base, tip, carried, conflicts, passed, .. } = &self.edits;
        if !self.has_work() && !carried.is_empty() && tip != base {
            // It has undone the kept edits that it took up, which must not come back.
            return Some(Edits { carried: carried.clone(), ..Edits::none(&self.origin) });
        }
        let has_settled_something =
            !conflicts.is_empty() || (!passed.is_empty() && self.has_work());
        (self.has_edits() || has_settled_something || self.needs_checkpoint)
            .then(|| self.edits.clone())
    }

    /// Each checkpoint descends from the one before, and its bundle holds only what is new.
    async fn commit(
        &mut self,
        snapshot: Snapshot,
        title: &str,
        secrets: &Mask,
    ) -> Result<Result<LeftOut, Unsaved>, Error> {
        let tree = self.content.root_mut();
        if snapshot.tree != tree.tree || self.has_new_conflicts {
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
            let tip = tree.mirror.write_commit(&Marks::checkpoint(
                &snapshot.tree,
                &self.edits.tip,
                title,
            ))?;
            let sides =
                if self.has_new_conflicts { sides_of(&self.edits.conflicts)? } else { Vec::new() };
            if let Err(why) = self.archive.keep_checkpoint(&tip, &sides).await? {
                return Ok(Err(Unsaved(format!("{why}. Remove or ignore large files."))));
            }
            (self.edits.tip, self.code_index, self.has_new_conflicts) = (tip, None, false);
        }
        Ok(Ok(tree.accept(snapshot)))
    }
}

impl Content {
    /// Leaves what a setup has done to the files out of the run's edits.
    pub(super) async fn reset_baselines(&mut self) -> Result<(), Error> {
        for (_, tree) in
            Vec::from_iter(self.trees.iter_mut().filter(|(_, tree)| tree.is_in_place()))
        {
            tree.reset_baseline().await?;
            tree.note_overlay()?;
        }
        Ok(())
    }

    /// Leaves the files of the last commits, and nothing else.
    pub(super) async fn forget_setup(&mut self) -> Result<(), Error> {
        for (_, tree) in &mut self.trees {
            if tree.is_in_place() {
                let others = tree.forget_setup().await?;
                aside(move || crate::removal::remove_all(&others)).await?;
            }
        }
        Ok(())
    }

    /// A submodule is another repository, to which nothing is delivered.
    async fn edited_submodule(&mut self) -> Result<Option<Unsaved>, Error> {
        let folder = self.root().folder.clone();
        for (_, module) in &mut self.trees[1..] {
            if module.is_in_place() && module.has_edited_files().await? {
                let path = module.folder.strip_prefix(&folder).unwrap_or(&module.folder).display();
                return Ok(Some(Unsaved(format!(
                    "{path} is a submodule, where no edit is kept; undo them with `git -C {path} checkout .`"
                ))));
            }
        }
        let root = self.root();
        let is_filled_by_hand = |path: &&PathBuf| {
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
