//! The kinds of node that a pipeline is made of. Text in a config may hold placeholders such as
//! `{{input.name}}` and `{{node_key.field}}`, apart from that in `extras`.

use serde_json::{Map, Value};

use crate::macros::replies;

/// Declares each kind of node with its name, its config and the fields of its output.
macro_rules! node_types {
    ($($(#[$meta:meta])* $variant:ident $name:literal, $config:ty => $fields:expr;)*) => {
        replies! {
            #[derive(Copy, Eq)]
            pub enum NodeType {
                $(#[serde(rename = $name)] $variant,)*
            }

            #[serde(tag = "type", content = "config")]
            pub enum NodeAction {
                $($(#[$meta])* #[serde(rename = $name)] $variant($config),)*
            }
        }

        impl NodeAction {
            pub fn kind(&self) -> NodeType {
                match self {
                    $(Self::$variant(_) => NodeType::$variant,)*
                }
            }

            /// Returns the fields of the node's output that a placeholder may name.
            pub fn output_fields(&self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant(config) => ($fields as fn(&$config) -> _)(config),)*
                }
            }
        }
    };
}

const REPLY: &[&str] =
    &["message", "outcome", "plan", "plan_id", "revision", "agent_id", "space_id", "run_id"];

node_types! {
    /// Opens a conversation.
    CreateSpace "messaging.createSpace", CreateSpaceConfig => |_| &["space_id"][..];
    /// Gives an agent one turn.
    PromptAgent "promptAgent", PromptAgentConfig => |_| REPLY;
    /// Gives a team one prompt.
    DispatchTeam "team.dispatch", DispatchTeamConfig => |config| match config.dispatch_mode {
        DispatchMode::AllParallel => &["outputs"][..],
        DispatchMode::Manager => REPLY,
    };
    /// Records a meeting's decisions in memory.
    AddDecisions "meeting.addDecisions", AddDecisionsConfig => |_| &["fact_ids"][..];
}

replies! {
    #[serde(rename_all = "camelCase")]
    pub struct CreateSpaceConfig {
        /// An agent's id or name.
        pub agent_id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub title: Option<String>,
        /// Repositories' ids or names.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub repo_ids: Vec<String>,
        /// Only `mode` is read, and it is `review` if it is left out.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        pub extras: Map<String, Value>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct PromptAgentConfig {
        /// An agent's id or name.
        pub agent_id: String,
        pub prompt: String,
        /// The space in which the agent is prompted, whose mode is not changed. Without one, the
        /// agent works in a hidden space, in review mode.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub space_id: Option<String>,
        /// It is stored with the node, and has no effect.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        pub extras: Map<String, Value>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct DispatchTeamConfig {
        /// A team's id or name.
        pub team_id: String,
        pub prompt: String,
        #[serde(default)]
        pub dispatch_mode: DispatchMode,
        /// Repositories' ids or names.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub repo_ids: Vec<String>,
        /// Only `mode` is read, and it is `agent` if it is left out, as for `run.dispatch`. A pipeline
        /// that a label, a mention or a webhook starts must name it.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        pub extras: Map<String, Value>,
    }

    /// Which members of a team get the prompt. It is unrelated to a conversation's mode.
    #[derive(Copy, Eq, Default)]
    #[serde(rename_all = "camelCase")]
    pub enum DispatchMode {
        /// Every member gets the prompt, at the same time.
        #[default]
        AllParallel,
        /// Only the leader gets the prompt, and may delegate to the others.
        Manager,
    }

    #[serde(rename_all = "camelCase")]
    pub struct AddDecisionsConfig {
        /// Recording the same meeting again replaces its decisions.
        pub meeting_id: String,
        pub title: String,
        /// When the meeting was held, as an RFC 3339 time or a date. It is the start of the run if
        /// it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub held_at: Option<String>,
        pub decisions: Decisions,
        /// It is stored with the node, and has no effect.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        pub extras: Map<String, Value>,
    }

    #[serde(untagged, expecting = "expected text, or a list of texts")]
    pub enum Decisions {
        /// Text that holds a JSON array of texts or a Markdown list, such as an agent's message.
        Listed(String),
        Each(Vec<String>),
    }
}
