//! The SQL of runs.

use naqsha_db::{Json, Result, column};
use naqsha_protocol::{
    api::runs::Usage,
    id::{AgentId, OrchestrationId, RunId, SpaceId, WorkspaceId},
    page::Limit,
    pool::Pool,
    problem::Problem,
};
use sqlx::PgConnection;

use super::{Owner, Stored, Task};

macro_rules! with_columns {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            " id, workspace_id, space_id, kind, orchestration_id, position, state, attempt, losses,
              claim_id, stop_requested, checkpoint, todos, usage, proposal, last_answer, outcome,
              summary, error, result, branches, agent_id, parent_id, call, root_id, delegated_by, model,
              cost, is_unpriced, reserved, paused_at, pipeline_run_id, node, pool ",
            $after
        )
    };
}

/// A run with the length of its own transcript.
#[derive(sqlx::FromRow)]
pub struct Step {
    #[sqlx(flatten)]
    pub run: Stored,
    pub entries: i32,
}

/// Stores all that can change in a locked run, apart from its lease's time.
pub async fn save(db: &mut PgConnection, run: &Stored) -> Result<()> {
    save_all(db, std::slice::from_ref(run)).await
}

pub async fn save_all(db: &mut PgConnection, runs: &[Stored]) -> Result<()> {
    sqlx::query(
        "UPDATE runs SET state = new.state, losses = new.losses, claim_id = new.claim_id,
             stop_requested = new.stop_requested, checkpoint = new.checkpoint, todos = new.todos,
             usage = new.usage, proposal = new.proposal, outcome = new.outcome, summary = new.summary,
             error = new.error, branches = new.branches, last_answer = new.last_answer,
             result = new.result, cost = new.cost, reserved = new.reserved, paused_at = new.paused_at,
             is_unpriced = new.is_unpriced,
             ended_at = CASE WHEN new.state = 'ended' THEN now() END,
             queued_at = CASE WHEN new.state = 'queued' THEN now() ELSE queued_at END
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)
             new (id, state, losses, claim_id, stop_requested, checkpoint, todos, usage, proposal, outcome,
                 summary, error, branches, last_answer, result, cost, reserved, paused_at, is_unpriced)
         WHERE runs.id = new.id",
    )
    .bind(column(runs, |run| run.id))
    .bind(column(runs, |run| run.state))
    .bind(column(runs, |run| run.losses))
    .bind(column(runs, |run| run.claim_id))
    .bind(column(runs, |run| run.stop_requested))
    .bind(column(runs, |run| &run.checkpoint))
    .bind(column(runs, |run| &run.todos))
    .bind(column(runs, |run| &run.usage))
    .bind(column(runs, |run| &run.proposal))
    .bind(column(runs, |run| run.outcome))
    .bind(column(runs, |run| run.summary.as_deref()))
    .bind(column(runs, |run| run.error.as_deref()))
    .bind(column(runs, |run| &run.branches))
    .bind(column(runs, |run| &run.last_answer))
    .bind(column(runs, |run| &run.result))
    .bind(column(runs, |run| run.cost))
    .bind(column(runs, |run| run.reserved))
    .bind(column(runs, |run| run.paused_at))
    .bind(column(runs, |run| run.is_unpriced))
    .execute(db)
    .await?;
    Ok(())
}

/// Those of `ids` that are steps of this workspace.
pub async fn lock_steps(
    db: &mut PgConnection,
    within: WorkspaceId,
    ids: Vec<RunId>,
) -> Result<Vec<Step>> {
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        ", (SELECT coalesce(max(position) + 1, 0) FROM transcript_entries WHERE transcript_id = id) AS entries
         FROM runs WHERE id = ANY($2) AND workspace_id = $1 AND kind = 'step' ORDER BY id FOR NO KEY UPDATE"
    ));
    Ok(query.bind(within).bind(ids).fetch_all(db).await?)
}

/// In the order of `ids`.
pub async fn get_all(db: &mut PgConnection, ids: &[RunId]) -> Result<Vec<Stored>> {
    let sql =
        with_columns!("SELECT", "FROM runs WHERE id = ANY($1) ORDER BY array_position($1, id)");
    Ok(sqlx::query_as(sql).bind(ids).fetch_all(db).await?)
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
        "SELECT workspace_id, space_id, kind, orchestration_id, position, pipeline_run_id, node
        FROM runs WHERE id = $1";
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
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE runs SET parent_id = $2, call = $3, root_id = $4, delegated_by = $5 WHERE id = $1",
    );
    let query = query.bind(id).bind(parent.id).bind(call).bind(parent.root_id.unwrap_or(parent.id));
    query.bind([&parent.delegated_by[..], &[parent.agent_id]].concat()).execute(db).await?;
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

pub(super) async fn queue_oldest_held(
    db: &mut PgConnection,
    space: SpaceId,
) -> Result<Option<(RunId, Pool)>> {
    // The round of one that has had to wait is over.
    let query = sqlx::query_as(
        "UPDATE runs SET state = 'queued', queued_at = now(),
             rank = CASE WHEN queued_at < now() THEN least(rank, 0) ELSE rank END
         WHERE id = (
             SELECT id FROM runs WHERE space_id = $1 AND kind = 'turn' AND state = 'held'
             ORDER BY queued_at, id LIMIT 1
         ) AND NOT EXISTS (
             SELECT FROM runs WHERE space_id = $1 AND kind = 'turn'
                 AND state IN ('queued', 'running', 'waiting')
         ) RETURNING id, pool",
    );
    Ok(query.bind(space).fetch_optional(db).await?)
}
