//! The three routes that every service has.

use axum::{
    Router,
    http::{StatusCode, header::CONTENT_TYPE},
    routing::get,
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves `/healthz`, and a `/readyz` that answers 503 with the reason if `ready` fails.
pub fn routes<F, Check>(ready: F) -> Router
where
    F: Fn() -> Check + Clone + Send + Sync + 'static,
    Check: Future<Output = Result<(), String>> + Send,
{
    let readyz = move || async move {
        match ready().await {
            Ok(()) => (StatusCode::OK, "ready\n".to_owned()),
            Err(reason) => (StatusCode::SERVICE_UNAVAILABLE, format!("{reason}\n")),
        }
    };
    Router::new().route("/healthz", get(async || "alive\n")).route("/readyz", get(readyz))
}

pub fn metrics() -> Router {
    let render = async || ([(CONTENT_TYPE, OPEN_METRICS)], crate::metrics::render());
    Router::new().route("/metrics", get(render))
}
