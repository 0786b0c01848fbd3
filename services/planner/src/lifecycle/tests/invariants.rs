//! What must hold after every decision. Each is worked out from the whole workspace, and not from the
//! counters that the transitions keep.

use std::collections::BTreeSet;

use naqsha_protocol::{
    api::{approvals::ApprovalState, plans::PlanStatus},
    id::OrchestrationId,
};

use super::store;
use crate::{
    graphs::plan::PlanGraph,
    lifecycle::{State, records::*},
};

pub fn check(all: &State, hints: usize) {
    assert!(hints >= store::due(all).len(), "a run is due, and no hint would wake a runner");
    all.spaces.values().for_each(|space| check_space(all, space));
    all.runs.values().for_each(|run| check_run(all, run));
    all.orchestrations.values().for_each(|orchestration| check_orchestration(all, orchestration));
    check_places(all);
    for node in all.nodes.values() {
        assert!(
            !node.error.as_ref().is_some_and(|error| error.contains("cannot go from")),
            "{node:?}"
        );
    }
}

fn check_space(all: &State, space: &Space) {
    let turns = all.runs.values().filter(|run| run.space_id == space.id && run.kind.is_turn());
    let (held, active): (Vec<_>, Vec<_>) =
        turns.filter(|turn| turn.end().is_none()).partition(|turn| *turn.state() == RunState::Held);
    assert!(active.len() <= 1, "two turns are under way: {active:?}");
    assert!(held.is_empty() || active.len() == 1, "a turn is held behind nothing: {held:?}");

    let plans = all.revisions.values().filter(|plan| plan.space_id == space.id);
    let latest = Vec::from_iter(
        plans.filter(|plan| all.plan(plan.plan_id).unwrap().revision == plan.revision),
    );
    assert!(latest.iter().filter(|plan| plan.is_open()).count() <= 1);
    assert!(latest.iter().filter(|plan| UNDER_WAY.contains(&plan.status)).count() <= 1);
    for plan in latest {
        let is_asked = plan.request_id.is_some_and(|id| all.request(id).unwrap().is_pending());
        assert_eq!(is_asked, plan.status == PlanStatus::Proposed, "{plan:?}");
        let amendments = all
            .revisions
            .values()
            .filter(|revision| revision.plan_id == plan.plan_id && revision.is_unapplied);
        let asked = amendments
            .filter(|revision| all.request(revision.request_id.unwrap()).unwrap().is_pending());
        let waiting = all.waiting_amendment(plan).unwrap().map(|revision| revision.revision);
        assert_eq!(
            Vec::from_iter(asked.map(|revision| revision.revision)),
            Vec::from_iter(waiting)
        );
        assert!(waiting.is_none() || plan.can_run(), "{plan:?}");
    }
}

fn is_stopping(run: &Run) -> bool {
    matches!(run.state(), RunState::Running(holder) if holder.is_stopping)
}

fn check_run(all: &State, run: &Run) {
    let asks = all.requests.values().any(|request| {
        request.is_pending() && matches!(request.asker, Asker::Call(asker, _) if asker == run.id)
    });
    let mut delegates = all.runs.values().filter(|other| {
        other.end().is_none()
            && other.kind.delegation().is_some_and(|chain| chain.parent_id == run.id)
    });
    if let RunState::Waiting(wait) = run.state() {
        assert!(
            asks || *wait != crate::lifecycle::records::Wait::Answers || delegates.next().is_some(),
            "{run:?} waits for nothing"
        );
    } else {
        assert!(!asks, "people are asked something for {run:?}");
        assert!(delegates.all(|delegate| is_stopping(delegate)), "a delegate works for {run:?}");
    }
    if let Some(key) = run.kind.ticket().filter(|_| run.end().is_none()) {
        let ticket = all.ticket(key).unwrap();
        assert_eq!(ticket.step().unwrap().run_id, Some(run.id), "a step has two runs");
        let is_in_step = match (run.state(), ticket.state) {
            (_, TicketState::Cancelled | TicketState::Removed) => is_stopping(run),
            (RunState::Held, state) => state == TicketState::Ready,
            (RunState::Waiting { .. }, state) => state == TicketState::Parked,
            (_, state) => state == TicketState::Released,
        };
        assert!(is_in_step, "{run:?} does not match {ticket:?}");
    }
}

fn check_orchestration(all: &State, orchestration: &Orchestration) {
    use TicketState::*;
    let tickets = Vec::from_iter(all.loaded_tickets(orchestration.id).map(|(_, ticket)| ticket));
    let count = |states: &[TicketState]| {
        tickets.iter().filter(|ticket| states.contains(&ticket.state)).count() as i32
    };
    let counted = Tally {
        total: tickets.len() as i32,
        ready: count(&[Ready]),
        settled: count(&[Done, Failed, Blocked, Skipped, Cancelled, Removed]),
        failed: count(&[Failed]),
        released: count(&[Released]),
        removed: count(&[Removed]),
    };
    assert_eq!(orchestration.tally, counted);
    assert_eq!(orchestration.phase != Phase::Stepping, counted.is_settled(), "{orchestration:?}");

    for ticket in tickets.iter().filter(|ticket| !matches!(ticket.state, Cancelled | Removed)) {
        if let Ok(step) = ticket.step() {
            let review = step.review_id.map(|id| all.request(id).unwrap());
            assert_eq!(
                review.is_some_and(|request| request.is_pending()),
                ticket.state == InReview,
                "{ticket:?}"
            );
            let run = step.run_id.map(|id| all.run(id).unwrap());
            if run.is_some_and(|run| is_stopping(&run)) && step.next_try.amended.is_some() {
                continue;
            }
        }
        let before =
            || ticket.dependencies.iter().map(|position| tickets[*position as usize].state);
        let may_start = before().all(|state| matches!(state, Done | Skipped));
        assert_eq!(!matches!(ticket.state, Pending | Blocked), may_start, "{ticket:?}");
        assert_eq!(
            ticket.state == Blocked,
            before().any(|state| matches!(state, Failed | Blocked))
        );
        if let (TicketKind::Step(step), Released | Parked) = (&ticket.kind, ticket.state) {
            assert!(
                all.run(step.run_id.unwrap()).unwrap().end().is_none(),
                "{ticket:?} has no run"
            );
        }
    }

    let Owner::Plan(terms) = &orchestration.owner else { return };
    check_against_revision(all, orchestration.id, terms);
    let runs = all.runs.values().filter(|run| run.kind.orchestration() == Some(orchestration.id));
    let live = Vec::from_iter(runs.filter(|run| run.end().is_none()));
    let status = match orchestration.phase {
        Phase::Stepping | Phase::Merging if live.iter().any(|run| run.paused_at().is_some()) => {
            PlanStatus::Paused
        }
        Phase::Stepping | Phase::Merging => PlanStatus::Running,
        Phase::Completed => PlanStatus::Completed,
        Phase::Failed => PlanStatus::Failed,
        Phase::Cancelled => PlanStatus::Cancelled,
    };
    assert_eq!(all.plan(terms.plan_id).unwrap().status, status);
    if orchestration.phase != Phase::Cancelled {
        let merges =
            live.iter().filter(|run| matches!(run.kind, Kind::Merge(_) | Kind::RepairOfMerge(_)));
        assert_eq!(merges.count(), usize::from(orchestration.phase == Phase::Merging));
    }
}

/// The tickets are exactly the revision in effect, and each that is done was last run as that says.
fn check_against_revision(all: &State, id: OrchestrationId, terms: &Terms) {
    let (draft, tickets) = (all.plan(terms.plan_id).unwrap().draft(), all.all_tickets(id).unwrap());
    let steps = PlanGraph::new(&draft, &[]).unwrap().compile();
    assert_eq!(tickets.len(), steps.len());
    for (node, compiled) in draft.nodes.iter().zip(steps) {
        let (key, ticket) = tickets.iter().find(|(_, ticket)| ticket.key == node.key).unwrap();
        let names = |positions: &[i32]| {
            BTreeSet::from_iter(
                positions.iter().map(|at| all.ticket(key.sibling(*at)).unwrap().key.clone()),
            )
        };
        let after = draft.nodes.iter().filter(|other| other.depends_on.contains(&node.key));
        assert_eq!(names(&ticket.dependencies), node.depends_on.iter().cloned().collect());
        assert_eq!(names(&ticket.dependents), after.map(|other| other.key.clone()).collect());
        let step = ticket.step().unwrap();
        assert_eq!(*step.spec, compiled.spec);
        if matches!(ticket.state, TicketState::Done | TicketState::InReview) {
            let run = all.run(step.run_id.unwrap()).unwrap();
            let task = all.task(run.id).unwrap();
            assert_eq!((&task.title, &task.work.checks), (&step.spec.title, &step.spec.checks));
            assert!(
                !run.data.steering.has_unheard(),
                "{run:?} is done, and has not heard a message"
            );
            let is_reviewed = all.requests.values().any(|request| {
                request.asker == Asker::Review(run.id)
                    && matches!(request.state, ApprovalState::Approved { .. })
            });
            assert!(
                is_reviewed || !step.spec.needs_review || ticket.state == TicketState::InReview
            );
        }
        if let Some(evidence) =
            step.evidence.as_ref().filter(|evidence| evidence.is_due() && ticket.state.is_met())
        {
            assert!(
                all.run(evidence.run_id.unwrap()).unwrap().end().is_none(),
                "{ticket:?} waits for no run"
            );
        }
    }
}

/// No cap is passed, and no ticket waits for a place that is free.
fn check_places(all: &State) {
    let settings = all.settings();
    let out: i32 = all.orchestrations.values().map(|one| one.tally.released).sum();
    assert!(out <= settings.max_parallel_steps);
    for Tally { ready, released, .. } in all.orchestrations.values().map(|one| one.tally) {
        assert!(released <= settings.max_parallel_steps_per_plan);
        let has_room =
            out < settings.max_parallel_steps && released < settings.max_parallel_steps_per_plan;
        assert!(ready == 0 || !has_room || settings.paused, "a ready ticket was not started");
    }
}
