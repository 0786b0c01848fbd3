//! Runs of pipelines: starting, reading, retrying and cancelling them.

use std::collections::BTreeMap;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        pipelines::{
            CancelPipelineRun, GetPipelineRun, ListPipelineRuns, NodeRun, PipelineNode,
            PipelineRun, PipelineRunSummary, RetryPipelineRun, RunningNode, StartPipeline,
        },
        plans::NodeState,
        runs::RunStatus,
    },
    id::{PipelineRunId, WorkspaceId},
    internal::memory::DecisionsRecorded,
    limit,
    page::Page,
    problem::{Code, Problem},
    text::{clip, json_len},
};
use serde_json::{Map, Value, json};
use sqlx::PgConnection;

use super::store;
use crate::{
    catalog,
    nodes::{self, placeholders},
    orchestration::{self, Step, graph::Graph, pipeline, store::Client},
    runs,
};

/// The bytes of JSON that the outputs in one reply may take.
const OUTPUTS: usize = 384 * 1024;
/// No text is cut shorter, so that an id stays whole.
const SHORTEST: usize = 128;

pub async fn start(
    commit: &mut Commit,
    caller: &Caller,
    request: StartPipeline,
) -> Result<PipelineRun> {
    let (workspace, input) = (caller.workspace_id, request.input.unwrap_or_default());
    let version = store::get(commit, workspace, request.pipeline_id, None).await?;
    let nodes = &version.nodes.0;
    check_input(nodes, &input)?;
    let graph = Graph::new(nodes.iter().map(|node| (&*node.key, &*node.depends_on)));
    let graph = graph.map_err(Problem::invalid_pipeline)?;
    let step = |(node, dependencies): (&PipelineNode, _)| Step {
        key: node.key.clone(),
        dependencies,
        ..Step::default()
    };
    let steps = Vec::from_iter(nodes.iter().zip(graph.dependencies()).map(step));

    catalog::store::lock_workspace(commit, workspace).await?;
    let id = store::insert_run(commit, caller, &version, &input).await?;
    orchestration::store::insert(commit, workspace, Client::Pipeline(id), &steps).await?;
    commit.audit(
        json!({"pipeline_id": version.id, "version": version.version, "pipeline_run_id": id}),
    );
    carry_on(commit, workspace, id).await
}

pub async fn get(
    db: &mut PgConnection,
    caller: &Caller,
    request: GetPipelineRun,
) -> Result<PipelineRun> {
    view(db, caller.workspace_id, request.pipeline_run_id, request.key.as_deref()).await
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListPipelineRuns,
) -> Result<Page<PipelineRunSummary, PipelineRunId>> {
    let runs = store::runs(db, caller.workspace_id, &request).await?;
    Ok(Page::of(runs.into_iter().map(PipelineRunSummary::from), request.limit, |run| run.id))
}

pub async fn cancel(
    commit: &mut Commit,
    caller: &Caller,
    request: CancelPipelineRun,
) -> Result<PipelineRun> {
    let id = request.pipeline_run_id;
    lock(commit, caller.workspace_id, id).await?;
    pipeline::cancel(commit, id).await?;
    commit.audit(json!(request));
    carry_on(commit, caller.workspace_id, id).await
}

pub async fn retry(
    commit: &mut Commit,
    caller: &Caller,
    request: RetryPipelineRun,
) -> Result<PipelineRun> {
    let id = request.pipeline_run_id;
    lock(commit, caller.workspace_id, id).await?;
    if store::lock_is_expired(commit, id).await? {
        let detail = format!("retention has removed the input of {id}; start a new run");
        return Err(Code::WrongState.because(detail).into());
    }
    pipeline::retry(commit, id, request.key.as_deref()).await?;
    commit.audit(json!(request));
    carry_on(commit, caller.workspace_id, id).await
}

pub async fn decisions_recorded(commit: &mut Commit, answer: DecisionsRecorded) -> Result<()> {
    let node = answer.node;
    lock(commit, node.workspace_id, node.pipeline_run_id).await?;
    if let Some(standing) = nodes::recorded(commit, answer).await? {
        pipeline::follow(commit, node.pipeline_run_id, node.position, standing).await?;
        orchestration::release(commit, node.workspace_id).await?;
    }
    Ok(())
}

async fn lock(commit: &mut Commit, workspace: WorkspaceId, id: PipelineRunId) -> Result<()> {
    store::run(commit, workspace, id).await?;
    catalog::store::lock_workspace(commit, workspace).await.map(drop)
}

async fn carry_on(
    commit: &mut Commit,
    workspace: WorkspaceId,
    id: PipelineRunId,
) -> Result<PipelineRun> {
    orchestration::release(commit, workspace).await?;
    view(commit, workspace, id, None).await
}

fn check_input(nodes: &[PipelineNode], input: &Map<String, Value>) -> Result<(), Problem> {
    let values = Map::from_iter([(placeholders::INPUT.to_owned(), Value::Object(input.clone()))]);
    let paths = nodes.iter().flat_map(|node| placeholders::of(&node.action));
    let missing =
        paths.filter(|path| path.source() == placeholders::INPUT && path.find(&values).is_none());
    let missing =
        Vec::from_iter(std::collections::BTreeSet::from_iter(missing.map(|path| path.to_string())));
    let why = match json_len(input) {
        bytes if bytes > limit::PIPELINE => {
            format!("is {bytes} bytes of JSON, and the limit is {}", limit::PIPELINE)
        }
        _ if super::holds_nul(&values[placeholders::INPUT]) => "holds a NUL character".to_owned(),
        _ if !missing.is_empty() => format!("has no value for {}", missing.join(", ")),
        _ => return Ok(()),
    };
    Err(Problem::invalid("input", why))
}

async fn view(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: PipelineRunId,
    only: Option<&str>,
) -> Result<PipelineRun> {
    // What is read later is no older, so a run that has ended has all of its outputs.
    let run = store::run(db, within, id).await?;
    let states = orchestration::tickets::states(db, run.board.id).await?;
    let stored = nodes::store::nodes(db, id).await?;
    if let Some(key) = only.filter(|key| stored.iter().all(|node| node.template.0.key != *key)) {
        return Err(Problem::not_found(format_args!("node {key}")).into());
    }
    let ids = Vec::from_iter(stored.iter().flat_map(|node| node.run_ids.iter().copied()));
    let turns = runs::store::get_all(db, &ids).await?;

    let (mut nodes, mut outputs) = (Vec::new(), BTreeMap::new());
    for (node, state) in stored.into_iter().zip(states) {
        let PipelineNode { key, depends_on, action } = node.template.0;
        let runs =
            turns.iter().filter(|turn| node.run_ids.contains(&turn.id)).map(|turn| NodeRun {
                run_id: turn.id,
                space_id: turn.owner.space_id,
                agent_id: turn.agent_id,
                status: turn.status(),
            });
        let runs = Vec::from_iter(runs);
        if !node.output.0.is_null() && only.is_none_or(|only| only == key) {
            outputs.insert(key.clone(), node.output.0);
        }
        let (state, error) =
            (shown(state, &runs), node.error.filter(|_| state == NodeState::Failed));
        nodes.push(RunningNode { key, kind: action.kind(), depends_on, state, error, runs });
    }
    let is_cut = fit(&mut outputs);
    let input = nodes::store::run(db, id).await?.input.0;
    Ok(PipelineRun { summary: run.into(), input, nodes, outputs, is_cut })
}

/// Until a node has settled, its runs know best.
fn shown(ticket: NodeState, runs: &[NodeRun]) -> NodeState {
    let any = |status| runs.iter().any(|run| run.status == status);
    match ticket {
        settled if settled.is_settled() => settled,
        _ if any(RunStatus::Running) => NodeState::Running,
        _ if any(RunStatus::Queued) => NodeState::Queued,
        _ if any(RunStatus::Waiting) => NodeState::Waiting,
        other => other,
    }
}

/// Shortens the longest texts until all fit, and drops outputs if that is not enough. Says whether
/// it had to.
fn fit(outputs: &mut BTreeMap<String, Value>) -> bool {
    fn cut(value: &mut Value, most: usize) {
        match value {
            Value::String(text) => *text = clip(text, most),
            Value::Array(items) => items.iter_mut().for_each(|item| cut(item, most)),
            Value::Object(fields) => fields.values_mut().for_each(|field| cut(field, most)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
    let mut most = limit::SUMMARY;
    while json_len(outputs) > OUTPUTS {
        most /= 2;
        match most < SHORTEST {
            true => drop(outputs.pop_last()),
            false => outputs.values_mut().for_each(|output| cut(output, most)),
        }
    }
    most < limit::SUMMARY
}
