//! The rules of tickets. Each counts the dependencies that it still waits for, so a change spreads
//! in waves to those that it touches, and never loads a whole plan.

use std::collections::BTreeMap;

use naqsha_protocol::api::plans::NodeState;

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum State {
    Pending,
    /// Waits only for a place under the caps.
    Ready,
    /// Has a run, and holds a place under the caps.
    Released,
    /// Its run waits, and has given its place up.
    Parked,
    Done,
    Failed,
    Blocked,
    Skipped,
    Cancelled,
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Ticket {
    pub position: i32,
    pub key: String,
    pub dependents: Vec<i32>,
    pub state: State,
    pub unmet: i32,
    pub blockers: i32,
}

/// How many of an orchestration's tickets are in each kind of state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct Tally {
    pub total: i32,
    pub ready: i32,
    pub settled: i32,
    pub failed: i32,
    pub released: i32,
}

/// The changes that tickets have not heard of yet, by position.
pub type Wave = BTreeMap<i32, Change>;

#[derive(Debug, Clone, Copy, Default)]
pub struct Change {
    unmet: i32,
    blockers: i32,
}

impl State {
    /// The state of a ticket that has not been released.
    pub fn waiting(unmet: i32, blockers: i32) -> Self {
        match (unmet, blockers) {
            (0, _) => Self::Ready,
            (_, 0) => Self::Pending,
            _ => Self::Blocked,
        }
    }

    pub fn shown(self) -> NodeState {
        match self {
            Self::Pending => NodeState::Pending,
            Self::Ready | Self::Released => NodeState::Queued,
            Self::Parked => NodeState::Waiting,
            Self::Done => NodeState::Done,
            Self::Failed => NodeState::Failed,
            Self::Blocked => NodeState::Blocked,
            Self::Skipped => NodeState::Skipped,
            Self::Cancelled => NodeState::Cancelled,
        }
    }

    fn is_met(self) -> bool {
        matches!(self, Self::Done | Self::Skipped)
    }

    fn is_blocking(self) -> bool {
        matches!(self, Self::Failed | Self::Blocked)
    }
}

impl Ticket {
    /// Changes state, counts that in `tally`, and adds to `wave` what the dependents must hear.
    pub fn enter(&mut self, new: State, tally: &mut Tally, wave: &mut Wave) {
        let old = std::mem::replace(&mut self.state, new);
        let gain = |is: fn(State) -> bool| i32::from(is(new)) - i32::from(is(old));
        tally.settled += gain(|state| state.shown().is_settled());
        tally.ready += gain(|state| state == State::Ready);
        tally.failed += gain(|state| state == State::Failed);
        tally.released += gain(|state| state == State::Released);

        let (met, blocking) = (gain(State::is_met), gain(State::is_blocking));
        if met != 0 || blocking != 0 {
            for dependent in &self.dependents {
                let change = wave.entry(*dependent).or_default();
                change.unmet -= met;
                change.blockers += blocking;
            }
        }
    }

    /// Hears of a change among its dependencies, which it must still be waiting for.
    pub fn hear(&mut self, change: Change, tally: &mut Tally, wave: &mut Wave) {
        self.unmet += change.unmet;
        self.blockers += change.blockers;
        self.enter(State::waiting(self.unmet, self.blockers), tally, wave);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// The store, in memory.
    struct Board {
        dependencies: Vec<Vec<usize>>,
        tickets: Vec<Ticket>,
        tally: Tally,
    }

    impl Board {
        fn new(dependencies: Vec<Vec<usize>>) -> Self {
            let all = 0..dependencies.len();
            let ticket = |n: usize| Ticket {
                position: n as i32,
                key: n.to_string(),
                dependents: (all.clone().filter(|m| dependencies[*m].contains(&n)))
                    .map(|m| m as i32)
                    .collect(),
                state: State::waiting(dependencies[n].len() as i32, 0),
                unmet: dependencies[n].len() as i32,
                blockers: 0,
            };
            let tickets = all.clone().map(ticket).collect();
            let ready = dependencies.iter().filter(|on| on.is_empty()).count() as i32;
            Self {
                tickets,
                tally: Tally { total: all.end as i32, ready, ..Tally::default() },
                dependencies,
            }
        }

        fn set(&mut self, n: usize, state: State) {
            let mut wave = Wave::new();
            self.tickets[n].enter(state, &mut self.tally, &mut wave);
            while !wave.is_empty() {
                for (position, change) in std::mem::take(&mut wave) {
                    self.tickets[position as usize].hear(change, &mut self.tally, &mut wave);
                }
            }
        }

        fn those(&self, states: &[State]) -> Vec<usize> {
            (0..self.tickets.len()).filter(|n| states.contains(&self.tickets[*n].state)).collect()
        }

        fn has_failed_ancestor(&self, n: usize) -> bool {
            let failed = |d: &usize| self.tickets[*d].state == State::Failed;
            self.dependencies[n].iter().any(|d| failed(d) || self.has_failed_ancestor(*d))
        }

        /// Works out from the whole graph what the counters should have led to.
        fn check(&self) {
            use State::*;
            for (n, ticket) in self.tickets.iter().enumerate() {
                let finished = self.those(&[Done, Skipped]);
                let may_start = self.dependencies[n].iter().all(|d| finished.contains(d));
                assert_eq!(!matches!(ticket.state, Pending | Blocked), may_start, "{ticket:?}");
                assert_eq!(ticket.state == Blocked, self.has_failed_ancestor(n), "{ticket:?}");
            }
            let count = |states: &[State]| self.those(states).len() as i32;
            assert_eq!(self.tally.settled, count(&[Done, Failed, Blocked, Skipped]));
            assert_eq!(
                (self.tally.ready, self.tally.failed, self.tally.released),
                (count(&[Ready]), count(&[Failed]), count(&[Released]))
            );
        }
    }

    fn acyclic_graphs() -> impl Strategy<Value = Vec<Vec<usize>>> {
        let edges = prop::collection::vec(prop::bool::weighted(0.3), 10);
        prop::collection::vec(edges, 1..10).prop_map(|rows| {
            let earlier = |(n, row): (usize, &Vec<bool>)| (0..n).filter(|m| row[*m]).collect();
            rows.iter().enumerate().map(earlier).collect()
        })
    }

    #[test]
    fn a_join_waits_for_both_branches() {
        let mut board = Board::new(vec![vec![], vec![], vec![0, 1]]);
        board.set(0, State::Done);
        assert_eq!(board.those(&[State::Ready]), [1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn no_step_starts_early_and_every_plan_settles(
            graph in acyclic_graphs(),
            moves in prop::collection::vec((any::<prop::sample::Index>(), any::<bool>()), 0..60),
        ) {
            let mut board = Board::new(graph);
            for (pick, heads) in moves {
                let movable = board.those(&[State::Ready, State::Released, State::Failed]);
                if movable.is_empty() {
                    break;
                }
                let n = *pick.get(&movable);
                let next = match (board.tickets[n].state, heads) {
                    (State::Ready, _) => State::Released,
                    (State::Released, true) => State::Done,
                    (State::Released, false) => State::Failed,
                    (_, true) => State::Ready,
                    (_, false) => State::Skipped,
                };
                board.set(n, next);
                board.check();
            }
            while let Some(n) = board.those(&[State::Ready, State::Released]).pop() {
                board.set(n, State::Done);
                board.check();
            }
            prop_assert_eq!(board.tally.settled, board.tally.total);
        }
    }
}
