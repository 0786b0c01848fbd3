//! The flags of `naqsha mcp-server`.

use clap::{Args, Subcommand};
use naqsha_protocol::text::{Name, Text};

use super::shared::InWorkspace;

#[derive(Args)]
pub struct McpServer {
    #[command(subcommand)]
    pub command: McpServerCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum McpServerCommand {
    /// Add a server, or change the given settings of the one that has this name. It prints the tools
    Set(SetMcpServer),
    /// Print the workspace's servers
    List,
    /// Read a server's tools again, and print each with its mark
    Tools { name: Name },
    /// Remove a server
    Delete { name: Name },
}

#[derive(Args)]
pub struct SetMcpServer {
    pub name: Name,
    /// Its streamable HTTP endpoint, which a new server needs
    #[arg(value_name = "URL")]
    pub endpoint: Option<Text<2048>>,
    /// Let agents use these tools in every mode, as they are now. Put commas between them
    #[arg(long, value_name = "TOOLS", value_delimiter = ',')]
    pub read: Vec<String>,
    /// Let agents use these in agent mode, as they are now. By default each call asks a person
    #[arg(long, value_name = "TOOLS", value_delimiter = ',')]
    pub write: Vec<String>,
    /// Take these away from agents
    #[arg(long, value_name = "TOOLS", value_delimiter = ',')]
    pub unmark: Vec<String>,
    /// The secret that is sent as a bearer token, or none if NAME is empty
    #[arg(long, value_name = "NAME")]
    pub secret: Option<String>,
    /// Send the secret as it is in this header, or as a bearer token if HEADER is empty
    #[arg(long, value_name = "HEADER")]
    pub secret_header: Option<String>,
    /// Give its tools only to this agent (repeatable)
    #[arg(long = "agent", value_name = "NAME")]
    pub agents: Vec<Name>,
    /// Give its tools to all agents, as a new server does
    #[arg(long, conflicts_with = "agents")]
    pub all_agents: bool,
    /// How long one call may take [default: 60]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<u16>,
}
