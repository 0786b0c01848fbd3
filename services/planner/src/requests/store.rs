//! The SQL of requests. A wait changes under its run's lock, and any other under its space's.

use naqsha_db::Result;
use naqsha_protocol::id::{ApprovalId, RunId};
use sqlx::PgConnection;

use super::Request;

pub(super) async fn insert(db: &mut PgConnection, request: &Request) -> Result<()> {
    sqlx::query(
        "INSERT INTO requests (id, workspace_id, space_id, run_id, call, matter, state, authors)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
    )
    .bind(request.id)
    .bind(request.workspace_id)
    .bind(request.space_id)
    .bind(request.run_id)
    .bind(request.call)
    .bind(&request.matter)
    .bind(&request.state)
    .bind(&request.authors)
    .execute(db)
    .await?;
    Ok(())
}

pub(super) async fn save(db: &mut PgConnection, request: &Request) -> Result<()> {
    let query = sqlx::query("UPDATE requests SET state = $2 WHERE id = $1");
    query.bind(request.id).bind(&request.state).execute(db).await?;
    Ok(())
}

pub async fn get(db: &mut PgConnection, id: ApprovalId) -> Result<Request> {
    Ok(sqlx::query_as("SELECT * FROM requests WHERE id = $1").bind(id).fetch_one(db).await?)
}

pub async fn for_call(db: &mut PgConnection, run: RunId, call: i32) -> Result<Option<Request>> {
    let query = sqlx::query_as("SELECT * FROM requests WHERE run_id = $1 AND call = $2");
    Ok(query.bind(run).bind(call).fetch_optional(db).await?)
}

/// Every question and blocked call that a run has had.
pub async fn waits(db: &mut PgConnection, run: RunId) -> Result<Vec<Request>> {
    let sql = "SELECT * FROM requests WHERE run_id = $1 AND call IS NOT NULL ORDER BY call";
    Ok(sqlx::query_as(sql).bind(run).fetch_all(db).await?)
}

pub async fn open_waits(db: &mut PgConnection, run: RunId) -> Result<Vec<Request>> {
    Ok(waits(db, run).await?.into_iter().filter(Request::is_pending).collect())
}
