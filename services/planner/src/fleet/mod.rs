//! What the operator sees and steers across workspaces.
//!
//! - [`runners`]: which runners there are, and whether they may take runs
//! - [`waits`]: the runs that have not ended, and what each waits for

mod runners;
mod waits;

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        runs::DelayCause,
        server::{Diagnostics, GetDiagnostics},
    },
    internal::probe::DescribeSandbox,
};
use naqsha_telemetry::metrics;

pub use self::{
    runners::{cordon, drain, forget_old, list_runners, pause, take_presence, uncordon},
    waits::{list_runs, wait_of_steps, waits_of},
};
use crate::catalog::{Models, Offer};

pub async fn diagnostics(
    (models, offer): (Arc<Models>, Arc<Offer>),
    db: Db,
    _: Caller,
    _: GetDiagnostics,
) -> Result<Diagnostics> {
    let mut sandbox = None;
    for pool in &offer.pools {
        if sandbox.is_none() {
            sandbox = db.bus().call(&DescribeSandbox { pool: pool.clone() }).await.ok();
        }
    }
    Ok(Diagnostics {
        default_model: models.default.clone(),
        models: models.names.clone(),
        pools: offer.pools.clone(),
        sandbox,
        paused_since: runners::paused_since(&mut *db.read().await?).await?,
    })
}

/// Sets the gauges of the runs that wait for something outside, and of the server's pause.
pub async fn measure(db: &Db) -> Result<()> {
    let db = &mut *db.read().await?;
    let sql =
        "SELECT delay::json ->> 'cause', count(*) FROM runs WHERE retry_at IS NOT NULL GROUP BY 1";
    let counts: Vec<(Option<DelayCause>, i64)> = sqlx::query_as(sql).fetch_all(&mut *db).await?;
    for cause in [DelayCause::GitHost, DelayCause::Model, DelayCause::Memory] {
        let count = counts.iter().find(|row| row.0 == Some(cause)).map_or(0, |row| row.1);
        metrics::RUNS_DELAYED.of([&cause]).set(count as f64);
    }
    metrics::SERVER_PAUSED.of([]).set(f64::from(runners::paused_since(db).await?.is_some()));
    Ok(())
}
