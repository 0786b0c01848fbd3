//! The folder that an attempt works in. Afterwards, whatever the run changed is removed from it (it
//! is *swept*), and it waits for another run that can use it.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering},
};

use naqsha_protocol::{id::RepoId, text::to_json};
use serde::{Deserialize, Serialize};
use tokio::task::JoinHandle;

use super::{
    aside,
    files::{self, Manifest},
    prepared::Record,
    store::{Section, Store, UseGuard, note_repos},
};
use crate::{halt::Halt, sandbox::Part};

/// Holds the folder's [`Contents`]. The file exists only while the folder is idle and fit for
/// reuse.
const STATE_FILE: &str = "state.json";
/// Holds the [`Part`]s. Beside it are git's indexes, which no program may touch.
const FILES: &str = "files";

/// A folder that an attempt is using. If it is dropped without [`Self::give_back`], it is thrown
/// away, because its state is unknown.
pub struct AttemptDir {
    store: Arc<Store>,
    folder: PathBuf,
    user: Arc<UseGuard>,
    pub contents: Contents,
    is_given_back: bool,
}

/// What a folder holds.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    /// The key by which a run finds this folder while it is idle.
    label: String,
    /// Identifies the setup result and the layout that its files were made from, whatever their
    /// commits.
    pub origin: String,
    /// If no program has run in it since it was filled: the tree that each work tree's files are, by its
    /// path. It then needs no sweep.
    pub exact: Option<BTreeMap<String, String>>,
    /// The fingerprints of its files before any program ran. They are recorded only when that is needed.
    manifest: Option<Manifest>,
    /// What its files took on the disk, when they were last recorded.
    bytes: u64,
    pub waiting: Option<Waiting>,
}

/// What a run needs to go on in the folder that it left.
#[derive(Serialize, Deserialize)]
pub struct Waiting {
    pub record: Record,
    pub layout: String,
    /// The label under which other runs may reuse the folder once this run has ended.
    pub label: Option<String>,
    pub unsaved: Option<String>,
}

pub struct IdleDir {
    pub folder: PathBuf,
    label: String,
    pub is_waiting: bool,
    /// The sweep in the background, which must end before the folder is used.
    sweep: Option<JoinHandle<()>>,
}

impl IdleDir {
    /// Reads a folder that an earlier runner has left. Returns None if it cannot be reused.
    pub fn found_at(folder: &Path) -> Option<Self> {
        let Contents { label, waiting, .. } = read_contents(folder).ok()?;
        Some(Self { folder: folder.to_owned(), label, is_waiting: waiting.is_some(), sweep: None })
    }
}

impl AttemptDir {
    pub fn new(store: &Arc<Store>, halt: &Arc<Halt>) -> io::Result<Self> {
        let folder = store.new_path(Section::Runs);
        let user = store.state().start_using(&folder);
        let dir = Self::of(store, halt, folder, user);
        dir.make_parts().map(|()| dir)
    }

    /// The idle folder with this label that was used last, if there is one.
    pub async fn idle(store: &Arc<Store>, halt: &Arc<Halt>, label: &str) -> Option<Self> {
        let (mut dir, sweep) = {
            let mut state = store.state();
            let position = state.idle.iter().rposition(|idle| idle.label == label)?;
            let IdleDir { folder, sweep, .. } = state.idle.remove(position);
            let user = state.start_using(&folder);
            (Self::of(store, halt, folder, user), sweep)
        };
        if let Some(sweep) = sweep {
            sweep.await.ok()?;
        }
        dir.contents = read_contents(&dir.folder).ok()?;
        dir.user.given_bytes.store(dir.contents.bytes, Ordering::Relaxed);
        fs::remove_file(dir.folder.join(STATE_FILE)).ok()?;
        Some(dir)
    }

    fn of(store: &Arc<Store>, halt: &Arc<Halt>, folder: PathBuf, user: Arc<UseGuard>) -> Self {
        user.hand_to(Some(halt.clone()));
        store.taken.notify_one();
        Self {
            store: store.clone(),
            folder,
            user,
            contents: Contents::default(),
            is_given_back: false,
        }
    }

    /// The folder for files that only the runner may touch.
    pub fn private(&self) -> &Path {
        &self.folder
    }

    /// Holds the parts, and nothing else.
    pub fn files(&self) -> PathBuf {
        self.folder.join(FILES)
    }

    pub fn part(&self, part: Part) -> PathBuf {
        self.files().join(part.name())
    }

    pub fn make_parts(&self) -> io::Result<()> {
        Part::ALL.iter().try_for_each(|part| fs::create_dir_all(self.part(*part)))
    }

    /// Empties it.
    pub fn wipe(&mut self) -> io::Result<()> {
        self.store.throw_away(&self.folder);
        fs::create_dir(&self.folder)?;
        self.contents = Contents::default();
        self.user.given_bytes.store(0, Ordering::Relaxed);
        self.make_parts()
    }

    /// Copies in what it lacks of `pristine`, and records its files as those to go back to.
    pub async fn complete(&mut self, pristine: Option<PathBuf>) -> io::Result<()> {
        // What the runner itself copies in does not count against the run.
        self.user.given_bytes.store(u64::MAX, Ordering::Relaxed);
        let root = self.files();
        let manifest = aside(move || files::complete(&root, pristine.as_deref())).await?;
        self.user.given_bytes.store(manifest.bytes, Ordering::Relaxed);
        (self.contents.bytes, self.contents.manifest) = (manifest.bytes, Some(manifest));
        Ok(())
    }

    /// Records its files as those to go back to, unless that has been done.
    pub async fn record_files(&mut self) -> io::Result<()> {
        if self.contents.manifest.is_some() { Ok(()) } else { self.complete(None).await }
    }

    /// Whether an entry is still as it was recorded. A folder is, whatever has happened inside of it.
    pub fn was_given(&self, path: &Path) -> bool {
        self.contents.manifest.as_ref().is_some_and(|manifest| manifest.has(path))
    }

    /// Has the sweep remove an entry, even if it does not change.
    pub fn disown(&mut self, path: &Path) {
        self.contents.manifest.iter_mut().for_each(|manifest| manifest.remove(path));
    }

    /// Makes it idle under `label`. It is swept in the background, unless a run is waiting on it.
    pub fn give_back(mut self, label: String, repos: Vec<RepoId>) {
        let mut contents = Contents { label: label.clone(), ..std::mem::take(&mut self.contents) };
        let (store, folder, user, root) =
            (self.store.clone(), self.folder.clone(), self.user.clone(), self.files());
        let is_waiting = contents.waiting.is_some();
        self.is_given_back = true;
        user.hand_to(None);
        let sweep = tokio::task::spawn_blocking(move || {
            let swept = match contents.manifest.take_if(|_| !is_waiting) {
                _ if is_waiting || contents.exact.is_some() => Ok(()),
                Some(manifest) => files::sweep(&root, &manifest),
                None => Err(io::Error::other("it has changes of which there is no record")),
            };
            let noted = swept.and_then(|()| note_repos(&folder, &repos));
            if let Err(error) =
                noted.and_then(|()| fs::write(folder.join(STATE_FILE), to_json(&contents)))
            {
                tracing::warn!(%error, "a run's folder cannot be used again");
                store.throw_away(&folder);
            }
            drop(user);
            store.grown.notify_one();
        });
        let idle = IdleDir { folder: self.folder.clone(), label, is_waiting, sweep: Some(sweep) };
        self.store.state().idle.push(idle);
    }

    /// Removes it, and returns once its room on the disk is free.
    pub async fn remove(self) {
        let folder = [self.folder.clone()];
        if let Err(error) = aside(move || crate::removal::remove_all(&folder)).await {
            tracing::warn!(%error, "a run's folder could not be removed");
        }
    }
}

impl Drop for AttemptDir {
    fn drop(&mut self) {
        if !self.is_given_back {
            self.store.throw_away(&self.folder);
            self.store.state().users.remove(&self.folder);
        }
    }
}

fn read_contents(folder: &Path) -> io::Result<Contents> {
    Ok(serde_json::from_slice(&fs::read(folder.join(STATE_FILE))?)?)
}
