//! Caps on cost: a call is reserved before it is made, a run that meets a cap waits, and a change
//! of a cap lets it try again.

use std::{sync::Arc, time::SystemTime};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        cost::SetPlanCap,
        plans::{GetPlan, Plan},
    },
    event::Event,
    id::{OrchestrationId, WorkspaceId},
    internal::attempt::{Reserve, Reserved},
};
use serde_json::json;
use sqlx::PgConnection;

use super::ending::Locked;
use crate::{
    budget::{self, Fit},
    catalog::{self, Models},
    orchestration, plans,
    runs::{self, Owner, lease},
};

pub async fn reserve(commit: &mut Commit, request: Reserve) -> Result<Reserved> {
    let workspace = runs::store::owner(commit, request.lease.run_id).await?.workspace_id;
    // Two runs must not both be promised the same dollar.
    catalog::store::lock_workspace(commit, workspace).await?;
    let mut locked = Locked::take(commit, request.lease.run_id).await?;
    lease::check(&locked.run, request.lease)?;
    let (settings, run_id) = (catalog::store::settings(commit, workspace).await?, locked.run.id);

    let mut accounts = Vec::new();
    if let Some(cap) = settings.max_monthly_cost_usd {
        let account = budget::store::month_account(commit, workspace, cap, run_id).await?;
        accounts.push(("the workspace's cap for this month", account));
    }
    if let Some((id, cap)) =
        locked.orchestration.as_ref().and_then(|it| Some((it.board.id, it.max_cost?)))
    {
        accounts
            .push(("the plan's cap", budget::store::plan_account(commit, id, cap, run_id).await?));
    }
    let model = locked.run.model.as_deref();
    let cost = match model.and_then(|model| settings.prices.get(model)) {
        Some(price) => price.at_most(request.input_tokens, request.output_tokens),
        None if accounts.is_empty() => 0.0,
        None => return Ok(Reserved::Unpriced(budget::unpriced(model))),
    };
    match accounts
        .iter()
        .map(|(name, account)| (account.fit(cost), name, account))
        .max_by_key(|it| it.0)
    {
        None | Some((Fit::Now, ..)) => {
            locked.run.reserved = cost;
            runs::store::save(commit, &locked.run).await?;
            Ok(Reserved::Granted)
        }
        Some((Fit::Later, ..)) => {
            // Or two runs could wait for what each still holds from a call that failed.
            locked.run.reserved = 0.0;
            runs::store::save(commit, &locked.run).await?;
            Ok(Reserved::Later)
        }
        Some((Fit::Never, name, account)) => {
            let (cap, spent) = (account.cap, account.spent);
            let why = format!(
                "The next model call could cost ${cost:.4}, and ${spent:.4} is spent of {name}, ${cap}. \
                 Raise the cap to go on."
            );
            commit.log(locked.run.owner.space_id, Event::Notice { run_id, text: why.clone() });
            locked.run.paused_at = Some(SystemTime::now().into());
            locked.park(commit).await?;
            if let Some(of) = &locked.orchestration {
                plans::follow_pauses(commit, of, Some(&why)).await?;
            }
            Ok(Reserved::Parked)
        }
    }
}

pub async fn set_cap(
    models: Arc<Models>,
    commit: &mut Commit,
    caller: &Caller,
    request: SetPlanCap,
) -> Result<Plan> {
    let orchestration = plans::set_cap(&models, commit, caller, &request).await?;
    resume(commit, caller.workspace_id, Some(orchestration)).await?;
    commit.audit(json!(request));
    plans::read(commit, caller, GetPlan { plan_id: request.plan_id, revision: None }).await
}

/// Wakes the runs that have met a cap, in one plan or in all. One that still does not fit parks again.
pub(super) async fn resume(
    commit: &mut Commit,
    within: WorkspaceId,
    only: Option<OrchestrationId>,
) -> Result<()> {
    catalog::store::lock_workspace(commit, within).await?;
    for id in runs::store::paused(commit, within, only).await? {
        let mut locked = Locked::take(commit, id).await?;
        locked.run.paused_at = None;
        locked.wake(commit).await?;
        if let Some(of) = &locked.orchestration {
            plans::follow_pauses(commit, of, None).await?;
        }
    }
    Ok(())
}

pub(super) async fn is_capped(db: &mut PgConnection, owner: &Owner) -> Result<bool> {
    if let Some(id) = owner.orchestration_id
        && orchestration::store::get(db, id).await?.max_cost.is_some()
    {
        return Ok(true);
    }
    Ok(catalog::store::settings(db, owner.workspace_id).await?.max_monthly_cost_usd.is_some())
}
