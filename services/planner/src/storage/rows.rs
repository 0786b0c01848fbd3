//! The rows that the loader reads, and the records that they stand for. A table keeps a record's kind
//! and state in optional columns, and here they become enums that carry their data.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use naqsha_db::Json;
use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        catalog::{Adapter, Agent},
        delivery::{Delivery, GitIdentity},
        evidence::Evidence,
        pipelines::PipelineNode,
        plans::{PlanStatus, Violation, Warning},
        repos::{Environment, Repo},
        runs::{Branch, Delay, Outcome, RunKind, Usage},
    },
    host::Host,
    id::{
        AgentId, ApprovalId, ClaimId, FactId, OrchestrationId, PipelineRunId, PlanId, RepoId,
        RunId, SpaceId, UserId,
    },
    internal::{
        attempt::{Check, Scope},
        code::{Checkpoint, Commits, Heads},
    },
    mode::Mode,
    paths::NamedCi,
    pool::Pool,
    problem::{Code, Problem},
    tool::{Output, Todo},
};
use serde_json::{Map, Value};
use sqlx::{
    Decode, Postgres, Type,
    postgres::{PgHasArrayType, PgTypeInfo},
};
use uuid::Uuid;

use crate::{
    graphs::plan::StepSpec,
    lifecycle::{State, records::*},
};

/// A row that travels as an anonymous Postgres record, so that one statement can return many kinds.
pub trait Row: for<'value> Decode<'value, Postgres> + Type<Postgres> + PgHasArrayType {
    /// The SQL for its fields, each with a comma before it.
    const COLUMNS: &str;
}

/// A row that says where in the state it belongs.
pub trait Loadable: Row {
    fn load(self, state: &mut State) -> Result<(), Problem>;
}

/// Declares rows. A field is the column of that name, unless it is given its own SQL.
macro_rules! rows {
    ($($name:ident { $($field:ident: $type:ty $(= $sql:literal)?,)* })*) => {$(
        #[derive(sqlx::Decode)]
        pub struct $name { $($field: $type,)* }

        impl Row for $name {
            const COLUMNS: &str = concat!($(",", rows!(@column $field $($sql)?)),*);
        }

        impl Type<Postgres> for $name {
            fn type_info() -> PgTypeInfo {
                <(i32,)>::type_info()
            }
        }

        impl PgHasArrayType for $name {
            fn array_type_info() -> PgTypeInfo {
                <(i32,)>::array_type_info()
            }
        }
    )*};
    (@column $field:ident) => { stringify!($field) };
    (@column $field:ident $sql:literal) => { $sql };
}

rows! {
    AgentRow { id: AgentId, name: String, role: Option<String>, adapter: Adapter, model: Option<String>, instructions: Option<String>, is_removed: bool, }
    RepoRow {
        id: RepoId, name: String, url: String, base_branch: Option<String>, setup: Option<String>,
        pool: Option<Pool>, environment: Json<Environment>, delivery: Json<Delivery>,
        setup_hosts: Vec<Host>, is_removed: bool,
    }
    SpaceRow {
        id: SpaceId, agent_id: AgentId, title: String, repo_ids: Vec<RepoId>, pool: Pool,
        unattended: bool, mode: Mode, exit_id: Option<ApprovalId>, authors: Vec<UserId>,
        goal_plan_id: Option<PlanId>, goal: Option<String>, heads: Json<Heads>,
        git_author: Json<Option<GitIdentity>>, has_attachments: bool, created_by: Option<UserId>,
        last_seq: Option<i64> = "(SELECT max(seq) FROM events WHERE space_id = spaces.id)",
    }
    RunRow {
        id: RunId, space_id: SpaceId, agent_id: AgentId, pool: Pool, kind: RunKind,
        orchestration_id: Option<OrchestrationId>, position: Option<i32>,
        pipeline_run_id: Option<PipelineRunId>, node: Option<i32>,
        parent_id: Option<RunId>, call: Option<i32>, root_id: Option<RunId>, delegated_by: Vec<AgentId>,
        state: StateWord, claim_id: Option<ClaimId>, lease_until: Option<DateTime<Utc>>,
        stop_requested: bool, paused_at: Option<DateTime<Utc>>, ended_at: Option<DateTime<Utc>>,
        outcome: Option<Outcome>, summary: Option<String>, error: Option<String>,
        result: Json<Commits>, branches: Json<Vec<Branch>>,
        rank: i64, queued_at: DateTime<Utc>, claimed_at: Option<DateTime<Utc>>, attempt: i32, losses: i32,
        model: Option<String>, usage: Json<Usage>, cost: f64, is_unpriced: bool, reserved: f64,
        assumed: f64, person_id: Option<UserId>,
        checkpoint: Json<Checkpoint>, todos: Json<Vec<Todo>>, proposal: Json<Option<Proposal>>,
        last_answer: Json<Option<(i32, Output)>>, delay: Json<Option<Delay>>, retry_at: Option<DateTime<Utc>>,
        steering: Json<Steering>, is_checking: bool, is_round: bool, fact_ids: Json<Vec<FactId>>,
        runner: Option<String>,
        last_entry: Option<i32> = "(SELECT max(entry.position) FROM transcript_entries entry
            WHERE transcript_id = CASE kind WHEN 'turn' THEN space_id ELSE id END)",
    }
    TaskRow { id: RunId, title: String, prompt: String, work: Json<Work>, trace: Option<String>, }
    RequestRow {
        id: ApprovalId, space_id: SpaceId, run_id: Option<RunId>, call: Option<i32>,
        matter: Json<Matter>, state: Json<ApprovalState>, authors: Vec<UserId>,
    }
    RevisionRow {
        plan_id: PlanId, space_id: SpaceId, revision: i32, goal: String,
        nodes: Json<Value>, violations: Json<Vec<Violation>>, warnings: Json<Vec<Warning>>,
        pins: Json<Commits>, agent_id: AgentId, authors: Vec<UserId>, request_id: Option<ApprovalId>,
        revised_at: DateTime<Utc>, status: PlanStatus, reason: Option<String>, branches: Json<Vec<Branch>>,
        revised_by: Option<UserId>, is_unapplied: bool, amendment: Option<i32>,
        created_by: Option<UserId>, changed_at: DateTime<Utc>,
    }
    OrchestrationRow {
        id: OrchestrationId, trace: Option<String>, phase: Phase, ended_at: Option<DateTime<Utc>>,
        total: i32, ready: i32, settled: i32, failed: i32, released: i32,
        pipeline_run_id: Option<PipelineRunId>, plan_id: Option<PlanId>, space_id: Option<SpaceId>,
        agent_id: Option<AgentId>, goal: Option<String>, pins: Option<Json<Commits>>,
        needs_merge: Option<bool>, max_cost: Option<f64>, approved_by: Option<UserId>,
        removed: i32, named_ci: Json<Vec<NamedCi>>,
    }
    TicketRow {
        orchestration_id: OrchestrationId, position: i32, key: String, kind: TicketWord,
        dependencies: Vec<i32>, dependents: Vec<i32>, state: TicketState, unmet: i32, blockers: i32,
        title: String, brief: String, checks: Json<Vec<Check>>, run_id: Option<RunId>,
        summary: Option<String>, outputs: Json<Inputs>, scope: Json<Scope>, needs_review: bool,
        review_id: Option<ApprovalId>, evidence: Json<Option<Evidence>>, next_try: Json<NextTry>,
    }
    PipelineRunRow {
        id: PipelineRunId, name: String, input: Json<Map<String, Value>>, authors: Vec<UserId>, started_by: UserId,
        started_at: DateTime<Utc>,
    }
    NodeRow {
        pipeline_run_id: PipelineRunId, position: i32, template: Json<PipelineNode>, tries: i32,
        run_ids: Vec<RunId>, output: Json<Value>, error: Option<String>,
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

/// The `kind` column of a ticket.
#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum TicketWord {
    Step,
    Node,
}

fn incomplete(row: impl std::fmt::Display) -> Problem {
    Code::Internal.because(format_args!("{row} lacks a column that its kind or its state needs"))
}

impl From<AgentRow> for Agent {
    fn from(AgentRow { id, name, role, adapter, model, instructions, .. }: AgentRow) -> Self {
        Self { id, name, role, adapter, model, instructions }
    }
}

impl Loadable for AgentRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let facts = Arc::make_mut(&mut state.facts);
        facts.removed.extend(self.is_removed.then(|| Uuid::from(self.id)));
        facts.agents.insert(self.id, self.into());
        Ok(())
    }
}

impl Loadable for RepoRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self {
            id,
            name,
            url,
            base_branch,
            setup,
            pool,
            setup_hosts,
            environment: Json(environment),
            delivery: Json(delivery),
            is_removed,
        } = self;
        let repo = Repo {
            id,
            name,
            url,
            base_branch,
            setup,
            pool,
            environment,
            delivery,
            setup_hosts,
            warning: None,
        };
        let facts = Arc::make_mut(&mut state.facts);
        facts.removed.extend(is_removed.then(|| Uuid::from(id)));
        facts.repos.insert(id, repo);
        Ok(())
    }
}

impl Loadable for SpaceRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self {
            id, agent_id, title, repo_ids, pool, unattended, mode, exit_id, authors, ..
        } = self;
        let (goal, heads) = (self.goal_plan_id.zip(self.goal), self.heads.0);
        let space = Space {
            id,
            agent_id,
            title,
            repo_ids,
            pool,
            unattended,
            mode,
            exit_id,
            authors,
            goal,
            heads,
            created_by: self.created_by,
            has_attachments: self.has_attachments,
            git_author: self.git_author.0,
        };
        state.spaces.load(id, space);
        Arc::make_mut(&mut state.facts).space_logs.insert(id, self.last_seq.unwrap_or(0));
        Ok(())
    }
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

impl Loadable for RequestRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let asker = match (self.run_id, self.call) {
            (Some(run), Some(number)) => Asker::Call(run, number),
            (Some(run), None) if matches!(self.matter.0, Matter::StepReview { .. }) => {
                Asker::Review(run)
            }
            (Some(run), None) => Asker::Exit(run),
            (None, _) => Asker::Plan,
        };
        let Self { id, space_id, matter: Json(matter), authors, .. } = self;
        state
            .requests
            .load(id, Request { id, space_id, asker, matter, state: self.state.0, authors });
        Ok(())
    }
}

impl Loadable for RevisionRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let revision = Revision {
            plan_id: self.plan_id,
            space_id: self.space_id,
            revision: self.revision,
            goal: self.goal,
            nodes: Arc::new(self.nodes.0),
            violations: self.violations.0,
            warnings: self.warnings.0,
            pins: self.pins.0,
            agent_id: self.agent_id,
            authors: self.authors,
            request_id: self.request_id,
            revised_at: self.revised_at,
            status: self.status,
            reason: self.reason,
            branches: self.branches.0,
            created_by: self.created_by,
            changed_at: self.changed_at,
            revised_by: self.revised_by,
            is_unapplied: self.is_unapplied,
            amendment: self.amendment,
        };
        state.revisions.load((self.plan_id, self.revision), revision);
        Ok(())
    }
}

impl Loadable for OrchestrationRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let terms = || {
            Some(Owner::Plan(Arc::new(Terms {
                plan_id: self.plan_id?,
                space_id: self.space_id?,
                agent_id: self.agent_id?,
                goal: self.goal?,
                pins: self.pins?.0,
                needs_merge: self.needs_merge?,
                max_cost: self.max_cost,
                approved_by: self.approved_by,
                named_ci: self.named_ci.0,
            })))
        };
        let owner = self.pipeline_run_id.map(Owner::Pipeline).or_else(terms);
        let owner = owner.ok_or_else(|| incomplete(self.id))?;
        let Self {
            id,
            trace,
            phase,
            ended_at,
            total,
            ready,
            settled,
            failed,
            released,
            removed,
            ..
        } = self;
        let tally = Tally { total, ready, settled, failed, released, removed };
        state.orchestrations.load(id, Orchestration { id, owner, trace, phase, ended_at, tally });
        Ok(())
    }
}

impl Loadable for TicketRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let kind = match self.kind {
            TicketWord::Node => TicketKind::Node,
            TicketWord::Step => TicketKind::Step(Box::new(Step {
                spec: Arc::new(StepSpec {
                    title: self.title,
                    brief: self.brief,
                    checks: self.checks.0,
                    scope: self.scope.0,
                    needs_review: self.needs_review,
                }),
                run_id: self.run_id,
                summary: self.summary,
                outputs: self.outputs.0,
                review_id: self.review_id,
                evidence: self.evidence.0,
                next_try: self.next_try.0,
            })),
        };
        let Self { key, dependencies, dependents, unmet, blockers, position, .. } = self;
        let ticket =
            Ticket { key, kind, dependencies, dependents, state: self.state, unmet, blockers };
        state.tickets.load(TicketKey { orchestration: self.orchestration_id, position }, ticket);
        Ok(())
    }
}

impl Loadable for PipelineRunRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self { id, name, input: Json(input), authors, started_by, started_at } = self;
        let run = PipelineRun { id, name, input, authors, started_by, started_at };
        Arc::make_mut(&mut state.facts).pipeline_runs.insert(id, run);
        Ok(())
    }
}

impl Loadable for NodeRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self { template: Json(template), tries, run_ids, output: Json(output), error, .. } =
            self;
        let key = NodeKey { pipeline_run: self.pipeline_run_id, position: self.position };
        state.nodes.load(key, Node { template, tries, run_ids, output, error });
        Ok(())
    }
}
