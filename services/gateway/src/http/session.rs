//! Who a request is from: a bearer token, or a browser's cookie.
//!
//! A cookie counts only beside a header that another site's page cannot send without our leave.

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{
        HeaderMap, StatusCode,
        header::{AUTHORIZATION, COOKIE, SET_COOKIE},
    },
    response::IntoResponse,
};
use naqsha_protocol::{
    access::{Access, Caller},
    id::WorkspaceId,
    problem::{Code, Problem, decode},
};
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::{Front, Refusal, header, operations};
use crate::people::{self, Hash, Pass, hash};

pub const ROUTE: &str = "/api/v1/session";
pub const CODE_ROUTE: &str = "/api/v1/session/code";
const NAME: &str = "naqsha_session";
const CSRF_HEADER: &str = "X-Naqsha-CSRF";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SignIn {
    token: Option<String>,
    code: Option<String>,
}

pub async fn sign_in(
    State(front): State<Front>,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    require_csrf_header(&headers)?;
    let request: SignIn = decode(&operations::read(body).await?)?;
    let mut commit = front.db.begin().await?;
    let token = match (request.token, request.code) {
        (Some(token), None) => hash(token.trim()),
        (None, Some(code)) => Pass::Code.use_up(&mut commit, code.trim()).await?.ok_or_else(|| {
            Code::Unauthenticated.because("this sign-in link has been used or has expired; `naqsha sign-in` makes another")
        })?,
        _ => return Err(Problem::invalid("token", "give this or `code`, and not both").into()),
    };
    let caller = people::identify(&mut commit, front.admin_token.as_ref(), &token, None).await?;
    let secret = Pass::Session.issue(&mut commit, &token).await?;
    commit.attribute(&caller, "session.create");
    commit.finish().await?;
    Ok((front.cookie(&secret, Pass::Session.lifetime().as_secs()), Json(json!({}))))
}

pub async fn sign_out(
    State(front): State<Front>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    require_csrf_header(&headers)?;
    let mut commit = front.db.begin().await?;
    Pass::Session.use_up(&mut commit, cookie(&headers).unwrap_or_default()).await?;
    commit.finish().await?;
    Ok((StatusCode::NO_CONTENT, front.cookie("", 0)))
}

/// Makes a code with which a browser can sign in once, as the caller's token.
pub async fn new_code(
    State(front): State<Front>,
    headers: HeaderMap,
) -> Result<Json<Value>, Refusal> {
    let mut commit = front.db.begin().await?;
    let token = token_of(&mut commit, &headers).await?;
    people::identify(&mut commit, front.admin_token.as_ref(), &token, None).await?;
    let code = Pass::Code.issue(&mut commit, &token).await?;
    commit.finish().await?;
    Ok(Json(json!({"url": format!("{}/sign-in#{code}", front.site.base(&headers)), "code": code})))
}

impl Front {
    pub(super) async fn authorise(
        &self,
        headers: &HeaderMap,
        workspace: Option<WorkspaceId>,
        access: Access,
    ) -> Result<Caller, Problem> {
        let caller = self.identify(headers, workspace).await?;
        caller.require(access)?;
        Ok(caller)
    }

    pub(super) async fn identify(
        &self,
        headers: &HeaderMap,
        workspace: Option<WorkspaceId>,
    ) -> Result<Caller, Problem> {
        let db = &mut *self.db.read().await?;
        let token = token_of(db, headers).await?;
        Ok(people::identify(db, self.admin_token.as_ref(), &token, workspace).await?)
    }

    fn cookie(
        &self,
        secret: &str,
        seconds: u64,
    ) -> impl IntoResponse + axum::response::IntoResponseParts + use<> {
        let is_secure = self.site.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
        let secure = if is_secure { "; Secure" } else { "" };
        [(
            SET_COOKIE,
            format!(
                "{NAME}={secret}; Path=/api; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}"
            ),
        )]
    }
}

async fn token_of(db: &mut PgConnection, headers: &HeaderMap) -> Result<Hash, Problem> {
    let credentials =
        header(headers, AUTHORIZATION.as_str())?.and_then(|value| value.split_once(' '));
    match (credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")), cookie(headers))
    {
        (Some((_, secret)), _) => Ok(hash(secret.trim())),
        (None, Some(secret)) => {
            require_csrf_header(headers)?;
            let token = Pass::Session.token(db, secret).await?;
            token.ok_or_else(|| {
                Code::Unauthenticated.because("this session has ended; sign in again")
            })
        }
        (None, None) => Err(Code::Unauthenticated.because("send `Authorization: Bearer <token>`")),
    }
}

/// Other sites on the same host may set cookies that are not text.
fn cookie(headers: &HeaderMap) -> Option<&str> {
    let pairs = headers
        .get_all(COOKIE)
        .iter()
        .flat_map(|value| value.as_bytes().split(|byte| *byte == b';'));
    pairs
        .filter_map(|pair| str::from_utf8(pair).ok())
        .find_map(|pair| pair.trim().strip_prefix(NAME)?.strip_prefix('='))
}

fn require_csrf_header(headers: &HeaderMap) -> Result<(), Problem> {
    let refusal = || {
        Code::Forbidden
            .because(format_args!("a request with a session needs the header `{CSRF_HEADER}: 1`"))
    };
    headers.contains_key(CSRF_HEADER).then_some(()).ok_or_else(refusal)
}
