//! The facts around the best hits: those written next to them, those that share a rare identifier
//! or a small topic with them, and those from the period that the query names.

use naqsha_db::Result;
use sqlx::PgConnection;

use super::{
    fusion::{COHESION, Candidate, Evidence, Link, REACH},
    period::When,
    scores::DEPTH,
};
use crate::{
    scope::{SearchScope, in_scope},
    words::IDENTIFIER,
};

/// How many of the best hits bring in the facts that were written next to them.
const NEIGHBOUR_SEEDS: usize = 40;
/// How many of the best hits bring in the facts that are linked to them.
const LINK_SEEDS: usize = 3;
/// An identifier or a topic with more facts than this says little about any two of them.
const MAX_LINKED: i32 = 8;
/// A topic with more facts than this is a subject with many sides, on which a newer fact replaces nothing.
const MAX_RIVALS: i32 = 32;

/// Loads every fact in scope that any voice may score: the direct hits and the facts around them.
/// It also records in `evidence` which facts are linked to which hits.
pub async fn surroundings(
    db: &mut PgConnection,
    scope: &SearchScope,
    evidence: &mut Evidence,
    query: &[String],
    when: &When,
) -> Result<Vec<Candidate>> {
    let mut keys: Vec<i64> = evidence.ranked().into_iter().map(|(key, _)| key).collect();
    let neighbour_seeds = keys[..keys.len().min(NEIGHBOUR_SEEDS)].to_vec();
    let link_seeds = &keys[..keys.len().min(LINK_SEEDS)];
    evidence.links = links(db, scope, link_seeds, query).await?;
    keys.extend(evidence.links.iter().filter(|link| link.is_close).map(|link| link.linked));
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
        "SELECT key, topic, observed_at, sitting, place, is_stale, coalesce(cohesion, 0) AS cohesion,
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

/// Finds the facts that share a rare identifier or a topic with a seed.
async fn links(
    db: &mut PgConnection,
    scope: &SearchScope,
    seeds: &[i64],
    query: &[String],
) -> Result<Vec<Link>> {
    let sql = concat!(
        "SELECT seed.key AS hit, linked.key AS linked, bool_or(is_close) AS is_close, bool_or(is_rival) AS is_rival
         FROM (
             SELECT key, domain_key, topic, lexemes, ARRAY(
                 SELECT name FROM unnest(tsvector_to_array(lexemes)) name WHERE split_part(name, ' ', 2) = ANY($9)
             ) AS named
             FROM facts WHERE key = ANY($5) AND workspace_id = $1 AND",
        in_scope!(),
        "    OFFSET 0
         ) seed, LATERAL (
             SELECT unnest(ARRAY(
                 SELECT key FROM facts
                 WHERE lexemes @@ array_to_tsvector(ARRAY[name])::text::tsquery AND superseded_at IS NULL
             )) AS key, true AS is_close, false AS is_rival
             FROM unnest(tsvector_to_array(seed.lexemes)) name
             WHERE strpos(name, $6) > 0 AND (SELECT facts FROM terms WHERE lexeme = name) BETWEEN 2 AND $7
             UNION ALL
             SELECT key, cardinality(keys) <= $7, tsvector_to_array(lexemes) @> seed.named FROM (SELECT ARRAY(
                 SELECT key FROM facts
                 WHERE (workspace_id, domain_key, topic) = ($1, seed.domain_key, seed.topic) AND superseded_at IS NULL
                 LIMIT $8 + 1
             ) AS keys OFFSET 0) siblings JOIN facts ON key = ANY(keys) WHERE cardinality(keys) <= $8
         ) linked WHERE linked.key <> seed.key GROUP BY seed.key, linked.key"
    );
    let identifiers =
        Vec::from_iter(query.iter().filter(|lexeme| lexeme.starts_with(IDENTIFIER)).cloned());
    let query = scope.scoped_query(sql).bind(seeds).bind(IDENTIFIER.to_string()).bind(MAX_LINKED);
    Ok(query.bind(MAX_RIVALS).bind(identifiers).fetch_all(db).await?)
}
