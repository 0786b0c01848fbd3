//! What a space's stream carries: the durable events of its log, and tokens in between.

use chrono::{DateTime, Utc};

use crate::{
    api::{
        approvals::{ApprovalKind, ApprovalState, Matter},
        plans::{NodeState, PlanStatus, Progress},
        runs::{Branch, Outcome, RunKind, RunStatus, Usage},
    },
    id::{AgentId, ApprovalId, PipelineRunId, PlanId, RunId, UserId},
    macros::replies,
    mode::Mode,
    todo::Todo,
};

replies! {
    /// An event in its place in the log.
    pub struct Logged {
        /// Counts from 1 in commit order, without gaps.
        pub seq: i64,
        pub at: DateTime<Utc>,
        #[serde(flatten)]
        pub event: Event,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Event {
        UserMessage {
            run_id: RunId,
            user_id: UserId,
            text: String,
            /// The pipeline that sent it, in the name of the person who started that.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            pipeline_run_id: Option<PipelineRunId>,
        },
        /// Replaces the deltas that its run has sent since the last one.
        AgentMessage { run_id: RunId, text: String, stopped: bool },
        /// A line from Naqsha itself.
        Notice { run_id: RunId, text: String },
        ToolCall { run_id: RunId, call_id: String, tool: String, arguments: String },
        ToolResult { run_id: RunId, call_id: String, output: String, is_error: bool },
        TodosChanged { run_id: RunId, todos: Vec<Todo> },
        ModeChanged { mode: Mode, user_id: UserId },
        RunStarted { run_id: RunId, kind: RunKind, attempt: i32 },
        /// The run lost its runner and waits for another. Its unfinished deltas are void.
        RunRequeued { run_id: RunId, attempt: i32, reason: String },
        /// The run has left its runner, and starts again when its last wait closes.
        RunWaiting { run_id: RunId },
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
            #[serde(flatten)]
            state: ApprovalState,
        },
        RunFinished {
            run_id: RunId,
            status: RunStatus,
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
        },
        /// `parent_id` has handed a task to a teammate, whose run is `run_id`.
        Delegated { run_id: RunId, parent_id: RunId, agent_id: AgentId, task: String },
        /// A run repairs the conflict that another has met. `key` is its step, or null for the final merge.
        RepairAsked { plan_id: PlanId, key: Option<String>, run_id: RunId, conflict_run_id: RunId, conflict: String },
        /// A step was given to the agent, with this prompt. It is running from `run_started` on.
        StepAsked { plan_id: PlanId, key: String, run_id: RunId, text: String },
        StepChanged { plan_id: PlanId, key: String, state: NodeState, progress: Progress },
        /// The events before this one have been removed, after this many idle days.
        LogExpired { retention_days: i32 },
    }

    /// Text that a model is still writing. It is not stored, and it has no `seq`.
    #[serde(tag = "type", rename = "delta")]
    #[schemars(rename = "Delta", transform = with_type_tag)]
    pub struct Delta {
        pub run_id: RunId,
        pub attempt: i32,
        /// Where `text` goes in the message, in bytes of UTF-8. What the client holds from there on
        /// is void, as when a model call is tried again.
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

/// schemars leaves out the tag of a struct.
fn with_type_tag(schema: &mut schemars::Schema) {
    let keys = schema.ensure_object();
    keys["properties"]["type"] = serde_json::json!({"type": "string", "const": "delta"});
    keys["required"].as_array_mut().into_iter().for_each(|names| names.push("type".into()));
}
