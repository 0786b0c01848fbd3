//! Changing a workspace's settings or a repository's, which reaches into work that is under way.

use std::{fmt::Display, ops::RangeInclusive, sync::Arc};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::{Configure, Settings},
        repos::{Repo, UpdateRepo},
    },
    id::WorkspaceId,
    message::stop_subject,
    pool::Pool,
    problem::Problem,
};
use serde_json::json;

use crate::{
    budget,
    catalog::{self, Models, Offer, Outside},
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
    let was_paused = old.paused;
    let is_about_money = change.max_monthly_cost_usd.is_some() || change.prices.is_some();
    let settings = changed(old, change)?;
    guardrails::check(&settings.guardrails)?;
    catalog::store::save_settings(commit, workspace, &settings).await?;
    match (was_paused, settings.paused) {
        (false, true) => pause(commit, workspace).await?,
        (true, false) => resume(commit, workspace).await?,
        (false, false) | (true, true) => {}
    }
    if is_about_money {
        budget::check(commit, workspace, &settings, &models).await?;
    }
    storage::apply(commit, workspace, |state| {
        state.reschedule()?;
        if is_about_money { state.resume_paused(None) } else { Ok(()) }
    })
    .await?;
    commit.audit(json!(settings));
    Ok(settings)
}

pub async fn update_repo(
    (offer, outside): (Arc<Offer>, Arc<Outside>),
    commit: &mut Commit,
    caller: &Caller,
    request: UpdateRepo,
) -> Result<Repo> {
    let (workspace, repo_id) = (caller.workspace_id, request.repo_id);
    catalog::store::lock_workspace(commit, workspace).await?;
    let old = catalog::store::repos_by_id(commit, workspace, &[repo_id]).await?.remove(0);
    offer.check_pool(request.pool.as_ref().and_then(Option::as_ref))?;
    let environment = request.environment_over(old.environment);
    let delivery = request.delivery_over(old.delivery);
    let new_setup = request.setup.map(|setup| setup.map(|command| command.to_string()));
    let setup = new_setup.unwrap_or(old.setup.clone());
    let setup_hosts = if setup == old.setup { old.setup_hosts } else { Vec::new() };
    let pool = request.pool.unwrap_or(old.pool.clone());
    let repo = Repo { setup, pool, environment, delivery, setup_hosts, ..old };
    catalog::check_settings(&outside, commit, workspace, &repo).await?;
    catalog::store::save_repo(commit, &repo).await?;
    catalog::store::retry_forges(commit, workspace).await?;
    if repo.pool != old.pool {
        // The spaces that have the repository follow it to its new pool.
        let query = sqlx::query(
            "UPDATE spaces SET pool = coalesce((
                 SELECT pool FROM repos WHERE id = ANY(repo_ids) AND pool IS NOT NULL
                 ORDER BY array_position(repo_ids, id) LIMIT 1
             ), $3) WHERE workspace_id = $1 AND $2 = ANY(repo_ids)",
        );
        query.bind(workspace).bind(repo_id).bind(Pool::default()).execute(&mut **commit).await?;
    }
    commit.audit(catalog::audit_details(&repo));
    Ok(repo.shown(true))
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
