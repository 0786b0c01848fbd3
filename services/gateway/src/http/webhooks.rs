//! Incoming webhooks. They carry no token, so the planner checks their signatures.

use axum::{
    body::Body,
    extract::{Path, State, rejection::PathRejection},
    http::{HeaderMap, StatusCode},
};
use naqsha_protocol::{
    internal::outside::{PROOF_HEADERS, Receiver, Webhook},
    limit,
    problem::{Code, Problem},
    text,
};

use super::{
    operations::read_exactly,
    refusal::Refusal,
    request::{header, path_id},
    state::AppState,
};

type Ids = Result<Path<(String, String)>, PathRejection>;

pub async fn from_forge(
    State(state): State<AppState>,
    ids: Ids,
    headers: HeaderMap,
    body: Body,
) -> Result<StatusCode, Refusal> {
    let Path((workspace, repo)) = ids?;
    Ok(pass_on(&state, &workspace, Receiver::Forge(path_id(&repo)?), &headers, body).await?)
}

pub async fn for_trigger(
    State(state): State<AppState>,
    ids: Ids,
    headers: HeaderMap,
    body: Body,
) -> Result<StatusCode, Refusal> {
    let Path((workspace, trigger)) = ids?;
    Ok(pass_on(&state, &workspace, Receiver::Trigger(path_id(&trigger)?), &headers, body).await?)
}

async fn pass_on(
    state: &AppState,
    workspace: &str,
    to: Receiver,
    all: &HeaderMap,
    body: Body,
) -> Result<StatusCode, Problem> {
    let is_usable = |value: &&str| text::check(value, limit::NOTE).is_ok();
    let proof =
        |name: &str| Some((name.to_owned(), header(all, name).ok()?.filter(is_usable)?.to_owned()));
    let headers =
        std::collections::BTreeMap::from_iter(PROOF_HEADERS.into_iter().filter_map(proof));
    if headers.is_empty() {
        return Err(Code::Unauthenticated.because("the webhook has no signature"));
    }
    let workspace_id = path_id(workspace)?;
    let body = read_exactly(body, limit::WEBHOOK).await?.into();
    state.db.bus().call(&Webhook { workspace_id, to, headers, body }).await?;
    Ok(StatusCode::ACCEPTED)
}
