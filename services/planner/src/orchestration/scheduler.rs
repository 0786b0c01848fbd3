//! Starts ready tickets, as far as the caps allow: a plan's as runs, and a pipeline's as nodes.

use std::collections::BTreeSet;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{api::runs::RunKind, event::Event, id::WorkspaceId};

use super::{
    joined, pipeline, prompt,
    tickets::{self, Ready, StepResult},
};
use crate::{
    nodes::{self, Standing},
    runs::{self, New, Owner, State, Task, Urgency, Work},
};

/// Fills the workspace's free places. Call it after anything that frees one or readies a ticket.
pub async fn release(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    // A node that is done at once, or waits, leaves its place free. No ticket is started twice.
    let mut may_have_more = true;
    while std::mem::take(&mut may_have_more) {
        let mut steps = Vec::new();
        for ticket in tickets::releasable(commit, workspace).await? {
            let Some(run) = ticket.pipeline_run_id else {
                steps.push(ticket);
                continue;
            };
            let standing =
                nodes::start(commit, run, ticket.position, ticket.trace.as_deref()).await?;
            pipeline::follow(commit, run, ticket.position, standing).await?;
            may_have_more |= standing != Standing::Working;
        }
        if !steps.is_empty() {
            start_steps(commit, workspace, steps).await?;
        }
    }
    Ok(())
}

async fn start_steps(commit: &mut Commit, workspace: WorkspaceId, steps: Vec<Ready>) -> Result<()> {
    let before = |step: &Ready| {
        Vec::from_iter(step.dependencies.iter().map(|position| (step.orchestration_id, *position)))
    };
    let wanted = Vec::from_iter(BTreeSet::from_iter(steps.iter().flat_map(before)));
    let results = tickets::results(commit, &wanted).await?;
    let (mut new, mut released) = (Vec::new(), Vec::new());
    for step in steps {
        let place = (step.orchestration_id, step.position);
        let mut earlier = match step.run_id {
            Some(run) => Some(runs::store::lock(commit, run).await?),
            None => None,
        };
        if let Some(woken) = earlier.as_mut().filter(|run| run.state == State::Held) {
            runs::queue(commit, woken).await?;
            released.push((place, woken.id));
            continue;
        }
        let results = Vec::from_iter(before(&step).iter().filter_map(|place| results.get(place)));
        if let Some(run) = ask(commit, workspace, step, &results, earlier).await? {
            released.push((place, run.id));
            new.push(run);
        }
    }
    runs::queue::add(commit, workspace, &new).await?;
    tickets::set_released(commit, &released).await
}

/// Makes a step's run, and shows its conversation what it is asked.
async fn ask(
    commit: &mut Commit,
    workspace: WorkspaceId,
    step: Ready,
    results: &[&StepResult],
    failed: Option<runs::Stored>,
) -> Result<Option<New>> {
    let (Some(plan_id), Some(space), Some(goal)) = (step.plan_id, step.space_id, &step.goal) else {
        return Ok(None);
    };
    let earlier = failed.as_ref().map(|run| prompt::EarlierTry {
        outcome: run.outcome,
        error: run.error.as_deref(),
        left_edits: run.owner.kind == RunKind::Step && !run.checkpoint.0.is_empty(),
    });
    let prompt = prompt::for_step(goal, &step, results, earlier);
    // The edits of a repair that failed are on top of conflict markers. A step's go on, and so does
    // any repair that it had.
    let failed = failed.filter(|run| run.owner.kind == RunKind::Step);
    let work = match &failed {
        Some(run) => runs::store::task(commit, run.id).await?.work,
        None => {
            let inputs = joined(results.iter().map(|result| &result.outputs.0));
            Json(Work { inputs, checks: step.checks.0, ..Work::default() })
        }
    };
    let owner = Owner {
        orchestration_id: Some(step.orchestration_id),
        position: Some(step.position),
        ..Owner::new(workspace, space, RunKind::Step)
    };
    let task = Task { title: step.title, prompt: prompt.clone(), work, trace: step.trace };
    let checkpoint = failed.map(|run| run.checkpoint.0).unwrap_or_default();
    let run =
        New { checkpoint, agent_id: step.agent_id, ..New::queued(owner, task, Urgency::NewWork) };
    commit.log(space, Event::StepAsked { plan_id, key: step.key, run_id: run.id, text: prompt });
    Ok(Some(run))
}
