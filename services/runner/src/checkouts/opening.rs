//! Gets a folder with the run's files in it, reusing what this runner has cached, and gives it back
//! afterwards.

use std::{collections::BTreeMap, io};

use naqsha_protocol::text::to_json;

use super::{
    Checkouts, Readiness, aside,
    attempt_dir::{AttemptDir, Waiting},
    commands::furnish_home,
    content::Content,
    files, inputs,
    prepared::{Prepared, Record, TreeRecord},
};
use crate::{
    digest,
    git::{Error, Stamps, TreeChange},
    halt::Reason,
};

pub enum Opened {
    /// They are the very files that the run left when it began to wait.
    AsLeft,
    /// They have been made from the run's last checkpoint.
    Afresh,
    /// They are not open yet, because a setup has to run first: see [`Checkouts::set_up`].
    NeedsSetup,
}

/// The cache keys under which this runner keeps folders and setup results that this run can use.
pub(super) struct Keys {
    /// A digest of the repositories' mirrors.
    pub repos: String,
    /// A digest of those mirrors, and of all that a setup is given apart from its input files.
    settings: String,
}

impl Keys {
    /// The key of the setups' result. `inputs` has one digest of input files for each repository.
    pub fn with_inputs(&self, inputs: &[String]) -> String {
        digest::of(inputs.iter().chain([&self.settings]))
    }
}

impl Checkouts<'_> {
    pub async fn open(&mut self, wanted: Readiness) -> Result<Opened, Error> {
        if self.readiness == Readiness::Closed
            && self.owner.lease.attempt > 1
            && self.resume().await?
        {
            return Ok(Opened::AsLeft);
        } else if self.all.is_empty() {
            self.readiness = Readiness::ForWork;
            return Ok(Opened::Afresh);
        } else if wanted == Readiness::ForReading
            || self.all.iter().all(|checkout| checkout.repo.setup.is_none())
        {
            self.open_without_setup(wanted).await?;
            return Ok(Opened::Afresh);
        }
        let label = self.keys().await?.with_inputs(&self.inputs().await?);
        let mut dir = self.take_dir(&label).await?;
        let keys = [self.trusted_key(&label, &dir), self.untrusted_key(&label, &dir)];
        let Some(prepared) = keys.iter().find_map(|key| Prepared::find(self.store, key)) else {
            self.dir = Some(dir);
            return Ok(Opened::NeedsSetup);
        };
        self.fill_own(&mut dir, &prepared).await?;
        (self.dir, self.label, self.readiness) = (Some(dir), Some(label), Readiness::ForWork);
        Ok(Opened::Afresh)
    }

    pub async fn open_without_setup(&mut self, readiness: Readiness) -> Result<(), Error> {
        let label = digest::of([&self.keys().await?.repos, &to_json(&self.packages.public.files)]);
        let mut dir = self.take_dir(&label).await?;
        self.fill_own(&mut dir, &Prepared::default()).await?;
        let has_setup = self.all.iter().any(|checkout| checkout.repo.setup.is_some());
        let readiness = if has_setup { readiness } else { Readiness::ForWork };
        (self.dir, self.label, self.readiness) = (Some(dir), Some(label), readiness);
        Ok(())
    }

    /// Lets the folder serve another run. The commits and trees of the checkouts can still be used.
    pub async fn close(&mut self) {
        if let Some(Reason::FilledDisk { .. }) = self.owner.halt.reason()
            && let Some(dir) = self.dir.take()
        {
            dir.remove().await;
        }
        self.give_back();
    }

    /// Keeps the folder as it is, for the next attempt at this run.
    pub async fn keep_for_next_attempt(&mut self) {
        let Some(mut dir) = self.dir.take_if(|_| self.readiness == Readiness::ForWork) else {
            return self.close().await;
        };
        let Ok(label) = self.waiting_label(self.owner.lease.attempt + 1).await else { return };
        let setups = self
            .all
            .iter()
            .filter_map(|checkout| Some((checkout.repo.id, checkout.setup.clone()?)))
            .collect();
        let trees = record_trees(self.all.iter().map(|checkout| &checkout.content));
        dir.contents.waiting = Some(Waiting {
            record: Record { trees, setups, ..Record::default() },
            layout: layout_of(self.all.iter().map(|checkout| &checkout.content)),
            label: self.label.take(),
            unsaved: self.unsaved.clone(),
        });
        dir.give_back(label);
    }

    /// Reopens the folder that the last attempt left. Returns false if it is gone or no longer
    /// fits.
    async fn resume(&mut self) -> Result<bool, Error> {
        let label = self.waiting_label(self.owner.lease.attempt).await?;
        let Some(mut dir) = AttemptDir::idle(self.store, &self.owner.halt, &label).await else {
            return Ok(false);
        };
        let layout = layout_of(self.all.iter().map(|checkout| &checkout.content));
        let Some(Waiting { mut record, layout: old_layout, mut label, unsaved }) =
            dir.contents.waiting.take()
        else {
            return Ok(false);
        };
        // A turn with no edits yet starts from the base branch, which may have moved.
        let has_moved =
            self.all.iter().flat_map(|checkout| &checkout.content.trees).any(|(path, tree)| {
                record
                    .trees
                    .get(&*path.to_string_lossy())
                    .is_none_or(|left| left.change.from != tree.tree)
            });
        if has_moved && layout != old_layout {
            return Ok(false);
        }
        for checkout in &mut self.all {
            checkout.content.place_in(&dir);
            checkout.setup = record.setups.remove(&checkout.repo.id);
            for (path, tree) in &mut checkout.content.trees {
                let Some(TreeRecord { change, cloned }) =
                    record.trees.remove(&*path.to_string_lossy())
                else {
                    continue;
                };
                (tree.baseline.tree, tree.baseline.cloned) = (change.to.clone(), cloned);
                match has_moved {
                    true => tree.check_out(Some(&change)).await?,
                    false => tree.note_tracked_anyway().await?,
                }
            }
        }
        if has_moved {
            for checkout in &self.all {
                self.lend_git_dirs(&dir, &checkout.content, &checkout.edits.base).await?;
            }
            label = None;
        }
        self.read_settings();
        (self.dir, self.label, self.unsaved, self.readiness) =
            (Some(dir), label, unsaved, Readiness::ForWork);
        Ok(true)
    }

    async fn waiting_label(&self, attempt: i32) -> Result<String, Error> {
        // A run with no repository has no settings that could have changed.
        let settings =
            if self.all.is_empty() { String::new() } else { self.keys().await?.settings };
        Ok(format!("{} {attempt} {settings}", self.owner.lease.run_id))
    }

    async fn take_dir(&mut self, label: &str) -> io::Result<AttemptDir> {
        self.give_back();
        let idle = AttemptDir::idle(self.store, &self.owner.halt, label).await;
        idle.map_or_else(|| AttemptDir::new(self.store, &self.owner.halt), Ok)
    }

    fn give_back(&mut self) {
        self.readiness = Readiness::Closed;
        if let Some((dir, label)) = self.dir.take().zip(self.label.take()) {
            dir.give_back(label);
        }
    }

    pub(super) async fn keys(&self) -> Result<Keys, Error> {
        let (mut mirrors, mut settings) = (Vec::new(), vec![to_json(&self.packages.public)]);
        for checkout in &self.all {
            let (repo, given) = (&checkout.repo, &checkout.repo.environment);
            mirrors.push(format!("{} {}", repo.name, checkout.mirror().identity().await?));
            settings.push(to_json(&(
                &repo.setup,
                &given.env,
                &given.command_secrets,
                &checkout.secrets,
            )));
            settings.push(to_json(&(
                given.fetch_submodules,
                given.fetch_lfs,
                self.sandbox.inherited(),
            )));
        }
        Ok(Keys {
            settings: digest::of(mirrors.iter().chain(&settings)),
            repos: digest::of(mirrors),
        })
    }

    /// The digest of each repository's setup inputs, in the commit that the run starts from.
    pub(super) async fn inputs(&self) -> Result<Vec<String>, Error> {
        let mut digests = Vec::new();
        for checkout in &self.all {
            let tree = checkout.work_tree();
            digests.push(
                inputs::digest_of(&checkout.repo, &tree.mirror, &tree.commit, &tree.listing)
                    .await?,
            );
        }
        Ok(digests)
    }

    /// A setup's result contains absolute paths, so it can be reused only where programs see the
    /// same ones.
    pub(super) fn trusted_key(&self, label: &str, dir: &AttemptDir) -> String {
        digest::of([label, &self.paths_in(dir).inside(&dir.files()).to_string_lossy()])
    }

    pub(super) fn untrusted_key(&self, label: &str, dir: &AttemptDir) -> String {
        digest::of([self.trusted_key(label, dir), self.owner.space_id.to_string()])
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
        }
        for checkout in &self.all {
            self.lend_git_dirs(dir, &checkout.content, &checkout.edits.base).await?;
        }
        Ok(())
    }

    pub(super) async fn lend_git_dirs(
        &self,
        dir: &AttemptDir,
        content: &Content,
        head: &str,
    ) -> Result<(), Error> {
        remove_git_dirs(content).await?;
        let paths = self.paths_in(dir);
        for (position, (_, tree)) in
            content.trees.iter().enumerate().filter(|(_, (_, tree))| tree.is_in_place())
        {
            let head = if position == 0 { head } else { &tree.commit };
            tree.lend_git_dir(head, &paths.inside(&tree.mirror.objects())).await?;
        }
        Ok(())
    }
}

/// Makes a swept folder hold exactly these commits and what `prepared` has left. That costs what
/// differs from its last use.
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
    for content in contents {
        content.place_in(dir);
        for (path, tree) in &mut content.trees {
            let made = prepared.record.trees.get(&*path.to_string_lossy());
            tree.baseline.cloned = made.map(|record| record.cloned.clone()).unwrap_or_default();
            tree.check_out(made.map(|record| &record.change)).await?;
        }
    }
    dir.contents.origin = origin;
    Ok(dir.complete(prepared.pristine()).await?)
}

pub(super) fn origin_of<'a>(
    prepared: &Prepared,
    contents: impl Iterator<Item = &'a Content>,
) -> String {
    format!("{} {}", prepared.record.edition, layout_of(contents))
}

fn layout_of<'a>(contents: impl Iterator<Item = &'a Content>) -> String {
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
    aside(move || files::remove_all(&git_dirs)).await
}
