//! What a workspace is set up with: agents, teams, repositories, secrets and settings.

mod directory;
mod environment;
mod forges;
mod grant;
mod keys;
mod remote;
pub mod secrets;
pub mod store;
pub mod teams;

use std::{collections::BTreeMap, sync::Arc};

use naqsha_db::{Commit, Result};
use naqsha_forge::Purpose;
use naqsha_protocol::{
    access::Caller,
    api::{
        ADMIN,
        catalog::{Agent, CreateAgent, GetSettings, ListAgents, Settings},
        cost::Price,
        delivery::Delivery,
        repos::{AddRepo, Environment, ListRepos, Repo},
    },
    credentials,
    id::{AgentId, RepoId, WorkspaceId},
    internal::probe::Probed,
    page::Page,
    pool::Pool,
    problem::{Code, Problem},
    repo_url::UrlPrefix,
};
use serde_json::{Value, json};
use sqlx::PgConnection;

pub use self::{directory::Directory, forges::Outside, grant::RepoGrant, keys::SecretKeys};

/// The models that the operator has configured.
pub struct Models {
    pub default: Option<String>,
    /// The names that an agent may be given.
    pub names: Vec<String>,
    pub prices: BTreeMap<String, Price>,
}

/// What the operator offers to repositories.
pub struct Offer {
    /// Where they may come from.
    pub repo_grants: Vec<RepoGrant>,
    /// With the default one.
    pub pools: Vec<Pool>,
}

impl Offer {
    pub(crate) fn allowed_urls(&self, workspace: WorkspaceId) -> Vec<UrlPrefix> {
        grant::prefixes_for(&self.repo_grants, workspace)
    }

    pub(crate) fn check_pool(&self, pool: Option<&Pool>) -> Result<(), Problem> {
        if pool.is_some_and(|pool| !self.pools.contains(pool)) {
            let known = Vec::from_iter(self.pools.iter().map(Pool::to_string)).join(", ");
            let why = format!("is not among the pools in NAQSHA_POOLS: [{known}]");
            return Err(Problem::invalid("pool", why));
        }
        Ok(())
    }
}

impl Models {
    pub(crate) fn check_name(&self, model: &Option<String>) -> Result<(), Problem> {
        if model.as_ref().is_some_and(|model| !self.names.contains(model)) {
            let known = self.names.join(", ");
            let why =
                format!("is not among the models that the operator has configured: [{known}]");
            return Err(Problem::invalid("model", why));
        }
        Ok(())
    }

    pub fn or_default<'a>(&'a self, of_agent: &'a Option<String>) -> Option<&'a str> {
        of_agent.as_deref().or(self.default.as_deref())
    }

    /// A workspace's own price comes before the operator's.
    pub fn price_of(&self, model: Option<&str>, settings: &Settings) -> Option<Price> {
        settings.prices.get(model?).or(self.prices.get(model?)).copied()
    }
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
        instructions: request.instructions.map(|text| text.to_string()),
    };
    models.check_name(&agent.model)?;
    store::lock_workspace(commit, caller.workspace_id).await?;
    store::require_free_name(commit, caller.workspace_id, &agent).await?;
    store::save_agent(commit, caller.workspace_id, &agent).await?;
    commit.audit(json!({"agent_id": agent.id, "name": agent.name, "model": agent.model}));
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
    (offer, outside): (Arc<Offer>, Arc<Outside>),
    commit: &mut Commit,
    caller: &Caller,
    request: AddRepo,
) -> Result<Repo> {
    let mut repo = Repo {
        id: RepoId::generate(),
        delivery: request.delivery_over(Delivery::default()),
        warning: None,
        environment: request.environment_over(Environment::default()),
        setup_hosts: Vec::new(),
        name: request.name.to_string(),
        url: request.url.to_string(),
        base_branch: request.base_branch.map(|branch| branch.to_string()),
        setup: request.setup.map(|command| command.to_string()),
        pool: request.pool,
    };
    repo.warning = try_remote((&offer, &outside), commit, caller.workspace_id, &repo).await?;
    store::lock_workspace(commit, caller.workspace_id).await?;
    check_settings(&outside, commit, caller.workspace_id, &repo).await?;
    if !store::insert_repo(commit, caller.workspace_id, &repo).await? {
        return Err(name_is_taken(&repo).into());
    }
    commit.audit(audit_details(&repo));
    Ok(repo)
}

pub fn name_is_taken(repo: &Repo) -> Problem {
    Code::AlreadyExists
        .because(format_args!("this workspace already has a repository named {}", repo.name))
}

/// Refuses a repository that the operator does not allow, or that cannot exist, and gives any
/// warning. It asks a runner, so the workspace must not be locked yet.
pub async fn try_remote(
    (offer, outside): (&Offer, &Outside),
    commit: &mut Commit,
    workspace_id: WorkspaceId,
    repo: &Repo,
) -> Result<Option<String>> {
    grant::check(repo, workspace_id, &offer.repo_grants)?;
    offer.check_pool(repo.pool.as_ref())?;
    let mut git_token = None;
    if repo.uses_app_for_git() {
        let login = outside.login(commit, workspace_id, repo).await?;
        match outside.git_token(login, Purpose::Fetch).await {
            Ok(token) => git_token = Some(token),
            Err(why) => return Ok(Some(why.to_string())),
        }
    }
    Ok(remote::try_out(commit.bus(), Probed { workspace_id, repo: repo.clone(), git_token })
        .await?)
}

/// The workspace must be locked, so that no secret which this names is being deleted.
pub async fn check_settings(
    outside: &Outside,
    db: &mut PgConnection,
    workspace: WorkspaceId,
    repo: &Repo,
) -> Result<()> {
    environment::check(&repo.environment)?;
    repo.delivery.check()?;
    if let Some(forge) = &repo.delivery.forge {
        outside.check(db, workspace, &repo.url, forge).await?;
    }
    secrets::require_known(db, workspace, repo).await
}

/// What a repository's commands can reach, and how its work is delivered, for the audit log.
pub fn audit_details(repo: &Repo) -> Value {
    let Environment { secrets, command_secrets, allowed_hosts, .. } = &repo.environment;
    json!({
        "repo_id": repo.id, "name": repo.name, "url": credentials::hidden_in(&repo.url),
        "base_branch": repo.base_branch, "pool": repo.pool, "delivery": repo.delivery,
        "secrets": secrets, "command_secrets": command_secrets, "allowed_hosts": allowed_hosts,
    })
}

pub async fn list_repos(
    db: &mut PgConnection,
    caller: &Caller,
    ListRepos { limit, after }: ListRepos,
) -> Result<Page<Repo, RepoId>> {
    let repos = store::repos(db, caller.workspace_id, after, limit).await?;
    let repos = repos.into_iter().map(|repo| repo.shown(caller.require(ADMIN).is_ok()));
    Ok(Page::of(repos, limit, |repo| repo.id))
}

pub async fn get_settings(
    db: &mut PgConnection,
    caller: &Caller,
    _: GetSettings,
) -> Result<Settings> {
    store::settings(db, caller.workspace_id).await
}
