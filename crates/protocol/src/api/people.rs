//! Workspaces, members, tokens and the audit log.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::{replies, requests};
use crate::{
    access::{Role, Scope},
    id::{AuditId, TokenId, UserId, WorkspaceId},
    message::messages,
    page::Limit,
    text::Name,
};

requests! {
    /// Creates a workspace.
    pub struct CreateWorkspace {
        pub name: Name,
    }

    /// Lists the workspaces that this token can enter, oldest first.
    pub struct ListWorkspaces {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<WorkspaceId>,
    }

    /// Reads who is calling, and what they may do.
    pub struct GetPerson {}

    /// Adds a person to the workspace.
    pub struct AddMember {
        pub name: Name,
        pub role: Role,
    }

    /// Lists the workspace's members, oldest first.
    pub struct ListMembers {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<UserId>,
    }

    /// Makes a bearer token for this workspace, with no scope that the calling token lacks.
    pub struct CreateToken {
        /// Whose token it is, if not the caller's. Only an admin may name another person.
        pub user_id: Option<UserId>,
        pub scopes: Vec<Scope>,
        /// Over MCP, it has the memory grants of this agent role. Only an admin may choose one;
        /// otherwise it has the role of the calling token.
        pub agent_role: Option<Name>,
    }

    /// Lists the caller's tokens, or everyone's for an admin, oldest first.
    pub struct ListTokens {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<TokenId>,
    }

    /// Revokes a token. Only an admin may revoke another person's.
    pub struct RevokeToken {
        pub token_id: TokenId,
    }

    /// Lists who changed what, newest first.
    pub struct ListAudit {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<AuditId>,
    }
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Workspace {
        pub id: WorkspaceId,
        pub name: String,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Member {
        pub user_id: UserId,
        pub name: String,
        pub role: Role,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Token {
        pub id: TokenId,
        pub user_id: UserId,
        pub scopes: Vec<Scope>,
        pub agent_role: Option<String>,
        pub created_at: DateTime<Utc>,
    }

    pub struct Person {
        pub user_id: UserId,
        pub name: String,
        pub role: Role,
        pub scopes: Vec<Scope>,
        pub server_admin: bool,
    }

    pub struct NewToken {
        pub id: TokenId,
        pub user_id: UserId,
        pub scopes: Vec<Scope>,
        pub agent_role: Option<String>,
        /// The secret. It is shown once, and only its hash is kept.
        pub token: String,
    }

    /// One committed operation. It holds ids and settings, never what people wrote.
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct AuditEntry {
        pub id: AuditId,
        pub workspace_id: WorkspaceId,
        pub user_id: UserId,
        pub operation: String,
        pub details: Value,
        pub trace_id: Option<String>,
        pub at: DateTime<Utc>,
    }
}

messages! { AuditEntry => (), on "svc.gateway.audit"; }
