//! An answer as the events of each protocol.

use std::convert::Infallible;

use axum::{
    Json,
    body::Body,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{AppendHeaders, IntoResponse, Response},
};
use serde_json::{Value, json};

use crate::{
    Answer, Protocol,
    answer::{End, Piece, Usage},
    responses::Items,
};

const DONE: &str = "data: [DONE]\n\n";

/// `position` keeps the ids of calls unique in a conversation.
pub async fn respond(protocol: Protocol, position: usize, mut answer: Answer) -> Response {
    while let ([], End::Later(rest)) = (&answer.pieces[..], &mut answer.end) {
        answer = rest.await;
    }
    if let End::Refusal(status, headers, message) = answer.end {
        let status = StatusCode::from_u16(status).unwrap_or_default();
        let body = json!({"error": {"type": "scripted", "message": message}});
        return (status, AppendHeaders(headers), Json(body)).into_response();
    }
    let mut writer = Writer::start(protocol, position, answer.usage);
    let chunks = async_stream::stream! {
        if let End::Raw(chunks) = answer.end {
            for chunk in chunks {
                yield chunk;
                tokio::task::yield_now().await;
            }
            return;
        }
        loop {
            for piece in answer.pieces {
                match piece {
                    Piece::Text(text) => writer.text(&text),
                    Piece::Thinking { thought, signature } => writer.thinking(&thought, &signature),
                    Piece::Call { tool, arguments } => writer.call(&tool, &arguments),
                    Piece::Wait(event) => {
                        yield std::mem::take(&mut writer.out).into_bytes();
                        event.await;
                    }
                }
            }
            let End::Later(rest) = answer.end else {
                writer.end(&answer.end);
                yield writer.out.into_bytes();
                return;
            };
            yield std::mem::take(&mut writer.out).into_bytes();
            answer = rest.await;
        }
    };
    let body = Body::from_stream(futures::StreamExt::map(chunks, Ok::<_, Infallible>));
    ([(CONTENT_TYPE, "text/event-stream")], body).into_response()
}

struct Writer {
    protocol: Protocol,
    position: usize,
    usage: Usage,
    blocks: usize,
    calls: usize,
    in_text: bool,
    items: Items,
    out: String,
}

impl Writer {
    fn start(protocol: Protocol, position: usize, usage: Usage) -> Self {
        let (blocks, calls, in_text, items, out) = Default::default();
        let mut writer = Self { protocol, position, usage, blocks, calls, in_text, items, out };
        writer.first_events();
        writer
    }

    fn first_events(&mut self) {
        match self.protocol {
            Protocol::Anthropic => {
                let Usage { uncached, cached, .. } = self.usage;
                let usage = json!({"input_tokens": uncached, "cache_read_input_tokens": cached});
                let message = json!({
                    "id": format!("msg_{}", self.position), "type": "message", "role": "assistant",
                    "model": "scripted", "content": [], "usage": usage,
                });
                self.event(json!({"type": "message_start", "message": message}));
                self.event(json!({"type": "ping"}));
            }
            Protocol::OpenAi => self.choice(json!({"role": "assistant", "content": null}), None),
            Protocol::Responses => self.event(self.items.start()),
        }
    }

    fn text(&mut self, text: &str) {
        if self.protocol == Protocol::OpenAi {
            return self.choice(json!({"content": text}), None);
        } else if self.protocol == Protocol::Responses {
            return self.items.text(text).into_iter().for_each(|event| self.event(event));
        }
        if !self.in_text {
            self.open(json!({"type": "text", "text": ""}));
        }
        self.delta(json!({"type": "text_delta", "text": text}));
    }

    fn thinking(&mut self, thought: &str, signature: &str) {
        if self.protocol == Protocol::Anthropic {
            self.open(json!({"type": "thinking", "thinking": ""}));
            self.delta(json!({"type": "thinking_delta", "thinking": thought}));
            self.delta(json!({"type": "signature_delta", "signature": signature}));
        } else if self.protocol == Protocol::Responses {
            self.items.thinking(thought, signature).into_iter().for_each(|event| self.event(event));
        }
    }

    /// The arguments go in two fragments, as they would from a real server.
    fn call(&mut self, tool: &str, arguments: &str) {
        let (id, index) = (format!("call_{}_{}", self.position, self.calls), self.calls);
        let (head, tail) = arguments.split_at(arguments.floor_char_boundary(arguments.len() / 2));
        self.calls += 1;
        match self.protocol {
            Protocol::Anthropic => {
                self.open(json!({"type": "tool_use", "id": id, "name": tool, "input": {}}));
                self.delta(json!({"type": "input_json_delta", "partial_json": head}));
                self.delta(json!({"type": "input_json_delta", "partial_json": tail}));
            }
            Protocol::OpenAi => {
                let first = json!({"index": index, "id": id, "function": {"name": tool, "arguments": head}});
                let second = json!({"index": index, "function": {"arguments": tail}});
                self.choice(json!({"tool_calls": [first]}), None);
                self.choice(json!({"tool_calls": [second]}), None);
            }
            Protocol::Responses => self
                .items
                .call(&id, tool, arguments)
                .into_iter()
                .for_each(|event| self.event(event)),
        }
    }

    fn end(&mut self, end: &End) {
        let Usage { uncached, cached, output } = self.usage;
        let (anthropic, openai) = match end {
            _ if self.protocol == Protocol::Responses => {
                return self
                    .items
                    .end(end, self.usage)
                    .into_iter()
                    .for_each(|event| self.event(event));
            }
            End::Complete if self.calls > 0 => ("tool_use", "tool_calls"),
            End::Complete => ("end_turn", "stop"),
            End::OutOfTokens => ("max_tokens", "length"),
            End::FinishReason(reason) => {
                self.choice(json!({}), Some(reason));
                return self.out += DONE;
            }
            End::Error => {
                let error = json!({"type": "overloaded_error", "message": "Overloaded"});
                return self.event(json!({"type": "error", "error": error}));
            }
            End::Disconnect | End::Later(_) | End::Refusal(..) | End::Raw(_) => return,
        };
        match self.protocol {
            Protocol::Anthropic => {
                self.close();
                let (delta, usage) =
                    (json!({"stop_reason": anthropic}), json!({"output_tokens": output}));
                self.event(json!({"type": "message_delta", "delta": delta, "usage": usage}));
                self.event(json!({"type": "message_stop"}));
            }
            Protocol::OpenAi | Protocol::Responses => {
                self.choice(json!({}), Some(openai));
                self.event(json!({"choices": [], "usage": {
                    "prompt_tokens": uncached + cached, "completion_tokens": output,
                    "prompt_tokens_details": {"cached_tokens": cached},
                }}));
                self.out += DONE;
            }
        }
    }

    fn open(&mut self, block: Value) {
        self.close();
        self.in_text = block["type"] == "text";
        self.event(
            json!({"type": "content_block_start", "index": self.blocks, "content_block": block}),
        );
        self.blocks += 1;
    }

    fn delta(&mut self, delta: Value) {
        self.event(
            json!({"type": "content_block_delta", "index": self.blocks - 1, "delta": delta}),
        );
    }

    fn close(&mut self) {
        if let Some(index) = self.blocks.checked_sub(1) {
            self.event(json!({"type": "content_block_stop", "index": index}));
        }
    }

    fn choice(&mut self, delta: Value, finish_reason: Option<&str>) {
        self.event(
            json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}),
        );
    }

    fn event(&mut self, data: Value) {
        if let (Protocol::Anthropic | Protocol::Responses, Some(kind)) =
            (self.protocol, data["type"].as_str())
        {
            self.out += &format!("event: {kind}\n");
        }
        self.out += &format!("data: {data}\n\n");
    }
}
