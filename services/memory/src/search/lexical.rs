//! The lexical voice: BM25 over Postgres's full-text index.

use std::collections::{HashMap, HashSet};

use naqsha_db::Result;
use sqlx::PgConnection;

use super::scores::{DEPTH, Scores};
use crate::{
    scope::{SearchScope, in_scope},
    words::{STEM, forms_of_query, quoted, untagged},
};

/// BM25's usual parameters: how fast repeats stop counting, and how much a fact's length counts.
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// In a workspace of up to this many facts, every match is scored.
const SMALL_WORKSPACE: i64 = 2000;
/// In a larger workspace, each text query finds at most this many facts to be scored.
const CANDIDATES: i64 = 600;
/// Of a longer query, only this many of the rarest words count.
const MAX_WORDS: usize = 48;

/// What a word counts for in a fact that has it only with another ending.
const STEM_WEIGHT: f64 = 0.7;
const FEWEST_FACTS: i64 = 100;

/// A lexeme of a query that some fact has.
#[derive(sqlx::FromRow)]
pub struct Term {
    lexeme: String,
    /// The lexeme of the query's word that it comes from. Of a word's terms, only the best counts.
    #[sqlx(skip)]
    pub word: String,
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

    fn is_stem(&self) -> bool {
        self.lexeme().starts_with(STEM)
    }

    /// From 1 for a lexeme of only one fact, down to about 0 for one that they all have. A few facts
    /// cannot show that a word is common, so a workspace counts as having [`FEWEST_FACTS`].
    pub fn rarity(&self) -> f32 {
        let all = self.all_facts.max(FEWEST_FACTS);
        (inverse_frequency(self.facts, all) / inverse_frequency(1, all)) as f32
    }

    fn weight(&self) -> f64 {
        inverse_frequency(self.facts, self.all_facts)
            * if self.is_stem() { STEM_WEIGHT } else { 1.0 }
    }
}

fn inverse_frequency(facts: i64, all_facts: i64) -> f64 {
    (1.0 + ((all_facts - facts) as f64 + 0.5) / (facts as f64 + 0.5)).ln()
}

pub async fn scores(db: &mut PgConnection, scope: &SearchScope, query: &str) -> Result<Scores> {
    let terms = terms(db, scope, query).await?;
    scores_of(db, scope, &terms).await
}

/// The rarest first.
pub async fn terms(db: &mut PgConnection, scope: &SearchScope, query: &str) -> Result<Vec<Term>> {
    let forms = forms_of_query(query);
    let mut terms: Vec<Term> = sqlx::query_as(
        "SELECT lexeme, t.facts::bigint, w.facts AS all_facts, w.length AS all_length
         FROM workspaces w, terms t
         WHERE w.id = $1 AND lexeme = ANY(ARRAY(SELECT w.tag || ' ' || unnest($2::text[])))",
    )
    .bind(scope.workspace)
    .bind(Vec::from_iter(forms.keys()))
    .fetch_all(db)
    .await?;
    // English sentences have no stems, so the stem of a common word would otherwise pass for rare.
    let counts = HashMap::<String, i64>::from_iter(
        terms.iter().map(|term| (term.lexeme().to_owned(), term.facts)),
    );
    for term in &mut terms {
        term.word = forms[term.lexeme()].clone();
        term.facts = term.facts.max(counts.get(&term.word).copied().unwrap_or(0));
    }
    terms.sort_by_cached_key(|term| (term.facts, term.lexeme.clone()));
    let mut words = HashSet::new();
    terms.retain(|term| {
        words.contains(&term.word) || (words.len() < MAX_WORDS && words.insert(term.word.clone()))
    });
    Ok(terms)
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
             SELECT sum(best) FROM (
                 SELECT max(($7::float8[])[array_position($6::text[], lexeme)] * cardinality(positions)
                     / (cardinality(positions) + $8::float8 + $9::float8 * length)) AS best
                 FROM unnest(ts_filter(setweight(lexemes, 'A', $6), '{a}'))
                 GROUP BY ($12::int[])[array_position($6::text[], lexeme)]
             ) words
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
    let word_number =
        |term: &Term| terms.iter().position(|first| first.word == term.word).map(|at| at as i32);
    let query = scope
        .scoped_query(sql)
        .bind(text_queries(terms))
        .bind(terms.iter().map(|term| term.lexeme.clone()).collect::<Vec<_>>())
        .bind(terms.iter().map(Term::weight).collect::<Vec<_>>())
        .bind(K1 * (1.0 - B))
        .bind(K1 * B * all_facts as f64 / all_length as f64)
        .bind(if all_facts <= SMALL_WORKSPACE { SMALL_WORKSPACE } else { CANDIDATES })
        .bind(DEPTH as i64)
        .bind(Vec::from_iter(terms.iter().map(word_number)));
    Ok(query.fetch_all(db).await?)
}

/// Text queries that find the facts worth scoring, from terms that are sorted rarest first.
///
/// A term that is in very many facts adds little to a score, so it only counts for the facts that a
/// rarer one has found, or where it occurs together with another.
fn text_queries(terms: &[Term]) -> Vec<String> {
    // A word is matched by any of its forms, and is in as many facts as the commonest of them.
    let mut seen = HashSet::new();
    let words = terms.iter().rev().filter(|term| seen.insert(&term.word)).map(|commonest| {
        let forms = terms.iter().filter(|term| term.word == commonest.word);
        let forms = Vec::from_iter(forms.map(|term| quoted(&term.lexeme))).join(" | ");
        (format!("({forms})"), commonest.facts)
    });
    let mut words = Vec::from_iter(words);
    words.reverse();
    let joined = |words: &[(String, i64)], by: &str| {
        Vec::from_iter(words.iter().map(|(forms, _)| &**forms)).join(by)
    };
    let (mut matches, is_small) = (0, terms[0].all_facts <= SMALL_WORKSPACE);
    let rare = words.iter().take_while(|(_, facts)| {
        matches += facts;
        is_small || matches <= CANDIDATES
    });
    let (rare, common) = words.split_at(rare.count());
    let mut queries = vec![joined(rare, " | ")];
    if let [(first, _), others @ ..] = common {
        if !others.is_empty() {
            queries.push(joined(&common[..2], " & "));
        }
        if others.len() > 1 {
            queries.push(joined(&common[..3], " & "));
        }
        if rare.iter().map(|(_, facts)| facts).sum::<i64>() < DEPTH as i64 {
            queries.push(first.clone());
        }
    }
    queries.retain(|query| !query.is_empty());
    queries
}
