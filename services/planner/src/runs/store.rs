//! The SQL of runs.

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::runs::Usage,
    attempt::Checkpoint,
    id::{AgentId, OrchestrationId, RunId, SpaceId, WorkspaceId},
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
              summary, error, result, branches, agent_id, parent_id, call, root_id, delegated_by, model,
              cost, is_unpriced, reserved, paused_at ",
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
                           prompt, work, trace, state, checkpoint, usage, queued_at, agent_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, clock_timestamp(),
                 (SELECT agent_id FROM spaces WHERE id = $3))",
    )
    .bind(id)
    .bind(owner.workspace_id)
    .bind(owner.space_id)
    .bind(owner.kind)
    .bind(owner.orchestration_id)
    .bind(owner.position)
    .bind(&task.title)
    .bind(&task.prompt)
    .bind(&task.work)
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
             error = $12, branches = $13, last_answer = $14, result = $15, cost = $16,
             reserved = $17, paused_at = $18, is_unpriced = $19,
             ended_at = CASE WHEN $2 = 'ended' THEN now() END,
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
    .bind(&run.result)
    .bind(run.cost)
    .bind(run.reserved)
    .bind(run.paused_at)
    .bind(run.is_unpriced)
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
    let sql = "SELECT title, prompt, work, trace FROM runs WHERE id = $1";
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

/// Makes a run that has just been inserted a delegate.
pub async fn set_parent(
    db: &mut PgConnection,
    id: RunId,
    parent: &Stored,
    call: i32,
    agent: AgentId,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE runs SET parent_id = $2, call = $3, root_id = $4, delegated_by = $5, agent_id = $6 WHERE id = $1",
    );
    let query = query.bind(id).bind(parent.id).bind(call).bind(parent.root_id.unwrap_or(parent.id));
    query
        .bind([&parent.delegated_by[..], &[parent.agent_id]].concat())
        .bind(agent)
        .execute(db)
        .await?;
    Ok(())
}

pub async fn delegates(db: &mut PgConnection, parent: RunId) -> Result<Vec<Stored>> {
    let sql = with_columns!("SELECT", "FROM runs WHERE parent_id = $1 ORDER BY id");
    Ok(sqlx::query_as(sql).bind(parent).fetch_all(db).await?)
}

/// The runs that wait for a cap to be raised.
pub async fn paused(
    db: &mut PgConnection,
    within: WorkspaceId,
    only: Option<OrchestrationId>,
) -> Result<Vec<RunId>> {
    let sql = "SELECT id FROM runs WHERE workspace_id = $1 AND paused_at IS NOT NULL
        AND ($2 IS NULL OR orchestration_id = $2) ORDER BY id";
    Ok(sqlx::query_scalar(sql).bind(within).bind(only).fetch_all(db).await?)
}

/// The usage of an agent's latest finished steps, and the seconds of their last attempts.
pub async fn past_steps(
    db: &mut PgConnection,
    agent: AgentId,
    count: i64,
) -> Result<Vec<(Usage, f64)>> {
    let sql = "SELECT usage, extract(epoch FROM ended_at - claimed_at)::float8 FROM runs
        WHERE agent_id = $1 AND kind = 'step' AND outcome = 'done' ORDER BY id DESC LIMIT $2";
    let rows: Vec<(Json<Usage>, f64)> =
        sqlx::query_as(sql).bind(agent).bind(count).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(Json(usage), seconds)| (usage, seconds)).collect())
}

/// Without their delegates.
pub async fn lock_active_of(
    db: &mut PgConnection,
    space: SpaceId,
    orchestration: OrchestrationId,
) -> Result<Vec<Stored>> {
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        "FROM runs WHERE space_id = $1 AND state <> 'ended' AND orchestration_id = $2
         AND parent_id IS NULL ORDER BY id FOR NO KEY UPDATE"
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
