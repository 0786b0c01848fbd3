//! Spaces: conversations with an agent, each with one stored mode and one log.

pub mod store;

use std::{collections::BTreeSet, time::SystemTime};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::spaces::{CreateSpace, GetSpace, ListEvents, ListSpaces, SetMode, Space},
    event::{Event, Logged},
    id::SpaceId,
    limit,
    mode::Mode,
    page::Page,
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

use crate::catalog;

pub async fn create(commit: &mut Commit, caller: &Caller, request: CreateSpace) -> Result<Space> {
    let space = open(commit, caller, request, Audience::People).await?;
    commit.audit(json!({"space_id": space.id, "mode": space.mode}));
    Ok(space)
}

#[derive(PartialEq, Eq)]
pub enum Audience {
    People,
    Nobody,
}

pub async fn open(
    commit: &mut Commit,
    caller: &Caller,
    request: CreateSpace,
    audience: Audience,
) -> Result<Space> {
    let repo_ids = request.repo_ids.unwrap_or_default();
    if repo_ids.len() > limit::SPACE_REPOS {
        let why = format!("may hold at most {} repositories", limit::SPACE_REPOS);
        return Err(Problem::invalid("repo_ids", why).into());
    }
    if BTreeSet::from_iter(&repo_ids).len() < repo_ids.len() {
        return Err(Problem::invalid("repo_ids", "names a repository twice").into());
    }
    let agent = catalog::store::agent(commit, caller.workspace_id, request.agent_id).await?;
    catalog::store::repos_by_id(commit, caller.workspace_id, &repo_ids).await?;
    let space = Space {
        id: SpaceId::generate(),
        agent_id: agent.id,
        title: request.title.map_or(agent.name, |title| title.to_string()),
        mode: request.mode.unwrap_or_default(),
        goal: None,
        goal_plan_id: None,
        repo_ids,
        unattended: audience == Audience::Nobody,
        created_at: SystemTime::now().into(),
    };
    store::insert(commit, caller.workspace_id, &space).await
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetSpace) -> Result<Space> {
    store::get(db, caller.workspace_id, request.space_id).await
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListSpaces { limit, after }: ListSpaces,
) -> Result<Page<Space, SpaceId>> {
    let spaces = store::list(db, caller.workspace_id, after, limit).await?;
    Ok(Page::of(spaces, limit, |space| space.id))
}

pub async fn set_mode(commit: &mut Commit, caller: &Caller, request: SetMode) -> Result<Space> {
    let mut space = store::lock(commit, caller.workspace_id, request.space_id).await?;
    change_mode(commit, caller, &mut space, request.mode).await?;
    commit.audit(json!({"space_id": space.id, "mode": space.mode}));
    Ok(space)
}

/// The one way in which a mode changes. The space must be locked.
pub async fn change_mode(
    commit: &mut Commit,
    caller: &Caller,
    space: &mut Space,
    mode: Mode,
) -> Result<()> {
    if space.mode != mode {
        space.mode = mode;
        store::set_mode(commit, space.id, mode).await?;
        commit.log(space.id, Event::ModeChanged { mode, user_id: caller.user_id });
    }
    Ok(())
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
