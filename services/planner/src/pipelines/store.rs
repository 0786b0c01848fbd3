//! The SQL of templates and of their runs.

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result, column};
use naqsha_protocol::{
    access::Principal,
    api::{
        pipelines::{ListPipelineRuns, PipelineNode, PipelineRunSummary, PipelineStatus},
        plans::{Progress, Warning},
    },
    id::{PipelineId, PipelineRunId, UserId, WorkspaceId},
    page::Limit,
    problem::Problem,
};
use serde_json::{Map, Value};
use sqlx::PgConnection;

use super::template::Template;
use crate::lifecycle::records::Phase;

macro_rules! select_runs {
    ($rest:literal) => {
        concat!(
            "SELECT r.id AS run_id, pipeline_id, name, version, started_by, triggered_by, started_at,
                 ended_at, phase, total, settled
             FROM pipeline_runs r JOIN orchestrations o ON pipeline_run_id = r.id
             WHERE r.workspace_id = $1 AND ",
            $rest
        )
    };
}

#[derive(sqlx::FromRow)]
pub struct Version {
    pub id: PipelineId,
    pub name: String,
    pub version: i32,
    pub nodes: Json<Vec<PipelineNode>>,
    pub inputs: Vec<String>,
    pub warnings: Json<Vec<Warning>>,
    pub authors: Vec<UserId>,
    pub saved_at: DateTime<Utc>,
}

#[derive(sqlx::FromRow)]
pub struct Run {
    run_id: PipelineRunId,
    pipeline_id: PipelineId,
    name: String,
    version: i32,
    started_by: UserId,
    triggered_by: Json<Option<Principal>>,
    started_at: DateTime<Utc>,
    ended_at: Option<DateTime<Utc>>,
    phase: Phase,
    total: i32,
    settled: i32,
}

/// The given version, or else the latest.
pub async fn get(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PipelineId,
    version: Option<i32>,
) -> Result<Version> {
    let query = sqlx::query_as(
        "SELECT id, name, v.version, nodes, inputs, warnings, authors, saved_at FROM pipelines p
         JOIN pipeline_versions v ON pipeline_id = id AND v.version = coalesce($3, p.version)
         WHERE workspace_id = $1 AND id = $2",
    );
    let found = query.bind(within).bind(id).bind(version).fetch_optional(db).await?;
    Ok(found.ok_or_else(|| match version {
        Some(version) => Problem::not_found(format_args!("version {version} of {id}")),
        None => Problem::not_found(id),
    })?)
}

pub async fn named(
    db: &mut PgConnection,
    within: WorkspaceId,
    name: &str,
) -> Result<Option<PipelineId>> {
    let sql = "SELECT id FROM pipelines WHERE workspace_id = $1 AND name = $2";
    Ok(sqlx::query_scalar(sql).bind(within).bind(name).fetch_optional(db).await?)
}

pub async fn ids(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: Option<PipelineId>,
    limit: Limit,
) -> Result<Vec<PipelineId>> {
    let sql = "SELECT id FROM pipelines WHERE workspace_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3";
    Ok(sqlx::query_scalar(sql).bind(within).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

/// Stores a version as its pipeline's latest.
pub async fn insert(
    db: &mut PgConnection,
    within: WorkspaceId,
    (id, version): (PipelineId, i32),
    name: &str,
    template: &Template,
    authors: &[UserId],
) -> Result<()> {
    sqlx::query(
        "WITH pipeline AS (
             INSERT INTO pipelines (id, workspace_id, name, version) VALUES ($1, $2, $3, $4)
             ON CONFLICT (id) DO UPDATE SET name = $3, version = $4
         )
         INSERT INTO pipeline_versions (pipeline_id, version, nodes, inputs, warnings, authors)
         VALUES ($1, $4, $5, $6, $7, $8)",
    )
    .bind(id)
    .bind(within)
    .bind(name)
    .bind(version)
    .bind(Json(&template.nodes))
    .bind(&template.inputs)
    .bind(Json(&template.warnings))
    .bind(authors)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn delete(db: &mut PgConnection, id: PipelineId) -> Result<()> {
    sqlx::query("DELETE FROM pipelines WHERE id = $1").bind(id).execute(db).await?;
    Ok(())
}

pub async fn insert_run(
    db: &mut PgConnection,
    (workspace, by): (WorkspaceId, UserId),
    triggered_by: Option<&Principal>,
    of: &Version,
    input: &Map<String, Value>,
) -> Result<PipelineRunId> {
    let id = PipelineRunId::generate();
    sqlx::query(
        "WITH run AS (
             INSERT INTO pipeline_runs
                 (id, workspace_id, pipeline_id, name, version, input, authors, started_by, triggered_by)
             VALUES ($1, $2, $3, $4, $5, $6, $7::uuid[] || $8::uuid, $8, $11)
         )
         INSERT INTO pipeline_nodes (pipeline_run_id, position, key, template)
         SELECT $1, n - 1, key, template FROM unnest($9::text[], $10::text[]) WITH ORDINALITY node (key, template, n)",
    )
    .bind(id)
    .bind(workspace)
    .bind(of.id)
    .bind(&of.name)
    .bind(of.version)
    .bind(Json(input))
    .bind(&of.authors)
    .bind(by)
    .bind(column(&of.nodes.0, |node| &*node.key))
    .bind(column(&of.nodes.0, Json))
    .bind(Json(triggered_by))
    .execute(db)
    .await?;
    Ok(id)
}

pub async fn run(db: &mut PgConnection, within: WorkspaceId, id: PipelineRunId) -> Result<Run> {
    let run =
        sqlx::query_as(select_runs!("r.id = $2")).bind(within).bind(id).fetch_optional(db).await?;
    Ok(run.ok_or_else(|| Problem::not_found(id))?)
}

pub async fn runs(
    db: &mut PgConnection,
    within: WorkspaceId,
    which: &ListPipelineRuns,
) -> Result<Vec<Run>> {
    let sql = match which.pipeline_id {
        Some(_) => select_runs!(
            "pipeline_id = $2 AND ($3::uuid IS NULL OR r.id < $3) ORDER BY r.id DESC LIMIT $4"
        ),
        None => {
            select_runs!(
                "$2::uuid IS NULL AND ($3::uuid IS NULL OR r.id < $3) ORDER BY r.id DESC LIMIT $4"
            )
        }
    };
    let query = sqlx::query_as(sql).bind(within).bind(which.pipeline_id).bind(which.after);
    Ok(query.bind(which.limit.rows()).fetch_all(db).await?)
}

impl From<Run> for PipelineRunSummary {
    fn from(run: Run) -> Self {
        let Run { run_id, pipeline_id, name, version, started_by, started_at, ended_at, .. } = run;
        let status = match run.phase {
            Phase::Stepping | Phase::Merging => PipelineStatus::Running,
            Phase::Completed => PipelineStatus::Completed,
            Phase::Failed => PipelineStatus::Failed,
            Phase::Cancelled => PipelineStatus::Cancelled,
        };
        let (id, progress) = (run_id, Progress { settled: run.settled, total: run.total });
        let triggered_by = run.triggered_by.0;
        Self {
            id,
            pipeline_id,
            name,
            version,
            status,
            progress,
            started_by,
            triggered_by,
            started_at,
            ended_at,
        }
    }
}

/// The lock keeps retention from the run until the commit.
pub(super) async fn lock_is_expired(db: &mut PgConnection, id: PipelineRunId) -> Result<bool> {
    let sql = "SELECT is_expired FROM pipeline_runs WHERE id = $1 FOR NO KEY UPDATE";
    Ok(sqlx::query_scalar(sql).bind(id).fetch_one(db).await?)
}
