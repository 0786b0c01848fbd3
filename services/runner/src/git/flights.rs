//! Reading from a remote without holding a run's slot for long.
//!
//! Each read is a *flight*: a task of the mirror's, which the runs that ask at once share. A run waits a
//! short time for it, and then gives its slot up. The flight goes on, and a later try finds its result.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};
use tokio_util::task::AbortOnDropHandle;

use super::{Error, Mirror};

const PATIENCE: Duration = Duration::from_secs(10);
/// For a remote that was slow or away the last time.
const SHORT_PATIENCE: Duration = Duration::from_secs(2);
/// How long a slow flight's result stands in for the next one's. It outlasts a delayed run's pause.
const LATE_RESULT_LASTS: Duration = Duration::from_secs(150);

#[derive(Default)]
pub(super) struct Flights(Mutex<HashMap<String, Arc<Flight>>>);

struct Flight {
    started: Instant,
    /// When its runs stop waiting.
    deadline: Instant,
    landing: watch::Receiver<Option<Landing>>,
    /// How the flight before it ended, if that was late or found the remote away.
    earlier: Option<Landing>,
    _task: AbortOnDropHandle<()>,
}

#[derive(Clone)]
struct Landing {
    at: Instant,
    result: Result<String, Arc<Error>>,
}

impl Mirror {
    /// Gives the result of a `read` that started after this call did, unless the remote is slow. Reads
    /// with one `key` must be the same.
    pub(super) async fn in_flight<Read>(
        &self,
        key: &str,
        read: impl Fn(Self) -> Read,
    ) -> Result<String, Error>
    where
        Read: Future<Output = Result<String, Error>> + Send + 'static,
    {
        let asked = Instant::now();
        loop {
            let flight = self.shared.flights.join(key, asked, || read(self.clone()));
            let mut landing = flight.landing.clone();
            let landed = timeout_at(flight.deadline, landing.wait_for(Option::is_some)).await;
            match landed.ok().and_then(|landing| landing.ok()?.clone()) {
                Some(landing) if flight.started >= asked || landing.is_away() => {
                    return landing.into_result();
                }
                Some(_) => {}
                None => {
                    let earlier = flight.earlier.clone().filter(|landing| {
                        landing.is_away() || landing.at.elapsed() < LATE_RESULT_LASTS
                    });
                    let slow = format!("the git host of {} is slow to answer", self.remote().name);
                    return earlier.map_or(Err(Error::Away(slow)), Landing::into_result);
                }
            }
        }
    }
}

impl Flights {
    fn join<Read>(&self, key: &str, asked: Instant, read: impl FnOnce() -> Read) -> Arc<Flight>
    where
        Read: Future<Output = Result<String, Error>> + Send + 'static,
    {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_old = |landing: &Landing| landing.at.elapsed() > LATE_RESULT_LASTS;
        all.retain(|_, flight| !flight.landing.borrow().as_ref().is_some_and(is_old));
        let mut earlier = None;
        if let Some(last) = all.get(key) {
            let landing = last.landing.borrow().clone();
            let Some(landing) = landing.filter(|_| last.started < asked) else {
                return last.clone();
            };
            earlier =
                Some(landing).filter(|landing| landing.is_away() || landing.at > last.deadline);
        }
        let ((report, landing), read, started) = (watch::channel(None), read(), Instant::now());
        let _task = AbortOnDropHandle::new(tokio::spawn(async move {
            let result = read.await.map_err(Arc::new);
            report.send_replace(Some(Landing { at: Instant::now(), result }));
        }));
        let deadline = started + if earlier.is_some() { SHORT_PATIENCE } else { PATIENCE };
        let flight = Arc::new(Flight { started, deadline, landing, earlier, _task });
        all.insert(key.to_owned(), flight.clone());
        flight
    }
}

impl Landing {
    fn is_away(&self) -> bool {
        self.result.as_ref().is_err_and(|error| matches!(**error, Error::Away(_)))
    }

    fn into_result(self) -> Result<String, Error> {
        self.result.map_err(|error| match &*error {
            Error::Away(why) => Error::Away(why.clone()),
            Error::Disk(error) => std::io::Error::new(error.kind(), error.to_string()).into(),
            other => Error::Git(other.to_string()),
        })
    }
}
