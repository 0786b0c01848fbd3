//! What a runner and the planner tell each other about code: where a run's and a space's work stands in
//! git, and the bundles in which the planner keeps the commits that no git host has.

use std::collections::{BTreeMap, BTreeSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{
    api::{delivery::GitIdentity, secrets::SecretValue},
    id::{BundleId, ClaimId, PlanId, RepoId, RunId, UserId, WorkspaceId},
    message::messages,
    problem::{Code, Problem},
};

messages! {
    StoreChunk => Result<(), String>, on "run.store_chunk";
    ReadChunk => Option<Chunk>, on "run.read_chunk";
    ReadHeads => Heads, on "run.heads";
    ReadCredits => Credits, on "run.credits";
    ReadGitToken => Result<SecretValue, NoToken>, on "run.git_token";
    Pin => String, on "run.pin";
    ReadNames => BTreeMap<UserId, String>, on "svc.gateway.names";
}

/// The bytes of a bundle that travel in one message, and are stored in one row.
pub const CHUNK_BYTES: usize = 512 * 1024;

/// A commit in each of some repositories.
pub type Commits = BTreeMap<RepoId, String>;

/// A run's edits so far, in each repository that it has changed.
pub type Checkpoint = BTreeMap<RepoId, Edits>;

/// Names one attempt at a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    /// The planner looks for the run only in this workspace, so naming another gains nothing.
    pub workspace_id: WorkspaceId,
    pub run_id: RunId,
    pub attempt: i32,
    /// Only the runner that has claimed the run knows it, so no other can pass for the holder.
    pub claim_id: ClaimId,
}

impl Lease {
    /// The refusal of an attempt that does not hold its run.
    pub fn lost(self) -> Problem {
        let Self { run_id, attempt, .. } = self;
        Code::LeaseLost.because(format_args!("attempt {attempt} no longer holds {run_id}"))
    }
}

/// The commits from `base`, which is not one of them, to `tip`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    pub base: String,
    pub tip: String,
    /// For a final merge, whose edits are the commits that it will push.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_on: Option<BuiltOn>,
    /// The tips of the space's kept edits that these hold too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub carried: Vec<String>,
    /// The conflicts that merges have brought into these edits, by path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub conflicts: BTreeMap<String, FileConflict>,
    /// The ids of the findings that a person has let pass.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub passed: BTreeSet<String>,
}

impl Edits {
    /// No edits yet.
    pub fn none(base: &str) -> Self {
        Self { base: base.to_owned(), tip: base.to_owned(), ..Self::default() }
    }
}

/// Where the base branch and the space's work stood when something was made from them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuiltOn {
    pub base: String,
    pub work: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileConflict {
    /// The file's mode and object on each side. None where that side has no such file.
    pub sides: [Option<(u32, String)>; 2],
    /// It has no markers, and the agent has yet to say what is kept.
    pub needs_choice: bool,
}

/// How far a space's work has come. A repository that is left out is still at its base branch.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Heads {
    /// Rises with each delivery, for compare-and-set.
    pub epoch: i32,
    pub delivered: BTreeMap<RepoId, Head>,
    /// The edits of turns that could not deliver them. The next turn or plan takes them up.
    pub kept: BTreeMap<RepoId, Vec<Edits>>,
    /// The plan that was delivered last, and its final merge, whose checks later turns must pass.
    pub plan: Option<(PlanId, RunId)>,
}

/// A space's last delivery to one repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub branch: String,
    pub commit: String,
    /// The commit of the base branch that it stands on, if that was recorded.
    pub base: Option<String>,
}

/// Reads the heads of the run's space, just before it delivers.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadHeads {
    pub lease: Lease,
}

/// Reads the people whom a run's commits name.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadCredits {
    pub lease: Lease,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Credits {
    pub requesters: Vec<String>,
    pub approver: Option<String>,
    pub author: Option<GitIdentity>,
}

/// The planner asks the gateway what people are called.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadNames {
    pub users: Vec<UserId>,
}

/// Offers the commit that all steps of a plan start from, when no research has pinned one. The
/// reply is the first offer that arrived.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pin {
    pub lease: Lease,
    pub repo_id: RepoId,
    pub commit: String,
}

/// Reads a token of a repository's GitHub App, for one use of git, or why there is none.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadGitToken {
    pub lease: Lease,
    pub repo_id: RepoId,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoToken {
    ForNow(String),
    Refused(String),
}

/// Stores one chunk of a bundle. Chunks are sent in order, and the bundle exists once its last is stored.
/// The reply is an error if the workspace has no room for it.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoreChunk {
    pub lease: Lease,
    pub repo_id: RepoId,
    pub commit: String,
    /// Nothing needs it once the work that it belongs to is done.
    pub is_checkpoint: bool,
    pub chunk: Chunk,
}

/// Reads a chunk of a commit's bundle in the run's space. There may be no such bundle.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadChunk {
    pub lease: Lease,
    pub repo_id: RepoId,
    pub commit: String,
    /// The bundle that the first chunk came from. None asks for a first chunk.
    pub bundle_id: Option<BundleId>,
    pub position: i32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub bundle_id: BundleId,
    pub position: i32,
    /// How many chunks the bundle has.
    pub count: i32,
    /// The commits that a repository must have before it can take the bundle in.
    pub prerequisites: Vec<String>,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

pub(super) fn to_base64<S: Serializer>(bytes: &[u8], json: S) -> Result<S::Ok, S::Error> {
    json.serialize_str(&BASE64_STANDARD.encode(bytes))
}

pub(super) fn from_base64<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(json)?).map_err(D::Error::custom)
}
