//! The facts for which the index may be out of date. A row goes only once Qdrant has answered.

use std::time::Duration;

use naqsha_db::{Db, Result};
use naqsha_telemetry::metrics;
use sqlx::PgConnection;

/// How long a worker has its rows to itself.
pub const CLAIM: Duration = Duration::from_secs(20);
/// The longest that a fact which keeps failing waits for its next try.
const MAX_PAUSE_SECONDS: i32 = 60;
const WATCH: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Claimed {
    pub key: i64,
    version: i32,
}

pub async fn add_everything(db: &mut PgConnection) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO backlog (key, workspace_id) SELECT key, workspace_id FROM facts WHERE superseded_at IS NULL
         ON CONFLICT (key) DO UPDATE SET version = backlog.version + 1, tries = 0, due_at = now()",
    );
    query.execute(db).await?;
    Ok(())
}

/// The newest first, so that what an agent has just written does not wait behind a large import.
/// Facts that have failed come last, so that they cannot starve the others.
pub async fn claim(db: &Db, most: usize, only_removals: bool) -> Result<Vec<Claimed>> {
    let mut commit = db.begin().await?;
    let query = sqlx::query_as(
        "UPDATE backlog SET due_at = now() + $1 WHERE key = ANY(ARRAY(
             SELECT key FROM backlog b WHERE due_at <= now()
                 AND NOT ($3 AND EXISTS (SELECT FROM facts f WHERE f.key = b.key AND superseded_at IS NULL))
             ORDER BY tries, key DESC LIMIT $2 FOR UPDATE SKIP LOCKED
         )) RETURNING key, version",
    );
    let claimed =
        query.bind(CLAIM).bind(most as i64).bind(only_removals).fetch_all(&mut *commit).await?;
    commit.finish().await?;
    Ok(claimed)
}

/// Gives rows back. Those that are `done` go, unless their fact has changed in the meantime, and
/// those that have `failed` wait longer each time.
pub async fn release(db: &Db, claimed: &[Claimed], done: &[i64], failed: &[i64]) -> Result<()> {
    let (keys, versions): (Vec<i64>, Vec<i32>) =
        claimed.iter().map(|row| (row.key, row.version)).unzip();
    let mut commit = db.begin().await?;
    let finished = sqlx::query(
        "DELETE FROM backlog USING unnest($1::bigint[], $2::int[]) claimed (key, version)
         WHERE backlog.key = ANY($3) AND (backlog.key, backlog.version) = (claimed.key, claimed.version)",
    );
    finished.bind(&keys).bind(versions).bind(done).execute(&mut *commit).await?;
    let rest = sqlx::query(
        "UPDATE backlog SET tries = tries + (key = ANY($2))::int,
             due_at = now() + (key = ANY($2))::int * least(2 ^ least(tries, 10), $3) * interval '1 second'
         WHERE key = ANY($1)",
    );
    rest.bind(keys).bind(failed).bind(MAX_PAUSE_SECONDS).execute(&mut *commit).await?;
    commit.finish().await
}

/// How many points the index should have. None while that is in flux.
pub async fn settled_count(db: &mut PgConnection) -> Result<Option<u64>> {
    let sql = "SELECT coalesce(sum(facts), 0)::bigint FROM workspaces HAVING NOT EXISTS (SELECT FROM backlog)";
    Ok(sqlx::query_scalar(sql).fetch_optional(db).await?.map(i64::unsigned_abs))
}

/// Keeps its length among the metrics.
pub async fn watch(db: &Db) {
    loop {
        let length = async || -> Result<i64> {
            let query = sqlx::query_scalar("SELECT count(*) FROM backlog");
            Ok(query.fetch_one(&mut *db.read().await?).await?)
        };
        // The worker reports a database that is away.
        if let Ok(length) = length().await {
            metrics::EMBEDDING_BACKLOG.of([]).set(length as f64);
        }
        tokio::time::sleep(WATCH).await;
    }
}
