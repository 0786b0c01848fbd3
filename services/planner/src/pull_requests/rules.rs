//! What Naqsha remembers of a pull request, what its CI and a conflict lead to, and when it is looked at again.

use std::{collections::BTreeSet, time::Duration};

use naqsha_forge::{Ci, Thread};
use naqsha_protocol::{api::forges::Cause, id::RunId};
use serde::{Deserialize, Serialize};

use crate::jobs::{LONGEST_PAUSE, SHORTEST_PAUSE};

pub const MAX_CI_TRIES: u32 = 3;
/// If nothing has reported on a commit by then, the repository is taken to have no CI for it.
const TIME_FOR_CI_TO_START: Duration = Duration::from_secs(300);
/// How long a failure waits for the checks that still run, so that one try sees all that is wrong.
const TIME_FOR_OTHER_CHECKS: Duration = Duration::from_secs(600);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The comments that a round has had, or that ask for none.
    pub heard: BTreeSet<String>,
    /// The pull request's version when none was left over.
    pub heard_at: String,
    pub round: Option<UnderWay>,
    /// Comments that are still to be posted.
    pub unsent: Vec<Unsent>,
    /// The rounds on failed CI, since it last passed and a person then asked for more.
    pub ci_tries: u32,
    /// The last commit whose failed CI has had a round, and the last whose conflict has.
    pub mended: String,
    pub updated: String,
    /// What has been left to people, and at which commit.
    pub stuck: Option<Stuck>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UnderWay {
    /// It is None only until the round is stored.
    pub run_id: Option<RunId>,
    pub cause: Cause,
    /// Those that it answers, in the order of their numbers.
    pub threads: Vec<Thread>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unsent {
    /// By this it is found on the forge, if an earlier try has posted it.
    pub id: String,
    pub thread: Thread,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stuck {
    pub cause: Cause,
    pub commit: String,
    pub why: String,
}

/// What a commit's checks come to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Pending,
    Failed,
}

pub fn verdict(checks: &[Ci], unchanged_for: Duration) -> Verdict {
    match checks.iter().max().unwrap_or(&Ci::Absent) {
        Ci::Passed => Verdict::Passed,
        Ci::Absent if unchanged_for >= TIME_FOR_CI_TO_START => Verdict::Passed,
        Ci::Failed if unchanged_for >= TIME_FOR_OTHER_CHECKS || !checks.contains(&Ci::Running) => {
            Verdict::Failed
        }
        Ci::Absent | Ci::Undecided | Ci::Running | Ci::Failed => Verdict::Pending,
    }
}

/// A forge's list shows every change but a result of CI, so only a pull request that waits for something
/// needs looking at often. The longer nothing happens to it, the less often that is.
pub fn pause(is_waiting: bool, unchanged_for: Duration) -> Duration {
    if is_waiting {
        (unchanged_for / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    } else {
        LONGEST_PAUSE
    }
}

impl Progress {
    /// CI stays with people until it passes, and anything else until the branch moves.
    pub fn forget_what_is_put_right(&mut self, commit: &str, ci: Verdict) {
        self.stuck.take_if(|stuck| {
            if stuck.cause == Cause::FailedCi {
                ci == Verdict::Passed
            } else {
                stuck.commit != commit
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::{Ci::*, *};

    #[test]
    fn no_ci_passes_after_a_while_and_a_failure_waits_a_while_for_the_other_checks() {
        let now_and_later =
            |checks: &[Ci]| [SHORTEST_PAUSE, LONGEST_PAUSE].map(|age| verdict(checks, age));
        assert_eq!(now_and_later(&[Passed, Absent]), [Verdict::Passed; 2]);
        assert_eq!(now_and_later(&[]), [Verdict::Pending, Verdict::Passed]);
        assert_eq!(now_and_later(&[Passed, Undecided]), [Verdict::Pending; 2]);
        assert_eq!(now_and_later(&[Undecided, Failed]), [Verdict::Failed; 2]);
        assert_eq!(now_and_later(&[Running, Failed]), [Verdict::Pending, Verdict::Failed]);
    }
}
