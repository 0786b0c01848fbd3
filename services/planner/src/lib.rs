//! The planner: what should run. It never calls a model and never touches git.
//!
//! Each module may use only those above it in this list:
//!
//! 1. [`catalog`]: agents, teams, repositories, secrets and settings
//! 2. [`guardrails`]: the rules that allow, hold or deny a call
//! 3. [`budget`]: what has been spent, and what fits under a cap
//! 4. [`requests`]: what people have been asked
//! 5. [`spaces`]: conversations, their modes and their logs
//! 6. [`runs`]: the queue, leases and transcripts
//! 7. [`nodes`]: what each kind of a pipeline's nodes does
//! 8. [`orchestration`]: graphs, tickets, and the scheduler that starts them
//! 9. [`plans`]: revisions and decisions
//! 10. [`pipelines`]: templates and their runs
//! 11. [`attempts`]: what runners ask, the gate, waits, and where a run's ending goes
//! 12. [`retention`]: removing what is old
//!
//! Row locks are taken in one order: workspace, space, run, spending, log.

mod attempts;
mod budget;
mod catalog;
mod guardrails;
mod nodes;
mod orchestration;
mod pipelines;
mod plans;
mod requests;
mod retention;
mod runs;
mod spaces;

use std::{sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_db::{Database, Db, Routes, Schema, StartError, With};
use tokio_util::sync::CancellationToken;

pub use self::catalog::{Models, Offer, RepoGrant, SecretKeys};

pub const SCHEMA: Schema = Schema {
    name: "planner",
    migrations: &[
        include_str!("../migrations/0001_planner.sql"),
        include_str!("../migrations/0002_environments.sql"),
    ],
    lock_timeout: Duration::from_secs(10),
    // Every query here follows an index. Planning one each time would cost more than running it, and
    // a plan that was made while a table was empty must still do when it is large.
    settings: &[
        ("plan_cache_mode", "force_generic_plan"),
        ("enable_seqscan", "off"),
        ("enable_bitmapscan", "off"),
        ("enable_hashjoin", "off"),
        ("enable_mergejoin", "off"),
    ],
};

pub struct Config {
    pub database: Database,
    /// How long a run stays with a runner that has gone silent.
    pub lease: Duration,
    pub offer: Offer,
    pub models: Models,
    pub secret_keys: SecretKeys,
    /// Copies of the run queue in a NATS cluster.
    pub queue_replicas: usize,
    /// The longest that any workspace keeps an idle conversation.
    pub retention_days: Option<i32>,
}

/// Connects and subscribes. The future serves until `shutdown`.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<impl Future<Output = ()>, StartError> {
    let db = Db::open(&config.database, &SCHEMA, &bus).await?;
    let (lease, models, offer) = (config.lease, Arc::new(config.models), Arc::new(config.offer));
    let queues = attempts::Queues { pools: offer.pools.clone(), replicas: config.queue_replicas };
    // This fails early on a NATS server without JetStream.
    for pool in &queues.pools {
        bus.untaken_hints(pool, queues.replicas).await?;
    }
    let dispatcher = Arc::new(attempts::Dispatcher::new(lease, offer.clone()));
    let keys = Arc::new(config.secret_keys);
    let approver = Arc::new(plans::Approver::new(models.clone()));
    let requests = Routes::new(&db)
        .command(With(models.clone(), catalog::create_agent))
        .query(catalog::list_agents)
        .command(catalog::teams::save)
        .query(catalog::teams::list)
        .command(catalog::teams::delete)
        .command(With(offer.clone(), catalog::add_repo))
        .command(With(offer.clone(), spaces::update_repo))
        .query(catalog::list_repos)
        .operation(With(keys.clone(), catalog::secrets::set))
        .query(catalog::secrets::list)
        .command(catalog::secrets::delete)
        .query(catalog::get_settings)
        .command(With(models.clone(), attempts::configure))
        .operation(With((models.clone(), offer), catalog::diagnostics))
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
        .operation(With(approver.clone(), plans::approve))
        .command(With(models, attempts::set_cap))
        .command(plans::reject)
        .command(plans::cancel)
        .command(plans::retry)
        .command(plans::skip)
        .command(pipelines::save)
        .command(pipelines::configure_node)
        .query(pipelines::get)
        .query(pipelines::list)
        .command(pipelines::delete)
        .command(pipelines::running::start)
        .query(pipelines::running::get)
        .query(pipelines::running::list)
        .command(pipelines::running::cancel)
        .command(pipelines::running::retry)
        .message(pipelines::running::decisions_recorded)
        .request(With(dispatcher.clone(), attempts::claim))
        .request(With(dispatcher, attempts::finish_step))
        .message(With(lease, attempts::heartbeat))
        .message(attempts::read_transcript)
        .message(attempts::read_heads)
        .message(attempts::pin)
        .message(With(keys, attempts::read_secrets))
        .message(attempts::report_setup)
        .message(attempts::record)
        .message(attempts::gate)
        .message(attempts::park)
        .message(attempts::settled)
        .request(requests::catch_up)
        .request(With(approver, plans::decide))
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
        let sweeps = async {
            tokio::join!(
                attempts::sweep(&db, lease, &queues),
                retention::sweep(&db, config.retention_days)
            )
        };
        tokio::join!(requests, shutdown.run_until_cancelled(sweeps));
    })
}
