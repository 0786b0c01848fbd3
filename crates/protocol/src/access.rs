//! Who is calling, and what an operation asks of them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    id::{UserId, WorkspaceId},
    macros::words,
    problem::{Code, Problem},
};

words! {
    /// A person's standing in a workspace. Each role may do all that the ones before it may.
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

/// What an operation asks of its caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// In a workspace, with at least this role and with this scope.
    Workspace(Role, Scope),
    /// On the whole server, with this scope.
    Server(Scope),
    /// On the whole server, as a server admin.
    ServerAdmin,
}

/// The person behind a request. Only the gateway makes one, and it travels beside the request's
/// body, never in it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Caller {
    pub user_id: UserId,
    /// For a call on the whole server: the token's workspace, or [`WorkspaceId::SERVER`].
    pub workspace_id: WorkspaceId,
    pub role: Role,
    pub scopes: Vec<Scope>,
    pub server_admin: bool,
    /// The agent role whose memory grants the token works under, over MCP.
    pub agent_role: Option<String>,
    /// When the token expires. None for the operator's, and for a person who has signed in.
    pub expires_at: Option<DateTime<Utc>>,
    pub idempotency_key: Option<String>,
}

impl Caller {
    /// A token can do only what both its scopes and its owner's role allow.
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
