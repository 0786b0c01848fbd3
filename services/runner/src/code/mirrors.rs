//! The runner's folder on disk, with one mirror for each repository that it has worked on.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use naqsha_protocol::{
    api::catalog::Repo,
    id::{RepoId, WorkspaceId},
};
use tempfile::TempDir;
use tokio::sync::Notify;

use super::{Error, git::Git, mirror::Mirror};
use crate::Config;

const PREFIX: &str = "naqsha-runner-";
/// Locked for as long as the folder's runner lives.
const LOCK: &str = "lock";
/// The first version with `merge-tree --write-tree`.
const MIN_GIT: [u32; 2] = [2, 38];
/// Each keeps its code index in memory.
const MAX_MIRRORS: usize = 32;
/// Tidying rests for this many times as long as it took.
const REST: u32 = 20;

pub struct Mirrors {
    home: TempDir,
    _lock: File,
    git_config_dir: Option<PathBuf>,
    budget: u64,
    /// With when each was last asked for.
    mirrors: Mutex<HashMap<RepoId, (Arc<Mirror>, Instant)>>,
    used: Notify,
}

impl Mirrors {
    /// Makes this process's folder, and removes those of runners that were killed.
    pub async fn open(
        Config { work_dir, git_config_dir, cache_bytes, .. }: &Config,
    ) -> Result<Self, Error> {
        fs::create_dir_all(work_dir)?;
        let home = private_folder(PREFIX, &work_dir.canonicalize()?)?;
        let (lock, unnamed) = tempfile::NamedTempFile::new_in(&home)?.into_parts();
        lock.lock()?;
        unnamed.persist(home.path().join(LOCK)).map_err(io::Error::from)?;
        check_git(home.path()).await?;

        let others = fs::read_dir(work_dir)?.flatten();
        let others = others.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
        let others: Vec<PathBuf> = others.map(|entry| entry.path()).collect();
        tokio::task::spawn_blocking(|| others.into_iter().for_each(remove_if_abandoned));
        let git_config_dir = git_config_dir.as_ref().map(|dir| dir.canonicalize()).transpose()?;
        Ok(Self {
            home,
            _lock: lock,
            git_config_dir,
            budget: *cache_bytes,
            mirrors: Mutex::default(),
            used: Notify::new(),
        })
    }

    /// A repository belongs to one workspace, so no two workspaces share a mirror.
    pub fn of(&self, workspace: WorkspaceId, repo: &Repo) -> Arc<Mirror> {
        let mut mirrors = self.all();
        let (mirror, last_use) = mirrors.entry(repo.id).or_insert_with(|| {
            let config =
                self.git_config_dir.as_ref().map(|dir| dir.join(format!("{workspace}.gitconfig")));
            // Its predecessor may still be being removed.
            let folder = self.home.path().join(format!("{}-{:x}", repo.id, rand::random::<u32>()));
            (Arc::new(Mirror::new(repo.clone(), folder, config)), Instant::now())
        });
        *last_use = Instant::now();
        mirror.clone()
    }

    /// Says that mirrors may have grown.
    pub fn note_use(&self) {
        self.used.notify_one();
    }

    /// Keeps the mirrors within their bounds, until it is dropped.
    pub async fn keep_tidy(&self) {
        loop {
            self.used.notified().await;
            let started = Instant::now();
            if let Err(error) = self.tidy().await {
                tracing::warn!(%error, "the mirrors could not be tidied");
            }
            tokio::time::sleep(started.elapsed() * REST).await;
        }
    }

    /// Keeps the most recently used that fit, and any that a run is using.
    async fn tidy(&self) -> Result<(), Error> {
        let mut mirrors = Vec::from_iter(self.all().values().cloned());
        mirrors.sort_by_key(|(_, last_use)| std::cmp::Reverse(*last_use));
        let mut bytes = 0;
        for (place, (mirror, _)) in mirrors.into_iter().enumerate() {
            let folder = mirror.folder.clone();
            let size = tokio::task::spawn_blocking(move || size_of(&folder)).await.unwrap_or(0);
            // The map and this loop hold one each, and nobody gets another while the map is locked.
            let is_removed = (bytes + size > self.budget || place >= MAX_MIRRORS) && {
                let mut all = self.all();
                Arc::strong_count(&mirror) == 2 && all.remove(&mirror.repo.id).is_some()
            };
            if is_removed {
                tokio::fs::remove_dir_all(&mirror.folder).await?;
            } else {
                bytes += size;
                mirror.repack_if_scattered().await?;
            }
        }
        Ok(())
    }

    fn all(&self) -> MutexGuard<'_, HashMap<RepoId, (Arc<Mirror>, Instant)>> {
        self.mirrors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn new_folder(&self) -> io::Result<TempDir> {
        private_folder("run-", self.home.path())
    }
}

fn size_of(folder: &Path) -> u64 {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
}

fn private_folder(prefix: &str, parent: &Path) -> io::Result<TempDir> {
    let only_us = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    tempfile::Builder::new().prefix(prefix).permissions(only_us).tempdir_in(parent)
}

fn remove_if_abandoned(folder: PathBuf) {
    let lock = folder.join(LOCK);
    if lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
        // Another new runner may be removing it too.
        let _ = fs::remove_dir_all(folder);
    }
}

async fn check_git(anywhere: &Path) -> Result<(), Error> {
    let version = Git::local(anywhere).args(["version"]).run().await?;
    let numbers: Vec<u32> =
        version.split([' ', '.']).filter_map(|part| part.parse().ok()).collect();
    if numbers[..] < MIN_GIT[..] {
        let [major, minor] = MIN_GIT;
        return Err(Error::Git(format!(
            "it needs git {major}.{minor} or later, and found {version}"
        )));
    }
    Ok(())
}
