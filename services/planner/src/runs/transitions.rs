//! How a run moves from one state to the next.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::runs::{Outcome, RunKind},
    event::Event,
    internal::attempt::Ending,
    limit,
    text::clip,
};
use naqsha_telemetry::metrics;
use sqlx::PgConnection;

use super::{State, Stored, store, turns};
use crate::requests;

/// Ends a locked run. After a turn, whose space must be locked too, the next one is queued.
pub async fn end(commit: &mut Commit, run: &mut Stored, ending: &Ending) -> Result<()> {
    if run.state == State::Waiting {
        requests::withdraw_waits(commit, run.id).await?;
        for delegate in store::delegates(commit, run.id).await? {
            let mut delegate = store::lock(commit, delegate.id).await?;
            Box::pin(stop(commit, &mut delegate)).await?;
        }
    }
    close(commit, run, ending);
    store::save(commit, run).await?;
    if run.owner.kind == RunKind::Turn {
        turns::queue_next(commit, run.owner.space_id).await?;
    }
    Ok(())
}

/// All of [`end`] that a running step needs, apart from being saved.
pub fn close(commit: &mut Commit, run: &mut Stored, ending: &Ending) {
    let clipped = |text: &Option<String>| text.as_deref().map(|text| clip(text, limit::SUMMARY));
    (run.state, run.paused_at, run.result.0) = (State::Ended, None, ending.commits.clone());
    run.outcome = Some(ending.outcome);
    (run.summary, run.error) = (clipped(&ending.summary), clipped(&ending.error));
    let finished = Event::RunFinished {
        run_id: run.id,
        status: run.status(),
        outcome: ending.outcome,
        error: run.error.clone(),
        usage: run.usage.0,
        cost_usd: run.cost_usd(),
        branches: run.branches.0.clone(),
    };
    commit.log(run.owner.space_id, finished);
    let ended = metrics::RUNS_ENDED.of([&run.owner.kind, &ending.outcome]);
    commit.count(move || _ = ended.inc());
}

/// Stops a locked run whose owner is going too, and so needs no word of it.
pub async fn stop(commit: &mut Commit, run: &mut Stored) -> Result<()> {
    match run.state {
        State::Held | State::Queued | State::Waiting => {
            end(commit, run, &Ending::bare(Outcome::Stopped, None)).await
        }
        State::Running => interrupt(commit, run).await,
        State::Ended => Ok(()),
    }
}

/// Withdraws what a locked run and its delegates have asked of people, and lets each go on that can.
pub async fn stop_asking(commit: &mut Commit, run: &mut Stored) -> Result<()> {
    if run.state != State::Waiting {
        return Ok(());
    }
    requests::withdraw_waits(commit, run.id).await?;
    for delegate in store::delegates(commit, run.id).await? {
        let mut delegate = store::lock(commit, delegate.id).await?;
        Box::pin(stop_asking(commit, &mut delegate)).await?;
    }
    if may_wake(commit, run).await? { queue(commit, run).await } else { Ok(()) }
}

/// True for a waiting run whose last wait has closed.
pub async fn may_wake(db: &mut PgConnection, run: &Stored) -> Result<bool> {
    Ok(run.state == State::Waiting
        && run.paused_at.is_none()
        && requests::store::open_waits(db, run.id).await?.is_empty()
        && store::delegates(db, run.id)
            .await?
            .iter()
            .all(|delegate| delegate.state == State::Ended))
}

/// Hands a locked run to the next free runner.
pub async fn queue(commit: &mut Commit, run: &mut Stored) -> Result<()> {
    (run.state, run.claim_id) = (State::Queued, None);
    commit.hint(run.pool.clone());
    store::save(commit, run).await
}

/// Asks the runner that holds a locked run to stop it. Its lease is not extended from now on.
pub async fn interrupt(commit: &mut Commit, run: &mut Stored) -> Result<()> {
    run.stop_requested = true;
    commit.interrupt(run.id);
    store::save(commit, run).await
}
