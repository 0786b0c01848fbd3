//! Runs: one turn, step, repair, delegation or merge, through all of its attempts.

use std::ops::AddAssign;

use chrono::{DateTime, Utc};

use super::forges::OnForge;
use crate::{
    id::{AgentId, AttachmentId, FactId, PlanId, RepoId, RunId, SpaceId, UserId},
    macros::{replies, requests, words},
    mode::Mode,
    page::Limit,
    text::{MessageText, Note},
    todo::Todo,
};

words! {
    pub enum RunKind {
        /// The agent's answer to a message.
        Turn,
        /// One node of an approved plan.
        Step,
        /// The merge that ends a plan. No model takes part.
        Merge,
        /// An agent's one try at a merge conflict, after which the step or the merge runs again.
        Repair,
        /// A task that another run has handed to a teammate.
        Delegate,
        /// A step's check, run on its test changes alone. No model takes part, and it posts no run events.
        Evidence,
    }
}

words! {
    pub enum RunStatus {
        Queued,
        Running,
        /// The run is waiting for a person, a delegate, a higher cap on cost or its git host. It
        /// occupies no runner.
        Waiting,
        Completed,
        Failed,
        Stopped,
    }
}

words! {
    /// How a run ended. Each outcome belongs to one status.
    pub enum Outcome {
        /// The agent finished by itself.
        Done,
        /// The agent handed in a valid plan.
        PlanSubmitted,
        /// The agent finished by itself in plan mode, without a plan. The run is `completed`.
        MissingDeliverable,
        Stopped,
        /// The base branch or the space's work moved while a final merge was being checked, so another
        /// follows.
        Outdated,
        ModelCallLimit,
        TimeLimit,
        TranscriptLimit,
        /// The model's reply ended early, at its limit of tokens.
        CutOff,
        ModelError,
        /// The model's provider refused to answer.
        Refused,
        /// The model kept making the same calls, with the same results.
        Repeating,
        /// An adapter's program is missing, or failed.
        AdapterError,
        GitError,
        MergeConflict,
        /// The work holds a secret, a file that is too large or a conflict marker, and no person has let
        /// that pass.
        Withheld,
        SetupFailed,
        CheckFailed,
        /// The agent has said that it cannot finish.
        Blocked,
        /// Too many runners went silent while they held the run.
        Lost,
        InternalError,
        /// Stands for any value that a later release has added.
        #[serde(other)]
        #[schemars(skip)]
        Unknown,
    }
}

impl Outcome {
    pub fn status(self) -> RunStatus {
        match self {
            Self::Done | Self::PlanSubmitted | Self::MissingDeliverable => RunStatus::Completed,
            Self::Stopped | Self::Outdated => RunStatus::Stopped,
            Self::ModelCallLimit
            | Self::TimeLimit
            | Self::TranscriptLimit
            | Self::CutOff
            | Self::ModelError
            | Self::Refused
            | Self::Repeating
            | Self::AdapterError
            | Self::GitError
            | Self::MergeConflict
            | Self::Withheld
            | Self::SetupFailed
            | Self::CheckFailed
            | Self::Blocked
            | Self::Lost
            | Self::InternalError
            | Self::Unknown => RunStatus::Failed,
        }
    }
}

requests! {
    /// Runs an agent once, without a conversation. Its log and its plan go to a hidden space.
    pub struct Dispatch {
        pub agent_id: AgentId,
        pub text: MessageText,
        /// The mode of the run. It is `agent` if it is left out.
        pub mode: Option<Mode>,
        pub repo_ids: Option<Vec<RepoId>>,
        /// Files that the caller has uploaded, and not sent yet.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub attachment_ids: Vec<AttachmentId>,
    }

    /// Reads a run.
    pub struct GetRun {
        pub run_id: RunId,
    }

    /// Lists the runs that have not ended, oldest first.
    #[derive(Default)]
    pub struct ListActiveRuns {
        /// Only those of this space. Those of the whole workspace if it is left out.
        pub space_id: Option<SpaceId>,
        /// Only those that work for this person.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub created_by: Option<UserId>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<RunId>,
    }

    /// Stops a run, and waits a moment for its runner to store what it had. If the reply still
    /// says `running`, the run stops within one lease. A run that has ended is left as it is.
    pub struct StopRun {
        pub run_id: RunId,
    }

    /// Sends a message to a step, a repair or a delegate that has not ended. Its model gets the message
    /// once, at its next call, and the run does not finish before that.
    pub struct SteerRun {
        pub run_id: RunId,
        pub text: Note,
    }
}

words! {
    /// What is away.
    pub enum DelayCause {
        GitHost,
        Model,
        /// A run that may write does not start without its policies.
        Memory,
    }
}

words! {
    /// Why a run is queued or waiting.
    pub enum WaitCause {
        /// No runner of its pool is up and taking runs.
        NoRunner,
        /// Its pool's runners are busy with the runs before it.
        FreeSlot,
        /// The turn before it in its conversation has not ended.
        EarlierTurn,
        /// Its plan or its workspace has as many steps under way as it may.
        StepLimit,
        WorkspacePaused,
        /// The operator has paused its workspace.
        OperatorPaused,
        ServerPaused,
        Person,
        Delegate,
        /// A cap on cost.
        Cap,
        GitHost,
        Model,
        Memory,
        /// Stands for any value that a later release has added.
        #[serde(other)]
        #[schemars(skip)]
        Unknown,
    }
}

replies! {
    pub struct Dispatched {
        pub run_id: RunId,
        pub space_id: SpaceId,
    }

    pub struct Run {
        pub id: RunId,
        pub space_id: SpaceId,
        pub kind: RunKind,
        pub agent_id: AgentId,
        /// The run that delegated to it.
        pub parent_id: Option<RunId>,
        pub status: RunStatus,
        /// How the run has ended. It is null until then.
        pub outcome: Option<Outcome>,
        /// How many times a runner has taken it.
        pub attempt: i32,
        /// The agent's last message.
        pub summary: Option<String>,
        pub error: Option<String>,
        /// The plan that this run submitted.
        pub plan_id: Option<PlanId>,
        pub todos: Vec<Todo>,
        pub usage: Usage,
        /// What the run has cost, not counting its delegates. It is null if its model had no price.
        pub cost_usd: Option<f64>,
        /// The part of `cost_usd` for calls whose usage never came, each at the most that it can have cost.
        pub assumed_usd: f64,
        /// The most that its model call under way can cost. It is no part of `cost_usd`.
        pub reserved_usd: f64,
        /// The model that it called last, which may be a fallback.
        pub model: Option<String>,
        /// Where its edits were published.
        pub branches: Vec<Branch>,
        /// Set while something outside holds it up, such as its git host or its model.
        pub delay: Option<Delay>,
        /// The facts that it was given unasked.
        pub fact_ids: Vec<FactId>,
        /// The name of the runner that holds it, or held it last.
        pub runner: Option<String>,
        /// Why it is queued or waiting. Only `run.get` and `space.state` fill this in.
        pub waiting: Option<Waiting>,
        /// The step that it works for. Only those two fill this in.
        pub step: Option<StepName>,
    }

    pub struct Waiting {
        pub cause: WaitCause,
        /// The same in words, with any detail that is known.
        pub reason: String,
        pub since: DateTime<Utc>,
    }

    /// Why a run cannot go on for now. It tries again by itself.
    pub struct Delay {
        pub cause: DelayCause,
        pub reason: String,
        pub since: DateTime<Utc>,
    }

    /// A step of a plan.
    pub struct StepName {
        pub plan_id: PlanId,
        pub key: String,
    }

    pub struct ActiveRun {
        pub id: RunId,
        pub space_id: SpaceId,
        pub space_title: String,
        /// The person whom it works for.
        pub created_by: Option<UserId>,
        pub kind: RunKind,
        pub status: RunStatus,
        pub attempt: i32,
        /// Why it is queued or waiting.
        pub waiting: Option<Waiting>,
    }

    pub struct Branch {
        pub repo_id: RepoId,
        pub branch: String,
        pub commit: String,
        #[serde(flatten)]
        pub on_forge: OnForge,
    }

    /// Tokens, as the provider counted them. Zero where it did not say.
    #[derive(Copy, Default)]
    pub struct Usage {
        /// All input tokens, whether they were cached or not.
        pub input_tokens: u64,
        pub output_tokens: u64,
        pub cache_read_tokens: u64,
        pub cache_write_tokens: u64,
    }
}

impl Usage {
    pub fn counts(self) -> [(&'static str, u64); 4] {
        [
            ("input", self.input_tokens),
            ("output", self.output_tokens),
            ("cache_read", self.cache_read_tokens),
            ("cache_write", self.cache_write_tokens),
        ]
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
    }
}
