//! Telling the services that something has been removed, so that each deletes what it holds of that.

use serde::{Deserialize, Serialize};

use crate::{
    id::{AgentId, RepoId, SpaceId, WorkspaceId},
    message::messages,
};

messages! {
    FindWorkspace => (), on "svc.gateway.workspace";
    FindWork => Vec<String>, on "svc.planner.find_work";
    DeleteWork => (), on "svc.planner.delete_work";
    DeleteRequests => (), on "svc.approvals.delete";
    DeleteMemory => (), on "svc.memory.delete";
}

/// It is refused if there is no such workspace.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindWorkspace {
    pub workspace_id: WorkspaceId,
}

/// Asks what is under way in a workspace. Each item of the reply names one thing, for a person.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindWork {
    pub workspace_id: WorkspaceId,
}

/// The workspace is gone. The planner passes that on to the other services.
#[derive(Debug, Serialize, Deserialize)]
pub struct DeleteWork {
    pub workspace_id: WorkspaceId,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DeleteRequests {
    pub workspace_id: WorkspaceId,
    /// Without one, it is the whole workspace that is gone.
    pub space_id: Option<SpaceId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DeleteMemory {
    pub workspace_id: WorkspaceId,
    pub of: Removed,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Removed {
    Workspace,
    Agent(AgentId),
    Repo(RepoId),
    Space(SpaceId),
}
