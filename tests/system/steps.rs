//! What an approved plan does.

use std::collections::HashMap;

use crate::world::*;

in_both_protocols! {
    an_approved_plan_runs_in_its_conversation,
    a_failed_step_blocks_only_its_descendants_until_it_is_retried,
    a_step_that_meets_a_limit_is_not_done,
}

async fn an_approved_plan_runs_in_its_conversation(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.step() {
        Some(key) => Answer::new().say(format!("Summary of {key}.")),
        None => done(),
    })
    .await;
    let space = w.space("review", &[]).await;
    w.turn(&space, "A word in private").await;
    w.set_mode(&space, "plan").await;
    let plan = w.start(&space, "a>b>d c>d").await;
    let now = w.ok("space.get", json!({"space_id": space})).await;
    assert_eq!((&now["mode"], &now["goal"]), (&json!("agent"), &json!("The goal")));

    let settled = w.settled(&plan).await;
    assert_eq!(settled["status"], "completed");
    assert_eq!(
        (&settled["progress"], &settled["branches"]),
        (&json!({"settled": 4, "total": 4}), &json!([]))
    );
    assert_eq!(w.model.requests().len(), 1 + 4, "no model takes part in the compilation");
    let join = w.model.asked_for("d").await;
    for part in ["The goal", "Title of d", "Description of d.", "Summary of b.", "Summary of c."] {
        assert_has(join.prompt(), part);
    }
    assert_has(&join.system, "Your name is Builder.");
    assert!(join.said.len() == 1 && !join.prompt().contains("of a."));

    let events = w.events(&space).await;
    assert_eq!(of_type(&events, "step_asked", "text").last().unwrap(), join.prompt());
    assert_eq!(of_type(&events, "agent_message", "text").last().unwrap(), "Summary of d.");
    w.turn(&space, "How did it go?").await;
    assert_has(w.model.last().body.to_string(), "- d (done): Title of d. Summary of d.");
}

#[tokio::test]
async fn no_step_waits_for_one_that_it_does_not_depend_on() {
    // The slow step of each chain ends only when the other chain has got to its own slow one.
    let (reached_x4, reached_y4) = (Gate::default(), Gate::default());
    let w = World::new(Protocol::OpenAi, move |request| match request.step() {
        Some("x1") => reached_y4.then().say("Done."),
        Some("y4") => {
            reached_y4.open();
            reached_x4.then().say("Done.")
        }
        Some("x4") => {
            reached_x4.open();
            done()
        }
        _ => done(),
    })
    .await;
    let plan = w.start(&w.space("plan", &[]).await, "x1>x2>x3>x4 y1>y2>y3>y4").await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
}

async fn a_failed_step_blocks_only_its_descendants_until_it_is_retried(protocol: Protocol) {
    let w = World::new(protocol, |request| match (request.step(), request.results().len()) {
        (Some("a"), _) if request.prompt().contains("# This is a retry") => done(),
        (Some("a"), 0) => write("first-try.txt", "kept"),
        (Some("a"), _) => Answer::refusal(400, &[]),
        _ => done(),
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b>c d>c d>e").await;
    let failed = w.settled(&plan).await;
    assert_eq!(states(&failed), "a:failed b:blocked c:blocked d:done e:done");
    assert_eq!((&failed["status"], &failed["progress"]["settled"]), (&json!("failed"), &json!(5)));
    assert!(!repo.refs().iter().any(|name| name.starts_with("refs/heads/naqsha")));

    for (key, status) in [(json!("b"), 409), (json!("d"), 409), (json!("z"), 404)] {
        w.expect(status, "ticket.retry", json!({"plan_id": plan, "key": key})).await;
    }
    assert_eq!(w.plan(&plan).await, failed);
    w.ok("ticket.retry", json!({"plan_id": plan, "key": "a"})).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:done c:done d:done e:done");
    assert_eq!(repo.show(&format!("naqsha/{plan}"), "first-try.txt"), "kept");
    assert_eq!(w.model.for_step("d").len(), 1);
}

#[tokio::test]
async fn a_stopped_step_can_be_skipped_and_passes_its_input_on() {
    let w = World::new(Protocol::Anthropic, |request| {
        match (request.step().unwrap(), request.results().len()) {
            (key, 0) => write(key, key),
            ("b", _) => Gate::default().then(),
            _ => done(),
        }
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b>c").await;
    w.model.asked(|request| request.step() == Some("b") && request.results().len() == 1).await;
    assert_eq!(states(&w.plan(&plan).await), "a:done b:running c:pending");
    w.ok("run.stop", json!({"run_id": w.run_of(&plan, "b").await["id"]})).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:failed c:blocked");

    w.ok("ticket.skip", json!({"plan_id": plan, "key": "b"})).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:skipped c:done");
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["a", "c"]);
    assert_has(w.model.asked_for("c").await.prompt(), "A person skipped this step");
}

#[tokio::test]
async fn a_cancel_stops_every_step_and_frees_their_places() {
    let w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some("a" | "other") => done(),
        _ => Gate::default().then(),
    })
    .await;
    w.ok("workspace.configure", json!({"max_parallel_steps": 1})).await;
    let repo = w.repo("app", &[]).await;
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b>c a>d").await;
    w.model.asked_for("b").await;
    let other = w.start(&w.space("plan", &[]).await, "other").await;

    let cancelled = w.ok("plan.cancel", json!({"plan_id": plan})).await;
    assert_eq!(states(&cancelled), "a:done b:cancelled c:cancelled d:cancelled");
    assert_eq!(w.ended(&id(&w.run_of(&plan, "b").await)).await["status"], "stopped");
    assert_eq!(w.settled(&other).await["status"], "completed");
    let again = w.plan(&plan).await;
    assert_eq!((states(&again), &again["status"]), (states(&cancelled), &cancelled["status"]));
    w.expect(409, "ticket.retry", json!({"plan_id": plan, "key": "b"})).await;
    w.expect(409, "plan.cancel", json!({"plan_id": other})).await;
    assert!(!repo.refs().iter().any(|name| name.starts_with("refs/heads/naqsha")));
}

#[tokio::test]
async fn caps_hold_steps_back_and_free_places_are_shared_between_plans() {
    let w = World::new(Protocol::OpenAi, |_| Gate::default().then()).await;
    w.ok("workspace.configure", json!({"max_parallel_steps": 3, "max_parallel_steps_per_plan": 2}))
        .await;
    let (wide, small) = (w.space("plan", &[]).await, w.space("plan", &[]).await);
    w.start(&wide, "a b c d e f").await;
    w.start(&small, "x y z").await;
    let released = async |space| of_type(&w.events(space).await, "step_asked", "key").len();
    assert_eq!((released(&wide).await, released(&small).await), (2, 1));

    w.ok("workspace.configure", json!({"max_parallel_steps": 6, "max_parallel_steps_per_plan": 6}))
        .await;
    assert_eq!((released(&wide).await, released(&small).await), (3, 3));
    let refusal = w.expect(422, "workspace.configure", json!({"max_parallel_steps": 0})).await;
    assert_eq!(refusal["field"], "max_parallel_steps");
    assert_eq!(w.ok("workspace.settings", json!({})).await["max_parallel_steps"], 6);
}

#[tokio::test]
async fn a_persons_turn_goes_before_queued_steps() {
    let gate = Gate::default();
    let held = gate.clone();
    let settings = [("NAQSHA_RUNNER_SLOTS", "1")];
    let w = World::with(&settings, Protocol::OpenAi, move |_| held.then().say("Done.")).await;
    let space = w.space("plan", &[]).await;
    let plan = w.start(&space, "a b c").await;
    w.model.asked_for("a").await;
    w.send(&space, "Hello").await;
    gate.open();
    w.settled(&plan).await;
    let requests = w.model.requests();
    assert_eq!(
        Vec::from_iter(requests.iter().map(Request::step)),
        [Some("a"), None, Some("b"), Some("c")]
    );
}

async fn a_step_that_meets_a_limit_is_not_done(protocol: Protocol) {
    let settings = [("NAQSHA_MAX_MODEL_CALLS", "3"), ("NAQSHA_RUN_SECONDS", "6")];
    let w = World::with(&settings, protocol, |request| match request.step() {
        Some("loops") => Answer::new().call("list_files", "{}"),
        Some("hangs") => Gate::default().then(),
        _ => write("never.txt", "x").say("All is we").out_of_tokens(),
    })
    .await;
    let space = w.space("plan", &[]).await;
    let plan = w.start(&space, "loops hangs rambles").await;
    assert_eq!(states(&w.settled(&plan).await), "loops:failed hangs:failed rambles:failed");
    for (key, outcome) in
        [("loops", "model_call_limit"), ("hangs", "time_limit"), ("rambles", "cut_off")]
    {
        assert_eq!(w.run_of(&plan, key).await["outcome"], outcome);
    }
    assert_eq!(of_type(&w.events(&space).await, "tool_call", "tool"), ["list_files"; 3]);
}

#[tokio::test]
async fn a_join_of_two_hundred_long_summaries_finishes() {
    let w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some("join") => done(),
        _ => Answer::new().say("word ".repeat(20_000)),
    })
    .await;
    let edges: String = (0..200).map(|n| format!("p{n}>join ")).collect();
    let plan = w.start(&w.space("plan", &[]).await, &edges).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    let join = w.model.asked_for("join").await;
    assert!(join.prompt().len() < 100 * 1024);
    assert_eq!(
        (join.prompt().matches("\n## p").count(), join.prompt().matches("bytes cut").count()),
        (200, 200)
    );
}

/// The rules have their own property test. This one holds the SQL around them to the same ones.
#[tokio::test]
async fn random_plans_side_by_side_keep_their_order_and_settle() {
    let mut w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some(key) if key.ends_with('!') => Answer::refusal(400, &[]),
        _ => done(),
    })
    .await;
    w.add_runner().await;
    w.ok("workspace.configure", json!({"max_parallel_steps": 7})).await;
    let mut random = <rand::rngs::StdRng as rand::SeedableRng>::seed_from_u64(1);
    let mut chance = |p| rand::RngExt::random_bool(&mut random, p);
    let graphs = Vec::from_iter((0..12).map(|_| {
        let keys =
            Vec::from_iter((0..10).map(|n| format!("n{n}{}", if chance(0.15) { "!" } else { "" })));
        let pairs = (0..10).flat_map(|to| (0..to).map(move |from| (from, to)));
        let edges = pairs
            .filter(|_| chance(0.25))
            .map(|(from, to)| format!(" {}>{}", keys[from], keys[to]));
        keys.join(" ") + &edges.collect::<String>()
    }));

    let mut plans = Vec::new();
    for edges in graphs {
        let space = w.space("plan", &[]).await;
        plans.push((w.start(&space, &edges).await, space, edges));
    }
    let check = async |(plan, space, edges): (String, String, String)| {
        let mut now = w.settled(&plan).await;
        while let Some(failed) =
            now["nodes"].as_array().unwrap().iter().find(|node| node["state"] == "failed")
        {
            assert_eq!(now["progress"], json!({"settled": 10, "total": 10}));
            w.ok("ticket.skip", json!({"plan_id": plan, "key": failed["key"]})).await;
            now = w.settled(&plan).await;
        }
        assert_eq!(now["status"], "completed");
        let (mut asked, mut met) = (HashMap::new(), HashMap::new());
        for event in w.events(&space).await {
            if event["type"] == "step_asked" {
                assert_eq!(asked.insert(text(&event["key"]), event["seq"].as_u64().unwrap()), None);
            } else if event["state"] == "done" || event["state"] == "skipped" {
                met.insert(text(&event["key"]), event["seq"].as_u64().unwrap());
            }
        }
        for (from, to) in edges.split(' ').filter_map(|edge| edge.split_once('>')) {
            assert!(met[from] < asked[to], "{to} started before {from} in {edges}");
        }
    };
    futures::future::join_all(plans.into_iter().map(check)).await;
    assert_eq!(w.model.requests().len(), 120);
}
