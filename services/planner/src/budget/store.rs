//! The SQL of spending. What is spent and what is reserved are read in one statement, so that a call
//! which ends in between counts as exactly one of the two.

use naqsha_db::Result;
use naqsha_protocol::id::{OrchestrationId, RunId, WorkspaceId};
use sqlx::PgConnection;

use super::{Account, Charge};

macro_rules! in_this_month {
    ($before:literal, $after:literal) => {
        concat!($before, " date_trunc('month', now(), 'UTC') ", $after)
    };
}

/// It locks the workspace's month, so it comes last in a commit.
pub async fn charge(db: &mut PgConnection, to: WorkspaceId, charge: Charge) -> Result<()> {
    if charge == Charge::default() {
        return Ok(());
    }
    let query = sqlx::query(in_this_month!(
        "INSERT INTO spending AS old VALUES ($1,",
        ", $2, $3) ON CONFLICT (workspace_id, month) DO UPDATE
         SET cost = old.cost + excluded.cost, unpriced = old.unpriced + excluded.unpriced"
    ));
    query.bind(to).bind(charge.cost).bind(charge.unpriced).execute(db).await?;
    Ok(())
}

pub(super) async fn this_month(db: &mut PgConnection, of: WorkspaceId) -> Result<(f64, i64)> {
    let sql = in_this_month!(
        "SELECT cost, unpriced FROM spending WHERE workspace_id = $1 AND month =",
        ""
    );
    Ok(sqlx::query_as(sql).bind(of).fetch_optional(db).await?.unwrap_or_default())
}

pub async fn month_account(
    db: &mut PgConnection,
    of: WorkspaceId,
    cap: f64,
    but: RunId,
) -> Result<Account> {
    let query = sqlx::query_as(in_this_month!(
        "SELECT coalesce((SELECT cost FROM spending WHERE workspace_id = $1 AND month =",
        "), 0), coalesce(sum(reserved), 0) FROM runs
         WHERE state = 'running' AND workspace_id = $1 AND id <> $2"
    ));
    let (spent, reserved) = query.bind(of).bind(but).fetch_one(db).await?;
    Ok(Account { cap, spent, reserved })
}

pub async fn plan_account(
    db: &mut PgConnection,
    of: OrchestrationId,
    cap: f64,
    but: RunId,
) -> Result<Account> {
    let query = sqlx::query_as(
        "SELECT coalesce(sum(cost), 0),
                coalesce(sum(reserved) FILTER (WHERE state = 'running' AND id <> $2), 0)
         FROM runs WHERE orchestration_id = $1",
    );
    let (spent, reserved) = query.bind(of).bind(but).fetch_one(db).await?;
    Ok(Account { cap, spent, reserved })
}

/// The workspaces with a run that met a cap in an earlier month.
pub async fn paused_before_this_month(db: &mut PgConnection) -> Result<Vec<WorkspaceId>> {
    let sql = in_this_month!("SELECT DISTINCT workspace_id FROM runs WHERE paused_at <", "");
    Ok(sqlx::query_scalar(sql).fetch_all(db).await?)
}
