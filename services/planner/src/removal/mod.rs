//! Removing agents, repositories, spaces and workspaces. Each is refused while anything depends on it.

mod store;

use naqsha_db::{Commit, Db, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::{ADMIN, Deleted, catalog::RemoveAgent, repos::RemoveRepo, spaces::DeleteSpace},
    id::WorkspaceId,
    internal::removal::{DeleteMemory, DeleteRequests, DeleteWork, FindWork, Removed},
    problem::Code,
};
use serde_json::json;
use uuid::Uuid;

use crate::{catalog, dependents, storage};

/// How many of a deleted workspace's spaces go in one commit.
const SPACES_AT_ONCE: i64 = 50;

pub async fn agent(db: Db, caller: Caller, request: RemoveAgent) -> Result<Deleted> {
    db.command(&caller, request, remove_agent).await?;
    tell_other_services(&db).await
}

pub async fn repo(db: Db, caller: Caller, request: RemoveRepo) -> Result<Deleted> {
    db.command(&caller, request, remove_repo).await?;
    tell_other_services(&db).await
}

pub async fn space(db: Db, caller: Caller, request: DeleteSpace) -> Result<Deleted> {
    db.command(&caller, request, delete_space).await?;
    tell_other_services(&db).await
}

/// Waits a moment, so that the caller's next read of memory or of the inbox has the change.
async fn tell_other_services(db: &Db) -> Result<Deleted> {
    tokio::try_join!(db.hurry::<DeleteMemory>(), db.hurry::<DeleteRequests>())?;
    Ok(Deleted {})
}

async fn remove_agent(
    commit: &mut Commit,
    caller: &Caller,
    request: RemoveAgent,
) -> Result<Deleted> {
    let (workspace_id, id) = (caller.workspace_id, request.agent_id);
    catalog::store::lock_workspace(commit, workspace_id).await?;
    let name = catalog::store::agent(commit, workspace_id, id).await?.name;
    let users = users_of(commit, workspace_id, id.into(), (dependents::AGENT_FIELD, &name)).await?;
    dependents::require_none(&format!("the agent {name} cannot be removed"), &users)?;
    store::remove_agent(commit, workspace_id, id).await?;
    idempotency::forget(commit, workspace_id, &id.to_string()).await?;
    commit.send(&DeleteMemory { workspace_id, of: Removed::Agent(id) });
    commit.audit(json!({"agent_id": id, "name": name}));
    Ok(Deleted {})
}

async fn remove_repo(commit: &mut Commit, caller: &Caller, request: RemoveRepo) -> Result<Deleted> {
    let (workspace_id, id) = (caller.workspace_id, request.repo_id);
    catalog::store::lock_workspace(commit, workspace_id).await?;
    let name = catalog::store::repos_by_id(commit, workspace_id, &[id]).await?.remove(0).name;
    let users = users_of(commit, workspace_id, id.into(), (dependents::REPO_FIELD, &name)).await?;
    dependents::require_none(&format!("the repository {name} cannot be removed"), &users)?;
    store::remove_repo(commit, workspace_id, id).await?;
    idempotency::forget(commit, workspace_id, &id.to_string()).await?;
    commit.send(&DeleteMemory { workspace_id, of: Removed::Repo(id) });
    commit.audit(json!({"repo_id": id, "name": name}));
    Ok(Deleted {})
}

async fn users_of(
    commit: &mut Commit,
    workspace: WorkspaceId,
    id: Uuid,
    (field, name): (&str, &str),
) -> Result<Vec<String>> {
    let mut users = dependents::work(commit, workspace, Some(id)).await?;
    users.extend(dependents::settings(commit, workspace, id).await?);
    users.extend(dependents::pipelines_naming(commit, workspace, field, name).await?);
    Ok(users)
}

async fn delete_space(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteSpace,
) -> Result<Deleted> {
    let (workspace_id, id) = (caller.workspace_id, request.space_id);
    catalog::store::lock_workspace(commit, workspace_id).await?;
    storage::read(commit, workspace_id, |state| state.space(id)).await?;
    if caller.require(ADMIN).is_err() && store::has_others(commit, id, caller.user_id).await? {
        let why = "others have taken part in this conversation, so only an admin may delete it";
        return Err(Code::Forbidden.because(why).into());
    }
    let work = dependents::work(commit, workspace_id, Some(id.into())).await?;
    dependents::require_none("the conversation cannot be deleted", &work)?;
    store::delete_spaces(commit, workspace_id, &[id]).await?;
    store::delete_mentions(commit, workspace_id, &id.to_string()).await?;
    idempotency::forget(commit, workspace_id, &id.to_string()).await?;
    commit.send(&DeleteRequests { workspace_id, space_id: Some(id) });
    commit.send(&DeleteMemory { workspace_id, of: Removed::Space(id) });
    commit.audit(json!({"space_id": id}));
    Ok(Deleted {})
}

pub async fn find_work(db: Db, FindWork { workspace_id }: FindWork) -> Result<Vec<String>> {
    let mut work = dependents::work(&mut *db.read().await?, workspace_id, None).await?;
    work.truncate(20);
    Ok(work)
}

/// A large workspace takes longer than the gateway waits. It then asks again, until nothing is left.
pub async fn workspace(db: Db, DeleteWork { workspace_id }: DeleteWork) -> Result<()> {
    loop {
        let mut commit = db.begin().await?;
        catalog::store::lock_workspace(&mut commit, workspace_id).await?;
        store::delete_outside(&mut commit, workspace_id).await?;
        let spaces = store::some_spaces(&mut commit, workspace_id, SPACES_AT_ONCE).await?;
        store::delete_spaces(&mut commit, workspace_id, &spaces).await?;
        if !spaces.is_empty() {
            commit.finish().await?;
            continue;
        }
        store::delete_workspace(&mut commit, workspace_id).await?;
        idempotency::forget_all(&mut commit, workspace_id).await?;
        commit.send(&DeleteRequests { workspace_id, space_id: None });
        commit.send(&DeleteMemory { workspace_id, of: Removed::Workspace });
        return commit.finish().await;
    }
}
