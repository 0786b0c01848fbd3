//! One attempt's folder on disk. A program can write inside its parts, and cannot replace them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::checkout::Checkout;
use crate::sandbox::Place;

const PARTS: [&str; 4] = ["code", "home", "tmp", "cache"];

pub struct Room(Option<TempDir>, PathBuf);

impl Room {
    pub fn new(folder: TempDir) -> io::Result<Self> {
        let path = folder.path().to_owned();
        PARTS.iter().try_for_each(|part| fs::create_dir(path.join(part)))?;
        Ok(Self(Some(folder), path))
    }

    /// What only the runner may touch.
    pub fn private(&self) -> &Path {
        &self.1
    }

    /// Holds the checkouts. In a space with no repository, tools work here.
    pub fn code(&self) -> PathBuf {
        self.1.join(PARTS[0])
    }

    /// For a program that starts in `checkout`, or else beside them all.
    pub(super) fn place(
        &self,
        all: &[Checkout],
        checkout: Option<&Checkout>,
        may_write: bool,
    ) -> Place {
        let [code, home, temporary, own_cache] = PARTS.map(|part| self.1.join(part));
        let shared_cache =
            checkout.or(all.first()).filter(|_| may_write).map(|it| it.mirror.cache_dir());
        let cache = shared_cache.unwrap_or(own_cache);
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
        let folder = self.0.take();
        tokio::task::spawn_blocking(|| drop(folder));
    }
}
