//! Starts ready tickets, as far as the caps allow: a plan's as runs, and a pipeline's as nodes.

use std::collections::BTreeMap;

use naqsha_protocol::{id::OrchestrationId, problem::Code};

use super::{
    records::{Owner, Phase, TicketKey, TicketState},
    state::{Decided, Demand, Need, State},
};

/// Each round may need loads, and each load runs the decision again. So a long backlog of nodes that end
/// at once is worked off in several decisions.
const MAX_ROUNDS: usize = 8;

impl State {
    /// Has the scheduler run even if no ticket moves, as after a change of the caps.
    pub fn reschedule(&mut self) -> Decided<()> {
        self.changes.is_rescheduled = true;
        Ok(())
    }

    /// Fills the workspace's free places. It runs at the end of every decision.
    pub(super) fn schedule(&mut self) -> Decided<()> {
        let may_have_room = self.orchestrations.has_changed() || self.changes.is_rescheduled;
        if !may_have_room || self.settings().is_paused() {
            return Ok(());
        }
        self.require([Need::Demand])?;
        // A node that is done at once, or waits, leaves its place free, so this goes round again.
        for _ in 0..MAX_ROUNDS {
            let settings = self.settings();
            let (most, most_for_one) =
                (settings.max_parallel_steps, settings.max_parallel_steps_per_plan);
            let places = share_places(&self.demand(), most, most_for_one);
            if places.is_empty() {
                return Ok(());
            }
            let tickets = self.tickets_for(&places)?;
            self.for_each(tickets, Self::release)?;
        }
        self.changes.has_more_to_schedule = true;
        Ok(())
    }

    /// The stored demand, brought up to date with this decision.
    pub(super) fn demand(&self) -> BTreeMap<OrchestrationId, Demand> {
        let mut demand = self.facts.demand.clone();
        for orchestration in self.orchestrations.values() {
            let (id, tally) = (orchestration.id, orchestration.tally);
            match orchestration.phase {
                Phase::Stepping => {
                    demand.insert(id, Demand { ready: tally.ready, released: tally.released })
                }
                _ => demand.remove(&id),
            };
        }
        demand
    }

    /// For each place, the next ready ticket of the orchestration that gets it.
    fn tickets_for(&mut self, places: &[OrchestrationId]) -> Decided<Vec<TicketKey>> {
        let mut counts = BTreeMap::<OrchestrationId, i32>::new();
        places.iter().for_each(|id| *counts.entry(*id).or_default() += 1);
        let mut ready = BTreeMap::new();
        self.for_each(counts, |state, (id, count)| {
            ready.insert(id, state.first_ready(id, count)?.into_iter());
            Ok(())
        })?;
        Ok(places.iter().filter_map(|id| ready.get_mut(id)?.next()).collect())
    }

    fn first_ready(&self, id: OrchestrationId, count: i32) -> Decided<Vec<TicketKey>> {
        let ready =
            self.loaded_tickets(id).filter(|(_, ticket)| ticket.state == TicketState::Ready);
        let ready = Vec::from_iter(ready.map(|(key, _)| key));
        let has_all =
            self.orchestrations.get(id).is_some_and(|one| one.tally.ready == ready.len() as i32);
        if !has_all {
            // Some of the first stored ones may have been moved by this decision already.
            let moved =
                self.tickets.edited().iter().filter(|(key, _)| key.orchestration == id).count();
            self.require([Need::Orchestration(id), Need::ReadyTickets(id, count + moved as i32)])?;
        }
        match ready.get(..count as usize) {
            Some(first) => Ok(first.to_vec()),
            None => {
                let detail = format!("{id} has fewer ready tickets than it has counted");
                Err(Code::Internal.because(detail).into())
            }
        }
    }

    fn release(&mut self, key: TicketKey) -> Decided<()> {
        self.move_ticket(key, TicketState::Released)?;
        match self.orchestration(key.orchestration)?.owner {
            Owner::Plan(_) => self.start_step(key),
            Owner::Pipeline(run) => self.start_node(run, key),
        }
    }
}

/// Says who gets each free place, in order. The orchestration with the fewest tickets out gets the next
/// one, so that a wide plan cannot starve a small one.
fn share_places(
    demand: &BTreeMap<OrchestrationId, Demand>,
    most: i32,
    most_for_one: i32,
) -> Vec<OrchestrationId> {
    let free = (most - demand.values().map(|one| one.released).sum::<i32>()).max(0);
    let mut bids = Vec::new();
    for (id, Demand { ready, released }) in demand {
        let wanted = free.min(*ready).min(most_for_one - released);
        bids.extend((1..=wanted).map(|place| (released + place, *id)));
    }
    bids.sort();
    bids.into_iter().take(free as usize).map(|(_, id)| id).collect()
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    /// Each orchestration is given as its ready and its released tickets, and is named by its index.
    #[track_caller]
    fn check(demand: &[(i32, i32)], caps: (i32, i32), expected: &[u128]) {
        let id = |index| OrchestrationId::from(Uuid::from_u128(index));
        let demand =
            (0..).zip(demand).map(|(n, &(ready, released))| (id(n), Demand { ready, released }));
        let places = share_places(&demand.collect(), caps.0, caps.1);
        assert_eq!(places, Vec::from_iter(expected.iter().copied().map(id)));
    }

    #[test]
    fn the_plan_with_the_fewest_steps_out_gets_the_next_place() {
        check(&[(9, 2), (9, 0)], (6, 9), &[1, 1, 0, 1]);
    }

    #[test]
    fn no_cap_is_passed_and_a_lowered_one_takes_nothing_back() {
        check(&[(9, 1), (1, 0)], (9, 2), &[1, 0]);
        check(&[(9, 5)], (3, 9), &[]);
        check(&[(9, 5), (1, 0)], (9, 3), &[1]);
    }
}
