//! Answering requests. The replicas of a service share each subject as a queue group.

use std::{collections::HashMap, sync::Arc, time::Instant};

use async_nats::{HeaderMap, Subject, Subscriber};
use bytes::Bytes;
use futures::{FutureExt, StreamExt, future::BoxFuture, stream::SelectAll};
use naqsha_protocol::{
    access::Caller,
    api::Operation,
    message::Message,
    problem::{Code, Problem, decode},
    text::to_json,
};
use naqsha_telemetry::{metrics, trace};
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::{Instrument, Span};

use crate::{
    Bus, Error,
    request::{CALLER_HEADER, PROBLEM_HEADER, require_within_limit, subject_of},
};

/// Requests that one replica works on at once. The rest wait in its subscriptions.
const MAX_IN_FLIGHT: usize = 1024;

type Handler = Arc<dyn Fn(Incoming) -> BoxFuture<'static, Result<String, Problem>> + Send + Sync>;

/// A request that has not been read yet.
struct Incoming {
    subject: Subject,
    caller: Option<Caller>,
    body: Bytes,
}

/// A service's table of subjects and handlers.
pub struct Server {
    bus: Bus,
    handlers: HashMap<String, Handler>,
}

impl Server {
    pub fn new(bus: &Bus) -> Self {
        Self { bus: bus.clone(), handlers: HashMap::new() }
    }

    /// Answers a request that a service makes in its own name.
    pub fn message<M: Message, F>(self, handle: impl Fn(M) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<M::Reply, Problem>> + Send + 'static,
    {
        self.message_to("*", handle)
    }

    /// The same, only for the requests that have this address.
    pub fn message_to<M: Message, F>(
        self,
        address: &str,
        handle: impl Fn(M) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<M::Reply, Problem>> + Send + 'static,
    {
        self.on(&M::SUBJECT.replacen('*', address, 1), move |request| {
            // NATS has checked only the subject, so the body must not name another pool.
            let reply = decode(&request.body).and_then(|message| match subject_of(&message) {
                subject if subject == *request.subject => Ok(handle(message)),
                subject => Err(Code::Forbidden.because(format_args!("this belongs on {subject}"))),
            });
            async move { Ok(to_json(&reply?.await?)) }
        })
    }

    /// Answers a person's request, which the gateway has authenticated and authorised.
    pub fn operation<O: Operation, F>(
        self,
        handle: impl Fn(Caller, O) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<O::Reply, Problem>> + Send + 'static,
    {
        self.on(O::SUBJECT, move |Incoming { caller, body, .. }| {
            let caller = caller.ok_or_else(|| Code::Unauthenticated.because("no caller is named"));
            let reply = caller.and_then(|caller| Ok(handle(caller, decode(&body)?)));
            async move { Ok(to_json(&reply?.await?)) }
        })
    }

    /// Answers [`Bus::ping`] with the result of `check`.
    pub fn ping<F>(self, check: impl Fn() -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<(), Problem>> + Send + 'static,
    {
        let subject = self.bus.service.ping();
        self.on(&subject, move |_| check().map(|result| result.map(|()| String::new())))
    }

    fn on<F>(
        mut self,
        subject: &str,
        handle: impl Fn(Incoming) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<String, Problem>> + Send + 'static,
    {
        self.handlers.insert(subject.to_owned(), Arc::new(move |request| handle(request).boxed()));
        self
    }

    /// Subscribes at once. The returned future answers requests until `shutdown`, and then finishes
    /// those that it has already received.
    pub async fn listen(
        self,
        shutdown: CancellationToken,
    ) -> Result<impl Future<Output = ()>, Error> {
        let mut requests = SelectAll::<Subscriber>::new();
        // Sorting puts the ping after the subjects that it vouches for, so a replica that answers a
        // ping has already subscribed to them.
        let mut subjects: Vec<&String> = self.handlers.keys().collect();
        subjects.sort();
        for subject in subjects {
            let group = self.bus.service.to_string();
            requests.push(self.bus.client.queue_subscribe(subject.clone(), group).await?);
        }
        Ok(self.serve(requests, shutdown))
    }

    async fn serve(self, mut requests: SelectAll<Subscriber>, shutdown: CancellationToken) {
        let (tasks, permits) = (TaskTracker::new(), Arc::new(Semaphore::new(MAX_IN_FLIGHT)));
        let start = async |request: async_nats::Message| {
            let permit = permits.clone().acquire_owned().await;
            let for_any_pool = || {
                let (start, _pool) = request.subject.rsplit_once('.')?;
                self.handlers.get(&format!("{start}.*"))
            };
            if let Some(handler) = self.handlers.get(request.subject.as_str()).or_else(for_any_pool)
            {
                let answered = answer(self.bus.clone(), handler.clone(), request);
                tasks.spawn(answered.map(|()| drop(permit)));
            }
        };
        while let Some(Some(request)) = shutdown.run_until_cancelled(requests.next()).await {
            start(request).await;
        }
        let drain = async {
            for subscription in requests.iter_mut() {
                // It fails only when the connection is gone, and then the stream ends too.
                let _ = subscription.drain().await;
            }
            while let Some(request) = requests.next().await {
                start(request).await;
            }
            tasks.close();
            tasks.wait().await;
            self.bus.client.flush().await
        };
        // After the request timeout, no caller is still waiting for a reply.
        if self.bus.is_connected() {
            let _ = tokio::time::timeout(crate::REQUEST_TIMEOUT, drain).await;
        }
    }
}

async fn answer(bus: Bus, handler: Handler, request: async_nats::Message) {
    let started = Instant::now();
    // An address is left out of the names of metrics and spans.
    let mut tokens = request.subject.split('.');
    let subject = match (tokens.next(), tokens.next(), tokens.next()) {
        (Some("run"), Some(kind), Some(_)) => &format!("run.{kind}"),
        (Some("runner"), _, Some(kind)) => &format!("runner.{kind}"),
        _ => request.subject.as_str(),
    };
    let header = |name: &str| Some(request.headers.as_ref()?.get(name)?.as_str());
    let caller = header(CALLER_HEADER).and_then(|json| serde_json::from_str(json).ok());
    // Heartbeats, claims and pings belong to no trace, and would only bury those that matter.
    let span = header(trace::HEADER).map_or_else(Span::none, |parent| {
        let span = tracing::info_span!("message", otel.name = subject, otel.kind = "server");
        trace::continued(span, Some(parent))
    });
    let result = handler(Incoming {
        subject: request.subject.clone(),
        caller,
        body: request.payload.clone(),
    })
    .instrument(span)
    .await
    .and_then(|reply| require_within_limit(reply.as_bytes()).map(|()| reply));

    let mut headers = HeaderMap::new();
    let (outcome, body) = match result {
        Ok(reply) => ("ok".to_owned(), reply),
        Err(problem) => {
            headers.insert(PROBLEM_HEADER, problem.code.to_string());
            (problem.code.to_string(), to_json(&problem))
        }
    };
    metrics::WORK_DURATION_SECONDS.since(started, [&"message", &subject, &outcome]);
    if let Some(inbox) = request.reply.clone()
        && let Err(error) = bus.client.publish_with_headers(inbox, headers, body.into()).await
    {
        tracing::warn!(%error, subject, "a reply was dropped");
    }
}
