//! The built-in way to ask a model: one call, with the tools that the run is offered and no others.

use naqsha_protocol::{
    api::runs::Usage,
    transcript::{Block, Entry, Reply, ReplyEnd},
};

use super::{AgentLoop, Failure, LoopExit, asking::Tried, tokens::Tokens};
use crate::halt::Reason;

impl AgentLoop<'_, '_> {
    pub(super) async fn ask_directly(&mut self) -> Result<Option<LoopExit>, Failure> {
        let context = self.context()?;
        if self.journal.enter(&context) {
            self.instructions = Default::default();
        }
        let tokens = Tokens::default();
        match self.try_model(&context, None, &tokens).await? {
            Tried::Replied(reply) => self.journal.push(Entry::Reply(reply)),
            Tried::TooLong(error) => return self.shorten(error).await,
            Tried::Again => {}
            Tried::Halted(reason) => self.keep_interrupted(tokens, reason),
            Tried::NotNow(exit) => return Ok(Some(exit)),
        }
        Ok(None)
    }

    /// Keeps what the model had written when the run was halted.
    pub(super) fn keep_interrupted(&mut self, tokens: Tokens, reason: Reason) {
        match reason {
            // The next attempt asks again.
            Reason::Drain => {}
            Reason::Stop | Reason::TimeLimit | Reason::FilledDisk { .. } => {
                self.journal.push(Entry::Reply(Reply {
                    blocks: vec![Block::Text { text: tokens.into_text() }],
                    end: ReplyEnd::Interrupted,
                    usage: Usage::default(),
                }))
            }
        }
    }
}
