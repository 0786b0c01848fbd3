//! The queue of facts for which the vector index may be out of date. A row is removed only after
//! Qdrant has confirmed the change, so a crash loses nothing.

use std::{ops::RangeInclusive, time::Duration};

use naqsha_db::{Db, Result};
use naqsha_protocol::message::Message;
use naqsha_telemetry::metrics;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

/// How long claimed rows are hidden from other workers.
pub const CLAIM_TIME: Duration = Duration::from_secs(20);
/// The longest that a fact which keeps failing waits for its next try.
const MAX_PAUSE_SECONDS: i32 = 60;
const METRIC_INTERVAL: Duration = Duration::from_secs(10);

/// Tells any replica that the backlog has grown.
#[derive(Serialize, Deserialize)]
pub struct Wake {}

impl Message for Wake {
    const SUBJECT: &'static str = "svc.memory.wake";
    type Reply = ();
}

#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Claimed {
    pub key: i64,
    /// It rises whenever the fact changes, which shows whether the worker's copy is still current.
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

/// Claims up to `most` rows. The newest come first, so that what an agent has just written does not
/// wait behind a large import. Facts that have failed come last, so that they cannot starve the
/// others.
pub async fn claim(db: &Db, most: usize, only_removals: bool) -> Result<Vec<Claimed>> {
    let mut commit = db.begin().await?;
    let query = sqlx::query_as(
        "UPDATE backlog SET due_at = now() + $1 WHERE key = ANY(ARRAY(
             SELECT key FROM backlog b WHERE due_at <= now()
                 AND NOT ($3 AND EXISTS (SELECT FROM facts f WHERE f.key = b.key AND superseded_at IS NULL))
             ORDER BY tries, key DESC LIMIT $2 FOR UPDATE SKIP LOCKED
         )) RETURNING key, version",
    );
    let claimed = query
        .bind(CLAIM_TIME)
        .bind(most as i64)
        .bind(only_removals)
        .fetch_all(&mut *commit)
        .await?;
    commit.finish().await?;
    Ok(claimed)
}

/// Ends a claim. Rows that are `done` are removed, unless their fact has changed in the meantime.
/// Those that have `failed` wait longer after each try, and the rest are due again at once.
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

/// How many points the index may have. Each row of the backlog may or may not have one.
pub async fn expected_points(db: &mut PgConnection) -> Result<RangeInclusive<i64>> {
    let query = sqlx::query_as(
        "SELECT (SELECT coalesce(sum(facts), 0)::bigint FROM workspaces), count(*), count(facts.key)
         FROM backlog LEFT JOIN facts ON facts.key = backlog.key AND superseded_at IS NULL",
    );
    let (live, waiting, live_and_waiting): (i64, i64, i64) = query.fetch_one(db).await?;
    Ok(live - live_and_waiting..=live - live_and_waiting + waiting)
}

/// Given the keys that the index has within a range, adds those that it lacks and those that it should not
/// have. Returns how many that were.
pub async fn add_differences(
    db: &mut PgConnection,
    range: RangeInclusive<i64>,
    indexed: &[i64],
) -> Result<u64> {
    let query = sqlx::query(
        "INSERT INTO backlog (key, workspace_id) SELECT key, coalesce(workspace_id, $4)
         FROM (SELECT key, workspace_id FROM facts WHERE key BETWEEN $1 AND $2 AND superseded_at IS NULL) live
         FULL JOIN unnest($3::bigint[]) indexed (key) USING (key)
         WHERE live.key IS NULL OR indexed.key IS NULL
         ON CONFLICT DO NOTHING",
    );
    let query = query.bind(range.start()).bind(range.end()).bind(indexed).bind(uuid::Uuid::nil());
    Ok(query.execute(db).await?.rows_affected())
}

/// Publishes the backlog's length as a metric, until the future is dropped.
pub async fn watch(db: &Db) {
    loop {
        let length = async || -> Result<i64> {
            let query = sqlx::query_scalar("SELECT count(*) FROM backlog");
            Ok(query.fetch_one(&mut *db.read().await?).await?)
        };
        // An error is ignored here, because the worker already reports an unreachable database.
        if let Ok(length) = length().await {
            metrics::EMBEDDING_BACKLOG.of([]).set(length as f64);
        }
        tokio::time::sleep(METRIC_INTERVAL).await;
    }
}
