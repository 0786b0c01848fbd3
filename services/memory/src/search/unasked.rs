//! The facts that a run starts with. A search always has a best hit, but most requests have no fact that bears
//! on them, so here each fact must pass a bar by itself.
//!
//! The weights come from a logistic regression on `bench/data/unasked_tuning.json`. Their unit is one shared word
//! that no other fact has.

use std::collections::{HashMap, HashSet};

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    api::facts::{Fact, Hit, Hits, Voices},
    text::clip,
};

use super::{
    fusion::{LEAD, RIVAL, lowered_if, total},
    lexical::{self, Term},
    loading,
};
use crate::{
    facts::row::lexemes_of,
    scope::SearchScope,
    semantic::Semantic,
    words::{IDENTIFIER, Side, lexemes, other_stems},
};

const MOST_FACTS: usize = 5;
const MOST_BYTES: usize = 4 * 1024;
/// A longer fact is cut. The agent can read the rest with a search.
const FACT_BYTES: usize = 1024;
/// What a fact's id, date and field names take in a prompt.
const FIELD_BYTES: usize = 160;

/// How many facts words and meaning each put forward.
const CANDIDATES: usize = 50;
/// A request says first what it is about, and embedding takes longer with each word.
const EMBEDDED_BYTES: usize = 600;
/// The weight at which a fact bears on a request, with a search by meaning and without one.
const BAR: f32 = 4.3;
const BAR_FOR_WORDS: f32 = 2.5;
/// What it is worth to be more related to the request than the median candidate is.
const MEANING: f32 = 20.0;
/// How far below that median a fact is taken to be at the worst.
const FARTHEST: f32 = -0.05;
/// The median's usual relatedness, which stands in for the candidates that a small workspace lacks.
const USUAL: f32 = 0.3;
/// In a request of fewer words than this, each counts for more.
const SHORT_REQUEST: f32 = 7.0;

/// Each hit's score is its weight as a share of the bar.
pub async fn bearing_on(
    db: &Db,
    semantic: &Semantic,
    scope: &SearchScope,
    request: &str,
) -> Result<Hits> {
    let by_words = async {
        let db = &mut *db.read().await?;
        let terms = lexical::terms(db, scope, request).await?;
        Ok::<_, naqsha_db::Error>((lexical::scores_of(db, scope, &terms).await?, terms))
    };
    let start = &request[..request.floor_char_boundary(EMBEDDED_BYTES)];
    let (nearest, (by_words, terms)) =
        tokio::try_join!(loading::nearest(db, semantic, scope, start, CANDIDATES), by_words)?;
    let by_meaning = nearest.scores.unwrap_or_default();
    let keys = by_words.iter().take(CANDIDATES).chain(&by_meaning).map(|(key, _)| *key);
    let candidates = loading::visible(&mut *db.read().await?, scope, &Vec::from_iter(keys)).await?;

    let (leads, asked) = (leads(by_meaning), distinct_words(request));
    // While the index is incomplete, a fact that it has not found may still be close.
    let unfound = nearest.notice.is_none().then_some(FARTHEST);
    let weighed = candidates.into_iter().map(|stored| {
        let words = shared_words(&stored.fact, &terms, asked);
        let voices = weigh(words, leads.get(&stored.key).copied().or(unfound));
        Hit { fact: stored.fact, score: total(&voices), voices }
    });
    Ok(Hits { items: choose(weighed.collect()), notice: nearest.notice })
}

/// By how much each fact is more related to the request than the median candidate.
fn leads(by_meaning: Vec<(i64, f32)>) -> HashMap<i64, f32> {
    let mut all = Vec::from_iter(by_meaning.iter().map(|(_, relatedness)| *relatedness));
    all.resize(CANDIDATES, USUAL);
    all.sort_by(f32::total_cmp);
    let lead =
        |(key, relatedness): (i64, f32)| (key, FARTHEST.max(relatedness - all[CANDIDATES / 2]));
    by_meaning.into_iter().map(lead).collect()
}

fn distinct_words(request: &str) -> usize {
    let words = lexemes(request, Side::Query).into_iter();
    HashSet::<String>::from_iter(words.filter(|word| !word.starts_with(IDENTIFIER))).len()
}

/// The weight of the lexemes that a fact shares with a request of `asked` words.
fn shared_words(fact: &Fact, terms: &[Term], asked: usize) -> f32 {
    let stems = other_stems(&fact.content, Side::Fact);
    let held = HashSet::<String>::from_iter(lexemes_of(fact).into_iter().chain(stems));
    let (mut shared, mut weight, mut words) = (HashSet::new(), 0.0, 0);
    for term in
        terms.iter().filter(|term| held.contains(term.lexeme()) && shared.insert(&term.word))
    {
        let is_identifier = term.word.starts_with(IDENTIFIER);
        weight += term.rarity() * if is_identifier { 2.0 } else { 1.0 };
        words += usize::from(!is_identifier);
    }
    // However common they are, most of a request's words do not meet in a fact by chance.
    let least = if words >= 2 && 3 * words >= 2 * asked { BAR_FOR_WORDS } else { 0.0 };
    least.max(weight * (SHORT_REQUEST / asked.max(1) as f32).max(1.0).sqrt())
}

fn weigh(words: f32, lead: Option<f32>) -> Voices {
    let bar = if lead.is_some() { BAR } else { BAR_FOR_WORDS };
    let semantic = MEANING * lead.unwrap_or(0.0) / bar;
    Voices { lexical: words / bar, semantic, ..Voices::default() }
}

/// Takes the best of those that pass the bar, within the budget. An old fact never comes without a newer one
/// on its topic that gets half of the way to the bar.
fn choose(mut hits: Vec<Hit>) -> Vec<Hit> {
    let passing = Vec::from_iter(hits.iter().filter(|hit| hit.score >= 1.0).cloned());
    for Hit { fact, score, voices } in hits.iter_mut().filter(|hit| !hit.fact.stale) {
        let older = passing.iter().filter(|old| {
            (&old.fact.domain, &old.fact.topic) == (&fact.domain, &fact.topic)
                && old.fact.observed_at < fact.observed_at
                && (RIVAL..=old.score).contains(score)
        });
        voices.temporal = older.map(|old| old.score - *score + LEAD).fold(0.0, f32::max);
    }
    hits.retain(|hit| total(&hit.voices) >= 1.0);
    for hit in &mut hits {
        hit.voices = lowered_if(hit.fact.stale, hit.voices);
        hit.score = total(&hit.voices);
        hit.fact.content = clip(&hit.fact.content, FACT_BYTES);
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.fact.id.cmp(&a.fact.id)));

    let mut room = MOST_BYTES;
    let fits = |Hit { fact, .. }: &Hit| {
        let paths = fact.sources.iter().map(|source| &source.path);
        let texts = paths.chain([&fact.domain, &fact.topic, &fact.content]);
        let left = room.checked_sub(FIELD_BYTES + texts.map(String::len).sum::<usize>());
        left.inspect(|left| room = *left).is_some()
    };
    hits.into_iter().filter(fits).take(MOST_FACTS).collect()
}
