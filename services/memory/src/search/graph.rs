//! The facts around the best hits: those written next to them, those that share a rare identifier
//! or a small topic with them, and those from the period that the query names.

use chrono::{DateTime, Utc};
use naqsha_db::Result;
use sqlx::PgConnection;
use uuid::Uuid;

use super::{
    DEPTH, SearchScope,
    fusion::{COHESION, Evidence, REACH},
    in_scope,
    period::When,
};
use crate::words::IDENTIFIER;

/// How many of the best hits bring in the facts that were written next to them.
const NEIGHBOUR_SEEDS: usize = 40;
/// How many of the best hits bring in the facts that are linked to them.
const LINK_SEEDS: usize = 3;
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
    pub relative_length: f32,
}

/// Loads every fact in scope that any voice may score: the direct hits and the facts around them.
/// It also records in `evidence` which facts are linked to which hits.
pub async fn surroundings(
    db: &mut PgConnection,
    scope: &SearchScope,
    evidence: &mut Evidence,
    when: &When,
) -> Result<Vec<Candidate>> {
    let mut keys: Vec<i64> = evidence.ranked().into_iter().map(|(key, _)| key).collect();
    let neighbour_seeds = keys[..keys.len().min(NEIGHBOUR_SEEDS)].to_vec();
    let link_seeds = &keys[..keys.len().min(LINK_SEEDS)];
    evidence.links = links(db, scope, link_seeds).await?;
    keys.extend(evidence.links.iter().map(|(_, linked)| linked));
    if let Some(span) = when.span() {
        let sql = concat!(
            "SELECT key FROM facts WHERE workspace_id = $1 AND observed_at >= $5 AND observed_at < $6 AND",
            in_scope!(),
            "ORDER BY observed_at DESC, key DESC LIMIT $7"
        );
        let within = scope.scoped_query(sql).bind(span.start).bind(span.end).bind(DEPTH as i64);
        keys.extend(within.fetch_all(&mut *db).await?.into_iter().map(|(key,): (i64,)| key));
    }
    let sql = concat!(
        "SELECT key, topic, observed_at, sitting, place, coalesce(cohesion, 0) AS cohesion,
             (length / (SELECT greatest(length::real / greatest(facts, 1), 1)
                        FROM workspaces WHERE id = $1))::real AS relative_length
         FROM facts LEFT JOIN sittings ON sittings.id = sitting
         WHERE key = ANY($5::bigint[] || ARRAY(
             SELECT near.key FROM facts seed
             JOIN sittings ON sittings.id = seed.sitting AND cohesion > $7
             JOIN facts near ON near.sitting = seed.sitting AND near.place BETWEEN seed.place - $8 AND seed.place + $8
             WHERE seed.key = ANY($6)
         )) AND workspace_id = $1 AND",
        in_scope!()
    );
    Ok(scope
        .scoped_query(sql)
        .bind(keys)
        .bind(neighbour_seeds)
        .bind(COHESION.start)
        .bind(REACH)
        .fetch_all(db)
        .await?)
}

/// Returns pairs of a seed and a fact that shares a rare identifier or a small topic with it.
async fn links(
    db: &mut PgConnection,
    scope: &SearchScope,
    seeds: &[i64],
) -> Result<Vec<(i64, i64)>> {
    let sql = concat!(
        "SELECT seed.key, linked.key
         FROM (SELECT key, domain, topic, lexemes FROM facts WHERE key = ANY($5) AND workspace_id = $1 AND",
        in_scope!(),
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
    Ok(scope
        .scoped_query(sql)
        .bind(seeds)
        .bind(IDENTIFIER.to_string())
        .bind(MAX_LINKED)
        .fetch_all(db)
        .await?)
}
