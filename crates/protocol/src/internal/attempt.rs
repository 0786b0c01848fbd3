//! What a runner may ask of the planner. These requests have no HTTP route.
//!
//! A runner names only its lease. The planner works out the space, the agent and the mode from
//! that, and refuses a lease that is no longer the run's latest with `lease_lost`.

use std::{collections::BTreeMap, ops::Range, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    api::{
        catalog::Agent,
        changes::Diff,
        repos::Repo,
        runs::{Outcome, RunKind},
        secrets::SecretValue,
    },
    host::Host,
    id::{ClaimId, PlanId, RepoId, RunId, SpaceId, WorkspaceId},
    message::messages,
    pool::Pool,
    problem::{Code, Problem},
    repo_url::UrlPrefix,
    tool::{Output, Todo, ToolSet},
    transcript::{Entry, NumberedCall},
};

messages! {
    Claim => Option<Assignment>, on "run.claim";
    Heartbeat => HeartbeatReply, on "run.heartbeat";
    ReadTranscript => Vec<Entry>, on "run.transcript";
    ReadHeads => Heads, on "run.heads";
    Pin => String, on "run.pin";
    ReadSecrets => BTreeMap<RepoId, Result<Secrets, String>>, on "run.secrets";
    ReportSetup => (), on "run.setup";
    Record => Recorded, on "run.record";
    Gate => Gated, on "run.gate";
    Park => (), on "run.park";
    Reserve => Reserved, on "run.reserve";
    Attach => (), on "run.attach";
    Finish => Finished, on "run.finish";
    HandBack => (), on "run.hand_back";
}

/// A commit in each of some repositories.
pub type Commits = BTreeMap<RepoId, String>;

/// The values of a repository's secrets, by name.
pub type Secrets = BTreeMap<String, SecretValue>;

/// Names one attempt at a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    /// The planner looks for the run only in this workspace, so naming another gains nothing.
    pub workspace_id: WorkspaceId,
    pub run_id: RunId,
    pub attempt: i32,
}

impl Lease {
    /// The refusal of an attempt that does not hold its run.
    pub fn lost(self) -> Problem {
        let Self { run_id, attempt, .. } = self;
        Code::LeaseLost.because(format_args!("attempt {attempt} no longer holds {run_id}"))
    }
}

/// Takes the run of a pool that is due first: a person's turn, then what is already under way, and
/// then new steps, of each workspace in turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Claim {
    pub claim_id: ClaimId,
    pub pool: Pool,
    /// The runner's version. A claim without one is from 0.1.0, which would misread its run.
    pub release: String,
    /// What this runner uses for an agent that names no model.
    pub default_model: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub lease: Lease,
    pub lease_length: Duration,
    pub kind: RunKind,
    pub space_id: SpaceId,
    /// The plan that a step or a merge belongs to.
    pub plan_id: Option<PlanId>,
    /// The run that its chain of delegations began with, or else itself.
    pub root_id: RunId,
    pub agent: Agent,
    pub tool_set: ToolSet,
    /// The subject of the commit that holds the run's work.
    pub title: String,
    pub prompt: String,
    /// For a turn: the state of the space's plans.
    pub briefing: Option<String>,
    /// The reply to [`crate::internal::memory::ReadMemory`], if the planner had it to hand.
    pub memory: Option<String>,
    /// What must pass before the run is done.
    pub checks: Vec<Check>,
    /// True if each model call must be reserved first.
    pub is_capped: bool,
    /// The positions of the stored entries that still matter: those from the last compaction on.
    pub history: Range<i32>,
    pub sources: Vec<Source>,
    /// Where the operator lets this workspace fetch from, which binds submodules too.
    pub allowed_urls: Vec<UrlPrefix>,
    pub checkpoint: Checkpoint,
    /// The W3C trace context of the request that made the run.
    pub trace: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub command: String,
    /// Without one it runs in the only repository, or in the folder that holds them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub network: bool,
}

/// What a run starts from in one repository.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Source {
    pub repo: Repo,
    /// The space's head for a turn, or the plan's pin. None means the tip of the base branch.
    pub start: Option<String>,
    /// The results of other steps, to be merged with it in this order.
    pub inputs: Vec<String>,
}

/// How far a space's work has come. A repository that is left out is still at its base branch.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Heads {
    /// Rises with each change, for compare-and-set.
    pub epoch: i32,
    pub commits: Commits,
}

/// A run's edits so far, in each repository that it has changed.
pub type Checkpoint = BTreeMap<RepoId, Edits>;

/// The commits from `base`, which is not one of them, to `tip`, which is on the remote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edits {
    pub base: String,
    pub tip: String,
    /// The [`Source::start`] that `base` was made from.
    pub start: Option<String>,
}

/// Extends a lease.
#[derive(Debug, Serialize, Deserialize)]
pub struct Heartbeat {
    pub lease: Lease,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HeartbeatReply {
    Continue,
    /// A person has stopped the run. The lease was not extended.
    Stop,
    /// Its workspace is paused. The run is to be handed back.
    Pause,
}

/// Reads a page of the run's transcript. An empty page is the end.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadTranscript {
    pub lease: Lease,
    pub from: i32,
}

/// Reads the heads of the run's space, just before it publishes.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadHeads {
    pub lease: Lease,
}

/// Offers the commit that all steps of a plan start from, when no research has pinned one. The
/// reply is the first offer that arrived.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pin {
    pub lease: Lease,
    pub repo_id: RepoId,
    pub commit: String,
}

/// Reads the secrets of the run's repositories, or for each why they cannot be had.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadSecrets {
    pub lease: Lease,
}

/// Says which hosts a setup has reached on the base branch, so that an admin can allow them.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReportSetup {
    pub lease: Lease,
    pub repo_id: RepoId,
    pub hosts: Vec<Host>,
}

/// New entries of a transcript, with the state that they leave behind. It is stored whole or not at
/// all, and once however often it arrives.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    /// The position of the first entry.
    pub from: i32,
    pub entries: Vec<Entry>,
    pub checkpoint: Option<Checkpoint>,
    pub todos: Option<Vec<Todo>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub lease: Lease,
    pub batch: Batch,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Recorded {
    pub tool_set: ToolSet,
    /// True if the run should be reminded of its plan before it ends without one.
    pub owes_plan: bool,
    pub is_capped: bool,
}

/// Brings a call to the one gate that all of them pass.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gate {
    pub lease: Lease,
    /// All that is not stored yet. A call that changes something is marked as started after it.
    pub batch: Batch,
    pub call: NumberedCall,
    /// The commits that the run started from, which a plan pins.
    pub bases: Commits,
    /// False if the runner cannot confine a command, which then needs a person.
    pub confines: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Gated {
    pub tool_set: ToolSet,
    pub decision: GateDecision,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GateDecision {
    /// The runner may carry it out.
    Run {
        /// The planner has added an entry to the transcript, which says that the call has started.
        is_recorded: bool,
        /// For a command: the hosts that it may reach, beside those of its repository.
        hosts: Vec<Host>,
    },
    /// The planner has carried it out, or refused it.
    Answer(Output),
    /// A delegate has done it, and these commits hold its edits.
    Delegated { summary: String, commits: Commits },
    /// It needs a person or a delegate. Nothing is stored until the run parks.
    Wait,
    /// A person has stopped the run.
    Stopping,
    /// Its workspace is paused. The run is to be handed back.
    Pausing,
}

/// Gives a run back until its waits have closed. One is opened for each of `calls` that needs it,
/// so that a person sees all that one reply asks for at once.
#[derive(Debug, Serialize, Deserialize)]
pub struct Park {
    pub lease: Lease,
    pub calls: Vec<NumberedCall>,
    /// What a delegate starts from. They are on the remote.
    pub tips: Commits,
    pub confines: bool,
}

/// Sets aside the most that a model call of this size can cost, until its usage is recorded.
/// Everything before it must be stored.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reserve {
    pub lease: Lease,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reserved {
    Granted,
    /// It fits only once other runs' calls have turned out cheaper. Ask again.
    Later,
    /// It does not fit, and the run has been parked until a cap is raised.
    Parked,
    Unpriced(String),
}

/// Stores what a run has changed in one repository.
#[derive(Debug, Serialize, Deserialize)]
pub struct Attach {
    pub lease: Lease,
    pub diff: Diff,
}

/// Ends a run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finish {
    pub lease: Lease,
    pub batch: Batch,
    pub ending: Ending,
    /// From a runner that would take another run. If this end makes one due in its pool, the reply may
    /// hold it, and the runner then keeps the hint that it has.
    pub next: Option<Claim>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ending {
    pub outcome: Outcome,
    pub summary: Option<String>,
    pub error: Option<String>,
    /// The result of a step, a repair or a delegate, or what a turn or a merge has published on its branch.
    pub commits: Commits,
    /// For a turn or a merge: the epoch of the heads that `commits` contain.
    pub epoch: i32,
}

impl Ending {
    /// An ending with no work to show.
    pub fn bare(outcome: Outcome, error: Option<String>) -> Self {
        Self { outcome, summary: None, error, commits: Commits::new(), epoch: 0 }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Finished {
    Accepted {
        /// Nothing needs the checkpoints under these folders of `refs/naqsha/` any more.
        prune: Vec<String>,
        next: Option<Box<Assignment>>,
    },
    /// The space's heads have moved. Merge them, publish and finish again.
    HeadsMoved,
}

/// Gives a run back unfinished, because its runner is shutting down or its workspace is paused. It
/// does not count as lost.
#[derive(Debug, Serialize, Deserialize)]
pub struct HandBack {
    pub lease: Lease,
}

/// The branch that holds the work of a plan, or of a space's turns.
pub fn branch_name(space: SpaceId, plan: Option<PlanId>) -> String {
    plan.map_or_else(|| format!("naqsha/{space}"), |plan| format!("naqsha/{plan}"))
}

/// The folder, under `refs/naqsha`, of the checkpoints of a plan, or else of a turn and its delegates.
pub fn checkpoint_folder(space: SpaceId, plan: Option<PlanId>, turn: RunId) -> String {
    plan.map_or_else(|| format!("{space}/{turn}"), |plan| format!("{space}/{plan}"))
}
