//! The stream of one space: its events, and the text that its models are writing.
//!
//! Events arrive as broadcasts, which is fast, but NATS may lose, repeat or reorder them. Whenever
//! the numbers show a gap, the missing events are read from the planner's log, so a client gets
//! each event once and in order.

use std::collections::HashMap;

use axum::{
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::HeaderMap,
    response::Response,
};
use naqsha_bus::{Broadcast, Bus};
use naqsha_protocol::{
    access::Caller,
    api::{
        Operation,
        runs::{ListActiveRuns, RunStatus},
        spaces::ListEvents,
    },
    event::{Delta, Event, Logged},
    id::{RunId, SpaceId},
    message::{live_subject, log_subject},
    page::Limit,
    problem::Problem,
};

use super::{
    refusal::Refusal,
    request::path_id,
    state::AppState,
    watcher::{self, Closed, Cursor, Watcher},
};

pub const ROUTE: &str = "/api/v1/workspaces/{workspace_id}/spaces/{space_id}/events";

struct Feed {
    watcher: Watcher,
    space_id: SpaceId,
    /// The `seq` of the last event that was sent.
    cursor: i64,
    /// The attempt that holds each running run. Tokens from any other are dropped.
    attempts: HashMap<RunId, i32>,
}

pub async fn open(
    State(state): State<AppState>,
    path: Result<Path<(String, String)>, PathRejection>,
    query: Result<Query<Cursor>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let Path((workspace, space)) = path?;
    let caller = state.authorise(&headers, Some(path_id(&workspace)?), ListEvents::ACCESS).await?;
    let space_id = path_id(&space)?;
    let cursor = watcher::cursor(&headers, query)?.unwrap_or(0);
    let bus = state.db.bus().clone();
    let subject = live_subject(space_id);
    let (watcher, response) = Watcher::subscribe(state, headers, caller.clone(), subject).await?;
    let attempts = running_attempts(&bus, &caller, space_id).await?;
    // The task ends when its client disconnects.
    tokio::spawn(Feed { watcher, space_id, cursor, attempts }.run());
    Ok(response)
}

/// Reads the current attempt of each running run. This also fails for a space that is not in the
/// caller's workspace, which is the stream's check of that.
async fn running_attempts(
    bus: &Bus,
    caller: &Caller,
    space_id: SpaceId,
) -> Result<HashMap<RunId, i32>, Problem> {
    let mut request = ListActiveRuns { space_id: Some(space_id), ..Default::default() };
    let mut attempts = HashMap::new();
    loop {
        let page = bus.call_as(caller, &request).await?;
        let running = page.items.iter().filter(|run| run.status == RunStatus::Running);
        attempts.extend(running.map(|run| (run.id, run.attempt)));
        match page.next {
            Some(next) => request.after = Some(next),
            None => return Ok(attempts),
        }
    }
}

impl Feed {
    async fn run(mut self) -> Result<(), Closed> {
        let log = log_subject(self.space_id);
        self.catch_up().await?;
        loop {
            match self.watcher.next().await? {
                None => self.catch_up().await?,
                // Runners may publish only on the subject for deltas, so they cannot forge an
                // event.
                Some(Broadcast { subject, body }) if subject == log => {
                    self.announced(serde_json::from_slice(&body).ok()).await?
                }
                Some(Broadcast { body, .. }) => {
                    self.relay(serde_json::from_slice(&body).ok()).await?
                }
            }
        }
    }

    async fn announced(&mut self, events: Option<Vec<Logged>>) -> Result<(), Closed> {
        let Some(events) = events else { return self.catch_up().await };
        for event in events {
            if event.seq == self.cursor + 1 {
                self.deliver(event).await?;
            } else if event.seq > self.cursor {
                return self.catch_up().await;
            }
        }
        Ok(())
    }

    /// Sends the events of the log that follow the cursor. If the planner is unavailable, the next
    /// poll does so.
    async fn catch_up(&mut self) -> Result<(), Closed> {
        loop {
            let space_id = self.space_id;
            let after = Some(self.cursor);
            let request = ListEvents::forwards(space_id, Limit::default(), after);
            let Some(page) = self.watcher.read_log(&request).await? else { return Ok(()) };
            for event in page.items {
                self.deliver(event).await?;
            }
            if page.next.is_none() {
                return Ok(());
            }
        }
    }

    async fn deliver(&mut self, logged: Logged) -> Result<(), Closed> {
        if let Event::RunStarted { run_id, attempt, .. } = logged.event {
            self.attempts.insert(run_id, attempt);
        } else if let Event::RunRequeued { run_id, .. } | Event::RunWaiting { run_id, .. } =
            logged.event
        {
            self.attempts.remove(&run_id);
        } else if let Some(run_id) = logged.event.finished_run() {
            self.attempts.remove(&run_id);
        }
        self.cursor = logged.seq;
        self.watcher.send(Some(logged.seq), &logged).await
    }

    async fn relay(&mut self, delta: Option<Delta>) -> Result<(), Closed> {
        match delta.filter(|delta| self.attempts.get(&delta.run_id) == Some(&delta.attempt)) {
            Some(delta) => self.watcher.send(None, &delta).await,
            None => Ok(()),
        }
    }
}
