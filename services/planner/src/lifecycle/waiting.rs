//! Runs that wait. Such a run holds no runner and no place under a cap, and is queued again when its
//! last wait closes.

use naqsha_protocol::{
    api::runs::Outcome,
    event::Event,
    id::{RunId, UserId},
    internal::attempt::{Ending, Park},
};

use super::{
    records::{Asker, FIRST_CALL, Kind, NodeStatus, Run, RunState, TicketState, Wait},
    rulings::CallRuling,
    state::{Decided, Need, State},
};

impl State {
    /// Opens a request or starts a delegate for each call that needs one, and takes the run from its
    /// runner. A person thereby sees all that one reply asks for at once.
    pub fn park(&mut self, Park { lease, calls, tips, confines }: &Park) -> Decided<()> {
        let id = lease.run_id;
        self.require([Need::Run(id), Need::Waits(id, FIRST_CALL), Need::Successors(id)])?;
        let run = self.run(id)?;
        if run.holder(*lease)?.is_stopping {
            return self.suspend(id, Wait::Answers);
        }
        // A delegate must not start before an earlier call has had its effect.
        let (mut has_wait, mut may_delegate) = (false, true);
        for call in calls {
            match self.rule_on_call(&run, call, *confines)? {
                CallRuling::Ask(matter) => {
                    (has_wait, may_delegate) = (true, false);
                    if self.wait_of_call(id, call.number)?.is_none() {
                        let (asker, authors) =
                            (Asker::Call(id, call.number), self.authors_of(&run)?);
                        self.open_request(run.space_id, asker, matter, authors)?;
                    }
                }
                CallRuling::Delegate(task) if may_delegate => {
                    has_wait = true;
                    self.start_delegate(&run, call.number, &task, tips)?;
                }
                CallRuling::AwaitDelegate => has_wait = true,
                CallRuling::Run(_) | CallRuling::Outside(_) | CallRuling::Command { .. } => {
                    may_delegate = false
                }
                CallRuling::Delegate(_) | CallRuling::Answered(_) => {}
            }
        }
        match has_wait {
            true => self.suspend(id, Wait::Answers),
            false => self.requeue(&run, "its call no longer needs to wait"),
        }
    }

    /// Takes a run from its runner until it is woken.
    pub(super) fn suspend(&mut self, id: RunId, wait: Wait) -> Decided<()> {
        let run = self.run(id)?;
        if matches!(run.state(), RunState::Running(holder) if holder.is_stopping) {
            return self.end_run(id, Ending::bare(Outcome::Stopped, None), Vec::new(), None);
        }
        let now = self.now();
        let waiting = self.runs.edit(id)?;
        waiting.enter(RunState::Waiting(wait))?;
        waiting.data.queued_at = now;
        let delay = run.data.delay.as_ref().filter(|_| matches!(wait, Wait::Delay { .. }));
        let (reason, cause) = delay.map(|delay| (delay.reason.clone(), delay.cause)).unzip();
        self.log_progress(&run, Event::RunWaiting { run_id: id, reason, cause });
        match (&run.kind, run.kind.ticket()) {
            (Kind::Turn(Some(node)), _) => self.follow_node(*node, NodeStatus::Waiting),
            (_, Some(ticket)) => self.move_step(ticket, TicketState::Parked),
            (_, None) => Ok(()),
        }
    }

    /// Queues a waiting run if it has nothing left to wait for. A step first needs its place back.
    pub(super) fn wake(&mut self, id: RunId) -> Decided<()> {
        let run = self.run(id)?;
        if *run.state() != RunState::Waiting(Wait::Answers) {
            return Ok(());
        }
        self.require([Need::Waits(id, FIRST_CALL), Need::Delegates(id)])?;
        if self.waits(id)?.iter().any(|wait| wait.is_pending())
            || self.delegates(id)?.iter().any(|delegate| delegate.end().is_none())
        {
            return Ok(());
        }
        let Some(ticket) = run.kind.ticket() else { return self.enqueue(id) };
        self.runs.edit(id)?.enter(RunState::Held)?;
        self.move_step(ticket, TicketState::Ready)
    }

    /// Withdraws what a waiting run and its delegates have asked of people, and wakes each that can go on.
    pub(super) fn stop_asking(&mut self, id: RunId) -> Decided<()> {
        if !matches!(self.run(id)?.state(), RunState::Waiting { .. }) {
            return Ok(());
        }
        self.require([Need::Waits(id, FIRST_CALL), Need::Delegates(id)])?;
        self.withdraw_waits(id)?;
        self.delegates(id)?.iter().try_for_each(|delegate| self.stop_asking(delegate.id))?;
        self.wake(id)
    }

    /// Takes a run from its runner, and queues it for another.
    pub(super) fn requeue(&mut self, run: &Run, reason: &str) -> Decided<()> {
        let (run_id, attempt, reason) = (run.id, run.data.attempt, reason.to_owned());
        self.log_progress(run, Event::RunRequeued { run_id, attempt, reason });
        self.enqueue(run_id)
    }

    /// The people who have prompted a run, none of whom counts as a second person for its requests.
    pub(super) fn authors_of(&self, run: &Run) -> Decided<Vec<UserId>> {
        let mut authors = self.space(run.space_id)?.authors.clone();
        if let Some(terms) = self.terms_of(run)? {
            authors.extend(&self.plan(terms.plan_id)?.authors);
            authors.sort();
            authors.dedup();
        }
        Ok(authors)
    }
}
