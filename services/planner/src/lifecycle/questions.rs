//! What a run may ask of people, and what it hears back.

use naqsha_protocol::{
    api::approvals::{ApprovalState, Matter},
    limit,
    question::Question,
    text::{json_len, to_json},
    tool::Output,
};
use serde_json::json;

use super::{
    records::{Request, Run},
    rulings::CallRuling,
    state::{Decided, State},
};

const WITHDRAWN: &str = "Unanswered, and nothing was done: a person sent a new message instead. \
    End your turn now, and you will get it.";

impl State {
    pub(super) fn rule_on_questions(
        &self,
        run: &Run,
        questions: Vec<Question>,
    ) -> Decided<CallRuling> {
        let waits = self.waits(run.id)?;
        let asked = waits.iter().map(|wait| match &wait.matter {
            Matter::Question { questions } => questions.len(),
            _ => 0,
        });
        let left = limit::QUESTIONS.saturating_sub(asked.sum());
        let fault = if questions.is_empty() {
            Some("`questions` must hold at least one question".to_owned())
        } else if json_len(&questions) > limit::MESSAGE {
            Some(format!("the questions are longer than {} bytes", limit::MESSAGE))
        } else if questions.len() > left {
            let most = limit::QUESTIONS;
            Some(format!("a run may ask {most} questions in all, and this one has {left} left"))
        } else {
            questions.iter().find_map(Question::fault)
        };
        Ok(match fault {
            Some(why) => CallRuling::refused(format!("Nothing was asked: {why}.")),
            None => CallRuling::Ask(Matter::Question { questions }),
        })
    }
}

impl Request {
    /// What the agent hears of a wait that has closed without letting its call run.
    pub(super) fn told(&self) -> Output {
        let because = |reason: &Option<String>| {
            reason.as_ref().map(|reason| format!(" Their reason: {reason}")).unwrap_or_default()
        };
        match (&self.matter, &self.state) {
            (Matter::Question { questions }, ApprovalState::Answered { answers, .. }) => {
                let pairs = questions.iter().zip(answers).map(|(asked, answer)| {
                    json!({"question": asked.question, "selected": answer.chosen(), "text": answer.text})
                });
                Ok(to_json(&Vec::from_iter(pairs)))
            }
            (_, ApprovalState::Withdrawn) => Err(WITHDRAWN.to_owned()),
            (Matter::Question { .. }, ApprovalState::Rejected { reason, .. }) => {
                Err(format!("This is unanswered: a person declined to answer.{}", because(reason)))
            }
            (Matter::Question { .. }, _) => Err("This is unanswered: nobody answered in time. \
                Take the likeliest reading, and say which you took."
                .to_owned()),
            (_, ApprovalState::Rejected { reason, .. }) => {
                Err(format!("Denied by a person, and nothing was done.{}", because(reason)))
            }
            (_, _) => {
                Err("Denied, because nobody approved it in time. Nothing was done.".to_owned())
            }
        }
    }
}
