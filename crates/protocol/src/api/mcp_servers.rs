//! MCP servers outside of Naqsha, whose tools an admin lets agents use.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::secrets::SecretName;
use crate::{
    id::AgentId,
    macros::{replies, requests, words},
    mode::Effect,
    page::Limit,
    text::{Name, Text},
};

/// What stands between a server's name and a tool's, in the name that a model sees.
pub const SEPARATOR: &str = "__";

words! {
    /// What an admin says that a tool does. Nothing that its server claims counts.
    pub enum Mark {
        /// It is offered in every mode, and runs without asking.
        Read,
        /// It is offered in agent mode, asks a person by default, and is never repeated.
        Write,
    }
}

words! {
    pub enum McpToolState {
        Offered,
        /// Its description or its arguments have changed since it was marked, so it waits for an admin.
        Changed,
        /// It is marked, and its server does not list it.
        Missing,
        Unmarked,
    }
}

requests! {
    /// Adds an MCP server, or replaces all the settings of the one that has this name. It reads the
    /// server's tools, and approves each marked one as it is now.
    pub struct SaveMcpServer {
        /// Up to 32 letters, digits and `-`, with single `_` between them.
        pub name: Name,
        /// Its streamable HTTP endpoint.
        pub url: Text<2048>,
        /// The tools that agents may use, by the server's names for them.
        #[serde(default)]
        pub tools: BTreeMap<String, Mark>,
        /// The workspace's secret that is sent as a bearer token.
        pub secret: Option<SecretName>,
        /// Sends the secret as it is in this header, and not as a bearer token.
        pub secret_header: Option<Name>,
        /// The agents that get its tools. All of them if it is left out.
        pub agent_ids: Option<Vec<AgentId>>,
        /// How long one call may take, from 1 to 600. It is 60 if it is left out.
        pub timeout_seconds: Option<u16>,
        /// For each tool that a person has read, the `digest` of what they read. Such a tool is approved
        /// only if it is still the same.
        #[serde(default)]
        pub reviewed: BTreeMap<String, String>,
        /// With true, a name that is taken is refused.
        #[serde(default)]
        pub is_new: bool,
    }

    /// Lists the workspace's MCP servers by name.
    #[derive(Default)]
    pub struct ListMcpServers {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Lists an MCP server's tools by name, as they were when it was last read.
    pub struct ListMcpTools {
        pub name: Name,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Reads an MCP server's tools again. It approves none that has changed.
    pub struct RefreshMcpServer {
        pub name: Name,
    }

    /// Removes an MCP server. A run that still has its tools gets an error from them.
    pub struct DeleteMcpServer {
        pub name: Name,
    }
}

replies! {
    pub struct McpServer {
        pub name: String,
        pub url: String,
        pub secret: Option<String>,
        pub secret_header: Option<String>,
        /// Null for all agents.
        pub agent_ids: Option<Vec<AgentId>>,
        pub timeout_seconds: u16,
        /// Why its tools could not be read at `checked_at`.
        pub problem: Option<String>,
        pub checked_at: DateTime<Utc>,
        pub tool_counts: McpToolCounts,
    }

    /// How many of a server's tools are in each state.
    pub struct McpToolCounts {
        pub offered: usize,
        pub changed: usize,
        pub missing: usize,
        pub unmarked: usize,
    }

    pub struct McpTool {
        pub name: String,
        /// What models and guardrails call it.
        pub model_name: String,
        pub mark: Option<Mark>,
        pub state: McpToolState,
        /// What its server says now.
        pub current: Option<McpToolDefinition>,
        /// What it said when the tool was marked. Models are shown nothing else.
        pub approved: Option<McpToolDefinition>,
    }

    pub struct McpToolDefinition {
        pub description: String,
        /// The JSON Schema of its arguments, as text.
        pub input_schema: String,
        pub digest: String,
    }
}

impl Mark {
    pub fn effect(self) -> Effect {
        match self {
            Self::Read => Effect::Read,
            Self::Write => Effect::Mutate,
        }
    }
}
