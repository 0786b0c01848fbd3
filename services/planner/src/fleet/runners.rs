//! The list of runners, and the operator's orders to them.
//!
//! A runner gets its orders in the answer to each report. After a change it is called, so that it
//! reports at once. One that the call misses has the change a few seconds later.

use std::time::Duration;

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Db, Json, Result, With};
use naqsha_protocol::{
    access::Caller,
    api::{
        Operation,
        fleet::{
            CordonRunner, DrainRunner, ListRunners, PauseServer, Runner, RunnerState, ServerPause,
            UncordonRunner,
        },
        server::SandboxReport,
    },
    id::RunId,
    internal::presence::{Call, Orders, PRESENCE_EVERY, Presence, PresenceReply},
    page::Page,
    pool::Pool,
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

pub(super) const SILENT_AFTER: Duration = PRESENCE_EVERY.saturating_mul(3);
const LISTED_FOR: Duration = Duration::from_mins(10);
/// A cordoned runner that is cut off for less than this is still cordoned when it comes back.
const KEPT_FOR: Duration = Duration::from_hours(24);
const CALL_PATIENCE: Duration = Duration::from_secs(2);

#[derive(sqlx::FromRow)]
struct Row {
    name: String,
    pool: Pool,
    version: String,
    sandbox: Json<SandboxReport>,
    slots: i32,
    state: RunnerState,
    problem: Option<String>,
    is_silent: bool,
    run_ids: Vec<RunId>,
    started_at: DateTime<Utc>,
    seen_at: DateTime<Utc>,
}

pub async fn take_presence(db: Db, presence: Presence) -> Result<PresenceReply> {
    let Presence { name, pool, version, sandbox, slots, problem, can_work, is_gone, cached_repos } =
        presence;
    let db = &mut *db.read().await?;
    let query = sqlx::query_as(
        "INSERT INTO runners (name, pool, version, sandbox, slots, problem, can_work) VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (name) DO UPDATE SET problem = $6, can_work = $7, seen_at = now() WHERE runners.pool = $2
         RETURNING state, EXISTS (SELECT FROM server_pause WHERE id = 1), ARRAY(
             SELECT unnest($8::uuid[]) EXCEPT SELECT id FROM repos WHERE id = ANY($8) AND NOT is_removed
         )",
    );
    let query = query.bind(&name).bind(pool).bind(version).bind(Json(sandbox)).bind(slots);
    let row =
        query.bind(problem).bind(can_work).bind(cached_repos).fetch_optional(&mut *db).await?;
    let (state, is_server_paused, removed_repos) =
        row.ok_or_else(|| Problem::invalid("name", "is that of a runner in another pool"))?;
    if is_gone {
        sqlx::query("DELETE FROM runners WHERE name = $1").bind(name).execute(db).await?;
    }
    Ok(PresenceReply { orders: Orders { state, is_server_paused }, removed_repos })
}

pub async fn forget_old(db: &Db) -> Result<()> {
    let query = sqlx::query("DELETE FROM runners WHERE seen_at < now() - $1::interval");
    query.bind(KEPT_FOR).execute(&mut *db.read().await?).await?;
    Ok(())
}

pub async fn list_runners(
    db: &mut PgConnection,
    _: &Caller,
    ListRunners { pool, limit, after }: ListRunners,
) -> Result<Page<Runner, String>> {
    let runners = find(db, (pool, None), after.as_deref(), limit.rows()).await?;
    Ok(Page::of(runners, limit, |runner| runner.name.clone()))
}

async fn find(
    db: &mut PgConnection,
    (pool, name): (Option<Pool>, Option<&str>),
    after: Option<&str>,
    most: i64,
) -> Result<Vec<Runner>> {
    let query = sqlx::query_as(
        "WITH held AS (
             SELECT jsonb_object_agg(runner, ids) AS by_runner FROM (
                 SELECT runner, array_agg(id ORDER BY id) AS ids FROM runs
                 WHERE state = 'running' AND runner IS NOT NULL GROUP BY runner
             ) each_runner
         )
         SELECT name, pool, version, sandbox, slots, state, problem, started_at, seen_at,
             seen_at < now() - $1::interval AS is_silent,
             ARRAY(SELECT jsonb_array_elements_text((SELECT by_runner -> name FROM held))::uuid) AS run_ids
         FROM runners WHERE seen_at > now() - $2::interval AND name > coalesce($3, '')
             AND pool = coalesce($4, pool) AND name = coalesce($5, name)
         ORDER BY name LIMIT $6",
    );
    let query = query.bind(SILENT_AFTER).bind(LISTED_FOR).bind(after).bind(pool).bind(name);
    let rows: Vec<Row> = query.bind(most).fetch_all(db).await?;
    Ok(Vec::from_iter(rows.into_iter().map(|row| Runner {
        name: row.name,
        pool: row.pool,
        version: row.version,
        sandbox: row.sandbox.0,
        slots: row.slots,
        state: row.state,
        problem: row.problem,
        is_silent: row.is_silent,
        run_ids: row.run_ids,
        started_at: row.started_at,
        seen_at: row.seen_at,
    })))
}

pub async fn cordon(db: Db, caller: Caller, request: CordonRunner) -> Result<Runner> {
    order(&db, &caller, (request.name.to_string(), RunnerState::Cordoned), request).await
}

pub async fn drain(db: Db, caller: Caller, request: DrainRunner) -> Result<Runner> {
    order(&db, &caller, (request.name.to_string(), RunnerState::Drained), request).await
}

pub async fn uncordon(db: Db, caller: Caller, request: UncordonRunner) -> Result<Runner> {
    order(&db, &caller, (request.name.to_string(), RunnerState::Active), request).await
}

async fn order<O: Operation<Reply = Runner>>(
    db: &Db,
    caller: &Caller,
    change: (String, RunnerState),
    request: O,
) -> Result<Runner> {
    let runner = db.command(caller, request, With(change, set_state::<O>)).await?;
    call(db, runner.pool.clone(), runner.name.clone()).await;
    Ok(runner)
}

async fn set_state<O>(
    (name, state): (String, RunnerState),
    commit: &mut Commit,
    _: &Caller,
    _: O,
) -> Result<Runner> {
    let query = sqlx::query("UPDATE runners SET state = $2 WHERE name = $1");
    query.bind(&name).bind(state).execute(&mut **commit).await?;
    commit.audit(json!({"runner": name}));
    let found = find(commit, (None, Some(&name)), None, 1).await?.pop();
    Ok(found.ok_or_else(|| Problem::not_found(format_args!("the runner {name}")))?)
}

pub async fn pause(db: Db, caller: Caller, request: PauseServer) -> Result<ServerPause> {
    let reply = db.command(&caller, request, set_pause).await?;
    let query =
        sqlx::query_as("SELECT pool, name FROM runners WHERE seen_at > now() - $1::interval");
    let runners = query.bind(SILENT_AFTER).fetch_all(&mut *db.read().await?).await?;
    futures::future::join_all(runners.into_iter().map(|(pool, name)| call(&db, pool, name))).await;
    Ok(reply)
}

/// The sweep tells runners of the runs that have waited.
async fn set_pause(commit: &mut Commit, _: &Caller, request: PauseServer) -> Result<ServerPause> {
    let query = sqlx::query(
        "WITH lifted AS (DELETE FROM server_pause WHERE NOT $1)
         INSERT INTO server_pause (id) SELECT 1 WHERE $1 ON CONFLICT DO NOTHING",
    );
    query.bind(request.paused).execute(&mut **commit).await?;
    commit.audit(json!(request));
    Ok(ServerPause { paused_since: paused_since(commit).await? })
}

pub(super) async fn paused_since(db: &mut PgConnection) -> Result<Option<DateTime<Utc>>> {
    Ok(sqlx::query_scalar("SELECT since FROM server_pause WHERE id = 1").fetch_optional(db).await?)
}

async fn call(db: &Db, pool: Pool, runner: String) {
    let call = Call { pool, runner, has_orders: true };
    let _ = tokio::time::timeout(CALL_PATIENCE, db.bus().call(&call)).await;
}
