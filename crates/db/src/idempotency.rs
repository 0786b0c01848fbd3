//! `Idempotency-Key`: a request that is repeated gets its first reply, and changes nothing more.

use naqsha_protocol::{access::Caller, api::Operation, problem::Code, text::to_json};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{PgConnection, PgPool};

use crate::{Json, Result};

/// Takes the caller's key, or gives the reply that it got before. A twin of this request that is
/// still in flight holds the row, so this waits to see whether that one commits.
pub async fn reserve<O: Operation>(
    db: &mut PgConnection,
    caller: &Caller,
    operation: &O,
) -> Result<Option<O::Reply>> {
    let Some(key) = &caller.idempotency_key else { return Ok(None) };
    let fingerprint = hex::encode(Sha256::digest(format!("{} {}", O::NAME, to_json(operation))));
    let reserved = sqlx::query(
        "INSERT INTO idempotency (workspace_id, user_id, key, fingerprint) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING",
    )
    .bind(caller.workspace_id)
    .bind(caller.user_id)
    .bind(key)
    .bind(&fingerprint)
    .execute(&mut *db)
    .await?;
    if reserved.rows_affected() == 1 {
        return Ok(None);
    }
    let first: Option<Option<Json<O::Reply>>> = sqlx::query_scalar(
        "SELECT reply FROM idempotency
         WHERE workspace_id = $1 AND user_id = $2 AND key = $3 AND fingerprint = $4",
    )
    .bind(caller.workspace_id)
    .bind(caller.user_id)
    .bind(key)
    .bind(&fingerprint)
    .fetch_optional(db)
    .await?;
    let refusal = match first {
        Some(Some(Json(reply))) => return Ok(Some(reply)),
        Some(None) => Code::AlreadyExists
            .because("this request was carried out, and its reply held a secret that is not kept"),
        None => Code::IdempotencyKeyReused
            .because("this Idempotency-Key was used for another request; send a new key"),
    };
    Err(refusal.into())
}

pub async fn remember(
    db: &mut PgConnection,
    caller: &Caller,
    reply: &(impl Serialize + Sync),
) -> Result<()> {
    let Some(key) = &caller.idempotency_key else { return Ok(()) };
    sqlx::query(
        "UPDATE idempotency SET reply = $4 WHERE workspace_id = $1 AND user_id = $2 AND key = $3",
    )
    .bind(caller.workspace_id)
    .bind(caller.user_id)
    .bind(key)
    .bind(Json(reply))
    .execute(db)
    .await?;
    Ok(())
}

pub async fn purge(pool: &PgPool) -> Result<()> {
    let old = "DELETE FROM idempotency WHERE created_at < now() - interval '24 hours'";
    sqlx::query(old).execute(pool).await?;
    Ok(())
}
