//! The SQL of runs.

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::runs::Usage,
    attempt::Checkpoint,
    id::{OrchestrationId, RunId, SpaceId, WorkspaceId},
    page::Limit,
    problem::Problem,
};
use sqlx::PgConnection;

use super::{Owner, State, Stored, Task};

macro_rules! with_columns {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            " id, workspace_id, space_id, kind, orchestration_id, position, state, attempt, losses,
              claim_id, stop_requested, checkpoint, todos, usage, proposal, last_answer, outcome,
              summary, error, branches ",
            $after
        )
    };
}
pub(super) use with_columns;

pub async fn insert(
    db: &mut PgConnection,
    owner: Owner,
    task: &Task,
    state: State,
    checkpoint: &Checkpoint,
) -> Result<RunId> {
    let id = RunId::generate();
    // The time is that of the statement, which follows the locks that put turns in order.
    sqlx::query(
        "INSERT INTO runs (id, workspace_id, space_id, kind, orchestration_id, position, title,
                           prompt, inputs, trace, state, checkpoint, usage, queued_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, clock_timestamp())",
    )
    .bind(id)
    .bind(owner.workspace_id)
    .bind(owner.space_id)
    .bind(owner.kind)
    .bind(owner.orchestration_id)
    .bind(owner.position)
    .bind(&task.title)
    .bind(&task.prompt)
    .bind(&task.inputs)
    .bind(&task.trace)
    .bind(state)
    .bind(Json(checkpoint))
    .bind(Json(Usage::default()))
    .execute(db)
    .await?;
    Ok(id)
}

/// Stores all that can change in a locked run, apart from its lease's time.
pub async fn save(db: &mut PgConnection, run: &Stored) -> Result<()> {
    sqlx::query(
        "UPDATE runs SET state = $2, losses = $3, claim_id = $4, stop_requested = $5,
             checkpoint = $6, todos = $7, usage = $8, proposal = $9, outcome = $10, summary = $11,
             error = $12, branches = $13, last_answer = $14,
             queued_at = CASE WHEN $2 = 'queued' THEN now() ELSE queued_at END
         WHERE id = $1",
    )
    .bind(run.id)
    .bind(run.state)
    .bind(run.losses)
    .bind(run.claim_id)
    .bind(run.stop_requested)
    .bind(&run.checkpoint)
    .bind(&run.todos)
    .bind(&run.usage)
    .bind(&run.proposal)
    .bind(run.outcome)
    .bind(&run.summary)
    .bind(&run.error)
    .bind(&run.branches)
    .bind(&run.last_answer)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn get(db: &mut PgConnection, within: WorkspaceId, id: RunId) -> Result<Stored> {
    let sql = with_columns!("SELECT", "FROM runs WHERE workspace_id = $1 AND id = $2");
    let run = sqlx::query_as(sql).bind(within).bind(id).fetch_optional(db).await?;
    Ok(run.ok_or_else(|| Problem::not_found(id))?)
}

pub async fn lock(db: &mut PgConnection, id: RunId) -> Result<Stored> {
    let sql = with_columns!("SELECT", "FROM runs WHERE id = $1 FOR NO KEY UPDATE");
    Ok(sqlx::query_as(sql).bind(id).fetch_one(db).await?)
}

pub async fn owner(db: &mut PgConnection, id: RunId) -> Result<Owner> {
    let sql =
        "SELECT workspace_id, space_id, kind, orchestration_id, position FROM runs WHERE id = $1";
    let owner = sqlx::query_as(sql).bind(id).fetch_optional(db).await?;
    Ok(owner.ok_or_else(|| Problem::not_found(id))?)
}

pub async fn task(db: &mut PgConnection, id: RunId) -> Result<Task> {
    let sql = "SELECT title, prompt, inputs, trace FROM runs WHERE id = $1";
    Ok(sqlx::query_as(sql).bind(id).fetch_one(db).await?)
}

pub async fn active(
    db: &mut PgConnection,
    space: SpaceId,
    after: Option<RunId>,
    limit: Limit,
) -> Result<Vec<Stored>> {
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        "FROM runs WHERE space_id = $1 AND state <> 'ended' AND ($2 IS NULL OR id > $2)
         ORDER BY id LIMIT $3"
    ));
    Ok(query.bind(space).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn lock_active_of(
    db: &mut PgConnection,
    space: SpaceId,
    orchestration: OrchestrationId,
) -> Result<Vec<Stored>> {
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        "FROM runs WHERE space_id = $1 AND state <> 'ended' AND orchestration_id = $2
         ORDER BY id FOR NO KEY UPDATE"
    ));
    Ok(query.bind(space).bind(orchestration).fetch_all(db).await?)
}

pub(super) async fn lock_waiting_turn(
    db: &mut PgConnection,
    space: SpaceId,
) -> Result<Option<Stored>> {
    let sql = with_columns!(
        "SELECT",
        "FROM runs WHERE space_id = $1 AND kind = 'turn' AND state = 'waiting' FOR NO KEY UPDATE"
    );
    Ok(sqlx::query_as(sql).bind(space).fetch_optional(db).await?)
}

pub(super) async fn count_held(db: &mut PgConnection, space: SpaceId) -> Result<i64> {
    let sql = "SELECT count(*) FROM runs WHERE space_id = $1 AND kind = 'turn' AND state = 'held'";
    Ok(sqlx::query_scalar(sql).bind(space).fetch_one(db).await?)
}

pub(super) async fn queue_oldest_held(db: &mut PgConnection, space: SpaceId) -> Result<bool> {
    let queued = sqlx::query(
        "UPDATE runs SET state = 'queued', queued_at = now()
         WHERE id = (
             SELECT id FROM runs WHERE space_id = $1 AND kind = 'turn' AND state = 'held'
             ORDER BY queued_at, id LIMIT 1
         ) AND NOT EXISTS (
             SELECT FROM runs WHERE space_id = $1 AND kind = 'turn'
                 AND state IN ('queued', 'running', 'waiting')
         )",
    )
    .bind(space)
    .execute(db)
    .await?;
    Ok(queued.rows_affected() == 1)
}
