//! Caps on cost. A model call is reserved before it is made, a run that meets a cap waits, and a change
//! of a cap lets it try again.

use naqsha_protocol::{
    event::Event,
    id::{OrchestrationId, RunId},
    internal::attempt::{Reserve, Reserved},
};

use super::{
    records::{Run, RunState, Wait},
    state::{Decided, Need, State},
};
use crate::budget::{self, Account, Fit};

impl State {
    pub fn reserve(&mut self, request: &Reserve) -> Decided<Reserved> {
        self.require([Need::Run(request.lease.run_id), Need::Spending])?;
        let run = self.leased(request.lease)?;
        let accounts = self.accounts(&run)?;
        let model = run.data.model.as_deref();
        let cost = match model.and_then(|model| self.settings().prices.get(model)) {
            Some(price) => price.at_most(request.input_tokens, request.output_tokens),
            None if accounts.is_empty() => 0.0,
            None => return Ok(Reserved::Unpriced(budget::unpriced(model))),
        };
        let fits = accounts.iter().map(|(name, account)| (account.fit(cost), name, account));
        let (reserved, reply) = match fits.max_by_key(|(fit, ..)| *fit) {
            None | Some((Fit::Now, ..)) => (cost, Reserved::Granted),
            // It gives up what it holds from a call that failed, or two runs could wait for each other.
            Some((Fit::Later, ..)) => (0.0, Reserved::Later),
            Some((Fit::Never, name, Account { cap, spent, .. })) => {
                let why = format!(
                    "The next model call could cost ${cost:.4}, and ${spent:.4} is spent of {name}, ${cap}. \
                     Raise the cap to go on."
                );
                self.log(run.space_id, Event::Notice { run_id: run.id, text: why.clone() });
                self.suspend(run.id, Wait::Cap { since: self.now() })?;
                self.follow_pauses(&run, Some(&why))?;
                return Ok(Reserved::Parked);
            }
        };
        self.runs.edit(run.id)?.data.reserved = reserved;
        Ok(reply)
    }

    /// Wakes the runs that have met a cap, in one plan or in all. One that still does not fit parks again.
    pub fn resume_paused(&mut self, only: Option<OrchestrationId>) -> Decided<()> {
        let is_concerned = |run: &Run| only.is_none() || run.kind.orchestration() == only;
        let paused =
            self.runs_of(Need::PausedRuns, |run| run.paused_at().is_some() && is_concerned(run))?;
        self.for_each(paused, |state, run| {
            state.runs.edit(run.id)?.enter(RunState::Waiting(Wait::Answers))?;
            state.wake(run.id)?;
            state.follow_pauses(&run, None)
        })
    }

    /// True if each of the run's model calls must be reserved first.
    pub(super) fn is_capped(&self, run: &Run) -> Decided<bool> {
        let plan_cap = self.terms_of(run)?.and_then(|terms| terms.max_cost);
        Ok(plan_cap.or(self.settings().max_monthly_cost_usd).is_some())
    }

    /// Each cap that a run is under, with the name that people are told.
    fn accounts(&self, run: &Run) -> Decided<Vec<(&'static str, Account)>> {
        let mut accounts = Vec::new();
        if let Some(cap) = self.settings().max_monthly_cost_usd {
            let account = self.account(cap, self.facts.spent_this_month, run.id, |_| true);
            accounts.push(("the workspace's cap for this month", account));
        }
        let plan_cap = self.terms_of(run)?.and_then(|terms| terms.max_cost);
        if let Some((id, cap)) = run.kind.orchestration().zip(plan_cap) {
            self.require([Need::PlanSpending(id)])?;
            let spent = self.facts.spent_by_plan.get(&id).copied().unwrap_or(0.0);
            accounts.push((
                "the plan's cap",
                self.account(cap, spent, run.id, |plan| plan == Some(id)),
            ));
        }
        Ok(accounts)
    }

    /// Brings a stored total up to date with this decision. `covers` says whether the cap covers the
    /// runs of a plan, and the reservation of `asking` is left out.
    fn account(
        &self,
        cap: f64,
        stored: f64,
        asking: RunId,
        covers: impl Fn(Option<OrchestrationId>) -> bool,
    ) -> Account {
        let charges = self.changes.charges.iter().filter(|(plan, _)| covers(*plan));
        let spent = stored + charges.filter_map(|(_, cost)| *cost).sum::<f64>();

        let mut reservations = self.facts.reservations.clone();
        for run in self.runs.values() {
            let is_running = matches!(run.state(), RunState::Running(_));
            let reserved = if is_running { run.data.reserved } else { 0.0 };
            reservations.insert(run.id, (run.kind.orchestration(), reserved));
        }
        reservations.remove(&asking);
        let covered = reservations.into_values().filter(|(plan, _)| covers(*plan));
        Account { cap, spent, reserved: covered.map(|(_, reserved)| reserved).sum() }
    }
}
