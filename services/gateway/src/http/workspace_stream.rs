//! The stream of the events of all of a workspace's spaces.
//!
//! A stream reads from the planner's log until it has caught up, and then passes on what the workspace's tail
//! reads for all streams. Whenever it finds that it has missed some of that, it catches up again.

use std::sync::Arc;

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
};

use super::{
    refusal::Refusal,
    request::path_id,
    state::AppState,
    tails::{self, Read},
    watcher::{self, Closed, Cursor, Watcher},
};

pub const ROUTE: &str = "/api/v1/workspaces/{workspace_id}/events";

pub async fn open(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    query: Result<Query<Cursor>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let workspace_id = path_id(&path?.0)?;
    let caller = state.authorise(&headers, Some(workspace_id), ListWorkspaceEvents::ACCESS).await?;
    let start = watcher::start(&headers, query)?.unwrap_or(StreamStart::After(0));
    let reads = state.tails.follow(state.db.bus(), &caller);
    let (mut watcher, response) = Watcher::following(state, headers, caller, reads).await?;
    let cursor = match start {
        StreamStart::After(seq) => seq,
        // The end is found before the response starts, so the client gets whatever it causes next.
        StreamStart::Now => tails::end_of_log(&watcher.bus(), &watcher.caller).await?,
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

async fn feed(mut watcher: Watcher<Arc<Read>>, mut cursor: i64) -> Result<(), Closed> {
    catch_up(&mut watcher, &mut cursor).await?;
    // The end of the log can lie before the tail's cursor, once a space has been deleted.
    let mut caught_up_to = cursor;
    loop {
        let Some(read) = watcher.next().await? else { continue };
        if read.after > cursor.max(caught_up_to) {
            if !catch_up(&mut watcher, &mut cursor).await? {
                continue;
            }
            caught_up_to = read.after;
        }
        for (seq, frame) in &read.frames {
            if *seq > cursor {
                watcher.enqueue(frame.clone()).await?;
                cursor = *seq;
            }
        }
    }
}

/// Sends all that follows the cursor. False if the planner is away, and the tail's next read must try again.
async fn catch_up(watcher: &mut Watcher<Arc<Read>>, cursor: &mut i64) -> Result<bool, Closed> {
    loop {
        let request = ListWorkspaceEvents { after: Some(*cursor), ..Default::default() };
        let Some(page) = watcher.read_log(&request).await? else { return Ok(false) };
        for event in &page.items {
            watcher.send(Some(event.seq), event).await?;
            *cursor = event.seq;
        }
        if page.next.is_none() {
            return Ok(true);
        }
        watcher.check_access().await?;
    }
}
