//! When a draft is ready, and when a pull request is looked at again.

use std::time::Duration;

use naqsha_forge::{Ci, Error};

/// If nothing has reported on a commit by then, the repository is taken to have no CI for it.
const TIME_FOR_CI_TO_START: Duration = Duration::from_secs(300);
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
/// That is about a week of tries.
const MAX_FAILURES: i32 = 180;
/// People hear of a fault that may pass by itself only once it has come this often in a row.
const FAILURES_TO_TELL: i32 = 6;

pub fn is_ready(ci: Ci, unchanged_for: Duration) -> bool {
    match ci {
        Ci::Passed => true,
        Ci::Absent => unchanged_for >= TIME_FOR_CI_TO_START,
        Ci::Running | Ci::Failed => false,
    }
}

/// A forge's list shows every change but a result of CI, so only a pull request that waits for one, or for
/// evidence, needs looking at often. The longer nothing happens to it, the less often that is.
pub fn pause(is_waiting: bool, unchanged_for: Duration) -> Duration {
    if is_waiting {
        (unchanged_for / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    } else {
        LONGEST_PAUSE
    }
}

/// When to try again, if at all, and what people are told. `failures` includes this one.
pub fn after_failure(error: &Error, failures: i32) -> (Option<Duration>, Option<String>) {
    let backoff = SHORTEST_PAUSE
        .saturating_mul(2u32.saturating_pow(failures.unsigned_abs() - 1))
        .min(LONGEST_PAUSE);
    match error {
        _ if failures >= MAX_FAILURES => {
            let told =
                format!("{error}. It is tried again only once the repository or a secret is saved");
            (None, Some(told))
        }
        Error::Later(wait, why) => {
            let is_worth_telling = failures >= FAILURES_TO_TELL || *wait > TIME_FOR_CI_TO_START;
            (Some(backoff.max(*wait)), is_worth_telling.then(|| why.clone()))
        }
        Error::Refused(_, why) => (Some(backoff), Some(why.clone())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_with_no_ci_is_ready_after_a_while_and_one_whose_ci_fails_never_is() {
        let hour = Duration::from_secs(3600);
        assert!(is_ready(Ci::Passed, Duration::ZERO) && is_ready(Ci::Absent, hour));
        assert!(
            !is_ready(Ci::Absent, SHORTEST_PAUSE)
                && !is_ready(Ci::Failed, hour)
                && !is_ready(Ci::Running, hour)
        );
    }

    #[test]
    fn tries_back_off_and_end() {
        let away = Error::Later(Duration::from_secs(9), "away".to_owned());
        assert_eq!(after_failure(&away, 1), (Some(Duration::from_secs(9)), None));
        assert_eq!(after_failure(&away, 100), (Some(LONGEST_PAUSE), Some("away".to_owned())));
        assert!(matches!(after_failure(&away, MAX_FAILURES), (None, Some(_))));
    }
}
