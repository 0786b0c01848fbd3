//! Delegation: a run hands a task to a teammate's run, and waits for it. The chain is counted here,
//! never by a model.

use std::sync::Arc;

use naqsha_protocol::{
    api::runs::{Outcome, RunStatus},
    event::Event,
    id::{AgentId, RepoId, RunId},
    internal::{
        attempt::GateDecision,
        code::{Commits, Edits},
    },
    limit,
    text::{clip, to_json},
    tool::{DelegateTask, Output},
};
use serde_json::json;

use super::{
    queue::{NewRun, Urgency},
    records::{Delegation, Kind, Run, Task, Work, title_of},
    rulings::CallRuling,
    state::{Decided, Need, State},
};

pub(super) const PROMPT: &str = include_str!("../../prompts/delegate.md");
/// How many times one run may delegate.
const MAX_DELEGATES: usize = 16;

impl State {
    /// Answers `list_agents`.
    pub(super) fn list_teammates(&self, run: &Run) -> Decided<Output> {
        self.require([Need::Directory, Need::Task(run.id)])?;
        let task = self.task(run.id)?;
        let agents = self.directory()?.agents.iter().filter(|agent| is_in_team(&task, agent.id));
        let lines = agents.map(|agent| {
            let is_you = agent.id == run.agent_id;
            to_json(&json!({
                "agent_id": agent.id, "name": agent.name, "role": agent.role, "is_you": is_you,
            }))
        });
        Ok(Ok(clip(&Vec::from_iter(lines).join("\n"), limit::TOOL_OUTPUT)))
    }

    /// Rules on a `delegate_task` call that the guardrails have let through.
    pub(super) fn rule_on_delegation(
        &self,
        run: &Run,
        number: i32,
        call: DelegateTask,
    ) -> Decided<CallRuling> {
        self.require([Need::Delegates(run.id), Need::Task(run.id), Need::Agent(call.agent_id)])?;
        let delegates = self.delegates(run.id)?;
        let is_for_call =
            |run: &&Arc<Run>| run.kind.delegation().is_some_and(|chain| chain.call == number);
        if let Some(delegate) = delegates.iter().find(is_for_call) {
            return Ok(report(delegate));
        }
        let (chain, depth) = (run.kind.waiting_agents(), self.settings().max_delegation_depth);
        let why = match self.facts.agents.get(&call.agent_id) {
            None => format!("there is no agent {}; call `list_agents`", call.agent_id),
            Some(agent) if agent.id == run.agent_id => "you cannot delegate to yourself".to_owned(),
            Some(agent) if !is_in_team(&*self.task(run.id)?, agent.id) => {
                format!("{} is not in your team", agent.name)
            }
            Some(agent) if chain.contains(&agent.id) => {
                format!("{} is waiting for you, so that would be a cycle", agent.name)
            }
            Some(_) if chain.len() >= depth => {
                format!("this workspace's depth of delegation is {depth}")
            }
            Some(_) if delegates.len() >= MAX_DELEGATES => {
                format!("a run may delegate {MAX_DELEGATES} times")
            }
            Some(_) => return Ok(CallRuling::Delegate(call)),
        };
        Ok(CallRuling::refused(format!("Nothing was delegated: {why}. Do it yourself.")))
    }

    /// Queues a teammate's run, which starts from the commits in `tips`.
    pub(super) fn start_delegate(
        &mut self,
        parent: &Run,
        number: i32,
        call: &DelegateTask,
        tips: &Commits,
    ) -> Decided<()> {
        let kind = Kind::Delegate(Delegation {
            parent_id: parent.id,
            call: number,
            root_id: parent.root_id(),
            purpose: parent.kind.purpose(),
            delegated_by: [parent.kind.waiting_agents(), &[parent.agent_id]].concat(),
        });
        let team = self.task(parent.id)?.work.team.clone();
        let task = Task {
            title: title_of(&call.task),
            prompt: format!("{PROMPT}\n# Your task\n\n{}", call.task),
            work: Work { starts: tips.clone(), team, ..Work::default() },
            trace: self.trace.clone(),
        };
        let (space_id, agent_id, urgency) = (parent.space_id, call.agent_id, Urgency::UnderWay);
        let run_id = self.add_run(NewRun { space_id, agent_id, kind, task, urgency })?;
        let task = call.task.to_string();
        self.log(space_id, Event::Delegated { run_id, parent_id: parent.id, agent_id, task });
        Ok(())
    }

    /// The edits of the delegates that a step was waiting for when it was stopped, and of theirs in turn.
    pub(super) fn edits_of_delegates(&self, parent: &Run) -> Decided<Vec<(RepoId, Edits)>> {
        let Some(stopped) = parent.end().filter(|end| end.outcome == Outcome::Stopped) else {
            return Ok(Vec::new());
        };
        let mut all = Vec::new();
        for delegate in self.delegates(parent.id)? {
            if delegate.end().is_some_and(|end| end.outcome != Outcome::Done && end.at < stopped.at)
            {
                continue;
            }
            // Taking in a delegate's edits would have moved its caller on from where that had started.
            let is_apart = |(repo, edits): &(RepoId, Edits)| {
                parent.data.checkpoint.get(repo).is_none_or(|of_parent| of_parent.tip == edits.base)
            };
            all.extend(delegate.data.checkpoint.clone().into_iter().filter(is_apart));
            all.extend(self.edits_of_delegates(&delegate)?);
        }
        Ok(all)
    }

    pub(super) fn delegates(&self, parent: RunId) -> Decided<Vec<Arc<Run>>> {
        self.runs_of(Need::Delegates(parent), |run| {
            run.kind.delegation().is_some_and(|delegation| delegation.parent_id == parent)
        })
    }
}

fn is_in_team(task: &Task, agent: AgentId) -> bool {
    task.work.team.as_ref().is_none_or(|team| team.contains(&agent))
}

fn report(delegate: &Run) -> CallRuling {
    let Some(end) = delegate.end() else { return CallRuling::AwaitDelegate };
    if end.outcome.status() != RunStatus::Completed {
        let why = end.error.as_deref().unwrap_or("a person stopped them");
        return CallRuling::refused(format!(
            "They did not finish, and none of their edits came back: {why}"
        ));
    }
    CallRuling::Answered(GateDecision::Delegated {
        summary: end.summary.clone().unwrap_or_else(|| "They left no summary.".to_owned()),
        commits: end.result.clone(),
    })
}
