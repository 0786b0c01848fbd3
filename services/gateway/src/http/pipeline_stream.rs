//! The stream of a pipeline's run. It sends the whole run at once, and again whenever the run has
//! changed.

use std::time::Duration;

use axum::{
    extract::{Path, State, rejection::PathRejection},
    http::HeaderMap,
    response::Response,
};
use naqsha_protocol::{
    api::{
        Operation,
        pipelines::{GetPipelineRun, PipelineRun},
    },
    message::pipeline_subject,
};

use super::{
    refusal::Refusal,
    request::path_id,
    state::AppState,
    watcher::{Closed, Watcher},
};

pub const ROUTE: &str = "/api/v1/workspaces/{workspace_id}/pipeline_runs/{pipeline_run_id}/events";

/// All the changes that come within this time share one read of the run.
const BETWEEN_READS: Duration = Duration::from_millis(100);

pub async fn open(
    State(state): State<AppState>,
    path: Result<Path<(String, String)>, PathRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let Path((workspace, run)) = path?;
    let caller =
        state.authorise(&headers, Some(path_id(&workspace)?), GetPipelineRun::ACCESS).await?;
    let request = GetPipelineRun { pipeline_run_id: path_id(&run)?, key: None };
    let subject = pipeline_subject(request.pipeline_run_id);
    let (watcher, response) = Watcher::subscribe(state, headers, caller, subject).await?;
    let run = watcher.bus().call_as(&watcher.caller, &request).await?;
    // The task ends when its client disconnects.
    tokio::spawn(feed(watcher, request, run));
    Ok(response)
}

async fn feed(
    mut watcher: Watcher,
    request: GetPipelineRun,
    mut sent: PipelineRun,
) -> Result<(), Closed> {
    watcher.send(None, &sent).await?;
    loop {
        watcher.next().await?;
        watcher.skip_for(BETWEEN_READS).await?;
        // If the planner is unavailable, the next nudge or poll tries again.
        if let Ok(run) = watcher.bus().call_as(&watcher.caller, &request).await
            && run != sent
        {
            watcher.send(None, &run).await?;
            sent = run;
        }
    }
}
