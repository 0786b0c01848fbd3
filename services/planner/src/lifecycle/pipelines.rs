//! A run of a pipeline. Its tickets follow its nodes, and it ends when they have all settled.

use std::{collections::BTreeMap, sync::Arc};

use naqsha_protocol::{
    api::plans::NodeState,
    id::PipelineRunId,
    problem::{Code, Problem},
};

use super::{
    records::{
        Node, NodeKey, NodeStatus, Orchestration, Owner, Phase, PipelineRun, TicketKey, TicketKind,
        TicketState,
    },
    state::{Decided, Need, State},
};
use crate::graphs::shape::Graph;

impl State {
    /// Makes the tickets of a run whose nodes have just been stored.
    pub fn start_pipeline(&mut self, id: PipelineRunId) -> Decided<()> {
        let nodes = self.nodes_of(id)?;
        let templates = || nodes.iter().map(|(_, node)| &node.template);
        let graph = Graph::new(templates().map(|node| (&*node.key, &*node.depends_on)));
        let graph = graph.map_err(Problem::invalid_pipeline)?;
        let tickets = templates().zip(graph.dependencies());
        let tickets = tickets.map(|(node, on)| (node.key.clone(), on, TicketKind::Node));
        self.add_orchestration(Owner::Pipeline(id), tickets.collect());
        Ok(())
    }

    /// Runs one failed node again, or without a key all of them.
    pub fn retry_pipeline(&mut self, id: PipelineRunId, key: Option<&str>) -> Decided<()> {
        let orchestration = self.orchestration_of_pipeline(id)?;
        let failed = match key {
            Some(key) => vec![self.failed_ticket(orchestration.id, key)?],
            None => {
                let all = self.all_tickets(orchestration.id)?.into_iter();
                all.filter(|(_, ticket)| ticket.state == TicketState::Failed)
                    .map(|(key, _)| key)
                    .collect()
            }
        };
        if orchestration.phase == Phase::Cancelled {
            return Err(Code::WrongState.because(format_args!("{id} is cancelled")).into());
        } else if failed.is_empty() {
            return Err(Code::WrongState
                .because(format_args!("no node of {id} has failed"))
                .into());
        }
        self.changes.pipeline_runs.insert(id);
        failed.into_iter().try_for_each(|key| self.move_ticket(key, TicketState::Ready))
    }

    pub fn cancel_pipeline(&mut self, id: PipelineRunId) -> Decided<()> {
        let orchestration = self.orchestration_of_pipeline(id)?;
        match orchestration.phase {
            Phase::Cancelled => return Ok(()),
            Phase::Completed => {
                let detail = format!("{id} has completed, so it cannot be cancelled");
                return Err(Code::WrongState.because(detail).into());
            }
            Phase::Stepping | Phase::Merging | Phase::Failed => {}
        }
        let turns = self.nodes_of(id)?.into_iter().flat_map(|(_, node)| node.run_ids.clone());
        self.for_each(turns, Self::stop_with_owner)?;
        self.changes.pipeline_runs.insert(id);
        self.cancel_tickets(orchestration.id)
    }

    /// The state of each node's ticket, by the node's key.
    pub fn ticket_states(&self, id: PipelineRunId) -> Decided<BTreeMap<String, NodeState>> {
        let tickets = self.all_tickets(self.orchestration_of_pipeline(id)?.id)?.into_iter();
        Ok(tickets.map(|(_, ticket)| (ticket.key.clone(), ticket.state.shown())).collect())
    }

    /// Moves a node's ticket to match the node. One that has once waited does not take its place back.
    pub(super) fn follow_node(&mut self, key: NodeKey, status: NodeStatus) -> Decided<()> {
        self.changes.pipeline_runs.insert(key.pipeline_run);
        let orchestration = self.orchestration_of_pipeline(key.pipeline_run)?;
        let state = match status {
            _ if orchestration.phase == Phase::Cancelled => return Ok(()),
            NodeStatus::Working => return Ok(()),
            NodeStatus::Waiting => TicketState::Parked,
            NodeStatus::Done => TicketState::Done,
            NodeStatus::Failed => TicketState::Failed,
        };
        let node = self.node(key)?;
        let mut tickets = self.all_tickets(orchestration.id)?.into_iter();
        let (ticket, _) = tickets
            .find(|(_, ticket)| ticket.key == node.template.key)
            .ok_or_else(|| Problem::not_found(format_args!("node {}", node.template.key)))?;
        self.move_ticket(ticket, state)?;
        match self.orchestration(orchestration.id)?.tally {
            tally if !tally.is_settled() => Ok(()),
            tally if tally.failed == 0 => self.enter_phase(orchestration.id, Phase::Completed),
            _ => self.enter_phase(orchestration.id, Phase::Failed),
        }
    }

    /// The node that a ticket stands for.
    pub(super) fn node_of(&self, run: PipelineRunId, ticket: TicketKey) -> Decided<NodeKey> {
        let wanted = &self.ticket(ticket)?.key;
        let found = self.nodes_of(run)?.into_iter().find(|(_, node)| node.template.key == *wanted);
        Ok(found.ok_or_else(|| Problem::not_found(format_args!("node {wanted}")))?.0)
    }

    pub fn pipeline_run(&self, id: PipelineRunId) -> Decided<&PipelineRun> {
        self.require([Need::PipelineRun(id)])?;
        Ok(self.facts.pipeline_runs.get(&id).ok_or_else(|| Problem::not_found(id))?)
    }

    pub(super) fn node(&self, key: NodeKey) -> Decided<Arc<Node>> {
        self.pipeline_run(key.pipeline_run)?;
        Ok(self.nodes.get(key).ok_or_else(|| Problem::not_found(format_args!("{key:?}")))?)
    }

    pub fn nodes_of(&self, id: PipelineRunId) -> Decided<Vec<(NodeKey, Arc<Node>)>> {
        self.pipeline_run(id)?;
        let key = |position| NodeKey { pipeline_run: id, position };
        Ok(self
            .nodes
            .range(key(0)..=key(i32::MAX))
            .map(|(key, node)| (key, node.clone()))
            .collect())
    }

    fn orchestration_of_pipeline(&self, id: PipelineRunId) -> Decided<Arc<Orchestration>> {
        self.pipeline_run(id)?;
        let mut all = self.orchestrations.values();
        let found = all.find(|one| matches!(one.owner, Owner::Pipeline(run) if run == id));
        Ok(found.cloned().ok_or_else(|| Problem::not_found(id))?)
    }
}
