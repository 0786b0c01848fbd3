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

            /// What a placeholder may ask of its output.
            pub fn output_fields(&self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant(config) => ($fields as fn(&$config) -> _)(config),)*
                }
            }
        }
    };
}

const REPLY: &[&str] =
    &["message", "outcome", "plan_id", "revision", "agent_id", "space_id", "run_id"];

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
        /// The space that it joins, whose mode it leaves alone. Without one it works in a hidden
        /// space, in review mode.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub space_id: Option<String>,
        /// Nothing in it is read.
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
        /// Only `mode` is read, and it is `agent` if it is left out, as for `run.dispatch`.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        pub extras: Map<String, Value>,
    }

    /// Who of a team gets the prompt. It has no bearing on a conversation's mode.
    #[derive(Copy, Eq, Default)]
    #[serde(rename_all = "camelCase")]
    pub enum DispatchMode {
        /// Every member, at once.
        #[default]
        AllParallel,
        /// The leader, who may delegate to the others.
        Manager,
    }

    #[serde(rename_all = "camelCase")]
    pub struct AddDecisionsConfig {
        /// Recording the same meeting again replaces its decisions.
        pub meeting_id: String,
        pub title: String,
        /// An RFC 3339 time or a date. The start of the run if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub held_at: Option<String>,
        pub decisions: Decisions,
        /// Nothing in it is read.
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
