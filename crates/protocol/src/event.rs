//! What streams carry: the stored events of a space or of a workspace, and the text that a model is
//! still writing.

use std::{fmt, str::FromStr};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::{Map, Value};

use crate::{
    access::Principal,
    api::{
        approvals::{ApprovalKind, ApprovalState, Matter},
        attachments::Attachment,
        evidence::Proof,
        forges::{Cause, OnForge},
        plans::{NodeState, PlanStatus, Progress},
        runs::{Branch, DelayCause, Outcome, RunKind, RunStatus, Usage},
    },
    id::{AgentId, ApprovalId, FactId, PipelineRunId, PlanId, RepoId, RunId, SpaceId, UserId},
    macros::{one_of_known_variants, replies},
    mode::Mode,
    todo::Todo,
};

replies! {
    /// An event with its number and its time in the log of its space.
    pub struct Logged {
        /// Counts from 1 in commit order, without gaps.
        pub seq: i64,
        pub at: DateTime<Utc>,
        #[serde(flatten)]
        pub event: Event,
    }

    /// An event of any space, in its place among all the events of its workspace.
    pub struct WorkspaceEvent {
        /// It rises in commit order across the workspace's spaces. It has gaps only where retention
        /// has removed events.
        pub seq: i64,
        pub space_id: SpaceId,
        /// The `seq` that the event has in the log of its space.
        pub space_seq: i64,
        pub at: DateTime<Utc>,
        #[serde(flatten)]
        pub event: Event,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    #[schemars(transform = one_of_known_variants)]
    pub enum Event {
        UserMessage {
            run_id: RunId,
            user_id: UserId,
            text: String,
            /// The pipeline that sent it, in the name of the person who started that.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            pipeline_run_id: Option<PipelineRunId>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            attachments: Vec<Attachment>,
        },
        /// Something outside of Naqsha has started a turn.
        OutsideMessage {
            run_id: RunId,
            cause: Cause,
            /// Empty for failed CI and for a conflict.
            from: Vec<Principal>,
            /// It is plain text, which anyone may have written.
            text: String,
            /// The page of the ticket, or of the pull request.
            url: Option<String>,
        },
        /// An agent's whole message. It replaces the deltas that its run has sent since its
        /// previous message.
        AgentMessage { run_id: RunId, text: String, stopped: bool },
        /// A message from Naqsha itself, and not from a person or an agent.
        Notice { run_id: RunId, text: String },
        ToolCall { run_id: RunId, call_id: String, tool: String, arguments: String },
        ToolResult { run_id: RunId, call_id: String, output: String, is_error: bool },
        /// The run has started with these facts of memory, which bear on its request.
        FactsGiven { run_id: RunId, fact_ids: Vec<FactId> },
        TodosChanged { run_id: RunId, todos: Vec<Todo> },
        ModeChanged { mode: Mode, user_id: UserId },
        /// A person has renamed the space, archived it or brought it back.
        SpaceChanged { title: String, archived: bool, user_id: UserId },
        RunStarted { run_id: RunId, kind: RunKind, attempt: i32 },
        /// The run lost its runner and waits for another. Discard the deltas of its unfinished
        /// message.
        RunRequeued { run_id: RunId, attempt: i32, reason: String },
        /// The run has released its runner. It starts again once all that it waits for is settled.
        RunWaiting {
            run_id: RunId,
            /// Set if it waits for something outside, such as its git host.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            reason: Option<String>,
            /// What that is.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            cause: Option<DelayCause>,
        },
        /// A run asks a person for something. A proposed plan comes as `plan_changed`.
        ApprovalOpened {
            approval_id: ApprovalId,
            run_id: RunId,
            #[serde(flatten)]
            matter: Matter,
        },
        ApprovalSettled {
            approval_id: ApprovalId,
            run_id: RunId,
            kind: ApprovalKind,
            /// For a request to leave plan mode: the turn that the decision has started.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            turn_id: Option<RunId>,
            #[serde(flatten)]
            state: ApprovalState,
        },
        RunFinished {
            run_id: RunId,
            status: RunStatus,
            #[serde(deserialize_with = "known_outcome")]
            outcome: Outcome,
            error: Option<String>,
            usage: Usage,
            cost_usd: Option<f64>,
            branches: Vec<Branch>,
        },
        PlanChanged {
            plan_id: PlanId,
            revision: i32,
            status: PlanStatus,
            goal: String,
            progress: Progress,
            branches: Vec<Branch>,
            reason: Option<String>,
            /// The revision of the amendment that waits for a decision.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            amendment: Option<i32>,
        },
        /// `parent_id` has handed a task to a teammate, whose run is `run_id`.
        Delegated { run_id: RunId, parent_id: RunId, agent_id: AgentId, task: String },
        /// A run repairs the conflict that another has met. `key` is its step, or null for the final merge.
        RepairAsked { plan_id: PlanId, key: Option<String>, run_id: RunId, conflict_run_id: RunId, conflict: String },
        /// A step was given to the agent, with this prompt. It is running from `run_started` on.
        StepAsked { plan_id: PlanId, key: String, run_id: RunId, text: String },
        StepChanged { plan_id: PlanId, key: String, state: NodeState, progress: Progress },
        /// A step's evidence has come in after its work. `proof` is null if its check could not be run.
        EvidenceChanged { plan_id: PlanId, key: String, proof: Option<Proof> },
        /// A delivered branch's pull request has been opened or has changed its state, its forge has
        /// refused something, or it needs a person.
        PullRequestChanged {
            repo_id: RepoId,
            branch: String,
            /// Null for a turn's branch.
            plan_id: Option<PlanId>,
            #[serde(flatten)]
            on_forge: OnForge,
        },
        /// A person has sent a run a message, or has left it as a retry's note or a review's reason.
        RunSteered { run_id: RunId, user_id: UserId, number: usize, text: String },
        /// That message has gone to the run's model.
        SteerHeard { run_id: RunId, number: usize },
        /// The events before this one have been removed, after this many idle days.
        LogExpired { retention_days: i32 },
        /// An event that this release cannot read, because a later one has added its `type` or a word
        /// in it. It is kept and passed on as it came.
        #[serde(untagged)]
        #[schemars(skip)]
        Unknown(Map<String, Value>),
    }

    /// Text that a model is still writing. It is not stored, and it has no `seq`.
    #[serde(tag = "type", rename = "delta")]
    #[schemars(rename = "Delta", transform = with_type_tag)]
    pub struct Delta {
        pub run_id: RunId,
        pub attempt: i32,
        /// Where `text` goes in the message, in bytes of UTF-8. The client must discard what it
        /// holds from there on, which happens when a model call is tried again.
        pub offset: usize,
        pub text: String,
    }

    /// One frame of a stream.
    #[serde(untagged)]
    pub enum Frame {
        Logged(Logged),
        Delta(Delta),
    }
}

/// Where a reader starts in a workspace's events. As text it is a `seq`, or `now`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StreamStart {
    After(i64),
    /// Skips every event that has been committed so far.
    Now,
}

impl FromStr for StreamStart {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(seq) if seq >= 0 => Ok(Self::After(seq)),
            _ if text == "now" => Ok(Self::Now),
            _ => Err("must be the `seq` of an event, or `now`"),
        }
    }
}

impl fmt::Display for StreamStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::After(seq) => seq.fmt(f),
            Self::Now => f.write_str("now"),
        }
    }
}

impl Event {
    /// The run that this event ends. It also reads a `run_finished` whose outcome or status is
    /// unknown, so that nobody goes on waiting for that run.
    pub fn finished_run(&self) -> Option<RunId> {
        match self {
            Self::RunFinished { run_id, .. } => Some(*run_id),
            Self::Unknown(fields) if fields.get("type")? == "run_finished" => {
                fields.get("run_id")?.as_str()?.parse().ok()
            }
            _ => None,
        }
    }
}

/// [`Outcome::Unknown`] forgets the word that it stands for. Refusing it here makes the whole event
/// an [`Event::Unknown`], which keeps the word.
fn known_outcome<'de, D: Deserializer<'de>>(json: D) -> Result<Outcome, D::Error> {
    match Outcome::deserialize(json)? {
        Outcome::Unknown => Err(D::Error::custom("unknown outcome")),
        outcome => Ok(outcome),
    }
}

/// Adds the `type` field to the schema of [`Delta`], because schemars leaves out the tag of a
/// struct.
fn with_type_tag(schema: &mut schemars::Schema) {
    let keys = schema.ensure_object();
    keys["properties"]["type"] = serde_json::json!({"type": "string", "const": "delta"});
    keys["required"].as_array_mut().into_iter().for_each(|names| names.push("type".into()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::to_json;

    const RUN: &str = "run_00000000000000000000000000000001";

    /// Checks that a frame with these fields is written out exactly as it was read.
    #[track_caller]
    fn round_trip(fields: &str) -> Event {
        let text = format!(r#"{{"seq":7,"at":"2026-01-01T00:00:00Z",{fields}}}"#);
        let frame: Frame = serde_json::from_str(&text).unwrap();
        assert_eq!(to_json(&frame), text);
        let Frame::Logged(logged) = frame else { panic!("{text} was read as a delta") };
        logged.event
    }

    fn run_finished(outcome: &str) -> Event {
        let usage = to_json(&Usage::default());
        let end = format!(r#""status":"failed","outcome":"{outcome}","error":null"#);
        let totals = format!(r#""usage":{usage},"cost_usd":0.25,"branches":[]"#);
        round_trip(&format!(r#""type":"run_finished","run_id":"{RUN}",{end},{totals}"#))
    }

    #[test]
    fn an_unknown_type_is_passed_on_unchanged() {
        let event =
            round_trip(&format!(r#""type":"new","run_id":"{RUN}","b":[null,1.5],"a":{{}}"#));
        assert!(matches!(event, Event::Unknown(_)));
        assert_eq!(event.finished_run(), None);
    }

    #[test]
    fn an_unknown_word_in_a_known_type_is_passed_on_unchanged() {
        let started = |kind| {
            round_trip(&format!(
                r#""type":"run_started","run_id":"{RUN}","kind":"{kind}","attempt":1"#
            ))
        };
        assert!(matches!(started("turn"), Event::RunStarted { .. }));
        assert!(matches!(started("new"), Event::Unknown(_)));
    }

    #[test]
    fn a_run_is_seen_to_end_whether_or_not_its_outcome_is_known() {
        let known = run_finished("lost");
        let unknown = run_finished("new");
        assert!(matches!(known, Event::RunFinished { .. }) && matches!(unknown, Event::Unknown(_)));
        assert_eq!([known.finished_run(), unknown.finished_run()], [RUN.parse().ok(); 2]);
    }

    #[test]
    fn a_request_of_an_unknown_kind_is_still_an_opened_request() {
        let id = ApprovalId::generate();
        let event = round_trip(&format!(
            r#""type":"approval_opened","approval_id":"{id}","run_id":"{RUN}","kind":"deploy","to":"eu""#
        ));
        assert!(matches!(event, Event::ApprovalOpened { matter: Matter::Unknown(_), .. }));
    }

    #[test]
    fn a_delta_is_not_taken_for_an_unknown_event() {
        let text =
            format!(r#"{{"type":"delta","run_id":"{RUN}","attempt":1,"offset":0,"text":"a"}}"#);
        assert!(matches!(serde_json::from_str(&text).unwrap(), Frame::Delta(_)));
    }
}
