//! Whether one JSON Schema can stand in for an older one.

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    /// All that was accepted must still be.
    In,
    /// All that was promised must still be. New words and new kinds of event may appear.
    Out,
}

/// The documents in which references are looked up.
pub struct Change<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
    pub flow: Flow,
}

/// A schema's alternatives, each with the fields that stand beside the choice.
fn variants(document: &Value, schema: &Value) -> Vec<Value> {
    let target =
        schema["$ref"].as_str().map(|path| vec![document.pointer(&path[1..]).unwrap().clone()]);
    let choices = || schema["oneOf"].as_array().or(schema["anyOf"].as_array()).cloned();
    let Some(inner) = target.or_else(choices) else { return vec![schema.clone()] };
    let mut all = Vec::from_iter(inner.iter().flat_map(|it| variants(document, it)));
    for variant in &mut all {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            variant["properties"][name] = field.clone();
        }
        if schema.get("required").is_some() {
            variant["required"] =
                json!([list(&variant["required"]), list(&schema["required"])].concat());
        }
    }
    all
}

fn list(value: &Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.clone(),
        one => vec![one.clone()],
    }
}

fn words(schema: &Value) -> Vec<Value> {
    [list(&schema["enum"]), list(&schema["const"])].concat()
}

fn lacking(some: Vec<Value>, within: Vec<Value>) -> Option<Value> {
    some.into_iter().find(|item| !within.contains(item))
}

impl Change<'_> {
    pub fn breaks(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let (old, mut new) = (variants(self.old, old), variants(self.new, new));
        // A choice of types can also be written as one schema with a list of them.
        if let ([_, _, ..], [only]) = (&old[..], &new.clone()[..])
            && let Some(types) = only["type"].as_array()
        {
            new = vec![only.clone(); types.len()];
            new.iter_mut().zip(types).for_each(|(variant, one)| variant["type"] = one.clone());
        }
        let may_be_null =
            |all: &[Value]| all.iter().any(|it| list(&it["type"]).contains(&json!("null")));
        if self.flow == Flow::Out && may_be_null(&new) && !may_be_null(&old) {
            return vec![format!("{at} may now be null")];
        }
        let closest = |old| new.iter().map(|new| self.compare(at, old, new)).min_by_key(Vec::len);
        old.iter().flat_map(|old| closest(old).unwrap_or_default()).collect()
    }

    fn compare(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let (narrow, wide) = if self.flow == Flow::In { (old, new) } else { (new, old) };
        let mut breaks = Vec::new();
        if wide.get("type").is_some() {
            breaks.extend(
                lacking(list(&narrow["type"]), list(&wide["type"]))
                    .map(|it| format!("{at} has changed in type {it}")),
            );
        }
        if !words(new).is_empty() {
            let any = if words(old).is_empty() && self.flow == Flow::In {
                vec![json!("any")]
            } else {
                words(old)
            };
            breaks.extend(lacking(any, words(new)).map(|word| format!("{at} has lost {word}")));
        }
        breaks.extend(
            lacking(list(&wide["required"]), list(&narrow["required"]))
                .map(|it| format!("{at} has changed in requiring {it}")),
        );
        for (bound, sign) in [
            ("maxLength", 1.0),
            ("maxItems", 1.0),
            ("maximum", 1.0),
            ("minLength", -1.0),
            ("minItems", -1.0),
            ("minimum", -1.0),
        ] {
            let room =
                |schema: &Value| schema[bound].as_f64().map_or(f64::MAX, |limit| limit * sign);
            breaks.extend(
                (self.flow == Flow::In && room(new) < room(old))
                    .then(|| format!("{at} has a tighter {bound}")),
            );
        }
        for (name, field) in old["properties"].as_object().into_iter().flatten() {
            match new["properties"].get(name) {
                Some(now) => breaks.extend(self.breaks(&format!("{at}.{name}"), field, now)),
                None => breaks.push(format!("{at}.{name} is gone")),
            }
        }
        for inner in ["items", "additionalProperties", "contentSchema"]
            .into_iter()
            .filter(|key| old[key].is_object())
        {
            breaks.extend(self.breaks(&format!("{at}[]"), &old[inner], &new[inner]));
        }
        breaks
    }
}

#[test]
fn additions_pass_and_each_kind_of_break_is_found() {
    let old = json!({
        "type": "object", "required": ["id"],
        "properties": {"id": {"type": "string", "maxLength": 9}, "tags": {"type": "array", "items": {"$ref": "#/$defs/Tag"}}},
        "$defs": {"Tag": {"oneOf": [{"const": "a"}, {"enum": ["b"]}]}},
    });
    for (path, value, breaks_input, breaks_output) in [
        ("/properties/id/maxLength", json!(10), false, false),
        ("/$defs/Tag/oneOf/1/enum", json!(["b", "c"]), false, false),
        ("/$defs/Tag/oneOf/1/enum", json!(["c"]), true, true),
        ("/properties/id/maxLength", json!(8), true, false),
        ("/properties/id/type", json!("integer"), true, true),
        ("/properties/id/type", json!(["string", "null"]), false, true),
        ("/properties", json!({"id": old["properties"]["id"]}), true, true),
        ("/required", json!(["id", "tags"]), true, false),
        ("/required", json!([]), false, true),
    ] {
        let mut new = old.clone();
        *new.pointer_mut(path).unwrap() = value;
        let breaks =
            |flow| !Change { old: &old, new: &new, flow }.breaks("", &old, &new).is_empty();
        assert_eq!((breaks(Flow::In), breaks(Flow::Out)), (breaks_input, breaks_output), "{new}");
    }
}
