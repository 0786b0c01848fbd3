//! The SQL of spaces and their logs.

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result};
use naqsha_protocol::{
    event::{Event, Logged},
    id::{PlanId, RepoId, SpaceId, WorkspaceId},
    internal::attempt::Heads,
    limit,
    page::Limit,
    pool::Pool,
    problem::Problem,
};
use sqlx::PgConnection;

use super::Stored;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, workspace_id, agent_id, title, mode, exit_id, authors, goal, goal_plan_id,
                 repo_ids, unattended, created_at,
                 (SELECT adapter FROM agents WHERE agents.id = coalesce((
                     SELECT agent_id FROM runs WHERE space_id = spaces.id AND kind = 'turn'
                         AND state IN ('queued', 'running', 'waiting')
                 ), agent_id)) AS adapter
             FROM spaces WHERE workspace_id = $1 AND ",
            $rest
        )
    };
}

/// Gives the time of its creation.
pub(super) async fn insert(
    db: &mut PgConnection,
    space: &Stored,
    pool: &Pool,
) -> Result<DateTime<Utc>> {
    let query = sqlx::query_scalar(
        "INSERT INTO spaces (id, workspace_id, agent_id, title, mode, repo_ids, heads, unattended, pool)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING created_at",
    )
    .bind(space.id)
    .bind(space.workspace_id)
    .bind(space.agent_id)
    .bind(&space.title)
    .bind(space.mode)
    .bind(&space.repo_ids)
    .bind(Json(Heads::default()))
    .bind(space.unattended)
    .bind(pool);
    Ok(query.fetch_one(db).await?)
}

pub async fn get(db: &mut PgConnection, within: WorkspaceId, id: SpaceId) -> Result<Stored> {
    one(db, select!("id = $2"), within, id).await
}

/// Holds the space's mode, heads, turns and plans still until the commit.
pub async fn lock(db: &mut PgConnection, within: WorkspaceId, id: SpaceId) -> Result<Stored> {
    one(db, select!("id = $2 FOR NO KEY UPDATE"), within, id).await
}

async fn one(
    db: &mut PgConnection,
    sql: &'static str,
    within: WorkspaceId,
    id: SpaceId,
) -> Result<Stored> {
    let space = sqlx::query_as(sql).bind(within).bind(id).fetch_optional(db).await?;
    Ok(space.ok_or_else(|| Problem::not_found(id))?)
}

pub(super) async fn list(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: Option<SpaceId>,
    limit: Limit,
) -> Result<Vec<Stored>> {
    let sql = select!("NOT unattended AND ($2 IS NULL OR id < $2) ORDER BY id DESC LIMIT $3");
    Ok(sqlx::query_as(sql).bind(within).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn save(db: &mut PgConnection, space: &Stored) -> Result<()> {
    let query =
        sqlx::query("UPDATE spaces SET mode = $2, exit_id = $3, authors = $4 WHERE id = $1");
    query
        .bind(space.id)
        .bind(space.mode)
        .bind(space.exit_id)
        .bind(&space.authors)
        .execute(db)
        .await?;
    Ok(())
}

pub(super) async fn follow_pools(
    db: &mut PgConnection,
    within: WorkspaceId,
    changed: RepoId,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE spaces SET pool = coalesce((
             SELECT pool FROM repos WHERE id = ANY(repo_ids) AND pool IS NOT NULL
             ORDER BY array_position(repo_ids, id) LIMIT 1
         ), $3) WHERE workspace_id = $1 AND $2 = ANY(repo_ids)",
    );
    query.bind(within).bind(changed).bind(Pool::default()).execute(db).await?;
    Ok(())
}

pub async fn set_goal(db: &mut PgConnection, id: SpaceId, plan: PlanId, goal: &str) -> Result<()> {
    let sql = "UPDATE spaces SET goal_plan_id = $2, goal = $3 WHERE id = $1";
    sqlx::query(sql).bind(id).bind(plan).bind(goal).execute(db).await?;
    Ok(())
}

pub async fn heads(db: &mut PgConnection, id: SpaceId) -> Result<Heads> {
    let query = sqlx::query_scalar("SELECT heads FROM spaces WHERE id = $1");
    let Json(heads) = query.bind(id).fetch_one(db).await?;
    Ok(heads)
}

pub async fn set_heads(db: &mut PgConnection, id: SpaceId, heads: &Heads) -> Result<()> {
    let sql = "UPDATE spaces SET heads = $2 WHERE id = $1";
    sqlx::query(sql).bind(id).bind(Json(heads)).execute(db).await?;
    Ok(())
}

/// Enough events to fill a page and to see whether another follows.
pub async fn events(
    db: &mut PgConnection,
    space: SpaceId,
    after: i64,
    limit: Limit,
) -> Result<Vec<Logged>> {
    let rows: Vec<(i64, DateTime<Utc>, Json<Event>)> = sqlx::query_as(
        "SELECT seq, at, body FROM (
             SELECT seq, at, body, sum(octet_length(body))
                 OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier
             FROM events WHERE space_id = $1 AND seq > $2 ORDER BY seq LIMIT $3
         ) page WHERE coalesce(earlier, 0) <= $4 ORDER BY seq",
    )
    .bind(space)
    .bind(after)
    .bind(limit.rows())
    .bind(limit::PAGE as i64)
    .fetch_all(db)
    .await?;
    Ok(rows.into_iter().map(|(seq, at, Json(event))| Logged { seq, at, event }).collect())
}
