//! Putting a run's files in a folder, and making that ready for programs.
//!
//! A folder in which only file tools have worked is known to hold exactly its baselines. Filling it and
//! giving it back then cost what has changed, however many files it has. The first program ends that.

use std::{collections::BTreeMap, io, path::Path};

use super::{
    Checkouts, aside, attempt_dir::AttemptDir, commands::furnish_home, content::Content,
    prepared::Prepared, records::TreeRecord,
};
use crate::{
    digest,
    git::{Error, Stamps, Touched, TreeChange},
    sandbox::{Part, SandboxPaths},
};

impl Checkouts<'_> {
    /// Makes the folder ready for a program, which may change any file. `command` is what it will run.
    pub async fn lend_for(&mut self, command: &str) -> Result<(), Error> {
        self.lend().await?;
        self.expect_changes_by(command);
        Ok(())
    }

    /// Has the next save look at every file.
    pub fn expect_changes_by(&mut self, command: &str) {
        for checkout in &mut self.all {
            checkout.touched = Touched::Anything { command: command.to_owned() };
        }
    }

    /// Records the files that a sweep may leave, and gives each checkout its `.git`.
    pub(super) async fn lend(&mut self) -> Result<(), Error> {
        let Some(dir) = self.dir.as_mut().filter(|_| !self.is_lent && !self.all.is_empty()) else {
            return Ok(());
        };
        dir.record_files().await?;
        for checkout in &self.all {
            if let Touched::File { path, .. } = &checkout.touched {
                let (root, mut written) = (checkout.folder(), checkout.folder().join(path));
                dir.disown(&written);
                while written.pop()
                    && written != root
                    && written.read_dir().is_ok_and(|entries| entries.count() == 1)
                {
                    dir.disown(&written);
                }
            }
        }
        self.is_lent = true;
        let Some(paths) = self.dir.as_ref().map(|dir| self.paths_in(dir)) else { return Ok(()) };
        self.lend_own_git_dirs(&paths).await
    }

    pub(super) async fn lend_own_git_dirs(&mut self, paths: &SandboxPaths) -> Result<(), Error> {
        for checkout in &mut self.all {
            lend_git_dirs(paths, &mut checkout.content, &checkout.edits.base).await?;
        }
        Ok(())
    }

    /// Puts the run's own commits in `dir`, over what a setup has left.
    pub(super) async fn fill_own(
        &mut self,
        dir: &mut AttemptDir,
        prepared: &Prepared,
    ) -> Result<(), Error> {
        let mut contents =
            Vec::from_iter(self.all.iter_mut().map(|checkout| &mut checkout.content));
        fill(dir, &mut contents, prepared).await?;
        furnish_home(dir, &self.packages.public)?;
        for checkout in &mut self.all {
            checkout.setup = prepared.record.setups.get(&checkout.repo.id).cloned();
            checkout.content.root_mut().track_against(&checkout.edits.base).await?;
        }
        Ok(())
    }

    /// The tree that each work tree's files are, if nothing else can be in the folder.
    pub(super) fn exact_trees(&self) -> Option<BTreeMap<String, String>> {
        let is_saved = self.all.iter().all(|checkout| matches!(checkout.touched, Touched::Nothing));
        let trees = self.all.iter().flat_map(|checkout| &checkout.content.trees);
        let trees = trees
            .map(|(path, tree)| (path.to_string_lossy().into_owned(), tree.baseline.tree.clone()));
        (is_saved && !self.is_lent).then(|| trees.collect())
    }
}

/// Makes a swept folder hold exactly these commits and what `prepared` has left.
pub(super) async fn fill(
    dir: &mut AttemptDir,
    contents: &mut [&mut Content],
    prepared: &Prepared,
) -> Result<(), Error> {
    // Build tools go by the times of files, which are right only against one setup's output.
    let origin = origin_of(prepared, contents.iter().map(|content| &**content));
    if dir.contents.origin != origin {
        dir.wipe()?;
    }
    dir.make_parts()?;
    let (exact, pristine) = (dir.contents.exact.take().unwrap_or_default(), prepared.pristine());
    let mut is_complete = true;
    for content in contents {
        content.place_in(dir);
        for (path, tree) in &mut content.trees {
            let name = path.to_string_lossy();
            let made = prepared.record.trees.get(&*name);
            tree.baseline.cloned = made.map(|record| record.cloned.clone()).unwrap_or_default();
            tree.forget_excludes();
            let changes = tree
                .check_out(made.map(|record| &record.change), exact.get(&*name).map(String::as_str))
                .await?;
            // A file that has gone may have stood in the place of something that the setup left.
            let is_owed = |file: &Path| {
                let kept = pristine
                    .as_ref()
                    .map(|files| files.join(Part::Code.name()).join(&*path).join(file));
                kept.is_some_and(|kept| kept.symlink_metadata().is_ok())
                    && tree.folder.join(file).symlink_metadata().is_err()
            };
            is_complete &= changes.is_some_and(|changes| {
                !changes
                    .iter()
                    .filter(|change| change.new.is_none())
                    .any(|change| change.path.ancestors().any(is_owed))
            });
        }
    }
    dir.contents.origin = origin;
    if !is_complete {
        dir.complete(pristine).await?;
    }
    Ok(())
}

pub(super) async fn lend_git_dirs(
    paths: &SandboxPaths,
    content: &mut Content,
    head: &str,
) -> Result<(), Error> {
    remove_git_dirs(content).await?;
    for (position, (_, tree)) in content.trees.iter_mut().enumerate() {
        let head = if position == 0 { head.to_owned() } else { tree.commit.clone() };
        if tree.is_in_place() {
            tree.lend_git_dir(&head, &paths.inside(&tree.mirror.objects())).await?;
        }
    }
    Ok(())
}

pub(super) fn origin_of<'a>(
    prepared: &Prepared,
    contents: impl Iterator<Item = &'a Content>,
) -> String {
    format!("{} {}", prepared.record.edition, layout_of(contents))
}

pub(super) fn layout_of<'a>(contents: impl Iterator<Item = &'a Content>) -> String {
    digest::of(contents.map(Content::layout))
}

/// How each work tree's files differ from its last commit.
pub(super) fn record_trees<'a>(
    contents: impl Iterator<Item = &'a Content>,
) -> BTreeMap<String, TreeRecord> {
    let records = contents.flat_map(|content| &content.trees).map(|(path, tree)| {
        let (from, to) = (tree.tree.clone(), tree.baseline.tree.clone());
        let change = TreeChange { from, to, stamps: Stamps::default() };
        (
            path.to_string_lossy().into_owned(),
            TreeRecord { change, cloned: tree.baseline.cloned.clone() },
        )
    });
    records.collect()
}

/// A program may have put a link in the place of a submodule's folder, which must not be followed.
pub(super) async fn remove_git_dirs(content: &Content) -> io::Result<()> {
    let trees = content.trees.iter();
    let git_dirs = Vec::from_iter(
        trees.filter(|(_, tree)| tree.is_in_place()).map(|(_, tree)| tree.folder.join(".git")),
    );
    aside(move || crate::removal::remove_all(&git_dirs)).await
}
