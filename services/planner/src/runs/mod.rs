//! Runs: their queue, their leases and their transcripts. A run knows only who owns it. What its
//! ending means for a ticket or a plan is decided above.

pub mod lease;
pub mod store;
pub mod transcript;
mod turns;

use std::collections::BTreeMap;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        plans::Violation,
        runs::{
            ActiveRun, Branch, GetRun, ListActiveRuns, Outcome, Run, RunKind, RunStatus, Usage,
        },
    },
    attempt::{Checkpoint, Ending},
    event::Event,
    id::{ClaimId, OrchestrationId, PlanId, RepoId, RunId, SpaceId, WorkspaceId},
    limit,
    page::Page,
    text::clip,
    tool::{Output, Todo},
};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

pub use self::turns::{add_turn, dispatch, post, send};
use crate::{requests, spaces};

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
    pub inputs: Json<Inputs>,
    pub trace: Option<String>,
}

/// Whose run it is. It never changes either, so it can be read before any lock is taken.
#[derive(Debug, Clone, Copy, sqlx::FromRow)]
pub struct Owner {
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub kind: RunKind,
    pub orchestration_id: Option<OrchestrationId>,
    pub position: Option<i32>,
}

#[derive(sqlx::FromRow)]
pub struct Stored {
    pub id: RunId,
    #[sqlx(flatten)]
    pub owner: Owner,
    pub state: State,
    pub attempt: i32,
    pub losses: i32,
    pub claim_id: Option<ClaimId>,
    pub stop_requested: bool,
    pub checkpoint: Json<Checkpoint>,
    pub todos: Json<Vec<Todo>>,
    pub usage: Json<Usage>,
    pub proposal: Json<Option<Proposal>>,
    pub last_answer: Json<Option<(i32, Output)>>,
    pub outcome: Option<Outcome>,
    pub summary: Option<String>,
    pub error: Option<String>,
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

    pub fn into_reply(self) -> Run {
        Run {
            id: self.id,
            space_id: self.owner.space_id,
            kind: self.owner.kind,
            status: self.status(),
            outcome: self.outcome,
            attempt: self.attempt,
            plan_id: self.submitted_plan(),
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

/// Ends a locked run. After a turn, whose space must be locked too, the next one is queued.
pub async fn end(commit: &mut Commit, run: &mut Stored, ending: &Ending) -> Result<()> {
    let clipped = |text: &Option<String>| text.as_deref().map(|text| clip(text, limit::SUMMARY));
    if run.state == State::Waiting {
        requests::withdraw_waits(commit, run.id).await?;
    }
    run.state = State::Ended;
    run.outcome = Some(ending.outcome);
    (run.summary, run.error) = (clipped(&ending.summary), clipped(&ending.error));
    store::save(commit, run).await?;
    let finished = Event::RunFinished {
        run_id: run.id,
        status: run.status(),
        outcome: ending.outcome,
        error: run.error.clone(),
        usage: run.usage.0,
        branches: run.branches.0.clone(),
    };
    commit.log(run.owner.space_id, finished);
    if run.owner.kind == RunKind::Turn {
        turns::queue_next(commit, run.owner.space_id).await?;
    }
    Ok(())
}

/// Hands a locked run to the next free runner.
pub async fn queue(commit: &mut Commit, run: &mut Stored) -> Result<()> {
    (run.state, run.claim_id) = (State::Queued, None);
    commit.hint();
    store::save(commit, run).await
}

/// Asks the runner that holds a locked run to stop it. Its lease is not extended from now on.
pub async fn interrupt(commit: &mut Commit, run: &mut Stored) -> Result<()> {
    run.stop_requested = true;
    commit.interrupt(run.id);
    store::save(commit, run).await
}
