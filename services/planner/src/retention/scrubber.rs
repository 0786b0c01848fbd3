//! Taking one fact's text out of stored JSON, however that has quoted, escaped or cut it.

use naqsha_protocol::{
    id::FactId,
    text::{CUT_MARK, to_json},
    transcript::{Call, Entry},
};
use serde_json::{Value, json};

const GONE: &str = "[deleted from memory]";
/// A shorter text is as likely to be an everyday phrase, so it is removed only where it is known to be the fact.
const DISTINCTIVE: usize = 12;
/// The bytes of a text by which Postgres picks the rows that are worth a look.
const CLUE: usize = 24;
/// The fields that hold what somebody wrote. The others are ids and words that programs read.
const PROSE: [&str; 16] = [
    "text",
    "output",
    "arguments",
    "json",
    "summary",
    "recent",
    "unread",
    "prompt",
    "briefing",
    "task",
    "content",
    "error",
    "reason",
    "goal",
    "question",
    "title",
];
const WRITING_TOOLS: [&str; 3] = ["propose_fact", "supersede_fact", "remember"];

pub struct Scrubber {
    id: FactId,
    /// How the fact's line starts in a result of a memory tool.
    line_start: String,
    /// Each content that the fact is known to have had.
    texts: Vec<String>,
}

impl Scrubber {
    pub fn new(id: FactId, content: String) -> Self {
        Self { id, line_start: format!(r#"{{"id":"{id}""#), texts: vec![content] }
    }

    /// Any stored JSON that holds the fact holds one of these.
    pub fn clues(&self) -> Vec<String> {
        let mut clues = Vec::from_iter(WRITING_TOOLS.map(|tool| to_json(&tool)));
        clues.push(self.id.to_string());
        for text in self.texts.iter().filter(|text| text.len() >= DISTINCTIVE) {
            let unescaped = text.split(|c: char| c.is_control() || "\"\\<".contains(c));
            let longest = unescaped.clone().map(str::len).max().unwrap_or(0).min(DISTINCTIVE);
            let mut pieces = unescaped.filter(|piece| piece.len() >= longest);
            let first = pieces.next().unwrap_or_default();
            let last = pieces.next_back().unwrap_or(first);
            clues.push(first[..first.ceil_char_boundary(CLUE)].to_owned());
            clues
                .push(last[last.floor_char_boundary(last.len().saturating_sub(CLUE))..].to_owned());
        }
        clues
    }

    /// Finds what the fact said when it was written or shown, which a person may have edited since. The
    /// entries must be in order. Says whether any of that is new.
    pub fn learn_from(&mut self, entries: &[Entry]) -> bool {
        let (mut calls, mut said) = (Vec::<&Call>::new(), Vec::new());
        let receipts = ["Stored as", "reinforced:", "superseded by"]
            .map(|words| format!("{words} {}", self.id));
        for entry in entries {
            let text = match entry {
                Entry::Reply(reply) => {
                    calls =
                        reply.calls().filter(|call| WRITING_TOOLS.contains(&&*call.name)).collect();
                    continue;
                }
                Entry::CallResult(result) => {
                    let call = calls.iter().find(|call| call.id == result.call_id);
                    let has_written =
                        receipts.iter().any(|receipt| result.output.contains(receipt));
                    said.extend(call.filter(|_| has_written).map(|call| &*call.arguments));
                    &result.output
                }
                Entry::Facts(facts) => &facts.text,
                _ => continue,
            };
            said.extend(text.lines().filter(|line| line.starts_with(&self.line_start)));
        }
        let known = self.texts.len();
        for fact in said.into_iter().filter_map(|json| serde_json::from_str::<Value>(json).ok()) {
            let content = fact["content"].as_str().map(str::to_owned);
            self.texts.extend(content.filter(|content| !self.texts.contains(content)));
        }
        self.texts.len() > known
    }

    /// A stored event or entry without the fact. None if it does not hold it.
    pub fn in_record(&self, json: &str) -> Option<String> {
        self.in_json(json, false)
    }

    pub fn in_text(&self, text: &str) -> Option<String> {
        if text.starts_with('{')
            && let Some(scrubbed) = self.in_json(text, true)
        {
            return Some(scrubbed);
        }
        let lines = text.split('\n').map(|line| match line.starts_with(&self.line_start) {
            true => to_json(&json!({"id": self.id, "deleted": true})),
            false => line.to_owned(),
        });
        let mut scrubbed = Vec::from_iter(lines).join("\n");
        for raw in self.texts.iter().filter(|text| text.len() >= DISTINCTIVE) {
            let quoted = to_json(raw);
            let escaped = &quoted[1..quoted.len() - 1];
            for form in [&escaped.replace("</", "<\\/"), escaped, raw] {
                scrubbed = without_cut_ends(&scrubbed.replace(form, GONE), form);
            }
        }
        (scrubbed != text).then_some(scrubbed)
    }

    fn in_json(&self, json: &str, is_prose: bool) -> Option<String> {
        let mut value = serde_json::from_str(json).ok()?;
        self.walk(&mut value, is_prose).then(|| to_json(&value))
    }

    /// Says whether it has changed anything.
    fn walk(&self, value: &mut Value, is_prose: bool) -> bool {
        let mut has_changed = false;
        match value {
            Value::String(text) if is_prose => {
                has_changed = self.in_text(text).map(|scrubbed| *text = scrubbed).is_some();
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| has_changed |= self.walk(item, is_prose))
            }
            Value::Object(fields) => {
                let content = fields.get("content").and_then(Value::as_str).map(str::trim);
                if !fields.contains_key("path")
                    && self.texts.iter().any(|text| content == Some(text.trim()))
                {
                    let texts = fields
                        .iter_mut()
                        .filter(|(name, _)| ["content", "topic"].contains(&name.as_str()));
                    texts.for_each(|(_, field)| *field = GONE.into());
                    has_changed = true;
                }
                for (name, field) in fields {
                    let is_prose = (is_prose || PROSE.contains(&name.as_str())) && name != "status";
                    has_changed |= self.walk(field, is_prose);
                }
            }
            _ => {}
        }
        has_changed
    }
}

/// Removes the start of `form` from before each cut in `text`, and its end from after it.
fn without_cut_ends(text: &str, form: &str) -> String {
    let Some((before, rest)) = text.split_once(CUT_MARK) else { return text.to_owned() };
    let Some((mark, after)) = rest.split_once('\n') else { return text.to_owned() };
    let lengths = || (DISTINCTIVE..form.len()).rev();
    let before =
        lengths().find_map(|length| before.strip_suffix(form.get(..length)?)).unwrap_or(before);
    let after = lengths()
        .find_map(|length| after.strip_prefix(form.get(form.len() - length..)?))
        .unwrap_or(after);
    format!("{before}{CUT_MARK}{mark}\n{}", without_cut_ends(after, form))
}

#[cfg(test)]
mod tests {
    use naqsha_protocol::text::clip;

    use super::*;

    const FACT: &str =
        "The vault's \"wombat\" door\nopens from <b>inside</b> only, says the wombat keeper";

    /// The record without the fact, which the clues must have led to.
    #[track_caller]
    fn scrubbed(content: &str, record: &Value) -> Option<String> {
        let (scrubber, stored) =
            (Scrubber::new(FactId::generate(), content.to_owned()), to_json(record));
        let scrubbed = scrubber.in_record(&stored)?;
        assert!(scrubber.clues().iter().any(|clue| stored.contains(clue)), "{stored}");
        Some(scrubbed)
    }

    #[test]
    fn the_text_goes_however_it_was_quoted() {
        let arguments = to_json(&json!({"topic": "wombat", "content": FACT}));
        for record in [
            json!({"type": "agent_message", "text": format!("I recall: {FACT}.")}),
            json!({"type": "tool_result", "output": format!("<a>\n{}", to_json(&FACT).replace("</", "<\\/"))}),
            json!({"blocks": [{"name": "propose_fact", "arguments": arguments.replace('w', "\\u0077")}]}),
        ] {
            let left = scrubbed(FACT, &record).unwrap();
            assert!(!left.contains("ombat") && left.contains(GONE), "{left}");
        }
    }

    #[test]
    fn both_ends_of_a_text_that_was_cut_go() {
        let long = String::from_iter((0..100).map(|n| format!("wombat {n}, ")));
        let left =
            scrubbed(&long, &json!({"output": clip(&format!("Start {long} end"), 300)})).unwrap();
        assert!(
            !left.contains("wombat") && left.contains("Start") && left.contains("end"),
            "{left}"
        );
    }

    #[test]
    fn a_short_text_goes_only_where_it_is_the_fact() {
        let call =
            |tool: &str, arguments: Value| json!({"tool": tool, "arguments": to_json(&arguments)});
        assert!(scrubbed("yes", &call("propose_fact", json!({"content": "yes"}))).is_some());
        assert_eq!(
            scrubbed("yes", &call("write_file", json!({"path": "a", "content": "yes"}))),
            None
        );
        assert_eq!(scrubbed("yes", &json!({"text": "yes"})), None);
    }

    #[test]
    fn words_that_programs_read_are_left_alone() {
        assert_eq!(scrubbed("approval_settled", &json!({"type": "approval_settled"})), None);
    }
}
