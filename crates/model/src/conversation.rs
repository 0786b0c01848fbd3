//! A transcript as alternating messages, in the shape that both protocols start from.
//!
//! As a transcript grows, the messages that a model has answered never change: prompt caches and
//! signed thinking both depend on that.

use std::borrow::Cow;

use naqsha_protocol::{
    limit,
    text::clip,
    transcript::{Block, Call, CallResult, Context, Entry},
};
use serde_json::{Map, Value};

pub struct Conversation<'a> {
    pub context: &'a Context,
    pub messages: Vec<Message<'a>>,
}

#[derive(Debug, PartialEq)]
pub enum Message<'a> {
    /// The results answer the message before this one, and come first.
    User {
        results: Vec<&'a CallResult>,
        texts: Vec<Cow<'a, str>>,
    },
    Assistant(Vec<&'a Block>),
}

impl<'a> Conversation<'a> {
    pub fn new(context: &'a Context, transcript: &'a [Entry]) -> Self {
        let start = transcript.iter().rposition(|entry| matches!(entry, Entry::Context(_)));
        Self::with_old(context, transcript, start.unwrap_or(0))
    }

    /// The calls of the first `old` entries are told as text.
    fn with_old(context: &'a Context, transcript: &'a [Entry], old: usize) -> Self {
        let mut this = Self { context, messages: Vec::new() };
        let mut old_calls: Vec<&Call> = Vec::new();
        for (position, entry) in transcript.iter().enumerate() {
            let is_old = position < old;
            match entry {
                Entry::Context(_) | Entry::CallStarted { .. } | Entry::Spent { .. } => {}
                Entry::Prompt { text, .. } | Entry::Reminder { text } => {
                    this.user(None, Some(text.into()))
                }
                Entry::Briefing { text } => {
                    let text = format!("<plans of this conversation>\n{text}\n</plans>");
                    this.user(None, Some(text.into()));
                }
                Entry::Reply(reply) if is_old => {
                    old_calls.extend(reply.calls());
                    this.assistant(reply.blocks.iter().filter(|b| matches!(b, Block::Text { .. })));
                }
                Entry::Reply(reply) => this.assistant(reply.blocks.iter()),
                // Told from the user's side, so that the model does not learn to write calls as prose.
                Entry::CallResult(result) if is_old => {
                    let call = old_calls.iter().position(|call| call.id == result.call_id);
                    this.user(None, call.map(|at| as_text(old_calls.remove(at), result).into()));
                }
                Entry::CallResult(result) => this.user(Some(result), None),
            }
        }
        this
    }

    fn user(&mut self, result: Option<&'a CallResult>, text: Option<Cow<'a, str>>) {
        if let Some(Message::User { results, texts }) = self.messages.last_mut() {
            results.extend(result);
            texts.extend(text);
        } else {
            let (results, texts) = (Vec::from_iter(result), Vec::from_iter(text));
            self.messages.push(Message::User { results, texts });
        }
    }

    /// Providers refuse blank text, and a message that says nothing.
    fn assistant(&mut self, blocks: impl Iterator<Item = &'a Block>) {
        let is_blank =
            |block: &Block| matches!(block, Block::Text { text } if text.trim().is_empty());
        let blocks: Vec<&Block> = blocks.filter(|block| !is_blank(block)).collect();
        if blocks.iter().any(|block| !matches!(block, Block::Opaque { .. })) {
            self.messages.push(Message::Assistant(blocks));
        }
    }
}

/// A whole transcript as one text, for a program that can only be given a prompt.
pub fn rendered(context: &Context, transcript: &[Entry]) -> String {
    let messages = Conversation::with_old(context, transcript, transcript.len()).messages;
    let parts = messages.iter().map(|message| match message {
        Message::User { texts, .. } => format!("<user>\n{}\n</user>", texts.join("\n\n")),
        Message::Assistant(blocks) => {
            let texts = blocks.iter().filter_map(|block| block.text());
            format!("<you>\n{}\n</you>", String::from_iter(texts))
        }
    });
    Vec::from_iter(parts).join("\n")
}

fn as_text(call: &Call, result: &CallResult) -> String {
    let (arguments, output) =
        (clip(&call.arguments, limit::PREVIEW), clip(&result.output, limit::PREVIEW));
    let verdict = if result.is_error { "It failed" } else { "It gave" };
    format!("[Earlier, you called {} with {arguments}. {verdict}:\n{output}]", call.name)
}

/// A call in a form that a server accepts back. One that is not has had an error for its result,
/// and must not make every later request fail.
pub fn acceptable(call: &Call) -> (&str, Map<String, Value>) {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let is_name = (1..=64).contains(&call.name.len()) && call.name.chars().all(plain);
    let name = if is_name { &call.name } else { "unknown" };
    (name, serde_json::from_str(&call.arguments).unwrap_or_default())
}
