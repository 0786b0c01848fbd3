//! Made-up input for the property tests of parsers, together with proptest's prelude.
//!
//! Purely random input is refused at its first byte. So these generators start from what a parser knows,
//! either its tokens or a valid document, and go wrong from there.

pub use proptest::{prelude::*, sample::select};
use proptest::{sample::Index, test_runner::RngSeed};
use serde_json::{Value, json};

/// Every run tries the same cases. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` take the place of these.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Up to `most` of these tokens in a row, with any other character here and there.
pub fn text_from(tokens: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let token = prop_oneof![
        9 => select(tokens).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(token, 0..=most).prop_map(|tokens| tokens.concat())
}

/// `sample` with up to three of its values replaced or removed, at any depth.
pub fn damaged(sample: Value) -> impl Strategy<Value = Value> {
    let change = (any::<Index>(), prop::option::weighted(0.8, awkward_value()));
    prop::collection::vec(change, 0..=3).prop_map(move |changes| {
        let mut document = sample.clone();
        for (place, replacement) in changes {
            let mut values_to_pass = place.index(count_values(&document));
            change_value(&mut document, &mut values_to_pass, &replacement);
        }
        document
    })
}

fn awkward_value() -> impl Strategy<Value = Value> {
    let edges = json!([
        null, true, false, 0, -1, 1.5, 1e300, i32::MAX, i64::MIN, u64::MAX, "", " ", "\0", "a\0b", "..", "/",
        "javascript:alert(1)", "0000-01-01T00:00:00Z", "+262142-12-31T23:59:59Z", "é".repeat(300),
        [], [null], [""], [[]], {}, {"\0": {}},
    ]);
    let edges = edges.as_array().cloned().unwrap_or_default();
    let text = prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter);
    prop_oneof![3 => select(edges), 1 => text.prop_map(Value::from)]
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(fields) => fields.values().map(count_values).sum(),
        _ => 0,
    }
}

/// Walks `value` depth first, and changes the value that it meets once it has passed `to_pass` others.
/// Returns false if that value is to be removed.
fn change_value(value: &mut Value, to_pass: &mut usize, replacement: &Option<Value>) -> bool {
    let is_chosen = *to_pass == 0;
    *to_pass = to_pass.wrapping_sub(1);
    match value {
        _ if is_chosen => *value = replacement.clone().unwrap_or_default(),
        Value::Array(items) => items.retain_mut(|item| change_value(item, to_pass, replacement)),
        Value::Object(fields) => {
            fields.retain(|_, field| change_value(field, to_pass, replacement))
        }
        _ => {}
    }
    !is_chosen || replacement.is_some()
}
