//! The command line.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result};
use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use naqsha_protocol::{
    api::{
        approvals::ApprovalKind,
        facts::{Query, SearchMode},
    },
    id::{ApprovalId, PlanId},
    message::Service,
    text::{MessageText, Name, Note},
};
use serde::de::DeserializeOwned;
use url::Url;

use crate::server::Settings;

const EXIT_CODES: &str = "Exit codes: 0 the plan completed, 1 it or something else failed, \
    2 bad usage, 3 it was not approved, 130 interrupted.";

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
    /// Print what a plan, or one of its steps, has changed
    Diff(Diff),
    /// See what waits for a person, and approve, reject or answer it
    Approvals(Approvals),
    /// Search a workspace's memory, or carry it in and out as JSON Lines
    Memory(Memory),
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
}

#[derive(Args)]
pub struct Up {
    #[command(flatten)]
    pub data: Data,
    /// Where the API is served
    #[arg(long, env = "NAQSHA_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8470")]
    pub listen: SocketAddr,
    /// Leave a service out, to run it with `naqsha serve` (repeatable)
    #[arg(long, value_name = "SERVICE", value_parser = service())]
    pub without: Vec<Service>,
    /// Once it is ready, print one line of JSON in place of the usual text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Serve {
    #[arg(value_parser = service())]
    pub service: Service,
    /// Where the probes are served, and a gateway's API [default: 127.0.0.1:8470 for a gateway,
    /// or else a free loopback port]
    #[arg(long, env = "NAQSHA_LISTEN", value_name = "ADDR")]
    pub listen: Option<SocketAddr>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Migrate {
    /// The Postgres database
    #[arg(long, env = "NAQSHA_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: String,
}

#[derive(Args)]
pub struct Plan {
    /// What you want done, such as "add a --json flag"
    #[arg(required_unless_present = "resume")]
    pub request: Option<MessageText>,
    /// A git repository to work on (repeatable)
    #[arg(long = "repo", value_name = "PATH|URL")]
    pub repos: Vec<String>,
    /// Approve the plan without asking
    #[arg(short, long)]
    pub yes: bool,
    /// The workspace's name or id [default: the token's own, or one named `default`]
    #[arg(long, env = "NAQSHA_WORKSPACE")]
    pub workspace: Option<Name>,
    /// The agent's name or id [default: the workspace's first]
    #[arg(long)]
    pub agent: Option<Name>,
    /// Pause the plan before its steps could cost more than this. With --resume, change its cap
    #[arg(long, value_name = "USD")]
    pub max_cost: Option<f64>,
    /// A command that prepares each checkout of the repositories from now on, such as `npm ci`
    #[arg(long, value_name = "COMMAND", requires = "repos")]
    pub setup: Option<Note>,
    /// Go on with an earlier plan, in place of a request
    #[arg(long, value_name = "PLAN", conflicts_with_all = ["request", "repos", "agent"])]
    pub resume: Option<PlanId>,
    /// With --resume: run a failed step again, from its last checkpoint (repeatable)
    #[arg(long, value_name = "STEP", requires = "resume", conflicts_with = "request")]
    pub retry: Vec<Name>,
    /// With --resume: go on without a failed step (repeatable)
    #[arg(long, value_name = "STEP", requires = "resume", conflicts_with = "request")]
    pub skip: Vec<Name>,
    /// With --resume: publish the merged work although a check of it has failed
    #[arg(long, requires = "resume", conflicts_with = "request")]
    pub skip_checks: bool,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Args)]
pub struct Demo {
    /// Approve the plan without asking, as it does when there is no terminal
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    pub data: Data,
    /// Print JSON Lines: every event, the plan before it is decided, and last the result
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Diff {
    pub plan: PlanId,
    /// [default: the whole plan]
    pub step: Option<Name>,
    #[command(flatten)]
    pub visit: InWorkspace,
}

#[derive(Args)]
pub struct Approvals {
    #[command(subcommand)]
    pub command: ApprovalsCommand,
    #[command(flatten)]
    pub visit: InWorkspace,
}

#[derive(Args)]
pub struct InWorkspace {
    /// The workspace's name or id [default: the token's own, or one named `default`]
    #[arg(long, env = "NAQSHA_WORKSPACE", global = true)]
    pub workspace: Option<Name>,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Subcommand)]
pub enum ApprovalsCommand {
    /// List the plans, plan exits, blocked calls and questions that wait, the newest first
    List {
        /// Also those that are settled
        #[arg(long)]
        all: bool,
        #[arg(long, value_parser = word::<ApprovalKind>(&["plan", "plan_exit", "tool_call", "question"]))]
        kind: Option<ApprovalKind>,
    },
    /// Approve a plan, a plan exit or a blocked call
    Approve { id: ApprovalId },
    /// Reject a request, or decline to answer a question
    Reject {
        id: ApprovalId,
        /// What the agent is told
        #[arg(long)]
        reason: Option<Note>,
    },
    /// Answer an agent's questions
    Answer {
        id: ApprovalId,
        /// One for each question: an option, its number, several of those with commas, or free
        /// text [default: asked for in the terminal]
        answers: Vec<String>,
    },
}

#[derive(Args)]
pub struct Memory {
    #[command(subcommand)]
    pub command: MemoryCommand,
    /// The workspace's name or id [default: the token's own, or one named `default`]
    #[arg(long, env = "NAQSHA_WORKSPACE", global = true)]
    pub workspace: Option<Name>,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Subcommand)]
pub enum MemoryCommand {
    /// Search as an agent does, and see each voice's share of every hit
    Search(Search),
    /// Add the records of a file: all of them, or none if one is bad
    ///
    /// A line is what `export` writes, or simply {"domain": …, "topic": …, "content": …}.
    Import {
        /// A JSON Lines file, or `-` for standard input
        file: PathBuf,
    },
    /// Write every fact, policy, grant and note, superseded ones included
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Search {
    pub query: Query,
    /// Which voices search
    #[arg(long, default_value = "hybrid", value_parser = word::<SearchMode>(&["keyword", "semantic", "hybrid"]))]
    pub mode: SearchMode,
    /// How many facts, up to 100
    #[arg(long, default_value = "10")]
    pub limit: u32,
    /// See only what this agent's role may read
    #[arg(long)]
    pub agent: Option<Name>,
}

#[derive(Args)]
pub struct Client {
    /// Print JSON Lines in place of text
    #[arg(long, global = true)]
    pub json: bool,
    /// A gateway to use in place of the local one. Its token comes from NAQSHA_TOKEN
    #[arg(long, env = "NAQSHA_URL", global = true)]
    pub url: Option<Url>,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Data {
    /// Where the local stack keeps its data [default: `naqsha` in your user data folder]
    #[arg(long, env = "NAQSHA_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
}

impl Data {
    pub fn path(&self) -> Result<PathBuf> {
        let path = self.data_dir.clone().or_else(|| Some(dirs::data_dir()?.join("naqsha")));
        path.context("there is no home folder to keep data in; pass --data-dir")
    }

    /// What to add to a command so that it finds the same data.
    pub fn as_flag(&self) -> String {
        self.data_dir
            .as_ref()
            .map(|dir| format!(" --data-dir '{}'", dir.display()))
            .unwrap_or_default()
    }
}

fn service() -> impl TypedValueParser<Value = Service> {
    word(&["gateway", "planner", "approvals", "memory", "runner"])
}

fn word<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(words.to_vec()).try_map(|word| serde_json::from_value(word.into()))
}
