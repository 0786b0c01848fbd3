//! The SQL of workspaces, members and groups.

use std::collections::BTreeMap;

use naqsha_db::Result;
use naqsha_protocol::{
    access::Role,
    api::people::{Group, Member, Workspace},
    id::{UserId, WorkspaceId},
    page::Limit,
    problem::Problem,
};
use sqlx::PgConnection;

pub async fn insert_workspace(db: &mut PgConnection, workspace: &Workspace) -> Result<()> {
    let query = sqlx::query("INSERT INTO workspaces (id, name) VALUES ($1, $2)");
    query.bind(workspace.id).bind(&workspace.name).execute(db).await?;
    Ok(())
}

pub async fn workspace_name(db: &mut PgConnection, id: WorkspaceId) -> Result<String> {
    let query = sqlx::query_scalar("SELECT name FROM workspaces WHERE id = $1").bind(id);
    Ok(query.fetch_optional(db).await?.ok_or_else(|| Problem::not_found(id))?)
}

/// False if another has the name, in any letter case.
pub async fn rename_workspace(db: &mut PgConnection, workspace: &Workspace) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE workspaces SET name = $2
         WHERE id = $1 AND NOT EXISTS (SELECT FROM workspaces WHERE id <> $1 AND lower(name) = lower($2))",
    );
    Ok(query.bind(workspace.id).bind(&workspace.name).execute(db).await?.rows_affected() == 1)
}

/// Those who were added by name belong to this one workspace, and go with it.
pub async fn delete_workspace(db: &mut PgConnection, id: WorkspaceId) -> Result<()> {
    let query = sqlx::query(
        "WITH keys AS (DELETE FROM tokens WHERE workspace_id = $1 RETURNING user_id),
             named AS (DELETE FROM members WHERE workspace_id = $1 RETURNING user_id),
             roles AS (DELETE FROM group_roles WHERE workspace_id = $1),
             removed AS (DELETE FROM removals WHERE workspace_id = $1),
             people AS (
                 DELETE FROM users WHERE issuer IS NULL AND id <> $2
                     AND id IN (SELECT user_id FROM keys UNION SELECT user_id FROM named)
             )
         DELETE FROM workspaces WHERE id = $1",
    );
    query.bind(id).bind(UserId::OPERATOR).execute(db).await?;
    Ok(())
}

pub async fn all_workspaces(
    db: &mut PgConnection,
    after: Option<WorkspaceId>,
    limit: Limit,
) -> Result<Vec<Workspace>> {
    let query = sqlx::query_as(
        "SELECT id, name, 'admin' AS role FROM workspaces
         WHERE $1::uuid IS NULL OR id > $1 ORDER BY id LIMIT $2",
    );
    Ok(query.bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn workspaces_of(
    db: &mut PgConnection,
    user: UserId,
    only: Option<WorkspaceId>,
    after: Option<WorkspaceId>,
    limit: Limit,
) -> Result<Vec<Workspace>> {
    let query = sqlx::query_as(
        "SELECT id, name, role FROM memberships JOIN workspaces ON id = workspace_id
         WHERE user_id = $1 AND ($2::uuid IS NULL OR id = $2) AND ($3::uuid IS NULL OR id > $3)
         ORDER BY id LIMIT $4",
    );
    Ok(query.bind(user).bind(only).bind(after).bind(limit.rows()).fetch_all(db).await?)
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
        "SELECT user_id, name, role, memberships.groups FROM memberships JOIN users ON users.id = user_id
         WHERE workspace_id = $1 AND ($2::uuid IS NULL OR user_id > $2) ORDER BY user_id LIMIT $3",
    );
    Ok(query.bind(of).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn set_role(
    db: &mut PgConnection,
    of: WorkspaceId,
    id: UserId,
    role: Role,
) -> Result<()> {
    let query =
        sqlx::query("UPDATE members SET role = $3 WHERE workspace_id = $1 AND user_id = $2");
    query.bind(of).bind(id).bind(role).execute(db).await?;
    Ok(())
}

pub async fn remove_member(db: &mut PgConnection, of: WorkspaceId, id: UserId) -> Result<()> {
    let query = sqlx::query(
        "WITH named AS (DELETE FROM members WHERE workspace_id = $1 AND user_id = $2)
         INSERT INTO removals (workspace_id, user_id)
         SELECT $1, id FROM users WHERE id = $2 AND issuer IS NOT NULL ON CONFLICT DO NOTHING",
    );
    query.bind(of).bind(id).execute(db).await?;
    Ok(())
}

pub async fn set_group(db: &mut PgConnection, of: WorkspaceId, group: &Group) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO group_roles (workspace_id, name, role) VALUES ($1, $2, $3)
         ON CONFLICT (workspace_id, name) DO UPDATE SET role = excluded.role",
    );
    query.bind(of).bind(&group.group).bind(group.role).execute(db).await?;
    Ok(())
}

pub async fn groups(
    db: &mut PgConnection,
    of: WorkspaceId,
    after: Option<&str>,
    limit: Limit,
) -> Result<Vec<Group>> {
    let query = sqlx::query_as(
        "SELECT name AS group, role FROM group_roles
         WHERE workspace_id = $1 AND ($2::text IS NULL OR name > $2) ORDER BY name LIMIT $3",
    );
    Ok(query.bind(of).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

pub async fn remove_group(db: &mut PgConnection, of: WorkspaceId, name: &str) -> Result<bool> {
    let query = sqlx::query("DELETE FROM group_roles WHERE workspace_id = $1 AND name = $2");
    Ok(query.bind(of).bind(name).execute(db).await?.rows_affected() == 1)
}

pub async fn names(db: &mut PgConnection, users: &[UserId]) -> Result<BTreeMap<UserId, String>> {
    let query = sqlx::query_as("SELECT id, name FROM users WHERE id = ANY($1)");
    Ok(query.bind(users).fetch_all(db).await?.into_iter().collect())
}
