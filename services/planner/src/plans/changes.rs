//! What a plan has changed in the code, and what an edit has changed in a plan.

use naqsha_db::Result;
use naqsha_protocol::{
    access::Caller,
    api::changes::{ComparePlan, Comparison, Diff, GetPlanDiff, GetRunDiff},
    id::RepoId,
    page::Page,
    problem::Problem,
};
use sqlx::PgConnection;

use super::store;
use crate::{graphs::differences::changes, runs};

pub async fn diff(
    db: &mut PgConnection,
    caller: &Caller,
    request: GetPlanDiff,
) -> Result<Page<Diff, RepoId>> {
    let GetPlanDiff { plan_id, key, limit, after } = request;
    let plan = store::view(db, caller.workspace_id, plan_id, None).await?;
    let run = match key {
        Some(key) => {
            let node = plan.nodes.iter().find(|shown| shown.node.key == *key);
            node.ok_or_else(|| Problem::not_found(format_args!("step {key}")))?.run_id
        }
        None => store::last_merge(db, plan_id).await?.map(|(run, _)| run),
    };
    match run {
        Some(run_id) => runs::diffs(db, caller, GetRunDiff { run_id, limit, after }).await,
        None => Ok(Page { items: Vec::new(), next: None }),
    }
}

pub async fn compare(
    db: &mut PgConnection,
    caller: &Caller,
    request: ComparePlan,
) -> Result<Comparison> {
    let old = store::revision(db, caller.workspace_id, request.plan_id, Some(request.from)).await?;
    let new = store::revision(db, caller.workspace_id, request.plan_id, Some(request.to)).await?;
    Ok(Comparison {
        goal_changed: old.goal != new.goal,
        nodes: changes(&old.draft().nodes, &new.draft().nodes),
    })
}
