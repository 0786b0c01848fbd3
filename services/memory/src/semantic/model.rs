//! The embedding model in use. It is identified by its name and by its vector for a fixed sentence,
//! so a change is noticed even under the same name and width, and vectors of two models never mix.

use naqsha_db::Db;
use naqsha_embed::{Embedder, Purpose, similarity};
use sqlx::PgConnection;
use uuid::Uuid;

use super::fault::Fault;
use crate::backlog;

/// These texts and [`QUERIES`] are all unrelated, and measure how a model scores unrelated texts.
/// The first passage's vector is also the model's stored fingerprint, so it must never change.
const PASSAGES: [&str; 4] = [
    "The nightly backup is copied to a second region.",
    "Knead the dough until it stops sticking to the bowl.",
    "Her grandfather played the violin at every wedding.",
    "Glaciers carved these valleys during the last ice age.",
];
const QUERIES: [&str; 3] =
    ["Who won the chess tournament?", "tax on imported bicycles", "Why do cats purr?"];
/// The cosine between two fingerprints from which they count as one model's.
const SAME_MODEL: f32 = 0.999;

pub struct Model {
    pub id: Uuid,
    pub width: usize,
    embedder: Embedder,
    /// The cosine of unrelated texts. It is near 0 for some models and near 0.7 for others.
    unrelated: f32,
}

impl Model {
    /// Makes this the model in use. If another was, every fact is embedded again.
    pub async fn adopt(db: &Db, name: String, embedder: Embedder) -> Result<Self, Fault> {
        let passages = embedder.embed(Purpose::Passage, &PASSAGES).await?;
        let queries = embedder.embed(Purpose::Query, &QUERIES).await?;
        let cosines = queries
            .iter()
            .flat_map(|query| passages.iter().map(|passage| similarity(query, passage)));
        let unrelated = cosines.sum::<f32>() / (PASSAGES.len() * QUERIES.len()) as f32;
        let probe = &passages[0];

        let mut commit = db.begin().await?;
        sqlx::query("LOCK models IN EXCLUSIVE MODE").execute(&mut *commit).await?;
        let known = sqlx::query_as("SELECT id, probe FROM models WHERE NOT retired AND name = $1")
            .bind(&name);
        let known: Option<(Uuid, Vec<f32>)> = known.fetch_optional(&mut *commit).await?;
        let is_same =
            |old: &[f32]| old.len() == probe.len() && similarity(old, probe) >= SAME_MODEL;
        let id = match known.filter(|(_, old)| is_same(old)) {
            Some((id, _)) => id,
            None => {
                let id = Uuid::now_v7();
                sqlx::query("WITH gone AS (DELETE FROM vectors) UPDATE models SET retired = true")
                    .execute(&mut *commit)
                    .await?;
                let insert =
                    sqlx::query("INSERT INTO models (id, name, probe) VALUES ($1, $2, $3)");
                insert.bind(id).bind(&name).bind(probe).execute(&mut *commit).await?;
                backlog::add_everything(&mut commit).await?;
                id
            }
        };
        commit.finish().await?;
        Ok(Self { id, width: probe.len(), embedder, unrelated })
    }

    pub async fn embed(&self, purpose: Purpose, texts: &[&str]) -> Result<Vec<Vec<f32>>, Fault> {
        let vectors = self.embedder.embed(purpose, texts).await?;
        if vectors.iter().any(|vector| vector.len() != self.width) {
            return Err(Fault::Other(
                "the endpoint's model has changed; restart the memory service".into(),
            ));
        }
        Ok(vectors)
    }

    pub fn batch(&self) -> usize {
        self.embedder.batch()
    }

    /// Rescales a cosine so that unrelated texts score about 0 and equal ones 1, whatever the
    /// model.
    pub fn relatedness(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (1.0 - self.unrelated).max(f32::EPSILON)
    }
}

pub async fn in_use(db: &mut PgConnection) -> Result<Option<Uuid>, Fault> {
    Ok(sqlx::query_scalar("SELECT id FROM models WHERE NOT retired").fetch_optional(db).await?)
}

pub async fn retired(db: &mut PgConnection) -> Result<Vec<Uuid>, Fault> {
    Ok(sqlx::query_scalar("SELECT id FROM models WHERE retired").fetch_all(db).await?)
}

/// Deletes a retired model, and any vectors that were stored for it after it was retired.
pub async fn forget(db: &Db, retired: Uuid) -> Result<(), Fault> {
    let mut commit = db.begin().await?;
    let sql =
        "WITH late AS (DELETE FROM vectors WHERE model_id = $1) DELETE FROM models WHERE id = $1";
    sqlx::query(sql).bind(retired).execute(&mut *commit).await?;
    Ok(commit.finish().await?)
}
