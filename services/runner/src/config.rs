//! What the operator sets for a runner.

use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf, sync::Arc, time::Duration};

use naqsha_protocol::{api::delivery::Delivery, pool::Pool};

use crate::sandbox::SandboxConfig;

pub struct Config {
    /// The pool whose runs it takes.
    pub pool: Pool,
    /// Runs that this runner holds at once.
    pub slots: NonZeroUsize,
    /// How long runs get to finish after a shutdown begins, before they are handed back.
    pub drain: Duration,
    /// Where mirrors and checkouts go.
    pub work_dir: PathBuf,
    /// The bytes of mirrors and warm checkouts, past which those not in use are removed.
    pub cache_bytes: u64,
    pub sandbox: SandboxConfig,
    /// Holds the git credentials of each workspace, in files that are named after its id.
    pub git_config_dir: Option<PathBuf>,
    /// How work is delivered, where its repository does not say. It names no secret.
    pub delivery: Delivery,
    /// The file of the key that signs commits, where their repository names none.
    pub signing_key: Option<PathBuf>,
    /// The `claude` program, as a path or as a name on the `PATH`.
    pub claude: PathBuf,
    pub limits: Limits,
    /// The client for each model, by the name that agents use.
    pub models: BTreeMap<String, Arc<naqsha_model::Client>>,
    pub default_model: Option<String>,
}

impl Config {
    /// GitHub and GitLab.com both refuse a file over 100 MiB.
    pub(crate) fn max_file_mb(&self) -> u32 {
        self.delivery.max_file_mb.unwrap_or(100)
    }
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
