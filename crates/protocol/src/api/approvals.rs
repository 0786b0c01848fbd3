//! Requests that wait for a person: proposed plans, plan exits, blocked tool calls, questions,
//! reviews of steps and changes to policies.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::{Map, Value, json};

use super::policies::PolicyChange;
use crate::{
    id::{ApprovalId, PlanId, PolicyId, RunId, SpaceId, UserId},
    macros::{one_of_known_variants, replies, requests, words},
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
        StepReview,
        Policy,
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
        /// One answer for each question, in the order of the questions.
        pub answers: Vec<Answer>,
    }
}

replies! {
    pub struct Approval {
        pub id: ApprovalId,
        /// A counter for the whole workspace, which rises whenever any of its requests changes.
        pub seq: i64,
        /// Its digits are all zeros for a request about a policy that was made over MCP.
        pub space_id: SpaceId,
        /// The run that asked. It is null for a plan, and for a request over MCP.
        pub run_id: Option<RunId>,
        #[serde(flatten, deserialize_with = "matter_without_state")]
        pub matter: Matter,
        #[serde(flatten)]
        pub state: ApprovalState,
        /// The people who prompted, submitted or edited what is asked for. Where a second person is
        /// required, none of them may approve it.
        pub authors: Vec<UserId>,
        pub created_at: DateTime<Utc>,
        /// When the request expires. It is null for a plan, a review or a policy, which never does.
        pub expires_at: Option<DateTime<Utc>>,
        pub settled_at: Option<DateTime<Utc>>,
    }

    /// What a request asks a person to decide or answer.
    #[serde(tag = "kind", rename_all = "snake_case")]
    #[schemars(transform = one_of_known_variants)]
    pub enum Matter {
        Plan {
            plan_id: PlanId,
            revision: i32,
            goal: String,
            steps: usize,
            /// It changes a plan that has been approved.
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            is_amendment: bool,
        },
        PlanExit { summary: Option<String> },
        /// `why` names the guardrail that held the call.
        ToolCall { tool: String, arguments: Value, why: String },
        Question { questions: Vec<Question> },
        /// The work is the diff of the request's run. A rejection with a reason sends the step back to
        /// work, and one without fails it.
        StepReview { plan_id: PlanId, key: String, title: String },
        /// No run waits for it. It is withdrawn if the policy changes in another way.
        Policy {
            policy_id: PolicyId,
            change: PolicyChange,
            domain: String,
            rule: String,
            paths: Vec<String>,
            check: Option<String>,
            source_url: Option<String>,
            /// For a retirement: the rule of the policy that is to take its place.
            successor: Option<String>,
        },
        /// A request that this release cannot read, because a later one wrote it. It is kept and
        /// passed on as it came, with its `kind`.
        #[serde(untagged)]
        #[schemars(skip)]
        Unknown(Map<String, Value>),
    }

    #[serde(tag = "status", rename_all = "snake_case")]
    pub enum ApprovalState {
        Pending,
        Approved { decided_by: UserId },
        Rejected { decided_by: UserId, reason: Option<String> },
        Answered { decided_by: UserId, answers: Vec<Answer> },
        /// Nobody decided in time, which counts as a refusal.
        Expired,
        /// The request no longer matters, because its run ended, its plan was revised, or the mode
        /// changed.
        Withdrawn,
    }
}

impl Matter {
    /// Returns None for a request that this release cannot read.
    pub fn kind(&self) -> Option<ApprovalKind> {
        match self {
            Self::Plan { .. } => Some(ApprovalKind::Plan),
            Self::PlanExit { .. } => Some(ApprovalKind::PlanExit),
            Self::ToolCall { .. } => Some(ApprovalKind::ToolCall),
            Self::Question { .. } => Some(ApprovalKind::Question),
            Self::StepReview { .. } => Some(ApprovalKind::StepReview),
            Self::Policy { .. } => Some(ApprovalKind::Policy),
            Self::Unknown(_) => None,
        }
    }

    /// The `kind` as it is written in JSON, whether or not this release knows it.
    pub fn kind_name(&self) -> String {
        match self {
            Self::Unknown(fields) => {
                fields.get("kind").and_then(Value::as_str).unwrap_or("unknown").to_owned()
            }
            known => known.kind().map(|kind| kind.to_string()).unwrap_or_default(),
        }
    }
}

/// Reads the matter of an [`Approval`], whose JSON has the fields of its matter and of its state side
/// by side. An unknown matter would take both, and the state would then be written out twice.
fn matter_without_state<'de, D: Deserializer<'de>>(json: D) -> Result<Matter, D::Error> {
    let mut matter = Matter::deserialize(json)?;
    if let Matter::Unknown(fields) = &mut matter {
        let state = ApprovalState::deserialize(&*fields).map_err(D::Error::custom)?;
        let state_fields = json!(state);
        fields.retain(|name, _| state_fields.get(name).is_none());
    }
    Ok(matter)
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
        let status = state.status();
        let decided_by = state.decided_by();
        let by = decided_by.map(|user| format!(" by {user}")).unwrap_or_default();
        Self {
            decided_by,
            ..Code::AlreadySettled.because(format_args!("{id} is already {status}{by}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::to_json;

    /// Checks that a request with these fields is written out exactly as it was read.
    #[track_caller]
    fn round_trip(matter: &str, state: &str) -> Approval {
        let id = ApprovalId::generate();
        let space = SpaceId::generate();
        let before = format!(r#""id":"{id}","seq":1,"space_id":"{space}","run_id":null"#);
        let times = r#""created_at":"2026-01-01T00:00:00Z","expires_at":null,"settled_at":null"#;
        let text = format!(r#"{{{before},{matter},{state},"authors":[],{times}}}"#);
        let request: Approval = serde_json::from_str(&text).unwrap();
        assert_eq!(to_json(&request), text);
        request
    }

    #[test]
    fn a_request_of_an_unknown_kind_is_passed_on_unchanged_in_every_state() {
        let rejected =
            format!(r#""status":"rejected","decided_by":"{}","reason":"No""#, UserId::OPERATOR);
        for state in [r#""status":"pending""#, r#""status":"expired""#, &rejected] {
            let matter = round_trip(r#""kind":"deploy","to":{"regions":[1,2.5]}"#, state).matter;
            assert_eq!((matter.kind(), matter.kind_name().as_str()), (None, "deploy"));
        }
    }

    #[test]
    fn an_unknown_matter_keeps_a_field_that_only_another_state_has() {
        round_trip(r#""kind":"deploy","reason":"It is Friday""#, r#""status":"pending""#);
    }

    #[test]
    fn a_known_kind_is_unknown_only_if_its_fields_cannot_be_read() {
        let kind_with = |question| {
            let matter = format!(r#""kind":"question","questions":[{question}]"#);
            round_trip(&matter, r#""status":"pending""#).matter.kind()
        };
        assert_eq!(kind_with(r#"{"question":"Why?"}"#), Some(ApprovalKind::Question));
        assert_eq!(kind_with(r#"{"question":"Why?","picture":"a.png"}"#), None);
    }
}
