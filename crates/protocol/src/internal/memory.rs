//! How an agent reaches memory. A runner names only its lease, and the planner relays the request
//! with who the agent is. None of these has an HTTP route.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    access::Caller,
    api::{catalog::Agent, facts::RecordMeeting},
    id::{AgentId, FactId, PipelineRunId, RepoId, RunId, SpaceId, UserId, WorkspaceId},
    internal::code::Lease,
    message::messages,
    tool::Output,
    transcript::{Call, NumberedCall},
};

messages! {
    ReadMemory => String, on "run.memory";
    UseMemory => Output, on "run.memory_tool";

    Brief => Briefed, on "svc.memory.brief";
    RunTool => String, on "svc.memory.tool";
    RunToolAs => String, on "svc.memory.tool_as";
    RecordDecisions => (), on "svc.memory.decisions";
    DecisionsRecorded => (), on "svc.planner.decisions";
    VouchFor => MemoryPrincipal, on "svc.planner.vouch";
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
    /// The call's number is its idempotency key, so a repeated call takes effect once.
    pub call: NumberedCall,
}

/// Who is using memory, and with which rights. The planner works this out, so a runner cannot forge
/// it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MemoryPrincipal {
    pub workspace_id: WorkspaceId,
    pub actor: Actor,
    pub role: Option<String>,
    /// The roles of the agents that delegated to this one. It gets no grant that any of them lacks.
    pub delegated_by: Vec<Option<String>>,
    /// The repositories whose facts it may find, with their names.
    pub repos: BTreeMap<RepoId, String>,
    pub strict_memory: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    Run(Session),
    /// A person's own agent, over MCP.
    Person(UserId),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Session {
    pub agent_id: AgentId,
    pub space_id: SpaceId,
    pub run_id: RunId,
}

/// Asks the memory service for its part of an agent's system prompt.
#[derive(Debug, Serialize, Deserialize)]
pub struct Brief {
    pub principal: MemoryPrincipal,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Briefed {
    pub text: String,
    /// A warning for the people in the conversation, such as that some policies did not fit in the
    /// prompt.
    pub warning: Option<String>,
}

/// Relays a run's call of a memory tool from the planner to the memory service.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunTool {
    pub principal: MemoryPrincipal,
    pub call: NumberedCall,
}

/// A memory tool that a person's MCP client has called.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunToolAs {
    pub caller: Caller,
    pub call: Call,
}

/// Asks the planner which memory rights a person's MCP client has.
#[derive(Debug, Serialize, Deserialize)]
pub struct VouchFor {
    pub caller: Caller,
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

/// Identifies one attempt at a node of a pipeline.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct NodeTry {
    pub workspace_id: WorkspaceId,
    pub pipeline_run_id: PipelineRunId,
    pub position: i32,
    pub number: i32,
}

/// Records a meeting for a pipeline, in the name of the person who started it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordDecisions {
    pub node: NodeTry,
    pub user_id: UserId,
    pub meeting: RecordMeeting,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DecisionsRecorded {
    pub node: NodeTry,
    /// The ids of the new facts, or the reason why the decisions were refused.
    pub fact_ids: Result<Vec<FactId>, String>,
}
