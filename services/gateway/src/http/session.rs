//! Starting a browser's session with a token or a link, and ending it.

use std::time::Duration;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::IntoResponse,
};
use naqsha_protocol::problem::{Code, Problem, decode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    caller::{credential, require_csrf_header},
    cookies, operations,
    refusal::Refusal,
    state::AppState,
};
use crate::{
    identity::{Credential, Pass},
    secret::hash,
};

pub const ROUTE: &str = "/api/v1/session";
pub const CODE_ROUTE: &str = "/api/v1/session/code";
const SESSION_LIFE: Duration = Duration::from_hours(7 * 24);
const CODE_LIFE: Duration = Duration::from_hours(1);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SignIn {
    token: Option<String>,
    code: Option<String>,
}

/// Tells the sign-in page whether there is an identity provider. Signing in with a token always
/// works.
pub async fn methods(State(state): State<AppState>) -> Json<Value> {
    Json(json!({"oidc": state.authenticator.provider.is_some()}))
}

pub async fn sign_in(
    State(state): State<AppState>,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    require_csrf_header(&headers)?;
    let request: SignIn = decode(&operations::read(body).await?)?;
    let mut commit = state.db.begin().await?;
    let credential = match (request.token, request.code) {
        (Some(token), None) => Credential::Token(hash(token.trim())),
        (None, Some(code)) => {
            let why =
                "this sign-in link has been used or has expired; `naqsha sign-in` makes another";
            let credential = Pass::Code.consume(&mut commit, code.trim()).await?;
            credential.ok_or_else(|| Code::Unauthenticated.because(why))?
        }
        _ => return Err(Problem::invalid("token", "give this or `code`, and not both").into()),
    };
    let caller = state.authenticator.identify(&mut commit, credential, None).await?;
    state.quotas.count_request(&caller)?;
    let secret = Pass::Session.issue(&mut commit, credential, SESSION_LIFE).await?;
    commit.attribute(&caller, "session.create");
    commit.finish().await?;
    Ok((cookies::SESSION.set(&state.site, &secret, SESSION_LIFE), Json(json!({}))))
}

pub async fn sign_out(
    State(state): State<AppState>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    require_csrf_header(&headers)?;
    let mut commit = state.db.begin().await?;
    Pass::Session.consume(&mut commit, cookies::SESSION.read(&headers).unwrap_or_default()).await?;
    commit.finish().await?;
    Ok((StatusCode::NO_CONTENT, cookies::SESSION.clear(&state.site)))
}

/// Makes a code with which a browser can sign in once, as the caller's token.
pub async fn new_code(
    State(state): State<AppState>,
    headers: HeaderMap,
) -> Result<Json<Value>, Refusal> {
    state.identify_and_count(&headers, None).await?;
    let mut commit = state.db.begin().await?;
    // A person's session could otherwise renew itself without the identity provider.
    let token @ Credential::Token(_) = credential(&mut commit, &headers).await? else {
        return Err(Code::Forbidden.because("a sign-in link is made with a token").into());
    };
    let code = Pass::Code.issue(&mut commit, token, CODE_LIFE).await?;
    commit.finish().await?;
    Ok(Json(json!({"url": format!("{}/sign-in#{code}", state.site.base(&headers)), "code": code})))
}
