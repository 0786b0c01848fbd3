//! What a run's commands are given: its repositories' secrets, and the hosts that people have approved.

use std::{collections::BTreeMap, sync::Arc};

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    host::Host,
    id::RepoId,
    internal::attempt::{ReadSecrets, ReportSetup, Secrets},
    problem::Problem,
    tool::Bash,
};
use sqlx::PgConnection;
use uuid::Uuid;

use super::LeasedRun;
use crate::{
    catalog::{self, SecretKeys},
    runs,
};

pub async fn read_secrets(
    keys: Arc<SecretKeys>,
    commit: &mut Commit,
    request: ReadSecrets,
) -> Result<BTreeMap<RepoId, Result<Secrets, String>>> {
    let LeasedRun { space, .. } = LeasedRun::take(commit, request.lease).await?;
    let mut secrets = BTreeMap::new();
    for repo in catalog::store::repos_by_id(commit, space.workspace_id, &space.repo_ids).await? {
        let values = catalog::secrets::values(commit, &keys, space.workspace_id, &repo).await?;
        secrets.insert(repo.id, values);
    }
    Ok(secrets)
}

pub async fn report_setup(commit: &mut Commit, report: ReportSetup) -> Result<()> {
    let LeasedRun { space, .. } = LeasedRun::take(commit, report.lease).await?;
    if !space.repo_ids.contains(&report.repo_id) {
        return Err(Problem::not_found(report.repo_id).into());
    }
    catalog::store::add_setup_hosts(commit, report.repo_id, &report.hosts).await
}

/// The hosts that people have approved for this run's plan, or for its turn.
pub async fn approved_hosts(db: &mut PgConnection, run: &runs::Stored) -> Result<Vec<Host>> {
    let query = sqlx::query_scalar("SELECT host FROM approved_hosts WHERE work_id = $1");
    Ok(query.bind(work_of(run)).fetch_all(db).await?)
}

pub async fn approve_hosts(
    db: &mut PgConnection,
    run: &runs::Stored,
    hosts: &[Host],
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO approved_hosts (work_id, host, space_id) SELECT $1, unnest($2::text[]), $3
         ON CONFLICT DO NOTHING",
    );
    query.bind(work_of(run)).bind(hosts).bind(run.owner.space_id).execute(db).await?;
    Ok(())
}

/// The hosts that a call asks for, and that neither its repository nor an approval covers yet.
pub async fn new_hosts(db: &mut PgConnection, held: &LeasedRun, call: &Bash) -> Result<Vec<Host>> {
    let Some(mut asked) = call.hosts.clone().filter(|hosts| !hosts.is_empty()) else {
        return Ok(Vec::new());
    };
    let repos =
        catalog::store::repos_by_id(db, held.space.workspace_id, &held.space.repo_ids).await?;
    let is_only = repos.len() == 1;
    let own = repos.into_iter().filter(|repo| is_only || call.repo.as_ref() == Some(&repo.name));
    let mut allowed = approved_hosts(db, &held.run).await?;
    allowed.extend(own.flat_map(|repo| repo.environment.allowed_hosts));
    asked.retain(|host| !allowed.iter().any(|allowed| allowed.includes(host)));
    Ok(asked)
}

fn work_of(run: &runs::Stored) -> Uuid {
    run.owner.orchestration_id.map_or_else(|| run.root_id.unwrap_or(run.id).into(), Uuid::from)
}
