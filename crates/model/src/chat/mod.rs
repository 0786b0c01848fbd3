//! OpenAI Chat Completions, and the servers that imitate it.
//!
//! The protocol has no place for reasoning, so each server has made its own. Whichever it uses is kept as
//! an [`Extras`] in one opaque block, and goes back where it came from.

mod calls;
mod reader;
mod tags;

use std::collections::BTreeMap;

use naqsha_protocol::{text::to_json, transcript::Block};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json, value::RawValue};

pub use self::reader::Reader;
use crate::{
    Effort, Model,
    conversation::{Conversation, Message, acceptable, marked, openai_content},
};

/// The two names of the limit on a reply. Some servers overlook the new one in silence, which would let a
/// reply pass a cap. Those that refuse the old one say so, and so that is sent first.
pub const OLD_LIMIT: &str = "max_tokens";
pub const NEW_LIMIT: &str = "max_completion_tokens";

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Extras {
    /// Fields of the message, such as `reasoning_content`.
    fields: Map<String, Value>,
    /// Reasoning that stood between tags, before the text.
    tagged: String,
    /// The parts of the content that are not text.
    parts: Vec<Value>,
    /// Fields of the calls, such as a signature, by the position of each call.
    calls: BTreeMap<usize, Map<String, Value>>,
}

#[derive(Serialize)]
struct Body<'a> {
    /// Some servers refuse an empty list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    model: &'a str,
    stream: bool,
    stream_options: Value,
    messages: Vec<Value>,
    #[serde(flatten)]
    limit: BTreeMap<&'a str, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<Effort>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "function", rename_all = "snake_case")]
enum Tool<'a> {
    Function { name: &'a str, description: &'a str, parameters: &'a RawValue },
}

/// The JSON body of a streaming request. `limit` is a field's name, and the most tokens in the reply.
pub fn body(
    model: &Model,
    limit: Option<(&str, u32)>,
    Conversation { context, messages }: &Conversation,
) -> String {
    let mut tools = Vec::with_capacity(context.tools.len());
    for tool in &context.tools {
        let parameters = &*tool.schema;
        tools.push(Tool::Function { name: &tool.name, description: &tool.description, parameters });
    }
    let system = json!({"role": "system", "content": context.system});
    let messages = std::iter::once(system).chain(messages.iter().flat_map(message)).collect();
    to_json(&Body {
        tools,
        model: &model.id,
        stream: true,
        stream_options: json!({"include_usage": true}),
        messages,
        limit: limit.into_iter().collect(),
        reasoning_effort: model.effort,
    })
}

fn message(message: &Message) -> Vec<Value> {
    match message {
        Message::User { results, images, texts } => {
            let results = results.iter().map(|result| {
                json!({"role": "tool", "tool_call_id": result.call_id, "content": marked(result)})
            });
            let content = openai_content(
                images,
                texts,
                |text| json!({"type": "text", "text": text}),
                |url| json!({"type": "image_url", "image_url": {"url": url}}),
            );
            results
                .chain(content.map(|content| json!({"role": "user", "content": content})))
                .collect()
        }
        Message::Assistant(blocks) => vec![assistant(blocks)],
    }
}

fn assistant(blocks: &[&Block]) -> Value {
    let (mut extras, mut text, mut calls) = (Extras::default(), String::new(), Vec::new());
    for block in blocks {
        match block {
            Block::Opaque { json } => extras = serde_json::from_str(json).unwrap_or_default(),
            Block::Text { text: words } => text += words,
            Block::Call(call) => {
                let (name, arguments) = acceptable(call);
                let mut whole = Value::from(extras.calls.remove(&calls.len()).unwrap_or_default());
                (whole["id"], whole["type"]) = (json!(call.id), json!("function"));
                whole["function"] = json!({"name": name, "arguments": arguments});
                calls.push(whole);
            }
        }
    }
    let Extras { fields, tagged, mut parts, .. } = extras;
    let mut message = json!({"role": "assistant"});
    let text = tagged + &text;
    message["content"] = if parts.is_empty() {
        text.into()
    } else {
        parts.extend((!text.is_empty()).then(|| json!({"type": "text", "text": text})));
        parts.into()
    };
    fields.into_iter().for_each(|(name, value)| message[name] = value);
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    message
}
