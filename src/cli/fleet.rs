//! The flags of `naqsha runner` and `naqsha server`.

use clap::{Args, Subcommand};
use naqsha_protocol::{pool::Pool, text::Name};

use super::shared::Client;

#[derive(Args)]
pub struct Runner {
    #[command(subcommand)]
    pub command: RunnerCommand,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Subcommand)]
pub enum RunnerCommand {
    /// Print each runner, with its pool, version, sandbox, slots and runs
    List {
        /// Only those of this pool
        #[arg(long)]
        pool: Option<Pool>,
    },
    /// Have a runner finish the runs that it holds, and take no more
    Cordon(OneRunner),
    /// Have a runner hand its runs back with their work kept, and take no more
    Drain(OneRunner),
    /// Let a cordoned or drained runner take runs again
    Uncordon(OneRunner),
}

#[derive(Args)]
pub struct OneRunner {
    /// The runner's name, or that of its pod or host
    pub name: Name,
}

#[derive(Args)]
pub struct Server {
    #[command(subcommand)]
    pub command: ServerCommand,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Subcommand)]
pub enum ServerCommand {
    /// Print the runs of all workspaces that have not ended: who holds each, or why it waits
    Runs {
        /// Only those of this workspace, by its name or id
        #[arg(long)]
        workspace: Option<Name>,
        /// Only those of this pool
        #[arg(long)]
        pool: Option<Pool>,
        /// Only those that this runner holds
        #[arg(long)]
        runner: Option<Name>,
    },
    /// Return every run to the queue with its work kept, and start none
    Pause,
    /// Let the runs of a paused server go on
    Resume,
    /// Print or change the ceilings that a workspace's admins cannot lift
    Quota {
        /// The workspace's name or id
        workspace: Name,
        /// The most steps that it may run at once. '' lifts the ceiling
        #[arg(long, value_name = "N")]
        max_parallel_steps: Option<String>,
        /// The most that it may spend in a month. '' lifts the ceiling
        #[arg(long, value_name = "USD")]
        max_monthly_cost_usd: Option<String>,
        /// Whether it is paused
        #[arg(long, value_name = "true|false")]
        paused: Option<bool>,
    },
}
