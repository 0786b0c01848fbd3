//! The program's one way out: a loopback port that serves our tools over MCP and relays its model
//! calls. It takes only its own secret, which is worth nothing once the port has closed.

use std::{convert::Infallible, io, sync::Arc};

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
use naqsha_mcp::{Offer, Tools};
use naqsha_model::{Client, Relayed};
use naqsha_protocol::{
    api::runs::Usage,
    id::SpaceId,
    text::json_len,
    tool::{Effect, Output},
    transcript::ToolSpec,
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

use super::program::ToolUse;
use crate::tools::Descriptor;

pub const SERVER: &str = "naqsha";
pub const PREFIX: &str = "mcp__naqsha__";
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
    Spent(Usage),
    /// The model's server has refused a call for good.
    Refused(naqsha_model::Error),
}

pub struct ToolRequest {
    pub call: ToolUse,
    /// If true, the program only asks whether it may run the tool itself, and any `Ok` allows that.
    pub asks_permission: bool,
    pub reply: oneshot::Sender<Output>,
}

#[derive(Clone)]
struct ProxyState {
    secret: String,
    space: SpaceId,
    tools: Arc<[Descriptor]>,
    model: (String, Arc<Client>),
    requests: mpsc::UnboundedSender<ProxyRequest>,
    closed: CancellationToken,
    run: Span,
}

/// Counts a model call however it ends.
struct Metered(Option<Relayed>, mpsc::UnboundedSender<ProxyRequest>);

impl Port {
    pub fn open(
        listener: TcpListener,
        secret: String,
        model: (String, Arc<Client>),
        space: SpaceId,
        tools: Arc<[Descriptor]>,
    ) -> Self {
        let ((sender, requests), closed) = (mpsc::unbounded_channel(), CancellationToken::new());
        let proxy = ProxyState {
            secret,
            space,
            tools,
            model,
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

    /// Closes the port, and returns the usage of the model calls that have not been counted yet.
    pub async fn close(self) -> Vec<Usage> {
        let (Self { mut requests, open, _server, .. }, mut spent) = (self, Vec::new());
        drop(open);
        let drain = async {
            while let Some(request) = requests.recv().await {
                if let ProxyRequest::Spent(usage) = request {
                    spent.push(usage);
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
    let (input_tokens, output_tokens) =
        (json_len(&body) as u64 / 3, body["max_tokens"].as_u64().unwrap_or(0));
    if proxy.requests.send(ProxyRequest::ModelCall { input_tokens, output_tokens, go }).is_err()
        || permission.await.is_err()
    {
        return StatusCode::GONE.into_response();
    }
    let (mut metered, (model, client)) = (Metered(None, proxy.requests.clone()), &proxy.model);
    match client.relay(model, proxy.space, &headers, body).instrument(proxy.run.clone()).await {
        Ok(reply) => metered.0 = Some(reply),
        // The program tries the first kind again, and compacts its context after the second.
        Err(error) if error.is_retryable || error.is_overflow() => return refusal(&error),
        Err(error) => {
            let _ = proxy.requests.send(ProxyRequest::Refused(error));
            return std::future::pending().await;
        }
    }
    let events = futures::stream::unfold(metered, async |mut metered| {
        Some((Ok::<_, Infallible>(metered.0.as_mut()?.next().await?), metered))
    });
    let events = Body::from_stream(events.take_until(proxy.closed.cancelled_owned()));
    ([(header::CONTENT_TYPE, "text/event-stream")], events).into_response()
}

fn refusal(error: &naqsha_model::Error) -> Response {
    let (status, kind) = match error.is_retryable {
        true => (StatusCode::BAD_GATEWAY, "api_error"),
        false => (StatusCode::BAD_REQUEST, "invalid_request_error"),
    };
    let pause = error.retry_after.map(|pause| [(header::RETRY_AFTER, pause.as_secs())]);
    let body = json!({"type": "error", "error": {"type": kind, "message": error.to_string()}});
    (status, pause, Json(body)).into_response()
}

impl Drop for Metered {
    fn drop(&mut self) {
        let _ = self
            .1
            .send(ProxyRequest::Spent(self.0.as_ref().map(Relayed::usage).unwrap_or_default()));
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
    ) -> Option<Output> {
        let (asks_permission, text) =
            (name == PERMIT, |value: &Value| value.as_str().map(str::to_owned));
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
        Some(match (output.await.ok()?, asks_permission) {
            (Ok(_), true) => Ok(json!({"behavior": "allow", "updatedInput": input}).to_string()),
            (Err(why), true) => Ok(json!({"behavior": "deny", "message": why}).to_string()),
            (output, false) => output,
        })
    }
}
