//! What a decision does, apart from adding and editing records: rows that are only ever appended, and
//! what must be announced once it is stored.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use naqsha_protocol::{
    api::{
        changes::Diff,
        runs::{Outcome, RunKind, Usage},
    },
    event::Event,
    host::Host,
    id::{
        AgentId, ClaimId, OrchestrationId, PipelineRunId, PlanId, PullRequestId, RepoId, RunId,
        SpaceId, UserId,
    },
    internal::{
        approval::Filing,
        attempt::{Assignment, Claim},
        memory::{MemoryPrincipal, RecordDecisions},
        outside::News,
    },
    pool::Pool,
};
use uuid::Uuid;

#[derive(Clone, Default)]
pub struct Changes {
    pub events: Vec<(SpaceId, Event)>,
    /// New entries as JSON, by their transcript and their position in it.
    pub entries: BTreeMap<(Uuid, i32), String>,
    /// By the work that each is approved for.
    pub approved_hosts: BTreeMap<(Uuid, Host), SpaceId>,
    pub diffs: BTreeMap<(RunId, RepoId), Diff>,
    pub charges: Vec<Charge>,
    /// The branches that need a pull request, or have had commits added to theirs.
    pub pushes: BTreeMap<(RepoId, SpaceId, String), Push>,
    /// The plans in which an amendment has taken effect, and may have changed any field of a ticket.
    pub amended_plans: BTreeSet<PlanId>,

    /// Requests to other services, which go through the outbox.
    pub messages: Vec<Message>,
    /// How many queue messages to publish for each pool. Each wakes one runner, which then claims a run.
    pub hints: BTreeMap<Pool, usize>,
    /// The runs whose runners should send a heartbeat now, to learn of a stop.
    pub interrupts: BTreeSet<RunId>,
    /// The runs of pipelines whose watchers should look again.
    pub pipeline_runs: BTreeSet<PipelineRunId>,
    pub counts: Vec<Count>,
    /// The runs that have been given to runners.
    pub started: BTreeMap<ClaimId, Started>,
    /// The scheduler has stopped early, so the same commit must go on with another decision.
    pub has_more_to_schedule: bool,

    /// The claims of runners that have just finished a run, and would take another for a lease of this length.
    pub(super) offers: Vec<(Claim, Duration)>,
    /// The last rank that new work has been given in each pool.
    pub(super) last_ranks: BTreeMap<Pool, i64>,
    pub(super) is_rescheduled: bool,
}

#[derive(Clone)]
pub struct Push {
    /// The id that its pull request gets, if it has none yet.
    pub id: PullRequestId,
    pub run_id: RunId,
    pub plan_id: Option<PlanId>,
}

/// What one model call has cost.
#[derive(Clone)]
pub struct Charge {
    pub plan: Option<OrchestrationId>,
    pub person: Option<UserId>,
    pub agent: AgentId,
    pub model: String,
    /// None if its model has no price.
    pub cost: Option<f64>,
    /// The call's usage never came, so this is the most that it can have cost.
    pub is_assumed: bool,
}

#[derive(Clone)]
pub enum Message {
    Filing(Filing),
    RecordDecisions(RecordDecisions),
    News(News),
}

/// Something that a metric counts.
#[derive(Clone)]
pub enum Count {
    RunEnded(RunKind, Outcome),
    LeaseExpired,
    ModelCall { model: String, usage: Usage, cost: f64 },
}

/// A run as its runner gets it, less what other services and other tables have to add.
#[derive(Clone)]
pub struct Started {
    pub assignment: Assignment,
    /// Who to ask the memory service about. None if the runner has to ask for itself, or need not.
    pub principal: Option<MemoryPrincipal>,
}
