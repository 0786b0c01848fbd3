//! A run: one turn, step, merge, repair or delegation, through all of its attempts.

use chrono::{DateTime, Utc};
use naqsha_protocol::{
    api::{
        plans::Violation,
        runs::{self as api, Branch, Delay, Outcome, RunStatus, Usage},
    },
    id::{AgentId, ClaimId, FactId, PlanId, RunId, SpaceId, UserId},
    internal::code::{Checkpoint, Commits, Lease},
    pool::Pool,
    problem::{Code, Problem},
    tool::{Output, Todo},
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{kind::Kind, steering::Steering};

#[derive(Debug, Clone)]
pub struct Run {
    pub id: RunId,
    pub space_id: SpaceId,
    pub agent_id: AgentId,
    pub kind: Kind,
    pub pool: Pool,
    /// Only [`Run::enter`] changes it.
    state: RunState,
    pub data: RunData,
}

/// What a run has gathered so far, whatever its state.
#[derive(Debug, Clone, Default)]
pub struct RunData {
    /// Its place in its pool's queue. Lower ranks are served first.
    pub rank: i64,
    /// When it last began to wait, in the queue or outside of it.
    pub queued_at: DateTime<Utc>,
    pub claimed_at: Option<DateTime<Utc>>,
    pub attempt: i32,
    /// The attempts whose runner went silent.
    pub losses: i32,
    pub model: Option<String>,
    pub usage: Usage,
    /// In dollars. It is only a part of the whole if `is_unpriced`.
    pub cost: f64,
    pub is_unpriced: bool,
    /// The part of `cost` for calls whose usage never came.
    pub assumed: f64,
    /// Whose spending it counts as.
    pub person_id: Option<UserId>,
    /// The dollars that are set aside for the model call that it is making.
    pub reserved: f64,
    pub checkpoint: Checkpoint,
    pub todos: Vec<Todo>,
    pub proposal: Option<Proposal>,
    /// The number and the result of the last call that the planner carried out, in case the runner
    /// brings it again.
    pub last_answer: Option<(i32, Output)>,
    /// What holds it up from outside. It stays set through the tries that get no further.
    pub delay: Option<Delay>,
    pub steering: Steering,
    /// Its runner has been let run a check, and has not reported the result.
    pub is_checking: bool,
    /// The facts that it was given unasked.
    pub fact_ids: Vec<FactId>,
    /// The name of the runner that holds it, or held it last.
    pub runner: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum RunState {
    /// A turn that waits for the one before it, or a step that waits to get its place back.
    Held,
    Queued,
    Running(Holder),
    Waiting(Wait),
    Ended(End),
}

/// What a run that has no runner waits for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wait {
    /// The end of its requests and its delegates.
    Answers,
    /// A change of the cap that it met at this time.
    Cap { since: DateTime<Utc> },
    /// The time to try again whatever held it up from outside.
    Delay { until: DateTime<Utc> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Holder {
    pub claim_id: ClaimId,
    pub lease_until: DateTime<Utc>,
    /// A person has stopped the run, and its runner has yet to report.
    pub is_stopping: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct End {
    pub at: DateTime<Utc>,
    pub outcome: Outcome,
    pub summary: Option<String>,
    pub error: Option<String>,
    pub result: Commits,
    pub branches: Vec<Branch>,
    /// The claim whose runner reported the end. None if the planner ended the run.
    pub reported_by: Option<ClaimId>,
}

/// What came of a run's last `submit_plan` call.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Proposal {
    Accepted { plan_id: PlanId, revision: i32 },
    Refused { violations: Vec<Violation> },
}

impl Run {
    pub fn new(
        id: RunId,
        (space_id, pool): (SpaceId, Pool),
        agent_id: AgentId,
        kind: Kind,
        state: RunState,
        data: RunData,
    ) -> Self {
        Self { id, space_id, agent_id, kind, pool, state, data }
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }

    /// The one way in which a run's state changes. An illegal change is a fault in a transition, and
    /// fails its input with nothing stored.
    pub fn enter(&mut self, next: RunState) -> Result<(), Problem> {
        use RunState::{Ended, Held, Queued, Running, Waiting};
        let is_legal = match (&self.state, &next) {
            (Ended(_), _) => false,
            (Held | Queued | Running(_) | Waiting { .. }, Ended(_)) => true,
            (Held, next) => matches!(next, Queued),
            (Queued, next) => matches!(next, Running(_)),
            (Running(old), Running(new)) => old.claim_id == new.claim_id,
            (Running(holder), next) => !holder.is_stopping && !matches!(next, Held),
            (Waiting { .. }, next) => !matches!(next, Running(_)),
        };
        if !is_legal {
            let detail = format!("{} cannot go from {:?} to {next:?}", self.id, self.state);
            return Err(Code::Internal.because(detail));
        }
        if !matches!(next, Running(_)) {
            self.data.reserved = 0.0;
        }
        self.state = next;
        Ok(())
    }

    /// Refuses any attempt but the one that holds the run.
    pub fn holder(&self, lease: Lease) -> Result<Holder, Problem> {
        match self.state {
            RunState::Running(holder)
                if self.data.attempt == lease.attempt && holder.claim_id == lease.claim_id =>
            {
                Ok(holder)
            }
            _ => Err(lease.lost()),
        }
    }

    pub fn end(&self) -> Option<&End> {
        match &self.state {
            RunState::Ended(end) => Some(end),
            _ => None,
        }
    }

    pub fn paused_at(&self) -> Option<DateTime<Utc>> {
        match self.state {
            RunState::Waiting(Wait::Cap { since }) => Some(since),
            _ => None,
        }
    }

    pub fn retry_at(&self) -> Option<DateTime<Utc>> {
        match self.state {
            RunState::Waiting(Wait::Delay { until }) => Some(until),
            _ => None,
        }
    }

    pub fn status(&self) -> RunStatus {
        match &self.state {
            RunState::Held | RunState::Queued => RunStatus::Queued,
            RunState::Running(_) => RunStatus::Running,
            RunState::Waiting { .. } => RunStatus::Waiting,
            RunState::Ended(end) => end.outcome.status(),
        }
    }

    /// The plan that it has submitted, with the revision.
    pub fn submitted(&self) -> Option<(PlanId, i32)> {
        match self.data.proposal {
            Some(Proposal::Accepted { plan_id, revision }) => Some((plan_id, revision)),
            Some(Proposal::Refused { .. }) | None => None,
        }
    }

    pub fn cost_usd(&self) -> Option<f64> {
        Some(self.data.cost).filter(|_| !self.data.is_unpriced)
    }

    /// The turns of a space share one transcript, and every other run has its own.
    pub fn transcript_id(&self) -> Uuid {
        if self.kind.is_turn() { self.space_id.into() } else { self.id.into() }
    }

    /// The run that its chain of delegations began with, or else itself.
    pub fn root_id(&self) -> RunId {
        self.kind.delegation().map_or(self.id, |delegation| delegation.root_id)
    }

    /// What an approved host stays approved for: the whole plan, or else the turn and its delegates.
    pub fn work_id(&self) -> Uuid {
        self.kind.orchestration().map_or(self.root_id().into(), Uuid::from)
    }

    /// The edits of its checkpoint that reached none of `branches`.
    pub fn edits_outside(&self, branches: &[Branch]) -> Checkpoint {
        let mut edits = self.data.checkpoint.clone();
        edits.retain(|repo, _| branches.iter().all(|branch| branch.repo_id != *repo));
        edits
    }

    /// The edits that a step's run leaves for another try. Once it is done, its result stands in the
    /// place of its checkpoints, which have been removed.
    pub fn edits_left(&self) -> Checkpoint {
        let mut edits = self.data.checkpoint.clone();
        for (repo, tip) in self.end().iter().flat_map(|end| &end.result) {
            edits.entry(*repo).and_modify(|edits| {
                edits.tip.clone_from(tip);
                edits.conflicts.clear();
            });
        }
        edits
    }

    /// True for a step's run whose agent got as far as calling its work finished. Only then does a check
    /// that passes mean that the step is done.
    pub fn has_finished_its_work(&self) -> bool {
        let has_finished = |end: &End| {
            end.summary.is_some() || matches!(end.outcome, Outcome::Done | Outcome::CheckFailed)
        };
        matches!(self.kind, Kind::Step(_))
            && self.end().is_some_and(has_finished)
            && !self.data.steering.has_unheard()
    }

    /// The run as the API shows it.
    pub fn view(&self) -> api::Run {
        let end = self.end();
        api::Run {
            id: self.id,
            space_id: self.space_id,
            kind: self.kind.shown(),
            agent_id: self.agent_id,
            parent_id: self.kind.delegation().map(|delegation| delegation.parent_id),
            status: self.status(),
            outcome: end.map(|end| end.outcome),
            attempt: self.data.attempt,
            plan_id: self.submitted().map(|(plan, _)| plan),
            cost_usd: self.cost_usd(),
            assumed_usd: self.data.assumed,
            reserved_usd: self.data.reserved,
            model: self.data.model.clone(),
            summary: end.and_then(|end| end.summary.clone()),
            error: end.and_then(|end| end.error.clone()),
            todos: self.data.todos.clone(),
            usage: self.data.usage,
            branches: end.map(|end| end.branches.clone()).unwrap_or_default(),
            delay: self.data.delay.clone().filter(|_| end.is_none()),
            fact_ids: self.data.fact_ids.clone(),
            runner: self.data.runner.clone(),
            waiting: None,
            step: None,
        }
    }
}
