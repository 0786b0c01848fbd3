//! The SQL of orchestrations and tickets.

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::plans::NodeState,
    attempt::{Check, Commits},
    id::{OrchestrationId, PlanId, RunId, WorkspaceId},
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

use super::{
    Blueprint, Orchestration,
    ticket::{State, Ticket},
};
use crate::{runs::Inputs, spaces};

macro_rules! select {
    (orchestrations $rest:literal) => {
        concat!(
            "SELECT id, workspace_id, space_id, plan_id, goal, pins, max_cost, needs_merge, phase, total,
                    settled, failed, released FROM orchestrations ",
            $rest
        )
    };
    (tickets $rest:literal) => {
        concat!(
            "SELECT position, key, dependents, state, unmet, blockers FROM tickets
             WHERE orchestration_id = $1 ",
            $rest
        )
    };
}

#[derive(sqlx::FromRow)]
pub(super) struct ReadyTicket {
    pub orchestration_id: OrchestrationId,
    pub position: i32,
    pub key: String,
    pub title: String,
    pub brief: String,
    pub checks: Json<Vec<Check>>,
    /// The run that failed, if this is a retry, or the one that has finished waiting.
    pub run_id: Option<RunId>,
}

#[derive(sqlx::FromRow)]
pub(super) struct StepResult {
    pub key: String,
    pub summary: Option<String>,
    pub outputs: Json<Inputs>,
}

/// A ticket as people and agents see it.
pub struct StepView {
    pub state: NodeState,
    pub run_id: Option<RunId>,
    pub cost: Option<f64>,
}

pub async fn insert(
    db: &mut PgConnection,
    space: &spaces::Stored,
    plan: PlanId,
    blueprint: &Blueprint,
    pins: &Commits,
    max_cost: Option<f64>,
) -> Result<()> {
    let mut dependents = vec![Vec::new(); blueprint.steps.len()];
    for (position, step) in blueprint.steps.iter().enumerate() {
        step.dependencies.iter().for_each(|on| dependents[*on as usize].push(position));
    }
    let tickets =
        blueprint.steps.iter().zip(dependents).enumerate().map(|(n, (step, dependents))| {
            json!({
                "position": n, "key": step.key, "title": step.title, "brief": step.brief,
                "dependencies": step.dependencies, "dependents": dependents,
                "checks": json!(Vec::from_iter(&step.check)).to_string(),
            })
        });
    sqlx::query(
        "WITH orchestration AS (
             INSERT INTO orchestrations
                 (id, workspace_id, space_id, plan_id, goal, pins, needs_merge, phase, total, max_cost)
             VALUES ($1, $2, $3, $4, $5, $6, $7, 'stepping', json_array_length($8::json), $9)
         )
         INSERT INTO tickets
             (orchestration_id, position, key, title, brief, checks, dependencies, dependents, unmet, state)
         SELECT $1, position, key, title, brief, checks, dependencies, dependents, cardinality(dependencies),
                CASE WHEN cardinality(dependencies) = 0 THEN 'ready' ELSE 'pending' END
         FROM json_populate_recordset(NULL::tickets, $8::json)",
    )
    .bind(OrchestrationId::generate())
    .bind(space.workspace_id)
    .bind(space.id)
    .bind(plan)
    .bind(&blueprint.goal)
    .bind(Json(pins))
    .bind(!space.repo_ids.is_empty())
    .bind(Json(tickets.collect::<Vec<_>>()))
    .bind(max_cost)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn get(db: &mut PgConnection, id: OrchestrationId) -> Result<Orchestration> {
    Ok(sqlx::query_as(select!(orchestrations "WHERE id = $1")).bind(id).fetch_one(db).await?)
}

pub async fn of_plan(db: &mut PgConnection, plan: PlanId) -> Result<Option<Orchestration>> {
    let query = sqlx::query_as(select!(orchestrations "WHERE plan_id = $1"));
    Ok(query.bind(plan).fetch_optional(db).await?)
}

pub async fn save(db: &mut PgConnection, orchestration: &Orchestration) -> Result<()> {
    sqlx::query(
        "UPDATE orchestrations SET pins = $2, phase = $3, settled = $4, failed = $5, released = $6,
             max_cost = $7
         WHERE id = $1",
    )
    .bind(orchestration.id)
    .bind(&orchestration.pins)
    .bind(orchestration.phase)
    .bind(orchestration.tally.settled)
    .bind(orchestration.tally.failed)
    .bind(orchestration.tally.released)
    .bind(orchestration.max_cost)
    .execute(db)
    .await?;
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

/// The checks of the steps that are done, each once.
pub(super) async fn passed_checks(
    db: &mut PgConnection,
    of: OrchestrationId,
) -> Result<Vec<Check>> {
    let sql = "SELECT checks FROM tickets WHERE orchestration_id = $1 AND state = 'done'
        GROUP BY checks ORDER BY min(position)";
    let checks: Vec<Json<Vec<Check>>> = sqlx::query_scalar(sql).bind(of).fetch_all(db).await?;
    Ok(checks.into_iter().flat_map(|Json(checks)| checks).collect())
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

/// The ready tickets that fit under the caps. The plan with the fewest steps out gets the next
/// place, so that a wide plan cannot starve a small one.
pub(super) async fn releasable(db: &mut PgConnection, of: WorkspaceId) -> Result<Vec<ReadyTicket>> {
    let query = sqlx::query_as(
        "WITH caps AS (
             SELECT caps.* FROM workspaces, json_to_record(settings::json)
                 caps (max_parallel_steps integer, max_parallel_steps_per_plan integer)
             WHERE id = $1
         ),
         busy AS (SELECT id, released FROM orchestrations WHERE workspace_id = $1 AND phase = 'stepping')
         SELECT orchestration_id, position, key, title, brief, checks, run_id
         FROM busy, LATERAL (
             SELECT *, row_number() OVER (ORDER BY position) AS place FROM tickets
             WHERE orchestration_id = busy.id AND state = 'ready' ORDER BY position
             LIMIT greatest((SELECT max_parallel_steps_per_plan FROM caps) - busy.released, 0)
         ) ready
         ORDER BY busy.released + place, busy.id
         LIMIT greatest((SELECT max_parallel_steps FROM caps) - (SELECT sum(released) FROM busy), 0)",
    );
    Ok(query.bind(of).fetch_all(db).await?)
}

pub(super) async fn tickets(
    db: &mut PgConnection,
    of: OrchestrationId,
    positions: Vec<i32>,
) -> Result<Vec<Ticket>> {
    let query = sqlx::query_as(select!(tickets "AND position = ANY($2) ORDER BY position"));
    Ok(query.bind(of).bind(positions).fetch_all(db).await?)
}

pub(super) async fn unsettled_tickets(
    db: &mut PgConnection,
    of: OrchestrationId,
) -> Result<Vec<Ticket>> {
    let sql = select!(tickets "AND state IN ('pending', 'ready', 'released', 'parked') ORDER BY position");
    Ok(sqlx::query_as(sql).bind(of).fetch_all(db).await?)
}

pub(super) async fn ticket_by_key(
    db: &mut PgConnection,
    of: OrchestrationId,
    key: &str,
) -> Result<Ticket> {
    let query = sqlx::query_as(select!(tickets "AND key = $2")).bind(of).bind(key);
    let ticket = query.fetch_optional(db).await?;
    Ok(ticket.ok_or_else(|| Problem::not_found(format_args!("step {key}")))?)
}

pub(super) async fn failed_keys(db: &mut PgConnection, of: OrchestrationId) -> Result<Vec<String>> {
    let sql = "SELECT key FROM tickets WHERE orchestration_id = $1 AND state = 'failed' ORDER BY position";
    Ok(sqlx::query_scalar(sql).bind(of).fetch_all(db).await?)
}

pub(super) async fn save_tickets(
    db: &mut PgConnection,
    of: OrchestrationId,
    tickets: &[Ticket],
) -> Result<()> {
    let column = |field: fn(&Ticket) -> i32| tickets.iter().map(field).collect::<Vec<_>>();
    sqlx::query(
        "UPDATE tickets SET state = new.state, unmet = new.unmet, blockers = new.blockers
         FROM unnest($2, $3, $4, $5) new (position, state, unmet, blockers)
         WHERE orchestration_id = $1 AND tickets.position = new.position",
    )
    .bind(of)
    .bind(column(|ticket| ticket.position))
    .bind(tickets.iter().map(|ticket| ticket.state).collect::<Vec<_>>())
    .bind(column(|ticket| ticket.unmet))
    .bind(column(|ticket| ticket.blockers))
    .execute(db)
    .await?;
    Ok(())
}

/// Gives the ticket's key.
pub(super) async fn set_released(
    db: &mut PgConnection,
    of: OrchestrationId,
    position: i32,
    run: RunId,
) -> Result<String> {
    let query = sqlx::query_scalar(
        "UPDATE tickets SET state = 'released', run_id = $3
         WHERE orchestration_id = $1 AND position = $2 RETURNING key",
    );
    Ok(query.bind(of).bind(position).bind(run).fetch_one(db).await?)
}

pub(super) async fn set_result(
    db: &mut PgConnection,
    of: OrchestrationId,
    position: i32,
    summary: Option<&str>,
    outputs: &Inputs,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE tickets SET summary = $3, outputs = $4 WHERE orchestration_id = $1 AND position = $2",
    );
    query.bind(of).bind(position).bind(summary).bind(Json(outputs)).execute(db).await?;
    Ok(())
}

pub(super) async fn dependency_results(
    db: &mut PgConnection,
    of: OrchestrationId,
    position: i32,
) -> Result<Vec<StepResult>> {
    let query = sqlx::query_as(
        "SELECT key, summary, outputs FROM tickets
         WHERE orchestration_id = $1 AND position = ANY(
             (SELECT dependencies FROM tickets WHERE orchestration_id = $1 AND position = $2)::int[]
         )
         ORDER BY position",
    );
    Ok(query.bind(of).bind(position).fetch_all(db).await?)
}

pub(super) async fn sink_results(
    db: &mut PgConnection,
    of: OrchestrationId,
) -> Result<Vec<StepResult>> {
    let query = sqlx::query_as(
        "SELECT key, NULL::text AS summary, outputs FROM tickets
         WHERE orchestration_id = $1 AND dependents = '{}' ORDER BY position",
    );
    Ok(query.bind(of).fetch_all(db).await?)
}
