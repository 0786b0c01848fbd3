//! Heartbeats. One changes nothing but its lease's time, and goes past its workspace's line and lock, so
//! that a busy or blocked workspace cannot cost healthy runners their runs.

use std::sync::Arc;

use naqsha_db::{Db, Json, Result};
use naqsha_protocol::internal::attempt::{Heartbeat, HeartbeatReply};

use super::dispatcher::Dispatcher;
use crate::lifecycle::records::Steering;

/// Extends a lease, unless its run is being stopped.
pub async fn heartbeat(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    Heartbeat { lease }: Heartbeat,
) -> Result<HeartbeatReply> {
    let query = sqlx::query_as(
        "UPDATE runs SET lease_until = CASE WHEN stop_requested THEN lease_until ELSE now() + $3::interval END
         WHERE id = $1 AND claim_id = $2 AND state = 'running'
         RETURNING stop_requested, EXISTS (SELECT FROM workspaces WHERE id = workspace_id AND is_paused), steering",
    );
    let query = query.bind(lease.run_id).bind(lease.claim_id).bind(dispatcher.lease);
    let row = query.fetch_optional(&mut *db.read().await?).await?;
    Ok(match row.ok_or_else(|| lease.lost())? {
        (true, _, _) => HeartbeatReply::Stop,
        (false, true, _) => HeartbeatReply::Pause,
        (false, false, Json::<Steering>(steering)) if steering.has_unheard() => {
            HeartbeatReply::Steered
        }
        (false, false, _) => HeartbeatReply::Continue,
    })
}
