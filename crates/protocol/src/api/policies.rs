//! Policies and notes, which go into an agent's prompt, and grants, which say what memory an agent
//! may read and write.

use chrono::{DateTime, Utc};

use super::facts::Author;
use crate::{
    id::{AgentId, ApprovalId, PolicyId, RepoId},
    limit,
    macros::{replies, requests, words},
    page::Limit,
    text::{Name, RepoPath, Text},
};

pub type Rule = Text<{ limit::RULE }>;
pub type Command = Text<{ limit::CHECK }>;

words! {
    /// What an agent has asked a person to do to a policy.
    pub enum PolicyChange {
        /// To put its rule in force, and to let its check run.
        Activate,
        Retire,
    }
}

words! {
    pub enum Permission {
        None,
        Read,
        Write,
    }
}

requests! {
    /// Lists policies, oldest first.
    pub struct ListPolicies {
        pub domain: Option<Name>,
        /// Only the active ones, or only the others. A superseded policy is not active.
        pub active: Option<bool>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<PolicyId>,
    }

    /// Changes the fields that are given. Activating a superseded policy puts it back in force.
    pub struct UpdatePolicy {
        pub policy_id: PolicyId,
        /// The version that was edited. If the policy has changed since, the edit is refused.
        pub version: Option<i32>,
        pub domain: Option<Name>,
        pub rule: Option<Rule>,
        pub active: Option<bool>,
        pub paths: Option<Vec<RepoPath>>,
        /// Empty text removes the check.
        pub check: Option<String>,
        /// Whether the check runs. Turning it on needs `version` and the scope `approve`. A change to
        /// `check` or `paths` turns it off, unless this is true.
        pub check_active: Option<bool>,
    }

    /// Deletes a policy for good.
    pub struct DeletePolicy {
        pub policy_id: PolicyId,
    }

    /// Reads an agent's private notes.
    pub struct GetNotes {
        pub agent_id: AgentId,
    }

    /// Replaces an agent's private notes.
    pub struct SetNotes {
        pub agent_id: AgentId,
        /// The new notes. Empty text clears them.
        pub content: String,
        /// The version that was edited. If the notes have changed since, the edit is refused.
        pub version: Option<i32>,
    }

    /// Gives an agent role one permission on one domain.
    pub struct UpsertGrant {
        /// An agent with no role has the role `general`.
        pub role: Name,
        /// The domain need not exist yet. `*` stands for every domain that has no grant of its own.
        pub domain: Name,
        pub permission: Permission,
    }

    /// Lists grants, by role and domain.
    pub struct ListGrants {
        pub role: Option<Name>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Deletes a grant.
    pub struct DeleteGrant {
        pub role: Name,
        pub domain: Name,
    }
}

replies! {
    pub struct Policy {
        pub id: PolicyId,
        pub domain: String,
        pub rule: String,
        pub active: bool,
        pub author: Author,
        pub created_at: DateTime<Utc>,
        /// The version rises with every change.
        pub version: i32,
        pub superseded_at: Option<DateTime<Utc>>,
        pub superseded_by: Option<PolicyId>,
        /// Who has superseded it, if that is known.
        pub retired_by: Option<Author>,
        /// The files and folders that it is about. With none, its check is for every change.
        pub paths: Vec<String>,
        /// The one repository that its paths and its check are for. Null stands for each.
        pub repo_id: Option<RepoId>,
        /// A shell command that must exit 0 for work that changes its paths.
        pub check: Option<String>,
        /// A person has let the check run. It does so while the policy is active.
        pub check_active: bool,
        /// The review thread that has led to it.
        pub source_url: Option<String>,
        /// What waits for a person in the list of requests.
        pub requests: Vec<PolicyRequest>,
    }

    pub struct PolicyRequest {
        pub approval_id: ApprovalId,
        pub change: PolicyChange,
    }

    /// The check of an active policy, which a person has let run.
    pub struct PolicyCheck {
        pub policy_id: PolicyId,
        /// The start of the policy's rule.
        pub rule: String,
        pub command: String,
        /// With none, it is for every change.
        pub paths: Vec<String>,
        /// Null stands for each repository.
        pub repo_id: Option<RepoId>,
    }

    #[derive(Default)]
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Notes {
        pub content: String,
        pub version: i32,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Grant {
        pub role: String,
        pub domain: String,
        pub permission: Permission,
    }
}
