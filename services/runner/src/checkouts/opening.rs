//! Gets a folder with the run's files in it, reusing what this runner has cached, and gives it back
//! afterwards.

use std::io;

use naqsha_protocol::{id::RepoId, text::to_json};

use super::{
    Checkouts, Readiness,
    attempt_dir::AttemptDir,
    content::Content,
    filling::{layout_of, record_trees},
    inputs,
    prepared::Prepared,
    records::{Record, TreeRecord, Waiting},
};
use crate::{digest, git::Error, halt::Reason};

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

    /// Closes the checkouts if a program has run in them, so that they open again with only what is saved.
    pub async fn start_afresh(&mut self) -> Result<(), Error> {
        if !self.is_lent {
            return Ok(());
        }
        self.close().await;
        for position in 0..self.all.len() {
            let checkout = &self.all[position];
            let (mirror, tip) = (&checkout.archive.mirror, &checkout.edits.tip);
            self.all[position].content =
                Content::fetch(&checkout.repo, mirror, tip, &self.sources()).await?;
        }
        Ok(())
    }

    /// Keeps the folder as it is, for the next attempt at this run.
    pub async fn keep_for_next_attempt(&mut self) {
        if self.readiness == Readiness::ForWork && self.lend().await.is_err() {
            self.dir = None;
        }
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
        dir.give_back(label, self.repo_ids());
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
                    true => drop(tree.check_out(Some(&change), None).await?),
                    false => tree.note_overlay()?,
                }
            }
            checkout.content.root_mut().track_against(&checkout.edits.base).await?;
        }
        self.is_lent = !self.all.is_empty();
        if has_moved {
            self.lend_own_git_dirs(&self.paths_in(&dir)).await?;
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

    pub(super) fn repo_ids(&self) -> Vec<RepoId> {
        self.all.iter().map(|checkout| checkout.repo.id).collect()
    }

    async fn take_dir(&mut self, label: &str) -> io::Result<AttemptDir> {
        self.give_back();
        let idle = AttemptDir::idle(self.store, &self.owner.halt, label).await;
        idle.map_or_else(|| AttemptDir::new(self.store, &self.owner.halt), Ok)
    }

    fn give_back(&mut self) {
        self.readiness = Readiness::Closed;
        // After a save that failed, the index no longer says which of the files are git's.
        let label = self.label.take().filter(|_| self.unsaved.is_none());
        if let Some((mut dir, label)) = self.dir.take().zip(label) {
            dir.contents.exact = self.exact_trees();
            dir.give_back(label, self.repo_ids());
        }
        self.is_lent = false;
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
            let commit = &checkout.work_tree().commit;
            digests.push(inputs::digest_of(&checkout.repo, checkout.mirror(), commit).await?);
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
}
