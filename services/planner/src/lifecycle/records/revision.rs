//! One revision of a plan. Its content never changes. Its status does, until the next one replaces it.

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, Utc};
use naqsha_protocol::{
    api::{
        evidence::Evidence,
        plans::{NodeState, Plan, PlanNode, PlanStatus, Progress, Violation, Warning},
        runs::{Branch, Outcome},
    },
    id::{AgentId, ApprovalId, PlanId, RunId, SpaceId, UserId},
    internal::code::Commits,
    problem::{Code, Problem},
};
use serde_json::{Value, json};

use crate::graphs::draft::Draft;

/// The statuses of an open plan, which the next submission in its space revises.
pub const OPEN: [PlanStatus; 3] = [PlanStatus::Draft, PlanStatus::Proposed, PlanStatus::Rejected];
/// A space has at most one plan with one of these statuses.
pub const UNDER_WAY: [PlanStatus; 2] = [PlanStatus::Running, PlanStatus::Paused];

#[derive(Debug, Clone)]
pub struct Revision {
    pub plan_id: PlanId,
    pub space_id: SpaceId,
    pub revision: i32,
    pub goal: String,
    /// As they were sent, so that a draft keeps even what is wrong with it.
    pub nodes: Arc<Value>,
    pub violations: Vec<Violation>,
    pub warnings: Vec<Warning>,
    /// The commits that the agent read while it wrote the plan.
    pub pins: Commits,
    /// The agent that wrote it, or else its space's. Its steps run as that agent.
    pub agent_id: AgentId,
    /// Who prompted, submitted or edited it or an earlier revision.
    pub authors: Vec<UserId>,
    /// Its entry in the list of what waits for people. A draft has none.
    pub request_id: Option<ApprovalId>,
    pub revised_at: DateTime<Utc>,
    /// Who made the first revision, or whose message the agent answered with it.
    pub created_by: Option<UserId>,
    /// As it was loaded. The writer moves it on whenever the revision changes.
    pub changed_at: DateTime<Utc>,
    pub status: PlanStatus,
    pub reason: Option<String>,
    pub branches: Vec<Branch>,
    pub revised_by: Option<UserId>,
    /// It is an amendment that has not been approved, so an earlier revision is the one in effect.
    pub is_unapplied: bool,
    /// The number of the latest amendment to it, whatever has become of that.
    pub amendment: Option<i32>,
}

/// How far an approved plan has come.
#[derive(Default)]
pub struct Execution {
    /// By the key of each step.
    pub steps: HashMap<String, StepView>,
    pub cost_usd: Option<f64>,
    pub assumed_usd: f64,
    pub reserved_usd: f64,
    pub max_cost_usd: Option<f64>,
}

pub struct StepView {
    pub state: NodeState,
    pub run_id: Option<RunId>,
    /// None if any part of it is unknown.
    pub cost_usd: Option<f64>,
    pub outcome: Option<Outcome>,
    pub review_id: Option<ApprovalId>,
    pub evidence: Option<Evidence>,
}

impl StepView {
    /// For a step that no run has worked on yet.
    pub fn unstarted(state: NodeState, run_id: Option<RunId>) -> Self {
        Self { state, run_id, cost_usd: Some(0.0), outcome: None, review_id: None, evidence: None }
    }
}

impl Revision {
    pub fn draft(&self) -> Draft {
        Draft::read(&json!(self.goal), &self.nodes)
    }

    pub fn is_open(&self) -> bool {
        OPEN.contains(&self.status) && !self.is_unapplied
    }

    /// It has been approved, and has not ended for good.
    pub fn can_run(&self) -> bool {
        UNDER_WAY.contains(&self.status) || self.status == PlanStatus::Failed
    }

    /// The progress of a plan that has not been approved.
    pub fn unstarted(&self) -> Progress {
        Progress { settled: 0, total: self.nodes.as_array().map_or(0, Vec::len) as i32 }
    }

    pub fn require_revision(&self, seen: i32) -> Result<(), Problem> {
        let Self { plan_id, revision, .. } = self;
        (seen == *revision).then_some(()).ok_or_else(|| {
            let latest = self
                .amendment
                .map(|number| format!(", and its latest amendment is revision {number}"));
            let latest = latest.unwrap_or_default();
            let detail =
                format!("{plan_id} is now at revision {revision}{latest}; review that one first");
            Code::StaleRevision.because(detail)
        })
    }

    pub fn cannot_be(&self, verb: &str) -> Problem {
        let Self { plan_id, status, .. } = self;
        let detail = match (self.is_unapplied, status, &self.reason) {
            (true, PlanStatus::Cancelled, Some(why)) => {
                format!("this amendment to {plan_id} cannot be {verb}, because {why}")
            }
            (true, ..) => {
                format!("this amendment to {plan_id} is {status}, so it cannot be {verb}")
            }
            (false, ..) => format!("{plan_id} is {status}, so it cannot be {verb}"),
        };
        Code::WrongState.because(detail)
    }

    /// The plan as the API shows it. One that was never approved has no `execution`.
    pub fn view(&self, execution: Option<Execution>) -> Plan {
        let unstarted = match self.status {
            PlanStatus::Cancelled => NodeState::Cancelled,
            _ => NodeState::Pending,
        };
        let Execution { mut steps, cost_usd, assumed_usd, reserved_usd, max_cost_usd } =
            execution.unwrap_or(Execution { cost_usd: Some(0.0), ..Execution::default() });
        let nodes = Vec::from_iter(self.draft().nodes.into_iter().map(|node| {
            let StepView { state, run_id, cost_usd, outcome, review_id, evidence } =
                steps.remove(&node.key).unwrap_or(StepView::unstarted(unstarted, None));
            PlanNode { node, state, run_id, cost_usd, outcome, review_id, evidence }
        }));
        let settled = nodes.iter().filter(|node| node.state.is_settled()).count();
        Plan {
            id: self.plan_id,
            space_id: self.space_id,
            revision: self.revision,
            status: self.status,
            goal: self.goal.clone(),
            progress: Progress { settled: settled as i32, total: nodes.len() as i32 },
            nodes,
            violations: self.violations.clone(),
            warnings: self.warnings.clone(),
            policy_checks: Vec::new(),
            cost_usd,
            assumed_usd,
            reserved_usd,
            max_cost_usd,
            branches: self.branches.clone(),
            reason: self.reason.clone(),
            paused_by: None,
            waiting: None,
            merge: None,
            amendment: None,
            revised_by: self.revised_by,
            revised_at: self.revised_at,
            created_by: self.created_by,
            updated_at: self.changed_at,
            turn_id: None,
        }
    }
}
