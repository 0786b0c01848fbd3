//! Processes that die or freeze, and a queue that loses what it holds.

use std::time::Duration;

use futures::StreamExt;
use naqsha_protocol::{
    id::ClaimId,
    internal::{
        attempt::{Assignment, Batch, Claim, Ending, Finish, Gate as AtGate, Heartbeat, Record},
        code::Lease,
    },
    problem::Code,
};
use nix::sys::signal::Signal;

use crate::world::*;

in_both_protocols! {
    another_runner_finishes_a_killed_ones_step_with_its_edits,
    a_silent_model_call_is_made_once,
}

const SHORT_LEASE: [(&str, &str); 1] = [("NAQSHA_LEASE_SECONDS", "2")];
const LEASE: Duration = Duration::from_secs(2);

/// A world in which the step `held` waits for the gate, and every other one is done at once.
async fn with_held_step(settings: &[(&str, &str)], protocol: Protocol) -> (World, Gate) {
    let gate = Gate::default();
    let held = gate.clone();
    let script = move |request: &Request| match request.step() {
        Some("held") => held.then().say("Done."),
        _ => done(),
    };
    (World::with(settings, protocol, script).await, gate)
}

async fn another_runner_finishes_a_killed_ones_step_with_its_edits(protocol: Protocol) {
    let mut w = World::with(&SHORT_LEASE, protocol, |request| {
        match (request.step().unwrap(), request.results().len()) {
            ("b", 0) => write("b", "saved")
                .call("bash", json!({"command": "echo lost > b; echo $$ >> ~/pid; sleep 600"})),
            (key, 0) => write(key, key),
            _ => done(),
        }
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b>c").await;
    let shell = process_id_in(w.dir.path()).await;
    w.runners[0].end_with(Signal::SIGKILL).await;
    has_ended(shell).await;
    w.add_runner().await;

    assert_eq!(states(&w.settled(&plan).await), "a:done b:done c:done");
    assert_eq!(
        ["a", "b", "c"].map(|file| repo.show(&format!("naqsha/{plan}"), file)),
        ["a", "saved", "c"]
    );
    assert_eq!(w.model.requests().len(), 6, "no finished model call is made again");
    assert_has(w.model.for_step("b")[1].results()[1].unwrap_err(), "Outcome unknown");
    assert_eq!(w.run_of(&plan, "b").await["attempt"], 2);
    let folders =
        || std::fs::read_dir(w.dir.path()).unwrap().flatten().map(|entry| entry.file_name());
    let of_runners =
        || folders().filter(|name| name.to_string_lossy().starts_with("naqsha-work-")).count();
    assert_eq!(of_runners(), 1, "the new runner has taken the dead one's folder over");
    assert!(in_runs(w.dir.path(), "home/pid").is_empty());
}

async fn a_silent_model_call_is_made_once(protocol: Protocol) {
    let silence = |_: &Request| Answer::new().wait(tokio::time::sleep(3 * LEASE)).say("Done.");
    let mut w = World::with(&SHORT_LEASE, protocol, silence).await;
    w.add_runner().await;
    let run = w.turn(&w.space("agent", &[]).await, "Think hard").await;
    assert_eq!(
        (&run["outcome"], &run["attempt"], w.model.requests().len()),
        (&json!("done"), &json!(1), 1)
    );
}

#[tokio::test]
async fn a_runner_that_thaws_after_its_lease_is_refused() {
    let (late, timely) = (Gate::default(), Gate::default());
    let (thawed, replaced) = (late.clone(), timely.clone());
    let mut w = World::with(&SHORT_LEASE, Protocol::Anthropic, move |request| {
        match request.results().len() {
            0 if replaced.is_open() => write("file", "timely"),
            0 => thawed
                .then()
                .say("Stale words")
                .call("write_file", json!({"path": "file", "content": "stale"})),
            _ => done(),
        }
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("plan", &[&repo]).await;
    let mut stream = w.stream(&space, 0).await;
    let plan = w.start(&space, "a").await;
    w.model.asked_for("a").await;
    w.runners[0].signal(Signal::SIGSTOP);
    timely.open();
    w.add_runner().await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    let events = w.events(&space).await;

    late.open();
    w.runners[0].signal(Signal::SIGCONT);
    eventually("the refusal", async || w.runners[0].get("/metrics").await.1.contains("lease_lost"))
        .await;
    assert_eq!(w.events(&space).await, events);
    w.set_mode(&space, "review").await;
    assert!(
        !json!(stream.until(|frame| frame["mode"] == "review").await).to_string().contains("Stale")
    );
    assert_eq!(repo.show(&format!("naqsha/{plan}"), "file"), "timely");
}

#[tokio::test]
async fn a_turn_that_thaws_after_its_lease_moves_no_branch() {
    let (late, timely) = (Gate::default(), Gate::default());
    let (thawed, replaced) = (late.clone(), timely.clone());
    let script = move |request: &Request| match request.results().len() {
        0 => write("file", "first"),
        1 if replaced.is_open() => write("file", "timely"),
        1 => thawed.then().say("Stale words"),
        _ => done(),
    };
    let mut w = World::with(&SHORT_LEASE, Protocol::Anthropic, script).await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    let (run, branch) = (w.send(&space, "Write").await, format!("naqsha/{space}"));
    w.model.asked(|request| request.results().len() == 1).await;
    w.runners[0].signal(Signal::SIGSTOP);
    timely.open();
    w.add_runner().await;
    let published = w.ended(&run).await["branches"][0]["commit"].take();

    late.open();
    w.runners[0].signal(Signal::SIGCONT);
    let busy = async || w.runners[0].metric(r#"naqsha_runner_slots_busy{pool="default"}"#).await;
    eventually("the stale attempt to end", async || busy().await == Some(0.0)).await;
    assert_eq!(repo.git(&["rev-parse", &branch]).trim(), published);
    assert_eq!(repo.show(&branch, "file"), "timely");
}

/// Plays a runner that claims a run and is never heard from again.
async fn claim_and_vanish(bus: &naqsha_bus::Bus) -> Assignment {
    let (claim, mut taken) = (
        Claim {
            runner: "by-hand".to_owned(),
            release: "test".into(),
            claim_id: ClaimId::generate(),
            pool: Default::default(),
            default_model: None,
            shunned_models: Vec::new(),
        },
        None,
    );
    eventually("a run to be due", async || {
        taken = bus.call(&claim).await.unwrap();
        taken.is_some()
    })
    .await;
    let again = bus.call(&claim).await.unwrap().unwrap();
    assert_eq!(again.lease, taken.unwrap().lease, "a claim that arrives twice takes one run");
    again
}

#[tokio::test]
async fn every_write_of_a_stale_attempt_is_refused_while_a_newer_one_runs() {
    let (mut w, gate) = with_held_step(&SHORT_LEASE, Protocol::OpenAi).await;
    w.runners.pop().unwrap().end_with(Signal::SIGTERM).await;
    let (bus, space) = (w.bus(Service::Runner).await, w.space("plan", &[]).await);
    let plan = w.start(&space, "held").await;
    let lease = claim_and_vanish(&bus).await.lease;
    w.add_runner().await;
    w.model.asked_for("held").await;

    let mut stream = w.stream(&space, 0).await;
    let forged = json!({"seq": 99, "at": "2026-01-01T00:00:00Z", "type": "notice", "run_id": lease.run_id, "text": "Stale"});
    let delta = |Lease { run_id, attempt, .. }, text| json!({"type": "delta", "run_id": run_id, "attempt": attempt, "offset": 0, "text": text});
    for frame in [delta(lease, "Stale"), forged, delta(Lease { attempt: 2, ..lease }, "Live")] {
        bus.broadcast(format!("run.live.{space}"), &frame).await;
    }
    assert!(
        !json!(stream.until(|frame| frame["text"] == "Live").await).to_string().contains("Stale")
    );
    let ending = Ending::bare(naqsha_protocol::api::runs::Outcome::Done, None);
    let refusals = [
        bus.call(&Heartbeat { lease }).await.unwrap_err(),
        bus.call(&Record { lease, batch: Batch::default() }).await.unwrap_err(),
        bus.call(&Finish {
            pool: Default::default(),
            lease,
            batch: Batch::default(),
            ending,
            next: None,
        })
        .await
        .unwrap_err(),
    ];
    assert_eq!(refusals.map(|problem| problem.code), [Code::LeaseLost; 3]);
    gate.open();
    assert_eq!(w.settled(&plan).await["status"], "completed");
}

#[tokio::test]
async fn a_planner_that_is_away_for_longer_than_a_lease_evicts_nobody() {
    for signal in [Signal::SIGKILL, Signal::SIGSTOP] {
        let (mut w, gate) = with_held_step(&SHORT_LEASE, Protocol::OpenAi).await;
        w.add_runner().await;
        let space = w.space("plan", &[]).await;
        let plan = w.start(&space, "a>held>b").await;
        w.model.asked_for("held").await;
        w.planner.signal(signal);
        tokio::time::sleep(2 * LEASE).await;
        if signal == Signal::SIGKILL {
            w.expect(503, "plan.get", json!({"plan_id": plan})).await;
            w.planner = w.serve(Service::Planner).await;
        } else {
            w.planner.signal(Signal::SIGCONT);
        }
        tokio::time::sleep(2 * LEASE).await;
        gate.open();
        assert_eq!(w.settled(&plan).await["status"], "completed");
        assert_eq!(of_type(&w.events(&space).await, "run_started", "attempt"), [1, 1, 1]);
        assert_eq!(w.model.requests().len(), 3);
    }
}

#[tokio::test]
async fn a_crash_at_any_point_before_a_step_starts_gives_its_place_back() {
    let mut w = World::with(&SHORT_LEASE, Protocol::OpenAi, |_| done()).await;
    w.ok("workspace.configure", json!({"max_parallel_steps": 1})).await;
    let bus = w.bus(Service::Runner).await;
    for (claims, acknowledges) in [(false, false), (false, true), (true, false), (true, true)] {
        w.runners.pop().unwrap().end_with(Signal::SIGTERM).await;
        let plan = w.start(&w.space("plan", &[]).await, "a b").await;
        let mut hint = None;
        eventually("a hint", async || {
            hint = Box::pin(bus.puller(&Default::default()).await.unwrap().pull(1).await.unwrap())
                .next()
                .await;
            hint.is_some()
        })
        .await;
        if claims {
            claim_and_vanish(&bus).await;
        }
        if acknowledges {
            hint.unwrap().unwrap().done().await;
        }
        w.add_runner().await;
        assert_eq!(states(&w.settled(&plan).await), "a:done b:done");
    }
    assert_eq!(w.model.requests().len(), 8);
}

#[tokio::test]
async fn five_lost_attempts_fail_a_run_and_a_stop_needs_no_runner() {
    let mut w = World::with(&[("NAQSHA_LEASE_SECONDS", "1")], Protocol::OpenAi, |_| done()).await;
    w.runners.pop().unwrap().end_with(Signal::SIGTERM).await;
    let (bus, space) = (w.bus(Service::Runner).await, w.space("agent", &[]).await);
    let (doomed, stopped) = (w.send(&space, "First").await, w.send(&space, "Second").await);
    for _ in 0..6 {
        claim_and_vanish(&bus).await;
    }
    let run = w.ended(&doomed).await;
    assert_eq!((&run["outcome"], &run["attempt"]), (&json!("lost"), &json!(5)));
    w.ok("run.stop", json!({"run_id": stopped})).await;
    assert_eq!(w.ended(&stopped).await["status"], "stopped");
}

#[tokio::test]
async fn a_plan_finishes_whatever_the_queue_loses() {
    for loss in [
        "STREAM.PURGE.NAQSHA_RUNS",
        "CONSUMER.DELETE.NAQSHA_RUNS.default",
        "STREAM.DELETE.NAQSHA_RUNS",
        "store",
    ] {
        // With one slot, the hints for the other steps are in the queue.
        let (mut w, gate) = with_held_step(&[("NAQSHA_RUNNER_SLOTS", "1")], Protocol::OpenAi).await;
        let plan = w.start(&w.space("plan", &[]).await, "held>z a>z b>z").await;
        w.model.asked_for("held").await;
        if loss == "store" {
            w.nats = None;
            std::fs::remove_dir_all(w.dir.path().join("nats")).unwrap();
            w.nats = Some(naqsha_local::Nats::start(&w.dir).unwrap());
            eventually("a reconnection", async || {
                w.call("workspace.settings", json!({})).await.0 == 200
            })
            .await;
        } else {
            let reply = w
                .bus(Service::Planner)
                .await
                .request(&format!("$JS.API.{loss}"), None, "".into())
                .await;
            assert_has(String::from_utf8_lossy(&reply.unwrap()), "\"success\":true");
        }
        gate.open();
        assert_eq!(w.settled(&plan).await["status"], "completed", "{loss}");
        assert_eq!(w.model.requests().len(), 4, "{loss}");
    }
}

#[tokio::test]
async fn a_runner_that_is_told_to_end_finishes_its_runs_and_takes_no_more() {
    let (mut w, gate) = with_held_step(&[("NAQSHA_DRAIN_SECONDS", "600")], Protocol::OpenAi).await;
    let plan = w.start(&w.space("plan", &[]).await, "held>next").await;
    w.model.asked_for("held").await;
    w.runners[0].signal(Signal::SIGTERM);
    eventually("the drain", async || w.runners[0].get("/readyz").await.0 == 503).await;
    gate.open();
    assert!(patiently("the runner to end", w.runners[0].child.wait()).await.unwrap().success());
    assert_eq!(states(&w.plan(&plan).await), "held:done next:queued");
}

#[tokio::test]
async fn a_turn_that_resumes_after_its_plan_was_approved_does_nothing_more() {
    let mut w = World::with(&SHORT_LEASE, Protocol::OpenAi, |_| done()).await;
    w.runners.pop().unwrap().end_with(Signal::SIGTERM).await;
    let (bus, space) = (w.bus(Service::Runner).await, w.space("plan", &[]).await);
    let run = w.send(&space, "Plan it").await;
    let lease = claim_and_vanish(&bus).await.lease;
    let arguments = json!({"goal": "Goal", "nodes": graph("a")}).to_string();
    let call = json!({"type": "call", "id": "1", "name": "submit_plan", "arguments": arguments});
    let usage = naqsha_protocol::api::runs::Usage::default();
    let entries = json!([
        {"type": "prompt", "run_id": run, "text": "Plan it"},
        {"type": "reply", "blocks": [call], "end": "complete", "usage": usage},
    ]);
    let batch = Batch { entries: serde_json::from_value(entries).unwrap(), ..Batch::default() };
    let call = serde_json::from_value(json!({"number": 0, "call": call})).unwrap();
    bus.call(&AtGate { lease, batch, call, bases: Default::default(), confines: true })
        .await
        .unwrap();
    let plan = id(&w.list("plan.list", json!({})).await[0]);
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;

    w.add_runner().await;
    assert_eq!(w.ended(&run).await["outcome"], "plan_submitted");
    assert!(w.model.requests().iter().all(|request| request.step().is_some()));
}
