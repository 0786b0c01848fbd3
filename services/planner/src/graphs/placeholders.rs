//! Placeholders such as `{{input.ticket}}`. A template's text is read once, so what is inserted
//! stays text whatever it holds. `\{{` stands for two braces.

use std::{fmt, sync::LazyLock};

use naqsha_protocol::{api::nodes::NodeAction, limit, problem::Problem};
use regex::Regex;
use serde_json::{Map, Value, json};

/// The source that is a run's input. No node may have it as its key.
pub const INPUT: &str = "input";

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\\{\{|\{\{\s*([\w-]+(?:\.[\w-]+)*)\s*\}\}").expect("the pattern is valid")
});

/// The input or a node's key, and then fields and positions in lists.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(String);

impl Path {
    pub fn source(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }

    pub fn field(&self) -> Option<&str> {
        self.0.split('.').nth(1)
    }

    /// `values` has a value for each source.
    pub fn find<'v>(&self, values: &'v Map<String, Value>) -> Option<&'v Value> {
        self.0.split('.').skip(1).try_fold(values.get(self.source())?, |value, part| match value {
            Value::Array(items) => items.get(part.parse::<usize>().ok()?),
            other => other.get(part),
        })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{{{}}}}}", self.0)
    }
}

pub fn are_in(text: &str) -> bool {
    paths(text).next().is_some()
}

/// Each once.
pub fn of(action: &NodeAction) -> Vec<Path> {
    let mut json = json!(action);
    let mut found = Vec::from_iter(texts(&mut json).flat_map(|text| paths(text)));
    found.sort();
    found.dedup();
    found
}

pub fn fill(action: &NodeAction, values: &Map<String, Value>) -> Result<NodeAction, Problem> {
    let (mut json, mut room) = (json!(action), limit::PAGE);
    for text in texts(&mut json) {
        *text = filled(text, values, room)?;
        room = room.saturating_sub(text.len());
    }
    serde_json::from_value(json).map_err(|why| Problem::invalid("config", why))
}

fn paths(text: &str) -> impl Iterator<Item = Path> {
    PATTERN.captures_iter(text).filter_map(|found| Some(Path(found.get(1)?.as_str().to_owned())))
}

/// The texts of a config, and of its lists. Its `extras` is an object, and so is left out.
fn texts(action: &mut Value) -> impl Iterator<Item = &mut String> {
    let fields =
        action["config"].as_object_mut().into_iter().flat_map(|config| config.values_mut());
    let values = fields.flat_map(|field| match field {
        Value::Array(items) => &mut items[..],
        other => std::slice::from_mut(other),
    });
    values.filter_map(|value| if let Value::String(text) = value { Some(text) } else { None })
}

/// Text goes in as it is, null as nothing, and anything else as JSON.
fn filled(text: &str, values: &Map<String, Value>, room: usize) -> Result<String, Problem> {
    let (mut result, mut copied) = (String::new(), 0);
    for found in PATTERN.captures_iter(text) {
        let whole = found.get_match();
        result += &text[copied..whole.start()];
        copied = whole.end();
        let Some(path) = found.get(1).map(|path| Path(path.as_str().to_owned())) else {
            result += "{{";
            continue;
        };
        let refuse = |why: &str| Problem::invalid(&path.to_string(), why);
        match path.find(values).ok_or_else(|| refuse("has no value"))? {
            Value::String(text) => result += text,
            Value::Null => {}
            other => result += &other.to_string(),
        }
        if result.len() > room {
            return Err(refuse(&format!("makes the config longer than {} bytes", limit::PAGE)));
        }
    }
    Ok(result + &text[copied..])
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    #[track_caller]
    fn check(text: &str, expected: Result<&str, &str>) {
        let values = json!({
            "input": {"a": "{{input.b}} $1 \\{{", "b": 7, "none": null, "نام": "نقشہ"},
            "team": {"outputs": [{"message": "first"}]},
        });
        let result =
            filled(text, values.as_object().unwrap(), 100).map_err(|problem| problem.detail);
        assert_eq!(result.as_deref().map_err(String::as_str), expected);
    }

    #[test]
    fn what_is_inserted_is_never_read_again() {
        check("<{{input.a}}>", Ok("<{{input.b}} $1 \\{{>"));
        check("{{ input.b }}{{input.none}}{{input.نام}}", Ok("7نقشہ"));
        check("{{team.outputs}} {{team.outputs.0.message}}", Ok(r#"[{"message":"first"}] first"#));
    }

    #[test]
    fn other_braces_are_text() {
        check(r"$\{{ secrets.KEY }}", Ok("${{ secrets.KEY }}"));
        check(r#"{"a":{"b":1}} {{a b}} {{{input.b}}}"#, Ok(r#"{"a":{"b":1}} {{a b}} {7}"#));
    }

    #[test]
    fn a_placeholder_that_cannot_be_filled_is_named() {
        check("{{team.outputs.1}}", Err("{{team.outputs.1}}: has no value"));
        check(
            &"{{input.a}}".repeat(9),
            Err("{{input.a}}: makes the config longer than 524288 bytes"),
        );
    }

    const TOKENS: &[&str] =
        &["{{", "}}", "{", "}", "\\", " ", ".", "a", "0", "input.a", "{{input.a}}", "$1"];

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_value_is_inserted_as_it_is(
            text in text_from(TOKENS, 12),
            value in text_from(TOKENS, 6),
        ) {
            let with = |value: &str| {
                filled(&text, json!({"input": {"a": value}}).as_object().unwrap(), usize::MAX)
            };
            // No generated text holds this mark.
            const MARK: &str = "<the value>";
            let expected = with(MARK).ok().map(|result| result.replace(MARK, &value));
            prop_assert_eq!(with(&value).ok(), expected);
        }

        #[test]
        fn a_text_that_is_filled_stays_within_its_room(text in text_from(TOKENS, 20), room in 0..200_usize) {
            let values = json!({"input": {"a": "x".repeat(50)}});
            let result = filled(&text, values.as_object().unwrap(), room);
            prop_assert!(result.is_ok() || are_in(&text));
            prop_assert!(result.unwrap_or_default().len() <= room + text.len());
        }
    }
}
