//! The runner: it takes runs from the queue and carries them out. It has no database credential,
//! and nothing on its disk matters once a call has been recorded.
//!
//! Each layer may use only those below it in this list:
//!
//! 1. [`intake`]: slots, and the queue. Beside it, [`probes`] answers what any runner may be asked,
//!    and [`presence`] tells the planner of this one
//! 2. [`attempt`]: one run, from its claim to its ending
//! 3. [`agent`]: the agent loop, and the two ways in which it asks a model
//! 4. [`tools`]: what a model's calls do
//! 5. [`checkouts`]: a run's files, their setup and their checkpoints
//! 6. [`git`] and [`sandbox`], which do not know each other

mod agent;
mod attempt;
mod checkouts;
mod config;
mod digest;
mod git;
mod halt;
mod intake;
mod presence;
mod probes;
mod program;
mod refused_keys;
mod removal;
mod sandbox;
mod tools;

use std::{sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_model::{Credential, Key};
use naqsha_protocol::api::server::{SandboxForm, SandboxReport, SandboxState};
use naqsha_protocol::{internal::presence::Orders, message::ALL_STOPS};
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;

use self::{checkouts::Store, sandbox::Sandbox};
pub use self::{
    config::{Config, Limits},
    sandbox::{SandboxConfig, SandboxKind},
};

/// What is left in the trash after this goes when the next runner starts.
const LAST_TIDYING: Duration = Duration::from_secs(2);
const DISK_IS_FULL: &str =
    "the disk of NAQSHA_WORK_DIR is nearly full, so this runner takes no runs";
const KEY_IS_REFUSED: &str =
    "a model's server refuses this runner's key, so it leaves those runs to others";

#[derive(Debug, thiserror::Error)]
#[error("the runner cannot start: {0}")]
pub struct StartError(String);

struct Runner {
    name: String,
    /// None until the planner has first answered.
    orders: watch::Sender<Option<Orders>>,
    reporting: Mutex<()>,
    config: Config,
    bus: Bus,
    store: Arc<Store>,
    sandbox: Sandbox,
    conversations: attempt::Conversations,
    nudges: attempt::Nudges,
    refused_keys: refused_keys::RefusedKeys,
    shutdown: CancellationToken,
}

/// Says whether a runner is fit to take runs.
#[derive(Clone)]
pub struct Health(Arc<Runner>);

impl Health {
    pub fn check(&self) -> Result<(), &'static str> {
        self.0.problem().map_or(Ok(()), Err)
    }
}

impl Runner {
    fn problem(&self) -> Option<&'static str> {
        let has_refusals = !self.refused_keys.refusals(&self.config).is_empty();
        (!self.store.has_room()).then_some(DISK_IS_FULL).or(has_refusals.then_some(KEY_IS_REFUSED))
    }
}

/// Checks git and the work folder, and says how commands would be confined on this machine.
pub async fn check(config: &Config) -> Result<SandboxReport, StartError> {
    let (store, sandbox) = prepare(config).await?;
    store.has_room().then(|| sandbox.report()).ok_or(StartError(DISK_IS_FULL.to_owned()))
}

async fn prepare(config: &Config) -> Result<(Arc<Store>, Sandbox), StartError> {
    let store = Store::open(&config.work_dir, config.git_config_dir.as_deref(), config.cache_bytes);
    let store = store.await.map_err(|error| StartError(error.to_string()))?;
    let mut confinement = config.sandbox.clone();
    let credentials = config.git_config_dir.iter().chain(&config.signing_key);
    confinement.hidden.extend(credentials.chain([&config.work_dir]).cloned());
    for client in config.models.values() {
        if let Credential::Key(Key::File(file)) = &client.model.endpoint.credential {
            confinement.hidden.push(file.clone());
        }
    }
    if let Some(file) = &config.signing_key {
        let tried = async { git::Signer::from_file(file, async { None }).await?.sign("").await };
        tried.await.map_err(|error| StartError(format!("NAQSHA_GIT_SIGNING_KEY: {error}")))?;
    }
    Ok((store, Sandbox::new(&confinement, &config.work_dir).await.map_err(StartError)?))
}

/// Checks this machine. The future takes runs until `shutdown`, and then drains.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<(Health, impl Future<Output = ()>), StartError> {
    let (store, sandbox) = prepare(&config).await?;
    let SandboxReport { state, form, detail } = sandbox.report();
    if state == SandboxState::Unavailable || form == Some(SandboxForm::Landlock) {
        tracing::warn!("{detail}");
    }

    let runner = Arc::new(Runner {
        name: presence::new_name(),
        orders: watch::Sender::new(None),
        reporting: Mutex::default(),
        config,
        bus,
        store,
        sandbox,
        conversations: attempt::Conversations::default(),
        nudges: attempt::Nudges::default(),
        refused_keys: refused_keys::RefusedKeys::default(),
        shutdown: shutdown.clone(),
    });
    let probes = probes::server(&runner).listen(shutdown.clone()).await;
    let probes = probes.map_err(|error| StartError(error.to_string()))?;
    // It answers to its name for as long as it may hold a run.
    let drained = CancellationToken::new();
    let calls = presence::server(&runner).listen(drained.clone()).await;
    let calls = calls.map_err(|error| StartError(error.to_string()))?;
    let stops = runner.bus.listen(ALL_STOPS.to_owned()).await;
    let stops = stops.map_err(|error| StartError(error.to_string()))?;
    Ok((Health(runner.clone()), async move {
        // A probe may be in the middle of a long fetch, which is not worth waiting for.
        let upkeep =
            shutdown.run_until_cancelled(async { tokio::join!(probes, runner.store.keep_tidy()) });
        let runs = async {
            tokio::select! {
                () = intake::serve(runner.clone()) => {}
                never = runner.nudges.pass_on(stops) => never,
                never = presence::keep_reporting(&runner) => never,
            }
            drained.cancel();
        };
        tokio::join!(runs, upkeep, calls);
        presence::leave(&runner).await;
        let _ = tokio::time::timeout(LAST_TIDYING, runner.store.empty_trash()).await;
    }))
}
