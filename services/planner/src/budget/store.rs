//! The SQL that reads spending. A month starts at midnight in UTC.

use chrono::NaiveDate;
use naqsha_db::Result;
use naqsha_protocol::{
    api::cost::{Breakdown, SpendingLine},
    id::WorkspaceId,
};
use sqlx::PgConnection;

/// The dollars that are spent, assumed and reserved, and the calls whose cost is unknown. `day` is any of
/// the month, and None is today.
pub(super) async fn totals(
    db: &mut PgConnection,
    of: WorkspaceId,
    day: Option<NaiveDate>,
) -> Result<(f64, f64, f64, i64)> {
    let query = sqlx::query_as(
        "SELECT coalesce(sum(cost), 0), coalesce(sum(assumed), 0), (
             SELECT coalesce(sum(reserved), 0) FROM runs WHERE state = 'running' AND workspace_id = $1
         ), coalesce(sum(unpriced), 0)::bigint FROM spending
         WHERE workspace_id = $1
             AND month = date_trunc('month', coalesce($2::date::timestamp AT TIME ZONE 'UTC', now()), 'UTC')",
    );
    Ok(query.bind(of).bind(day).fetch_one(db).await?)
}

/// The lines of people have no names yet.
pub(super) async fn lines(
    db: &mut PgConnection,
    of: WorkspaceId,
    day: Option<NaiveDate>,
    by: Breakdown,
) -> Result<Vec<SpendingLine>> {
    let query = sqlx::query_as(
        "SELECT key, CASE $3 WHEN 'model' THEN key ELSE agents.name END, cost, assumed, calls, unpriced FROM (
             SELECT nullif(CASE $3 WHEN 'person' THEN person WHEN 'agent' THEN agent ELSE model END, '') AS key,
                 sum(cost) AS cost, sum(assumed) AS assumed,
                 sum(calls)::bigint AS calls, sum(unpriced)::bigint AS unpriced
             FROM spending WHERE workspace_id = $1
                 AND month = date_trunc('month', coalesce($2::date::timestamp AT TIME ZONE 'UTC', now()), 'UTC')
             GROUP BY 1
         ) lines LEFT JOIN agents ON workspace_id = $1 AND key = 'agt_' || replace(id::text, '-', '')
         ORDER BY cost DESC, calls DESC, key LIMIT 1000",
    );
    let rows = query.bind(of).bind(day).bind(by.to_string()).fetch_all(db).await?.into_iter();
    let line = |(id, name, cost_usd, assumed_usd, calls, unpriced_calls)| SpendingLine {
        id,
        name,
        cost_usd,
        assumed_usd,
        calls,
        unpriced_calls,
    };
    Ok(rows.map(line).collect())
}

/// The workspaces with a run that met a cap in an earlier month.
pub async fn paused_before_this_month(db: &mut PgConnection) -> Result<Vec<WorkspaceId>> {
    let sql = "SELECT DISTINCT workspace_id FROM runs WHERE paused_at < date_trunc('month', now(), 'UTC')";
    Ok(sqlx::query_scalar(sql).fetch_all(db).await?)
}
