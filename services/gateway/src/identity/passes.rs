//! A pass is a browser session, or a one-time code that starts one. Each refers to the credential
//! that it was issued for, and stops working when that credential does. Only the hash of its secret
//! is stored.

use std::time::Duration;

use naqsha_db::Result;
use naqsha_protocol::id::UserId;
use sqlx::PgConnection;

use crate::secret::{Hash, hash, new_secret};

/// What a caller has proved that they hold.
#[derive(Debug, Clone, Copy)]
pub enum Credential {
    Token(Hash),
    /// Someone who has signed in through the identity provider.
    Person(UserId),
}

#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Pass {
    Session,
    Code,
}

impl Pass {
    /// Stores a new pass for a credential, and returns its secret.
    pub async fn issue(
        self,
        db: &mut PgConnection,
        of: Credential,
        life: Duration,
    ) -> Result<String> {
        let secret = new_secret();
        let (token, person) = match of {
            Credential::Token(hash) => (Some(hash), None),
            Credential::Person(id) => (None, Some(id)),
        };
        let query = sqlx::query(
            "WITH expired AS (DELETE FROM passes WHERE expires_at < now())
             INSERT INTO passes (hash, kind, token, user_id, expires_at)
             VALUES ($1, $2, $3, $4, now() + $5)",
        );
        query
            .bind(hash(&secret))
            .bind(self)
            .bind(token)
            .bind(person)
            .bind(life)
            .execute(db)
            .await?;
        Ok(secret)
    }

    /// Returns the credential behind the pass with this secret, unless the pass is unknown or has
    /// expired.
    pub async fn read(self, db: &mut PgConnection, secret: &str) -> Result<Option<Credential>> {
        let sql = "SELECT token, user_id FROM passes WHERE hash = $1 AND kind = $2 AND expires_at > now()";
        self.find(db, sql, secret).await
    }

    /// Does what [`Self::read`] does, and deletes the pass.
    pub async fn consume(self, db: &mut PgConnection, secret: &str) -> Result<Option<Credential>> {
        let sql = "DELETE FROM passes WHERE hash = $1 AND kind = $2 AND expires_at > now()
                   RETURNING token, user_id";
        self.find(db, sql, secret).await
    }

    async fn find(
        self,
        db: &mut PgConnection,
        sql: &'static str,
        secret: &str,
    ) -> Result<Option<Credential>> {
        let row: Option<(Option<Hash>, Option<UserId>)> =
            sqlx::query_as(sql).bind(hash(secret)).bind(self).fetch_optional(db).await?;
        Ok(row.and_then(|(token, id)| token.map(Credential::Token).or(id.map(Credential::Person))))
    }
}
