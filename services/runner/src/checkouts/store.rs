//! The runner's folder on disk. All of it is a cache, which outlasts the process and may be lost.
//!
//! - `mirrors/`: one for each repository
//! - `prepared/`: a pristine copy of what a setup has left
//! - `runs/`: the folders that runs work in, and that wait for the next one
//! - `trash/`: what is being removed

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, atomic::AtomicU64},
    time::{Duration, SystemTime},
};

use naqsha_protocol::{
    api::repos::Repo,
    id::{RepoId, WorkspaceId},
    text::to_json,
};
use tokio::sync::{Notify, OwnedMutexGuard};

use super::records::IdleDir;
use crate::{
    digest,
    git::{self, Credentials, Error, Mirror, Remote, TokenSource},
    halt::Halt,
};

const PREFIX: &str = "naqsha-work-";
/// Locked for as long as the folder's runner lives.
const LOCK: &str = "lock";
/// Holds the release and the boot under which the folder was written.
const STAMP: &str = "stamp";
const REPOS: &str = "repos.json";
/// Another runner's folder is removed when none has had it for this long.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Mirrors,
    Prepared,
    Runs,
    Trash,
}

pub struct Store {
    pub home: PathBuf,
    _lock: File,
    git_config_dir: Option<PathBuf>,
    /// The bytes past which what is not in use is removed.
    pub(super) budget: u64,
    state: Mutex<State>,
    /// Notified when a run has taken a folder.
    pub(super) taken: Notify,
    /// Notified when the store may have grown.
    pub(super) grown: Notify,
    pub(super) evicting: tokio::sync::Mutex<()>,
}

#[derive(Default)]
pub(super) struct State {
    pub mirrors: HashMap<PathBuf, Mirror>,
    pub users: HashMap<PathBuf, Weak<UseGuard>>,
    /// The sizes of the entries that have not been used since they were measured.
    pub sizes: HashMap<PathBuf, u64>,
    pub idle: Vec<IdleDir>,
    /// When the disk was last seen with next to nothing free.
    pub last_full: Option<std::time::Instant>,
    setups: HashMap<String, Weak<tokio::sync::Mutex<()>>>,
}

/// Keeps an entry from being evicted, for as long as it is held.
#[derive(Default)]
pub struct UseGuard {
    /// For a run's folder: how to end the run if it fills the disk, and the bytes that it was given.
    halt: Mutex<Option<Arc<Halt>>>,
    pub(super) given_bytes: AtomicU64,
}

impl UseGuard {
    pub(super) fn hand_to(&self, run: Option<Arc<Halt>>) {
        *self.halt.lock().unwrap_or_else(PoisonError::into_inner) = run;
    }

    pub(super) fn run(&self) -> Option<Arc<Halt>> {
        self.halt.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Section {
    fn name(self) -> &'static str {
        match self {
            Self::Mirrors => "mirrors",
            Self::Prepared => "prepared",
            Self::Runs => "runs",
            Self::Trash => "trash",
        }
    }
}

impl Store {
    /// Takes over the folder of a runner that has ended, or else makes a new one.
    pub async fn open(
        work_dir: &Path,
        git_config_dir: Option<&Path>,
        budget: u64,
    ) -> Result<Arc<Self>, Error> {
        git::check_version().await?;
        fs::create_dir_all(work_dir)?;
        let work_dir = work_dir.canonicalize()?;
        let mut free = free_folders(&work_dir)?.into_iter();
        let (home, lock) = free.next().map_or_else(|| new_folder(&work_dir), Ok)?;
        let abandoned =
            Vec::from_iter(free.filter(|(folder, _)| idle_time(&folder.join("runs")) > ABANDONED));
        tokio::task::spawn_blocking(move || {
            crate::removal::remove_all(&Vec::from_iter(
                abandoned.iter().map(|(folder, _)| folder.clone()),
            ))
        });

        let store = Self {
            home,
            _lock: lock,
            git_config_dir: git_config_dir.map(Path::canonicalize).transpose()?,
            budget,
            state: Mutex::default(),
            taken: Notify::new(),
            grown: Notify::new(),
            evicting: tokio::sync::Mutex::default(),
        };
        store.adopt_existing_entries()?;
        Ok(Arc::new(store))
    }

    /// Nothing here is synced to the disk, so what was written before the machine last started may
    /// be torn. It is thrown away, and so is what another release wrote.
    fn adopt_existing_entries(&self) -> io::Result<()> {
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        let stamp = format!("{} {boot}", env!("CARGO_PKG_VERSION"));
        let is_sound = fs::read_to_string(self.home.join(STAMP)).is_ok_and(|old| old == stamp);
        for section in [Section::Trash, Section::Mirrors, Section::Prepared, Section::Runs] {
            let folder = self.section(section);
            if !is_sound && section != Section::Trash {
                self.throw_away(&folder);
            }
            fs::create_dir_all(folder)?;
        }
        fs::write(self.home.join(STAMP), stamp)?;
        for folder in self.entries(Section::Runs) {
            match IdleDir::found_at(&folder) {
                Some(idle) => self.state().idle.push(idle),
                None => self.throw_away(&folder),
            }
        }
        self.grown.notify_one();
        Ok(())
    }

    /// A repository belongs to one workspace, so no two workspaces share a mirror.
    pub fn mirror(
        &self,
        workspace: WorkspaceId,
        repo: &Repo,
        token: Option<TokenSource>,
    ) -> Mirror {
        let name = format!("{}.{}", repo.id, digest::of([&repo.url]));
        let folder = self.section(Section::Mirrors).join(name);
        let config = self.git_config_dir.as_ref().map(|dir| dir.join(workspace.to_string()));
        let remote = Remote {
            name: repo.name.clone(),
            url: repo.url.clone(),
            base_branch: repo.base_branch.clone(),
            lfs_url: None,
            credentials: Credentials::Operator(config),
            token,
        };
        let mut state = self.state();
        state.note_use(&folder);
        let mirror = state
            .mirrors
            .entry(folder.clone())
            .or_insert_with(|| Mirror::new(folder, remote.clone()));
        mirror.with_remote(remote)
    }

    /// Runs that need the same setup take turns, so that the later ones find it done.
    pub(super) async fn turn_to_set_up(&self, key: &str) -> OwnedMutexGuard<()> {
        let turn = {
            let setups = &mut self.state().setups;
            setups.retain(|_, turn| turn.strong_count() > 0);
            let turn = setups.get(key).and_then(Weak::upgrade).unwrap_or_default();
            setups.insert(key.to_owned(), Arc::downgrade(&turn));
            turn
        };
        turn.lock_owned().await
    }

    pub(super) fn section(&self, section: Section) -> PathBuf {
        self.home.join(section.name())
    }

    /// Returns a new, unused path in a section.
    pub(super) fn new_path(&self, section: Section) -> PathBuf {
        self.section(section).join(format!("{:016x}", rand::random::<u64>()))
    }

    pub(super) fn entries(&self, section: Section) -> Vec<PathBuf> {
        self.section(section)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect()
    }

    /// Frees the path at once. Its files go at the next tidying.
    pub(super) fn throw_away(&self, path: &Path) {
        if fs::rename(path, self.new_path(Section::Trash)).is_ok() {
            self.grown.notify_one();
        }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    pub fn start_using(&mut self, entry: &Path) -> Arc<UseGuard> {
        self.note_use(entry);
        let user = self.users.get(entry).and_then(Weak::upgrade).unwrap_or_default();
        self.users.insert(entry.to_owned(), Arc::downgrade(&user));
        user
    }

    pub fn is_in_use(&self, entry: &Path) -> bool {
        self.users.get(entry).is_some_and(|user| user.strong_count() > 0)
            || self.mirrors.get(entry).is_some_and(Mirror::is_shared)
    }

    /// An entry's own time says when it was last used, so that a restart does not forget that.
    fn note_use(&mut self, entry: &Path) {
        self.sizes.remove(entry);
        let _ = File::open(entry).and_then(|folder| folder.set_modified(SystemTime::now()));
    }
}

/// Records whose code an entry holds, so that it can go when one of those repositories is removed.
pub(super) fn note_repos(entry: &Path, repos: &[RepoId]) -> io::Result<()> {
    fs::write(entry.join(REPOS), to_json(&repos))
}

/// A mirror's name starts with its repository's id. Any other entry lists its repositories in a file.
pub(super) fn repos_of(entry: &Path) -> Vec<RepoId> {
    let named = entry.file_prefix().and_then(|name| name.to_str()?.parse().ok());
    let listed = || serde_json::from_slice(&fs::read(entry.join(REPOS)).ok()?).ok();
    named.map(|repo| vec![repo]).or_else(listed).unwrap_or_default()
}

pub(super) fn idle_time(entry: &Path) -> Duration {
    let last_use = entry.metadata().and_then(|found| found.modified());
    last_use.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// This user's own folders that no runner has, each locked, and the last used first.
fn free_folders(work_dir: &Path) -> io::Result<Vec<(PathBuf, File)>> {
    let is_ours = |entry: &fs::DirEntry| {
        let is_private = |found: fs::Metadata| {
            found.is_dir()
                && found.uid() == nix::unistd::geteuid().as_raw()
                && found.mode() & 0o077 == 0
        };
        entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(is_private)
    };
    let locked = |folder: PathBuf| {
        let lock = File::open(folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok())?;
        Some((folder, lock))
    };
    let mut free = Vec::from_iter(
        work_dir.read_dir()?.flatten().filter(is_ours).filter_map(|entry| locked(entry.path())),
    );
    free.sort_by_cached_key(|(folder, _)| idle_time(&folder.join("runs")));
    Ok(free)
}

fn new_folder(work_dir: &Path) -> io::Result<(PathBuf, File)> {
    let only_us = PermissionsExt::from_mode(0o700);
    let home =
        tempfile::Builder::new().prefix(PREFIX).permissions(only_us).tempdir_in(work_dir)?.keep();
    // The lock has its name only once it is held, or another runner could take the folder.
    let (lock, unnamed) = tempfile::NamedTempFile::new_in(&home)?.into_parts();
    lock.lock()?;
    unnamed.persist(home.join(LOCK))?;
    Ok((home, lock))
}
