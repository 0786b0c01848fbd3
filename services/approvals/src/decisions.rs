//! Handles a person's decision or answer. The first one wins, and whoever comes later is told who
//! made it.

use naqsha_db::{Commit, Db, Result, With};
use naqsha_protocol::{
    access::Caller,
    api::approvals::{
        AnswerApproval, Approval, ApprovalKind, ApprovalState, DecideApproval, Decision,
        GetApproval, Matter,
    },
    id::ApprovalId,
    internal::approval::{DecidePlan, PolicySettled, Settled, require_second_person},
    problem::{Code, Problem},
    question::check_answers,
};
use serde_json::json;

use crate::{
    inbox::{self, Inbox},
    store::{self, Row},
};

pub async fn decide(db: Db, caller: Caller, request: DecideApproval) -> Result<Approval> {
    let (workspace, approval_id) = (caller.workspace_id, request.approval_id);
    // The planner knows the workspace's current rule. If it is down, the filed one is used.
    let current_rule = inbox::catch_up(&db, workspace).await.map(|now| now.needs_second_person);
    let found = store::get(&mut *db.read().await?, workspace, approval_id).await?;
    let kind = known_kind(&found)?;
    if let Some(wanted) = request.kind.filter(|wanted| *wanted != kind) {
        let why = format!("is a `{kind}` request, and only a `{wanted}` one may be decided here");
        return Err(Problem::invalid("approval_id", why).into());
    }
    // A plan's request is only mirrored here. The planner decides it.
    if let Matter::Plan { plan_id, revision, .. } = found.matter.0 {
        let DecideApproval { decision, reason, .. } = request;
        let decision = DecidePlan { caller: caller.clone(), plan_id, revision, decision, reason };
        db.bus().call(&decision).await?;
        return inbox::get(db, caller, GetApproval { approval_id }).await;
    }
    let needs_second_person = current_rule.unwrap_or(found.needs_second_person);
    let decided = db.command(&caller, request, With(needs_second_person, commit_decision)).await?;
    match kind {
        ApprovalKind::Policy => db.hurry::<PolicySettled>().await?,
        _ => db.hurry::<Settled>().await?,
    }
    Ok(decided)
}

pub async fn answer(db: Db, caller: Caller, request: AnswerApproval) -> Result<Approval> {
    inbox::catch_up(&db, caller.workspace_id).await;
    let answered = db.command(&caller, request, commit_answer).await?;
    db.hurry::<Settled>().await?;
    Ok(answered)
}

async fn commit_decision(
    needs_second_person: bool,
    commit: &mut Commit,
    caller: &Caller,
    request: DecideApproval,
) -> Result<Approval> {
    let (inbox, pending) = lock_pending(commit, caller, request.approval_id).await?;
    let (kind, decided_by) = (known_kind(&pending)?, caller.user_id);
    let state = match request.decision {
        Decision::Approve if kind == ApprovalKind::Question => {
            let why = "a question cannot be approved; send approval.answer, or reject it";
            return Err(Problem::invalid("decision", why).into());
        }
        Decision::Approve => {
            if needs_second_person {
                require_second_person(decided_by, &pending.authors)?;
            }
            ApprovalState::Approved { decided_by }
        }
        Decision::Reject => ApprovalState::Rejected {
            decided_by,
            reason: request.reason.map(|why| why.to_string()),
        },
    };
    commit.audit(json!({"approval_id": pending.id, "kind": kind, "decision": request.decision}));
    inbox.settle(commit, pending.id, state).await
}

async fn commit_answer(
    commit: &mut Commit,
    caller: &Caller,
    AnswerApproval { approval_id, answers }: AnswerApproval,
) -> Result<Approval> {
    let (inbox, pending) = lock_pending(commit, caller, approval_id).await?;
    let kind = known_kind(&pending)?;
    let Matter::Question { questions } = &pending.matter.0 else {
        let why = format!("is a `{kind}` request; send approval.decide");
        return Err(Problem::invalid("approval_id", why).into());
    };
    check_answers(questions, &answers)?;
    commit.audit(json!({"approval_id": approval_id}));
    let state = ApprovalState::Answered { decided_by: caller.user_id, answers };
    inbox.settle(commit, approval_id, state).await
}

/// Refuses a request that a later release has filed, because the rules for settling it are unknown.
fn known_kind(request: &Row) -> Result<ApprovalKind, Problem> {
    let matter = &request.matter.0;
    matter.kind().ok_or_else(|| {
        Code::WrongState.because(format_args!(
            "{} is a `{}` request from a later release of Naqsha, which this one cannot settle; \
             try again once the approvals service has been upgraded",
            request.id,
            matter.kind_name()
        ))
    })
}

/// Locks the workspace's inbox and loads a request. Fails if it is settled, or its time is up.
async fn lock_pending(
    commit: &mut Commit,
    caller: &Caller,
    id: ApprovalId,
) -> Result<(Inbox, Row)> {
    let inbox = Inbox::lock(commit, caller.workspace_id).await?;
    let request = store::get(commit, caller.workspace_id, id).await?;
    match &request.state.0 {
        ApprovalState::Pending if request.is_overdue => {
            Err(Problem::settled(id, &ApprovalState::Expired).into())
        }
        ApprovalState::Pending => Ok((inbox, request)),
        settled => Err(Problem::settled(id, settled).into()),
    }
}
