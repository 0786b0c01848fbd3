//! Deleting what memory holds of a workspace, an agent, a repository or a space that has been removed.

use naqsha_db::{Commit, Db, Result, idempotency};
use naqsha_protocol::{
    id::{RepoId, WorkspaceId},
    internal::removal::{DeleteMemory, Removed},
};
use uuid::Uuid;

use crate::{facts::Ledger, policies};

const FACTS_AT_ONCE: i64 = 2000;

/// A large memory takes longer than the planner waits. It then asks again, until nothing is left.
pub async fn delete(db: Db, DeleteMemory { workspace_id, of }: DeleteMemory) -> Result<()> {
    loop {
        let mut commit = db.begin().await?;
        let ledger = Ledger::lock(&mut commit, workspace_id).await?;
        let is_done = match of {
            Removed::Agent(id) => {
                delete_own(&mut commit, workspace_id, id.into()).await.map(|()| true)?
            }
            Removed::Space(id) => {
                delete_own(&mut commit, workspace_id, id.into()).await.map(|()| true)?
            }
            Removed::Repo(id) => {
                delete_policies(&mut commit, &ledger, id).await?;
                ledger.delete_some(&mut commit, Some(id), FACTS_AT_ONCE).await? == 0
            }
            Removed::Workspace => {
                delete_all_but_facts(&mut commit, workspace_id).await?;
                ledger.delete_some(&mut commit, None, FACTS_AT_ONCE).await? == 0
            }
        };
        commit.finish().await?;
        if is_done {
            return Ok(());
        }
    }
}

/// The notes and hot items of an agent or a space.
async fn delete_own(commit: &mut Commit, workspace: WorkspaceId, owner: Uuid) -> Result<()> {
    let query = sqlx::query(
        "WITH noted AS (DELETE FROM notes WHERE workspace_id = $1 AND agent_id = $2 RETURNING agent_id),
             copies AS (DELETE FROM exports WHERE workspace_id = $1 AND EXISTS (SELECT FROM noted))
         DELETE FROM hot_items WHERE workspace_id = $1 AND $2 IN (agent_id, space_id)",
    );
    query.bind(workspace).bind(owner).execute(&mut **commit).await?;
    idempotency::forget(commit, workspace, &owner.simple().to_string()).await
}

async fn delete_policies(commit: &mut Commit, ledger: &Ledger, repo: RepoId) -> Result<()> {
    for mut policy in policies::store::all(commit, ledger.workspace).await? {
        if policy.repo_id == Some(repo) {
            policies::requests::withdraw_all(commit, ledger, &mut policy).await?;
            policies::store::delete(commit, ledger, &policy).await?;
        }
    }
    idempotency::forget(commit, ledger.workspace, &repo.to_string()).await
}

async fn delete_all_but_facts(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    let query = sqlx::query(
        "WITH rules AS (DELETE FROM policies WHERE workspace_id = $1),
             asked AS (DELETE FROM policy_requests WHERE workspace_id = $1),
             allowed AS (DELETE FROM grants WHERE workspace_id = $1),
             noted AS (DELETE FROM notes WHERE workspace_id = $1),
             staged AS (DELETE FROM staged_lines WHERE workspace_id = $1)
         DELETE FROM hot_items WHERE workspace_id = $1",
    );
    query.bind(workspace).execute(&mut **commit).await?;
    idempotency::forget_all(commit, workspace).await
}
