//! Search. Four voices (lexical, semantic, temporal and graph) each score the facts that they find,
//! and [`fusion`] adds the scores up. Every hit is read from Postgres, so a stale entry in the
//! vector index cannot reach a caller.

mod fusion;
mod graph;
mod lexical;
mod loading;
mod period;
mod scores;
mod unasked;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use naqsha_db::{Db, Result};
use naqsha_embed::Purpose;
use naqsha_protocol::{
    access::Caller,
    api::facts::{Fact, Hit, Hits, Recall, SearchFacts, SearchMode, Voices},
    id::FactId,
    page::{Limit, Page},
    problem::Problem,
};
use naqsha_telemetry::metrics;
use sqlx::PgConnection;

pub use self::unasked::bearing_on;
use self::{
    fusion::Evidence,
    loading::{Nearest, visible},
    period::When,
    scores::{DEPTH, Scores},
};
use crate::{
    facts,
    grants::Grants,
    notes::find_agent,
    scope::SearchScope,
    semantic::{Semantic, text_of},
    words::{Side, lexemes},
};

const DEFAULT_HITS: u32 = 10;
/// How many similar facts an agent is shown after it writes one.
const CLOSE_FACTS: usize = 3;
/// How long that reply waits for the search by meaning, before it goes by words alone.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(1500);
/// The share of words, or the relatedness, at which two facts are close.
const CLOSE: f32 = 0.5;

pub async fn by_keyword(
    semantic: Arc<Semantic>,
    db: Db,
    caller: Caller,
    request: SearchFacts,
) -> Result<Hits> {
    run(
        &db,
        &semantic,
        &SearchScope::of(caller.workspace_id),
        &request.query,
        SearchMode::Keyword,
        request.limit,
    )
    .await
}

pub async fn recall(
    semantic: Arc<Semantic>,
    db: Db,
    caller: Caller,
    request: Recall,
) -> Result<Hits> {
    let mut scope = SearchScope { repos: request.repo_ids, ..SearchScope::of(caller.workspace_id) };
    if let Some(id) = request.agent_id {
        let agent = find_agent(db.bus(), scope.workspace, id).await?;
        let grants =
            Grants::of(&mut *db.read().await?, scope.workspace, agent.role.as_deref()).await?;
        scope.filter = grants.domain_filter();
    }
    if request.unasked == Some(true) {
        return bearing_on(&db, &semantic, &scope, &request.query).await;
    }
    run(&db, &semantic, &scope, &request.query, request.mode.unwrap_or_default(), request.limit)
        .await
}

pub async fn run(
    db: &Db,
    semantic: &Semantic,
    scope: &SearchScope,
    query: &str,
    mode: SearchMode,
    limit: Option<u32>,
) -> Result<Hits> {
    let started = Instant::now();
    let hits = search(db, semantic, scope, query, mode, limit).await;
    metrics::SEARCH_DURATION_SECONDS.since(started, [&mode]);
    hits
}

async fn search(
    db: &Db,
    semantic: &Semantic,
    scope: &SearchScope,
    query: &str,
    mode: SearchMode,
    limit: Option<u32>,
) -> Result<Hits> {
    let limit =
        Some(limit.unwrap_or(DEFAULT_HITS) as usize).filter(|limit| (1..=DEPTH).contains(limit));
    let limit = limit
        .ok_or_else(|| Problem::invalid("limit", format_args!("must be from 1 to {DEPTH}")))?;
    let words = lexemes(query, Side::Query);
    let by_words = async || -> Result<_> {
        let db = &mut *db.read().await?;
        Ok((lexical::scores(db, scope, query).await?, loading::reindexing_notice(db, scope).await?))
    };
    let by_meaning = loading::nearest(db, semantic, scope, query, DEPTH);
    let ((lexical, words_notice), meaning) = match mode {
        SearchMode::Keyword => (by_words().await?, Nearest { scores: None, notice: None }),
        SearchMode::Semantic => match by_meaning.await? {
            found @ Nearest { scores: Some(_), .. } => ((Scores::new(), None), found),
            failed => (by_words().await?, failed),
        },
        SearchMode::Hybrid => {
            let (meaning, lexical) = tokio::try_join!(by_meaning, by_words())?;
            (lexical, meaning)
        }
    };
    let notice = meaning
        .notice
        .into_iter()
        .chain(words_notice)
        .reduce(|one, other| format!("{one} {other}"));
    let mut evidence = Evidence::new(lexical, meaning.scores.unwrap_or_default());

    let connection = &mut *db.read().await?;
    let ranked = if mode == SearchMode::Hybrid {
        let when = When::named_in(query, SystemTime::now().into());
        let facts = graph::surroundings(connection, scope, &mut evidence, &words, &when).await?;
        fusion::rank(&evidence, &facts, &words, &when)
    } else {
        let keys = evidence.ranked().into_iter().map(|(key, _)| key).collect();
        evidence.ranked_with_stale(&loading::stale_among(connection, keys).await?)
    };
    Ok(Hits { items: hits(connection, scope, ranked, limit).await?, notice })
}

/// Finds the facts that are similar to fact `id`. They may repeat it or contradict it, which only
/// its writer can judge.
pub async fn close_to(
    db: &Db,
    semantic: &Semantic,
    scope: &SearchScope,
    id: FactId,
) -> Result<Vec<Fact>> {
    let fact = facts::store::get(&mut *db.read().await?, scope.workspace, id).await?.fact;
    let (text, words) = (text_of(&fact.topic, &fact.content), lexemes(&fact.content, Side::Query));
    let by_meaning = tokio::time::timeout(
        CLOSE_TIMEOUT,
        semantic.nearest(scope, Purpose::Passage, &text, CLOSE_FACTS + 1),
    )
    .await;
    let mut by_meaning = by_meaning.ok().and_then(Result::ok).unwrap_or_default();
    by_meaning.retain(|(_, relatedness)| *relatedness >= CLOSE);

    let connection = &mut *db.read().await?;
    let by_words = lexical::scores(connection, scope, &fact.content).await?;
    let keys: Vec<i64> = by_meaning
        .iter()
        .chain(by_words.iter().take(2 * CLOSE_FACTS))
        .map(|(key, _)| *key)
        .collect();
    let words: HashSet<String> = words.into_iter().collect();
    let shares_words = |content: &str| {
        let others: HashSet<String> = lexemes(content, Side::Query).into_iter().collect();
        words.intersection(&others).count() as f32 >= CLOSE * words.len().max(others.len()) as f32
    };
    let mut close = visible(connection, scope, &keys).await?;
    close.retain(|row| {
        row.fact.id != id
            && (by_meaning.iter().any(|(key, _)| *key == row.key)
                || shares_words(&row.fact.content))
    });
    Ok(close.into_iter().take(CLOSE_FACTS).map(|row| row.fact).collect())
}

/// Loads the best facts of `ranked` that are in scope, up to `limit` and to what one message can
/// carry.
async fn hits(
    db: &mut PgConnection,
    scope: &SearchScope,
    ranked: Vec<(i64, Voices)>,
    limit: usize,
) -> Result<Vec<Hit>> {
    let keys: Vec<i64> = ranked.iter().map(|(key, _)| *key).collect();
    let (voices, mut rows) = (HashMap::<i64, Voices>::from_iter(ranked), Vec::new());
    for chunk in keys.chunks(limit) {
        rows.extend(visible(db, scope, chunk).await?);
        if rows.len() >= limit {
            break;
        }
    }
    let hits = rows.into_iter().take(limit).map(|row| {
        let voices = voices[&row.key];
        Hit { fact: row.fact, score: fusion::total(&voices), voices }
    });
    Ok(Page::of(hits, Limit::default(), |_| ()).items)
}
