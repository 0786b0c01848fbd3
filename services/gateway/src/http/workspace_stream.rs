//! The stream of the events of all of a workspace's spaces.
//!
//! Every event is read from the planner's log, after the last one that was sent. A nudge only says
//! that it is worth reading now, so a lost nudge delays events until the next poll and loses none.

use std::time::Duration;

use axum::{
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::HeaderMap,
    response::Response,
};
use naqsha_protocol::{
    api::{Operation, spaces::ListWorkspaceEvents},
    event::StreamStart,
    message::events_subject,
    page::Limit,
};

use super::{
    refusal::Refusal,
    request::path_id,
    state::AppState,
    watcher::{self, Closed, Cursor, Watcher},
};

pub const ROUTE: &str = "/api/v1/workspaces/{workspace_id}/events";

/// All the nudges that come within this time share one read of the log.
const BETWEEN_READS: Duration = Duration::from_millis(25);

pub async fn open(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    query: Result<Query<Cursor>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let workspace_id = path_id(&path?.0)?;
    let caller = state.authorise(&headers, Some(workspace_id), ListWorkspaceEvents::ACCESS).await?;
    let start = watcher::start(&headers, query)?.unwrap_or(StreamStart::After(0));
    let (mut watcher, response) =
        Watcher::subscribe(state, headers, caller, events_subject(workspace_id)).await?;
    let cursor = match start {
        StreamStart::After(seq) => seq,
        // The end is found before the response starts, so the client gets whatever it causes next.
        StreamStart::Now => {
            let latest = ListWorkspaceEvents { last: Some(Limit::ONE), ..Default::default() };
            let page = watcher.bus().call_as(&watcher.caller, &latest).await?;
            page.items.last().map_or(0, |event| event.seq)
        }
    };
    // The task ends when its client disconnects.
    tokio::spawn(async move {
        // A client that reconnects before its first event would otherwise skip to a later `now`.
        if start == StreamStart::Now {
            watcher.send_cursor(cursor).await?;
        }
        feed(watcher, cursor).await
    });
    Ok(response)
}

async fn feed(mut watcher: Watcher, mut cursor: i64) -> Result<(), Closed> {
    loop {
        let request = ListWorkspaceEvents { after: Some(cursor), ..Default::default() };
        if let Some(page) = watcher.read_log(&request).await? {
            for event in &page.items {
                watcher.send(Some(event.seq), event).await?;
                cursor = event.seq;
            }
            if page.next.is_some() {
                watcher.check_access().await?;
                continue;
            }
        }
        watcher.next().await?;
        watcher.skip_for(BETWEEN_READS).await?;
    }
}
