//! Leases. One runner holds a run at a time, and the attempt number fences out the others. All
//! times are on Postgres's clock.

use std::time::Duration;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    event::Event,
    id::RunId,
    internal::attempt::{HeartbeatReply, Lease},
    problem::{Code, Problem},
};
use sqlx::PgConnection;

use super::{State, Stored};

/// Extends a lease, unless its run is being stopped.
pub async fn extend(
    db: &mut PgConnection,
    lease: Lease,
    length: Duration,
) -> Result<HeartbeatReply> {
    let flags = sqlx::query_as(
        "UPDATE runs SET lease_until = CASE WHEN stop_requested THEN lease_until ELSE now() + $3 END
         WHERE id = $1 AND attempt = $2 AND state = 'running'
         RETURNING stop_requested, EXISTS (SELECT FROM workspaces WHERE id = workspace_id AND is_paused)",
    )
    .bind(lease.run_id)
    .bind(lease.attempt)
    .bind(length)
    .fetch_optional(db)
    .await?;
    Ok(match flags.ok_or_else(|| lost(lease))? {
        (true, _) => HeartbeatReply::Stop,
        (false, true) => HeartbeatReply::Pause,
        (false, false) => HeartbeatReply::Continue,
    })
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

fn lost(Lease { run_id, attempt }: Lease) -> Problem {
    Code::LeaseLost.because(format_args!("attempt {attempt} no longer holds {run_id}"))
}
