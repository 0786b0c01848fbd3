//! Work that is kept as rows, and done outside of any transaction: calls of forges, and notifications.
//!
//! Any replica claims the rows that are due. A job may be repeated after a crash, so each looks before it writes.

use std::time::Duration;

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use naqsha_db::Result;
use naqsha_forge::Error;
use naqsha_protocol::{limit, text::clip};
use tokio::time::{MissedTickBehavior, interval, timeout};

const TICK: Duration = Duration::from_secs(1);
/// How long a row stays with a replica that has gone silent. A visit to a forge takes a little less.
pub const CLAIM: Duration = Duration::from_secs(30);
const LONGEST_VISIT: Duration = Duration::from_secs(25);
pub const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
pub const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
/// That is about a week of tries.
const MAX_FAILURES: i32 = 180;
/// People hear of a fault that may pass by itself only once it has come this often in a row, or will last this long.
const WORTH_TELLING: (i32, Duration) = (6, Duration::from_secs(300));
/// How often a forge is asked what has changed in a repository.
const POLL: Duration = Duration::from_secs(10);
/// Polling one repository then takes at most 300 of GitHub's 5,000 requests an hour, however busy that is.
const POLL_FOR_EACH_COUNTED: Duration = Duration::from_secs(12);

/// Works off one kind of job for ever, with at most `most` under way. `claim` is told how many more fit.
pub async fn work_off<Job: Send, Claiming, Attending>(
    what: &str,
    most: usize,
    claim: impl Fn(i64) -> Claiming,
    attend_to: impl Fn(Job) -> Attending,
) where
    Claiming: Future<Output = Result<Vec<Job>>> + Send,
    Attending: Future<Output = Result<()>> + Send,
{
    let (mut ticks, mut under_way) = (interval(TICK), FuturesUnordered::new());
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let result = tokio::select! {
            Some(result) = under_way.next() => result,
            _ = ticks.tick(), if under_way.len() < most => {
                // The claim is one of the tasks, so that it holds up none that has a lock.
                under_way.push(claim((most - under_way.len()) as i64).left_future());
                continue;
            }
        };
        let claims_nothing = |done: Result<()>| done.map(|()| Vec::new());
        match result {
            Ok(jobs) => under_way.extend(
                jobs.into_iter().map(|job| attend_to(job).map(claims_nothing).right_future()),
            ),
            Err(error) => tracing::warn!(%error, "{what} could not be attended to"),
        }
    }
}

/// Ends a visit to a forge before its claim does.
pub async fn in_time<Found>(
    visit: impl Future<Output = Result<Result<Found, Error>>>,
) -> Result<Result<Found, Error>> {
    let too_slow = Error::Later(Duration::ZERO, "the forge is too slow".to_owned());
    timeout(LONGEST_VISIT, visit).await.unwrap_or(Ok(Err(too_slow)))
}

/// When to poll next, after a poll of which GitHub has counted this many requests.
pub fn pause_after_poll(counted: u32) -> Duration {
    (POLL_FOR_EACH_COUNTED * counted).clamp(POLL, LONGEST_PAUSE)
}

/// What the tries that have failed in a row lead to.
#[derive(Debug, PartialEq, Eq)]
pub struct Setback {
    pub failures: i32,
    /// None once it has been given up.
    pub pause: Option<Duration>,
    /// What people are told.
    pub problem: Option<String>,
}

impl Setback {
    /// `failures` and `problem` are those before this one.
    pub fn after(error: &Error, failures: i32, problem: &Option<String>) -> Self {
        let backoff = SHORTEST_PAUSE
            .saturating_mul(2u32.saturating_pow(failures.unsigned_abs()))
            .min(LONGEST_PAUSE);
        let failures = failures + 1;
        let (pause, told) = match error {
            _ if failures >= MAX_FAILURES => (
                None,
                Some(format!(
                    "{error}. It is tried again only once the repository or a secret is saved"
                )),
            ),
            Error::Later(wait, why) => {
                let is_worth_telling = failures >= WORTH_TELLING.0 || *wait > WORTH_TELLING.1;
                (Some(backoff.max(whole_seconds(*wait))), is_worth_telling.then(|| why.clone()))
            }
            Error::Refused(_, why) => (Some(backoff), Some(why.clone())),
        };
        Self {
            failures,
            pause,
            problem: told.map(|told| clip(&told, limit::NOTE)).or(problem.clone()),
        }
    }

    /// All is well, and the row is next due after this pause, if at all.
    pub fn none(pause: Option<Duration>) -> Self {
        Self { failures: 0, pause: pause.map(whole_seconds), problem: None }
    }
}

/// Postgres takes no nanoseconds.
fn whole_seconds(pause: Duration) -> Duration {
    Duration::from_secs(pause.as_secs_f64().ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tries_back_off_and_end() {
        let away = Error::Later(Duration::from_secs(9), "away".to_owned());
        let after = |failures| {
            let Setback { pause, problem, .. } = Setback::after(&away, failures, &None);
            (pause, problem)
        };
        assert_eq!(after(0), (Some(Duration::from_secs(9)), None));
        assert_eq!(after(100), (Some(LONGEST_PAUSE), Some("away".to_owned())));
        assert!(matches!(after(MAX_FAILURES), (None, Some(_))));
    }
}
