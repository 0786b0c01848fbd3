//! The SQL of requests.

use std::time::Duration;

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::approvals::{Approval, ApprovalState, ApprovalStatus, ListApprovals, Matter},
    id::{ApprovalId, RunId, SpaceId, UserId, WorkspaceId},
    internal::approval::{Filing, ReadChanges},
    limit,
    problem::Problem,
};
use sqlx::PgConnection;

/// The most rows that one read of changes or of overdue requests takes.
const BATCH_ROWS: i32 = 1000;

/// The stored columns of a [`Row`].
macro_rules! columns {
    () => {
        "id, seq, space_id, run_id, matter, state, authors, needs_second_person, created_at,
         expires_at, settled_at"
    };
}

/// Selects at most `$2` rows in the given order. It stops early once their matters pass `$3` bytes,
/// but keeps enough rows for the caller to see whether another page follows.
macro_rules! page {
    ($order:literal, $filter:expr) => {
        concat!(
            "SELECT ",
            columns!(),
            ", false AS is_overdue FROM (SELECT ",
            columns!(),
            ", sum(octet_length(matter)) OVER (ORDER BY ",
            $order,
            "        ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier
                 FROM requests WHERE workspace_id = $1 AND ",
            $filter,
            " ORDER BY ",
            $order,
            "    LIMIT $2
             ) page WHERE coalesce(earlier, 0) <= $3 ORDER BY ",
            $order
        )
    };
}

#[derive(sqlx::FromRow)]
pub struct Row {
    pub id: ApprovalId,
    seq: i64,
    space_id: SpaceId,
    run_id: Option<RunId>,
    pub matter: Json<Matter>,
    pub state: Json<ApprovalState>,
    pub authors: Vec<UserId>,
    pub needs_second_person: bool,
    created_at: DateTime<Utc>,
    expires_at: Option<DateTime<Utc>>,
    settled_at: Option<DateTime<Utc>>,
    /// True if its time is up, even if the sweep has not expired it yet. Only [`get`] works this
    /// out.
    pub is_overdue: bool,
}

impl From<Row> for Approval {
    fn from(row: Row) -> Self {
        let Row { id, seq, space_id, run_id, authors, created_at, expires_at, settled_at, .. } =
            row;
        let (matter, state) = (row.matter.0, row.state.0);
        Self {
            id,
            seq,
            space_id,
            run_id,
            matter,
            state,
            authors,
            created_at,
            expires_at,
            settled_at,
        }
    }
}

/// Takes the workspace's next sequence number. The row's lock is held until the commit, so numbers
/// follow commit order.
pub async fn next_seq(db: &mut PgConnection, of: WorkspaceId) -> Result<i64> {
    let sql = "INSERT INTO inboxes (workspace_id, seq) VALUES ($1, 1)
        ON CONFLICT (workspace_id) DO UPDATE SET seq = inboxes.seq + 1 RETURNING seq";
    Ok(sqlx::query_scalar(sql).bind(of).fetch_one(db).await?)
}

pub async fn latest_seq(db: &mut PgConnection, of: WorkspaceId) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT seq FROM inboxes WHERE workspace_id = $1");
    Ok(query.bind(of).fetch_optional(db).await?.unwrap_or(0))
}

pub async fn insert_if_new(
    db: &mut PgConnection,
    filing: &Filing,
    seq: i64,
    lifetime: Option<Duration>,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO requests (id, workspace_id, seq, space_id, run_id, kind, status, matter, state,
                               authors, needs_second_person, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, 'pending', $7, $8, $9, $10, now() + $11)
         ON CONFLICT DO NOTHING",
    )
    .bind(filing.id)
    .bind(filing.workspace_id)
    .bind(seq)
    .bind(filing.space_id)
    .bind(filing.run_id)
    .bind(filing.matter.kind_name())
    .bind(Json(&filing.matter))
    .bind(Json(ApprovalState::Pending))
    .bind(&filing.authors)
    .bind(filing.needs_second_person)
    .bind(lifetime)
    .execute(db)
    .await?;
    Ok(())
}

/// Settles a pending request. Returns false, and changes nothing, if it was not pending.
pub async fn settle(
    db: &mut PgConnection,
    id: ApprovalId,
    seq: i64,
    state: &ApprovalState,
) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE requests SET seq = $2, status = $3, state = $4, settled_at = now()
         WHERE id = $1 AND status = 'pending'",
    );
    let query = query.bind(id).bind(seq).bind(state.status()).bind(Json(state));
    Ok(query.execute(db).await?.rows_affected() == 1)
}

pub async fn delete_settled(db: &mut PgConnection, of: SpaceId, before: ApprovalId) -> Result<()> {
    let sql = "DELETE FROM requests WHERE space_id = $1 AND id < $2 AND status <> 'pending'";
    sqlx::query(sql).bind(of).bind(before).execute(db).await?;
    Ok(())
}

pub async fn get(db: &mut PgConnection, within: WorkspaceId, id: ApprovalId) -> Result<Row> {
    let query = sqlx::query_as(concat!(
        "SELECT ",
        columns!(),
        ", coalesce(expires_at <= clock_timestamp(), false) AS is_overdue FROM requests
         WHERE workspace_id = $1 AND id = $2"
    ));
    let row = query.bind(within).bind(id).fetch_optional(db).await?;
    Ok(row.ok_or_else(|| Problem::not_found(id))?)
}

pub async fn list(
    db: &mut PgConnection,
    within: WorkspaceId,
    which: &ListApprovals,
) -> Result<Vec<Row>> {
    macro_rules! with_status {
        ($status:literal) => {
            page!(
                "id DESC",
                concat!(
                    $status,
                    " AND ($5::text IS NULL OR kind = $5)
                AND ($6::uuid IS NULL OR space_id = $6) AND ($7::uuid IS NULL OR id < $7)"
                )
            )
        };
    }
    // Postgres uses the partial index of pending requests only if the query has its condition as a
    // literal.
    let query = sqlx::query_as(if which.status == Some(ApprovalStatus::Pending) {
        with_status!("status = 'pending'")
    } else {
        with_status!("($4::text IS NULL OR status = $4)")
    });
    let query = query.bind(within).bind(which.limit.rows()).bind(limit::PAGE as i64);
    let query = query.bind(which.status).bind(which.kind).bind(which.space_id).bind(which.after);
    Ok(query.fetch_all(db).await?)
}

pub async fn changes(db: &mut PgConnection, cursor: &ReadChanges) -> Result<Vec<Row>> {
    let query = sqlx::query_as(page!("seq", "seq > $4 AND (status = 'pending' OR seq > $5)"));
    let query = query.bind(cursor.workspace_id).bind(BATCH_ROWS).bind(limit::PAGE as i64);
    Ok(query.bind(cursor.after).bind(cursor.history).fetch_all(db).await?)
}

pub async fn overdue(db: &mut PgConnection) -> Result<Vec<(WorkspaceId, ApprovalId)>> {
    let sql = "SELECT workspace_id, id FROM requests
        WHERE status = 'pending' AND expires_at <= now() LIMIT $1";
    Ok(sqlx::query_as(sql).bind(BATCH_ROWS).fetch_all(db).await?)
}

/// Deletes every request of a space, or else of the whole workspace.
pub async fn delete(
    db: &mut PgConnection,
    within: WorkspaceId,
    space: Option<SpaceId>,
) -> Result<()> {
    let query = sqlx::query(
        "WITH inbox AS (DELETE FROM inboxes WHERE workspace_id = $1 AND $2::uuid IS NULL)
         DELETE FROM requests WHERE workspace_id = $1 AND space_id = coalesce($2, space_id)",
    );
    query.bind(within).bind(space).execute(db).await?;
    Ok(())
}
