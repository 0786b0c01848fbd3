//! The rows of runs and of their tasks.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use naqsha_db::Json;
use naqsha_protocol::{
    api::runs::{Branch, Delay, Outcome, RunKind, Usage},
    id::{AgentId, ClaimId, FactId, OrchestrationId, PipelineRunId, RunId, SpaceId, UserId},
    internal::code::{Checkpoint, Commits},
    pool::Pool,
    problem::Problem,
    tool::{Output, Todo},
};

use super::row::{Loadable, incomplete, rows};
use crate::lifecycle::{State, records::*};

rows! {
    RunRow {
        id: RunId,
        space_id: SpaceId,
        agent_id: AgentId,
        pool: Pool,
        kind: RunKind,
        orchestration_id: Option<OrchestrationId>,
        position: Option<i32>,
        pipeline_run_id: Option<PipelineRunId>,
        node: Option<i32>,
        parent_id: Option<RunId>,
        call: Option<i32>,
        root_id: Option<RunId>,
        delegated_by: Vec<AgentId>,
        state: StateWord,
        claim_id: Option<ClaimId>,
        lease_until: Option<DateTime<Utc>>,
        stop_requested: bool,
        paused_at: Option<DateTime<Utc>>,
        ended_at: Option<DateTime<Utc>>,
        outcome: Option<Outcome>,
        summary: Option<String>,
        error: Option<String>,
        result: Json<Commits>,
        branches: Json<Vec<Branch>>,
        rank: i64,
        queued_at: DateTime<Utc>,
        claimed_at: Option<DateTime<Utc>>,
        attempt: i32,
        losses: i32,
        model: Option<String>,
        usage: Json<Usage>,
        cost: f64,
        is_unpriced: bool,
        reserved: f64,
        assumed: f64,
        person_id: Option<UserId>,
        checkpoint: Json<Checkpoint>,
        todos: Json<Vec<Todo>>,
        proposal: Json<Option<Proposal>>,
        last_answer: Json<Option<(i32, Output)>>,
        delay: Json<Option<Delay>>,
        retry_at: Option<DateTime<Utc>>,
        steering: Json<Steering>,
        is_checking: bool,
        is_round: bool,
        fact_ids: Json<Vec<FactId>>,
        runner: Option<String>,
        last_entry: Option<i32> = "(SELECT max(entry.position) FROM transcript_entries entry
            WHERE transcript_id = CASE kind WHEN 'turn' THEN space_id ELSE id END)",
    }

    TaskRow {
        id: RunId,
        title: String,
        prompt: String,
        work: Json<Work>,
        trace: Option<String>,
    }
}

/// The `state` column of a run.
#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum StateWord {
    Held,
    Queued,
    Running,
    Waiting,
    Ended,
}

impl RunRow {
    fn kind(&self) -> Option<Kind> {
        let purpose = match (self.orchestration_id, self.position, self.pipeline_run_id) {
            (Some(orchestration), Some(position), _) => {
                Purpose::Step(TicketKey { orchestration, position })
            }
            (Some(orchestration), None, _) => Purpose::Merge(orchestration),
            (None, _, Some(pipeline_run)) => {
                Purpose::Node(NodeKey { pipeline_run, position: self.node? })
            }
            (None, _, None) => Purpose::Conversation,
        };
        Some(match (self.kind, purpose) {
            (RunKind::Turn, _) if self.is_round => Kind::Round(self.orchestration_id),
            (RunKind::Turn, Purpose::Conversation) => Kind::Turn(None),
            (RunKind::Turn, Purpose::Node(node)) => Kind::Turn(Some(node)),
            (RunKind::Step, Purpose::Step(ticket)) => Kind::Step(ticket),
            (RunKind::Merge, Purpose::Merge(plan)) => Kind::Merge(plan),
            (RunKind::Repair, Purpose::Step(ticket)) => Kind::RepairOfStep(ticket),
            (RunKind::Repair, Purpose::Merge(plan)) => Kind::RepairOfMerge(plan),
            (RunKind::Evidence, Purpose::Step(ticket)) => Kind::Evidence(ticket),
            (RunKind::Delegate, purpose) => Kind::Delegate(Delegation {
                parent_id: self.parent_id?,
                call: self.call?,
                root_id: self.root_id?,
                purpose,
                delegated_by: self.delegated_by.clone(),
            }),
            (
                RunKind::Turn
                | RunKind::Step
                | RunKind::Merge
                | RunKind::Repair
                | RunKind::Evidence,
                _,
            ) => return None,
        })
    }

    fn state(&self) -> Option<RunState> {
        Some(match self.state {
            StateWord::Held => RunState::Held,
            StateWord::Queued => RunState::Queued,
            StateWord::Running => RunState::Running(Holder {
                claim_id: self.claim_id?,
                lease_until: self.lease_until?,
                is_stopping: self.stop_requested,
            }),
            StateWord::Waiting => RunState::Waiting(match (self.paused_at, self.retry_at) {
                (Some(since), _) => Wait::Cap { since },
                (None, Some(until)) => Wait::Delay { until },
                (None, None) => Wait::Answers,
            }),
            StateWord::Ended => RunState::Ended(End {
                at: self.ended_at?,
                outcome: self.outcome?,
                summary: self.summary.clone(),
                error: self.error.clone(),
                result: self.result.0.clone(),
                branches: self.branches.0.clone(),
                reported_by: self.claim_id,
            }),
        })
    }
}

impl Loadable for RunRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let (kind, run_state) = self.kind().zip(self.state()).ok_or_else(|| incomplete(self.id))?;
        let data = RunData {
            rank: self.rank,
            queued_at: self.queued_at,
            claimed_at: self.claimed_at,
            attempt: self.attempt,
            losses: self.losses,
            model: self.model,
            usage: self.usage.0,
            cost: self.cost,
            is_unpriced: self.is_unpriced,
            reserved: self.reserved,
            assumed: self.assumed,
            person_id: self.person_id,
            checkpoint: self.checkpoint.0,
            todos: self.todos.0,
            proposal: self.proposal.0,
            last_answer: self.last_answer.0,
            delay: self.delay.0,
            steering: self.steering.0,
            is_checking: self.is_checking,
            fact_ids: self.fact_ids.0,
            runner: self.runner,
        };
        let run =
            Run::new(self.id, (self.space_id, self.pool), self.agent_id, kind, run_state, data);
        let length = self.last_entry.map_or(0, |last| last + 1);
        Arc::make_mut(&mut state.facts).transcripts.insert(run.transcript_id(), length);
        state.runs.load(run.id, run);
        Ok(())
    }
}

impl Loadable for TaskRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self { id, title, prompt, work: Json(work), trace } = self;
        state.tasks.load(id, Task { title, prompt, work, trace });
        Ok(())
    }
}
