//! A request's body. Tools' schemas are most of a short one, and go in as the text that they are.

use naqsha_protocol::{text::to_json, transcript::ToolSpec};
use serde_json::Value;

/// `rest`, which is an object with something in it, and a list of `tools`.
pub fn with_tools(rest: &Value, tools: impl Iterator<Item = String>) -> String {
    let (tools, rest) = (Vec::from_iter(tools).join(","), to_json(rest));
    // Some servers refuse an empty list.
    if tools.is_empty() { rest } else { format!(r#"{{"tools":[{tools}],{}"#, &rest[1..]) }
}

/// A tool as JSON, with its schema under `field`.
pub fn tool(ToolSpec { name, description, schema }: &ToolSpec, field: &str) -> String {
    let (name, description) = (to_json(name), to_json(description));
    format!(r#"{{"name":{name},"description":{description},"{field}":{schema}}}"#)
}
