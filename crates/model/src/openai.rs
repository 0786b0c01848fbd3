//! OpenAI Chat Completions, and the servers that imitate it.

use std::ops::ControlFlow;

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

#[derive(Serialize)]
struct Body<'a> {
    /// Some servers refuse an empty list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    model: &'a str,
    stream: bool,
    stream_options: Value,
    messages: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<u32>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "function", rename_all = "snake_case")]
enum Tool<'a> {
    Function { name: &'a str, description: &'a str, parameters: &'a RawValue },
}

/// The JSON body of a streaming request.
pub fn body(
    model: &str,
    max_tokens: Option<u32>,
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
        model,
        stream: true,
        stream_options: json!({"include_usage": true}),
        messages,
        max_completion_tokens: max_tokens,
    })
}

pub fn post(http: &reqwest::Client, endpoint: &Endpoint, body: String) -> reqwest::RequestBuilder {
    let url = format!("{}/chat/completions", endpoint.url.as_str().trim_end_matches('/'));
    let request = http.post(url).header("content-type", "application/json").body(body);
    match &endpoint.api_key {
        Some(key) => request.bearer_auth(key),
        None => request,
    }
}

fn message(message: &Message) -> Vec<Value> {
    match message {
        Message::User { results, texts } => {
            // The protocol has no flag for a call that failed.
            let results = results.iter().map(|result| {
                let mark = if result.is_error { "Error: " } else { "" };
                let content = format!("{mark}{}", result.output);
                json!({"role": "tool", "tool_call_id": result.call_id, "content": content})
            });
            let text =
                (!texts.is_empty()).then(|| json!({"role": "user", "content": texts.join("\n\n")}));
            results.chain(text).collect()
        }
        Message::Assistant(blocks) => {
            let (mut content, mut calls) = (String::new(), Vec::new());
            for block in blocks {
                match block {
                    Block::Text { text } => content += text,
                    Block::Call(call) => {
                        let (name, arguments) = acceptable(call);
                        let function = json!({"name": name, "arguments": to_json(&arguments)});
                        calls
                            .push(json!({"id": call.id, "type": "function", "function": function}));
                    }
                    Block::Opaque { .. } => {}
                }
            }
            let mut message = json!({"role": "assistant", "content": content});
            if !calls.is_empty() {
                message["tool_calls"] = calls.into();
            }
            vec![message]
        }
    }
}

#[derive(Default)]
pub struct Reader {
    /// The number of messages before this reply. It keeps the ids that we make up for calls unique.
    position: usize,
    text: String,
    calls: Vec<(Option<u64>, Call)>,
    /// The call that the last fragment went to.
    latest: Option<usize>,
    usage: Usage,
    end: Option<ReplyEnd>,
}

#[derive(Deserialize)]
struct Chunk {
    object: Option<String>,
    choices: Option<Vec<Choice>>,
    usage: Option<Value>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    delta: Option<Delta>,
    finish_reason: Lossy,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta {
    content: Lossy,
    refusal: Lossy,
    tool_calls: Option<Vec<Fragment>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fragment {
    index: Option<u64>,
    id: Lossy,
    function: Option<Function>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: Lossy,
    arguments: Lossy,
}

impl Reader {
    pub fn new(position: usize) -> Self {
        Self { position, ..Self::default() }
    }

    /// Some servers give every call the index 0, or none. So an id decides where there is one, and
    /// otherwise a fragment continues the call that was written to last at its index.
    fn join(&mut self, Fragment { index, id: Lossy(id), function }: Fragment) {
        let Function { name: Lossy(name), arguments: Lossy(arguments) } =
            function.unwrap_or_default();
        let known = if id.is_empty() {
            let latest = self.latest.filter(|n| index.is_none() || self.calls[*n].0 == index);
            let at_index = latest.or_else(|| self.calls.iter().rposition(|(at, _)| *at == index));
            // With no ids at all, only a name after whole arguments shows that a new call begins.
            let is_whole =
                |n: &usize| serde_json::from_str::<Value>(&self.calls[*n].1.arguments).is_ok();
            at_index.filter(|n| name.is_empty() || !is_whole(n))
        } else {
            self.calls.iter().position(|(_, call)| call.id == id)
        };
        let n = known.unwrap_or_else(|| {
            let made_up = || format!("call_{}_{}", self.position, self.calls.len());
            let id = if id.is_empty() { made_up() } else { id };
            self.calls.push((index, Call { id, name: String::new(), arguments: String::new() }));
            self.calls.len() - 1
        });
        let call = &mut self.calls[n].1;
        if call.name != name {
            call.name += &name;
        }
        call.arguments += &arguments;
        self.latest = Some(n);
    }
}

impl stream::Reader for Reader {
    fn take(&mut self, data: &str, show: &dyn Fn(&str)) -> Result<ControlFlow<()>, Error> {
        if data == "[DONE]" {
            if !self.text.is_empty() || !self.calls.is_empty() {
                self.end.get_or_insert(ReplyEnd::Complete);
            }
            return Ok(ControlFlow::Break(()));
        }
        let chunk: Chunk = serde_json::from_str(data)?;
        if let Some(error) = chunk.error {
            return Err(Error::in_stream(&error));
        } else if chunk.object.as_deref() == Some("error") {
            return Err(Error::in_stream(&serde_json::from_str(data)?));
        }
        if let Some(usage) = chunk.usage {
            let count = |path: &str| usage.pointer(path).and_then(Value::as_u64).unwrap_or(0);
            self.usage = Usage {
                input_tokens: count("/prompt_tokens"),
                output_tokens: count("/completion_tokens"),
                cache_read_tokens: count("/prompt_tokens_details/cached_tokens"),
                cache_write_tokens: 0,
            };
        }
        for Choice { delta, finish_reason } in chunk.choices.unwrap_or_default() {
            let delta = delta.unwrap_or_default();
            show(&delta.content.0);
            self.text += &delta.content.0;
            delta.tool_calls.into_iter().flatten().for_each(|fragment| self.join(fragment));
            // Whether the reply has calls is decided by the calls themselves, never by this reason.
            match finish_reason.0.as_str() {
                "" if delta.refusal.0.is_empty() => {}
                "" | "content_filter" => return Err(stream::refused()),
                "abort" | "error" => {
                    return Err(Error::retryable("the model's server gave up on its reply"));
                }
                "length" => self.end = Some(ReplyEnd::CutOff),
                _ => self.end = Some(ReplyEnd::Complete),
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn finish(self) -> Option<Reply> {
        let text = (!self.text.is_empty()).then_some(Block::Text { text: self.text });
        let calls = self.calls.into_iter().map(|(_, call)| Block::Call(call));
        Some(Reply {
            blocks: text.into_iter().chain(calls).collect(),
            end: self.end?,
            usage: self.usage,
        })
    }
}
