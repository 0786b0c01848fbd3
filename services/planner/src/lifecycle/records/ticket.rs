//! A ticket: one step of a plan or one node of a pipeline, in its graph. Each counts the dependencies
//! that it still waits for, so a change spreads only to its dependents and never loads a whole plan.

use std::{collections::BTreeMap, sync::Arc};

use naqsha_protocol::{
    api::{
        evidence::Evidence,
        plans::{NodeState, Progress},
    },
    id::{ApprovalId, OrchestrationId, RepoId, RunId},
    problem::{Code, Problem},
};

use serde::{Deserialize, Serialize};

use super::steering::Steer;
use crate::graphs::plan::StepSpec;

/// For each repository, commits to be merged in order.
pub type Inputs = BTreeMap<RepoId, Vec<String>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TicketKey {
    pub orchestration: OrchestrationId,
    pub position: i32,
}

#[derive(Debug, Clone)]
pub struct Ticket {
    /// The key of its node in the plan or the pipeline.
    pub key: String,
    pub kind: TicketKind,
    /// Positions in the graph. The results of dependencies are merged in this order.
    pub dependencies: Vec<i32>,
    pub dependents: Vec<i32>,
    pub state: TicketState,
    /// How many dependencies are neither done nor skipped.
    pub unmet: i32,
    /// How many dependencies have failed or are blocked.
    pub blockers: i32,
}

#[derive(Debug, Clone)]
pub enum TicketKind {
    Step(Box<Step>),
    /// The pipeline's node with the same key holds all the rest.
    Node,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub spec: Arc<StepSpec>,
    /// Its latest run, which may be a repair.
    pub run_id: Option<RunId>,
    /// What its dependents are told.
    pub summary: Option<String>,
    /// The commits that its dependents start from.
    pub outputs: Inputs,
    /// Set while it is in review.
    pub review_id: Option<ApprovalId>,
    pub evidence: Option<Evidence>,
    pub next_try: NextTry,
}

/// What has happened to a step since its latest run began, which its next run must take in.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NextTry {
    /// A retry's note, or a review's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Steer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amended: Option<Amended>,
    /// The amendment has stopped the run, and not a person.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_interrupted: bool,
}

/// How much of a step an amendment has changed. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amended {
    /// Only what its work is measured by: its check, or its paths.
    Check,
    Task,
    Dependencies,
}

impl Step {
    pub fn new(spec: StepSpec) -> Self {
        let (run_id, summary, outputs, review_id, evidence, next_try) = Default::default();
        Self { spec: Arc::new(spec), run_id, summary, outputs, review_id, evidence, next_try }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum TicketState {
    Pending,
    /// It waits only for a place under the caps.
    Ready,
    /// It is being worked on, and holds a place under the caps.
    Released,
    /// Its work waits for something, and has given its place up.
    Parked,
    /// Its work is finished, and waits for a person to approve it.
    InReview,
    Done,
    Failed,
    /// It depends on a ticket that has failed.
    Blocked,
    Skipped,
    Cancelled,
    /// An amendment has taken it out of its plan. It has no edges, and people do not see it.
    Removed,
}

/// How many of an orchestration's tickets are in each kind of state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub total: i32,
    pub ready: i32,
    pub settled: i32,
    pub failed: i32,
    pub released: i32,
    /// These count in `total` and in `settled` too.
    pub removed: i32,
}

/// What a ticket's change of state adds to the counters of each of its dependents.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ripple {
    pub unmet: i32,
    pub blockers: i32,
}

impl TicketKey {
    /// Another ticket of the same orchestration.
    pub fn sibling(self, position: i32) -> Self {
        Self { position, ..self }
    }
}

impl TicketState {
    /// The state of a ticket that has not been released.
    pub fn waiting(unmet: i32, blockers: i32) -> Self {
        match (unmet, blockers) {
            (0, _) => Self::Ready,
            (_, 0) => Self::Pending,
            _ => Self::Blocked,
        }
    }

    pub fn shown(self) -> NodeState {
        match self {
            Self::Pending => NodeState::Pending,
            Self::Ready | Self::Released => NodeState::Queued,
            Self::Parked | Self::InReview => NodeState::Waiting,
            Self::Done => NodeState::Done,
            Self::Failed => NodeState::Failed,
            Self::Blocked => NodeState::Blocked,
            Self::Skipped => NodeState::Skipped,
            Self::Cancelled | Self::Removed => NodeState::Cancelled,
        }
    }

    /// Later work may have been built on it.
    pub fn is_met(self) -> bool {
        matches!(self, Self::Done | Self::Skipped)
    }

    /// Its state is decided by those of its dependencies alone.
    pub fn follows_dependencies(self) -> bool {
        matches!(self, Self::Pending | Self::Blocked)
    }

    pub fn blocks(self) -> bool {
        matches!(self, Self::Failed | Self::Blocked)
    }

    fn may_become(self, next: Self) -> bool {
        use TicketState::*;
        match (self, next) {
            (Done | Skipped | Cancelled | Removed, _) => false,
            // An amendment can send any other step back to wait for its dependencies, or remove it.
            (_, Pending | Ready | Blocked | Removed) => true,
            (Pending, _) => next == Cancelled,
            (Blocked, _) => false,
            // A step that waits to get its place back fails if a person stops its run.
            (Ready, _) => matches!(next, Released | Failed | Cancelled),
            (Released, _) => matches!(next, Parked | InReview | Done | Failed | Cancelled),
            (Parked, _) => matches!(next, Parked | Done | Failed | Cancelled),
            (InReview, _) => matches!(next, Done | Failed | Cancelled),
            (Failed, _) => next == Skipped,
        }
    }
}

impl Tally {
    pub fn progress(self) -> Progress {
        Progress { settled: self.settled - self.removed, total: self.total - self.removed }
    }

    pub fn is_settled(self) -> bool {
        self.settled == self.total
    }
}

impl Ticket {
    /// The one way in which a ticket's state changes. It counts the change in `tally`, and gives what
    /// the dependents must take in.
    pub fn enter(&mut self, new: TicketState, tally: &mut Tally) -> Result<Ripple, Problem> {
        use TicketState::*;
        let old = self.state;
        if !old.may_become(new) {
            let detail = format!("ticket {} cannot go from {old:?} to {new:?}", self.key);
            return Err(Code::Internal.because(detail));
        }
        self.state = new;
        let gain = |is: fn(TicketState) -> bool| i32::from(is(new)) - i32::from(is(old));
        tally.settled += gain(|state| state.shown().is_settled());
        tally.ready += gain(|state| state == Ready);
        tally.failed += gain(|state| state == Failed);
        tally.released += gain(|state| state == Released);
        tally.removed += gain(|state| state == Removed);
        Ok(Ripple { unmet: -gain(TicketState::is_met), blockers: gain(TicketState::blocks) })
    }

    pub fn step(&self) -> Result<&Step, Problem> {
        match &self.kind {
            TicketKind::Step(step) => Ok(step),
            TicketKind::Node => Err(not_a_step(&self.key)),
        }
    }

    pub fn step_mut(&mut self) -> Result<&mut Step, Problem> {
        match &mut self.kind {
            TicketKind::Step(step) => Ok(step),
            TicketKind::Node => Err(not_a_step(&self.key)),
        }
    }
}

fn not_a_step(key: &str) -> Problem {
    Code::Internal.because(format_args!("ticket {key} is a pipeline's node, and not a step"))
}
