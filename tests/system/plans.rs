//! Submitting, revising and deciding plans.

use crate::world::*;

in_both_protocols! {
    violations_go_back_to_the_agent_and_one_accepted_call_ends_the_run,
    prose_is_not_a_deliverable,
    a_run_whose_every_call_was_refused_says_why,
    nodes_may_arrive_as_a_string,
    the_reason_for_a_rejection_reaches_the_agent,
    a_dispatch_keeps_its_log_and_its_plan_in_a_hidden_space,
}

const NO_PLAN: &str = "Ended without submitting a plan (no submit_plan call).";

fn submit(nodes: Value) -> Answer {
    Answer::new().call("submit_plan", json!({"goal": "The goal", "nodes": nodes}))
}

fn broken_nodes() -> Value {
    let mut nodes = graph("a>b>c>a d>d e f g");
    nodes[4]["dependsOn"] = json!(["nowhere"]);
    nodes[5]["depends_on"] = json!(["a"]);
    nodes[5]["title"] = json!(" ");
    nodes[6]["key"] = json!("e");
    nodes
}

const BROKEN: [&str; 6] = [
    "unknown_field",
    "blank_field",
    "duplicate_key",
    "self_dependency",
    "dangling_dependency",
    "cycle",
];

async fn violations_go_back_to_the_agent_and_one_accepted_call_ends_the_run(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.results().len() {
        0 => submit(broken_nodes()),
        _ => {
            submit(graph("a>b")).call("submit_plan", json!({"goal": "Again", "nodes": graph("z")}))
        }
    })
    .await;
    let space = w.space("plan", &[]).await;
    let run = w.turn(&space, "Plan it").await;
    assert_eq!((&run["status"], &run["outcome"]), (&json!("completed"), &json!("plan_submitted")));

    let requests = w.model.requests();
    assert_eq!(requests.len(), 2);
    let refusal = requests[1].results()[0].unwrap_err();
    BROKEN.iter().chain(&["a -> c -> b -> a"]).for_each(|part| assert_has(refusal, part));
    let plans = w.list("plan.list", json!({"space_id": space})).await;
    assert_eq!(
        (plans.len(), &plans[0]["id"], &plans[0]["revision"]),
        (1, &run["plan_id"], &json!(1))
    );
    assert_eq!(states(&plans[0]), "a:pending b:pending");
    assert_eq!(of_type(&w.events(&space).await, "plan_changed", "status"), ["proposed"]);
}

#[tokio::test]
async fn a_person_gets_every_violation_at_once_and_nothing_is_stored() {
    let w = World::plain().await;
    let space = w.space("plan", &[]).await;
    let request = |nodes| json!({"space_id": space, "goal": "The goal", "nodes": nodes});
    let violations =
        w.expect(422, "plan.submit", request(broken_nodes())).await["violations"].take();
    assert_eq!(Vec::from_iter(violations.as_array().unwrap().iter().map(|v| &v["code"])), BROKEN);
    assert_eq!(violations[4]["keys"], json!(["e", "nowhere"]));
    assert_eq!(violations[5]["path"], json!(["a", "c", "b", "a"]));

    let many = Vec::from_iter(
        (0..1001).map(|n| json!({"key": n.to_string(), "title": "t", "description": "d"})),
    );
    assert_has(
        text(&w.expect(422, "plan.submit", request(json!(many))).await["detail"]),
        "limit is 1000",
    );
    assert!(w.list("plan.list", json!({})).await.is_empty() && w.events(&space).await.is_empty());
    assert_eq!(w.ok("plan.submit", request(json!(many[..1000]))).await["progress"]["total"], 1000);
}

async fn prose_is_not_a_deliverable(protocol: Protocol) {
    let w = World::new(protocol, |_| Answer::new().say("First do this, then that.")).await;
    let space = w.space("plan", &[]).await;
    let run = w.turn(&space, "Plan it").await;
    assert_eq!(
        (&run["status"], &run["outcome"]),
        (&json!("completed"), &json!("missing_deliverable"))
    );
    assert_eq!(of_type(&w.events(&space).await, "notice", "text"), [NO_PLAN]);
    assert_eq!(w.model.requests().len(), 2);
    assert_has(w.model.last().prompt(), "Call `submit_plan` now");
}

async fn a_run_whose_every_call_was_refused_says_why(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.said.len() {
        1 => submit(graph("a>a")),
        _ => done(),
    })
    .await;
    let space = w.space("plan", &[]).await;
    assert_eq!(w.turn(&space, "Plan it").await["outcome"], "missing_deliverable");
    let expected = format!("{NO_PLAN}\nIts last try was refused: `a` depends on itself");
    assert_eq!(of_type(&w.events(&space).await, "notice", "text"), [expected]);
}

#[tokio::test]
async fn a_run_that_left_plan_mode_or_was_stopped_or_failed_owes_no_plan() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::Anthropic, move |request| match request.prompt() {
        "leave" => held.then().say("Done."),
        "stop" => Gate::default().then(),
        _ => Answer::refusal(400, &[]),
    })
    .await;
    for (prompt, status, outcome) in [
        ("leave", "completed", "done"),
        ("stop", "stopped", "stopped"),
        ("fail", "failed", "model_error"),
    ] {
        let space = w.space("plan", &[]).await;
        let run = w.send(&space, prompt).await;
        w.model.asked(|request| request.prompt() == prompt).await;
        match prompt {
            "leave" => w.set_mode(&space, "agent").await,
            "stop" => drop(w.ok("run.stop", json!({"run_id": run})).await),
            _ => {}
        }
        gate.open();
        let run = w.ended(&run).await;
        assert_eq!((&run["status"], &run["outcome"]), (&json!(status), &json!(outcome)));
        assert!(of_type(&w.events(&space).await, "notice", "text").is_empty());
    }
}

async fn nodes_may_arrive_as_a_string(protocol: Protocol) {
    let nodes = json!([{"key": "a", "title": "[1]", "description": "{\"x\": 1}"}]);
    let w = World::new(protocol, move |_| submit(nodes.to_string().into())).await;
    let run = w.turn(&w.space("plan", &[]).await, "Plan it").await;
    let node = &w.plan(&text(&run["plan_id"])).await["nodes"][0];
    assert_eq!((&node["title"], &node["description"]), (&json!("[1]"), &json!("{\"x\": 1}")));
}

#[tokio::test]
async fn an_approval_names_its_revision_and_a_draft_cannot_be_approved() {
    let w = World::plain().await;
    let space = w.space("plan", &[]).await;
    let plan = w.submit(&space, graph("a")).await;
    assert_eq!(w.submit(&space, graph("a>b")).await, plan);
    let at = |revision: u32| json!({"plan_id": plan, "revision": revision});
    for operation in ["plan.approve", "plan.reject", "plan.revise"] {
        assert_eq!(w.expect(409, operation, at(1)).await["code"], "stale_revision");
    }

    let mut misspelt = graph("a b");
    misspelt[1]["depends_on"] = json!(["a"]);
    let draft =
        w.ok("plan.revise", json!({"plan_id": plan, "revision": 2, "nodes": misspelt})).await;
    assert_eq!((&draft["status"], &draft["revision"]), (&json!("draft"), &json!(3)));
    // An edit of the goal alone does not launder the nodes.
    w.ok("plan.revise", json!({"plan_id": plan, "revision": 3, "goal": "Another goal"})).await;
    assert_eq!(
        w.expect(422, "plan.approve", at(4)).await["violations"][0]["code"],
        "unknown_field"
    );
    assert!(of_type(&w.events(&space).await, "step_asked", "key").is_empty());

    w.ok("plan.revise", json!({"plan_id": plan, "revision": 4, "nodes": graph("a>b>c")})).await;
    w.ok("plan.approve", at(5)).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:done c:done");
    assert_eq!(states(&w.ok("plan.get", at(1)).await), "a:pending");
    assert_eq!(w.expect(409, "plan.revise", at(5)).await["code"], "wrong_state");
    w.expect(404, "plan.get", at(6)).await;
}

#[tokio::test]
async fn ten_approvals_at_once_run_the_plan_once() {
    let w = World::plain().await;
    let plan = w.submit(&w.space("plan", &[]).await, graph("a b")).await;
    let approvals =
        (0..10).map(|_| w.call("plan.approve", json!({"plan_id": plan, "revision": 1})));
    let mut statuses =
        Vec::from_iter(futures::future::join_all(approvals).await.into_iter().map(|(s, _)| s));
    statuses.sort();
    assert_eq!(statuses, [&[200], &[409; 9][..]].concat());
    assert_eq!(w.settled(&plan).await["status"], "completed");
    assert_eq!(w.model.requests().len(), 2);
}

#[tokio::test]
async fn approvals_that_come_together_keep_their_own_reply_trace_and_audit_entry() {
    let w = World::plain().await;
    let mut plans = Vec::new();
    for _ in 0..12 {
        plans.push(w.submit(&w.space("plan", &[]).await, graph("a")).await);
    }
    let trace = |n: usize| format!("{:032x}", n + 1);
    let approve = |n: usize, revision: i32| {
        let request = w
            .post("plan.approve")
            .header("traceparent", format!("00-{}-b7ad6b7169203331-01", trace(n)))
            .header("Idempotency-Key", format!("{n} {revision}"));
        Api::answer(request.json(&json!({"plan_id": plans[n], "revision": revision})))
    };
    let together = async |all: &[(usize, i32)]| {
        futures::future::join_all(all.iter().map(|(n, revision)| approve(*n, *revision))).await
    };
    let first = together(&[(0, 1), (1, 1), (2, 1), (3, 1), (4, 1), (5, 1)]).await;
    let mixed = together(&[(6, 1), (0, 1), (7, 1), (8, 1), (1, 1)]).await;
    assert_eq!([&mixed[1], &mixed[4]], [&first[0], &first[1]]);
    let spoilt = together(&[(9, 1), (10, 7), (11, 1), (10, 1), (11, 1)]).await;
    assert_eq!(Vec::from_iter(spoilt.iter().map(|it| it.0)), [200, 409, 200, 200, 200]);
    assert_eq!(spoilt[2], spoilt[4]);

    let replies =
        first.iter().chain([&mixed[0], &mixed[2], &mixed[3], &spoilt[0], &spoilt[3], &spoilt[2]]);
    assert_eq!(Vec::from_iter(replies.map(|it| id(&it.1))), plans);
    for plan in &plans {
        assert_eq!(w.settled(plan).await["status"], "completed");
    }
    let mut traced = Vec::from_iter(
        w.model
            .requests()
            .iter()
            .map(|it| it.headers["traceparent"].to_str().unwrap()[3..35].to_owned()),
    );
    traced.sort();
    assert_eq!(traced, Vec::from_iter((0..12).map(trace)));
    eventually("one audit entry for each, in its trace", async || {
        let entries = w.list("audit.list", json!({"operation": "plan.approve"})).await;
        let is_of = |n: usize, it: &Value| {
            it["details"]["plan_id"] == plans[n] && it["trace_id"] == trace(n)
        };
        entries.len() == 12 && (0..12).all(|n| entries.iter().any(|it| is_of(n, it)))
    })
    .await;
}

async fn the_reason_for_a_rejection_reaches_the_agent(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.prompt().ends_with("Add a test step") {
        true => submit(graph("a>test")),
        false => submit(graph("a")),
    })
    .await;
    let space = w.space("plan", &[]).await;
    let plan = w.turn(&space, "Plan it").await["plan_id"].take();
    let rejection = json!({"plan_id": plan, "revision": 1, "reason": "Add a test step"});
    let rejected = w.ok("plan.reject", rejection).await;
    assert_eq!(rejected["status"], "rejected");
    assert_eq!(w.ended(&text(&rejected["turn_id"])).await["plan_id"], plan);

    w.stream(&space, 0).await.until(|event| event["revision"] == 2).await;
    let revised = w.plan(&text(&plan)).await;
    assert_eq!(
        (&revised["status"], states(&revised)),
        (&json!("proposed"), "a:pending test:pending".into())
    );
}

#[tokio::test]
async fn outside_plan_mode_a_reason_waits_for_the_next_turn() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let plan = w.submit(&space, graph("a")).await;
    let rejection = json!({"plan_id": plan, "revision": 1, "reason": "Too risky"});
    assert_eq!(w.ok("plan.reject", rejection).await.get("turn_id"), None);
    w.expect(409, "plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    w.turn(&space, "Why?").await;
    assert_eq!(w.model.requests().len(), 1);
    assert_has(w.model.last().prompt(), "Reason: Too risky");
}

#[tokio::test]
async fn a_space_runs_one_plan_at_a_time() {
    let w = World::new(Protocol::OpenAi, |_| Gate::default().then()).await;
    let space = w.space("plan", &[]).await;
    let first = w.start(&space, "a").await;
    let second = json!({"plan_id": w.submit(&space, graph("b")).await, "revision": 1});
    assert_eq!(w.expect(409, "plan.approve", second.clone()).await["code"], "plan_already_running");
    w.ok("plan.cancel", json!({"plan_id": first})).await;
    assert_eq!(w.ok("plan.approve", second).await["status"], "running");
}

async fn a_dispatch_keeps_its_log_and_its_plan_in_a_hidden_space(protocol: Protocol) {
    let w =
        World::new(
            protocol,
            |request| if request.step().is_some() { done() } else { submit(graph("a")) },
        )
        .await;
    let dispatched =
        w.ok("run.dispatch", json!({"agent_id": w.agent, "text": "Plan it", "mode": "plan"})).await;
    let plan = text(&w.ended(&text(&dispatched["run_id"])).await["plan_id"]);
    assert!(w.list("space.list", json!({})).await.is_empty());
    w.expect(409, "space.send", json!({"space_id": dispatched["space_id"], "text": "Hello"})).await;
    assert_eq!(id(&w.list("plan.list", json!({})).await[0]), plan);
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
}
