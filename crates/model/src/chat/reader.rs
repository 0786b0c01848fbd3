//! Putting a reply together from the chunks of a stream.

use std::ops::ControlFlow;

use naqsha_protocol::{
    api::runs::Usage,
    text::to_json,
    transcript::{Block, Reply, ReplyEnd},
};
use serde::Deserialize;
use serde_json::Value;

use super::{Extras, calls::Calls, tags};
use crate::{
    Error,
    stream::{self, Fields, Lossy},
};

/// The fields of a message in which servers put reasoning: as text that grows, as a list of blocks, and whole.
const TEXTS: [&str; 4] = ["reasoning_content", "reasoning", "reasoning_text", "reasoning_opaque"];
const LISTS: [&str; 3] = ["reasoning_details", "thinking_blocks", "reasoning_items"];
const WHOLE: &str = "extra_content";
/// The fields of such a block whose text comes in pieces.
const GROWING: [&str; 3] = ["text", "summary", "thinking"];

#[derive(Default)]
pub struct Reader {
    /// The number of messages before this reply. It keeps the ids that we make up for calls unique.
    position: usize,
    text: String,
    /// How far the text has been shown. None while it may all be reasoning.
    shown: Option<usize>,
    calls: Calls,
    extras: Extras,
    refusal: Option<String>,
    usage: Usage,
    end: Option<ReplyEnd>,
}

#[derive(Deserialize)]
struct Chunk<'a> {
    object: Option<String>,
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<Value>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice<'a> {
    #[serde(borrow)]
    delta: Option<Fields<'a>>,
    finish_reason: Lossy,
}

impl Reader {
    pub fn new(position: usize) -> Self {
        Self { position, ..Self::default() }
    }

    fn add(&mut self, mut delta: Fields) -> Result<(), Error> {
        if delta.is_list("content") {
            for mut part in delta.take::<Vec<Fields>>("content")? {
                match &*part.text("type") {
                    "text" | "output_text" | "" => self.text += &part.take_text("text"),
                    _ => add_block(&mut self.extras.parts, part.into_map().into()),
                }
            }
        }
        self.text += &delta.take_text("content");
        if let refusal = delta.take_text("refusal")
            && !refusal.is_empty()
        {
            *self.refusal.get_or_insert_default() += &refusal;
        }
        for fragment in delta.take::<Vec<Fields>>("tool_calls")? {
            self.calls.join(fragment)?;
        }
        let fields = &mut self.extras.fields;
        for name in TEXTS.into_iter().filter(|name| delta.has(name)) {
            if let Value::String(text) = fields.entry(name).or_insert("".into()) {
                *text += &delta.text(name);
            }
        }
        for (name, value) in delta.into_map().into_iter().filter(|(_, value)| !value.is_null()) {
            match value {
                Value::Array(blocks) if LISTS.contains(&&*name) && !blocks.is_empty() => {
                    if let Value::Array(list) =
                        fields.entry(name).or_insert(Value::Array(Vec::new()))
                    {
                        blocks.into_iter().for_each(|block| add_block(list, block));
                    }
                }
                value if name == WHOLE => drop(fields.insert(name, value)),
                _ => {}
            }
        }
        Ok(())
    }
}

/// A block continues the one before it if that has the same type and index, and is not signed yet.
fn add_block(list: &mut Vec<Value>, block: Value) {
    let is_set = |value: &Value| !value.is_null() && value != "";
    let continues = |last: &&mut Value| {
        ["type", "index"].iter().all(|name| last[name] == block[name])
            && GROWING.iter().any(|name| !last[name].is_null())
            && !is_set(&last["signature"])
    };
    let (Some(last), Some(fields)) = (list.last_mut().filter(continues), block.as_object()) else {
        return list.push(block);
    };
    for (name, value) in fields.iter().filter(|(_, value)| is_set(value)) {
        match (&mut last[name], value) {
            (Value::String(text), Value::String(more)) if GROWING.contains(&&**name) => {
                *text += more
            }
            (Value::Array(inner), Value::Array(more)) => {
                more.iter().for_each(|block| add_block(inner, block.clone()))
            }
            (old, value) => *old = value.clone(),
        }
    }
}

impl stream::Reader for Reader {
    fn take(&mut self, data: &str, show: &dyn Fn(&str)) -> Result<ControlFlow<()>, Error> {
        if data == "[DONE]" {
            if !self.text.is_empty() || !self.calls.all.is_empty() || self.refusal.is_some() {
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
            let input_tokens = count("/prompt_tokens");
            // Gemini bills its thinking as output, and counts it only in the total.
            let rest = count("/total_tokens").saturating_sub(input_tokens);
            self.usage = Usage {
                input_tokens,
                output_tokens: count("/completion_tokens").max(rest),
                cache_read_tokens: count("/prompt_tokens_details/cached_tokens"),
                cache_write_tokens: count("/prompt_tokens_details/cache_write_tokens"),
            };
        }
        for Choice { delta, finish_reason } in chunk.choices.unwrap_or_default() {
            self.add(delta.unwrap_or_default())?;
            if let Some(start) = self.shown.or_else(|| tags::start_so_far(&self.text)) {
                show(&self.text[start..]);
                self.shown = Some(self.text.len());
            }
            // Whether the reply has calls is decided by the calls themselves, never by this reason.
            match finish_reason.0.as_str() {
                "" => {}
                "abort" | "error" | "insufficient_system_resource" => {
                    return Err(Error::passing("the model's server gave up on its reply"));
                }
                "length" => self.end = Some(ReplyEnd::CutOff),
                reason => {
                    self.refusal =
                        self.refusal.take().or((reason == "content_filter").then(String::new));
                    self.end = Some(ReplyEnd::Complete)
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn usage(&self) -> Usage {
        self.usage
    }

    fn has_output(&self) -> bool {
        !self.text.is_empty() || !self.calls.all.is_empty() || self.extras != Extras::default()
    }

    fn finish(self) -> Option<Result<Reply, Error>> {
        let Self { position, mut text, calls, mut extras, refusal, usage, end, .. } = self;
        let end = end?;
        if let Some(explanation) = refusal {
            return Some(Err(Error::refusal(&explanation)));
        }
        extras.tagged = text.drain(..tags::start_of_answer(&text)).collect();
        let mut blocks = Vec::from_iter((!text.is_empty()).then_some(Block::Text { text }));
        for (number, mut partial) in calls.all.into_iter().enumerate() {
            if partial.call.id.is_empty() {
                partial.call.id = format!("call_{position}_{number}");
            }
            extras.calls.extend((!partial.extras.is_empty()).then_some((number, partial.extras)));
            blocks.push(Block::Call(partial.call));
        }
        if extras != Extras::default() {
            blocks.insert(0, Block::Opaque { json: to_json(&extras) });
        }
        Some(Ok(Reply { blocks, end, usage }))
    }
}
