//! Every call that may have been billed is charged, so that no cap is passed.

use std::sync::{Arc, Mutex};

use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;

/// A whole reply is ten tokens, which is also the limit. So each call that the server takes on costs a dollar.
const SETTINGS: [(&str, &str); 4] = [
    ("NAQSHA_MODEL_MAX_TOKENS", "10"),
    ("NAQSHA_LEASE_SECONDS", "2"),
    ("NAQSHA_MODEL_IDLE_SECONDS", "1"),
    ("NAQSHA_DRAIN_SECONDS", "0"),
];

async fn priced(
    protocol: Protocol,
    script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
) -> World {
    let w = World::with(&SETTINGS, protocol, script).await;
    w.configure(json!({"prices": {"scripted": {"input": 0, "output": 100_000}}})).await;
    w
}

/// `BILLING_SEED` and `BILLING_PLANS` choose other plans, and more.
#[tokio::test]
async fn under_any_mix_of_faults_the_bill_is_within_the_cap_and_the_reported_cost() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    for seed in (number("BILLING_SEED", 0)..).take(number("BILLING_PLANS", 3) as usize) {
        let mut dice = StdRng::seed_from_u64(seed);
        let cap = (seed % 3 != 2).then(|| dice.random_range(8..24));
        let (billed, (doom, mut doomed)) =
            (Arc::new(AtomicUsize::new(0)), tokio::sync::mpsc::unbounded_channel());
        let (bill, dice) = (billed.clone(), Mutex::new(dice));
        let protocol = [Protocol::Anthropic, Protocol::OpenAi, Protocol::Responses]
            [(seed / 3 + seed) as usize % 3];
        let mut w = priced(protocol, move |request| {
            let (roll, start) = (dice.lock().unwrap().random_range(0..20), Answer::new().say("So"));
            bill.fetch_add(usize::from(roll > 1), Ordering::SeqCst);
            match (roll, request.results().len()) {
                (0, _) => Answer::refusal(529, &[]),
                (1, _) => Answer::refusal(429, &[("retry-after-ms", "10")]),
                (2 | 3, _) => start.disconnect(),
                (4, _) => start.break_off(),
                (5, _) => start.wait(Gate::default().opened()),
                (6 | 7, _) => {
                    doom.send(if roll == 6 { Signal::SIGKILL } else { Signal::SIGTERM }).unwrap();
                    start.wait(Gate::default().opened())
                }
                (_, 0) => start.call("list_agents", "{}"),
                _ => done(),
            }
        })
        .await;
        let plan = w.submit(&w.space("plan", &[]).await, graph("a>e b>e c d")).await;
        w.ok("plan.approve", json!({"plan_id": plan, "revision": 1, "max_cost_usd": cap})).await;
        let space = w.plan(&plan).await["space_id"].take();
        let is_at_rest = async |w: &World| {
            let active = w.list("run.active", json!({"space_id": space})).await;
            let is_parked = |run: &Value| run["status"] == "waiting";
            w.plan(&plan).await["status"] != "running" && active.iter().all(is_parked)
        };
        patiently("the plan to come to rest", async {
            while !is_at_rest(&w).await {
                let pause = std::time::Duration::from_millis(50);
                if let Ok(Some(signal)) = tokio::time::timeout(pause, doomed.recv()).await {
                    w.runners.remove(0).end_with(signal).await;
                    w.add_runner().await;
                }
            }
        })
        .await;
        let (billed, shown) = (billed.load(Ordering::SeqCst) as f64, w.plan(&plan).await);
        let spending = w.ok("workspace.spending", json!({})).await;
        let dollars = |of: &Value, field: &str| of[field].as_f64().unwrap();
        let reported = dollars(&shown, "cost_usd");
        println!(
            "seed {seed}: {} under {cap:?}, {billed} billed, {reported} reported",
            shown["status"]
        );
        assert!(
            billed <= reported && reported <= cap.map_or(f64::MAX, f64::from),
            "seed {seed}: {billed} for {shown}"
        );
        assert!(
            reported - dollars(&shown, "assumed_usd") <= billed,
            "seed {seed}: {billed} for {shown}"
        );
        assert_eq!(dollars(&spending, "cost_usd"), reported, "seed {seed}");
    }
}

#[tokio::test]
async fn what_is_reserved_and_what_is_assumed_are_shown_apart_from_the_cost() {
    let (calls, gate) = (AtomicUsize::new(0), Gate::default());
    let held = gate.clone();
    let w = World::with(&SETTINGS[..1], Protocol::Anthropic, move |_| {
        match calls.fetch_add(1, Ordering::SeqCst) {
            0 => Answer::new().say("So").disconnect(),
            1 => Answer::refusal(529, &[("retry-after-ms", "1")]),
            2 => Answer::new().call("list_agents", "{}"),
            _ => held.then().say("Done."),
        }
    })
    .await;
    w.configure(json!({"prices": {"scripted": {"input": 0, "output": 100_000}}})).await;
    let plan = w.start(&w.space("plan", &[]).await, "a").await;
    w.is_at_work_on("a", 1).await;
    let figures = |of: Value| json!([of["cost_usd"], of["assumed_usd"], of["reserved_usd"]]);
    for shown in [
        w.plan(&plan).await,
        w.run_of(&plan, "a").await,
        w.ok("workspace.spending", json!({})).await,
    ] {
        assert_eq!(figures(shown), json!([2.0, 1.0, 1.0]));
    }
    gate.open();
    assert_eq!(figures(w.settled(&plan).await), json!([3.0, 1.0, 0.0]));
    assert_eq!(w.ok("plan.estimate", json!({"plan_id": plan})).await["basis"], "assumptions");
}

#[tokio::test]
async fn spending_is_listed_by_person_agent_and_model() {
    let w = priced(Protocol::OpenAi, |_| done()).await;
    let other = w.member("member", &["read", "write", "approve"]).await;
    let plan = w.submit(&w.space("plan", &[]).await, graph("a b")).await;
    other.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    w.settled(&plan).await;
    w.turn(&space_with(&w, "scripted").await, "Hello").await;
    let lines = async |by: &str| {
        let lines = w.ok("workspace.spending", json!({"by": by})).await["lines"].take();
        Value::from_iter(
            lines.as_array().unwrap().iter().map(|line| json!([line["name"], line["cost_usd"]])),
        )
    };
    assert_eq!(lines("model").await, json!([["scripted", 3.0]]));
    assert_eq!(lines("agent").await, json!([["Builder", 2.0], ["On scripted", 1.0]]));
    let people = lines("person").await;
    assert!(
        people[0][0].is_string() && people[0][0] != people[1][0] && people[0][1] == 2.0,
        "{people}"
    );
    assert_eq!(w.ok("workspace.spending", json!({"month": "2020-02"})).await["cost_usd"], 0.0);
    w.expect(422, "workspace.spending", json!({"month": "May"})).await;
    assert_has(
        run(&["spending", "--by", "agent"], to_gateway(&w), "").await.1,
        "$2.00        2 calls  Builder",
    );
}

#[tokio::test]
async fn under_a_cap_the_limit_on_a_reply_is_sent_by_the_name_that_its_server_reads() {
    let w = World::new(Protocol::OpenAi, |request| match request.body.get("max_tokens") {
        Some(_) if request.prompt() == "New" => Answer::refusal_saying(
            400,
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.",
        ),
        _ => done(),
    })
    .await;
    w.configure(
        json!({"prices": {"scripted": {"input": 1, "output": 1}}, "max_monthly_cost_usd": 5}),
    )
    .await;
    for (prompt, field) in [("Old", "max_tokens"), ("New", "max_completion_tokens")] {
        assert_eq!(w.turn(&w.space("agent", &[]).await, prompt).await["outcome"], "done");
        assert_eq!(w.model.last().body[field], 32_000);
    }
}
