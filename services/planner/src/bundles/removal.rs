//! Removing the bundles that nothing can ask for any more.

use std::time::Duration;

use naqsha_db::Result;
use naqsha_protocol::id::SpaceId;
use sqlx::PgConnection;

use crate::lifecycle::records::Run;

/// For a step that is done, or a turn that has delivered all of its edits. A step's earlier tries go too.
pub async fn remove_checkpoints(db: &mut PgConnection, run: &Run) -> Result<()> {
    let query = sqlx::query(
        "DELETE FROM bundle_chunks WHERE is_checkpoint AND run_id = ANY(
             $1::uuid || ARRAY(SELECT id FROM runs WHERE orchestration_id = $2 AND position = $3)
         )",
    );
    let ticket = run.kind.ticket();
    let query = query.bind(run.id).bind(ticket.map(|key| key.orchestration));
    query.bind(ticket.map(|key| key.position)).execute(db).await?;
    Ok(())
}

/// Removes the bundles of runs that ended at least `age` ago, in one space or in all. A space keeps those
/// that its heads name, and all of them while it has a run or a plan that can still go on.
pub async fn remove_unneeded(
    db: &mut PgConnection,
    space: Option<SpaceId>,
    age: Duration,
) -> Result<()> {
    let query = sqlx::query(
        "DELETE FROM bundle_chunks WHERE run_id = ANY(ARRAY(
             SELECT runs.id FROM runs JOIN spaces ON spaces.id = runs.space_id
             WHERE runs.id = ANY(ARRAY(
                     SELECT DISTINCT run_id FROM bundle_chunks WHERE space_id = coalesce($1, space_id)
                 ))
                 AND ended_at <= now() - $2::interval
                 AND NOT EXISTS (SELECT FROM bundle_chunks WHERE run_id = runs.id AND strpos(heads, commit) > 0)
                 AND NOT EXISTS (SELECT FROM runs other WHERE other.space_id = spaces.id AND state <> 'ended')
                 AND NOT EXISTS (
                     SELECT FROM plans JOIN revisions ON plan_id = plans.id AND revisions.revision = plans.revision
                     WHERE plans.space_id = spaces.id
                         AND (status NOT IN ('completed', 'cancelled') OR changed_at > now() - $2::interval)
                 )
         ))",
    );
    query.bind(space).bind(age).execute(db).await?;
    Ok(())
}
