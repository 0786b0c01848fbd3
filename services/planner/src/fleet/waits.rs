//! The runs that have not ended, and why each one that is not running waits.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use naqsha_db::{Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        fleet::{ListServerRuns, ServerRun},
        runs::{Delay, DelayCause, RunKind, RunStatus, WaitCause, Waiting},
    },
    id::{PlanId, RunId, SpaceId, WorkspaceId},
    page::Page,
    pool::Pool,
};
use sqlx::PgConnection;

use super::runners::SILENT_AFTER;

const STEP_LIMIT: (WaitCause, &str) =
    (WaitCause::StepLimit, "as many steps are under way as the limit allows");

#[derive(sqlx::FromRow)]
struct Row {
    id: RunId,
    workspace_id: WorkspaceId,
    space_id: SpaceId,
    kind: RunKind,
    state: String,
    attempt: i32,
    pool: Pool,
    runner: Option<String>,
    claimed_at: Option<DateTime<Utc>>,
    /// When it last began to wait, in the queue or outside of it.
    queued_at: DateTime<Utc>,
    paused_at: Option<DateTime<Utc>>,
    delay: Json<Option<Delay>>,
    is_delayed: bool,
    has_delegates: bool,
    is_server_paused: bool,
    /// It is None unless the workspace is paused.
    is_paused_by_operator: Option<bool>,
    has_runner: bool,
    /// What one of its pool's runners has against taking runs.
    runner_problem: Option<String>,
}

pub async fn list_runs(
    db: &mut PgConnection,
    _: &Caller,
    ListServerRuns { workspace_id, pool, runner, limit, after }: ListServerRuns,
) -> Result<Page<ServerRun, RunId>> {
    // Without the subquery, Postgres would read the ended runs too, in the order of their ids.
    let query = sqlx::query_scalar(
        "SELECT id FROM (SELECT id, workspace_id, pool, runner, state FROM runs WHERE state <> 'ended' OFFSET 0) active
         WHERE workspace_id = coalesce($1, workspace_id) AND pool = coalesce($2, pool)
             AND ($3::text IS NULL OR runner = $3 AND state = 'running') AND ($4::uuid IS NULL OR id > $4)
         ORDER BY id LIMIT $5",
    );
    let query = query.bind(workspace_id).bind(pool).bind(runner.as_deref()).bind(after);
    let ids: Vec<RunId> = query.bind(limit.rows()).fetch_all(&mut *db).await?;
    let runs = rows(db, &ids).await?.into_iter().map(|row| ServerRun {
        status: match &*row.state {
            "running" => RunStatus::Running,
            "waiting" => RunStatus::Waiting,
            _ => RunStatus::Queued,
        },
        waiting: row.waiting(),
        id: row.id,
        workspace_id: row.workspace_id,
        space_id: row.space_id,
        kind: row.kind,
        attempt: row.attempt,
        pool: row.pool,
        runner: row.runner,
        claimed_at: row.claimed_at,
    });
    // Some may have ended meanwhile, so the page ends where its ids do.
    let Page { items: listed, next } = Page::of(ids.iter().copied(), limit, |id| *id);
    Ok(Page { items: runs.filter(|run| listed.last() >= Some(&run.id)).collect(), next })
}

/// Why those of `runs` wait that are queued or waiting. It asks nothing if none is.
pub async fn waits_of(
    db: &mut PgConnection,
    runs: impl IntoIterator<Item = (RunId, RunStatus)>,
) -> Result<BTreeMap<RunId, Waiting>> {
    let waits =
        |(id, status)| matches!(status, RunStatus::Queued | RunStatus::Waiting).then_some(id);
    let ids = Vec::from_iter(runs.into_iter().filter_map(waits));
    Ok(rows(db, &ids).await?.iter().filter_map(|row| Some((row.id, row.waiting()?))).collect())
}

/// Why the steps of a running plan wait that are ready, and so have no run yet.
pub async fn wait_of_steps(db: &mut PgConnection, plan_id: PlanId) -> Result<Option<Waiting>> {
    // An id begins with the milliseconds at which it was made, which for an orchestration is the approval.
    let query = sqlx::query_as(
        "SELECT greatest(to_timestamp(('x' || left(replace(o.id::text, '-', ''), 12))::bit(48)::bigint / 1e3), (
                 SELECT max(runs.ended_at) FROM tickets earlier JOIN runs ON runs.id = earlier.run_id
                 WHERE earlier.orchestration_id = o.id AND earlier.position = ANY(ready.dependencies)
             )) AS since, (
                 SELECT (settings::json #>> '{quota,paused}') IS NOT DISTINCT FROM 'true' FROM workspaces
                 WHERE workspaces.id = o.workspace_id AND is_paused
             )
         FROM orchestrations o JOIN tickets ready ON ready.orchestration_id = o.id AND ready.state = 'ready'
         WHERE o.plan_id = $1 ORDER BY ready.position LIMIT 1",
    );
    let row: Option<(DateTime<Utc>, Option<bool>)> = query.bind(plan_id).fetch_optional(db).await?;
    Ok(row.map(|(since, is_paused_by_operator)| {
        let (cause, reason) = is_paused_by_operator.map_or(STEP_LIMIT, pause);
        Waiting { cause, reason: reason.to_owned(), since }
    }))
}

fn pause(is_by_operator: bool) -> (WaitCause, &'static str) {
    match is_by_operator {
        true => (WaitCause::OperatorPaused, "the operator has paused its workspace"),
        false => (WaitCause::WorkspacePaused, "its workspace is paused"),
    }
}

async fn rows(db: &mut PgConnection, ids: &[RunId]) -> Result<Vec<Row>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_as(
        "SELECT id, workspace_id, space_id, kind, state, attempt, pool, runner, claimed_at, queued_at, paused_at,
             delay, retry_at IS NOT NULL AS is_delayed,
             EXISTS (SELECT FROM runs child WHERE parent_id = runs.id AND state <> 'ended') AS has_delegates,
             EXISTS (SELECT FROM server_pause WHERE id = 1) AS is_server_paused,
             (
                 SELECT (settings::json #>> '{quota,paused}') IS NOT DISTINCT FROM 'true' FROM workspaces
                 WHERE workspaces.id = workspace_id AND is_paused
             ) AS is_paused_by_operator,
             EXISTS (
                 SELECT FROM runners
                 WHERE pool = runs.pool AND state = 'active' AND can_work AND seen_at > now() - $2::interval
             ) AS has_runner,
             (
                 SELECT name || ': ' || coalesce(problem, 'it is ' || state) FROM runners
                 WHERE pool = runs.pool AND (problem IS NOT NULL OR state <> 'active') AND seen_at > now() - $2::interval
                 LIMIT 1
             ) AS runner_problem
         FROM runs WHERE id = ANY($1) AND state <> 'ended' ORDER BY id",
    );
    Ok(query.bind(ids).bind(SILENT_AFTER).fetch_all(db).await?)
}

impl Row {
    fn waiting(&self) -> Option<Waiting> {
        use WaitCause::*;
        if let Some(Delay { cause, reason, since }) =
            self.delay.0.clone().filter(|_| self.is_delayed)
        {
            let cause = match cause {
                DelayCause::GitHost => GitHost,
                DelayCause::Model => Model,
                DelayCause::Memory => Memory,
            };
            return Some(Waiting { cause, reason, since });
        }
        let (pool, problem) =
            (&self.pool, self.runner_problem.iter().map(|why| format!(" ({why})")));
        let (cause, reason) = match (&*self.state, self.is_paused_by_operator) {
            ("running", _) => return None,
            ("held", _) if self.kind == RunKind::Turn => {
                (EarlierTurn, "the turn before it has not ended")
            }
            ("held", paused) => paused.map_or(STEP_LIMIT, pause),
            ("waiting", _) if self.paused_at.is_some() => (Cap, "it has met a cap on cost"),
            ("waiting", _) if self.has_delegates => (Delegate, "it waits for a teammate's run"),
            ("waiting", _) => (Person, "it waits for a person"),
            _ if self.is_server_paused => (ServerPaused, "the server is paused"),
            (_, Some(is_by_operator)) => pause(is_by_operator),
            _ if self.has_runner => {
                (FreeSlot, &*format!("it waits for a free slot in the pool `{pool}`"))
            }
            _ => (
                NoRunner,
                &*format!(
                    "no runner of the pool `{pool}` is taking runs{}",
                    String::from_iter(problem)
                ),
            ),
        };
        Some(Waiting {
            cause,
            reason: reason.to_owned(),
            since: self.paused_at.unwrap_or(self.queued_at),
        })
    }
}
