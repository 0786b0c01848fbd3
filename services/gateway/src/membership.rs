//! The query for a person's role in a workspace, which identity, tokens and people all need.

use naqsha_db::Result;
use naqsha_protocol::{
    api::people::Member,
    id::{UserId, WorkspaceId},
};
use sqlx::PgConnection;

/// Returns None if the person has no role in the workspace, either directly or through a group.
pub async fn member(db: &mut PgConnection, of: WorkspaceId, id: UserId) -> Result<Option<Member>> {
    let query = sqlx::query_as(
        "SELECT user_id, name, role, memberships.groups FROM memberships JOIN users ON users.id = user_id
         WHERE workspace_id = $1 AND user_id = $2",
    );
    Ok(query.bind(of).bind(id).fetch_optional(db).await?)
}
