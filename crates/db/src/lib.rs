//! Postgres: one schema for each service, and the one way in which a change is committed.

mod commit;
mod error;
pub mod idempotency;
mod json;
mod outbox;
mod routes;
mod schema;

use std::time::Duration;

use naqsha_bus::Bus;
use sqlx::{PgPool, Postgres, pool::PoolConnection};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub use self::{
    commit::Commit,
    error::{Error, Result, StartError},
    json::Json,
    routes::{Handler, Routes, With},
    schema::Schema,
};

const OUTBOX_SWEEP: Duration = Duration::from_secs(2);
/// Outbox sweeps between two purges of old idempotency keys.
const SWEEPS_PER_PURGE: u32 = 300;

/// A service's database, with the bus that its commits send their messages on.
#[derive(Clone)]
pub struct Db {
    pool: PgPool,
    bus: Bus,
    deliveries: TaskTracker,
}

impl Db {
    /// Connects, and refuses a database that lacks one of the schema's migrations.
    pub async fn open(url: &str, schema: &Schema, bus: &Bus) -> Result<Self, StartError> {
        let pool = schema.open(url).await?;
        Ok(Self { pool, bus: bus.clone(), deliveries: TaskTracker::new() })
    }

    pub fn bus(&self) -> &Bus {
        &self.bus
    }

    /// A connection for reading. A change goes through [`Db::begin`].
    pub async fn read(&self) -> Result<PoolConnection<Postgres>> {
        Ok(self.pool.acquire().await?)
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    /// The safety net under [`Commit`]: until `shutdown`, sends what a crash or an absent receiver
    /// left in the outbox.
    pub async fn sweep(&self, shutdown: CancellationToken) {
        let sweeps = async {
            for round in (0..SWEEPS_PER_PURGE).cycle() {
                tokio::time::sleep(OUTBOX_SWEEP).await;
                let mut result = outbox::sweep(self).await;
                if round == 0 {
                    result = result.and(idempotency::purge(&self.pool).await);
                }
                if let Err(error) = result {
                    tracing::warn!(%error, "the outbox sweep failed");
                }
            }
        };
        shutdown.run_until_cancelled(sweeps).await;
        self.deliveries.close();
        // What is still undelivered stays in the outbox.
        let _ = tokio::time::timeout(OUTBOX_SWEEP, self.deliveries.wait()).await;
    }
}
