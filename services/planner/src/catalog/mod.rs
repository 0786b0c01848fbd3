//! What a workspace is set up with: agents, repositories and settings.

mod grant;
pub mod store;

use std::{collections::BTreeMap, sync::Arc};

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::{
            AddRepo, Agent, CreateAgent, GetSettings, ListAgents, ListRepos, Repo, Settings,
            UpdateRepo,
        },
        server::{Diagnostics, GetDiagnostics},
    },
    id::{AgentId, RepoId},
    memory::{FindAgent, RepoNames},
    page::Page,
    probe::DescribeSandbox,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::grant::RepoGrant;

/// The models that the operator has configured.
pub struct Models {
    pub default: Option<String>,
    /// The names that an agent may be given.
    pub names: Vec<String>,
}

impl Models {
    pub fn or_default<'a>(&'a self, of_agent: &'a Option<String>) -> Option<&'a str> {
        of_agent.as_deref().or(self.default.as_deref())
    }
}

pub async fn diagnostics(
    models: Arc<Models>,
    db: Db,
    _: Caller,
    _: GetDiagnostics,
) -> Result<Diagnostics> {
    let sandbox = db.bus().call(&DescribeSandbox {}).await.ok();
    Ok(Diagnostics { default_model: models.default.clone(), models: models.names.clone(), sandbox })
}

pub async fn create_agent(
    models: Arc<Models>,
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
    if agent.model.as_ref().is_some_and(|model| !models.names.contains(model)) {
        let why =
            format!("is not among the models in NAQSHA_MODELS: [{}]", models.names.join(", "));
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
        setup: request.setup.map(|command| command.to_string()),
    };
    grant::check(&repo, caller.workspace_id, &grants)?;
    if !store::insert_repo(commit, caller.workspace_id, &repo).await? {
        let detail = format!("this workspace already has a repository named {}", repo.name);
        return Err(Code::AlreadyExists.because(detail).into());
    }
    commit.audit(json!({"repo_id": repo.id, "url": repo.url}));
    Ok(repo)
}

pub async fn update_repo(
    commit: &mut Commit,
    caller: &Caller,
    request: UpdateRepo,
) -> Result<Repo> {
    let mut repo =
        store::repos_by_id(commit, caller.workspace_id, &[request.repo_id]).await?.remove(0);
    if let Some(setup) = request.setup {
        repo.setup = setup.map(|command| command.to_string());
        store::save_setup(commit, &repo).await?;
    }
    commit.audit(json!({"repo_id": repo.id}));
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
