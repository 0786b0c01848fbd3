//! The rows of plans and pipelines, and of the tickets that they compile to.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use naqsha_db::Json;
use naqsha_protocol::{
    api::{
        evidence::Evidence,
        pipelines::PipelineNode,
        plans::{PlanStatus, Violation, Warning},
        runs::Branch,
    },
    id::{AgentId, ApprovalId, OrchestrationId, PipelineRunId, PlanId, RunId, SpaceId, UserId},
    internal::{
        attempt::{Check, Scope},
        code::Commits,
    },
    paths::NamedCi,
    problem::Problem,
};
use serde_json::{Map, Value};

use super::row::{Loadable, incomplete, rows};
use crate::{
    graphs::plan::StepSpec,
    lifecycle::{State, records::*},
};

rows! {
    RevisionRow {
        plan_id: PlanId,
        space_id: SpaceId,
        revision: i32,
        goal: String,
        nodes: Json<Value>,
        violations: Json<Vec<Violation>>,
        warnings: Json<Vec<Warning>>,
        pins: Json<Commits>,
        agent_id: AgentId,
        authors: Vec<UserId>,
        request_id: Option<ApprovalId>,
        revised_at: DateTime<Utc>,
        status: PlanStatus,
        reason: Option<String>,
        branches: Json<Vec<Branch>>,
        revised_by: Option<UserId>,
        is_unapplied: bool,
        amendment: Option<i32>,
        created_by: Option<UserId>,
        changed_at: DateTime<Utc>,
    }

    OrchestrationRow {
        id: OrchestrationId,
        trace: Option<String>,
        phase: Phase,
        ended_at: Option<DateTime<Utc>>,
        total: i32,
        ready: i32,
        settled: i32,
        failed: i32,
        released: i32,
        pipeline_run_id: Option<PipelineRunId>,
        plan_id: Option<PlanId>,
        space_id: Option<SpaceId>,
        agent_id: Option<AgentId>,
        goal: Option<String>,
        pins: Option<Json<Commits>>,
        needs_merge: Option<bool>,
        max_cost: Option<f64>,
        approved_by: Option<UserId>,
        removed: i32,
        named_ci: Json<Vec<NamedCi>>,
    }

    TicketRow {
        orchestration_id: OrchestrationId,
        position: i32,
        key: String,
        kind: TicketWord,
        dependencies: Vec<i32>,
        dependents: Vec<i32>,
        state: TicketState,
        unmet: i32,
        blockers: i32,
        title: String,
        brief: String,
        checks: Json<Vec<Check>>,
        run_id: Option<RunId>,
        summary: Option<String>,
        outputs: Json<Inputs>,
        scope: Json<Scope>,
        needs_review: bool,
        review_id: Option<ApprovalId>,
        evidence: Json<Option<Evidence>>,
        next_try: Json<NextTry>,
    }

    PipelineRunRow {
        id: PipelineRunId,
        name: String,
        input: Json<Map<String, Value>>,
        authors: Vec<UserId>,
        started_by: UserId,
        started_at: DateTime<Utc>,
    }

    NodeRow {
        pipeline_run_id: PipelineRunId,
        position: i32,
        template: Json<PipelineNode>,
        tries: i32,
        run_ids: Vec<RunId>,
        output: Json<Value>,
        error: Option<String>,
    }
}

/// The `kind` column of a ticket.
#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum TicketWord {
    Step,
    Node,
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
