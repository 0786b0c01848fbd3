//! Reading plans.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_db::{Db, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        plans::{
            GetPlan, GetPlanFacts, ListPlans, NodeState, Plan, PlanFacts, PlanStatus, Warning,
            WarningCode,
        },
        repos::Repo,
    },
    id::PlanId,
    internal::code::Heads,
    internal::probe::{BaseChange, CompareBase},
    page::{Filler, Page},
};
use sqlx::PgConnection;

use super::store;
use crate::{catalog::Outside, fleet, listings, storage};

/// How long a read of a plan waits for a runner to look at the remote.
const PROBE: Duration = Duration::from_secs(4);

/// For a plan that waits for a decision, a runner is asked whether its base has moved.
pub async fn get(
    outside: Arc<Outside>,
    db: Db,
    caller: Caller,
    GetPlan { plan_id, revision }: GetPlan,
) -> Result<Plan> {
    let (workspace_id, mut connection) = (caller.workspace_id, db.snapshot().await?);
    let mut plan = store::view(&mut connection, workspace_id, plan_id, revision).await?;
    if plan.status == PlanStatus::Running
        && plan.nodes.iter().any(|node| node.state == NodeState::Queued)
    {
        plan.waiting = fleet::wait_of_steps(&mut connection, plan_id).await?;
    }
    if plan.status != PlanStatus::Proposed || revision.is_some() {
        return Ok(plan);
    }
    let space_id = plan.space_id;
    let probes = storage::read(&mut connection, workspace_id, |state| {
        let (pins, space) = (state.plan(plan_id)?.pins.clone(), state.space(space_id)?);
        let repos = state.repos(&Vec::from_iter(pins.keys().copied()))?.into_iter().cloned();
        let probe = |(repo, commit): (Repo, String)| {
            let Heads { delivered, kept, .. } = &space.heads;
            let has_own_work = delivered.contains_key(&repo.id) || kept.contains_key(&repo.id);
            (repo, commit, has_own_work)
        };
        Ok(Vec::from_iter(repos.zip(pins.into_values()).map(probe)))
    })
    .await?;
    drop(connection);
    let moved = probes.into_iter().map(async |(repo, commit, has_own_work)| {
        let of = tokio::time::timeout(PROBE, outside.probed(&db, workspace_id, repo))
            .await
            .ok()?
            .ok()?;
        base_moved(db.bus(), CompareBase { of, commit }, has_own_work).await
    });
    plan.warnings.extend(futures::future::join_all(moved).await.into_iter().flatten());
    Ok(plan)
}

pub async fn facts(
    db: &mut PgConnection,
    caller: &Caller,
    request: GetPlanFacts,
) -> Result<PlanFacts> {
    let plan = store::revision(db, caller.workspace_id, request.plan_id, None).await?;
    let mut facts = PlanFacts { planning: Vec::new(), steps: BTreeMap::new() };
    for (key, Json(ids)) in store::facts(db, &plan).await? {
        let known = key.map_or(&mut facts.planning, |key| facts.steps.entry(key).or_default());
        known.retain(|id| !ids.contains(id));
        known.extend(ids);
    }
    Ok(facts)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListPlans,
) -> Result<Page<Plan, String>> {
    let ListPlans { space_id, status, created_by, repo_id, sort, limit, after } = request;
    let workspace = caller.workspace_id;
    if let Some(space) = space_id {
        storage::read(db, workspace, |state| state.space(space)).await?;
    }
    let query = listings::Query {
        workspace,
        list: "plans",
        sort: sort.unwrap_or_default(),
        created_by,
        statuses: status.map(|status| status.words()),
        repo_id,
        space_id,
        words: None,
    };
    let found = listings::find::<PlanId>(db, query, after.as_deref(), limit).await?;
    let mut page = Filler::new(limit, |plan: &Plan| plan.id);
    for id in &found.ids {
        if !page.push(store::view(db, workspace, *id, None).await?) {
            break;
        }
    }
    Ok(found.with_cursor(page.finish()))
}

/// None also if no runner answers in time. A pin that holds the space's own work always has commits that
/// the base branch lacks.
async fn base_moved(bus: &Bus, probe: CompareBase, has_own_work: bool) -> Option<Warning> {
    let BaseChange { gained, lost } =
        tokio::time::timeout(PROBE, bus.call(&probe)).await.ok()?.ok()?;
    let commits = |count| format!("{count} commit{}", if count == 1 { "" } else { "s" });
    let change = match (gained, lost) {
        (_, 1..) if !has_own_work => {
            format!(
                "has been rewritten, and has lost {} that the plan's steps will see",
                commits(lost)
            )
        }
        (1.., _) => format!("has {} that the plan's steps will not see", commits(gained)),
        (0, _) => return None,
    };
    let message = format!(
        "the base branch of `{}` {change}. Their work is delivered on the branch as it is then",
        probe.of.repo.name
    );
    Some(Warning { code: WarningCode::BaseMoved, keys: Vec::new(), message })
}
