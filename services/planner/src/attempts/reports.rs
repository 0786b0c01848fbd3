//! The requests by which a runner changes its run. Each is one transition in its workspace's line.

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    api::runs::Outcome,
    internal::{
        attempt::{
            Attach, Defer, Finish, Finished, Gate, Gated, HandBack, Park, Record, Recorded,
            Reserve, Reserved,
        },
        code::Pin,
    },
};

use super::{claims, dispatcher::Dispatcher};
use crate::{
    bundles,
    lifecycle::{
        FinishOutcome, State,
        records::{Kind, Run},
    },
};

pub async fn record(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    Record { lease, batch }: Record,
) -> Result<Recorded> {
    dispatcher.lines.decide(&db, lease.workspace_id, move |state| state.record(lease, &batch)).await
}

pub async fn gate(dispatcher: Arc<Dispatcher>, db: Db, request: Gate) -> Result<Gated> {
    dispatcher
        .lines
        .decide(&db, request.lease.workspace_id, move |state| state.gate(&request))
        .await
}

pub async fn reserve(dispatcher: Arc<Dispatcher>, db: Db, request: Reserve) -> Result<Reserved> {
    dispatcher
        .lines
        .decide(&db, request.lease.workspace_id, move |state| state.reserve(&request))
        .await
}

pub async fn park(dispatcher: Arc<Dispatcher>, db: Db, request: Park) -> Result<()> {
    dispatcher
        .lines
        .decide(&db, request.lease.workspace_id, move |state| state.park(&request))
        .await
}

pub async fn pin(dispatcher: Arc<Dispatcher>, db: Db, request: Pin) -> Result<String> {
    dispatcher.lines.decide(&db, request.lease.workspace_id, move |state| state.pin(&request)).await
}

pub async fn attach(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    Attach { lease, diff }: Attach,
) -> Result<()> {
    dispatcher.lines.decide(&db, lease.workspace_id, move |state| state.attach(lease, &diff)).await
}

pub async fn hand_back(dispatcher: Arc<Dispatcher>, db: Db, request: HandBack) -> Result<()> {
    let workspace = request.lease.workspace_id;
    dispatcher.lines.decide(&db, workspace, move |state| state.hand_back(&request)).await
}

pub async fn defer(dispatcher: Arc<Dispatcher>, db: Db, request: Defer) -> Result<()> {
    let workspace = request.lease.workspace_id;
    dispatcher.lines.decide(&db, workspace, move |state| state.defer(&request)).await
}

pub async fn finish(dispatcher: Arc<Dispatcher>, db: Db, mut request: Finish) -> Result<Finished> {
    request.next.take_if(|claim| claim.pool != request.pool);
    let (lease, claim, length) = (request.lease, request.next.clone(), dispatcher.lease);
    let brief = claim.as_ref().map(|claim| dispatcher.briefer.follow(&db, claim.claim_id));
    let finish = move |state: &mut State| {
        let outcome = state.finish(&request, length)?;
        Ok((outcome, state.run(lease.run_id)?))
    };
    let follow = move |state: &State| brief.as_ref().and_then(|brief| brief(state));
    let ((outcome, run), briefing) =
        dispatcher.lines.decide_and_follow(&db, lease.workspace_id, finish, follow).await?;

    let next = match (outcome, briefing, claim) {
        (FinishOutcome::HeadsMoved, ..) => return Ok(Finished::HeadsMoved),
        (_, Some(briefing), _) => Some(briefing.complete(&db).await?),
        // The reply that was lost may have held a run for this claim.
        (FinishOutcome::Repeated, None, Some(claim)) => {
            claims::claim(dispatcher, db.clone(), claim).await?
        }
        (FinishOutcome::Repeated | FinishOutcome::Accepted, None, _) => None,
    };
    // Those that stay after an error here are removed with the rest of their space's.
    if has_replaced_its_checkpoints(&run)
        && let Err(error) =
            async { bundles::remove_checkpoints(&mut *db.read().await?, &run).await }.await
    {
        tracing::warn!(%error, "old checkpoints could not be removed");
    }
    Ok(Finished::Accepted { next: next.map(Box::new) })
}

fn has_replaced_its_checkpoints(run: &Run) -> bool {
    let Some(end) = run.end().filter(|_| !run.data.checkpoint.is_empty()) else { return false };
    match run.kind {
        Kind::Step(_) => end.outcome == Outcome::Done,
        Kind::Turn(_) | Kind::Round(_) => run.edits_outside(&end.branches).is_empty(),
        Kind::Merge(_)
        | Kind::RepairOfStep(_)
        | Kind::RepairOfMerge(_)
        | Kind::Delegate(_)
        | Kind::Evidence(_) => false,
    }
}
