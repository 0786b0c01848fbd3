//! The SQL of removal. The workspace must be locked.

use naqsha_db::Result;
use naqsha_protocol::id::{AgentId, RepoId, SpaceId, UserId, WorkspaceId};
use sqlx::PgConnection;

/// A pull request that could never be opened or read is given up, here and for a repository.
pub async fn remove_agent(db: &mut PgConnection, within: WorkspaceId, id: AgentId) -> Result<()> {
    let query = sqlx::query(
        "WITH given_up AS (
             UPDATE pull_requests SET has_ended = true, due_at = NULL
             WHERE NOT has_ended AND space_id IN (SELECT id FROM spaces WHERE workspace_id = $1 AND agent_id = $2)
         ), tools AS (UPDATE mcp_servers SET agent_ids = array_remove(agent_ids, $2) WHERE workspace_id = $1)
         UPDATE agents SET is_removed = true, role = NULL, instructions = NULL WHERE id = $2",
    );
    query.bind(within).bind(id).execute(db).await?;
    Ok(())
}

pub async fn remove_repo(db: &mut PgConnection, within: WorkspaceId, id: RepoId) -> Result<()> {
    let query = sqlx::query(
        "WITH given_up AS (UPDATE pull_requests SET has_ended = true, due_at = NULL WHERE repo_id = $2 AND NOT has_ended),
             polls AS (DELETE FROM forge_polls WHERE repo_id = $2),
             tickets AS (DELETE FROM issues WHERE repo_id = $2),
             code AS (DELETE FROM bundle_chunks WHERE workspace_id = $1 AND repo_id = $2)
         UPDATE repos SET is_removed = true, url = '', setup = NULL, environment = '{}', delivery = '{}', setup_hosts = '{}'
         WHERE id = $2",
    );
    query.bind(within).bind(id).execute(db).await?;
    Ok(())
}

/// Whether a space holds anything of another person's, a trigger's or a pipeline's.
pub async fn has_others(db: &mut PgConnection, space: SpaceId, than: UserId) -> Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT NOT authors <@ ARRAY[$2::uuid]
             OR EXISTS (SELECT FROM plans JOIN revisions ON plan_id = plans.id WHERE space_id = $1 AND NOT revisions.authors <@ ARRAY[$2])
             OR EXISTS (SELECT FROM runs WHERE space_id = $1 AND state = 'ended' AND person_id IS DISTINCT FROM $2)
         FROM spaces WHERE id = $1",
    );
    Ok(query.bind(space).bind(than).fetch_one(db).await?)
}

pub async fn some_spaces(
    db: &mut PgConnection,
    within: WorkspaceId,
    most: i64,
) -> Result<Vec<SpaceId>> {
    let query = sqlx::query_scalar("SELECT id FROM spaces WHERE workspace_id = $1 LIMIT $2");
    Ok(query.bind(within).bind(most).fetch_all(db).await?)
}

/// A pipeline's run that has worked in one of them keeps only its states, as after retention.
pub async fn delete_spaces(
    db: &mut PgConnection,
    within: WorkspaceId,
    ids: &[SpaceId],
) -> Result<()> {
    let query = sqlx::query(
        "WITH ended AS (DELETE FROM runs WHERE space_id = ANY($2) AND state = 'ended' RETURNING id, pipeline_run_id),
         unended AS (DELETE FROM runs WHERE space_id = ANY($2) AND state <> 'ended' RETURNING id, pipeline_run_id),
         gone AS (
             SELECT coalesce(array_agg(id), '{}') AS runs, array_agg(pipeline_run_id) AS pipeline_runs
             FROM (SELECT id, pipeline_run_id FROM ended UNION ALL SELECT id, pipeline_run_id FROM unended) all_runs
         ),
         entries AS (DELETE FROM transcript_entries WHERE transcript_id = ANY($2 || (SELECT runs FROM gone))),
         patches AS (DELETE FROM diffs WHERE run_id = ANY((SELECT runs FROM gone)::uuid[])),
         code AS (DELETE FROM bundle_chunks WHERE workspace_id = $1 AND space_id = ANY($2)),
         expired AS (
             UPDATE pipeline_runs SET input = '{}', is_expired = true WHERE id = ANY((SELECT pipeline_runs FROM gone)::uuid[])
         ),
         nodes AS (
             UPDATE pipeline_nodes SET output = 'null', error = NULL,
                 run_ids = ARRAY(SELECT id FROM unnest(run_ids) id WHERE id <> ALL((SELECT runs FROM gone)::uuid[]))
             WHERE pipeline_run_id = ANY((SELECT pipeline_runs FROM gone)::uuid[])
         ),
         planned AS (DELETE FROM plans WHERE space_id = ANY($2) RETURNING id),
         revised AS (DELETE FROM revisions WHERE plan_id = ANY(ARRAY(SELECT id FROM planned))),
         approved AS (DELETE FROM orchestrations WHERE plan_id = ANY(ARRAY(SELECT id FROM planned)) RETURNING id),
         steps AS (DELETE FROM tickets WHERE orchestration_id = ANY(ARRAY(SELECT id FROM approved))),
         attached AS (DELETE FROM attachments WHERE space_id = ANY($2)),
         logged AS (DELETE FROM events WHERE space_id = ANY($2)),
         asked AS (DELETE FROM requests WHERE space_id = ANY($2)),
         hosts AS (DELETE FROM approved_hosts WHERE space_id = ANY($2)),
         pulls AS (DELETE FROM pull_requests WHERE space_id = ANY($2)),
         followed AS (DELETE FROM issues WHERE space_id = ANY($2)),
         fired AS (UPDATE firings SET space_id = NULL, title = '' WHERE space_id = ANY($2))
         DELETE FROM spaces WHERE id = ANY($2)",
    );
    query.bind(within).bind(ids).execute(db).await?;
    Ok(())
}

/// Deletes the notifications, and the requests and news still on their way, that hold this id.
pub async fn delete_mentions(db: &mut PgConnection, within: WorkspaceId, id: &str) -> Result<()> {
    let query = sqlx::query(
        "WITH unsent AS (DELETE FROM outbox WHERE subject <> 'svc.gateway.audit' AND strpos(body, $2) > 0)
         DELETE FROM notifications
         WHERE channel_id IN (SELECT id FROM channels WHERE workspace_id = $1) AND strpos(data, $2) > 0",
    );
    query.bind(within).bind(id).execute(db).await?;
    Ok(())
}

/// What could start more work in a workspace, or tell of it.
pub async fn delete_outside(db: &mut PgConnection, id: WorkspaceId) -> Result<()> {
    let query = sqlx::query(
        "WITH starting AS (DELETE FROM triggers WHERE workspace_id = $1),
             followed AS (DELETE FROM issues WHERE workspace_id = $1),
             polls AS (DELETE FROM forge_polls WHERE workspace_id = $1)
         DELETE FROM channels WHERE workspace_id = $1",
    );
    query.bind(id).execute(db).await?;
    Ok(())
}

/// Its spaces must be gone.
pub async fn delete_workspace(db: &mut PgConnection, id: WorkspaceId) -> Result<()> {
    let query = sqlx::query(
        "WITH started AS (DELETE FROM pipeline_runs WHERE workspace_id = $1 RETURNING id),
         nodes AS (DELETE FROM pipeline_nodes WHERE pipeline_run_id = ANY(ARRAY(SELECT id FROM started))),
         scheduled AS (DELETE FROM orchestrations WHERE pipeline_run_id = ANY(ARRAY(SELECT id FROM started)) RETURNING id),
         steps AS (DELETE FROM tickets WHERE orchestration_id = ANY(ARRAY(SELECT id FROM scheduled))),
         graphs AS (DELETE FROM pipelines WHERE workspace_id = $1),
         grouped AS (DELETE FROM teams WHERE workspace_id = $1),
         staff AS (DELETE FROM agents WHERE workspace_id = $1),
         code AS (DELETE FROM repos WHERE workspace_id = $1),
         sealed AS (DELETE FROM secrets WHERE workspace_id = $1),
         spent AS (DELETE FROM spending WHERE workspace_id = $1)
         DELETE FROM workspaces WHERE id = $1",
    );
    query.bind(id).execute(db).await?;
    Ok(())
}
