//! The lexical voice: BM25 over Postgres's full-text index.

use naqsha_db::Result;
use sqlx::PgConnection;

use super::scores::{DEPTH, Scores};
use crate::{
    scope::{SearchScope, in_scope},
    words::{STEM, quoted, untagged},
};

/// BM25's usual parameters: how fast repeats stop counting, and how much a fact's length counts.
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// In a workspace of up to this many facts, every match is scored.
const SMALL_WORKSPACE: i64 = 2000;
/// In a larger workspace, each text query finds at most this many facts to be scored.
const CANDIDATES: i64 = 600;
/// Of a longer query, only this many of the rarest lexemes count.
const MAX_TERMS: i64 = 48;

/// What a stem in another language counts for, beside a word's own lexeme. A word can have several.
const STEM_WEIGHT: f64 = 0.3;

/// A lexeme of a query that some fact has.
#[derive(sqlx::FromRow)]
pub struct Term {
    lexeme: String,
    /// How many of the workspace's live facts hold this lexeme.
    facts: i64,
    /// The number of live facts in the workspace, and below, the sum of their lengths.
    all_facts: i64,
    all_length: i64,
}

impl Term {
    pub fn lexeme(&self) -> &str {
        untagged(&self.lexeme)
    }

    /// From 1 for a lexeme of only one fact, down to about 0 for one that they all have.
    pub fn rarity(&self) -> f32 {
        (self.weight_if_in(self.facts) / self.weight_if_in(1)) as f32
    }

    fn weight(&self) -> f64 {
        self.weight_if_in(self.facts)
            * if self.lexeme().starts_with(STEM) { STEM_WEIGHT } else { 1.0 }
    }

    fn weight_if_in(&self, facts: i64) -> f64 {
        (1.0 + ((self.all_facts - facts) as f64 + 0.5) / (facts as f64 + 0.5)).ln()
    }
}

pub async fn scores(
    db: &mut PgConnection,
    scope: &SearchScope,
    lexemes: &[String],
) -> Result<Scores> {
    let terms = terms(db, scope, lexemes).await?;
    scores_of(db, scope, &terms).await
}

/// The rarest first.
pub async fn terms(
    db: &mut PgConnection,
    scope: &SearchScope,
    lexemes: &[String],
) -> Result<Vec<Term>> {
    Ok(sqlx::query_as(
        "SELECT lexeme, t.facts::bigint, w.facts AS all_facts, w.length AS all_length
         FROM workspaces w, terms t
         WHERE w.id = $1 AND lexeme = ANY(ARRAY(SELECT w.tag || ' ' || unnest($2::text[])))
         ORDER BY t.facts, lexeme LIMIT $3",
    )
    .bind(scope.workspace)
    .bind(lexemes)
    .bind(MAX_TERMS)
    .fetch_all(db)
    .await?)
}

pub async fn scores_of(
    db: &mut PgConnection,
    scope: &SearchScope,
    terms: &[Term],
) -> Result<Scores> {
    let Some(&Term { all_facts, all_length, .. }) = terms.first() else { return Ok(Scores::new()) };

    // The inner CTE is materialised because, if it saw the limit, Postgres would scan the table and
    // not use the text index.
    let sql = concat!(
        "SELECT key, (
             SELECT sum(($7::float8[])[array_position($6::text[], lexeme)] * cardinality(positions)
                 / (cardinality(positions) + $8::float8 + $9::float8 * length))
             FROM unnest(ts_filter(setweight(lexemes, 'A', $6), '{a}'))
         )::real AS score
         FROM (
             SELECT DISTINCT ON (key) key, workspace_id, length, lexemes
             FROM unnest($5::text[]) way, LATERAL (
                 WITH matches AS MATERIALIZED (
                     SELECT key, workspace_id, length, lexemes FROM facts WHERE lexemes @@ way::tsquery AND",
        in_scope!(),
        "        ) SELECT key, workspace_id, length, lexemes FROM matches LIMIT $10
             ) found
         ) candidates WHERE workspace_id = $1 ORDER BY score DESC, key DESC LIMIT $11"
    );
    let query = scope
        .scoped_query(sql)
        .bind(text_queries(terms))
        .bind(terms.iter().map(|term| term.lexeme.clone()).collect::<Vec<_>>())
        .bind(terms.iter().map(Term::weight).collect::<Vec<_>>())
        .bind(K1 * (1.0 - B))
        .bind(K1 * B * all_facts as f64 / all_length as f64)
        .bind(if all_facts <= SMALL_WORKSPACE { SMALL_WORKSPACE } else { CANDIDATES })
        .bind(DEPTH as i64);
    Ok(query.fetch_all(db).await?)
}

/// Text queries that find the facts worth scoring, from terms that are sorted rarest first.
///
/// A term that is in very many facts adds little to a score, so it only counts for the facts that a
/// rarer one has found, or where it occurs together with another.
fn text_queries(terms: &[Term]) -> Vec<String> {
    let joined = |terms: &[Term], by: &str| {
        terms.iter().map(|term| quoted(&term.lexeme)).collect::<Vec<_>>().join(by)
    };
    let mut matches = 0;
    let rare = terms.iter().take_while(|term| {
        matches += term.facts;
        term.all_facts <= SMALL_WORKSPACE || matches <= CANDIDATES
    });
    let (rare, common) = terms.split_at(rare.count());
    let mut queries = vec![joined(rare, " | ")];
    if let [first, others @ ..] = common {
        if !others.is_empty() {
            queries.push(joined(&common[..2], " & "));
        }
        if others.len() > 1 {
            queries.push(joined(&common[..3], " & "));
        }
        if rare.iter().map(|term| term.facts).sum::<i64>() < DEPTH as i64 {
            queries.push(quoted(&first.lexeme));
        }
    }
    queries.retain(|query| !query.is_empty());
    queries
}
