//! Ids. Each kind has its own type, holds a UUIDv7 and prints with a prefix.

use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
#[error("expected an id: `{0}_` and 32 hexadecimal digits")]
pub struct NotAnId(&'static str);

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        #[cfg_attr(feature = "postgres", derive(sqlx::Type), sqlx(transparent))]
        pub struct $name(Uuid);

        impl $name {
            /// Creates an id, which sorts after those that this process has created before.
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}_{}", $prefix, self.0.simple())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $name {
            type Err = NotAnId;

            fn from_str(text: &str) -> Result<Self, NotAnId> {
                let digits = text.strip_prefix(concat!($prefix, "_"));
                let uuid = digits.and_then(|digits| Uuid::try_parse(digits).ok());
                uuid.map(Self).ok_or(NotAnId($prefix))
            }
        }

        impl TryFrom<String> for $name {
            type Error = NotAnId;

            fn try_from(text: String) -> Result<Self, NotAnId> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> String {
                id.to_string()
            }
        }

        impl From<Uuid> for $name {
            fn from(uuid: Uuid) -> Self {
                Self(uuid)
            }
        }

        impl From<$name> for Uuid {
            fn from(id: $name) -> Uuid {
                id.0
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "pattern": concat!("^", $prefix, "_[0-9a-f]{32}$")})
            }
        }
    )*};
}

ids! {
    AgentId "agt";
    ApprovalId "apr";
    AttachmentId "att";
    AuditId "aud";
    /// A runner creates one for each claim, so that a claim which is sent twice cannot take two
    /// runs.
    ClaimId "clm";
    /// One upload of a commit's objects, from a runner to the planner.
    BundleId "bndl";
    ChannelId "chn";
    FactId "fact";
    /// One time that a trigger has been set off.
    FiringId "fir";
    ImportId "imp";
    NotificationId "ntf";
    OrchestrationId "orc";
    PipelineId "pipe";
    PipelineRunId "prun";
    PlanId "plan";
    PolicyId "pol";
    PullRequestId "pr";
    RepoId "repo";
    RunId "run";
    SpaceId "spc";
    TeamId "team";
    TokenId "tok";
    TriggerId "trg";
    UserId "usr";
    WorkspaceId "ws";
}

impl WorkspaceId {
    /// The placeholder for the workspace in a call on the whole server. No real workspace has this
    /// id.
    pub const SERVER: Self = Self(Uuid::nil());
}

impl SpaceId {
    /// What a request names as its space when it was made outside of any, over MCP.
    pub const NONE: Self = Self(Uuid::nil());
}

impl UserId {
    /// The server admin who holds the token that the operator configured.
    pub const OPERATOR: Self = Self(Uuid::from_u128(1));
    /// What an audit entry names as its user when it was no user who acted.
    pub const NOBODY: Self = Self(Uuid::nil());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_of_one_kind_is_not_an_id_of_another() {
        let plan = PlanId::generate();
        assert_eq!(plan.to_string().parse::<PlanId>().unwrap(), plan);
        assert!(plan.to_string().parse::<RunId>().is_err());
    }
}
