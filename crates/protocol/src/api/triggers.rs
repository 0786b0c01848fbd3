//! Triggers, which start work when something happens outside of Naqsha.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use crate::{
    access::Principal,
    id::{AgentId, FiringId, PipelineId, PipelineRunId, RepoId, SpaceId, TriggerId, UserId},
    macros::{replies, requests},
    page::Limit,
    text::{Name, Note},
};

requests! {
    /// Stores a trigger, or replaces the one that has this name. It acts only on what happens from then on.
    pub struct SaveTrigger {
        pub name: Name,
        pub on: Occasion,
        pub starts: Launch,
        /// It is true if it is left out.
        pub enabled: Option<bool>,
    }

    /// Lists the workspace's triggers, oldest first.
    #[derive(Default)]
    pub struct ListTriggers {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<TriggerId>,
    }

    /// Deletes a trigger. What it has started goes on.
    pub struct DeleteTrigger {
        pub trigger_id: TriggerId,
    }

    /// Lists the times that a trigger has been set off, newest first.
    pub struct ListFirings {
        pub trigger_id: TriggerId,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<FiringId>,
    }

    /// What sets a trigger off.
    #[derive(PartialEq)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Occasion {
        /// Someone who may write to the repository puts this label on one of its issues.
        Label { repo_id: RepoId, label: Name },
        /// Someone who may write to the repository writes this word, such as `@naqsha`, in one of its issues.
        Mention { repo_id: RepoId, mention: Name },
        /// A request comes to the trigger's `webhook_path`, signed with the secret of this name.
        Webhook { secret: Name },
        Schedule {
            /// Five fields, as in `0 9 * * 1-5`.
            cron: Name,
            /// Such as `Asia/Karachi`. It is UTC if it is left out.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            time_zone: Option<Name>,
        },
    }

    /// What a trigger starts.
    #[derive(PartialEq)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Launch {
        /// A conversation in plan mode.
        Plan {
            agent_id: AgentId,
            /// The repository of a label or a mention is always among them.
            #[serde(default)]
            repo_ids: Vec<RepoId>,
            /// What the agent is asked, before the ticket's text. A schedule needs one.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            prompt: Option<Note>,
        },
        Pipeline {
            pipeline_id: PipelineId,
            /// The pipeline's input. Any trigger but a schedule adds `ticket` and `url`.
            #[serde(default)]
            input: BTreeMap<String, String>,
        },
    }
}

replies! {
    pub struct Trigger {
        pub id: TriggerId,
        pub name: String,
        pub on: Occasion,
        pub starts: Launch,
        pub enabled: bool,
        pub saved_by: UserId,
        pub saved_at: DateTime<Utc>,
        /// For a webhook: where on the gateway it is received.
        pub webhook_path: Option<String>,
        /// For a schedule that is enabled.
        pub next_at: Option<DateTime<Utc>>,
        /// Why its forge cannot be read just now.
        pub problem: Option<String>,
    }

    /// One time that a trigger has been set off.
    pub struct Firing {
        pub id: FiringId,
        pub at: DateTime<Utc>,
        pub by: Principal,
        pub title: String,
        /// The ticket's page.
        pub url: Option<String>,
        /// What it has started, unless it has a `refusal`.
        pub space_id: Option<SpaceId>,
        pub pipeline_run_id: Option<PipelineRunId>,
        /// Why it has started nothing.
        pub refusal: Option<String>,
        /// Why the ticket's progress comment cannot be written just now.
        pub comment_problem: Option<String>,
    }
}

impl Occasion {
    /// The repository whose issues are watched.
    pub fn repo_id(&self) -> Option<RepoId> {
        match self {
            Self::Label { repo_id, .. } | Self::Mention { repo_id, .. } => Some(*repo_id),
            Self::Webhook { .. } | Self::Schedule { .. } => None,
        }
    }
}
