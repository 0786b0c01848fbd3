//! The vectors that Postgres keeps.

use naqsha_db::{Db, Result};
use naqsha_protocol::id::{RepoId, WorkspaceId};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use uuid::Uuid;

/// A fact that stands, with its vector if it has one.
#[derive(sqlx::FromRow)]
pub struct Standing {
    pub key: i64,
    pub workspace_id: WorkspaceId,
    pub repo_id: Option<RepoId>,
    pub sitting: Uuid,
    pub domain: String,
    topic: String,
    content: String,
    text_digest: Option<Vec<u8>>,
    vector: Option<Vec<u8>>,
}

/// What is embedded for a fact. A topic often names the subject that the content takes for granted.
pub fn text_of(topic: &str, content: &str) -> String {
    if content.to_lowercase().contains(&topic.to_lowercase()) {
        content.to_owned()
    } else {
        format!("{topic}: {content}")
    }
}

impl Standing {
    pub fn text(&self) -> String {
        text_of(&self.topic, &self.content)
    }

    /// None if it has not been embedded since its text last changed.
    pub fn vector(&self) -> Option<Vec<f32>> {
        self.vector.as_deref().filter(|_| self.text_digest == Some(self.digest())).map(decode)
    }

    fn digest(&self) -> Vec<u8> {
        Sha256::digest(self.text()).to_vec()
    }
}

pub async fn standing(
    db: &mut PgConnection,
    model: Option<Uuid>,
    keys: &[i64],
) -> Result<Vec<Standing>> {
    let query = sqlx::query_as(
        "SELECT f.key, workspace_id, repo_id, sitting, domain, topic, content, text_digest, vector
         FROM facts f LEFT JOIN vectors v ON v.key = f.key AND model_id = $1
         WHERE f.key = ANY($2) AND superseded_at IS NULL ORDER BY f.key",
    );
    Ok(query.bind(model).bind(keys).fetch_all(db).await?)
}

/// Stores new vectors, and drops those of the facts that are `gone`.
pub async fn save(db: &Db, model: Uuid, new: &[(&Standing, Vec<f32>)], gone: &[i64]) -> Result<()> {
    let mut commit = db.begin().await?;
    sqlx::query(
        "WITH dropped AS (DELETE FROM vectors WHERE key = ANY($5))
         INSERT INTO vectors (key, model_id, text_digest, vector) SELECT key, $1, new.digest, vector
         FROM unnest($2::bigint[], $3::bytea[], $4::bytea[]) new (key, digest, vector)
         JOIN facts USING (key) FOR KEY SHARE OF facts
         ON CONFLICT (key) DO UPDATE
         SET model_id = $1, text_digest = excluded.text_digest, vector = excluded.vector",
    )
    .bind(model)
    .bind(new.iter().map(|(fact, _)| fact.key).collect::<Vec<_>>())
    .bind(new.iter().map(|(fact, _)| fact.digest()).collect::<Vec<_>>())
    .bind(
        new.iter()
            .map(|(_, vector)| vector.iter().flat_map(|x| x.to_le_bytes()).collect())
            .collect::<Vec<Vec<u8>>>(),
    )
    .bind(gone)
    .execute(&mut *commit)
    .await?;
    commit.finish().await
}

pub fn decode(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|four| f32::from_le_bytes(*four)).collect()
}
