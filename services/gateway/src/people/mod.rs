//! Workspaces, their members, and the tokens with which members call.

mod secret;
mod sessions;
mod store;

use std::collections::BTreeSet;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::{Caller, Role, Scope},
    api::{
        ADMIN,
        people::{
            AddMember, CreateToken, CreateWorkspace, GetPerson, ListMembers, ListTokens,
            ListWorkspaces, Member, NewToken, Person, RevokeToken, Token, Workspace,
        },
    },
    id::{TokenId, UserId, WorkspaceId},
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::{
    secret::{AdminToken, Hash, hash, new_secret},
    sessions::Pass,
};

/// Finds out who holds the token with this hash, and what they are in `workspace`. A workspace that they may not
/// enter looks like one that does not exist.
pub async fn identify(
    db: &mut PgConnection,
    admin_token: Option<&AdminToken>,
    hash: &Hash,
    workspace: Option<WorkspaceId>,
) -> Result<Caller> {
    let caller = if admin_token.is_some_and(|token| token.has_hash(hash)) {
        let workspace_id = match workspace {
            Some(id) if store::workspace_exists(db, id).await? => id,
            Some(id) => return Err(Problem::not_found(id).into()),
            None => WorkspaceId::SERVER,
        };
        Caller {
            user_id: UserId::OPERATOR,
            workspace_id,
            role: Role::Admin,
            scopes: vec![Scope::Read, Scope::Write, Scope::Approve, Scope::Admin],
            server_admin: true,
            agent_role: None,
            idempotency_key: None,
        }
    } else {
        let caller = store::token_holder(db, hash).await?;
        caller.ok_or_else(|| Code::Unauthenticated.because("this token is unknown or revoked"))?
    };
    match workspace {
        Some(id) if id != caller.workspace_id => Err(Problem::not_found(id).into()),
        Some(_) | None => Ok(caller),
    }
}

pub async fn create_workspace(
    commit: &mut Commit,
    caller: &Caller,
    request: CreateWorkspace,
) -> Result<Workspace> {
    let workspace = Workspace { id: WorkspaceId::generate(), name: request.name.to_string() };
    store::insert_workspace(commit, &workspace).await?;
    store::insert_member(commit, workspace.id, caller.user_id, Role::Admin).await?;
    commit.audit_in(workspace.id);
    Ok(workspace)
}

pub async fn list_workspaces(
    db: &mut PgConnection,
    caller: &Caller,
    ListWorkspaces { limit, after }: ListWorkspaces,
) -> Result<Page<Workspace, WorkspaceId>> {
    let only = (!caller.server_admin).then_some(caller.workspace_id);
    Ok(Page::of(store::workspaces(db, only, after, limit).await?, limit, |workspace| workspace.id))
}

pub async fn get_person(db: &mut PgConnection, caller: &Caller, _: GetPerson) -> Result<Person> {
    let Caller { user_id, role, scopes, server_admin, .. } = caller.clone();
    Ok(Person { user_id, name: store::user_name(db, user_id).await?, role, scopes, server_admin })
}

pub async fn add_member(
    commit: &mut Commit,
    caller: &Caller,
    request: AddMember,
) -> Result<Member> {
    let member =
        Member { user_id: UserId::generate(), name: request.name.to_string(), role: request.role };
    store::insert_user(commit, member.user_id, &member.name).await?;
    store::insert_member(commit, caller.workspace_id, member.user_id, member.role).await?;
    commit.audit(json!({"user_id": member.user_id, "role": member.role}));
    Ok(member)
}

pub async fn list_members(
    db: &mut PgConnection,
    caller: &Caller,
    ListMembers { limit, after }: ListMembers,
) -> Result<Page<Member, UserId>> {
    let members = store::members(db, caller.workspace_id, after, limit).await?;
    Ok(Page::of(members, limit, |member| member.user_id))
}

pub async fn create_token(
    commit: &mut Commit,
    caller: &Caller,
    request: CreateToken,
) -> Result<NewToken> {
    let user_id = request.user_id.unwrap_or(caller.user_id);
    if user_id != caller.user_id {
        caller.require(ADMIN)?;
    }
    let scopes = Vec::from_iter(BTreeSet::from_iter(request.scopes));
    if scopes.is_empty() {
        return Err(Problem::invalid("scopes", "must hold at least one scope").into());
    }
    if let Some(scope) = scopes.iter().find(|scope| !caller.scopes.contains(scope)) {
        let detail = format!("a token without the {scope} scope cannot make one that has it");
        return Err(Code::Forbidden.because(detail).into());
    }
    let agent_role = request.agent_role.map(|role| role.to_string()).or(caller.agent_role.clone());
    if agent_role != caller.agent_role {
        caller.require(ADMIN)?;
    }
    let token =
        NewToken { id: TokenId::generate(), user_id, scopes, agent_role, token: new_secret() };
    if !store::insert_token(commit, caller.workspace_id, &token, &secret::hash(&token.token))
        .await?
    {
        return Err(Problem::not_found(user_id).into());
    }
    commit.reply_is_secret();
    commit.audit(json!({"token_id": token.id, "user_id": user_id, "scopes": token.scopes, "agent_role": token.agent_role}));
    Ok(token)
}

pub async fn list_tokens(
    db: &mut PgConnection,
    caller: &Caller,
    ListTokens { limit, after }: ListTokens,
) -> Result<Page<Token, TokenId>> {
    let tokens = store::tokens(db, caller.workspace_id, only_own(caller), after, limit).await?;
    Ok(Page::of(tokens, limit, |token| token.id))
}

pub async fn revoke_token(
    commit: &mut Commit,
    caller: &Caller,
    request: RevokeToken,
) -> Result<Token> {
    let id = request.token_id;
    let token = store::revoke_token(commit, caller.workspace_id, only_own(caller), id).await?;
    commit.audit(json!({"token_id": id}));
    Ok(token.ok_or_else(|| Problem::not_found(id))?)
}

/// Whose tokens the caller is confined to. An admin sees everyone's.
fn only_own(caller: &Caller) -> Option<UserId> {
    caller.require(ADMIN).is_err().then_some(caller.user_id)
}
