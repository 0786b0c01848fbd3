//! What depends on an agent, a repository, a space or a workspace, and so stands in the way of
//! removing it or changing what it is. The workspace must be locked, so that nothing is added meanwhile.

use naqsha_db::Result;
use naqsha_protocol::{
    id::WorkspaceId,
    problem::{Code, Problem},
};
use sqlx::PgConnection;
use uuid::Uuid;

const MOST_NAMED: usize = 10;

/// Names the work that is under way with the agent, repository or space `id`, or else in the whole workspace.
pub async fn work(
    db: &mut PgConnection,
    within: WorkspaceId,
    id: Option<Uuid>,
) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT what || ' in the conversation “' || title || '” (spc_' || replace(spaces.id::text, '-', '') || ')'
         FROM spaces, LATERAL (
             SELECT CASE WHEN plan_id IS NULL THEN 'a run' ELSE 'a plan' END AS what, runs.agent_id AS other
             FROM runs LEFT JOIN orchestrations ON orchestrations.id = orchestration_id
             WHERE runs.space_id = spaces.id AND state <> 'ended'
             UNION ALL SELECT 'a plan', o.agent_id FROM plans JOIN orchestrations o ON plan_id = plans.id
             WHERE plans.space_id = spaces.id AND phase IN ('stepping', 'merging')
             UNION ALL SELECT 'the pull request ' || (shown::json ->> 'url'), NULL FROM pull_requests
             WHERE space_id = spaces.id AND NOT has_ended AND due_at IS NOT NULL AND shown <> 'null'
         ) under_way
         WHERE workspace_id = $1 AND ($2::uuid IS NULL OR $2 IN (spaces.id, agent_id, other) OR $2 = ANY(repo_ids))
         UNION SELECT 'a run of the pipeline ' || name
         FROM orchestrations o JOIN pipeline_runs ON pipeline_runs.id = pipeline_run_id
         WHERE o.workspace_id = $1 AND phase = 'stepping' AND ($2 IS NULL OR EXISTS (
             SELECT FROM pipeline_nodes WHERE pipeline_run_id = pipeline_runs.id
                 AND strpos(template || output, replace($2::text, '-', '')) > 0
         ))
         ORDER BY 1",
    );
    Ok(query.bind(within).bind(id).fetch_all(db).await?)
}

/// Names the teams, triggers and pipelines that have the id of an agent or a repository.
pub async fn settings(db: &mut PgConnection, within: WorkspaceId, id: Uuid) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT 'the team ' || name FROM teams WHERE workspace_id = $1 AND $2 = ANY(member_ids)
         UNION ALL SELECT 'the trigger ' || name FROM triggers
         WHERE workspace_id = $1 AND strpos(occasion || launch, replace($2::text, '-', '')) > 0
         UNION ALL SELECT 'the pipeline ' || name FROM pipelines
         JOIN pipeline_versions v ON pipeline_id = id AND v.version = pipelines.version
         WHERE workspace_id = $1 AND strpos(nodes, replace($2::text, '-', '')) > 0
         ORDER BY 1",
    );
    Ok(query.bind(within).bind(id).fetch_all(db).await?)
}

/// The field of a pipeline's node that may hold a name.
pub const AGENT_FIELD: &str = "agentId";
pub const REPO_FIELD: &str = "repoIds";

/// Names the pipelines, and their runs under way, that have `name` in a node's `field`.
pub async fn pipelines_naming(
    db: &mut PgConnection,
    within: WorkspaceId,
    field: &str,
    name: &str,
) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT what FROM (
             SELECT 'the pipeline ' || name AS what, nodes FROM pipelines
             JOIN pipeline_versions v ON pipeline_id = id AND v.version = pipelines.version WHERE workspace_id = $1
             UNION ALL SELECT 'a run of the pipeline ' || name, template
             FROM orchestrations o JOIN pipeline_runs r ON r.id = o.pipeline_run_id
             JOIN pipeline_nodes n ON n.pipeline_run_id = r.id WHERE o.workspace_id = $1 AND phase = 'stepping'
         ) graphs
         WHERE jsonb_path_exists(nodes::jsonb, ('$.**.' || $2 || '[*] ? (@ == $name)')::jsonpath, jsonb_build_object('name', $3::text))
         ORDER BY 1",
    );
    Ok(query.bind(within).bind(field).bind(name).fetch_all(db).await?)
}

/// `refused` is what cannot be done, such as "the agent Writer cannot be removed".
pub fn require_none(refused: &str, dependents: &[String]) -> Result<(), Problem> {
    if dependents.is_empty() {
        return Ok(());
    }
    let mut named = dependents[..dependents.len().min(MOST_NAMED)].join(", ");
    if dependents.len() > MOST_NAMED {
        named += &format!(" and {} more", dependents.len() - MOST_NAMED);
    }
    Err(Code::WrongState.because(format_args!("{refused}, because it is used by {named}")))
}
