//! Runs that wait. One holds no runner and no place under a cap, and is queued again when its last
//! wait closes.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{approvals::ApprovalState, runs::Outcome},
    approval::Settled,
    attempt::{Ending, Park},
    event::Event,
};

use super::{
    Held,
    ending::Locked,
    gate::{self, Need},
    planning,
};
use crate::{
    orchestration, plans,
    requests::{self, Request},
    runs::{self, State, lease},
    spaces,
};

/// One transaction: the requests, their messages to approvals, and the run's new state.
pub async fn park(commit: &mut Commit, Park { lease, calls }: Park) -> Result<()> {
    let mut locked = Locked::take(commit, lease.run_id).await?;
    let held = Held::take(commit, lease).await?;
    locked.run.claim_id = None;
    if locked.run.stop_requested {
        return locked.end(commit, Ending::bare(Outcome::Stopped, None)).await;
    }
    let mut authors = held.space.authors.clone();
    if let Some(orchestration) = &locked.orchestration {
        authors.extend(plans::authors(commit, orchestration).await?);
        authors.sort();
        authors.dedup();
    }
    let (run_id, mut has_wait) = (lease.run_id, false);
    for call in &calls {
        let Need::Person(matter) = gate::need(commit, &held, call).await? else { continue };
        has_wait = true;
        if requests::store::for_call(commit, run_id, call.number).await?.is_none() {
            let (run_id, call, authors) = (Some(run_id), Some(call.number), authors.clone());
            Request { run_id, call, authors, ..held.space.request(matter) }.open(commit).await?;
        }
    }
    if !has_wait {
        return lease::requeue(commit, &mut locked.run, "its call no longer needs a person").await;
    }
    locked.run.state = State::Waiting;
    runs::store::save(commit, &locked.run).await?;
    commit.log(held.space.id, Event::RunWaiting { run_id });
    if let (Some(of), Some(position)) = (&mut locked.orchestration, locked.run.owner.position) {
        of.step_waits(commit, position).await?;
        orchestration::release(commit, of.workspace_id).await?;
    }
    Ok(())
}

/// Takes in a decision. One for a request that has been withdrawn changes nothing.
pub async fn settled(commit: &mut Commit, Settled { id, state }: Settled) -> Result<()> {
    let Request { workspace_id, space_id, run_id, call, .. } =
        requests::store::get(commit, id).await?;
    let locked = match run_id.filter(|_| call.is_some()) {
        Some(run) => Some(Locked::take(commit, run).await?),
        None => None,
    };
    let mut space = spaces::store::lock(commit, workspace_id, space_id).await?;
    let mut request = requests::store::get(commit, id).await?;
    if !request.is_pending() {
        return Ok(());
    }
    if let ApprovalState::Answered { decided_by, .. } = state {
        space.add_author(commit, decided_by).await?;
    }
    request.hear(commit, state).await?;
    match locked {
        Some(mut locked) => locked.wake(commit).await,
        None => planning::exit_settled(commit, &space, &request).await,
    }
}

impl Locked {
    /// Queues a run that has nothing left to wait for. A step first needs its place back.
    pub(super) async fn wake(&mut self, commit: &mut Commit) -> Result<()> {
        let run = &mut self.run;
        if run.state != State::Waiting
            || !requests::store::open_waits(commit, run.id).await?.is_empty()
        {
            return Ok(());
        }
        let (Some(of), Some(position)) = (&mut self.orchestration, run.owner.position) else {
            return runs::queue(commit, run).await;
        };
        run.state = State::Held;
        runs::store::save(commit, run).await?;
        of.step_wakes(commit, position).await?;
        orchestration::release(commit, of.workspace_id).await
    }
}
