//! The loaded part of one workspace, and the ways in which a transition asks for more of it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use naqsha_protocol::{
    api::policies::PolicyCheck,
    api::{
        catalog::{Agent, Settings},
        mcp_servers::{Mark, McpToolState},
        repos::Repo,
    },
    event::Event,
    host::Host,
    id::{
        AgentId, ApprovalId, OrchestrationId, PipelineRunId, PlanId, RepoId, RunId, SpaceId,
        WorkspaceId,
    },
    pool::Pool,
    problem::Problem,
};
use uuid::Uuid;

use super::{
    changes::Changes,
    records::{
        FIRST_CALL, Kind, Node, NodeKey, Orchestration, PipelineRun, Request, Revision, Run, Space,
        Task, Ticket, TicketKey,
    },
    rows::Rows,
};
use crate::catalog::Directory;

pub type Decided<T> = Result<T, Undecided>;

/// Why a transition stopped. Whatever it had changed by then is thrown away.
#[derive(Debug)]
pub enum Undecided {
    Missing(Vec<Need>),
    Refused(Problem),
}

impl From<Problem> for Undecided {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

/// Something that the loader can fetch. Each is limited to the state's workspace.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Agent(AgentId),
    Repo(RepoId),
    Directory,
    /// The marked tool that a model knows by this name.
    OutsideTool(String),
    Space(SpaceId),
    /// The turns of a space that have not ended.
    ActiveTurns(SpaceId),
    OpenPlan(SpaceId),
    PlanUnderWay(SpaceId),
    /// The revision of a plan that is in effect. Its space and its request come with it, to save a second load.
    Plan(PlanId),
    /// One revision of a plan. An earlier one would pass for the one in effect, so a transition asks only
    /// for an amendment.
    Revision(PlanId, i32),
    OrchestrationOfPlan(PlanId),
    Request(ApprovalId),
    /// A run. Its space and its plan's orchestration come with it, to save a second load.
    Run(RunId),
    Task(RunId),
    Delegates(RunId),
    /// The questions and blocked calls of a run, from the call with this number on.
    Waits(RunId, i32),
    ApprovedHosts(RunId),
    /// What the step after this run is likely to need: the run's ticket and its dependents, its agent
    /// and its repositories. Asking for it saves a second load, and nothing relies on it.
    Successors(RunId),
    /// The runs that wait for a cap to be raised.
    PausedRuns,
    Orchestration(OrchestrationId),
    /// The runs of an orchestration that have not ended.
    ActiveRuns(OrchestrationId),
    /// Every try at a plan's final merge.
    Merges(OrchestrationId),
    Ticket(TicketKey),
    AllTickets(OrchestrationId),
    /// This many of an orchestration's ready tickets, from the first on.
    ReadyTickets(OrchestrationId, i32),
    /// A run of a pipeline, with its nodes, its orchestration and its tickets.
    PipelineRun(PipelineRunId),
    Demand,
    Queue(Pool),
    /// What the workspace has spent this month, and what its runs have reserved.
    Spending,
    PlanSpending(OrchestrationId),
}

#[derive(Clone)]
pub struct State {
    pub workspace_id: WorkspaceId,
    pub facts: Arc<Facts>,
    pub spaces: Rows<SpaceId, Space>,
    pub runs: Rows<RunId, Run>,
    pub tasks: Rows<RunId, Task>,
    pub requests: Rows<ApprovalId, Request>,
    pub revisions: Rows<(PlanId, i32), Revision>,
    pub orchestrations: Rows<OrchestrationId, Orchestration>,
    pub tickets: Rows<TicketKey, Ticket>,
    pub nodes: Rows<NodeKey, Node>,
    pub changes: Changes,
    /// The trace of the input that is being decided, which whatever it starts continues.
    pub trace: Option<String>,
    /// New ids count up from this one.
    pub last_id: Uuid,
}

/// What has been loaded, and no transition changes.
#[derive(Clone, Default)]
pub struct Facts {
    /// On Postgres's clock, as all times are.
    pub now: DateTime<Utc>,
    pub settings: Settings,
    /// The workspace has had a channel or a trigger, which may want news.
    pub has_listeners: bool,
    pub has_mcp_servers: bool,
    pub outside_tools: BTreeMap<String, MarkedTool>,
    pub policy_checks: Vec<PolicyCheck>,
    /// The needs that have been met, even if nothing was found for them.
    pub known: BTreeSet<Need>,
    pub agents: BTreeMap<AgentId, Agent>,
    pub repos: BTreeMap<RepoId, Repo>,
    /// Those of the agents and repositories above that have been removed.
    pub removed: BTreeSet<Uuid>,
    pub directory: Directory,
    pub pipeline_runs: BTreeMap<PipelineRunId, PipelineRun>,
    /// The number of the last event in the workspace's log, and in each loaded space's.
    pub workspace_log: i64,
    pub space_logs: BTreeMap<SpaceId, i64>,
    /// How many entries each loaded run's transcript has.
    pub transcripts: BTreeMap<Uuid, i32>,
    /// By the work that each is approved for.
    pub approved_hosts: BTreeSet<(Uuid, Host)>,
    pub demand: BTreeMap<OrchestrationId, Demand>,
    pub queues: BTreeMap<Pool, Queue>,
    pub spent_this_month: f64,
    pub spent_by_plan: BTreeMap<OrchestrationId, f64>,
    /// What each running run has reserved, with its plan.
    pub reservations: BTreeMap<RunId, (Option<OrchestrationId>, f64)>,
}

/// An outside tool that an admin has marked.
#[derive(Debug, Clone)]
pub struct MarkedTool {
    pub mark: Mark,
    pub state: McpToolState,
    /// None for all agents.
    pub agent_ids: Option<Vec<AgentId>>,
}

/// The tickets of one orchestration that want a place under the caps, and those that hold one.
#[derive(Debug, Clone, Copy)]
pub struct Demand {
    pub ready: i32,
    pub released: i32,
}

/// A pool's queue, which all workspaces share.
#[derive(Debug, Clone, Default)]
pub struct Queue {
    /// The highest rank among this workspace's queued runs.
    pub last_rank: Option<i64>,
    /// The lowest rank among the new steps that are due, of any workspace.
    pub round: Option<i64>,
    /// The first [`Queue::HEAD`] runs that are due.
    pub head: Vec<DueRun>,
    /// The last of them, if more may follow.
    pub horizon: Option<DueRun>,
}

impl Queue {
    pub const HEAD: usize = 16;

    pub fn new(last_rank: Option<i64>, round: Option<i64>, head: Vec<DueRun>) -> Self {
        Self { last_rank, round, horizon: head.get(Self::HEAD - 1).copied(), head }
    }
}

/// These sort in the order in which runs are served.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DueRun {
    pub rank: i64,
    pub id: RunId,
    pub workspace_id: WorkspaceId,
}

impl State {
    /// A state in which nothing is loaded yet.
    pub fn new(workspace_id: WorkspaceId) -> Self {
        Self {
            workspace_id,
            facts: Arc::default(),
            spaces: Rows::default(),
            runs: Rows::default(),
            tasks: Rows::default(),
            requests: Rows::default(),
            revisions: Rows::default(),
            orchestrations: Rows::default(),
            tickets: Rows::default(),
            nodes: Rows::default(),
            changes: Changes::default(),
            trace: None,
            last_id: Uuid::nil(),
        }
    }

    /// Stops unless all of these have been loaded. Name together what is needed together, because
    /// each stop costs one more statement.
    pub fn require(&self, needs: impl IntoIterator<Item = Need>) -> Decided<()> {
        let missing = Vec::from_iter(needs.into_iter().filter(|need| !self.has(need)));
        if missing.is_empty() { Ok(()) } else { Err(Undecided::Missing(missing)) }
    }

    /// A need is also met by the record itself, and nothing is stored yet about one that this decision
    /// has added.
    fn has(&self, need: &Need) -> bool {
        use Need::*;
        self.facts.known.contains(need)
            || match *need {
                Agent(id) => self.facts.agents.contains_key(&id),
                Repo(id) => self.facts.repos.contains_key(&id),
                Space(id) => self.spaces.get(id).is_some(),
                Request(id) => self.requests.get(id).is_some(),
                Orchestration(id) => self.orchestrations.get(id).is_some(),
                Ticket(key) => self.tickets.get(key).is_some(),
                ActiveTurns(id) | OpenPlan(id) | PlanUnderWay(id) => self.spaces.is_new(id),
                Plan(id) | OrchestrationOfPlan(id) => self.revisions.is_new((id, 1)),
                Run(id) => self.runs.get(id).is_some(),
                Task(id) => self.tasks.get(id).is_some(),
                Delegates(id) => self.runs.is_new(id),
                Waits(id, from) => {
                    let wider =
                        self.facts.known.range(Waits(id, FIRST_CALL)..Waits(id, from)).next();
                    wider.is_some() || self.runs.is_new(id)
                }
                Successors(id) => self.runs.get(id).is_some_and(|run| {
                    run.kind.ticket().is_none_or(|key| self.tickets.get(key).is_some())
                }),
                AllTickets(id) => self.orchestrations.get(id).is_some_and(|orchestration| {
                    self.loaded_tickets(id).count() == orchestration.tally.total as usize
                }),
                ActiveRuns(id) | Merges(id) | ReadyTickets(id, _) | PlanSpending(id) => {
                    self.orchestrations.is_new(id)
                }
                Directory | OutsideTool(_) | Revision(..) | ApprovedHosts(_) | PausedRuns
                | PipelineRun(_) | Demand | Queue(_) | Spending => false,
            }
    }

    /// A record that is loaded already, or else the need for it.
    fn found<T>(&self, record: Option<T>, need: Need, name: impl std::fmt::Display) -> Decided<T> {
        match record {
            Some(record) => Ok(record),
            None => self.require([need]).and(Err(Problem::not_found(name).into())),
        }
    }

    /// True if there is anything to store.
    pub fn has_changed(&self) -> bool {
        let Changes { events, entries, approved_hosts, diffs, charges, .. } = &self.changes;
        events.len() + entries.len() + approved_hosts.len() + diffs.len() + charges.len() > 0
            || self.spaces.has_changed()
            || self.runs.has_changed()
            || self.requests.has_changed()
            || self.revisions.has_changed()
            || self.orchestrations.has_changed()
            || self.tickets.has_changed()
            || self.nodes.has_changed()
    }

    pub fn settings(&self) -> &Settings {
        &self.facts.settings
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.facts.now
    }

    pub fn agent(&self, id: AgentId) -> Decided<&Agent> {
        self.found(self.facts.agents.get(&id), Need::Agent(id), id)
    }

    /// Every one of `ids`, in their order.
    pub fn repos(&self, ids: &[RepoId]) -> Decided<Vec<&Repo>> {
        self.require(ids.iter().copied().map(Need::Repo))?;
        ids.iter().map(|id| self.found(self.facts.repos.get(id), Need::Repo(*id), id)).collect()
    }

    pub fn directory(&self) -> Decided<&Directory> {
        self.require([Need::Directory]).map(|()| &self.facts.directory)
    }

    pub fn space(&self, id: SpaceId) -> Decided<Arc<Space>> {
        self.found(self.spaces.get(id), Need::Space(id), id)
    }

    pub fn run(&self, id: RunId) -> Decided<Arc<Run>> {
        self.found(self.runs.get(id), Need::Run(id), id)
    }

    /// Every one of `ids`, in their order.
    pub fn runs_by_id(&self, ids: &[RunId]) -> Decided<Vec<Arc<Run>>> {
        self.require(ids.iter().copied().map(Need::Run))?;
        ids.iter().map(|id| self.run(*id)).collect()
    }

    /// The runs that `need` stands for, which `is_among` tells from the others that are loaded.
    pub(super) fn runs_of(
        &self,
        need: Need,
        is_among: impl Fn(&Run) -> bool,
    ) -> Decided<Vec<Arc<Run>>> {
        self.require([need])?;
        Ok(self.runs.values().filter(|run| is_among(run)).cloned().collect())
    }

    pub fn task(&self, id: RunId) -> Decided<Arc<Task>> {
        self.found(self.tasks.get(id), Need::Task(id), id)
    }

    pub fn request(&self, id: ApprovalId) -> Decided<Arc<Request>> {
        self.found(self.requests.get(id), Need::Request(id), id)
    }

    /// The revision in effect, which is the latest apart from amendments that have not been approved.
    pub fn plan(&self, id: PlanId) -> Decided<Arc<Revision>> {
        let mut revisions = self.revisions.range((id, i32::MIN)..=(id, i32::MAX));
        let latest = revisions.rfind(|(_, revision)| !revision.is_unapplied);
        self.found(latest.map(|(_, revision)| revision.clone()), Need::Plan(id), id)
    }

    /// The given revision, or else the one in effect.
    pub fn revision(&self, id: PlanId, number: Option<i32>) -> Decided<Arc<Revision>> {
        let Some(number) = number else { return self.plan(id) };
        let name = format_args!("revision {number} of {id}");
        self.found(self.revisions.get((id, number)), Need::Revision(id, number), name)
    }

    pub fn orchestration(&self, id: OrchestrationId) -> Decided<Arc<Orchestration>> {
        self.found(self.orchestrations.get(id), Need::Orchestration(id), id)
    }

    pub fn ticket(&self, key: TicketKey) -> Decided<Arc<Ticket>> {
        self.found(self.tickets.get(key), Need::Ticket(key), format_args!("{key:?}"))
    }

    pub(super) fn new_id<Id: From<Uuid>>(&mut self) -> Id {
        self.last_id = Uuid::from_u128(self.last_id.as_u128() + 1);
        self.last_id.into()
    }

    /// Appends an event to a space's log.
    pub fn log(&mut self, space: SpaceId, event: Event) {
        self.changes.events.push((space, event));
    }

    /// Appends an event about a run's progress. Gathering evidence is no part of the conversation.
    pub(super) fn log_progress(&mut self, run: &Run, event: Event) {
        if !matches!(run.kind, Kind::Evidence(_)) {
            self.log(run.space_id, event);
        }
    }
}
