//! The flags of `naqsha trigger`.

use clap::{ArgGroup, Args, Subcommand};
use naqsha_protocol::text::{Name, Note};

use super::shared::{InWorkspace, variable};

#[derive(Args)]
pub struct Trigger {
    #[command(subcommand)]
    pub command: TriggerCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum TriggerCommand {
    /// Store a trigger, or replace the one that has this name
    Set(Box<SetTrigger>),
    /// Print the workspace's triggers
    List,
    /// Print the last times that a trigger was set off, and what it started
    Log { name: String },
    /// Delete a trigger. What it has started goes on
    Delete { name: String },
}

#[derive(Args)]
#[command(group(ArgGroup::new("on").required(true).args(["label", "mention", "webhook_secret", "cron"])))]
pub struct SetTrigger {
    pub name: Name,
    /// When someone who may write to the repository puts this label on an issue
    #[arg(long, value_name = "LABEL", requires = "repo")]
    pub label: Option<Name>,
    /// When such a person writes this word in an issue, such as `@naqsha`
    #[arg(long, value_name = "WORD", requires = "repo")]
    pub mention: Option<Name>,
    /// When a webhook arrives that is signed with the secret of this name
    #[arg(long, value_name = "NAME")]
    pub webhook_secret: Option<Name>,
    /// On a schedule, such as '0 9 * * 1-5'
    #[arg(long, value_name = "FIELDS")]
    pub cron: Option<Name>,
    /// The schedule's time zone, such as Asia/Karachi [default: UTC]
    #[arg(long, value_name = "ZONE", requires = "cron")]
    pub time_zone: Option<Name>,
    /// A repository to plan in (repeatable). The issues of the first are watched
    #[arg(long, value_name = "NAME")]
    pub repo: Vec<String>,
    /// The agent that plans [default: the workspace's first]
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// What the agent is asked, before the ticket's text
    #[arg(long, value_name = "TEXT")]
    pub prompt: Option<Note>,
    /// Start this pipeline, in place of a conversation in plan mode
    #[arg(long, value_name = "NAME", conflicts_with_all = ["agent", "prompt"])]
    pub pipeline: Option<String>,
    /// An input of the pipeline (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable, requires = "pipeline")]
    pub input: Vec<(String, String)>,
    /// Store it, and have it start nothing
    #[arg(long)]
    pub disabled: bool,
}
