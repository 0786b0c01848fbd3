//! The flags of `naqsha workspace`, `naqsha agent` and `naqsha conversation`.

use clap::{Args, Subcommand};
use naqsha_protocol::{api::spaces::SpaceStatus, id::SpaceId, text::Name};

use super::shared::{Client, InWorkspace, Narrowing, word};

#[derive(Args)]
pub struct Workspace {
    #[command(subcommand)]
    pub command: WorkspaceCommand,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Subcommand)]
pub enum WorkspaceCommand {
    /// Print the workspaces that you can enter
    List,
    /// Give a workspace another name
    Rename { workspace: Name, name: Name },
    /// Delete a workspace with its conversations, memory, members and secrets. It cannot be undone
    Delete {
        workspace: Name,
        /// Say that you mean it
        #[arg(long, required = true)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Agent {
    #[command(subcommand)]
    pub command: AgentCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Print the workspace's agents
    List,
    /// Change an agent, or create it if it is new. '' removes a value
    Set(SetAgent),
    /// Remove an agent that nothing uses, and delete its notes
    Remove { agent: Name },
}

#[derive(Args)]
pub struct SetAgent {
    /// Its name or id
    pub agent: Name,
    /// Another name for it
    #[arg(long, value_name = "NAME")]
    pub rename: Option<Name>,
    /// What it is for, such as `backend engineer`
    #[arg(long)]
    pub role: Option<String>,
    /// One of the models that the operator has configured
    #[arg(long)]
    pub model: Option<String>,
    /// What it is told in every prompt
    #[arg(long, value_name = "TEXT")]
    pub instructions: Option<String>,
}

#[derive(Args)]
pub struct Conversation {
    #[command(subcommand)]
    pub command: ConversationCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum ConversationCommand {
    /// Print the workspace's conversations, the newest first
    List {
        /// Print the archived ones instead
        #[arg(long)]
        archived: bool,
        /// Only those that have these words in their title or goal, in any order
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
        /// Only those in this state
        #[arg(long, value_parser = word::<SpaceStatus>(&["idle", "running", "waiting"]))]
        status: Option<SpaceStatus>,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Give a conversation another title
    Rename { id: SpaceId, title: Name },
    /// Take a conversation off the list, and keep all of it
    Archive { id: SpaceId },
    /// Bring an archived conversation back
    Unarchive { id: SpaceId },
    /// Delete a conversation with its runs, plans and undelivered edits. It cannot be undone
    Delete { id: SpaceId },
}
