//! Replies as real servers stream them, and what goes back in the next request.

mod streams;

use naqsha_protocol::{
    api::runs::Usage,
    id::RunId,
    transcript::{Billing, CallResult, Context, Entry, Reply, ReplyEnd, ToolSpec},
};
use serde_json::{Value, json, value::RawValue};

use crate::{stream::Reader, *};

fn model(protocol: Protocol) -> Model {
    let (url, idle_timeout) = ("http://127.0.0.1:1/v1".parse().unwrap(), CONNECT_TIMEOUT);
    let endpoint =
        Endpoint { protocol, url, cloud: None, credential: Credential::None, idle_timeout };
    let (max_tokens, effort, price, fallback) = Default::default();
    Model {
        name: "m".into(),
        id: "m".into(),
        endpoint,
        window: 200_000,
        max_tokens,
        effort,
        price,
        fallback,
        takes_images: true,
    }
}

fn context(schemas: &[&str]) -> Context {
    let tools = schemas.iter().map(|schema| ToolSpec {
        name: "t".into(),
        description: "d".into(),
        schema: RawValue::from_string(schema.to_string()).unwrap(),
    });
    Context { model: "m".into(), system: "s".into(), tools: tools.map(Into::into).collect() }
}

fn prompt(text: &str) -> Entry {
    Entry::Prompt { run_id: RunId::generate(), text: text.to_owned() }
}

fn bodies(schemas: &[&str]) -> [String; 3] {
    let (context, transcript) = (context(schemas), [prompt("Hi")]);
    let conversation = Conversation::new(&context, &transcript);
    [
        anthropic::body(&model(Protocol::Anthropic), 9, &conversation),
        responses::body(&model(Protocol::Responses), 9, "key", &conversation),
        chat::body(&model(Protocol::Chat), None, &conversation),
    ]
}

fn reader_after(deltas: &[Value]) -> chat::Reader {
    let mut reader = chat::Reader::new(0);
    for delta in deltas {
        assert!(
            reader
                .take(&json!({"choices": [{"delta": delta}]}).to_string(), &|_| {})
                .unwrap()
                .is_continue()
        );
    }
    reader
}

/// The text of a reply of Chat Completions, and its message in the next request.
fn sent_back(deltas: &[Value]) -> (String, Value) {
    let mut reader = reader_after(deltas);
    assert!(reader.take("[DONE]", &|_| {}).unwrap().is_break());
    let reply = stream::storable(reader.finish().unwrap().unwrap()).unwrap();
    let (text, context, transcript) = (reply.text(), context(&[]), [Entry::Reply(reply)]);
    let body = chat::body(&model(Protocol::Chat), None, &Conversation::new(&context, &transcript));
    (text, body.parse::<Value>().unwrap()["messages"][1].take())
}

#[test]
fn a_schema_is_sent_as_it_was_written_and_an_empty_list_of_tools_is_left_out() {
    let schema = r#"{"b": 1.0,"a":2}"#;
    assert!(bodies(&[schema]).iter().all(|body| body.contains(schema)));
    assert!(bodies(&[]).iter().all(|body| !body.contains("tools")));
}

#[test]
fn reasoning_goes_back_in_the_field_that_it_came_in() {
    for field in ["reasoning_content", "reasoning"] {
        let deltas = [
            json!({field: "Hm, "}),
            json!({field: "so."}),
            json!({field: null, "content": "Yes."}),
        ];
        let message = json!({"role": "assistant", "content": "Yes.", field: "Hm, so."});
        assert_eq!(sent_back(&deltas), ("Yes.".into(), message));
    }
    let tagged = "<think>Hm.</think>\nYes.";
    assert_eq!(
        sent_back(&[json!({"content": tagged})]),
        ("Yes.".into(), json!({"role": "assistant", "content": tagged}))
    );
}

#[test]
fn blocks_of_reasoning_are_joined_up_to_their_signature() {
    let block = |text, signature| json!({"type": "reasoning.text", "index": 0, "text": text, "signature": signature});
    let sealed = json!({"type": "reasoning.encrypted", "data": "x"});
    let blocks = [
        block("a", ""),
        block("b", ""),
        block("", "s"),
        block("c", "t"),
        sealed.clone(),
        sealed.clone(),
    ];
    let mut deltas = Vec::from_iter(blocks.map(|block| json!({"reasoning_details": [block]})));
    deltas.push(json!({"content": "Yes."}));
    assert_eq!(
        sent_back(&deltas).1["reasoning_details"],
        json!([block("ab", "s"), block("c", "t"), sealed, sealed])
    );
}

#[test]
fn content_may_come_in_parts() {
    let thinking = |text| json!({"type": "thinking", "thinking": [{"type": "text", "text": text}]});
    let words = |text| json!({"type": "text", "text": text});
    let deltas = [json!([thinking("H")]), json!([thinking("m"), words("Ye")]), json!("s.")];
    let (text, message) = sent_back(&deltas.map(|content| json!({"content": content})));
    assert_eq!((&*text, &message["content"]), ("Yes.", &json!([thinking("Hm"), words("Yes.")])));
}

#[test]
fn calls_with_one_id_stay_apart_and_each_keeps_its_signature() {
    for second_index in [0, 1] {
        let call = |index, arguments, signature| {
            let function = json!({"name": "t", "arguments": arguments});
            json!({"tool_calls": [{"index": index, "id": "c", "function": function, "extra_content": signature}]})
        };
        let deltas = [
            call(0, json!("{}"), json!({"google": "signed"})),
            call(second_index, json!({"a": 1}), json!(null)),
        ];
        assert_eq!(
            sent_back(&deltas).1["tool_calls"],
            json!([
                {"id": "c", "type": "function", "function": {"name": "t", "arguments": "{}"}, "extra_content": {"google": "signed"}},
                {"id": "c_2", "type": "function", "function": {"name": "t", "arguments": r#"{"a":1}"#}},
            ])
        );
    }
}

#[test]
fn a_stream_that_fails_is_free_only_if_the_server_has_turned_it_away() {
    let billing = |error, deltas: &[Value]| {
        stream::with_cost(error, &reader_after(deltas)).spent.map(|spent| spent.1)
    };
    let said = |code| Error::in_stream(&json!({"code": code}));
    assert_eq!(billing(said("rate_limit_exceeded"), &[]), None);
    assert_eq!(
        billing(said("rate_limit_exceeded"), &[json!({"reasoning": "Hm"})]),
        Some(Billing::Unknown)
    );
    assert_eq!(billing(said("server_error"), &[]), Some(Billing::Unknown));
    assert_eq!(billing(Error::passing("broke"), &[]), Some(Billing::Unknown));
}

#[test]
fn text_that_no_server_has_counted_may_have_a_token_for_each_byte() {
    let (context, dense) = (context(&[]), "\u{10348}".repeat(10_000));
    let usage = Usage { input_tokens: 30_000, output_tokens: 500, ..Usage::default() };
    let result = CallResult {
        call_id: "c".into(),
        output: dense.clone(),
        is_error: false,
        is_unsaved: false,
    };
    let reply = Reply { blocks: Vec::new(), end: ReplyEnd::Complete, usage };
    let transcript = [prompt(&dense), Entry::Reply(reply), Entry::CallResult(result)];
    assert!((40_000..42_000).contains(&most_tokens_in(&context, &transcript[..1])));
    assert!((70_500..72_000).contains(&most_tokens_in(&context, &transcript)));
}
