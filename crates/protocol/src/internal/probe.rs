//! Questions that the planner puts to whichever runner answers first. There may be no runner, so
//! the planner must work without an answer.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    api::{repos::Repo, secrets::SecretValue, server::SandboxReport},
    id::WorkspaceId,
    message::messages,
    pool::Pool,
};

messages! {
    DescribeSandbox => SandboxReport, on "runner.sandbox";
    CompareBase => BaseChange, on "runner.base";
    FindConflicts => BTreeMap<String, bool>, on "runner.conflicts";
    ReadPaths => PathsRead, on "runner.paths";
    TryRemote => RemoteTried, on "runner.remote";
    ServesModel => bool, on "runner.model";
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DescribeSandbox {}

/// Asks whether the runner is of this pool, and has a key for this model that is not known to be refused.
#[derive(Debug, Serialize, Deserialize)]
pub struct ServesModel {
    pub pool: Pool,
    pub model: String,
}

/// The repository that a question is about.
#[derive(Debug, Serialize, Deserialize)]
pub struct Probed {
    pub workspace_id: WorkspaceId,
    pub repo: Repo,
    /// A token of its GitHub App, which can only read it.
    pub git_token: Option<SecretValue>,
}

/// Compares a repository's base branch, as it is now, with a commit.
#[derive(Debug, Serialize, Deserialize)]
pub struct CompareBase {
    pub of: Probed,
    pub commit: String,
}

/// Asks of some commits whether they conflict with the base branch. The reply leaves out those that there
/// was no time for.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindConflicts {
    pub of: Probed,
    /// Each commit, with its branch.
    pub commits: Vec<(String, String)>,
}

/// Looks at some paths on the base branch, unless its tip is still `unless_at`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadPaths {
    pub of: Probed,
    pub paths: Vec<String>,
    pub unless_at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PathsRead {
    /// The repository is for the runners of another pool.
    OtherPool,
    Unmoved,
    Read(Base),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Base {
    pub tip: String,
    /// For each path, in order: git's id for the file or the folder there. A link counts as neither.
    pub objects: Vec<Option<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct BaseChange {
    /// The commits that only the base branch has.
    pub gained: u64,
    /// The commits that only the other has.
    pub lost: u64,
}

/// Finds out whether a repository and its base branch can be read.
#[derive(Debug, Serialize, Deserialize)]
pub struct TryRemote(pub Probed);

#[derive(Debug, Serialize, Deserialize)]
pub struct RemoteTried {
    /// The pool of the runner that has tried. Another pool's may see other hosts and paths.
    pub pool: Pool,
    pub fault: Option<RemoteFault>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemoteFault {
    NoRepository(String),
    NoBaseBranch(String),
    /// Something that may change with no change to the repository's settings, such as credentials.
    Other(String),
}
