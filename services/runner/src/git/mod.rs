//! Git, in terms of commits and paths. It knows nothing of runs, and can be tested with git alone.
//!
//! - [`command`]: running the program
//! - [`mirror`]: a bare copy of a remote, with [`merge`], [`diff`], [`index`] and [`listing`] over it
//! - [`lfs`], [`submodules`]: the content that a commit only points to
//! - [`work_tree`], [`snapshot`]: files from a tree, and a tree from files
//! - [`stamps`]: the times and modes that a tree does not hold

mod command;
mod diff;
mod index;
mod lfs;
mod listing;
mod merge;
mod mirror;
mod snapshot;
mod stamps;
mod submodules;
#[cfg(test)]
pub mod tests;
mod work_tree;

use std::io::ErrorKind;

pub use self::{
    command::check_version,
    listing::{Listing, TreeEntry},
    merge::{Conflict, Merged},
    mirror::{Credentials, Mirror, Remote},
    snapshot::Unsaved,
    stamps::Stamps,
    submodules::resolve_url,
    work_tree::{Attributes, TreeChange, WorkTree, is_real_folder},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Git(String),
    #[error(
        "merge conflict in {repo}: {}. No side was chosen, and both are kept, as the commits {} and {}",
        files.join(", "), sides.0, sides.1
    )]
    Conflict { repo: String, files: Vec<String>, sides: (String, String) },
    #[error("the runner's disk, or a program that it needs: {0}")]
    Disk(#[from] std::io::Error),
}

impl Error {
    /// For a caller that can go on after any other error.
    pub fn unless_disk_full(self) -> Result<Self, Self> {
        if self.is_disk_full() { Err(self) } else { Ok(self) }
    }

    /// True if the cause is this runner's disk, so that another runner would do better.
    pub fn is_disk_full(&self) -> bool {
        match self {
            Self::Disk(error) => {
                matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
            }
            Self::Git(said) => said
                .lines()
                .any(|line| line.contains("No space left on device") && !line.contains("remote: ")),
            Self::Conflict { .. } => false,
        }
    }
}
