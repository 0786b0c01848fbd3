//! What a run may ask of people, and what it hears back.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::approvals::{ApprovalState, Matter},
    limit,
    question::Question,
    text::{json_len, to_json},
    tool::Output,
};
use serde_json::json;

use super::{LeasedRun, gate::Need};
use crate::requests;

const WITHDRAWN: &str = "Unanswered, and nothing was done: a person sent a new message instead. \
    End your turn now, and you will get it.";

pub(super) async fn need(
    commit: &mut Commit,
    held: &LeasedRun,
    questions: Vec<Question>,
) -> Result<Need> {
    let count = |matter: &Matter| match matter {
        Matter::Question { questions } => questions.len(),
        Matter::Plan { .. }
        | Matter::PlanExit { .. }
        | Matter::ToolCall { .. }
        | Matter::Unknown(_) => 0,
    };
    let waits = requests::store::waits(commit, held.run.id).await?;
    let left = limit::QUESTIONS - waits.iter().map(|wait| count(&wait.matter.0)).sum::<usize>();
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
        Some(why) => Need::refused(format!("Nothing was asked: {why}.")),
        None => Need::Person(Matter::Question { questions }),
    })
}

/// What the agent hears of a wait that has closed without letting its call run.
pub(super) fn told(matter: &Matter, state: ApprovalState) -> Output {
    let because = |reason: Option<String>| {
        reason.map(|it| format!(" Their reason: {it}")).unwrap_or_default()
    };
    match (matter, state) {
        (Matter::Question { questions }, ApprovalState::Answered { answers, .. }) => {
            let pairs = questions.iter().zip(&answers).map(|(asked, answer)| {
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
        (_, _) => Err("Denied, because nobody approved it in time. Nothing was done.".to_owned()),
    }
}
