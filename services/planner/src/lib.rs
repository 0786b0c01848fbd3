//! The planner: what should run. It never calls a model and never touches git.
//!
//! Each module may use only those above it in this list:
//!
//! 1. [`catalog`]: agents, repositories and settings
//! 2. [`guardrails`]: the rules that allow, hold or deny a call
//! 3. [`budget`]: what has been spent, and what fits under a cap
//! 4. [`requests`]: what people have been asked
//! 5. [`spaces`]: conversations, their modes and their logs
//! 6. [`runs`]: the queue, leases and transcripts
//! 7. [`orchestration`]: tickets, and the scheduler that turns them into runs
//! 8. [`plans`]: graphs, revisions and decisions
//! 9. [`attempts`]: what runners ask, the gate, waits, and where a run's ending goes
//!
//! Row locks are taken in one order: workspace, space, run, spending, log.

mod attempts;
mod budget;
mod catalog;
mod guardrails;
mod orchestration;
mod plans;
mod requests;
mod runs;
mod spaces;

use std::{sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_db::{Db, Routes, Schema, StartError, With};
use tokio_util::sync::CancellationToken;

pub use self::catalog::{Models, RepoGrant};

pub const SCHEMA: Schema = Schema {
    name: "planner",
    migrations: &[include_str!("../migrations/0001_planner.sql")],
    lock_timeout: Duration::from_secs(10),
};

pub struct Config {
    pub database_url: String,
    /// How long a run stays with a runner that has gone silent.
    pub lease: Duration,
    /// Where repositories may come from.
    pub repo_grants: Vec<RepoGrant>,
    pub models: Models,
}

/// Connects and subscribes. The future serves until `shutdown`.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<impl Future<Output = ()>, StartError> {
    let db = Db::open(&config.database_url, &SCHEMA, &bus).await?;
    // Makes the queue, and fails early on a NATS server without JetStream.
    bus.untaken_hints().await?;
    let (lease, models) = (config.lease, Arc::new(config.models));
    let requests = Routes::new(&db)
        .command(With(models.clone(), catalog::create_agent))
        .query(catalog::list_agents)
        .command(With(Arc::from(config.repo_grants), catalog::add_repo))
        .command(catalog::update_repo)
        .query(catalog::list_repos)
        .query(catalog::get_settings)
        .command(With(models.clone(), attempts::configure))
        .operation(With(models.clone(), catalog::diagnostics))
        .query(budget::spending)
        .command(spaces::create)
        .query(spaces::get)
        .query(spaces::list)
        .command(spaces::set_mode)
        .query(spaces::list_events)
        .command(runs::send)
        .command(runs::dispatch)
        .query(runs::get)
        .query(runs::list_active)
        .query(runs::diffs::list)
        .operation(attempts::stop)
        .command(plans::submit)
        .command(plans::revise)
        .operation(plans::get)
        .query(plans::compare)
        .query(plans::diff)
        .query(With(models.clone(), plans::estimate))
        .query(plans::list)
        .command(With(models.clone(), plans::approve))
        .command(With(models.clone(), attempts::set_cap))
        .command(plans::reject)
        .command(plans::cancel)
        .command(plans::retry)
        .command(plans::skip)
        .message(With(lease, attempts::claim))
        .message(With(lease, attempts::heartbeat))
        .message(attempts::read_transcript)
        .message(attempts::read_heads)
        .message(attempts::pin)
        .message(attempts::record)
        .message(attempts::gate)
        .message(attempts::park)
        .message(attempts::settled)
        .request(requests::catch_up)
        .request(With(models, plans::decide))
        .message(attempts::reserve)
        .message(attempts::attach)
        .message(attempts::finish)
        .message(attempts::hand_back)
        .request(attempts::read_memory)
        .request(attempts::use_memory)
        .message(attempts::vouch_for)
        .message(catalog::find_agent)
        .message(catalog::repo_names)
        .listen(shutdown.clone())
        .await?;
    Ok(async move {
        tokio::join!(requests, shutdown.run_until_cancelled(attempts::sweep(&db, lease)));
    })
}
