//! Random sequences of everything that people, runners and other services can do, in random batches.
//! [`World::batch`] checks the invariants after each.

use std::{collections::BTreeSet, sync::Arc};

use naqsha_protocol::{
    api::{
        approvals::{ApprovalKind, ApprovalState},
        plans::{AmendPlan, ApprovePlan, RejectPlan},
        runs::{DelayCause, Outcome, SteerRun, Usage},
    },
    event::Event,
    internal::{
        attempt::{Batch, Defer, HandBack, Park, Reserve},
        code::Lease,
        memory::{DecisionsRecorded, NodeTry},
    },
    mode::Mode,
    problem::Code,
    transcript::Entry,
};
use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{RngSeed, TestRunner},
};
use serde_json::{Value, json};

use super::world::*;
use crate::lifecycle::{Decided, State, records::*, step_prompt::RECHECK};

const SHAPES: [&str; 4] = ["a", "a>b>c", "a>c b>c", "a>b>d a>c>d e"];
const KEYS: [Option<&str>; 5] = [None, Some("a"), Some("b"), Some("c"), Some("d")];
const MODES: [Mode; 3] = [Mode::Agent, Mode::Plan, Mode::Review];
const OUTCOMES: [Outcome; 8] = {
    use Outcome::*;
    [Done, Done, Done, Done, ModelError, MergeConflict, CheckFailed, Outdated]
};

#[derive(Debug, Clone, Copy)]
enum Act {
    Send,
    SetMode,
    Submit,
    Approve,
    Reject,
    CancelPlan,
    Retry,
    Skip,
    Amend,
    ApproveAmendment,
    RejectAmendment,
    Steer,
    SetCap,
    Claim,
    Finish,
    Spend,
    Reserve,
    Ask,
    Delegate,
    ExitPlanMode,
    Decide,
    Stop,
    HandBack,
    Defer,
    EndPause,
    Expire,
    StaleWrite,
    TogglePause,
    StartPipeline,
    RetryPipeline,
    CancelPipeline,
    RecordDecisions,
}

/// An act, the thing that it is about, one more choice, and whether its batch ends with it.
type Move = (Act, Index, Index, bool);

fn moves() -> impl Strategy<Value = Vec<Move>> {
    use Act::*;
    let common =
        [Claim, Claim, Claim, Finish, Finish, Approve, Submit, Decide, Amend, ApproveAmendment];
    let rare = vec![
        Send,
        SetMode,
        Reject,
        CancelPlan,
        Retry,
        Retry,
        Skip,
        RejectAmendment,
        Steer,
        SetCap,
        Defer,
        EndPause,
        Spend,
        Reserve,
        Ask,
        Ask,
        Delegate,
        ExitPlanMode,
        Stop,
        HandBack,
        Expire,
        StaleWrite,
        TogglePause,
        StartPipeline,
        RetryPipeline,
        CancelPipeline,
        RecordDecisions,
    ];
    let act = prop_oneof![prop::sample::select(common.to_vec()), prop::sample::select(rare)];
    prop::collection::vec((act, any::<Index>(), any::<Index>(), any::<bool>()), 0..200)
}

fn pick<T: Clone>(index: Index, items: impl IntoIterator<Item = T>) -> Option<T> {
    let items = Vec::from_iter(items);
    (!items.is_empty()).then(|| index.get(&items).clone())
}

fn input<Reply>(transition: impl Fn(&mut State) -> Decided<Reply> + 'static) -> Option<Input> {
    Some(Box::new(move |state| transition(state).map(drop)))
}

/// Turns a move into an input, against the state before its batch, so an earlier input of the batch may
/// have made it stale. None if there is nothing for it to act on, or if it has acted by itself.
fn input_for(world: &mut World, (act, subject, choice, _): Move) -> Option<Input> {
    let all = world.all.clone();
    let space = pick(subject, all.spaces.range(..).map(|(id, _)| id))?;
    let in_effect = || all.revisions.values().filter_map(|plan| all.plan(plan.plan_id).ok());
    let plan = || pick(subject, in_effect());
    let amendment = || {
        let waiting = in_effect().filter_map(|plan| all.waiting_amendment(&plan).ok()?);
        pick(subject, waiting.map(|amendment| (amendment.plan_id, amendment.revision)))
    };
    let open_plan = || pick(subject, all.revisions.values().filter(|plan| plan.is_open()).cloned());
    let running = all.runs.values().filter(|run| matches!(run.state(), RunState::Running(_)));
    let lease = pick(subject, running.map(|run| world.lease(run.id)));
    let pipeline = pick(subject, all.facts.pipeline_runs.keys().copied());
    let (number, key) = (all.changes.events.len() as i32, *choice.get(&KEYS));
    let park = |call| {
        Some(Park { lease: lease?, calls: vec![call], tips: Default::default(), confines: true })
    };
    match act {
        Act::Send => input(move |state| state.send(space, PERSON, "Go", &[])),
        Act::SetMode => input(move |state| state.set_mode(space, PERSON, *choice.get(&MODES))),
        Act::Submit => input(submit(space, SHAPES[choice.index(SHAPES.len())])),
        Act::Approve => {
            let (plan, max_cost_usd) = (open_plan()?, *choice.get(&[None, Some(1.5)]));
            let request =
                ApprovePlan { plan_id: plan.plan_id, revision: plan.revision, max_cost_usd };
            input(move |state| state.approve(PERSON, &request, &models()))
        }
        Act::Reject => {
            let plan = open_plan()?;
            let request = RejectPlan {
                plan_id: plan.plan_id,
                revision: plan.revision,
                reason: "No".parse().ok(),
            };
            input(move |state| state.reject(PERSON, &request))
        }
        Act::CancelPlan => {
            plan().and_then(|plan| input(move |state| state.cancel_plan(plan.plan_id)))
        }
        Act::Retry => {
            plan().and_then(|plan| input(move |state| state.retry(plan.plan_id, key, None)))
        }
        Act::Skip => {
            plan().and_then(|plan| input(move |state| state.skip(&skip(plan.plan_id, key))))
        }
        Act::Amend => {
            let plan = pick(subject, in_effect().filter(|plan| plan.can_run()))?;
            let nodes = edited(&plan.nodes, choice.index(usize::MAX >> 16));
            let request =
                AmendPlan { plan_id: plan.plan_id, revision: plan.revision, nodes, reason: None };
            input(move |state| state.amend(Some(PERSON), &request))
        }
        Act::ApproveAmendment => {
            let (plan_id, revision) = amendment()?;
            let request = ApprovePlan { plan_id, revision, max_cost_usd: None };
            input(move |state| state.approve(PERSON, &request, &models()))
        }
        Act::RejectAmendment => {
            let (plan_id, revision) = amendment()?;
            input(move |state| {
                state.reject(PERSON, &RejectPlan { plan_id, revision, reason: None })
            })
        }
        Act::Steer => {
            let run_id = pick(subject, all.runs.values().filter(|run| run.end().is_none()))?.id;
            let request = SteerRun { run_id, text: "Also".parse().ok()? };
            input(move |state| state.steer(PERSON, &request))
        }
        Act::SetCap => {
            let (plan, cap) = (plan()?.plan_id, *choice.get(&[None, Some(0.5), Some(9.0)]));
            input(move |state| state.set_cap(plan, cap, &models()))
        }
        Act::Claim => world.claim().and(None),
        Act::Finish => {
            let request = world.finish_request(lease?, *choice.get(&OUTCOMES), choice.index(3) > 0);
            input(move |state| state.finish(&request, LEASE))
        }
        Act::Spend => {
            let (lease, usage) = (lease?, Usage { input_tokens: 1_000_000, ..Usage::default() });
            let from = all.transcript_length(&world.run(lease.run_id));
            let batch = Batch {
                from,
                entries: vec![Entry::Spent { usage, billing: Default::default() }],
                model: Some(super::world::called_model()),
                ..Batch::default()
            };
            input(move |state| state.record(lease, &batch))
        }
        Act::Reserve => {
            let request = Reserve {
                lease: lease?,
                model: super::world::called_model(),
                input_tokens: 1_000_000,
                output_tokens: 0,
            };
            input(move |state| state.reserve(&request))
        }
        Act::Ask => {
            let request = park(call(number, "bash", &json!({"command": "curl", "network": true})))?;
            input(move |state| state.park(&request))
        }
        Act::Delegate => {
            let task = json!({"agent_id": agent(choice.index(3) as u128), "task": "Help"});
            let request = park(call(number, "delegate_task", &task))?;
            input(move |state| state.park(&request))
        }
        Act::ExitPlanMode => {
            let request = world.gate_request(lease?, call(number, "exit_plan_mode", &json!({})));
            input(move |state| state.gate(&request))
        }
        Act::Decide => {
            let asked = all
                .requests
                .values()
                .filter(|request| request.is_pending() && request.asker != Asker::Plan);
            let (id, decided_by) = (pick(subject, asked)?.id, PERSON);
            let decisions = [
                ApprovalState::Approved { decided_by },
                ApprovalState::Rejected { decided_by, reason: None },
                ApprovalState::Rejected { decided_by, reason: Some("Again".into()) },
                ApprovalState::Expired,
            ];
            input(move |state| state.request_settled(id, choice.get(&decisions)))
        }
        Act::Stop => {
            let id = pick(subject, all.runs.values().filter(|run| run.end().is_none()))?.id;
            input(move |state| state.stop(id))
        }
        Act::HandBack => {
            let request = HandBack { lease: lease?, reason: None };
            input(move |state| state.hand_back(&request))
        }
        Act::Defer => {
            let request = Defer {
                lease: lease?,
                cause: DelayCause::GitHost,
                reason: "its host is away".into(),
            };
            input(move |state| state.defer(&request))
        }
        Act::EndPause => {
            let delayed = pick(subject, all.runs.values().filter(|run| run.retry_at().is_some()))?;
            Arc::make_mut(&mut world.all.facts).now = all.now().max(delayed.retry_at()?);
            let id = delayed.id;
            input(move |state| state.end_pause(id))
        }
        Act::Expire => {
            Arc::make_mut(&mut world.all.facts).now += LEASE;
            lease.and_then(|lease| input(move |state| state.expire_lease(lease.run_id)))
        }
        Act::StaleWrite => {
            let stale = Lease { attempt: lease?.attempt - 1, ..lease? };
            let request = world.finish_request(stale, Outcome::Done, false);
            assert_eq!(
                world.attempt(move |state| state.finish(&request, LEASE)).unwrap_err().code,
                Code::LeaseLost
            );
            None
        }
        Act::TogglePause => {
            set_paused(world, choice.index(4) == 0);
            None
        }
        Act::StartPipeline => {
            world.start_pipeline(&one_node_of_each_kind(&space.to_string()));
            None
        }
        Act::RetryPipeline => {
            pipeline.and_then(|id| input(move |state| state.retry_pipeline(id, None)))
        }
        Act::CancelPipeline => {
            pipeline.and_then(|id| input(move |state| state.cancel_pipeline(id)))
        }
        Act::RecordDecisions => {
            let (key, node) =
                pick(subject, all.nodes.range(..).filter(|(_, node)| is_meeting(node)))?;
            let answer = recorded(&all, key, node, choice.index(2) == 0);
            input(move |state| state.decisions_recorded(&answer))
        }
    }
}

/// Makes one to three edits to some steps, as the digits of `dice` say. The result need not be valid.
fn edited(nodes: &Value, mut dice: usize) -> Value {
    let mut nodes = nodes.as_array().unwrap().clone();
    let mut roll = |sides: usize| {
        let side = dice % sides;
        dice /= sides;
        side
    };
    for _ in 0..=roll(3) {
        let (at, other) = (roll(nodes.len()), nodes[roll(nodes.len())]["key"].clone());
        match roll(8) {
            0 | 1 => nodes[at]["check"] = json!(roll(3).to_string()),
            2 => nodes[at]["title"] = json!(roll(3).to_string()),
            3 => nodes[at]["review"] = json!(nodes[at]["review"] != true),
            4 => nodes[at]["dependsOn"] = json!(Vec::from_iter((roll(2) == 0).then_some(other))),
            5 if nodes.len() > 1 => {
                let gone = nodes.remove(at)["key"].clone();
                let lists = nodes.iter_mut().filter_map(|node| node["dependsOn"].as_array_mut());
                lists.for_each(|list| list.retain(|key| *key != gone));
            }
            side => {
                let (key, review) = (["a", "b", "x", "y", "z"][roll(5)], roll(2) == 0);
                let before = Vec::from_iter((side == 6).then_some(other));
                if side == 7 {
                    nodes[at]["dependsOn"].as_array_mut().unwrap().push(json!(key));
                }
                nodes.push(json!({
                    "key": key, "title": key, "description": key, "dependsOn": before,
                    "review": review, "check": "0",
                }));
            }
        }
    }
    nodes.into()
}

fn is_meeting(node: &Node) -> bool {
    node.template.key == "meeting" && node.tries > 0
}

fn recorded(all: &State, key: NodeKey, node: &Node, is_accepted: bool) -> DecisionsRecorded {
    let (workspace_id, pipeline_run_id) = (all.workspace_id, key.pipeline_run);
    let node =
        NodeTry { workspace_id, pipeline_run_id, position: key.position, number: node.tries };
    DecisionsRecorded { node, fact_ids: is_accepted.then(Vec::new).ok_or_else(|| "No".into()) }
}

fn set_paused(world: &mut World, paused: bool) {
    Arc::make_mut(&mut world.all.facts).settings.paused = paused;
    world.apply(State::reschedule);
}

/// One of them posts to a space that people use.
fn one_node_of_each_kind(space: &str) -> [Value; 4] {
    [
        json!({"key": "space", "type": "messaging.createSpace", "config": {"agentId": "agent0"}}),
        json!({"key": "ask", "type": "promptAgent", "dependsOn": ["space"],
            "config": {"agentId": "agent1", "prompt": "Go", "spaceId": space}}),
        json!({"key": "team", "type": "team.dispatch",
            "config": {"teamId": "crew", "prompt": "Go", "dispatchMode": "allParallel"}}),
        json!({"key": "meeting", "type": "meeting.addDecisions", "dependsOn": ["team"],
            "config": {"meetingId": "m", "title": "T", "decisions": ["Ship"]}}),
    ]
}

/// Lets everything that is left succeed, as people and runners would in the end.
fn drain(world: &mut World) {
    set_paused(world, false);
    for _ in 0..1000 {
        let all = world.all.clone();
        let running = all.runs.values().find(|run| matches!(run.state(), RunState::Running(_)));
        let asked = all.requests.values().find(|request| {
            request.is_pending()
                && (request.asker.call().is_some() || matches!(request.asker, Asker::Review(_)))
        });
        let meeting = all
            .nodes
            .range(..)
            .find(|(_, node)| is_meeting(node) && node.output.is_null() && node.error.is_none());
        if let Some(lease) = running.map(|run| world.lease(run.id)).or_else(|| world.claim()) {
            world.finish(lease, Outcome::Done);
        } else if let Some(id) = asked.map(|request| request.id) {
            world.apply(move |state| state.request_settled(id, &ApprovalState::Expired));
        } else if let Some(answer) = meeting.map(|(key, node)| recorded(&all, key, node, true)) {
            world.apply(move |state| state.decisions_recorded(&answer));
        } else if let Some((id, until)) =
            all.runs.values().find_map(|run| Some((run.id, run.retry_at()?)))
        {
            Arc::make_mut(&mut world.all.facts).now = all.now().max(until);
            world.apply(move |state| state.end_pause(id));
        } else if all.runs.values().any(|run| run.paused_at().is_some()) {
            world.apply(|state| state.resume_paused(None));
        } else {
            return;
        }
    }
    panic!("the work did not come to an end")
}

#[test]
fn no_sequence_of_inputs_reaches_an_illegal_state_and_all_work_can_end() {
    let config = ProptestConfig {
        cases: 800,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let reached = std::cell::RefCell::new(BTreeSet::new());
    let result = TestRunner::new(config).run(
        &(1..6, 1..4, any::<bool>(), moves()),
        |(most, most_for_one, carries_over, moves)| {
            let mut world = World::new(
                json!({"max_parallel_steps": most, "max_parallel_steps_per_plan": most_for_one}),
            );
            world.space(Mode::Plan, true);
            world.space(Mode::Agent, false);
            world.carries_over = carries_over;
            let mut batch = Vec::new();
            for one in moves {
                batch.extend(input_for(&mut world, one));
                if one.3 {
                    for refusal in
                        world.batch(&std::mem::take(&mut batch)).into_iter().filter_map(Result::err)
                    {
                        let is_unknown_step = refusal.detail.contains("step");
                        prop_assert!(refusal.code != Code::Internal, "{refusal}");
                        prop_assert!(
                            refusal.code != Code::NotFound || is_unknown_step,
                            "{refusal}"
                        );
                    }
                }
            }
            drain(&mut world);
            prop_assert!(world.all.runs.values().all(|run| run.end().is_some()));
            prop_assert!(world.all.orchestrations.values().all(|one| one.ended_at.is_some()));
            reached
                .borrow_mut()
                .extend(world.all.changes.events.iter().filter_map(|(_, event)| milestone(event)));
            Ok(())
        },
    );
    result.unwrap();

    // The sequences prove something only if they get this far.
    let reached = reached.into_inner();
    let wanted = "plan:paused plan:failed plan:completed plan:cancelled step:skipped step:blocked step:waiting \
        step:cancelled run:repair run:merge run:delegate ended:stopped ended:missing_deliverable \
        amended:running amended:paused amended:failed review:approved review:rejected review:withdrawn \
        rechecked heard evidence";
    assert_eq!(
        wanted.split_whitespace().find(|name| !reached.contains(*name)),
        None,
        "{reached:?}"
    );
}

fn milestone(event: &Event) -> Option<String> {
    match event {
        Event::PlanChanged { status, amendment: Some(_), .. } => Some(format!("amended:{status}")),
        Event::ApprovalSettled { kind: ApprovalKind::StepReview, state, .. } => {
            Some(format!("review:{}", state.status()))
        }
        Event::StepAsked { text, .. } if text == RECHECK => Some("rechecked".into()),
        Event::SteerHeard { .. } => Some("heard".into()),
        Event::EvidenceChanged { .. } => Some("evidence".into()),
        Event::PlanChanged { status, .. } => Some(format!("plan:{status}")),
        Event::StepChanged { state, .. } => Some(format!("step:{state}")),
        Event::RunStarted { kind, .. } => Some(format!("run:{kind}")),
        Event::RunFinished { outcome, .. } => Some(format!("ended:{outcome}")),
        _ => None,
    }
}
