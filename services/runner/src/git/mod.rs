//! Git, in terms of commits and paths. It knows nothing of runs, and can be tested with git alone.
//!
//! - [`command`], [`credential_files`], [`quoting`]: running the program
//! - [`mirror`]: a bare copy of a remote. [`remote`], [`flights`] and [`complaints`] talk to that remote
//! - [`objects`], [`trees`], [`commits`]: reading and writing a mirror's objects, with no process
//! - [`merge`], [`replay`], [`diff`], [`index`]: what is worked out from them
//! - [`bundle`], [`signing`]: commits on their way out
//! - [`lfs`], [`submodules`]: the content that a commit only points to
//! - [`work_tree`], [`snapshot`]: files from a tree, and a tree from files
//! - [`staging`], [`baseline`]: the index and the tree against which edits are found
//! - [`lent_git_dir`], [`tracking`]: the `.git` that a step sees, and what it has staged there
//! - [`overlay`], [`setup_lines`]: what only a setup has made
//! - [`stamps`]: the times and modes that a tree does not hold

mod baseline;
mod bundle;
mod command;
mod commits;
mod complaints;
mod credential_files;
mod diff;
mod flights;
mod index;
mod lent_git_dir;
mod lfs;
mod merge;
mod mirror;
mod objects;
mod overlay;
mod quoting;
mod remote;
mod replay;
mod setup_lines;
mod signing;
mod snapshot;
mod staging;
mod stamps;
mod submodules;
mod tag_cache;
#[cfg(test)]
pub mod tests;
mod tracking;
mod trees;
mod work_tree;

use std::io::ErrorKind;

use naqsha_protocol::problem::Problem;

pub use self::{
    bundle::Bundle,
    command::check_version,
    commits::{Commit, Identity},
    merge::Merged,
    mirror::{Credentials, Mirror, Remote, TokenSource},
    remote::Pushed,
    signing::Signer,
    snapshot::{LeftOut, Snapshot, Touched},
    staging::Unsaved,
    stamps::Stamps,
    submodules::resolve_url,
    trees::{File, FileChange},
    work_tree::{Attributes, TreeChange, WorkTree, is_real_folder},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Git(String),
    /// The remote is slow, silent or down, so the same may work later.
    #[error("{0}")]
    Away(String),
    #[error(
        "merge conflict in {repo}: {}. No side was chosen, and both are kept, as the commits {} and {}",
        files.join(", "), sides.0, sides.1
    )]
    Conflict { repo: String, files: Vec<String>, sides: (String, String) },
    #[error("the runner's disk, or a program that it needs: {0}")]
    Disk(#[from] std::io::Error),
    /// Whatever keeps the bundles has refused a request.
    #[error(transparent)]
    Refused(#[from] Problem),
}

impl Error {
    /// For a caller that can go on after an error, unless it is one that time or another runner mends.
    pub fn unless_passing(self) -> Result<Self, Self> {
        if self.is_disk_full() || matches!(self, Self::Away(_)) { Err(self) } else { Ok(self) }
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
            Self::Away(_) | Self::Conflict { .. } | Self::Refused(_) => false,
        }
    }
}
