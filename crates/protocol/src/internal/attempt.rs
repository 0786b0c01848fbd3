//! What a runner may ask of the planner. These requests have no HTTP route.
//!
//! A runner names only its lease. The planner works out the space, the agent and the mode from
//! that, and refuses a lease that is no longer the run's latest with `lease_lost`.

use std::{collections::BTreeMap, ops::Range, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    code::{Checkpoint, Commits, Edits, Head, Heads, Lease},
    memory::Briefed,
    round::Round,
};
use crate::{
    api::{
        catalog::Agent,
        changes::Diff,
        cost::Price,
        evidence::Evidence,
        policies::PolicyCheck,
        repos::Repo,
        runs::{DelayCause, Outcome, RunKind},
        secrets::SecretValue,
    },
    host::Host,
    id::{ClaimId, PlanId, RepoId, SpaceId},
    message::messages,
    paths::PathRules,
    pool::Pool,
    repo_url::UrlPrefix,
    tool::{Output, Todo, ToolSet},
    transcript::{Entry, NumberedCall},
};

messages! {
    Claim => Option<Assignment>, on "run.claim.*", to |claim| Some(claim.pool.to_string());
    Heartbeat => HeartbeatReply, on "run.heartbeat";
    ReadTranscript => Vec<Entry>, on "run.transcript";
    ReadSecrets => BTreeMap<RepoId, Result<Secrets, String>>, on "run.secrets";
    ReadPlanReport => Output, on "run.plan";
    AwaitsEvidence => bool, on "run.awaits_evidence";
    ReportSetup => (), on "run.setup";
    Record => Recorded, on "run.record";
    Gate => Gated, on "run.gate";
    Park => (), on "run.park";
    Reserve => Reserved, on "run.reserve";
    Attach => (), on "run.attach";
    Finish => Finished, on "run.finish.*", to |finish| Some(finish.pool.to_string());
    HandBack => (), on "run.hand_back";
    Defer => (), on "run.defer";
    FindOtherRunner => bool, on "run.other_runner";
}

/// The values of a repository's secrets, by name.
pub type Secrets = BTreeMap<String, SecretValue>;

/// Takes the run of a pool that is due first: a person's turn, then what is already under way, and
/// then new steps, of each workspace in turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Claim {
    pub claim_id: ClaimId,
    pub pool: Pool,
    /// The runner's name.
    pub runner: String,
    /// The runner's version. A claim without one is from 0.1.0, which would misread its run.
    pub release: String,
    /// What this runner uses for an agent that names no model.
    pub default_model: Option<String>,
    /// The models whose runs it leaves to other runners, because its key for them is refused.
    pub shunned_models: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub lease: Lease,
    pub lease_length: Duration,
    pub kind: RunKind,
    pub space_id: SpaceId,
    /// The plan that a step or a merge belongs to.
    pub plan_id: Option<PlanId>,
    /// The key of a step.
    pub step_key: Option<String>,
    /// What a step expects to change.
    #[serde(default)]
    pub scope: Scope,
    /// For a step whose work is finished, and whose new check is all that is left to run.
    pub recheck: Option<Recheck>,
    /// Every message that people have sent the run.
    #[serde(default)]
    pub steers: Vec<String>,
    /// None for a delegate, whose edits are judged when they have become its caller's.
    pub path_rules: Option<PathRules>,
    /// For a final merge, or its repair.
    pub final_merge: Option<FinalMerge>,
    /// For a turn that works on a pull request.
    pub round: Option<Round>,
    pub agent: Agent,
    pub tool_set: ToolSet,
    /// The subject of the commit that holds the run's work.
    pub title: String,
    pub prompt: String,
    /// For a turn: the state of the space's plans.
    pub briefing: Option<String>,
    /// The reply to [`crate::internal::memory::ReadMemory`], if the planner had it to hand.
    pub memory: Option<Briefed>,
    /// What must pass before the run is done. For a turn, these are the checks of the plan that its
    /// space has delivered last.
    pub checks: Vec<Check>,
    /// What must pass too, if the run's work changes their paths.
    #[serde(default)]
    pub policy_checks: Vec<PolicyCheck>,
    pub metering: Metering,
    /// The positions of the stored entries that still matter: those from the last compaction on.
    pub history: Range<i32>,
    /// How often a deleted fact has been taken out of those entries. A copy from before that is void.
    #[serde(default)]
    pub rewrites: i32,
    pub sources: Vec<Source>,
    /// Where the operator lets this workspace fetch from, which binds submodules too.
    pub allowed_urls: Vec<UrlPrefix>,
    pub checkpoint: Checkpoint,
    pub heads: Heads,
    /// The W3C trace context of the request that made the run.
    pub trace: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    pub repo: Option<String>,
    pub paths: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recheck {
    /// What the agent said when it had finished.
    pub summary: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FinalMerge {
    /// How many merges before it have been outdated.
    pub outdated: u32,
    /// The errors of the withheld merges that a person has overruled. Only findings that these list pass.
    pub overruled: Vec<String>,
    /// A person has had it published although a check had failed.
    pub skips_checks: bool,
    /// Some step's evidence had yet to come in when it was queued.
    pub awaits_evidence: bool,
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
    /// The plan's pin, or what a delegate starts from. None means the space's work as it stands now.
    pub start: Option<String>,
    /// The results of other steps, which descend from `start`, to be merged in this order.
    pub inputs: Vec<String>,
    /// For a step: the edits that it made before its dependencies were changed. For a run that gathers
    /// evidence: the step's finished work.
    pub earlier_edits: Option<Edits>,
    /// For a step that an amendment has restarted: the edits of the delegates that it was waiting for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub delegated_edits: Vec<Edits>,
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
    /// It goes on, and has a message that its model has yet to get.
    Steered,
}

/// Reads a page of the run's transcript. An empty page is the end.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadTranscript {
    pub lease: Lease,
    pub from: i32,
}

/// Reads the secrets of the run's repositories, or for each why they cannot be had.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadSecrets {
    pub lease: Lease,
}

/// Carries out `read_plan`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadPlanReport {
    pub lease: Lease,
    pub step: Option<String>,
}

/// Asks whether evidence is being gathered for any step of the run's plan.
#[derive(Debug, Serialize, Deserialize)]
pub struct AwaitsEvidence {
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
    /// The model that made any replies among them.
    pub model: Option<CalledModel>,
    pub checkpoint: Option<Checkpoint>,
    pub todos: Option<Vec<Todo>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub lease: Lease,
    pub batch: Batch,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recorded {
    pub tool_set: ToolSet,
    /// True if the run should be reminded of its plan before it ends without one.
    pub owes_plan: bool,
    /// Every message that people have sent the run, if its model has yet to get any of them.
    pub steers: Vec<String>,
    pub metering: Metering,
}

/// How closely the cost of a run's model calls is watched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metering {
    /// The workspace has no prices. A call is reserved only if the catalogue has one for its model.
    #[default]
    Off,
    /// Each call is reserved first, so that it is charged even if its runner dies.
    Priced,
    /// The same, and a reply must stay within what was reserved.
    Capped,
}

/// The model that a call goes to, with its price in the catalogue. A workspace's own price comes first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CalledModel {
    pub name: String,
    pub price: Option<Price>,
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
    /// What a delegate starts from.
    pub tips: Commits,
    pub confines: bool,
}

/// Sets aside the most that a model call of this size can cost, until its usage is recorded.
/// Everything before it must be stored.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reserve {
    pub lease: Lease,
    pub model: CalledModel,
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
    /// The runner's pool. A claim for any other is ignored.
    pub pool: Pool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ending {
    pub outcome: Outcome,
    pub summary: Option<String>,
    pub error: Option<String>,
    /// The result of a step, a repair or a delegate.
    pub commits: Commits,
    /// What a turn or a final merge has pushed.
    pub delivered: Option<Delivered>,
    /// For a step that is done: all that can be told without running anything. For a run that gathers
    /// evidence: its proof.
    pub evidence: Option<Evidence>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Delivered {
    /// The epoch of the heads that it was built on.
    pub epoch: i32,
    pub heads: BTreeMap<RepoId, Head>,
    /// The tips of the kept edits that it holds.
    pub carried: Vec<String>,
}

impl Ending {
    /// An ending with no work to show.
    pub fn bare(outcome: Outcome, error: Option<String>) -> Self {
        Self {
            outcome,
            summary: None,
            error,
            commits: Commits::new(),
            delivered: None,
            evidence: None,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Finished {
    Accepted {
        next: Option<Box<Assignment>>,
    },
    /// The space's heads have moved, so nothing was stored.
    HeadsMoved,
}

/// Gives a run back unfinished, for another attempt at once. It does not count as lost.
#[derive(Debug, Serialize, Deserialize)]
pub struct HandBack {
    pub lease: Lease,
    /// None if its runner is shutting down, or its workspace is paused.
    pub reason: Option<String>,
}

/// Gives a run back for a while, because something outside holds it up.
#[derive(Debug, Serialize, Deserialize)]
pub struct Defer {
    pub lease: Lease,
    pub cause: DelayCause,
    pub reason: String,
}

/// Asks whether some runner of a pool has a key for this model that is not known to be refused.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindOtherRunner {
    pub pool: Pool,
    pub model: String,
}
