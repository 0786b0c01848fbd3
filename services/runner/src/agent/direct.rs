//! The built-in way to ask a model: one call, with the tools that the run is offered and no others.

use naqsha_protocol::{
    api::runs::Usage,
    transcript::{Block, Entry, Reply, ReplyEnd},
};

use super::{AgentLoop, Failure, LoopExit, tokens::Tokens};
use crate::halt::Reason;

impl AgentLoop<'_, '_> {
    pub(super) async fn ask_directly(&mut self) -> Result<Option<LoopExit>, Failure> {
        let (name, client) = self.model()?;
        if self.journal.is_capped {
            let input = naqsha_model::tokens_in(&self.context()?, self.journal.entries());
            if let Some(exit) = self.afford(input, client.most_output()).await? {
                return Ok(Some(exit));
            }
        }
        let context = self.context()?;
        if self.journal.enter(&context) {
            self.instructions = Default::default();
        }
        let tokens = Tokens::default();
        let show = |progress: naqsha_model::Progress| tokens.take(progress);
        let space = Some(self.task.space_id);
        let reply = client.reply(name, space, &context, self.journal.entries(), &show);
        match tokens.relay(self.supervisor, self.halt.unless_raised(reply)).await {
            Ok(Err(error)) if error.is_overflow() && self.can_compact() => {
                return self.compact().await;
            }
            Ok(reply) => self.journal.push(Entry::Reply(reply?)),
            Err(reason) => self.keep_interrupted(tokens, reason),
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
