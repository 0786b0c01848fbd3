//! The tools of outside MCP servers, as a run's model is offered them. A few are offered outright. More would
//! crowd the prompt, so then the model gets `find_tools`, and is offered what it has found.

use std::{collections::BTreeMap, sync::Arc};

use naqsha_protocol::{
    api::mcp_servers::SEPARATOR,
    internal::mcp_tools::OutsideTool,
    text::{clip, to_json},
    tool::Tool,
    transcript::ToolSpec,
};
use serde_json::{Map, Value, json, value::to_raw_value};

/// Tools that take no more bytes than this are all offered from the start. It is about 1,500 tokens.
const FEW: usize = 4500;
/// The bytes that a protocol writes around each tool.
const AROUND_A_TOOL: usize = 80;
/// One search gives the model this many tools, and lists so many more by name.
const FOUND_AT_ONCE: usize = 5;
const NAMED_BESIDE: usize = 100;
/// The score of a tool whose whole name is the query. No number of matching words reaches it.
const WHOLE_NAME: f64 = 1e6;

pub fn spec_of(tool: &OutsideTool) -> ToolSpec {
    let mut schema: Map<String, Value> =
        serde_json::from_str(&tool.input_schema).unwrap_or_default();
    let mut description = tool.description.clone();
    // Providers refuse a whole request for one tool whose schema is not plainly an object's.
    for keyword in ["oneOf", "anyOf", "allOf", "not", "enum", "const"] {
        if let Some(rule) = schema.shift_remove(keyword) {
            description +=
                &format!("\nIts arguments must also fit: {}", to_json(&json!({keyword: rule})));
        }
    }
    schema.shift_remove("$schema");
    schema.insert("type".to_owned(), json!("object"));
    schema.entry("properties").or_insert(json!({}));
    let schema = to_raw_value(&schema).expect("a value is JSON");
    ToolSpec { name: tool.name.clone(), description, schema }
}

pub fn are_few(tools: &[&Arc<ToolSpec>]) -> bool {
    let bytes = |tool: &&Arc<ToolSpec>| {
        tool.name.len() + tool.description.len() + tool.schema.get().len() + AROUND_A_TOOL
    };
    tools.iter().map(bytes).sum::<usize>() <= FEW
}

/// `find_tools`, with a word on each server, so that the model knows what there is to find.
pub fn finder(tools: &[&Arc<ToolSpec>]) -> Arc<ToolSpec> {
    let mut servers: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (server, tool) in tools.iter().filter_map(|tool| tool.name.split_once(SEPARATOR)) {
        servers.entry(server).or_default().push(tool);
    }
    let mut spec = ToolSpec::clone(Tool::FindTools.spec());
    spec.description += " The servers are:";
    let room = FEW / 2 / servers.len().max(1);
    for (server, names) in servers {
        let mut line = format!("\n- {server}, with {}", names.len());
        for (position, name) in names.iter().enumerate() {
            if line.len() + name.len() < room {
                line += &format!("{} {name}", if position == 0 { ", such as" } else { "," });
            } else {
                break;
            }
        }
        spec.description += &line;
    }
    Arc::new(spec)
}

/// The names of the tools that fit `query` best, and what to tell the model.
pub fn find(tools: &[&Arc<ToolSpec>], query: &str) -> (Vec<String>, String) {
    let query = query.trim().to_lowercase();
    let words = query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
    let lowered =
        |tool: &&Arc<ToolSpec>| (tool.name.to_lowercase(), tool.description.to_lowercase());
    let texts = Vec::from_iter(tools.iter().map(lowered));
    let mut scores =
        Vec::from_iter(texts.iter().map(|(name, _)| if *name == query { WHOLE_NAME } else { 0.0 }));
    for word in words {
        let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word);
        let weight = |(name, about): &(String, String)| {
            2.0 * f64::from(name.contains(stem)) + f64::from(about.contains(stem))
        };
        // A word that few tools have says the most.
        let holders = texts.iter().filter(|text| weight(text) > 0.0).count();
        let rarity = (1.0 + tools.len() as f64 / holders.max(1) as f64).ln();
        scores.iter_mut().zip(&texts).for_each(|(score, text)| *score += rarity * weight(text));
    }
    let mut ranked = Vec::from_iter(tools.iter().zip(scores).filter(|(_, score)| *score > 0.0));
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_named = ranked.first().is_some_and(|(_, score)| *score >= WHOLE_NAME);
    let count = if is_named { 1 } else { FOUND_AT_ONCE };
    let (best, others) = ranked.split_at(ranked.len().min(count));
    if best.is_empty() {
        return (Vec::new(), "No tool fits that. Try other words, or a server's name.".to_owned());
    }
    let mut text = "You now have these tools:".to_owned();
    for (tool, _) in best {
        text += &format!("\n- {}: {}", tool.name, clip(&tool.description, 400));
    }
    if !is_named && !others.is_empty() {
        let names = Vec::from_iter(others.iter().take(NAMED_BESIDE).map(|(tool, _)| &*tool.name));
        text += &format!(
            "\n\nTo get one of these too, search for its whole name: {}.",
            names.join(", ")
        );
    }
    (best.iter().map(|(tool, _)| tool.name.clone()).collect(), text)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use naqsha_protocol::api::mcp_servers::Mark;

    use super::*;

    fn spec(name: &str, description: &str, schema: Value) -> Arc<ToolSpec> {
        let name = name.into();
        let description = description.into();
        let input_schema = schema.to_string();
        let tool = OutsideTool {
            name,
            description,
            input_schema,
            mark: Mark::Read,
            time_limit: Duration::ZERO,
        };
        Arc::new(spec_of(&tool))
    }

    #[test]
    fn a_rare_word_outweighs_common_ones_and_a_whole_name_finds_one_tool() {
        let mut tools = Vec::from_iter(
            (0..20).map(|n| spec(&format!("wiki__get_{n}"), "Get the page", json!({}))),
        );
        tools.push(spec("jira__view", "Shows a ticket", json!({})));
        let tools = Vec::from_iter(&tools);
        assert_eq!(find(&tools, "the tickets").0[0], "jira__view");
        assert_eq!(find(&tools, "wiki__get_1").0, ["wiki__get_1"]);
        assert_eq!(find(&tools, "weather").0, [""; 0]);
    }

    #[test]
    fn a_schema_that_providers_refuse_becomes_a_plain_object_and_loses_no_rule() {
        let tool = spec("a__b", "Does it", json!({"anyOf": [{"required": ["id"]}]}));
        assert_eq!(tool.schema.get(), r#"{"type":"object","properties":{}}"#);
        assert!(tool.description.ends_with(r#"{"anyOf":[{"required":["id"]}]}"#));
    }
}
