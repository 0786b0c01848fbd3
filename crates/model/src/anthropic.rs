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
    Endpoint, Error,
    conversation::{Conversation, Message, acceptable},
    stream::{self, Lossy},
};

const VERSION: &str = "2023-06-01";
/// Our default limit on a reply. The protocol requires one, and has no default.
pub const MAX_TOKENS: u32 = 32_000;

#[derive(Serialize)]
struct Body<'a> {
    /// Some servers refuse an empty list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    model: &'a str,
    max_tokens: u32,
    stream: bool,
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
    model: &str,
    max_tokens: Option<u32>,
    Conversation { context, messages }: &Conversation,
) -> String {
    let mut tools = Vec::with_capacity(context.tools.len());
    for tool in &context.tools {
        let input_schema = &*tool.schema;
        tools.push(Tool { name: &tool.name, description: &tool.description, input_schema });
    }
    // There are two cache breakpoints. The first follows the tools and the system prompt, which
    // other runs share, and the second follows the last message.
    let cache = json!({"type": "ephemeral"});
    let system = [json!({"type": "text", "text": context.system, "cache_control": cache})];
    let mut messages: Vec<Value> = messages.iter().map(message).collect();
    if let Some(last) = messages.last_mut().and_then(|m| m["content"].as_array_mut()?.last_mut()) {
        last["cache_control"] = cache;
    }
    let max_tokens = max_tokens.unwrap_or(MAX_TOKENS);
    to_json(&Body { tools, model, max_tokens, stream: true, system, messages })
}

pub fn post(http: &reqwest::Client, endpoint: &Endpoint, body: String) -> reqwest::RequestBuilder {
    let root = endpoint.url.as_str().trim_end_matches('/').trim_end_matches("/v1");
    let request = http.post(format!("{root}/v1/messages")).header("anthropic-version", VERSION);
    let request = request.header("content-type", "application/json").body(body);
    match &endpoint.api_key {
        Some(key) => request.header("x-api-key", key),
        None => request,
    }
}

fn message(message: &Message) -> Value {
    let text = |text: &str| json!({"type": "text", "text": text});
    match message {
        Message::User { results, texts } => {
            let results = results.iter().map(|result| {
                json!({
                    "type": "tool_result", "tool_use_id": result.call_id,
                    "content": result.output, "is_error": result.is_error,
                })
            });
            let content: Vec<Value> = results.chain(texts.iter().map(|t| text(t))).collect();
            json!({"role": "user", "content": content})
        }
        Message::Assistant(blocks) => {
            let content = blocks.iter().filter_map(|block| match block {
                Block::Text { text: words } => Some(text(words)),
                Block::Call(call) => {
                    let (name, input) = acceptable(call);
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
    cut_off: bool,
    stopped: bool,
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
                match delta.stop_reason.0.as_str() {
                    "max_tokens" | "model_context_window_exceeded" => self.cut_off = true,
                    "refusal" => return Err(stream::refused()),
                    _ => {}
                }
            }
            "message_stop" => self.stopped = true,
            "error" => return Err(Error::in_stream(&event()?.error)),
            _ => {}
        }
        Ok(if self.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn finish(self) -> Option<Reply> {
        let usage = self.usage();
        self.stopped.then(|| Reply {
            blocks: self.blocks.into_values().map(Partial::into_block).collect(),
            end: if self.cut_off { ReplyEnd::CutOff } else { ReplyEnd::Complete },
            usage,
        })
    }
}

impl Reader {
    /// The usage that the stream has reported so far.
    pub fn usage(&self) -> Usage {
        let Counts { uncached, cache_read, cache_write, output } = self.usage;
        Usage {
            input_tokens: uncached.saturating_add(cache_read).saturating_add(cache_write),
            output_tokens: output,
            cache_read_tokens: cache_read,
            cache_write_tokens: cache_write,
        }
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
