//! Checking a template. All that is wrong with it is found at once.

use std::collections::BTreeSet;

use naqsha_db::Result;
use naqsha_protocol::{
    api::{
        nodes::{DispatchMode, NodeAction, NodeType},
        pipelines::PipelineNode,
        plans::{Violation, ViolationCode, Warning, WarningCode},
    },
    id::WorkspaceId,
    limit,
    mode::Mode,
    problem::{Problem, decode},
    text::{clip, json_len, to_json},
};
use serde_json::{Map, Value, json};
use sqlx::PgConnection;

use crate::{
    catalog::Directory,
    graphs::{
        placeholders,
        shape::{Graph, bounded},
    },
    lifecycle::{MODE_KEY, mode_in},
    storage,
};

const FIELDS: [&str; 4] = ["key", "type", "dependsOn", "config"];
const KEY_LENGTH: usize = 64;
/// Warnings that are kept.
const WARNINGS: usize = 100;

/// A template that can run.
pub struct Template {
    pub nodes: Vec<PipelineNode>,
    pub inputs: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// As much of a node as could be read.
struct Sketch {
    key: String,
    depends_on: Vec<String>,
    action: Option<NodeAction>,
}

#[derive(Default)]
struct Findings {
    violations: Vec<Violation>,
    warnings: Vec<Warning>,
}

pub async fn check(db: &mut PgConnection, within: WorkspaceId, nodes: &Value) -> Result<Template> {
    let (sketches, mut found) = sketch(nodes)?;
    let directory = storage::read(db, within, |state| state.directory().cloned()).await?;
    for Sketch { key, action, .. } in &sketches {
        if let Some(action) = action {
            found.check_names(&directory, key, action);
        }
    }
    if !found.violations.is_empty() {
        return Err(Problem::invalid_pipeline(bounded(found.violations)).into());
    }
    let whole = |Sketch { key, depends_on, action }| {
        Some(PipelineNode { key, depends_on, action: action? })
    };
    let nodes = Vec::from_iter(sketches.into_iter().filter_map(whole));
    let paths = Vec::from_iter(nodes.iter().flat_map(|node| placeholders::of(&node.action)));
    let inputs = paths.iter().filter(|path| path.source() == placeholders::INPUT);
    let inputs = BTreeSet::from_iter(inputs.filter_map(|path| path.field().map(str::to_owned)));
    found.warnings.truncate(WARNINGS);
    Ok(Template { nodes, inputs: Vec::from_iter(inputs), warnings: found.warnings })
}

/// Reads the nodes, and finds all that is wrong with them in any workspace.
fn sketch(nodes: &Value) -> Result<(Vec<Sketch>, Findings), Problem> {
    let whole = |(code, why)| Problem::invalid_pipeline(vec![Violation::new(code, &[], why)]);
    let mut found = Findings::default();
    let sketches = (1..).zip(list(nodes).map_err(whole)?).map(|(n, node)| found.read(n, node));
    let sketches = Vec::from_iter(sketches);
    match Graph::new(sketches.iter().map(|node| (&*node.key, &*node.depends_on))) {
        Ok(graph) => found.check_placeholders(&sketches, &graph),
        Err(violations) => found.violations.extend(violations),
    }
    Ok((sketches, found))
}

fn list(nodes: &Value) -> Result<&[Value], (ViolationCode, String)> {
    let (most, bytes) = (limit::PIPELINE_NODES, json_len(nodes));
    match nodes.as_array() {
        Some(nodes) if nodes.len() > most => Err((
            ViolationCode::TooManyNodes,
            format!("it has {} nodes, and the limit is {most}", nodes.len()),
        )),
        _ if bytes > limit::PIPELINE => {
            let why = format!("it is {bytes} bytes of JSON, and the limit is {}", limit::PIPELINE);
            Err((ViolationCode::TooLarge, why))
        }
        _ if holds_nul(nodes) => {
            Err((ViolationCode::InvalidField, "it holds a NUL character".into()))
        }
        Some(nodes) if !nodes.is_empty() => Ok(nodes),
        None if !nodes.is_null() => {
            Err((ViolationCode::Malformed, "`nodes` must be a list".into()))
        }
        Some(_) | None => {
            Err((ViolationCode::NoNodes, "`nodes` must hold at least one node".into()))
        }
    }
}

fn is_key(key: &str) -> bool {
    let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    is_plain && (1..=KEY_LENGTH).contains(&key.len()) && key != placeholders::INPUT
}

impl Findings {
    fn read(&mut self, number: usize, node: &Value) -> Sketch {
        // Without a key of its own it is known by its number, in a form that no key has.
        let given = node["key"].as_str().filter(|key| is_key(key));
        let key = given.map_or_else(|| format!("#{number}"), str::to_owned);
        let Some(fields) = node.as_object() else {
            self.fault(ViolationCode::Malformed, &key, "must be an object");
            return Sketch { key, depends_on: Vec::new(), action: None };
        };
        if given.is_none() {
            let why = format!(
                "its `key`, {}, must be 1 to {KEY_LENGTH} letters, digits, `_` or `-`, and not `input`",
                clip(&node["key"].to_string(), limit::NAME)
            );
            self.fault(ViolationCode::InvalidField, &key, why);
        }
        for unknown in fields.keys().filter(|field| !FIELDS.contains(&field.as_str())) {
            let (unknown, known) = (clip(unknown, limit::NAME), FIELDS.join(", "));
            let why = format!("`{unknown}` is not a field; the fields are {known}");
            self.fault(ViolationCode::UnknownField, &key, why);
        }
        let depends_on = serde_json::from_value::<Option<_>>(node["dependsOn"].clone())
            .unwrap_or_else(|_| {
                self.fault(ViolationCode::InvalidField, &key, "`dependsOn` must be a list of keys");
                None
            });
        let action = self.read_action(&key, &node["type"], &node["config"]);
        Sketch { key, depends_on: depends_on.unwrap_or_default(), action }
    }

    fn read_action(&mut self, key: &str, kind: &Value, config: &Value) -> Option<NodeAction> {
        if let Err(why) =
            serde_json::from_value::<NodeType>(kind.as_str().unwrap_or_default().into())
        {
            let why = clip(&why.to_string(), 2 * limit::NAME)
                .replace("unknown variant", "there is no type");
            self.fault(ViolationCode::UnknownNodeType, key, why);
            return None;
        }
        // In YAML, a field with nothing after it is null.
        let mut config = match config {
            Value::Null => Map::new(),
            Value::Object(fields) => fields.clone(),
            // Serde would read a list as the fields in their order, past every check below.
            _ => {
                self.fault(ViolationCode::InvalidField, key, "`config` must be an object");
                return None;
            }
        };
        config.retain(|_, value| !value.is_null());
        let action = decode(to_json(&json!({"type": kind, "config": config})).as_bytes());
        let action: NodeAction =
            action.inspect_err(|why| self.fault(ViolationCode::InvalidField, key, why)).ok()?;

        let read = json!(action)["config"].take();
        for (field, value) in &config {
            if read.get(field).is_none() && *value != json!([]) && *value != json!({}) {
                self.ignore(key, field, "");
            } else if value.as_str().is_some_and(|text| text.trim().is_empty()) && field != "title"
            {
                self.fault(ViolationCode::BlankField, key, format_args!("`{field}` is blank"));
            }
        }
        self.check_extras(key, &action);
        Some(action)
    }

    fn check_extras(&mut self, key: &str, action: &NodeAction) {
        let (extras, default): (&Map<_, _>, _) = match action {
            NodeAction::CreateSpace(config) => (&config.extras, Some(Mode::Review)),
            NodeAction::DispatchTeam(config) => (&config.extras, Some(Mode::Agent)),
            NodeAction::PromptAgent(config) => (&config.extras, None),
            NodeAction::AddDecisions(config) => (&config.extras, None),
        };
        let mode = default.and_then(|default| match mode_in(extras) {
            Ok(mode) => Some(mode.unwrap_or(default)),
            Err(why) => {
                self.fault(ViolationCode::InvalidField, key, why);
                None
            }
        });
        for name in extras.keys().filter(|name| default.is_none() || *name != MODE_KEY) {
            let advice =
                mode.map(|mode| format!("; only `extras.mode` sets the mode, which is {mode}"));
            self.ignore(key, &format!("extras.{name}"), &advice.unwrap_or_default());
        }
        if let (NodeAction::DispatchTeam(config), Some(mode @ (Mode::Plan | Mode::Review))) =
            (action, mode)
            && config.dispatch_mode == DispatchMode::Manager
        {
            self.warn(
                WarningCode::CannotDelegate,
                key,
                format!("a leader cannot delegate in {mode} mode"),
            );
        }
    }

    fn check_placeholders(&mut self, nodes: &[Sketch], graph: &Graph) {
        for ((position, node), before) in nodes.iter().enumerate().zip(graph.ancestors()) {
            let paths = node.action.iter().flat_map(placeholders::of);
            for path in paths.filter(|path| path.source() != placeholders::INPUT) {
                let mut ancestors = before.ones().filter(|at| *at != position).map(|at| &nodes[at]);
                let why = match (
                    ancestors.find(|ancestor| ancestor.key == path.source()),
                    path.field(),
                ) {
                    (None, _) => format!(
                        "{path} refers to `{}`, which is not an ancestor of it",
                        path.source()
                    ),
                    (Some(Sketch { action: Some(action), .. }), Some(field))
                        if !action.output_fields().contains(&field) =>
                    {
                        format!(
                            "{path} is none of that node's outputs: {}",
                            action.output_fields().join(", ")
                        )
                    }
                    (Some(_), _) => continue,
                };
                self.fault(ViolationCode::BadPlaceholder, &node.key, why);
            }
        }
    }

    /// A name that holds a placeholder is looked up only when its node starts.
    fn check_names(&mut self, directory: &Directory, key: &str, action: &NodeAction) {
        let (agent, team, repos): (_, _, &[String]) = match action {
            NodeAction::CreateSpace(config) => (Some(&config.agent_id), None, &config.repo_ids),
            NodeAction::PromptAgent(config) => (Some(&config.agent_id), None, &[]),
            NodeAction::DispatchTeam(config) => (None, Some(&config.team_id), &config.repo_ids),
            NodeAction::AddDecisions(_) => (None, None, &[]),
        };
        let is_fixed = |name: &&String| !placeholders::are_in(name) && !name.trim().is_empty();
        let mut lookups = Vec::new();
        if let Some(name) = agent.filter(is_fixed) {
            lookups.push((ViolationCode::UnknownAgent, directory.agent_called(name).err()));
        }
        if let Some(name) = team.filter(is_fixed) {
            lookups.push((ViolationCode::UnknownTeam, directory.team_called(name).err()));
        }
        if repos.len() > limit::SPACE_REPOS {
            let why = format!("`repoIds` may hold at most {} repositories", limit::SPACE_REPOS);
            self.fault(ViolationCode::InvalidField, key, why);
        }
        for name in repos.iter().take(limit::SPACE_REPOS).filter(is_fixed) {
            lookups.push((ViolationCode::UnknownRepo, directory.repo_called(name).err()));
        }
        for (code, error) in lookups {
            if let Some(why) = error {
                self.fault(code, key, why);
            }
        }
    }

    fn fault(&mut self, code: ViolationCode, key: &str, why: impl std::fmt::Display) {
        self.violations.push(Violation::new(code, &[key], format!("node `{key}`: {why}")));
    }

    fn ignore(&mut self, key: &str, field: &str, advice: &str) {
        let field = clip(field, limit::NAME);
        self.warn(WarningCode::IgnoredKey, key, format!("`{field}` is ignored{advice}"));
    }

    fn warn(&mut self, code: WarningCode, key: &str, why: String) {
        let (keys, message) = (vec![key.to_owned()], format!("node `{key}`: {why}"));
        self.warnings.push(Warning { code, keys, message });
    }
}

/// No query and no prompt could take such a text.
pub(super) fn holds_nul(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(items) => items.iter().any(holds_nul),
        Value::Object(fields) => {
            fields.iter().any(|(name, field)| name.contains('\0') || holds_nul(field))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    fn sample() -> Value {
        let extras = json!({"mode": "agent"});
        json!([
            {"key": "a", "type": "messaging.createSpace", "config": {"agentId": "x", "repoIds": ["r"]}},
            {"key": "b", "type": "promptAgent", "dependsOn": ["a"], "config": {
                "agentId": "x", "prompt": "{{input.ticket}}", "spaceId": "{{a.space_id}}",
            }},
            {"key": "c", "type": "team.dispatch", "dependsOn": ["b"], "config": {
                "teamId": "t", "prompt": "{{b.message}}", "dispatchMode": "manager", "extras": extras,
            }},
            {"key": "d", "type": "meeting.addDecisions", "dependsOn": ["c"], "config": {
                "meetingId": "m", "title": "T", "decisions": ["{{c.message}}"],
            }},
        ])
    }

    #[test]
    fn a_list_is_no_config() {
        let nodes = json!([{"key": "a", "type": "promptAgent", "config": ["", ""]}]);
        assert_eq!(sketch(&nodes).unwrap().1.violations[0].code, ViolationCode::InvalidField);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_template_has_violations_or_is_accepted_again_as_it_is_stored(nodes in damaged(sample())) {
            let accepted = |nodes: &Value| {
                let (sketches, found) = sketch(nodes).ok()?;
                let whole = |Sketch { key, depends_on, action }| {
                    json!(PipelineNode { key, depends_on, action: action.unwrap() })
                };
                let nodes = sketches.into_iter().map(whole);
                found.violations.is_empty().then(|| Value::from_iter(nodes))
            };
            let stored = accepted(&nodes);
            prop_assert!(stored.is_some() || nodes != sample());
            prop_assert_eq!(stored.as_ref().and_then(accepted), stored);
        }
    }
}
