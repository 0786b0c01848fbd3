//! One attempt's folder on disk. A program can write inside its parts, and cannot replace them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::checkout::Checkout;
use crate::sandbox::Place;

const PARTS: [&str; 4] = ["code", "home", "tmp", "cache"];
/// What of Cargo's home is shared through the cache. Its settings are not, since they can run programs.
pub const CARGO_FOLDERS: [&str; 2] = ["registry", "git"];
const CARGO_LOCKS: [&str; 2] = [".package-cache", ".package-cache-mutate"];

pub struct Room {
    folder: Option<TempDir>,
    path: PathBuf,
    /// That of the space's first repository, which outlasts the attempt.
    shared_cache: Option<PathBuf>,
}

impl Room {
    pub fn new(folder: TempDir, shared_cache: Option<PathBuf>) -> io::Result<Self> {
        let (path, cargo) = (folder.path().to_owned(), folder.path().join("home/.cargo"));
        PARTS.iter().try_for_each(|part| fs::create_dir(path.join(part)))?;
        if let Some(cache) = &shared_cache {
            fs::create_dir(&cargo)?;
            for name in CARGO_FOLDERS.iter().chain(&CARGO_LOCKS) {
                std::os::unix::fs::symlink(cache.join("cargo").join(name), cargo.join(name))?;
            }
        }
        Ok(Self { folder: Some(folder), path, shared_cache })
    }

    /// What only the runner may touch.
    pub fn private(&self) -> &Path {
        &self.path
    }

    /// Holds the checkouts. In a space with no repository, tools work here.
    pub fn code(&self) -> PathBuf {
        self.path.join(PARTS[0])
    }

    /// For a program that starts in `checkout`, or else beside them all.
    pub(super) fn place(
        &self,
        all: &[Checkout],
        checkout: Option<&Checkout>,
        may_write: bool,
    ) -> Place {
        let [code, home, temporary, own_cache] = PARTS.map(|part| self.path.join(part));
        let cache = self.shared_cache.clone().filter(|_| may_write).unwrap_or(own_cache);
        let mut write = vec![home.clone(), temporary.clone(), cache.clone()];
        if may_write {
            write.extend(
                all.iter().map(|it| it.folder.clone()).chain(all.is_empty().then(|| code.clone())),
            );
        }
        let read =
            all.iter().map(|it| it.mirror.git_dir.join("objects")).chain([code.clone()]).collect();
        Place {
            folder: checkout.map_or(code, |it| it.folder.clone()),
            home,
            temporary,
            cache,
            read,
            write,
        }
    }
}

impl Drop for Room {
    /// A build can leave so many files that removing them would hold up heartbeats.
    fn drop(&mut self) {
        let folder = self.folder.take();
        tokio::task::spawn_blocking(|| drop(folder));
    }
}
