//! The SQL of plans and their revisions.

use std::time::Duration;

use naqsha_db::Result;
use naqsha_protocol::{
    id::{PlanId, SpaceId, WorkspaceId},
    problem::Problem,
};
use sqlx::PgConnection;

use super::Revision;

/// The given revision, or else the latest.
pub(super) async fn get(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PlanId,
    revision: Option<i32>,
) -> Result<Revision> {
    let query = sqlx::query_as(
        "SELECT plan_id, space_id, r.revision, goal, nodes, violations, warnings, pins, authors, request_id,
                revised_at, status, reason, branches, agent_id
         FROM plans p JOIN revisions r ON plan_id = id AND r.revision = coalesce($3, p.revision)
         WHERE workspace_id = $1 AND id = $2",
    );
    let found = query.bind(within).bind(id).bind(revision).fetch_optional(db).await?;
    Ok(found.ok_or_else(|| match revision {
        Some(revision) => Problem::not_found(format_args!("revision {revision} of {id}")),
        None => Problem::not_found(id),
    })?)
}

pub(super) async fn space_of(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PlanId,
) -> Result<SpaceId> {
    let query =
        sqlx::query_scalar("SELECT space_id FROM plans WHERE workspace_id = $1 AND id = $2");
    let space = query.bind(within).bind(id).fetch_optional(db).await?;
    Ok(space.ok_or_else(|| Problem::not_found(id))?)
}

/// The space's open plan, if it has one.
pub(super) async fn open(
    db: &mut PgConnection,
    within: WorkspaceId,
    space: SpaceId,
) -> Result<Option<Revision>> {
    match with_status(db, space, &["draft", "proposed", "rejected"]).await? {
        Some(id) => Ok(Some(get(db, within, id, None).await?)),
        None => Ok(None),
    }
}

pub(super) async fn running(db: &mut PgConnection, space: SpaceId) -> Result<Option<PlanId>> {
    with_status(db, space, &["running", "paused"]).await
}

async fn with_status(
    db: &mut PgConnection,
    space: SpaceId,
    any: &[&str],
) -> Result<Option<PlanId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM plans p JOIN revisions r ON plan_id = id AND r.revision = p.revision
         WHERE space_id = $1 AND status = ANY($2)",
    );
    Ok(query.bind(space).bind(any).fetch_optional(db).await?)
}

/// The latest plans that were cancelled more than `age` ago, in spaces that share a repository with
/// this one.
pub async fn long_cancelled(
    db: &mut PgConnection,
    near: SpaceId,
    age: Duration,
) -> Result<Vec<(SpaceId, PlanId)>> {
    let query = sqlx::query_as(
        "SELECT space_id, p.id FROM spaces near
         JOIN plans p USING (workspace_id)
         JOIN revisions ON plan_id = p.id
         JOIN spaces s ON s.id = space_id
         WHERE near.id = $1 AND s.repo_ids && near.repo_ids
             AND status = 'cancelled' AND changed_at < now() - $2
         ORDER BY changed_at DESC LIMIT 100",
    );
    Ok(query.bind(near).bind(age).fetch_all(db).await?)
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
             AND ($3 IS NULL OR id < $3) ORDER BY id DESC LIMIT $4"
        }
        None => {
            "SELECT id FROM plans WHERE workspace_id = $1
             AND ($3 IS NULL OR id < $3) ORDER BY id DESC LIMIT $4"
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

/// Stores a revision as its plan's latest, and gives it back as it will be read.
pub(super) async fn insert(
    db: &mut PgConnection,
    within: WorkspaceId,
    mut new: Revision,
) -> Result<Revision> {
    new.revised_at = sqlx::query_scalar(
        "WITH plan AS (
             INSERT INTO plans (id, workspace_id, space_id, revision) VALUES ($1, $2, $3, $4)
             ON CONFLICT (id) DO UPDATE SET revision = $4
         )
         INSERT INTO revisions
             (plan_id, revision, goal, nodes, violations, pins, status, revised_at, authors, request_id,
              warnings, agent_id)
         VALUES ($1, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) RETURNING revised_at",
    )
    .bind(new.plan_id)
    .bind(within)
    .bind(new.space_id)
    .bind(new.revision)
    .bind(&new.goal)
    .bind(&new.nodes)
    .bind(&new.violations)
    .bind(&new.pins)
    .bind(new.status)
    .bind(new.revised_at)
    .bind(&new.authors)
    .bind(new.request_id)
    .bind(&new.warnings)
    .bind(new.agent_id)
    .fetch_one(db)
    .await?;
    Ok(new)
}

pub(super) async fn save_status(db: &mut PgConnection, plan: &Revision) -> Result<()> {
    sqlx::query(
        "UPDATE revisions SET status = $3, reason = $4, branches = $5, changed_at = now()
         WHERE plan_id = $1 AND revision = $2",
    )
    .bind(plan.plan_id)
    .bind(plan.revision)
    .bind(plan.status)
    .bind(&plan.reason)
    .bind(&plan.branches)
    .execute(db)
    .await?;
    Ok(())
}
