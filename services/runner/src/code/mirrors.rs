//! The runner's folder on disk, with one mirror for each repository that it has worked on.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use naqsha_protocol::{
    api::catalog::Repo,
    id::{RepoId, WorkspaceId},
};
use tempfile::TempDir;

use super::{Error, git::Git, mirror::Mirror};

const PREFIX: &str = "naqsha-runner-";
/// Locked for as long as the folder's runner lives.
const LOCK: &str = "lock";
/// The first version with `merge-tree --write-tree`.
const MIN_GIT: [u32; 2] = [2, 38];

pub struct Mirrors {
    home: TempDir,
    _lock: File,
    git_config_dir: Option<PathBuf>,
    mirrors: Mutex<HashMap<RepoId, Arc<Mirror>>>,
}

impl Mirrors {
    /// Makes this process's folder, and removes those of runners that were killed.
    pub async fn open(work_dir: &Path, git_config_dir: Option<PathBuf>) -> Result<Self, Error> {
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
        let git_config_dir = git_config_dir.map(|dir| dir.canonicalize()).transpose()?;
        Ok(Self { home, _lock: lock, git_config_dir, mirrors: Mutex::default() })
    }

    /// A repository belongs to one workspace, so no two workspaces share a mirror.
    pub(super) fn of(&self, workspace: WorkspaceId, repo: &Repo) -> Arc<Mirror> {
        let mut mirrors = self.mirrors.lock().unwrap_or_else(PoisonError::into_inner);
        let mirror = mirrors.entry(repo.id).or_insert_with(|| {
            let config =
                self.git_config_dir.as_ref().map(|dir| dir.join(format!("{workspace}.gitconfig")));
            Arc::new(Mirror::new(repo.clone(), self.home.path().join(repo.id.to_string()), config))
        });
        mirror.clone()
    }

    pub fn new_folder(&self) -> io::Result<TempDir> {
        private_folder("run-", self.home.path())
    }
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
