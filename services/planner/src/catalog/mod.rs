//! What a workspace is set up with: agents, repositories and settings.

mod grant;
pub mod store;

use std::{collections::BTreeMap, sync::Arc};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::catalog::{
        AddRepo, Agent, CreateAgent, GetSettings, ListAgents, ListRepos, Repo, Settings,
    },
    id::{AgentId, RepoId},
    memory::{FindAgent, RepoNames},
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::grant::RepoGrant;

pub async fn create_agent(
    models: Arc<[String]>,
    commit: &mut Commit,
    caller: &Caller,
    request: CreateAgent,
) -> Result<Agent> {
    let agent = Agent {
        id: AgentId::generate(),
        name: request.name.to_string(),
        role: request.role.map(|role| role.to_string()),
        adapter: request.adapter.unwrap_or_default(),
        model: request.model.map(|model| model.to_string()),
    };
    if agent.model.as_ref().is_some_and(|model| !models.contains(model)) {
        let why = format!("is not among the models in NAQSHA_MODELS: [{}]", models.join(", "));
        return Err(Problem::invalid("model", why).into());
    }
    store::insert_agent(commit, caller.workspace_id, &agent).await?;
    commit.audit(json!({"agent_id": agent.id, "model": agent.model}));
    Ok(agent)
}

pub async fn list_agents(
    db: &mut PgConnection,
    caller: &Caller,
    ListAgents { limit, after }: ListAgents,
) -> Result<Page<Agent, AgentId>> {
    let agents = store::agents(db, caller.workspace_id, after, limit).await?;
    Ok(Page::of(agents, limit, |agent| agent.id))
}

pub async fn add_repo(
    grants: Arc<[RepoGrant]>,
    commit: &mut Commit,
    caller: &Caller,
    request: AddRepo,
) -> Result<Repo> {
    let repo = Repo {
        id: RepoId::generate(),
        name: request.name.to_string(),
        url: request.url.to_string(),
        base_branch: request.base_branch.map(|branch| branch.to_string()),
    };
    grant::check(&repo, caller.workspace_id, &grants)?;
    if !store::insert_repo(commit, caller.workspace_id, &repo).await? {
        let detail = format!("this workspace already has a repository named {}", repo.name);
        return Err(Code::AlreadyExists.because(detail).into());
    }
    commit.audit(json!({"repo_id": repo.id, "url": repo.url}));
    Ok(repo)
}

pub async fn list_repos(
    db: &mut PgConnection,
    caller: &Caller,
    ListRepos { limit, after }: ListRepos,
) -> Result<Page<Repo, RepoId>> {
    let repos = store::repos(db, caller.workspace_id, after, limit).await?;
    Ok(Page::of(repos, limit, |repo| repo.id))
}

pub async fn get_settings(
    db: &mut PgConnection,
    caller: &Caller,
    _: GetSettings,
) -> Result<Settings> {
    store::settings(db, caller.workspace_id).await
}

pub async fn find_agent(commit: &mut Commit, wanted: FindAgent) -> Result<Agent> {
    let name = wanted.name.clone().or(wanted.id.map(String::from)).unwrap_or_default();
    match &store::agents_like(commit, &wanted).await?[..] {
        [] => Err(Problem::not_found(format_args!("the agent {name}")).into()),
        [first, rest @ ..] if rest.is_empty() || Some(first.id) == wanted.id => Ok(first.clone()),
        _ => Err(Problem::invalid("agent", format_args!("several agents are named {name}")).into()),
    }
}

pub async fn repo_names(
    commit: &mut Commit,
    request: RepoNames,
) -> Result<BTreeMap<RepoId, String>> {
    Ok(store::repo_names(commit, request.workspace_id).await?.into_iter().collect())
}
