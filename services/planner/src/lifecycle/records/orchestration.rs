//! An orchestration: the graph of tickets that an approved plan, or a run of a pipeline, compiles to.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use naqsha_protocol::{
    id::{AgentId, OrchestrationId, PipelineRunId, PlanId, SpaceId, UserId},
    internal::code::Commits,
    paths::NamedCi,
    problem::{Code, Problem},
};

use super::ticket::Tally;

#[derive(Debug, Clone)]
pub struct Orchestration {
    pub id: OrchestrationId,
    pub owner: Owner,
    /// The trace of the request that started it, which its runs continue.
    pub trace: Option<String>,
    pub phase: Phase,
    pub ended_at: Option<DateTime<Utc>>,
    pub tally: Tally,
}

#[derive(Debug, Clone)]
pub enum Owner {
    Plan(Arc<Terms>),
    Pipeline(PipelineRunId),
}

/// What a plan was approved with.
#[derive(Debug, Clone)]
pub struct Terms {
    pub plan_id: PlanId,
    pub space_id: SpaceId,
    pub agent_id: AgentId,
    pub goal: String,
    /// The commits that every step starts from.
    pub pins: Commits,
    /// False for a plan in a space without a repository.
    pub needs_merge: bool,
    pub max_cost: Option<f64>,
    /// None for a plan that 0.1.0 has started.
    pub approved_by: Option<UserId>,
    /// Those of its steps' paths that are CI configuration.
    pub named_ci: Vec<NamedCi>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Phase {
    Stepping,
    Merging,
    Completed,
    Failed,
    Cancelled,
}

impl Orchestration {
    /// The terms of an orchestration that must be a plan's.
    pub fn terms(&self) -> Result<Arc<Terms>, Problem> {
        match &self.owner {
            Owner::Plan(terms) => Ok(terms.clone()),
            Owner::Pipeline(run) => Err(Code::Internal.because(format_args!("{run} is no plan"))),
        }
    }

    pub fn enter(&mut self, phase: Phase, now: DateTime<Utc>) -> Result<(), Problem> {
        if matches!(self.phase, Phase::Completed | Phase::Cancelled) {
            let detail = format!("{} cannot go from {:?} to {phase:?}", self.id, self.phase);
            return Err(Code::Internal.because(detail));
        }
        self.phase = phase;
        self.ended_at = (!matches!(phase, Phase::Stepping | Phase::Merging)).then_some(now);
        Ok(())
    }
}
