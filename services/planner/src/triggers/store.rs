//! The rows of triggers.

use chrono::{DateTime, Utc};
use naqsha_db::{Db, Json, Result};
use naqsha_protocol::{
    access::{Caller, Principal},
    api::triggers::{Firing, Launch, ListFirings, Occasion, SaveTrigger, Trigger},
    id::{FiringId, PipelineRunId, RepoId, SpaceId, TriggerId, UserId, WorkspaceId},
    internal::outside::trigger_path,
    page::Limit,
    problem::Problem,
};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use crate::jobs::{CLAIM, Setback};

macro_rules! with_columns {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            " id, workspace_id, name, occasion, launch, enabled, saved_by, saved_at, reading, due_at, claimed_until,
              failures, problem ",
            $after
        )
    };
}

#[derive(sqlx::FromRow)]
pub struct Row {
    pub id: TriggerId,
    pub workspace_id: WorkspaceId,
    pub name: String,
    pub occasion: Json<Occasion>,
    pub launch: Json<Launch>,
    pub enabled: bool,
    pub saved_by: UserId,
    pub saved_at: DateTime<Utc>,
    pub reading: Json<Option<Reading>>,
    pub due_at: Option<DateTime<Utc>>,
    /// The end of a claim, by which it is also known.
    pub claimed_until: DateTime<Utc>,
    pub failures: i32,
    pub problem: Option<String>,
}

/// How far a repository's issues have been read.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    /// Every change before this time has been dealt with.
    pub since: DateTime<Utc>,
    /// And so have these versions of the issues that have changed later, by their numbers.
    pub versions: std::collections::BTreeMap<i64, String>,
}

impl Row {
    pub fn principal(&self) -> Principal {
        Principal::Trigger { trigger_id: self.id, name: self.name.clone() }
    }

    fn view(self) -> Trigger {
        let Self {
            id,
            name,
            occasion: Json(on),
            launch: Json(starts),
            enabled,
            saved_by,
            saved_at,
            problem,
            ..
        } = self;
        let webhook_path =
            matches!(on, Occasion::Webhook { .. }).then(|| trigger_path(self.workspace_id, id));
        let next_at = self.due_at.filter(|_| matches!(on, Occasion::Schedule { .. }));
        Trigger {
            id,
            name,
            on,
            starts,
            enabled,
            saved_by,
            saved_at,
            webhook_path,
            next_at,
            problem,
        }
    }
}

pub async fn now(db: &mut PgConnection) -> Result<DateTime<Utc>> {
    Ok(sqlx::query_scalar("SELECT now()").fetch_one(db).await?)
}

/// Saving ends any claim.
pub async fn save(
    db: &mut PgConnection,
    by: &Caller,
    request: &SaveTrigger,
    due_at: Option<DateTime<Utc>>,
) -> Result<Trigger> {
    let query = sqlx::query_as(with_columns!(
        "INSERT INTO triggers AS old (id, workspace_id, name, occasion, launch, enabled, saved_by, repo_id, due_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (workspace_id, name) DO UPDATE
         SET occasion = $4, launch = $5, enabled = $6, saved_by = $7, repo_id = $8, due_at = $9, saved_at = now(),
             reading = 'null', claimed_until = now(), failures = 0, problem = NULL
         RETURNING",
        ""
    ));
    let enabled = request.enabled != Some(false);
    let query = query.bind(TriggerId::generate()).bind(by.workspace_id).bind(&*request.name);
    let query =
        query.bind(Json(&request.on)).bind(Json(&request.starts)).bind(enabled).bind(by.user_id);
    let row: Row =
        query.bind(request.on.repo_id()).bind(due_at.filter(|_| enabled)).fetch_one(db).await?;
    Ok(row.view())
}

pub async fn get(db: &mut PgConnection, within: WorkspaceId, id: TriggerId) -> Result<Option<Row>> {
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        "FROM triggers WHERE workspace_id = $1 AND id = $2"
    ));
    Ok(query.bind(within).bind(id).fetch_optional(db).await?)
}

/// The name of the secret with which a trigger's webhooks are signed.
pub async fn secret_of(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: TriggerId,
) -> Result<Option<String>> {
    Ok(get(db, within, id).await?.and_then(|row| match row.occasion.0 {
        Occasion::Webhook { secret } => Some(secret.to_string()),
        Occasion::Label { .. } | Occasion::Mention { .. } | Occasion::Schedule { .. } => None,
    }))
}

pub async fn list(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: Option<TriggerId>,
    limit: Limit,
) -> Result<Vec<Trigger>> {
    let query = sqlx::query_as(with_columns!(
        "SELECT",
        "FROM triggers WHERE workspace_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3"
    ));
    Ok(query
        .bind(within)
        .bind(after)
        .bind(limit.rows())
        .fetch_all(db)
        .await?
        .into_iter()
        .map(Row::view)
        .collect())
}

pub async fn delete(db: &mut PgConnection, within: WorkspaceId, id: TriggerId) -> Result<()> {
    let query = sqlx::query("DELETE FROM triggers WHERE workspace_id = $1 AND id = $2");
    let rows = query.bind(within).bind(id).execute(db).await?.rows_affected();
    if rows == 0 { Err(Problem::not_found(id).into()) } else { Ok(()) }
}

/// A schedule keeps its `due_at`, which tells this time from the others.
pub async fn claim(db: &Db, most: i64) -> Result<Vec<Row>> {
    let query = sqlx::query_as(with_columns!(
        "UPDATE triggers SET claimed_until = now() + $2, due_at = CASE WHEN repo_id IS NULL THEN due_at ELSE now() + $2 END
         WHERE id = ANY(ARRAY(
             SELECT id FROM triggers WHERE due_at <= now() AND claimed_until <= now()
             ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
         )) RETURNING",
        ""
    ));
    Ok(query.bind(most).bind(CLAIM).fetch_all(&mut *db.read().await?).await?)
}

pub async fn note_reading(
    db: &mut PgConnection,
    row: &Row,
    reading: &Reading,
    setback: Setback,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE triggers SET reading = $3, failures = $4, problem = $5, claimed_until = now(),
             due_at = CASE due_at WHEN claimed_until THEN now() + $6 ELSE due_at END
         WHERE id = $1 AND claimed_until = $2",
    );
    let query = query.bind(row.id).bind(row.claimed_until).bind(Json(reading));
    query.bind(setback.failures).bind(setback.problem).bind(setback.pause).execute(db).await?;
    Ok(())
}

pub async fn note_next_time(
    db: &mut PgConnection,
    row: &Row,
    next: Option<DateTime<Utc>>,
) -> Result<()> {
    let query = sqlx::query(
        "UPDATE triggers SET due_at = $3, claimed_until = now() WHERE id = $1 AND claimed_until = $2",
    );
    query.bind(row.id).bind(row.claimed_until).bind(next).execute(db).await?;
    Ok(())
}

/// Has a repository's issues read now, since its forge's webhook says that something has happened to one.
pub async fn take_hint(db: &mut PgConnection, repo: RepoId, body: &[u8]) -> Result<()> {
    let event: serde_json::Value = serde_json::from_slice(body).unwrap_or_default();
    if (event["issue"].is_object() && event["issue"]["pull_request"].is_null())
        || event["object_kind"] == "issue"
    {
        let query = sqlx::query(
            "UPDATE triggers SET due_at = now() WHERE repo_id = $1 AND due_at IS NOT NULL AND failures = 0",
        );
        query.bind(repo).execute(db).await?;
    }
    Ok(())
}

#[derive(sqlx::FromRow)]
struct FiringRow {
    id: FiringId,
    at: DateTime<Utc>,
    principal: Json<Principal>,
    title: String,
    url: Option<String>,
    space_id: Option<SpaceId>,
    pipeline_run_id: Option<PipelineRunId>,
    refusal: Option<String>,
    comment_problem: Option<String>,
}

pub async fn firings(
    db: &mut PgConnection,
    ListFirings { trigger_id, limit, after }: &ListFirings,
) -> Result<Vec<Firing>> {
    let query = sqlx::query_as(
        "SELECT id, at, principal, title, url, space_id, pipeline_run_id, refusal,
             (SELECT problem FROM issues WHERE id = issue_id) AS comment_problem
         FROM firings WHERE trigger_id = $1 AND ($2::uuid IS NULL OR id < $2) ORDER BY id DESC LIMIT $3",
    );
    let rows: Vec<FiringRow> =
        query.bind(trigger_id).bind(after).bind(limit.rows()).fetch_all(db).await?;
    let view = |FiringRow {
                    id,
                    at,
                    principal: Json(by),
                    title,
                    url,
                    space_id,
                    pipeline_run_id,
                    refusal,
                    comment_problem,
                }| Firing {
        id,
        at,
        by,
        title,
        url,
        space_id,
        pipeline_run_id,
        refusal,
        comment_problem,
    };
    Ok(rows.into_iter().map(view).collect())
}
