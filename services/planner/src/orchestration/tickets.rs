//! The SQL of tickets.

use std::collections::BTreeMap;

use naqsha_db::{Json, Result, column};
use naqsha_protocol::{
    api::plans::NodeState,
    id::{AgentId, OrchestrationId, PipelineRunId, PlanId, RunId, SpaceId, WorkspaceId},
    internal::attempt::Check,
    problem::{Code, Problem},
};
use sqlx::PgConnection;

use super::{
    board::{Board, Handed, Place},
    ticket::{State, Ticket},
};
use crate::runs::Inputs;

#[derive(sqlx::FromRow)]
pub(super) struct Ready {
    pub orchestration_id: OrchestrationId,
    pub position: i32,
    pub key: String,
    pub title: String,
    pub brief: String,
    pub checks: Json<Vec<Check>>,
    pub dependencies: Vec<i32>,
    /// The run that failed, if this is a retry, or the one that has finished waiting.
    pub run_id: Option<RunId>,
    pub trace: Option<String>,
    /// It has either this, or the four that follow.
    pub pipeline_run_id: Option<PipelineRunId>,
    pub plan_id: Option<PlanId>,
    pub space_id: Option<SpaceId>,
    pub agent_id: Option<AgentId>,
    pub goal: Option<String>,
}

#[derive(sqlx::FromRow)]
pub(super) struct StepResult {
    orchestration_id: OrchestrationId,
    position: i32,
    pub key: String,
    pub summary: Option<String>,
    pub outputs: Json<Inputs>,
}

#[derive(sqlx::FromRow)]
struct Placed {
    orchestration_id: OrchestrationId,
    #[sqlx(flatten)]
    ticket: Ticket,
}

/// Adds these tickets and their dependents to `known`, apart from those that it has.
pub(super) async fn load(
    db: &mut PgConnection,
    places: &[Place],
    known: &mut BTreeMap<Place, Ticket>,
) -> Result<()> {
    if places.is_empty() {
        return Ok(());
    }
    // `OFFSET 0` keeps each lookup a probe of the index, whatever Postgres believes of the table.
    let query = sqlx::query_as(
        "SELECT ticket.* FROM (
             SELECT DISTINCT id, unnest(at || dependents) AS at FROM unnest($1, $2) given (id, at),
                 LATERAL (SELECT dependents FROM tickets WHERE orchestration_id = id AND position = at OFFSET 0) own
         ) wanted, LATERAL (
             SELECT orchestration_id, position, key, dependents, state, unmet, blockers FROM tickets
             WHERE orchestration_id = id AND position = at OFFSET 0
         ) ticket",
    );
    let query = query.bind(column(places, |it| it.0)).bind(column(places, |it| it.1));
    for Placed { orchestration_id, ticket } in query.fetch_all(db).await? {
        known.entry((orchestration_id, ticket.position)).or_insert(ticket);
    }
    Ok(())
}

pub(super) async fn save(
    db: &mut PgConnection,
    boards: &[&Board],
    rows: &[(OrchestrationId, &Ticket, Option<&Handed>)],
) -> Result<()> {
    sqlx::query(
        "WITH boards AS (
             UPDATE orchestrations SET phase = new.phase, ready = new.ready, settled = new.settled,
                 failed = new.failed, released = new.released,
                 ended_at = CASE WHEN new.phase NOT IN ('stepping', 'merging') THEN now() END
             FROM unnest($1, $2, $3, $4, $5, $6) new (id, phase, ready, settled, failed, released)
             WHERE orchestrations.id = new.id
         )
         UPDATE tickets SET state = new.state, unmet = new.unmet, blockers = new.blockers,
             summary = coalesce(new.summary, tickets.summary), outputs = coalesce(new.outputs, tickets.outputs)
         FROM unnest($7, $8, $9, $10, $11, $12, $13) new (id, position, state, unmet, blockers, summary, outputs)
         WHERE orchestration_id = new.id AND tickets.position = new.position",
    )
    .bind(column(boards, |board| board.id))
    .bind(column(boards, |board| board.phase))
    .bind(column(boards, |board| board.tally.ready))
    .bind(column(boards, |board| board.tally.settled))
    .bind(column(boards, |board| board.tally.failed))
    .bind(column(boards, |board| board.tally.released))
    .bind(column(rows, |row| row.0))
    .bind(column(rows, |row| row.1.position))
    .bind(column(rows, |row| row.1.state))
    .bind(column(rows, |row| row.1.unmet))
    .bind(column(rows, |row| row.1.blockers))
    .bind(column(rows, |row| row.2.and_then(|result| result.summary.as_deref())))
    .bind(column(rows, |row| row.2.map(|result| Json(&result.outputs))))
    .execute(db)
    .await?;
    Ok(())
}

/// The ready tickets that fit under the caps, and none in a paused workspace. The orchestration with
/// the fewest tickets out gets the next place, so that a wide one cannot starve a small one.
pub(super) async fn releasable(db: &mut PgConnection, of: WorkspaceId) -> Result<Vec<Ready>> {
    let query = sqlx::query_as(
        "WITH caps AS (SELECT max_steps, max_steps_per_plan FROM workspaces WHERE id = $1 AND NOT is_paused),
         busy AS (
             SELECT id, ready, released, trace, pipeline_run_id, plan_id, space_id, agent_id, goal FROM orchestrations
             WHERE workspace_id = $1 AND phase = 'stepping' AND ready + released > 0
         ),
         free AS (SELECT greatest((SELECT max_steps FROM caps) - sum(released), 0) AS places FROM busy)
         SELECT orchestration_id, position, key, title, brief, checks, dependencies, run_id, trace,
             pipeline_run_id, plan_id, space_id, agent_id, goal
         FROM busy, LATERAL (
             SELECT *, row_number() OVER (ORDER BY position) AS place FROM tickets
             WHERE orchestration_id = busy.id AND state = 'ready' ORDER BY position
             LIMIT least(
                 busy.ready, (SELECT places FROM free),
                 greatest((SELECT max_steps_per_plan FROM caps) - busy.released, 0)
             )
         ) ticket
         WHERE busy.ready > 0 ORDER BY busy.released + place, busy.id LIMIT (SELECT places FROM free)",
    );
    Ok(query.bind(of).fetch_all(db).await?)
}

/// Gives ready tickets their runs and their places.
pub(super) async fn set_released(db: &mut PgConnection, tickets: &[(Place, RunId)]) -> Result<()> {
    sqlx::query(
        "WITH counted AS (
             UPDATE orchestrations SET ready = ready - new.count, released = released + new.count
             FROM (SELECT id, count(*) FROM unnest($1) id GROUP BY id) new WHERE orchestrations.id = new.id
         )
         UPDATE tickets SET state = 'released', run_id = new.run_id
         FROM unnest($1, $2, $3) new (id, position, run_id)
         WHERE orchestration_id = new.id AND tickets.position = new.position",
    )
    .bind(column(tickets, |((id, _), _)| *id))
    .bind(column(tickets, |((_, position), _)| *position))
    .bind(column(tickets, |(_, run)| *run))
    .execute(db)
    .await?;
    Ok(())
}

/// Gives a released ticket another run, and gives its key.
pub(super) async fn set_run(db: &mut PgConnection, place: Place, run: RunId) -> Result<String> {
    let sql = "UPDATE tickets SET run_id = $3 WHERE orchestration_id = $1 AND position = $2 RETURNING key";
    Ok(sqlx::query_scalar(sql).bind(place.0).bind(place.1).bind(run).fetch_one(db).await?)
}

pub(super) async fn results(
    db: &mut PgConnection,
    places: &[Place],
) -> Result<BTreeMap<Place, StepResult>> {
    if places.is_empty() {
        return Ok(BTreeMap::new());
    }
    let query = sqlx::query_as(
        "SELECT ticket.* FROM unnest($1, $2) wanted (id, at), LATERAL (
             SELECT orchestration_id, position, key, summary, outputs FROM tickets
             WHERE orchestration_id = id AND position = at OFFSET 0
         ) ticket",
    );
    let query = query.bind(column(places, |it| it.0)).bind(column(places, |it| it.1));
    let results: Vec<StepResult> = query.fetch_all(db).await?;
    Ok(results.into_iter().map(|it| ((it.orchestration_id, it.position), it)).collect())
}

/// The commits that a ticket starts from, or without one those that the graph ends with.
pub(super) async fn outputs_before(
    db: &mut PgConnection,
    of: OrchestrationId,
    position: Option<i32>,
) -> Result<Vec<Json<Inputs>>> {
    let query = sqlx::query_scalar(
        "SELECT outputs FROM tickets
         WHERE orchestration_id = $1 AND CASE WHEN $2 IS NULL THEN dependents = '{}' ELSE $2 = ANY(dependents) END
         ORDER BY position",
    );
    Ok(query.bind(of).bind(position).fetch_all(db).await?)
}

pub(super) async fn unsettled(db: &mut PgConnection, of: OrchestrationId) -> Result<Vec<Ticket>> {
    let sql = "SELECT position, key, dependents, state, unmet, blockers FROM tickets
        WHERE orchestration_id = $1 AND state IN ('pending', 'ready', 'released', 'parked') ORDER BY position";
    Ok(sqlx::query_as(sql).bind(of).fetch_all(db).await?)
}

/// Their keys and their positions, in order.
pub(super) async fn failed(
    db: &mut PgConnection,
    of: OrchestrationId,
) -> Result<Vec<(String, i32)>> {
    let sql = "SELECT key, position FROM tickets WHERE orchestration_id = $1 AND state = 'failed' ORDER BY position";
    Ok(sqlx::query_as(sql).bind(of).fetch_all(db).await?)
}

/// The position of a ticket that has failed.
pub(super) async fn failed_one(
    db: &mut PgConnection,
    of: OrchestrationId,
    key: &str,
) -> Result<i32> {
    let sql = "SELECT position, state FROM tickets WHERE orchestration_id = $1 AND key = $2";
    match sqlx::query_as(sql).bind(of).bind(key).fetch_optional(db).await? {
        Some((position, State::Failed)) => Ok(position),
        Some(_) => {
            let detail = format!("step {key} has not failed, so it cannot be retried or skipped");
            Err(Code::WrongState.because(detail).into())
        }
        None => Err(Problem::not_found(format_args!("step {key}")).into()),
    }
}

/// In order.
pub async fn states(db: &mut PgConnection, of: OrchestrationId) -> Result<Vec<NodeState>> {
    let sql = "SELECT state FROM tickets WHERE orchestration_id = $1 ORDER BY position";
    let states: Vec<State> = sqlx::query_scalar(sql).bind(of).fetch_all(db).await?;
    Ok(states.into_iter().map(State::shown).collect())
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
