//! Delegation: a run hands a task to a teammate's run, and waits for it. The chain is counted here,
//! never by a model.

use naqsha_db::{Commit, Error, Json, Result};
use naqsha_protocol::{
    api::runs::{RunKind, RunStatus},
    event::Event,
    id::AgentId,
    internal::attempt::{Commits, GateDecision},
    limit,
    page::Limit,
    text::{clip, to_json},
    tool::{DelegateTask, Output},
};
use serde_json::json;

use super::{LeasedRun, gate::Need};
use crate::{
    catalog,
    runs::{self, New, Owner, Task, Urgency, Work},
};

const PROMPT: &str = include_str!("../../prompts/delegate.md");
/// Delegations that one run may make.
const MAX_DELEGATES: usize = 16;

/// `list_agents`.
pub(super) async fn teammates(commit: &mut Commit, held: &LeasedRun) -> Result<Output> {
    let agents =
        catalog::store::agents(commit, held.space.workspace_id, None, Limit::default()).await?;
    let team = team_of(commit, &held.run).await?;
    let at_hand = agents.iter().filter(|it| team.as_ref().is_none_or(|team| team.contains(&it.id)));
    let lines = at_hand.map(|agent| {
        let is_you = agent.id == held.run.agent_id;
        to_json(&json!({"agent_id": agent.id, "name": agent.name, "role": agent.role, "is_you": is_you}))
    });
    Ok(Ok(clip(&Vec::from_iter(lines).join("\n"), limit::TOOL_OUTPUT)))
}

/// What a `delegate_task` call needs, once the guardrails have let it through.
pub(super) async fn need(
    commit: &mut Commit,
    held: &LeasedRun,
    number: i32,
    call: DelegateTask,
) -> Result<Need> {
    let LeasedRun { run, space } = held;
    let delegates = runs::store::delegates(commit, run.id).await?;
    if let Some(delegate) = delegates.iter().find(|delegate| delegate.call == Some(number)) {
        return Ok(report(delegate));
    }
    let depth = catalog::store::settings(commit, space.workspace_id).await?.max_delegation_depth;
    let team = team_of(commit, run).await?;
    let why = match catalog::store::agent(commit, space.workspace_id, call.agent_id).await {
        Err(Error::Refused(_)) => {
            format!("there is no agent {}; call `list_agents`", call.agent_id)
        }
        Err(error) => return Err(error),
        Ok(agent) if agent.id == run.agent_id => "you cannot delegate to yourself".to_owned(),
        Ok(agent) if team.is_some_and(|team| !team.contains(&agent.id)) => {
            format!("{} is not in your team", agent.name)
        }
        Ok(agent) if run.delegated_by.contains(&agent.id) => {
            format!("{} is waiting for you, so that would be a cycle", agent.name)
        }
        Ok(_) if run.delegated_by.len() >= depth => {
            format!("this workspace's depth of delegation is {depth}")
        }
        Ok(_) if delegates.len() >= MAX_DELEGATES => {
            format!("a run may delegate {MAX_DELEGATES} times")
        }
        Ok(_) => return Ok(Need::Delegate(Some(call))),
    };
    Ok(Need::refused(format!("Nothing was delegated: {why}. Do it yourself.")))
}

/// Queues a teammate's run, which starts from `tips`.
pub(super) async fn start(
    commit: &mut Commit,
    parent: &runs::Stored,
    number: i32,
    call: DelegateTask,
    tips: &Commits,
) -> Result<()> {
    let owner = Owner { kind: RunKind::Delegate, ..parent.owner };
    let work =
        Work { starts: tips.clone(), team: team_of(commit, parent).await?, ..Work::default() };
    let prompt = format!("{PROMPT}\n# Your task\n\n{}", call.task);
    let task = Task { work: Json(work), ..Task::new(&call.task, prompt) };
    let run = New { agent_id: Some(call.agent_id), ..New::queued(owner, task, Urgency::UnderWay) };
    let run_id = run.add(commit).await?;
    runs::store::set_parent(commit, run_id, parent, number).await?;
    let (parent_id, agent_id, task) = (parent.id, call.agent_id, call.task.to_string());
    commit.log(owner.space_id, Event::Delegated { run_id, parent_id, agent_id, task });
    Ok(())
}

async fn team_of(commit: &mut Commit, run: &runs::Stored) -> Result<Option<Vec<AgentId>>> {
    Ok(runs::store::task(commit, run.id).await?.work.0.team)
}

fn report(delegate: &runs::Stored) -> Need {
    match delegate.status() {
        RunStatus::Queued | RunStatus::Running | RunStatus::Waiting => Need::Delegate(None),
        RunStatus::Completed => Need::Met(GateDecision::Delegated {
            summary: delegate.summary.clone().unwrap_or_else(|| "They left no summary.".to_owned()),
            commits: delegate.result.0.clone(),
        }),
        RunStatus::Failed | RunStatus::Stopped => {
            let why = delegate.error.as_deref().unwrap_or("a person stopped them");
            Need::refused(format!("They did not finish, and none of their edits came back: {why}"))
        }
    }
}
