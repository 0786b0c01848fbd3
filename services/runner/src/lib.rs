//! The runner: it takes runs from the queue and carries them out. It has no database credential,
//! and nothing on its disk matters once a call has been recorded.
//!
//! - [`intake`]: slots, and the queue
//! - [`attempt`]: one run, from its claim to its ending
//! - [`harness`]: the agent loop, and the two ways in which it asks a model
//! - [`tools`]: what a model's calls do
//! - [`code`]: checkouts, checkpoints and branches

mod attempt;
mod code;
mod failure;
mod halt;
mod harness;
mod heartbeat;
mod intake;
mod planner;
mod tools;

use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf, sync::Arc, time::Duration};

use naqsha_bus::Bus;
use tokio_util::sync::CancellationToken;

pub struct Config {
    /// Runs that this runner holds at once.
    pub slots: NonZeroUsize,
    /// How long runs get to finish after a shutdown begins, before they are handed back.
    pub drain: Duration,
    /// Where mirrors and checkouts go.
    pub work_dir: PathBuf,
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
}

#[derive(Debug, thiserror::Error)]
#[error("the runner cannot start: {0}")]
pub struct StartError(#[from] code::Error);

struct Runner {
    config: Config,
    bus: Bus,
    mirrors: code::Mirrors,
}

/// Checks this machine. The future takes runs until `shutdown`, and then drains.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<impl Future<Output = ()>, StartError> {
    let mirrors = code::Mirrors::open(&config.work_dir, config.git_config_dir.clone()).await?;
    Ok(intake::serve(Arc::new(Runner { config, bus, mirrors }), shutdown))
}
