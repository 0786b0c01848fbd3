//! What one runner knows of a model's server. While that is away, one call at a time is let through to
//! find the recovery, at growing intervals, and all the others wait.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use crate::{Error, Fault};

/// After this many failures in a row, of any runs, the server counts as away.
const FAILURES: u32 = 3;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// The longest `retry-after` that is obeyed in one go.
const LONGEST_ASKED: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    has_ever_answered: bool,
    failures: u32,
    outage: Option<Outage>,
    /// When the server refused a key, and which one that was.
    refusal: Option<(Instant, Option<String>)>,
}

struct Outage {
    since: Instant,
    next_probe: Instant,
    reason: String,
    probe: Weak<()>,
}

/// While it is held during an outage, no other call is let through.
#[derive(Default)]
pub struct Probe(Arc<()>);

impl Health {
    /// Lets a call through, or says why the server is away.
    pub fn admit(&self) -> Result<Probe, String> {
        self.state().admit(Instant::now())
    }

    pub(crate) fn answered(&self) {
        *self.state() = State { has_ever_answered: true, ..State::default() };
    }

    /// `key` is the one that the call was made with. Gives the error back, as it is to be treated.
    pub(crate) fn failed(&self, error: Error, key: Option<String>) -> Error {
        self.state().failed(error, key, Instant::now())
    }

    pub(crate) fn key_refused_for(&self, key: impl FnOnce() -> Option<String>) -> Option<Duration> {
        let (at, refused) = self.state().refusal.clone()?;
        (refused == key()).then(|| at.elapsed())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn admit(&mut self, now: Instant) -> Result<Probe, String> {
        let probe = Probe::default();
        if let Some(outage) = &mut self.outage {
            if now < outage.next_probe || outage.probe.strong_count() > 0 {
                return Err(outage.reason.clone());
            }
            outage.probe = Arc::downgrade(&probe.0);
        }
        Ok(probe)
    }

    fn failed(&mut self, mut error: Error, key: Option<String>, now: Instant) -> Error {
        match error.fault {
            // A token service has outages too, and a key's file may be in the middle of being replaced.
            Fault::NoCredential if self.has_ever_answered => error.fault = Fault::Passing,
            Fault::NoCredential => error.fault = Fault::KeyRefused,
            _ => {}
        }
        match error.fault {
            Fault::Passing | Fault::Silence => self.failures += 1,
            Fault::KeyRefused | Fault::NoCredential => {
                (self.refusal, self.outage) = (Some((now, key)), None);
                return error;
            }
            Fault::Overflow | Fault::Refusal | Fault::Permanent => {
                (self.failures, self.outage, self.refusal) = (0, None, None);
                return error;
            }
        }
        let asked = error.retry_after.unwrap_or_default().min(LONGEST_ASKED);
        if self.failures >= FAILURES || error.fault == Fault::Silence || asked > SHORTEST_PAUSE {
            let (since, probe) =
                self.outage.take().map_or((now, Weak::new()), |old| (old.since, old.probe));
            let pause = ((now - since) / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE).max(asked);
            let (next_probe, reason) = (now + pause, error.to_string());
            self.outage = Some(Outage { since, next_probe, reason, probe });
        }
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which calls get through to a server that fails them all, if one is offered each second.
    fn calls_within(seconds: u64, error: impl Fn() -> Error) -> Vec<u64> {
        let (start, mut state) = (Instant::now(), State::default());
        let gets_through = |second: &u64| {
            let now = start + Duration::from_secs(*second);
            state.admit(now).map(|_probe| state.failed(error(), None, now)).is_ok()
        };
        (0..seconds).filter(gets_through).collect()
    }

    #[test]
    fn a_five_minute_outage_gets_a_few_probes_and_none_is_far_from_the_last() {
        let calls = calls_within(300, || Error::new(Fault::Passing, "busy"));
        assert!(calls.len() <= 30, "{calls:?}");
        assert_eq!(calls.windows(2).map(|pair| pair[1] - pair[0]).max(), Some(30));
    }

    #[test]
    fn a_pause_that_the_server_asks_for_holds_for_every_run() {
        let limited = || {
            let mut error = Error::new(Fault::Passing, "slow down");
            error.retry_after = Some(Duration::from_secs(40));
            error
        };
        assert_eq!(calls_within(100, limited), [0, 40, 80]);
    }

    #[test]
    fn only_one_probe_is_out_at_a_time() {
        let (start, mut state) = (Instant::now(), State::default());
        state.failed(Error::new(Fault::Silence, "silent"), None, start);
        let later = start + LONGEST_PAUSE;
        let probe = state.admit(later);
        assert!(probe.is_ok() && state.admit(later).is_err());
        drop(probe);
        assert!(state.admit(later).is_ok());
    }
}
