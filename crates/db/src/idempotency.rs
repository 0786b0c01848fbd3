//! `Idempotency-Key`: a request that is repeated gets its first reply, and changes nothing more.

use naqsha_protocol::{access::Caller, id::WorkspaceId, problem::Code};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::{Json, Result};

/// Names one request of one person or agent.
pub struct Key {
    pub workspace: WorkspaceId,
    pub sender: Uuid,
    pub key: String,
}

impl Key {
    pub(crate) fn of(caller: &Caller) -> Option<Self> {
        let (workspace, sender) = (caller.workspace_id, caller.user_id.into());
        caller.idempotency_key.clone().map(|key| Self { workspace, sender, key })
    }
}

/// Takes a key, or gives the reply that it got before. A twin of this request that is
/// still in flight holds the row, so this waits to see whether that one commits.
pub async fn reserve<Reply: DeserializeOwned + Send + Unpin>(
    db: &mut PgConnection,
    Key { workspace, sender, key }: &Key,
    request: &str,
) -> Result<Option<Reply>> {
    let fingerprint = hex::encode(Sha256::digest(request));
    let reserved = sqlx::query(
        "INSERT INTO idempotency (workspace_id, user_id, key, fingerprint) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING",
    )
    .bind(workspace)
    .bind(sender)
    .bind(key)
    .bind(&fingerprint)
    .execute(&mut *db)
    .await?;
    if reserved.rows_affected() == 1 {
        return Ok(None);
    }
    let first: Option<Option<Json<Reply>>> = sqlx::query_scalar(
        "SELECT reply FROM idempotency
         WHERE workspace_id = $1 AND user_id = $2 AND key = $3 AND fingerprint = $4",
    )
    .bind(workspace)
    .bind(sender)
    .bind(key)
    .bind(&fingerprint)
    .fetch_optional(db)
    .await?;
    let refusal = match first {
        Some(Some(Json(reply))) => return Ok(Some(reply)),
        Some(None) => {
            Code::ReplyNotKept.because("this request was carried out, and its reply is not kept")
        }
        None => Code::IdempotencyKeyReused
            .because("this Idempotency-Key was used for another request; send a new key"),
    };
    Err(refusal.into())
}

pub async fn remember(
    db: &mut PgConnection,
    Key { workspace, sender, key }: &Key,
    reply: &(impl Serialize + Sync),
) -> Result<()> {
    sqlx::query(
        "UPDATE idempotency SET reply = $4 WHERE workspace_id = $1 AND user_id = $2 AND key = $3",
    )
    .bind(workspace)
    .bind(sender)
    .bind(key)
    .bind(Json(reply))
    .execute(db)
    .await?;
    Ok(())
}

/// Drops the stored replies that mention `id`, when what they say of it must not outlive it.
pub async fn forget(db: &mut PgConnection, workspace: WorkspaceId, id: &str) -> Result<()> {
    let sql =
        "UPDATE idempotency SET reply = NULL WHERE workspace_id = $1 AND strpos(reply, $2) > 0";
    sqlx::query(sql).bind(workspace).bind(id).execute(db).await?;
    Ok(())
}

pub(crate) async fn purge(db: &crate::Db) -> Result<()> {
    let old = "DELETE FROM idempotency WHERE created_at < now() - interval '24 hours'";
    sqlx::query(old).execute(&mut *db.read().await?).await?;
    Ok(())
}

/// For a workspace that has been deleted.
pub async fn forget_all(db: &mut PgConnection, workspace: WorkspaceId) -> Result<()> {
    sqlx::query("DELETE FROM idempotency WHERE workspace_id = $1")
        .bind(workspace)
        .execute(db)
        .await?;
    Ok(())
}
