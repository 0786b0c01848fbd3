//! The SQL that reads plans for people and agents.

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::{
        evidence::Evidence,
        plans::{FailedMerge, NodeState, Plan, PlanStatus},
        runs::{Outcome, Usage},
    },
    id::{AgentId, ApprovalId, FactId, OrchestrationId, PlanId, RunId, SpaceId, WorkspaceId},
    limit,
    text::json_len,
};
use sqlx::PgConnection;

use crate::{
    lifecycle::{
        cap_named_in,
        records::{Execution, Revision, StepView, TicketState},
    },
    runs, storage,
};

/// The given revision, or else the latest.
pub(super) async fn revision(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PlanId,
    number: Option<i32>,
) -> Result<Arc<Revision>> {
    storage::read(db, within, |state| state.revision(id, number)).await
}

/// A revision as the API shows it, with the state of each step if it has been approved.
pub async fn view(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PlanId,
    number: Option<i32>,
) -> Result<Plan> {
    let (policy_checks, revision, amendment) = storage::read(db, within, |state| {
        let amendment = if number.is_none() { state.amendment_view(id)? } else { None };
        let revision = state.revision(id, number)?;
        Ok((state.planned_checks(&revision)?, revision, amendment))
    })
    .await?;
    let execution = if revision.is_open() { None } else { execution(db, id).await? };
    let mut plan = Plan { amendment, policy_checks, ..revision.view(execution) };
    runs::add_pull_requests(db, plan.space_id, runs::Deliverer::Plan(id), &mut plan.branches)
        .await?;
    let has_failed_step = plan.nodes.iter().any(|node| node.state == NodeState::Failed);
    if plan.status == PlanStatus::Paused {
        plan.paused_by = plan.reason.as_deref().map(cap_named_in);
    } else if plan.branches.iter().any(|branch| branch.on_forge.pull_request.is_some()) {
        plan.paused_by = why_round_waits(db, within, id).await?.as_deref().map(cap_named_in);
    } else if plan.status == PlanStatus::Failed && !has_failed_step {
        let merge = last_merge(db, id).await?;
        plan.merge =
            merge.and_then(|(run_id, outcome)| Some(FailedMerge { run_id, outcome: outcome? }));
    }
    if json_len(&plan) > limit::BODY {
        plan.nodes
            .iter_mut()
            .flat_map(|node| &mut node.evidence)
            .for_each(|evidence| evidence.cut(0));
    }
    Ok(plan)
}

/// The notice with which a round on the plan's pull request has stopped at a cap, if one has.
async fn why_round_waits(
    db: &mut PgConnection,
    within: WorkspaceId,
    plan: PlanId,
) -> Result<Option<String>> {
    let query = sqlx::query_scalar(
        r#"SELECT body FROM runs, LATERAL (
               SELECT body FROM events WHERE space_id = runs.space_id AND at <= paused_at
                   AND starts_with(body, '{"type":"notice"') ORDER BY seq DESC LIMIT 1
           ) notice
           WHERE workspace_id = $1 AND paused_at IS NOT NULL
               AND orchestration_id = (SELECT id FROM orchestrations WHERE plan_id = $2)"#,
    );
    Ok(query.bind(within).bind(plan).fetch_optional(db).await?)
}

/// A cost is null if any part of it is unknown.
async fn execution(db: &mut PgConnection, plan: PlanId) -> Result<Option<Execution>> {
    let query = sqlx::query_as(
        "SELECT id, max_cost, cost, assumed, reserved FROM orchestrations, LATERAL (
             SELECT CASE WHEN bool_or(is_unpriced) IS NOT TRUE THEN coalesce(sum(cost), 0) END AS cost,
                    coalesce(sum(assumed), 0) AS assumed, coalesce(sum(reserved), 0) AS reserved
             FROM runs WHERE orchestration_id = orchestrations.id
         ) its_runs WHERE plan_id = $1",
    );
    let found: Option<(OrchestrationId, _, _, _, _)> =
        query.bind(plan).fetch_optional(&mut *db).await?;
    let Some((id, max_cost_usd, cost_usd, assumed_usd, reserved_usd)) = found else {
        return Ok(None);
    };
    let query = sqlx::query_as(
        "SELECT key, state, run_id, review_id, evidence, is_running, outcome, cost FROM tickets, LATERAL (
             SELECT count(*) FILTER (WHERE runs.state = 'running' AND id = run_id) > 0 AS is_running,
                    max(outcome) FILTER (WHERE id = run_id) AS outcome,
                    CASE WHEN bool_or(is_unpriced) IS NOT TRUE THEN coalesce(sum(cost), 0) END AS cost
             FROM runs WHERE runs.orchestration_id = $1 AND runs.position = tickets.position
         ) its_runs WHERE orchestration_id = $1 AND state <> 'removed'",
    );
    let steps = query.bind(id).fetch_all(db).await?.into_iter().map(StepRow::into_view).collect();
    Ok(Some(Execution { steps, cost_usd, assumed_usd, reserved_usd, max_cost_usd }))
}

#[derive(sqlx::FromRow)]
struct StepRow {
    key: String,
    state: TicketState,
    run_id: Option<RunId>,
    review_id: Option<ApprovalId>,
    evidence: Json<Option<Evidence>>,
    is_running: bool,
    outcome: Option<Outcome>,
    cost: Option<f64>,
}

impl StepRow {
    fn into_view(self) -> (String, StepView) {
        let is_running = self.state == TicketState::Released && self.is_running;
        let is_finished = matches!(self.state, TicketState::Done | TicketState::InReview);
        let view = StepView {
            state: if is_running { NodeState::Running } else { self.state.shown() },
            run_id: self.run_id,
            cost_usd: self.cost,
            outcome: self.outcome.filter(|_| self.state == TicketState::Failed),
            review_id: self.review_id,
            evidence: self.evidence.0.filter(|_| is_finished),
        };
        (self.key, view)
    }
}

/// By the key of each step that has one, the start of its summary or of its run's error.
pub(super) async fn reports(
    db: &mut PgConnection,
    plan: PlanId,
) -> Result<HashMap<String, String>> {
    let query = sqlx::query_as(
        "SELECT key, left(coalesce(
             (SELECT error FROM runs WHERE id = run_id AND tickets.state <> 'skipped'), summary, ''
         ), 2000)
         FROM tickets WHERE orchestration_id = (SELECT id FROM orchestrations WHERE plan_id = $1)
             AND state <> 'removed'",
    );
    Ok(query.bind(plan).fetch_all(db).await?.into_iter().collect())
}

pub(super) async fn last_merge(
    db: &mut PgConnection,
    plan: PlanId,
) -> Result<Option<(RunId, Option<Outcome>)>> {
    let query = sqlx::query_as(
        "SELECT id, outcome FROM runs WHERE orchestration_id = (SELECT id FROM orchestrations WHERE plan_id = $1)
             AND position IS NULL AND kind = 'merge' ORDER BY queued_at DESC LIMIT 1",
    );
    Ok(query.bind(plan).fetch_optional(db).await?)
}

/// The usage of the latest steps that an agent had finished by some time, and the seconds of their last attempts.
pub(super) async fn past_steps(
    db: &mut PgConnection,
    agent: AgentId,
    until: Option<DateTime<Utc>>,
    count: i64,
) -> Result<Vec<(Usage, f64)>> {
    let sql = "SELECT usage, extract(epoch FROM ended_at - claimed_at)::float8 FROM runs
        WHERE agent_id = $1 AND kind = 'step' AND outcome = 'done' AND assumed = 0
            AND model IS NOT NULL AND ended_at <= coalesce($3, now())
        ORDER BY id DESC LIMIT $2";
    let rows: Vec<(Json<Usage>, f64)> =
        sqlx::query_as(sql).bind(agent).bind(count).bind(until).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(Json(usage), seconds)| (usage, seconds)).collect())
}

/// The facts of a plan's steps, each with its step's key, and those of the turns that wrote the plan. These
/// are the space's turns between the plan before and the latest revision of this one.
pub(super) async fn facts(
    db: &mut PgConnection,
    plan: &Revision,
) -> Result<Vec<(Option<String>, Json<Vec<FactId>>)>> {
    let query = sqlx::query_as(
        "SELECT key, fact_ids FROM runs LEFT JOIN tickets USING (orchestration_id, position)
         WHERE space_id = $1 AND fact_ids <> '[]' AND CASE
             WHEN key IS NOT NULL THEN orchestration_id = (SELECT id FROM orchestrations WHERE plan_id = $2)
             ELSE runs.kind = 'turn' AND NOT is_round AND queued_at <= $3
                 AND NOT EXISTS (SELECT FROM plans WHERE space_id = $1 AND id > runs.id AND id < $2)
         END ORDER BY id",
    );
    Ok(query.bind(plan.space_id).bind(plan.plan_id).bind(plan.revised_at).fetch_all(db).await?)
}

/// Newest first.
pub(super) async fn latest_of(
    db: &mut PgConnection,
    space: SpaceId,
    most: i64,
) -> Result<Vec<PlanId>> {
    let query =
        sqlx::query_scalar("SELECT id FROM plans WHERE space_id = $1 ORDER BY id DESC LIMIT $2");
    Ok(query.bind(space).bind(most).fetch_all(db).await?)
}
