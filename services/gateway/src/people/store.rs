//! The SQL of workspaces, members and tokens.

use naqsha_db::Result;
use naqsha_protocol::{
    access::{Caller, Role},
    api::people::{Member, NewToken, Token, Workspace},
    id::{TokenId, UserId, WorkspaceId},
    page::Limit,
};
use sqlx::PgConnection;

use super::secret::Hash;

pub async fn insert_workspace(db: &mut PgConnection, workspace: &Workspace) -> Result<()> {
    let query = sqlx::query("INSERT INTO workspaces (id, name) VALUES ($1, $2)");
    query.bind(workspace.id).bind(&workspace.name).execute(db).await?;
    Ok(())
}

pub async fn workspace_exists(db: &mut PgConnection, id: WorkspaceId) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM workspaces WHERE id = $1)");
    Ok(query.bind(id).fetch_one(db).await?)
}

pub async fn workspaces(
    db: &mut PgConnection,
    only: Option<WorkspaceId>,
    after: Option<WorkspaceId>,
    limit: Limit,
) -> Result<Vec<Workspace>> {
    let query = sqlx::query_as(
        "SELECT id, name FROM workspaces
         WHERE ($1 IS NULL OR id = $1) AND ($2 IS NULL OR id > $2) ORDER BY id LIMIT $3",
    );
    Ok(query.bind(only).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn insert_user(db: &mut PgConnection, id: UserId, name: &str) -> Result<()> {
    let query = sqlx::query("INSERT INTO users (id, name) VALUES ($1, $2)");
    query.bind(id).bind(name).execute(db).await?;
    Ok(())
}

pub async fn user_name(db: &mut PgConnection, id: UserId) -> Result<String> {
    Ok(sqlx::query_scalar("SELECT name FROM users WHERE id = $1").bind(id).fetch_one(db).await?)
}

pub async fn insert_member(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    user: UserId,
    role: Role,
) -> Result<()> {
    let query =
        sqlx::query("INSERT INTO members (workspace_id, user_id, role) VALUES ($1, $2, $3)");
    query.bind(workspace).bind(user).bind(role).execute(db).await?;
    Ok(())
}

pub async fn members(
    db: &mut PgConnection,
    of: WorkspaceId,
    after: Option<UserId>,
    limit: Limit,
) -> Result<Vec<Member>> {
    let query = sqlx::query_as(
        "SELECT user_id, name, role FROM members JOIN users ON users.id = user_id
         WHERE workspace_id = $1 AND ($2 IS NULL OR user_id > $2) ORDER BY user_id LIMIT $3",
    );
    Ok(query.bind(of).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

/// False if its owner is no member of the workspace.
pub async fn insert_token(
    db: &mut PgConnection,
    within: WorkspaceId,
    token: &NewToken,
    hash: &Hash,
) -> Result<bool> {
    let query = sqlx::query(
        "INSERT INTO tokens (id, hash, workspace_id, user_id, scopes, agent_role)
         SELECT $1, $2, workspace_id, user_id, $5, $6 FROM members
         WHERE workspace_id = $3 AND user_id = $4",
    );
    let query = query
        .bind(token.id)
        .bind(hash)
        .bind(within)
        .bind(token.user_id)
        .bind(&token.scopes)
        .bind(&token.agent_role);
    Ok(query.execute(db).await?.rows_affected() == 1)
}

/// A stored token belongs to one workspace, so it never speaks for a server admin.
pub async fn token_holder(db: &mut PgConnection, hash: &Hash) -> Result<Option<Caller>> {
    let query = sqlx::query_as(
        "SELECT user_id, workspace_id, role, scopes, agent_role
         FROM tokens JOIN members USING (workspace_id, user_id)
         WHERE hash = $1 AND revoked_at IS NULL",
    );
    let caller = |(user_id, workspace_id, role, scopes, agent_role)| Caller {
        user_id,
        workspace_id,
        role,
        scopes,
        server_admin: false,
        agent_role,
        idempotency_key: None,
    };
    Ok(query.bind(hash).fetch_optional(db).await?.map(caller))
}

pub async fn tokens(
    db: &mut PgConnection,
    within: WorkspaceId,
    owner: Option<UserId>,
    after: Option<TokenId>,
    limit: Limit,
) -> Result<Vec<Token>> {
    let query = sqlx::query_as(
        "SELECT id, user_id, scopes, agent_role, created_at FROM tokens
         WHERE workspace_id = $1 AND revoked_at IS NULL AND ($2 IS NULL OR user_id = $2)
             AND ($3 IS NULL OR id > $3)
         ORDER BY id LIMIT $4",
    );
    Ok(query.bind(within).bind(owner).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn revoke_token(
    db: &mut PgConnection,
    within: WorkspaceId,
    owner: Option<UserId>,
    id: TokenId,
) -> Result<Option<Token>> {
    let query = sqlx::query_as(
        "UPDATE tokens SET revoked_at = coalesce(revoked_at, now())
         WHERE workspace_id = $1 AND ($2 IS NULL OR user_id = $2) AND id = $3
         RETURNING id, user_id, scopes, agent_role, created_at",
    );
    Ok(query.bind(within).bind(owner).bind(id).fetch_optional(db).await?)
}
