//! Search. Four voices each score what they can, and [`fusion`] adds them up. Every hit has been
//! checked against Postgres, whatever the index said.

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
    grants::{Grants, Sight},
    notes::find_agent,
    semantic::{Semantic, text_of},
    words::{Side, lexemes},
};

const DEFAULT_HITS: u32 = 10;
/// The most hits that a search gives, which is also how many each voice puts forward.
const DEPTH: usize = 100;
/// How many close facts a writer hears of, and how long it waits to hear of them by meaning.
const HINT: (usize, Duration) = (3, Duration::from_millis(1500));
/// The share of words, or the relatedness, at which two facts are close.
const CLOSE: f32 = 0.5;

/// Keys of facts with one voice's scores, best first.
type Scores = Vec<(i64, f32)>;

/// The facts that a search may find.
pub struct Lens {
    pub workspace: WorkspaceId,
    pub sight: Sight,
    /// The repositories whose facts count, beside those of the whole workspace. None means all.
    pub repos: Option<Vec<RepoId>>,
}

/// What a fact must be to be seen through a [`Lens`], apart from being in its workspace, `$1`.
macro_rules! in_sight {
    () => {
        " superseded_at IS NULL AND (domain = ANY($2)) = $3
          AND ($4::uuid[] IS NULL OR repo_id IS NULL OR repo_id = ANY($4)) "
    };
}
use in_sight;

impl Lens {
    fn of(workspace: WorkspaceId) -> Self {
        Self { workspace, sight: Sight::default(), repos: None }
    }

    /// A query with the first four parameters bound, for [`in_sight`].
    fn scoped_query<Row: for<'r> sqlx::FromRow<'r, sqlx::postgres::PgRow>>(
        &self,
        sql: &'static str,
    ) -> QueryAs<'_, Postgres, Row, PgArguments> {
        sqlx::query_as(sql)
            .bind(self.workspace)
            .bind(&self.sight.domains)
            .bind(self.sight.only_those)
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
        &Lens::of(caller.workspace_id),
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
    let mut lens = Lens { repos: request.repo_ids, ..Lens::of(caller.workspace_id) };
    if let Some(id) = request.agent_id {
        let agent = find_agent(db.bus(), lens.workspace, id).await?;
        lens.sight = Grants::of(&mut *db.read().await?, lens.workspace, agent.role.as_deref())
            .await?
            .sight();
    }
    run(&db, &semantic, &lens, &request.query, request.mode.unwrap_or_default(), request.limit)
        .await
}

pub async fn run(
    db: &Db,
    semantic: &Semantic,
    lens: &Lens,
    query: &str,
    mode: SearchMode,
    limit: Option<u32>,
) -> Result<Hits> {
    let started = Instant::now();
    let hits = search(db, semantic, lens, query, mode, limit).await;
    metrics::SEARCH_DURATION_SECONDS.since(started, [&mode]);
    hits
}

async fn search(
    db: &Db,
    semantic: &Semantic,
    lens: &Lens,
    query: &str,
    mode: SearchMode,
    limit: Option<u32>,
) -> Result<Hits> {
    let limit =
        Some(limit.unwrap_or(DEFAULT_HITS) as usize).filter(|limit| (1..=DEPTH).contains(limit));
    let limit = limit
        .ok_or_else(|| Problem::invalid("limit", format_args!("must be from 1 to {DEPTH}")))?;
    let words = lexemes(query, Side::Query);
    let by_words = async || lexical::scores(&mut *db.read().await?, lens, &words).await;
    let by_meaning = semantic.nearest(lens, Purpose::Query, query, DEPTH);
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
        let facts = graph::surroundings(connection, lens, &mut evidence, &when).await?;
        fusion::rank(&evidence, &facts, &words, &when)
    } else {
        evidence.ranked()
    };
    Ok(Hits { items: hits(connection, lens, ranked, limit).await?, notice })
}

/// Facts that may say the same as this one, or the opposite. Only their writer can tell.
pub async fn close_to(db: &Db, semantic: &Semantic, lens: &Lens, id: FactId) -> Result<Vec<Fact>> {
    let own = facts::store::get(&mut *db.read().await?, lens.workspace, id).await?;
    let (text, words) = (text_of(&own.topic, &own.content), lexemes(&own.content, Side::Query));
    let by_meaning =
        tokio::time::timeout(HINT.1, semantic.nearest(lens, Purpose::Passage, &text, HINT.0 + 1))
            .await;
    let mut by_meaning = by_meaning.ok().and_then(Result::ok).unwrap_or_default();
    by_meaning.retain(|(_, relatedness)| *relatedness >= CLOSE);

    let connection = &mut *db.read().await?;
    let by_words = lexical::scores(connection, lens, &words).await?;
    let keys: Vec<i64> =
        by_meaning.iter().chain(by_words.iter().take(2 * HINT.0)).map(|(key, _)| *key).collect();
    let words: HashSet<String> = words.into_iter().collect();
    let shares_words = |content: &str| {
        let others: HashSet<String> = lexemes(content, Side::Query).into_iter().collect();
        words.intersection(&others).count() as f32 >= CLOSE * words.len().max(others.len()) as f32
    };
    let mut close = visible(connection, lens, &keys).await?;
    close.retain(|row| {
        row.id != id
            && (by_meaning.iter().any(|(key, _)| *key == row.key) || shares_words(&row.content))
    });
    Ok(close.into_iter().take(HINT.0).map(Fact::from).collect())
}

/// The best of `ranked` that can be seen, up to `limit` and to what a message can carry.
async fn hits(
    db: &mut PgConnection,
    lens: &Lens,
    ranked: Vec<(i64, Voices)>,
    limit: usize,
) -> Result<Vec<Hit>> {
    let keys: Vec<i64> = ranked.iter().map(|(key, _)| *key).collect();
    let (voices, mut rows) = (HashMap::<i64, Voices>::from_iter(ranked), Vec::new());
    for some in keys.chunks(limit) {
        rows.extend(visible(db, lens, some).await?);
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

/// In the order of `keys`.
async fn visible(
    db: &mut PgConnection,
    lens: &Lens,
    keys: &[i64],
) -> Result<Vec<facts::store::Row>> {
    let sql = facts::store::select_facts!(
        "WHERE key = ANY($5) AND workspace_id = $1 AND",
        in_sight!(),
        "ORDER BY array_position($5, key)"
    );
    Ok(lens.scoped_query(sql).bind(keys).fetch_all(db).await?)
}
