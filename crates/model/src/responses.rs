//! OpenAI Responses. Nothing is stored at the server, so each request has the whole history.

use std::ops::ControlFlow;

use naqsha_protocol::{
    api::runs::Usage,
    text::to_json,
    transcript::{Block, Call, Reply, ReplyEnd},
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json, value::RawValue};

use crate::{
    Error, Model,
    conversation::{Conversation, Message, acceptable, marked, openai_content},
    stream::{self, Fields, Lossy},
};

/// The items that become text or a call. The opaque block before that holds the rest of their fields.
const MESSAGE: &str = "message";
const CALL: &str = "function_call";

#[derive(Serialize)]
struct Body<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    model: &'a str,
    instructions: &'a str,
    stream: bool,
    store: bool,
    include: [&'a str; 1],
    max_output_tokens: u32,
    prompt_cache_key: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Value>,
    input: Vec<Value>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Tool<'a> {
    /// A strict schema could have no optional field.
    Function { name: &'a str, description: &'a str, parameters: &'a RawValue, strict: bool },
}

/// The JSON body of a streaming request.
pub fn body(
    model: &Model,
    max_output_tokens: u32,
    prompt_cache_key: &str,
    Conversation { context, messages }: &Conversation,
) -> String {
    let tools = context.tools.iter().map(|tool| Tool::Function {
        name: &tool.name,
        description: &tool.description,
        parameters: &tool.schema,
        strict: false,
    });
    to_json(&Body {
        tools: tools.collect(),
        model: &model.id,
        instructions: &context.system,
        stream: true,
        store: false,
        include: ["reasoning.encrypted_content"],
        max_output_tokens,
        prompt_cache_key,
        reasoning: model.effort.map(|effort| json!({"effort": effort})),
        input: messages.iter().flat_map(items).collect(),
    })
}

fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::User { results, images, texts } => {
            let results = results.iter().map(|result| {
                json!({"type": "function_call_output", "call_id": result.call_id, "output": marked(result)})
            });
            let content = openai_content(
                images,
                texts,
                |text| json!({"type": "input_text", "text": text}),
                |url| json!({"type": "input_image", "image_url": url, "detail": "auto"}),
            );
            let said =
                content.map(|content| json!({"type": MESSAGE, "role": "user", "content": content}));
            results.chain(said).collect()
        }
        Message::Assistant(blocks) => {
            let mut rest = None;
            blocks.iter().filter_map(|block| item(block, &mut rest)).collect()
        }
    }
}

/// `rest` holds the other fields of an item from one block to the next.
fn item(block: &Block, rest: &mut Option<Value>) -> Option<Value> {
    match (block, rest.take()) {
        (Block::Opaque { json }, _) => {
            let item: Value = serde_json::from_str(json).ok()?;
            if item["type"] != MESSAGE && item["type"] != CALL {
                return Some(item);
            }
            *rest = Some(item);
            None
        }
        (Block::Text { text }, Some(mut item)) if item["type"] == MESSAGE => {
            item["content"] = json!([{"type": "output_text", "text": text, "annotations": []}]);
            Some(item)
        }
        (Block::Text { text }, _) => {
            Some(json!({"type": MESSAGE, "role": "assistant", "content": text}))
        }
        (Block::Call(call), rest) => {
            let mut item =
                rest.filter(|item| item["type"] == CALL).unwrap_or(json!({"type": CALL}));
            let (name, arguments) = acceptable(call);
            (item["call_id"], item["name"]) = (json!(call.id), json!(name));
            item["arguments"] = arguments.into();
            Some(item)
        }
    }
}

#[derive(Default)]
pub struct Reader {
    blocks: Vec<Block>,
    /// The text of a message that is not done yet.
    unfinished: String,
    has_begun: bool,
    refusal: Option<String>,
    usage: Usage,
    end: Option<ReplyEnd>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response<'a> {
    #[serde(borrow)]
    output: Option<Vec<Fields<'a>>>,
    usage: Value,
    error: Value,
    incomplete_details: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    text: Lossy,
    refusal: Lossy,
}

impl Reader {
    /// Takes an item that is done. Before that, its encrypted reasoning may be only a part.
    fn add(&mut self, mut item: Fields) -> Result<(), Error> {
        let block = match &*item.text("type") {
            MESSAGE => {
                let parts: Vec<Part> = item.take("content")?;
                let refusal = String::from_iter(parts.iter().map(|part| &*part.refusal.0));
                self.refusal =
                    self.refusal.take().or(Some(refusal).filter(|words| !words.is_empty()));
                self.unfinished.clear();
                Some(Block::Text { text: parts.into_iter().map(|part| part.text.0).collect() })
            }
            CALL => {
                let [id, name, arguments] =
                    ["call_id", "name", "arguments"].map(|field| item.take_text(field));
                Some(Block::Call(Call { id, name, arguments }))
            }
            _ => None,
        };
        let mut rest: Map<String, Value> = item.into_map();
        // Servers write absent fields as null, and refuse some of those when they come back.
        rest.retain(|_, value| !value.is_null());
        self.blocks.push(Block::Opaque { json: to_json(&rest) });
        self.blocks.extend(block);
        Ok(())
    }

    fn end(&mut self, kind: &str, response: Response) -> Result<(), Error> {
        let count = |path: &str| response.usage.pointer(path).and_then(Value::as_u64).unwrap_or(0);
        self.usage = Usage {
            input_tokens: count("/input_tokens"),
            output_tokens: count("/output_tokens"),
            cache_read_tokens: count("/input_tokens_details/cached_tokens"),
            cache_write_tokens: count("/input_tokens_details/cache_write_tokens"),
        };
        if kind == "response.failed" {
            return Err(Error::in_stream(&response.error));
        } else if self.blocks.is_empty() {
            response.output.into_iter().flatten().try_for_each(|item| self.add(item))?;
        }
        self.end = Some(match response.incomplete_details["reason"].as_str() {
            Some("content_filter") => {
                self.refusal.get_or_insert_default();
                ReplyEnd::Complete
            }
            None if kind == "response.completed" => ReplyEnd::Complete,
            Some(_) | None => ReplyEnd::CutOff,
        });
        Ok(())
    }
}

impl stream::Reader for Reader {
    fn take(&mut self, data: &str, show: &dyn Fn(&str)) -> Result<ControlFlow<()>, Error> {
        if data == "[DONE]" {
            return Ok(ControlFlow::Break(()));
        }
        let mut event: Fields = serde_json::from_str(data)?;
        match &*event.text("type") {
            "response.output_item.added" => self.has_begun = true,
            "response.output_text.delta" => {
                let text = event.text("delta");
                show(&text);
                self.unfinished += &text;
            }
            "response.output_item.done" => self.add(event.take("item")?)?,
            kind @ ("response.completed" | "response.incomplete" | "response.failed") => {
                return self.end(kind, event.take("response")?).map(ControlFlow::Break);
            }
            kind if kind == "error" || (kind.is_empty() && event.has("error")) => {
                let event = Value::from(event.into_map());
                return Err(Error::in_stream(event.get("error").unwrap_or(&event)));
            }
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn usage(&self) -> Usage {
        self.usage
    }

    fn has_output(&self) -> bool {
        self.has_begun || !self.blocks.is_empty() || !self.unfinished.is_empty()
    }

    fn finish(mut self) -> Option<Result<Reply, Error>> {
        let end = self.end?;
        self.blocks
            .extend((!self.unfinished.is_empty()).then_some(Block::Text { text: self.unfinished }));
        Some(match self.refusal {
            Some(explanation) => Err(Error::refusal(&explanation)),
            None => Ok(Reply { blocks: self.blocks, end, usage: self.usage }),
        })
    }
}
