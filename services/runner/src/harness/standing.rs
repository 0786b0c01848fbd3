//! Where the latest run of a transcript stands, and what it must do next.

use naqsha_protocol::{
    id::RunId,
    tool::{Effect, Tool},
    transcript::{Call, Entry, NumberedCall, ReplyEnd},
};

#[derive(Default)]
pub struct Standing {
    pub run: Option<RunId>,
    pub model_calls: u32,
    pub reminded: bool,
    /// The last text that the model wrote.
    pub last_words: Option<String>,
    calls: i32,
    pub open: Vec<Open>,
    pub submitted: bool,
    /// How the last entry ended, if it is a reply with no calls.
    closing: Option<ReplyEnd>,
}

/// A call that has no result yet.
pub struct Open {
    pub call: NumberedCall,
    pub started: bool,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    AskModel,
    Call(NumberedCall),
    /// A call was started, and its runner was lost. It must not run again.
    Recover(Call),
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
            Entry::Spent { .. } => self.model_calls += 1,
            Entry::Reply(reply) => {
                self.model_calls += u32::from(reply.end != ReplyEnd::Continued);
                reply.calls().for_each(|call| self.add(call));
                self.closing = self.open.is_empty().then_some(reply.end);
                let words = Some(reply.text()).filter(|text| !text.trim().is_empty());
                self.last_words = words.or(self.last_words.take());
            }
            Entry::CallStarted { call_id } => {
                self.place_of(call_id).into_iter().for_each(|at| self.open[at].started = true)
            }
            Entry::CallResult(result) => {
                let answered = self.place_of(&result.call_id).map(|at| self.open.remove(at));
                let tool = answered.and_then(|open| Tool::named(&open.call.call.name));
                self.submitted |=
                    tool.map(Tool::effect) == Some(Effect::Propose) && !result.is_error;
            }
        }
    }

    pub fn next(&self) -> Next {
        match (self.open.first(), self.closing) {
            _ if self.submitted => Next::Submitted,
            (Some(Open { call, started: true }), _) => Next::Recover(call.call.clone()),
            (Some(Open { call, started: false }), _) => Next::Call(call.clone()),
            (None, Some(ReplyEnd::Complete)) => Next::Finish,
            (None, Some(ReplyEnd::CutOff)) => Next::Fail,
            (None, Some(ReplyEnd::Interrupted | ReplyEnd::Continued) | None) => Next::AskModel,
        }
    }

    pub fn find(&self, call_id: &str) -> Option<&Open> {
        self.place_of(call_id).map(|at| &self.open[at])
    }

    fn place_of(&self, call_id: &str) -> Option<usize> {
        self.open.iter().position(|open| open.call.call.id == call_id)
    }

    fn add(&mut self, call: &Call) {
        let call = NumberedCall { number: self.calls, call: call.clone() };
        self.open.push(Open { call, started: false });
        self.calls += 1;
    }
}
