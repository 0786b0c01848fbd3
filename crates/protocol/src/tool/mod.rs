//! The tools that agents call. Each is declared once, with its effect, and no tool is harmless by
//! default. The doc comments on the arguments are what the model reads.

mod arguments;
mod memory;

use std::sync::{Arc, LazyLock};

use schemars::{JsonSchema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value, json, value::to_raw_value};

pub use self::{arguments::*, memory::*};
use crate::{
    limit,
    mode::Mode,
    problem::{Problem, decode},
    text::{clip, to_json},
    transcript::ToolSpec,
};
pub use crate::{
    mode::Effect,
    todo::{Todo, TodoStatus},
};

/// What a model is told of a call: its result, or why there is none.
pub type Output = Result<String, String>;

macro_rules! tools {
    (
        for_a_run { $($name:literal, $effect:ident, $tool:ident;)* }
        in_memory { $($memory_name:literal, $memory_effect:ident, $memory_tool:ident;)* }
    ) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Tool { $($tool,)* $($memory_tool,)* }

        /// A call whose arguments fit its tool.
        #[derive(Debug, Clone)]
        pub enum Action { $($tool($tool),)* Memory(MemoryAction) }

        /// A call that the memory service carries out.
        #[derive(Debug, Clone)]
        pub enum MemoryAction { $($memory_tool($memory_tool),)* }

        impl Tool {
            /// In the order that models see them, which prompt caches depend on.
            pub const ALL: &[Self] = &[$(Self::$tool,)* $(Self::$memory_tool,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$tool => $name,)* $(Self::$memory_tool => $memory_name,)* }
            }

            pub fn effect(self) -> Effect {
                match self {
                    $(Self::$tool => Effect::$effect,)*
                    $(Self::$memory_tool => Effect::$memory_effect,)*
                }
            }

            pub fn is_in_memory(self) -> bool {
                matches!(self, $(Self::$memory_tool)|*)
            }

            fn schema(self) -> Value {
                match self {
                    $(Self::$tool => schema_of::<$tool>(),)*
                    $(Self::$memory_tool => schema_of::<$memory_tool>(),)*
                }
            }

            /// Reads a call's arguments. Those that are not whole JSON are refused, not repaired.
            pub fn action(self, arguments: &str) -> Result<Action, Problem> {
                let json = to_json(&self.arguments(arguments)?);
                let json = json.as_bytes();
                match self {
                    $(Self::$tool => decode(json).map(Action::$tool),)*
                    $(Self::$memory_tool => decode(json).map(MemoryAction::$memory_tool).map(Action::Memory),)*
                }
            }
        }
    };
}

tools! {
    for_a_run {
        "read_file", Read, ReadFile;
        "list_files", Read, ListFiles;
        "grep", Read, Grep;
        "git_log", Read, GitLog;
        "git_show", Read, GitShow;
        "search_code", Read, SearchCode;
        "code_references", Read, CodeReferences;
        "list_agents", Read, ListTeammates;
        "ask_user", Read, AskUser;
        "submit_plan", Propose, SubmitPlan;
        "exit_plan_mode", Leave, ExitPlanMode;
        "write_file", Mutate, WriteFile;
        "edit_file", Mutate, EditFile;
        "bash", Mutate, Bash;
        "todo_write", Track, TodoWrite;
        "report_blocked", Track, ReportBlocked;
        "delegate_task", Delegate, DelegateTask;
        "resolve_conflict", Mutate, ResolveConflict;
        "ask_to_deliver", Mutate, AskToDeliver;
        "read_plan", Read, ReadPlan;
        "amend_plan", Amend, AmendSteps;
        "read_attachment", Read, ReadAttachment;
        "search_attachments", Read, SearchAttachments;
        "find_tools", Read, FindTools;
    }
    in_memory {
        "search_memory", Read, SearchMemory;
        "list_policies", Read, ListActivePolicies;
        "list_memory_domains", Read, ListMemoryDomains;
        "get_my_notes", Read, GetMyNotes;
        "propose_fact", Remember, ProposeFact;
        "propose_policy", Remember, ProposePolicy;
        "supersede_fact", Remember, SupersedeFact;
        "supersede_policy", Remember, SupersedePolicy;
        "remember", Remember, Remember;
        "consolidate_memory", Remember, ConsolidateMemory;
        "record_observation", Remember, RecordObservation;
        "update_my_notes", Remember, UpdateMyNotes;
    }
}

/// The facts about a run that decide which tools it has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ToolSet {
    pub mode: Mode,
    /// False where there is no conversation in which a person could be asked.
    pub attended: bool,
    /// True for a turn of a conversation in which a plan has been approved.
    #[serde(default)]
    pub has_plan: bool,
    /// True once a message of its conversation has had an attachment.
    #[serde(default)]
    pub has_attachments: bool,
    /// True if its workspace has an MCP server.
    #[serde(default)]
    pub has_mcp_servers: bool,
}

/// What a run must have, beside the right mode, for a tool to be of any use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prerequisite {
    Person,
    ApprovedPlan,
    Attachments,
    McpServers,
}

impl ToolSet {
    /// Returns true if the run has such a tool. The runner offers tools by this rule, and the planner
    /// checks calls by it.
    pub fn admits(self, effect: Effect, prerequisite: Option<Prerequisite>) -> bool {
        self.mode.allows(effect)
            && prerequisite.is_none_or(|prerequisite| match prerequisite {
                Prerequisite::Person => self.attended,
                Prerequisite::ApprovedPlan => self.has_plan,
                Prerequisite::Attachments => self.has_attachments,
                Prerequisite::McpServers => self.has_mcp_servers,
            })
    }

    fn tools(self) -> impl Iterator<Item = Tool> {
        Tool::ALL
            .iter()
            .copied()
            .filter(move |tool| self.admits(tool.effect(), tool.prerequisite()))
    }

    /// Finds the tool of this name. If the run has none, the error is the text to tell the model.
    pub fn find(self, name: &str) -> Result<Tool, String> {
        self.tools().find(|tool| tool.name() == name).ok_or_else(|| {
            let name = clip(name, limit::NAME);
            let mode = self.mode;
            let known = Vec::from_iter(self.tools().map(Tool::name)).join(", ");
            format!("There is no tool `{name}` in {mode} mode, and nothing was done. The tools are: {known}.")
        })
    }
}

impl Tool {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tool| tool.name() == name)
    }

    /// The memory tools that need no agent and no space, and so work for a person's MCP client.
    pub const OVER_MCP: &[Self] = &[
        Self::SearchMemory,
        Self::ListActivePolicies,
        Self::ListMemoryDomains,
        Self::ProposeFact,
        Self::ProposePolicy,
        Self::SupersedeFact,
        Self::SupersedePolicy,
    ];

    pub fn spec(self) -> &'static Arc<ToolSpec> {
        static SPECS: LazyLock<Vec<Arc<ToolSpec>>> = LazyLock::new(|| {
            Tool::ALL.iter().map(|tool| Arc::new(spec(tool.name(), tool.schema()))).collect()
        });
        &SPECS[self as usize]
    }

    pub fn prerequisite(self) -> Option<Prerequisite> {
        match self {
            Self::AskUser | Self::ExitPlanMode => Some(Prerequisite::Person),
            Self::ReadPlan | Self::AmendSteps => Some(Prerequisite::ApprovedPlan),
            Self::ReadAttachment | Self::SearchAttachments => Some(Prerequisite::Attachments),
            Self::FindTools => Some(Prerequisite::McpServers),
            _ => None,
        }
    }

    /// A call's arguments as JSON, before they are held to the schema.
    pub fn arguments(self, text: &str) -> Result<Value, Problem> {
        let mut value = Value::Object(object_of(text)?);
        static SCHEMAS: LazyLock<Vec<Value>> =
            LazyLock::new(|| Tool::ALL.iter().map(|tool| tool.schema()).collect());
        unquote(&mut value, &SCHEMAS[self as usize]);
        Ok(value)
    }
}

/// The arguments of any call, which some models leave blank when there are none.
pub fn object_of(arguments: &str) -> Result<Map<String, Value>, Problem> {
    if arguments.trim().is_empty() { Ok(Map::new()) } else { decode(arguments.as_bytes()) }
}

/// A tool that takes `Arguments`, described by their doc comment.
pub fn spec_of<Arguments: JsonSchema>(name: &str) -> ToolSpec {
    spec(name, schema_of::<Arguments>())
}

fn spec(name: &str, mut schema: Value) -> ToolSpec {
    let description = schema.as_object_mut().and_then(|keys| keys.shift_remove("description"));
    // Some servers refuse an object that lists no properties.
    if schema.get("properties").is_none() {
        schema["properties"] = json!({});
    }
    let description = description.as_ref().and_then(Value::as_str).unwrap_or_default();
    ToolSpec {
        name: name.to_owned(),
        description: description.to_owned(),
        schema: to_raw_value(&schema).expect("a value is JSON"),
    }
}

/// A schema in the plain dialect that every server reads: no references, and no unions with null.
fn schema_of<T: JsonSchema>() -> Value {
    let plain = RecursiveTransform(|schema: &mut schemars::Schema| {
        let keys = schema.ensure_object();
        // A server that compiles schemas to a grammar can fail on a large `maxLength`.
        keys.retain(|key, _| !["title", "format", "default", "maxLength"].contains(&key.as_str()));
        let choices = keys.get("anyOf").and_then(|choices| choices[0].as_object()).cloned();
        if let Some(first) = choices {
            keys.shift_remove("anyOf");
            keys.extend(first);
        }
        if let Some(Value::Array(words)) = keys.get_mut("enum") {
            words.retain(|word| !word.is_null());
        }
        if let Some(first) = keys.get("type").and_then(|kinds| kinds.get(0)).cloned() {
            keys.insert("type".to_owned(), first);
        }
        if let Some(Value::String(description)) = keys.get_mut("description") {
            *description = description.replace('\n', " ");
        }
    });
    let settings = SchemaSettings::draft2020_12().with_transform(plain).with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Models sometimes send a value as a string that holds its JSON. Such a string is decoded where the
/// schema expects a value of that kind, and nowhere else: a title `[1]` is text.
fn unquote(value: &mut Value, schema: &Value) {
    if let Some(text) = value.as_str() {
        let decoded: Option<Value> = match schema["type"].as_str() {
            Some("array") => serde_json::from_str(text).ok().filter(Value::is_array),
            Some("object") => serde_json::from_str(text).ok().filter(Value::is_object),
            Some("integer" | "number") => serde_json::from_str(text).ok().filter(Value::is_number),
            Some("boolean") => serde_json::from_str(text).ok().filter(Value::is_boolean),
            _ => None,
        };
        let Some(decoded) = decoded else { return };
        *value = decoded;
    }
    if let Some(items) = value.as_array_mut() {
        items.iter_mut().for_each(|item| unquote(item, &schema["items"]));
    } else if let Some(fields) = value.as_object_mut() {
        fields.iter_mut().for_each(|(name, field)| unquote(field, &schema["properties"][name]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_json_is_decoded_only_where_the_schema_expects_structure() {
        let nodes = json!([{"key": "a", "title": "[1]", "dependsOn": "[\"b\"]"}]).to_string();
        let arguments = json!({"goal": "{}", "nodes": nodes}).to_string();
        assert_eq!(
            Tool::SubmitPlan.arguments(&arguments).unwrap(),
            json!({"goal": "{}", "nodes": [{"key": "a", "title": "[1]", "dependsOn": ["b"]}]})
        );
    }

    #[test]
    fn arguments_that_stop_half_way_are_not_repaired() {
        let problem = Tool::WriteFile.action(r#"{"path":"a","content":"hal"#).unwrap_err();
        assert!(problem.detail.starts_with("not valid JSON"), "{problem}");
    }

    #[test]
    fn every_tool_describes_itself_in_a_plain_schema() {
        for spec in Tool::ALL.iter().map(|tool| tool.spec()) {
            assert!(!spec.description.is_empty(), "{}", spec.name);
            let schema = spec.schema.get();
            assert_eq!(schema.parse::<Value>().unwrap()["type"], "object");
            assert!(!schema.contains("$ref") && !schema.contains("null"), "{schema}");
        }
        let node = &Tool::SubmitPlan.schema()["properties"]["nodes"]["items"];
        assert_eq!(node["required"], json!(["key", "title", "description"]));
        assert_eq!(node["properties"]["title"]["type"], "string");
    }
}
