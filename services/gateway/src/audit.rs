//! The audit log. Entries arrive from each service's outbox, so one may arrive twice.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::audit::{AuditEntry, ListAudit, ListServerAudit},
    credentials,
    id::{AuditId, UserId, WorkspaceId},
    page::Page,
    text::to_json,
};
use sqlx::PgConnection;

type Entries = Page<AuditEntry, AuditId>;

pub async fn append(commit: &mut Commit, mut entry: AuditEntry) -> Result<()> {
    // A name is kept with the entry, since the person may be gone when it is read.
    if let Some(affected) =
        entry.details["user_id"].as_str().and_then(|id| id.parse::<UserId>().ok())
    {
        let query = sqlx::query_scalar("SELECT name FROM users WHERE id = $1").bind(affected);
        let name: Option<String> = query.fetch_optional(&mut **commit).await?;
        entry.details["user_name"] = name.into();
    }
    sqlx::query(
        "INSERT INTO audit (id, workspace_id, user_id, user_name, operation, details, trace_id, at, principal)
         VALUES ($1, $2, $3, coalesce($8, (SELECT name FROM users WHERE id = $3)), $4, $5::json, $6, $7, $9::json)
         ON CONFLICT DO NOTHING",
    )
    .bind(entry.id)
    .bind(entry.workspace_id)
    .bind(entry.user_id)
    .bind(entry.operation)
    .bind(entry.details.to_string())
    .bind(entry.trace_id)
    .bind(entry.at)
    .bind(entry.user_name)
    .bind(entry.principal.as_ref().map(to_json))
    .execute(&mut **commit)
    .await?;
    Ok(())
}

pub async fn list(db: &mut PgConnection, caller: &Caller, filter: ListAudit) -> Result<Entries> {
    page(db, Some(caller.workspace_id), filter).await
}

pub async fn list_all(db: &mut PgConnection, _: &Caller, all: ListServerAudit) -> Result<Entries> {
    page(db, None, all.0).await
}

async fn page(
    db: &mut PgConnection,
    of: Option<WorkspaceId>,
    filter: ListAudit,
) -> Result<Entries> {
    let mut entries: Vec<AuditEntry> = sqlx::query_as(
        "SELECT id, workspace_id, user_id, user_name, principal, operation, details, trace_id, at FROM audit
         WHERE ($1::uuid IS NULL OR workspace_id = $1) AND ($2::uuid IS NULL OR id < $2)
             AND ($3::uuid IS NULL OR user_id = $3)
             AND ($4::text IS NULL OR starts_with(operation, $4) OR starts_with(split_part(operation, '.', 2), $4))
             AND ($5::text IS NULL OR strpos(details::text, to_json($5)::text) > 0)
             AND ($6::timestamptz IS NULL OR at >= $6) AND ($7::timestamptz IS NULL OR at < $7)
         ORDER BY id DESC LIMIT $8",
    )
    // The best plan depends on which filters are given.
    .persistent(false)
    .bind(of)
    .bind(filter.after)
    .bind(filter.user_id)
    .bind(filter.operation.as_deref())
    .bind(filter.about.as_deref())
    .bind(filter.since)
    .bind(filter.until)
    .bind(filter.limit.rows())
    .fetch_all(db)
    .await?;
    // The log cannot be changed, and a repository's URL could once hold a token.
    for url in entries.iter_mut().filter_map(|entry| entry.details.get_mut("url")) {
        *url = url.as_str().map(credentials::hidden_in).into();
    }
    Ok(Page::of(entries, filter.limit, |entry| entry.id))
}
