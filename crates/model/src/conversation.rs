//! A transcript as alternating messages, in the shape that all protocols start from.
//!
//! As a transcript grows, the messages that a model has answered never change: prompt caches and
//! signed thinking both depend on that.

use std::borrow::Cow;

use naqsha_protocol::{
    limit,
    transcript::{Block, Call, CallResult, Context, Entry, Image},
};
use serde_json::{Map, Value};

use crate::wording::{as_text, briefing, failed_check, recap, steer};

const NOT_SEEN: &str =
    "[There is an image here, which your model cannot be shown. Do not guess at it.]";

pub struct Conversation<'a> {
    pub context: &'a Context,
    pub messages: Vec<Message<'a>>,
}

#[derive(Debug, PartialEq)]
pub enum Message<'a> {
    /// The results answer the message before this one, and come first.
    User {
        results: Vec<Cow<'a, CallResult>>,
        images: Vec<&'a Image>,
        texts: Vec<Cow<'a, str>>,
    },
    Assistant(Vec<&'a Block>),
}

impl<'a> Conversation<'a> {
    pub fn new(context: &'a Context, transcript: &'a [Entry]) -> Self {
        let start = transcript.iter().rposition(|entry| matches!(entry, Entry::Context { .. }));
        Self { context, messages: Messages::of(transcript, start.unwrap_or(0), limit::PREVIEW) }
    }

    /// Puts a note in the place of each message's images. Says whether there were any.
    pub fn drop_images(&mut self) -> bool {
        let mut had_any = false;
        for message in &mut self.messages {
            let Message::User { results, images, texts } = message else { continue };
            if !std::mem::take(images).is_empty() {
                had_any = true;
                match results.last_mut() {
                    Some(last) => last.to_mut().output += &format!("\n\n{NOT_SEEN}"),
                    None => texts.insert(0, NOT_SEEN.into()),
                }
            }
        }
        had_any
    }
}

#[derive(Default)]
struct Messages<'a> {
    messages: Vec<Message<'a>>,
    /// A note that is waiting to be appended to the next result.
    note: Option<&'a str>,
    /// Where the latest request is among the texts of its message.
    request_at: usize,
}

impl<'a> Messages<'a> {
    /// Converts a transcript to messages. The first `old` entries are from an earlier context, so
    /// their calls become plain text, and results that the model has already read are cut to
    /// `shown` bytes.
    fn of(transcript: &'a [Entry], old: usize, shown: usize) -> Vec<Message<'a>> {
        let last_reply =
            transcript[..old].iter().rposition(|entry| matches!(entry, Entry::Reply(_)));
        let last_prompt =
            transcript[..old].iter().rposition(|entry| matches!(entry, Entry::Prompt { .. }));
        let mut built = Self::default();
        let (mut old_calls, mut check): (Vec<&Call>, _) = (Vec::new(), None);
        for (position, entry) in transcript.iter().enumerate() {
            match entry {
                Entry::Context { .. }
                | Entry::CallStarted { .. }
                | Entry::Spent { .. }
                | Entry::ToolsFound { .. }
                | Entry::Rebased { .. }
                | Entry::Refused { .. }
                | Entry::Notice { .. } => {}
                Entry::Prompt { text, .. } => built.push_request(text),
                Entry::Reminder { text } | Entry::Nudge { text } | Entry::Objection { text } => {
                    built.push_user_text(text)
                }
                // An earlier run may have been another agent's, with other grants.
                Entry::Facts(_) if Some(position) < last_prompt => {}
                Entry::Facts(facts) => built.put_before_request(&facts.text),
                Entry::Attachments { text } => built.put_before_request(text),
                Entry::Image(image) => built.add_image(image),
                Entry::Steer { text, .. } => built.push_user_text(steer(text)),
                Entry::Note { text } => built.add_note(text),
                Entry::Briefing { text } => built.push_user_text(briefing(text)),
                Entry::Compaction(compaction) => {
                    built.messages.clear();
                    compaction
                        .briefing
                        .iter()
                        .for_each(|text| built.push_user_text(briefing(text)));
                    built.push_user_text(recap(compaction));
                    built.push_request(&compaction.prompt);
                }
                Entry::Check(call) => check = Some(call),
                Entry::CallResult(result) if let Some(call) = check.take() => {
                    if result.is_error {
                        built.push_user_text(failed_check(call, result));
                    }
                }
                Entry::Reply(reply) if position < old => {
                    old_calls.extend(reply.calls());
                    built
                        .assistant(reply.blocks.iter().filter(|b| matches!(b, Block::Text { .. })));
                }
                Entry::Reply(reply) => built.assistant(reply.blocks.iter()),
                // An old call is described in a user message, so that the model does not learn to
                // write its own calls as prose.
                Entry::CallResult(result) if position < old => {
                    let call = old_calls.iter().position(|call| call.id == result.call_id);
                    let shown =
                        if Some(position) < last_reply { shown } else { limit::TOOL_OUTPUT };
                    built.user(
                        None,
                        call.map(|at| as_text(old_calls.remove(at), result, shown).into()),
                    );
                }
                Entry::CallResult(result) => built.user(Some(result), None),
            }
        }
        built.messages
    }

    fn push_user_text(&mut self, text: impl Into<Cow<'a, str>>) {
        self.user(None, Some(text.into()));
    }

    fn push_request(&mut self, text: &'a str) {
        self.push_user_text(text);
        if let Some(Message::User { texts, .. }) = self.messages.last() {
            self.request_at = texts.len() - 1;
        }
    }

    /// The request keeps the last word, which is the one that a model answers.
    fn put_before_request(&mut self, text: &'a str) {
        match self.messages.last_mut() {
            Some(Message::User { texts, .. }) => {
                texts.insert(self.request_at.min(texts.len()), text.into())
            }
            Some(Message::Assistant(_)) | None => self.push_user_text(text),
        }
    }

    fn add_image(&mut self, image: &'a Image) {
        self.user(None, None);
        if let Some(Message::User { images, .. }) = self.messages.last_mut() {
            images.push(image);
        }
    }

    /// While the model is calling tools, a note is appended to a result. As a message of its own,
    /// it would read as a new request.
    fn add_note(&mut self, text: &'a str) {
        match self.messages.last_mut() {
            Some(Message::User { results, texts, .. }) => match results.last_mut() {
                Some(last) => last.to_mut().output += &format!("\n\n{text}"),
                None => texts.push(text.into()),
            },
            Some(Message::Assistant(blocks))
                if blocks.iter().any(|block| matches!(block, Block::Call(_))) =>
            {
                self.note = Some(text)
            }
            _ => self.push_user_text(text),
        }
    }

    fn user(&mut self, result: Option<&'a CallResult>, text: Option<Cow<'a, str>>) {
        let mut result = result.map(Cow::Borrowed);
        if let Some(result) = &mut result
            && let Some(note) = self.note.take()
        {
            result.to_mut().output += &format!("\n\n{note}");
        }
        if let Some(Message::User { results, texts, .. }) = self.messages.last_mut() {
            results.extend(result);
            texts.extend(text);
        } else {
            let (results, texts) = (Vec::from_iter(result), Vec::from_iter(text));
            self.messages.push(Message::User { results, images: Vec::new(), texts });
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
pub fn rendered(transcript: &[Entry]) -> String {
    render(&Messages::of(transcript, transcript.len(), limit::PREVIEW))
}

/// Renders a transcript as two texts. The first runs to the model's last reply, with every result
/// in full. The second is what has come since, which the model has not read.
pub fn read_and_unread(transcript: &[Entry]) -> (String, String) {
    let messages = Messages::of(transcript, transcript.len(), limit::TOOL_OUTPUT);
    let last_reply = transcript.iter().rposition(|entry| matches!(entry, Entry::Reply(_)));
    let answered = &transcript[..last_reply.map_or(0, |at| at + 1)];
    let answered = Messages::of(answered, answered.len(), limit::TOOL_OUTPUT);
    // A reply with only calls makes no message here, so unread texts may have been added to a user
    // message that already had some. Those earlier ones are skipped.
    let texts = |messages: &[Message]| match messages.last() {
        Some(Message::User { texts, .. }) => {
            Vec::from_iter(texts.iter().map(|text| text.to_string()))
        }
        Some(Message::Assistant(_)) | None => Vec::new(),
    };
    let unread = texts(&messages).split_off(texts(&answered).len());
    (render(&answered), unread.join("\n\n"))
}

fn render(messages: &[Message]) -> String {
    let parts = messages.iter().map(|message| match message {
        Message::User { texts, .. } => format!("<user>\n{}\n</user>", texts.join("\n\n")),
        Message::Assistant(blocks) => {
            let texts = blocks.iter().filter_map(|block| block.text());
            format!("<you>\n{}\n</you>", String::from_iter(texts))
        }
    });
    Vec::from_iter(parts).join("\n")
}

/// Returns a call's name and arguments in a form that a server will accept back. A malformed call
/// has already been answered with an error, and must not make every later request fail.
pub fn acceptable(call: &Call) -> (&str, &str) {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let is_name = (1..=64).contains(&call.name.len()) && call.name.chars().all(plain);
    let name = if is_name { &call.name } else { "unknown" };
    let is_object = serde_json::from_str::<Map<String, Value>>(&call.arguments).is_ok();
    (name, if is_object { &call.arguments } else { "{}" })
}

/// A result's text, for a protocol that has no flag for a call that failed.
pub fn marked(result: &CallResult) -> String {
    format!("{}{}", if result.is_error { "Error: " } else { "" }, result.output)
}

/// The text that stands before an image, so that a model can tell several apart.
pub fn caption(image: &Image) -> String {
    format!("[The image `{}`:]", image.name)
}

/// The content of a user's message in both of OpenAI's protocols, which differ in how they write a `text`
/// and an image's `url`. None if it has nothing to say.
pub fn openai_content(
    images: &[&Image],
    texts: &[Cow<str>],
    text: fn(String) -> Value,
    url: fn(String) -> Value,
) -> Option<Value> {
    let words = (!texts.is_empty()).then(|| texts.join("\n\n"));
    if images.is_empty() {
        return words.map(Value::from);
    }
    let parts = images.iter().flat_map(|image| {
        [text(caption(image)), url(format!("data:{};base64,{}", image.media_type, image.data))]
    });
    Some(parts.chain(words.map(text)).collect())
}
