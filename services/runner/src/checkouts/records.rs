//! What the runner writes down beside a run's folder and beside a setup's result, so that it can use
//! them again, also after a restart.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use naqsha_protocol::{host::Host, id::RepoId};
use serde::{Deserialize, Serialize};
use tokio::task::JoinHandle;

use super::{built_sources::BuiltSources, files::Manifest};
use crate::{git::TreeChange, sandbox::Variables};

/// Holds the folder's [`Contents`]. The file exists only while the folder is idle and fit for
/// reuse.
pub const STATE_FILE: &str = "state.json";

/// What a folder holds.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    /// The key by which a run finds this folder while it is idle.
    pub label: String,
    /// Identifies the setup result and the layout that its files were made from, whatever their
    /// commits.
    pub origin: String,
    /// If no program has run in it since it was filled: the tree that each work tree's files are, by its
    /// path. It then needs no sweep.
    pub exact: Option<BTreeMap<String, String>>,
    /// The fingerprints of its files before any program ran. They are recorded only when that is needed.
    pub manifest: Option<Manifest>,
    /// What its files took on the disk, when they were last recorded.
    pub bytes: u64,
    pub waiting: Option<Waiting>,
}

/// What a run needs to go on in the folder that it left.
#[derive(Serialize, Deserialize)]
pub struct Waiting {
    pub record: Record,
    pub layout: String,
    /// The label under which other runs may reuse the folder once this run has ended.
    pub label: Option<String>,
    pub unsaved: Option<String>,
}

/// A folder that no attempt is using.
pub struct IdleDir {
    pub folder: PathBuf,
    pub label: String,
    pub is_waiting: bool,
    /// The sweep in the background, which must end before the folder is used.
    pub sweep: Option<JoinHandle<()>>,
}

impl IdleDir {
    /// Reads a folder that an earlier runner has left. Returns None if it cannot be reused.
    pub fn found_at(folder: &Path) -> Option<Self> {
        let Contents { label, waiting, .. } = read_contents(folder).ok()?;
        Some(Self { folder: folder.to_owned(), label, is_waiting: waiting.is_some(), sweep: None })
    }
}

/// What the setups of a run's repositories have done.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Differs each time that setups run, even on the same inputs. It is 0 where none has.
    pub edition: u64,
    /// What the setups did to each work tree, by its path among the checkouts.
    pub trees: BTreeMap<String, TreeRecord>,
    pub setups: BTreeMap<RepoId, SetupRecord>,
    /// If the setups were trusted, the key of their repositories. The next trusted setups of those
    /// repositories may reuse this result's downloads.
    pub trusted_for: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TreeRecord {
    pub change: TreeChange,
    pub cloned: Vec<PathBuf>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SetupRecord {
    /// The digest of the inputs that it ran on.
    pub inputs: String,
    /// The other files that it read as a trusted setup, and their digest when it last ran.
    pub sources: BuiltSources,
    pub sources_digest: String,
    pub exports: Variables,
    /// The hosts that it reached when it ran as a trusted setup.
    pub hosts: Vec<Host>,
    pub has_failed: bool,
}

pub fn read_contents(folder: &Path) -> io::Result<Contents> {
    Ok(serde_json::from_slice(&fs::read(folder.join(STATE_FILE))?)?)
}
