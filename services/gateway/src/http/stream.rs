//! A space's stream. The log is the truth and live messages only make it prompt: whatever they
//! miss, repeat or reorder is put right from the log, so a client gets each event once and in order.

use std::{collections::HashMap, convert::Infallible, time::Duration};

use axum::{
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::HeaderMap,
    response::{
        IntoResponse, Response,
        sse::{self, KeepAlive, Sse},
    },
};
use futures::{StreamExt, stream::BoxStream};
use naqsha_bus::Broadcast;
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
    problem::{Code, Problem},
    text::to_json,
};
use serde::Deserialize;
use tokio::sync::mpsc;

use super::{Front, Refusal, header, path_id};

const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// How often a stream checks its token again, and looks for an event that was never announced.
const CATCH_UP: Duration = Duration::from_secs(5);
/// Frames that wait for one client.
const BUFFER: usize = 256;
/// A client that takes no frame for this long is dropped. It can resume.
const SLOW_READER: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub struct Cursor {
    after: Option<i64>,
}

struct Feed {
    front: Front,
    headers: HeaderMap,
    caller: Caller,
    space_id: SpaceId,
    /// The `seq` of the last event that was sent.
    cursor: i64,
    /// The attempt that holds each running run. Tokens from any other are dropped.
    attempts: HashMap<RunId, i32>,
    client: mpsc::Sender<sse::Event>,
}

/// The client has gone, is too slow, or may no longer read.
struct Closed;

pub async fn open(
    State(front): State<Front>,
    path: Result<Path<(String, String)>, PathRejection>,
    query: Result<Query<Cursor>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let Path((workspace, space)) = path?;
    let caller = front.authorise(&headers, Some(path_id(&workspace)?), ListEvents::ACCESS).await?;
    let space_id = path_id(&space)?;
    let cursor = match header(&headers, "Last-Event-ID")?.filter(|id| !id.is_empty()) {
        Some(id) => id.parse().ok(),
        None => query.ok().map(|query| query.after.unwrap_or(0)),
    };
    let cursor = cursor.filter(|seq| *seq >= 0);
    let cursor =
        cursor.ok_or_else(|| Problem::invalid("after", "must be the `seq` of an event"))?;

    // Subscribing comes first, so that nothing falls between the log and the live messages.
    let live = front.db.bus().listen(live_subject(space_id)).await;
    let live = live.map_err(|error| Code::Unavailable.because(error))?;
    let (client, mut frames) = mpsc::channel(BUFFER);
    let attempts = running_attempts(&front, &caller, space_id).await?;
    let shutdown = front.shutdown.clone();
    let feed = Feed { front, headers, caller, space_id, cursor, attempts, client };
    // The task ends with its client, or with the gateway.
    tokio::spawn(shutdown.run_until_cancelled_owned(feed.run(live)));

    let opening = futures::stream::iter([sse::Event::default().comment("open")]);
    let frames = opening.chain(futures::stream::poll_fn(move |task| frames.poll_recv(task)));
    let sse =
        Sse::new(frames.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::new().interval(KEEP_ALIVE));
    Ok(([("X-Accel-Buffering", "no")], sse).into_response())
}

/// Also proves that the space is in the caller's workspace.
async fn running_attempts(
    front: &Front,
    caller: &Caller,
    space_id: SpaceId,
) -> Result<HashMap<RunId, i32>, Problem> {
    let mut request = ListActiveRuns { space_id, limit: Limit::default(), after: None };
    let mut attempts = HashMap::new();
    loop {
        let page = front.db.bus().call_as(caller, &request).await?;
        let running = page.items.iter().filter(|run| run.status == RunStatus::Running);
        attempts.extend(running.map(|run| (run.id, run.attempt)));
        match page.next {
            Some(next) => request.after = Some(next),
            None => return Ok(attempts),
        }
    }
}

impl Feed {
    async fn run(mut self, mut live: BoxStream<'static, Broadcast>) -> Result<(), Closed> {
        let log = log_subject(self.space_id);
        let mut ticks = tokio::time::interval(CATCH_UP);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        ticks.reset();
        self.catch_up().await?;
        loop {
            tokio::select! {
                () = self.client.closed() => return Ok(()),
                _ = ticks.tick() => {
                    self.check_token().await?;
                    self.catch_up().await?;
                }
                message = live.next() => {
                    let Broadcast { subject, body } = message.ok_or(Closed)?;
                    // Runners can publish only on the other subject, so they cannot forge an event.
                    if subject == log {
                        self.announced(serde_json::from_slice(&body).ok()).await?;
                    } else if let Ok(delta) = serde_json::from_slice(&body) {
                        self.relay(delta).await?;
                    }
                }
            }
        }
    }

    async fn announced(&mut self, event: Option<Logged>) -> Result<(), Closed> {
        match event {
            Some(event) if event.seq <= self.cursor => Ok(()),
            Some(event) if event.seq == self.cursor + 1 => self.deliver(event).await,
            Some(_) | None => self.catch_up().await,
        }
    }

    /// Sends the rest of the log. If the planner is away, a later call will.
    async fn catch_up(&mut self) -> Result<(), Closed> {
        loop {
            let (space_id, after) = (self.space_id, Some(self.cursor));
            let request = ListEvents { space_id, limit: Limit::default(), after };
            let Ok(page) = self.front.db.bus().call_as(&self.caller, &request).await else {
                return Ok(());
            };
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
        } else if let Event::RunRequeued { run_id, .. } | Event::RunFinished { run_id, .. } =
            logged.event
        {
            self.attempts.remove(&run_id);
        }
        self.cursor = logged.seq;
        self.send(sse::Event::default().id(logged.seq.to_string()).data(to_json(&logged))).await
    }

    async fn relay(&mut self, delta: Delta) -> Result<(), Closed> {
        if self.attempts.get(&delta.run_id) != Some(&delta.attempt) {
            return Ok(());
        }
        self.send(sse::Event::default().data(to_json(&delta))).await
    }

    async fn check_token(&self) -> Result<(), Closed> {
        let workspace = Some(self.caller.workspace_id);
        match self.front.authorise(&self.headers, workspace, ListEvents::ACCESS).await {
            Err(problem) if problem.code != Code::Unavailable => Err(Closed),
            Ok(_) | Err(_) => Ok(()),
        }
    }

    async fn send(&self, frame: sse::Event) -> Result<(), Closed> {
        self.client.send_timeout(frame, SLOW_READER).await.map_err(|_| Closed)
    }
}
