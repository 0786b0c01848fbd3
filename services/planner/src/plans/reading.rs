//! Reading plans.

use std::time::Duration;

use naqsha_bus::Bus;
use naqsha_db::{Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::plans::{GetPlan, ListPlans, Plan, PlanStatus, Warning, WarningCode},
    id::PlanId,
    internal::probe::CountMissing,
    page::{Filler, Page},
};
use sqlx::PgConnection;

use super::store;
use crate::storage;

/// How long a read of a plan waits for a runner to look at the remote.
const PROBE: Duration = Duration::from_secs(4);

/// For a plan that waits for a decision, a runner is asked whether its base has moved.
pub async fn get(db: Db, caller: Caller, GetPlan { plan_id, revision }: GetPlan) -> Result<Plan> {
    let (workspace_id, mut connection) = (caller.workspace_id, db.snapshot().await?);
    let mut plan = store::view(&mut connection, workspace_id, plan_id, revision).await?;
    if plan.status != PlanStatus::Proposed || revision.is_some() {
        return Ok(plan);
    }
    let space_id = plan.space_id;
    let probes = storage::read(&mut connection, workspace_id, |state| {
        let starts = state.plan(plan_id)?.starts(&state.space(space_id)?.heads.commits);
        let repos = state.repos(&Vec::from_iter(starts.keys().copied()))?.into_iter().cloned();
        let probe = |(repo, commit)| CountMissing { workspace_id, space_id, repo, commit };
        Ok(Vec::from_iter(repos.zip(starts.into_values()).map(probe)))
    })
    .await?;
    drop(connection);
    let moved = probes.into_iter().map(|probe| base_moved(db.bus(), probe));
    plan.warnings.extend(futures::future::join_all(moved).await.into_iter().flatten());
    Ok(plan)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListPlans { space_id, limit, after }: ListPlans,
) -> Result<Page<Plan, PlanId>> {
    let workspace = caller.workspace_id;
    if let Some(space) = space_id {
        storage::read(db, workspace, |state| state.space(space)).await?;
    }
    let mut page = Filler::new(limit, |plan: &Plan| plan.id);
    for id in store::ids(db, workspace, space_id, after, limit.rows()).await? {
        if !page.push(store::view(db, workspace, id, None).await?) {
            break;
        }
    }
    Ok(page.finish())
}

/// None also if no runner answers in time.
async fn base_moved(bus: &Bus, probe: CountMissing) -> Option<Warning> {
    let missing =
        tokio::time::timeout(PROBE, bus.call(&probe)).await.ok()?.ok().filter(|n| *n > 0)?;
    let (repo, commits) = (probe.repo.name, if missing == 1 { "commit" } else { "commits" });
    let message = format!(
        "the base branch of `{repo}` has {missing} {commits} that the plan's steps will not see"
    );
    Some(Warning { code: WarningCode::BaseMoved, keys: Vec::new(), message })
}
