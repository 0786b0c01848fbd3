//! Approving a plan. One commit holds its status, the space's mode and goal, the tickets, the first runs
//! and their events. Approvals that come together share that commit, and none holds a connection while
//! it waits for its turn.

use std::sync::Arc;

use naqsha_db::{Batches, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::Decision,
        plans::{ApprovePlan, Plan, RejectPlan},
    },
    id::WorkspaceId,
    internal::approval::DecidePlan,
};
use naqsha_telemetry::trace;
use serde_json::json;
use tracing::{Instrument, Span};

use super::{commands::reject, store};
use crate::{catalog::Models, storage};

pub struct Approver {
    models: Arc<Models>,
    lines: Batches<WorkspaceId, Approval, Plan>,
}

struct Approval {
    caller: Caller,
    request: ApprovePlan,
    /// Its plan's steps and its audit entry belong to this span's trace.
    span: Span,
    trace: Option<String>,
}

impl Approver {
    pub fn new(models: Arc<Models>) -> Self {
        Self { models, lines: Batches::default() }
    }
}

pub async fn approve(
    approver: Arc<Approver>,
    db: Db,
    caller: Caller,
    request: ApprovePlan,
) -> Result<Plan> {
    let (workspace, models) = (caller.workspace_id, approver.models.clone());
    let serve = move |all| approve_together(models.clone(), db.clone(), workspace, all);
    let approval = Approval { caller, request, span: Span::current(), trace: trace::current() };
    Ok(approver.lines.join(workspace, approval, serve).await?)
}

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

/// If one is refused, the whole commit is, and each is then tried alone.
async fn approve_together(
    models: Arc<Models>,
    db: Db,
    workspace: WorkspaceId,
    all: Vec<Arc<Approval>>,
) -> Result<Vec<Plan>> {
    let (mut commit, mut earlier_replies, mut new) = (db.begin().await?, Vec::new(), Vec::new());
    for approval in &all {
        let earlier = commit.earlier_reply(&approval.caller, &approval.request).await?;
        new.extend(earlier.is_none().then_some(approval));
        earlier_replies.push(earlier);
    }
    let ((), state) = storage::apply_and_keep(&mut commit, workspace, |state| {
        state.for_each(&new, |state, approval| {
            state.trace.clone_from(&approval.trace);
            state.approve(approval.caller.user_id, &approval.request, &models)
        })
    })
    .await?;

    let mut replies = Vec::new();
    for (approval, earlier) in all.iter().zip(earlier_replies) {
        if let Some(reply) = earlier {
            replies.push(reply);
            continue;
        }
        let ApprovePlan { plan_id, revision, max_cost_usd } = approval.request;
        let reply = match state.changes.amended_plans.contains(&plan_id) {
            true => store::view(&mut commit, workspace, plan_id, None).await?,
            false => state.approved_plan(plan_id)?,
        };
        commit
            .audit(json!({"plan_id": plan_id, "revision": revision, "max_cost_usd": max_cost_usd}));
        commit
            .answer::<ApprovePlan>(&approval.caller, &reply)
            .instrument(approval.span.clone())
            .await?;
        replies.push(reply);
    }
    commit.finish().await?;
    Ok(replies)
}
