//! What the memory service asks of the planner, and tells it.

use std::{collections::BTreeMap, sync::Arc};

use naqsha_db::{Commit, Db, Json, Result};
use naqsha_protocol::{
    api::{
        catalog::Agent,
        forges::{PullRequest, PullRequestState},
    },
    id::{RepoId, RunId},
    internal::{
        memory::{
            Actor, ChecksChanged, Fate, FindAgent, MemoryPrincipal, ReadBase, ReadFates, RepoNames,
            VouchFor,
        },
        probe::{Base, ReadPaths},
    },
    problem::Problem,
};

use crate::{
    catalog::{self, Outside},
    storage,
};

/// A person's own agent works under its token's role, and in all of the workspace's repositories.
pub async fn vouch_for(db: Db, VouchFor { caller }: VouchFor) -> Result<MemoryPrincipal> {
    let (db, workspace_id) = (&mut *db.read().await?, caller.workspace_id);
    let settings = catalog::store::settings(db, workspace_id).await?;
    Ok(MemoryPrincipal {
        workspace_id,
        actor: Actor::Person(caller.user_id),
        role: caller.agent_role,
        delegated_by: Vec::new(),
        repos: catalog::store::repo_names(db, workspace_id).await?,
        strict_memory: settings.strict_memory,
        authors: vec![caller.user_id],
        needs_second_person: settings.require_second_person,
    })
}

pub async fn find_agent(db: Db, FindAgent { workspace_id, id, name }: FindAgent) -> Result<Agent> {
    storage::read(&mut *db.read().await?, workspace_id, |state| {
        Ok(state.directory()?.agent(id, name.as_deref())?.clone())
    })
    .await
}

pub async fn repo_names(db: Db, request: RepoNames) -> Result<BTreeMap<RepoId, String>> {
    catalog::store::repo_names(&mut *db.read().await?, request.workspace_id).await
}

pub async fn checks_changed(commit: &mut Commit, change: ChecksChanged) -> Result<()> {
    catalog::store::lock_workspace(commit, change.workspace_id).await?;
    let query = sqlx::query(
        "UPDATE workspaces SET policy_checks = $3, policy_version = $2 WHERE id = $1 AND policy_version < $2",
    );
    let query = query.bind(change.workspace_id).bind(change.version).bind(Json(&change.checks));
    query.execute(&mut **commit).await?;
    Ok(())
}

pub async fn read_base(outside: Arc<Outside>, db: Db, request: ReadBase) -> Result<Option<Base>> {
    let ReadBase { workspace_id, repo_id, paths, unless_at } = request;
    let repo = storage::read(&mut *db.read().await?, workspace_id, |state| {
        Ok(state.repos(&[repo_id])?.pop().ok_or_else(|| Problem::not_found(repo_id))?.clone())
    })
    .await?;
    let probe = ReadPaths { of: outside.probed(&db, workspace_id, repo).await?, paths, unless_at };
    Ok(db.bus().call(&probe).await?)
}

/// A run's work is in the first delivery that follows its end. For a plan's run, that is its own plan's.
pub async fn read_fates(db: Db, request: ReadFates) -> Result<BTreeMap<RunId, Fate>> {
    let query = sqlx::query_as(
        "SELECT own.id, coalesce(phase = 'cancelled', false), coalesce((
             SELECT shown FROM pull_requests
             WHERE space_id = own.space_id AND repo_id = $2 AND branch = delivery.name AND run_id <= delivery.id
             ORDER BY id DESC LIMIT 1
         ), 'null')
         FROM runs own LEFT JOIN orchestrations ON orchestrations.id = own.orchestration_id LEFT JOIN LATERAL (
             SELECT id, branch ->> 'branch' AS name FROM runs, jsonb_array_elements(branches::jsonb) branch
             WHERE space_id = own.space_id AND branches <> '[]' AND ended_at >= own.ended_at
                 AND branch ->> 'repo_id' = $3
                 AND (own.orchestration_id IS NULL OR orchestration_id = own.orchestration_id)
             ORDER BY ended_at LIMIT 1
         ) delivery ON true
         WHERE own.workspace_id = $1 AND own.id = ANY($4)",
    );
    let ReadFates { workspace_id, repo_id, run_ids } = request;
    let query = query.bind(workspace_id).bind(repo_id).bind(repo_id.to_string()).bind(run_ids);
    let rows: Vec<(RunId, bool, Json<Option<PullRequest>>)> =
        query.fetch_all(&mut *db.read().await?).await?;
    let fates = rows.into_iter().filter_map(|(run, is_cancelled, Json(pull_request))| {
        match (is_cancelled, pull_request.map(|pull_request| pull_request.state)) {
            (true, _) | (_, Some(PullRequestState::Closed)) => Some((run, Fate::Abandoned)),
            (_, Some(PullRequestState::Merged)) => Some((run, Fate::Merged)),
            (_, Some(PullRequestState::Draft | PullRequestState::Open) | None) => None,
        }
    });
    Ok(fates.collect())
}
