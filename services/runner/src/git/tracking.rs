//! Which files a step has git track, as a person does with `git add -f` and `git rm --cached`.
//!
//! That is in the step's own index. Only its paths and modes are taken from a copy of it, since a step
//! can write anything there.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    io::{self, Read},
    os::unix::ffi::OsStrExt,
    path::{Component, Path, PathBuf},
};

use cap_std::{
    ambient_authority,
    fs::{Dir, MetadataExt, Permissions, PermissionsExt},
};

use super::{Error, FileChange, WorkTree};

/// The index of a million files is far smaller.
const MAX_BYTES: u64 = 512 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Tracking {
    /// The tree that the step's git has checked out.
    head: String,
    /// Where the step's index differs from that: a file's mode, or None for one that it lacks.
    staged: BTreeMap<PathBuf, Option<u32>>,
    /// What came with a checkpoint or a merge, and so is not in the step's index: ignored files that are
    /// tracked, and files of `head` that are not.
    arrived: BTreeMap<PathBuf, bool>,
    /// The inode and the time of the step's index and of its `info/exclude`, when they were last read.
    read: [Option<(u64, i64, i64)>; 2],
}

impl Tracking {
    pub fn against(head: &str) -> Self {
        Self { head: head.to_owned(), ..Self::default() }
    }
}

impl WorkTree {
    /// Says which commit the step's git has checked out. Its files may hold edits on top of that.
    pub async fn track_against(&mut self, head: &str) -> Result<(), Error> {
        self.tracking = Tracking::against(&self.mirror.tree_of(head)?);
        let edits = self.mirror.changes(head, &self.tree)?;
        if !edits.is_empty() {
            self.update_index().await?;
        }
        self.note_arrivals(&edits).await
    }

    /// Takes in changes that the step has not made itself. The index must hold them.
    pub(super) async fn note_arrivals(&mut self, changes: &[FileChange]) -> Result<(), Error> {
        let gone = changes.iter().filter(|change| change.new.is_none());
        self.tracking.arrived.extend(gone.map(|change| (change.path.clone(), false)));
        let new = BTreeSet::from_iter(
            changes.iter().filter(|change| change.old.is_none()).map(|change| &change.path),
        );
        if !new.is_empty() {
            let ignored = self.list(["--cached", "--ignored"]).await?;
            let ignored = ignored.into_iter().filter(|path| new.contains(path));
            self.tracking.arrived.extend(ignored.map(|path| (path, true)));
        }
        Ok(())
    }

    pub(super) fn is_tracked(&self, path: &Path) -> Result<bool, Error> {
        let Tracking { head, staged, arrived, .. } = &self.tracking;
        match (staged.get(path), arrived.get(path)) {
            (Some(mode), _) => Ok(mode.is_some()),
            (None, Some(is_tracked)) => Ok(*is_tracked),
            (None, None) => Ok(self.mirror.file_at(head, path)?.is_some()),
        }
    }

    /// The tracked files that are among the `ignored`, or below them, and that the baseline lacks.
    pub(super) fn tracked_among(&self, ignored: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>, Error> {
        let Tracking { head, staged, arrived, .. } = &self.tracking;
        let removed = self.mirror.changes(head, &self.baseline.tree)?;
        let removed =
            removed.iter().filter(|change| change.new.is_none()).map(|change| &change.path);
        let mut tracked = Vec::new();
        for path in BTreeSet::from_iter(staged.keys().chain(arrived.keys()).chain(removed)) {
            if path.ancestors().any(|above| ignored.contains(above))
                && self.folder.join(path).symlink_metadata().is_ok_and(|found| !found.is_dir())
                && self.is_tracked(path)?
                && self.mirror.file_at(&self.baseline.tree, path)?.is_none()
            {
                tracked.push(path.clone());
            }
        }
        Ok(tracked)
    }

    /// Reads what the step has staged and excluded. Returns whether either has changed.
    pub(super) async fn read_staged(&mut self, command: &str) -> Result<bool, Error> {
        let folder = Dir::open_ambient_dir(&self.folder, ambient_authority())?;
        let has_new_excludes =
            self.copy_if_changed(&folder, 1, ".git/info/exclude", &self.excludes_file())?;
        let copy = self.spare_index()?;
        let mut staged = self.tracking.staged.clone();
        if self.copy_if_changed(&folder, 0, ".git/index", &copy)? {
            let git =
                self.git_with(&copy).args(["diff-index", "--cached", "-z", &self.tracking.head]);
            staged = git.printed().await.map_or(staged, |printed| staged_in(&printed));
        }
        let before = std::mem::replace(&mut self.tracking.staged, staged);
        let Tracking { staged, arrived, .. } = &mut self.tracking;
        arrived.retain(|path, _| !staged.contains_key(path));
        let is_new = |path: &&PathBuf| before.get(*path) != staged.get(*path);
        let changed =
            BTreeSet::from_iter(staged.keys().chain(before.keys()).filter(is_new).cloned());
        // `git add -A` would undo a mode that is only staged, so the file is given it.
        for path in changed.iter().filter(|_| command.contains("--chmod")) {
            if let (Some(Some(mode)), Ok(found)) = (staged.get(path), folder.symlink_metadata(path))
                && found.is_file()
            {
                folder.set_permissions(
                    path,
                    Permissions::from_mode(found.mode() & !0o111 | mode & 0o111),
                )?;
            }
        }
        Ok(has_new_excludes || !changed.is_empty())
    }

    /// The copy of the step's `info/exclude`.
    pub(super) fn excludes_file(&self) -> PathBuf {
        self.index.with_extension("exclude")
    }

    /// Forgets what an earlier run in this folder has excluded.
    pub fn forget_excludes(&self) {
        let _ = std::fs::remove_file(self.excludes_file());
    }

    fn copy_if_changed(
        &mut self,
        folder: &Dir,
        slot: usize,
        name: &str,
        copy: &Path,
    ) -> io::Result<bool> {
        let Some(found) = folder.metadata(name).ok().filter(|found| found.is_file()) else {
            return Ok(false);
        };
        let stamp = Some((found.ino(), found.ctime(), found.ctime_nsec()));
        if std::mem::replace(&mut self.tracking.read[slot], stamp) == stamp {
            return Ok(false);
        }
        let Ok(source) = folder.open(name) else { return Ok(false) };
        io::copy(&mut source.into_std().take(MAX_BYTES), &mut std::fs::File::create(copy)?)?;
        Ok(true)
    }
}

/// Reads what `diff-index -z` has printed.
fn staged_in(printed: &[u8]) -> BTreeMap<PathBuf, Option<u32>> {
    let (mut fields, mut staged) = (printed.split(|byte| *byte == 0), BTreeMap::new());
    while let (Some(about), Some(path)) = (fields.next(), fields.next()) {
        let (about, path) = (String::from_utf8_lossy(about), Path::new(OsStr::from_bytes(path)));
        let is_plain =
            path.components().all(|part| matches!(part, Component::Normal(name) if name != ".git"));
        let mode = about.split(' ').nth(1).and_then(|mode| u32::from_str_radix(mode, 8).ok());
        // A file in the middle of the step's own merge has no mode yet, and is still tracked.
        if is_plain && !about.ends_with('U') {
            staged.insert(path.to_owned(), mode.filter(|mode| *mode != 0));
        }
    }
    staged
}
