//! Rewrites the schemas that schemars makes into the plain forms from which generators make working clients.
//! What each schema accepts stays the same.

use serde_json::{Map, Value, json};

const PREFIX: &str = "#/components/schemas/";

pub fn rewrite(schemas: Map<String, Value>) -> Map<String, Value> {
    let mut rewritten = Map::new();
    for (name, mut schema) in schemas {
        simplify(&mut schema);
        if is_choice_of_objects(&schema) {
            let mut choices = Vec::new();
            for (suffix, variant) in variants(&schema) {
                choices.push(json!({"$ref": format!("{PREFIX}{name}{suffix}")}));
                let before = rewritten.insert(format!("{name}{suffix}"), variant);
                assert!(before.is_none(), "two schemas are named {name}{suffix}");
            }
            let description = schema.get("description").cloned();
            schema = json!({"oneOf": choices});
            description.into_iter().for_each(|text| schema["description"] = text);
        }
        assert!(rewritten.insert(name.clone(), schema).is_none(), "two schemas are named {name}");
    }
    rewritten
}

fn simplify(schema: &mut Value) {
    if *schema == true {
        *schema = json!({});
    }
    let Some(keys) = schema.as_object_mut() else { return };
    for (key, inner) in keys.iter_mut() {
        match (key.as_str(), inner) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(simplify),
            ("oneOf" | "anyOf" | "allOf", Value::Array(parts)) => {
                parts.iter_mut().for_each(simplify)
            }
            ("items" | "additionalProperties", inner) => simplify(inner),
            _ => {}
        }
    }
    // A generator takes a field with a default to be required.
    if let Some(default) = keys
        .shift_remove("default")
        .filter(|value| value.is_number() || value.is_string() || *value == true)
    {
        add_to_description(keys, &format!("It is `{default}` if it is left out."));
    }
    merge_words(keys);
}

/// An enum whose words have doc comments comes as a choice of constants.
fn merge_words(keys: &mut Map<String, Value>) {
    let Some(Value::Array(choices)) = keys.get("oneOf").cloned() else { return };
    if choices.iter().any(|choice| choice["type"] != "string") {
        return;
    }
    let mut words = Vec::new();
    for choice in &choices {
        words.extend(
            choice["enum"].as_array().into_iter().flatten().chain(choice.get("const")).cloned(),
        );
        if let (Some(word), Some(meaning)) =
            (choice["const"].as_str(), choice["description"].as_str())
        {
            add_to_description(keys, &format!("`{word}`: {meaning}"));
        }
    }
    keys.shift_remove("oneOf");
    keys.extend([("type".to_owned(), json!("string")), ("enum".to_owned(), json!(words))]);
}

fn add_to_description(keys: &mut Map<String, Value>, text: &str) {
    let parts = keys.get("description").and_then(Value::as_str).into_iter().chain([text]);
    let whole = Vec::from_iter(parts).join("\n\n");
    keys.insert("description".to_owned(), whole.into());
}

fn is_choice_of_objects(schema: &Value) -> bool {
    schema["oneOf"][0]["type"] == "object" || schema["allOf"][0].get("oneOf").is_some()
}

/// Generators lose the fields that stand beside a choice, so each variant becomes a whole object. Its name
/// ends in the constants that tell it from the others.
fn variants(schema: &Value) -> Vec<(String, Value)> {
    let mut shared = schema.clone();
    let mut take = |key| shared.as_object_mut().and_then(|keys| keys.shift_remove(key));
    let (choices, parts) = (take("oneOf"), take("allOf"));
    let fields = shared["properties"].as_object().into_iter().flatten();
    let tags = fields.filter_map(|(_, field)| field["const"].as_str());
    let mut all = vec![(String::from_iter(tags.map(capitalised)), shared.clone())];
    let list = |value: &Option<Value>| {
        value.iter().filter_map(Value::as_array).flatten().cloned().collect::<Vec<_>>()
    };
    let choice =
        choices.is_some().then(|| Vec::from_iter(list(&choices).iter().flat_map(variants)));
    for options in list(&parts).iter().map(variants).chain(choice) {
        let combined = all.iter().flat_map(|(name, whole)| {
            options
                .iter()
                .map(move |(suffix, part)| (format!("{name}{suffix}"), merged(whole, part)))
        });
        all = combined.collect();
    }
    all
}

fn merged(whole: &Value, part: &Value) -> Value {
    let mut merged = whole.clone();
    for (key, value) in part.as_object().into_iter().flatten() {
        match (&mut merged[key], value.clone()) {
            (Value::Object(fields), Value::Object(more)) => fields.extend(more),
            (Value::Array(names), Value::Array(more)) => names.extend(more),
            (place, value) => *place = value,
        }
    }
    merged
}

fn capitalised(word: &str) -> String {
    let parts = word.split(['_', '.']).filter(|part| !part.is_empty());
    parts.map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_variant_of_a_nested_choice_is_a_named_object_with_all_of_its_fields() {
        let tagged = |field: &str, word: &str| json!({"type": "object", "properties": {field: {"const": word}}, "required": [field]});
        let mut opened = tagged("type", "approval_opened");
        opened["oneOf"] = json!([tagged("kind", "plan"), tagged("kind", "tool_call")]);
        let logged = json!({"type": "object", "properties": {"seq": true}, "required": ["seq"], "oneOf": [tagged("type", "notice"), opened]});
        let schemas = rewrite(Map::from_iter([("Logged".to_owned(), logged)]));
        let names =
            ["LoggedNotice", "LoggedApprovalOpenedPlan", "LoggedApprovalOpenedToolCall", "Logged"];
        assert_eq!(Vec::from_iter(schemas.keys()), names);
        let properties =
            json!({"seq": {}, "type": {"const": "approval_opened"}, "kind": {"const": "plan"}});
        assert_eq!(
            schemas[names[1]],
            json!({"type": "object", "properties": properties, "required": ["seq", "type", "kind"]})
        );
    }
}
