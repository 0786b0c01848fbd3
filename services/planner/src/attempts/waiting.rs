//! Runs that wait. One holds no runner and no place under a cap, and is queued again when its last
//! wait closes.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{approvals::ApprovalState, runs::Outcome},
    event::Event,
    internal::{
        approval::Settled,
        attempt::{Ending, Park},
    },
};

use super::{
    LeasedRun, delegation,
    ending::Locked,
    gate::{self, Need},
    planning,
};
use crate::{
    nodes::Standing,
    orchestration, plans,
    requests::{self, Request},
    runs::{self, State, lease},
    spaces,
};

/// One transaction: the requests, their messages to approvals, the delegates and the run's new state.
pub async fn park(commit: &mut Commit, Park { lease, calls, tips, confines }: Park) -> Result<()> {
    let mut locked = Locked::take(commit, lease.run_id).await?;
    let held = LeasedRun::take(commit, lease).await?;
    if locked.run.stop_requested {
        return locked.park(commit).await;
    }
    let mut authors = held.space.authors.clone();
    if let Some(orchestration) = &locked.orchestration {
        authors.extend(plans::authors(commit, orchestration).await?);
        authors.sort();
        authors.dedup();
    }
    // A delegate must not start before a call that comes first has had its effect.
    let (mut has_wait, mut may_delegate) = (false, true);
    for call in &calls {
        match gate::need(commit, &held, call, confines).await? {
            Need::Person(matter) => {
                (has_wait, may_delegate) = (true, false);
                if requests::store::for_call(commit, lease.run_id, call.number).await?.is_none() {
                    let (run_id, call, authors) =
                        (Some(lease.run_id), Some(call.number), authors.clone());
                    Request { run_id, call, authors, ..held.space.request(matter) }
                        .open(commit)
                        .await?;
                }
            }
            Need::Delegate(Some(task)) if may_delegate => {
                has_wait = true;
                delegation::start(commit, &held.run, call.number, task, &tips).await?;
            }
            Need::Delegate(task) => has_wait |= task.is_none(),
            Need::Nothing(_) | Need::Command { .. } => may_delegate = false,
            Need::Met(_) => {}
        }
    }
    match has_wait {
        true => locked.park(commit).await,
        false => lease::requeue(commit, &mut locked.run, "its call no longer needs to wait").await,
    }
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
    if let ApprovalState::Answered { decided_by, .. }
    | ApprovalState::Rejected { decided_by, reason: Some(_) } = state
    {
        space.add_author(commit, decided_by).await?;
    }
    request.hear(commit, state).await?;
    match locked {
        Some(mut locked) => locked.wake(commit).await,
        None => planning::exit_settled(commit, &space, &request).await,
    }
}

impl Locked {
    /// Takes a run from its runner until it is woken.
    pub(super) async fn park(&mut self, commit: &mut Commit) -> Result<()> {
        let run = &mut self.run;
        run.claim_id = None;
        if run.stop_requested {
            return self.end(commit, Ending::bare(Outcome::Stopped, None)).await;
        }
        run.state = State::Waiting;
        runs::store::save(commit, run).await?;
        commit.log(run.owner.space_id, Event::RunWaiting { run_id: run.id });
        if let Some((id, position)) = run.owner.awaited_by() {
            orchestration::pipeline::follow(commit, id, position, Standing::Waiting).await?;
            return orchestration::release(commit, run.owner.workspace_id).await;
        }
        let (Some(of), Some(position)) = (&mut self.orchestration, run.owner.ticket()) else {
            return Ok(());
        };
        of.step_waits(commit, position).await?;
        orchestration::release(commit, of.workspace_id).await
    }

    /// Queues a run that has nothing left to wait for. A step first needs its place back.
    pub(super) async fn wake(&mut self, commit: &mut Commit) -> Result<()> {
        let run = &mut self.run;
        if !runs::may_wake(commit, run).await? {
            return Ok(());
        }
        let (Some(of), Some(position)) = (&mut self.orchestration, run.owner.ticket()) else {
            return runs::queue(commit, run).await;
        };
        run.state = State::Held;
        runs::store::save(commit, run).await?;
        of.step_wakes(commit, position).await?;
        orchestration::release(commit, of.workspace_id).await
    }
}
