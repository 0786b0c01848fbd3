//! What each run has changed. Its runner works that out, because the planner never touches git.

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::changes::{Diff, GetRunDiff},
    id::{RepoId, RunId},
    page::Page,
};
use sqlx::PgConnection;

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: GetRunDiff,
) -> Result<Page<Diff, RepoId>> {
    let run = super::store::get(db, caller.workspace_id, request.run_id).await?;
    let sql = "SELECT body FROM diffs WHERE run_id = $1 AND ($2 IS NULL OR repo_id > $2) ORDER BY repo_id";
    let diffs: Vec<Json<Diff>> =
        sqlx::query_scalar(sql).bind(run.id).bind(request.after).fetch_all(db).await?;
    Ok(Page::of(diffs.into_iter().map(|Json(diff)| diff), request.limit, |diff| diff.repo_id))
}

pub async fn save(db: &mut PgConnection, run: RunId, diff: &Diff) -> Result<()> {
    let sql = "INSERT INTO diffs VALUES ($1, $2, $3) ON CONFLICT (run_id, repo_id) DO UPDATE SET body = $3";
    sqlx::query(sql).bind(run).bind(diff.repo_id).bind(Json(diff)).execute(db).await?;
    Ok(())
}
