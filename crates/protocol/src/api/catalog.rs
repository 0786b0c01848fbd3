//! What a workspace is set up with: agents, repositories and caps.

use super::{replies, requests};
use crate::{
    id::{AgentId, RepoId},
    page::Limit,
    text::{Name, Text},
    words,
};

words! {
    /// What runs an agent's turns.
    #[derive(Default)]
    pub enum Adapter {
        /// The built-in agent loop.
        #[default]
        Harness,
    }
}

requests! {
    /// Changes the settings that are given, and leaves the others.
    pub struct Configure {
        /// From 1 to 10,000.
        pub max_parallel_steps: Option<i32>,
        /// From 1 to 10,000.
        pub max_parallel_steps_per_plan: Option<i32>,
        pub strict_memory: Option<bool>,
    }

    /// Reads the workspace's settings.
    pub struct GetSettings {}

    /// Creates an agent.
    pub struct CreateAgent {
        pub name: Name,
        /// What the agent is for, such as `backend engineer`. It is told this.
        pub role: Option<Name>,
        pub adapter: Option<Adapter>,
        /// A model name that the operator has configured. The default model if it is left out.
        pub model: Option<Name>,
    }

    /// Lists the workspace's agents, oldest first.
    pub struct ListAgents {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<AgentId>,
    }

    /// Adds a git repository from a place that the operator allows.
    pub struct AddRepo {
        /// What tools and plans call it: letters, digits, `.`, `_` and `-`.
        pub name: Text<100>,
        pub url: Text<2048>,
        /// Where work starts from. The repository's `HEAD` if it is left out. It is never written.
        pub base_branch: Option<Name>,
    }

    /// Lists the workspace's repositories, oldest first.
    pub struct ListRepos {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<RepoId>,
    }
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Settings {
        /// Steps that may be with runners at once, across the workspace.
        pub max_parallel_steps: i32,
        /// Steps of one plan that may be with runners at once.
        pub max_parallel_steps_per_plan: i32,
        /// Every write of an agent to memory needs a grant, and a new policy starts inactive.
        pub strict_memory: bool,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Agent {
        pub id: AgentId,
        pub name: String,
        pub role: Option<String>,
        pub adapter: Adapter,
        pub model: Option<String>,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Repo {
        pub id: RepoId,
        pub name: String,
        pub url: String,
        pub base_branch: Option<String>,
    }
}
