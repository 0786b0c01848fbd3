//! Moving the tickets of an orchestration, whether a plan or a pipeline owns it.

use std::{collections::BTreeMap, sync::Arc};

use naqsha_protocol::{
    event::Event,
    id::OrchestrationId,
    problem::{Code, Problem},
};

use super::{
    records::{
        Orchestration, Owner, Phase, Ripple, Tally, Ticket, TicketKey, TicketKind, TicketState,
    },
    state::{Decided, Need, State},
};

/// How many tickets are loaded along with a dependent that is missing.
const READ_AHEAD: i32 = 32;

impl State {
    /// Adds a graph of tickets. Each is given as its key, the positions of its dependencies, and its kind.
    pub(super) fn add_orchestration(
        &mut self,
        owner: Owner,
        graph: Vec<(String, Vec<i32>, TicketKind)>,
    ) {
        let mut dependents = vec![Vec::new(); graph.len()];
        for (position, (_, dependencies, _)) in (0..).zip(&graph) {
            dependencies.iter().for_each(|on| dependents[*on as usize].push(position));
        }
        let (id, mut tally) =
            (self.new_id(), Tally { total: graph.len() as i32, ..Tally::default() });
        for (position, ((key, dependencies, kind), dependents)) in
            (0..).zip(graph.into_iter().zip(dependents))
        {
            let unmet = dependencies.len() as i32;
            let state = TicketState::waiting(unmet, 0);
            tally.ready += i32::from(state == TicketState::Ready);
            let ticket = Ticket { key, kind, dependencies, dependents, state, unmet, blockers: 0 };
            self.tickets.add(TicketKey { orchestration: id, position }, ticket);
        }
        let (trace, phase) = (self.trace.clone(), Phase::Stepping);
        self.orchestrations
            .add(id, Orchestration { id, owner, trace, phase, ended_at: None, tally });
    }

    /// Moves a ticket, and then, wave by wave, all those that this concerns.
    pub(super) fn move_ticket(&mut self, key: TicketKey, state: TicketState) -> Decided<()> {
        let mut wave = BTreeMap::new();
        self.enter(key, state, &mut wave)?;
        if wave.keys().any(|position| self.tickets.get(key.sibling(*position)).is_none()) {
            // Plans are mostly written in the order in which they run, so the next tickets are needed soon.
            let total = self.orchestration(key.orchestration)?.tally.total;
            let positions =
                wave.keys().copied().chain(key.position..total.min(key.position + READ_AHEAD));
            self.require(positions.map(|position| Need::Ticket(key.sibling(position))))?;
        }
        while !wave.is_empty() {
            // A failure can spread through a whole graph, which is cheaper to load at once.
            if wave.keys().any(|position| self.tickets.get(key.sibling(*position)).is_none()) {
                self.require([Need::AllTickets(key.orchestration)])?;
            }
            for (position, Ripple { unmet, blockers }) in std::mem::take(&mut wave) {
                let dependent = self.tickets.edit(key.sibling(position))?;
                dependent.unmet += unmet;
                dependent.blockers += blockers;
                let state = TicketState::waiting(dependent.unmet, dependent.blockers);
                // One whose dependencies an amendment has changed may still have a run, which is being stopped.
                if state != dependent.state && dependent.state.follows_dependencies() {
                    self.enter(key.sibling(position), state, &mut wave)?;
                }
            }
        }
        let orchestration = self.orchestration(key.orchestration)?;
        if !orchestration.tally.is_settled() && orchestration.phase != Phase::Stepping {
            self.enter_phase(key.orchestration, Phase::Stepping)?;
        }
        Ok(())
    }

    /// Moves one ticket, for a caller that works out all the others itself.
    pub(super) fn place_ticket(&mut self, key: TicketKey, state: TicketState) -> Decided<()> {
        self.enter(key, state, &mut BTreeMap::new())
    }

    /// Cancels every ticket that has not settled, and the orchestration with them.
    pub(super) fn cancel_tickets(&mut self, id: OrchestrationId) -> Decided<()> {
        for (key, ticket) in self.all_tickets(id)? {
            if ticket.state == TicketState::InReview {
                self.withdraw_review(key)?;
            }
            if !ticket.state.shown().is_settled() {
                self.move_ticket(key, TicketState::Cancelled)?;
            }
        }
        self.enter_phase(id, Phase::Cancelled)
    }

    pub(super) fn enter_phase(&mut self, id: OrchestrationId, phase: Phase) -> Decided<()> {
        if let Owner::Pipeline(run) = self.orchestration(id)?.owner {
            self.tell_of_pipeline(run, phase)?;
        }
        let now = self.now();
        Ok(self.orchestrations.edit(id)?.enter(phase, now)?)
    }

    /// The ticket with this key, which must have failed.
    pub(super) fn failed_ticket(&self, id: OrchestrationId, key: &str) -> Decided<TicketKey> {
        match self.all_tickets(id)?.into_iter().find(|(_, ticket)| ticket.key == key) {
            Some((found, ticket)) if ticket.state == TicketState::Failed => Ok(found),
            Some(_) => {
                let detail =
                    format!("step {key} has not failed, so it cannot be retried or skipped");
                Err(Code::WrongState.because(detail).into())
            }
            None => Err(Problem::not_found(format_args!("step {key}")).into()),
        }
    }

    /// In the order in which they were added, without those that have been removed.
    pub(super) fn all_tickets(
        &self,
        id: OrchestrationId,
    ) -> Decided<Vec<(TicketKey, Arc<Ticket>)>> {
        self.require([Need::AllTickets(id)])?;
        let present =
            self.loaded_tickets(id).filter(|(_, ticket)| ticket.state != TicketState::Removed);
        Ok(present.map(|(key, ticket)| (key, ticket.clone())).collect())
    }

    pub(super) fn loaded_tickets(
        &self,
        orchestration: OrchestrationId,
    ) -> impl Iterator<Item = (TicketKey, &Arc<Ticket>)> {
        let first = TicketKey { orchestration, position: 0 };
        self.tickets.range(first..=first.sibling(i32::MAX))
    }

    /// Changes one ticket's state, adds to `wave` what its dependents must take in, and shows the change
    /// in a plan's conversation.
    fn enter(
        &mut self,
        key: TicketKey,
        state: TicketState,
        wave: &mut BTreeMap<i32, Ripple>,
    ) -> Decided<()> {
        let was_shown = self.ticket(key)?.state.shown();
        self.orchestration(key.orchestration)?;
        let orchestration = self.orchestrations.edit(key.orchestration)?;
        let ticket = self.tickets.edit(key)?;
        let ripple = ticket.enter(state, &mut orchestration.tally)?;
        for dependent in ticket.dependents.iter().filter(|_| ripple != Ripple::default()) {
            let sum = wave.entry(*dependent).or_default();
            sum.unmet += ripple.unmet;
            sum.blockers += ripple.blockers;
        }
        if let Owner::Plan(terms) = &orchestration.owner
            && state.shown() != was_shown
        {
            let (space, progress) = (terms.space_id, orchestration.tally.progress());
            let (plan_id, key) = (terms.plan_id, ticket.key.clone());
            self.log(space, Event::StepChanged { plan_id, key, state: state.shown(), progress });
        }
        Ok(())
    }
}
