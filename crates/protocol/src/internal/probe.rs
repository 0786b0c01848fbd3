//! What the planner asks of any one runner. Nothing depends on an answer, since there may be none.

use serde::{Deserialize, Serialize};

use crate::{
    api::{repos::Repo, server::SandboxReport},
    id::{SpaceId, WorkspaceId},
    message::messages,
};

messages! {
    DescribeSandbox => SandboxReport, on "runner.sandbox";
    CountMissing => u64, on "runner.missing";
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DescribeSandbox {}

/// Counts the commits of a repository's base branch that `commit` does not contain.
#[derive(Debug, Serialize, Deserialize)]
pub struct CountMissing {
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub repo: Repo,
    pub commit: String,
}
