//! The audit log. Entries arrive from each service's outbox, so one may arrive twice.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::people::{AuditEntry, ListAudit},
    id::AuditId,
    page::Page,
};
use sqlx::PgConnection;

pub async fn append(commit: &mut Commit, entry: AuditEntry) -> Result<()> {
    sqlx::query(
        "INSERT INTO audit (id, workspace_id, user_id, operation, details, trace_id, at)
         VALUES ($1, $2, $3, $4, $5::json, $6, $7) ON CONFLICT DO NOTHING",
    )
    .bind(entry.id)
    .bind(entry.workspace_id)
    .bind(entry.user_id)
    .bind(entry.operation)
    .bind(entry.details.to_string())
    .bind(entry.trace_id)
    .bind(entry.at)
    .execute(&mut **commit)
    .await?;
    Ok(())
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListAudit { limit, after }: ListAudit,
) -> Result<Page<AuditEntry, AuditId>> {
    let query = sqlx::query_as(
        "SELECT id, workspace_id, user_id, operation, details, trace_id, at FROM audit
         WHERE workspace_id = $1 AND ($2 IS NULL OR id < $2) ORDER BY id DESC LIMIT $3",
    );
    let entries =
        query.bind(caller.workspace_id).bind(after).bind(limit.rows()).fetch_all(db).await?;
    Ok(Page::of(entries, limit, |entry: &AuditEntry| entry.id))
}
