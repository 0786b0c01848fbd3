//! Browser sessions, and the one-time codes that start them. Each stands in for a token, and so ends
//! with it. Only hashes are kept.

use std::time::Duration;

use naqsha_db::Result;
use sqlx::PgConnection;

use super::secret::{self, Hash, new_secret};

#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Pass {
    Session,
    Code,
}

impl Pass {
    pub fn lifetime(self) -> Duration {
        Duration::from_hours(match self {
            Self::Session => 7 * 24,
            Self::Code => 1,
        })
    }

    /// Gives the secret of a new one.
    pub async fn issue(self, db: &mut PgConnection, token: &Hash) -> Result<String> {
        let (secret, sql) = (
            new_secret(),
            "WITH expired AS (DELETE FROM passes WHERE expires_at < now())
             INSERT INTO passes VALUES ($1, $2, $3, now() + $4)",
        );
        sqlx::query(sql)
            .bind(secret::hash(&secret))
            .bind(self)
            .bind(token)
            .bind(self.lifetime())
            .execute(db)
            .await?;
        Ok(secret)
    }

    /// The token that it stands in for.
    pub async fn token(self, db: &mut PgConnection, secret: &str) -> Result<Option<Hash>> {
        let sql = "SELECT token FROM passes WHERE hash = $1 AND kind = $2 AND expires_at > now()";
        Ok(sqlx::query_scalar(sql).bind(secret::hash(secret)).bind(self).fetch_optional(db).await?)
    }

    /// The same, for the last time.
    pub async fn use_up(self, db: &mut PgConnection, secret: &str) -> Result<Option<Hash>> {
        let sql = "DELETE FROM passes WHERE hash = $1 AND kind = $2 AND expires_at > now() RETURNING token";
        Ok(sqlx::query_scalar(sql).bind(secret::hash(secret)).bind(self).fetch_optional(db).await?)
    }
}
