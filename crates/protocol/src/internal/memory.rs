//! How an agent reaches memory. A runner names only its lease, and the planner relays the request
//! with who the agent is. None of these has an HTTP route.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    access::Caller,
    api::{catalog::Agent, facts::RecordMeeting, policies::PolicyCheck, sources::FactSource},
    id::{AgentId, FactId, PipelineRunId, RepoId, RunId, SpaceId, UserId, WorkspaceId},
    internal::{code::Lease, probe::Base},
    message::messages,
    tool::Output,
    transcript::{Call, GivenFacts, NumberedCall},
};

messages! {
    ReadMemory => Option<Briefed>, on "run.memory";
    ReadFacts => Option<GivenFacts>, on "run.facts";
    UseMemory => Output, on "run.memory_tool";

    Brief => Briefed, on "svc.memory.brief";
    FindFacts => Option<GivenFacts>, on "svc.memory.facts";
    RunTool => String, on "svc.memory.tool";
    RunToolAs => String, on "svc.memory.tool_as";
    RecordDecisions => (), on "svc.memory.decisions";
    DecisionsRecorded => (), on "svc.planner.decisions";
    VouchFor => MemoryPrincipal, on "svc.planner.vouch";
    FindAgent => Agent, on "svc.planner.agent";
    RepoNames => BTreeMap<RepoId, String>, on "svc.planner.repos";
    ReadBase => Option<Base>, on "svc.planner.base";
    ReadFates => BTreeMap<RunId, Fate>, on "svc.planner.fates";
    ChecksChanged => (), on "svc.planner.policy_checks";
    FactDeleted => (), on "svc.planner.fact_deleted";
}

/// Asks for the part of the system prompt that comes from memory. There is none while memory is away.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadMemory {
    pub lease: Lease,
}

/// Asks for the facts that bear on the run's request. There may be none.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadFacts {
    pub lease: Lease,
}

/// Makes a call of a memory tool. The reply is what the model is told.
#[derive(Debug, Serialize, Deserialize)]
pub struct UseMemory {
    pub lease: Lease,
    /// The call's number is its idempotency key, so a repeated call takes effect once.
    pub call: NumberedCall,
    pub pinned: Option<Pinned>,
}

/// The sources of a fact, as the checkout of the run that writes it has them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pinned {
    pub repo_id: RepoId,
    pub sources: Vec<FactSource>,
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
    /// Who has prompted it. If a second person is needed, none of them may approve what it asks for.
    pub authors: Vec<UserId>,
    pub needs_second_person: bool,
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

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Briefed {
    pub text: String,
    /// False if the workspace has none, which saves a run asking for them.
    pub has_facts: bool,
    /// A warning for the people in the conversation, such as that some policies did not fit in the
    /// prompt.
    pub warning: Option<String>,
}

/// Relays a run's call of a memory tool from the planner to the memory service.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunTool {
    pub principal: MemoryPrincipal,
    pub call: NumberedCall,
    pub pinned: Option<Pinned>,
    /// For a run that answers a review: the page of each thread, in the order of their numbers.
    pub thread_urls: Vec<String>,
}

/// Asks the memory service for the facts that bear on a request.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindFacts {
    pub principal: MemoryPrincipal,
    pub request: String,
}

/// Has a runner look at some paths on a repository's base branch. The reply is None if its tip is still
/// `unless_at`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadBase {
    pub workspace_id: WorkspaceId,
    pub repo_id: RepoId,
    pub paths: Vec<String>,
    pub unless_at: Option<String>,
}

/// Asks what has become of the work that some runs had in a repository. The reply leaves out work that
/// is still open.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadFates {
    pub workspace_id: WorkspaceId,
    pub repo_id: RepoId,
    pub run_ids: Vec<RunId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Merged,
    Abandoned,
}

/// Gives the planner its copy of the checks that run, so that no plan depends on memory being up.
#[derive(Debug, Serialize, Deserialize)]
pub struct ChecksChanged {
    pub workspace_id: WorkspaceId,
    /// It rises with each change, since these may arrive in any order.
    pub version: i64,
    pub checks: Vec<PolicyCheck>,
}

/// Has the planner take a fact's text out of events and transcripts.
#[derive(Debug, Serialize, Deserialize)]
pub struct FactDeleted {
    pub workspace_id: WorkspaceId,
    pub fact_id: FactId,
    pub content: String,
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
