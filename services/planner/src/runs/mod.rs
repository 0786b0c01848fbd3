//! Runs: their queue, their leases and their transcripts. A run knows only who owns it. What its
//! ending means for a ticket or a plan is decided above.

pub mod diffs;
pub mod lease;
pub mod queue;
pub mod store;
pub mod transcript;
mod transitions;
mod turns;

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        plans::Violation,
        runs::{
            ActiveRun, Branch, GetRun, ListActiveRuns, Outcome, Run, RunKind, RunStatus, Usage,
        },
    },
    id::{
        AgentId, ClaimId, OrchestrationId, PipelineRunId, PlanId, RepoId, RunId, SpaceId,
        WorkspaceId,
    },
    internal::attempt::{Check, Checkpoint, Commits},
    page::Page,
    pool::Pool,
    tool::{Output, Todo},
};
use naqsha_telemetry::trace;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

pub use self::{
    queue::{New, Urgency},
    transitions::{close, end, interrupt, may_wake, queue, stop, stop_asking},
    turns::{add_turn, dispatch, post, post_for_pipeline, send},
};
use crate::spaces;

/// The length of a commit subject, in characters.
const TITLE_LENGTH: usize = 72;

/// For each repository, commits to be merged in order.
pub type Inputs = BTreeMap<RepoId, Vec<String>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum State {
    /// A turn that waits for the one before it, or a step that waits to get its place back.
    Held,
    Queued,
    Running,
    Waiting,
    Ended,
}

/// What a run is asked to do. It never changes.
#[derive(sqlx::FromRow)]
pub struct Task {
    pub title: String,
    pub prompt: String,
    pub work: Json<Work>,
    pub trace: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// What it starts from, if not its plan's pins or its space's heads.
    pub starts: Commits,
    pub inputs: Inputs,
    pub checks: Vec<Check>,
    /// For a repair: the run that met the conflict.
    pub repairs: Option<RunId>,
    /// It has had its one repair.
    pub is_repaired: bool,
    /// The only agents that it may delegate to, if it works for a team.
    pub team: Option<Vec<AgentId>>,
}

impl Task {
    /// Its title is the start of `about`.
    pub fn new(about: &str, prompt: String) -> Self {
        let title = about.trim().chars().take_while(|c| *c != '\n').take(TITLE_LENGTH).collect();
        Self { title, prompt, work: Json(Work::default()), trace: trace::current() }
    }
}

/// Whose run it is. It never changes either, so it can be read before any lock is taken.
#[derive(Debug, Clone, Copy, sqlx::FromRow)]
pub struct Owner {
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub kind: RunKind,
    pub orchestration_id: Option<OrchestrationId>,
    pub position: Option<i32>,
    /// For a turn that a pipeline has asked for, and for its delegates. It is otherwise like any turn.
    pub pipeline_run_id: Option<PipelineRunId>,
    pub node: Option<i32>,
}

impl Owner {
    /// For a run that belongs to its space alone.
    pub fn new(workspace_id: WorkspaceId, space_id: SpaceId, kind: RunKind) -> Self {
        let (orchestration_id, position, pipeline_run_id, node) = Default::default();
        Self { workspace_id, space_id, kind, orchestration_id, position, pipeline_run_id, node }
    }

    /// The node of a pipeline that waits for the run.
    pub fn awaited_by(self) -> Option<(PipelineRunId, i32)> {
        self.pipeline_run_id.zip(self.node).filter(|_| self.kind == RunKind::Turn)
    }

    /// The ticket whose place under the caps the run holds.
    pub fn ticket(self) -> Option<i32> {
        self.position.filter(|_| self.kind != RunKind::Delegate)
    }

    /// True for a turn and its delegates. Other runs keep the mode that their approval gave them.
    pub fn follows_mode(self) -> bool {
        self.orchestration_id.is_none()
    }
}

#[derive(sqlx::FromRow)]
pub struct Stored {
    pub id: RunId,
    #[sqlx(flatten)]
    pub owner: Owner,
    pub agent_id: AgentId,
    pub parent_id: Option<RunId>,
    /// The number of the parent's call that started it.
    pub call: Option<i32>,
    pub root_id: Option<RunId>,
    /// The agents that wait for it, the outermost first.
    pub delegated_by: Vec<AgentId>,
    pub pool: Pool,
    pub state: State,
    pub attempt: i32,
    pub losses: i32,
    pub claim_id: Option<ClaimId>,
    pub stop_requested: bool,
    pub checkpoint: Json<Checkpoint>,
    pub todos: Json<Vec<Todo>>,
    pub usage: Json<Usage>,
    pub model: Option<String>,
    pub cost: f64,
    /// True once the cost of any of its calls was unknown.
    pub is_unpriced: bool,
    /// For the model call that it is making.
    pub reserved: f64,
    pub paused_at: Option<DateTime<Utc>>,
    pub proposal: Json<Option<Proposal>>,
    pub last_answer: Json<Option<(i32, Output)>>,
    pub outcome: Option<Outcome>,
    pub summary: Option<String>,
    pub error: Option<String>,
    pub result: Json<Commits>,
    pub branches: Json<Vec<Branch>>,
}

/// What came of a run's last `submit_plan` call.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Proposal {
    Accepted { plan_id: PlanId, revision: i32 },
    Refused { violations: Vec<Violation> },
}

impl Stored {
    pub fn status(&self) -> RunStatus {
        match (self.outcome, self.state) {
            (Some(outcome), _) => outcome.status(),
            (None, State::Running) => RunStatus::Running,
            (None, State::Waiting) => RunStatus::Waiting,
            (None, State::Held | State::Queued | State::Ended) => RunStatus::Queued,
        }
    }

    pub fn submitted_plan(&self) -> Option<PlanId> {
        match self.proposal.0 {
            Some(Proposal::Accepted { plan_id, .. }) => Some(plan_id),
            Some(Proposal::Refused { .. }) | None => None,
        }
    }

    fn cost_usd(&self) -> Option<f64> {
        Some(self.cost).filter(|_| !self.is_unpriced)
    }

    pub fn into_reply(self) -> Run {
        Run {
            id: self.id,
            space_id: self.owner.space_id,
            kind: self.owner.kind,
            agent_id: self.agent_id,
            parent_id: self.parent_id,
            status: self.status(),
            outcome: self.outcome,
            attempt: self.attempt,
            plan_id: self.submitted_plan(),
            cost_usd: self.cost_usd(),
            summary: self.summary,
            error: self.error,
            todos: self.todos.0,
            usage: self.usage.0,
            branches: self.branches.0,
        }
    }
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetRun) -> Result<Run> {
    Ok(store::get(db, caller.workspace_id, request.run_id).await?.into_reply())
}

pub async fn list_active(
    db: &mut PgConnection,
    caller: &Caller,
    ListActiveRuns { space_id, limit, after }: ListActiveRuns,
) -> Result<Page<ActiveRun, RunId>> {
    let space = spaces::store::get(db, caller.workspace_id, space_id).await?;
    let runs = store::active(db, space.id, after, limit).await?.into_iter().map(|run| ActiveRun {
        id: run.id,
        kind: run.owner.kind,
        status: run.status(),
        attempt: run.attempt,
    });
    Ok(Page::of(runs, limit, |run| run.id))
}
