//! Turning the state that a decision has left into the loaded state of the next one.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    changes::Changes,
    records::{FIRST_CALL, Run, RunState, TicketKind},
    state::{DueRun, Need, State},
};

/// The bytes that a record is taken to need, beside its long texts.
const RECORD_BYTES: usize = 1024;

impl State {
    /// Takes the changes of a stored decision as loaded, and forgets all but the runs that are live and
    /// what their next requests will need. The result is true for as long as the workspace keeps the
    /// version that the decision gave it, apart from the queues, which all workspaces share.
    pub fn carry_over(mut self) -> Self {
        let demand = self.demand();
        let Changes { events, entries, approved_hosts, .. } = std::mem::take(&mut self.changes);
        let facts = Arc::make_mut(&mut self.facts);

        facts.demand = demand;
        facts.workspace_log += events.len() as i64;
        events.iter().for_each(|(space, _)| *facts.space_logs.entry(*space).or_default() += 1);
        for (id, run) in self.runs.added() {
            facts.known.insert(Need::Waits(id, FIRST_CALL));
            // The transcript of a new turn is its space's, whose length may not be loaded.
            facts.transcripts.extend((!run.kind.is_turn()).then_some((run.transcript_id(), 0)));
        }
        facts.transcripts.extend(entries.keys().map(|(id, position)| (*id, position + 1)));
        facts.approved_hosts.extend(approved_hosts.into_keys());

        let is_kept =
            |run: &Run| run.end().is_none() && facts.transcripts.contains_key(&run.transcript_id());
        for (pool, queue) in &mut facts.queues {
            // A record that stays speaks for itself, and one that goes leaves its place in the queue.
            queue.head.retain(|due| self.runs.get(due.id).is_none());
            let going = self.runs.values().filter(|run| !is_kept(run) && run.pool == *pool);
            queue.head.extend(going.filter(|run| *run.state() == RunState::Queued).map(|run| {
                DueRun { rank: run.data.rank, id: run.id, workspace_id: self.workspace_id }
            }));
        }
        self.runs.keep(|_, run| is_kept(run));
        let runs = &self.runs;
        let spaces = BTreeSet::from_iter(runs.values().map(|run| run.space_id));
        let plans = BTreeSet::from_iter(runs.values().filter_map(|run| run.kind.orchestration()));
        let transcripts = BTreeSet::from_iter(runs.values().map(|run| run.transcript_id()));
        let is_live = |id| runs.get(id).is_some();
        self.tasks.keep(|id, _| runs.get(id).is_some_and(|run| *run.state() == RunState::Queued));
        self.requests.keep(|_, request| request.asker.run_id().is_some_and(is_live));
        self.spaces.keep(|id, _| spaces.contains(&id));
        self.orchestrations.keep(|id, _| plans.contains(&id));
        self.tickets.keep(|key, _| plans.contains(&key.orchestration));
        self.revisions.keep(|_, _| false);
        self.nodes.keep(|_, _| false);

        facts.space_logs.retain(|id, _| spaces.contains(id));
        facts.transcripts.retain(|id, _| transcripts.contains(id));
        facts.known.retain(|need| match *need {
            Need::Waits(run, _) | Need::ApprovedHosts(run) => is_live(run),
            Need::Demand | Need::Queue(_) => true,
            _ => false,
        });
        facts.directory = Default::default();
        facts.outside_tools.clear();
        facts.pipeline_runs.clear();
        facts.spent_by_plan.clear();
        facts.reservations.clear();
        facts.spent_this_month = 0.0;
        self
    }

    /// Has the queues loaded again when they are next needed.
    pub fn forget_queues(&mut self) {
        let facts = Arc::make_mut(&mut self.facts);
        facts.queues.clear();
        facts.known.retain(|need| !matches!(need, Need::Queue(_)));
    }

    /// Roughly the memory that a state takes after [`State::carry_over`].
    pub fn bytes(&self) -> usize {
        let tasks = self.tasks.values().map(|task| task.prompt.len());
        let tickets = self.tickets.values().map(|ticket| match &ticket.kind {
            TicketKind::Step(step) => {
                step.spec.brief.len() + step.summary.as_ref().map_or(0, String::len)
            }
            TicketKind::Node => 0,
        });
        let others = 1
            + self.runs.values().count()
            + self.requests.values().count()
            + self.facts.repos.len();
        tasks.chain(tickets).map(|texts| texts + RECORD_BYTES).sum::<usize>()
            + others * RECORD_BYTES
    }
}
