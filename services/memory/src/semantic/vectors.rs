//! Postgres keeps a copy of each vector, so that Qdrant can be rebuilt without embedding anything.

use naqsha_db::{Db, Result};
use naqsha_protocol::id::{RepoId, WorkspaceId};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use uuid::Uuid;

/// A fact that is not superseded, with its vector if it has one.
#[derive(sqlx::FromRow)]
pub struct LiveFact {
    pub key: i64,
    pub workspace_id: WorkspaceId,
    pub repo_id: Option<RepoId>,
    pub sitting: Uuid,
    pub domain_key: String,
    topic: String,
    content: String,
    text_digest: Option<Vec<u8>>,
    vector: Option<Vec<u8>>,
}

/// Returns the text that is embedded for a fact. The topic is put first unless the content has it,
/// because it often names a subject that the content takes for granted.
pub fn text_of(topic: &str, content: &str) -> String {
    if content.to_lowercase().contains(&topic.to_lowercase()) {
        content.to_owned()
    } else {
        format!("{topic}: {content}")
    }
}

impl LiveFact {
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

pub async fn live_facts(
    db: &mut PgConnection,
    model: Option<Uuid>,
    keys: &[i64],
) -> Result<Vec<LiveFact>> {
    let query = sqlx::query_as(
        "SELECT f.key, workspace_id, repo_id, sitting, domain_key, topic, content, text_digest, vector
         FROM facts f LEFT JOIN vectors v ON v.key = f.key AND model_id = $1
         WHERE f.key = ANY($2) AND superseded_at IS NULL ORDER BY f.key",
    );
    Ok(query.bind(model).bind(keys).fetch_all(db).await?)
}

/// Stores new vectors, and drops those of the facts that are `gone`.
pub async fn save(db: &Db, model: Uuid, new: &[(&LiveFact, Vec<f32>)], gone: &[i64]) -> Result<()> {
    let mut commit = db.begin().await?;
    let encoded: Vec<Vec<u8>> = new.iter().map(|(_, vector)| encode(vector)).collect();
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
    .bind(encoded)
    .bind(gone)
    .execute(&mut *commit)
    .await?;
    commit.finish().await
}

fn encode(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn decode(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|four| f32::from_le_bytes(*four)).collect()
}
