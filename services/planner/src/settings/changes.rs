//! What an audit entry says of a change.

use serde_json::Value;

/// Adds to an audit entry's details, as `was`, the old value of each of them that has changed.
pub fn with_changes(old: Value, mut new: Value) -> Value {
    let Value::Object(mut was) = old else { return new };
    was.retain(|field, value| field != "version" && new[field] != *value);
    new["was"] = was.into();
    new
}
