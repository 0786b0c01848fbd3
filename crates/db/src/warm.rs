//! The connection that was used last. A pool hands its connections out in turn, so a stream of short
//! statements would wake a different server process each time, with cold caches, at a fifth more CPU.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use sqlx::{PgPool, Postgres, pool::PoolConnection};

/// A connection that has been idle this long is tested before it is used.
pub const TEST_AFTER_IDLE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct WarmConnection(Mutex<Option<(PoolConnection<Postgres>, Instant)>>);

impl WarmConnection {
    /// One that has been idle for long goes back to the pool, which tests it.
    pub fn take(&self) -> Option<PoolConnection<Postgres>> {
        let warm = self.slot().take().filter(|(_, since)| since.elapsed() < TEST_AFTER_IDLE);
        warm.map(|(connection, _)| connection)
    }

    /// Keeps a connection whose work has succeeded, unless the pool has no other to give.
    pub fn put_back(&self, connection: PoolConnection<Postgres>, pool: &PgPool) {
        if pool.num_idle() > 0 {
            *self.slot() = Some((connection, Instant::now()));
        }
    }

    fn slot(&self) -> MutexGuard<'_, Option<(PoolConnection<Postgres>, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
