//! `naqsha plans`.

use std::process::ExitCode;

use anyhow::Result;
use naqsha_protocol::api::{
    lists::{AnyOf, Sort},
    plans::{ListPlans, Plan},
};

use crate::{
    cli,
    client::{filters, in_workspace, latest},
    terminal::{one_line, print_each},
};

pub async fn list(cli::Plans { status, narrowing, target }: cli::Plans) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let (created_by, repo_id) = filters(&client, &narrowing).await?;
        let (status, sort) = (status.map(AnyOf::Several), Some(Sort::Updated));
        let request = ListPlans { status, created_by, repo_id, sort, ..Default::default() };
        let page = |limit, after| ListPlans { limit, after, ..request.clone() };
        print_each(target.client.json, &latest(&client, narrowing.limit, page).await?, describe);
        Ok(())
    })
    .await
}

fn describe(Plan { id, updated_at, status, progress, goal, .. }: &Plan) -> String {
    let (when, status) = (updated_at.format("%FT%TZ"), status.to_string());
    format!(
        "{id}  {when}  {status:9}  {}/{}  {}",
        progress.settled,
        progress.total,
        one_line(goal, 80)
    )
}
