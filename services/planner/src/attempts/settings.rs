//! Changing a workspace's settings, which can set steps and paused runs going.

use std::{fmt::Display, ops::RangeInclusive, sync::Arc};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::catalog::{Configure, Settings},
    problem::Problem,
};
use serde_json::json;

use super::spending;
use crate::{
    budget,
    catalog::{self, Models},
    guardrails, orchestration, runs,
};

const STEPS: RangeInclusive<i32> = 1..=10_000;
const DAYS: RangeInclusive<i32> = 1..=36_500;
const DEPTH: RangeInclusive<usize> = 0..=10;

/// A higher cap on steps takes effect at once, and a lower one as steps end.
pub async fn configure(
    models: Arc<Models>,
    commit: &mut Commit,
    caller: &Caller,
    change: Configure,
) -> Result<Settings> {
    let workspace = caller.workspace_id;
    let old = catalog::store::lock_workspace(commit, workspace).await?;
    let was_paused = old.paused;
    let is_about_money = change.max_monthly_cost_usd.is_some() || change.prices.is_some();
    let settings = changed(old, change)?;
    guardrails::check(&settings.guardrails)?;
    catalog::store::save_settings(commit, workspace, &settings).await?;
    match (was_paused, settings.paused) {
        (false, true) => runs::queue::pause(commit, workspace).await?,
        (true, false) => runs::queue::resume(commit, workspace).await?,
        (false, false) | (true, true) => {}
    }
    if is_about_money {
        budget::check(commit, workspace, &settings, &models).await?;
        spending::resume(commit, workspace, None).await?;
    }
    orchestration::release(commit, workspace).await?;
    commit.audit(json!(settings));
    Ok(settings)
}

fn changed(old: Settings, new: Configure) -> Result<Settings, Problem> {
    Ok(Settings {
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
