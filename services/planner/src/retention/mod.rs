//! Removing what has been idle for longer than its workspace keeps it: the messages, transcripts,
//! requests, attachments, diffs and bundles of a space, and the input and outputs of a pipeline's run.
//! Plans and costs stay.
//!
//! [`deleted_facts`] and [`scrubber`] take the text of a deleted fact out of what is kept.

mod deleted_facts;
mod scrubber;

use std::time::Duration;

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    event::Event,
    id::{ApprovalId, SpaceId, WorkspaceId},
    internal::approval::ForgetRequests,
};
use sqlx::PgConnection;
use uuid::Uuid;

pub use self::deleted_facts::{fact_deleted, scrub_all};
use crate::{attachments, bundles, catalog, fleet, storage};

const INTERVAL: Duration = Duration::from_hours(1);
/// How long the bundles of a plan stay once it has completed or been cancelled.
const KEEP_BUNDLES: Duration = Duration::from_hours(7 * 24);
/// How long a trigger's firings and a channel's notifications stay.
const KEEP_LOGS_DAYS: i32 = 90;
/// Spaces that are looked up at once. Each is removed in a commit of its own.
const PAGE: i64 = 100;

/// Every replica runs it. `most` is the operator's limit, in days.
pub async fn sweep(db: &Db, most: Option<i32>) {
    loop {
        if let Err(error) = expire_pipeline_runs(db, most).await.and(expire_spaces(db, most).await)
        {
            tracing::warn!(%error, "old conversations could not be removed");
        }
        if let Err(error) = expire_bundles(db).await {
            tracing::warn!(%error, "old bundles could not be removed");
        }
        if let Err(error) = attachments::expire_unsent(db, most).await {
            tracing::warn!(%error, "files that were never sent could not be removed");
        }
        if let Err(error) = expire_logs(db, most).await {
            tracing::warn!(%error, "old firings and notifications could not be removed");
        }
        if let Err(error) = fleet::forget_old(db).await {
            tracing::warn!(%error, "runners that have gone could not be forgotten");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

/// Firings and notifications hold titles, so a shorter retention applies to them too.
async fn expire_logs(db: &Db, most: Option<i32>) -> Result<()> {
    let query = sqlx::query(
        "WITH fired AS (
             DELETE FROM firings USING triggers WHERE triggers.id = trigger_id AND at < now() - make_interval(
                 days => least($1, $2, (SELECT retention_days FROM workspaces WHERE id = workspace_id))
             )
         )
         DELETE FROM notifications USING channels
         WHERE channels.id = channel_id AND status <> 'pending' AND at < now() - make_interval(
             days => least($1, $2, (SELECT retention_days FROM workspaces WHERE id = workspace_id))
         )",
    );
    query.bind(most).bind(KEEP_LOGS_DAYS).execute(&mut *db.read().await?).await?;
    Ok(())
}

async fn expire_bundles(db: &Db) -> Result<()> {
    bundles::remove_unneeded(&mut *db.read().await?, None, KEEP_BUNDLES).await
}

async fn expire_spaces(db: &Db, most: Option<i32>) -> Result<()> {
    let mut range = (Uuid::nil(), Uuid::max());
    loop {
        let found = idle(&mut *db.read().await?, most, range).await?;
        let Some((_, last, _)) = found.last() else { return Ok(()) };
        range.0 = Uuid::from_u128(Uuid::from(*last).as_u128() + 1);
        for (workspace, space, _) in found {
            let mut commit = db.begin().await?;
            // No run can be added under this lock, but one may have been since the search.
            catalog::store::lock_workspace(&mut commit, workspace).await?;
            let still = idle(&mut commit, most, (space.into(), space.into())).await?;
            if let Some(&(.., retention_days)) = still.first() {
                storage::apply(&mut commit, workspace, |state| {
                    state.log(space, Event::LogExpired { retention_days });
                    Ok(())
                })
                .await?;
                empty(&mut commit, space).await?;
                bundles::remove_unneeded(&mut commit, Some(space), Duration::ZERO).await?;
                commit.send(&ForgetRequests { space_id: space, before: ApprovalId::generate() });
            }
            commit.finish().await?;
        }
    }
}

/// The spaces in a range of ids whose time is up, each with its days. A pipeline's run may yet read
/// the replies in its spaces, so those stay for as long as it does.
async fn idle(
    db: &mut PgConnection,
    most: Option<i32>,
    (first, last): (Uuid, Uuid),
) -> Result<Vec<(WorkspaceId, SpaceId, i32)>> {
    let query = sqlx::query_as(
        r#"SELECT workspace_id, id, days FROM spaces, LATERAL (
               SELECT least($1, (SELECT retention_days FROM workspaces WHERE id = workspace_id)) AS days OFFSET 0
           ) kept, LATERAL (
               SELECT at, body FROM events WHERE space_id = id AND days IS NOT NULL ORDER BY seq DESC LIMIT 1
           ) latest
           WHERE id BETWEEN $2 AND $3 AND at < now() - make_interval(days => days)
               AND NOT starts_with(body, '{"type":"log_expired"')
               AND NOT EXISTS (SELECT FROM runs WHERE space_id = spaces.id AND state <> 'ended')
               AND NOT EXISTS (
                   SELECT FROM orchestrations o
                   WHERE o.workspace_id = spaces.workspace_id AND phase = 'stepping' AND space_id = spaces.id
               )
               AND NOT EXISTS (
                   SELECT FROM runs JOIN pipeline_runs p ON p.id = pipeline_run_id
                   WHERE space_id = spaces.id AND state = 'ended' AND NOT is_expired
               )
           ORDER BY id LIMIT $4"#,
    );
    Ok(query.bind(most).bind(first).bind(last).bind(PAGE).fetch_all(db).await?)
}

/// The last event stays. It says that the others have expired, and later ones are numbered on from it.
async fn empty(db: &mut PgConnection, space: SpaceId) -> Result<()> {
    let query = sqlx::query(
        "WITH ended AS (
             UPDATE runs SET prompt = '', summary = NULL, todos = '[]', last_answer = 'null', steering = '{}',
                 title = CASE WHEN orchestration_id IS NULL OR kind = 'delegate' THEN '' ELSE title END
             WHERE space_id = $1 AND state = 'ended' RETURNING id
         ),
         entries AS (DELETE FROM transcript_entries WHERE transcript_id = ANY($1 || ARRAY(SELECT id FROM ended))),
         asked AS (
             DELETE FROM requests WHERE space_id = $1 AND run_id IS NOT NULL
                 AND id IS DISTINCT FROM (SELECT exit_id FROM spaces WHERE id = $1)
         ),
         attached AS (DELETE FROM attachments WHERE space_id = $1),
         noted AS (UPDATE spaces SET has_attachments = false WHERE id = $1),
         hosts AS (DELETE FROM approved_hosts WHERE space_id = $1),
         patches AS (DELETE FROM diffs WHERE run_id = ANY(ARRAY(SELECT id FROM ended)))
         DELETE FROM events WHERE space_id = $1 AND seq < (SELECT max(seq) FROM events WHERE space_id = $1)",
    );
    query.bind(space).execute(db).await?;
    Ok(())
}

async fn expire_pipeline_runs(db: &Db, most: Option<i32>) -> Result<()> {
    let mut commit = db.begin().await?;
    // A run that is being retried is locked.
    let query = sqlx::query(
        "WITH old AS (
             SELECT r.id FROM pipeline_runs r JOIN orchestrations o ON pipeline_run_id = r.id
             WHERE NOT is_expired AND ended_at < now() - make_interval(
                 days => least($1, (SELECT retention_days FROM workspaces WHERE id = r.workspace_id))
             ) FOR NO KEY UPDATE SKIP LOCKED
         ), runs AS (UPDATE pipeline_runs SET input = '{}', is_expired = true WHERE id IN (SELECT id FROM old))
         UPDATE pipeline_nodes SET output = 'null' WHERE pipeline_run_id IN (SELECT id FROM old)",
    );
    query.bind(most).execute(&mut *commit).await?;
    commit.finish().await
}
