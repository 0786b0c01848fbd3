//! The facts around the best hits: those written next to them, those that share a rare identifier
//! or a small topic with them, and those from the period that the query names.

use chrono::{DateTime, Utc};
use naqsha_db::Result;
use sqlx::PgConnection;
use uuid::Uuid;

use super::{
    DEPTH, Lens,
    fusion::{COHESION, Evidence, REACH},
    in_sight,
    period::When,
};
use crate::words::IDENTIFIER;

/// The hits whose neighbours are looked at, and those whose links are.
const SEEDS: (usize, usize) = (40, 3);
/// An identifier or a topic with more facts than this says little about any two of them.
const MAX_LINKED: i32 = 8;

/// What fusion needs to know of a fact.
#[derive(sqlx::FromRow)]
pub struct Candidate {
    pub key: i64,
    pub topic: String,
    pub observed_at: DateTime<Utc>,
    pub sitting: Uuid,
    pub place: i32,
    pub cohesion: f32,
    /// Its length, where 1 is the workspace's mean.
    pub substance: f32,
}

/// Every fact that some voice may score, if it can be seen. It adds the links to `evidence`.
pub async fn surroundings(
    db: &mut PgConnection,
    lens: &Lens,
    evidence: &mut Evidence,
    when: &When,
) -> Result<Vec<Candidate>> {
    let mut keys: Vec<i64> = evidence.ranked().into_iter().map(|(key, _)| key).collect();
    let (near, linking) =
        (keys[..keys.len().min(SEEDS.0)].to_vec(), &keys[..keys.len().min(SEEDS.1)]);
    evidence.links = links(db, lens, linking).await?;
    keys.extend(evidence.links.iter().map(|(_, linked)| linked));
    if let Some(span) = when.span() {
        let sql = concat!(
            "SELECT key FROM facts WHERE workspace_id = $1 AND observed_at >= $5 AND observed_at < $6 AND",
            in_sight!(),
            "ORDER BY observed_at DESC, key DESC LIMIT $7"
        );
        let within = lens.scoped_query(sql).bind(span.start).bind(span.end).bind(DEPTH as i64);
        keys.extend(within.fetch_all(&mut *db).await?.into_iter().map(|(key,): (i64,)| key));
    }
    let sql = concat!(
        "SELECT key, topic, observed_at, sitting, place, coalesce(cohesion, 0) AS cohesion,
             (length / (SELECT greatest(length::real / greatest(facts, 1), 1)
                        FROM workspaces WHERE id = $1))::real AS substance
         FROM facts LEFT JOIN sittings ON sittings.id = sitting
         WHERE key = ANY($5::bigint[] || ARRAY(
             SELECT near.key FROM facts seed
             JOIN sittings ON sittings.id = seed.sitting AND cohesion > $7
             JOIN facts near ON near.sitting = seed.sitting AND near.place BETWEEN seed.place - $8 AND seed.place + $8
             WHERE seed.key = ANY($6)
         )) AND workspace_id = $1 AND",
        in_sight!()
    );
    Ok(lens
        .scoped_query(sql)
        .bind(keys)
        .bind(near)
        .bind(COHESION.start)
        .bind(REACH)
        .fetch_all(db)
        .await?)
}

/// Pairs of a seed and a fact that is linked to it.
async fn links(db: &mut PgConnection, lens: &Lens, seeds: &[i64]) -> Result<Vec<(i64, i64)>> {
    let sql = concat!(
        "SELECT seed.key, linked.key
         FROM (SELECT key, domain, topic, lexemes FROM facts WHERE key = ANY($5) AND workspace_id = $1 AND",
        in_sight!(),
        ") seed, LATERAL (
             SELECT unnest(ARRAY(
                 SELECT key FROM facts
                 WHERE lexemes @@ array_to_tsvector(ARRAY[name])::text::tsquery AND superseded_at IS NULL
             )) AS key
             FROM unnest(tsvector_to_array(seed.lexemes)) name
             WHERE strpos(name, $6) > 0 AND (SELECT facts FROM terms WHERE lexeme = name) BETWEEN 2 AND $7
             UNION
             SELECT unnest(keys) FROM (SELECT ARRAY(
                 SELECT key FROM facts
                 WHERE (workspace_id, domain, topic) = ($1, seed.domain, seed.topic) AND superseded_at IS NULL
                 LIMIT $7 + 1
             ) AS keys OFFSET 0) siblings WHERE cardinality(keys) <= $7
         ) linked WHERE linked.key <> seed.key"
    );
    Ok(lens
        .scoped_query(sql)
        .bind(seeds)
        .bind(IDENTIFIER.to_string())
        .bind(MAX_LINKED)
        .fetch_all(db)
        .await?)
}
