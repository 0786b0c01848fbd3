//! The part that all SSE streams share. A [`Watcher`] sends frames to one client, drops a client
//! that cannot keep up, and closes the stream when the client loses its access.

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::{Query, rejection::QueryRejection},
    http::HeaderMap,
    response::{
        IntoResponse, Response,
        sse::{self, KeepAlive, Sse},
    },
};
use futures::{StreamExt, stream::BoxStream};
use naqsha_bus::{Broadcast, Bus};
use naqsha_protocol::{
    access::Caller,
    api::Operation,
    event::StreamStart,
    message::access_subject,
    problem::{Code, Problem},
};
use naqsha_telemetry::metrics::{self, Held};
use serde::{Deserialize, Serialize};
use tokio::{
    sync::{OwnedSemaphorePermit, mpsc},
    time::{Instant, Interval, MissedTickBehavior, interval_at, timeout_at},
};

use super::{
    frames::{POLL, frame},
    request::header,
    state::AppState,
};

const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// How many frames may be queued for one client.
const BUFFER: usize = 256;
/// A client that takes no frame for this long is dropped. It can resume.
const SLOW_READER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub struct Cursor {
    after: Option<String>,
}

/// `Live` is what tells it of changes.
pub struct Watcher<Live = Broadcast> {
    state: AppState,
    headers: HeaderMap,
    pub caller: Caller,
    live: BoxStream<'static, Live>,
    /// Yields a message when someone may have lost their access to the workspace.
    access: BoxStream<'static, Broadcast>,
    ticks: Interval,
    client: mpsc::Sender<sse::Event>,
    _counted: (Option<OwnedSemaphorePermit>, Held),
}

/// The stream must end, because its client has disconnected, is too slow, or may no longer read.
pub struct Closed;

/// Reads where a client wants to start. `Last-Event-ID` wins over the query, because a browser that
/// reconnects repeats its first URL.
pub fn start(
    headers: &HeaderMap,
    query: Result<Query<Cursor>, QueryRejection>,
) -> Result<Option<StreamStart>, Problem> {
    let text = match header(headers, "Last-Event-ID")?.filter(|id| !id.is_empty()) {
        Some(id) => Some(id.to_owned()),
        None => query.map_err(|rejection| Problem::invalid("after", rejection))?.0.after,
    };
    text.map(|text| text.parse().map_err(|why| Problem::invalid("after", why))).transpose()
}

/// Does what [`start`] does, for a stream that takes only a `seq`.
pub fn cursor(
    headers: &HeaderMap,
    query: Result<Query<Cursor>, QueryRejection>,
) -> Result<Option<i64>, Problem> {
    match start(headers, query) {
        Ok(None) => Ok(None),
        Ok(Some(StreamStart::After(seq))) => Ok(Some(seq)),
        Err(problem) if problem.code != Code::InvalidField => Err(problem),
        Ok(Some(StreamStart::Now)) | Err(_) => {
            Err(Problem::invalid("after", "must be the `seq` of an event"))
        }
    }
}

impl Watcher {
    /// Subscribes to `subject`, and returns the watcher with the response that carries its frames.
    /// Call this before reading any stored state, so that no change falls between the read and the
    /// subscription.
    pub async fn subscribe(
        state: AppState,
        headers: HeaderMap,
        caller: Caller,
        subject: String,
    ) -> Result<(Self, Response), Problem> {
        let live =
            state.db.bus().listen(subject).await.map_err(|why| Code::Unavailable.because(why))?;
        Self::following(state, headers, caller, live).await
    }
}

impl<Live> Watcher<Live> {
    /// Does what [`Watcher::subscribe`] does, for changes that come by another way.
    pub async fn following(
        state: AppState,
        headers: HeaderMap,
        caller: Caller,
        live: BoxStream<'static, Live>,
    ) -> Result<(Self, Response), Problem> {
        let _counted = (state.quotas.count_stream(&caller)?, metrics::OPEN_STREAMS.hold([]));
        let access = state.db.bus().listen(access_subject(caller.workspace_id)).await;
        let access = access.map_err(|error| Code::Unavailable.because(error))?;
        let mut ticks = interval_at(Instant::now() + POLL, POLL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);

        let (client, mut frames) = mpsc::channel(BUFFER);
        let opening = futures::stream::iter([sse::Event::default().comment("open")]);
        let frames = opening.chain(futures::stream::poll_fn(move |task| frames.poll_recv(task)));
        let frames = frames.take_until(state.shutdown.clone().cancelled_owned());
        let sse = Sse::new(frames.map(Ok::<_, Infallible>));
        let sse = sse.keep_alive(KeepAlive::new().interval(KEEP_ALIVE));
        let response = ([("X-Accel-Buffering", "no")], sse).into_response();
        Ok((Self { state, headers, caller, live, access, ticks, client, _counted }, response))
    }

    pub fn bus(&self) -> Bus {
        self.state.db.bus().clone()
    }

    /// Reads a page of a log in the client's name. Returns None while the planner is unavailable,
    /// since the next poll will try again.
    pub async fn read_log<O: Operation>(
        &mut self,
        request: &O,
    ) -> Result<Option<O::Reply>, Closed> {
        match self.bus().call_as(&self.caller, request).await {
            Ok(page) => Ok(Some(page)),
            Err(problem) if problem.code == Code::Unavailable => Ok(None),
            // The client will reconnect, and may reach replicas that can read the log.
            Err(problem) => {
                tracing::warn!(%problem, "a stream was ended, since its log cannot be read");
                Err(Closed)
            }
        }
    }

    /// Waits for the next broadcast. Returns None when it is time to poll for changes that were
    /// missed.
    pub async fn next(&mut self) -> Result<Option<Live>, Closed> {
        tokio::select! {
            // The branches are tried in order, so that a flood of broadcasts cannot delay a check
            // of access.
            biased;
            () = self.client.closed() => return Err(Closed),
            Some(_) = self.access.next() => {}
            _ = self.ticks.tick() => {}
            message = self.live.next() => return message.map(Some).ok_or(Closed),
        }
        self.check_access().await?;
        Ok(None)
    }

    /// Closes the stream if its token or its session no longer counts. An outage of the database does not.
    pub async fn check_access(&mut self) -> Result<(), Closed> {
        match self.state.identify(&self.headers, Some(self.caller.workspace_id)).await {
            Err(problem) if problem.code != Code::Unavailable => Err(Closed),
            Ok(_) | Err(_) => Ok(()),
        }
    }

    /// Waits for `time`, and discards the broadcasts that arrive meanwhile.
    pub async fn skip_for(&mut self, time: Duration) -> Result<(), Closed> {
        let end = Instant::now() + time;
        while Instant::now() < end
            && let Ok(message) = timeout_at(end, self.live.next()).await
        {
            message.ok_or(Closed)?;
        }
        Ok(())
    }

    /// Sends an id with no data. A client sees no event, but will resume from `seq` if it reconnects.
    pub async fn send_cursor(&mut self, seq: i64) -> Result<(), Closed> {
        self.enqueue(sse::Event::default().id(seq.to_string())).await
    }

    /// Sends one frame. Only a frame that is stored has an id, from which a client can resume.
    pub async fn send(
        &mut self,
        id: Option<i64>,
        data: &(impl Serialize + Sync),
    ) -> Result<(), Closed> {
        self.enqueue(frame(id, data)).await
    }

    pub async fn enqueue(&mut self, event: sse::Event) -> Result<(), Closed> {
        self.client.send_timeout(event, SLOW_READER_TIMEOUT).await.map_err(|_| Closed)
    }
}
