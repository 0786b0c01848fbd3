//! Deciding a batch of inputs together. One that is refused leaves no trace, and does not fail the others.

use std::collections::BTreeMap;

use naqsha_protocol::problem::Problem;

use super::state::{Decided, Need, State, Undecided};

/// The result of a batch: the state after it, with all its changes marked, and a reply for each input.
pub struct Decision<Reply> {
    pub state: State,
    pub replies: Vec<Result<Reply, Problem>>,
}

/// Runs `transition` for each of `count` inputs in order, and then the scheduler, so that no transition
/// can forget to fill a place that it has freed.
pub fn decide<Reply>(
    loaded: &State,
    count: usize,
    transition: impl Fn(&mut State, usize) -> Decided<Reply>,
) -> Decided<Decision<Reply>> {
    let mut refusals: BTreeMap<usize, Problem> = BTreeMap::new();
    'again: loop {
        let (mut state, mut replies, mut missing) = (loaded.clone(), Vec::new(), Vec::new());
        for input in 0..count {
            if let Some(problem) = refusals.get(&input) {
                replies.push(Err(problem.clone()));
                continue;
            }
            match transition(&mut state, input) {
                Ok(reply) => replies.push(Ok(reply)),
                Err(Undecided::Missing(needs)) => missing.extend(needs),
                Err(Undecided::Refused(problem)) if missing.is_empty() => {
                    refusals.insert(input, problem);
                    continue 'again;
                }
                // It has seen an earlier input that stopped half way, so its refusal means nothing.
                Err(Undecided::Refused(_)) => {}
            }
        }
        if !missing.is_empty() {
            return Err(Undecided::Missing(missing));
        }
        state.schedule()?;
        state.hand_over()?;
        // Events are numbered on from the end of each space's log.
        state.require(state.changes.events.iter().map(|(space, _)| Need::Space(*space)))?;
        return Ok(Decision { state, replies });
    }
}

impl State {
    /// Runs `step` for each item, and goes on after one that needs more, so that a single load can
    /// fetch what all of them need.
    pub fn for_each<Item>(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        mut step: impl FnMut(&mut Self, Item) -> Decided<()>,
    ) -> Decided<()> {
        let mut missing = Vec::new();
        for item in items {
            match step(self, item) {
                Err(Undecided::Missing(needs)) => missing.extend(needs),
                Err(refusal) if missing.is_empty() => return Err(refusal),
                Ok(()) | Err(Undecided::Refused(_)) => {}
            }
        }
        if missing.is_empty() { Ok(()) } else { Err(Undecided::Missing(missing)) }
    }
}
