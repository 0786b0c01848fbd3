//! Approvals: every durable wait for a person. It picks one winner for each request and announces
//! the decision. It never acts on one.
//!
//! - [`inbox`]: what the planner files, what people see, and expiry
//! - [`decisions`]: who may decide, and what a decision is

mod decisions;
mod inbox;
mod store;

use std::time::Duration;

use naqsha_bus::Bus;
use naqsha_db::{Database, Db, Routes, Schema, StartError, With};
use naqsha_protocol::internal::approval::Filing;
use tokio_util::sync::CancellationToken;

pub const SCHEMA: Schema = Schema {
    name: "approvals",
    migrations: &[include_str!("../migrations/0001_approvals.sql")],
    lock_timeout: Duration::from_secs(10),
    settings: &[],
};

pub struct Config {
    pub database: Database,
    pub patience: Patience,
}

/// How long requests wait before they expire.
#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// How long a question waits. A request to leave plan mode waits as long.
    pub question: Duration,
    pub tool_call: Duration,
}

/// Connects and subscribes. The future serves until `shutdown`.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<impl Future<Output = ()>, StartError> {
    let db = Db::open(&config.database, &SCHEMA, &bus).await?;
    let requests = Routes::new(&db)
        .operation(inbox::list)
        .operation(inbox::get)
        .operation(decisions::decide)
        .operation(decisions::answer)
        .messages(|filing: &Filing| filing.workspace_id, With(config.patience, inbox::file))
        .message(inbox::forget)
        .message(inbox::delete)
        .request(inbox::changes)
        .listen(shutdown.clone())
        .await?;
    Ok(async move {
        tokio::join!(requests, shutdown.run_until_cancelled(inbox::sweep(&db)));
    })
}
