//! Seeded properties of the three protocols' readers, over streams that are whole, cut short or damaged.

use std::{
    collections::HashSet,
    convert::Infallible,
    sync::{LazyLock, Mutex},
};

use naqsha_protocol::{
    limit,
    text::{json_len, to_json},
    transcript::{Block, Call},
};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use tokio::runtime::{Builder, Runtime};

use super::*;

const USAGE: Usage =
    Usage { input_tokens: 7, output_tokens: 3, cache_read_tokens: 0, cache_write_tokens: 0 };

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

/// A reply in the pieces in which a server streams it.
#[derive(Debug, Clone)]
struct Script {
    protocol: Protocol,
    thinking: Vec<String>,
    text: Vec<String>,
    /// The pieces of each call's one argument.
    calls: Vec<Vec<String>>,
}

/// All that a caller learns from reading a stream.
#[derive(Debug, PartialEq)]
struct Outcome {
    reply: Result<Reply, (Fault, String, Option<Entry>)>,
    shown: String,
}

fn script() -> impl Strategy<Value = Script> {
    let pieces = || vec("[a-z é語😀\n\r\"\\\\:]{1,5}", 0..3);
    let protocol = select(vec![Protocol::Anthropic, Protocol::Responses, Protocol::Chat]);
    (protocol, pieces(), pieces(), vec(pieces(), 0..3))
        .prop_map(|(protocol, thinking, text, calls)| Script { protocol, thinking, text, calls })
}

/// The sizes of the chunks in which bytes arrive, to be used over and over.
fn chunk_sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![1..4_usize, 1..200_usize], 1..5)
}

impl Script {
    /// Each call, with the pieces of its arguments' JSON.
    fn streamed_calls(&self) -> Vec<(Call, Vec<String>)> {
        let call = |(number, words): (usize, &Vec<String>)| {
            let escaped = words.iter().map(to_json).map(|json| json[1..json.len() - 1].to_owned());
            let mut pieces = vec![r#"{"a":""#.to_owned()];
            pieces.extend(escaped.chain([r#""}"#.to_owned()]));
            (
                Call { id: format!("c{number}"), name: "t".into(), arguments: pieces.concat() },
                pieces,
            )
        };
        self.calls.iter().enumerate().map(call).collect()
    }

    fn events(&self) -> Vec<Value> {
        match self.protocol {
            Protocol::Anthropic => self.anthropic_events(),
            Protocol::Responses => self.responses_events(),
            Protocol::Chat => self.chat_events(),
        }
    }

    fn anthropic_events(&self) -> Vec<Value> {
        let mut blocks = vec![
            (json!({"type": "thinking"}), "thinking", self.thinking.clone()),
            (json!({"type": "text", "text": ""}), "text", self.text.clone()),
        ];
        for (call, pieces) in self.streamed_calls() {
            let start = json!({"type": "tool_use", "id": call.id, "name": call.name, "input": {}});
            blocks.push((start, "partial_json", pieces));
        }
        let mut events =
            vec![json!({"type": "message_start", "message": {"usage": {"input_tokens": 7}}})];
        for (index, (start, field, pieces)) in blocks.into_iter().enumerate() {
            let delta = |piece| json!({"type": "content_block_delta", "index": index, "delta": {field: piece}});
            events.push(
                json!({"type": "content_block_start", "index": index, "content_block": start}),
            );
            events.extend(pieces.iter().map(delta));
        }
        let delta = json!({"stop_reason": "end_turn"});
        events
            .push(json!({"type": "message_delta", "delta": delta, "usage": {"output_tokens": 3}}));
        events.push(json!({"type": "message_stop"}));
        events
    }

    fn responses_events(&self) -> Vec<Value> {
        let done = |item| json!({"type": "response.output_item.done", "item": item});
        let delta = |piece| json!({"type": "response.output_text.delta", "delta": piece});
        let mut events =
            vec![done(json!({"type": "reasoning", "encrypted_content": self.thinking.concat()}))];
        events.extend(self.text.iter().map(delta));
        events.push(done(json!({"type": "message", "content": [{"text": self.text.concat()}]})));
        for (Call { id, name, arguments }, _) in self.streamed_calls() {
            let call = json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
            events.push(done(call));
        }
        let usage = json!({"input_tokens": 7, "output_tokens": 3});
        events.push(json!({"type": "response.completed", "response": {"usage": usage}}));
        events
    }

    fn chat_events(&self) -> Vec<Value> {
        let reasoning = |piece| json!({"reasoning": piece, "reasoning_details": [{"text": piece}]});
        let mut deltas = Vec::from_iter(self.thinking.iter().map(reasoning));
        deltas.extend(self.text.iter().map(|piece| json!({"content": piece})));
        for (index, (call, pieces)) in self.streamed_calls().into_iter().enumerate() {
            let more =
                |piece| json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]});
            let start = json!({"index": index, "id": call.id, "function": {"name": call.name}});
            deltas.push(json!({"tool_calls": [start]}));
            deltas.extend(pieces.iter().map(more));
        }
        let mut events =
            Vec::from_iter(deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]})));
        let usage = json!({"prompt_tokens": 7, "completion_tokens": 3});
        events.push(json!({"choices": [{"finish_reason": "stop"}], "usage": usage}));
        events
    }
}

fn wire(events: &[Value], line_ending: &str) -> Vec<u8> {
    let text = String::from_iter(events.iter().map(|event| format!(": ping\ndata: {event}\n\n")));
    text.replace('\n', line_ending).into_bytes()
}

/// A response that comes from memory, in chunks of these sizes.
fn response(status: u16, mut bytes: &[u8], sizes: &[usize]) -> Response {
    let mut chunks = Vec::new();
    for size in sizes.iter().cycle() {
        if bytes.is_empty() {
            break;
        }
        let (chunk, rest) = bytes.split_at(bytes.len().min(*size));
        chunks.push(Ok::<_, Infallible>(chunk.to_vec()));
        bytes = rest;
    }
    let body = reqwest::Body::wrap_stream(futures::stream::iter(chunks));
    http::Response::builder().status(status).body(body).unwrap().into()
}

fn read(protocol: Protocol, bytes: &[u8], sizes: &[usize]) -> Outcome {
    let shown = Mutex::new(String::new());
    let show = |progress: Progress| {
        if let Progress::Text(text) = progress {
            *shown.lock().unwrap() += text;
        }
    };
    let reply = RUNTIME.block_on(read_reply(protocol, response(200, bytes, sizes), 0, &show));
    Outcome {
        reply: reply.map_err(|error| (error.fault, error.to_string(), error.spent())),
        shown: shown.into_inner().unwrap(),
    }
}

/// What must hold for any bytes at all.
fn check_any_stream(
    protocol: Protocol,
    bytes: &[u8],
    sizes: &[usize],
) -> Result<(), TestCaseError> {
    let whole = read(protocol, bytes, &[usize::MAX]);
    prop_assert_eq!(&read(protocol, bytes, sizes), &whole);
    let Ok(reply) = whole.reply else { return Ok(()) };

    let ids = HashSet::<&str>::from_iter(reply.calls().map(|call| &*call.id));
    prop_assert_eq!(ids.len(), reply.calls().count());
    prop_assert!(reply.end == ReplyEnd::Complete || ids.is_empty());
    prop_assert!(json_len(&reply) <= limit::REPLY.min(1000 + 8 * bytes.len()));

    // It can be stored, counted and sent back.
    let transcript = [prompt("Hi"), Entry::Reply(reply)];
    prop_assert_eq!(&serde_json::from_str::<Vec<Entry>>(&to_json(&transcript))?, &transcript);
    let context = context(&[]);
    prop_assert!(tokens_in(&context, &transcript) <= most_tokens_in(&context, &transcript));
    let conversation = Conversation::new(&context, &transcript);
    let body = match protocol {
        Protocol::Anthropic => anthropic::body(&model(protocol), 9, &conversation),
        Protocol::Responses => responses::body(&model(protocol), 9, "key", &conversation),
        Protocol::Chat => chat::body(&model(protocol), None, &conversation),
    };
    prop_assert!(body.parse::<Value>().is_ok());
    Ok(())
}

/// Values that a reader may not expect, and words that mean something to one.
fn odd_value() -> impl Strategy<Value = Value> {
    let values = json!([
        null, true, 0, 1, -1, 1.5, u64::MAX, "", "\0", [], {}, [null], ["x"], [[]], [{}], {"type": 1},
        "c0", "text", "thinking", "tool_use", "message", "function_call", "error", "refusal", "length",
        "max_tokens", "content_filter", "response.failed", "response.incomplete", "<think>", "<think>語</think> ",
        [{"type": "thinking", "thinking": [{"text": "a"}, 1]}], {"reason": "content_filter"},
    ]);
    select(values.as_array().unwrap().clone())
}

/// Follows `path` down into a value for as far as that has parts.
fn part_of<'a>(value: &'a mut Value, path: &[Index]) -> &'a mut Value {
    let size = value.as_array().map_or(0, Vec::len) + value.as_object().map_or(0, |map| map.len());
    let Some((step, rest)) = path.split_first().filter(|_| size > 0) else { return value };
    let part = match value {
        Value::Array(items) => items.get_mut(step.index(size)),
        other => other.as_object_mut().and_then(|map| map.values_mut().nth(step.index(size))),
    };
    part_of(part.unwrap(), rest)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_reply_is_read_as_it_was_sent_however_its_bytes_arrive(
        script in script(),
        line_ending in select(vec!["\n", "\r\n", "\r"]),
        sizes in chunk_sizes(),
    ) {
        let Outcome { reply, shown } = read(script.protocol, &wire(&script.events(), line_ending), &sizes);
        let reply = reply.unwrap();
        let calls = Vec::from_iter(script.streamed_calls().into_iter().map(|(call, _)| call));
        prop_assert_eq!(Vec::from_iter(reply.calls().cloned()), calls);
        prop_assert_eq!(reply.text(), script.text.concat());
        prop_assert_eq!(shown.trim(), script.text.concat().trim().to_owned());
        prop_assert_eq!((reply.end, reply.usage), (ReplyEnd::Complete, USAGE));
        let has_reasoning = reply.blocks.iter().any(|block| matches!(block, Block::Opaque { .. }));
        prop_assert!(has_reasoning || script.thinking.is_empty());
    }

    #[test]
    fn a_stream_that_breaks_off_gives_no_reply_and_is_not_free(
        script in script(),
        end in any::<Index>(),
        sizes in chunk_sizes(),
    ) {
        let bytes = wire(&script.events(), "\n");
        let outcome = read(script.protocol, &bytes[..end.index(bytes.len())], &sizes);
        prop_assert!(matches!(outcome.reply, Err((Fault::Passing, _, Some(_)))), "{outcome:?}");
    }

    #[test]
    fn events_may_have_odd_fields_and_be_lost_or_repeated(
        script in script(),
        changes in vec((any::<Index>(), vec(any::<Index>(), 1..7), odd_value()), 0..4),
        copies in vec((any::<Index>(), any::<Index>()), 0..3),
        sizes in chunk_sizes(),
    ) {
        let mut events = script.events();
        for (from, to) in copies {
            *to.get_mut(&mut events) = from.get(&events).clone();
        }
        for (event, path, value) in changes {
            *part_of(event.get_mut(&mut events), &path) = value;
        }
        check_any_stream(script.protocol, &wire(&events, "\n"), &sizes)?;
    }

    #[test]
    fn bytes_may_be_damaged_or_be_no_stream_at_all(
        script in script(),
        changes in vec((any::<Index>(), 0..3_usize, prop_oneof![
            vec(any::<u8>(), 0..3),
            "\r|\n|\u{feff}|\\\\ud83d|\n\ndata: \\[DONE\\]\n\n".prop_map(String::into_bytes),
        ]), 1..4),
        noise in vec(any::<u8>(), 0..60),
        sizes in chunk_sizes(),
    ) {
        let mut bytes = wire(&script.events(), "\n");
        for (start, removed, added) in changes {
            let start = start.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), added);
        }
        check_any_stream(script.protocol, &bytes, &sizes)?;
        check_any_stream(script.protocol, &noise, &sizes)?;
        check_any_stream(script.protocol, &[b"data: ", &noise[..], b"\n\n"].concat(), &sizes)?;
    }

    #[test]
    fn a_refusal_means_the_same_however_its_body_arrives(
        (body, fault) in select(vec![
            (r#"{"error": {"message": "prompt is too long"}}"#, Fault::Overflow),
            (r#"{"error": {"code": "content_filter"}}"#, Fault::Refusal),
            (r#"[{"error": {"message": "API key not valid."}}]"#, Fault::KeyRefused),
            ("<html>Bad request</html>", Fault::Permanent),
        ]),
        sizes in chunk_sizes(),
    ) {
        let error = RUNTIME.block_on(Error::of_response(response(400, body.as_bytes(), &sizes), "KEY"));
        prop_assert_eq!(error.fault, fault);
    }
}
