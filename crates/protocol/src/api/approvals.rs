//! Requests that wait for a person: proposed plans, plan exits, blocked tool calls and questions.

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::{
    id::{ApprovalId, PlanId, RunId, SpaceId, UserId},
    macros::{replies, requests, words},
    page::Limit,
    problem::{Code, Problem},
    question::{Answer, Question},
    text::Note,
};

words! {
    pub enum ApprovalKind {
        Plan,
        PlanExit,
        ToolCall,
        Question,
    }
}

words! {
    pub enum ApprovalStatus {
        Pending,
        Approved,
        Rejected,
        Answered,
        Expired,
        Withdrawn,
    }
}

words! {
    pub enum Decision {
        Approve,
        Reject,
    }
}

requests! {
    /// Lists requests, newest first. With `status: pending`, that is all that waits for a person.
    #[derive(Default)]
    pub struct ListApprovals {
        pub status: Option<ApprovalStatus>,
        pub kind: Option<ApprovalKind>,
        pub space_id: Option<SpaceId>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<ApprovalId>,
    }

    /// Reads a request.
    pub struct GetApproval {
        pub approval_id: ApprovalId,
    }

    /// Approves or rejects a request. The first decision stands. To reject a question is to decline
    /// to answer it.
    pub struct DecideApproval {
        pub approval_id: ApprovalId,
        pub decision: Decision,
        /// The agent is told the reason for a rejection.
        pub reason: Option<Note>,
        /// If it is given, a request of any other kind is left alone.
        pub kind: Option<ApprovalKind>,
    }

    /// Answers a request's questions. The first answer stands.
    pub struct AnswerApproval {
        pub approval_id: ApprovalId,
        /// One for each question, in their order.
        pub answers: Vec<Answer>,
    }
}

replies! {
    pub struct Approval {
        pub id: ApprovalId,
        /// Rises with each change to any request of the workspace.
        pub seq: i64,
        pub space_id: SpaceId,
        /// The run that asked. Null for a plan.
        pub run_id: Option<RunId>,
        #[serde(flatten)]
        pub matter: Matter,
        #[serde(flatten)]
        pub state: ApprovalState,
        /// Who prompted, submitted or edited it. None of them counts as a second person.
        pub authors: Vec<UserId>,
        pub created_at: DateTime<Utc>,
        /// Null for a plan, which waits for ever.
        pub expires_at: Option<DateTime<Utc>>,
        pub settled_at: Option<DateTime<Utc>>,
    }

    /// Exactly what a request is for.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Matter {
        Plan { plan_id: PlanId, revision: i32, goal: String, steps: usize },
        PlanExit { summary: Option<String> },
        /// `why` names the guardrail that held the call.
        ToolCall { tool: String, arguments: Value, why: String },
        Question { questions: Vec<Question> },
    }

    #[serde(tag = "status", rename_all = "snake_case")]
    pub enum ApprovalState {
        Pending,
        Approved { decided_by: UserId },
        Rejected { decided_by: UserId, reason: Option<String> },
        Answered { decided_by: UserId, answers: Vec<Answer> },
        /// Nobody decided in time, which counts as a refusal.
        Expired,
        /// What it was for has gone: its run ended, its plan was revised, or the mode changed.
        Withdrawn,
    }
}

impl Matter {
    pub fn kind(&self) -> ApprovalKind {
        match self {
            Self::Plan { .. } => ApprovalKind::Plan,
            Self::PlanExit { .. } => ApprovalKind::PlanExit,
            Self::ToolCall { .. } => ApprovalKind::ToolCall,
            Self::Question { .. } => ApprovalKind::Question,
        }
    }
}

impl ApprovalState {
    pub fn status(&self) -> ApprovalStatus {
        match self {
            Self::Pending => ApprovalStatus::Pending,
            Self::Approved { .. } => ApprovalStatus::Approved,
            Self::Rejected { .. } => ApprovalStatus::Rejected,
            Self::Answered { .. } => ApprovalStatus::Answered,
            Self::Expired => ApprovalStatus::Expired,
            Self::Withdrawn => ApprovalStatus::Withdrawn,
        }
    }

    pub fn decided_by(&self) -> Option<UserId> {
        match self {
            Self::Approved { decided_by }
            | Self::Rejected { decided_by, .. }
            | Self::Answered { decided_by, .. } => Some(*decided_by),
            Self::Pending | Self::Expired | Self::Withdrawn => None,
        }
    }
}

impl Problem {
    /// Refuses a decision on a request that no longer waits, and says who settled it.
    pub fn settled(id: ApprovalId, state: &ApprovalState) -> Self {
        let (status, decided_by) = (state.status(), state.decided_by());
        let by = decided_by.map(|user| format!(" by {user}")).unwrap_or_default();
        Self {
            decided_by,
            ..Code::AlreadySettled.because(format_args!("{id} is already {status}{by}"))
        }
    }
}
