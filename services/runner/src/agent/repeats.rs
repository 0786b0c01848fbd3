//! Noticing a model that goes round in circles: the same calls, or a short cycle of them, with the same results.

use std::hash::{DefaultHasher, Hash, Hasher};

use naqsha_protocol::transcript::{Call, CallResult};

/// The most replies in one cycle.
const LONGEST_CYCLE: usize = 4;
/// The model is told when a cycle has come this often in a row, and its run fails at twice that.
pub const TOLD_AT: usize = 4;
pub const STOPPED_AT: usize = 2 * TOLD_AT;
pub const WARNING: &str = "[You keep making the same calls, and getting the same results. Doing so again will not \
    help, and will end this run. Try another way, or say what stands in your way.]";

#[derive(Default)]
pub struct Repeats {
    /// A digest of the calls and results of each reply.
    rounds: Vec<u64>,
    round: DefaultHasher,
}

impl Repeats {
    /// `is_last` says that all of its reply's calls are answered now.
    pub fn hear(&mut self, call: &Call, result: &CallResult, is_last: bool) {
        (&call.name, &call.arguments, &result.output).hash(&mut self.round);
        if is_last {
            self.rounds.push(std::mem::take(&mut self.round).finish());
        }
    }

    /// How often in a row the latest cycle has come.
    pub fn count(&self) -> usize {
        let times = |length| {
            let cycles = || self.rounds.rchunks_exact(length);
            cycles().take_while(|cycle| Some(*cycle) == cycles().next()).count()
        };
        (1..=LONGEST_CYCLE).map(times).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a reply.
    fn count(rounds: &str) -> usize {
        Repeats { rounds: rounds.bytes().map(u64::from).collect(), ..Repeats::default() }.count()
    }

    #[test]
    fn only_the_latest_cycle_counts_and_any_change_ends_it() {
        assert_eq!(
            ["", "xaaa", "xababab", "abcdabcd", "aaab", "abacada"].map(count),
            [0, 3, 3, 2, 1, 1]
        );
    }
}
