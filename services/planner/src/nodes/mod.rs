//! What the nodes of a pipeline do. A node starts in the commit that releases its ticket, and what
//! it makes is stored there too, so no crash and no retry makes anything twice.
//!
//! Every function here needs the workspace's scheduler lock.

mod decisions;
pub mod placeholders;
mod prompting;
pub mod store;

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Error, Json, Result};
use naqsha_protocol::{
    api::{
        nodes::{CreateSpaceConfig, NodeAction},
        pipelines::PipelineNode,
        spaces::CreateSpace,
    },
    id::{PipelineRunId, RepoId, RunId, UserId, WorkspaceId},
    limit,
    mode::Mode,
    problem::Problem,
    text::{Text, clip},
};
use serde_json::{Map, Value, json};
use sqlx::PgConnection;

pub use self::{decisions::recorded, prompting::run_ended};
use crate::{
    catalog,
    spaces::{self, Audience},
};

/// The only key of `extras` that is read.
pub const MODE: &str = "mode";
/// The bytes of a node's error.
const ERROR: usize = 1024;

/// What a run of a pipeline was started with.
#[derive(sqlx::FromRow)]
pub struct Run {
    pub id: PipelineRunId,
    pub workspace_id: WorkspaceId,
    pub input: Json<Map<String, Value>>,
    /// Who wrote its template or started it, and so has prompted its agents.
    pub authors: Vec<UserId>,
    pub started_by: UserId,
    pub started_at: DateTime<Utc>,
}

#[derive(sqlx::FromRow)]
pub struct Node {
    pub pipeline_run_id: PipelineRunId,
    pub position: i32,
    pub template: Json<PipelineNode>,
    tries: i32,
    /// One for each agent that it has prompted.
    pub run_ids: Vec<RunId>,
    /// Null until it has one. A node that has failed may have one too.
    pub output: Json<Value>,
    pub error: Option<String>,
}

/// How far a node has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Working,
    /// For something other than a runner, so it needs no place under a cap.
    Waiting,
    Done,
    Failed,
}

/// Starts a node, or starts it again. Its runs continue `trace`.
pub async fn start(
    commit: &mut Commit,
    id: PipelineRunId,
    position: i32,
    trace: Option<&str>,
) -> Result<Standing> {
    let (run, mut node) = (store::run(commit, id).await?, store::node(commit, id, position).await?);
    (node.tries, node.error, node.output.0) = (node.tries + 1, None, Value::Null);
    // Each kind is refused before it has written anything.
    let standing = match node.perform(commit, &run, trace).await {
        Err(Error::Refused(problem)) => node.fail(&problem.detail),
        result => result?,
    };
    store::save(commit, &node).await?;
    Ok(standing)
}

impl Node {
    async fn perform(
        &mut self,
        commit: &mut Commit,
        run: &Run,
        trace: Option<&str>,
    ) -> Result<Standing> {
        let action = &self.template.0.action;
        let keys = placeholders::of(action).into_iter().map(|path| path.source().to_owned());
        let mut values = store::outputs(commit, run.id, &Vec::from_iter(keys)).await?;
        values.insert(placeholders::INPUT.to_owned(), Value::Object(run.input.0.clone()));
        match placeholders::fill(action, &values)? {
            NodeAction::CreateSpace(config) => self.create_space(commit, run, config).await,
            NodeAction::PromptAgent(config) => self.prompt_agent(commit, run, config, trace).await,
            NodeAction::DispatchTeam(config) => self.dispatch(commit, run, config, trace).await,
            NodeAction::AddDecisions(config) => self.add_decisions(commit, run, config),
        }
    }

    async fn create_space(
        &mut self,
        commit: &mut Commit,
        run: &Run,
        config: CreateSpaceConfig,
    ) -> Result<Standing> {
        let request = CreateSpace {
            agent_id: catalog::agent_called(commit, run.workspace_id, &config.agent_id).await?.id,
            title: config.title.and_then(|title| start_of(&title).parse().ok()),
            mode: Some(mode_in(&config.extras)?.unwrap_or(Mode::Review)),
            repo_ids: Some(repos(commit, run, &config.repo_ids).await?),
        };
        let space = spaces::open(commit, run.workspace_id, request, Audience::People).await?;
        self.output.0 = json!({"space_id": space.id});
        Ok(Standing::Done)
    }

    fn fail(&mut self, why: &str) -> Standing {
        self.error = Some(clip(why, ERROR));
        Standing::Failed
    }
}

/// Only this spelling of the key counts.
pub fn mode_in(extras: &Map<String, Value>) -> Result<Option<Mode>, Problem> {
    let Some(value) = extras.get(MODE) else { return Ok(None) };
    let why = || {
        format!("{} is no mode; use plan, review or agent", clip(&value.to_string(), limit::NAME))
    };
    let mode = value.as_str().and_then(|word| serde_json::from_value(word.into()).ok());
    mode.map(Some).ok_or_else(|| Problem::invalid("extras.mode", why()))
}

async fn repos(db: &mut PgConnection, run: &Run, names: &[String]) -> Result<Vec<RepoId>> {
    let mut ids = Vec::new();
    for name in names {
        ids.push(catalog::repo_called(db, run.workspace_id, name).await?);
    }
    Ok(ids)
}

/// A ticket's subject may be longer than a title, which is no reason to fail.
fn start_of(title: &str) -> &str {
    &title[..title.floor_char_boundary(limit::NAME)]
}

fn text<const MAX: usize>(field: &str, text: &str) -> Result<Text<MAX>, Problem> {
    text.parse().map_err(|why| Problem::invalid(field, why))
}
