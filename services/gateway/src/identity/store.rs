//! The SQL that says who someone is.

use chrono::{DateTime, Utc};
use naqsha_db::Result;
use naqsha_protocol::{
    access::{Role, Scope},
    id::{UserId, WorkspaceId},
};
use sqlx::PgConnection;

use super::provider::{Oidc, VerifiedPerson};
use crate::secret::Hash;

#[derive(sqlx::FromRow)]
pub struct Token {
    pub user_id: UserId,
    pub workspace_id: WorkspaceId,
    /// The role that the token's owner has now, or None if they are no longer a member.
    pub role: Option<Role>,
    pub scopes: Vec<Scope>,
    pub agent_role: Option<String>,
    pub expires_at: DateTime<Utc>,
    pub made_by: Vec<UserId>,
    pub has_expired: bool,
    pub has_lapsed: bool,
}

pub async fn token(db: &mut PgConnection, hash: &Hash) -> Result<Option<Token>> {
    let query = sqlx::query_as(
        "SELECT user_id, workspace_id, scopes, agent_role, expires_at, made_by,
             expires_at <= now() AS has_expired, (lapses_at <= now()) IS TRUE AS has_lapsed,
             (SELECT role FROM memberships
              WHERE workspace_id = tokens.workspace_id AND user_id = tokens.user_id)
         FROM tokens JOIN users ON users.id = user_id WHERE hash = $1 AND revoked_at IS NULL",
    );
    Ok(query.bind(hash).fetch_optional(db).await?)
}

/// Returns the person's groups, or None if their last sign-in has lapsed.
pub async fn current_groups(db: &mut PgConnection, id: UserId) -> Result<Option<Vec<String>>> {
    let query = sqlx::query_scalar("SELECT groups FROM users WHERE id = $1 AND lapses_at > now()");
    Ok(query.bind(id).fetch_optional(db).await?)
}

pub async fn workspace_exists(db: &mut PgConnection, id: WorkspaceId) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM workspaces WHERE id = $1)");
    Ok(query.bind(id).fetch_one(db).await?)
}

/// Creates or updates the user who has signed in. Only the issuer and the subject identify a
/// person, and each sign-in replaces their name and groups.
pub async fn record_sign_in(
    db: &mut PgConnection,
    oidc: &Oidc,
    person: &VerifiedPerson,
) -> Result<UserId> {
    let query = sqlx::query_scalar(
        "WITH person AS (
             INSERT INTO users (id, issuer, subject, name, groups, lapses_at)
             VALUES ($1, $2, $3, $4, $5, now() + $6)
             ON CONFLICT (issuer, subject) DO UPDATE
                 SET (name, groups, lapses_at) = (excluded.name, excluded.groups, excluded.lapses_at)
             RETURNING id
         ), readmitted AS (DELETE FROM removals USING person WHERE user_id = id)
         SELECT id FROM person",
    );
    let query = query.bind(UserId::generate()).bind(&oidc.issuer).bind(&person.subject);
    Ok(query.bind(&person.name).bind(&person.groups).bind(oidc.sign_in_life).fetch_one(db).await?)
}
