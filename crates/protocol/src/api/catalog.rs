//! What a workspace is set up with: agents and settings.

use std::collections::BTreeMap;

use super::{
    cost::Price,
    fleet::Quota,
    guardrails::{Guardrail, Verdict},
    nullable,
};
use crate::{
    id::AgentId,
    macros::{replies, requests, words},
    page::Limit,
    text::{Name, Note},
};

words! {
    /// What runs an agent's turns.
    #[derive(Default)]
    pub enum Adapter {
        /// The built-in agent loop.
        #[default]
        Harness,
        /// The `claude` program.
        ClaudeCode,
    }
}

requests! {
    /// Changes the settings that are given, and leaves the others.
    pub struct Configure {
        /// The `version` of the settings that the change was made on. If there is a newer one, it gets 409.
        pub version: Option<i32>,
        /// How many steps may run at once across the workspace, from 1 to 10,000.
        pub max_parallel_steps: Option<i32>,
        /// How many steps of one plan may run at once, from 1 to 10,000.
        pub max_parallel_steps_per_plan: Option<i32>,
        /// How long a chain of delegations may be, from 0 to 10. With 0, agents cannot delegate.
        pub max_delegation_depth: Option<usize>,
        /// The most that the workspace may spend in a calendar month. Null removes the cap.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub max_monthly_cost_usd: Option<Option<f64>>,
        /// The price of each model, by its name. This replaces all the stored prices.
        pub prices: Option<BTreeMap<String, Price>>,
        pub strict_memory: Option<bool>,
        pub require_second_person: Option<bool>,
        /// This replaces all the stored guardrails. There may be at most 200.
        pub guardrails: Option<Vec<Guardrail>>,
        pub unlisted_commands: Option<Verdict>,
        pub paused: Option<bool>,
        /// How many days an idle conversation is kept, from 1 to 36,500. With null, only the
        /// operator's limit applies.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub retention_days: Option<Option<i32>>,
    }

    /// Reads the workspace's settings.
    pub struct GetSettings {}

    /// Creates an agent, with a name that no other has.
    pub struct CreateAgent {
        pub name: Name,
        /// What the agent is for, such as `backend engineer`. It is told this.
        pub role: Option<Name>,
        pub adapter: Option<Adapter>,
        /// A model name that the operator has configured. The default model if it is left out.
        pub model: Option<Name>,
        /// What it is told in every prompt, after its name and role.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub instructions: Option<Note>,
    }

    /// Changes what is given of an agent, for the runs that start from now on. Null removes a value.
    pub struct UpdateAgent {
        pub agent_id: AgentId,
        pub name: Option<Name>,
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub role: Option<Option<Name>>,
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub model: Option<Option<Name>>,
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub instructions: Option<Option<Note>>,
    }

    /// Removes an agent that nothing uses, and deletes its notes. Its conversations can still be read.
    pub struct RemoveAgent {
        pub agent_id: AgentId,
    }

    /// Lists the workspace's agents, oldest first.
    pub struct ListAgents {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<AgentId>,
    }
}

replies! {
    #[serde(default)]
    #[schemars(!default)]
    pub struct Settings {
        /// How many steps may run at once, across the workspace.
        pub max_parallel_steps: i32,
        /// How many steps of one plan may run at once.
        pub max_parallel_steps_per_plan: i32,
        /// How long a chain of delegations may be.
        pub max_delegation_depth: usize,
        /// The most that the workspace may spend in a calendar month, in UTC.
        pub max_monthly_cost_usd: Option<f64>,
        pub prices: BTreeMap<String, Price>,
        /// Every write of an agent to memory needs a grant, and a new policy starts inactive.
        pub strict_memory: bool,
        /// Nobody approves what they prompted, submitted or edited, and a space reaches agent mode
        /// only through an approval.
        pub require_second_person: bool,
        pub guardrails: Vec<Guardrail>,
        /// The verdict on a shell command that no guardrail matches.
        pub unlisted_commands: Verdict,
        /// While this is true no run starts, and running ones return to the queue with their work
        /// kept.
        pub paused: bool,
        /// A conversation that has been idle this long loses its messages, transcripts and diffs.
        pub retention_days: Option<i32>,
        /// The operator's ceilings, which `server.set_quota` changes.
        pub quota: Quota,
        /// It rises with each change.
        pub version: i32,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Agent {
        pub id: AgentId,
        pub name: String,
        pub role: Option<String>,
        pub adapter: Adapter,
        pub model: Option<String>,
        pub instructions: Option<String>,
    }
}

impl Settings {
    /// Whether its admins or the operator have paused the workspace.
    pub fn is_paused(&self) -> bool {
        self.paused || self.quota.paused
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_parallel_steps: 64,
            max_parallel_steps_per_plan: 16,
            max_delegation_depth: 3,
            max_monthly_cost_usd: None,
            prices: BTreeMap::new(),
            strict_memory: false,
            require_second_person: false,
            guardrails: Vec::new(),
            unlisted_commands: Verdict::Allow,
            paused: false,
            retention_days: None,
            quota: Quota::default(),
            version: 0,
        }
    }
}
