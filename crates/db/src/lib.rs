//! Postgres: one schema for each service, and the one way in which a change is committed.

mod batches;
mod commit;
mod connections;
mod error;
pub mod idempotency;
mod json;
mod outbox;
mod routes;
mod schema;
mod warm;

use std::{sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_telemetry::metrics;
use sqlx::{Postgres, Transaction};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub use self::{
    batches::Batches,
    commit::Commit,
    connections::{Address, Connection},
    error::{Error, Result, StartError},
    json::Json,
    routes::{Handler, Routes, With},
    schema::{Database, Schema},
};

const OUTBOX_SWEEP: Duration = Duration::from_secs(2);
/// Outbox sweeps between two purges of old idempotency keys.
const SWEEPS_PER_PURGE: u32 = 300;

/// A service's database, with the bus that its commits send their messages on.
#[derive(Clone)]
pub struct Db {
    name: &'static str,
    connections: connections::Connections,
    bus: Bus,
    deliveries: TaskTracker,
    /// The ids of messages that can leave the outbox.
    answered: Arc<Batches<(), uuid::Uuid, ()>>,
}

impl Db {
    /// Connects, and refuses a database that lacks one of the schema's migrations.
    pub async fn open(database: &Database, schema: &Schema, bus: &Bus) -> Result<Self, StartError> {
        let connections = Box::pin(schema.open(database)).await?;

        Ok(Self {
            name: schema.name,
            connections,
            bus: bus.clone(),
            deliveries: TaskTracker::new(),
            answered: Arc::default(),
        })
    }

    pub fn bus(&self) -> &Bus {
        &self.bus
    }

    /// A connection outside any transaction. Through a pooler, what it writes is stored only a moment
    /// after it is dropped. So a write that a reply vouches for goes through [`Db::single_statement`].
    pub async fn read(&self) -> Result<Connection> {
        Ok(self.connections.acquire().await?)
    }

    /// A connection whose statements all see the database as it was at the first of them.
    pub async fn snapshot(&self) -> Result<Transaction<'static, Postgres>> {
        Ok(self.connections.begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?)
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&mut *self.read().await?).await?;
        Ok(())
    }

    /// The safety net under [`Commit`]: until `shutdown`, sends what a crash or an absent receiver
    /// left in the outbox.
    pub async fn sweep(&self, shutdown: CancellationToken) {
        let sweeps = async {
            for round in (0..SWEEPS_PER_PURGE).cycle() {
                tokio::time::sleep(OUTBOX_SWEEP).await;
                if let Err(error) = self.connections.read_address_again() {
                    tracing::warn!(%error, "the database's URL could not be read again");
                }
                let mut result = self.sweep_once().await;
                if round == 0 {
                    result = result.and(idempotency::purge(self).await);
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

    async fn sweep_once(&self) -> Result<()> {
        let lag = outbox::lag(self).await?;
        metrics::OUTBOX_LAG_SECONDS.of([&self.name]).set(lag);
        outbox::sweep(self).await
    }
}

/// One field of each row, for a statement that takes many rows as `unnest($1, $2, …)`.
pub fn column<'a, Row, Field>(rows: &'a [Row], field: impl FnMut(&'a Row) -> Field) -> Vec<Field> {
    rows.iter().map(field).collect()
}
