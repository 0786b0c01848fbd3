//! Making, listing, renaming and deleting workspaces.

use naqsha_db::{Commit, Db, Result, idempotency};
use naqsha_protocol::{
    access::{Caller, Role},
    api::{
        Deleted,
        people::{CreateWorkspace, DeleteWorkspace, ListWorkspaces, UpdateWorkspace, Workspace},
    },
    id::{UserId, WorkspaceId},
    internal::removal::{DeleteWork, FindWork, FindWorkspace},
    message::access_subject,
    page::Page,
    problem::Code,
};
use serde_json::json;
use sqlx::PgConnection;

use super::store;

pub async fn create(
    commit: &mut Commit,
    _: &Caller,
    request: CreateWorkspace,
) -> Result<Workspace> {
    let id = WorkspaceId::generate();
    let name = request.name.to_string();
    let workspace = Workspace { id, name, role: Role::Admin };
    store::insert_workspace(commit, &workspace).await?;
    // Only the operator becomes a member. Any other server admin has that right through a group,
    // and must keep no access after leaving the group.
    store::insert_member(commit, id, UserId::OPERATOR, Role::Admin).await?;
    commit.audit_in(id);
    commit.audit(json!({"name": workspace.name}));
    Ok(workspace)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListWorkspaces { limit, after }: ListWorkspaces,
) -> Result<Page<Workspace, WorkspaceId>> {
    let workspaces = if caller.server_admin {
        store::all_workspaces(db, after, limit).await?
    } else {
        let only = Some(caller.workspace_id).filter(|id| *id != WorkspaceId::SERVER);
        store::workspaces_of(db, caller.user_id, only, after, limit).await?
    };
    Ok(Page::of(workspaces, limit, |workspace| workspace.id))
}

pub async fn update(
    commit: &mut Commit,
    caller: &Caller,
    request: UpdateWorkspace,
) -> Result<Workspace> {
    let workspace =
        Workspace { id: caller.workspace_id, name: request.name.to_string(), role: caller.role };
    let was = store::workspace_name(commit, workspace.id).await?;
    // The command line finds a workspace by its name, so one team must not be able to take another's.
    if was != workspace.name && !store::rename_workspace(commit, &workspace).await? {
        let why = format!("another workspace is named {}", workspace.name);
        return Err(Code::AlreadyExists.because(why).into());
    }
    commit.audit(json!({"name": workspace.name, "was": {"name": was}}));
    Ok(workspace)
}

pub async fn delete(commit: &mut Commit, _: &Caller, request: DeleteWorkspace) -> Result<Deleted> {
    let workspace_id = request.workspace_id;
    let name = store::workspace_name(commit, workspace_id).await?;
    let work = commit.bus().call(&FindWork { workspace_id }).await?;
    if !work.is_empty() {
        let why = format!(
            "the workspace {name} cannot be deleted, because it is used by {}",
            work.join(", ")
        );
        return Err(Code::WrongState.because(why).into());
    }
    store::delete_workspace(commit, workspace_id).await?;
    idempotency::forget_all(commit, workspace_id).await?;
    commit.send(&DeleteWork { workspace_id });
    commit.nudge(access_subject(workspace_id));
    commit.audit_in(workspace_id);
    commit.audit(json!({"name": name}));
    Ok(Deleted {})
}

pub async fn find(db: Db, FindWorkspace { workspace_id }: FindWorkspace) -> Result<()> {
    store::workspace_name(&mut *db.read().await?, workspace_id).await.map(drop)
}
