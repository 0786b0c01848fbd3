//! The folder that an attempt works in. Afterwards, whatever the run changed is removed from it (it
//! is *swept*), and it waits for another run that can use it.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering},
};

use naqsha_protocol::{id::RepoId, text::to_json};

use super::{
    aside, files,
    records::{Contents, IdleDir, STATE_FILE, read_contents},
    store::{Section, Store, UseGuard, note_repos},
};
use crate::{halt::Halt, sandbox::Part};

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
