//! The nodes that give agents a turn: `promptAgent` and `team.dispatch`. Such a turn is like a
//! person's, so its space's mode decides what it may do.

use naqsha_protocol::{
    api::{
        nodes::{DispatchMode, DispatchTeamConfig, NodeAction, PromptAgentConfig},
        runs::RunStatus,
        spaces::CreateSpace,
    },
    event::Event,
    id::{AgentId, RepoId, RunId, SpaceId},
    limit,
    mode::Mode,
    problem::{Code, Problem},
    text::{MessageText, clip, to_json},
};
use serde_json::{Value, json};

use super::{
    nodes::{mode_in, text},
    queue::{NewRun, Urgency},
    records::{Kind, NodeKey, NodeStatus, Run, RunState, Task, Work, title_of},
    spaces::Audience,
    state::{Decided, State},
};

const MANAGER: &str = include_str!("../../prompts/manager.md");

/// One prompt of a node, on its way to some agents.
struct Prompting {
    node: NodeKey,
    prompt: MessageText,
    target: TargetSpace,
    team: Option<Vec<AgentId>>,
    trace: Option<String>,
}

enum TargetSpace {
    Existing(SpaceId),
    /// A new hidden space for each agent.
    Hidden(Mode, Vec<RepoId>),
}

impl State {
    pub(super) fn prompt_agent(
        &mut self,
        node: NodeKey,
        config: PromptAgentConfig,
        trace: Option<String>,
    ) -> Decided<NodeStatus> {
        let agent = self.directory()?.agent_called(&config.agent_id)?.id;
        let target = match config.space_id {
            Some(id) => TargetSpace::Existing(
                id.trim().parse().map_err(|why| Problem::invalid("spaceId", why))?,
            ),
            None => TargetSpace::Hidden(Mode::Review, Vec::new()),
        };
        let prompt = text("prompt", &config.prompt)?;
        self.prompt_each(&Prompting { node, prompt, target, team: None, trace }, &[agent])
    }

    pub(super) fn dispatch_team(
        &mut self,
        node: NodeKey,
        config: DispatchTeamConfig,
        trace: Option<String>,
    ) -> Decided<NodeStatus> {
        let directory = self.directory()?;
        let team = directory.team_called(&config.team_id)?.clone();
        let mut prompt: MessageText = text("prompt", &config.prompt)?;
        let agents = match config.dispatch_mode {
            DispatchMode::AllParallel => team.member_ids.clone(),
            DispatchMode::Manager => {
                let mut roster = Vec::new();
                for id in team.member_ids.iter().filter(|id| **id != team.leader_id) {
                    let agent = directory.agent(Some(*id), None)?;
                    roster.push(to_json(
                        &json!({"agent_id": id, "name": agent.name, "role": agent.role}),
                    ));
                }
                let roster = roster.join("\n");
                let whole =
                    format!("{MANAGER}\n# Your teammates\n\n{roster}\n\n# The task\n\n{prompt}");
                prompt = text("prompt", &whole)?;
                vec![team.leader_id]
            }
        };
        let mode = mode_in(&config.extras)?.unwrap_or_default();
        let target = TargetSpace::Hidden(mode, self.repos_called(&config.repo_ids)?);
        self.prompt_each(
            &Prompting { node, prompt, target, team: Some(team.member_ids), trace },
            &agents,
        )
    }

    /// Takes in the end of one of a node's turns. The node ends with the last of them.
    pub(super) fn node_run_ended(&mut self, node: NodeKey) -> Decided<()> {
        let status = self.gather(node)?;
        self.follow_node(node, status.unwrap_or(NodeStatus::Working))
    }

    /// On a retry, an agent that has finished is not asked again, and the others keep their spaces.
    fn prompt_each(&mut self, prompting: &Prompting, agents: &[AgentId]) -> Decided<NodeStatus> {
        let earlier = self.runs_by_id(&self.node(prompting.node)?.run_ids)?;
        let (mut run_ids, mut status) = (Vec::new(), NodeStatus::Waiting);
        self.for_each(agents, |state, agent| {
            let earlier = earlier.iter().find(|run| run.agent_id == *agent);
            if let Some(done) = earlier.filter(|run| run.status() == RunStatus::Completed) {
                run_ids.push(done.id);
                return Ok(());
            }
            let space = state.space_for(prompting, *agent, earlier.map(|run| run.space_id))?;
            let turn = state.post_for_node(prompting, space, *agent)?;
            if *state.run(turn)?.state() == RunState::Queued {
                status = NodeStatus::Working;
            }
            run_ids.push(turn);
            Ok(())
        })?;
        self.nodes.edit(prompting.node)?.run_ids = run_ids;
        Ok(self.gather(prompting.node)?.unwrap_or(status))
    }

    fn space_for(
        &mut self,
        prompting: &Prompting,
        agent_id: AgentId,
        earlier: Option<SpaceId>,
    ) -> Decided<SpaceId> {
        match (&prompting.target, earlier) {
            (TargetSpace::Existing(id), _) if self.space(*id)?.unattended => {
                let detail = format!("{id} is hidden, and takes no messages");
                Err(Code::WrongState.because(detail).into())
            }
            (&TargetSpace::Existing(id), _) | (TargetSpace::Hidden(..), Some(id)) => Ok(id),
            (TargetSpace::Hidden(mode, repos), None) => {
                let (mode, repo_ids) = (Some(*mode), Some(repos.clone()));
                self.open_space(
                    &CreateSpace { agent_id, title: None, mode, repo_ids, git_author: None },
                    Audience::Nobody,
                    None,
                )
            }
        }
    }

    /// Posts a node's prompt. It takes its place behind the other turns, even one that waits for a person.
    fn post_for_node(
        &mut self,
        prompting: &Prompting,
        space_id: SpaceId,
        agent_id: AgentId,
    ) -> Decided<RunId> {
        self.require_usable(space_id, agent_id)?;
        self.require_room(space_id)?;
        let text = prompting.prompt.to_string();
        let task = Task {
            title: title_of(&text),
            prompt: text.clone(),
            work: Work { team: prompting.team.clone(), ..Work::default() },
            trace: prompting.trace.clone(),
        };
        let (kind, urgency) = (Kind::Turn(Some(prompting.node)), Urgency::NewWork);
        let run_id = self.add_turn(NewRun { space_id, agent_id, kind, task, urgency })?;

        let pipeline = self.pipeline_run(prompting.node.pipeline_run)?;
        let (user_id, authors) = (pipeline.started_by, pipeline.authors.clone());
        let pipeline_run_id = Some(pipeline.id);
        self.log(
            space_id,
            Event::UserMessage { run_id, user_id, text, pipeline_run_id, attachments: Vec::new() },
        );
        authors.into_iter().try_for_each(|author| self.add_author(space_id, author))?;
        Ok(run_id)
    }

    /// Takes in what a node's turns came to. None until all of them have ended.
    fn gather(&mut self, key: NodeKey) -> Decided<Option<NodeStatus>> {
        let node = self.node(key)?;
        let runs = self.runs_by_id(&node.run_ids)?;
        let Some(ends) = runs.iter().map(|run| run.end()).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let replies = runs.iter().map(|run| self.reply_of(run)).collect::<Decided<Vec<_>>>()?;
        let mut replies = replies.into_iter();
        self.nodes.edit(key)?.output = match &node.template.action {
            NodeAction::DispatchTeam(config)
                if config.dispatch_mode == DispatchMode::AllParallel =>
            {
                json!({"outputs": Vec::from_iter(replies)})
            }
            _ => replies.next().unwrap_or_default(),
        };
        // A turn that owed a plan and gave none has completed all the same.
        match ends.iter().find(|end| end.outcome.status() != RunStatus::Completed) {
            Some(end) => self
                .fail_node(key, end.error.as_deref().unwrap_or("a person stopped its agent"))
                .map(Some),
            None => Ok(Some(NodeStatus::Done)),
        }
    }

    fn reply_of(&self, run: &Run) -> Decided<Value> {
        let ((plan_id, revision), shown) = (run.submitted().unzip(), run.view());
        let plan = plan_id.map(|id| self.plan(id)).transpose()?.map(|plan| {
            let nodes = plan.draft().nodes.into_iter().map(|node| format!("\n{}", to_json(&node)));
            clip(&format!("{}\n{}", plan.goal, String::from_iter(nodes)), limit::MESSAGE / 2)
        });
        Ok(json!({
            "message": shown.summary, "outcome": shown.outcome, "plan": plan, "plan_id": plan_id,
            "revision": revision, "agent_id": run.agent_id, "space_id": run.space_id, "run_id": run.id,
        }))
    }
}
