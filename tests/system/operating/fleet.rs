//! Seeing and steering runners, and the operator's ceilings.

use nix::sys::signal::Signal;

use crate::world::*;

async fn server(w: &World, operation: &str, body: Value) -> Value {
    let (status, reply) = w.on_server(operation, body).await;
    assert_eq!(status, 200, "{operation}: {reply}");
    reply
}

async fn runners(w: &World, count: usize) -> Vec<Value> {
    let list =
        async || server(w, "runner.list", json!({})).await["items"].as_array().unwrap().clone();
    eventually("the runners", async || list().await.len() == count).await;
    list().await
}

async fn cause(w: &World, run: &str) -> Value {
    w.run(run).await["waiting"]["cause"].take()
}

/// Its model answers "Hold" only once the gate is open.
async fn gated(settings: &[(&str, &str)]) -> (World, Gate) {
    let gate = Gate::default();
    let held = gate.clone();
    let answer = move |request: &Request| match request.prompt() {
        "Hold" => held.then().say("Done."),
        _ => obedient(request),
    };
    (World::with(settings, Protocol::OpenAi, answer).await, gate)
}

async fn held_run(w: &World) -> String {
    let run = w.send(&w.space("agent", &[]).await, "Hold").await;
    w.model.asked(|request| request.prompt() == "Hold").await;
    run
}

#[tokio::test]
async fn a_cordoned_runner_keeps_its_run_and_a_drained_one_hands_it_over() {
    let (mut w, gate) = gated(&[]).await;
    let run = held_run(&w).await;
    let first = runners(&w, 1).await.remove(0);
    assert_eq!((&first["run_ids"], &first["slots"]), (&json!([run]), &json!(8)));
    assert_eq!(
        (&first["pool"], &first["sandbox"]["form"]),
        (&json!("default"), &json!("namespaces"))
    );
    assert_eq!(w.run(&run).await["runner"], first["name"]);

    let named = json!({"name": first["name"]});
    assert_eq!(server(&w, "runner.cordon", named.clone()).await["state"], "cordoned");
    let next = w.send(&w.space("agent", &[]).await, "Hello").await;
    let waiting = w.run(&next).await["waiting"].take();
    assert_eq!(waiting["cause"], "no_runner");
    assert_has(text(&waiting["reason"]), "it is cordoned");
    w.add_runner().await;
    assert_ne!(w.ended(&next).await["runner"], first["name"]);
    let held = server(&w, "server.runs", json!({"runner": first["name"]})).await["items"].take();
    assert_eq!((&held[0]["id"], &held[0]["attempt"]), (&json!(run), &json!(1)));

    server(&w, "runner.drain", named.clone()).await;
    let events = w
        .stream(&text(&held[0]["space_id"]), 0)
        .await
        .until(|it| it["type"] == "run_requeued")
        .await;
    assert_has(text(&events.last().unwrap()["reason"]), "drained");
    gate.open();
    assert_ne!(w.ended(&run).await["runner"], first["name"]);

    w.runners.remove(1).end_with(Signal::SIGTERM).await;
    runners(&w, 1).await;
    server(&w, "runner.uncordon", named).await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["runner"], first["name"]);
    assert_eq!(w.on_server("runner.cordon", json!({"name": "nobody"})).await.0, 404);
}

#[tokio::test]
async fn a_plan_says_why_its_ready_steps_have_not_started() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::OpenAi, move |_| held.then().say("Done.")).await;
    w.ok("workspace.configure", json!({"max_parallel_steps_per_plan": 1})).await;
    let plan = w.start(&w.space("plan", &[]).await, "a b").await;
    w.model.asked_for("a").await;
    let (got, now) = (w.plan(&plan).await, chrono::Utc::now());
    let time = |value: &Value| text(value).parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    assert_eq!(got["waiting"]["cause"], "step_limit");
    let made = time(&got["revised_at"]) - chrono::TimeDelta::milliseconds(1);
    assert!((made..=now).contains(&time(&got["waiting"]["since"])), "{got}");

    w.ok("workspace.configure", json!({"paused": true})).await;
    assert_eq!(w.plan(&plan).await["waiting"]["cause"], "workspace_paused");
    w.ok("workspace.configure", json!({"paused": false})).await;
    gate.open();
    assert_eq!(w.settled(&plan).await["waiting"], Value::Null);
}

#[tokio::test]
async fn a_killed_runner_loses_its_run_before_its_lease_ends() {
    let (mut w, gate) = gated(&[]).await;
    let run = held_run(&w).await;
    w.add_runner().await;
    w.runners[0].end_with(Signal::SIGKILL).await;
    gate.open();
    // The lease is kept late, and never runs out.
    let keep_late = "UPDATE planner.runs SET lease_until = now() + interval '4.9 s' WHERE attempt = 1 AND state = 'running'";
    eventually("the run to move", async || {
        w.sql(keep_late).await;
        tokio::time::sleep(std::time::Duration::from_millis(700)).await;
        w.run(&run).await["attempt"] == 2
    })
    .await;
    assert_eq!(w.ended(&run).await["status"], "completed");
}

#[tokio::test]
async fn whatever_waits_says_why_and_a_paused_server_loses_nothing() {
    let (w, gate) = gated(&[("NAQSHA_RUNNER_SLOTS", "1")]).await;
    let (asking, _) = w.send_and_wait(&w.space("agent", &[]).await, json!([ask(&["Why?"])])).await;
    let run = held_run(&w).await;
    let space = text(&w.run(&run).await["space_id"]);
    let (behind, other) =
        (w.send(&space, "Hello").await, w.send(&w.space("agent", &[]).await, "Hello").await);
    let listed = server(&w, "server.runs", json!({})).await["items"].take();
    let causes =
        Vec::from_iter(listed.as_array().unwrap().iter().map(|it| it["waiting"]["cause"].clone()));
    assert_eq!(json!(causes), json!(["person", null, "earlier_turn", "free_slot"]));
    assert_eq!(listed[0]["id"], asking);
    assert_eq!(
        w.list("run.active", json!({"space_id": space})).await[1]["waiting"],
        listed[2]["waiting"]
    );

    assert!(server(&w, "server.pause", json!({"paused": true})).await["paused_since"].is_string());
    eventually("the run to come back", async || cause(&w, &run).await == "server_paused").await;
    gate.open();
    let (code, printed, _) = self::run(&["server", "runs"], to_gateway(&w), "").await;
    assert_eq!((code, printed.matches("the server is paused").count()), (0, 2), "{printed}");
    assert_eq!(self::run(&["server", "resume"], to_gateway(&w), "").await.0, 0);
    for run in [run, behind, other] {
        assert_eq!(w.ended(&run).await["status"], "completed");
    }
}

#[tokio::test]
async fn a_workspaces_admin_cannot_lift_the_operators_ceilings() {
    let w = World::plain().await;
    let (admin, model) = (
        w.member("admin", &ALL_SCOPES).await,
        text(&server(&w, "server.diagnostics", json!({})).await["default_model"]),
    );
    let prices = |dollars: f64| json!({"prices": {&model: {"input": dollars, "output": dollars}}});
    w.configure(prices(1.0)).await;
    let quota = json!({"workspace_id": w.workspace, "max_parallel_steps": 2, "max_monthly_cost_usd": 10, "paused": true});
    server(&w, "server.set_quota", quota).await;
    let settings = admin.ok("workspace.settings", json!({})).await;
    assert_eq!(
        (&settings["max_parallel_steps"], &settings["max_monthly_cost_usd"]),
        (&json!(2), &json!(10.0))
    );

    for change in [
        json!({"max_parallel_steps": 3}),
        json!({"max_monthly_cost_usd": 10.5}),
        json!({"max_monthly_cost_usd": null}),
        json!({"paused": false}),
        prices(0.0),
    ] {
        let refusal = admin.expect(422, "workspace.configure", change.clone()).await;
        assert!(change.get(text(&refusal["field"])).is_some(), "{refusal}");
        assert_has(text(&refusal["detail"]), "operator");
    }
    admin
        .configure(json!({"max_parallel_steps": 1, "max_monthly_cost_usd": 5, "paused": true}))
        .await;
    admin.configure(json!({"paused": false})).await;
    let turn = w.send(&w.space("agent", &[]).await, "Hello").await;
    assert_eq!(cause(&w, &turn).await, "operator_paused");

    let lift = ["server", "quota", &w.workspace, "--paused=false", "--max-parallel-steps="];
    let (code, printed, _) = run(&lift, to_gateway(&w), "").await;
    assert_eq!(
        (code, &*printed),
        (0, "Parallel steps: no ceiling\nMonthly cost:   $10.00\nPaused:         false\n")
    );
    assert_eq!(w.ended(&turn).await["status"], "completed");
    admin.configure(json!({"max_parallel_steps": 100})).await;
    let unknown = naqsha_protocol::id::WorkspaceId::generate();
    assert_eq!(w.on_server("server.set_quota", json!({"workspace_id": unknown})).await.0, 404);
}

#[tokio::test]
async fn a_save_that_was_made_on_older_settings_erases_nothing() {
    let w = World::plain().await;
    let version = w.ok("workspace.settings", json!({})).await["version"].take();
    let rules = |command: &str| json!([{"command": command, "verdict": "deny"}]);
    w.configure(json!({"version": version, "guardrails": rules("git push")})).await;
    w.expect(409, "workspace.configure", json!({"version": version, "guardrails": rules("rm")}))
        .await;
    assert_eq!(w.ok("workspace.settings", json!({})).await["guardrails"], rules("git push"));
}
