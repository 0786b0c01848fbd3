//! Reads a plan from loose JSON, field by field, so that one fault does not hide the others.

use naqsha_protocol::{
    api::plans::{Node, Violation, ViolationCode},
    limit,
    text::{self, BadText, clip, json_len},
};
use serde_json::Value;

const FIELDS: [&str; 9] = [
    "key",
    "title",
    "description",
    "dependsOn",
    "repo",
    "paths",
    "check",
    "checkNetwork",
    "review",
];

/// As much of a plan as could be read, and what was wrong with the rest.
#[derive(Debug, Default)]
pub struct Draft {
    pub goal: String,
    pub nodes: Vec<Node>,
    pub violations: Vec<Violation>,
}

impl Draft {
    pub fn read(goal: &Value, nodes: &Value) -> Self {
        let mut violations = Vec::new();
        let mut plan = Reader { violations: &mut violations, name: "the plan".into(), key: None };
        let bytes = json_len(goal) + json_len(nodes);
        let goal = plan.text("goal", goal, limit::NOTE);
        let nodes = match plan.node_list(nodes, bytes) {
            Ok(nodes) => nodes,
            Err((code, why)) => {
                plan.fault(code, why);
                &[]
            }
        };
        let nodes = (1..).zip(nodes).map(|(n, node)| read_node(n, node, &mut violations)).collect();
        Self { goal, nodes, violations }
    }

    /// Reads an object with a goal and nodes. A third field may be an order that would be lost.
    pub fn read_whole(plan: &Value) -> Self {
        let mut draft = Self::read(&plan["goal"], &plan["nodes"]);
        let mut reader =
            Reader { violations: &mut draft.violations, name: "the plan".into(), key: None };
        reader.only_fields(plan, &["goal", "nodes"]);
        draft
    }

    /// True if it is past a limit of size, so that it cannot even be kept as a draft.
    pub fn is_oversized(&self) -> bool {
        let oversized = [ViolationCode::TooLarge, ViolationCode::TooManyNodes];
        self.violations.iter().any(|violation| oversized.contains(&violation.code))
    }
}

fn read_node(number: usize, value: &Value, violations: &mut Vec<Violation>) -> Node {
    let key = value["key"].as_str().filter(|key| text::check(key, limit::NAME).is_ok());
    let name = key.map_or_else(|| format!("node {number}"), |key| format!("node `{key}`"));
    let mut reader = Reader { violations, name, key };
    if !value.is_object() {
        reader.fault(ViolationCode::Malformed, "must be an object".into());
        return Node::default();
    }
    reader.only_fields(value, &FIELDS);
    Node {
        key: reader.text("key", &value["key"], limit::NAME),
        title: reader.text("title", &value["title"], limit::NAME),
        description: reader.text("description", &value["description"], limit::DESCRIPTION),
        depends_on: reader.list("dependsOn", &value["dependsOn"], limit::NAME),
        repo: reader.optional("repo", &value["repo"], limit::NAME),
        paths: reader.list("paths", &value["paths"], limit::NOTE),
        check: reader.optional("check", &value["check"], limit::NOTE),
        check_network: reader.flag("checkNetwork", &value["checkNetwork"]),
        review: reader.flag("review", &value["review"]),
    }
}

/// Reads the fields of a plan or of one node.
struct Reader<'a> {
    violations: &'a mut Vec<Violation>,
    name: String,
    key: Option<&'a str>,
}

impl Reader<'_> {
    fn node_list<'v>(
        &self,
        nodes: &'v Value,
        bytes: usize,
    ) -> Result<&'v [Value], (ViolationCode, String)> {
        match nodes.as_array() {
            Some(nodes) if nodes.len() > limit::PLAN_NODES => {
                let why =
                    format!("has {} nodes, and the limit is {}", nodes.len(), limit::PLAN_NODES);
                Err((ViolationCode::TooManyNodes, why))
            }
            _ if bytes > limit::PLAN => {
                let why = format!("is {bytes} bytes of JSON, and the limit is {}", limit::PLAN);
                Err((ViolationCode::TooLarge, why))
            }
            Some(nodes) if !nodes.is_empty() => Ok(nodes),
            None if !nodes.is_null() => {
                Err((ViolationCode::Malformed, "`nodes` must be an array".into()))
            }
            Some(_) | None => {
                Err((ViolationCode::NoNodes, "`nodes` must hold at least one step".into()))
            }
        }
    }

    fn only_fields(&mut self, object: &Value, known: &[&str]) {
        let fields = object.as_object().into_iter().flat_map(|fields| fields.keys());
        for unknown in fields.filter(|field| !known.contains(&field.as_str())) {
            let (unknown, known) = (clip(unknown, limit::NAME), known.join(", "));
            let why = format!("`{unknown}` is not a field; the fields are {known}");
            self.fault(ViolationCode::UnknownField, why);
        }
    }

    fn text(&mut self, field: &str, value: &Value, max: usize) -> String {
        let text = match value {
            Value::String(text) => text,
            Value::Null => "",
            _ => {
                self.fault(ViolationCode::InvalidField, format!("`{field}` must be text"));
                return String::new();
            }
        };
        match text::check(text, max) {
            Ok(()) => {}
            Err(BadText::Blank) => {
                self.fault(ViolationCode::BlankField, format!("`{field}` is missing or blank"));
            }
            Err(why) => self.fault(ViolationCode::InvalidField, format!("`{field}` {why}")),
        }
        clip(text, max)
    }

    /// Models fill a field that they have no use for with null, or with nothing.
    fn optional(&mut self, field: &str, value: &Value, max: usize) -> Option<String> {
        (!value.is_null() && value != "").then(|| self.text(field, value, max))
    }

    fn flag(&mut self, field: &str, value: &Value) -> bool {
        if !value.is_null() && !value.is_boolean() {
            self.fault(ViolationCode::InvalidField, format!("`{field}` must be true or false"));
        }
        value == true
    }

    fn list(&mut self, field: &str, value: &Value, max: usize) -> Vec<String> {
        match value {
            Value::Null => Vec::new(),
            Value::Array(items) if items.len() <= limit::PLAN_NODES => {
                let texts = items.iter().map(|item| self.text(&format!("{field}[]"), item, max));
                texts.filter(|text| !text.trim().is_empty()).collect()
            }
            _ => {
                let why = format!("`{field}` must be an array of at most {}", limit::PLAN_NODES);
                self.fault(ViolationCode::InvalidField, why);
                Vec::new()
            }
        }
    }

    fn fault(&mut self, code: ViolationCode, why: String) {
        let violation = Violation {
            code,
            keys: self.key.iter().map(|key| (*key).to_owned()).collect(),
            path: Vec::new(),
            message: format!("{}: {why}", self.name),
        };
        if self.violations.last() != Some(&violation) {
            self.violations.push(violation);
        }
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;
    use serde_json::json;

    use super::*;

    fn sample() -> Value {
        json!({"goal": "g", "nodes": [
            {"key": "a", "title": "t", "description": "d", "repo": "r", "paths": ["src"], "review": true},
            {"key": "b", "title": "t", "description": "d", "dependsOn": ["a"], "check": "make"},
        ]})
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_draft_can_always_be_stored_and_a_valid_one_reads_back_unchanged(plan in damaged(sample())) {
            let Draft { goal, nodes, violations } = Draft::read_whole(&plan);
            let stored = json!({"goal": goal, "nodes": nodes});
            let has_nul = json!([stored, violations]).to_string().replace(r"\\", "").contains(r"\u0000");
            prop_assert!(!has_nul);
            if violations.is_empty() {
                let again = Draft::read_whole(&stored);
                prop_assert!(again.violations.is_empty());
                prop_assert_eq!(&json!(again.nodes), &stored["nodes"]);
            }
        }
    }
}
