//! Making revisions: an agent's or a person's submission, and a person's edit.

use std::time::SystemTime;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        plans::{Plan, PlanStatus, RevisePlan, SubmitPlan, Violation},
        spaces::Space,
    },
    attempt::Commits,
    id::{PlanId, WorkspaceId},
    problem::Problem,
};
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::{Revision, draft::Draft, graph::PlanGraph, lock, store};
use crate::{catalog, spaces};

pub async fn submit(commit: &mut Commit, caller: &Caller, request: SubmitPlan) -> Result<Plan> {
    let space = spaces::store::lock(commit, caller.workspace_id, request.space_id).await?;
    let content = json!({"goal": request.goal, "nodes": request.nodes});
    let plan = propose(commit, caller.workspace_id, &space, content, Commits::new()).await?;
    let plan = plan.map_err(Problem::invalid_plan)?;
    commit.audit(json!({"plan_id": plan.id, "revision": plan.revision}));
    Ok(plan)
}

/// Stores a valid plan as the next revision of a locked space's open plan, or as a new one.
pub async fn propose(
    commit: &mut Commit,
    workspace: WorkspaceId,
    space: &Space,
    content: Value,
    pins: Commits,
) -> Result<Result<Plan, Vec<Violation>>> {
    let draft = Draft::read_whole(&content);
    if let Err(violations) = PlanGraph::new(&draft, &repo_names(commit, workspace, space).await?) {
        return Ok(Err(violations));
    }
    let open = store::open(commit, workspace, space.id).await?;
    let revision = Revision {
        plan_id: open.as_ref().map_or_else(PlanId::generate, |open| open.plan_id),
        space_id: space.id,
        revision: open.map_or(1, |open| open.revision + 1),
        goal: draft.goal,
        nodes: Json(content["nodes"].clone()),
        violations: Json(Vec::new()),
        pins: Json(pins),
        revised_at: SystemTime::now().into(),
        status: PlanStatus::Proposed,
        reason: None,
        branches: Json(Vec::new()),
    };
    Ok(Ok(store::insert(commit, workspace, revision).await?.announce(commit).await?))
}

pub async fn revise(commit: &mut Commit, caller: &Caller, request: RevisePlan) -> Result<Plan> {
    let (space, edited) = lock(commit, caller.workspace_id, request.plan_id).await?;
    edited.require_revision(request.revision)?;
    if !edited.is_open() {
        return Err(edited.cannot_be("edited").into());
    }
    let nodes = request.nodes.unwrap_or(edited.nodes.0);
    let draft = Draft::read(&request.goal.unwrap_or(json!(edited.goal)), &nodes);
    let repos = repo_names(commit, caller.workspace_id, &space).await?;
    let violations = PlanGraph::new(&draft, &repos).err().unwrap_or_default();
    if draft.is_oversized() {
        return Err(Problem::invalid_plan(violations).into());
    }
    let revision = Revision {
        revision: edited.revision + 1,
        goal: draft.goal,
        nodes: Json(nodes),
        status: if violations.is_empty() { PlanStatus::Proposed } else { PlanStatus::Draft },
        violations: Json(violations),
        revised_at: SystemTime::now().into(),
        reason: None,
        ..edited
    };
    commit.audit(json!({"plan_id": revision.plan_id, "revision": revision.revision}));
    store::insert(commit, caller.workspace_id, revision).await?.announce(commit).await
}

pub(super) async fn repo_names(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    space: &Space,
) -> Result<Vec<String>> {
    let repos = catalog::store::repos_by_id(db, workspace, &space.repo_ids).await?;
    Ok(repos.into_iter().map(|repo| repo.name).collect())
}
