//! Runs of pipelines: starting, reading, retrying and cancelling them.

use std::collections::BTreeMap;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::{Caller, Principal},
    api::{
        nodes::NodeAction,
        pipelines::{
            CancelPipelineRun, GetPipelineRun, ListPipelineRuns, NodeRun, PipelineNode,
            PipelineRun, PipelineRunSummary, RetryPipelineRun, RunningNode, StartPipeline,
        },
        plans::NodeState,
        runs::RunStatus,
    },
    id::{PipelineId, PipelineRunId, UserId, WorkspaceId},
    internal::memory::DecisionsRecorded,
    limit,
    page::Page,
    problem::{Code, Problem},
    text::{clip, json_len},
};
use serde_json::{Map, Value, json};
use sqlx::PgConnection;

use super::{store, template::holds_nul};
use crate::{
    catalog,
    graphs::placeholders,
    lifecycle::{Decided, MODE_KEY, State},
    storage,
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
    if request.version.is_some_and(|seen| seen != version.version) {
        let (id, latest) = (version.id, version.version);
        let detail = format!("{id} is now at version {latest}; review that one before you run it");
        return Err(Code::StaleRevision.because(detail).into());
    }
    check_input(&version.nodes.0, &input)?;
    let id = store::insert_run(commit, (workspace, caller.user_id), None, &version, &input).await?;
    commit.audit(
        json!({"pipeline_id": version.id, "version": version.version, "pipeline_run_id": id}),
    );
    change(commit, workspace, id, |state| state.start_pipeline(id)).await
}

pub struct TriggerInput {
    pub values: Map<String, Value>,
    /// Someone outside the workspace has written part of it.
    pub has_outside_text: bool,
}

/// Starts a run for a trigger, which `saver` has saved.
pub async fn start_for_trigger(
    commit: &mut Commit,
    (workspace, saver): (WorkspaceId, UserId),
    by: &Principal,
    pipeline: PipelineId,
    input: &TriggerInput,
) -> Result<PipelineRunId> {
    let version = ready_for(commit, workspace, pipeline, input).await?;
    let id =
        store::insert_run(commit, (workspace, saver), Some(by), &version, &input.values).await?;
    storage::apply(commit, workspace, |state| state.start_pipeline(id)).await.map(|()| id)
}

/// A pipeline's latest version, unless it could not be started with this input.
pub async fn ready_for(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    pipeline: PipelineId,
    input: &TriggerInput,
) -> Result<store::Version> {
    let version = store::get(db, workspace, pipeline, None).await?;
    check_input(&version.nodes.0, &input.values)?;
    if input.has_outside_text {
        version.nodes.0.iter().try_for_each(require_chosen_mode)?;
    }
    Ok(version)
}

/// A team works in agent mode by default. Text from outside must not get that unless someone has chosen it.
fn require_chosen_mode(node: &PipelineNode) -> Result<(), Problem> {
    let NodeAction::DispatchTeam(config) = &node.action else { return Ok(()) };
    if config.extras.contains_key(MODE_KEY) {
        return Ok(());
    }
    let why = format!(
        "its node `{}` would let a team act on text from outside with no approval; set that \
         node's `extras.mode` to `plan` or `review`, or to `agent` if you mean that",
        node.key
    );
    Err(Problem::invalid("pipeline_id", why))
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
    commit.audit(json!(request));
    change(commit, caller.workspace_id, id, |state| state.cancel_pipeline(id)).await
}

pub async fn retry(
    commit: &mut Commit,
    caller: &Caller,
    request: RetryPipelineRun,
) -> Result<PipelineRun> {
    let id = request.pipeline_run_id;
    store::run(commit, caller.workspace_id, id).await?;
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    if store::lock_is_expired(commit, id).await? {
        let detail = format!("retention has removed the input of {id}; start a new run");
        return Err(Code::WrongState.because(detail).into());
    }
    commit.audit(json!(request));
    change(commit, caller.workspace_id, id, |state| {
        state.retry_pipeline(id, request.key.as_deref())
    })
    .await
}

pub async fn decisions_recorded(commit: &mut Commit, answer: DecisionsRecorded) -> Result<()> {
    storage::apply(commit, answer.node.workspace_id, |state| state.decisions_recorded(&answer))
        .await
}

/// Applies a transition to a run, and reads the run back.
async fn change(
    commit: &mut Commit,
    workspace: WorkspaceId,
    id: PipelineRunId,
    transition: impl Fn(&mut State) -> Decided<()>,
) -> Result<PipelineRun> {
    storage::apply(commit, workspace, transition).await?;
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
        _ if holds_nul(&values[placeholders::INPUT]) => "holds a NUL character".to_owned(),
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
    let summary = store::run(db, within, id).await?.into();
    let (input, nodes, mut outputs) = storage::read(db, within, |state| {
        let (tickets, stored) = (state.ticket_states(id)?, state.nodes_of(id)?);
        if let Some(key) = only.filter(|key| !tickets.contains_key(*key)) {
            return Err(Problem::not_found(format_args!("node {key}")).into());
        }
        let ids = Vec::from_iter(stored.iter().flat_map(|(_, node)| node.run_ids.iter().copied()));
        let turns = state.runs_by_id(&ids)?;

        let (mut nodes, mut outputs) = (Vec::new(), BTreeMap::new());
        for (_, node) in stored {
            let PipelineNode { key, depends_on, action } = node.template.clone();
            let runs = turns.iter().filter(|turn| node.run_ids.contains(&turn.id));
            let runs = Vec::from_iter(runs.map(|turn| NodeRun {
                run_id: turn.id,
                space_id: turn.space_id,
                agent_id: turn.agent_id,
                status: turn.status(),
            }));
            if !node.output.is_null() && only.is_none_or(|only| only == key) {
                outputs.insert(key.clone(), node.output.clone());
            }
            let ticket = tickets.get(&key).copied().unwrap_or(NodeState::Pending);
            let error = node.error.clone().filter(|_| ticket == NodeState::Failed);
            let state = shown(ticket, &runs);
            nodes.push(RunningNode { key, kind: action.kind(), depends_on, state, error, runs });
        }
        Ok((state.pipeline_run(id)?.input.clone(), nodes, outputs))
    })
    .await?;
    let is_cut = fit(&mut outputs);
    Ok(PipelineRun { summary, input, nodes, outputs, is_cut })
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
