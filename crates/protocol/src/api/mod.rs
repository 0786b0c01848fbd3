//! The public operations. Each is declared once, in the table below, and its NATS subject, HTTP
//! route, access check and OpenAPI entry all follow from that line.

pub mod approvals;
pub mod archive;
pub mod audit;
pub mod catalog;
pub mod changes;
pub mod cost;
pub mod facts;
pub mod guardrails;
pub mod nodes;
pub mod people;
pub mod pipelines;
pub mod plans;
pub mod policies;
pub mod repos;
pub mod runs;
pub mod secrets;
pub mod server;
pub mod spaces;
pub mod teams;

use schemars::{Schema, SchemaGenerator};

use self::{
    approvals::*, archive::*, audit::*, catalog::*, changes::*, cost::*, facts::*, people::*,
    pipelines::*, plans::*, policies::*, repos::*, runs::*, secrets::*, server::*, spaces::*,
    teams::*,
};
use crate::{
    access::{Access, Role, Scope},
    event::Logged,
    id::{
        AgentId, ApprovalId, AuditId, PipelineId, PipelineRunId, PlanId, PolicyId, RepoId, RunId,
        SpaceId, TeamId, TokenId, UserId, WorkspaceId,
    },
    message::{Message, messages},
    page::Page,
};

/// A request that a person may send through the gateway.
pub trait Operation: Message {
    const NAME: &'static str;
    const ACCESS: Access;
}

/// An [`Operation`] as a value, for the gateway's one route.
pub struct Declaration {
    pub name: &'static str,
    pub subject: &'static str,
    pub access: Access,
    pub request: fn(&mut SchemaGenerator) -> Schema,
    pub reply: fn(&mut SchemaGenerator) -> Schema,
}

pub const READ: Access = Access::Workspace(Role::Viewer, Scope::Read);
pub const WRITE: Access = Access::Workspace(Role::Member, Scope::Write);
pub const DECIDE: Access = Access::Workspace(Role::Member, Scope::Approve);
/// Also what it takes to act on another member's tokens.
pub const ADMIN: Access = Access::Workspace(Role::Admin, Scope::Admin);
const OWN_TOKENS: Access = Access::Workspace(Role::Viewer, Scope::Write);

macro_rules! operations {
    ($($name:literal, $access:expr, $request:ty => $reply:ty;)*) => {
        messages! { $($request => $reply, on concat!("api.", $name);)* }

        $(impl Operation for $request {
            const NAME: &'static str = $name;
            const ACCESS: Access = $access;
        })*

        pub const OPERATIONS: &[Declaration] = &[$(Declaration {
            name: $name,
            subject: <$request>::SUBJECT,
            access: $access,
            request: SchemaGenerator::subschema_for::<$request>,
            reply: SchemaGenerator::subschema_for::<$reply>,
        }),*];
    };
}

operations! {
    "workspace.create", Access::ServerAdmin, CreateWorkspace => Workspace;
    "workspace.list", Access::Server(Scope::Read), ListWorkspaces => Page<Workspace, WorkspaceId>;
    "person.get", Access::Server(Scope::Read), GetPerson => Person;
    "server.diagnostics", Access::Server(Scope::Read), GetDiagnostics => Diagnostics;
    "server.audit", Access::ServerAdmin, ListServerAudit => Page<AuditEntry, AuditId>;
    "member.add", ADMIN, AddMember => Member;
    "member.list", READ, ListMembers => Page<Member, UserId>;
    "member.update", ADMIN, UpdateMember => Member;
    "member.remove", ADMIN, RemoveMember => Deleted;
    "group.set", ADMIN, SetGroup => Group;
    "group.list", READ, ListGroups => Page<Group, String>;
    "group.remove", ADMIN, RemoveGroup => Deleted;
    "token.create", OWN_TOKENS, CreateToken => NewToken;
    "token.list", READ, ListTokens => Page<Token, TokenId>;
    "token.revoke", OWN_TOKENS, RevokeToken => Deleted;
    "audit.list", ADMIN, ListAudit => Page<AuditEntry, AuditId>;

    "workspace.configure", ADMIN, Configure => Settings;
    "workspace.settings", READ, GetSettings => Settings;
    "workspace.spending", READ, GetSpending => Spending;
    "agent.create", ADMIN, CreateAgent => Agent;
    "agent.list", READ, ListAgents => Page<Agent, AgentId>;
    "team.save", ADMIN, SaveTeam => Team;
    "team.list", READ, ListTeams => Page<Team, TeamId>;
    "team.delete", ADMIN, DeleteTeam => Deleted;
    "repo.add", ADMIN, AddRepo => Repo;
    "repo.update", ADMIN, UpdateRepo => Repo;
    "repo.list", READ, ListRepos => Page<Repo, RepoId>;
    "secret.set", ADMIN, SetSecret => Secret;
    "secret.list", ADMIN, ListSecrets => Page<Secret, String>;
    "secret.delete", ADMIN, DeleteSecret => Deleted;

    "space.create", WRITE, CreateSpace => Space;
    "space.get", READ, GetSpace => Space;
    "space.list", READ, ListSpaces => Page<Space, SpaceId>;
    "space.set_mode", WRITE, SetMode => Space;
    "space.send", WRITE, SendMessage => Sent;
    "space.events", READ, ListEvents => Page<Logged, i64>;

    "run.dispatch", WRITE, Dispatch => Dispatched;
    "run.get", READ, GetRun => Run;
    "run.active", READ, ListActiveRuns => Page<ActiveRun, RunId>;
    "run.diff", READ, GetRunDiff => Page<Diff, RepoId>;
    "run.stop", WRITE, StopRun => Run;

    "plan.submit", WRITE, SubmitPlan => Plan;
    "plan.revise", WRITE, RevisePlan => Plan;
    "plan.get", READ, GetPlan => Plan;
    "plan.list", READ, ListPlans => Page<Plan, PlanId>;
    "plan.compare", READ, ComparePlan => Comparison;
    "plan.estimate", READ, EstimatePlan => Estimate;
    "plan.diff", READ, GetPlanDiff => Page<Diff, RepoId>;
    "plan.set_cap", DECIDE, SetPlanCap => Plan;
    "plan.approve", DECIDE, ApprovePlan => Plan;
    "plan.reject", DECIDE, RejectPlan => Plan;
    "plan.cancel", WRITE, CancelPlan => Plan;
    "ticket.retry", WRITE, RetryTicket => Plan;
    "ticket.skip", WRITE, SkipTicket => Plan;

    "pipeline.save", WRITE, SavePipeline => Pipeline;
    "pipeline.configure_node", WRITE, ConfigureNode => Pipeline;
    "pipeline.get", READ, GetPipeline => Pipeline;
    "pipeline.list", READ, ListPipelines => Page<Pipeline, PipelineId>;
    "pipeline.delete", WRITE, DeletePipeline => Deleted;
    "pipeline.start", WRITE, StartPipeline => PipelineRun;
    "pipeline_run.get", READ, GetPipelineRun => PipelineRun;
    "pipeline_run.list", READ, ListPipelineRuns => Page<PipelineRunSummary, PipelineRunId>;
    "pipeline_run.cancel", WRITE, CancelPipelineRun => PipelineRun;
    "pipeline_run.retry", WRITE, RetryPipelineRun => PipelineRun;

    "approval.list", READ, ListApprovals => Page<Approval, ApprovalId>;
    "approval.get", READ, GetApproval => Approval;
    "approval.decide", DECIDE, DecideApproval => Approval;
    "approval.answer", DECIDE, AnswerApproval => Approval;

    "memory.status", READ, GetMemoryStatus => MemoryStatus;
    "memory.install", Access::ServerAdmin, InstallModel => Installing;
    "memory.recall", READ, Recall => Hits;
    "memory.export", ADMIN, ExportMemory => Page<Record, String>;
    "memory_import.stage", ADMIN, StageImport => Staged;
    "memory_import.commit", ADMIN, CommitImport => ImportDone;
    "memory_domain.list", READ, ListDomains => Page<Domain, String>;
    "memory_topic.list", READ, ListTopics => Page<Topic, String>;
    "memory_fact.import", ADMIN, ImportFacts => Imported;
    "memory_fact.search", READ, SearchFacts => Hits;
    "memory_fact.list", READ, ListFacts => Page<Fact, String>;
    "memory_fact.get", READ, GetFact => Fact;
    "memory_fact.update", WRITE, UpdateFact => Fact;
    "memory_fact.delete", WRITE, DeleteFact => Deleted;
    "meeting.record", WRITE, RecordMeeting => MeetingRecorded;
    "memory_policy.list", READ, ListPolicies => Page<Policy, PolicyId>;
    "memory_policy.update", WRITE, UpdatePolicy => Policy;
    "memory_policy.delete", WRITE, DeletePolicy => Deleted;
    "memory_access_grant.upsert", ADMIN, UpsertGrant => Grant;
    "memory_access_grant.list", READ, ListGrants => Page<Grant, String>;
    "memory_access_grant.delete", ADMIN, DeleteGrant => Deleted;
    "agent_notes.get", READ, GetNotes => Notes;
    "agent_notes.set", WRITE, SetNotes => Notes;
}

replies! {
    pub struct Deleted {}
}

/// For a field that null clears, and that is left as it is when it is left out.
fn nullable<'de, D: serde::Deserializer<'de>, T: serde::Deserialize<'de>>(
    json: D,
) -> Result<Option<Option<T>>, D::Error> {
    serde::Deserialize::deserialize(json).map(Some)
}

/// Declares the bodies of requests. An unknown field is refused, because a misspelt one would
/// otherwise be dropped in silence.
macro_rules! requests {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}
pub(crate) use requests;

/// Declares what replies are made of. An unknown field is ignored, so replies can grow.
macro_rules! replies {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $item
    )*};
}
pub(crate) use replies;
