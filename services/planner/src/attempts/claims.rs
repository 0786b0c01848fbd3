//! Handing runs to runners. Any number of claims costs one statement, which also reads all that a
//! step with no repository needs.

use std::{collections::BTreeMap, time::Duration};

use naqsha_db::{Commit, Json, Result, column};
use naqsha_protocol::{
    api::{
        catalog::{Adapter, Agent},
        runs::RunKind,
    },
    event::Event,
    id::{AgentId, ClaimId, PlanId, RepoId, RunId},
    internal::{
        attempt::{Assignment, Checkpoint, Claim, Commits, Heads, Lease, Source},
        memory::{Actor, MemoryPrincipal, Session},
    },
    message::pipeline_subject,
    mode::Mode,
    pool::Pool,
};

use super::tool_set;
use crate::{
    catalog, plans,
    runs::{Owner, Task, transcript},
};

/// A run that has been taken, before the memory service has been asked about it.
pub struct Taken {
    pub assignment: Assignment,
    /// None for a delegate, whose grants depend on its whole chain.
    pub agency: Option<MemoryPrincipal>,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: RunId,
    claim_id: ClaimId,
    attempt: i32,
    /// False if this claim has taken it before.
    is_new: bool,
    #[sqlx(flatten)]
    owner: Owner,
    #[sqlx(flatten)]
    task: Task,
    root_id: Option<RunId>,
    checkpoint: Json<Checkpoint>,
    agent_id: AgentId,
    name: String,
    role: Option<String>,
    adapter: Adapter,
    agent_model: Option<String>,
    mode: Mode,
    unattended: bool,
    repo_ids: Vec<RepoId>,
    heads: Json<Heads>,
    plan_id: Option<PlanId>,
    pins: Option<Json<Commits>>,
    is_capped: bool,
    strict_memory: bool,
}

/// Gives each claim the run that is due first. One that arrives again gets the run that it took
/// before. All times are on Postgres's clock.
pub async fn take(
    commit: &mut Commit,
    pool: &Pool,
    claims: &[&Claim],
    length: Duration,
) -> Result<BTreeMap<ClaimId, Taken>> {
    let claims = Vec::from_iter(BTreeMap::from_iter(
        claims.iter().map(|it| (it.claim_id, &it.default_model)),
    ));
    let rows: Vec<Row> = sqlx::query_as(
        "WITH again AS (
             UPDATE runs SET lease_until = now() + $4 WHERE claim_id = ANY($1) AND state = 'running'
             RETURNING runs.*, false AS is_new
         ), fresh AS (
             SELECT array_agg(claim) AS claims, array_agg(model) AS models, count(*)
             FROM unnest($1, $2) given (claim, model) WHERE claim NOT IN (SELECT claim_id FROM again)
         ), due AS (
             SELECT id, row_number() OVER () AS n FROM (
                 SELECT id FROM due_runs WHERE pool = $3 ORDER BY rank, id
                 LIMIT (SELECT count FROM fresh) FOR NO KEY UPDATE SKIP LOCKED
             ) locked
         ), taken AS (
             UPDATE runs SET state = 'running', attempt = attempt + 1, claim_id = claims[n],
                 lease_until = now() + $4, claimed_at = now(), reserved = 0, rank = least(rank, 0),
                 model = coalesce((SELECT model FROM agents WHERE agents.id = agent_id), models[n])
             FROM due, fresh WHERE runs.id = due.id RETURNING runs.*, true AS is_new
         )
         SELECT run.id, claim_id, attempt, is_new, workspace_id, space_id, kind, orchestration_id, position,
             pipeline_run_id, node, title, prompt, work, trace, root_id, checkpoint, agent_id, agent.*,
             space.*, plan_id, pins, max_cost IS NOT NULL OR is_capped IS TRUE AS is_capped,
             strict_memory IS TRUE AS strict_memory
         FROM (TABLE again UNION ALL TABLE taken) run
         CROSS JOIN LATERAL (SELECT name, role, adapter, model AS agent_model FROM agents WHERE id = agent_id OFFSET 0) agent
         CROSS JOIN LATERAL (SELECT mode, unattended, repo_ids, heads FROM spaces WHERE id = run.space_id OFFSET 0) space
         LEFT JOIN LATERAL (SELECT plan_id, pins, max_cost FROM orchestrations WHERE id = orchestration_id OFFSET 0) plan ON true
         LEFT JOIN LATERAL (SELECT is_capped, strict_memory FROM workspaces WHERE id = workspace_id OFFSET 0) settings ON true",
    )
    .bind(column(&claims, |claim| claim.0))
    .bind(column(&claims, |claim| claim.1.as_deref()))
    .bind(pool)
    .bind(length)
    .fetch_all(&mut **commit)
    .await?;
    let mut taken = BTreeMap::new();
    for row in rows {
        taken.insert(row.claim_id, assign(commit, row, length).await?);
    }
    Ok(taken)
}

async fn assign(commit: &mut Commit, row: Row, lease_length: Duration) -> Result<Taken> {
    let Row { id: run_id, attempt, owner, agent_id, name, role, adapter, .. } = row;
    let Owner { workspace_id, space_id, kind, .. } = owner;
    if row.is_new {
        commit.log(space_id, Event::RunStarted { run_id, kind, attempt });
        owner.pipeline_run_id.into_iter().for_each(|run| commit.nudge(pipeline_subject(run)));
    }
    let repos = catalog::store::repos_by_id(commit, workspace_id, &row.repo_ids).await?;
    let agency = (kind != RunKind::Delegate).then(|| MemoryPrincipal {
        workspace_id,
        actor: Actor::Run(Session { agent_id, space_id, run_id }),
        role: role.clone(),
        delegated_by: Vec::new(),
        repos: repos.iter().map(|repo| (repo.id, repo.name.clone())).collect(),
        strict_memory: row.strict_memory,
    });
    let Task { title, prompt, work: Json(mut work), trace } = row.task;
    let mut starts = row.pins.map_or(row.heads.0.commits, |pins| pins.0);
    starts.append(&mut work.starts);
    let sources = Vec::from_iter(repos.into_iter().map(|repo| Source {
        start: starts.remove(&repo.id),
        inputs: work.inputs.remove(&repo.id).unwrap_or_default(),
        repo,
    }));
    let (mut briefing, mut history) = (None, None);
    if kind == RunKind::Turn {
        briefing = plans::briefing(commit, workspace_id, space_id).await?;
    }
    if kind == RunKind::Turn || attempt > 1 {
        history = Some(transcript::start(commit, run_id, owner).await?);
    }
    let assignment = Assignment {
        lease: Lease { run_id, attempt },
        lease_length,
        kind,
        workspace_id,
        space_id,
        plan_id: row.plan_id,
        root_id: row.root_id.unwrap_or(run_id),
        agent: Agent { id: agent_id, name, role, adapter, model: row.agent_model },
        tool_set: tool_set(owner, row.mode, row.unattended),
        title,
        prompt,
        briefing,
        memory: None,
        checks: work.checks,
        is_capped: row.is_capped,
        history,
        sources,
        allowed_urls: Vec::new(),
        checkpoint: row.checkpoint.0,
        trace,
    };
    Ok(Taken { assignment, agency })
}
