//! A workspace's secrets. They are written through the API, and never read back.

use std::fmt;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    id::UserId,
    limit,
    macros::{replies, requests},
    page::Limit,
    text::Text,
};

/// The fewest bytes of a secret. Anything shorter would be masked in ordinary text too.
pub const SHORTEST_SECRET: usize = 6;

pub type SecretName = Text<100>;

/// A secret's value. Its `Debug` output hides the value, so that it cannot reach a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct SecretValue(pub Text<{ limit::SECRET }>);

impl fmt::Debug for SecretValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[secret]")
    }
}

requests! {
    /// Stores a secret, or replaces the value of the one that has this name.
    pub struct SetSecret {
        /// Letters, digits, `.`, `_` and `-`. A repository's commands get it as a variable of this name.
        pub name: SecretName,
        /// At least 6 bytes, since a shorter one could not be masked in output.
        pub value: SecretValue,
    }

    /// Lists the workspace's secrets by name, without their values.
    pub struct ListSecrets {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Deletes a secret that no repository, MCP server, trigger or channel uses.
    pub struct DeleteSecret {
        pub name: SecretName,
    }
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Secret {
        pub name: String,
        pub updated_at: DateTime<Utc>,
        pub updated_by: UserId,
    }
}
