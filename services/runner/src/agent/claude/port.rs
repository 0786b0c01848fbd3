//! The program's one way out: a loopback port that serves our tools over MCP and relays its model
//! calls. It takes only its own secret, which is worth nothing once the port has closed.

use std::{
    convert::Infallible,
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use axum::{
    Json, Router,
    body::Body,
    extract::{DefaultBodyLimit, Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{any, post},
};
use futures::StreamExt;
use naqsha_mcp::{Answer, Offer, Tools};
use naqsha_model::{Client, Fault, Relayed};
use naqsha_protocol::{
    id::SpaceId,
    text::json_len,
    tool::Effect,
    transcript::{Entry, ToolSpec},
};
use serde_json::{Value, json};
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::AbortOnDropHandle,
};
use tracing::{Instrument, Span};

use super::native::{PREFIX, ToolUse};
use crate::tools::Descriptor;

/// The tool with which the program asks before it uses one of its own.
pub const PERMIT: &str = "permit";
/// The provider's own limit on a request.
const MAX_REQUEST: usize = 32 * 1024 * 1024;

pub struct Port {
    /// The channel has no bound of its own. Each sender either waits for its answer or sends once
    /// for each model call, which keeps it short.
    pub requests: mpsc::UnboundedReceiver<ProxyRequest>,
    open: DropGuard,
    _server: AbortOnDropHandle<io::Result<()>>,
}

pub enum ProxyRequest {
    Tool(ToolRequest),
    /// Asks for permission to call the model. Each call that gets it is followed by a
    /// [`ProxyRequest::Spent`].
    ModelCall {
        input_tokens: u64,
        output_tokens: u64,
        go: oneshot::Sender<()>,
    },
    /// None if the call has cost nothing, or its error says what.
    Spent(Option<Entry>),
    /// A call has failed in a way that the program should not deal with.
    Refused(naqsha_model::Error),
}

pub struct ToolRequest {
    pub call: ToolUse,
    /// If true, the program only asks whether it may run the tool itself, and any `Ok` allows that.
    pub asks_permission: bool,
    pub reply: oneshot::Sender<Answer>,
}

#[derive(Clone)]
struct ProxyState {
    secret: String,
    space: SpaceId,
    tools: Arc<[Descriptor]>,
    model: Arc<Client>,
    /// Whether the last call failed.
    has_failed: Arc<AtomicBool>,
    requests: mpsc::UnboundedSender<ProxyRequest>,
    closed: CancellationToken,
    run: Span,
}

/// Counts a model call however it ends.
struct Metered {
    reply: Option<Relayed>,
    /// What it has cost if it gets no reply.
    otherwise: Option<Entry>,
    proxy: ProxyState,
}

impl Port {
    pub fn open(
        listener: TcpListener,
        secret: String,
        model: Arc<Client>,
        space: SpaceId,
        tools: Arc<[Descriptor]>,
    ) -> Self {
        let ((sender, requests), closed) = (mpsc::unbounded_channel(), CancellationToken::new());
        let proxy = ProxyState {
            secret,
            space,
            tools,
            model,
            has_failed: Arc::default(),
            requests: sender,
            closed: closed.clone(),
            run: Span::current(),
        };
        let routes = Router::new()
            .route(
                "/mcp",
                any(|State(proxy): State<ProxyState>, request| naqsha_mcp::answer(proxy, request)),
            )
            .route("/v1/messages", post(relay))
            .layer(DefaultBodyLimit::max(MAX_REQUEST))
            .layer(from_fn_with_state(proxy.clone(), guard))
            .with_state(proxy);
        let serving =
            axum::serve(listener, routes).with_graceful_shutdown(closed.clone().cancelled_owned());
        let _server = AbortOnDropHandle::new(tokio::spawn(serving.into_future()));
        Self { requests, open: closed.drop_guard(), _server }
    }

    /// Closes the port, and returns the cost of the model calls that have not been counted yet.
    pub async fn close(self) -> Vec<Entry> {
        let (Self { mut requests, open, _server, .. }, mut spent) = (self, Vec::new());
        drop(open);
        let drain = async {
            while let Some(request) = requests.recv().await {
                match request {
                    ProxyRequest::Spent(entry) => spent.extend(entry),
                    ProxyRequest::Refused(error) => spent.extend(error.spent()),
                    ProxyRequest::Tool(_) | ProxyRequest::ModelCall { .. } => {}
                }
            }
        };
        let _ = tokio::time::timeout(std::time::Duration::from_secs(1), drain).await;
        spent
    }
}

async fn guard(State(proxy): State<ProxyState>, request: Request, next: Next) -> Response {
    if request.headers().get("x-api-key").is_none_or(|given| *given != proxy.secret) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    proxy
        .closed
        .run_until_cancelled(next.run(request))
        .await
        .unwrap_or(StatusCode::GONE.into_response())
}

async fn relay(
    State(proxy): State<ProxyState>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let (go, permission) = oneshot::channel();
    // No token has less than a byte.
    let input_tokens = json_len(&body) as u64;
    let output_tokens = body["max_tokens"].as_u64().unwrap_or(0);
    if proxy.requests.send(ProxyRequest::ModelCall { input_tokens, output_tokens, go }).is_err()
        || permission.await.is_err()
    {
        return StatusCode::GONE.into_response();
    }
    let mut metered =
        Metered { reply: None, otherwise: Some(Entry::unknown_cost()), proxy: proxy.clone() };
    match proxy.model.relay(proxy.space, &headers, body).instrument(proxy.run.clone()).await {
        Ok(reply) => metered.reply = Some(reply),
        // The program compacts its context after the first kind, and may try the second once more.
        Err(error)
            if error.fault == Fault::Overflow
                || (error.fault == Fault::Passing
                    && !proxy.has_failed.swap(true, Ordering::Relaxed)) =>
        {
            metered.otherwise = error.spent();
            return refusal(&error);
        }
        Err(error) => {
            metered.otherwise = None;
            let _ = proxy.requests.send(ProxyRequest::Refused(error));
            return std::future::pending().await;
        }
    }
    let events = futures::stream::unfold(metered, async |mut metered| {
        let (reply, proxy) = (metered.reply.as_mut()?, &metered.proxy);
        match reply.next().await? {
            Ok(event) => Some((Ok::<_, Infallible>(event), metered)),
            Err(error) => {
                let _ = proxy.requests.send(ProxyRequest::Refused(error));
                metered.reply = None;
                metered.otherwise = None;
                std::future::pending().await
            }
        }
    });
    let events = Body::from_stream(events.take_until(proxy.closed.cancelled_owned()));
    ([(header::CONTENT_TYPE, "text/event-stream")], events).into_response()
}

fn refusal(error: &naqsha_model::Error) -> Response {
    let (status, kind) = match error.is_passing() {
        true => (StatusCode::BAD_GATEWAY, "api_error"),
        false => (StatusCode::BAD_REQUEST, "invalid_request_error"),
    };
    let body = json!({"type": "error", "error": {"type": kind, "message": error.to_string()}});
    (status, Json(body)).into_response()
}

impl Drop for Metered {
    fn drop(&mut self) {
        if self.reply.is_some() {
            self.proxy.has_failed.store(false, Ordering::Relaxed);
        }
        let spent = self.reply.as_ref().map(Relayed::spent).or(self.otherwise.take());
        let _ = self.proxy.requests.send(ProxyRequest::Spent(spent));
    }
}

impl Tools for ProxyState {
    /// In its own plan mode, the program refuses a tool that is not marked read-only.
    fn offers(&self) -> Vec<Offer> {
        let ours = self.tools.iter().map(|tool| {
            let is_read_only =
                matches!(tool.effect, Effect::Read | Effect::Propose | Effect::Leave);
            Offer { spec: ToolSpec::clone(&tool.spec), is_read_only }
        });
        let description = "Decides whether one of Claude Code's own tools may run.".to_owned();
        let spec = ToolSpec {
            name: PERMIT.to_owned(),
            description,
            schema: serde_json::value::to_raw_value(&json!({"type": "object"}))
                .expect("a value is JSON"),
        };
        ours.chain([Offer { spec, is_read_only: true }]).collect()
    }

    async fn call(
        &self,
        naqsha_mcp::Call { name, arguments, meta }: naqsha_mcp::Call,
    ) -> Option<Answer> {
        let asks_permission = name == PERMIT;
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let call = if asks_permission {
            let (id, name) = (text(&arguments["tool_use_id"])?, text(&arguments["tool_name"])?);
            ToolUse { id, name, input: arguments["input"].clone() }
        } else {
            ToolUse {
                id: text(&meta["claudecode/toolUseId"])?,
                name: format!("{PREFIX}{name}"),
                input: arguments,
            }
        };
        let (input, (reply, output)) = (call.input.clone(), oneshot::channel());
        self.requests
            .send(ProxyRequest::Tool(ToolRequest { call, asks_permission, reply }))
            .ok()?;
        let answer = output.await.ok()?;
        let verdict = match &answer.output {
            _ if !asks_permission => return Some(answer),
            Ok(_) => json!({"behavior": "allow", "updatedInput": input}),
            Err(why) => json!({"behavior": "deny", "message": why}),
        };
        Some(Ok(verdict.to_string()).into())
    }
}
