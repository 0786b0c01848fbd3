//! Turns ready tickets into runs, as far as the caps allow.

use std::collections::BTreeMap;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::runs::RunKind,
    attempt::Checkpoint,
    event::Event,
    id::{OrchestrationId, WorkspaceId},
};

use super::{
    Orchestration, joined, prompt,
    store::{self, ReadyTicket},
};
use crate::runs::{self, State, Task, Work};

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
        return store::set_released(commit, of.id, ticket.position, woken.id).await.map(drop);
    }
    let results = store::dependency_results(commit, of.id, ticket.position).await?;
    let failure =
        earlier.as_ref().map(|run| run.error.as_deref().unwrap_or("A person stopped it."));
    let prompt = prompt::for_step(&of.goal, &ticket, &results, failure);
    // The edits of a repair that failed are on top of conflict markers. A step's go on, and so does
    // any repair that it had.
    let earlier = earlier.filter(|run| run.owner.kind == RunKind::Step);
    let work = match &earlier {
        Some(run) => runs::store::task(commit, run.id).await?.work,
        None => Json(Work { inputs: joined(&results), checks: ticket.checks.0, ..Work::default() }),
    };
    let task = Task { title: ticket.title, work, ..Task::new("", prompt) };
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
pub(super) async fn start_merge(commit: &mut Commit, of: &Orchestration, work: Work) -> Result<()> {
    let task = Task { work: Json(work), ..Task::new(&of.goal, String::new()) };
    let owner = of.owner(RunKind::Merge, None);
    runs::store::insert(commit, owner, &task, State::Queued, &Checkpoint::new()).await?;
    commit.hint();
    Ok(())
}
