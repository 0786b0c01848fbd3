//! The SQL that reads plans for people and agents.

use std::{collections::HashMap, sync::Arc};

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::{
        plans::{NodeState, Plan},
        runs::Usage,
    },
    id::{AgentId, OrchestrationId, PlanId, RunId, SpaceId, WorkspaceId},
};
use sqlx::PgConnection;

use crate::{
    lifecycle::records::{Execution, Revision, StepView, TicketState},
    storage,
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
pub(super) async fn view(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PlanId,
    number: Option<i32>,
) -> Result<Plan> {
    let revision = revision(db, within, id, number).await?;
    let execution = if revision.is_open() { None } else { execution(db, id).await? };
    Ok(revision.view(execution))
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
    type Row = (String, TicketState, Option<RunId>, bool, Option<f64>);
    let query = sqlx::query_as(
        "SELECT key, state, run_id, is_running, cost FROM tickets, LATERAL (
             SELECT count(*) FILTER (WHERE runs.state = 'running' AND id = run_id) > 0 AS is_running,
                    CASE WHEN bool_or(is_unpriced) IS NOT TRUE THEN coalesce(sum(cost), 0) END AS cost
             FROM runs WHERE runs.orchestration_id = $1 AND runs.position = tickets.position
         ) its_runs WHERE orchestration_id = $1",
    );
    let step = |(key, state, run_id, is_running, cost_usd): Row| match state {
        TicketState::Released if is_running => {
            (key, StepView { state: NodeState::Running, run_id, cost_usd })
        }
        state => (key, StepView { state: state.shown(), run_id, cost_usd }),
    };
    let steps = query.bind(id).fetch_all(db).await?.into_iter().map(step).collect();
    Ok(Some(Execution { steps, cost_usd, assumed_usd, reserved_usd, max_cost_usd }))
}

/// By the key of each step that has one, the start of its summary or of its run's error.
pub(super) async fn reports(
    db: &mut PgConnection,
    plan: PlanId,
) -> Result<HashMap<String, String>> {
    let query = sqlx::query_as(
        "SELECT key, left(coalesce(summary, (SELECT error FROM runs WHERE id = run_id), ''), 2000)
         FROM tickets WHERE orchestration_id = (SELECT id FROM orchestrations WHERE plan_id = $1)",
    );
    Ok(query.bind(plan).fetch_all(db).await?.into_iter().collect())
}

pub(super) async fn last_merge(db: &mut PgConnection, plan: PlanId) -> Result<Option<RunId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM runs WHERE orchestration_id = (SELECT id FROM orchestrations WHERE plan_id = $1)
             AND position IS NULL AND kind = 'merge' ORDER BY queued_at DESC LIMIT 1",
    );
    Ok(query.bind(plan).fetch_optional(db).await?)
}

/// The usage of an agent's latest finished steps, and the seconds of their last attempts.
pub(super) async fn past_steps(
    db: &mut PgConnection,
    agent: AgentId,
    count: i64,
) -> Result<Vec<(Usage, f64)>> {
    let sql = "SELECT usage, extract(epoch FROM ended_at - claimed_at)::float8 FROM runs
        WHERE agent_id = $1 AND kind = 'step' AND outcome = 'done' AND assumed = 0 ORDER BY id DESC LIMIT $2";
    let rows: Vec<(Json<Usage>, f64)> =
        sqlx::query_as(sql).bind(agent).bind(count).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(Json(usage), seconds)| (usage, seconds)).collect())
}

/// Newest first.
pub(super) async fn ids(
    db: &mut PgConnection,
    within: WorkspaceId,
    space: Option<SpaceId>,
    after: Option<PlanId>,
    rows: i64,
) -> Result<Vec<PlanId>> {
    let sql = match space {
        Some(_) => {
            "SELECT id FROM plans WHERE workspace_id = $1 AND space_id = $2
             AND ($3::uuid IS NULL OR id < $3) ORDER BY id DESC LIMIT $4"
        }
        None => {
            "SELECT id FROM plans WHERE workspace_id = $1
             AND ($3::uuid IS NULL OR id < $3) ORDER BY id DESC LIMIT $4"
        }
    };
    Ok(sqlx::query_scalar(sql)
        .bind(within)
        .bind(space)
        .bind(after)
        .bind(rows)
        .fetch_all(db)
        .await?)
}
