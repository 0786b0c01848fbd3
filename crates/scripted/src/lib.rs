//! A scripted model behind the three real wire protocols. A script is a function from what the model was
//! sent to what it answers. The demo, the tests and the benchmarks use it, and fake nothing else.

mod answer;
mod directed;
mod request;
mod responses;
mod wire;

use std::{io, sync::Arc};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::HeaderMap,
    routing::post,
};
use serde_json::Value;
use tokio::net::TcpListener;

pub use self::{
    answer::Answer,
    directed::serve_directed,
    request::{Request, Said},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    OpenAi,
    Responses,
}

pub type Script = Arc<dyn Fn(&Request) -> Answer + Send + Sync>;

/// Serves `script` under `/v1` until the future is dropped.
pub async fn serve(listener: TcpListener, script: Script) -> io::Result<()> {
    let route = |protocol: Protocol| {
        post(
            async move |State(script): State<Script>,
                        headers: HeaderMap,
                        Json(body): Json<Value>| {
                let request = Request::new(protocol, headers, body);
                wire::respond(protocol, request.said.len(), script(&request)).await
            },
        )
    };
    let routes = Router::new()
        .route("/v1/messages", route(Protocol::Anthropic))
        .route("/v1/chat/completions", route(Protocol::OpenAi))
        .route("/v1/responses", route(Protocol::Responses))
        .layer(DefaultBodyLimit::disable());
    axum::serve(listener, routes.with_state(script)).await
}
