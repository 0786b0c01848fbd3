//! Every way in which an attempt ends, and where a run's end goes from there.

use std::time::Duration;

use naqsha_protocol::{
    api::runs::{Branch, Outcome},
    event::Event,
    id::{ClaimId, RunId},
    internal::attempt::{Ending, Finish, HandBack},
    limit,
    mode::Mode,
    text::clip,
};

use super::{
    changes::Count,
    records::{End, FIRST_CALL, Holder, Kind, Proposal, RunState},
    state::{Decided, Need, State},
    steering::must_hear_first,
};

const NO_PLAN: &str = "Ended without submitting a plan (no submit_plan call).";
/// A run fails once this many of its runners have gone silent.
const MAX_LOSSES: i32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FinishOutcome {
    Accepted,
    /// The same report was accepted before, and its reply was lost.
    Repeated,
    /// The space's heads have moved since the runner merged them, so nothing was stored.
    HeadsMoved,
}

impl State {
    /// A runner reports the end of its run. If it would take another, that gets a lease of `length`.
    pub fn finish(&mut self, request: &Finish, length: Duration) -> Decided<FinishOutcome> {
        let Finish { lease, batch, ending, next, .. } = request;
        let (id, mut ending) = (lease.run_id, ending.clone());
        let for_next =
            next.iter().flat_map(|claim| [Need::Demand, Need::Queue(claim.pool.clone())]);
        self.require(for_next.chain([Need::Run(id), Need::Successors(id)]))?;
        let run = self.run(id)?;
        if run.data.attempt == lease.attempt
            && run.end().is_some_and(|end| end.reported_by.is_some())
        {
            return Ok(FinishOutcome::Repeated);
        }
        let holder = run.holder(*lease)?;
        if holder.is_stopping && run.submitted().is_none() {
            (ending.outcome, ending.error) = (Outcome::Stopped, None);
        }
        let delivered = ending.delivered.take().filter(|_| match run.kind {
            Kind::Turn(_) | Kind::Round(_) => true,
            Kind::Merge(_) => ending.outcome == Outcome::Done,
            Kind::Step(_)
            | Kind::RepairOfStep(_)
            | Kind::RepairOfMerge(_)
            | Kind::Delegate(_)
            | Kind::Evidence(_) => false,
        });
        let branches = match delivered {
            Some(delivered) if self.space(run.space_id)?.heads.epoch != delivered.epoch => {
                return Ok(FinishOutcome::HeadsMoved);
            }
            Some(delivered) => self.move_heads(&run, delivered)?,
            None => Vec::new(),
        };
        self.append(&run, batch)?;
        // Its runner may have been unable to store its last entries.
        if ending.outcome == Outcome::InternalError {
            self.forfeit_reservation(id)?;
        }
        let run = self.run(id)?;
        if must_hear_first(&run.data.steering, ending.outcome) {
            self.requeue(&run, "a person has sent it a message")?;
        } else {
            if let Some(evidence) = ending.evidence.take().filter(|_| !holder.is_stopping) {
                self.note_evidence(&run, evidence)?;
            }
            self.end_run(id, ending, branches, Some(holder.claim_id))?;
        }
        self.changes.offers.extend(next.clone().map(|claim| (claim, length)));
        Ok(FinishOutcome::Accepted)
    }

    /// A runner gives a run back unfinished. That does not count as a loss.
    pub fn hand_back(&mut self, HandBack { lease, reason }: &HandBack) -> Decided<()> {
        let reason = match reason {
            Some(reason) => reason,
            None if self.settings().is_paused() => "its workspace is paused",
            None => "its runner is shutting down",
        };
        self.leased(*lease)?;
        self.revoke_lease(lease.run_id, reason)
    }

    /// Takes a run from a runner that has gone silent. Says whether its lease had really run out.
    pub fn expire_lease(&mut self, id: RunId) -> Decided<bool> {
        let now = self.now();
        if !matches!(self.run(id)?.state(), RunState::Running(holder) if holder.lease_until < now) {
            return Ok(false);
        }
        self.runs.edit(id)?.data.losses += 1;
        self.changes.counts.push(Count::LeaseExpired);
        self.forfeit_reservation(id)?;
        self.revoke_lease(id, "its runner went silent").map(|()| true)
    }

    /// A person stops a run. One that has a runner ends when that runner reports, or goes silent.
    pub fn stop(&mut self, id: RunId) -> Decided<()> {
        match *self.run(id)?.state() {
            RunState::Held | RunState::Queued | RunState::Waiting { .. } => {
                self.end_run(id, Ending::bare(Outcome::Stopped, None), Vec::new(), None)
            }
            RunState::Running(holder) => self.interrupt(id, holder),
            RunState::Ended(_) => Ok(()),
        }
    }

    /// Stops a run whose owner is being stopped too, and so needs no word of it.
    pub(super) fn stop_with_owner(&mut self, id: RunId) -> Decided<()> {
        match *self.run(id)?.state() {
            RunState::Held | RunState::Queued | RunState::Waiting { .. } => {
                self.close(id, Ending::bare(Outcome::Stopped, None), Vec::new(), None)
            }
            RunState::Running(holder) => self.interrupt(id, holder),
            RunState::Ended(_) => Ok(()),
        }
    }

    /// Ends a run, and hands its end to whatever waits for it.
    pub(super) fn end_run(
        &mut self,
        id: RunId,
        mut ending: Ending,
        branches: Vec<Branch>,
        reported_by: Option<ClaimId>,
    ) -> Decided<()> {
        let run = self.run(id)?;
        let owes_plan =
            matches!(run.kind, Kind::Turn(_)) && self.space(run.space_id)?.mode == Mode::Plan;
        if ending.outcome == Outcome::Done && run.submitted().is_some() {
            ending.outcome = Outcome::PlanSubmitted;
        } else if ending.outcome == Outcome::Done && owes_plan {
            ending.outcome = Outcome::MissingDeliverable;
            let text = no_plan_notice(run.data.proposal.as_ref());
            self.log(run.space_id, Event::Notice { run_id: id, text });
        }
        self.close(id, ending, branches, reported_by)?;
        if matches!(run.state(), RunState::Waiting { .. }) {
            self.follow_pauses(&run, None)?;
        }
        match &run.kind {
            Kind::Turn(None) => self.tell_of_turn(id),
            Kind::Round(_) => Ok(()),
            Kind::Turn(Some(node)) => self.node_run_ended(*node),
            Kind::Delegate(delegation) => self.wake(delegation.parent_id),
            Kind::Step(ticket) | Kind::RepairOfStep(ticket) => self.step_run_ended(id, *ticket),
            Kind::Merge(plan) | Kind::RepairOfMerge(plan) => self.merge_run_ended(id, *plan),
            Kind::Evidence(ticket) => self.evidence_run_ended(id, *ticket),
        }
    }

    /// Ends a run together with what it waits for. After a turn, the space's next one is queued.
    fn close(
        &mut self,
        id: RunId,
        ending: Ending,
        branches: Vec<Branch>,
        reported_by: Option<ClaimId>,
    ) -> Decided<()> {
        let run = self.run(id)?;
        if matches!(run.state(), RunState::Waiting { .. }) {
            self.require([Need::Waits(id, FIRST_CALL), Need::Delegates(id)])?;
            self.withdraw_waits(id)?;
            self.delegates(id)?
                .iter()
                .try_for_each(|delegate| self.stop_with_owner(delegate.id))?;
        }
        if run.kind.is_turn() {
            self.keep_undelivered_edits(&run, &branches)?;
        }
        let clipped = |text: Option<String>| text.map(|text| clip(&text, limit::SUMMARY));
        let Ending { outcome, summary, error, commits: result, .. } = ending;
        let (at, summary, error) = (self.now(), clipped(summary), clipped(error));
        let finished = Event::RunFinished {
            run_id: id,
            status: outcome.status(),
            outcome,
            error: error.clone(),
            usage: run.data.usage,
            cost_usd: run.cost_usd(),
            branches: branches.clone(),
        };
        let end = End { at, outcome, summary, error, result, branches, reported_by };
        self.runs.edit(id)?.enter(RunState::Ended(end))?;
        self.log_progress(&run, finished);
        self.changes.counts.push(Count::RunEnded(run.kind.shown(), outcome));
        if run.kind.is_turn() { self.queue_next_turn(run.space_id) } else { Ok(()) }
    }

    /// Asks a run's runner to stop it. Its lease is not extended from now on.
    fn interrupt(&mut self, id: RunId, holder: Holder) -> Decided<()> {
        self.changes.interrupts.insert(id);
        Ok(self.runs.edit(id)?.enter(RunState::Running(Holder { is_stopping: true, ..holder }))?)
    }

    /// Takes the lease away. The run goes to another runner, if it should go on at all.
    fn revoke_lease(&mut self, id: RunId, reason: &str) -> Decided<()> {
        let run = self.run(id)?;
        let ending = if matches!(run.state(), RunState::Running(holder) if holder.is_stopping) {
            Ending::bare(Outcome::Stopped, None)
        } else if run.data.losses >= MAX_LOSSES {
            let error = format!("{MAX_LOSSES} runners went silent while they held this run");
            Ending::bare(Outcome::Lost, Some(error))
        } else {
            return self.requeue(&run, reason);
        };
        self.end_run(id, ending, Vec::new(), None)
    }
}

fn no_plan_notice(last: Option<&Proposal>) -> String {
    let Some(Proposal::Refused { violations }) = last else { return NO_PLAN.to_owned() };
    let messages = Vec::from_iter(violations.iter().map(|violation| violation.message.as_str()));
    let line = clip(&messages.join("; "), limit::NOTE).replace('\n', " ");
    format!("{NO_PLAN}\nIts last try was refused: {line}")
}
