//! The two ways in which an agent gets on from plan mode: with a plan, or with leave to do without one.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        plans::{Violation, ViolationCode},
    },
    event::Event,
    id::RunId,
    internal::code::Commits,
    mode::Mode,
    text::to_json,
    tool::{Action, Output, Tool},
};
use serde_json::json;

use super::{
    records::{Asker, FIRST_CALL, Kind, Proposal, Request, Run, Space},
    revisions::Submission,
    state::{Decided, Need, State},
};

const APPROVED: &str = include_str!("../../prompts/exit_approved.md");
const REJECTED: &str = include_str!("../../prompts/exit_rejected.md");

impl State {
    /// Carries out `submit_plan`, with its arguments as the model wrote them.
    pub(super) fn submit_for(
        &mut self,
        run: &Run,
        arguments: &str,
        pins: &Commits,
    ) -> Decided<Output> {
        let proposed = match Tool::SubmitPlan.arguments(arguments) {
            Ok(content) => {
                let (agent_id, authors) = (run.agent_id, self.space(run.space_id)?.authors.clone());
                let submission = Submission {
                    content: &content,
                    pins: pins.clone(),
                    agent_id,
                    authors,
                    revised_by: None,
                    asked_by: run.data.person_id,
                };
                self.propose(run.space_id, submission)?
            }
            Err(problem) => {
                Err(vec![Violation::new(ViolationCode::Malformed, &[], problem.detail)])
            }
        };
        let (proposal, output) = match proposed {
            Ok(plan) => {
                let (plan_id, revision) = (plan.id, plan.revision);
                let told = format!(
                    "Revision {revision} of the plan is now waiting for a person's approval."
                );
                (Proposal::Accepted { plan_id, revision }, Ok(told))
            }
            Err(violations) => {
                let told = refusal_of("plan", &violations);
                (Proposal::Refused { violations }, Err(told))
            }
        };
        self.runs.edit(run.id)?.data.proposal = Some(proposal);
        Ok(output)
    }

    /// Carries out `exit_plan_mode`. Any change of mode makes the space forget its request, so an
    /// approval is used once, and only in the stretch of plan mode in which it was asked for.
    pub(super) fn leave_plan_mode(&mut self, run: &Run, arguments: &str) -> Decided<Output> {
        let space = self.space(run.space_id)?;
        let last = self.exit_request(&space)?;
        let id = match last.as_ref().map(|request| (request.id, &request.state)) {
            Some((_, ApprovalState::Approved { decided_by })) => {
                self.change_mode(space.id, *decided_by, Mode::Agent)?;
                let note = "The space is now in agent mode, and you have its tools.";
                return Ok(Ok(to_json(&json!({"status": "approved", "note": note}))));
            }
            Some((id, ApprovalState::Pending)) => id,
            _ => {
                let summary = match Tool::ExitPlanMode.action(arguments) {
                    Ok(Action::ExitPlanMode(call)) => call.summary.map(|text| text.to_string()),
                    _ => None,
                };
                let (matter, authors) = (Matter::PlanExit { summary }, space.authors.clone());
                let id = self.open_request(space.id, Asker::Exit(run.id), matter, authors)?;
                self.spaces.edit(space.id)?.exit_id = Some(id);
                id
            }
        };
        let note = "You are still in plan mode, and must not act. End your turn; you will hear the decision.";
        Ok(Ok(to_json(&json!({"status": "pending", "approval_id": id, "note": note}))))
    }

    /// Settles a request to leave plan mode, and posts a line about it. A decision starts a turn.
    pub(super) fn exit_settled(
        &mut self,
        request: &Request,
        asked_by: RunId,
        decision: &ApprovalState,
    ) -> Decided<()> {
        let (line, prompt) = match decision {
            ApprovalState::Approved { .. } => {
                ("was approved.".to_owned(), Some(APPROVED.to_owned()))
            }
            ApprovalState::Rejected { reason: Some(reason), .. } => (
                format!("was rejected: {reason}"),
                Some(format!("{REJECTED}\nThe reason: {reason}")),
            ),
            ApprovalState::Rejected { reason: None, .. } => {
                ("was rejected.".to_owned(), Some(REJECTED.to_owned()))
            }
            ApprovalState::Expired => ("has expired.".to_owned(), None),
            ApprovalState::Pending | ApprovalState::Answered { .. } | ApprovalState::Withdrawn => {
                return self.settle(request.id, decision.clone(), None);
            }
        };
        self.require([Need::Run(asked_by), Need::ActiveTurns(request.space_id)])?;
        let (space, agent) = (self.space(request.space_id)?, self.run(asked_by)?.agent_id);
        let about = match &request.matter {
            Matter::PlanExit { summary: Some(summary) } => summary,
            _ => &space.title,
        };
        let turn =
            prompt.map(|prompt| self.add_own_turn(space.id, agent, None, about, prompt.trim_end()));
        let turn = turn.transpose()?;
        self.settle(request.id, decision.clone(), turn)?;
        let text = format!("The request to leave plan mode {line}");
        self.log(space.id, Event::Notice { run_id: turn.unwrap_or(asked_by), text });
        Ok(())
    }

    /// Whether a run that is about to end without a plan should first be reminded. One that has asked
    /// to leave plan mode is not, and nor is one that was told to make way for a new message.
    pub(super) fn owes_plan(&self, run: &Run) -> Decided<bool> {
        let space = self.space(run.space_id)?;
        if !matches!(run.kind, Kind::Turn(_))
            || space.mode != Mode::Plan
            || run.submitted().is_some()
        {
            return Ok(false);
        }
        self.require(
            space.exit_id.map(Need::Request).into_iter().chain([Need::Waits(run.id, FIRST_CALL)]),
        )?;
        // An approval that came during this run has a turn of its own to follow.
        let is_leaving = self.exit_request(&space)?.is_some_and(|request| {
            let is_approved = matches!(request.state, ApprovalState::Approved { .. });
            request.is_pending() || (is_approved && request.asker == Asker::Exit(run.id))
        });
        let waits = self.waits(run.id)?;
        Ok(!is_leaving && waits.iter().all(|wait| wait.state != ApprovalState::Withdrawn))
    }

    fn exit_request(&self, space: &Space) -> Decided<Option<Arc<Request>>> {
        space.exit_id.map(|id| self.request(id)).transpose()
    }
}

/// What an agent is told of a plan or an amendment that is not valid.
pub(super) fn refusal_of(what: &str, violations: &[Violation]) -> String {
    let line = |fault: &Violation| format!("\n- {}: {}", fault.code, fault.message);
    let lines = String::from_iter(violations.iter().map(line));
    format!("The {what} was refused and not stored. Fix all of these, and submit it again:{lines}")
}
