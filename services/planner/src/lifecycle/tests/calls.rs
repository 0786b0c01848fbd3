//! The gate, case by case.

use std::sync::Arc;

use naqsha_protocol::{
    api::approvals::ApprovalState,
    internal::{
        attempt::{Gate, GateDecision},
        code::Lease,
    },
    mode::Mode,
    transcript::NumberedCall,
};
use serde_json::{Value, json};

use super::world::*;

fn decide(world: &mut World, request: Gate) -> String {
    match world.apply(move |state| state.gate(&request)).decision {
        GateDecision::Run { is_recorded, hosts } => {
            let hosts = String::from_iter(hosts.iter().map(|host| format!(" {host}")));
            format!("{}{hosts}", if is_recorded { "started" } else { "run" })
        }
        GateDecision::Answer(Ok(text) | Err(text)) => text,
        other => format!("{other:?}"),
    }
}

fn bring(world: &mut World, lease: Lease, call: &NumberedCall) -> String {
    let request = world.gate_request(lease, call.clone());
    decide(world, request)
}

/// Brings one call of a turn to the gate, and expects the decision to start with these words.
#[track_caller]
fn check(settings: Value, mode: Mode, (tool, arguments): (&str, Value), expected: &str) {
    let mut world = World::new(settings);
    let lease = world.turn(mode);
    let decision = bring(&mut world, lease, &call(0, tool, &arguments));
    assert!(decision.starts_with(expected), "{decision}");
}

fn read() -> (&'static str, Value) {
    ("read_file", json!({"path": "a"}))
}

fn approve_and_resume(world: &mut World, lease: Lease, call: &NumberedCall) -> Lease {
    world.park(lease, call.clone());
    let id = world.all.requests.values().find(|request| request.is_pending()).unwrap().id;
    world.apply(move |state| {
        state.request_settled(id, &ApprovalState::Approved { decided_by: PERSON })
    });
    world.claim().unwrap()
}

#[test]
fn a_guardrail_applies_in_every_mode() {
    for mode in [Mode::Agent, Mode::Plan, Mode::Review] {
        let rule = |verdict| json!({"guardrails": [{"tool": "read_file", "verdict": verdict}]});
        check(json!({}), mode, read(), "run");
        check(rule("deny"), mode, read(), "Denied, and nothing was done");
        check(rule("ask"), mode, read(), "Wait");
    }
}

#[test]
fn only_agent_mode_writes_and_a_write_is_recorded_before_it_starts() {
    let write = || ("write_file", json!({"path": "a", "content": ""}));
    check(json!({}), Mode::Agent, write(), "started");
    check(json!({}), Mode::Plan, write(), "There is no tool `write_file` in plan mode");
    check(json!({}), Mode::Agent, ("write_file", json!({})), "The call was not run");
}

#[test]
fn an_agent_cannot_delegate_to_itself_or_past_the_depth() {
    let to = |number| ("delegate_task", json!({"agent_id": agent(number), "task": "Help"}));
    check(json!({}), Mode::Agent, to(1), "Wait");
    check(json!({}), Mode::Agent, to(0), "Nothing was delegated: you cannot delegate to yourself");
    check(json!({}), Mode::Agent, to(9), "Nothing was delegated: there is no agent");
    check(
        json!({"max_delegation_depth": 0}),
        Mode::Agent,
        to(1),
        "Nothing was delegated: this workspace's depth",
    );
}

#[test]
fn a_request_that_arrives_twice_is_started_once() {
    let mut world = World::new(json!({}));
    let lease = world.turn(Mode::Agent);
    let requests =
        [(); 2].map(|()| world.gate_request(lease, call(0, "bash", &json!({"command": "ls"}))));
    assert_eq!(requests.map(|request| decide(&mut world, request)), ["started", "started"]);
    assert_eq!(world.all.transcript_length(&world.run(lease.run_id)), 1);
}

#[test]
fn nothing_starts_after_a_pause_or_a_stop() {
    let mut world = World::new(json!({}));
    let (lease, reading) = (world.turn(Mode::Agent), call(0, read().0, &read().1));
    Arc::make_mut(&mut world.all.facts).settings.paused = true;
    assert_eq!(bring(&mut world, lease, &reading), "Pausing");
    world.apply(move |state| state.stop(lease.run_id));
    assert_eq!(bring(&mut world, lease, &reading), "Stopping");
}

#[test]
fn an_approval_covers_only_the_call_that_was_shown_and_keeps_its_hosts() {
    let mut world = World::new(json!({}));
    let fetch = |number, command| {
        call(number, "bash", &json!({"command": command, "hosts": ["a.example"]}))
    };
    let lease = world.turn(Mode::Agent);
    assert_eq!(bring(&mut world, lease, &fetch(0, "curl")), "Wait");
    let lease = approve_and_resume(&mut world, lease, &fetch(0, "curl"));
    assert_eq!(
        bring(&mut world, lease, &fetch(0, "rm")),
        "Denied: this is not the call that was approved."
    );
    assert!(bring(&mut world, lease, &fetch(0, "curl")).starts_with("started a.example"));
    assert_eq!(
        bring(&mut world, lease, &call(1, "bash", &json!({"command": "ls"}))),
        "started a.example"
    );
}

#[test]
fn a_command_that_cannot_be_confined_needs_a_person() {
    let mut world = World::new(json!({}));
    let lease = world.turn(Mode::Agent);
    let request = world.gate_request(lease, call(0, "bash", &json!({"command": "ls"})));
    assert_eq!(decide(&mut world, Gate { confines: false, ..request }), "Wait");
}
