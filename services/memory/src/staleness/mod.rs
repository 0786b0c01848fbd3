//! Comparing facts' sources with their repositories' base branches, with no model. It polls, and asks what
//! has become of unmerged work too, so no message that is lost can leave a fact unmarked.

mod rule;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures::{StreamExt, future::join_all, stream};
use naqsha_db::{Batches, Db, Json, Result};
use naqsha_protocol::{
    api::{
        facts::Fact,
        sources::{FactSource, Staleness},
    },
    id::{FactId, RepoId, RunId, WorkspaceId},
    internal::memory::{Fate, ReadBase, ReadFates},
};

use crate::{
    facts::{
        Ledger,
        row::{Stored, with_sources},
        store,
    },
    pinning::Objects,
};

const TICK: Duration = Duration::from_secs(1);
/// The pause between two looks at a repository grows with the time for which nothing has happened to it.
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const REPOS_AT_ONCE: usize = 8;
const FACTS_AT_ONCE: usize = 500;
/// How long the start of a run waits for a look at its repositories.
const PATIENCE: Duration = Duration::from_secs(2);

/// Runs that start together share one look at a repository.
#[derive(Default)]
pub struct Watcher(Batches<RepoId, (), ()>);

impl Watcher {
    /// Brings the repositories that these facts cite up to date, if that can be done in a moment. Says
    /// whether they cite any.
    pub async fn catch_up(&self, db: &Db, facts: Vec<&Fact>) -> bool {
        let citing = facts.into_iter().filter(|fact| !fact.sources.is_empty());
        let repos = BTreeSet::from_iter(citing.flat_map(|fact| fact.repo_id));
        let looks = repos.iter().map(|&repo| {
            let db = db.clone();
            self.0.join(repo, (), move |waiting: Vec<_>| {
                let db = db.clone();
                async move { look_at(&db, repo).await.map(|()| vec![(); waiting.len()]) }
            })
        });
        // Polling reports whatever goes wrong.
        _ = tokio::time::timeout(PATIENCE, join_all(looks)).await;
        !repos.is_empty()
    }
}

/// Every replica runs it, until the future is dropped.
pub async fn watch(db: &Db) {
    let due = stream::repeat(()).then(|()| async {
        loop {
            match claim(db).await {
                Ok(Some(repo)) => return repo,
                Ok(None) | Err(_) => tokio::time::sleep(TICK).await,
            }
        }
    });
    due.for_each_concurrent(REPOS_AT_ONCE, |repo| async move {
        if let Err(error) = look_at(db, repo).await {
            tracing::warn!(%error, %repo, "facts could not be compared with their code");
        }
    })
    .await
}

async fn claim(db: &Db) -> Result<Option<RepoId>> {
    let query = sqlx::query_scalar(
        "UPDATE watched_repos SET due_at = now() + greatest($1, least($2, (now() - changed_at) / 8))
         WHERE id = (
             SELECT id FROM watched_repos WHERE due_at <= now() ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
         ) RETURNING id",
    );
    Ok(query
        .bind(SHORTEST_PAUSE)
        .bind(LONGEST_PAUSE)
        .fetch_optional(&mut *db.read().await?)
        .await?)
}

async fn look_at(db: &Db, repo_id: RepoId) -> Result<()> {
    let query =
        sqlx::query_as("SELECT workspace_id, tip, version FROM watched_repos WHERE id = $1");
    let watched: Option<(WorkspaceId, Option<String>, i64)> =
        query.bind(repo_id).fetch_optional(&mut *db.read().await?).await?;
    let Some((workspace_id, tip, version)) = watched else { return Ok(()) };
    // These come first, so that the base branch which is read next has all the work that they call merged.
    let fates = fates(db, workspace_id, repo_id).await?;
    let unless_at = tip.filter(|_| fates.is_empty());
    let moved =
        db.bus().call(&ReadBase { workspace_id, repo_id, paths: Vec::new(), unless_at }).await?;
    let Some(base) = moved else { return Ok(()) };

    let cited = citations(db, repo_id, false).await?;
    let paths = cited.iter().flat_map(|(_, sources)| sources).map(|source| source.path.clone());
    let objects = Objects::on_base(db.bus(), workspace_id, repo_id, paths.collect()).await?;
    let judged = |source: &FactSource| {
        let fate = source.unmerged.as_ref().and_then(|work| fates.get(&work.run_id));
        rule::judged(source, objects.0.get(&source.path), fate.copied())
    };
    let changes = cited.iter().map(|(id, old)| (*id, old, Vec::from_iter(old.iter().map(judged))));
    let changes = Vec::from_iter(changes.filter(|(_, old, new)| *old != new));
    for changes in changes.chunks(FACTS_AT_ONCE) {
        store_changes(db, workspace_id, changes).await?;
    }
    // Two looks may overlap, and the older may have written last. So after a change there is always another.
    let query = sqlx::query(
        "WITH idle AS (DELETE FROM watched_repos WHERE id = $1 AND version = $2 AND $4)
         UPDATE watched_repos SET tip = CASE version WHEN $2 THEN $3 END, changed_at = now(),
             version = version + ($3 IS NULL)::int
         WHERE id = $1 AND NOT $4",
    );
    let query = query.bind(repo_id).bind(version).bind(changes.is_empty().then_some(base.tip));
    query.bind(cited.is_empty()).execute(&mut *db.read().await?).await?;
    Ok(())
}

/// What has become of the unmerged work that was still open at the last look.
async fn fates(
    db: &Db,
    workspace_id: WorkspaceId,
    repo_id: RepoId,
) -> Result<BTreeMap<RunId, Fate>> {
    let sources = citations(db, repo_id, true).await?.into_iter().flat_map(|(_, sources)| sources);
    let open = sources.filter(|source| source.stale != Some(Staleness::Abandoned));
    let runs = BTreeSet::from_iter(open.filter_map(|source| Some(source.unmerged?.run_id)));
    let mut fates = BTreeMap::new();
    for run_ids in Vec::from_iter(runs).chunks(FACTS_AT_ONCE) {
        fates.append(
            &mut db
                .bus()
                .call(&ReadFates { workspace_id, repo_id, run_ids: run_ids.to_vec() })
                .await?,
        );
    }
    Ok(fates)
}

async fn citations(
    db: &Db,
    repo: RepoId,
    only_unmerged: bool,
) -> Result<Vec<(FactId, Vec<FactSource>)>> {
    let query = sqlx::query_as(
        "SELECT id, sources FROM facts
         WHERE repo_id = $1 AND is_unmerged >= $2 AND sources <> '[]' AND superseded_at IS NULL",
    );
    let rows: Vec<(FactId, Json<_>)> =
        query.bind(repo).bind(only_unmerged).fetch_all(&mut *db.read().await?).await?;
    Ok(rows.into_iter().map(|(id, Json(sources))| (id, sources)).collect())
}

/// Each change is a fact with its old and its new sources. One that has been pinned anew meanwhile is left.
async fn store_changes(
    db: &Db,
    workspace: WorkspaceId,
    changes: &[(FactId, &Vec<FactSource>, Vec<FactSource>)],
) -> Result<()> {
    let mut commit = db.begin().await?;
    let ledger = Ledger::lock(&mut commit, workspace).await?;
    let ids = Vec::from_iter(changes.iter().map(|(id, ..)| *id));
    let facts = store::by_id(&mut commit, workspace, &ids).await?.into_iter().filter_map(
        |Stored { key, fact }| {
            let (.., new) =
                changes.iter().find(|(id, old, _)| *id == fact.id && **old == fact.sources)?;
            Some(Stored { key, fact: with_sources(fact, new.clone()) })
        },
    );
    ledger.restate(&mut commit, &Vec::from_iter(facts)).await?;
    commit.finish().await
}
