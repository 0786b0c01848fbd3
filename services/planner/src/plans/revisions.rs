//! Making revisions: an agent's or a person's submission, and a person's edit.

use std::time::SystemTime;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::{ApprovalState, Matter},
        plans::{Plan, PlanStatus, RevisePlan, SubmitPlan, Violation},
    },
    id::{AgentId, PlanId, UserId},
    internal::attempt::Commits,
    limit,
    problem::Problem,
    text::json_len,
};
use serde_json::{Value, json};
use sqlx::PgConnection;

use super::{Revision, draft::Draft, graph::PlanGraph, lock, store, warnings::overlaps};
use crate::{catalog, requests::Request, spaces};

pub struct Submission {
    /// An object with a goal and nodes.
    pub content: Value,
    pub pins: Commits,
    pub agent_id: AgentId,
    pub authors: Vec<UserId>,
}

pub async fn submit(commit: &mut Commit, caller: &Caller, request: SubmitPlan) -> Result<Plan> {
    let space = spaces::store::lock(commit, caller.workspace_id, request.space_id).await?;
    let content = json!({"goal": request.goal, "nodes": request.nodes});
    let (agent_id, authors) = (space.agent_id, vec![caller.user_id]);
    let submission = Submission { content, pins: Commits::new(), agent_id, authors };
    let plan = propose(commit, &space, submission).await?;
    let plan = plan.map_err(Problem::invalid_plan)?;
    commit.audit(json!({"plan_id": plan.id, "revision": plan.revision}));
    Ok(plan)
}

/// Stores a valid plan as the next revision of a locked space's open plan, or as a new one.
pub async fn propose(
    commit: &mut Commit,
    space: &spaces::Stored,
    Submission { content, pins, agent_id, authors }: Submission,
) -> Result<Result<Plan, Vec<Violation>>> {
    let draft = Draft::read_whole(&content);
    let warnings = match PlanGraph::new(&draft, &repo_names(commit, space).await?) {
        Ok(graph) => overlaps(&draft.nodes, &graph),
        Err(violations) => return Ok(Err(violations)),
    };
    let open = store::open(commit, space.workspace_id, space.id).await?;
    let revision = Revision {
        plan_id: open.as_ref().map_or_else(PlanId::generate, |open| open.plan_id),
        space_id: space.id,
        revision: open.as_ref().map_or(1, |open| open.revision + 1),
        goal: draft.goal,
        nodes: Json(content["nodes"].clone()),
        violations: Json(Vec::new()),
        warnings: Json(warnings),
        pins: Json(pins),
        agent_id,
        authors,
        request_id: None,
        revised_at: SystemTime::now().into(),
        status: PlanStatus::Proposed,
        reason: None,
        branches: Json(Vec::new()),
    };
    Ok(Ok(publish(commit, space, open.as_ref(), revision).await?))
}

pub async fn revise(commit: &mut Commit, caller: &Caller, request: RevisePlan) -> Result<Plan> {
    let (space, edited) = lock(commit, caller.workspace_id, request.plan_id).await?;
    edited.require_revision(request.revision)?;
    if !edited.is_open() {
        return Err(edited.cannot_be("edited").into());
    }
    let nodes = request.nodes.unwrap_or_else(|| edited.nodes.0.clone());
    let draft = Draft::read(&request.goal.unwrap_or(json!(edited.goal)), &nodes);
    let repos = repo_names(commit, &space).await?;
    let (warnings, violations) = match PlanGraph::new(&draft, &repos) {
        Ok(graph) => (overlaps(&draft.nodes, &graph), Vec::new()),
        Err(violations) => (Vec::new(), violations),
    };
    if draft.is_oversized() {
        return Err(Problem::invalid_plan(violations).into());
    }
    let revision = Revision {
        revision: edited.revision + 1,
        goal: draft.goal,
        nodes: Json(nodes),
        status: if violations.is_empty() { PlanStatus::Proposed } else { PlanStatus::Draft },
        violations: Json(violations),
        warnings: Json(warnings),
        revised_at: SystemTime::now().into(),
        reason: None,
        pins: edited.pins.clone(),
        authors: vec![caller.user_id],
        request_id: None,
        branches: Json(Vec::new()),
        ..edited
    };
    commit.audit(json!({"plan_id": revision.plan_id, "revision": revision.revision}));
    publish(commit, &space, Some(&edited), revision).await
}

/// Stores a revision, and puts it in the place of the one before it on the list of what waits.
async fn publish(
    commit: &mut Commit,
    space: &spaces::Stored,
    before: Option<&Revision>,
    mut new: Revision,
) -> Result<Plan> {
    if let Some(before) = before {
        before.close_request(commit, ApprovalState::Withdrawn).await?;
        new.authors.extend(&before.authors);
    }
    new.authors.sort();
    new.authors.dedup();
    if new.status == PlanStatus::Proposed {
        let (plan_id, revision, goal) = (new.plan_id, new.revision, new.goal.clone());
        let matter = Matter::Plan { plan_id, revision, goal, steps: new.draft().nodes.len() };
        let request = Request { authors: new.authors.clone(), ..space.request(matter) };
        request.open(commit).await?;
        new.request_id = Some(request.id);
    }
    let new = store::insert(commit, space.workspace_id, new).await?;
    let plan = new.view(commit).await?;
    new.announce(commit, plan.progress);
    // Only a draft can be this large, and it could never be read again.
    if json_len(&plan) > limit::BODY - limit::NOTE {
        return Err(Problem::invalid_plan(plan.violations).into());
    }
    Ok(plan)
}

pub(super) async fn repo_names(
    db: &mut PgConnection,
    space: &spaces::Stored,
) -> Result<Vec<String>> {
    let repos = catalog::store::repos_by_id(db, space.workspace_id, &space.repo_ids).await?;
    Ok(repos.into_iter().map(|repo| repo.name).collect())
}
