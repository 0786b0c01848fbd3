//! The part of reading a streamed reply that both protocols share.

use std::{fmt, ops::ControlFlow};

use futures::StreamExt;
use naqsha_protocol::{
    limit,
    text::{clip, json_len},
    transcript::{Block, Reply, ReplyEnd},
};
use reqwest::{Response, header::CONTENT_TYPE};
use serde::{Deserialize, Deserializer, de::Visitor};
use sse_stream::SseStream;

use crate::{Error, Progress};

/// The bytes of events that one reply may take.
const MAX_STREAM: usize = 128 * 1024 * 1024;

/// Puts a reply together from one protocol's events.
pub trait Reader {
    /// Handles the data of one event. Returns `Break` after the reply's last event.
    fn take(&mut self, data: &str, show: &dyn Fn(&str)) -> Result<ControlFlow<()>, Error>;

    /// None if the stream ended before the reply did.
    fn finish(self) -> Option<Reply>;
}

pub async fn read(
    response: Response,
    mut reader: impl Reader,
    show: &(dyn Fn(Progress) + Sync),
) -> Result<Reply, Error> {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    if let Some(kind) = kind.filter(|kind| kind.contains("json") || kind.contains("html")) {
        let why = format!(
            "the model's server answered with {kind}, not a stream; check NAQSHA_MODEL_URL"
        );
        return Err(Error::permanent(why));
    }
    let mut received = 0;
    let bytes = response.bytes_stream().map(|chunk| {
        let chunk = chunk?;
        received += chunk.len();
        if received > MAX_STREAM { Err(too_long(MAX_STREAM)) } else { Ok(chunk) }
    });
    let mut events = std::pin::pin!(SseStream::from_bytes_stream(bytes));
    while let Some(event) = events.next().await {
        let event = event.map_err(|error| match error {
            sse_stream::Error::Body(cause) => cause
                .downcast()
                .map_or_else(|other| Error::retryable(other.to_string()), |ours| *ours),
            other => Error::retryable(format!("the model's stream cannot be read: {other}")),
        })?;
        if let Some(data) = event.data.filter(|data| !data.trim().is_empty())
            && reader.take(data.trim(), &|text| show(Progress::Text(text)))?.is_break()
        {
            break;
        }
    }
    let reply =
        reader.finish().ok_or_else(|| Error::retryable("the model's stream ended early"))?;
    storable(reply)
}

/// Cuts text to its limit. A reply that was cut off keeps only text, so none of its calls can run.
fn storable(mut reply: Reply) -> Result<Reply, Error> {
    if reply.end != ReplyEnd::Complete {
        reply.blocks.retain(|block| matches!(block, Block::Text { .. }));
    }
    for block in &mut reply.blocks {
        match block {
            Block::Text { text } => *text = clip(text, limit::MESSAGE),
            Block::Call(call) => call.id = clip(&call.id, limit::NAME),
            Block::Opaque { .. } => {}
        }
    }
    if json_len(&reply) > limit::REPLY { Err(too_long(limit::REPLY)) } else { Ok(reply) }
}

fn too_long(limit: usize) -> Error {
    Error::permanent(format!("the model's reply is over the limit of {limit} bytes"))
}

pub fn refused() -> Error {
    Error::permanent("the model's provider refused to answer this request")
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
