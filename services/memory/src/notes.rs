//! Working memory: each agent's private notes, which go into its prompt.

use naqsha_bus::Bus;
use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::Agent,
        policies::{GetNotes, Notes, SetNotes},
    },
    id::{AgentId, WorkspaceId},
    internal::memory::FindAgent,
    limit,
    problem::{Problem, require_version},
    text::{self, BadText},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{checks::require_no_secret, facts::Ledger};

pub async fn get(db: Db, caller: Caller, request: GetNotes) -> Result<Notes> {
    let agent = find_agent(db.bus(), caller.workspace_id, request.agent_id).await?;
    read(&mut *db.read().await?, caller.workspace_id, agent.id).await
}

pub async fn set(commit: &mut Commit, caller: &Caller, request: SetNotes) -> Result<Notes> {
    let agent = find_agent(commit.bus(), caller.workspace_id, request.agent_id).await?;
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let old = read(commit, caller.workspace_id, agent.id).await?;
    require_version("the note", request.version, old.version)?;
    commit.audit(json!({"agent_id": agent.id}));
    write(commit, &ledger, agent.id, &request.content).await
}

pub async fn find_agent(
    bus: &Bus,
    workspace_id: WorkspaceId,
    id: AgentId,
) -> Result<Agent, Problem> {
    bus.call(&FindAgent { workspace_id, id: Some(id), name: None }).await
}

pub async fn read(db: &mut PgConnection, workspace: WorkspaceId, agent: AgentId) -> Result<Notes> {
    let query = sqlx::query_as(
        "SELECT content, version FROM notes WHERE workspace_id = $1 AND agent_id = $2",
    );
    Ok(query.bind(workspace).bind(agent).fetch_optional(db).await?.unwrap_or_default())
}

fn check(content: &str) -> Result<(), Problem> {
    match text::check(content, limit::NOTES) {
        Ok(()) | Err(BadText::Blank) => Ok(()),
        Err(why) => Err(Problem::invalid("content", why)),
    }
}

/// Replaces an agent's notes. They may be blank.
pub async fn write(
    db: &mut PgConnection,
    ledger: &Ledger,
    agent: AgentId,
    content: &str,
) -> Result<Notes> {
    check(content)?;
    // A secret that an earlier release has stored must not keep the rest from being written.
    let old = read(db, ledger.workspace, agent).await?.content;
    require_no_secret("content", content.strip_prefix(old.trim_end()).unwrap_or(content))?;
    let query = sqlx::query_as(
        "INSERT INTO notes (workspace_id, agent_id, content, version) VALUES ($1, $2, $3, 1)
         ON CONFLICT (workspace_id, agent_id) DO UPDATE SET content = $3, version = notes.version + 1
         RETURNING content, version",
    );
    Ok(query.bind(ledger.workspace).bind(agent).bind(content).fetch_one(db).await?)
}

/// Lists the notes that are not empty, in the order of their agents' ids.
pub async fn all(db: &mut PgConnection, workspace: WorkspaceId) -> Result<Vec<(AgentId, String)>> {
    let query = sqlx::query_as(
        "SELECT agent_id, content FROM notes WHERE workspace_id = $1 AND content <> '' ORDER BY agent_id",
    );
    Ok(query.bind(workspace).fetch_all(db).await?)
}
