//! The stream of a workspace's requests: those that wait now, and then each one whenever it changes.

use axum::{
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::HeaderMap,
    response::Response,
};
use naqsha_protocol::{api::READ, internal::approval::ReadChanges, message::approvals_subject};

use super::{
    refusal::Refusal,
    request::path_id,
    state::AppState,
    watcher::{self, Closed, Cursor, Watcher},
};

pub const ROUTE: &str = "/api/v1/workspaces/{workspace_id}/approvals/events";

pub async fn open(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    query: Result<Query<Cursor>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let workspace_id = path_id(&path?.0)?;
    let caller = state.authorise(&headers, Some(workspace_id), READ).await?;
    let after = watcher::cursor(&headers, query)?;
    let cursor = ReadChanges { workspace_id, after: after.unwrap_or(0), history: after };
    let (watcher, response) =
        Watcher::subscribe(state, headers, caller, approvals_subject(workspace_id)).await?;
    // The end of the history is fixed before the response starts. Otherwise a request that settles
    // just after the client has connected would count as history, and never be sent.
    let history = watcher.bus().call(&cursor).await?.next.history;
    // The task ends when its client disconnects.
    tokio::spawn(feed(watcher, ReadChanges { history, ..cursor }));
    Ok(response)
}

async fn feed(mut watcher: Watcher, mut cursor: ReadChanges) -> Result<(), Closed> {
    loop {
        // If the approvals service is unavailable, the next nudge or poll tries again.
        while let Ok(changes) = watcher.bus().call(&cursor).await {
            cursor = changes.next;
            for request in &changes.items {
                watcher.send(Some(request.seq), request).await?;
            }
            if changes.items.is_empty() {
                break;
            }
        }
        watcher.next().await?;
    }
}
