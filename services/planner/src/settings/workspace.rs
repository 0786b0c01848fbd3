//! A workspace's settings, and the operator's ceilings on them.

use std::{fmt::Display, ops::RangeInclusive, sync::Arc};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::{Configure, Settings},
        fleet::{Quota, SetQuota},
    },
    id::WorkspaceId,
    internal::removal::FindWorkspace,
    message::stop_subject,
    problem::{Code, Problem},
};
use serde_json::json;

use super::changes::with_changes;
use crate::{
    budget,
    catalog::{self, Models},
    guardrails,
    lifecycle::BACKGROUND_RANK,
    storage,
};

const STEPS: RangeInclusive<i32> = 1..=10_000;
const DAYS: RangeInclusive<i32> = 1..=36_500;
const DEPTH: RangeInclusive<usize> = 0..=10;

pub async fn configure(
    models: Arc<Models>,
    commit: &mut Commit,
    caller: &Caller,
    change: Configure,
) -> Result<Settings> {
    let workspace = caller.workspace_id;
    let old = catalog::store::lock_workspace(commit, workspace).await?;
    if change.version.is_some_and(|seen| seen != old.version) {
        let why = format!(
            "the settings have been changed, and are now at version {}; read them again",
            old.version
        );
        return Err(Code::StaleRevision.because(why).into());
    }
    let is_about_money = change.max_monthly_cost_usd.is_some() || change.prices.is_some();
    if old.quota.paused && change.paused == Some(false) && !old.paused {
        return Err(Problem::invalid(
            "paused",
            "cannot be lifted, because the operator has paused this workspace",
        )
        .into());
    }
    let settings = changed(old.clone(), change)?;
    guardrails::check(&settings.guardrails)?;
    require_under_ceilings(&settings)?;
    // Lower prices would lift a ceiling on cost as surely as a higher cap.
    if old.quota.max_monthly_cost_usd.is_some()
        && settings.prices != old.prices
        && !caller.server_admin
    {
        let why =
            "can be changed only by a server admin, because the operator has set a ceiling on cost";
        return Err(Problem::invalid("prices", why).into());
    }
    replace(commit, workspace, (&old, &settings), is_about_money.then_some(&*models)).await?;
    commit.audit(with_changes(json!(old), json!(settings)));
    Ok(settings)
}

pub async fn set_quota(
    models: Arc<Models>,
    commit: &mut Commit,
    _: &Caller,
    change: SetQuota,
) -> Result<Quota> {
    let workspace_id = change.workspace_id;
    commit.bus().call(&FindWorkspace { workspace_id }).await?;
    let old = catalog::store::lock_workspace(commit, workspace_id).await?;
    let steps = change.max_parallel_steps.unwrap_or(old.quota.max_parallel_steps);
    let quota = Quota {
        max_parallel_steps: within("max_parallel_steps", STEPS, steps)?,
        max_monthly_cost_usd: change.max_monthly_cost_usd.unwrap_or(old.quota.max_monthly_cost_usd),
        paused: change.paused.unwrap_or(old.quota.paused),
    };
    let caps = old.max_monthly_cost_usd.into_iter().chain(quota.max_monthly_cost_usd);
    let settings = Settings {
        max_parallel_steps: old
            .max_parallel_steps
            .min(quota.max_parallel_steps.unwrap_or(i32::MAX)),
        max_monthly_cost_usd: caps.reduce(f64::min),
        quota,
        version: old.version + 1,
        ..old.clone()
    };
    let is_about_money = change.max_monthly_cost_usd.is_some();
    replace(commit, workspace_id, (&old, &settings), is_about_money.then_some(&*models)).await?;
    commit.audit_in(workspace_id);
    commit.audit(with_changes(json!(old.quota), json!(quota)));
    Ok(quota)
}

fn require_under_ceilings(settings: &Settings) -> Result<(), Problem> {
    let above = |field, ceiling: &dyn Display| {
        Err(Problem::invalid(
            field,
            format_args!("must be at most {ceiling}, which is the operator's ceiling"),
        ))
    };
    match (settings.quota.max_parallel_steps, settings.quota.max_monthly_cost_usd) {
        (Some(most), _) if settings.max_parallel_steps > most => above("max_parallel_steps", &most),
        (_, Some(most)) if settings.max_monthly_cost_usd.is_none_or(|cap| cap > most) => {
            above("max_monthly_cost_usd", &most)
        }
        _ => Ok(()),
    }
}

/// `models` are given if the cap or the prices may have changed.
async fn replace(
    commit: &mut Commit,
    workspace: WorkspaceId,
    (old, new): (&Settings, &Settings),
    models: Option<&Models>,
) -> Result<()> {
    catalog::store::save_settings(commit, workspace, new).await?;
    match (old.is_paused(), new.is_paused()) {
        (false, true) => pause(commit, workspace).await?,
        (true, false) => resume(commit, workspace).await?,
        (false, false) | (true, true) => {}
    }
    if let Some(models) = models {
        budget::check(commit, workspace, new, models).await?;
    }
    storage::apply(commit, workspace, |state| {
        state.reschedule()?;
        if models.is_some() { state.resume_paused(None) } else { Ok(()) }
    })
    .await
}

/// Asks the runners of a workspace that has just been paused to hand its runs back.
async fn pause(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    let sql = "SELECT id FROM runs WHERE state = 'running' AND workspace_id = $1";
    let running = sqlx::query_scalar(sql).bind(workspace).fetch_all(&mut **commit).await?;
    running.into_iter().for_each(|run| commit.nudge(stop_subject(run)));
    Ok(())
}

/// Tells runners of the runs that have waited out a pause. The workspace's new steps join the present
/// round, so that its backlog does not go before other workspaces.
async fn resume(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    let sql = "WITH waiting AS (
            SELECT id, row_number() OVER (PARTITION BY pool, rank > 0 ORDER BY rank) + coalesce((
                SELECT rank - 1 FROM due_runs due
                WHERE due.pool = runs.pool AND rank > 0 AND rank < $2 AND workspace_id <> $1 ORDER BY rank LIMIT 1
            ), 0) AS round FROM runs WHERE state = 'queued' AND workspace_id = $1
        )
        UPDATE runs SET queued_at = now(), rank = CASE WHEN rank > 0 AND rank < $2 THEN round ELSE rank END
        FROM waiting WHERE runs.id = waiting.id RETURNING pool";
    let pools = sqlx::query_scalar(sql)
        .bind(workspace)
        .bind(BACKGROUND_RANK)
        .fetch_all(&mut **commit)
        .await?;
    pools.into_iter().for_each(|pool| commit.hint(pool, 1));
    Ok(())
}

fn changed(old: Settings, new: Configure) -> Result<Settings, Problem> {
    Ok(Settings {
        quota: old.quota,
        version: old.version + 1,
        max_parallel_steps: within("max_parallel_steps", STEPS, new.max_parallel_steps)?
            .unwrap_or(old.max_parallel_steps),
        max_parallel_steps_per_plan: within(
            "max_parallel_steps_per_plan",
            STEPS,
            new.max_parallel_steps_per_plan,
        )?
        .unwrap_or(old.max_parallel_steps_per_plan),
        max_delegation_depth: within("max_delegation_depth", DEPTH, new.max_delegation_depth)?
            .unwrap_or(old.max_delegation_depth),
        max_monthly_cost_usd: new.max_monthly_cost_usd.unwrap_or(old.max_monthly_cost_usd),
        prices: new.prices.unwrap_or(old.prices),
        strict_memory: new.strict_memory.unwrap_or(old.strict_memory),
        require_second_person: new.require_second_person.unwrap_or(old.require_second_person),
        guardrails: new.guardrails.unwrap_or(old.guardrails),
        unlisted_commands: new.unlisted_commands.unwrap_or(old.unlisted_commands),
        paused: new.paused.unwrap_or(old.paused),
        retention_days: within(
            "retention_days",
            DAYS,
            new.retention_days.unwrap_or(old.retention_days),
        )?,
    })
}

fn within<T: PartialOrd + Display>(
    field: &str,
    range: RangeInclusive<T>,
    value: Option<T>,
) -> Result<Option<T>, Problem> {
    match value {
        Some(value) if !range.contains(&value) => Err(Problem::invalid(
            field,
            format_args!("must be from {} to {}", range.start(), range.end()),
        )),
        value => Ok(value),
    }
}
