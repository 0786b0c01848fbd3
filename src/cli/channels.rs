//! The flags of `naqsha channel`.

use clap::{ArgGroup, Args, Subcommand};
use naqsha_protocol::{
    api::notifications::ChannelTopic,
    id::NotificationId,
    text::{Name, Text},
};

use super::shared::{InWorkspace, word};

#[derive(Args)]
pub struct Channel {
    #[command(subcommand)]
    pub command: ChannelCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum ChannelCommand {
    /// Store a channel, or replace the one that has this name
    Set(SetChannel),
    /// Print the workspace's channels, with how many notifications each has yet to take
    List,
    /// Send a channel a test, and say whether it arrived
    Test { name: String },
    /// Print a channel's last notifications
    Log {
        name: String,
        /// Only those that have been given up
        #[arg(long)]
        dead: bool,
    },
    /// Send a channel's notifications that have not been sent again, now
    Retry {
        name: String,
        /// Only this one
        notification: Option<NotificationId>,
    },
    /// Delete a channel, with its notifications
    Delete { name: String },
}

#[derive(Args)]
#[command(group(ArgGroup::new("to").required(true).args(["webhook", "slack"])))]
pub struct SetChannel {
    pub name: Name,
    /// Send to this endpoint, as Standard Webhooks says
    #[arg(long, value_name = "URL")]
    pub webhook: Option<Text<2048>>,
    /// Send to an incoming webhook of Slack
    #[arg(long)]
    pub slack: bool,
    /// The secret that holds the endpoint's signing key, or Slack's URL
    #[arg(long, value_name = "NAME")]
    pub secret: Name,
    /// What it is told of, with commas between [default: all]
    #[arg(
        long,
        value_name = "TOPICS",
        value_delimiter = ',',
        value_parser = word::<ChannelTopic>(&["waiting", "failed", "completed", "merged"])
    )]
    pub on: Option<Vec<ChannelTopic>>,
    /// Store it, and send it nothing
    #[arg(long)]
    pub disabled: bool,
}
