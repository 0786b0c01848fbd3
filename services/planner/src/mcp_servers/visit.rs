//! Speaking to a server. Each visit checks its address anew, and reads its tools before anything else.

use std::time::Duration;

use http::header::{AUTHORIZATION, HeaderName, HeaderValue};
use naqsha_db::{Db, Result};
use naqsha_forge::outbound::Unreachable;
use naqsha_mcp::client::Connection;
use naqsha_protocol::{
    api::mcp_servers::McpServer,
    id::WorkspaceId,
    limit,
    text::{clip, to_json},
};
use url::Url;

use super::{
    store,
    tools::{self, Definitions},
};
use crate::catalog::{self, Outside};

/// Past every limit on a call, so that those decide.
const HTTP_TIMEOUT: Duration = Duration::from_secs(660);

/// What a server is reached with.
pub struct Login<'a> {
    outside: &'a Outside,
    server: &'a McpServer,
    secret: Result<Option<String>, String>,
}

pub struct Visit {
    pub connection: Connection,
    pub listed: Definitions,
    /// What is wrong with any tools that are left out.
    pub problem: Option<String>,
}

impl<'a> Login<'a> {
    pub async fn read(
        outside: &'a Outside,
        db: &Db,
        workspace: WorkspaceId,
        server: &'a McpServer,
    ) -> Result<Self> {
        let secret = match &server.secret {
            None => Ok(None),
            Some(name) => {
                let db = &mut *db.read().await?;
                let value = catalog::secrets::value(db, &outside.keys, workspace, name).await?;
                value.map(|value| Some(value.0.trim().to_owned()))
            }
        };
        Ok(Self { outside, server, secret })
    }

    /// Servers repeat what they were sent, above all in their errors.
    pub fn mask(&self, text: &str) -> String {
        let Ok(Some(secret)) = &self.secret else { return text.to_owned() };
        let (in_json, token) = (to_json(secret), secret.rsplit(' ').next().unwrap_or(secret));
        let forms = [secret, &in_json[1..in_json.len() - 1], token];
        let distinctive = forms.into_iter().filter(|form| form.len() >= 6);
        distinctive.fold(text.to_owned(), |text, form| text.replace(form, "[secret]"))
    }

    /// An error as people and models may read it. A URL may hold a key too.
    pub fn worded(&self, why: &str) -> String {
        clip(&self.mask(why).replace(&self.server.url, "its URL"), 1024)
    }

    pub async fn visit(&self, patience: Duration) -> Result<Visit, Unreachable> {
        match tokio::time::timeout(patience, self.connect_and_list()).await {
            Ok(Err(Unreachable::ForNow(why))) => Err(Unreachable::ForNow(self.worded(&why))),
            Ok(visit) => visit,
            Err(_) => Err(Unreachable::ForNow(silence(patience))),
        }
    }

    async fn connect_and_list(&self) -> Result<Visit, Unreachable> {
        let url =
            Url::parse(&self.server.url).map_err(|why| Unreachable::ForNow(why.to_string()))?;
        let outbound = &self.outside.connections.outbound;
        let http = outbound.patient_client(&url, false, HTTP_TIMEOUT).await?;
        let list = async {
            let connection = Connection::open(http, url.as_str(), self.header()?).await?;
            let (listed, problem) =
                tools::definitions(connection.tools().await?, |text| self.mask(text));
            Ok(Visit { connection, listed, problem })
        };
        list.await.map_err(Unreachable::ForNow)
    }

    fn header(&self) -> Result<Option<(HeaderName, HeaderValue)>, String> {
        let Some(secret) = self.secret.clone()? else { return Ok(None) };
        let (name, value) = match self.server.secret_header.as_deref().map(str::parse) {
            Some(Ok(name)) => (name, secret),
            _ => (AUTHORIZATION, format!("Bearer {secret}")),
        };
        let mut value = HeaderValue::try_from(value).map_err(
            |_| "its secret has a line break or another character that no header can hold",
        )?;
        value.set_sensitive(true);
        Ok(Some((name, value)))
    }
}

pub fn silence(patience: Duration) -> String {
    format!("it has not answered within {} s", patience.as_secs())
}

/// What a visit has shown: the server's tools unless it was away, and what is wrong with it.
pub fn findings(visit: &Result<Visit, Unreachable>) -> (Option<&Definitions>, Option<String>) {
    match visit {
        Ok(visit) => (Some(&visit.listed), visit.problem.clone()),
        Err(Unreachable::ForNow(why) | Unreachable::NotAllowed(why)) => {
            (None, Some(clip(why, limit::NOTE)))
        }
    }
}

/// Stores what a visit has shown, unless the server has been moved or removed meanwhile.
pub async fn note(
    db: &Db,
    workspace: WorkspaceId,
    visited: &McpServer,
    visit: &Result<Visit, Unreachable>,
) -> Result<()> {
    let ((listed, problem), name) = (findings(visit), &visited.name);
    let mut commit = db.begin().await?;
    catalog::store::lock_workspace(&mut commit, workspace).await?;
    let present = store::servers(&mut commit, workspace, Some(name)).await?.pop();
    let Some(server) = present.filter(|server| server.url == visited.url) else { return Ok(()) };
    store::save(&mut commit, workspace, &McpServer { problem, ..server }).await?;
    if let Some(listed) = listed {
        let old = store::tools(&mut commit, workspace, name).await?;
        let new = tools::after_listing(name, &old, listed);
        if new != old {
            store::replace_tools(&mut commit, workspace, name, &new).await?;
        }
    }
    commit.finish().await
}

/// Reads a server's tools again.
pub async fn refresh(
    outside: &Outside,
    db: &Db,
    workspace: WorkspaceId,
    server: &McpServer,
    patience: Duration,
) -> Result<()> {
    let visit = Login::read(outside, db, workspace, server).await?.visit(patience).await;
    note(db, workspace, server, &visit).await
}
