//! The SQL of agents, repositories and settings.

use std::collections::BTreeMap;

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::{
        catalog::{Agent, Settings},
        repos::Repo,
    },
    host::{Host, MAX_HOSTS},
    id::{AgentId, RepoId, WorkspaceId},
    page::Limit,
    problem::{Code, Problem},
};
use sqlx::PgConnection;

/// Takes the workspace's lock until the commit, and replaces its version, so that no decision which has
/// loaded the workspace before can be stored. The workspace's row appears on first use.
pub async fn lock_workspace(db: &mut PgConnection, id: WorkspaceId) -> Result<Settings> {
    let query = sqlx::query_scalar(
        "INSERT INTO workspaces (id) VALUES ($1)
         ON CONFLICT (id) DO UPDATE SET version = excluded.version RETURNING settings",
    );
    let Json(settings) = query.bind(id).fetch_one(db).await?;
    Ok(settings)
}

/// Has the workspace's decisions send news from now on. It must be locked.
pub async fn note_listener(db: &mut PgConnection, id: WorkspaceId) -> Result<()> {
    sqlx::query("UPDATE workspaces SET has_listeners = true WHERE id = $1")
        .bind(id)
        .execute(db)
        .await?;
    Ok(())
}

pub async fn settings(db: &mut PgConnection, id: WorkspaceId) -> Result<Settings> {
    let query = sqlx::query_scalar("SELECT settings FROM workspaces WHERE id = $1");
    Ok(query.bind(id).fetch_optional(db).await?.map(|Json(settings)| settings).unwrap_or_default())
}

/// The workspace must be locked. Two of the settings are also kept in columns, for queries that span
/// all workspaces.
pub async fn save_settings(db: &mut PgConnection, id: WorkspaceId, new: &Settings) -> Result<()> {
    let sql =
        "UPDATE workspaces SET settings = $2, is_paused = $3, retention_days = $4 WHERE id = $1";
    let query =
        sqlx::query(sql).bind(id).bind(Json(new)).bind(new.is_paused()).bind(new.retention_days);
    query.execute(db).await?;
    Ok(())
}

/// Refuses a name that another agent has, in any letter case. The workspace must be locked.
pub async fn require_free_name(
    db: &mut PgConnection,
    within: WorkspaceId,
    agent: &Agent,
) -> Result<()> {
    let sql = "SELECT name FROM agents WHERE workspace_id = $1 AND id <> $2 AND NOT is_removed";
    let names: Vec<String> =
        sqlx::query_scalar(sql).bind(within).bind(agent.id).fetch_all(db).await?;
    let Some(name) = names.iter().find(|name| name.to_lowercase() == agent.name.to_lowercase())
    else {
        return Ok(());
    };
    Err(Code::AlreadyExists
        .because(format_args!("this workspace already has an agent named {name}"))
        .into())
}

pub async fn save_agent(db: &mut PgConnection, within: WorkspaceId, agent: &Agent) -> Result<()> {
    sqlx::query(
        "INSERT INTO agents (id, workspace_id, name, role, adapter, model, instructions)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (id) DO UPDATE SET name = $3, role = $4, model = $6, instructions = $7",
    )
    .bind(agent.id)
    .bind(within)
    .bind(&agent.name)
    .bind(&agent.role)
    .bind(agent.adapter)
    .bind(&agent.model)
    .bind(&agent.instructions)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn agent(db: &mut PgConnection, within: WorkspaceId, id: AgentId) -> Result<Agent> {
    let agent = sqlx::query_as(
        "SELECT id, name, role, adapter, model, instructions FROM agents
         WHERE workspace_id = $1 AND id = $2 AND NOT is_removed",
    )
    .bind(within)
    .bind(id)
    .fetch_optional(db)
    .await?;
    Ok(agent.ok_or_else(|| Problem::not_found(id))?)
}

pub async fn agents(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: Option<AgentId>,
    limit: Limit,
) -> Result<Vec<Agent>> {
    let query = sqlx::query_as(
        "SELECT id, name, role, adapter, model, instructions FROM agents
         WHERE workspace_id = $1 AND NOT is_removed AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3",
    );
    Ok(query.bind(within).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

/// False if the name is taken.
pub async fn insert_repo(db: &mut PgConnection, within: WorkspaceId, repo: &Repo) -> Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO repos (id, workspace_id, name, url, base_branch, setup, pool, environment, delivery)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT DO NOTHING",
    )
    .bind(repo.id)
    .bind(within)
    .bind(&repo.name)
    .bind(&repo.url)
    .bind(&repo.base_branch)
    .bind(&repo.setup)
    .bind(&repo.pool)
    .bind(Json(&repo.environment))
    .bind(Json(&repo.delivery))
    .execute(db)
    .await?;
    Ok(inserted.rows_affected() == 1)
}

pub async fn save_repo(db: &mut PgConnection, repo: &Repo) -> Result<()> {
    let sql =
        "UPDATE repos SET setup = $2, pool = $3, environment = $4, setup_hosts = $5, delivery = $6,
            name = $7, url = $8, base_branch = $9
        WHERE id = $1";
    let query = sqlx::query(sql).bind(repo.id).bind(&repo.setup).bind(&repo.pool);
    let query = query.bind(Json(&repo.environment)).bind(&repo.setup_hosts);
    let query = query.bind(Json(&repo.delivery)).bind(&repo.name).bind(&repo.url);
    query.bind(&repo.base_branch).execute(db).await?;
    Ok(())
}

/// The name of the secret with which a repository's forge signs its webhooks.
pub async fn webhook_secret(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: RepoId,
) -> Result<Option<String>> {
    let sql = "SELECT delivery::jsonb #>> '{forge,webhook_secret}' FROM repos WHERE workspace_id = $1 AND id = $2";
    Ok(sqlx::query_scalar(sql).bind(within).bind(id).fetch_optional(db).await?.flatten())
}

/// For a change of a secret or a repository, which may have mended what a forge refused.
pub async fn retry_forges(db: &mut PgConnection, within: WorkspaceId) -> Result<()> {
    let sql = "WITH issues_due AS (UPDATE issues SET due_at = now(), failures = 1 WHERE workspace_id = $1 AND failures > 0),
        triggers_due AS (UPDATE triggers SET due_at = now(), failures = 1 WHERE workspace_id = $1 AND failures > 0)
        UPDATE pull_requests SET due_at = now(), failures = 1 WHERE workspace_id = $1 AND failures > 0 AND NOT has_ended";
    sqlx::query(sql).bind(within).execute(db).await?;
    Ok(())
}

/// Adds to the hosts that a repository's setup is known to reach. One with a warm cache reaches fewer.
pub async fn add_setup_hosts(db: &mut PgConnection, repo: RepoId, hosts: &[Host]) -> Result<()> {
    let query = sqlx::query(
        "UPDATE repos SET setup_hosts = ARRAY(SELECT DISTINCT unnest(setup_hosts || $2) ORDER BY 1 LIMIT $3)
         WHERE id = $1",
    );
    query.bind(repo).bind(hosts).bind(MAX_HOSTS as i64).execute(db).await?;
    Ok(())
}

/// Each once. None stands for the default model.
pub async fn models_of_agents(
    db: &mut PgConnection,
    within: WorkspaceId,
) -> Result<Vec<Option<String>>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT model FROM agents WHERE workspace_id = $1 AND NOT is_removed",
    );
    Ok(query.bind(within).fetch_all(db).await?)
}

pub async fn repos(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: Option<RepoId>,
    limit: Limit,
) -> Result<Vec<Repo>> {
    let query = sqlx::query_as(
        "SELECT id, name, url, base_branch, setup, pool, environment::json, delivery::json, setup_hosts
         FROM repos WHERE workspace_id = $1 AND NOT is_removed AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3",
    );
    Ok(query.bind(within).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

/// Every one of `ids`, in their order.
pub async fn repos_by_id(
    db: &mut PgConnection,
    within: WorkspaceId,
    ids: &[RepoId],
) -> Result<Vec<Repo>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_as(
        "SELECT id, name, url, base_branch, setup, pool, environment::json, delivery::json, setup_hosts
         FROM repos WHERE workspace_id = $1 AND id = ANY($2) AND NOT is_removed ORDER BY array_position($2, id)",
    );
    let repos: Vec<Repo> = query.bind(within).bind(ids).fetch_all(db).await?;
    match ids.iter().find(|id| !repos.iter().any(|repo| repo.id == **id)) {
        Some(missing) => Err(Problem::not_found(missing).into()),
        None => Ok(repos),
    }
}

pub async fn repo_names(
    db: &mut PgConnection,
    within: WorkspaceId,
) -> Result<BTreeMap<RepoId, String>> {
    let sql = "SELECT id, name FROM repos WHERE workspace_id = $1 AND NOT is_removed";
    Ok(sqlx::query_as(sql).bind(within).fetch_all(db).await?.into_iter().collect())
}
