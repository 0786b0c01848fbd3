//! Reading spaces as the API shows them.

use chrono::{DateTime, Utc};
use naqsha_db::Result;
use naqsha_protocol::{
    api::{
        catalog::Adapter,
        spaces::{Enforcement, Space, SpaceStatus},
    },
    id::{AgentId, PlanId, RepoId, SpaceId, UserId, WorkspaceId},
    mode::Mode,
    problem::Problem,
};
use sqlx::PgConnection;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, agent_id, title, mode, goal, goal_plan_id, repo_ids, unattended, created_at, is_archived,
                 created_by, updated_at, status,
                 (SELECT adapter FROM agents WHERE agents.id = coalesce((
                     SELECT agent_id FROM runs WHERE space_id = spaces.id AND kind = 'turn'
                         AND state IN ('queued', 'running', 'waiting')
                 ), agent_id)) AS adapter
             FROM spaces, LATERAL (SELECT updated_at, status FROM listings WHERE id = spaces.id OFFSET 0) listed
             WHERE workspace_id IS NOT DISTINCT FROM $1 AND ",
            $rest
        )
    };
}

#[derive(sqlx::FromRow)]
struct Row {
    id: SpaceId,
    agent_id: AgentId,
    title: String,
    mode: Mode,
    goal: Option<String>,
    goal_plan_id: Option<PlanId>,
    repo_ids: Vec<RepoId>,
    unattended: bool,
    created_at: DateTime<Utc>,
    is_archived: bool,
    created_by: Option<UserId>,
    updated_at: DateTime<Utc>,
    status: SpaceStatus,
    /// That of the agent whose turn is under way, or else of the space's own.
    adapter: Adapter,
}

pub async fn get(db: &mut PgConnection, within: WorkspaceId, id: SpaceId) -> Result<Space> {
    let query = sqlx::query_as::<_, Row>(select!("id = $2")).bind(within).bind(id);
    Ok(query.fetch_optional(db).await?.ok_or_else(|| Problem::not_found(id))?.into())
}

/// In the order of `ids`.
pub async fn by_id(
    db: &mut PgConnection,
    within: WorkspaceId,
    ids: &[SpaceId],
) -> Result<Vec<Space>> {
    let sql = select!("id = ANY($2) ORDER BY array_position($2, id)");
    let query = sqlx::query_as::<_, Row>(sql).bind(within).bind(ids);
    Ok(query.fetch_all(db).await?.into_iter().map(Space::from).collect())
}

/// The workspace must be locked.
pub async fn save(db: &mut PgConnection, space: &Space) -> Result<()> {
    let query = sqlx::query("UPDATE spaces SET title = $2, is_archived = $3 WHERE id = $1");
    query.bind(space.id).bind(&space.title).bind(space.archived).execute(db).await?;
    Ok(())
}

impl From<Row> for Space {
    fn from(row: Row) -> Self {
        let enforcement = Enforcement::of(row.adapter, row.mode);
        Self {
            id: row.id,
            agent_id: row.agent_id,
            title: row.title,
            mode: row.mode,
            enforcement,
            enforcement_reason: enforcement.reason().map(str::to_owned),
            goal: row.goal,
            goal_plan_id: row.goal_plan_id,
            repo_ids: row.repo_ids,
            unattended: row.unattended,
            created_at: row.created_at,
            created_by: row.created_by,
            updated_at: row.updated_at,
            status: row.status,
            archived: row.is_archived,
        }
    }
}
