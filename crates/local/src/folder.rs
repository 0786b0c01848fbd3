//! The data folder. One process uses it at a time, and only its owner can read it.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    net::TcpListener,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use crate::{At, Error};

/// Servers get ports from here, below the range from which outgoing connections take theirs.
const PORTS: std::ops::Range<u16> = 20_000..32_000;

pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self, Error> {
        DirBuilder::new().recursive(true).mode(0o700).create(path).at(path)?;
        let path = path.canonicalize().at(path)?;
        let lock = File::create(path.join("lock")).at(&path)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path)),
            Err(TryLockError::Error(cause)) => Err(Error::Disk { path, cause }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces a file in one step, with the mode 0600.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.path.join(name);
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&path).map_err(io::Error::from)
        };
        write().at(&path)?;
        Ok(path)
    }

    /// Reads a file. If it does not exist yet, it is first written with what `make` returns.
    pub fn remembered(&self, name: &str, make: impl FnOnce() -> String) -> Result<String, Error> {
        let path = self.path.join(name);
        if !path.exists() {
            self.write(name, &format!("{}\n", make()))?;
        }
        Ok(fs::read_to_string(&path).at(path)?.trim().to_owned())
    }

    pub fn password(&self, name: &str) -> Result<String, Error> {
        self.remembered(name, || hex::encode(rand::random::<[u8; 24]>()))
    }

    /// Picks a free port for `server`. It keeps its last one if possible, so that services which
    /// were connected to it find it again.
    pub fn port(&self, server: &str) -> Result<u16, Error> {
        let name = format!("{server}-port");
        let last = self.remembered(&name, String::new)?.parse().ok();
        let mut candidates = last.into_iter().chain((0..100).map(|_| rand::random_range(PORTS)));
        let port = candidates.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok());
        let port = port.ok_or_else(|| io::Error::other("no loopback port is free")).at(&name)?;
        if last != Some(port) {
            self.write(&name, &format!("{port}\n"))?;
        }
        Ok(port)
    }
}
