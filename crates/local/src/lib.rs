//! A Postgres and a nats-server of our own, in a data folder. Both listen on loopback, ask for a
//! generated password, come back if they crash, and end when this process does.

mod folder;
mod nats;
mod postgres;
mod supervisor;

use std::{io, path::PathBuf};

pub use self::{folder::DataDir, nats::Nats, postgres::Postgres};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another Naqsha is using {}; stop it, or choose another --data-dir", .0.display())]
    InUse(PathBuf),
    #[error("{}: {cause}", path.display())]
    Disk { path: PathBuf, cause: io::Error },
    #[error(
        "`{program}` is not installed; install {package}, or set {setting} to use a server of your own"
    )]
    Missing { program: &'static str, package: &'static str, setting: &'static str },
    #[error("{server} did not start:\n{why}")]
    Start { server: &'static str, why: String },
}

/// Names the file that an I/O error is about.
trait At<T> {
    fn at(self, path: impl Into<PathBuf>) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl Into<PathBuf>) -> Result<T, Error> {
        self.map_err(|cause| Error::Disk { path: path.into(), cause })
    }
}

/// The first of `folders`, and then of the `PATH`, that holds `program`.
fn find(program: &str, folders: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let candidates = folders.into_iter().chain(std::env::split_paths(&path));
    candidates.map(|folder| folder.join(program)).find(|file| file.is_file())
}
