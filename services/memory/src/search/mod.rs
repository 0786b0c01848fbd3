//! Search. Four voices (lexical, semantic, temporal and graph) each score the facts that they find,
//! and [`fusion`] adds the scores up. Every hit is read from Postgres, so a stale entry in the
//! vector index cannot reach a caller.

mod fusion;
mod graph;
mod lexical;
mod period;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Instant,
    time::{Duration, SystemTime},
};

use naqsha_db::{Db, Result};
use naqsha_embed::Purpose;
use naqsha_protocol::{
    access::Caller,
    api::facts::{Fact, Hit, Hits, Recall, SearchFacts, SearchMode, Voices},
    id::{FactId, RepoId, WorkspaceId},
    page::{Limit, Page},
    problem::Problem,
};
use naqsha_telemetry::metrics;
use sqlx::{PgConnection, Postgres, postgres::PgArguments, query::QueryAs};

use self::{fusion::Evidence, period::When};
use crate::{
    facts,
    grants::{DomainFilter, Grants},
    notes::find_agent,
    semantic::{Semantic, text_of},
    words::{Side, lexemes},
};

const DEFAULT_HITS: u32 = 10;
/// The most hits that a search gives, which is also how many each voice puts forward.
const DEPTH: usize = 100;
/// How many similar facts an agent is shown after it writes one.
const CLOSE_FACTS: usize = 3;
/// How long that reply waits for the search by meaning, before it goes by words alone.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(1500);
/// The share of words, or the relatedness, at which two facts are close.
const CLOSE: f32 = 0.5;

/// Keys of facts with one voice's scores, best first.
type Scores = Vec<(i64, f32)>;

/// The facts that a search may find.
pub struct SearchScope {
    pub workspace: WorkspaceId,
    pub filter: DomainFilter,
    /// The repositories whose facts count, beside those of the whole workspace. None means all.
    pub repos: Option<Vec<RepoId>>,
}

/// The SQL condition for a fact to be in a [`SearchScope`]. The statement must also check that the
/// fact is in the workspace `$1`.
macro_rules! in_scope {
    () => {
        " superseded_at IS NULL AND (domain = ANY($2)) = $3
          AND ($4::uuid[] IS NULL OR repo_id IS NULL OR repo_id = ANY($4)) "
    };
}
use in_scope;

impl SearchScope {
    fn of(workspace: WorkspaceId) -> Self {
        Self { workspace, filter: DomainFilter::default(), repos: None }
    }

    /// Starts a query with `$1` to `$4` bound as [`in_scope`] expects.
    fn scoped_query<Row: for<'r> sqlx::FromRow<'r, sqlx::postgres::PgRow>>(
        &self,
        sql: &'static str,
    ) -> QueryAs<'_, Postgres, Row, PgArguments> {
        sqlx::query_as(sql)
            .bind(self.workspace)
            .bind(&self.filter.domains)
            .bind(self.filter.only_those)
            .bind(&self.repos)
    }
}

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
    let by_words = async || lexical::scores(&mut *db.read().await?, scope, &words).await;
    let by_meaning = semantic.nearest(scope, Purpose::Query, query, DEPTH);
    let (lexical, meaning) = match mode {
        SearchMode::Keyword => (by_words().await?, Ok(Scores::new())),
        SearchMode::Semantic => match by_meaning.await {
            Ok(scores) => (Scores::new(), Ok(scores)),
            Err(fault) => (by_words().await?, Err(fault)),
        },
        SearchMode::Hybrid => {
            let (meaning, lexical) = tokio::join!(by_meaning, by_words());
            (lexical?, meaning)
        }
    };
    let notice = meaning
        .as_ref()
        .err()
        .map(|why| format!("This search went without meaning, because {why}."));
    let mut evidence = Evidence::new(lexical, meaning.unwrap_or_default());

    let connection = &mut *db.read().await?;
    let ranked = if mode == SearchMode::Hybrid {
        let when = When::named_in(query, SystemTime::now().into());
        let facts = graph::surroundings(connection, scope, &mut evidence, &when).await?;
        fusion::rank(&evidence, &facts, &words, &when)
    } else {
        evidence.ranked()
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
    let fact = facts::store::get(&mut *db.read().await?, scope.workspace, id).await?;
    let (text, words) = (text_of(&fact.topic, &fact.content), lexemes(&fact.content, Side::Query));
    let by_meaning = tokio::time::timeout(
        CLOSE_TIMEOUT,
        semantic.nearest(scope, Purpose::Passage, &text, CLOSE_FACTS + 1),
    )
    .await;
    let mut by_meaning = by_meaning.ok().and_then(Result::ok).unwrap_or_default();
    by_meaning.retain(|(_, relatedness)| *relatedness >= CLOSE);

    let connection = &mut *db.read().await?;
    let by_words = lexical::scores(connection, scope, &words).await?;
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
        row.id != id
            && (by_meaning.iter().any(|(key, _)| *key == row.key) || shares_words(&row.content))
    });
    Ok(close.into_iter().take(CLOSE_FACTS).map(Fact::from).collect())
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
        Hit { fact: row.into(), score: fusion::total(&voices), voices }
    });
    Ok(Page::of(hits, Limit::default(), |_| ()).items)
}

/// Loads those of `keys` that are in scope, in the same order.
async fn visible(
    db: &mut PgConnection,
    scope: &SearchScope,
    keys: &[i64],
) -> Result<Vec<facts::store::Row>> {
    let sql = facts::store::select_facts!(
        "WHERE key = ANY($5) AND workspace_id = $1 AND",
        in_scope!(),
        "ORDER BY array_position($5, key)"
    );
    Ok(scope.scoped_query(sql).bind(keys).fetch_all(db).await?)
}
