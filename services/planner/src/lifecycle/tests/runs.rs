//! Runs and tickets, case by case.

use std::sync::Arc;

use naqsha_protocol::{
    api::{plans::PlanStatus, runs::Outcome},
    internal::{
        attempt::{Batch, HandBack, Reserve, Reserved},
        code::Edits,
    },
    mode::Mode,
    problem::Code,
};
use serde_json::json;

use super::world::*;
use crate::lifecycle::{FinishOutcome, records::*};

fn with_plan(settings: serde_json::Value, chains: &str) -> (World, naqsha_protocol::id::PlanId) {
    let mut world = World::new(settings);
    let space = world.space(Mode::Plan, false);
    let plan = world.start_plan(space, chains);
    (world, plan)
}

fn end_next(world: &mut World, outcome: Outcome) {
    let lease = world.claim().unwrap();
    world.finish(lease, outcome);
}

#[test]
fn a_join_waits_for_both_branches() {
    let (mut world, _) = with_plan(json!({}), "a>c b>c");
    end_next(&mut world, Outcome::Done);
    assert_eq!(world.tickets(), "a:Done c:Pending b:Released");
    end_next(&mut world, Outcome::Done);
    assert_eq!(world.tickets(), "a:Done c:Released b:Done");
}

#[test]
fn a_failure_blocks_all_after_it_until_it_is_skipped() {
    let (mut world, plan) = with_plan(json!({}), "a>b>c");
    end_next(&mut world, Outcome::ModelError);
    assert_eq!(world.tickets(), "a:Failed b:Blocked c:Blocked");
    assert_eq!(world.all.plan(plan).unwrap().status, PlanStatus::Failed);
    world.apply(move |state| state.skip(&skip(plan, Some("a"))));
    assert_eq!(world.tickets(), "a:Skipped b:Released c:Pending");
}

#[test]
fn a_step_that_waits_gives_its_place_to_another() {
    let (mut world, _) = with_plan(json!({"max_parallel_steps": 1}), "a b");
    let lease = world.claim().unwrap();
    world.park(lease, call(0, "bash", &json!({"command": "curl", "network": true})));
    assert_eq!(world.tickets(), "a:Parked b:Released");
}

#[test]
fn one_free_place_passes_through_any_backlog_of_nodes_that_need_none() {
    let (mut world, _) = with_plan(json!({"max_parallel_steps": 1}), "a");
    let lease = world.claim().unwrap();
    for _ in 0..150 {
        let meeting = json!({"key": "meeting", "type": "meeting.addDecisions",
            "config": {"meetingId": "m", "title": "T", "decisions": ["Ship"]}});
        world.start_pipeline(&[meeting]);
    }
    world.finish(lease, Outcome::Done);
    assert_eq!(world.tickets().matches("meeting:Parked").count(), 150);
}

#[test]
fn a_conflict_gets_one_repair() {
    let (mut world, _) = with_plan(json!({}), "a");
    for outcome in [Outcome::MergeConflict, Outcome::Done, Outcome::MergeConflict] {
        end_next(&mut world, outcome);
    }
    let kinds = Vec::from_iter(world.all.runs.values().map(|run| run.kind.shown().to_string()));
    assert_eq!((kinds.join(" "), world.tickets()), ("step repair step".into(), "a:Failed".into()));
}

#[test]
fn a_runner_gets_the_next_step_with_no_hint_but_never_before_a_persons_turn() {
    let (mut world, _) = with_plan(json!({}), "a>b>c");
    let finish = |world: &mut World, lease| {
        let request = world.finish_request(lease, Outcome::Done, true);
        world.apply(move |state| state.finish(&request, LEASE));
        let running =
            world.all.runs.values().find(|run| matches!(run.state(), RunState::Running(_)));
        running.unwrap().clone()
    };
    let first = world.claim().unwrap();
    let second = finish(&mut world, first);
    assert_eq!((second.kind.ticket().unwrap().position, world.hints), (1, 0));

    world.apply({
        let space = second.space_id;
        move |state| state.send(space, PERSON, "How is it going?", &[])
    });
    let lease = world.lease(second.id);
    assert!(finish(&mut world, lease).kind.is_turn());
}

#[test]
fn a_finish_that_arrives_twice_counts_once() {
    let (mut world, _) = with_plan(json!({}), "a>b");
    let lease = world.claim().unwrap();
    let request = world.finish_request(lease, Outcome::Done, false);
    let finish = || -> Input<FinishOutcome> {
        let request = request.clone();
        Box::new(move |state| state.finish(&request, LEASE))
    };
    let replies = world.batch(&[finish(), finish()]).into_iter().map(Result::unwrap);
    assert_eq!(Vec::from_iter(replies), [FinishOutcome::Accepted, FinishOutcome::Repeated]);
}

#[test]
fn an_input_that_is_refused_leaves_nothing_and_fails_no_other() {
    let mut world = World::new(json!({}));
    let space = world.space(Mode::Agent, false);
    let send: fn(_, bool) -> Input = |space, is_refused| {
        Box::new(move |state| {
            state.send(space, PERSON, "Go", &[])?;
            if is_refused { Err(Code::WrongState.because("no").into()) } else { Ok(()) }
        })
    };
    let replies = world.batch(&[send(space, false), send(space, true), send(space, false)]);
    assert_eq!(Vec::from_iter(replies.iter().map(Result::is_ok)), [true, false, true]);
    assert_eq!((world.all.runs.values().count(), world.all.changes.events.len()), (2, 2));
}

#[test]
fn the_fifth_silent_runner_fails_a_run() {
    let mut world = World::new(json!({}));
    let id = world.turn(Mode::Agent).run_id;
    assert!(!world.apply(move |state| state.expire_lease(id)), "its lease still holds");
    for _ in 0..5 {
        Arc::make_mut(&mut world.all.facts).now += LEASE;
        assert!(world.apply(move |state| state.expire_lease(id)));
        world.claim();
    }
    assert_eq!(
        (world.run(id).view().outcome, world.run(id).data.attempt),
        (Some(Outcome::Lost), 5)
    );
}

#[test]
fn two_runs_of_one_batch_are_not_promised_the_same_dollar() {
    let (mut world, _) = with_plan(json!({"max_monthly_cost_usd": 1.5}), "a b");
    let reserve = |world: &mut World| -> Input<Reserved> {
        let request = Reserve {
            lease: world.claim().unwrap(),
            model: super::world::called_model(),
            input_tokens: 1_000_000,
            output_tokens: 0,
        };
        Box::new(move |state| state.reserve(&request))
    };
    let inputs = [reserve(&mut world), reserve(&mut world)];
    assert!(matches!(world.batch(&inputs)[..], [Ok(Reserved::Granted), Ok(Reserved::Later)]));
}

#[test]
fn a_turn_that_is_stopped_with_its_owner_keeps_its_edits() {
    let mut world = World::new(json!({}));
    let (lease, repo) = (world.turn(Mode::Agent), world.new_id());
    let edits = Edits { base: "base".into(), tip: "tip".into(), ..Edits::default() };
    let batch = Batch { checkpoint: Some([(repo, edits)].into()), ..Batch::default() };
    world.apply(move |state| state.record(lease, &batch));
    world.apply(move |state| state.hand_back(&HandBack { lease, reason: None }));
    world.apply(move |state| state.stop_with_owner(lease.run_id));
    assert_eq!(
        world.all.space(world.run(lease.run_id).space_id).unwrap().heads.kept[&repo][0].tip,
        "tip"
    );
}

#[test]
fn a_run_that_has_ended_or_has_no_runner_cannot_be_moved_at_will() {
    let mut world = World::new(json!({}));
    let lease = world.turn(Mode::Agent);
    let running = world.run(lease.run_id);
    assert!(Run::clone(&running).enter(RunState::Held).is_err());
    world.finish(lease, Outcome::Done);
    for state in [RunState::Queued, running.state().clone()] {
        assert!(Run::clone(&world.run(lease.run_id)).enter(state).is_err());
    }
}
