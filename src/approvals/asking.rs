//! Asks the person at the terminal to settle a run's request.

use std::time::Duration;

use anyhow::{Result, anyhow};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        approvals::{
            AnswerApproval, Approval, ApprovalState, DecideApproval, Decision, GetApproval, Matter,
        },
        changes::GetRunDiff,
        plans::GetPlan,
    },
    id::{ApprovalId, PlanId},
    page::Limit,
    question::{Answer, Question, Selected},
    text::Note,
};

use super::report;
use crate::{
    evidence,
    terminal::{self, printable},
};

/// How often an open prompt checks whether someone else has settled its request.
const POLL: Duration = Duration::from_secs(2);

/// Prompts for a decision or for answers. Returns once the request is settled, here or elsewhere,
/// or cannot be settled from this terminal. `flags` are added to the command that is then
/// suggested. A request to leave plan mode is refused unasked if the person `wants_a_plan`, and is
/// otherwise left to whoever is speaking to the agent.
pub async fn put_to_person(
    client: &Client,
    approval_id: ApprovalId,
    wants_a_plan: bool,
    flags: &str,
) -> Result<()> {
    let request = client.call(&GetApproval { approval_id }).await?;
    let is_for_others = matches!(request.matter, Matter::PlanExit { .. }) && !wants_a_plan;
    if request.state != ApprovalState::Pending || is_for_others {
        return Ok(());
    }
    let settled_elsewhere = async {
        while client.call(&GetApproval { approval_id }).await?.state == ApprovalState::Pending {
            tokio::time::sleep(POLL).await;
        }
        anyhow::Ok(())
    };
    let left_because = tokio::select! {
        settled = settled_elsewhere => return settled.map(|()| eprintln!()),
        sent = settle(client, &request) => match sent {
            Some(Ok(_)) => return Ok(()),
            Some(Err(naqsha_client::Error::Refused(problem))) => printable(&problem.detail),
            Some(Err(error)) => return Err(error.into()),
            None => "there is no more input".to_owned(),
        },
    };
    eprintln!("It was not settled here: {left_because}. See: naqsha approvals{flags} list");
    Ok(())
}

async fn settle(
    client: &Client,
    request: &Approval,
) -> Option<Result<Approval, naqsha_client::Error>> {
    let approval_id = request.id;
    let (decision, reason) = match &request.matter {
        Matter::Question { questions } => {
            let answers = answers(questions).await?;
            return Some(client.call(&AnswerApproval { approval_id, answers }).await);
        }
        Matter::PlanExit { .. } => (
            Decision::Reject,
            "This conversation is for a plan. Submit one, however small.".parse().ok(),
        ),
        Matter::StepReview { plan_id, key, .. } => {
            match work_to_review(client, request, *plan_id, key).await {
                Ok(text) => eprintln!("\n{text}"),
                Err(error) => return Some(Err(error)),
            }
            decision_on_review().await?
        }
        matter @ (Matter::Plan { .. }
        | Matter::ToolCall { .. }
        | Matter::Policy { .. }
        | Matter::Unknown(_)) => {
            eprintln!("\n{}", report::matter(matter));
            let typed = terminal::ask("Allow it? [y]es, [N]o, or say why not: ").await?;
            match typed.to_lowercase().as_str() {
                "y" | "yes" => (Decision::Approve, None),
                "n" | "no" => (Decision::Reject, None),
                _ => (Decision::Reject, typed.parse().ok()),
            }
        }
    };
    Some(client.call(&DecideApproval { approval_id, decision, reason, kind: None }).await)
}

/// The step's diff, and then its evidence, which is what is left on the screen.
async fn work_to_review(
    client: &Client,
    request: &Approval,
    plan_id: PlanId,
    key: &str,
) -> Result<String, naqsha_client::Error> {
    let (mut parts, mut after) = (Vec::new(), None);
    while let Some(run_id) = request.run_id {
        let page = client.call(&GetRunDiff { run_id, limit: Limit::default(), after }).await?;
        for diff in page.items {
            parts.push(printable(&diff.patch));
            parts
                .extend(diff.is_cut.then(|| "This diff is too long, and is cut short.".to_owned()));
        }
        after = page.next;
        if after.is_none() {
            break;
        }
    }
    parts.extend(parts.is_empty().then(|| "It has changed nothing.".to_owned()));
    let plan = client.call(&GetPlan { plan_id, revision: None }).await?;
    for shown in plan.nodes.iter().filter(|shown| shown.node.key == key) {
        parts.push(printable(&format!("Review the step `{key}`: {}", shown.node.title)));
        parts.extend(
            shown.evidence.iter().flat_map(evidence::lines).map(|line| format!("  {line}")),
        );
    }
    Ok(parts.join("\n"))
}

/// A bare no fails the step, so an empty line is not taken for one.
async fn decision_on_review() -> Option<(Decision, Option<Note>)> {
    loop {
        let typed =
            terminal::ask("Approve this step? [y]es, [n]o, or say what to change: ").await?;
        match (typed.to_lowercase().as_str(), typed.parse()) {
            ("y" | "yes", _) => return Some((Decision::Approve, None)),
            ("n" | "no", _) => return Some((Decision::Reject, None)),
            (_, Ok(reason)) => return Some((Decision::Reject, Some(reason))),
            (_, Err(why)) => eprintln!("That answer {why}."),
        }
    }
}

/// Asks each question until it has a valid answer. Returns None if the input ends first.
pub async fn answers(questions: &[Question]) -> Option<Vec<Answer>> {
    let mut answers = Vec::new();
    while let Some(question) = questions.get(answers.len()) {
        eprintln!("\n{}", report::question(question));
        match read(question, &terminal::ask("Your answer: ").await?) {
            Ok(answer) => answers.push(answer),
            Err(why) => eprintln!("{}", printable(&why.to_string())),
        }
    }
    Some(answers)
}

/// Parses what a person has typed: an option, its number, several of those with commas, or else
/// free text.
pub fn read(question: &Question, typed: &str) -> Result<Answer> {
    let options = question.options();
    let option = |typed: &str| {
        let by_number = || options.get(typed.trim().parse::<usize>().ok()?.checked_sub(1)?);
        let named = options.iter().find(|option| option.trim() == typed.trim());
        named.or_else(by_number).map(ToString::to_string)
    };
    let chosen =
        option(typed).map(|one| vec![one]).or_else(|| typed.split(',').map(option).collect());
    let answer = match chosen {
        Some(chosen) => Answer { selected: Some(Selected::Several(chosen)), text: None },
        None => Answer {
            selected: None,
            text: Some(typed.parse().map_err(|why| anyhow!("that answer {why}"))?),
        },
    };
    question.refusal_of(&answer).map_or(Ok(answer), |why| Err(anyhow!(why)))
}
