//! The SQL of MCP servers and their tools.

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result, column};
use naqsha_protocol::{
    api::mcp_servers::{Mark, McpServer, McpTool, McpToolCounts, McpToolDefinition, McpToolState},
    id::{AgentId, WorkspaceId},
    problem::Problem,
};
use sqlx::PgConnection;

#[derive(sqlx::FromRow)]
struct Row {
    name: String,
    url: String,
    secret: Option<String>,
    secret_header: Option<String>,
    agent_ids: Option<Vec<AgentId>>,
    timeout_seconds: i32,
    problem: Option<String>,
    checked_at: DateTime<Utc>,
    states: Vec<McpToolState>,
}

/// All of a workspace's servers by name, or only the one that is `named`.
pub async fn servers(
    db: &mut PgConnection,
    within: WorkspaceId,
    named: Option<&str>,
) -> Result<Vec<McpServer>> {
    let query = sqlx::query_as(
        r#"SELECT name, url, secret, secret_header, agent_ids, timeout_seconds, problem, checked_at,
               ARRAY(SELECT state FROM mcp_tools WHERE workspace_id = $1 AND server = s.name) AS states
           FROM mcp_servers s WHERE workspace_id = $1 AND name = coalesce($2, name) ORDER BY name COLLATE "C""#,
    );
    let rows: Vec<Row> = query.bind(within).bind(named).fetch_all(db).await?;
    Ok(rows.into_iter().map(McpServer::from).collect())
}

pub async fn server(db: &mut PgConnection, within: WorkspaceId, name: &str) -> Result<McpServer> {
    let found = servers(db, within, Some(name)).await?.pop();
    Ok(found.ok_or_else(|| Problem::not_found(format_args!("the MCP server {name}")))?)
}

/// A server's tools, by name.
pub async fn tools(
    db: &mut PgConnection,
    within: WorkspaceId,
    server: &str,
) -> Result<Vec<McpTool>> {
    type Definition = Json<Option<McpToolDefinition>>;
    let query = sqlx::query_as(
        r#"SELECT name, model_name, mark, state, current, approved FROM mcp_tools
           WHERE workspace_id = $1 AND server = $2 ORDER BY name COLLATE "C""#,
    );
    let rows: Vec<(String, String, Option<Mark>, McpToolState, Definition, Definition)> =
        query.bind(within).bind(server).fetch_all(db).await?;
    let tool = |(name, model_name, mark, state, Json(current), Json(approved))| McpTool {
        name,
        model_name,
        mark,
        state,
        current,
        approved,
    };
    Ok(rows.into_iter().map(tool).collect())
}

/// The workspace must be locked, here and below.
pub async fn save(db: &mut PgConnection, within: WorkspaceId, server: &McpServer) -> Result<()> {
    let query = sqlx::query(
        "WITH noted AS (UPDATE workspaces SET has_mcp_servers = true WHERE id = $1)
         INSERT INTO mcp_servers (workspace_id, name, url, secret, secret_header, agent_ids, timeout_seconds, problem)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (workspace_id, name) DO UPDATE
         SET url = $3, secret = $4, secret_header = $5, agent_ids = $6, timeout_seconds = $7, problem = $8,
             checked_at = now()",
    );
    let query = query.bind(within).bind(&server.name).bind(&server.url).bind(&server.secret);
    let query = query.bind(&server.secret_header).bind(&server.agent_ids);
    query.bind(i32::from(server.timeout_seconds)).bind(&server.problem).execute(db).await?;
    Ok(())
}

pub async fn replace_tools(
    db: &mut PgConnection,
    within: WorkspaceId,
    server: &str,
    tools: &[McpTool],
) -> Result<()> {
    let query = sqlx::query("DELETE FROM mcp_tools WHERE workspace_id = $1 AND server = $2");
    query.bind(within).bind(server).execute(&mut *db).await?;
    let query = sqlx::query(
        "INSERT INTO mcp_tools (workspace_id, server, name, model_name, mark, state, current, approved)
         SELECT $1, $2, unnest($3::text[]), unnest($4::text[]), unnest($5::text[]), unnest($6::text[]),
             unnest($7::text[]), unnest($8::text[])
         ON CONFLICT DO NOTHING",
    );
    let query = query.bind(within).bind(server).bind(column(tools, |tool| &*tool.name));
    let query =
        query.bind(column(tools, |tool| &*tool.model_name)).bind(column(tools, |tool| tool.mark));
    let query = query
        .bind(column(tools, |tool| tool.state))
        .bind(column(tools, |tool| Json(&tool.current)));
    query.bind(column(tools, |tool| Json(&tool.approved))).execute(db).await?;
    Ok(())
}

pub async fn delete(db: &mut PgConnection, within: WorkspaceId, name: &str) -> Result<()> {
    let query = sqlx::query(
        "WITH gone AS (DELETE FROM mcp_servers WHERE workspace_id = $1 AND name = $2)
         UPDATE workspaces SET has_mcp_servers = EXISTS (SELECT FROM mcp_servers WHERE workspace_id = $1 AND name <> $2)
         WHERE id = $1",
    );
    query.bind(within).bind(name).execute(db).await?;
    Ok(())
}

impl From<Row> for McpServer {
    fn from(row: Row) -> Self {
        let count = |state| row.states.iter().filter(|other| **other == state).count();
        Self {
            tool_counts: McpToolCounts {
                offered: count(McpToolState::Offered),
                changed: count(McpToolState::Changed),
                missing: count(McpToolState::Missing),
                unmarked: count(McpToolState::Unmarked),
            },
            name: row.name,
            url: row.url,
            secret: row.secret,
            secret_header: row.secret_header,
            agent_ids: row.agent_ids,
            timeout_seconds: row.timeout_seconds as u16,
            problem: row.problem,
            checked_at: row.checked_at,
        }
    }
}
