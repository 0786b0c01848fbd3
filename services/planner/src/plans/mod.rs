//! Plans: immutable revisions of a graph, and people's decisions on them.

mod approval;
mod briefing;
mod changes;
mod decisions;
mod draft;
mod estimate;
mod graph;
mod revisions;
pub mod store;
mod warnings;

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Db, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::ApprovalState,
        plans::{
            GetPlan, ListPlans, NodeState, Plan, PlanNode, PlanStatus, Progress, Violation, Warning,
        },
        runs::Branch,
    },
    event::Event,
    id::{AgentId, ApprovalId, PlanId, SpaceId, UserId, WorkspaceId},
    internal::{attempt::Commits, probe::CountMissing},
    limit,
    page::{Filler, Page},
    problem::{Code, Problem},
    text::clip,
};
use serde_json::{Value, json};
use sqlx::PgConnection;

use self::draft::Draft;
pub use self::{
    approval::{Approver, approve},
    briefing::briefing,
    changes::{compare, diff},
    decisions::{cancel, conclude, decide, follow_pauses, reject, retry, set_cap, skip},
    estimate::estimate,
    revisions::{Submission, propose, revise, submit},
};
use crate::{
    catalog,
    orchestration::{self, Orchestration},
    requests::{self, Request},
    spaces,
};

/// One revision of a plan.
#[derive(sqlx::FromRow)]
pub struct Revision {
    pub plan_id: PlanId,
    pub space_id: SpaceId,
    pub revision: i32,
    goal: String,
    nodes: Json<Value>,
    violations: Json<Vec<Violation>>,
    warnings: Json<Vec<Warning>>,
    pins: Json<Commits>,
    /// The agent that wrote it, or else its space's. Its steps run as that one.
    agent_id: AgentId,
    /// Who prompted, submitted or edited it or an earlier revision.
    authors: Vec<UserId>,
    /// Its copy in the list of what waits for people. A draft has none.
    request_id: Option<ApprovalId>,
    revised_at: DateTime<Utc>,
    status: PlanStatus,
    reason: Option<String>,
    branches: Json<Vec<Branch>>,
}

/// For a plan that waits for a decision, a runner is asked whether its base has moved.
pub async fn get(db: Db, caller: Caller, request: GetPlan) -> Result<Plan> {
    let (workspace_id, mut connection) = (caller.workspace_id, db.read().await?);
    let revision =
        store::get(&mut connection, workspace_id, request.plan_id, request.revision).await?;
    let mut plan = revision.view(&mut connection).await?;
    if plan.status == PlanStatus::Proposed && request.revision.is_none() {
        let pins = revision.starts(&mut connection).await?;
        let repos = Vec::from_iter(pins.keys().copied());
        let repos = catalog::store::repos_by_id(&mut connection, workspace_id, &repos).await?;
        drop(connection);
        let probes = repos.into_iter().zip(pins.into_values()).map(|(repo, commit)| {
            warnings::base_moved(
                db.bus(),
                CountMissing { workspace_id, space_id: plan.space_id, repo, commit },
            )
        });
        let moved = futures::future::join_all(probes).await;
        plan.warnings.extend(moved.into_iter().flatten());
    }
    Ok(plan)
}

pub async fn read(db: &mut PgConnection, caller: &Caller, request: GetPlan) -> Result<Plan> {
    store::get(db, caller.workspace_id, request.plan_id, request.revision).await?.view(db).await
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListPlans { space_id, limit, after }: ListPlans,
) -> Result<Page<Plan, PlanId>> {
    if let Some(space) = space_id {
        spaces::store::get(db, caller.workspace_id, space).await?;
    }
    let mut page = Filler::new(limit, |plan: &Plan| plan.id);
    for id in store::ids(db, caller.workspace_id, space_id, after, limit.rows()).await? {
        if !page.push(store::get(db, caller.workspace_id, id, None).await?.view(db).await?) {
            break;
        }
    }
    Ok(page.finish())
}

pub async fn authors(db: &mut PgConnection, of: &Orchestration) -> Result<Vec<UserId>> {
    Ok(store::get(db, of.workspace_id, of.plan_id, None).await?.authors)
}

/// Takes the locks under which a plan changes, and reads it as it is under them.
async fn lock(
    commit: &mut Commit,
    workspace: WorkspaceId,
    id: PlanId,
) -> Result<(spaces::Stored, Revision)> {
    catalog::store::lock_workspace(commit, workspace).await?;
    lock_space(commit, workspace, id).await
}

/// The same, when the workspace is locked already.
async fn lock_space(
    commit: &mut Commit,
    workspace: WorkspaceId,
    id: PlanId,
) -> Result<(spaces::Stored, Revision)> {
    let space = store::space_of(commit, workspace, id).await?;
    let space = spaces::store::lock(commit, workspace, space).await?;
    Ok((space, store::get(commit, workspace, id, None).await?))
}

impl Revision {
    fn draft(&self) -> Draft {
        Draft::read(&json!(self.goal), &self.nodes.0)
    }

    /// The commits that its steps would start from. Another repository starts from its base branch.
    async fn starts(&self, db: &mut PgConnection) -> Result<Commits> {
        let mut starts = spaces::store::heads(db, self.space_id).await?.commits;
        starts.extend(self.pins.0.clone());
        Ok(starts)
    }

    /// An open plan is one that the next submission revises.
    fn is_open(&self) -> bool {
        matches!(self.status, PlanStatus::Draft | PlanStatus::Proposed | PlanStatus::Rejected)
    }

    fn require_revision(&self, seen: i32) -> Result<(), Problem> {
        let Self { plan_id, revision, .. } = self;
        (seen == *revision).then_some(()).ok_or_else(|| {
            let detail = format!("{plan_id} is now at revision {revision}; review that one first");
            Code::StaleRevision.because(detail)
        })
    }

    fn cannot_be(&self, verb: &str) -> Problem {
        let Self { plan_id, status, .. } = self;
        Code::WrongState.because(format_args!("{plan_id} is {status}, so it cannot be {verb}"))
    }

    async fn request(&self, db: &mut PgConnection) -> Result<Option<Request>> {
        let Some(id) = self.request_id else { return Ok(None) };
        requests::store::get(db, id).await.map(Some)
    }

    /// Takes it off the list of what waits for people, if it is there.
    async fn close_request(&self, commit: &mut Commit, state: ApprovalState) -> Result<()> {
        match self.request(commit).await?.filter(Request::is_pending) {
            Some(mut request) => request.close(commit, state).await,
            None => Ok(()),
        }
    }

    /// For a decision that comes too late. It says who made the first.
    async fn already_decided(&self, db: &mut PgConnection, verb: &str) -> Result<Problem> {
        let decided_by = self.request(db).await?.and_then(|request| request.state.0.decided_by());
        let mut problem = self.cannot_be(verb);
        problem.detail.extend(decided_by.map(|user| format!("; it was decided by {user}")));
        Ok(Problem { decided_by, ..problem })
    }

    /// Stores a new status and tells the conversation.
    async fn enter(
        &mut self,
        commit: &mut Commit,
        status: PlanStatus,
        reason: Option<&str>,
        progress: Progress,
    ) -> Result<()> {
        (self.status, self.reason) = (status, reason.map(|reason| clip(reason, limit::NOTE)));
        store::save_status(commit, self).await?;
        self.announce(commit, progress);
        Ok(())
    }

    /// For a plan that has not been approved.
    fn unstarted(&self) -> Progress {
        Progress { settled: 0, total: self.nodes.0.as_array().map_or(0, Vec::len) as i32 }
    }

    fn announce(&self, commit: &mut Commit, progress: Progress) {
        let changed = Event::PlanChanged {
            plan_id: self.plan_id,
            revision: self.revision,
            status: self.status,
            goal: self.goal.clone(),
            progress,
            branches: self.branches.0.clone(),
            reason: self.reason.clone(),
        };
        commit.log(self.space_id, changed);
    }

    async fn view(&self, db: &mut PgConnection) -> Result<Plan> {
        let cancelled = self.status == PlanStatus::Cancelled;
        let unstarted = if cancelled { NodeState::Cancelled } else { NodeState::Pending };
        let shown = |node| PlanNode { node, state: unstarted, run_id: None, cost_usd: Some(0.0) };
        let mut nodes: Vec<PlanNode> = self.draft().nodes.into_iter().map(shown).collect();
        let (mut cost_usd, mut max_cost_usd) = (Some(0.0), None);
        if !self.is_open()
            && let Some(running) = orchestration::store::of_plan(db, self.plan_id).await?
        {
            let steps = orchestration::store::steps(db, running.board.id).await?;
            for (node, step) in nodes.iter_mut().zip(steps) {
                (node.state, node.run_id, node.cost_usd) = (step.state, step.run_id, step.cost);
            }
            (cost_usd, max_cost_usd) =
                (orchestration::store::cost(db, running.board.id).await?, running.max_cost);
        }
        let settled = nodes.iter().filter(|node| node.state.is_settled()).count();
        Ok(Plan {
            id: self.plan_id,
            space_id: self.space_id,
            revision: self.revision,
            status: self.status,
            goal: self.goal.clone(),
            progress: Progress { settled: settled as i32, total: nodes.len() as i32 },
            nodes,
            violations: self.violations.0.clone(),
            warnings: self.warnings.0.clone(),
            cost_usd,
            max_cost_usd,
            branches: self.branches.0.clone(),
            reason: self.reason.clone(),
            revised_at: self.revised_at,
        })
    }
}
