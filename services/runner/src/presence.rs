//! Telling the planner that this runner is there, and hearing whether it may take runs.

use std::{sync::Arc, time::Duration};

use naqsha_bus::Server;
use naqsha_protocol::{
    internal::presence::{Call, PRESENCE_EVERY, Presence, PresenceReply},
    message::Message,
    problem::Problem,
};
use tokio::time::{sleep, timeout};

use crate::Runner;

/// No run is taken before the first answer, so a report that fails is soon made again.
const RETRY: Duration = Duration::from_millis(250);
const LAST_REPORT: Duration = Duration::from_secs(1);

/// A name that fits a NATS subject. In a pod, it starts with the pod's.
pub fn new_name() -> String {
    let host = nix::unistd::gethostname().unwrap_or_default().to_string_lossy().to_lowercase();
    let host = host.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    format!("{host}-{:05x}", rand::random::<u32>() >> 12)
}

pub fn server(runner: &Arc<Runner>) -> Server {
    let (pool, name) = (runner.config.pool.clone(), runner.name.clone());
    let address = Call { pool, runner: name, has_orders: false }.address().unwrap_or_default();
    let called = runner.clone();
    Server::new(&runner.bus).message_to(&address, move |call: Call| {
        let runner = called.clone();
        async move { if call.has_orders { report(&runner, false).await } else { Ok(()) } }
    })
}

pub async fn keep_reporting<Never>(runner: &Runner) -> Never {
    loop {
        let reported = timeout(PRESENCE_EVERY, report(runner, false)).await;
        sleep(if matches!(reported, Ok(Ok(()))) { PRESENCE_EVERY } else { RETRY }).await;
    }
}

/// A runner that cannot say so is listed as silent for a while.
pub async fn leave(runner: &Runner) {
    let _ = timeout(LAST_REPORT, report(runner, true)).await;
}

async fn report(runner: &Runner, is_gone: bool) -> Result<(), Problem> {
    // An earlier report's answer must not replace a later one's.
    let _in_order = runner.reporting.lock().await;
    let is_stopping = runner.shutdown.is_cancelled();
    // With no other runner to leave a model's runs to, this one stays ready, and fails them.
    let refused =
        runner.config.models.iter().find(|(_, client)| client.key_refused_for().is_some());
    let problem = (runner.problem().map(str::to_owned))
        .or(refused.map(|(model, _)| {
            format!("its key for the model `{model}` is refused, so those runs fail")
        }))
        .or(is_stopping.then(|| "it is shutting down".to_owned()));
    let presence = Presence {
        name: runner.name.clone(),
        pool: runner.config.pool.clone(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        sandbox: runner.sandbox.report(),
        slots: runner.config.slots.get() as i32,
        problem,
        can_work: runner.store.has_room() && !is_stopping,
        is_gone,
        cached_repos: runner.store.cached_repos(),
    };
    let PresenceReply { orders: new, removed_repos } = runner.bus.call(&presence).await?;
    runner.store.evict_repos(&removed_repos);
    if runner.orders.send_replace(Some(new)) != Some(new) {
        tracing::info!(runner = runner.name, state = %new.state, new.is_server_paused, "its orders are new");
    }
    Ok(())
}
