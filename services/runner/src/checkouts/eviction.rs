//! Keeping the store within its budget, and the disk from filling up.

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use naqsha_protocol::id::RepoId;

use super::{
    aside, files,
    store::{Section, Store, idle_time, repos_of},
};
use crate::{git::Error, halt::Reason};

/// The entries of one section that are kept. Each mirror keeps its code index in memory.
const MAX_ENTRIES: [(Section, usize); 3] =
    [(Section::Mirrors, 32), (Section::Prepared, 32), (Section::Runs, 128)];
const MAX_IDLE: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// A run that has waited longer than a weekend may have been cancelled, or gone on at another runner.
const LIKELY_WAIT: Duration = Duration::from_secs(3 * 24 * 60 * 60);
/// Tidying rests for this many times as long as it took.
const TIDY_PAUSE_FACTOR: u32 = 20;
/// What is kept free for the runner's own work, unless that is more than a tenth of the disk.
const RESERVE: u64 = 1024 * 1024 * 1024;
/// How often the disk is looked at while runs have folders.
const DISK_CHECK_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct DiskSpace {
    free: u64,
    reserve: u64,
}

impl Store {
    /// False while the disk is too full to start a run on.
    pub fn has_room(&self) -> bool {
        let DiskSpace { free, reserve } = self.space();
        free >= 2 * reserve
    }

    /// True if the disk has been full at some time since then.
    pub fn has_been_full_since(&self, then: Instant) -> bool {
        self.note_if_full();
        self.state().last_full.is_some_and(|last| last >= then)
    }

    fn note_if_full(&self) {
        let DiskSpace { free, reserve } = self.space();
        if free < reserve / 16 {
            self.state().last_full = Some(Instant::now());
        }
    }

    /// The largest file that a command may write. A file that large leaves the disk low, but not
    /// full.
    pub(super) fn max_file_bytes(&self) -> u64 {
        let DiskSpace { free, reserve } = self.space();
        free.saturating_sub(reserve / 2).max(reserve / 4)
    }

    /// Evicts old entries and watches the free space, until the future is dropped.
    pub async fn keep_tidy(self: &Arc<Self>) {
        let tidy = async {
            loop {
                self.grown.notified().await;
                let started = Instant::now();
                if let Err(error) = self.tidy().await {
                    tracing::warn!(%error, "the work folder could not be tidied");
                }
                tokio::time::sleep(started.elapsed() * TIDY_PAUSE_FACTOR).await;
            }
        };
        let watch = async {
            loop {
                self.taken.notified().await;
                while self.state().users.values().any(|user| user.strong_count() > 0) {
                    let started = Instant::now();
                    self.relieve().await;
                    tokio::time::sleep(DISK_CHECK_INTERVAL + started.elapsed()).await;
                }
            }
        };
        tokio::join!(tidy, watch);
    }

    /// Evicts what is not in use, the least wanted first, until there is room again.
    pub async fn make_room(&self) {
        let _evicting = self.evicting.lock().await;
        let mut entries = self.entries_by_value();
        while !self.has_room() {
            if let Err(error) = self.empty_trash().await {
                tracing::warn!(%error, "the disk is full, and nothing can be removed");
                return;
            }
            let Some(entry) = entries.pop().filter(|_| !self.has_room()) else { return };
            self.evict(&entry);
        }
    }

    /// The repositories whose code some entry holds.
    pub fn cached_repos(&self) -> Vec<RepoId> {
        let repos = self.all_entries().into_iter().flat_map(|entry| repos_of(&entry));
        BTreeSet::from_iter(repos).into_iter().collect()
    }

    /// Evicts every entry that holds code of these repositories, unless it is still in use.
    pub fn evict_repos(&self, removed: &[RepoId]) {
        if removed.is_empty() {
            return;
        }
        for entry in self.all_entries() {
            if repos_of(&entry).iter().any(|repo| removed.contains(repo)) {
                self.evict(&entry);
            }
        }
    }

    fn all_entries(&self) -> Vec<PathBuf> {
        MAX_ENTRIES.map(|(section, _)| self.entries(section)).concat()
    }

    /// If the disk is short even without the caches, ends the run that has written the most.
    pub(super) async fn relieve(&self) {
        let is_short = || matches!(self.space(), DiskSpace { free, reserve } if free < reserve);
        if !is_short() {
            return;
        }
        self.note_if_full();
        self.make_room().await;
        let users = self.state().users.clone();
        let mut growths = Vec::new();
        for (folder, user) in users.into_iter().filter(|_| is_short()) {
            let Some(user) = user.upgrade() else { continue };
            let Some(halt) = user.run() else { continue };
            let size = aside(move || Ok(files::size_of(&folder))).await.unwrap_or(0);
            growths.push((size.saturating_sub(user.given_bytes.load(Ordering::Relaxed)), halt));
        }
        // A run that has written little is not the cause.
        let worst = growths.into_iter().max_by_key(|(growth, _)| *growth);
        if let Some((bytes, halt)) = worst.filter(|(growth, _)| *growth >= self.space().reserve) {
            halt.raise(Reason::FilledDisk { bytes });
        }
    }

    /// Keeps the most recently used entries that fit, and any that a run is using.
    async fn tidy(&self) -> Result<(), Error> {
        let (mut bytes, mut counts) = (0, HashMap::<PathBuf, usize>::new());
        for entry in self.entries_by_value() {
            let section = entry.parent().unwrap_or(&entry).to_owned();
            let most = MAX_ENTRIES
                .iter()
                .find(|(kind, _)| self.section(*kind) == section)
                .map_or(0, |(_, most)| *most);
            let (size, count) = (self.size_of(&entry).await?, counts.entry(section).or_default());
            let is_over =
                bytes + size > self.budget || *count >= most || idle_time(&entry) > MAX_IDLE;
            if !(is_over && self.evict(&entry)) {
                (bytes, *count) = (bytes + size, *count + 1);
            }
        }
        self.empty_trash().await?;
        let mirrors = Vec::from_iter(self.state().mirrors.values().cloned());
        for mirror in mirrors {
            mirror.repack_if_scattered().await?;
        }
        Ok(())
    }

    /// Every entry, the last to be evicted first. What a waiting run has installed is worth the most,
    /// along with the mirrors, without which no folder can be used.
    fn entries_by_value(&self) -> Vec<PathBuf> {
        let mut entries = self.all_entries();
        let mut precious = self.entries(Section::Mirrors);
        precious.extend(
            self.state().idle.iter().filter(|dir| dir.is_waiting).map(|dir| dir.folder.clone()),
        );
        entries.sort_by_cached_key(|entry| {
            let idle = idle_time(entry);
            (!(precious.contains(entry) && idle < LIKELY_WAIT), idle)
        });
        entries
    }

    async fn size_of(&self, entry: &PathBuf) -> Result<u64, Error> {
        if let Some(size) = self.state().sizes.get(entry) {
            return Ok(*size);
        }
        let folder = entry.clone();
        let size = aside(move || Ok(files::size_of(&folder))).await?;
        let mut state = self.state();
        if !state.is_in_use(entry) {
            state.sizes.insert(entry.clone(), size);
        }
        Ok(size)
    }

    /// Moves an entry to the trash. Returns false, and leaves it, if it is in use.
    fn evict(&self, entry: &PathBuf) -> bool {
        let mut state = self.state();
        if state.is_in_use(entry) {
            return false;
        }
        state.mirrors.remove(entry);
        state.sizes.remove(entry);
        state.users.retain(|_, user| user.strong_count() > 0);
        state.idle.retain(|idle| idle.folder != *entry);
        self.throw_away(entry);
        true
    }

    pub async fn empty_trash(&self) -> Result<(), Error> {
        let mut trash = self.entries(Section::Trash);
        trash.retain(|entry| !self.state().is_in_use(entry));
        Ok(aside(move || crate::removal::remove_all(&trash)).await?)
    }

    #[allow(clippy::useless_conversion, reason = "these counts have other types on macOS")]
    fn space(&self) -> DiskSpace {
        let Ok(disk) = nix::sys::statvfs::statvfs(&self.home) else {
            return DiskSpace { free: u64::MAX, reserve: 0 };
        };
        let [free, total] = [disk.blocks_available(), disk.blocks()]
            .map(|blocks| u64::from(blocks) * u64::from(disk.fragment_size()));
        // A disk can also run out of inodes. Some have no fixed number of them.
        let has_inodes =
            disk.files() == 0 || disk.files_available() > (disk.files() / 100).min(10_000);
        DiskSpace { free: if has_inodes { free } else { 0 }, reserve: RESERVE.min(total / 10) }
    }
}
