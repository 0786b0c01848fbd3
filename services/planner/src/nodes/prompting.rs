//! The nodes that give agents a turn: `promptAgent` and `team.dispatch`. Such a turn is like a
//! person's, so its space's mode decides what it may do.

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::{
        nodes::{DispatchMode, DispatchTeamConfig, NodeAction, PromptAgentConfig},
        runs::{RunKind, RunStatus},
        spaces::CreateSpace,
    },
    id::{AgentId, PipelineRunId, RepoId, SpaceId},
    mode::Mode,
    problem::{Code, Problem},
    text::{MessageText, to_json},
};
use serde_json::{Value, json};

use super::{Node, Run, Standing, mode_in, repos, store, text};
use crate::{
    catalog,
    runs::{self, New, Owner, Proposal, State, Task, Urgency, Work},
    spaces::{self, Audience},
};

const MANAGER: &str = include_str!("../../prompts/manager.md");

/// One prompt, on its way to some agents.
struct Round<'a> {
    run: &'a Run,
    prompt: MessageText,
    place: Place,
    team: Option<Vec<AgentId>>,
    trace: Option<&'a str>,
}

enum Place {
    Join(SpaceId),
    /// A hidden space for each agent.
    Open(Mode, Vec<RepoId>),
}

impl Node {
    pub(super) async fn prompt_agent(
        &mut self,
        commit: &mut Commit,
        run: &Run,
        config: PromptAgentConfig,
        trace: Option<&str>,
    ) -> Result<Standing> {
        let agent = catalog::agent_called(commit, run.workspace_id, &config.agent_id).await?;
        let place = match config.space_id {
            Some(id) => {
                Place::Join(id.trim().parse().map_err(|why| Problem::invalid("spaceId", why))?)
            }
            None => Place::Open(Mode::Review, Vec::new()),
        };
        let round =
            Round { run, prompt: text("prompt", &config.prompt)?, place, team: None, trace };
        self.prompt(commit, &round, &[agent.id]).await
    }

    pub(super) async fn dispatch(
        &mut self,
        commit: &mut Commit,
        run: &Run,
        config: DispatchTeamConfig,
        trace: Option<&str>,
    ) -> Result<Standing> {
        let team = catalog::teams::called(commit, run.workspace_id, &config.team_id).await?;
        let mut prompt: MessageText = text("prompt", &config.prompt)?;
        let agents = match config.dispatch_mode {
            DispatchMode::AllParallel => team.member_ids.clone(),
            DispatchMode::Manager => {
                let mut roster = Vec::new();
                for id in team.member_ids.iter().filter(|id| **id != team.leader_id) {
                    let agent = catalog::store::agent(commit, run.workspace_id, *id).await?;
                    roster.push(to_json(
                        &json!({"agent_id": id, "name": agent.name, "role": agent.role}),
                    ));
                }
                let whole = format!(
                    "{MANAGER}\n# Your teammates\n\n{}\n\n# The task\n\n{prompt}",
                    roster.join("\n")
                );
                prompt = text("prompt", &whole)?;
                vec![team.leader_id]
            }
        };
        let mode = mode_in(&config.extras)?.unwrap_or_default();
        let place = Place::Open(mode, repos(commit, run, &config.repo_ids).await?);
        let round = Round { run, prompt, place, team: Some(team.member_ids), trace };
        self.prompt(commit, &round, &agents).await
    }

    /// On a retry, an agent that has finished is not asked again, and the others keep their spaces.
    async fn prompt(
        &mut self,
        commit: &mut Commit,
        round: &Round<'_>,
        agents: &[AgentId],
    ) -> Result<Standing> {
        let earlier = runs::store::get_all(commit, &self.run_ids).await?;
        let (mut run_ids, mut standing) = (Vec::new(), Standing::Waiting);
        for agent in agents {
            let earlier = earlier.iter().find(|run| run.agent_id == *agent);
            if let Some(done) = earlier.filter(|run| run.status() == RunStatus::Completed) {
                run_ids.push(done.id);
                continue;
            }
            let space = round.space(commit, *agent, earlier.map(|run| run.owner.space_id)).await?;
            let turn = round.turn(&space, *agent, self.position);
            run_ids.push(turn.id);
            if runs::post_for_pipeline(commit, round.run.started_by, turn).await? {
                standing = Standing::Working;
            }
            round.sign(commit, space).await?;
        }
        self.run_ids = run_ids;
        Ok(self.gather(commit).await?.unwrap_or(standing))
    }

    /// Takes in what its runs came to, once all of them have ended.
    async fn gather(&mut self, commit: &mut Commit) -> Result<Option<Standing>> {
        let runs = runs::store::get_all(commit, &self.run_ids).await?;
        if runs.iter().any(|run| run.state != State::Ended) {
            return Ok(None);
        }
        let mut replies = runs.iter().map(reply);
        self.output.0 = match &self.template.0.action {
            NodeAction::DispatchTeam(it) if it.dispatch_mode == DispatchMode::AllParallel => {
                json!({"outputs": Vec::from_iter(replies)})
            }
            _ => replies.next().unwrap_or_default(),
        };
        // A turn that owed a plan and gave none has completed all the same.
        Ok(Some(match runs.iter().find(|run| run.status() != RunStatus::Completed) {
            Some(run) => self.fail(run.error.as_deref().unwrap_or("a person stopped its agent")),
            None => Standing::Done,
        }))
    }
}

/// None while the node has other runs to wait for.
pub async fn run_ended(
    commit: &mut Commit,
    id: PipelineRunId,
    position: i32,
) -> Result<Option<Standing>> {
    let mut node = store::node(commit, id, position).await?;
    let standing = node.gather(commit).await?;
    store::save(commit, &node).await?;
    Ok(standing)
}

impl Round<'_> {
    /// Locked, or new.
    async fn space(
        &self,
        commit: &mut Commit,
        agent_id: AgentId,
        earlier: Option<SpaceId>,
    ) -> Result<spaces::Stored> {
        let workspace = self.run.workspace_id;
        match (&self.place, earlier) {
            (Place::Join(id), _) => match spaces::store::lock(commit, workspace, *id).await? {
                space if space.unattended => Err(Code::WrongState
                    .because(format_args!("{id} is hidden, and takes no messages"))
                    .into()),
                space => Ok(space),
            },
            (Place::Open(..), Some(id)) => spaces::store::lock(commit, workspace, id).await,
            (Place::Open(mode, repos), None) => {
                let (mode, repo_ids) = (Some(*mode), Some(repos.clone()));
                let request = CreateSpace { agent_id, title: None, mode, repo_ids };
                spaces::open(commit, workspace, request, Audience::Nobody).await
            }
        }
    }

    fn turn(&self, space: &spaces::Stored, agent: AgentId, position: i32) -> New {
        let owner = Owner {
            pipeline_run_id: Some(self.run.id),
            node: Some(position),
            ..Owner::new(space.workspace_id, space.id, RunKind::Turn)
        };
        let task = Task {
            work: Json(Work { team: self.team.clone(), ..Work::default() }),
            trace: self.trace.map(str::to_owned),
            ..Task::new(&self.prompt, self.prompt.to_string())
        };
        New { agent_id: Some(agent), ..New::queued(owner, task, Urgency::NewWork) }
    }

    /// Where a second person is required, none of these can be that person.
    async fn sign(&self, commit: &mut Commit, mut space: spaces::Stored) -> Result<()> {
        for author in &self.run.authors {
            space.add_author(commit, *author).await?;
        }
        Ok(())
    }
}

fn reply(run: &runs::Stored) -> Value {
    let (plan_id, revision) = match run.proposal.0 {
        Some(Proposal::Accepted { plan_id, revision }) => (Some(plan_id), Some(revision)),
        Some(Proposal::Refused { .. }) | None => (None, None),
    };
    json!({
        "message": run.summary, "outcome": run.outcome, "plan_id": plan_id, "revision": revision,
        "agent_id": run.agent_id, "space_id": run.owner.space_id, "run_id": run.id,
    })
}
