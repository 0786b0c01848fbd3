//! What else people decide about a plan than to approve it, and how one ends.

use std::sync::Arc;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::{ApprovalState, Decision},
        cost::SetPlanCap,
        plans::{
            ApprovePlan, CancelPlan, Plan, PlanStatus, Progress, RejectPlan, RetryTicket,
            SkipTicket,
        },
    },
    id::{AgentId, OrchestrationId, PlanId, SpaceId, WorkspaceId},
    internal::approval::DecidePlan,
    mode::Mode,
    problem::Code,
};
use serde_json::json;

use super::{Approver, approve, lock, store};
use crate::{
    budget,
    catalog::{self, Models},
    orchestration::{self, Orchestration, Verdict},
    runs, spaces,
};

const REJECTED: &str = include_str!("../../prompts/rejected.md");

/// A decision that came by way of the list of requests.
pub async fn decide(approver: Arc<Approver>, db: Db, request: DecidePlan) -> Result<()> {
    let DecidePlan { caller, plan_id, revision, decision, reason } = request;
    match decision {
        Decision::Approve => {
            let request = ApprovePlan { plan_id, revision, max_cost_usd: None };
            approve(approver, db, caller, request).await?
        }
        Decision::Reject => {
            db.command(&caller, RejectPlan { plan_id, revision, reason }, reject).await?
        }
    };
    Ok(())
}

pub async fn reject(commit: &mut Commit, caller: &Caller, request: RejectPlan) -> Result<Plan> {
    let (mut space, mut plan) = lock(commit, caller.workspace_id, request.plan_id).await?;
    plan.require_revision(request.revision)?;
    if !matches!(plan.status, PlanStatus::Draft | PlanStatus::Proposed) {
        return Err(plan.already_decided(commit, "rejected").await?.into());
    }
    if request.reason.is_some() {
        space.add_author(commit, caller.user_id).await?;
    }
    let (decided_by, reason) = (caller.user_id, request.reason.as_deref().map(str::to_owned));
    plan.close_request(commit, ApprovalState::Rejected { decided_by, reason }).await?;
    plan.enter(commit, PlanStatus::Rejected, request.reason.as_deref(), plan.unstarted()).await?;
    // In another mode, a turn could take the reason as an order to edit. There it waits in the
    // briefing of the next one.
    if let Some(reason) = request.reason.filter(|_| space.mode == Mode::Plan) {
        runs::post(commit, caller, &space, plan.agent_id, &format!("{REJECTED}\n{reason}")).await?;
    }
    commit.audit(json!({"plan_id": plan.plan_id, "revision": plan.revision}));
    plan.view(commit).await
}

pub async fn cancel(commit: &mut Commit, caller: &Caller, request: CancelPlan) -> Result<Plan> {
    let (_, mut plan) = lock(commit, caller.workspace_id, request.plan_id).await?;
    commit.audit(json!({"plan_id": plan.plan_id}));
    if plan.status == PlanStatus::Completed {
        return Err(plan.cannot_be("cancelled").into());
    } else if plan.status == PlanStatus::Cancelled {
        return plan.view(commit).await;
    }
    if let Some(mut orchestration) = orchestration::store::of_plan(commit, plan.plan_id).await? {
        orchestration.cancel(commit).await?;
        orchestration::release(commit, caller.workspace_id).await?;
    }
    plan.close_request(commit, ApprovalState::Withdrawn).await?;
    let total = plan.unstarted().total;
    plan.enter(commit, PlanStatus::Cancelled, None, Progress { settled: total, total }).await?;
    plan.view(commit).await
}

pub async fn retry(commit: &mut Commit, caller: &Caller, request: RetryTicket) -> Result<Plan> {
    let mut orchestration = resume(commit, caller, request.plan_id).await?;
    let verdict = orchestration.retry(commit, request.key.as_deref()).await?;
    commit.audit(json!({"plan_id": request.plan_id, "key": request.key}));
    carry_on(commit, &orchestration, verdict).await
}

pub async fn skip(commit: &mut Commit, caller: &Caller, request: SkipTicket) -> Result<Plan> {
    let mut orchestration = resume(commit, caller, request.plan_id).await?;
    let verdict = orchestration.skip(commit, request.key.as_deref()).await?;
    commit.audit(json!({"plan_id": request.plan_id, "key": request.key}));
    carry_on(commit, &orchestration, verdict).await
}

/// Stores the cap of a plan that has been approved and can still run.
pub async fn set_cap(
    models: &Models,
    commit: &mut Commit,
    caller: &Caller,
    request: &SetPlanCap,
) -> Result<OrchestrationId> {
    let (_, plan) = lock(commit, caller.workspace_id, request.plan_id).await?;
    let can_run =
        matches!(plan.status, PlanStatus::Running | PlanStatus::Paused | PlanStatus::Failed);
    let orchestration =
        orchestration::store::of_plan(commit, plan.plan_id).await?.filter(|_| can_run);
    let mut orchestration = orchestration.ok_or_else(|| plan.cannot_be("given a cap"))?;
    check_cap(models, commit, caller.workspace_id, plan.agent_id, request.max_cost_usd).await?;
    orchestration.max_cost = request.max_cost_usd;
    orchestration::store::save(commit, &orchestration).await?;
    Ok(orchestration.board.id)
}

pub(super) async fn check_cap(
    models: &Models,
    commit: &mut Commit,
    workspace: WorkspaceId,
    agent: AgentId,
    cap: Option<f64>,
) -> Result<()> {
    let Some(cap) = cap else { return Ok(()) };
    let agent = catalog::store::agent(commit, workspace, agent).await?;
    let settings = catalog::store::settings(commit, workspace).await?;
    Ok(budget::check_cap("max_cost_usd", cap, &settings, models.or_default(&agent.model))?)
}

/// A plan is paused for as long as any of its runs waits for a cap.
pub async fn follow_pauses(
    commit: &mut Commit,
    of: &Orchestration,
    why: Option<&str>,
) -> Result<()> {
    let mut plan = store::get(commit, of.workspace_id, of.plan_id, None).await?;
    let paused = runs::store::paused(commit, of.workspace_id, Some(of.board.id)).await?;
    let progress = of.board.progress();
    match (plan.status, paused.is_empty()) {
        (PlanStatus::Running, false) => plan.enter(commit, PlanStatus::Paused, why, progress).await,
        (PlanStatus::Paused, true) => plan.enter(commit, PlanStatus::Running, None, progress).await,
        _ => Ok(()),
    }
}

/// Gives a plan the status that its orchestration ended with.
pub async fn conclude(commit: &mut Commit, of: &Orchestration, verdict: Verdict) -> Result<()> {
    let mut plan = store::get(commit, of.workspace_id, of.plan_id, None).await?;
    let progress = of.board.progress();
    match verdict {
        Verdict::Completed { branches } => {
            plan.branches.0 = branches;
            plan.enter(commit, PlanStatus::Completed, None, progress).await
        }
        Verdict::Failed { reason } => {
            plan.enter(commit, PlanStatus::Failed, Some(&reason), progress).await
        }
    }
}

/// Locks a plan that is running, or sets one that has failed running again.
async fn resume(commit: &mut Commit, caller: &Caller, id: PlanId) -> Result<Orchestration> {
    let (space, mut plan) = lock(commit, caller.workspace_id, id).await?;
    let orchestration = orchestration::store::of_plan(commit, id).await?;
    match (plan.status, orchestration) {
        (PlanStatus::Running | PlanStatus::Paused, Some(running)) => Ok(running),
        (PlanStatus::Failed, Some(failed)) => {
            require_none_running(commit, space.id).await?;
            spaces::store::set_goal(commit, space.id, id, &plan.goal).await?;
            plan.enter(commit, PlanStatus::Running, None, failed.board.progress()).await?;
            Ok(failed)
        }
        _ => Err(plan.cannot_be("resumed").into()),
    }
}

async fn carry_on(
    commit: &mut Commit,
    of: &Orchestration,
    verdict: Option<Verdict>,
) -> Result<Plan> {
    if let Some(verdict) = verdict {
        conclude(commit, of, verdict).await?;
    }
    orchestration::release(commit, of.workspace_id).await?;
    let plan = store::get(commit, of.workspace_id, of.plan_id, None).await?;
    plan.view(commit).await
}

pub(super) async fn require_none_running(commit: &mut Commit, space: SpaceId) -> Result<()> {
    match store::running(commit, space).await? {
        Some(other) => {
            let detail =
                format!("{other} is still running in this space; wait for it or cancel it");
            Err(Code::PlanAlreadyRunning.because(detail).into())
        }
        None => Ok(()),
    }
}
