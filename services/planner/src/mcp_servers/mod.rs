//! Outside MCP servers, and an admin's operations on them.
//!
//! - [`tools`]: the rules about their tools
//! - [`store`], [`visit`]: what is kept of a server, and speaking to it
//! - [`calls`]: what runners ask

mod calls;
mod store;
mod tools;
mod visit;

use std::{sync::Arc, time::Duration};

use chrono::Utc;
use http::HeaderName;
use naqsha_db::{Commit, Db, Result};
use naqsha_forge::outbound::Unreachable;
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        mcp_servers::{
            DeleteMcpServer, ListMcpServers, ListMcpTools, McpServer, McpTool, McpToolCounts,
            RefreshMcpServer, SaveMcpServer,
        },
    },
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;
use url::Url;

pub use self::calls::{call, find_tools};
use self::visit::Login;
use crate::catalog::{self, Outside};

const MAX_SERVERS: usize = 100;
const MAX_AGENTS: usize = 1000;
/// An admin's request has ten seconds in all.
const PATIENCE: Duration = Duration::from_secs(7);

/// The server is read before the commit begins, so that no connection to Postgres waits for it.
pub async fn save(
    outside: Arc<Outside>,
    db: Db,
    caller: Caller,
    request: SaveMcpServer,
) -> Result<McpServer> {
    for agent in request.agent_ids.iter().flatten().take(MAX_AGENTS) {
        catalog::store::agent(&mut *db.read().await?, caller.workspace_id, *agent).await?;
    }
    let (workspace, name, mut server) = (caller.workspace_id, &*request.name, checked(&request)?);
    let visit = Login::read(&outside, &db, workspace, &server).await?.visit(PATIENCE).await;
    if let Err(Unreachable::NotAllowed(why)) = &visit {
        return Err(Problem::invalid("url", why).into());
    }
    let mut commit = db.begin().await?;
    if let Some(reply) = commit.earlier_reply(&caller, &request).await? {
        return Ok(reply);
    }
    catalog::store::lock_workspace(&mut commit, workspace).await?;
    if let Some(secret) = &request.secret {
        catalog::secrets::require_one(&mut commit, workspace, "secret", secret).await?;
    }
    let others = store::servers(&mut commit, workspace, None).await?;
    let old = others.iter().find(|other| other.name == name);
    if old.is_some() && request.is_new {
        return Err(Code::AlreadyExists
            .because(format_args!("an MCP server is named {name}"))
            .into());
    } else if old.is_none() && others.len() >= MAX_SERVERS {
        let why = format!("a workspace may have at most {MAX_SERVERS} MCP servers");
        return Err(Code::WrongState.because(why).into());
    }
    let (listed, problem) = visit::findings(&visit);
    let tools =
        tools::after_saving(&request, &store::tools(&mut commit, workspace, name).await?, listed)?;
    server.problem = problem;
    store::save(&mut commit, workspace, &server).await?;
    store::replace_tools(&mut commit, workspace, name, &tools).await?;
    // The rest of its URL may hold a key.
    let origin = Url::parse(&server.url).map(|url| url.origin().ascii_serialization()).ok();
    commit.audit(json!({
        "name": name, "origin": origin, "secret": server.secret, "tools": request.tools,
        "agent_ids": server.agent_ids,
    }));
    let saved = store::server(&mut commit, workspace, name).await?;
    commit.answer::<SaveMcpServer>(&caller, &saved).await?;
    commit.finish().await.map(|()| saved)
}

fn checked(request: &SaveMcpServer) -> Result<McpServer, Problem> {
    tools::check_server_name(&request.name)?;
    let url =
        Url::parse(request.url.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.ok_or_else(|| Problem::invalid("url", "must be an http or https URL"))?;
    let timeout_seconds = request.timeout_seconds.unwrap_or(60);
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Problem::invalid("url", "may hold no user or password; name a `secret`"));
    } else if !(1..=600).contains(&timeout_seconds) {
        return Err(Problem::invalid("timeout_seconds", "must be from 1 to 600"));
    } else if request.secret_header.as_ref().is_some_and(|name| name.parse::<HeaderName>().is_err())
    {
        return Err(Problem::invalid(
            "secret_header",
            "must be a header's name, such as X-Api-Key",
        ));
    } else if request.agent_ids.as_ref().is_some_and(|ids| ids.len() > MAX_AGENTS) {
        return Err(Problem::invalid("agent_ids", format_args!("may hold at most {MAX_AGENTS}")));
    }
    Ok(McpServer {
        name: request.name.to_string(),
        url: url.into(),
        secret: request.secret.as_ref().map(ToString::to_string),
        secret_header: request.secret_header.as_ref().map(ToString::to_string),
        agent_ids: request.agent_ids.clone(),
        timeout_seconds,
        problem: None,
        checked_at: Utc::now(),
        tool_counts: McpToolCounts { offered: 0, changed: 0, missing: 0, unmarked: 0 },
    })
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListMcpServers { limit, after }: ListMcpServers,
) -> Result<Page<McpServer, String>> {
    let mut servers = store::servers(db, caller.workspace_id, None).await?;
    servers.retain(|server| Some(&server.name) > after.as_ref());
    Ok(Page::of(servers, limit, |server| server.name.clone()))
}

pub async fn list_tools(
    db: &mut PgConnection,
    caller: &Caller,
    ListMcpTools { name, limit, after }: ListMcpTools,
) -> Result<Page<McpTool, String>> {
    store::server(db, caller.workspace_id, &name).await?;
    let mut tools = store::tools(db, caller.workspace_id, &name).await?;
    tools.retain(|tool| Some(&tool.name) > after.as_ref());
    Ok(Page::of(tools, limit, |tool| tool.name.clone()))
}

pub async fn refresh(
    outside: Arc<Outside>,
    db: Db,
    caller: Caller,
    RefreshMcpServer { name }: RefreshMcpServer,
) -> Result<McpServer> {
    let workspace = caller.workspace_id;
    let server = store::server(&mut *db.read().await?, workspace, &name).await?;
    visit::refresh(&outside, &db, workspace, &server, PATIENCE).await?;
    store::server(&mut *db.read().await?, workspace, &name).await
}

pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteMcpServer,
) -> Result<Deleted> {
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    store::server(commit, caller.workspace_id, &request.name).await?;
    store::delete(commit, caller.workspace_id, &request.name).await?;
    commit.audit(json!(request));
    Ok(Deleted {})
}
