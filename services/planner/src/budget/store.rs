//! The SQL that reads spending. A month starts at midnight in UTC.

use naqsha_db::Result;
use naqsha_protocol::id::WorkspaceId;
use sqlx::PgConnection;

/// The dollars that a workspace has spent this month, and its calls whose cost is unknown.
pub(super) async fn this_month(db: &mut PgConnection, of: WorkspaceId) -> Result<(f64, i64)> {
    let sql = "SELECT cost, unpriced FROM spending
        WHERE workspace_id = $1 AND month = date_trunc('month', now(), 'UTC')";
    Ok(sqlx::query_as(sql).bind(of).fetch_optional(db).await?.unwrap_or_default())
}

/// The workspaces with a run that met a cap in an earlier month.
pub async fn paused_before_this_month(db: &mut PgConnection) -> Result<Vec<WorkspaceId>> {
    let sql = "SELECT DISTINCT workspace_id FROM runs WHERE paused_at < date_trunc('month', now(), 'UTC')";
    Ok(sqlx::query_scalar(sql).fetch_all(db).await?)
}
