//! The SQL of a pipeline's nodes while it runs.

use naqsha_db::{Json, Result};
use naqsha_protocol::id::PipelineRunId;
use serde_json::{Map, Value};
use sqlx::PgConnection;

use super::{Node, Run};

pub async fn run(db: &mut PgConnection, id: PipelineRunId) -> Result<Run> {
    Ok(sqlx::query_as("SELECT * FROM pipeline_runs WHERE id = $1").bind(id).fetch_one(db).await?)
}

/// In order.
pub async fn nodes(db: &mut PgConnection, of: PipelineRunId) -> Result<Vec<Node>> {
    let sql = "SELECT * FROM pipeline_nodes WHERE pipeline_run_id = $1 ORDER BY position";
    Ok(sqlx::query_as(sql).bind(of).fetch_all(db).await?)
}

pub(super) async fn node(db: &mut PgConnection, of: PipelineRunId, position: i32) -> Result<Node> {
    let sql = "SELECT * FROM pipeline_nodes WHERE pipeline_run_id = $1 AND position = $2";
    Ok(sqlx::query_as(sql).bind(of).bind(position).fetch_one(db).await?)
}

pub(super) async fn outputs(
    db: &mut PgConnection,
    of: PipelineRunId,
    keys: &[String],
) -> Result<Map<String, Value>> {
    let sql = "SELECT key, output FROM pipeline_nodes WHERE pipeline_run_id = $1 AND key = ANY($2)";
    let rows: Vec<(String, Json<Value>)> =
        sqlx::query_as(sql).bind(of).bind(keys).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(key, Json(output))| (key, output)).collect())
}

pub(super) async fn save(db: &mut PgConnection, node: &Node) -> Result<()> {
    sqlx::query(
        "UPDATE pipeline_nodes SET tries = $3, run_ids = $4, output = $5, error = $6
         WHERE pipeline_run_id = $1 AND position = $2",
    )
    .bind(node.pipeline_run_id)
    .bind(node.position)
    .bind(node.tries)
    .bind(&node.run_ids)
    .bind(&node.output)
    .bind(&node.error)
    .execute(db)
    .await?;
    Ok(())
}
