//! Reading one field of a forge's reply. A field that is missing or has another type counts as empty.

use chrono::{DateTime, Utc};
use serde_json::Value;

/// A field of a reply as text that can be stored.
pub(crate) fn text_of(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        other => other.as_str().unwrap_or_default().replace('\0', ""),
    }
}

/// A field that people are given as a link.
pub(crate) fn link_in(value: &Value) -> Option<String> {
    Some(text_of(value)).filter(|url| url.starts_with("https://") || url.starts_with("http://"))
}

pub(crate) fn time_in(value: &Value) -> DateTime<Utc> {
    text_of(value).parse().unwrap_or_default()
}
