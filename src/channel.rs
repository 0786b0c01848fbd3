//! `naqsha channel`: where notifications go, and what has become of them.

use std::{process::ExitCode, time::Duration};

use anyhow::{Result, bail};
use naqsha_client::Client;
use naqsha_protocol::{
    api::notifications::{
        Channel, DeleteChannel, Destination, ListChannels, ListNotifications, Notification,
        NotificationStatus, RetryNotifications, SaveChannel, TestChannel,
    },
    id::ChannelId,
};

use crate::{
    cli::{self, ChannelCommand, SetChannel},
    client::{all, in_workspace, pick},
    terminal::print_each,
};

const PAUSE: Duration = Duration::from_millis(250);
/// A try takes far less, unless no planner is there to make it.
const PAUSES_FOR_A_TEST: u32 = 240;

pub async fn run(cli::Channel { command, target }: cli::Channel) -> Result<ExitCode> {
    let json = target.client.json;
    in_workspace(&target, async |client| {
        let list = || all(&client, |limit, after| ListChannels { limit, after });
        let find = async |name: &str| {
            anyhow::Ok(
                pick("channel", name, list().await?, |channel| (channel.id, &channel.name))?.id,
            )
        };
        match command {
            ChannelCommand::Set(SetChannel {
                name, webhook, secret, on: topics, disabled, ..
            }) => {
                let to = match webhook {
                    Some(url) => Destination::Webhook { url, secret },
                    None => Destination::Slack { secret },
                };
                let saved = client
                    .call(&SaveChannel { name, to, topics, enabled: Some(!disabled) })
                    .await?;
                print_each(json, &[saved], describe)
            }
            ChannelCommand::List => print_each(json, &list().await?, describe),
            ChannelCommand::Test { name } => {
                print_each(json, &[test(&client, find(&name).await?).await?], describe_notification)
            }
            ChannelCommand::Log { name, dead } => {
                let (channel_id, status) =
                    (Some(find(&name).await?), dead.then_some(NotificationStatus::Dead));
                let latest = client
                    .call(&ListNotifications { channel_id, status, ..Default::default() })
                    .await?;
                print_each(json, &latest.items, describe_notification)
            }
            ChannelCommand::Retry { name, notification: notification_id } => {
                let request =
                    RetryNotifications { channel_id: find(&name).await?, notification_id };
                print_each(json, &[client.call(&request).await?], |retried| {
                    format!("Queued again: {}", retried.count)
                })
            }
            ChannelCommand::Delete { name } => {
                _ = client.call(&DeleteChannel { channel_id: find(&name).await? }).await?
            }
        }
        Ok(())
    })
    .await
}

async fn test(client: &Client, channel_id: ChannelId) -> Result<Notification> {
    let id = client.call(&TestChannel { channel_id }).await?.id;
    for _ in 0..PAUSES_FOR_A_TEST {
        tokio::time::sleep(PAUSE).await;
        let latest = client
            .call(&ListNotifications { channel_id: Some(channel_id), ..Default::default() })
            .await?;
        match latest.items.into_iter().find(|notification| {
            notification.id == id && notification.status != NotificationStatus::Pending
        }) {
            Some(Notification { error: Some(why), .. }) => bail!("the test has not arrived: {why}"),
            Some(sent) => return Ok(sent),
            None => {}
        }
    }
    bail!("the test has not been sent yet; `naqsha channel log` will show what becomes of it")
}

fn describe(Channel { name, to, topics, enabled, pending, dead, .. }: &Channel) -> String {
    let to = match to {
        Destination::Webhook { url, secret } => format!("{url}, signed with {secret}"),
        Destination::Slack { secret } => format!("Slack, at the URL in {secret}"),
    };
    let topics = Vec::from_iter(topics.iter().map(ToString::to_string)).join(", ");
    let state = if *enabled { "" } else { "It is disabled. " };
    format!("{name}  {to}\n  {state}Topics: {topics}. Pending: {pending}. Dead: {dead}.")
}

fn describe_notification(
    Notification { id, timestamp, status, data, error, .. }: &Notification,
) -> String {
    let error = error.as_ref().map(|why| format!("\n  {why}")).unwrap_or_default();
    format!("{}  {id}  {status}  {}{error}", timestamp.format("%FT%TZ"), data.text)
}
