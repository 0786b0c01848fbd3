//! The files of a run. An edit counts once its commit is in a bundle, and has been recorded under a live
//! lease. All that is on this disk only saves time.
//!
//! - [`checkout`], [`content`]: one repository, with its submodules and LFS objects
//! - [`opening`], [`filling`], [`setup`], [`inputs`], [`built_sources`]: getting files that are ready to work in
//! - [`commands`]: what a program that runs in them is given
//! - [`saving`], [`conflicts`], [`archive`], [`marks`]: turning edits into commits that outlast the runner
//! - [`findings`], [`guarded`]: what must not be delivered
//! - [`test_changes`]: which of a step's changes are to tests
//! - [`for_memory`]: what a fact's sources hold, and which policies' checks the work calls for
//! - [`store`], [`eviction`], [`attempt_dir`], [`prepared`], [`records`], [`files`]: the runner's disk

mod archive;
mod attempt_dir;
mod built_sources;
mod checkout;
mod commands;
mod conflicts;
mod content;
mod eviction;
mod files;
mod filling;
mod findings;
mod for_memory;
mod guarded;
mod inputs;
mod marks;
mod opening;
mod prepared;
mod records;
mod saving;
mod setup;
mod store;
mod test_changes;
#[cfg(test)]
pub mod tests;

use std::{io, path::PathBuf, sync::Arc, time::Duration};

use naqsha_protocol::{
    credentials, id::SpaceId, internal::code::Lease, paths::PathRules, repo_url::UrlPrefix,
};

pub use self::{
    archive::{Archive, BundleStore},
    checkout::{Checkout, Start},
    commands::Script,
    conflicts::sides_of,
    findings::{Finding, Flaw, examine},
    guarded::guarded,
    marks::Marks,
    opening::Opened,
    setup::{SetupFailure, SetupReport},
    store::Store,
    test_changes::TestChanges,
};
use self::{attempt_dir::AttemptDir, content::Sources};
use crate::{
    git::Error,
    halt::Halt,
    sandbox::{Mask, PackageSettings, Part, Sandbox},
};

/// A shorter value that only looks like a credential is more likely a word, as in `SECRET_KEY=development`.
const SHORTEST_UNDECLARED: usize = 12;

/// What the checkouts need to know of the run that they are for.
pub struct Owner {
    pub lease: Lease,
    /// What a setup makes of one space's changes is never given to another.
    pub space_id: SpaceId,
    /// The subject of its checkpoints.
    pub title: String,
    /// The size past which a file is a finding, where its repository sets none.
    pub max_file_mb: u32,
    /// None if its changes are judged later, as those of another run.
    pub path_rules: Option<PathRules>,
    pub allowed_urls: Vec<UrlPrefix>,
    /// The longest that a command may take.
    pub command_time: Duration,
    pub halt: Arc<Halt>,
}

pub struct Checkouts<'a> {
    store: &'a Arc<Store>,
    pub sandbox: &'a Sandbox,
    owner: Owner,
    all: Vec<Checkout>,
    /// With no repository, it is made when it is first needed, so that most such runs touch no disk.
    dir: Option<AttemptDir>,
    /// The label under which another run may reuse the folder. None if it must not be reused.
    label: Option<String>,
    readiness: Readiness,
    /// The folder is ready for programs, so any of its files may have changed. Until then the runner knows
    /// each change, and nothing has to look at all the files.
    is_lent: bool,
    packages: PackageSettings,
    mask: Mask,
    /// Why the last save failed, if it did.
    unsaved: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    Closed,
    /// The files are there, and no setup has run.
    ForReading,
    ForWork,
}

impl<'a> Checkouts<'a> {
    pub fn new(store: &'a Arc<Store>, sandbox: &'a Sandbox, owner: Owner) -> Self {
        let (all, dir, label, packages, mask, unsaved) = Default::default();
        Self {
            store,
            sandbox,
            owner,
            all,
            dir,
            label,
            readiness: Readiness::Closed,
            is_lent: false,
            packages,
            mask,
            unsaved,
        }
    }

    /// Fetches all that a repository's checkout needs. No file is written before the checkouts are opened.
    pub async fn add(&mut self, start: Start) -> Result<(), Error> {
        let checkout = Checkout::fetch(start, &self.sources()).await?;
        self.all.push(checkout);
        self.read_settings();
        Ok(())
    }

    pub fn all(&self) -> &[Checkout] {
        &self.all
    }

    pub fn all_mut(&mut self) -> &mut [Checkout] {
        &mut self.all
    }

    pub fn readiness(&self) -> Readiness {
        self.readiness
    }

    /// Hides every secret that this run knows of.
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// The position of the checkout that a tool call means, or what to tell the model.
    pub fn position(&self, repo: Option<&str>) -> Result<usize, String> {
        let found = match (repo, self.all.len()) {
            (_, 0) => return Err("This space has no repository.".into()),
            (None | Some(""), 1) => Some(0),
            (name, _) => self.all.iter().position(|Checkout { repo, .. }| {
                name.is_some_and(|name| name == repo.name || name == repo.id.to_string())
            }),
        };
        found.ok_or_else(|| {
            let names = Vec::from_iter(self.all.iter().map(|checkout| &*checkout.repo.name));
            format!("`repo` must be one of: {}.", names.join(", "))
        })
    }

    /// The folder of one checkout, or else the one that holds them all.
    pub fn folder(&mut self, position: Option<usize>) -> io::Result<PathBuf> {
        match position {
            Some(position) => Ok(self.all[position].folder().to_owned()),
            None => Ok(self.dir()?.part(Part::Code)),
        }
    }

    fn dir(&mut self) -> io::Result<&AttemptDir> {
        let dir = match self.dir.take() {
            Some(dir) => dir,
            None => {
                self.read_settings();
                let dir = AttemptDir::new(self.store, &self.owner.halt)?;
                commands::furnish_home(&dir, &self.packages.public)?;
                dir
            }
        };
        Ok(self.dir.insert(dir))
    }

    fn read_settings(&mut self) {
        self.packages = self.sandbox.package_settings();
        let secrets = self.all.iter().flat_map(|checkout| checkout.secrets.iter().flatten());
        let credentials = self.packages.credentials.iter().map(String::as_str);
        // People also put a token in a setup's command, or pass one on from the runner's variables.
        let variables =
            self.sandbox.inherited().iter().map(|(name, value)| format!("{name}={value}"));
        let setups = self.all.iter().filter_map(|checkout| checkout.repo.setup.clone());
        let texts = Vec::from_iter(variables.chain(setups));
        let undeclared = texts.iter().flat_map(|text| credentials::found_in(text));
        let undeclared = undeclared.filter(|value| value.len() >= SHORTEST_UNDECLARED);
        self.mask =
            Mask::of(secrets.map(|(_, value)| &*value.0).chain(credentials).chain(undeclared));
    }

    fn sources(&self) -> Sources<'_> {
        Sources { sandbox: self.sandbox, allowed_urls: &self.owner.allowed_urls }
    }
}

/// Runs file work off the threads that carry heartbeats.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(work).await?
}
