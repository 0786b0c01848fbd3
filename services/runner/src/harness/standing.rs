//! Where the latest run of a transcript stands, and what it must do next.

use std::collections::VecDeque;

use naqsha_protocol::{
    id::RunId,
    tool::{Effect, Tool},
    transcript::{Call, Entry, ReplyEnd},
};

#[derive(Default)]
pub struct Standing {
    pub run: Option<RunId>,
    pub replies: u32,
    pub reminded: bool,
    /// The last text that the model wrote.
    pub last_words: Option<String>,
    unanswered: VecDeque<Call>,
    /// The first of those has been recorded as started.
    pub started: bool,
    submitted: bool,
    /// How the last entry ended, if it is a reply with no calls.
    closing: Option<ReplyEnd>,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    AskModel,
    Call(Call),
    /// A call was started, and its runner was lost. It must not run again.
    Recover,
    /// The model has nothing more to do.
    Finish,
    /// A plan was accepted, which ends the run.
    Submitted,
    /// The model's reply was cut off.
    Fail,
}

impl Standing {
    pub fn hear(&mut self, entry: &Entry) {
        match entry {
            Entry::Context(_) | Entry::Briefing { .. } => {}
            Entry::Prompt { run_id, .. } => *self = Self { run: Some(*run_id), ..Self::default() },
            Entry::Reminder { .. } => (self.reminded, self.closing) = (true, None),
            Entry::Reply(reply) => {
                self.replies += 1;
                self.unanswered = reply.calls().cloned().collect();
                self.closing = self.unanswered.is_empty().then_some(reply.end);
                let words = Some(reply.text()).filter(|text| !text.trim().is_empty());
                self.last_words = words.or(self.last_words.take());
            }
            Entry::CallStarted => self.started = true,
            Entry::CallResult(result) => {
                let tool = self.unanswered.pop_front().and_then(|call| Tool::named(&call.name));
                self.submitted |=
                    tool.map(Tool::effect) == Some(Effect::Propose) && !result.is_error;
                self.started = false;
            }
        }
    }

    pub fn next(&self) -> Next {
        match (self.unanswered.front(), self.closing) {
            _ if self.submitted => Next::Submitted,
            (Some(_), _) if self.started => Next::Recover,
            (Some(call), _) => Next::Call(call.clone()),
            (None, Some(ReplyEnd::Complete)) => Next::Finish,
            (None, Some(ReplyEnd::CutOff)) => Next::Fail,
            (None, Some(ReplyEnd::Interrupted) | None) => Next::AskModel,
        }
    }

    pub fn open_call_id(&self) -> Option<&str> {
        self.unanswered.front().map(|call| call.id.as_str())
    }
}
