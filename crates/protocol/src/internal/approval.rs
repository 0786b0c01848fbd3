//! What the other services and the approvals service tell each other about requests. None of
//! these has an HTTP route, and each may arrive twice or out of order.

use serde::{Deserialize, Serialize};

use crate::{
    access::Caller,
    api::approvals::{Approval, ApprovalState, Decision, Matter},
    id::{ApprovalId, PlanId, RunId, SpaceId, UserId, WorkspaceId},
    message::messages,
    problem::{Code, Problem},
    text::Note,
};

messages! {
    Filing => (), on "svc.approvals.file";
    ForgetRequests => (), on "svc.approvals.forget";
    ReadChanges => Changes, on "svc.approvals.changes";
    Settled => (), on "svc.planner.settled";
    PolicySettled => (), on "svc.memory.settled";
    CatchUp => CaughtUp, on "svc.planner.catch_up";
    DecidePlan => (), on "svc.planner.decide_plan";
}

/// Tells the approvals service about a request. Each message holds the whole request, so it does no
/// harm if a withdrawal arrives before the message that opened it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Filing {
    pub id: ApprovalId,
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub run_id: Option<RunId>,
    pub matter: Matter,
    pub state: ApprovalState,
    pub authors: Vec<UserId>,
    /// Whether the workspace required a second person when this was filed. It is used if the
    /// planner cannot be asked for the present rule.
    pub needs_second_person: bool,
}

/// Removes the settled requests of a space whose retention period has ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct ForgetRequests {
    pub space_id: SpaceId,
    /// Only requests older than this id are removed, however late the message arrives.
    pub before: ApprovalId,
}

/// Announces a decision, an answer or an expiry.
#[derive(Debug, Serialize, Deserialize)]
pub struct Settled {
    pub id: ApprovalId,
    pub state: ApprovalState,
}

/// The same, for a request about a policy, which the memory service has filed.
#[derive(Debug, Serialize, Deserialize)]
pub struct PolicySettled(pub Settled);

/// Asks the planner to deliver the filings that are still in its outbox, so that whoever has seen a
/// request in a space also finds it in the list.
#[derive(Debug, Serialize, Deserialize)]
pub struct CatchUp {
    pub workspace_id: WorkspaceId,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CaughtUp {
    pub needs_second_person: bool,
}

/// Passes a decision on a plan to the planner, which alone decides those.
#[derive(Debug, Serialize, Deserialize)]
pub struct DecidePlan {
    pub caller: Caller,
    pub plan_id: PlanId,
    pub revision: i32,
    pub decision: Decision,
    pub reason: Option<Note>,
}

/// Reads a page of the requests whose `seq` is past `after`, in that order.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ReadChanges {
    pub workspace_id: WorkspaceId,
    pub after: i64,
    /// Requests up to this `seq` are included only if they are still pending. None stands for the
    /// latest `seq`.
    pub history: Option<i64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Changes {
    pub items: Vec<Approval>,
    /// The request that reads the next page.
    pub next: ReadChanges,
}

/// Refuses an approval by one of the people who authored the request.
pub fn require_second_person(approver: UserId, authors: &[UserId]) -> Result<(), Problem> {
    let why = "this workspace requires a second person: you prompted, submitted or edited this, \
        so someone else must approve it";
    (!authors.contains(&approver)).then_some(()).ok_or_else(|| Code::Forbidden.because(why))
}
