//! Anthropic Messages.

use std::{collections::BTreeMap, ops::ControlFlow};

use naqsha_protocol::{
    api::runs::Usage,
    text::to_json,
    transcript::{Block, Call, Reply, ReplyEnd},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

use crate::{
    Effort, Error, Fault, Model,
    conversation::{Conversation, Message, acceptable, caption},
    stream::{self, Lossy},
};

pub const VERSION: &str = "2023-06-01";
/// Vertex wants this in the body, and the model in the URL.
pub const VERTEX_VERSION: &str = "vertex-2023-10-16";

#[derive(Serialize)]
struct Body<'a> {
    /// Some servers refuse an empty list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    anthropic_version: Option<&'a str>,
    max_tokens: u32,
    stream: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<Value>,
    system: [Value; 1],
    messages: Vec<Value>,
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a RawValue,
}

/// The JSON body of a streaming request.
pub fn body(
    model: &Model,
    max_tokens: u32,
    Conversation { context, messages }: &Conversation,
) -> String {
    let mut tools = Vec::with_capacity(context.tools.len());
    for tool in &context.tools {
        let input_schema = &*tool.schema;
        tools.push(Tool { name: &tool.name, description: &tool.description, input_schema });
    }
    // There are three cache breakpoints. The first follows the tools and the system prompt, which other
    // runs share, and the last follows the last message. The cache looks only 20 blocks back from that,
    // so another stands where the request before this one had its last.
    let cache = json!({"type": "ephemeral"});
    let system = [json!({"type": "text", "text": context.system, "cache_control": cache})];
    let mut messages: Vec<Value> = messages.iter().map(message).collect();
    for message in messages.iter_mut().rev().filter(|message| message["role"] == "user").take(2) {
        if let Some(last) = message["content"].as_array_mut().and_then(|blocks| blocks.last_mut()) {
            last["cache_control"] = cache.clone();
        }
    }
    let (thinking, output_config) = match model.effort {
        None => (None, None),
        Some(Effort::None) => (Some(json!({"type": "disabled"})), None),
        Some(effort) => (Some(json!({"type": "adaptive"})), Some(json!({"effort": effort}))),
    };
    let is_vertex = model.endpoint.is_vertex();
    to_json(&Body {
        tools,
        model: (!is_vertex).then_some(&model.id),
        anthropic_version: is_vertex.then_some(VERTEX_VERSION),
        max_tokens,
        stream: true,
        thinking,
        output_config,
        system,
        messages,
    })
}

fn message(message: &Message) -> Value {
    let text = |text: &str| json!({"type": "text", "text": text});
    match message {
        Message::User { results, images, texts } => {
            let mut content = Vec::from_iter(results.iter().map(|result| {
                json!({
                    "type": "tool_result", "tool_use_id": result.call_id,
                    "content": result.output, "is_error": result.is_error,
                })
            }));
            let images = Vec::from_iter(images.iter().flat_map(|image| {
                let source =
                    json!({"type": "base64", "media_type": image.media_type, "data": image.data});
                [text(&caption(image)), json!({"type": "image", "source": source})]
            }));
            // Beside the results, a call's images would read as a new request. An error may hold only text.
            match results.iter().rposition(|result| !result.is_error) {
                Some(last) if texts.is_empty() && !images.is_empty() => {
                    content[last]["content"] =
                        [vec![text(&results[last].output)], images].concat().into()
                }
                _ => content.extend(images),
            }
            content.extend(texts.iter().map(|words| text(words)));
            json!({"role": "user", "content": content})
        }
        Message::Assistant(blocks) => {
            let content = blocks.iter().filter_map(|block| match block {
                Block::Text { text: words } => Some(text(words)),
                Block::Call(call) => {
                    let (name, arguments) = acceptable(call);
                    let input: Value = arguments.parse().ok()?;
                    Some(json!({"type": "tool_use", "id": call.id, "name": name, "input": input}))
                }
                Block::Opaque { json } => serde_json::from_str(json).ok(),
            });
            json!({"role": "assistant", "content": content.collect::<Vec<_>>()})
        }
    }
}

#[derive(Default)]
pub struct Reader {
    blocks: BTreeMap<usize, Partial>,
    usage: Counts,
    stop_reason: String,
    explanation: String,
    pub stopped: bool,
}

/// A block as it started, and what has been added to each of its fields since.
struct Partial {
    start: Value,
    added: Delta,
}

#[derive(Deserialize)]
struct Kind {
    #[serde(default, rename = "type")]
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    index: usize,
    message: Value,
    content_block: Value,
    delta: Delta,
    usage: Value,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta {
    text: Lossy,
    partial_json: Lossy,
    thinking: Lossy,
    signature: Lossy,
    stop_reason: Lossy,
    stop_details: Value,
}

/// Each count is a running total, so a later one replaces an earlier one.
#[derive(Default)]
struct Counts {
    uncached: u64,
    cache_read: u64,
    cache_write: u64,
    output: u64,
}

impl stream::Reader for Reader {
    fn take(&mut self, data: &str, show: &dyn Fn(&str)) -> Result<ControlFlow<()>, Error> {
        // The kind is read first, so that an event of an unknown kind may have any shape.
        let event = || serde_json::from_str::<Event>(data);
        match serde_json::from_str::<Kind>(data)?.name.as_str() {
            "message_start" => self.usage.update(&event()?.message["usage"]),
            "content_block_start" => {
                let Event { index, content_block: start, .. } = event()?;
                show(start["text"].as_str().unwrap_or_default());
                self.blocks.insert(index, Partial { start, added: Delta::default() });
            }
            "content_block_delta" => {
                let Event { index, delta, .. } = event()?;
                if let Some(Partial { added, .. }) = self.blocks.get_mut(&index) {
                    show(&delta.text.0);
                    added.text.0 += &delta.text.0;
                    added.partial_json.0 += &delta.partial_json.0;
                    added.thinking.0 += &delta.thinking.0;
                    added.signature.0 += &delta.signature.0;
                }
            }
            "message_delta" => {
                let Event { delta, usage, .. } = event()?;
                self.usage.update(&usage);
                self.stop_reason = delta.stop_reason.0;
                self.explanation =
                    delta.stop_details["explanation"].as_str().unwrap_or_default().into();
            }
            "message_stop" => self.stopped = true,
            "error" => return Err(Error::in_stream(&event()?.error)),
            _ => {}
        }
        Ok(if self.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn finish(self) -> Option<Result<Reply, Error>> {
        let usage = self.stopped.then(|| self.usage())?;
        let end = match self.stop_reason.as_str() {
            _ if let Some(refusal) = self.refusal() => return Some(Err(refusal)),
            "model_context_window_exceeded" => {
                return Some(Err(Error::new(
                    Fault::Overflow,
                    "the reply filled the model's window",
                )));
            }
            "max_tokens" => ReplyEnd::CutOff,
            _ => ReplyEnd::Complete,
        };
        let blocks = self.blocks.into_values().map(Partial::into_block).collect();
        Some(Ok(Reply { blocks, end, usage }))
    }

    fn has_output(&self) -> bool {
        !self.blocks.is_empty()
    }

    fn usage(&self) -> Usage {
        let Counts { uncached, cache_read, cache_write, output } = self.usage;
        Usage {
            input_tokens: uncached.saturating_add(cache_read).saturating_add(cache_write),
            output_tokens: output,
            cache_read_tokens: cache_read,
            cache_write_tokens: cache_write,
        }
    }
}

impl Reader {
    pub fn refusal(&self) -> Option<Error> {
        (self.stop_reason == "refusal").then(|| Error::refusal(&self.explanation))
    }
}

impl Partial {
    fn into_block(self) -> Block {
        let Self { mut start, added } = self;
        let field = |name: &str| start[name].as_str().unwrap_or_default().to_owned();
        match field("type").as_str() {
            "text" => Block::Text { text: field("text") + &added.text.0 },
            "tool_use" => {
                let arguments = match (added.partial_json.0, start.get("input")) {
                    (streamed, Some(whole)) if streamed.is_empty() => whole.to_string(),
                    (streamed, _) => streamed,
                };
                Block::Call(Call { id: field("id"), name: field("name"), arguments })
            }
            "thinking" => {
                let thinking = field("thinking") + &added.thinking.0;
                let signature = field("signature") + &added.signature.0;
                (start["thinking"], start["signature"]) = (thinking.into(), signature.into());
                Block::Opaque { json: start.to_string() }
            }
            _ => Block::Opaque { json: start.to_string() },
        }
    }
}

impl Counts {
    fn update(&mut self, usage: &Value) {
        for (count, name) in [
            (&mut self.uncached, "input_tokens"),
            (&mut self.cache_read, "cache_read_input_tokens"),
            (&mut self.cache_write, "cache_creation_input_tokens"),
            (&mut self.output, "output_tokens"),
        ] {
            *count = usage[name].as_u64().unwrap_or(*count);
        }
    }
}
