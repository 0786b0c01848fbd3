//! Spaces: conversations with an agent.

use chrono::{DateTime, Utc};

use super::{
    catalog::Adapter,
    delivery::GitIdentity,
    lists::{AnyOf, Sort},
};
use crate::{
    id::{AgentId, AttachmentId, PlanId, RepoId, RunId, SpaceId, UserId},
    macros::{replies, requests, words},
    mode::Mode,
    page::Limit,
    text::{MessageText, Name},
};

words! {
    /// How strictly an agent is held to its space's mode.
    pub enum Enforcement {
        /// The tools that the mode forbids do not exist for it.
        Enforced,
        /// Its program keeps its own tools, and is asked to stay read-only. Show a badge.
        Requested,
    }
}

words! {
    pub enum SpaceStatus {
        Idle,
        /// A turn or a plan is under way.
        Running,
        /// A plan, a question or another request waits for a person.
        Waiting,
    }
}

requests! {
    /// Starts a conversation with an agent.
    pub struct CreateSpace {
        pub agent_id: AgentId,
        pub title: Option<Name>,
        /// `agent` if it is left out, or `plan` where a second person is required.
        pub mode: Option<Mode>,
        pub repo_ids: Option<Vec<RepoId>>,
        /// The author of the commits that it delivers, where neither the repository nor the server names one.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub git_author: Option<GitIdentity>,
    }

    /// Reads a space.
    pub struct GetSpace {
        pub space_id: SpaceId,
    }

    /// Lists the workspace's spaces, newest first. Those of one-shot dispatches are left out.
    #[derive(Default)]
    pub struct ListSpaces {
        /// With true it lists the archived spaces, which are otherwise left out.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub archived: bool,
        /// Words of its title or of its goal, in any order. Each matches the start of a word, in any case.
        pub query: Option<String>,
        pub created_by: Option<UserId>,
        pub status: Option<AnyOf<SpaceStatus>>,
        pub repo_id: Option<RepoId>,
        /// `created` if it is left out.
        pub sort: Option<Sort>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Renames a space, or archives it. An archived space is only left out of `space.list`.
    pub struct UpdateSpace {
        pub space_id: SpaceId,
        pub title: Option<Name>,
        pub archived: Option<bool>,
    }

    /// Deletes a space that has no work under way, with its messages, runs, plans and undelivered
    /// edits. It needs an admin, unless nobody else has taken part.
    pub struct DeleteSpace {
        pub space_id: SpaceId,
    }

    /// Changes a space's mode, for the turn in progress and for every later one.
    pub struct SetMode {
        pub space_id: SpaceId,
        pub mode: Mode,
    }

    /// Sends a message, which the agent answers after any that came before it. A first word of
    /// `/plan` switches the space to plan mode, and is not part of the message.
    pub struct SendMessage {
        pub space_id: SpaceId,
        pub text: MessageText,
        /// Files that the caller has uploaded, and not sent yet.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub attachment_ids: Vec<AttachmentId>,
    }

    /// Reads a space's log, oldest first.
    pub struct ListEvents {
        pub space_id: SpaceId,
        #[serde(default)]
        pub limit: Limit,
        /// The `seq` of the last event that the caller has.
        pub after: Option<i64>,
        /// Gives only this many events from the end, or fewer if they are large. `next` is then null.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub last: Option<Limit>,
        /// A `seq` before which the log is taken to end. For earlier events, pass that of the first one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub before: Option<i64>,
    }

    /// Reads the events of all of the workspace's spaces in the order of their commits, oldest first.
    #[derive(Default)]
    pub struct ListWorkspaceEvents {
        /// The `seq` of the last event that the caller has.
        pub after: Option<i64>,
        /// Gives only this many of the latest events, oldest first. It is refused together with `after`.
        pub last: Option<Limit>,
        #[serde(default)]
        pub limit: Limit,
    }
}

replies! {
    pub struct Space {
        pub id: SpaceId,
        pub agent_id: AgentId,
        pub title: String,
        pub mode: Mode,
        pub enforcement: Enforcement,
        /// Why the mode is only `requested`.
        pub enforcement_reason: Option<String>,
        /// The goal of the plan that was approved last.
        pub goal: Option<String>,
        /// The plan that `goal` comes from. Read it for the progress towards the goal.
        pub goal_plan_id: Option<PlanId>,
        pub repo_ids: Vec<RepoId>,
        /// True for the hidden space of a dispatch or a pipeline, which takes no messages.
        pub unattended: bool,
        /// Null if a trigger started it.
        pub created_by: Option<UserId>,
        pub created_at: DateTime<Utc>,
        /// When a message, a request, a plan or its title last changed, or a turn last ended.
        pub updated_at: DateTime<Utc>,
        pub status: SpaceStatus,
        #[serde(default)]
        pub archived: bool,
    }

    pub struct Sent {
        pub mode: Mode,
        /// The run that answers the message. It is null if the message was only `/plan`.
        pub run_id: Option<RunId>,
    }
}

impl ListEvents {
    /// A page of the log from its start, or from after an event.
    pub fn forwards(space_id: SpaceId, limit: Limit, after: Option<i64>) -> Self {
        Self { space_id, limit, after, last: None, before: None }
    }
}

impl Enforcement {
    pub fn of(adapter: Adapter, mode: Mode) -> Self {
        match (adapter, mode) {
            (Adapter::ClaudeCode, Mode::Plan | Mode::Review) => Self::Requested,
            (Adapter::Harness, _) | (_, Mode::Agent) => Self::Enforced,
        }
    }

    pub fn reason(self) -> Option<&'static str> {
        (self == Self::Requested).then_some(
            "Claude Code keeps its own tools, so the mode reaches it as a request. Naqsha gates \
             only its MCP calls, refuses it permission to write, and keeps no edit that it makes.",
        )
    }
}
