//! The requests by which a runner changes its run. Each is one transition in its workspace's line.

use std::{sync::Arc, time::Duration};

use naqsha_db::{Db, Result};
use naqsha_protocol::internal::attempt::{
    Attach, Finish, Finished, Gate, Gated, HandBack, Park, Pin, Record, Recorded, Reserve,
    Reserved, checkpoint_folder,
};

use super::{claims, dispatcher::Dispatcher};
use crate::{
    lifecycle::{FinishOutcome, State},
    plans,
};

/// How long the checkpoints of a cancelled plan stay on the remote, for a person to salvage.
const KEEP_CANCELLED: Duration = Duration::from_hours(7 * 24);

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

pub async fn hand_back(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    HandBack { lease }: HandBack,
) -> Result<()> {
    dispatcher.lines.decide(&db, lease.workspace_id, move |state| state.hand_back(lease)).await
}

pub async fn finish(dispatcher: Arc<Dispatcher>, db: Db, request: Finish) -> Result<Finished> {
    let (lease, claim, length) = (request.lease, request.next.clone(), dispatcher.lease);
    let brief = claim.as_ref().map(|claim| dispatcher.briefer.follow(&db, claim.claim_id));
    let finish = move |state: &mut State| {
        let outcome = state.finish(&request, length)?;
        let run = state.run(lease.run_id)?;
        Ok((outcome, state.terms_of(&run)?.map(|terms| terms.plan_id), run))
    };
    let follow = move |state: &State| brief.as_ref().and_then(|brief| brief(state));
    let ((outcome, plan, run), briefing) =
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
    // A branch that holds all of a run's edits has replaced its checkpoints.
    let mut prune = Vec::new();
    if run
        .end()
        .is_some_and(|end| !end.branches.is_empty() && !run.has_edits_outside(&end.branches))
    {
        let db = &mut *db.read().await?;
        let cancelled = plans::store::long_cancelled(db, run.space_id, KEEP_CANCELLED).await?;
        let folders = cancelled
            .into_iter()
            .map(|(space, plan)| (space, Some(plan)))
            .chain([(run.space_id, plan)]);
        prune.extend(folders.map(|(space, plan)| checkpoint_folder(space, plan, run.id)));
    }
    Ok(Finished::Accepted { prune, next: next.map(Box::new) })
}
