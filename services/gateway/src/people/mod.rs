//! Workspaces, and who has which role in them.

pub mod groups;
mod store;
pub mod workspaces;

use std::collections::BTreeMap;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::{Caller, Role},
    api::{
        Deleted,
        people::{AddMember, GetPerson, ListMembers, Member, Person, RemoveMember, UpdateMember},
    },
    id::UserId,
    internal::code::ReadNames,
    message::access_subject,
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{membership::member, tokens};

pub async fn get_person(db: &mut PgConnection, caller: &Caller, _: GetPerson) -> Result<Person> {
    let Caller { user_id, role, scopes, server_admin, .. } = caller.clone();
    Ok(Person { user_id, name: store::user_name(db, user_id).await?, role, scopes, server_admin })
}

pub async fn add_member(
    commit: &mut Commit,
    caller: &Caller,
    request: AddMember,
) -> Result<Member> {
    let user_id = UserId::generate();
    let name = request.name.to_string();
    let role = request.role;
    store::insert_user(commit, user_id, &name).await?;
    store::insert_member(commit, caller.workspace_id, user_id, role).await?;
    commit.audit(json!({"user_id": user_id, "role": role}));
    Ok(Member { user_id, name, role, groups: Vec::new() })
}

pub async fn list_members(
    db: &mut PgConnection,
    caller: &Caller,
    ListMembers { limit, after }: ListMembers,
) -> Result<Page<Member, UserId>> {
    let members = store::members(db, caller.workspace_id, after, limit).await?;
    Ok(Page::of(members, limit, |member| member.user_id))
}

pub async fn update_member(
    commit: &mut Commit,
    caller: &Caller,
    UpdateMember { user_id, role }: UpdateMember,
) -> Result<Member> {
    let member = member(commit, caller.workspace_id, user_id).await?;
    let member = member.ok_or_else(|| Problem::not_found(user_id))?;
    if !member.groups.is_empty() {
        let why = "this person's role comes from their groups; change it with `group.set`";
        return Err(Code::WrongState.because(why).into());
    }
    store::set_role(commit, caller.workspace_id, user_id, role).await?;
    if role != Role::Admin {
        tokens::revoke_made_by(commit, caller.workspace_id, user_id).await?;
    }
    commit.nudge(access_subject(caller.workspace_id));
    commit.audit(json!({"user_id": user_id, "role": role, "was": member.role}));
    Ok(Member { role, ..member })
}

pub async fn remove_member(
    commit: &mut Commit,
    caller: &Caller,
    RemoveMember { user_id }: RemoveMember,
) -> Result<Deleted> {
    let member = member(commit, caller.workspace_id, user_id).await?;
    // A person whose sign-in has lapsed is not listed as a member. Their tokens are revoked all the
    // same, since those would work again after their next sign-in.
    let had_own = tokens::revoke_all(commit, caller.workspace_id, user_id).await?;
    let had_made = tokens::revoke_made_by(commit, caller.workspace_id, user_id).await?;
    if !had_own && !had_made && member.is_none() {
        return Err(Problem::not_found(user_id).into());
    }
    store::remove_member(commit, caller.workspace_id, user_id).await?;
    commit.nudge(access_subject(caller.workspace_id));
    commit.audit(json!({"user_id": user_id, "was": member.map(|member| member.role)}));
    Ok(Deleted {})
}

/// For the trailers of a delivered commit.
pub async fn names(db: Db, ReadNames { users }: ReadNames) -> Result<BTreeMap<UserId, String>> {
    store::names(&mut *db.read().await?, &users).await
}
