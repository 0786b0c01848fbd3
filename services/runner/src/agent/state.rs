//! Where the latest run of a transcript stands, and what it must do next.

use naqsha_protocol::{
    id::RunId,
    tool::{Action, Tool},
    transcript::{Billing, Call, CallResult, DELIVER, Entry, NumberedCall, ReplyEnd, Tally},
};

use super::repeats::Repeats;

#[derive(Default)]
pub struct TranscriptState {
    pub run: Option<RunId>,
    pub tally: Tally,
    /// The arguments of the checks that have passed since the model last replied.
    pub passed_checks: Vec<String>,
    /// The last text that the model wrote.
    pub last_words: Option<String>,
    /// The text of its last reply, if that had no call.
    pub closing_words: String,
    pub open: Vec<Open>,
    pub submitted: bool,
    pub blocked: Option<String>,
    refused: Option<String>,
    /// The latest replies that were cut off in a row, and the latest calls that failed at a cost.
    pub cut_off_replies: u32,
    pub broken_calls: u32,
    pub repeats: Repeats,
    /// How the last entry ended, if it is a reply with no calls.
    closing: Option<ReplyEnd>,
    is_mid_reply: bool,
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
    /// The agent has given up, for this reason.
    Blocked(String),
    /// The provider has refused to answer, in these words.
    Refused(String),
    /// The model's reply was cut off.
    CutOff,
}

impl TranscriptState {
    /// Updates the state with the next entry of the transcript.
    pub fn hear(&mut self, entry: &Entry) {
        match entry {
            Entry::Context { .. }
            | Entry::Briefing { .. }
            | Entry::Facts(_)
            | Entry::Attachments { .. }
            | Entry::Image(_)
            | Entry::ToolsFound { .. }
            | Entry::Notice { .. }
            | Entry::Note { .. } => {}
            Entry::Compaction(compaction) => {
                *self = Self {
                    run: Some(compaction.run_id),
                    tally: compaction.tally,
                    ..Self::default()
                }
            }
            Entry::Check(call) => self.add(call, true),
            Entry::Steer { number, .. } => {
                (self.tally.steers, self.closing, self.blocked) = (number + 1, None, None);
                self.repeats = Repeats::default();
            }
            Entry::Prompt { run_id, .. } => *self = Self { run: Some(*run_id), ..Self::default() },
            Entry::Reminder { .. } => (self.tally.reminded, self.closing) = (true, None),
            Entry::Objection { .. } => {
                (self.tally.objections, self.closing) = (self.tally.objections + 1, None)
            }
            Entry::Rebased { .. } => {
                (self.tally.rebases, self.passed_checks) = (self.tally.rebases + 1, Vec::new())
            }
            Entry::Nudge { .. } => self.closing = None,
            Entry::Refused { text } => self.refused = Some(text.clone()),
            Entry::Spent { billing: Billing::Exact | Billing::Unreported, .. } => {
                (self.tally.model_calls, self.broken_calls) = (self.tally.model_calls + 1, 0)
            }
            Entry::Spent { billing: Billing::Unknown, .. } => self.broken_calls += 1,
            Entry::Reply(reply) => {
                if reply.end != ReplyEnd::Continued {
                    self.broken_calls = 0;
                }
                match reply.end {
                    ReplyEnd::CutOff => self.cut_off_replies += 1,
                    ReplyEnd::Complete => self.cut_off_replies = 0,
                    ReplyEnd::Interrupted | ReplyEnd::Continued => {}
                }
                self.tally.model_calls += u32::from(reply.end != ReplyEnd::Continued);
                reply.calls().for_each(|call| self.add(call, false));
                self.passed_checks.clear();
                // An adapter's reply comes in pieces.
                if !std::mem::replace(&mut self.is_mid_reply, reply.end == ReplyEnd::Continued) {
                    self.closing_words.clear();
                }
                match reply.calls().next() {
                    Some(_) => self.closing_words.clear(),
                    None => self.closing_words += &reply.text(),
                }
                self.closing = self.open.is_empty().then_some(reply.end);
                let words = Some(reply.text()).filter(|text| !text.trim().is_empty());
                self.last_words = words.or(self.last_words.take());
            }
            Entry::CallStarted { call_id } => {
                if let Some(open) = self.index_of(call_id).map(|at| &mut self.open[at]) {
                    open.started = true;
                    self.tally.has_run_commands |= open.call.call.name == Tool::Bash.name();
                }
            }
            Entry::CallResult(result) => {
                if let Some(answered) =
                    self.index_of(&result.call_id).map(|at| self.open.remove(at))
                {
                    if answered.started || result.is_unsaved {
                        self.tally.has_unsaved_edits = result.is_unsaved;
                    }
                    self.hear_result(&answered.call, result);
                    if !answered.call.by_runner {
                        self.repeats.hear(&answered.call.call, result, self.open.is_empty());
                    }
                }
            }
        }
    }

    fn hear_result(
        &mut self,
        NumberedCall { call, by_runner, .. }: &NumberedCall,
        result: &CallResult,
    ) {
        match (Tool::named(&call.name), result.is_error) {
            (_, false) if *by_runner => {
                self.passed_checks.extend((call.name != DELIVER).then(|| call.arguments.clone()))
            }
            (_, true) if *by_runner => {
                (self.tally.failed_checks, self.closing) = (self.tally.failed_checks + 1, None)
            }
            (Some(Tool::SubmitPlan), false) => self.submitted = true,
            (Some(tool @ Tool::ReportBlocked), false) => {
                if let Ok(Action::ReportBlocked(report)) = tool.action(&call.arguments) {
                    self.blocked = Some(report.reason.to_string());
                }
            }
            _ => {}
        }
    }

    pub fn next(&self) -> Next {
        match (self.open.first(), self.closing) {
            _ if self.submitted => Next::Submitted,
            _ if let Some(reason) = &self.blocked => Next::Blocked(reason.clone()),
            _ if let Some(words) = &self.refused => Next::Refused(words.clone()),
            (Some(Open { call, started: true }), _) => Next::Recover(call.call.clone()),
            (Some(Open { call, started: false }), _) => Next::Call(call.clone()),
            (None, Some(ReplyEnd::Complete)) => Next::Finish,
            (None, Some(ReplyEnd::CutOff)) => Next::CutOff,
            (None, Some(ReplyEnd::Interrupted | ReplyEnd::Continued) | None) => Next::AskModel,
        }
    }

    pub fn find(&self, call_id: &str) -> Option<&Open> {
        self.index_of(call_id).map(|at| &self.open[at])
    }

    fn index_of(&self, call_id: &str) -> Option<usize> {
        self.open.iter().position(|open| open.call.call.id == call_id)
    }

    fn add(&mut self, call: &Call, by_runner: bool) {
        let call = NumberedCall { number: self.tally.tool_calls, call: call.clone(), by_runner };
        self.open.push(Open { call, started: false });
        self.tally.tool_calls += 1;
    }
}
