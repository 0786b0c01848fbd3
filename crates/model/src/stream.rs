//! The part of reading a streamed reply that all protocols share.

use std::{
    collections::{BTreeMap, HashSet},
    fmt,
    ops::ControlFlow,
};

use futures::{StreamExt, TryStreamExt, stream::BoxStream};
use naqsha_protocol::{
    api::runs::Usage,
    limit,
    text::{clip, json_len},
    transcript::{Billing, Block, Reply, ReplyEnd},
};
use reqwest::{Response, header::CONTENT_TYPE};
use serde::{Deserialize, Deserializer, de::Visitor};
use serde_json::{Map, Value, value::RawValue};
use sse_stream::{Sse, SseStream};

use crate::{Error, Progress};

/// The bytes of events that one reply may take.
const MAX_STREAM: usize = 128 * 1024 * 1024;

/// Puts a reply together from one protocol's events.
pub trait Reader {
    /// Handles the data of one event. Returns `Break` after the reply's last event.
    fn take(&mut self, data: &str, show: &dyn Fn(&str)) -> Result<ControlFlow<()>, Error>;

    /// What the stream has reported so far.
    fn usage(&self) -> Usage;

    fn has_output(&self) -> bool;

    /// None if the stream ended before the reply did.
    fn finish(self) -> Option<Result<Reply, Error>>;
}

/// The server has taken the request on, so each error says what it may have cost.
pub async fn read(
    response: Response,
    mut reader: impl Reader,
    show: &(dyn Fn(Progress) + Sync),
) -> Result<Reply, Error> {
    read_events(response, &mut reader, show).await.map_err(|error| with_cost(error, &reader))?;
    let usage = reader.usage();
    let ended_early = with_cost(Error::passing("the model's stream ended early"), &reader);
    reader.finish().ok_or(ended_early)?.and_then(storable).map_err(|mut error| {
        let is_counted = usage != Usage::default();
        error.spent = Some((usage, if is_counted { Billing::Exact } else { Billing::Unknown }));
        error
    })
}

/// Adds what a call may have cost to the error that has ended its stream.
pub fn with_cost(mut error: Error, reader: &impl Reader) -> Error {
    let usage = reader.usage();
    let is_over = error.is_last_word && !reader.has_output();
    error.spent = match usage == Usage::default() {
        true if is_over && error.is_turned_away() => None,
        false if is_over => Some((usage, Billing::Exact)),
        _ => Some((usage, Billing::Unknown)),
    };
    error
}

async fn read_events(
    response: Response,
    reader: &mut impl Reader,
    show: &(dyn Fn(Progress) + Sync),
) -> Result<(), Error> {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    if let Some(kind) = kind.filter(|kind| kind.contains("json") || kind.contains("html")) {
        let why = format!("the model's server answered with {kind}, not a stream; check its URL");
        return Err(Error::permanent(why));
    }
    let mut events = events_of(response);
    while let Some(event) = events.try_next().await? {
        if let Some(data) = event.data.filter(|data| !data.trim().is_empty())
            && reader.take(data.trim(), &|text| show(Progress::Text(text)))?.is_break()
        {
            break;
        }
    }
    Ok(())
}

/// The server-sent events of a response, up to the limit on their bytes.
pub fn events_of(response: Response) -> BoxStream<'static, Result<Sse, Error>> {
    let mut received = 0;
    let bytes = response.bytes_stream().map(move |chunk| {
        let chunk = chunk?;
        received += chunk.len();
        if received > MAX_STREAM { Err(too_long(MAX_STREAM)) } else { Ok(chunk) }
    });
    let explained = |error| match error {
        sse_stream::Error::Body(cause) => {
            cause.downcast().map_or_else(|other| Error::passing(other.to_string()), |ours| *ours)
        }
        other => Error::passing(format!("the model's stream cannot be read: {other}")),
    };
    SseStream::from_bytes_stream(bytes).map_err(explained).boxed()
}

/// Cuts text to its limit. A reply that was cut off keeps only text, so none of its calls can run.
/// Each call gets an id that no other in the reply has.
pub fn storable(mut reply: Reply) -> Result<Reply, Error> {
    if reply.end != ReplyEnd::Complete {
        reply.blocks.retain(|block| matches!(block, Block::Text { .. }));
    }
    let mut ids = HashSet::new();
    for (position, block) in reply.blocks.iter_mut().enumerate() {
        match block {
            Block::Text { text } => *text = clip(text, limit::MESSAGE),
            Block::Call(call) => {
                call.id = clip(&call.id, limit::NAME);
                while !ids.insert(call.id.clone()) {
                    call.id += &format!("_{position}");
                }
            }
            Block::Opaque { .. } => {}
        }
    }
    if json_len(&reply) > limit::REPLY { Err(too_long(limit::REPLY)) } else { Ok(reply) }
}

fn too_long(limit: usize) -> Error {
    Error::permanent(format!("the model's reply is over the limit of {limit} bytes"))
}

/// A JSON object whose fields are read one by one, so that an odd one does not spoil the others.
#[derive(Default, Deserialize)]
pub struct Fields<'a>(#[serde(borrow)] BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value.get() != "null")
    }

    pub fn is_list(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value.get().starts_with('['))
    }

    /// A value that is no string counts as its JSON, which is how some servers send a call's arguments.
    pub fn text(&self, name: &str) -> String {
        let json = self.0.get(name).map_or("null", |value| value.get());
        let is_text = json == "null" || json.starts_with('"');
        let text = serde_json::from_str(json).ok().filter(|_| is_text);
        text.map_or_else(|| json.to_owned(), |Lossy(text)| text)
    }

    pub fn take_text(&mut self, name: &str) -> String {
        let text = self.text(name);
        self.0.remove(name);
        text
    }

    /// Gives the default for a field that is missing or null.
    pub fn take<T: Deserialize<'a> + Default>(&mut self, name: &str) -> Result<T, Error> {
        let json = self.0.remove(name).map_or("null", RawValue::get);
        Ok(serde_json::from_str::<Option<T>>(json)?.unwrap_or_default())
    }

    /// The fields that have not been taken.
    pub fn into_map(self) -> Map<String, Value> {
        let parsed = |(name, json): (String, &RawValue)| Some((name, json.get().parse().ok()?));
        self.0.into_iter().filter_map(parsed).collect()
    }
}

/// A JSON string that may be null, or hold a lone surrogate, which becomes U+FFFD. As a `String`
/// that would fail the call, and fail it again on every retry.
#[derive(Default)]
pub struct Lossy(pub String);

impl<'de> Deserialize<'de> for Lossy {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_option(Self::default())
    }
}

impl<'de> Visitor<'de> for Lossy {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_none<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, json: D) -> Result<Self, D::Error> {
        json.deserialize_bytes(self)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).into_owned()))
    }
}
