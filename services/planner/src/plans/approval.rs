//! Approving a plan: one transaction holds its status, the mode, the goal, the tickets, the first
//! runs and their events. Approvals take turns under their workspace's lock, so those that come
//! together share a commit, and none holds a connection while it waits.

use std::sync::Arc;

use naqsha_db::{Batches, Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::ApprovalState,
        catalog::Settings,
        plans::{ApprovePlan, Plan, PlanStatus},
    },
    id::WorkspaceId,
    internal::approval::require_second_person,
    mode::Mode,
    problem::Problem,
};
use serde_json::json;
use tracing::{Instrument, Span};

use super::{
    Revision,
    decisions::{check_cap, require_none_running},
    graph::PlanGraph,
    lock_space,
    revisions::repo_names,
};
use crate::{
    catalog::{self, Models},
    orchestration::{
        self,
        store::{Client, Terms},
    },
    spaces,
};

pub struct Approver {
    models: Arc<Models>,
    lines: Batches<WorkspaceId, Approval, Plan>,
}

struct Approval {
    caller: Caller,
    request: ApprovePlan,
    /// Its plan's steps and its audit entry belong to this trace.
    span: Span,
}

pub async fn approve(
    approver: Arc<Approver>,
    db: Db,
    caller: Caller,
    request: ApprovePlan,
) -> Result<Plan> {
    let (workspace, models) = (caller.workspace_id, approver.models.clone());
    let serve = move |all| approve_together(models.clone(), db.clone(), workspace, all);
    let approval = Approval { caller, request, span: Span::current() };
    Ok(approver.lines.join(workspace, approval, serve).await?)
}

async fn approve_together(
    models: Arc<Models>,
    db: Db,
    workspace: WorkspaceId,
    all: Vec<Arc<Approval>>,
) -> Result<Vec<Plan>> {
    let (mut commit, mut replies) = (db.begin().await?, Vec::new());
    for Approval { caller, request, .. } in all.iter().map(Arc::as_ref) {
        replies.push(commit.earlier_reply(caller, request).await?);
    }
    let settings = catalog::store::lock_workspace(&mut commit, workspace).await?;
    let mut started = Vec::new();
    for (approval, reply) in all.iter().zip(&mut replies).filter(|(_, reply)| reply.is_none()) {
        let plan = approval.start(&mut commit, &models, &settings);
        started.push((approval, reply, plan.instrument(approval.span.clone()).await?));
    }
    orchestration::release(&mut commit, workspace).await?;
    for (approval, reply, plan) in started {
        *reply = Some(approval.answer(&mut commit, plan).instrument(approval.span.clone()).await?);
    }
    commit.finish().await?;
    Ok(replies.into_iter().flatten().collect())
}

impl Approver {
    pub fn new(models: Arc<Models>) -> Self {
        Self { models, lines: Batches::default() }
    }
}

impl Approval {
    async fn start(
        &self,
        commit: &mut Commit,
        models: &Models,
        settings: &Settings,
    ) -> Result<Revision> {
        let Caller { workspace_id: workspace, user_id, .. } = self.caller;
        let ApprovePlan { plan_id: id, revision, max_cost_usd: max_cost } = self.request;
        let (mut space, mut plan) = lock_space(commit, workspace, id).await?;
        plan.require_revision(revision)?;
        let draft = plan.draft();
        let graph = match plan.status {
            PlanStatus::Draft => Err(plan.violations.0.clone()),
            PlanStatus::Proposed => PlanGraph::new(&draft, &repo_names(commit, &space).await?),
            PlanStatus::Rejected
            | PlanStatus::Running
            | PlanStatus::Paused
            | PlanStatus::Completed
            | PlanStatus::Failed
            | PlanStatus::Cancelled => {
                return Err(plan.already_decided(commit, "approved").await?.into());
            }
        };
        let blueprint = graph.map_err(Problem::invalid_plan)?.compile();
        if settings.require_second_person {
            require_second_person(user_id, &plan.authors)?;
        }
        check_cap(models, commit, workspace, plan.agent_id, max_cost).await?;
        require_none_running(commit, space.id).await?;

        plan.close_request(commit, ApprovalState::Approved { decided_by: user_id }).await?;
        let (agent_id, goal, pins) = (plan.agent_id, &blueprint.goal, &plan.starts(commit).await?);
        let client = Client::Plan(Terms { id, space: &space, agent_id, goal, pins, max_cost });
        orchestration::store::insert(commit, workspace, client, &blueprint.steps).await?;
        spaces::store::set_goal(commit, space.id, id, &plan.goal).await?;
        if space.mode == Mode::Plan {
            space.change_mode(commit, user_id, Mode::Agent).await?;
        }
        plan.enter(commit, PlanStatus::Running, None, plan.unstarted()).await?;
        Ok(plan)
    }

    async fn answer(&self, commit: &mut Commit, plan: Revision) -> Result<Plan> {
        let ApprovePlan { plan_id, revision, max_cost_usd } = self.request;
        let reply = plan.view(commit).await?;
        commit
            .audit(json!({"plan_id": plan_id, "revision": revision, "max_cost_usd": max_cost_usd}));
        commit.answer::<ApprovePlan>(&self.caller, &reply).await?;
        Ok(reply)
    }
}
