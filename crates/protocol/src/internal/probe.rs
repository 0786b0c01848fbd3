//! Questions that the planner puts to whichever runner of a pool answers first. There may be no runner, so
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
    DescribeSandbox => SandboxReport, on "runner.*.sandbox", to |probe| Some(probe.pool.to_string());
    CompareBase => BaseChange, on "runner.*.base", to |probe| probe.of.pool();
    FindConflicts => BTreeMap<String, bool>, on "runner.*.conflicts", to |probe| probe.of.pool();
    ReadPaths => Option<Base>, on "runner.*.paths", to |probe| probe.of.pool();
    TryRemote => Option<RemoteFault>, on "runner.*.remote", to |probe| probe.0.pool();
    ServesModel => bool, on "runner.*.model", to |probe| Some(probe.pool.to_string());
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DescribeSandbox {
    pub pool: Pool,
}

/// Asks whether the runner has a key for this model that is not known to be refused.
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

impl Probed {
    fn pool(&self) -> Option<String> {
        Some(self.repo.pool.clone().unwrap_or_default().to_string())
    }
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

/// Looks at some paths on the base branch. The reply is None if its tip is still `unless_at`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadPaths {
    pub of: Probed,
    pub paths: Vec<String>,
    pub unless_at: Option<String>,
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

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemoteFault {
    NoRepository(String),
    NoBaseBranch(String),
    /// Something that may change with no change to the repository's settings, such as credentials.
    Other(String),
}
