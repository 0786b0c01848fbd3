//! Reading the log of one space, or of a whole workspace. Each statement stops a little past the bytes
//! that a page can hold, which is enough to see whether another page follows.

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::spaces::{ListEvents, ListWorkspaceEvents},
    event::{Event, Logged, WorkspaceEvent},
    id::SpaceId,
    limit,
    page::Page,
    problem::Problem,
};
use sqlx::PgConnection;

use super::store;

pub async fn list_events(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListEvents,
) -> Result<Page<Logged, i64>> {
    let (query, limit) = match request.last {
        Some(_) if request.after.is_some() => return Err(both_ends().into()),
        None => (
            sqlx::query_as("SELECT seq, at, body FROM (
                 SELECT seq, at, body, sum(octet_length(body))
                     OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier
                 FROM events WHERE space_id = $1 AND seq > $2 AND seq < $6 AND workspace_id IS NOT DISTINCT FROM $5
                 ORDER BY seq LIMIT $3
             ) page WHERE coalesce(earlier, 0) <= $4 ORDER BY seq"),
            request.limit,
        ),
        Some(last) => (
            sqlx::query_as("SELECT seq, at, body FROM (
                 SELECT seq, at, body, sum(octet_length(body))
                     OVER (ORDER BY seq DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS later
                 FROM events WHERE space_id = $1 AND seq > $2 AND seq < $6 AND workspace_id IS NOT DISTINCT FROM $5
                 ORDER BY seq DESC LIMIT $3
             ) page WHERE coalesce(later, 0) <= $4 ORDER BY seq DESC"),
            last,
        ),
    };
    let query = query.bind(request.space_id).bind(cursor(request.after)?);
    let query = query.bind(limit.rows()).bind(limit::PAGE as i64).bind(caller.workspace_id);
    let rows: Vec<(i64, DateTime<Utc>, Json<Event>)> =
        query.bind(request.before.unwrap_or(i64::MAX)).fetch_all(&mut *db).await?;
    if rows.is_empty() {
        store::get(db, caller.workspace_id, request.space_id).await?;
    }
    let events = rows.into_iter().map(|(seq, at, Json(event))| Logged { seq, at, event });
    let mut page = Page::of(events, limit, |event| event.seq);
    if request.last.is_some() {
        page.items.reverse();
        page.next = None;
    }
    Ok(page)
}

fn both_ends() -> Problem {
    Problem::invalid("last", "may not be given together with `after`; leave one of them out")
}

pub async fn list_workspace_events(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListWorkspaceEvents,
) -> Result<Page<WorkspaceEvent, i64>> {
    let after = match request.last {
        None => cursor(request.after)?,
        Some(_) if request.after.is_some() => return Err(both_ends().into()),
        Some(last) => {
            let query = sqlx::query_scalar(
                "SELECT workspace_seq FROM events WHERE workspace_id = $1
                 ORDER BY workspace_seq DESC OFFSET $2::bigint - 1 LIMIT 1",
            );
            let before = query.bind(caller.workspace_id).bind(last.rows()).fetch_optional(&mut *db);
            before.await?.unwrap_or(0)
        }
    };
    type Row = (i64, SpaceId, i64, DateTime<Utc>, Json<Event>);
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT workspace_seq, space_id, seq, at, body FROM (
             SELECT workspace_seq, space_id, seq, at, body, sum(octet_length(body))
                 OVER (ORDER BY workspace_seq ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier
             FROM events WHERE workspace_id = $1 AND workspace_seq > $2 ORDER BY workspace_seq LIMIT $3
         ) page WHERE coalesce(earlier, 0) <= $4 ORDER BY workspace_seq",
    )
    .bind(caller.workspace_id)
    .bind(after)
    .bind(request.limit.rows())
    .bind(limit::PAGE as i64)
    .fetch_all(db)
    .await?;
    let events = rows.into_iter().map(|(seq, space_id, space_seq, at, Json(event))| {
        WorkspaceEvent { seq, space_id, space_seq, at, event }
    });
    Ok(Page::of(events, request.limit, |event| event.seq))
}

fn cursor(after: Option<i64>) -> Result<i64, Problem> {
    match after.unwrap_or(0) {
        ..0 => Err(Problem::invalid("after", "may not be negative")),
        after => Ok(after),
    }
}
