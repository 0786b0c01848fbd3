//! The node that carries a meeting's decisions to memory: `meeting.addDecisions`.

use std::sync::LazyLock;

use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use naqsha_protocol::{
    api::{
        facts::RecordMeeting,
        nodes::{AddDecisionsConfig, Decisions},
    },
    internal::memory::{DecisionsRecorded, NodeTry, RecordDecisions},
    limit,
    problem::Problem,
    text::{CUT_MARK, json_len},
};
use regex::Regex;
use serde_json::json;

use super::{
    changes::Message,
    nodes::{start_of, text},
    records::{NodeKey, NodeStatus},
    state::{Decided, State},
};

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ ?(?:[-*+•]|\d+[.)])\s+").expect("the pattern is valid"));

impl State {
    /// Takes in memory's answer, unless it has arrived before or is for an earlier try.
    pub fn decisions_recorded(&mut self, answer: &DecisionsRecorded) -> Decided<()> {
        let NodeTry { pipeline_run_id: pipeline_run, position, number, .. } = answer.node;
        let key = NodeKey { pipeline_run, position };
        let node = self.node(key)?;
        if node.tries != number || !node.output.is_null() || node.error.is_some() {
            return Ok(());
        }
        let status = match &answer.fact_ids {
            Ok(fact_ids) => {
                self.nodes.edit(key)?.output = json!({"fact_ids": fact_ids});
                NodeStatus::Done
            }
            Err(why) => self.fail_node(key, why)?,
        };
        self.follow_node(key, status)
    }

    pub(super) fn add_decisions(
        &mut self,
        key: NodeKey,
        config: AddDecisionsConfig,
    ) -> Decided<NodeStatus> {
        let run = self.pipeline_run(key.pipeline_run)?;
        let decisions = match config.decisions {
            Decisions::Each(decisions) => decisions,
            Decisions::Listed(list) if list.contains(CUT_MARK) => {
                let why = "holds a message that was too long and has been cut, so some are missing";
                return Err(Problem::invalid("decisions", why).into());
            }
            Decisions::Listed(list) => items(&list).ok_or_else(|| {
                Problem::invalid(
                    "decisions",
                    "is neither a JSON array of texts nor a Markdown list",
                )
            })?,
        };
        let meeting = RecordMeeting {
            meeting_id: text("meetingId", &config.meeting_id)?,
            title: text("title", start_of(&config.title))?,
            held_at: config.held_at.as_deref().map_or(Ok(run.started_at), time)?,
            decisions: decisions
                .iter()
                .map(|decision| text("decisions", decision))
                .collect::<Result<_, _>>()?,
        };
        if json_len(&meeting) > limit::PAGE {
            let why = format!("are longer than {} bytes", limit::PAGE);
            return Err(Problem::invalid("decisions", why).into());
        }
        let node = NodeTry {
            workspace_id: self.workspace_id,
            pipeline_run_id: run.id,
            position: key.position,
            number: self.node(key)?.tries,
        };
        let message = RecordDecisions { node, user_id: run.started_by, meeting };
        self.changes.messages.push(Message::RecordDecisions(message));
        Ok(NodeStatus::Waiting)
    }
}

fn time(text: &str) -> Result<DateTime<Utc>, Problem> {
    let day = |_| text.trim().parse().map(|day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc());
    let time = text.trim().parse().or_else(day);
    time.map_err(|_| Problem::invalid("heldAt", "must be like 2026-03-01 or 2026-03-01T09:30:00Z"))
}

/// Prose is refused, or "Nothing was decided" would become a decision.
fn items(list: &str) -> Option<Vec<String>> {
    let fenced = list.split("```").nth(1).map(|block| block.trim_start_matches("json"));
    if let Ok(items) = serde_json::from_str(fenced.unwrap_or(list)) {
        return Some(items);
    }
    let mut items: Vec<String> = Vec::new();
    for line in list.lines().filter(|line| !line.trim().is_empty()) {
        if let Some(marker) = MARKER.find(line) {
            items.push(line[marker.end()..].trim().to_owned());
        } else if let Some(last) = items.last_mut().filter(|_| line.starts_with([' ', '\t'])) {
            *last += &format!(" {}", line.trim());
        }
    }
    Some(items).filter(|items| !items.is_empty())
}

#[cfg(test)]
mod tests {
    use super::items;

    #[test]
    fn decisions_are_read_from_a_list_and_never_from_prose() {
        let two = Some(vec!["Ship on Friday".to_owned(), "Keep v1".to_owned()]);
        assert_eq!(items(r#"["Ship on Friday", "Keep v1"]"#), two);
        assert_eq!(items("Here:\n```json\n[\"Ship on Friday\", \"Keep v1\"]\n```"), two);
        assert_eq!(
            items("They decided:\r\n\r\n- Ship on\r\n  Friday\r\n2. Keep v1\r\nThat is all."),
            two
        );
        assert_eq!(items("[]"), Some(Vec::new()));
        assert_eq!(items("Nothing was decided."), None);
    }
}
