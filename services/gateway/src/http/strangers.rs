//! Keeping requests that have no valid token from crowding out those that have one.
//!
//! Behind an ingress, an address does not say who is calling, so they all share one quota. Past it they
//! get 429, and a credential that has not worked here lately is looked up only a few at a time. So a
//! flood holds few of Postgres's connections, and does not touch anyone who is already at work.

use std::{
    num::NonZeroU32,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    extract::{MatchedPath, Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::Next,
    response::{IntoResponse, Response},
};
use governor::{DefaultDirectRateLimiter, RateLimiter};
use moka::sync::Cache;
use naqsha_protocol::problem::Code;
use tokio::sync::Semaphore;

use super::{cookies, quotas::per_second, refusal::Refusal, request::header};
use crate::secret::{Hash, hash};

const LOOKUPS_AT_ONCE: usize = 2;
const PATIENCE: Duration = Duration::from_secs(2);
/// A flood is over once no request has been past the quota for this long.
const CALM: Duration = Duration::from_secs(2);
const MOST_REMEMBERED: u64 = 100_000;

pub struct Strangers {
    refusals: DefaultDirectRateLimiter,
    last_excess: Mutex<Option<Instant>>,
    lookups: Semaphore,
    known: Cache<Hash, ()>,
}

impl Strangers {
    pub fn new(rate: NonZeroU32) -> Arc<Self> {
        Arc::new(Self {
            refusals: RateLimiter::direct(per_second(rate)),
            last_excess: Mutex::default(),
            lookups: Semaphore::new(LOOKUPS_AT_ONCE),
            known: Cache::new(MOST_REMEMBERED),
        })
    }

    fn last_excess(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.last_excess.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn limit(
    State(strangers): State<Arc<Strangers>>,
    request: Request,
    next: Next,
) -> Response {
    let too_many = || {
        Refusal(Code::RateLimited.because("too many requests have no valid token")).into_response()
    };
    let bearer = header(request.headers(), AUTHORIZATION.as_str()).ok().flatten();
    let credential = hash(bearer.or(cookies::SESSION.read(request.headers())).unwrap_or_default());
    let is_known = strangers.known.contains_key(&credential);
    let route = request.extensions().get::<MatchedPath>();
    let is_operation = route.is_some_and(|route| route.as_str().ends_with("{operation}"));

    let is_flooded = strangers.last_excess().is_some_and(|at| at.elapsed() < CALM);
    let _lookup = match is_flooded && !is_known {
        true => match tokio::time::timeout(PATIENCE, strangers.lookups.acquire()).await {
            Ok(permit) => permit.ok(),
            Err(_) => return too_many(),
        },
        false => None,
    };
    let response = next.run(request).await;
    if response.status() == StatusCode::UNAUTHORIZED {
        strangers.known.invalidate(&credential);
        if strangers.refusals.check().is_err() {
            *strangers.last_excess() = Some(Instant::now());
            return too_many();
        }
    } else if response.status().is_success() && is_operation && !is_known {
        strangers.known.insert(credential, ());
    }
    response
}
