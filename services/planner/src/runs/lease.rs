//! Leases. One runner holds a run at a time, and the attempt number fences out the others. All
//! times are on Postgres's clock.

use std::time::Duration;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    attempt::{Claim, Lease},
    event::Event,
    id::RunId,
    problem::{Code, Problem},
};
use sqlx::PgConnection;

use super::{State, Stored, store::with_columns};

/// Takes the run that is due first. A claim that arrives again gets the run that it took before.
pub async fn claim(
    commit: &mut Commit,
    Claim { claim_id: claim, default_model }: Claim,
    length: Duration,
) -> Result<Option<Stored>> {
    let again = with_columns!(
        "UPDATE runs SET lease_until = now() + $2 WHERE claim_id = $1 AND state = 'running'
         RETURNING",
        ""
    );
    let taken =
        sqlx::query_as(again).bind(claim).bind(length).fetch_optional(&mut **commit).await?;
    if taken.is_some() {
        return Ok(taken);
    }
    let run: Option<Stored> = sqlx::query_as(with_columns!(
        "UPDATE runs
         SET state = 'running', attempt = attempt + 1, claim_id = $1, lease_until = now() + $2,
             claimed_at = now(), reserved = 0,
             model = coalesce((SELECT model FROM agents WHERE agents.id = agent_id), $3)
         WHERE id = (
             SELECT id FROM runs WHERE state = 'queued'
             ORDER BY (kind <> 'turn'), id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
         )
         RETURNING",
        ""
    ))
    .bind(claim)
    .bind(length)
    .bind(default_model)
    .fetch_optional(&mut **commit)
    .await?;
    if let Some(Stored { id, owner, attempt, .. }) = run {
        commit.log(owner.space_id, Event::RunStarted { run_id: id, kind: owner.kind, attempt });
    }
    Ok(run)
}

/// Extends a lease, unless its run is being stopped. Says whether it is.
pub async fn extend(db: &mut PgConnection, lease: Lease, length: Duration) -> Result<bool> {
    let stopping = sqlx::query_scalar(
        "UPDATE runs SET lease_until = CASE WHEN stop_requested THEN lease_until ELSE now() + $3 END
         WHERE id = $1 AND attempt = $2 AND state = 'running' RETURNING stop_requested",
    )
    .bind(lease.run_id)
    .bind(lease.attempt)
    .bind(length)
    .fetch_optional(db)
    .await?;
    Ok(stopping.ok_or_else(|| lost(lease))?)
}

/// Refuses a write from any attempt but the one that holds the run.
pub fn check(run: &Stored, lease: Lease) -> Result<(), Problem> {
    let held = run.state == State::Running && run.attempt == lease.attempt;
    held.then_some(()).ok_or_else(|| lost(lease))
}

/// Takes a locked run from its runner, and queues it for another.
pub async fn requeue(commit: &mut Commit, run: &mut Stored, reason: &str) -> Result<()> {
    let event = Event::RunRequeued { run_id: run.id, attempt: run.attempt, reason: reason.into() };
    commit.log(run.owner.space_id, event);
    super::queue(commit, run).await
}

pub async fn overdue(db: &mut PgConnection) -> Result<Vec<RunId>> {
    let sql = "SELECT id FROM runs WHERE state = 'running' AND lease_until < now() LIMIT 1000";
    Ok(sqlx::query_scalar(sql).fetch_all(db).await?)
}

pub async fn is_overdue(db: &mut PgConnection, id: RunId) -> Result<bool> {
    let sql = "SELECT state = 'running' AND lease_until < now() FROM runs WHERE id = $1";
    Ok(sqlx::query_scalar(sql).bind(id).fetch_one(db).await?)
}

/// The runs that have been queued for longer than `patience`. Zero while another replica is
/// counting, so that two do not both make up for the same lost hints.
pub async fn count_unclaimed(db: &mut PgConnection, patience: Duration) -> Result<u64> {
    let count: i64 = sqlx::query_scalar(
        "SELECT CASE WHEN pg_try_advisory_xact_lock('runs'::regclass::oid::bigint)
             THEN (SELECT count(*) FROM runs WHERE state = 'queued' AND queued_at < now() - $1)
             ELSE 0 END",
    )
    .bind(patience)
    .fetch_one(db)
    .await?;
    Ok(count.unsigned_abs())
}

fn lost(Lease { run_id, attempt }: Lease) -> Problem {
    Code::LeaseLost.because(format_args!("attempt {attempt} no longer holds {run_id}"))
}
