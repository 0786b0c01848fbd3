//! Starting the nodes of a pipeline. A node starts in the decision that releases its ticket, and what it
//! makes is stored with that, so no crash and no retry makes anything twice.

use naqsha_protocol::{
    api::{
        nodes::{CreateSpaceConfig, NodeAction},
        spaces::CreateSpace,
    },
    id::{PipelineRunId, RepoId},
    limit,
    mode::Mode,
    problem::Problem,
    text::{Text, clip},
};
use serde_json::{Map, Value, json};

use super::{
    records::{NodeKey, NodeStatus, TicketKey},
    spaces::Audience,
    state::{Decided, State, Undecided},
};
use crate::graphs::placeholders;

/// The only key of a node's `extras` that is read.
pub const MODE_KEY: &str = "mode";
/// The bytes that a node's error may have.
const ERROR: usize = 1024;

impl State {
    /// Starts a node, or starts it again. One that is refused fails, and leaves nothing else behind.
    pub(super) fn start_node(&mut self, run: PipelineRunId, ticket: TicketKey) -> Decided<()> {
        let key = self.node_of(run, ticket)?;
        let node = self.nodes.edit(key)?;
        (node.tries, node.error, node.output) = (node.tries + 1, None, Value::Null);
        let before = self.clone();
        let trace = self.orchestration(ticket.orchestration)?.trace.clone();
        let status = match self.perform(key, trace) {
            Err(Undecided::Refused(problem)) => {
                *self = before;
                self.fail_node(key, &problem.detail)?
            }
            result => result?,
        };
        self.follow_node(key, status)
    }

    pub(super) fn fail_node(&mut self, key: NodeKey, why: &str) -> Decided<NodeStatus> {
        self.nodes.edit(key)?.error = Some(clip(why, ERROR));
        Ok(NodeStatus::Failed)
    }

    /// The repositories with these ids or names.
    pub(super) fn repos_called(&self, names: &[String]) -> Decided<Vec<RepoId>> {
        let directory = self.directory()?;
        names.iter().map(|name| Ok(directory.repo_called(name)?)).collect()
    }

    fn perform(&mut self, key: NodeKey, trace: Option<String>) -> Decided<NodeStatus> {
        let action = &self.node(key)?.template.action;
        let sources = placeholders::of(action);
        let input = Value::Object(self.pipeline_run(key.pipeline_run)?.input.clone());
        let mut values = Map::from_iter([(placeholders::INPUT.to_owned(), input)]);
        for (_, other) in self.nodes_of(key.pipeline_run)? {
            if sources.iter().any(|path| path.source() == other.template.key) {
                values.insert(other.template.key.clone(), other.output.clone());
            }
        }
        match placeholders::fill(action, &values)? {
            NodeAction::CreateSpace(config) => self.create_space(key, config),
            NodeAction::PromptAgent(config) => self.prompt_agent(key, config, trace),
            NodeAction::DispatchTeam(config) => self.dispatch_team(key, config, trace),
            NodeAction::AddDecisions(config) => self.add_decisions(key, config),
        }
    }

    fn create_space(&mut self, key: NodeKey, config: CreateSpaceConfig) -> Decided<NodeStatus> {
        let request = CreateSpace {
            git_author: None,
            agent_id: self.directory()?.agent_called(&config.agent_id)?.id,
            title: config.title.and_then(|title| start_of(&title).parse().ok()),
            mode: Some(mode_in(&config.extras)?.unwrap_or(Mode::Review)),
            repo_ids: Some(self.repos_called(&config.repo_ids)?),
        };
        let started_by = self.pipeline_run(key.pipeline_run)?.started_by;
        let space_id = self.open_space(&request, Audience::People, Some(started_by))?;
        self.nodes.edit(key)?.output = json!({"space_id": space_id});
        Ok(NodeStatus::Done)
    }
}

/// The mode that a node's `extras` ask for. Only this spelling of the key counts.
pub fn mode_in(extras: &Map<String, Value>) -> Result<Option<Mode>, Problem> {
    let Some(value) = extras.get(MODE_KEY) else { return Ok(None) };
    let why = || {
        format!("{} is no mode; use plan, review or agent", clip(&value.to_string(), limit::NAME))
    };
    let mode = value.as_str().and_then(|word| serde_json::from_value(word.into()).ok());
    mode.map(Some).ok_or_else(|| Problem::invalid("extras.mode", why()))
}

/// Cuts a title to length. The subject of a tracker's ticket may be longer, which is no reason to fail.
pub(super) fn start_of(title: &str) -> &str {
    &title[..title.floor_char_boundary(limit::NAME)]
}

pub(super) fn text<const MAX: usize>(field: &str, text: &str) -> Result<Text<MAX>, Problem> {
    text.parse().map_err(|why| Problem::invalid(field, why))
}
