//! The one gate. Every call of a model passes here before anything is done about it, so none starts
//! after a change of mode or a stop has been answered.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        guardrails::Verdict,
    },
    attempt::{Batch, Gate, Gated, Passage},
    limit,
    mode::Mode,
    question::Question,
    text::to_json,
    tool::{Action, Effect, Output, Tool},
    transcript::{Entry, NumberedCall},
};
use serde_json::json;

use super::{Held, planning};
use crate::{
    catalog,
    guardrails::{self, Ruling},
    requests,
    runs::{self, transcript},
};

const WITHDRAWN: &str = "Unanswered, and nothing was done: a person sent a new message instead. \
    End your turn now, and you will get it.";

/// What a call needs.
pub(super) enum Need {
    Nothing(Tool),
    Person(Matter),
    /// It has had its answer, or is refused.
    Met(Output),
}

pub async fn gate(commit: &mut Commit, request: Gate) -> Result<Gated> {
    let mut held = Held::take(commit, request.lease).await?;
    let passage = pass(commit, &mut held, request).await?;
    Ok(Gated { surface: held.surface(), passage })
}

async fn pass(commit: &mut Commit, held: &mut Held, request: Gate) -> Result<Passage> {
    let Gate { position, call: numbered, bases, .. } = request;
    // The first two cases are a request that has arrived before.
    if let Some((_, output)) = held.run.last_answer.0.take_if(|(n, _)| *n == numbered.number) {
        return Ok(Passage::Answer(output));
    } else if transcript::length(commit, &held.run).await? > position {
        return Ok(Passage::Run);
    } else if held.run.stop_requested {
        return Ok(Passage::Stopping);
    }
    let tool = match need(commit, held, &numbered).await? {
        Need::Nothing(tool) => tool,
        Need::Person(_) => return Ok(Passage::Wait),
        Need::Met(output) => return Ok(Passage::Answer(output)),
    };
    let NumberedCall { number, call } = numbered;
    let output = match tool.effect() {
        Effect::Propose => planning::submit(commit, held, &call.arguments, bases).await?,
        Effect::Leave => planning::leave(commit, held, &call.arguments).await?,
        Effect::Read | Effect::Track | Effect::Remember => return Ok(Passage::Run),
        Effect::Mutate => {
            let entries = vec![Entry::CallStarted { call_id: call.id }];
            let batch = Batch { from: position, entries, ..Batch::default() };
            transcript::append(commit, &mut held.run, batch).await?;
            return Ok(Passage::Run);
        }
    };
    held.run.last_answer.0 = Some((number, output.clone()));
    runs::store::save(commit, &held.run).await?;
    Ok(Passage::Answer(output))
}

/// Changes nothing.
pub(super) async fn need(
    commit: &mut Commit,
    held: &Held,
    numbered: &NumberedCall,
) -> Result<Need> {
    let (call, surface) = (&numbered.call, held.surface());
    let refuse = |why: String| Ok(Need::Met(Err(why)));
    let tool = match surface.find(&call.name) {
        Ok(tool) if tool.effect() == Effect::Propose => return Ok(Need::Nothing(tool)),
        Ok(tool) => tool,
        Err(why) => return refuse(why),
    };
    let (arguments, action) = match (tool.arguments(&call.arguments), tool.action(&call.arguments))
    {
        (Ok(arguments), Ok(action)) => (arguments, action),
        (Err(problem), _) | (_, Err(problem)) => {
            return refuse(format!("The call was not run. Its arguments are wrong: {problem}"));
        }
    };
    let mut approved = None;
    if let Some(asked) = requests::store::for_call(commit, held.run.id, numbered.number).await? {
        match (asked.state.0, asked.matter.0) {
            (ApprovalState::Pending, matter) => return Ok(Need::Person(matter)),
            (ApprovalState::Approved { .. }, matter) => approved = Some(matter),
            (state, matter) => return Ok(Need::Met(told(&matter, state))),
        }
    }
    if let Action::AskUser(ask) = action {
        return to_ask(commit, held, ask.questions).await;
    } else if surface.mode != Mode::Agent {
        return Ok(Need::Nothing(tool));
    }
    let settings = catalog::store::settings(commit, held.run.owner.workspace_id).await?;
    let Ruling { verdict, why } = guardrails::rule_on(&settings, tool, &action);
    match (verdict, approved) {
        (Verdict::Deny, _) => refuse(format!("Denied, and nothing was done: {why}.")),
        (Verdict::Allow, _) => Ok(Need::Nothing(tool)),
        (_, Some(Matter::ToolCall { tool: name, arguments: seen, .. }))
            if name == call.name && seen == arguments =>
        {
            Ok(Need::Nothing(tool))
        }
        (_, Some(_)) => refuse("Denied: this is not the call that was approved.".to_owned()),
        _ if !surface.attended => {
            refuse(format!("Denied, because {why}, and this run has nobody to ask."))
        }
        _ if call.arguments.len() > limit::MESSAGE => refuse(format!(
            "Denied: {why}, and a person is shown at most {} bytes. Make smaller calls.",
            limit::MESSAGE
        )),
        (Verdict::Ask, None) => {
            Ok(Need::Person(Matter::ToolCall { tool: call.name.clone(), arguments, why }))
        }
    }
}

async fn to_ask(commit: &mut Commit, held: &Held, questions: Vec<Question>) -> Result<Need> {
    let count = |matter: &Matter| match matter {
        Matter::Question { questions } => questions.len(),
        Matter::Plan { .. } | Matter::PlanExit { .. } | Matter::ToolCall { .. } => 0,
    };
    let waits = requests::store::waits(commit, held.run.id).await?;
    let left = limit::QUESTIONS - waits.iter().map(|wait| count(&wait.matter.0)).sum::<usize>();
    let fault = if questions.is_empty() {
        Some("`questions` must hold at least one question".to_owned())
    } else if questions.len() > left {
        let most = limit::QUESTIONS;
        Some(format!("a run may ask {most} questions in all, and this one has {left} left"))
    } else {
        questions.iter().find_map(Question::fault)
    };
    Ok(match fault {
        Some(why) => Need::Met(Err(format!("Nothing was asked: {why}."))),
        None => Need::Person(Matter::Question { questions }),
    })
}

/// What the agent hears of a wait that has closed without letting its call run.
fn told(matter: &Matter, state: ApprovalState) -> Output {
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
