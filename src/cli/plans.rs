//! The flags of the commands that make and show plans.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use naqsha_protocol::{
    api::{forges::ForgeKind, plans::PlanStatus},
    id::PlanId,
    text::{MessageText, Name, Note},
};

use super::shared::{Data, InWorkspace, Narrowing, forge_kind, word};

#[derive(Args)]
#[command(group(ArgGroup::new("retries").args(["retry", "retry_all"])))]
pub struct Plan {
    /// What you want done, such as "add a --json flag"
    #[arg(required_unless_present = "resume")]
    pub request: Option<MessageText>,
    /// A log, a text file or an image that goes with it. `-` is the standard input (repeatable)
    #[arg(long, value_name = "FILE", requires = "request")]
    pub attach: Vec<PathBuf>,
    /// A git repository to work on (repeatable)
    #[arg(long = "repo", value_name = "PATH|URL")]
    pub repos: Vec<String>,
    /// Approve the plan without asking
    #[arg(short, long)]
    pub yes: bool,
    /// Exit once the plan is approved, and leave it running. `naqsha follow` takes it up again
    #[arg(long)]
    pub detach: bool,
    /// The agent's name or id [default: the workspace's first]
    #[arg(long)]
    pub agent: Option<Name>,
    /// Pause the plan before its steps could cost more than this. With --resume, change its cap
    #[arg(long, value_name = "USD")]
    pub max_cost_usd: Option<f64>,
    /// A command that prepares the checkouts of the repositories from now on, such as `npm ci`
    #[arg(long, value_name = "COMMAND", requires = "repos")]
    pub setup: Option<Note>,
    /// Open a pull request, now and for later plans. For a local repository, the work is done on its `origin`.
    /// The token comes from GH_TOKEN, GITLAB_TOKEN or GITEA_TOKEN. Give the KIND if the host's name does not say
    #[arg(long, value_name = "KIND", require_equals = true, requires = "repos", value_parser = forge_kind)]
    pub pr: Option<Option<ForgeKind>>,
    /// Go on with an earlier plan, in place of a request
    #[arg(long, value_name = "PLAN", conflicts_with_all = ["request", "repos", "agent"])]
    pub resume: Option<PlanId>,
    /// With --resume: run a failed step again, from its last checkpoint (repeatable)
    #[arg(long, value_name = "STEP", requires = "resume", conflicts_with = "request")]
    pub retry: Vec<Name>,
    /// With --resume: run every failed step again
    #[arg(long, requires = "resume", conflicts_with_all = ["request", "retry"])]
    pub retry_all: bool,
    /// With --retry or --retry-all: what the agent is told
    #[arg(long, value_name = "TEXT", requires = "retries")]
    pub note: Option<Note>,
    /// With --resume: go on without a failed step (repeatable)
    #[arg(long, value_name = "STEP", requires = "resume", conflicts_with = "request")]
    pub skip: Vec<Name>,
    /// With --resume: publish the merged work although a check of it has failed
    #[arg(long, requires = "resume", conflicts_with = "request")]
    pub skip_checks: bool,
    /// With --resume: publish work that was withheld, with the secrets or large files that were listed
    #[arg(long, requires = "resume", conflicts_with_all = ["request", "skip_checks"])]
    pub pass_findings: bool,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Args)]
pub struct Plans {
    /// Only those in these states, with commas between
    #[arg(
        long,
        value_delimiter = ',',
        value_parser = word::<PlanStatus>(&[
            "draft", "proposed", "rejected", "running", "paused", "completed", "failed", "cancelled",
        ])
    )]
    pub status: Option<Vec<PlanStatus>>,
    #[command(flatten)]
    pub narrowing: Narrowing,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Args)]
pub struct FollowUp {
    pub plan: PlanId,
    /// What you want changed, such as "also accept weeks"
    pub message: MessageText,
    /// A log, a text file or an image that goes with it. `-` is the standard input (repeatable)
    #[arg(long, value_name = "FILE")]
    pub attach: Vec<PathBuf>,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Args)]
#[command(group(ArgGroup::new("how").required(true).multiple(true)))]
pub struct Amend {
    pub plan: PlanId,
    /// Give a step another check, or none if COMMAND is empty (repeatable)
    #[arg(long, num_args = 2, value_names = ["STEP", "COMMAND"], group = "how")]
    pub check: Vec<String>,
    /// Take a step out of the plan (repeatable)
    #[arg(long, value_name = "STEP", group = "how")]
    pub remove: Vec<Name>,
    /// All of the steps, as --print gives them, in JSON or YAML. `-` is the standard input
    #[arg(long, value_name = "FILE", group = "how")]
    pub file: Option<PathBuf>,
    /// Print the plan's steps, to be edited and given to --file
    #[arg(long, group = "how", conflicts_with_all = ["check", "remove", "file", "ask", "reason"])]
    pub print: bool,
    /// Have the plan's agent propose the amendment, such as "why did it fail? mend it"
    #[arg(long, value_name = "MESSAGE", group = "how", conflicts_with_all = ["check", "remove", "file", "reason"])]
    pub ask: Option<MessageText>,
    /// Why, for the approver
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<Note>,
    /// Approve the amendment without asking
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Args)]
pub struct Steer {
    pub plan: PlanId,
    pub step: Name,
    /// What its agent should know, such as "also accept weeks"
    pub message: Note,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Args)]
pub struct Status {
    pub plan: PlanId,
    #[command(flatten)]
    pub target: InWorkspace,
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
    pub target: InWorkspace,
}
