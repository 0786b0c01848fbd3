//! Workspaces, members, groups and tokens.

use chrono::{DateTime, Utc};

use crate::{
    access::{Role, Scope},
    id::{TokenId, UserId, WorkspaceId},
    macros::{replies, requests},
    page::Limit,
    text::Name,
};

requests! {
    /// Creates a workspace.
    pub struct CreateWorkspace {
        pub name: Name,
    }

    /// Renames the workspace, to a name that no other has.
    pub struct UpdateWorkspace {
        pub name: Name,
    }

    /// Deletes a workspace that has no work under way, with all that it holds but its audit log.
    pub struct DeleteWorkspace {
        pub workspace_id: WorkspaceId,
    }

    /// Lists the workspaces that the caller can enter, oldest first.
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

    /// Changes the role of someone who was added with `member.add`. An admin who is demoted loses the
    /// tokens that they made for others.
    pub struct UpdateMember {
        pub user_id: UserId,
        pub role: Role,
    }

    /// Removes a person, revokes their tokens here and those that they made for others, and ends
    /// their streams. Someone whose role comes from a group is back with their next sign-in, if
    /// they are still in that group.
    pub struct RemoveMember {
        pub user_id: UserId,
    }

    /// Gives a role to everyone in a group of the identity provider. A person in several groups has
    /// the highest of their roles.
    pub struct SetGroup {
        pub group: Name,
        pub role: Role,
    }

    /// Lists the groups that have a role here, by name.
    pub struct ListGroups {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<Name>,
    }

    /// Takes a group's role away.
    pub struct RemoveGroup {
        pub group: Name,
    }

    /// Lists the workspace's members, oldest first.
    pub struct ListMembers {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<UserId>,
    }

    /// Creates a bearer token for this workspace. It cannot have a scope that the calling token
    /// lacks, or expire later than that token.
    pub struct CreateToken {
        /// Whose token it is, if not the caller's. Only an admin may name another person, and
        /// never one who signs in through the identity provider.
        pub user_id: Option<UserId>,
        pub scopes: Vec<Scope>,
        /// It then uses memory only over MCP, with the grants of this agent role. Only an admin may choose one;
        /// otherwise it has the role of the calling token.
        pub agent_role: Option<Name>,
        /// When the token expires. If it is left out, that is as late as is allowed.
        pub expires_at: Option<DateTime<Utc>>,
        /// What it is for, such as `laptop` or `nightly build`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub label: Option<Name>,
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
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Workspace {
        pub id: WorkspaceId,
        pub name: String,
        /// The caller's role in the workspace.
        pub role: Role,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Member {
        pub user_id: UserId,
        pub name: String,
        pub role: Role,
        /// The groups that give them a role. Empty for someone who was added with `member.add`.
        pub groups: Vec<String>,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Group {
        pub group: String,
        pub role: Role,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Token {
        pub id: TokenId,
        pub user_id: UserId,
        pub scopes: Vec<Scope>,
        pub agent_role: Option<String>,
        pub created_at: DateTime<Utc>,
        pub expires_at: DateTime<Utc>,
        pub label: Option<String>,
        /// The other admins who have made it, or a token that it was made with. It ends with their role.
        pub made_by: Vec<UserId>,
    }

    pub struct Person {
        pub user_id: UserId,
        pub name: String,
        /// The person's role in the token's workspace. For a session, `workspace.list` gives the
        /// role in each workspace.
        pub role: Role,
        pub scopes: Vec<Scope>,
        pub server_admin: bool,
    }

    pub struct NewToken {
        pub id: TokenId,
        pub user_id: UserId,
        pub scopes: Vec<Scope>,
        pub agent_role: Option<String>,
        pub expires_at: DateTime<Utc>,
        pub label: Option<String>,
        /// The secret. It is shown once, and only its hash is kept.
        pub token: String,
    }
}
