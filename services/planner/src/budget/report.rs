//! What a workspace has spent in a month, and who or what has spent it.

use chrono::NaiveDate;
use naqsha_db::{Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::cost::{Breakdown, GetSpending, Spending},
    id::UserId,
    internal::code::ReadNames,
    problem::Problem,
};

use super::store;
use crate::catalog;

pub async fn spending(
    db: Db,
    caller: Caller,
    GetSpending { month, by }: GetSpending,
) -> Result<Spending> {
    let first_day =
        month.map(|month| NaiveDate::parse_from_str(&format!("{month}-01"), "%Y-%m-%d"));
    let first_day =
        first_day.transpose().map_err(|_| Problem::invalid("month", "must be like 2027-01"))?;
    let (workspace, mut connection) = (caller.workspace_id, db.read().await?);
    let max_monthly_cost_usd =
        catalog::store::settings(&mut connection, workspace).await?.max_monthly_cost_usd;
    let (cost_usd, assumed_usd, reserved_usd, unpriced_calls) =
        store::totals(&mut connection, workspace, first_day).await?;
    let mut lines = match by {
        Some(by) => store::lines(&mut connection, workspace, first_day, by).await?,
        None => Vec::new(),
    };
    drop(connection);
    if by == Some(Breakdown::Person) {
        let user = |id: &Option<String>| id.as_ref()?.parse::<UserId>().ok();
        let users = lines.iter().filter_map(|line| user(&line.id)).collect();
        let mut names = db.bus().call(&ReadNames { users }).await?;
        lines
            .iter_mut()
            .for_each(|line| line.name = user(&line.id).and_then(|id| names.remove(&id)));
    }
    Ok(Spending {
        cost_usd,
        assumed_usd,
        reserved_usd,
        unpriced_calls,
        max_monthly_cost_usd,
        lines,
    })
}
