//! The roles that groups of the identity provider have in a workspace.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        people::{Group, ListGroups, RemoveGroup, SetGroup},
    },
    message::access_subject,
    page::Page,
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

use super::store;

pub async fn set(commit: &mut Commit, caller: &Caller, request: SetGroup) -> Result<Group> {
    let group = Group { group: request.group.trim().to_owned(), role: request.role };
    store::set_group(commit, caller.workspace_id, &group).await?;
    commit.audit(json!(group));
    Ok(group)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListGroups { limit, after }: ListGroups,
) -> Result<Page<Group, String>> {
    let groups = store::groups(db, caller.workspace_id, after.as_deref(), limit).await?;
    Ok(Page::of(groups, limit, |group| group.group.clone()))
}

pub async fn remove(commit: &mut Commit, caller: &Caller, request: RemoveGroup) -> Result<Deleted> {
    let group = request.group.trim();
    if !store::remove_group(commit, caller.workspace_id, group).await? {
        return Err(Problem::not_found(format_args!("the group `{group}`")).into());
    }
    commit.nudge(access_subject(caller.workspace_id));
    commit.audit(json!({"group": group}));
    Ok(Deleted {})
}
