//! The bytes of the request bodies of both protocols.

use naqsha_protocol::transcript::{Context, ToolSpec};
use serde_json::value::RawValue;

use crate::{
    anthropic,
    conversation::{Conversation, Message},
    openai,
};

/// The bodies for Anthropic and for OpenAI, with a tool for each schema.
fn bodies(schemas: &[&str], max_tokens: Option<u32>) -> [String; 2] {
    let tools = schemas.iter().map(|schema| ToolSpec {
        name: "t".into(),
        description: "d".into(),
        schema: RawValue::from_string(schema.to_string()).unwrap(),
    });
    let context =
        Context { model: "m".into(), system: "s".into(), tools: tools.map(Into::into).collect() };
    let messages = vec![Message::User { results: Vec::new(), texts: vec!["Hi".into()] }];
    let conversation = Conversation { context: &context, messages };
    [anthropic::body, openai::body].map(|body| body("m", max_tokens, &conversation))
}

#[test]
fn a_schema_is_sent_as_it_was_written() {
    let [anthropic, openai] = bodies(&[r#"{"b": 1.0,"a":2}"#], Some(9));
    assert_eq!(
        anthropic,
        concat!(
            r#"{"tools":[{"name":"t","description":"d","input_schema":{"b": 1.0,"a":2}}],"#,
            r#""model":"m","max_tokens":9,"stream":true,"#,
            r#""system":[{"type":"text","text":"s","cache_control":{"type":"ephemeral"}}],"#,
            r#""messages":[{"role":"user","content":"#,
            r#"[{"type":"text","text":"Hi","cache_control":{"type":"ephemeral"}}]}]}"#,
        )
    );
    assert_eq!(
        openai,
        concat!(
            r#"{"tools":[{"type":"function","function":"#,
            r#"{"name":"t","description":"d","parameters":{"b": 1.0,"a":2}}}],"#,
            r#""model":"m","stream":true,"stream_options":{"include_usage":true},"#,
            r#""messages":[{"role":"system","content":"s"},{"role":"user","content":"Hi"}],"#,
            r#""max_completion_tokens":9}"#,
        )
    );
}

#[test]
fn an_empty_list_of_tools_and_a_missing_limit_are_left_out() {
    for body in bodies(&[], None) {
        assert!(body.starts_with(r#"{"model":"#) && body.ends_with("]}"), "{body}");
    }
}
