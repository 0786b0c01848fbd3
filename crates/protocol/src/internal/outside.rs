//! What comes to the planner from outside of Naqsha, and what it has to tell the outside.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::code::{from_base64, to_base64};
use crate::{
    api::{
        delivery::filled,
        notifications::{ChannelTopic, NotificationData},
    },
    id::{NotificationId, RepoId, TriggerId, WorkspaceId},
    message::messages,
};

messages! {
    Webhook => (), on "svc.planner.webhook";
    News => (), on "svc.planner.news";
}

pub const FORGE_ROUTE: &str = "/api/v1/workspaces/{workspace_id}/repos/{repo_id}/webhook";
pub const TRIGGER_ROUTE: &str = "/api/v1/workspaces/{workspace_id}/triggers/{trigger_id}/webhook";

pub fn forge_path(workspace: WorkspaceId, repo: RepoId) -> String {
    filled(FORGE_ROUTE, &[("workspace_id", &workspace.to_string()), ("repo_id", &repo.to_string())])
}

pub fn trigger_path(workspace: WorkspaceId, trigger: TriggerId) -> String {
    filled(
        TRIGGER_ROUTE,
        &[("workspace_id", &workspace.to_string()), ("trigger_id", &trigger.to_string())],
    )
}

/// The headers in which one sender or another proves itself.
pub const PROOF_HEADERS: [&str; 7] = [
    "webhook-id",
    "webhook-timestamp",
    "webhook-signature",
    "x-hub-signature-256",
    "x-hub-signature",
    "linear-signature",
    "x-gitlab-token",
];

/// A request as the gateway got it. Only the planner has the secret with which it can be checked.
#[derive(Debug, Serialize, Deserialize)]
pub struct Webhook {
    pub workspace_id: WorkspaceId,
    pub to: Receiver,
    pub headers: BTreeMap<String, String>,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub body: Vec<u8>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Receiver {
    Forge(RepoId),
    Trigger(TriggerId),
}

/// Something has happened that a channel or a ticket may have to be told of. The planner sends this to
/// itself, through the outbox, so it may arrive twice.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct News {
    pub id: NotificationId,
    pub workspace_id: WorkspaceId,
    pub at: DateTime<Utc>,
    /// With the notification's type. None if only a ticket's progress has changed.
    pub topic: Option<(ChannelTopic, String)>,
    pub data: NotificationData,
}
