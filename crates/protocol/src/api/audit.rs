//! The audit log: who changed what.

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::{
    access::Principal,
    id::{AuditId, UserId, WorkspaceId},
    macros::{replies, requests},
    message::messages,
    page::Limit,
    text::Name,
};

requests! {
    /// Lists who changed what in the workspace, newest first.
    #[derive(Default)]
    pub struct ListAudit {
        pub user_id: Option<UserId>,
        /// An operation's name, or its start, such as `plan.` or `memory_`.
        pub operation: Option<Name>,
        /// Only entries whose details hold this id, such as a plan's.
        pub about: Option<Name>,
        pub since: Option<DateTime<Utc>>,
        /// Entries from this time on are left out.
        pub until: Option<DateTime<Utc>>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<AuditId>,
    }
}

/// Lists who changed what in every workspace, and who signed in, newest first.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct ListServerAudit(pub ListAudit);

replies! {
    /// One committed operation. It holds ids and settings, never what people wrote.
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct AuditEntry {
        pub id: AuditId,
        /// It is null for an operation on the whole server.
        pub workspace_id: Option<WorkspaceId>,
        /// All zeros if `principal` is set.
        pub user_id: UserId,
        /// Their name at the time when the entry was stored.
        pub user_name: Option<String>,
        /// Who has acted, if that was not a user of Naqsha.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "postgres", sqlx(json(nullable)))]
        pub principal: Option<Principal>,
        pub operation: String,
        pub details: Value,
        pub trace_id: Option<String>,
        pub at: DateTime<Utc>,
    }
}

messages! { AuditEntry => (), on "svc.gateway.audit"; }
