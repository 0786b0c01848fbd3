//! How much one person may ask of one replica. The operator's own token has no quota.

use std::{
    collections::HashMap,
    num::NonZeroU32,
    sync::{Arc, Mutex, PoisonError},
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use naqsha_protocol::{
    access::Caller,
    id::UserId,
    problem::{Code, Problem},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// How many seconds' worth of requests may come at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).expect("it is not zero");
const MAX_STREAMS: usize = 256;

/// Counts each person's requests and open streams. Entries are never removed, but there is at most
/// one for each user.
pub struct Quotas {
    rate: NonZeroU32,
    requests: DefaultKeyedRateLimiter<UserId>,
    streams: Mutex<HashMap<UserId, Arc<Semaphore>>>,
}

impl Quotas {
    pub fn new(rate: NonZeroU32) -> Self {
        Self { rate, requests: RateLimiter::keyed(per_second(rate)), streams: Mutex::default() }
    }

    pub fn count_request(&self, caller: &Caller) -> Result<(), Problem> {
        if is_exempt(caller) || self.requests.check_key(&caller.user_id).is_ok() {
            return Ok(());
        }
        Err(Code::RateLimited
            .because(format_args!("one person may send {} requests a second", self.rate)))
    }

    /// Counts a new stream against the caller's limit, until the returned permit is dropped.
    pub fn count_stream(&self, caller: &Caller) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        if is_exempt(caller) {
            return Ok(None);
        }
        let mut streams = self.streams.lock().unwrap_or_else(PoisonError::into_inner);
        let places =
            streams.entry(caller.user_id).or_insert_with(|| Semaphore::new(MAX_STREAMS).into());
        places.clone().try_acquire_owned().map(Some).map_err(|_| {
            Code::RateLimited
                .because(format_args!("one person may have {MAX_STREAMS} streams open"))
        })
    }
}

pub fn per_second(rate: NonZeroU32) -> Quota {
    Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS))
}

fn is_exempt(caller: &Caller) -> bool {
    caller.user_id == UserId::OPERATOR && caller.server_admin
}
