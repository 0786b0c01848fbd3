//! Spans by OpenTelemetry's conventions for generative AI, version 1.41. Their names are still
//! changing, so only this file has them. No span holds a prompt, a reply or a call's arguments.

use std::fmt::Display;

use tracing::{Span, field::Empty, info_span};

/// One attempt at a run.
pub struct Invocation<'a> {
    pub agent_name: &'a str,
    pub agent_id: &'a dyn Display,
    pub conversation_id: &'a dyn Display,
    pub run_id: &'a dyn Display,
    pub attempt: i32,
}

pub fn invoke_agent(invocation: Invocation) -> Span {
    info_span!(
        "run",
        otel.name = format!("invoke_agent {}", invocation.agent_name),
        otel.status_code = Empty,
        "error.type" = Empty,
        gen_ai.operation.name = "invoke_agent",
        gen_ai.provider.name = "naqsha",
        gen_ai.agent.name = invocation.agent_name,
        gen_ai.agent.id = %invocation.agent_id,
        gen_ai.conversation.id = %invocation.conversation_id,
        naqsha.run.id = %invocation.run_id,
        naqsha.run.attempt = invocation.attempt,
    )
}

pub fn chat(provider: impl Display, model: &str, conversation: Option<impl Display>) -> Span {
    info_span!(
        "chat",
        otel.name = format!("chat {model}"),
        otel.kind = "client",
        otel.status_code = Empty,
        "error.type" = Empty,
        gen_ai.operation.name = "chat",
        gen_ai.provider.name = %provider,
        gen_ai.request.model = model,
        gen_ai.conversation.id = conversation.map(display),
        gen_ai.usage.input_tokens = Empty,
        gen_ai.usage.output_tokens = Empty,
        gen_ai.usage.cache_read.input_tokens = Empty,
        gen_ai.usage.cache_creation.input_tokens = Empty,
    )
}

/// The input includes what was read from the cache and what was written to it.
pub fn record_usage(chat: &Span, [input, output, cache_read, cache_write]: [u64; 4]) {
    // An unsigned number would be exported as text.
    let record = |name, tokens: u64| chat.record(name, tokens.cast_signed());
    record("gen_ai.usage.input_tokens", input);
    record("gen_ai.usage.output_tokens", output);
    record("gen_ai.usage.cache_read.input_tokens", cache_read);
    record("gen_ai.usage.cache_creation.input_tokens", cache_write);
}

pub fn execute_tool(name: &str, call_id: &str) -> Span {
    info_span!(
        "tool",
        otel.name = format!("execute_tool {name}"),
        otel.status_code = Empty,
        "error.type" = Empty,
        gen_ai.operation.name = "execute_tool",
        gen_ai.tool.name = name,
        gen_ai.tool.call.id = call_id,
    )
}

pub fn embeddings(provider: &str, model: &str) -> Span {
    info_span!(
        "embeddings",
        otel.name = format!("embeddings {model}"),
        otel.status_code = Empty,
        "error.type" = Empty,
        gen_ai.operation.name = "embeddings",
        gen_ai.provider.name = provider,
        gen_ai.request.model = model,
    )
}

/// `kind` is one of a few words or numbers, and never an error's message.
pub fn record_error(span: &Span, kind: impl Display) {
    span.record("error.type", kind.to_string()).record("otel.status_code", "error");
}
