//! The command line: every command, with its flags in a module of its own. Doc comments here are the help text.

mod api;
mod approvals;
mod audit;
mod channels;
mod events;
mod fleet;
mod mcp_servers;
mod memory;
mod pipelines;
mod plans;
mod repos;
mod servers;
mod shared;
mod spending;
mod triggers;
mod upkeep;

use clap::{Parser, Subcommand, ValueEnum};

pub use self::{
    api::*, approvals::*, audit::*, channels::*, events::*, fleet::*, mcp_servers::*, memory::*,
    pipelines::*, plans::*, repos::*, servers::*, shared::*, spending::*, triggers::*, upkeep::*,
};

const EXIT_CODES: &str = "Exit codes: 0 the plan completed, 1 it or something else failed, \
    2 bad usage, 3 it was not approved, 130 interrupted, 141 its output was closed.";

/// A self-hosted control plane for coding agents: plan, approve, run in parallel, get a branch.
#[derive(Parser)]
#[command(
    name = "naqsha",
    version,
    after_help = "New here? `naqsha demo` needs no key and no setup."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Which logs go to standard error, such as `info` or `warn,naqsha_runner=debug`
    #[arg(long, env = "NAQSHA_LOG", global = true, value_name = "FILTER", display_order = 100)]
    pub log: Option<String>,
    /// How logs are written
    #[arg(
        long,
        env = "NAQSHA_LOG_FORMAT",
        global = true,
        value_name = "FORMAT",
        default_value = "text",
        display_order = 101
    )]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch a plan being made, approved and run on a sample repository, with a scripted model
    #[command(after_help = EXIT_CODES)]
    Demo(Demo),
    /// Have an agent plan a change, approve the plan, and get a branch with the work
    ///
    /// The agent reads what is committed in the repository. Your working tree and your branches
    /// are never written. With no Naqsha running, one is started for as long as this takes.
    /// Ctrl-C cancels the plan.
    #[command(after_help = EXIT_CODES)]
    Plan(Plan),
    /// List plans, the one that has changed last first
    Plans(Plans),
    /// Follow a plan until it ends. Ctrl-C leaves it running
    #[command(after_help = EXIT_CODES)]
    Follow(Status),
    /// Ask for a change to a completed plan's work, and get it as one more commit on its branch
    ///
    /// The plan's checks must pass again. Commits that people have added to the branch are kept.
    FollowUp(FollowUp),
    /// Change the steps of a running, paused or failed plan, and follow it from there
    ///
    /// Nothing changes until the amendment is approved. Steps that are done stay as they are, and a changed
    /// step keeps its edits. Ctrl-C leaves the plan running.
    #[command(after_help = EXIT_CODES)]
    Amend(Amend),
    /// Send a message to a step that is under way. Its model gets it at its next call
    Steer(Steer),
    /// Print how a plan's steps stand, and the evidence that their tests depend on their changes
    Status(Status),
    /// Print what a plan, or one of its steps, has changed
    Diff(Diff),
    /// See what waits for a person, and approve, reject or answer it
    Approvals(Approvals),
    /// Search or review a workspace's memory, or carry it in and out as JSON Lines
    Memory(Memory),
    /// Store pipelines, run them and follow their runs
    Pipeline(Pipeline),
    /// List, rename, archive and delete conversations
    Conversation(Conversation),
    /// List, rename and delete workspaces
    Workspace(Workspace),
    /// See, change and remove agents: their role, model and instructions
    Agent(Agent),
    /// See, change and remove repositories: their setup, variables, secrets, hosts and commits
    Repo(Repo),
    /// Store the secrets that repositories use. A value is never shown again
    Secret(Secret),
    /// Let agents use the tools of an outside MCP server, such as a tracker's
    McpServer(McpServer),
    /// Have an issue, a webhook or a schedule start a plan or a pipeline
    Trigger(Trigger),
    /// Have Slack or an endpoint told when work waits, fails, completes or is merged
    Channel(Channel),
    /// Print the events of all of a workspace's conversations, the oldest first
    Events(Events),
    /// Print what a workspace's model calls have cost in a month, by person, agent or model
    Spending(Spending),
    /// Print who changed what, the newest first
    Audit(Audit),
    /// List, cordon and drain runners
    Runner(Runner),
    /// See what runs or waits in all workspaces, pause the server, and set a workspace's ceilings
    Server(Server),
    /// Call any operation of the API, and print its reply. A refusal exits with 1
    Api(Api),
    /// Print the script that completes these commands in a shell, such as bash, zsh or fish
    Completions(Completions),
    /// Serve a model whose replies come from standard input, for tests and benchmarks
    #[command(hide = true)]
    ScriptedModel,
    /// Run every service in one process, over a Postgres, a NATS and a Qdrant of its own
    ///
    /// It writes `admin-token` to the data folder, and `env`, with the settings that `naqsha serve`
    /// needs to join it. A server whose URL is given is used instead of a local one.
    Up(Up),
    /// Print a link that signs a browser in to the web app, once and within an hour
    SignIn(Client),
    /// Run one service, as a pod does
    Serve(Serve),
    /// Bring the database's schemas up to date
    Migrate(Migrate),
    /// Check the settings, and all that the services need
    ///
    /// It takes the settings of `serve`. Without any, it checks the local stack. It exits with 1 if
    /// a check fails.
    Doctor(Doctor),
}
