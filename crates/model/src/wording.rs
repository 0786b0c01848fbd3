//! The words in which a model reads the entries that are not its own or a person's.

use naqsha_protocol::{
    limit,
    text::clip,
    tool::Tool,
    transcript::{Call, CallResult, Compaction, DELIVER},
};

pub fn briefing(text: &str) -> String {
    format!("<plans of this conversation>\n{text}\n</plans>")
}

pub fn recap(Compaction { summary, recent, unread, skills, .. }: &Compaction) -> String {
    let skill = |(path, text): &(String, String)| {
        format!("<a skill that you have read, from {path}>\n{text}\n</skill>\n\n")
    };
    let skills = String::from_iter(skills.iter().map(skill));
    let unread = match unread.is_empty() {
        true => String::new(),
        false => {
            format!("<what has come since, which you have yet to read>\n{unread}\n</what>\n\n")
        }
    };
    format!(
        "The work so far no longer fits, so here are notes on it, and then its very end.\n\n\
         <notes>\n{summary}\n</notes>\n\n<end of the record>\n{recent}\n</end>\n\n{skills}{unread}\
         The request that you are working on follows. Do not redo what is done."
    )
}

/// A person's message to a run, as its model reads it.
pub fn steer(text: &str) -> String {
    format!(
        "[A person who follows your work has sent this. Take it into account from now on.]\n{text}"
    )
}

pub fn failed_check(call: &Call, result: &CallResult) -> String {
    if call.name == DELIVER {
        return format!("You are not done. {}", result.output);
    }
    format!(
        "You are not done: the check {} failed. Fix the cause and not the check, or call \
         `report_blocked`. Then end with your whole summary again. Its output:\n\n{}",
        call.arguments, result.output
    )
}

/// Describes an old call as text. The arguments and results of memory tools are left out, because
/// the reader may be another agent, with other grants and no right to this one's notes.
pub fn as_text(call: &Call, result: &CallResult, shown: usize) -> String {
    if Tool::named(&call.name).is_some_and(Tool::is_in_memory) {
        let verdict = if result.is_error { "failed" } else { "succeeded" };
        return format!(
            "[Earlier, you called {}, which {verdict}. That is no longer shown.]",
            call.name
        );
    }
    let (arguments, output) = (clip(&call.arguments, limit::PREVIEW), clip(&result.output, shown));
    let verdict = if result.is_error { "It failed" } else { "It gave" };
    format!("[Earlier, you called {} with {arguments}. {verdict}:\n{output}]", call.name)
}
