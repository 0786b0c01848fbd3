//! A runner's settings.

use std::{
    collections::BTreeMap,
    num::{NonZeroU32, NonZeroU64, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use anyhow::Result;
use clap::{Args, ValueEnum};
use naqsha_protocol::{
    api::delivery::{self, Delivery},
    host::Host,
    pool::Pool,
};
use naqsha_runner::SandboxKind;
use url::Url;

use super::{
    models::Models,
    values::{default_data_dir, given, listed},
};

#[derive(Args)]
#[command(next_help_heading = "Runner")]
pub struct Runner {
    /// The pool whose runs it takes
    #[arg(long, env = "NAQSHA_RUNNER_POOL", value_name = "POOL", default_value = "default")]
    pub(super) runner_pool: Pool,
    /// Runs that one runner holds at once
    #[arg(long, env = "NAQSHA_RUNNER_SLOTS", value_name = "N", default_value = "8")]
    runner_slots: NonZeroUsize,
    /// How long runs may go on after SIGTERM, before they are handed back [default: 20, or 0 under `up`]
    #[arg(long, env = "NAQSHA_DRAIN_SECONDS", value_name = "N")]
    pub drain_seconds: Option<u64>,
    /// Model calls in one run
    #[arg(long, env = "NAQSHA_MAX_MODEL_CALLS", value_name = "N", default_value = "200")]
    max_model_calls: NonZeroU32,
    /// The length of one attempt at a run
    #[arg(long, env = "NAQSHA_RUN_SECONDS", value_name = "N", default_value = "3600")]
    run_seconds: NonZeroU64,
    /// The length of one shell command
    #[arg(long, env = "NAQSHA_COMMAND_SECONDS", value_name = "N", default_value = "600")]
    command_seconds: NonZeroU64,
    /// Where mirrors and checkouts go [default: the folder for temporary files, or the data folder's `work` under `up`]
    #[arg(long, env = "NAQSHA_WORK_DIR", value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// A folder with `known_hosts`, and each workspace's `<id>.credentials`, `<id>.key` or `<id>.gitconfig`
    #[arg(long, env = "NAQSHA_GIT_CONFIG_DIR", value_name = "DIR")]
    git_config_dir: Option<PathBuf>,
    /// The name on delivered commits [default: git's `user.name`, or else the agent's]
    #[arg(long, env = "NAQSHA_GIT_NAME", value_name = "NAME", value_parser = delivery::identity_part)]
    git_name: Option<String>,
    /// The email address on delivered commits [default: git's `user.email`, or else naqsha@localhost]
    #[arg(long, env = "NAQSHA_GIT_EMAIL", value_name = "ADDRESS", value_parser = delivery::identity_part)]
    git_email: Option<String>,
    /// A private SSH or OpenPGP key with no passphrase, which signs delivered commits
    #[arg(long, env = "NAQSHA_GIT_SIGNING_KEY", value_name = "FILE")]
    git_signing_key: Option<PathBuf>,
    /// The name of a new branch, from {id}, {short_id} and {slug}
    #[arg(
        long,
        env = "NAQSHA_GIT_BRANCH_TEMPLATE",
        value_name = "TEMPLATE",
        default_value = delivery::DEFAULT_BRANCH,
        value_parser = delivery::branch_template
    )]
    git_branch_template: String,
    /// A commit's message, from {title}, {summary} and {key} [default: {title}\n\n{summary}]
    #[arg(
        long,
        env = "NAQSHA_GIT_MESSAGE_TEMPLATE",
        value_name = "TEMPLATE",
        value_parser = delivery::message_template
    )]
    git_message_template: Option<String>,
    /// The size past which a file is delivered only if a person lets it pass [default: 100]
    #[arg(long, env = "NAQSHA_GIT_MAX_FILE_MB", value_name = "N")]
    git_max_file_mb: Option<NonZeroU32>,
    /// The program of the Claude Code adapter
    #[arg(long, env = "NAQSHA_CLAUDE_CODE_PATH", value_name = "PATH", default_value = "claude")]
    claude_code_path: PathBuf,
    /// Megabytes of mirrors and warm checkouts, past which those not in use are removed
    #[arg(long, env = "NAQSHA_CACHE_MB", value_name = "N", default_value = "20000")]
    cache_mb: u32,
    /// What confines commands
    #[arg(long, env = "NAQSHA_SANDBOX", value_name = "KIND", default_value = "kernel")]
    sandbox: Confinement,
    /// More places that commands may read, such as a toolchain's folder
    #[arg(long, env = "NAQSHA_SANDBOX_READ", value_name = "PATH", value_delimiter = ',')]
    sandbox_read: Vec<String>,
    /// More places that commands may write. All runs share them
    #[arg(long, env = "NAQSHA_SANDBOX_WRITE", value_name = "PATH", value_delimiter = ',')]
    sandbox_write: Vec<String>,
    /// More variables of the runner's that commands get
    #[arg(long, env = "NAQSHA_SANDBOX_ENV", value_name = "NAME", value_delimiter = ',')]
    sandbox_env: Vec<String>,
    /// URL prefixes on private or loopback addresses that workspaces may use
    #[arg(
        long,
        env = "NAQSHA_OUTBOUND_ALLOW",
        value_name = "URL",
        value_delimiter = ',',
        value_parser = private_host
    )]
    pub(super) outbound_allow: Vec<Host>,
    /// The data folder of the local stack that this runner is part of. No command may read it.
    #[arg(skip)]
    pub stack_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Confinement {
    /// Namespaces, or else Landlock. Where the machine has neither, every command asks first
    Kernel,
    /// Landlock, the stricter form, even where there are namespaces
    Landlock,
    /// Only for a pod of its own: commands take turns with its loopback and /tmp, which is emptied
    Pod,
    /// Nothing of Naqsha's, because you isolate the runner in another way
    External,
}

impl Runner {
    pub fn config(&self, models: &Models) -> Result<naqsha_runner::Config> {
        let mut config = self.without_models();
        config.models = models.clients()?;
        config.default_model = models.default_name()?;
        Ok(config)
    }

    /// Returns the configuration without any model, which is enough for `naqsha doctor` to check
    /// the sandbox.
    pub fn without_models(&self) -> naqsha_runner::Config {
        let data = [
            std::env::var_os("NAQSHA_DATA_DIR").map(PathBuf::from),
            default_data_dir(),
            self.stack_dir.clone(),
        ];
        naqsha_runner::Config {
            pool: self.runner_pool.clone(),
            slots: self.runner_slots,
            drain: Duration::from_secs(self.drain_seconds.unwrap_or(20)),
            work_dir: self.work_dir.clone().unwrap_or_else(std::env::temp_dir),
            cache_bytes: u64::from(self.cache_mb) * 1_000_000,
            sandbox: naqsha_runner::SandboxConfig {
                kind: match self.sandbox {
                    Confinement::Kernel => SandboxKind::Best,
                    Confinement::Landlock => SandboxKind::Landlock,
                    Confinement::Pod => SandboxKind::Pod,
                    Confinement::External => SandboxKind::External,
                },
                private_hosts: self.outbound_allow.clone(),
                read: listed(&self.sandbox_read).map(Into::into).collect(),
                write: listed(&self.sandbox_write).map(Into::into).collect(),
                hidden: data.into_iter().flatten().collect(),
                variables: listed(&self.sandbox_env).map(Into::into).collect(),
            },
            git_config_dir: self.git_config_dir.clone(),
            delivery: Delivery {
                git_name: given(&self.git_name).map(str::to_owned),
                git_email: given(&self.git_email).map(str::to_owned),
                signing_secret: None,
                branch_template: Some(self.git_branch_template.clone()),
                message_template: given(&self.git_message_template).map(str::to_owned),
                max_file_mb: self.git_max_file_mb.map(NonZeroU32::get),
                forge: None,
            },
            signing_key: self.git_signing_key.clone(),
            claude: self.claude_code_path.clone(),
            limits: naqsha_runner::Limits {
                model_calls: self.max_model_calls.get(),
                run_time: Duration::from_secs(self.run_seconds.get()),
                command_time: Duration::from_secs(self.command_seconds.get()),
            },
            models: BTreeMap::new(),
            default_model: None,
        }
    }
}

/// Reduces a URL prefix to its host and port. A command's connection is encrypted, so the proxy
/// cannot check its path.
fn private_host(prefix: &str) -> Result<Host, &'static str> {
    let url = Url::parse(prefix.trim()).ok();
    let host = url.and_then(|url| {
        format!("{}:{}", url.host_str()?, url.port_or_known_default()?).parse().ok()
    });
    host.ok_or("it must be a URL, such as https://mirror.example or http://10.0.0.5:8081")
}
