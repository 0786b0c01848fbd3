//! What an amendment does to the tickets of a plan that is under way.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use naqsha_protocol::{
    api::{
        amendments::{AmendedStep, StepEffect},
        changes::{Change, NodeChange},
        plans::{Node, Violation, ViolationCode},
    },
    id::OrchestrationId,
    limit,
    problem::Problem,
};

use super::{
    records::{Amended, RunState, Step, Ticket, TicketKey, TicketKind, TicketState},
    state::{Decided, Need, State},
};
use crate::graphs::{differences, plan::PlanGraph};

/// A removed step keeps its ticket, so a plan's tickets only ever grow in number.
const MAX_TICKETS: usize = 5 * limit::PLAN_NODES;

impl State {
    /// The steps that differ, each with what an approval would do to it now, and the changes that it
    /// is too late for.
    pub(super) fn weigh(
        &self,
        id: OrchestrationId,
        old: &[Node],
        new: &[Node],
    ) -> Decided<(Vec<AmendedStep>, Vec<Violation>)> {
        let (tickets, mut changes) = (self.tickets_by_key(id)?, differences::changes(old, new));
        changes.retain(|change| change.change != Change::Unchanged);
        let ticket_of = |change: &NodeChange| tickets.get(&change.key).map(|(_, ticket)| ticket);
        let runs = changes.iter().filter_map(|change| ticket_of(change)?.step().ok()?.run_id);
        self.require(runs.map(Need::Run))?;

        let (mut steps, mut violations) = (Vec::new(), Vec::new());
        for change in changes {
            let effect = match (ticket_of(&change), change.change) {
                (Some(ticket), _) if ticket.state.is_met() => {
                    let (key, state) = (&change.key, ticket.state.shown());
                    let message = format!(
                        "`{key}` is {state}, so it cannot be changed or removed; add a step after it"
                    );
                    violations.push(Violation::new(ViolationCode::StepIsDone, &[key], message));
                    StepEffect::GoesOn
                }
                (None, _) => StepEffect::Runs,
                (Some(_), Change::Removed) => StepEffect::Removed,
                (Some(ticket), _) => self.effect_on(ticket, &change.fields)?,
            };
            steps.push(AmendedStep { change, effect });
        }
        let added = steps.iter().filter(|step| step.change.change == Change::Added).count();
        if self.orchestration(id)?.tally.total as usize + added > MAX_TICKETS {
            let message =
                format!("a plan may have had {MAX_TICKETS} steps, with those that were removed");
            violations.push(Violation::new(ViolationCode::TooManyNodes, &[], message));
        }
        Ok((steps, violations))
    }

    /// Gives the orchestration the steps of `graph`. `changes` are what [`Self::weigh`] has found.
    pub(super) fn reshape(
        &mut self,
        id: OrchestrationId,
        graph: &PlanGraph,
        changes: &[AmendedStep],
    ) -> Decided<()> {
        let (old, steps) = (self.tickets_by_key(id)?, graph.compile());
        let changes: HashMap<_, _> = changes.iter().map(|step| (&step.change.key, step)).collect();
        for (name, (key, _)) in &old {
            if changes.get(name).is_some_and(|step| step.effect == StepEffect::Removed) {
                self.call_off_work(*key)?;
                self.place_ticket(*key, TicketState::Removed)?;
                let removed = self.tickets.edit(*key)?;
                (removed.dependencies, removed.dependents) = Default::default();
            }
        }

        let mut keys = Vec::new();
        let mut edges = Vec::new();
        let mut sent_back = Vec::new();
        for step in steps {
            edges.push(step.dependencies);
            let Some((key, _)) = old.get(&step.key) else {
                keys.push(self.add_ticket(
                    id,
                    step.key,
                    TicketKind::Step(Box::new(Step::new(step.spec))),
                )?);
                continue;
            };
            keys.push(*key);
            if let Some(change) = changes.get(&step.key) {
                self.tickets.edit(*key)?.step_mut()?.spec = Arc::new(step.spec);
                sent_back.extend(self.take_in(*key, change)?.then_some(*key));
            }
        }
        self.rewire(&keys, &edges, graph.running_order(), &sent_back)
    }

    fn effect_on(&self, ticket: &Ticket, fields: &[String]) -> Decided<StepEffect> {
        let step = ticket.step()?;
        let Some(run) = step.run_id.map(|id| self.run(id)).transpose()? else {
            return Ok(StepEffect::Runs);
        };
        let is_at_work = run.end().is_none() || ticket.state == TicketState::InReview;
        let has_new_check = fields.iter().any(|field| field.starts_with("check"));
        // A step that a person has already sent back to its agent goes there, whatever changes.
        let awaits_check = ticket.state == TicketState::Failed || step.next_try.amended.is_some();
        Ok(match extent_of(fields).max(step.next_try.amended) {
            Some(Amended::Task | Amended::Dependencies) => StepEffect::Restarts,
            None if is_at_work => StepEffect::GoesOn,
            Some(Amended::Check) if is_at_work => StepEffect::Rechecks,
            Some(Amended::Check)
                if has_new_check && awaits_check && run.has_finished_its_work() =>
            {
                StepEffect::Rechecks
            }
            Some(Amended::Check) | None => StepEffect::Restarts,
        })
    }

    /// Acts on a change to one step. Says whether it must now wait for its dependencies again. One
    /// that still has a run goes back to that when the run ends.
    fn take_in(
        &mut self,
        key: TicketKey,
        AmendedStep { change, effect }: &AmendedStep,
    ) -> Decided<bool> {
        let is_in_review = self.ticket(key)?.state == TicketState::InReview;
        let extent = match effect {
            StepEffect::Runs | StepEffect::Removed => return Ok(true),
            StepEffect::GoesOn => {
                if is_in_review && !self.ticket(key)?.step()?.spec.needs_review {
                    self.withdraw_review(key)?;
                    self.place_ticket(key, TicketState::Done)?;
                }
                return Ok(false);
            }
            // An outdated check may hang, and its failure must not reach the agent.
            StepEffect::Rechecks if is_in_review || self.is_checking(key)? => {
                self.call_off_work(key)?;
                Some(Amended::Check)
            }
            StepEffect::Rechecks => Some(Amended::Check),
            StepEffect::Restarts => {
                self.call_off_work(key)?;
                extent_of(&change.fields).max(Some(Amended::Task))
            }
        };
        let step = self.tickets.edit(key)?.step_mut()?;
        step.next_try.amended = step.next_try.amended.max(extent);
        step.run_id.map_or(Ok(true), |run| Ok(self.run(run)?.end().is_some()))
    }

    fn is_checking(&self, key: TicketKey) -> Decided<bool> {
        let run = self.ticket(key)?.step()?.run_id.map(|id| self.run(id)).transpose()?;
        Ok(run
            .is_some_and(|run| run.data.is_checking && matches!(run.state(), RunState::Running(_))))
    }

    /// Stops whatever is being done or asked for a step.
    fn call_off_work(&mut self, key: TicketKey) -> Decided<()> {
        self.withdraw_review(key)?;
        self.drop_evidence(key)?;
        self.tickets.edit(key)?.step_mut()?.next_try.is_interrupted = true;
        self.ticket(key)?.step()?.run_id.map_or(Ok(()), |run| self.stop_with_owner(run))
    }

    /// Sets every ticket's edges and counters anew. `edges` and `order` hold positions in `keys`.
    fn rewire(
        &mut self,
        keys: &[TicketKey],
        edges: &[Vec<i32>],
        order: impl Iterator<Item = usize>,
        sent_back: &[TicketKey],
    ) -> Decided<()> {
        let mut dependents = vec![Vec::new(); keys.len()];
        for (key, dependencies) in keys.iter().zip(edges) {
            dependencies.iter().for_each(|on| dependents[*on as usize].push(key.position));
        }
        for at in order {
            let (key, before) = (keys[at], edges[at].iter().map(|on| keys[*on as usize]));
            let states = before.clone().map(|on| Ok(self.ticket(on)?.state));
            let states = states.collect::<Decided<Vec<_>>>()?;
            let unmet = states.iter().filter(|state| !state.is_met()).count() as i32;
            let blockers = states.iter().filter(|state| state.blocks()).count() as i32;

            let ticket = self.tickets.edit(key)?;
            ticket.dependencies = before.map(|on| on.position).collect();
            ticket.dependents = std::mem::take(&mut dependents[at]);
            (ticket.unmet, ticket.blockers) = (unmet, blockers);
            if ticket.state.follows_dependencies() || sent_back.contains(&key) {
                self.place_ticket(key, TicketState::waiting(unmet, blockers))?;
            }
        }
        Ok(())
    }

    fn tickets_by_key(&self, id: OrchestrationId) -> Decided<TicketsByKey> {
        let present = self.all_tickets(id)?.into_iter();
        Ok(present.map(|(key, ticket)| (ticket.key.clone(), (key, ticket))).collect())
    }

    fn add_ticket(
        &mut self,
        id: OrchestrationId,
        name: String,
        kind: TicketKind,
    ) -> Result<TicketKey, Problem> {
        let tally = &mut self.orchestrations.edit(id)?.tally;
        let key = TicketKey { orchestration: id, position: tally.total };
        tally.total += 1;
        let (dependencies, dependents, unmet, blockers) = Default::default();
        let state = TicketState::Pending;
        self.tickets
            .add(key, Ticket { key: name, kind, dependencies, dependents, state, unmet, blockers });
        Ok(key)
    }
}

type TicketsByKey = BTreeMap<String, (TicketKey, Arc<Ticket>)>;

/// None if only `review` differs, which takes effect when the step's work is finished.
fn extent_of(fields: &[String]) -> Option<Amended> {
    let extents = fields.iter().map(|field| match &**field {
        "review" => None,
        "check" | "checkNetwork" | "paths" => Some(Amended::Check),
        "dependsOn" => Some(Amended::Dependencies),
        _ => Some(Amended::Task),
    });
    extents.max().flatten()
}
