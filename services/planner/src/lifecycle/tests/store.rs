//! A loader and a writer in memory. The loader gives no more than each need promises, so a transition
//! that relies on a record without asking for it goes wrong here.

use std::{fmt::Debug, sync::Arc};

use crate::lifecycle::{
    BACKGROUND_RANK, Demand, DueRun, Need, Queue, State, records::*, rows::Rows,
};

fn copy<Key: Ord + Copy + Debug, Record: Clone>(
    from: &Rows<Key, Record>,
    to: &mut Rows<Key, Record>,
    is_wanted: impl Fn(Key, &Record) -> bool,
) {
    let wanted = from.range(..).filter(|(key, record)| is_wanted(*key, record));
    wanted.for_each(|(key, record)| to.load(key, record.clone()));
}

/// Adds to `state` what `need` stands for in `all`.
pub fn load(all: &State, state: &mut State, need: &Need) {
    let facts = Arc::make_mut(&mut state.facts);
    facts.known.insert(need.clone());
    let mut runs = |is_wanted: &dyn Fn(&Run) -> bool| {
        copy(&all.runs, &mut state.runs, |_, run| is_wanted(run))
    };
    let mut plans = |is_wanted: &dyn Fn(&Revision) -> bool| {
        let is_latest = |plan: &Revision| all.plan(plan.plan_id).unwrap().revision == plan.revision;
        copy(&all.revisions, &mut state.revisions, |_, plan| is_latest(plan) && is_wanted(plan));
    };
    let mut orchestrations = |is_wanted: &dyn Fn(&Orchestration) -> bool| {
        copy(&all.orchestrations, &mut state.orchestrations, |_, one| is_wanted(one));
    };
    match *need {
        Need::Agent(id) => {
            facts.agents.extend(all.facts.agents.get(&id).map(|agent| (id, agent.clone())))
        }
        Need::Repo(id) => {
            facts.repos.extend(all.facts.repos.get(&id).map(|repo| (id, repo.clone())))
        }
        Need::OutsideTool(_) => facts.outside_tools = all.facts.outside_tools.clone(),
        Need::Directory => facts.directory = all.facts.directory.clone(),
        Need::Space(id) => copy(&all.spaces, &mut state.spaces, |key, _| key == id),
        Need::ActiveTurns(id) => {
            runs(&|run| run.space_id == id && run.kind.is_turn() && run.end().is_none())
        }
        Need::OpenPlan(id) => plans(&|plan| plan.space_id == id && plan.is_open()),
        Need::PlanUnderWay(id) => {
            plans(&|plan| plan.space_id == id && UNDER_WAY.contains(&plan.status))
        }
        Need::Plan(id) => plans(&|plan| plan.plan_id == id),
        Need::OrchestrationOfPlan(id) => {
            orchestrations(&|one| one.terms().is_ok_and(|terms| terms.plan_id == id))
        }
        Need::Request(id) => copy(&all.requests, &mut state.requests, |key, _| key == id),
        Need::Run(id) => runs(&|run| run.id == id),
        Need::Task(id) => copy(&all.tasks, &mut state.tasks, |key, _| key == id),
        Need::Delegates(id) => {
            runs(&|run| run.kind.delegation().is_some_and(|chain| chain.parent_id == id))
        }
        Need::Waits(id, from) => copy(&all.requests, &mut state.requests, |_, wait| {
            wait.asker.run_id() == Some(id) && wait.asker.call() >= Some(from)
        }),
        Need::ApprovedHosts(_) => facts.approved_hosts = all.facts.approved_hosts.clone(),
        Need::Revision(id, number) => {
            copy(&all.revisions, &mut state.revisions, |key, _| key == (id, number))
        }
        Need::Successors(_) => {}
        Need::PausedRuns => runs(&|run| run.paused_at().is_some()),
        Need::Orchestration(id) => orchestrations(&|one| one.id == id),
        Need::ActiveRuns(id) => {
            runs(&|run| run.kind.orchestration() == Some(id) && run.end().is_none())
        }
        Need::Merges(id) => runs(&|run| run.kind == Kind::Merge(id)),
        Need::Ticket(wanted) => copy(&all.tickets, &mut state.tickets, |key, _| key == wanted),
        Need::AllTickets(id) => {
            copy(&all.tickets, &mut state.tickets, |key, _| key.orchestration == id)
        }
        Need::ReadyTickets(id, count) => {
            let ready =
                all.loaded_tickets(id).filter(|(_, ticket)| ticket.state == TicketState::Ready);
            ready
                .take(count as usize)
                .for_each(|(key, ticket)| state.tickets.load(key, ticket.clone()));
        }
        Need::PipelineRun(id) => {
            facts.pipeline_runs = all.facts.pipeline_runs.clone();
            orchestrations(&|one| matches!(one.owner, Owner::Pipeline(run) if run == id));
            copy(&all.nodes, &mut state.nodes, |key, _| key.pipeline_run == id);
        }
        Need::Demand => {
            let stepping = all.orchestrations.values().filter(|one| one.phase == Phase::Stepping);
            let demand = |tally: Tally| Demand { ready: tally.ready, released: tally.released };
            facts.demand = stepping.map(|one| (one.id, demand(one.tally))).collect();
        }
        Need::Queue(ref pool) => {
            let mut head = due(all);
            let mut ranks = head.iter().map(|run| run.rank).filter(|rank| *rank < BACKGROUND_RANK);
            let (last_rank, round) = (ranks.clone().next_back(), ranks.find(|rank| *rank > 0));
            head.truncate(Queue::HEAD);
            facts.queues.insert(pool.clone(), Queue::new(last_rank, round, head));
        }
        Need::Spending => {
            facts.spent_this_month = all.runs.values().map(|run| run.data.cost).sum();
            let running =
                all.runs.values().filter(|run| matches!(run.state(), RunState::Running(_)));
            let reservation = |run: &Run| (run.id, (run.kind.orchestration(), run.data.reserved));
            facts.reservations = running.map(|run| reservation(run)).collect();
        }
        Need::PlanSpending(id) => {
            let runs = all.runs.values().filter(|run| run.kind.orchestration() == Some(id));
            facts.spent_by_plan.insert(id, runs.map(|run| run.data.cost).sum());
        }
    }
}

/// Gives each loaded run and space the length of its transcript or its log, as their rows do.
pub fn add_lengths(all: &State, before: &State, state: &mut State) {
    let facts = Arc::make_mut(&mut state.facts);
    for run in state.runs.values().filter(|run| before.runs.get(run.id).is_none()) {
        facts.transcripts.insert(run.transcript_id(), all.transcript_length(run));
    }
    for space in state.spaces.values().filter(|space| before.spaces.get(space.id).is_none()) {
        facts.space_logs.insert(space.id, log_length(all, space.id));
    }
}

fn log_length(all: &State, space: naqsha_protocol::id::SpaceId) -> i64 {
    all.changes.events.iter().filter(|(of, _)| *of == space).count() as i64
}

/// The queued runs, in the order in which they are served.
pub fn due(all: &State) -> Vec<DueRun> {
    let queued = all.runs.values().filter(|run| *run.state() == RunState::Queued);
    let workspace_id = all.workspace_id;
    let mut due =
        Vec::from_iter(queued.map(|run| DueRun { rank: run.data.rank, id: run.id, workspace_id }));
    due.sort();
    due
}

/// Stores in `all` only what `decided` has marked as changed.
pub fn write(all: &mut State, decided: &State) {
    fn store<Key: Ord + Copy + Debug, Record: Clone>(
        from: &Rows<Key, Record>,
        to: &mut Rows<Key, Record>,
    ) {
        from.added()
            .into_iter()
            .chain(from.edited())
            .for_each(|(key, record)| to.load(key, record.clone()));
    }
    for (id, _) in decided.runs.edited() {
        assert!(all.run(id).unwrap().end().is_none(), "a run that had ended was changed");
    }
    for (key, ticket) in decided.tickets.edited() {
        let old = all.ticket(key).unwrap();
        let definition = |ticket: &Ticket| ticket.step().ok().map(|step| step.spec.clone());
        let is_redefined =
            definition(&old) != definition(ticket) || old.dependents != ticket.dependents;
        assert!(
            !is_redefined || !decided.changes.amended_plans.is_empty(),
            "a change would not be written"
        );
        if let (true, Ok(old), Ok(new)) = (old.state.is_met(), old.step(), ticket.step()) {
            let work = |step: &Step| (step.spec.clone(), step.run_id, step.outputs.clone());
            assert_eq!(work(old), work(new), "work that was done has changed");
        }
    }
    for (space, _) in &decided.changes.events {
        let loaded = decided.facts.space_logs.get(space).copied().unwrap_or(0);
        assert_eq!(loaded, log_length(all, *space), "a log would get a gap or a repeat");
    }
    store(&decided.spaces, &mut all.spaces);
    store(&decided.runs, &mut all.runs);
    store(&decided.tasks, &mut all.tasks);
    store(&decided.requests, &mut all.requests);
    store(&decided.revisions, &mut all.revisions);
    store(&decided.orchestrations, &mut all.orchestrations);
    store(&decided.tickets, &mut all.tickets);
    store(&decided.nodes, &mut all.nodes);
    let facts = Arc::make_mut(&mut all.facts);
    facts.approved_hosts.extend(decided.changes.approved_hosts.keys().cloned());
    for (transcript, position) in decided.changes.entries.keys() {
        let length = facts.transcripts.entry(*transcript).or_default();
        assert_eq!(*length, *position, "a transcript has a gap or a repeat");
        *length += 1;
    }
    all.changes.events.extend(decided.changes.events.iter().cloned());
    all.last_id = decided.last_id;
}
