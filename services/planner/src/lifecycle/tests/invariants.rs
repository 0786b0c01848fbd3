//! What must hold after every decision. Each is worked out from the whole workspace, and not from the
//! counters that the transitions keep.

use naqsha_protocol::api::plans::PlanStatus;

use super::store;
use crate::lifecycle::{State, records::*};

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
    }
}

fn check_run(all: &State, run: &Run) {
    let is_stopping =
        |run: &Run| matches!(run.state(), RunState::Running(holder) if holder.is_stopping);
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
            (_, TicketState::Cancelled) => is_stopping(run),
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
        settled: count(&[Done, Failed, Blocked, Skipped, Cancelled]),
        failed: count(&[Failed]),
        released: count(&[Released]),
    };
    assert_eq!(orchestration.tally, counted);
    assert_eq!(orchestration.phase != Phase::Stepping, counted.is_settled(), "{orchestration:?}");

    for ticket in tickets.iter().filter(|ticket| ticket.state != Cancelled) {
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
