//! The runner: it takes runs from the queue and carries them out. It has no database credential,
//! and nothing on its disk matters once a call has been recorded.
//!
//! - [`intake`]: slots, and the queue
//! - [`attempt`]: one run, from its claim to its ending
//! - [`harness`]: the agent loop, and the two ways in which it asks a model
//! - [`tools`]: what a model's calls do
//! - [`sandbox`]: how their programs are confined
//! - [`code`]: checkouts, checkpoints and branches

mod attempt;
mod code;
mod failure;
mod halt;
mod harness;
mod heartbeat;
mod intake;
mod planner;
mod probes;
mod sandbox;
mod tools;

use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf, sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_protocol::{api::server::SandboxReport, pool::Pool};
use tokio_util::sync::CancellationToken;

pub use self::sandbox::SandboxConfig;

pub struct Config {
    /// Whose runs it takes.
    pub pool: Pool,
    /// Runs that this runner holds at once.
    pub slots: NonZeroUsize,
    /// How long runs get to finish after a shutdown begins, before they are handed back.
    pub drain: Duration,
    /// Where mirrors and checkouts go.
    pub work_dir: PathBuf,
    /// The bytes of mirrors and build caches, past which those not in use are removed.
    pub cache_bytes: u64,
    pub sandbox: SandboxConfig,
    /// Holds `<workspace id>.gitconfig` files, with the credentials of each workspace.
    pub git_config_dir: Option<PathBuf>,
    /// The `claude` program, as a path or as a name on the `PATH`.
    pub claude: PathBuf,
    pub limits: Limits,
    /// By the name that agents use.
    pub models: BTreeMap<String, Arc<naqsha_model::Client>>,
    pub default_model: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Replies of the model in one run.
    pub model_calls: u32,
    /// The length of one attempt.
    pub run_time: Duration,
    /// The length of one shell command.
    pub command_time: Duration,
    /// The window of the models.
    pub context_tokens: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("the runner cannot start: {0}")]
pub struct StartError(String);

struct Runner {
    config: Config,
    bus: Bus,
    mirrors: code::Mirrors,
    sandbox: sandbox::Sandbox,
    shutdown: CancellationToken,
}

/// Checks git and the work folder, and says how commands would be confined on this machine.
pub async fn check(config: &Config) -> Result<SandboxReport, StartError> {
    Ok(prepare(config).await?.1.report())
}

async fn prepare(config: &Config) -> Result<(code::Mirrors, sandbox::Sandbox), StartError> {
    let mirrors =
        code::Mirrors::open(config).await.map_err(|error| StartError(error.to_string()))?;
    let mut confinement = config.sandbox.clone();
    confinement.hidden.extend(config.git_config_dir.iter().chain([&config.work_dir]).cloned());
    Ok((mirrors, sandbox::Sandbox::new(&confinement)))
}

/// Checks this machine. The future takes runs until `shutdown`, and then drains.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<impl Future<Output = ()>, StartError> {
    let (mirrors, sandbox) = prepare(&config).await?;
    if !sandbox.confines(false) {
        tracing::warn!("{}", sandbox.report().detail);
    }
    let runner = Arc::new(Runner { config, bus, mirrors, sandbox, shutdown: shutdown.clone() });
    let probes = probes::server(&runner).listen(shutdown.clone()).await;
    let probes = probes.map_err(|error| StartError(error.to_string()))?;
    Ok(async move {
        // A probe may be in the middle of a long fetch, which is not worth waiting for.
        let upkeep = shutdown
            .run_until_cancelled(async { tokio::join!(probes, runner.mirrors.keep_tidy()) });
        tokio::join!(intake::serve(runner.clone()), upkeep);
    })
}
