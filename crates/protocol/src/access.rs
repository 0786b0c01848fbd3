//! Who is calling, and what an operation asks of them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    id::{TriggerId, UserId, WorkspaceId},
    macros::{replies, words},
    problem::{Code, Problem},
};

words! {
    /// A person's role in a workspace. Each role may do all that the ones before it may.
    pub enum Role {
        Viewer,
        Member,
        Admin,
    }
}

words! {
    /// What a token may be used for. No scope implies another.
    pub enum Scope {
        Read,
        Write,
        Approve,
        Admin,
    }
}

replies! {
    /// Who has acted. Only a person can send an operation, or decide anything.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Principal {
        Person { user_id: UserId },
        /// A schedule or a webhook, with the name that it had at the time.
        Trigger { trigger_id: TriggerId, name: String },
        /// Someone who may write to a repository, by their name on its forge.
        ForgeUser { login: String },
    }
}

impl Principal {
    /// None for a person, whose name only the gateway knows.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Person { .. } => None,
            Self::Trigger { name, .. } | Self::ForgeUser { login: name } => Some(name),
        }
    }

    pub fn user_id(&self) -> Option<UserId> {
        match self {
            Self::Person { user_id } => Some(*user_id),
            Self::Trigger { .. } | Self::ForgeUser { .. } => None,
        }
    }
}

impl From<UserId> for Principal {
    fn from(user_id: UserId) -> Self {
        Self::Person { user_id }
    }
}

/// The access that a caller needs for an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// The operation is in a workspace, and needs at least this role and this scope.
    Workspace(Role, Scope),
    /// The operation is on the whole server, and needs this scope.
    Server(Scope),
    /// The operation is on the whole server, and needs a server admin.
    ServerAdmin,
}

/// The person who sent a request. Only the gateway creates a `Caller`. It travels in a NATS header
/// and never in the body, so a client cannot forge it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Caller {
    pub user_id: UserId,
    /// The workspace of the operation. In a call on the whole server it is the token's workspace,
    /// or [`WorkspaceId::SERVER`] if the caller is not tied to one.
    pub workspace_id: WorkspaceId,
    pub role: Role,
    pub scopes: Vec<Scope>,
    pub server_admin: bool,
    /// The token then uses memory only over MCP, with the grants of this agent role.
    pub agent_role: Option<String>,
    /// When the token expires. It is None for the operator's token, and for a person who has signed
    /// in through the identity provider.
    pub expires_at: Option<DateTime<Utc>>,
    /// The token's `made_by`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub made_by: Vec<UserId>,
    pub idempotency_key: Option<String>,
}

impl Caller {
    /// Refuses the caller unless both the token's scopes and its owner's role allow `access`.
    pub fn require(&self, access: Access) -> Result<(), Problem> {
        let scope = match access {
            Access::Workspace(role, _) if self.role < role => {
                let detail = format!("this needs the {role} role, and yours is {}", self.role);
                return Err(Code::Forbidden.because(detail));
            }
            Access::ServerAdmin if !self.server_admin => {
                return Err(Code::Forbidden.because("only a server admin may do this"));
            }
            Access::ServerAdmin => Scope::Admin,
            Access::Workspace(_, scope) | Access::Server(scope) => scope,
        };
        if self.scopes.contains(&scope) {
            Ok(())
        } else {
            Err(Code::Forbidden.because(format_args!("this needs a token with the {scope} scope")))
        }
    }
}
