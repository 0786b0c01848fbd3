//! Keeping a long run or conversation inside the model's window.

use naqsha_model::{rendered, tokens_in};
use naqsha_protocol::{
    limit,
    text::clip,
    transcript::{Compaction, Context, Entry},
};

use super::Harness;
use crate::{attempt::Rest, failure::Failure};

const PROMPT: &str = include_str!("../../prompts/compaction.md");
/// How often the record is halved when the server finds it too long.
const HALVINGS: u32 = 4;
/// The most that is kept word for word.
const RECENT: usize = 32 * 1024;

impl Harness<'_, '_> {
    /// A quarter of the window is left for the reply, and for the error of our count.
    pub(super) fn is_nearly_full(&self) -> Result<bool, Failure> {
        let tokens = tokens_in(&self.context()?, self.journal.entries());
        Ok(tokens > self.attempt.runner.config.limits.context_tokens / 4 * 3 && self.can_compact())
    }

    /// False when there is nothing but the request itself, which is never cut.
    pub(super) fn can_compact(&self) -> bool {
        self.journal.entries().iter().any(|entry| matches!(entry, Entry::Reply(_)))
    }

    pub(super) async fn compact(&mut self) -> Result<Option<Rest>, Failure> {
        let (run, (name, client)) = (self.attempt.run, self.model()?);
        let window = self.attempt.runner.config.limits.context_tokens as usize;
        let entries = self.journal.entries();
        let before_prompt = entries
            .iter()
            .rposition(|entry| !matches!(entry, Entry::Prompt { .. } | Entry::Context { .. }));
        let record = rendered(&entries[..before_prompt.map_or(0, |at| at + 1)]);
        let context = Context { system: PROMPT.to_owned(), tools: Vec::new(), ..self.context()? };

        let mut halvings = 0;
        let (reply, room) = loop {
            let room = record.len().min(window * 2) >> halvings;
            let asked = [Entry::Prompt { run_id: run.lease.run_id, text: clip(&record, room) }];
            if let Some(rest) =
                self.afford(tokens_in(&context, &asked), client.most_output()).await?
            {
                return Ok(Some(rest));
            }
            match self
                .attempt
                .halt
                .unless_raised(client.reply(name, Some(run.space_id), &context, &asked, &|_| {}))
                .await
            {
                Err(reason) => return Ok(Some(Rest::Halted(reason))),
                Ok(Err(error)) if error.is_overflow() && halvings < HALVINGS => halvings += 1,
                Ok(reply) => break (reply?, room),
            }
        };
        let kept = record.ceil_char_boundary(record.len() - (room / 8).min(RECENT));
        self.journal.push(Entry::Spent { usage: reply.usage });
        self.journal.push(Entry::Compaction(Compaction {
            summary: clip(&reply.text(), limit::SUMMARY.min(window / 2)),
            recent: record[kept..].to_owned(),
            briefing: self.journal.briefing().cloned(),
            run_id: run.lease.run_id,
            prompt: run.prompt.clone(),
            tally: self.journal.standing.tally,
        }));
        Ok(None)
    }
}
