//! Pools: groups of runners that share an image, and a queue.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_LENGTH: usize = 32;

/// A name that is safe in a NATS subject and in the name of a Kubernetes object.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
#[cfg_attr(feature = "postgres", derive(sqlx::Type), sqlx(transparent))]
#[schemars(extend("pattern" = "^[a-z0-9-]{1,32}$"))]
pub struct Pool(String);

#[derive(Debug, thiserror::Error)]
#[error("a pool's name is 1 to {MAX_LENGTH} lower-case letters, digits and hyphens")]
pub struct NotAPool;

impl Default for Pool {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl TryFrom<String> for Pool {
    type Error = NotAPool;

    fn try_from(name: String) -> Result<Self, NotAPool> {
        let is_plain = name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        (is_plain && (1..=MAX_LENGTH).contains(&name.len())).then_some(Self(name)).ok_or(NotAPool)
    }
}

impl FromStr for Pool {
    type Err = NotAPool;

    fn from_str(name: &str) -> Result<Self, NotAPool> {
        name.trim().to_owned().try_into()
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
