//! Messages to a step that is under way, and notes for its next try.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use nix::sys::signal::Signal;

use super::*;

const WEEKS: &str = "Also accept weeks";

in_all_protocols! { a_message_reaches_the_next_call_once }

async fn a_message_reaches_the_next_call_once(protocol: Protocol) {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(protocol, move |request| {
        match request.said.iter().filter(|said| matches!(said, Said::Call(_))).count() {
            0 => held.then().call("list_files", "{}"),
            1 => sh("true"),
            _ => done(),
        }
    })
    .await;
    let space = w.space("plan", &[]).await;
    let plan = w.start(&space, "a").await;
    w.model.asked_for("a").await;
    let run = w.run_of(&plan, "a").await;
    assert_eq!(w.steer(&run, WEEKS).await.0, 200);
    gate.open();
    w.settled(&plan).await;
    let told = Vec::from_iter(w.model.requests().iter().map(|request| times_told(request, WEEKS)));
    assert_eq!(told, [0, 1, 1]);
    let events = w.events(&space).await;
    assert_eq!(of_type(&events, "run_steered", "text"), [WEEKS]);
    assert_eq!(of_type(&events, "steer_heard", "number"), [0]);

    let (status, refusal) = w.steer(&run, "Too late").await;
    assert_eq!((status, w.events(&space).await), (409, events));
    assert_has(text(&refusal["detail"]), "has ended");
}

#[tokio::test]
async fn a_step_that_was_about_to_end_goes_back_to_work() {
    let (w, script) = scripted(&[]).await;
    let (repo, gate) = (w.repo("app", &[]).await, Gate::default());
    script.set(
        "a",
        [write("a", "a"), gate.then().say("Done."), write("weeks", "w"), done(), sh("rm a weeks")],
    );
    // The check waits until the test has made a file in the run's home.
    let check =
        "test -e weeks || exit 0; echo > ~/checking; until test -e ~/go; do sleep 0.05; done";
    let plan = w
        .start_nodes(&w.space("plan", &[&repo]).await, json!([step("a", json!({"check": check}))]))
        .await;
    w.is_at_work_on("a", 1).await;
    let run = w.run_of(&plan, "a").await;
    w.steer(&run, WEEKS).await;
    gate.open();
    let checking = in_home(w.dir.path(), "checking").await;
    assert_eq!(w.steer(&run, "Undo it all").await.0, 200);
    std::fs::write(checking.with_file_name("go"), "").unwrap();

    assert_eq!(states(&w.settled(&plan).await), "a:done");
    let last = w.model.last();
    assert_eq!([times_told(&last, WEEKS), times_told(&last, "Undo it all")], [1, 1]);
    assert_eq!(w.list("run.diff", json!({"run_id": run["id"]})).await, [] as [Value; 0]);
}

#[tokio::test]
async fn a_message_outlasts_its_runner_whether_or_not_it_had_been_heard() {
    let (mut w, script) = scripted(&[("NAQSHA_LEASE_SECONDS", "2")]).await;
    let never = || Gate::default().then();
    script.set("a", [never(), never()]);
    let plan = w.start(&w.space("plan", &[]).await, "a").await;
    w.model.asked_for("a").await;
    w.steer(&w.run_of(&plan, "a").await, WEEKS).await;
    for calls in [2, 3] {
        w.add_runner().await;
        w.runners.remove(0).end_with(Signal::SIGKILL).await;
        eventually("the next call", async || w.model.requests().len() == calls).await;
        assert_eq!(times_told(&w.model.last(), WEEKS), 1);
    }
    assert_eq!(states(&w.settled(&plan).await), "a:done");
}

#[tokio::test]
async fn a_retry_gets_its_note_and_what_the_stopped_try_was_told() {
    let (w, script) = scripted(&[]).await;
    script.set("a", [Gate::default().then()]);
    let space = w.space("plan", &[]).await;
    let plan = w.start(&space, "a").await;
    w.model.asked_for("a").await;
    let run = w.run_of(&plan, "a").await;
    w.steer(&run, WEEKS).await;
    for expected in [200, 200, 200, 422] {
        assert_eq!(w.steer(&run, &"x".repeat(8192)).await.0, expected);
    }
    w.ok("run.stop", json!({"run_id": run["id"]})).await;
    let failed = w.settled(&plan).await;
    assert_eq!(node(&failed, "a")["outcome"], "stopped");
    assert_has(text(&failed["reason"]), "a (stopped)");

    let too_long = json!({"plan_id": plan, "key": "a", "note": "x".repeat(8192)});
    assert_eq!(w.expect(422, "ticket.retry", too_long).await["field"], "note");
    w.ok("ticket.retry", json!({"plan_id": plan, "key": "a", "note": "Use the new parser"})).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done");
    let retry = w.model.last();
    assert_eq!([times_told(&retry, WEEKS), times_told(&retry, "Use the new parser")], [1, 1]);

    script.set("Hello", [Gate::default().then()]);
    let turn = json!({"id": w.send(&space, "Hello").await});
    assert_has(text(&w.steer(&turn, WEEKS).await.1["detail"]), "`space.send`");
}

#[tokio::test]
async fn no_compaction_loses_a_message() {
    let (gate, calls) = (Gate::default(), AtomicUsize::new(0));
    let held = gate.clone();
    let window = [("NAQSHA_MODEL_CONTEXT_TOKENS", "24000")];
    let w =
        World::with(&window, Protocol::OpenAi, move |request| match calls.fetch_add(1, SeqCst) {
            _ if request.system.starts_with("You keep the notes") => say("Nothing of note."),
            call @ 0..12 => {
                held.then().call("bash", json!({"command": format!("seq {call} 3000")}))
            }
            _ => done(),
        })
        .await;
    let space = w.space("plan", &[]).await;
    let plan = w.start(&space, "a").await;
    w.model.asked_for("a").await;
    w.steer(&w.run_of(&plan, "a").await, WEEKS).await;
    gate.open();
    assert_has(w.notices(&w.settled(&plan).await).await, "was summarised");
    assert_eq!(times_told(&w.model.last(), WEEKS), 1);
}
