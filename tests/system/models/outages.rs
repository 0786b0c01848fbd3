//! A model's server that is away, and a runner whose key is refused.

use super::*;

fn steps(count: usize) -> String {
    Vec::from_iter((0..count).map(|number| format!("s{number}"))).join(" ")
}

fn away_until(gate: &Gate) -> impl Fn(&Request) -> Answer + use<> {
    let gate = gate.clone();
    move |_| if gate.is_open() { done() } else { Answer::refusal(529, &[]) }
}

/// `OUTAGE_SECONDS` makes the outage longer.
#[tokio::test]
async fn sixteen_steps_wait_out_an_outage_while_another_models_runs_go_on() {
    let seconds = std::env::var("OUTAGE_SECONDS").map_or(3, |text| text.parse().unwrap());
    let recovery = Gate::default();
    let (flaky, steady) = tokio::join!(
        Model::start(Protocol::Anthropic, away_until(&recovery)),
        Model::start(Protocol::OpenAi, |_| done())
    );
    let catalogue =
        json!({"default": "flaky", "models": {"flaky": flaky.entry(), "steady": steady.entry()}});
    let (mut w, _folder) = with_catalogue(&[], &[], catalogue).await;
    w.add_runner().await;
    let plan = w.start(&w.space("plan", &[]).await, &steps(16)).await;
    for number in 0..16 {
        eventually("a step to wait", async || {
            w.run_of(&plan, &format!("s{number}")).await["delay"]["cause"] == "model"
        })
        .await;
    }
    let waiting = w.run_of(&plan, "s0").await;
    assert_has(
        text(&waiting["delay"]["reason"]),
        "the model `flaky` is away: the model's server answered 529",
    );
    assert_eq!(w.turn(&space_with(&w, "steady").await, "Hello").await["outcome"], "done");
    tokio::time::sleep(std::time::Duration::from_secs(seconds)).await;

    let during = flaky.requests().len();
    recovery.open();
    assert_eq!(w.settled(&plan).await["status"], "completed");
    println!("{during} requests during an outage of {seconds} s");
    assert!(during <= 100, "{during}");
    let notices = of_type(&w.events(&text(&waiting["space_id"])).await, "notice", "run_id");
    assert_eq!(notices.len(), 16, "each step says once that it waits");
}

#[tokio::test]
async fn a_fallback_stands_in_at_its_own_price_until_the_model_is_back() {
    let recovery = Gate::default();
    let own = Model::start(Protocol::Anthropic, {
        let recovery = recovery.clone();
        move |request| match request.results().len() {
            _ if recovery.is_open() => done(),
            0 => Answer::new().think("Hm", "signed").call("list_agents", "{}"),
            _ => Answer::refusal(429, &[("retry-after-ms", "1")]),
        }
    })
    .await;
    let spare = Model::start(Protocol::Responses, |_| done()).await;
    let mut models = json!({"own": own.entry(), "spare": spare.entry()});
    models["own"]["fallback"] = json!("spare");
    models["own"]["price"] = json!({"input": 0, "output": 100_000});
    models["spare"]["price"] = json!({"input": 0, "output": 500_000});
    let (w, _folder) = with_catalogue(&[], &[], json!({"default": "own", "models": models})).await;
    let space = w.space("agent", &[]).await;
    let run = w.turn(&space, "Go").await;
    assert_eq!(
        json!([run["outcome"], run["model"], run["cost_usd"], run["attempt"]]),
        json!(["done", "spare", 6.0, 1])
    );
    assert_has(w.notices(&run).await, "goes on with its fallback, `spare`");
    let sent = spare.last().body.to_string();
    assert!(sent.contains("Earlier, you called list_agents") && !sent.contains("signed"), "{sent}");

    recovery.open();
    eventually("the model to be back", async || w.turn(&space, "Again").await["model"] == "own")
        .await;
}

#[tokio::test]
async fn a_runner_with_a_stale_key_leaves_its_runs_to_another_until_its_file_is_mended() {
    let is_stale = |request: &Request| request.headers["authorization"] == "Bearer dummy-stale";
    let mut w = World::with(&[("NAQSHA_RUNNER_SLOTS", "2")], Protocol::OpenAi, move |request| {
        if is_stale(request) { Answer::refusal(401, &[]) } else { done() }
    })
    .await;
    let key = w.dir.path().join("key");
    std::fs::write(&key, "dummy-stale").unwrap();
    let (mut command, tether) = w.command(Service::Runner);
    command.env_remove("NAQSHA_MODEL_API_KEY").env("NAQSHA_MODEL_API_KEY_FILE", &key);
    let stale = Process::serving(command, tether).await;

    let space = w.space("plan", &[]).await;
    let plan = w.settled(&w.start(&space, &steps(24)).await).await;
    assert_eq!(plan["status"], "completed", "{plan}");
    let refused = w.model.requests().iter().filter(|request| is_stale(request)).count();
    assert!((1..=4).contains(&refused), "{refused}");
    let reasons = of_type(&w.events(&space).await, "run_requeued", "reason");
    assert_eq!(reasons[0], "its runner's key for the model `scripted` is refused");
    assert_eq!(stale.get("/readyz").await.0, 503);

    std::fs::write(&key, Model::KEY).unwrap();
    w.runners[0].end_with(Signal::SIGTERM).await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["outcome"], "done");
    assert_eq!(stale.get("/readyz").await.0, 200);
}

#[tokio::test]
async fn the_only_runner_fails_its_runs_and_says_that_its_key_is_refused() {
    let w = World::new(Protocol::OpenAi, |_| Answer::refusal(401, &[])).await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["outcome"], "model_error");
    let listed = async || run(&["runner", "list"], to_gateway(&w), "").await.1;
    eventually("the problem", async || listed().await.contains("model `scripted` is refused"))
        .await;
}

#[tokio::test]
async fn one_retry_takes_up_all_of_a_plans_failed_steps() {
    let mended = Gate::default();
    let gate = mended.clone();
    let w = World::new(Protocol::OpenAi, move |request| match request.step() {
        Some("a" | "b") if !gate.is_open() => Answer::refusal(400, &[]),
        _ => done(),
    })
    .await;
    let plan = w.start(&w.space("plan", &[]).await, "a>c b>c d").await;
    assert_eq!(states(&w.settled(&plan).await), "a:failed c:blocked b:failed d:done");
    mended.open();
    assert_eq!(run(&["plan", "--resume", &plan, "--retry-all"], to_gateway(&w), "").await.0, 0);
    assert_eq!(w.model.for_step("d").len(), 1);
}
