//! The times and modes of files, which git does not keep.
//!
//! Git gives a file that it writes the present time. A build tool would then take an old output for a
//! new one, and a check could pass on sources that it never built.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::Permissions,
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use cap_std::{ambient_authority, fs::Dir};
use serde::{Deserialize, Serialize};

const MODE_BITS: u32 = 0o777;
/// The modes that git gives a file or a folder.
const USUAL_MODES: [u32; 2] = [0o644, 0o755];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Stamps(Vec<Stamp>);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Stamp {
    path: OsString,
    mode: u32,
    /// None for a folder.
    modified: Option<SystemTime>,
}

impl Stamps {
    /// Reads the stamps of these files below `root`, and of the folders that hold them.
    pub(super) fn of(root: &Path, files: &[PathBuf]) -> Self {
        let paths = BTreeSet::from_iter(files.iter().flat_map(|file| file.ancestors()));
        let stamps = paths.into_iter().filter(|path| *path != "").filter_map(|path| {
            let found =
                root.join(path).symlink_metadata().ok().filter(|found| !found.is_symlink())?;
            let modified = found.modified().ok().filter(|_| found.is_file());
            Some(Stamp { path: path.into(), mode: found.mode() & MODE_BITS, modified })
        });
        Self(stamps.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps the stamps of the files that a setup has `made`, and of anything with an unusual mode.
    pub(super) fn of_setup(mut self, made: &BTreeSet<PathBuf>) -> Self {
        self.0.retain(|stamp| {
            made.contains(Path::new(&stamp.path)) || !USUAL_MODES.contains(&stamp.mode)
        });
        self
    }

    /// Returns new times for files that git has `rewritten`, and for all that were newer than
    /// those. They keep their old order but move to the present, so that an ignored build output,
    /// made from the content that was just undone, counts as out of date.
    pub(super) fn reordered(mut self, rewritten: &BTreeSet<PathBuf>) -> Self {
        let of_rewritten = self.0.iter().filter(|stamp| rewritten.contains(Path::new(&stamp.path)));
        let Some(oldest) = of_rewritten.filter_map(|stamp| stamp.modified).min() else {
            return Self::default();
        };
        self.0.retain(|stamp| stamp.modified >= Some(oldest));
        self.0.sort_by_key(|stamp| stamp.modified);
        let mut time = SystemTime::now();
        for equals in self.0.chunk_by_mut(|a, b| a.modified == b.modified) {
            equals.iter_mut().for_each(|stamp| stamp.modified = Some(time));
            time += Duration::from_nanos(100);
        }
        self
    }

    /// Puts back those that are `wanted`, where the path still has the same kind of entry.
    pub(super) fn apply(&self, root: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
        // Through this handle, no link leads out of the folder.
        let root = Dir::open_ambient_dir(root, ambient_authority())?;
        for Stamp { path, mode, modified } in
            self.0.iter().filter(|stamp| wanted(stamp.path.as_ref()))
        {
            let is_same_kind = root.symlink_metadata(path).is_ok_and(|found| match modified {
                Some(_) => found.is_file(),
                None => found.is_dir(),
            });
            if !is_same_kind {
                continue;
            }
            let entry = root.open(path)?.into_std();
            let found = entry.metadata()?;
            if let Some(time) = modified.filter(|time| found.modified().ok() != Some(*time)) {
                entry.set_modified(time)?;
            }
            if found.mode() & MODE_BITS != *mode {
                entry.set_permissions(Permissions::from_mode(*mode))?;
            }
        }
        Ok(())
    }
}
