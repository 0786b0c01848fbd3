//! Turns ready tickets into runs, as far as the caps allow.

use std::{collections::BTreeMap, ops::RangeInclusive};

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::{Configure, Settings},
        runs::RunKind,
    },
    attempt::Checkpoint,
    event::Event,
    id::{OrchestrationId, WorkspaceId},
    problem::Problem,
};
use naqsha_telemetry::trace;
use serde_json::json;

use super::{
    Orchestration, joined, prompt,
    store::{self, ReadyTicket},
};
use crate::{
    catalog, guardrails,
    runs::{self, Inputs, State, Task},
};

const CAPS: RangeInclusive<i32> = 1..=10_000;

/// Changes the settings. A higher cap takes effect at once, and a lower one as steps end.
pub async fn configure(
    commit: &mut Commit,
    caller: &Caller,
    request: Configure,
) -> Result<Settings> {
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    let old = catalog::store::settings(commit, caller.workspace_id).await?;
    let cap = |field: &str, new: Option<i32>, old: i32| match new.unwrap_or(old) {
        cap if CAPS.contains(&cap) => Ok(cap),
        _ => Err(Problem::invalid(field, format_args!("must be from 1 to {}", CAPS.end()))),
    };
    let settings = Settings {
        max_parallel_steps: cap(
            "max_parallel_steps",
            request.max_parallel_steps,
            old.max_parallel_steps,
        )?,
        max_parallel_steps_per_plan: cap(
            "max_parallel_steps_per_plan",
            request.max_parallel_steps_per_plan,
            old.max_parallel_steps_per_plan,
        )?,
        strict_memory: request.strict_memory.unwrap_or(old.strict_memory),
        require_second_person: request.require_second_person.unwrap_or(old.require_second_person),
        guardrails: request.guardrails.unwrap_or(old.guardrails),
        unlisted_commands: request.unlisted_commands.unwrap_or(old.unlisted_commands),
    };
    guardrails::check(&settings.guardrails)?;
    catalog::store::save_settings(commit, caller.workspace_id, &settings).await?;
    release(commit, caller.workspace_id).await?;
    commit.audit(json!(settings));
    Ok(settings)
}

/// Fills the workspace's free places. Call it after anything that frees one or readies a ticket.
pub async fn release(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    let mut by_owner = BTreeMap::<OrchestrationId, Vec<ReadyTicket>>::new();
    for ticket in store::releasable(commit, workspace).await? {
        by_owner.entry(ticket.orchestration_id).or_default().push(ticket);
    }
    for (id, tickets) in by_owner {
        let mut orchestration = store::get(commit, id).await?;
        for ticket in tickets {
            start_step(commit, &orchestration, ticket).await?;
            orchestration.tally.released += 1;
        }
        store::save(commit, &orchestration).await?;
    }
    Ok(())
}

async fn start_step(commit: &mut Commit, of: &Orchestration, ticket: ReadyTicket) -> Result<()> {
    let mut earlier = match ticket.run_id {
        Some(run) => Some(runs::store::lock(commit, run).await?),
        None => None,
    };
    if let Some(woken) = earlier.as_mut().filter(|run| run.state == State::Held) {
        runs::queue(commit, woken).await?;
        return store::set_released(commit, of.id, ticket.position, woken.id).await;
    }
    let results = store::dependency_results(commit, of.id, ticket.position).await?;
    let failure =
        earlier.as_ref().map(|run| run.error.as_deref().unwrap_or("A person stopped it."));
    let task = Task {
        prompt: prompt::for_step(&of.goal, &ticket, &results, failure),
        title: ticket.title,
        inputs: Json(joined(&results)),
        trace: trace::current(),
    };
    let checkpoint = earlier.map(|run| run.checkpoint.0).unwrap_or_default();
    let owner = of.owner(RunKind::Step, Some(ticket.position));
    let run_id = runs::store::insert(commit, owner, &task, State::Queued, &checkpoint).await?;
    store::set_released(commit, of.id, ticket.position, run_id).await?;
    let asked =
        Event::StepAsked { plan_id: of.plan_id, key: ticket.key, run_id, text: task.prompt };
    commit.log(of.space_id, asked);
    commit.hint();
    Ok(())
}

/// The merge uses no model, so it takes no place under a cap.
pub(super) async fn start_merge(
    commit: &mut Commit,
    of: &Orchestration,
    sinks: Inputs,
) -> Result<()> {
    let (title, prompt) = (of.goal.clone(), String::new());
    let task = Task { title, prompt, inputs: Json(sinks), trace: trace::current() };
    let owner = of.owner(RunKind::Merge, None);
    runs::store::insert(commit, owner, &task, State::Queued, &Checkpoint::new()).await?;
    commit.hint();
    Ok(())
}
