//! What must hold before a run may end: the model has really finished, its work can be delivered, and its
//! checks pass. What does not hold goes back to the model, a few times.

use std::sync::LazyLock;

use naqsha_protocol::{mode::Mode, tool::Tool, transcript::Entry};
use regex::Regex;

use super::{AgentLoop, Failure, LoopExit, prompt};
use crate::checkouts::{Checkout, Finding};

/// A run fails at the objection after this many.
const MAX_OBJECTIONS: u32 = 4;
const EMPTY_REPLY: &str = "Your reply was empty, so the run has not ended. Go on with the work, or, if it is \
    done, say what you did.";
const CALL_AS_TEXT: &str = "Your reply has a tool call written as text, so nothing was run and the run has not \
    ended. Make it as a real call, or, if the work is done, say so without it.";
const FINDINGS: &str = "Your work cannot be delivered as it is:";
const REMEDIES: &str = "Put that right, and then end again. If a finding is mistaken, call `ask_to_deliver`, \
    which asks a person. If you cannot resolve a conflict, call `report_blocked`.";

/// How models and their servers spell a call that was not parsed, with one of our tools' names in it.
static CALL_IN_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    let name =
        format!("(?:{})", Vec::from_iter(Tool::ALL.iter().map(|tool| tool.name())).join("|"));
    let spellings = [
        format!(
            r"(?:^|[^`])(?:<[|｜]?(?:\w+:)?(?:tool.?call|tool_use|function|invoke|python_tag)|\[TOOL_CALLS\]|to=functions\.)(?s:.){{0,200}}?{name}"
        ),
        format!(
            r#""(?:name|tool)"\s*:\s*"{name}"\s*,\s*"(?:arguments|parameters|input|args)"\s*:"#
        ),
        format!(r"(?m)^\s*\[?{name}\(\w+\s*="),
        format!(r"(?m)^\s*<{name}>"),
    ];
    Regex::new(&spellings.join("|")).expect("the patterns are valid")
});

impl AgentLoop<'_, '_> {
    /// Called when the model has nothing more to do. Returns None if the run must go on.
    pub(super) async fn finish(&mut self) -> Result<Option<LoopExit>, Failure> {
        let tally = self.journal.state.tally;
        if let Some(fault) = self.fault_in_last_reply() {
            return self.object(fault.to_owned(), Failure::NoAnswer);
        } else if self.task.is_conversation && !tally.reminded && self.journal.owes_plan().await? {
            self.journal.push(Entry::Reminder { text: prompt::REMINDER.to_owned() });
            return Ok(None);
        } else if tally.has_unsaved_edits {
            return Err(Failure::unsaved(self.checkouts.unsaved()));
        }
        // In another mode the agent could mend nothing, and no check can run.
        if self.journal.tool_set.mode != Mode::Agent {
            return Ok(Some(LoopExit::Done(self.summary())));
        }
        if self.journal.state.passed_checks.is_empty() {
            let mut findings = self.checkouts.findings().await?;
            findings.retain(|finding| !finding.is_for_the_runner_to_ask());
            if !findings.is_empty() {
                let text = format!("{FINDINGS}\n{}\n\n{REMEDIES}", Finding::listed(&findings));
                return self
                    .object(self.checkouts.mask().text(text), Failure::of_findings(&findings));
            }
        }
        let has_work = self.checkouts.all().iter().any(Checkout::has_work);
        let goes_on = (has_work || self.task.is_always_checked) && self.open_next_check().await?;
        let goes_on = goes_on || self.open_delivery_request().await?;
        Ok((!goes_on).then(|| LoopExit::Done(self.summary())))
    }

    fn fault_in_last_reply(&self) -> Option<&'static str> {
        let (state, task) = (&self.journal.state, self.task);
        // A person may have asked what a call looks like, so in a conversation this is said only once.
        let may_be_meant = task.is_conversation && state.tally.objections > 0;
        match state.closing_words.trim() {
            _ if !task.has_model => None,
            "" => Some(EMPTY_REPLY),
            words if !may_be_meant && CALL_IN_TEXT.is_match(words) => Some(CALL_AS_TEXT),
            _ => None,
        }
    }

    fn object(&mut self, text: String, failure: Failure) -> Result<Option<LoopExit>, Failure> {
        if !self.task.has_model || self.journal.state.tally.objections >= MAX_OBJECTIONS {
            return Err(failure);
        }
        self.journal.push(Entry::Objection { text });
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::CALL_IN_TEXT;

    #[test]
    fn a_call_is_known_in_each_common_spelling() {
        for text in [
            "Next.\n<tool_call>\n{\"name\": \"write_file\", \"arguments\": {}}\n</tool_call>",
            "<function=bash>\n<parameter=command>ls</parameter>",
            "<function_calls>\n<invoke name=\"edit_file\">",
            "[TOOL_CALLS]read_file[ARGS]{}",
            "<|python_tag|>{\"name\": \"bash\"}",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>grep",
            "commentary to=functions.bash json",
            "```json\n{\"name\": \"bash\", \"parameters\": {}}\n```",
            "[write_file(path=\"a\")]",
            "<write_file>\n<path>a</path>",
        ] {
            assert!(CALL_IN_TEXT.is_match(text), "{text}");
        }
    }

    #[test]
    fn a_summary_may_speak_of_tools() {
        for text in
            ["I ran bash and grep.", "The parser now reads `<tool_call>` tags, such as for bash."]
        {
            assert!(!CALL_IN_TEXT.is_match(text), "{text}");
        }
    }
}
