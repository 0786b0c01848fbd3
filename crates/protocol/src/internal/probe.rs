//! Questions that the planner puts to whichever runner answers first. There may be no runner, so
//! the planner must work without an answer.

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
