//! What a script answers, before it is put into a protocol.

use futures::{FutureExt, future::BoxFuture};
use serde::Deserialize;

#[derive(Default)]
#[must_use]
pub struct Answer {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) end: End,
    pub(crate) usage: Usage,
}

/// The tokens that a reply reports.
#[derive(Clone, Copy, Deserialize)]
pub struct Usage {
    pub uncached: u64,
    pub cached: u64,
    pub output: u64,
}

impl Default for Usage {
    fn default() -> Self {
        Self { uncached: 70, cached: 30, output: 10 }
    }
}

pub(crate) enum Piece {
    Text(String),
    Thinking { thought: String, signature: String },
    Call { tool: String, arguments: String },
    Wait(BoxFuture<'static, ()>),
}

#[derive(Default)]
pub(crate) enum End {
    #[default]
    Complete,
    OutOfTokens,
    /// Chat Completions ends with this `finish_reason`, and reports no usage.
    FinishReason(String),
    /// The rest is not known yet. If nothing has been said so far, even the status waits for it.
    Later(BoxFuture<'static, Answer>),
    Error,
    Disconnect,
    /// The response is not a stream, but an error with this status, these headers and this message.
    Refusal(u16, Vec<(&'static str, &'static str)>, String),
    /// The response's body is exactly these chunks.
    Raw(Vec<Vec<u8>>),
}

impl Answer {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn refusal(status: u16, headers: &[(&'static str, &'static str)]) -> Self {
        Self::new().ending(End::Refusal(status, headers.to_vec(), "the script says no".into()))
    }

    pub fn refusal_saying(status: u16, message: &str) -> Self {
        Self::new().ending(End::Refusal(status, Vec::new(), message.to_owned()))
    }

    pub fn raw(chunks: Vec<Vec<u8>>) -> Self {
        Self::new().ending(End::Raw(chunks))
    }

    pub fn say(self, text: impl Into<String>) -> Self {
        self.then(Piece::Text(text.into()))
    }

    /// Adds a block of thinking. Chat Completions does not carry it.
    pub fn think(self, thought: &str, signature: &str) -> Self {
        self.then(Piece::Thinking { thought: thought.into(), signature: signature.into() })
    }

    pub fn call(self, tool: &str, arguments: impl ToString) -> Self {
        self.then(Piece::Call { tool: tool.into(), arguments: arguments.to_string() })
    }

    /// Stays silent until `event` has happened.
    pub fn wait(self, event: impl Future<Output = ()> + Send + 'static) -> Self {
        self.then(Piece::Wait(event.boxed()))
    }

    pub fn out_of_tokens(self) -> Self {
        self.ending(End::OutOfTokens)
    }

    /// Ends with an error event, after a status of 200.
    pub fn break_off(self) -> Self {
        self.ending(End::Error)
    }

    /// Ends without the protocol's last events.
    pub fn disconnect(self) -> Self {
        self.ending(End::Disconnect)
    }

    pub(crate) fn ending(self, end: End) -> Self {
        Self { end, ..self }
    }

    fn then(mut self, piece: Piece) -> Self {
        self.pieces.push(piece);
        self
    }
}
