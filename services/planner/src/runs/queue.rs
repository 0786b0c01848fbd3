//! The queue of runs: how they enter it, and in which order they leave.
//!
//! New steps are ranked in rounds. A workspace's next one comes a round after its last, and never
//! before the round that is being served, so workspaces take turns however many steps each has.

use std::time::Duration;

use naqsha_db::{Commit, Json, Result, column};
use naqsha_protocol::{
    api::runs::Usage,
    id::{AgentId, RunId, WorkspaceId},
    internal::attempt::Checkpoint,
    pool::Pool,
};
use sqlx::PgConnection;

use super::{Owner, State, Task};

pub struct New {
    pub id: RunId,
    pub owner: Owner,
    pub task: Task,
    pub urgency: Urgency,
    pub state: State,
    pub checkpoint: Checkpoint,
    /// If not its space's.
    pub agent_id: Option<AgentId>,
}

#[derive(Clone, Copy)]
pub enum Urgency {
    /// A person is waiting for it.
    Turn,
    /// Other work has been started that cannot end without it.
    UnderWay,
    NewWork,
}

#[derive(sqlx::FromRow)]
pub struct Depth {
    pub pool: Pool,
    pub queued: i64,
    pub running: i64,
    pub oldest_seconds: f64,
}

impl New {
    pub fn queued(owner: Owner, task: Task, urgency: Urgency) -> Self {
        let (id, checkpoint) = (RunId::generate(), Checkpoint::new());
        Self { id, owner, task, urgency, state: State::Queued, checkpoint, agent_id: None }
    }

    pub async fn add(self, commit: &mut Commit) -> Result<RunId> {
        add(commit, self.owner.workspace_id, std::slice::from_ref(&self)).await?;
        Ok(self.id)
    }
}

/// Stores runs, and tells runners of those that are queued.
pub async fn add(commit: &mut Commit, within: WorkspaceId, runs: &[New]) -> Result<()> {
    if runs.is_empty() {
        return Ok(());
    }
    let rank = |run: &New| match run.urgency {
        Urgency::Turn => Some(-1_i64),
        Urgency::UnderWay => Some(0),
        Urgency::NewWork => None,
    };
    // The time is that of the statement, which follows the locks that put turns in order.
    let added: Vec<(Pool, State)> = sqlx::query_as(
        "WITH new AS MATERIALIZED (
             SELECT * FROM unnest($3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
                 WITH ORDINALITY new (id, space_id, kind, orchestration_id, position, pipeline_run_id,
                     node, title, prompt, work, trace, state, checkpoint, agent_id, rank, n),
                 LATERAL (SELECT agent_id AS host, pool FROM spaces WHERE id = space_id OFFSET 0) space
         ), rounds AS MATERIALIZED (
             SELECT pool, greatest(
                 (SELECT rank FROM runs WHERE state = 'queued' AND workspace_id = $1 AND pool = pools.pool
                  ORDER BY rank DESC LIMIT 1),
                 (SELECT rank - 1 FROM due_runs WHERE pool = pools.pool AND rank > 0 ORDER BY rank LIMIT 1),
                 0
             ) AS last FROM (SELECT DISTINCT pool FROM new) pools
         )
         INSERT INTO runs (id, workspace_id, space_id, kind, orchestration_id, position, pipeline_run_id,
             node, title, prompt, work, trace, state, checkpoint, agent_id, pool, rank, usage, queued_at)
         SELECT id, $1, space_id, kind, orchestration_id, position, pipeline_run_id, node, title, prompt,
             work, trace, state, checkpoint, coalesce(agent_id, host), pool, coalesce(rank, last + n), $2,
             clock_timestamp()
         FROM new JOIN rounds USING (pool) RETURNING pool, state",
    )
    .bind(within)
    .bind(Json(Usage::default()))
    .bind(column(runs, |run| run.id))
    .bind(column(runs, |run| run.owner.space_id))
    .bind(column(runs, |run| run.owner.kind))
    .bind(column(runs, |run| run.owner.orchestration_id))
    .bind(column(runs, |run| run.owner.position))
    .bind(column(runs, |run| run.owner.pipeline_run_id))
    .bind(column(runs, |run| run.owner.node))
    .bind(column(runs, |run| &*run.task.title))
    .bind(column(runs, |run| &*run.task.prompt))
    .bind(column(runs, |run| &run.task.work))
    .bind(column(runs, |run| run.task.trace.as_deref()))
    .bind(column(runs, |run| run.state))
    .bind(column(runs, |run| Json(&run.checkpoint)))
    .bind(column(runs, |run| run.agent_id))
    .bind(column(runs, rank))
    .fetch_all(&mut **commit)
    .await?;
    for (pool, _) in added.into_iter().filter(|(_, state)| *state == State::Queued) {
        commit.hint(pool);
    }
    Ok(())
}

/// Asks the runners of a workspace that has just been paused to hand its runs back.
pub async fn pause(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    let sql = "SELECT id FROM runs WHERE state = 'running' AND workspace_id = $1";
    let running = sqlx::query_scalar(sql).bind(workspace).fetch_all(&mut **commit).await?;
    running.into_iter().for_each(|run| commit.interrupt(run));
    Ok(())
}

/// Tells runners of the runs that have waited out a pause. Its new steps join the present round, so
/// that a backlog does not go before other workspaces.
pub async fn resume(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    let sql = "WITH waiting AS (
            SELECT id, row_number() OVER (PARTITION BY pool, rank > 0 ORDER BY rank) + coalesce((
                SELECT rank - 1 FROM due_runs due
                WHERE due.pool = runs.pool AND rank > 0 AND workspace_id <> $1 ORDER BY rank LIMIT 1
            ), 0) AS round FROM runs WHERE state = 'queued' AND workspace_id = $1
        )
        UPDATE runs SET queued_at = now(), rank = CASE WHEN rank > 0 THEN round ELSE rank END
        FROM waiting WHERE runs.id = waiting.id RETURNING pool";
    let pools = sqlx::query_scalar(sql).bind(workspace).fetch_all(&mut **commit).await?;
    pools.into_iter().for_each(|pool| commit.hint(pool));
    Ok(())
}

/// It counts those that another commit has locked.
pub async fn has_due(db: &mut PgConnection, pool: &Pool) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM due_runs WHERE pool = $1)");
    Ok(query.bind(pool).fetch_one(db).await?)
}

/// For each of `pools`, and for any other that has work.
pub async fn depths(db: &mut PgConnection, pools: &[Pool]) -> Result<Vec<Depth>> {
    let query = sqlx::query_as(
        "SELECT pool, count(queued_at) AS queued, count(running) AS running,
             coalesce(extract(epoch FROM now() - min(queued_at)), 0)::float8 AS oldest_seconds
         FROM (
             SELECT pool, queued_at, NULL::boolean AS running FROM due_runs
             UNION ALL SELECT pool, NULL, true FROM runs WHERE state = 'running'
             UNION ALL SELECT unnest($1), NULL, NULL
         ) work GROUP BY pool",
    );
    Ok(query.bind(pools).fetch_all(db).await?)
}

/// The runs that have been due for longer than `patience`. Zero while another replica is
/// counting, so that two do not both make up for the same lost hints.
pub async fn count_unclaimed(
    db: &mut PgConnection,
    pool: &Pool,
    patience: Duration,
) -> Result<u64> {
    let query = sqlx::query_scalar(
        "SELECT CASE WHEN pg_try_advisory_xact_lock('runs'::regclass::oid::bigint)
             THEN (SELECT count(*) FROM due_runs WHERE pool = $1 AND queued_at < now() - $2)
             ELSE 0 END",
    );
    let count: i64 = query.bind(pool).bind(patience).fetch_one(db).await?;
    Ok(count.unsigned_abs())
}
