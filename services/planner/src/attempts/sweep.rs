//! The safety net under runs: it expires leases, replaces lost hints, measures the queues, and wakes
//! what was delayed, or paused in an earlier month. Every replica runs it.

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use naqsha_db::{Db, Result};
use naqsha_protocol::{
    id::{RunId, WorkspaceId},
    internal::presence::Call,
    message::Service,
    pool::Pool,
    problem::Code,
};
use naqsha_telemetry::metrics;

use crate::{budget, catalog, fleet, storage};

const TICKS_PER_LEASE: u32 = 16;
/// A run that has been queued for this long has had time to get its first hint.
const PATIENCE: Duration = Duration::from_secs(1);
/// Hints that one round may publish.
const MAX_HINTS: u64 = 1000;

pub struct Queues {
    /// Each has a queue even while it has no work, for an autoscaler to watch.
    pub pools: Vec<Pool>,
    pub replicas: Option<usize>,
}

pub async fn sweep(db: &Db, lease: Duration, queues: &Queues) {
    metrics::LEASE_EXPIRIES.of([]);
    let mut health = Health::new(Instant::now());
    let mut hinted = Instant::now();
    loop {
        tokio::time::sleep(lease / TICKS_PER_LEASE).await;
        let reachable = db.bus().ping(Service::Planner).await.is_ok();
        if health.observe(Instant::now(), reachable, lease)
            && let Err(error) = expire_leases(db, lease).await
        {
            tracing::warn!(%error, "leases could not be expired");
        }
        if reachable && hinted.elapsed() >= PATIENCE {
            hinted = Instant::now();
            if let Err(error) =
                tend(db, queues).await.and(begin_month(db).await).and(end_pauses(db).await)
            {
                tracing::warn!(%error, "the run queue could not be checked");
            }
        }
    }
}

/// A runner that is only slow keeps its runs for the whole lease. One that NATS knows to be gone
/// loses them as soon as it has missed a heartbeat.
async fn expire_leases(db: &Db, lease: Duration) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT workspace_id, id, lease_until, pool, CASE WHEN lease_until >= now() THEN runner END FROM runs
         WHERE state = 'running' AND lease_until < now() + CASE WHEN runner IS NULL THEN '0' ELSE $1::interval END
         LIMIT 1000",
    );
    type Late = (WorkspaceId, RunId, DateTime<Utc>, Pool, Option<String>);
    let left = Duration::from_millis((lease * 5 / 8).as_millis() as u64);
    let late: Vec<Late> = query.bind(left).fetch_all(&mut *db.read().await?).await?;
    let overdue = late.into_iter().map(async |(workspace, run, until, pool, runner)| {
        if let Some(runner) = runner {
            let call = Call { pool, runner, has_orders: false };
            let is_gone = tokio::time::timeout(lease / TICKS_PER_LEASE, db.bus().is_unheard(&call));
            is_gone.await.ok()?.then_some(())?;
        }
        Some((workspace, run, until))
    });
    let overdue = futures::future::join_all(overdue).await.into_iter().flatten();
    let mut result = Ok(());
    // A workspace that cannot be served must not keep the runs of the others from new runners.
    let mut failed = Vec::new();
    for (workspace, run, until) in overdue {
        if !failed.contains(&workspace)
            && let Err(error) = expire_lease(db, workspace, run, until).await
        {
            failed.push(workspace);
            result = Err(error);
        }
    }
    result
}

/// Does nothing if the lease has been extended past `until` meanwhile.
async fn expire_lease(
    db: &Db,
    workspace: WorkspaceId,
    run: RunId,
    until: DateTime<Utc>,
) -> Result<()> {
    let mut commit = db.begin().await?;
    catalog::store::lock_workspace(&mut commit, workspace).await?;
    // A heartbeat takes only this row's lock, and one that is answered must not be overruled.
    let query = sqlx::query_scalar(
        "UPDATE runs SET lease_until = least(lease_until, now()) WHERE id = $1 AND lease_until = $2 RETURNING runner",
    );
    let held: Option<Option<String>> =
        query.bind(run).bind(until).fetch_optional(&mut *commit).await?;
    if let Some(runner) = held
        && storage::apply(&mut commit, workspace, |state| state.expire_lease(run)).await?
    {
        tracing::warn!(%run, runner, "a lease has expired");
    }
    commit.finish().await
}

async fn end_pauses(db: &Db) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT workspace_id, array_agg(id) FROM (
             SELECT workspace_id, id FROM runs WHERE retry_at <= now() ORDER BY retry_at LIMIT 200
         ) due GROUP BY workspace_id",
    );
    let due: Vec<(WorkspaceId, Vec<RunId>)> = query.fetch_all(&mut *db.read().await?).await?;
    let mut result = Ok(());
    for (workspace, runs) in due {
        let wake = async {
            let mut commit = db.begin().await?;
            storage::apply(&mut commit, workspace, |state| {
                state.for_each(&runs, |state, run| state.end_pause(*run))
            })
            .await?;
            commit.finish().await
        };
        result = result.and(wake.await);
    }
    result
}

async fn begin_month(db: &Db) -> Result<()> {
    let workspaces = budget::store::paused_before_this_month(&mut *db.read().await?).await?;
    for workspace in workspaces {
        let mut commit = db.begin().await?;
        storage::apply(&mut commit, workspace, |state| state.resume_paused(None)).await?;
        commit.finish().await?;
    }
    Ok(())
}

/// Measures each queue that the operator offers or that has work, and replaces its lost hints.
async fn tend(db: &Db, queues: &Queues) -> Result<()> {
    fleet::measure(db).await?;
    let query = sqlx::query_as(
        "SELECT pool, count(queued_at), count(running),
             coalesce(extract(epoch FROM now() - min(queued_at)), 0)::float8
         FROM (
             SELECT pool, queued_at, NULL::boolean AS running FROM due_runs
             UNION ALL SELECT pool, NULL, true FROM runs WHERE state = 'running'
             UNION ALL SELECT unnest($1::text[]), NULL, NULL
         ) work GROUP BY pool",
    );
    let depths: Vec<(Pool, i64, i64, f64)> =
        query.bind(&queues.pools).fetch_all(&mut *db.read().await?).await?;
    for (pool, queued, running, oldest_seconds) in depths {
        metrics::RUNS_QUEUED.of([&pool]).set(queued as f64);
        metrics::RUNS_RUNNING.of([&pool]).set(running as f64);
        metrics::OLDEST_QUEUED_RUN_SECONDS.of([&pool]).set(oldest_seconds);
        let untaken = db.bus().untaken_hints(&pool, queues.replicas).await;
        let untaken = untaken.map_err(|error| Code::Unavailable.because(error))?;
        if queued.unsigned_abs() > untaken {
            replace_hints(db, pool, untaken).await?;
        }
    }
    Ok(())
}

/// Publishes only what the queue holds too few of, so that its depth stays true. The count is zero
/// while another replica is counting, so that two do not both make up for the same lost hints.
async fn replace_hints(db: &Db, pool: Pool, untaken: u64) -> Result<()> {
    let mut commit = db.begin().await?;
    let query = sqlx::query_scalar(
        "SELECT CASE WHEN pg_try_advisory_xact_lock('runs'::regclass::oid::bigint)
             THEN (SELECT count(*) FROM due_runs WHERE pool = $1 AND queued_at < now() - $2::interval)
             ELSE 0 END",
    );
    let unclaimed: i64 = query.bind(&pool).bind(PATIENCE).fetch_one(&mut *commit).await?;
    commit.hint(pool, unclaimed.unsigned_abs().saturating_sub(untaken).min(MAX_HINTS) as usize);
    commit.finish().await
}

/// While this planner was cut off or frozen, healthy runners could not renew their leases either.
/// So silence counts against a runner only after a whole lease in which it could have been heard.
struct Health {
    well_since: Instant,
    last_look: Instant,
}

impl Health {
    fn new(now: Instant) -> Self {
        Self { well_since: now, last_look: now }
    }

    /// Says whether leases may be expired now.
    fn observe(&mut self, now: Instant, reachable: bool, lease: Duration) -> bool {
        if !reachable || now - self.last_look > lease / 2 {
            self.well_since = now;
        }
        self.last_look = now;
        now - self.well_since >= lease
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One character a second, with a lease of four: `+` reachable, `-` not, and ` ` frozen.
    #[track_caller]
    fn check(seconds: &str, may_expire: bool) {
        let start = Instant::now();
        let mut health = Health::new(start);
        let looks = (1..).zip(seconds.chars()).filter(|(_, second)| *second != ' ');
        let answers = looks.map(|(n, second)| {
            health.observe(start + Duration::from_secs(n), second == '+', Duration::from_secs(4))
        });
        assert_eq!(answers.collect::<Vec<_>>().pop(), Some(may_expire));
    }

    #[test]
    fn leases_expire_only_after_a_whole_lease_of_health() {
        check("+++", false);
        check("++++", true);
        check("++++-+++", false);
        check("++++-++++", true);
        check("++++     ++++", false);
    }
}
