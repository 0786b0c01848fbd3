//! The operations on runs: dispatching, reading, steering and stopping them.

use std::{sync::Arc, time::Duration};

use naqsha_db::{Commit, Db, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        changes::{Diff, GetRunDiff},
        forges::{OnForge, PullRequest},
        runs::{
            ActiveRun, Branch, Dispatch, Dispatched, GetRun, ListActiveRuns, Run, RunStatus,
            SteerRun, StepName, StopRun,
        },
    },
    id::{PlanId, RepoId, RunId, SpaceId, WorkspaceId},
    page::Page,
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    attachments, fleet,
    lifecycle::{
        Decided, Need, State,
        records::{self, Purpose},
    },
    storage,
};

/// `run.stop` looks this often, and this many times, for its runner to have stored what it had.
const STOP_POLL: (Duration, u32) = (Duration::from_millis(25), 120);

pub async fn dispatch(
    commit: &mut Commit,
    caller: &Caller,
    request: Dispatch,
) -> Result<Dispatched> {
    let attached = attachments::take(commit, caller, None, &request.attachment_ids).await?;
    let (reply, mode) = storage::apply(commit, caller.workspace_id, |state| {
        let reply = state.dispatch(caller.user_id, &request, &attached)?;
        Ok((reply.clone(), state.space(reply.space_id)?.mode))
    })
    .await?;
    attachments::bind(commit, &attached, reply.space_id, Some(reply.run_id)).await?;
    commit.audit(json!({"space_id": reply.space_id, "mode": mode, "run_id": reply.run_id}));
    Ok(reply)
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetRun) -> Result<Run> {
    let mut run = views(db, caller.workspace_id, &[request.run_id]).await?.remove(0);
    add_pull_requests(db, run.space_id, Deliverer::Run(run.id), &mut run.branches).await?;
    Ok(run)
}

/// Every one of these runs, with its step and with why it waits.
pub async fn views(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    ids: &[RunId],
) -> Result<Vec<Run>> {
    let read = |state: &State| {
        let runs = state.runs_by_id(ids)?;
        let ticket = |run: &records::Run| match run.kind.purpose() {
            Purpose::Step(ticket) => Some(ticket),
            Purpose::Conversation | Purpose::Node(_) | Purpose::Merge(_) => None,
        };
        state.require(runs.iter().filter_map(|run| ticket(run)).map(Need::Ticket))?;
        let view = |run: &Arc<records::Run>| {
            let step = match (ticket(run), state.terms_of(run)?) {
                (Some(ticket), Some(terms)) => Some(StepName {
                    plan_id: terms.plan_id,
                    key: state.ticket(ticket)?.key.clone(),
                }),
                _ => None,
            };
            Ok(Run { step, ..run.view() })
        };
        runs.iter().map(view).collect()
    };
    let mut runs: Vec<Run> = storage::read(db, workspace, read).await?;
    let statuses = Vec::from_iter(runs.iter().map(|run| (run.id, run.status)));
    let mut waits = fleet::waits_of(db, statuses).await?;
    runs.iter_mut().for_each(|run| run.waiting = waits.remove(&run.id));
    Ok(runs)
}

#[derive(Clone, Copy)]
pub enum Deliverer {
    Plan(PlanId),
    Run(RunId),
}

/// Says what has become of each delivered branch on its forge. A branch's name can be used again once it
/// has been merged, so a run's pull request is the last one that it or an earlier run led to.
pub async fn add_pull_requests(
    db: &mut PgConnection,
    space: SpaceId,
    deliverer: Deliverer,
    branches: &mut [Branch],
) -> Result<()> {
    let (plan, run) = match deliverer {
        Deliverer::Plan(id) => (Some(id), None),
        Deliverer::Run(id) => (None, Some(id)),
    };
    for Branch { repo_id, branch, on_forge, .. } in branches {
        let query = sqlx::query_as(
            "SELECT shown, problem, needs_person, has_ended FROM pull_requests
             WHERE space_id = $1 AND repo_id = $2 AND branch = $3 AND (plan_id = $4 OR run_id <= $5)
             ORDER BY id DESC LIMIT 1",
        );
        let query = query.bind(space).bind(*repo_id).bind(&*branch).bind(plan).bind(run);
        type Row = (Json<Option<PullRequest>>, Option<String>, Option<String>, bool);
        let row: Option<Row> = query.fetch_optional(&mut *db).await?;
        if let Some((Json(pull_request), forge_problem, needs_person, has_ended)) = row {
            let awaits_pull_request = pull_request.is_none() && !has_ended;
            *on_forge = OnForge { pull_request, forge_problem, awaits_pull_request, needs_person };
        }
    }
    Ok(())
}

pub async fn list_active(
    db: &mut PgConnection,
    caller: &Caller,
    ListActiveRuns { space_id, created_by, limit, after }: ListActiveRuns,
) -> Result<Page<ActiveRun, RunId>> {
    // Few runs are under way on the whole server, so a workspace's need no index of their own.
    let query = sqlx::query_scalar(
        "SELECT id FROM (
             SELECT id, workspace_id, person_id FROM runs WHERE state <> 'ended'
                 AND space_id BETWEEN coalesce($1::uuid, '00000000-0000-0000-0000-000000000000')
                     AND coalesce($1, 'ffffffff-ffff-ffff-ffff-ffffffffffff') OFFSET 0
         ) active
         WHERE workspace_id = $4 AND ($5::uuid IS NULL OR person_id = $5) AND ($2::uuid IS NULL OR id > $2)
         ORDER BY id LIMIT $3",
    );
    let query = query.bind(space_id).bind(after).bind(limit.rows()).bind(caller.workspace_id);
    let ids = query.bind(created_by).fetch_all(&mut *db).await?;
    let runs = storage::read(db, caller.workspace_id, |state| {
        space_id.map(|space| state.space(space)).transpose()?;
        let titled = |run: Arc<records::Run>| Ok((state.space(run.space_id)?.title.clone(), run));
        state.runs_by_id(&ids)?.into_iter().map(titled).collect::<Decided<Vec<_>>>()
    });
    let runs = runs.await?;
    let statuses = Vec::from_iter(runs.iter().map(|(_, run)| (run.id, run.status())));
    let mut waits = fleet::waits_of(db, statuses).await?;
    let runs = runs.into_iter().map(|(space_title, run)| ActiveRun {
        space_id: run.space_id,
        space_title,
        created_by: run.data.person_id,
        waiting: waits.remove(&run.id),
        id: run.id,
        kind: run.kind.shown(),
        status: run.status(),
        attempt: run.data.attempt,
    });
    Ok(Page::of(runs, limit, |run| run.id))
}

/// What a run has changed. Its runner works that out, because the planner never touches git.
pub async fn diffs(
    db: &mut PgConnection,
    caller: &Caller,
    GetRunDiff { run_id, limit, after }: GetRunDiff,
) -> Result<Page<Diff, RepoId>> {
    let mut diffs = diffs_of(db, caller.workspace_id, run_id).await?;
    diffs.retain(|diff| Some(diff.repo_id) > after);
    Ok(Page::of(diffs, limit, |diff| diff.repo_id))
}

pub async fn diffs_of(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    id: RunId,
) -> Result<Vec<Diff>> {
    let run = storage::read(db, workspace, |state| state.run(id)).await?;
    let query = sqlx::query_scalar("SELECT body FROM diffs WHERE run_id = $1 ORDER BY repo_id");
    let diffs: Vec<Json<Diff>> = query.bind(id).fetch_all(db).await?;
    // A message can send a run that had finished back to work, and it may then undo all of its edits.
    let result = |diff: &Diff| run.end().and_then(|end| end.result.get(&diff.repo_id).cloned());
    let diffs = diffs.into_iter().map(|Json(diff)| diff);
    Ok(diffs.filter(|diff| result(diff).is_none_or(|commit| commit == diff.commit)).collect())
}

pub async fn steer(commit: &mut Commit, caller: &Caller, request: SteerRun) -> Result<Run> {
    commit.audit(json!({"run_id": request.run_id}));
    storage::apply(commit, caller.workspace_id, |state| {
        state.steer(caller.user_id, &request)?;
        Ok(state.run(request.run_id)?.view())
    })
    .await
}

pub async fn stop(db: Db, caller: Caller, request: StopRun) -> Result<Run> {
    let mut run = db.command(&caller, request, request_stop).await?;
    for _ in 0..STOP_POLL.1 {
        if run.status != RunStatus::Running {
            break;
        }
        tokio::time::sleep(STOP_POLL.0).await;
        run = get(&mut *db.read().await?, &caller, GetRun { run_id: run.id }).await?;
    }
    Ok(run)
}

async fn request_stop(
    commit: &mut Commit,
    caller: &Caller,
    StopRun { run_id }: StopRun,
) -> Result<Run> {
    commit.audit(json!({"run_id": run_id}));
    storage::apply(commit, caller.workspace_id, |state| {
        state.stop(run_id)?;
        Ok(state.run(run_id)?.view())
    })
    .await
}
