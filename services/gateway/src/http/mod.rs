//! The HTTP server's routes. Every response that is not a success is a problem document.

mod app;
mod approvals_stream;
mod attachments;
mod caller;
mod cookies;
mod frames;
mod mcp;
mod oidc;
mod openapi;
mod operations;
mod pipeline_stream;
mod quotas;
mod refusal;
mod request;
mod session;
mod site;
mod space_stream;
mod state;
mod strangers;
mod tails;
mod watcher;
mod webhooks;
mod workspace_stream;

use std::num::NonZeroU32;

use axum::{
    Router,
    body::Bytes,
    extract::{MatchedPath, Request},
    handler::Handler,
    http::{HeaderName, HeaderValue, header::CONTENT_TYPE},
    middleware::{Next, from_fn, from_fn_with_state},
    response::Response,
    routing::{any, get, post},
};
use naqsha_protocol::{internal::outside, problem::Code, text::to_json};
use naqsha_telemetry::{metrics, trace};
use tower_http::compression::CompressionLayer;
use tracing::Instrument;

pub use self::{quotas::Quotas, site::Site, state::AppState};
use self::{refusal::Refusal, request::header};

pub fn routes(state: AppState, rate_limit: NonZeroU32) -> Router {
    // axum clones a handler for each request, and cloning `Bytes` does not copy the document.
    let document = Bytes::from(to_json(&openapi::document()));
    let wrong_method = "operations take POST, and streams take GET";
    Router::new()
        .route("/api/v1/openapi.json", get(([(CONTENT_TYPE, "application/json")], document)))
        .route("/api/v1/{operation}", post(operations::on_server))
        .route("/api/v1/workspaces/{workspace_id}/{operation}", post(operations::in_workspace))
        .route(attachments::UPLOAD_ROUTE, post(attachments::upload))
        .route(attachments::DOWNLOAD_ROUTE, get(attachments::download))
        .route(space_stream::ROUTE, get(space_stream::open))
        .route(workspace_stream::ROUTE, get(workspace_stream::open))
        .route(approvals_stream::ROUTE, get(approvals_stream::open))
        .route(pipeline_stream::ROUTE, get(pipeline_stream::open))
        .route(outside::FORGE_ROUTE, post(webhooks::from_forge))
        .route(outside::TRIGGER_ROUTE, post(webhooks::for_trigger))
        .route(mcp::ROUTE, any(mcp::serve))
        .route(&[mcp::METADATA, mcp::ROUTE].concat(), get(mcp::metadata))
        .route(
            session::ROUTE,
            get(session::methods).post(session::sign_in).delete(session::sign_out),
        )
        .route(oidc::START_ROUTE, get(oidc::start))
        .route(oidc::CALLBACK_ROUTE, get(oidc::callback))
        .route(session::CODE_ROUTE, post(session::new_code))
        .method_not_allowed_fallback(async move || {
            Refusal(Code::MethodNotAllowed.because(wrong_method))
        })
        .route_layer(from_fn_with_state(strangers::Strangers::new(rate_limit), strangers::limit))
        .route_layer(from_fn(traced))
        .fallback(app::serve.layer(CompressionLayer::new()))
        .layer(state.site.cors())
        .with_state(state)
}

/// Continues the client's trace, and tells the client which trace it is in.
async fn traced(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let span = tracing::info_span!(
        "http",
        otel.name = format!("{} {route}", request.method()),
        otel.kind = "server",
        http.request.method = request.method().as_str(),
        http.route = route,
        http.response.status_code = tracing::field::Empty,
    );
    let span = trace::continued(span, header(request.headers(), trace::HEADER).ok().flatten());
    let id = span.in_scope(trace::current_id).and_then(|id| HeaderValue::try_from(id).ok());
    let mut response = next.run(request).instrument(span.clone()).await;
    span.record("http.response.status_code", i64::from(response.status().as_u16()));
    metrics::HTTP_RESPONSES.of([&response.status().as_u16()]).inc();
    response.headers_mut().extend(id.map(|id| (HeaderName::from_static("trace-id"), id)));
    response
}
