//! What the filters of the lists of spaces and of plans share.

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::Value;

use crate::macros::words;

words! {
    /// The order of a list. Both put the newest first.
    #[derive(Default)]
    pub enum Sort {
        #[default]
        #[serde(alias = "created_at")]
        Created,
        /// By `updated_at`. Later pages keep the order that things had at the first, for an hour.
        #[serde(alias = "updated_at", alias = "activity")]
        Updated,
    }
}

/// One value, or a list of which any may match.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum AnyOf<T> {
    One(T),
    Several(Vec<T>),
}

/// The derived code would not say which word is wrong, or which ones there are.
impl<'de, T: DeserializeOwned> Deserialize<'de> for AnyOf<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let read = match Value::deserialize(json)? {
            list @ Value::Array(_) => serde_json::from_value(list).map(Self::Several),
            one => serde_json::from_value(one).map(Self::One),
        };
        read.map_err(D::Error::custom)
    }
}

impl<T: ToString> AnyOf<T> {
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::One(one) => vec![one.to_string()],
            Self::Several(all) => all.iter().map(T::to_string).collect(),
        }
    }
}
