//! What people do to a plan, apart from approving it.

use std::sync::Arc;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::{Access, Caller, Role, Scope},
    api::{
        cost::SetPlanCap,
        plans::{
            AmendPlan, CancelPlan, Plan, RejectPlan, RetryTicket, RevisePlan, SkipTicket,
            SubmitPlan,
        },
    },
    id::PlanId,
    internal::code::Commits,
    problem::Problem,
};
use serde_json::json;

use super::store;
use crate::{
    catalog::Models,
    lifecycle::{Decided, Need, State, Submission, records::Steer},
    storage,
};

pub async fn submit(commit: &mut Commit, caller: &Caller, request: SubmitPlan) -> Result<Plan> {
    let (space, content) =
        (request.space_id, &json!({"goal": request.goal, "nodes": request.nodes}));
    let plan = storage::apply(commit, caller.workspace_id, |state| {
        state.require([Need::Space(space), Need::OpenPlan(space)])?;
        let (agent_id, authors) = (state.space(space)?.agent_id, vec![caller.user_id]);
        let submission = Submission {
            content,
            pins: Commits::new(),
            agent_id,
            authors,
            revised_by: Some(caller.user_id),
            asked_by: Some(caller.user_id),
        };
        Ok(state.propose(space, submission)?.map_err(Problem::invalid_plan)?)
    })
    .await?;
    commit.audit(json!({"plan_id": plan.id, "revision": plan.revision}));
    Ok(plan)
}

pub async fn revise(commit: &mut Commit, caller: &Caller, request: RevisePlan) -> Result<Plan> {
    let revise = |state: &mut State| state.revise(caller.user_id, &request);
    let plan = storage::apply(commit, caller.workspace_id, revise).await?;
    commit.audit(json!({"plan_id": plan.id, "revision": plan.revision}));
    Ok(plan)
}

pub async fn amend(commit: &mut Commit, caller: &Caller, request: AmendPlan) -> Result<Plan> {
    let amend = |state: &mut State| state.amend(Some(caller.user_id), &request);
    let revision = storage::apply(commit, caller.workspace_id, amend).await?;
    commit.audit(json!({"plan_id": request.plan_id, "revision": revision}));
    store::view(commit, caller.workspace_id, request.plan_id, None).await
}

pub async fn reject(commit: &mut Commit, caller: &Caller, request: RejectPlan) -> Result<Plan> {
    commit.audit(json!({"plan_id": request.plan_id, "revision": request.revision}));
    let reject = |state: &mut State| state.reject(caller.user_id, &request);
    let turn_id = storage::apply(commit, caller.workspace_id, reject).await?;
    Ok(Plan { turn_id, ..store::view(commit, caller.workspace_id, request.plan_id, None).await? })
}

pub async fn cancel(
    commit: &mut Commit,
    caller: &Caller,
    CancelPlan { plan_id }: CancelPlan,
) -> Result<Plan> {
    commit.audit(json!({"plan_id": plan_id}));
    change(commit, caller, plan_id, |state| state.cancel_plan(plan_id)).await
}

pub async fn retry(commit: &mut Commit, caller: &Caller, request: RetryTicket) -> Result<Plan> {
    let RetryTicket { plan_id, key, note } = request;
    commit.audit(json!({"plan_id": plan_id, "key": key}));
    let note = note.map(|text| Steer { user_id: caller.user_id, text: text.to_string() });
    change(commit, caller, plan_id, |state| state.retry(plan_id, key.as_deref(), note.as_ref()))
        .await
}

pub async fn skip(commit: &mut Commit, caller: &Caller, request: SkipTicket) -> Result<Plan> {
    commit.audit(json!(request));
    if request.pass_findings {
        caller.require(Access::Workspace(Role::Member, Scope::Approve))?;
    }
    change(commit, caller, request.plan_id, |state| state.skip(&request)).await
}

pub async fn set_cap(
    models: Arc<Models>,
    commit: &mut Commit,
    caller: &Caller,
    request: SetPlanCap,
) -> Result<Plan> {
    commit.audit(json!(request));
    let SetPlanCap { plan_id, max_cost_usd } = request;
    change(commit, caller, plan_id, |state| state.set_cap(plan_id, max_cost_usd, &models)).await
}

/// Applies a transition to a plan, and reads the plan back with all of its steps.
async fn change(
    commit: &mut Commit,
    caller: &Caller,
    plan: PlanId,
    transition: impl Fn(&mut State) -> Decided<()>,
) -> Result<Plan> {
    storage::apply(commit, caller.workspace_id, transition).await?;
    store::view(commit, caller.workspace_id, plan, None).await
}
