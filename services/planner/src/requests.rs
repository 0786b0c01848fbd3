//! What the approvals service tells and asks the planner.

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::internal::approval::{CatchUp, CaughtUp, Filing, Settled};

use crate::{catalog, storage};

pub async fn settled(commit: &mut Commit, Settled { id, state: decision }: Settled) -> Result<()> {
    let query = sqlx::query_scalar("SELECT workspace_id FROM requests WHERE id = $1").bind(id);
    // Retention may have removed the request since it was decided.
    let Some(workspace) = query.fetch_optional(&mut **commit).await? else { return Ok(()) };
    storage::apply(commit, workspace, |state| state.request_settled(id, &decision)).await
}

pub async fn catch_up(db: Db, CatchUp { workspace_id }: CatchUp) -> Result<CaughtUp> {
    db.hurry::<Filing>().await?;
    let settings = catalog::store::settings(&mut *db.read().await?, workspace_id).await?;
    Ok(CaughtUp { needs_second_person: settings.require_second_person })
}
