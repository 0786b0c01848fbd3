//! Estimates, real cost and caps.

use crate::world::*;

/// Every scripted reply is ten tokens, which is also the limit. At this price that is one dollar.
const TEN_TOKENS: [(&str, &str); 1] = [("NAQSHA_MODEL_MAX_TOKENS", "10")];

fn dollar_a_call() -> Value {
    json!({"prices": {"scripted": {"input": 0, "output": 100_000}}})
}

#[tokio::test]
async fn an_unpriced_model_reads_unknown_and_takes_no_cap() {
    let w = World::plain().await;
    let space = w.space("plan", &[]).await;
    let plan = w.submit(&space, graph("a")).await;
    assert_eq!(w.ok("plan.estimate", json!({"plan_id": plan})).await["cost_usd"], Value::Null);
    for (operation, request) in [
        ("plan.approve", json!({"plan_id": plan, "revision": 1, "max_cost_usd": 5})),
        ("workspace.configure", json!({"max_monthly_cost_usd": 5})),
    ] {
        assert_has(
            text(&w.expect(422, operation, request).await["detail"]),
            "the model `scripted` has no price",
        );
    }
    w.expect(
        422,
        "workspace.configure",
        json!({"prices": {"scripted": {"input": -1, "output": 1}}}),
    )
    .await;
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    let ended = w.settled(&plan).await;
    assert_eq!(
        [
            &ended["cost_usd"],
            &ended["nodes"][0]["cost_usd"],
            &w.run_of(&plan, "a").await["cost_usd"]
        ],
        [&Value::Null; 3]
    );
    assert_eq!(w.ok("workspace.spending", json!({})).await["unpriced_calls"], 1);

    w.configure(dollar_a_call()).await;
    w.expect(422, "workspace.configure", json!({"max_monthly_cost_usd": -1})).await;
    w.configure(json!({"max_monthly_cost_usd": 5})).await;
    w.expect(422, "workspace.configure", json!({"prices": {}})).await;
    w.configure(json!({"max_monthly_cost_usd": null, "prices": {}})).await;
}

#[tokio::test]
async fn an_estimate_goes_by_assumptions_and_then_by_the_agents_past_steps() {
    let w = World::new(Protocol::Anthropic, |request| {
        match (request.step(), request.results().len()) {
            (Some("long"), 0) => Answer::new().call("list_files", "{}"),
            _ => done(),
        }
    })
    .await;
    // A reply has 70 tokens of input, 30 from the cache and 10 of output.
    w.configure(
        json!({"prices": {"scripted": {"input": 10_000, "cache_read": 5_000, "output": 85_000}}}),
    )
    .await;
    let plan = w.submit(&w.space("plan", &[]).await, graph("x a>b>c a>d")).await;
    let estimate = w.ok("plan.estimate", json!({"plan_id": plan})).await;
    assert_eq!(
        (&estimate["basis"], &estimate["critical_path"]),
        (&json!("assumptions"), &json!(["a", "b", "c"]))
    );
    assert_eq!(
        (&estimate["seconds"], &estimate["nodes"][0]["cost_usd"]["low"]),
        (&json!({"low": 180.0, "high": 1800.0}), &json!(530.0))
    );

    let past = w.settled(&w.start(&w.space("plan", &[]).await, "short long").await).await;
    assert_eq!([&past["nodes"][0]["cost_usd"], &past["nodes"][1]["cost_usd"]], [1.7, 3.4]);
    let estimate = w.ok("plan.estimate", json!({"plan_id": plan})).await;
    assert_eq!(
        (&estimate["basis"], &estimate["cost_usd"]),
        (&json!("history"), &json!({"low": 4.25, "high": 34.0}))
    );
}

#[tokio::test]
async fn what_is_written_to_the_cache_counts_as_input_at_its_own_price() {
    let w = World::new(Protocol::Anthropic, |_| {
        let usage = json!({"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300});
        let events = [
            json!({"type": "message_start", "message": {"usage": usage}}),
            json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "Hi"}}),
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 4}}),
            json!({"type": "message_stop"}),
        ];
        Answer::raw(events.iter().map(|event| format!("data: {event}\n\n").into()).collect())
    })
    .await;
    let price = json!({"input": 1e6, "cache_read": 0.5e6, "cache_write": 2e6, "output": 5e6});
    w.configure(json!({"prices": {"scripted": price}})).await;
    let run = w.turn(&w.space("agent", &[]).await, "Go").await;
    assert_eq!(
        run["usage"],
        json!({"input_tokens": 321, "output_tokens": 4, "cache_read_tokens": 20, "cache_write_tokens": 300})
    );
    assert_eq!(run["cost_usd"], 1.0 + 10.0 + 600.0 + 20.0);
}

#[tokio::test]
async fn a_cap_pauses_a_plan_with_its_work_and_raising_it_resumes() {
    let w = World::with(&TEN_TOKENS, Protocol::OpenAi, |request| {
        match (request.step(), request.results().len()) {
            (Some(key), 0) => write(key, key),
            _ => done(),
        }
    })
    .await;
    w.configure(dollar_a_call()).await;
    let repo = w.repo("app", &[]).await;
    let plan = w.submit(&w.space("plan", &[&repo]).await, graph("a>b>c")).await;
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1, "max_cost_usd": 3.5})).await;
    let paused = w.settled(&plan).await;
    assert_eq!(
        (&paused["status"], &paused["cost_usd"], states(&paused)),
        (&json!("paused"), &json!(3.0), "a:done b:waiting c:pending".into())
    );
    assert_has(text(&paused["reason"]), "$3.00 is spent of the plan's cap, $3.50");
    w.member("member", &["write"])
        .await
        .expect(403, "plan.set_cap", json!({"plan_id": plan, "max_cost_usd": 9}))
        .await;
    w.expect(422, "plan.set_cap", json!({"plan_id": plan})).await;

    let (code, shown, _) =
        run(&["plan", "--resume", &plan, "--max-cost-usd", "6"], to_gateway(&w), "").await;
    assert_eq!((code, w.model.requests().len()), (0, 6), "{shown}");
    assert_has(shown, "They cost $6.00.");
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["a", "b", "c"]);
}

/// Delegates five times, to whichever agent comes after itself in the list in its prompt.
fn prolific(request: &Request) -> Answer {
    let mut agents = request.prompt().split_whitespace().filter(|word| word.starts_with("agt_"));
    let Some(next) = agents.next().filter(|_| request.results().is_empty()) else { return done() };
    let call =
        json!({"agent_id": next, "task": format!("Go on {}", Vec::from_iter(agents).join(" "))});
    (0..5).fold(Answer::new(), |answer, _| answer.call("delegate_task", &call))
}

#[tokio::test]
async fn a_tree_of_delegates_shares_one_cap_and_one_stop() {
    let w = World::with(&TEN_TOKENS, Protocol::OpenAi, prolific).await;
    w.configure(dollar_a_call()).await;
    let mut agents = String::new();
    for n in 0..3 {
        agents += &format!(
            "{} ",
            id(&w.ok("agent.create", json!({"name": format!("Helper {n}")})).await)
        );
    }
    let at_rest = async |space: &str| {
        let is_waiting = async || {
            w.list("run.active", json!({"space_id": space}))
                .await
                .iter()
                .all(|run| run["status"] == "waiting")
        };
        eventually("every run to wait", is_waiting).await;
    };

    let space = w.space("plan", &[]).await;
    let plan =
        w.submit(&space, json!([{"key": "a", "title": "Fan out", "description": agents}])).await;
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1, "max_cost_usd": 10})).await;
    at_rest(&space).await;
    assert_eq!(
        (w.model.requests().len(), &w.plan(&plan).await["nodes"][0]["cost_usd"]),
        (10, &json!(10.0))
    );
    w.ok("plan.cancel", json!({"plan_id": plan})).await;
    assert_eq!(w.list("run.active", json!({"space_id": space})).await.len(), 0);

    w.configure(json!({"max_monthly_cost_usd": 20})).await;
    let run = w.send(&space, &agents).await;
    at_rest(&space).await;
    assert_eq!(
        (w.model.requests().len(), &w.ok("workspace.spending", json!({})).await["cost_usd"]),
        (20, &json!(20.0))
    );
    w.ok("run.stop", json!({"run_id": run})).await;
    assert_eq!(w.list("run.active", json!({"space_id": space})).await.len(), 0);
}

#[tokio::test]
async fn a_run_that_met_the_monthly_cap_goes_on_when_it_is_raised_or_the_month_ends() {
    let w = World::with(&TEN_TOKENS, Protocol::OpenAi, |_| done()).await;
    w.configure(dollar_a_call()).await;
    w.configure(json!({"max_monthly_cost_usd": 0})).await;
    for is_raised in [true, false] {
        let space = w.space("agent", &[]).await;
        let run = w.send(&space, "Hello").await;
        let frames = w.stream(&space, 0).await.until(|e| e["type"] == "run_waiting").await;
        assert_has(
            text(&of_type(&frames, "notice", "text")[0]),
            "the workspace's cap for this month",
        );
        if is_raised {
            w.configure(json!({"max_monthly_cost_usd": 1})).await;
        } else {
            let a_month_passes = "UPDATE planner.spending SET month = month - interval '1 month';
                UPDATE planner.runs SET paused_at = paused_at - interval '32 days'";
            sqlx::raw_sql(a_month_passes).execute(&mut w.database().await).await.unwrap();
        }
        assert_eq!(w.ended(&run).await["cost_usd"], 1.0);
    }
}

#[tokio::test]
async fn a_reply_without_usage_is_never_free() {
    let reply = "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n";
    let w =
        World::with(&TEN_TOKENS, Protocol::OpenAi, move |_| Answer::raw(vec![reply.into()])).await;
    w.configure(dollar_a_call()).await;
    let space = w.space("agent", &[]).await;
    let run = w.turn(&space, "Hello").await;
    assert_eq!([&run["cost_usd"], &run["assumed_usd"]], [1.0, 1.0]);
}
