//! How an agent reaches memory. A runner names only its lease, and the planner relays the request
//! with who the agent is. None of these has an HTTP route.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    api::catalog::{Agent, Repo},
    attempt::Lease,
    id::{AgentId, RepoId, RunId, SpaceId, WorkspaceId},
    message::messages,
    transcript::Call,
};

messages! {
    ReadMemory => String, on "run.memory";
    UseMemory => Result<String, String>, on "run.memory_tool";

    Brief => Briefed, on "svc.memory.brief";
    RunTool => String, on "svc.memory.tool";
    FindAgent => Agent, on "svc.planner.agent";
    RepoNames => BTreeMap<RepoId, String>, on "svc.planner.repos";
}

/// Asks for the part of the system prompt that comes from memory.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadMemory {
    pub lease: Lease,
}

/// Makes a call of a memory tool. The reply is what the model is told.
#[derive(Debug, Serialize, Deserialize)]
pub struct UseMemory {
    pub lease: Lease,
    /// Where the result will stand in the transcript. A call that is made again has one effect.
    pub position: usize,
    pub call: Call,
}

/// An agent at work, as the planner vouches for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Agency {
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub run_id: RunId,
    pub agent: Agent,
    pub repos: Vec<Repo>,
    pub strict_memory: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Brief {
    pub agency: Agency,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Briefed {
    pub text: String,
    /// What people should know about it, such as that some policies did not fit.
    pub warning: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunTool {
    pub agency: Agency,
    pub position: usize,
    pub call: Call,
}

/// Finds an agent by its id, or else by a name that only one agent has.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindAgent {
    pub workspace_id: WorkspaceId,
    pub id: Option<AgentId>,
    pub name: Option<String>,
}

/// Lists the id and the name of each of a workspace's repositories.
#[derive(Debug, Serialize, Deserialize)]
pub struct RepoNames {
    pub workspace_id: WorkspaceId,
}
