//! Spaces: conversations with an agent, each with one stored mode and one log.

pub mod store;

use std::{collections::BTreeSet, sync::Arc};

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::{ApprovalState, Matter},
        catalog::Adapter,
        repos::{Repo, UpdateRepo},
        spaces::{CreateSpace, Enforcement, GetSpace, ListEvents, ListSpaces, SetMode, Space},
    },
    event::{Event, Logged},
    id::{AgentId, ApprovalId, PlanId, RepoId, SpaceId, UserId, WorkspaceId},
    limit,
    mode::Mode,
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    catalog::{self, Offer},
    requests::{self, Request},
};

#[derive(sqlx::FromRow)]
pub struct Stored {
    pub id: SpaceId,
    pub workspace_id: WorkspaceId,
    pub agent_id: AgentId,
    adapter: Adapter,
    pub title: String,
    pub mode: Mode,
    /// The latest request to leave plan mode, since the mode last changed.
    pub exit_id: Option<ApprovalId>,
    /// Everyone whose words the agent has heard here: a message, an answer or a reason.
    pub authors: Vec<UserId>,
    goal: Option<String>,
    goal_plan_id: Option<PlanId>,
    pub repo_ids: Vec<RepoId>,
    pub unattended: bool,
    created_at: DateTime<Utc>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    People,
    Nobody,
}

pub async fn create(commit: &mut Commit, caller: &Caller, request: CreateSpace) -> Result<Space> {
    let space = open(commit, caller.workspace_id, request, Audience::People).await?;
    commit.audit(json!({"space_id": space.id, "mode": space.mode}));
    Ok(space.into())
}

pub async fn open(
    commit: &mut Commit,
    workspace: WorkspaceId,
    request: CreateSpace,
    audience: Audience,
) -> Result<Stored> {
    let repo_ids = request.repo_ids.unwrap_or_default();
    if repo_ids.len() > limit::SPACE_REPOS {
        let why = format!("may hold at most {} repositories", limit::SPACE_REPOS);
        return Err(Problem::invalid("repo_ids", why).into());
    }
    if BTreeSet::from_iter(&repo_ids).len() < repo_ids.len() {
        return Err(Problem::invalid("repo_ids", "names a repository twice").into());
    }
    let agent = catalog::store::agent(commit, workspace, request.agent_id).await?;
    let repos = catalog::store::repos_by_id(commit, workspace, &repo_ids).await?;
    let mut pools = BTreeSet::from_iter(repos.into_iter().filter_map(|repo| repo.pool)).into_iter();
    let pool = pools.next().unwrap_or_default();
    if let Some(other) = pools.next() {
        let why = format!("they need the pools `{pool}` and `{other}`, and a run has one runner");
        return Err(Problem::invalid("repo_ids", why).into());
    }
    let is_guarded = catalog::store::settings(commit, workspace).await?.require_second_person;
    let mode = match request.mode {
        None if is_guarded && audience == Audience::People => Mode::Plan,
        None | Some(Mode::Agent) if is_guarded => return Err(needs_approval().into()),
        mode => mode.unwrap_or_default(),
    };
    let space = Stored {
        id: SpaceId::generate(),
        workspace_id: workspace,
        agent_id: agent.id,
        adapter: agent.adapter,
        title: request.title.map_or(agent.name, |title| title.to_string()),
        mode,
        exit_id: None,
        authors: Vec::new(),
        goal: None,
        goal_plan_id: None,
        repo_ids,
        unattended: audience == Audience::Nobody,
        created_at: DateTime::default(),
    };
    Ok(Stored { created_at: store::insert(commit, &space, &pool).await?, ..space })
}

/// The spaces that have the repository follow it to its new pool.
pub async fn update_repo(
    offer: Arc<Offer>,
    commit: &mut Commit,
    caller: &Caller,
    request: UpdateRepo,
) -> Result<Repo> {
    let repo_id = request.repo_id;
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    let old = catalog::store::repos_by_id(commit, caller.workspace_id, &[repo_id]).await?.remove(0);
    offer.check_pool(request.pool.as_ref().and_then(Option::as_ref))?;
    let environment = request.environment_over(old.environment);
    catalog::check_environment(commit, caller.workspace_id, &environment).await?;
    let new_setup = request.setup.map(|setup| setup.map(|command| command.to_string()));
    let setup = new_setup.unwrap_or(old.setup.clone());
    let setup_hosts = if setup == old.setup { old.setup_hosts } else { Vec::new() };
    let pool = request.pool.unwrap_or(old.pool.clone());
    let repo = Repo { setup, pool, environment, setup_hosts, ..old };
    catalog::store::save_repo(commit, &repo).await?;
    if repo.pool != old.pool {
        store::follow_pools(commit, caller.workspace_id, repo_id).await?;
    }
    commit.audit(catalog::audit_details(&repo));
    Ok(repo)
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetSpace) -> Result<Space> {
    Ok(store::get(db, caller.workspace_id, request.space_id).await?.into())
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListSpaces { limit, after }: ListSpaces,
) -> Result<Page<Space, SpaceId>> {
    let spaces = store::list(db, caller.workspace_id, after, limit).await?;
    Ok(Page::of(spaces.into_iter().map(Space::from), limit, |space| space.id))
}

pub async fn set_mode(commit: &mut Commit, caller: &Caller, request: SetMode) -> Result<Space> {
    let mut space = store::lock(commit, caller.workspace_id, request.space_id).await?;
    if request.mode == Mode::Agent
        && space.mode != Mode::Agent
        && catalog::store::settings(commit, caller.workspace_id).await?.require_second_person
    {
        return Err(needs_approval().into());
    }
    space.change_mode(commit, caller.user_id, request.mode).await?;
    commit.audit(json!({"space_id": space.id, "mode": space.mode}));
    Ok(space.into())
}

pub async fn list_events(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListEvents,
) -> Result<Page<Logged, i64>> {
    let after = request.after.unwrap_or(0);
    if after < 0 {
        return Err(Problem::invalid("after", "may not be negative").into());
    }
    let space = store::get(db, caller.workspace_id, request.space_id).await?;
    let events = store::events(db, space.id, after, request.limit).await?;
    Ok(Page::of(events, request.limit, |event| event.seq))
}

/// What changes a space needs it to be locked.
impl Stored {
    /// The one way in which a mode changes. It voids any request to leave plan mode.
    pub async fn change_mode(&mut self, commit: &mut Commit, by: UserId, mode: Mode) -> Result<()> {
        if self.mode == mode {
            return Ok(());
        }
        if let Some(mut request) = self.exit_request(commit).await?.filter(Request::is_pending) {
            request.close(commit, ApprovalState::Withdrawn).await?;
        }
        (self.mode, self.exit_id) = (mode, None);
        commit.log(self.id, Event::ModeChanged { mode, user_id: by });
        store::save(commit, self).await
    }

    pub async fn add_author(&mut self, db: &mut PgConnection, person: UserId) -> Result<()> {
        if !self.authors.contains(&person) {
            self.authors.push(person);
            store::save(db, self).await?;
        }
        Ok(())
    }

    pub async fn exit_request(&self, db: &mut PgConnection) -> Result<Option<Request>> {
        let Some(id) = self.exit_id else { return Ok(None) };
        requests::store::get(db, id).await.map(Some)
    }

    /// A request from this space, which has not been opened yet.
    pub fn request(&self, matter: Matter) -> Request {
        Request::new(self.workspace_id, self.id, matter, self.authors.clone())
    }
}

impl From<Stored> for Space {
    fn from(space: Stored) -> Self {
        let enforcement = Enforcement::of(space.adapter, space.mode);
        Self {
            id: space.id,
            agent_id: space.agent_id,
            title: space.title,
            mode: space.mode,
            enforcement,
            enforcement_reason: enforcement.reason().map(str::to_owned),
            goal: space.goal,
            goal_plan_id: space.goal_plan_id,
            repo_ids: space.repo_ids,
            unattended: space.unattended,
            created_at: space.created_at,
        }
    }
}

fn needs_approval() -> Problem {
    Code::Forbidden.because(
        "this workspace requires a second person, so agent mode is reached only through an \
         approved plan or an approved request to leave plan mode; use `plan` or `review`",
    )
}
