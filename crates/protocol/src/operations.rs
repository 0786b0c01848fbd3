//! The table of public operations. Each is declared once, under the service that answers it. Its
//! NATS subject and permission, HTTP route, access check and OpenAPI entry all follow from that line.

use schemars::{Schema, SchemaGenerator};

use crate::{
    access::{Access, Role, Scope},
    api::{
        ADMIN, DECIDE, Deleted, Operation, READ, WRITE, approvals::*, archive::*, attachments::*,
        audit::*, catalog::*, changes::*, cost::*, facts::*, fleet::*, mcp_servers::*,
        notifications::*, overview::*, people::*, pipelines::*, plans::*, policies::*, repos::*,
        runs::*, secrets::*, server::*, spaces::*, teams::*, triggers::*,
    },
    event::{Logged, WorkspaceEvent},
    id::{
        AgentId, ApprovalId, AttachmentId, AuditId, ChannelId, FiringId, NotificationId,
        PipelineId, PipelineRunId, PolicyId, PullRequestId, RepoId, RunId, TeamId, TokenId,
        TriggerId, UserId, WorkspaceId,
    },
    message::{Message, Service, messages},
    page::Page,
};

/// An [`Operation`] as a value, for code that handles all operations alike, such as the gateway's route.
pub struct Declaration {
    pub name: &'static str,
    pub subject: &'static str,
    /// The service that answers the operation. No other service may subscribe to its subject.
    pub owner: Service,
    pub access: Access,
    pub request: fn(&mut SchemaGenerator) -> Schema,
    pub reply: fn(&mut SchemaGenerator) -> Schema,
}

/// Even a viewer may create and revoke their own tokens.
const OWN_TOKENS: Access = Access::Workspace(Role::Viewer, Scope::Write);

macro_rules! operations {
    ($($owner:ident { $($name:literal, $access:expr, $request:ty => $reply:ty;)* })*) => {
        messages! { $($($request => $reply, on concat!("api.", $name);)*)* }

        $($(impl Operation for $request {
            const NAME: &'static str = $name;
            const ACCESS: Access = $access;
        })*)*

        pub const OPERATIONS: &[Declaration] = &[$($(Declaration {
            name: $name,
            subject: <$request>::SUBJECT,
            owner: Service::$owner,
            access: $access,
            request: SchemaGenerator::subschema_for::<$request>,
            reply: SchemaGenerator::subschema_for::<$reply>,
        },)*)*];
    };
}

operations! {
    Gateway {
        "workspace.create", Access::ServerAdmin, CreateWorkspace => Workspace;
        "workspace.update", ADMIN, UpdateWorkspace => Workspace;
        "workspace.delete", Access::ServerAdmin, DeleteWorkspace => Deleted;
        "workspace.list", Access::Server(Scope::Read), ListWorkspaces => Page<Workspace, WorkspaceId>;
        "person.get", Access::Server(Scope::Read), GetPerson => Person;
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
    }

    Planner {
        "server.diagnostics", Access::Server(Scope::Read), GetDiagnostics => Diagnostics;
        "server.pause", Access::ServerAdmin, PauseServer => ServerPause;
        "server.set_quota", Access::ServerAdmin, SetQuota => Quota;
        "server.runs", Access::ServerAdmin, ListServerRuns => Page<ServerRun, RunId>;
        "runner.list", Access::ServerAdmin, ListRunners => Page<Runner, String>;
        "runner.cordon", Access::ServerAdmin, CordonRunner => Runner;
        "runner.drain", Access::ServerAdmin, DrainRunner => Runner;
        "runner.uncordon", Access::ServerAdmin, UncordonRunner => Runner;
        "workspace.configure", ADMIN, Configure => Settings;
        "workspace.settings", READ, GetSettings => Settings;
        "workspace.spending", READ, GetSpending => Spending;
        "workspace.events", READ, ListWorkspaceEvents => Page<WorkspaceEvent, i64>;
        "agent.create", ADMIN, CreateAgent => Agent;
        "agent.update", ADMIN, UpdateAgent => Agent;
        "agent.remove", ADMIN, RemoveAgent => Deleted;
        "agent.list", READ, ListAgents => Page<Agent, AgentId>;
        "team.save", ADMIN, SaveTeam => Team;
        "team.list", READ, ListTeams => Page<Team, TeamId>;
        "team.delete", ADMIN, DeleteTeam => Deleted;
        "repo.add", ADMIN, AddRepo => Repo;
        "repo.update", ADMIN, UpdateRepo => Repo;
        "repo.remove", ADMIN, RemoveRepo => Deleted;
        "repo.list", READ, ListRepos => Page<Repo, RepoId>;
        "secret.set", ADMIN, SetSecret => Secret;
        "secret.list", ADMIN, ListSecrets => Page<Secret, String>;
        "secret.delete", ADMIN, DeleteSecret => Deleted;
        "mcp_server.save", ADMIN, SaveMcpServer => McpServer;
        "mcp_server.list", ADMIN, ListMcpServers => Page<McpServer, String>;
        "mcp_server.tools", ADMIN, ListMcpTools => Page<McpTool, String>;
        "mcp_server.refresh", ADMIN, RefreshMcpServer => McpServer;
        "mcp_server.delete", ADMIN, DeleteMcpServer => Deleted;
        "trigger.save", ADMIN, SaveTrigger => Trigger;
        "trigger.list", READ, ListTriggers => Page<Trigger, TriggerId>;
        "trigger.delete", ADMIN, DeleteTrigger => Deleted;
        "trigger.firings", READ, ListFirings => Page<Firing, FiringId>;
        "channel.save", ADMIN, SaveChannel => Channel;
        "channel.list", ADMIN, ListChannels => Page<Channel, ChannelId>;
        "channel.delete", ADMIN, DeleteChannel => Deleted;
        "channel.test", ADMIN, TestChannel => Notification;
        "notification.list", ADMIN, ListNotifications => Page<Notification, NotificationId>;
        "notification.retry", ADMIN, RetryNotifications => Retried;

        "space.create", WRITE, CreateSpace => Space;
        "space.get", READ, GetSpace => Space;
        "space.list", READ, ListSpaces => Page<Space, String>;
        "space.state", READ, GetSpaceState => SpaceState;
        "space.update", WRITE, UpdateSpace => Space;
        "space.delete", WRITE, DeleteSpace => Deleted;
        "space.set_mode", WRITE, SetMode => Space;
        "space.send", WRITE, SendMessage => Sent;
        "space.events", READ, ListEvents => Page<Logged, i64>;
        "attachment.list", READ, ListAttachments => Page<Attachment, AttachmentId>;
        "attachment.delete", WRITE, DeleteAttachment => Deleted;

        "run.dispatch", WRITE, Dispatch => Dispatched;
        "run.get", READ, GetRun => Run;
        "run.active", READ, ListActiveRuns => Page<ActiveRun, RunId>;
        "run.diff", READ, GetRunDiff => Page<Diff, RepoId>;
        "run.stop", WRITE, StopRun => Run;
        "run.steer", WRITE, SteerRun => Run;

        "plan.submit", WRITE, SubmitPlan => Plan;
        "plan.revise", WRITE, RevisePlan => Plan;
        "plan.amend", WRITE, AmendPlan => Plan;
        "plan.get", READ, GetPlan => Plan;
        "plan.list", READ, ListPlans => Page<Plan, String>;
        "plan.facts", READ, GetPlanFacts => PlanFacts;
        "plan.compare", READ, ComparePlan => Comparison;
        "plan.estimate", READ, EstimatePlan => Estimate;
        "plan.diff", READ, GetPlanDiff => Page<Diff, RepoId>;
        "plan.set_cap", DECIDE, SetPlanCap => Plan;
        "plan.approve", DECIDE, ApprovePlan => Plan;
        "plan.reject", DECIDE, RejectPlan => Plan;
        "plan.cancel", WRITE, CancelPlan => Plan;
        "pull_request.list", READ, ListPullRequests => Page<OpenPullRequest, PullRequestId>;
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
    }

    Approvals {
        "approval.list", READ, ListApprovals => Page<Approval, ApprovalId>;
        "approval.get", READ, GetApproval => Approval;
        "approval.decide", DECIDE, DecideApproval => Approval;
        "approval.answer", DECIDE, AnswerApproval => Approval;
    }

    Memory {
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
        "memory_fact.restore", WRITE, RestoreFact => Fact;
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
}
