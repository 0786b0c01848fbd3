//! A workspace's requests: how they arrive, how they are read, and how they expire.

use std::time::Duration;

use naqsha_db::{Commit, Db, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::approvals::{Approval, ApprovalKind, ApprovalState, GetApproval, ListApprovals},
    id::{ApprovalId, WorkspaceId},
    internal::approval::{
        CatchUp, CaughtUp, Changes, Filing, ForgetRequests, PolicySettled, ReadChanges, Settled,
    },
    internal::removal::DeleteRequests,
    message::approvals_subject,
    page::{Limit, Page},
};

use crate::{Patience, store};

const EXPIRY_SWEEP: Duration = Duration::from_secs(1);
/// How long a person's call waits for the planner to catch up, before it goes on without that.
const CATCH_UP: Duration = Duration::from_secs(4);

/// Proof that a workspace's requests are locked until the commit. It holds the sequence number for
/// one change, so each change needs an `Inbox` of its own.
pub struct Inbox {
    workspace: WorkspaceId,
    seq: i64,
}

impl Inbox {
    pub async fn lock(commit: &mut Commit, workspace: WorkspaceId) -> Result<Self> {
        commit.nudge(approvals_subject(workspace));
        Ok(Self { workspace, seq: store::next_seq(commit, workspace).await? })
    }

    /// Settles a request if it is still pending, and tells the service that has filed it.
    pub async fn settle(
        self,
        commit: &mut Commit,
        id: ApprovalId,
        state: ApprovalState,
    ) -> Result<Approval> {
        let was_pending = store::settle(commit, id, self.seq, &state).await?;
        let request = Approval::from(store::get(commit, self.workspace, id).await?);
        match request.matter.kind() {
            _ if !was_pending => {}
            Some(ApprovalKind::Policy) => commit.send(&PolicySettled(Settled { id, state })),
            _ => commit.send(&Settled { id, state }),
        }
        Ok(request)
    }
}

/// Stores a request that has been filed, or settles it if its filing says so. A request
/// that is already settled here does not change, so filings may repeat or arrive in any order.
pub async fn file(patience: Patience, commit: &mut Commit, filing: Filing) -> Result<()> {
    let Inbox { seq, .. } = Inbox::lock(commit, filing.workspace_id).await?;
    let lifetime = match filing.matter.kind() {
        Some(ApprovalKind::Plan | ApprovalKind::StepReview | ApprovalKind::Policy) => None,
        Some(ApprovalKind::PlanExit | ApprovalKind::Question) => Some(patience.question),
        Some(ApprovalKind::ToolCall) => Some(patience.tool_call),
        // A later release has filed it. A run must not wait for ever, so it gets a question's time.
        None => filing.run_id.map(|_| patience.question),
    };
    store::insert_if_new(commit, &filing, seq, lifetime).await?;
    if filing.state != ApprovalState::Pending {
        store::settle(commit, filing.id, seq, &filing.state).await?;
    }
    Ok(())
}

pub async fn forget(commit: &mut Commit, which: ForgetRequests) -> Result<()> {
    store::delete_settled(commit, which.space_id, which.before).await
}

pub async fn delete(commit: &mut Commit, which: DeleteRequests) -> Result<()> {
    let DeleteRequests { workspace_id, space_id } = which;
    store::delete(commit, workspace_id, space_id).await?;
    match space_id {
        Some(space) => idempotency::forget(commit, workspace_id, &space.to_string()).await,
        None => idempotency::forget_all(commit, workspace_id).await,
    }
}

pub async fn list(
    db: Db,
    caller: Caller,
    which: ListApprovals,
) -> Result<Page<Approval, ApprovalId>> {
    catch_up(&db, caller.workspace_id).await;
    let rows = store::list(&mut *db.read().await?, caller.workspace_id, &which).await?;
    Ok(Page::of(rows.into_iter().map(Approval::from), which.limit, |request| request.id))
}

pub async fn get(db: Db, caller: Caller, request: GetApproval) -> Result<Approval> {
    catch_up(&db, caller.workspace_id).await;
    Ok(store::get(&mut *db.read().await?, caller.workspace_id, request.approval_id).await?.into())
}

/// Reads the next page of a stream of requests. It starts with those that are pending, and then has
/// every change that was made after its first read.
pub async fn changes(db: Db, mut cursor: ReadChanges) -> Result<Changes> {
    let db = &mut *db.read().await?;
    if cursor.history.is_none() {
        cursor.history = Some(store::latest_seq(db, cursor.workspace_id).await?);
    }
    let rows = store::changes(db, &cursor).await?.into_iter().map(Approval::from);
    let items = Page::of(rows, Limit::default(), |request| request.seq).items;
    let caught_up = cursor.history.unwrap_or_default().max(cursor.after);
    cursor.after = items.last().map_or(caught_up, |last| last.seq);
    Ok(Changes { items, next: cursor })
}

/// Has the planner deliver the requests that are still in its outbox, so that none which a space
/// has shown is missing here. Returns None if the planner does not answer in time.
pub async fn catch_up(db: &Db, workspace_id: WorkspaceId) -> Option<CaughtUp> {
    tokio::time::timeout(CATCH_UP, db.bus().call(&CatchUp { workspace_id })).await.ok()?.ok()
}

pub async fn sweep(db: &Db) {
    loop {
        tokio::time::sleep(EXPIRY_SWEEP).await;
        if let Err(error) = expire(db).await {
            tracing::warn!(%error, "requests could not be expired");
        }
    }
}

async fn expire(db: &Db) -> Result<()> {
    let overdue = store::overdue(&mut *db.read().await?).await?;
    for (workspace, id) in overdue {
        let mut commit = db.begin().await?;
        let inbox = Inbox::lock(&mut commit, workspace).await?;
        inbox.settle(&mut commit, id, ApprovalState::Expired).await?;
        commit.finish().await?;
    }
    Ok(())
}
