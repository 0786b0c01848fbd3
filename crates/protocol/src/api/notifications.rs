//! Notifications, and the channels that they are sent to.

use chrono::{DateTime, Utc};

use crate::{
    id::{ApprovalId, ChannelId, NotificationId, PipelineRunId, PlanId, RunId, SpaceId},
    macros::{replies, requests, words},
    page::Limit,
    text::{Name, Text},
};

words! {
    /// What a channel can be told of.
    pub enum ChannelTopic {
        /// Something waits for a person.
        Waiting,
        Failed,
        Completed,
        Merged,
    }
}

words! {
    pub enum NotificationStatus {
        Pending,
        Sent,
        /// It has been given up, and is sent again only by `notification.retry`.
        Dead,
    }
}

requests! {
    /// Stores a channel for notifications, or replaces the one that has this name.
    pub struct SaveChannel {
        pub name: Name,
        pub to: Destination,
        /// It gets all of them if this is left out.
        pub topics: Option<Vec<ChannelTopic>>,
        /// It is true if it is left out.
        pub enabled: Option<bool>,
    }

    /// Lists the workspace's channels for notifications, oldest first.
    #[derive(Default)]
    pub struct ListChannels {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<ChannelId>,
    }

    /// Deletes a channel, with its notifications.
    pub struct DeleteChannel {
        pub channel_id: ChannelId,
    }

    /// Queues a notification of the type `channel.test`, which gets one try.
    pub struct TestChannel {
        pub channel_id: ChannelId,
    }

    /// Lists notifications, newest first. With `status: dead`, those are the dead letters.
    #[derive(Default)]
    pub struct ListNotifications {
        pub channel_id: Option<ChannelId>,
        pub status: Option<NotificationStatus>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<NotificationId>,
    }

    /// Sends a channel's notifications that have not been sent again, now.
    pub struct RetryNotifications {
        pub channel_id: ChannelId,
        /// Only this one.
        pub notification_id: Option<NotificationId>,
    }

    #[derive(PartialEq)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Destination {
        /// An endpoint that follows Standard Webhooks.
        Webhook {
            url: Text<2048>,
            /// The name of the secret that holds its signing key: `whsec_` and 24 to 64 bytes in base64.
            secret: Name,
        },
        /// An incoming webhook of Slack.
        Slack {
            /// The name of the secret that holds its URL.
            secret: Name,
        },
    }
}

replies! {
    pub struct Channel {
        pub id: ChannelId,
        pub name: String,
        pub to: Destination,
        pub topics: Vec<ChannelTopic>,
        /// An endpoint turns this off by answering 410.
        pub enabled: bool,
        /// How many of its notifications wait for a try, and how many have been given up.
        pub pending: i64,
        pub dead: i64,
    }

    pub struct Notification {
        /// A webhook gets it as its `webhook-id`.
        pub id: NotificationId,
        pub channel_id: ChannelId,
        /// Such as `plan.failed`.
        #[serde(rename = "type")]
        pub kind: String,
        pub timestamp: DateTime<Utc>,
        pub data: NotificationData,
        pub status: NotificationStatus,
        pub tries: i32,
        pub next_try_at: Option<DateTime<Utc>>,
        /// Why its last try has failed.
        pub error: Option<String>,
    }

    /// What a notification is about.
    #[derive(Default)]
    pub struct NotificationData {
        /// One line, for people.
        pub text: String,
        /// Where to look in the web app, if the planner knows where that is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub url: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub space_id: Option<SpaceId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub plan_id: Option<PlanId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub run_id: Option<RunId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub approval_id: Option<ApprovalId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pipeline_run_id: Option<PipelineRunId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pull_request_url: Option<String>,
    }

    pub struct Retried {
        pub count: u64,
    }
}

impl ChannelTopic {
    pub const ALL: [Self; 4] = [Self::Waiting, Self::Failed, Self::Completed, Self::Merged];
}

impl Destination {
    pub fn secret(&self) -> &Name {
        match self {
            Self::Webhook { secret, .. } | Self::Slack { secret } => secret,
        }
    }
}
