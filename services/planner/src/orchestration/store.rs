//! The SQL of orchestrations.

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::plans::NodeState,
    id::{AgentId, OrchestrationId, PipelineRunId, PlanId, RunId, WorkspaceId},
    internal::attempt::Commits,
};
use naqsha_telemetry::trace;
use serde_json::json;
use sqlx::PgConnection;

use super::{Board, Orchestration, Step, ticket::State};
use crate::spaces;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, workspace_id, space_id, plan_id, goal, pins, max_cost, needs_merge, trace, phase,
                 agent_id, total, ready, settled, failed, released FROM orchestrations WHERE ",
            $rest
        )
    };
}

/// Whom an orchestration works for.
pub enum Client<'a> {
    Plan(Terms<'a>),
    Pipeline(PipelineRunId),
}

/// What a plan was approved with.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub id: PlanId,
    pub space: &'a spaces::Stored,
    pub agent_id: AgentId,
    pub goal: &'a str,
    pub pins: &'a Commits,
    pub max_cost: Option<f64>,
}

/// A ticket as people and agents see it.
pub struct StepView {
    pub state: NodeState,
    pub run_id: Option<RunId>,
    pub cost: Option<f64>,
}

pub async fn insert(
    db: &mut PgConnection,
    within: WorkspaceId,
    client: Client<'_>,
    steps: &[Step],
) -> Result<()> {
    let mut dependents = vec![Vec::new(); steps.len()];
    for (position, step) in steps.iter().enumerate() {
        step.dependencies.iter().for_each(|on| dependents[*on as usize].push(position));
    }
    let tickets = steps.iter().zip(dependents).enumerate().map(|(n, (step, dependents))| {
        let unmet = step.dependencies.len();
        json!({
            "position": n, "key": step.key, "title": step.title, "brief": step.brief,
            "dependencies": step.dependencies, "dependents": dependents, "unmet": unmet,
            "state": if unmet == 0 { "ready" } else { "pending" },
            "checks": json!(Vec::from_iter(&step.check)).to_string(),
        })
    });
    let (pipeline, plan) = match client {
        Client::Plan(terms) => (None, Some(terms)),
        Client::Pipeline(id) => (Some(id), None),
    };
    sqlx::query(
        "WITH orchestration AS (
             INSERT INTO orchestrations (id, workspace_id, phase, total, ready, trace, pipeline_run_id,
                 plan_id, space_id, needs_merge, goal, pins, max_cost, agent_id)
             VALUES ($1, $2, 'stepping', $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
         )
         INSERT INTO tickets
             (orchestration_id, position, key, title, brief, checks, dependencies, dependents, unmet, state)
         SELECT $1, position, key, title, brief, checks, dependencies, dependents, unmet, state
         FROM json_populate_recordset(NULL::tickets, $3::json)",
    )
    .bind(OrchestrationId::generate())
    .bind(within)
    .bind(Json(tickets.collect::<Vec<_>>()))
    .bind(steps.len() as i32)
    .bind(steps.iter().filter(|step| step.dependencies.is_empty()).count() as i32)
    .bind(trace::current())
    .bind(pipeline)
    .bind(plan.map(|plan| plan.id))
    .bind(plan.map(|plan| plan.space.id))
    .bind(plan.map(|plan| !plan.space.repo_ids.is_empty()))
    .bind(plan.map(|plan| plan.goal))
    .bind(plan.map(|plan| Json(plan.pins)))
    .bind(plan.and_then(|plan| plan.max_cost))
    .bind(plan.map(|plan| plan.agent_id))
    .execute(db)
    .await?;
    Ok(())
}

pub async fn get(db: &mut PgConnection, id: OrchestrationId) -> Result<Orchestration> {
    Ok(sqlx::query_as(select!("id = $1")).bind(id).fetch_one(db).await?)
}

pub(super) async fn get_all(
    db: &mut PgConnection,
    ids: &[OrchestrationId],
) -> Result<Vec<Orchestration>> {
    Ok(sqlx::query_as(select!("id = ANY($1)")).bind(ids).fetch_all(db).await?)
}

pub async fn of_plan(db: &mut PgConnection, plan: PlanId) -> Result<Option<Orchestration>> {
    Ok(sqlx::query_as(select!("plan_id = $1")).bind(plan).fetch_optional(db).await?)
}

pub async fn of_pipeline(db: &mut PgConnection, run: PipelineRunId) -> Result<Board> {
    Ok(sqlx::query_as(select!("pipeline_run_id = $1")).bind(run).fetch_one(db).await?)
}

/// Stores what its board does not.
pub async fn save(db: &mut PgConnection, it: &Orchestration) -> Result<()> {
    let query = sqlx::query("UPDATE orchestrations SET pins = $2, max_cost = $3 WHERE id = $1");
    query.bind(it.board.id).bind(&it.pins).bind(it.max_cost).execute(db).await?;
    Ok(())
}

/// Every ticket, in order.
pub async fn steps(db: &mut PgConnection, of: OrchestrationId) -> Result<Vec<StepView>> {
    let rows: Vec<(State, Option<RunId>, bool, Option<f64>)> = sqlx::query_as(
        "SELECT state, run_id, state = 'released' AND is_running, cost FROM tickets, LATERAL (
             SELECT count(*) FILTER (WHERE runs.state = 'running' AND id = run_id) > 0 AS is_running,
                    CASE WHEN bool_or(is_unpriced) IS NOT TRUE THEN coalesce(sum(cost), 0) END AS cost
             FROM runs WHERE runs.orchestration_id = $1 AND runs.position = tickets.position
         ) its WHERE orchestration_id = $1 ORDER BY position",
    )
    .bind(of)
    .fetch_all(db)
    .await?;
    let view = |(state, run_id, running, cost): (State, _, _, _)| StepView {
        state: if running { NodeState::Running } else { state.shown() },
        run_id,
        cost,
    };
    Ok(rows.into_iter().map(view).collect())
}

/// None if any part of it is unknown.
pub async fn cost(db: &mut PgConnection, of: OrchestrationId) -> Result<Option<f64>> {
    let sql = "SELECT CASE WHEN bool_or(is_unpriced) IS NOT TRUE THEN coalesce(sum(cost), 0) END FROM runs
        WHERE orchestration_id = $1";
    Ok(sqlx::query_scalar(sql).bind(of).fetch_one(db).await?)
}

pub async fn last_merge(db: &mut PgConnection, plan: PlanId) -> Result<Option<RunId>> {
    let sql = "SELECT r.id FROM orchestrations o JOIN runs r ON orchestration_id = o.id
        WHERE plan_id = $1 AND position IS NULL AND kind = 'merge' ORDER BY queued_at DESC LIMIT 1";
    Ok(sqlx::query_scalar(sql).bind(plan).fetch_optional(db).await?)
}

/// For every ticket in order, the start of its summary or of its run's error.
pub async fn reports(db: &mut PgConnection, plan: PlanId) -> Result<Vec<Option<String>>> {
    let query = sqlx::query_scalar(
        "SELECT left(coalesce(t.summary, r.error), 2000)
         FROM orchestrations o
         JOIN tickets t ON t.orchestration_id = o.id
         LEFT JOIN runs r ON r.id = t.run_id
         WHERE o.plan_id = $1 ORDER BY t.position",
    );
    Ok(query.bind(plan).fetch_all(db).await?)
}
