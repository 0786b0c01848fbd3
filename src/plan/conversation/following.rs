//! Following a conversation until it has a result, or the person interrupts it.

use std::{process::ExitCode, time::Duration};

use anyhow::{Context, Result, bail};
use futures::StreamExt;
use naqsha_protocol::{
    api::{
        approvals::{ApprovalKind, DecideApproval, Decision},
        plans::{CancelPlan, GetPlan, Plan, PlanStatus},
        runs::{GetRun, RunStatus, StopRun},
        spaces::ListEvents,
    },
    event::{Event, Frame},
    id::{PlanId, RunId},
};
use tokio_util::sync::CancellationToken;

use super::state::{Conversation, Stage};
use crate::{
    approvals,
    client::all,
    plan::{pull_requests, report},
    signals::{self, INTERRUPTED},
    terminal,
};

const NOT_APPROVED: u8 = 3;
/// An agent that asks to leave plan mode is told to plan, and gets this many turns to do it.
const MAX_TURNS: u32 = 3;
/// How long a Ctrl-C waits for the gateway.
const CANCEL_TIME: Duration = Duration::from_secs(8);

impl Conversation {
    pub async fn see_through(mut self, interrupted: &CancellationToken) -> Result<ExitCode> {
        if let Some(result) = interrupted.run_until_cancelled(self.follow()).await {
            return result;
        }
        if !signals::had_ctrl_c() {
            self.screen.aside("Ended. The work is not cancelled; `naqsha plans` lists it.");
            return Ok(ExitCode::from(INTERRUPTED));
        }
        let called_off = tokio::time::timeout(CANCEL_TIME, self.call_off()).await;
        let done = called_off
            .context("the gateway did not answer, so the work may still be running")??;
        self.screen.aside(&format!("\nInterrupted. {done}"));
        Ok(ExitCode::from(INTERRUPTED))
    }

    async fn follow(&mut self) -> Result<ExitCode> {
        loop {
            let plan_id = match self.stage {
                Stage::Planning(turn) => self.plan_of(turn).await?,
                Stage::Amending(plan_id, _) | Stage::Planned(plan_id) => plan_id,
                Stage::FollowingUp(turn) => return self.result_of(turn).await,
            };
            let plan = self.client.call(&GetPlan { plan_id, revision: None }).await?;
            if let Stage::Planning(_) = self.stage {
                self.stage = Stage::of(&plan);
            }
            if let Stage::Amending(_, revision) = self.stage {
                if self.decide_amendment(&plan, revision).await? {
                    self.stage = Stage::Planned(plan_id);
                    continue;
                }
                let plan = self.client.call(&GetPlan { plan_id, revision: None }).await?;
                self.show_result(&plan);
                return Ok(ExitCode::from(NOT_APPROVED));
            }
            let code = match plan.status {
                PlanStatus::Proposed if self.decide(&plan).await? => continue,
                PlanStatus::Running | PlanStatus::Completed if self.options.detaches => {
                    ExitCode::SUCCESS
                }
                PlanStatus::Running => {
                    let has_ended = |event: &Event| {
                        matches!(event, Event::PlanChanged { plan_id: id, status, .. }
                            if *id == plan_id && *status != PlanStatus::Running)
                    };
                    self.watch(has_ended).await?;
                    continue;
                }
                PlanStatus::Completed if pull_requests::are_due(&plan.branches) => {
                    self.watch(is_from_forge).await?;
                    continue;
                }
                PlanStatus::Completed if pull_requests::have_failed(&plan.branches) => {
                    ExitCode::FAILURE
                }
                PlanStatus::Completed => ExitCode::SUCCESS,
                PlanStatus::Paused | PlanStatus::Failed | PlanStatus::Cancelled => {
                    ExitCode::FAILURE
                }
                PlanStatus::Draft | PlanStatus::Proposed | PlanStatus::Rejected => {
                    ExitCode::from(NOT_APPROVED)
                }
            };
            self.show_result(&plan);
            return Ok(code);
        }
    }

    fn show_result(&mut self, plan: &Plan) {
        self.screen.plan("result", plan, &report::result(plan, &self.repos, &self.options.flags));
    }

    async fn result_of(&mut self, turn: RunId) -> Result<ExitCode> {
        self.watch(|event| event.finished_run() == Some(turn)).await?;
        let mut run = self.client.call(&GetRun { run_id: turn }).await?;
        while pull_requests::are_due(&run.branches) {
            self.watch(is_from_forge).await?;
            run = self.client.call(&GetRun { run_id: turn }).await?;
        }
        self.screen.result_of_turn(&run, &report::follow_up(&run, &self.repos));
        Ok(if run.status == RunStatus::Completed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    async fn plan_of(&mut self, mut turn: RunId) -> Result<PlanId> {
        for _ in 0..MAX_TURNS {
            self.stage = Stage::Planning(turn);
            let has_ended = |event: &Event| event.finished_run() == Some(turn);
            self.watch(has_ended).await?;
            let run = self.client.call(&GetRun { run_id: turn }).await?;
            match (run.plan_id, run.error) {
                (Some(plan), _) => return Ok(plan),
                (None, Some(error)) => bail!("there is no plan: {error}"),
                (None, None) => {}
            }
            // The turn may have asked to leave plan mode, and the decision on that starts another.
            let space_id = run.space_id;
            let log =
                all(&self.client, |limit, after| ListEvents::forwards(space_id, limit, after))
                    .await?;
            let next = log.iter().find_map(|logged| match logged.event {
                Event::ApprovalSettled { run_id, turn_id, .. } if run_id == turn => turn_id,
                _ => None,
            });
            let Some(next) = next else { break };
            turn = next;
        }
        bail!("the agent ended without {}", if self.is_visitor { "an amendment" } else { "a plan" })
    }

    /// Shows the stream up to the first event that `is_awaited`.
    async fn watch(&mut self, is_awaited: impl Fn(&Event) -> bool) -> Result<()> {
        loop {
            while let Some(request) = self.unasked.pop_front() {
                if self.options.allows_calls {
                    let (decision, kind) = (Decision::Approve, Some(ApprovalKind::ToolCall));
                    self.client
                        .call(&DecideApproval {
                            approval_id: request,
                            decision,
                            reason: None,
                            kind,
                        })
                        .await?;
                    continue;
                }
                self.screen.make_room();
                let wants_a_plan = !self.is_visitor || matches!(self.stage, Stage::Planning(_));
                approvals::put_to_person(&self.client, request, wants_a_plan, &self.options.flags)
                    .await?;
            }
            // With `--yes`, the command stays until it has approved the plan, even if nobody reads on.
            let owes_approval = self.options.yes && matches!(self.stage, Stage::Planning(_));
            if self.screen.is_closed() && !owes_approval && !self.options.owns_stack {
                bail!(terminal::ClosedPipe);
            }
            let frame = self.frames.next().await.context("the stream has ended")??;
            self.screen.show(&frame);
            let Frame::Logged(logged) = &frame else { continue };
            if let Event::ApprovalOpened { approval_id, .. } = logged.event {
                self.unasked.push_back(approval_id);
            } else if is_awaited(&logged.event) {
                return Ok(());
            }
        }
    }

    async fn call_off(&self) -> Result<String> {
        let plan_id = match self.stage {
            Stage::Planning(run_id) | Stage::FollowingUp(run_id) => {
                self.client.call(&StopRun { run_id }).await?;
                return Ok("The agent is stopped.".to_owned());
            }
            Stage::Amending(plan_id, _) | Stage::Planned(plan_id) => plan_id,
        };
        let mut plan = self.client.call(&GetPlan { plan_id, revision: None }).await?;
        if plan.status == PlanStatus::Running
            && !self.is_visitor
            && matches!(self.stage, Stage::Planned(_))
        {
            plan = self.client.call(&CancelPlan { plan_id }).await?;
        }
        Ok(report::result(&plan, &self.repos, &self.options.flags))
    }
}

fn is_from_forge(event: &Event) -> bool {
    matches!(event, Event::PullRequestChanged { .. })
}
