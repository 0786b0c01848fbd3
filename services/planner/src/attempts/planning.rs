//! The two ways in which an agent gets on from plan mode: with a plan, or with leave to do without.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        plans::{Violation, ViolationCode},
        runs::RunKind,
    },
    event::Event,
    internal::attempt::Commits,
    mode::Mode,
    text::to_json,
    tool::{Action, Output, Tool},
};
use serde_json::json;

use super::LeasedRun;
use crate::{
    plans::{self, Submission},
    requests::{self, Request},
    runs::{self, Proposal},
    spaces,
};

const APPROVED: &str = include_str!("../../prompts/exit_approved.md");
const REJECTED: &str = include_str!("../../prompts/exit_rejected.md");

/// `submit_plan`, with its arguments as the model wrote them.
pub(super) async fn submit(
    commit: &mut Commit,
    LeasedRun { run, space }: &mut LeasedRun,
    arguments: &str,
    pins: Commits,
) -> Result<Output> {
    let plan = match Tool::SubmitPlan.arguments(arguments) {
        Ok(content) => {
            let (agent_id, authors) = (run.agent_id, space.authors.clone());
            let submission = Submission { content, pins, agent_id, authors };
            plans::propose(commit, space, submission).await?
        }
        Err(problem) => {
            let (code, message) = (ViolationCode::Malformed, problem.detail);
            Err(vec![Violation { code, keys: Vec::new(), path: Vec::new(), message }])
        }
    };
    Ok(match plan.map(|plan| (plan.id, plan.revision)) {
        Ok((plan_id, revision)) => {
            run.proposal.0 = Some(Proposal::Accepted { plan_id, revision });
            Ok(format!("Revision {revision} of the plan is now waiting for a person's approval."))
        }
        Err(violations) => {
            let lines = violations.iter().map(|it| format!("\n- {}: {}", it.code, it.message));
            let lines = String::from_iter(lines);
            run.proposal.0 = Some(Proposal::Refused { violations });
            Err(format!(
                "The plan was refused and not stored. Fix all of these, and submit it again:{lines}"
            ))
        }
    })
}

/// `exit_plan_mode`. Any change of mode makes the space forget its request, so an approval is used
/// once, and only in the stretch of plan mode in which it was asked for.
pub(super) async fn leave(
    commit: &mut Commit,
    held: &mut LeasedRun,
    arguments: &str,
) -> Result<Output> {
    let LeasedRun { run, space } = held;
    let last = space.exit_request(commit).await?;
    let id = match last.map(|request| (request.id, request.state.0)) {
        Some((_, ApprovalState::Approved { decided_by })) => {
            space.change_mode(commit, decided_by, Mode::Agent).await?;
            let note = "The space is now in agent mode, and you have its tools.";
            return Ok(Ok(to_json(&json!({"status": "approved", "note": note}))));
        }
        Some((id, ApprovalState::Pending)) => id,
        _ => {
            let summary = match Tool::ExitPlanMode.action(arguments) {
                Ok(Action::ExitPlanMode(call)) => call.summary.map(|text| text.to_string()),
                _ => None,
            };
            let request =
                Request { run_id: Some(run.id), ..space.request(Matter::PlanExit { summary }) };
            request.open(commit).await?;
            space.exit_id = Some(request.id);
            spaces::store::save(commit, space).await?;
            request.id
        }
    };
    let note =
        "You are still in plan mode, and must not act. End your turn; you will hear the decision.";
    Ok(Ok(to_json(&json!({"status": "pending", "approval_id": id, "note": note}))))
}

/// Posts a line about a request to leave plan mode, and after a decision starts a turn.
pub(super) async fn exit_settled(
    commit: &mut Commit,
    space: &spaces::Stored,
    request: &Request,
) -> Result<()> {
    let (line, prompt) = match &request.state.0 {
        ApprovalState::Approved { .. } => ("was approved.".to_owned(), Some(APPROVED.to_owned())),
        ApprovalState::Rejected { reason: Some(reason), .. } => {
            (format!("was rejected: {reason}"), Some(format!("{REJECTED}\nThe reason: {reason}")))
        }
        ApprovalState::Rejected { reason: None, .. } => {
            ("was rejected.".to_owned(), Some(REJECTED.to_owned()))
        }
        ApprovalState::Expired => ("has expired.".to_owned(), None),
        ApprovalState::Pending | ApprovalState::Answered { .. } | ApprovalState::Withdrawn => {
            return Ok(());
        }
    };
    let turn = match prompt {
        Some(prompt) => {
            let title = match &request.matter.0 {
                Matter::PlanExit { summary: Some(summary) } => summary,
                _ => &space.title,
            };
            let agent = match request.run_id {
                Some(id) => runs::store::get(commit, space.workspace_id, id).await?.agent_id,
                None => space.agent_id,
            };
            Some(runs::add_turn(commit, space, agent, title, prompt.trim_end()).await?)
        }
        None => None,
    };
    if let Some(run_id) = turn.or(request.run_id) {
        let text = format!("The request to leave plan mode {line}");
        commit.log(space.id, Event::Notice { run_id, text });
    }
    Ok(())
}

/// Whether a run that is about to end without a plan should first be reminded. One that has asked
/// to leave is not, and nor is one that was told to make way for a new message.
pub(super) async fn owes_plan(
    commit: &mut Commit,
    LeasedRun { run, space }: &LeasedRun,
) -> Result<bool> {
    if run.owner.kind != RunKind::Turn || space.mode != Mode::Plan {
        return Ok(false);
    }
    // An approval that came during this run has a turn of its own to follow.
    let is_leaving = space.exit_request(commit).await?.is_some_and(|request| {
        let is_approved = matches!(request.state.0, ApprovalState::Approved { .. });
        request.is_pending() || (is_approved && request.run_id == Some(run.id))
    });
    let waits = requests::store::waits(commit, run.id).await?;
    Ok(!is_leaving && waits.iter().all(|wait| wait.state.0 != ApprovalState::Withdrawn))
}
