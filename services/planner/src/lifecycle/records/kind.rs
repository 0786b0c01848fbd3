//! The kinds of run, and what each works for.

use naqsha_protocol::{
    api::runs::RunKind,
    id::{AgentId, OrchestrationId, PipelineRunId, RunId},
};

use super::{node::NodeKey, ticket::TicketKey};

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// The answer to a message, which a pipeline's node may have sent.
    Turn(Option<NodeKey>),
    /// A turn that works on a pull request, for the plan that has delivered that, if one has.
    Round(Option<OrchestrationId>),
    Step(TicketKey),
    Merge(OrchestrationId),
    RepairOfStep(TicketKey),
    RepairOfMerge(OrchestrationId),
    Delegate(Delegation),
    /// A step's check, on its test changes alone.
    Evidence(TicketKey),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Delegation {
    pub parent_id: RunId,
    /// The number of the parent's call that started it.
    pub call: i32,
    /// The first run of the chain, and what that run works for.
    pub root_id: RunId,
    pub purpose: Purpose,
    /// The agents that wait for it, the outermost first.
    pub delegated_by: Vec<AgentId>,
}

/// What a run works for, in the end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Conversation,
    Node(NodeKey),
    Step(TicketKey),
    /// A plan's delivery: its final merge, and then the rounds on its pull requests.
    Merge(OrchestrationId),
}

impl Kind {
    pub fn shown(&self) -> RunKind {
        match self {
            Self::Turn(_) | Self::Round(_) => RunKind::Turn,
            Self::Step(_) => RunKind::Step,
            Self::Merge(_) => RunKind::Merge,
            Self::RepairOfStep(_) | Self::RepairOfMerge(_) => RunKind::Repair,
            Self::Delegate(_) => RunKind::Delegate,
            Self::Evidence(_) => RunKind::Evidence,
        }
    }

    pub fn purpose(&self) -> Purpose {
        match self {
            Self::Turn(node) => node.map_or(Purpose::Conversation, Purpose::Node),
            Self::Round(plan) => plan.map_or(Purpose::Conversation, Purpose::Merge),
            Self::Step(ticket) | Self::RepairOfStep(ticket) | Self::Evidence(ticket) => {
                Purpose::Step(*ticket)
            }
            Self::Merge(plan) | Self::RepairOfMerge(plan) => Purpose::Merge(*plan),
            Self::Delegate(delegation) => delegation.purpose,
        }
    }

    pub fn is_turn(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Round(_))
    }

    pub fn is_round(&self) -> bool {
        matches!(self, Self::Round(_))
    }

    pub fn delegation(&self) -> Option<&Delegation> {
        match self {
            Self::Delegate(delegation) => Some(delegation),
            _ => None,
        }
    }

    /// The agents that wait for the run, the outermost first.
    pub fn waiting_agents(&self) -> &[AgentId] {
        self.delegation().map_or(&[], |delegation| &delegation.delegated_by)
    }

    /// The ticket whose place under the caps the run holds. A delegate holds none.
    pub fn ticket(&self) -> Option<TicketKey> {
        match self {
            Self::Step(ticket) | Self::RepairOfStep(ticket) => Some(*ticket),
            Self::Turn(_)
            | Self::Round(_)
            | Self::Merge(_)
            | Self::RepairOfMerge(_)
            | Self::Delegate(_)
            | Self::Evidence(_) => None,
        }
    }

    /// The orchestration of the plan that the run works for.
    pub fn orchestration(&self) -> Option<OrchestrationId> {
        match self.purpose() {
            Purpose::Step(ticket) => Some(ticket.orchestration),
            Purpose::Merge(plan) => Some(plan),
            Purpose::Conversation | Purpose::Node(_) => None,
        }
    }

    pub fn pipeline_run(&self) -> Option<PipelineRunId> {
        match self.purpose() {
            Purpose::Node(node) => Some(node.pipeline_run),
            Purpose::Conversation | Purpose::Step(_) | Purpose::Merge(_) => None,
        }
    }
}
