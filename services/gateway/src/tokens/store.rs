//! The SQL of tokens.

use naqsha_db::Result;
use naqsha_protocol::{
    api::people::{NewToken, Token},
    id::{TokenId, UserId, WorkspaceId},
    page::Limit,
};
use sqlx::PgConnection;

use crate::secret::Hash;

pub async fn insert(
    db: &mut PgConnection,
    within: WorkspaceId,
    token: &NewToken,
    hash: &Hash,
    made_by: &[UserId],
) -> Result<()> {
    sqlx::query(
        "INSERT INTO tokens (id, hash, workspace_id, user_id, scopes, agent_role, expires_at, label, made_by)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
    )
    .bind(token.id)
    .bind(hash)
    .bind(within)
    .bind(token.user_id)
    .bind(&token.scopes)
    .bind(&token.agent_role)
    .bind(token.expires_at)
    .bind(&token.label)
    .bind(made_by)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn page(
    db: &mut PgConnection,
    within: WorkspaceId,
    owner: Option<UserId>,
    after: Option<TokenId>,
    limit: Limit,
) -> Result<Vec<Token>> {
    let query = sqlx::query_as(
        "SELECT id, user_id, scopes, agent_role, created_at, expires_at, label, made_by FROM tokens
         WHERE workspace_id = $1 AND revoked_at IS NULL AND expires_at > now()
             AND ($2::uuid IS NULL OR user_id = $2) AND ($3::uuid IS NULL OR id > $3)
         ORDER BY id LIMIT $4",
    );
    Ok(query.bind(within).bind(owner).bind(after).bind(limit.rows()).fetch_all(db).await?)
}

/// Revokes a token, and returns its owner and its label. Returns None if there is no such token.
pub async fn revoke(
    db: &mut PgConnection,
    within: WorkspaceId,
    owner: Option<UserId>,
    id: TokenId,
) -> Result<Option<(UserId, Option<String>)>> {
    let query = sqlx::query_as(
        "UPDATE tokens SET revoked_at = coalesce(revoked_at, now())
         WHERE workspace_id = $1 AND ($2::uuid IS NULL OR user_id = $2) AND id = $3 RETURNING user_id, label",
    );
    Ok(query.bind(within).bind(owner).bind(id).fetch_optional(db).await?)
}

/// Revokes all of a person's tokens in a workspace. Returns false if they had none.
pub async fn revoke_all(db: &mut PgConnection, within: WorkspaceId, owner: UserId) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE tokens SET revoked_at = now()
         WHERE workspace_id = $1 AND user_id = $2 AND revoked_at IS NULL",
    );
    Ok(query.bind(within).bind(owner).execute(db).await?.rows_affected() > 0)
}

/// Revokes the tokens that a person has made for others, and may have kept. Returns false if there were none.
pub async fn revoke_made_by(
    db: &mut PgConnection,
    within: WorkspaceId,
    maker: UserId,
) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE tokens SET revoked_at = now() WHERE workspace_id = $1 AND $2 = ANY(made_by) AND revoked_at IS NULL",
    );
    Ok(query.bind(within).bind(maker).execute(db).await?.rows_affected() > 0)
}
