//! What model calls cost, and the caps on that. A call is reserved before it is made and charged after it,
//! a run that meets a cap waits, and a change of a cap lets it try again.

use naqsha_protocol::{
    api::{cost::Price, notifications::ChannelTopic, plans::CapOwner, runs::Usage},
    event::Event,
    id::{OrchestrationId, RunId, UserId},
    internal::attempt::{CalledModel, Metering, Reserve, Reserved},
    transcript::{Billing, Entry, Reply},
};

use super::{
    changes::{Charge, Count},
    records::{Kind, Run, RunState, Wait},
    state::{Decided, Need, State},
};
use crate::budget::{self, Account, Fit};

const MONTHLY_CAP: &str = "the workspace's cap for this month";

/// Whose cap the reason for a pause is about.
pub fn cap_named_in(reason: &str) -> CapOwner {
    if reason.contains(MONTHLY_CAP) { CapOwner::Workspace } else { CapOwner::Plan }
}

impl State {
    pub fn reserve(&mut self, request: &Reserve) -> Decided<Reserved> {
        let run = self.leased(request.lease)?;
        let (accounts, model) = (self.accounts(&run)?, &request.model);
        let cost = match self.price_of(model) {
            Some(price) => price.at_most(request.input_tokens, request.output_tokens),
            None if accounts.is_empty() => 0.0,
            None => return Ok(Reserved::Unpriced(budget::unpriced(Some(&model.name)))),
        };
        let fits = accounts.iter().map(|(name, account)| (account.fit(cost), name, account));
        let (reserved, reply) = match fits.max_by_key(|(fit, ..)| *fit) {
            None | Some((Fit::Now, ..)) => (cost, Reserved::Granted),
            // It gives up what it holds from a call that failed, or two runs could wait for each other.
            Some((Fit::Later, ..)) => (0.0, Reserved::Later),
            Some((Fit::Never, name, Account { cap, spent, .. })) => {
                let [cost, spent, cap] = [cost, *spent, *cap].map(budget::dollars);
                let why = format!(
                    "The next model call could cost {cost}, and {spent} is spent of {name}, {cap}. \
                     Raise the cap to go on."
                );
                self.log(run.space_id, Event::Notice { run_id: run.id, text: why.clone() });
                self.suspend(run.id, Wait::Cap { since: self.now() })?;
                self.follow_pauses(&run, Some(&why))?;
                if run.kind.is_turn() {
                    self.tell_of_run(
                        &run,
                        Some((ChannelTopic::Waiting, "run.waiting")),
                        "waits for a higher cap",
                    )?;
                }
                return Ok(Reserved::Parked);
            }
        };
        let data = &mut self.runs.edit(run.id)?.data;
        (data.reserved, data.model) = (reserved, Some(model.name.clone()));
        Ok(reply)
    }

    /// Puts what a model call has cost in the place of what was reserved for it. One whose usage never
    /// came costs all that was reserved.
    pub(super) fn charge_for(
        &mut self,
        id: RunId,
        entry: &Entry,
        model: Option<&CalledModel>,
    ) -> Decided<()> {
        let (usage, is_assumed) = match *entry {
            Entry::Spent { usage, billing } => (usage, billing != Billing::Exact),
            Entry::Reply(Reply { usage, .. }) => (usage, false),
            _ => return Ok(()),
        };
        // A reply with no usage has been accounted for by an entry of its own.
        if usage == Usage::default() && !is_assumed {
            return Ok(());
        }
        let counted = model.and_then(|model| self.price_of(model)).map(|price| price.of(usage));
        let data = &mut self.runs.edit(id)?.data;
        data.model = model.map(|model| model.name.clone()).or(data.model.take());
        let cost = match counted {
            Some(counted) if is_assumed => Some(counted.max(data.reserved)),
            counted => counted,
        };
        self.charge(id, usage, cost, is_assumed)
    }

    /// Charges the call that a runner may have been making when it was lost.
    pub(super) fn forfeit_reservation(&mut self, id: RunId) -> Decided<()> {
        match self.run(id)?.data.reserved {
            0.0 => Ok(()),
            reserved => self.charge(id, Usage::default(), Some(reserved), true),
        }
    }

    fn charge(
        &mut self,
        id: RunId,
        usage: Usage,
        cost: Option<f64>,
        is_assumed: bool,
    ) -> Decided<()> {
        let (run, known) = (self.runs.edit(id)?, cost.unwrap_or(0.0));
        run.data.usage += usage;
        run.data.cost += known;
        run.data.assumed += if is_assumed { known } else { 0.0 };
        run.data.is_unpriced |= cost.is_none();
        run.data.reserved = 0.0;
        let (plan, person, agent) = (run.kind.orchestration(), run.data.person_id, run.agent_id);
        let model = run.data.model.clone().unwrap_or_default();
        self.changes.counts.push(Count::ModelCall { model: model.clone(), usage, cost: known });
        self.changes.charges.push(Charge { plan, person, agent, model, cost, is_assumed });
        Ok(())
    }

    fn price_of(&self, model: &CalledModel) -> Option<Price> {
        self.settings().prices.get(&model.name).copied().or(model.price)
    }

    /// Who has agreed to the cost of a run that answers no message of theirs.
    pub(super) fn person_behind(&self, kind: &Kind) -> Decided<Option<UserId>> {
        Ok(match (kind.delegation(), kind.orchestration(), kind.pipeline_run()) {
            (Some(delegation), ..) => self.run(delegation.parent_id)?.data.person_id,
            (_, Some(plan), _) => self.orchestration(plan)?.terms()?.approved_by,
            (.., Some(pipeline_run)) => Some(self.pipeline_run(pipeline_run)?.started_by),
            (None, None, None) => None,
        })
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

    pub(super) fn metering(&self, run: &Run) -> Decided<Metering> {
        let plan_cap = self.terms_of(run)?.and_then(|terms| terms.max_cost);
        Ok(match plan_cap.or(self.settings().max_monthly_cost_usd) {
            Some(_) => Metering::Capped,
            None if self.settings().prices.is_empty() => Metering::Off,
            None => Metering::Priced,
        })
    }

    /// Each cap that a run is under, with the name that people are told.
    fn accounts(&self, run: &Run) -> Decided<Vec<(&'static str, Account)>> {
        let mut accounts = Vec::new();
        if let Some(cap) = self.settings().max_monthly_cost_usd {
            self.require([Need::Spending])?;
            let account = self.account(cap, self.facts.spent_this_month, run.id, |_| true);
            accounts.push((MONTHLY_CAP, account));
        }
        let plan_cap = self.terms_of(run)?.and_then(|terms| terms.max_cost);
        if let Some((id, cap)) = run.kind.orchestration().zip(plan_cap) {
            self.require([Need::Spending, Need::PlanSpending(id)])?;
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
        let charges = self.changes.charges.iter().filter(|charge| covers(charge.plan));
        let spent = stored + charges.filter_map(|charge| charge.cost).sum::<f64>();

        let mut reservations = self.facts.reservations.clone();
        for run in self.runs.values() {
            reservations.insert(run.id, (run.kind.orchestration(), run.data.reserved));
        }
        reservations.remove(&asking);
        let covered = reservations.into_values().filter(|(plan, _)| covers(*plan));
        Account { cap, spent, reserved: covered.map(|(_, reserved)| reserved).sum() }
    }
}
