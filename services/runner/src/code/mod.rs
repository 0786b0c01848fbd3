//! Code. Git is the durable store: an edit counts once its commit is on the remote, under
//! `refs/naqsha/<space>/`, and has been recorded under a live lease.

mod checkout;
mod conflicts;
mod delivery;
mod desk;
mod diff;
mod git;
mod index;
mod merge;
mod mirror;
mod mirrors;
mod remote;
mod room;
mod snapshot;

pub use self::{
    desk::Desk,
    mirrors::Mirrors,
    remote::{Remote, space_refs},
    snapshot::Unsaved,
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
