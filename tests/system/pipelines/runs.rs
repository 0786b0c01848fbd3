//! Runs that fail, wait, are cancelled, and outlive their processes.

use nix::sys::signal::Signal;

use super::*;

fn chain() -> Value {
    json!([
        open(json!({})),
        prompt("a", "space", "One"),
        prompt("b", "a", "Held"),
        prompt("c", "b", "Three")
    ])
}

async fn with_held_prompt() -> (World, Gate) {
    let gate = Gate::default();
    let held = gate.clone();
    let script = move |request: &Request| {
        if request.prompt() == "Held" { held.then().say("Late") } else { echo(request) }
    };
    (World::with(&[("NAQSHA_LEASE_SECONDS", "2")], Protocol::OpenAi, script).await, gate)
}

#[tokio::test]
async fn a_run_goes_on_after_everything_is_killed() {
    let (mut w, gate) = with_held_prompt().await;
    let run = w.launch(chain(), json!({})).await;
    w.model.asked(|request| request.prompt() == "Held").await;
    w.planner.end_with(Signal::SIGKILL).await;
    w.runners[0].end_with(Signal::SIGKILL).await;
    w.gateway.end_with(Signal::SIGKILL).await;
    gate.open();
    (w.planner, w.gateway) = (w.serve(Service::Planner).await, w.serve(Service::Gateway).await);
    w.api.url = w.gateway.url.clone();
    w.add_runner().await;

    assert_eq!(states(&w.outcome(&run).await), "space:done a:done b:done c:done");
    let spaces = w.list("space.list", json!({})).await;
    assert_eq!(spaces.len(), 1);
    assert_eq!(
        of_type(&w.events(&id(&spaces[0])).await, "user_message", "text"),
        ["One", "Held", "Three"]
    );
    assert_eq!(
        Vec::from_iter(w.model.requests().iter().map(Request::prompt)),
        ["One", "Held", "Held", "Three"]
    );
}

#[tokio::test]
async fn a_failure_blocks_its_descendants_and_a_retry_uses_the_same_space() {
    let mended = Gate::default();
    let is_mended = mended.clone();
    let script = move |request: &Request| match request.prompt() {
        "Held" if !is_mended.is_open() => Answer::refusal(401, &[]),
        _ => echo(request),
    };
    let w = World::new(Protocol::OpenAi, script).await;
    let run = w.launch(chain(), json!({})).await;
    let failed = w.outcome(&run).await;
    assert_eq!(
        (states(&failed).as_str(), &failed["status"]),
        ("space:done a:done b:failed c:blocked", &json!("failed"))
    );
    assert_has(text(&failed["nodes"][2]["error"]), "401");

    mended.open();
    w.expect(409, "pipeline_run.retry", json!({"pipeline_run_id": run, "key": "space"})).await;
    w.ok("pipeline_run.retry", json!({"pipeline_run_id": run})).await;
    let retried = w.outcome(&run).await;
    assert_eq!(retried["status"], "completed");
    assert_eq!(retried["outputs"]["c"]["space_id"], failed["outputs"]["space"]["space_id"]);
    assert_eq!((w.list("space.list", json!({})).await.len(), w.model.requests().len()), (1, 4));
    w.expect(409, "pipeline_run.cancel", json!({"pipeline_run_id": run})).await;
}

#[tokio::test]
async fn a_cancel_stops_its_agent_and_frees_its_place() {
    let (w, _gate) = with_held_prompt().await;
    w.configure(json!({"max_parallel_steps": 1})).await;
    let run = w.launch(chain(), json!({})).await;
    w.model.asked(|request| request.prompt() == "Held").await;
    // One scheduler serves both, so the plan waits for the pipeline's place.
    let plan = w.start(&w.space("plan", &[]).await, "x").await;
    assert_ne!(states(&w.plan(&plan).await), "x:running");
    assert!(w.model.for_step("x").is_empty());

    let cancelled = w.ok("pipeline_run.cancel", json!({"pipeline_run_id": run})).await;
    assert_eq!(states(&cancelled), "space:done a:done b:cancelled c:cancelled");
    assert_eq!(
        w.ended(&text(&cancelled["nodes"][2]["runs"][0]["run_id"])).await["status"],
        "stopped"
    );
    assert_eq!(w.settled(&plan).await["status"], "completed");
    assert_eq!(w.outcome(&run).await["status"], "cancelled");
    w.expect(409, "pipeline_run.retry", json!({"pipeline_run_id": run})).await;
}

#[tokio::test]
async fn a_node_that_waits_for_a_person_holds_no_place() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    w.configure(json!({"max_parallel_steps": 1})).await;
    let nodes = json!([open(json!({})), prompt("a", "space", "{{input.calls}}")]);
    let run = w.launch(nodes, json!({"calls": [ask(&["Which?"])]})).await;
    w.watch(&run, |run| states(run) == "space:done a:waiting").await;
    assert_eq!(
        w.settled(&w.start(&w.space("plan", &[]).await, "x").await).await["status"],
        "completed"
    );
    w.reply_to(&w.pending().await[0], json!([{"text": "That one"}])).await;
    assert_eq!(w.outcome(&run).await["status"], "completed");
    assert_has(w.told()[0].as_ref().unwrap(), "That one");
}
