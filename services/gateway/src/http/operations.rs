//! The route that every operation shares. It checks the caller, and passes the body on unread.

use std::time::Duration;

use axum::{
    body::{Body, Bytes, to_bytes},
    extract::{Path, State, rejection::PathRejection},
    http::{HeaderMap, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use naqsha_protocol::{
    access::Access,
    id::WorkspaceId,
    limit,
    message::Service,
    operations::OPERATIONS,
    problem::{Code, Problem},
};

use super::{
    refusal::Refusal,
    request::{header, path_id},
    state::AppState,
};

pub const IDEMPOTENCY_KEY: &str = "Idempotency-Key";
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn on_server(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    Ok(forward(&state, None, &path?.0, &headers, body).await?)
}

pub async fn in_workspace(
    State(state): State<AppState>,
    path: Result<Path<(String, String)>, PathRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let Path((workspace, name)) = path?;
    Ok(forward(&state, Some(path_id(&workspace)?), &name, &headers, body).await?)
}

async fn forward(
    state: &AppState,
    workspace: Option<WorkspaceId>,
    name: &str,
    headers: &HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let operation = OPERATIONS
        .iter()
        .filter(|operation| {
            matches!(operation.access, Access::Workspace(..)) == workspace.is_some()
        })
        .find(|operation| operation.name == name)
        .ok_or_else(|| Problem::not_found(format_args!("at this route, the operation {name}")))?;
    let mut caller = state.authorise(headers, workspace, operation.access).await?;
    if operation.owner == Service::Memory && caller.agent_role.is_some() {
        return Err(Code::Forbidden.because(
            "a token with an `agent_role` uses memory only over MCP, where that role's grants apply",
        ));
    }
    caller.idempotency_key = idempotency_key(headers)?;
    let reply = state.db.bus().request(operation.subject, Some(&caller), read(body).await?).await?;
    Ok(([(CONTENT_TYPE, "application/json")], reply).into_response())
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Problem> {
    let Some(key) = header(headers, IDEMPOTENCY_KEY)? else { return Ok(None) };
    naqsha_protocol::text::check(key, limit::NAME)
        .map_err(|why| Problem::invalid(IDEMPOTENCY_KEY, why))?;
    Ok(Some(key.to_owned()))
}

/// Reads a body within the limits on its size and time. An empty body is read as `{}`, and a byte
/// order mark is dropped.
pub async fn read(body: Body) -> Result<Bytes, Problem> {
    let body = read_exactly(body, limit::BODY).await?;
    Ok(match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body) {
        [] => Bytes::from_static(b"{}"),
        json => body.slice_ref(json),
    })
}

/// Reads a body of at most this many bytes, as it was sent.
pub async fn read_exactly(body: Body, most: usize) -> Result<Bytes, Problem> {
    let body = tokio::time::timeout(BODY_TIMEOUT, to_bytes(body, most)).await;
    let body =
        body.map_err(|_| Code::MalformedRequest.because("the body did not arrive in time"))?;
    body.map_err(|_| {
        Code::TooLarge.because(format_args!("a request's body is limited to {most} bytes"))
    })
}
