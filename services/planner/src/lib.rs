//! The planner: what should run. It never calls a model and never touches git.
//!
//! Its rules are the pure transitions of [`lifecycle`], and [`storage`] loads what they need and stores
//! what they decide. Each module may use only those above it in this list:
//!
//! 1. [`graphs`], [`jobs`], [`listings`], [`quoting`]: checking graphs; working off rows; paging lists;
//!    marking outside text as data
//! 2. [`catalog`]: agents, teams, repositories, secrets and settings
//! 3. [`guardrails`], [`budget`]: the rules that allow a call, and those that say what fits under a cap
//! 4. [`lifecycle`]: how runs, tickets, requests and plans change
//! 5. [`storage`]: the one loader and the one writer
//! 6. [`bundles`], which keeps the commits that no git host has; [`dependents`], which says what uses
//!    a thing; [`fleet`], which is the operator's view of runners and runs
//! 7. [`attachments`], [`mcp_servers`]: people's files, and the tools of outside servers
//! 8. [`spaces`], [`runs`], [`pipelines`], [`requests`], [`settings`], [`retention`], [`for_memory`]: handlers
//!    and sweeps
//! 9. [`plans`], [`removal`]: the handlers of plans, and those that remove things
//! 10. [`attempts`], [`pull_requests`], [`triggers`], [`overview`]: what runners ask, what is asked of forges,
//!     and reads for a page
//! 11. [`notifications`], [`webhooks`]: what is sent out, and what comes in

mod attachments;
mod attempts;
mod budget;
mod bundles;
mod catalog;
mod dependents;
mod fleet;
mod for_memory;
mod graphs;
mod guardrails;
mod jobs;
mod lifecycle;
mod listings;
mod mcp_servers;
mod notifications;
mod overview;
mod pipelines;
mod plans;
mod pull_requests;
mod quoting;
mod removal;
mod requests;
mod retention;
mod runs;
mod settings;
mod spaces;
mod storage;
mod triggers;
mod webhooks;

use std::{sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_db::{Database, Db, Routes, Schema, StartError, With};
use naqsha_forge::Connections;
use naqsha_protocol::host::Host;
use tokio_util::sync::CancellationToken;
use url::Url;

use self::catalog::Outside;
pub use self::catalog::{Models, Offer, RepoGrant, SecretKeys};

pub const SCHEMA: Schema = Schema {
    name: "planner",
    migrations: &[
        include_str!("../migrations/0001_planner.sql"),
        include_str!("../migrations/0002_environments.sql"),
        include_str!("../migrations/0003_lifecycle.sql"),
        include_str!("../migrations/0004_delivery.sql"),
        include_str!("../migrations/0005_models.sql"),
        include_str!("../migrations/0006_steering.sql"),
        include_str!("../migrations/0007_pull_requests.sql"),
        include_str!("../migrations/0008_outside.sql"),
        include_str!("../migrations/0009_memory.sql"),
        include_str!("../migrations/0010_fleet.sql"),
        include_str!("../migrations/0011_agent_tools.sql"),
        include_str!("../migrations/0012_listings.sql"),
    ],
    lock_timeout: Duration::from_secs(10),
    // Planning the loader's or the writer's statement each time would cost more than running it. So a plan
    // is kept, and one that was made while the tables were small must still do after a burst has filled
    // them. Every statement here can follow an index. Left to choose, Postgres reads ten times the rows.
    settings: &[
        ("plan_cache_mode", "force_generic_plan"),
        ("enable_seqscan", "off"),
        ("enable_bitmapscan", "off"),
        ("enable_hashjoin", "off"),
        ("enable_mergejoin", "off"),
        // Starting a worker takes ten times as long as reading a page of a list.
        ("max_parallel_workers_per_gather", "0"),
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
    pub queue_replicas: Option<usize>,
    /// The longest that any workspace keeps an idle conversation.
    pub retention_days: Option<i32>,
    /// The bytes of unfinished work that each workspace may store.
    pub bundle_quota: u64,
    /// The bytes of attachments that each workspace may store.
    pub attachment_quota: u64,
    /// The hosts that workspaces may reach although their addresses are private.
    pub private_hosts: Vec<Host>,
    /// Where people reach the web app.
    pub public_url: Option<Url>,
}

/// The statements that are put together at run time, with every part that they can have, for a test to prepare.
pub fn composed_statements() -> impl Iterator<Item = String> {
    storage::composed_statements().into_iter().chain(listings::composed_statements())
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
    let connections = Connections::new(config.private_hosts);
    let outside =
        Arc::new(Outside { keys: keys.clone(), connections, public_url: config.public_url });
    let requests = Routes::new(&db)
        .command(With(models.clone(), catalog::create_agent))
        .command(With(models.clone(), settings::update_agent))
        .operation(removal::agent)
        .query(catalog::list_agents)
        .command(catalog::teams::save)
        .query(catalog::teams::list)
        .command(catalog::teams::delete)
        .command(With((offer.clone(), outside.clone()), catalog::add_repo))
        .command(With((offer.clone(), outside.clone()), settings::update_repo))
        .operation(removal::repo)
        .query(catalog::list_repos)
        .operation(With(keys.clone(), catalog::secrets::set))
        .query(catalog::secrets::list)
        .command(catalog::secrets::delete)
        .operation(With(outside.clone(), mcp_servers::save))
        .query(mcp_servers::list)
        .query(mcp_servers::list_tools)
        .operation(With(outside.clone(), mcp_servers::refresh))
        .command(mcp_servers::delete)
        .request(With(outside.clone(), mcp_servers::find_tools))
        .request(With(outside.clone(), mcp_servers::call))
        .command(triggers::save)
        .query(triggers::list)
        .command(triggers::delete)
        .query(triggers::firings)
        .command(With(outside.clone(), notifications::save))
        .query(notifications::list_channels)
        .command(notifications::delete)
        .command(With(outside.clone(), notifications::test))
        .query(notifications::list)
        .command(notifications::retry)
        .message(With(outside.clone(), notifications::take_news))
        .request(With(outside.clone(), webhooks::receive))
        .query(catalog::get_settings)
        .command(With(models.clone(), settings::configure))
        .command(With(models.clone(), settings::set_quota))
        .operation(With((models.clone(), offer), fleet::diagnostics))
        .request(fleet::take_presence)
        .query(fleet::list_runners)
        .operation(fleet::cordon)
        .operation(fleet::drain)
        .operation(fleet::uncordon)
        .operation(fleet::pause)
        .query(fleet::list_runs)
        .request(removal::find_work)
        .request(removal::workspace)
        .operation(budget::spending)
        .command(spaces::create)
        .query(spaces::get)
        .snapshot(spaces::list)
        .snapshot(overview::space_state)
        .query(overview::list_pull_requests)
        .command(spaces::update)
        .operation(removal::space)
        .command(spaces::set_mode)
        .query(spaces::list_events)
        .query(spaces::list_workspace_events)
        .command(spaces::send)
        .message(With(config.attachment_quota, attachments::store_piece))
        .request(attachments::download_piece)
        .query(attachments::list)
        .command(attachments::delete)
        .request(attachments::find)
        .request(attachments::read_piece)
        .command(runs::dispatch)
        .query(runs::get)
        .snapshot(runs::list_active)
        .query(runs::diffs)
        .operation(runs::stop)
        .command(runs::steer)
        .command(plans::submit)
        .command(plans::revise)
        .command(plans::amend)
        .operation(With(outside.clone(), plans::get))
        .snapshot(plans::compare)
        .snapshot(plans::diff)
        .snapshot(With(models.clone(), plans::estimate))
        .snapshot(plans::list)
        .query(plans::facts)
        .operation(With(approver.clone(), plans::approve))
        .command(With(models, plans::set_cap))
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
        .snapshot(pipelines::running::get)
        .query(pipelines::running::list)
        .command(pipelines::running::cancel)
        .command(pipelines::running::retry)
        .message(pipelines::running::decisions_recorded)
        .message(requests::settled)
        .request(requests::catch_up)
        .request(With(approver, plans::decide))
        .request(With(dispatcher.clone(), attempts::claim))
        .request(With(dispatcher.clone(), attempts::heartbeat))
        .request(With(dispatcher.clone(), attempts::record))
        .request(With(dispatcher.clone(), attempts::gate))
        .request(With(dispatcher.clone(), attempts::reserve))
        .request(With(dispatcher.clone(), attempts::park))
        .request(With(dispatcher.clone(), attempts::pin))
        .request(With(dispatcher.clone(), attempts::attach))
        .request(With(dispatcher.clone(), attempts::finish))
        .request(With(dispatcher.clone(), attempts::defer))
        .request(With(dispatcher, attempts::hand_back))
        .request(With(Arc::new(bundles::Quota::new(config.bundle_quota)), bundles::store_chunk))
        .request(bundles::read_chunk)
        .request(attempts::read_credits)
        .request(attempts::find_other_runner)
        .request(With(keys, attempts::read_secrets))
        .request(attempts::read_transcript)
        .request(attempts::read_heads)
        .request(attempts::read_step)
        .request(With(outside.clone(), attempts::read_git_token))
        .request(attempts::read_plan)
        .request(attempts::awaits_evidence)
        .message(attempts::report_setup)
        .request(attempts::read_memory)
        .request(attempts::use_memory)
        .request(attempts::read_facts)
        .request(for_memory::vouch_for)
        .request(for_memory::find_agent)
        .request(for_memory::repo_names)
        .request(With(outside.clone(), for_memory::read_base))
        .request(for_memory::read_fates)
        .message(for_memory::checks_changed)
        .request(retention::fact_deleted)
        .listen(shutdown.clone())
        .await?;
    Ok(async move {
        let sweeps = async {
            tokio::join!(
                attempts::sweep(&db, lease, &queues),
                retention::sweep(&db, config.retention_days),
                retention::scrub_all(&db),
                pull_requests::follow(&db, &outside),
                triggers::watch(&db, &outside),
                notifications::send_all(&db, &outside)
            )
        };
        tokio::join!(requests, shutdown.run_until_cancelled(sweeps));
    })
}
