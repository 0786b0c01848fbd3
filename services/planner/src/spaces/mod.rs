//! The operations on spaces, and on the logs of their events.

mod events;
mod store;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::spaces::{
        CreateSpace, GetSpace, ListSpaces, SendMessage, Sent, SetMode, Space, UpdateSpace,
    },
    event::Event,
    limit,
    page::Page,
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::events::{list_events, list_workspace_events};
use crate::{attachments, catalog, lifecycle::Audience, listings, storage};

pub async fn create(commit: &mut Commit, caller: &Caller, request: CreateSpace) -> Result<Space> {
    let workspace = caller.workspace_id;
    let id = storage::apply(commit, workspace, |state| {
        state.open_space(&request, Audience::People, Some(caller.user_id))
    })
    .await?;
    let space = store::get(commit, workspace, id).await?;
    commit.audit(json!({"space_id": id, "mode": space.mode}));
    Ok(space)
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetSpace) -> Result<Space> {
    store::get(db, caller.workspace_id, request.space_id).await
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListSpaces,
) -> Result<Page<Space, String>> {
    let ListSpaces { archived, query, created_by, status, repo_id, sort, limit, after } = request;
    if query.as_ref().is_some_and(|words| words.len() > limit::QUERY) {
        let why = format!("may have at most {} bytes", limit::QUERY);
        return Err(Problem::invalid("query", why).into());
    }
    let query = listings::Query {
        workspace: caller.workspace_id,
        list: if archived { "archived" } else { "spaces" },
        sort: sort.unwrap_or_default(),
        created_by,
        statuses: status.map(|status| status.words()),
        repo_id,
        space_id: None,
        words: query.as_deref(),
    };
    let found = listings::find(db, query, after.as_deref(), limit).await?;
    let spaces = store::by_id(db, caller.workspace_id, &found.ids).await?;
    Ok(found.with_cursor(Page::of(spaces, limit, |space| space.id)))
}

pub async fn update(commit: &mut Commit, caller: &Caller, request: UpdateSpace) -> Result<Space> {
    let (workspace, id) = (caller.workspace_id, request.space_id);
    catalog::store::lock_workspace(commit, workspace).await?;
    let old = store::get(commit, workspace, id).await?;
    let title = request.title.map_or_else(|| old.title.clone(), |title| title.to_string());
    let space = Space { title, archived: request.archived.unwrap_or(old.archived), ..old.clone() };
    if space != old {
        store::save(commit, &space).await?;
        let (title, archived) = (space.title.clone(), space.archived);
        let event = Event::SpaceChanged { title, archived, user_id: caller.user_id };
        storage::apply(commit, workspace, |state| {
            state.space(id).map(|_| state.log(id, event.clone()))
        })
        .await?;
    }
    commit.audit(
        json!({"space_id": id, "archived": space.archived, "renamed": space.title != old.title}),
    );
    store::get(commit, workspace, id).await
}

pub async fn set_mode(commit: &mut Commit, caller: &Caller, request: SetMode) -> Result<Space> {
    let (workspace, SetMode { space_id, mode }) = (caller.workspace_id, request);
    storage::apply(commit, workspace, |state| state.set_mode(space_id, caller.user_id, mode))
        .await?;
    commit.audit(json!({"space_id": space_id, "mode": mode}));
    store::get(commit, workspace, space_id).await
}

pub async fn send(commit: &mut Commit, caller: &Caller, request: SendMessage) -> Result<Sent> {
    let SendMessage { space_id, text, attachment_ids } = &request;
    let attached = attachments::take(commit, caller, Some(*space_id), attachment_ids).await?;
    let sent = storage::apply(commit, caller.workspace_id, |state| {
        state.send(*space_id, caller.user_id, text, &attached)
    })
    .await?;
    attachments::bind(commit, &attached, *space_id, sent.run_id).await?;
    commit.audit(json!({"space_id": space_id, "mode": sent.mode, "run_id": sent.run_id}));
    Ok(sent)
}
