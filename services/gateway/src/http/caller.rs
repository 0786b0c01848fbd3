//! Finds out who sent a request, from its bearer token or its session cookie.
//!
//! A cookie is accepted only together with the CSRF header. A page on another site cannot send that
//! header unless CORS allows it.

use axum::http::{HeaderMap, header::AUTHORIZATION};
use naqsha_protocol::{
    access::{Access, Caller},
    id::WorkspaceId,
    problem::{Code, Problem},
};
use sqlx::PgConnection;

use super::{cookies, request::header, state::AppState};
use crate::{
    identity::{Credential, Pass},
    secret::hash,
};

const CSRF_HEADER: &str = "X-Naqsha-CSRF";

impl AppState {
    /// Identifies the caller, counts the request against their quota, and checks that they have
    /// `access`.
    pub(super) async fn authorise(
        &self,
        headers: &HeaderMap,
        workspace: Option<WorkspaceId>,
        access: Access,
    ) -> Result<Caller, Problem> {
        let caller = self.identify_and_count(headers, workspace).await?;
        caller.require(access)?;
        Ok(caller)
    }

    /// Identifies the caller, and counts the request against their quota.
    pub(super) async fn identify_and_count(
        &self,
        headers: &HeaderMap,
        workspace: Option<WorkspaceId>,
    ) -> Result<Caller, Problem> {
        let caller = self.identify(headers, workspace).await?;
        self.quotas.count_request(&caller)?;
        Ok(caller)
    }

    pub(super) async fn identify(
        &self,
        headers: &HeaderMap,
        workspace: Option<WorkspaceId>,
    ) -> Result<Caller, Problem> {
        let db = &mut *self.db.read().await?;
        let credential = credential(db, headers).await?;
        Ok(self.authenticator.identify(db, credential, workspace).await?)
    }
}

pub async fn credential(db: &mut PgConnection, headers: &HeaderMap) -> Result<Credential, Problem> {
    let given = header(headers, AUTHORIZATION.as_str())?.and_then(|value| value.split_once(' '));
    let bearer = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    match (bearer, cookies::SESSION.read(headers)) {
        (Some((_, secret)), _) => Ok(Credential::Token(hash(secret.trim()))),
        (None, Some(secret)) => {
            require_csrf_header(headers)?;
            let credential = Pass::Session.read(db, secret).await?;
            credential.ok_or_else(|| {
                Code::Unauthenticated.because("this session has ended; sign in again")
            })
        }
        (None, None) => Err(Code::Unauthenticated.because("send `Authorization: Bearer <token>`")),
    }
}

pub fn require_csrf_header(headers: &HeaderMap) -> Result<(), Problem> {
    let why = format!("a request with a session needs the header `{CSRF_HEADER}: 1`");
    headers.contains_key(CSRF_HEADER).then_some(()).ok_or_else(|| Code::Forbidden.because(why))
}
