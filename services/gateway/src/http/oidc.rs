//! Starting a browser's session through the identity provider.

use std::{collections::HashMap, time::Duration};

use axum::{
    extract::{RawQuery, State},
    http::HeaderMap,
    response::{IntoResponse, Redirect, Response},
};
use naqsha_protocol::{
    id::WorkspaceId,
    problem::{Code, Problem},
};
use serde_json::json;
use url::{Url, form_urlencoded};

use super::{cookies, refusal::Refusal, state::AppState};
use crate::{
    identity::{Credential, Pass, Provider, SignInError, record_sign_in},
    secret::new_secret,
};

pub const START_ROUTE: &str = "/api/v1/oidc/start";
pub const CALLBACK_ROUTE: &str = "/api/v1/oidc/callback";
/// How long a person has to sign in at the identity provider.
const SIGN_IN_TIMEOUT: Duration = Duration::from_mins(15);
/// The longest path to return to after signing in. It is limited because it is kept in a cookie.
const MAX_NEXT_BYTES: usize = 1024;

pub async fn start(
    State(state): State<AppState>,
    query: RawQuery,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let next = parameters(query).remove("next").filter(|next| next.len() <= MAX_NEXT_BYTES);
    let secret = new_secret();
    let callback = gateway_url(&state, &headers, CALLBACK_ROUTE)?;
    let url = match provider(&state)?.begin(&secret, callback).await {
        Ok(url) => url,
        Err(failure) => return Ok(redirect_to_sign_in(&failure)),
    };
    let cookie = format!("{secret}.{}", hex::encode(next.unwrap_or_default()));
    Ok((cookies::SIGN_IN.set(&state.site, &cookie, SIGN_IN_TIMEOUT), Redirect::to(url.as_str()))
        .into_response())
}

pub async fn callback(
    State(state): State<AppState>,
    query: RawQuery,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let provider = provider(&state)?;
    let mut given = parameters(query);
    let Some((secret, next)) =
        cookies::SIGN_IN.read(&headers).and_then(|cookie| cookie.split_once('.'))
    else {
        return Ok(redirect_to_sign_in(&SignInError::Stale));
    };
    let (Some(oauth_state), Some(code)) = (given.remove("state"), given.remove("code")) else {
        let why = given.remove("error").unwrap_or_default().escape_debug().take(100).collect();
        return Ok(redirect_to_sign_in(&SignInError::Denied(why)));
    };
    let callback = gateway_url(&state, &headers, CALLBACK_ROUTE)?;
    let person = match provider.finish(secret, callback, &oauth_state, code).await {
        Ok(person) => person,
        Err(failure) => return Ok(redirect_to_sign_in(&failure)),
    };

    let oidc = &provider.oidc;
    let mut commit = state.db.begin().await?;
    let id = record_sign_in(&mut commit, oidc, &person).await?;
    let session =
        Pass::Session.issue(&mut commit, Credential::Person(id), oidc.sign_in_life).await?;
    commit
        .audit(json!({"issuer": oidc.issuer, "subject": person.subject, "groups": person.groups}));
    commit.attribute_to(WorkspaceId::SERVER, id, "session.create");
    commit.finish().await?;

    let next = hex::decode(next).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let is_path =
        |path: &String| path.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']));
    let next = gateway_url(&state, &headers, &next.filter(is_path).unwrap_or_default())?;
    let session = cookies::SESSION.set(&state.site, &session, oidc.sign_in_life);
    Ok((session, cookies::SIGN_IN.clear(&state.site), Redirect::to(next.as_str())).into_response())
}

fn provider(state: &AppState) -> Result<&Provider, Problem> {
    let absent =
        || Code::NotFound.because("there is no identity provider; NAQSHA_OIDC_ISSUER names one");
    state.authenticator.provider.as_ref().ok_or_else(absent)
}

fn parameters(RawQuery(query): RawQuery) -> HashMap<String, String> {
    form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned().collect()
}

/// Makes a URL on the gateway. The path is appended to the gateway's own origin, so it cannot lead
/// to another site.
fn gateway_url(state: &AppState, headers: &HeaderMap, path: &str) -> Result<Url, Problem> {
    let url = format!("{}{path}", state.site.base(headers)).parse();
    url.map_err(|_| Code::MalformedRequest.because("the request names no host"))
}

/// Redirects to the sign-in page with a short error code. The full cause goes only to the log.
fn redirect_to_sign_in(failure: &SignInError) -> Response {
    tracing::warn!(%failure, "a sign-in failed");
    let word = match failure {
        SignInError::Denied(_) => "denied",
        SignInError::Stale => "stale",
        SignInError::Unreachable(_) => "unreachable",
        SignInError::InvalidToken(_) => "invalid_token",
        SignInError::TooManyGroups => "too_many_groups",
    };
    Redirect::to(&format!("/sign-in?error={word}")).into_response()
}
