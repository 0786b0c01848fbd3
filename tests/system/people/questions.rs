//! `ask_user`, and runs that wait.

use futures::StreamExt;
use nix::sys::signal::Signal;

use crate::world::*;

in_both_protocols! {
    a_question_outlives_a_restart_of_everything_and_resumes_once,
}

async fn a_question_outlives_a_restart_of_everything_and_resumes_once(protocol: Protocol) {
    let mut w = World::new(protocol, obedient).await;
    let repo = w.repo("app", &[("README", "Hello")]).await;
    let space = w.space("agent", &[&repo]).await;
    let calls = json!([
        ["write_file", {"path": "draft", "content": "Kept"}],
        ["ask_user", {"questions": [{"question": "Which store?", "options": ["Postgres", "ردیس"]}]}],
        ["read_file", {"path": "draft"}],
    ]);
    let (run, requests) = w.send_and_wait(&space, calls).await;
    assert_eq!(w.run(&run).await["status"], "waiting");
    assert_eq!(
        (&requests[0]["kind"], &requests[0]["questions"][0]["options"][1]),
        (&json!("question"), &json!("ردیس"))
    );

    let people = [w.member("member", &ALL_SCOPES).await, w.member("member", &ALL_SCOPES).await];
    for process in
        [&mut w.gateway, &mut w.planner, &mut w.approvals, &mut w.memory, &mut w.runners[0]]
    {
        process.end_with(Signal::SIGKILL).await;
    }
    w.nats = None;
    w.nats = Some(naqsha_local::Nats::start(&w.dir).unwrap());
    (w.gateway, w.planner, w.approvals, w.memory) = tokio::join!(
        w.serve(Service::Gateway),
        w.serve(Service::Planner),
        w.serve(Service::Approvals),
        w.serve(Service::Memory)
    );
    w.add_runner().await;
    w.api.url = w.gateway.url.clone();

    let people = people.map(|person| Api { url: w.url.clone(), ..person });
    let (first, second) = tokio::join!(
        people[0].reply_to(&requests[0], json!([{"selected": ["Postgres"]}])),
        people[1].reply_to(&requests[0], json!([{"selected": "ردیس"}])),
    );
    let (winner, won, lost) = if first.0 == 200 { (0, first, second) } else { (1, second, first) };
    assert_eq!((won.0, lost.0, &lost.1["code"]), (200, 409, &json!("already_settled")));
    assert_eq!(lost.1["decided_by"], people[winner].user_id().await);

    let run = w.ended(&run).await;
    assert_eq!(
        (&run["outcome"], &run["attempt"], w.model.requests().len()),
        (&json!("done"), &json!(2), 2)
    );
    let told = w.told();
    assert_has(
        told[1].as_ref().unwrap(),
        &format!("\"selected\":[\"{}\"]", ["Postgres", "ردیس"][winner]),
    );
    assert_has(told[2].as_ref().unwrap(), "Kept");
    assert_eq!(of_type(&w.events(&space).await, "approval_settled", "status"), ["answered"]);
}

#[tokio::test]
async fn an_answer_that_is_given_while_the_planner_is_away_is_not_lost() {
    let mut w = World::new(Protocol::OpenAi, obedient).await;
    let (run, requests) =
        w.send_and_wait(&w.space("review", &[]).await, json!([ask(&["Why?"])])).await;
    w.planner.end_with(Signal::SIGKILL).await;
    assert_eq!(w.reply_to(&requests[0], json!([{"text": "Because."}])).await.0, 200);
    w.planner = w.serve(Service::Planner).await;
    w.ended(&run).await;
    assert_has(w.told()[0].as_ref().unwrap(), "Because.");
}

#[tokio::test]
async fn a_bad_answer_is_refused_by_its_cause_and_changes_nothing() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let questions = json!([
        {"question": "One?", "options": ["a", "b"]},
        {"question": "Some?", "options": ["x", "y"], "multi_select": true, "allow_free_text": true},
    ]);
    let calls = json!([["ask_user", {"questions": questions}]]);
    let (run, requests) = w.send_and_wait(&w.space("review", &[]).await, calls).await;
    let good = json!({"selected": ["x", "y"], "text": "and z"});
    for (answers, field, cause) in [
        (json!([]), "answers", "one answer for each question"),
        (json!([{}, good]), "answers[0]", "is blank"),
        (json!([{"selected": []}, good]), "answers[0]", "is blank"),
        (json!([{"selected": ["a"]}, {"text": " \n"}]), "answers[1].text", "is blank"),
        (json!([{"selected": ["c"]}, good]), "answers[0]", "`c` was not offered"),
        (json!([{"selected": ["a", "b"]}, good]), "answers[0]", "one option"),
        (json!([{"text": "a"}, good]), "answers[0]", "no free text"),
        (json!([{"selected": ["a"]}, {"selected": ["x", "x"]}]), "answers[1]", "twice"),
        (json!([{"selected": 1}, good]), "answers[0].selected", "expected an option"),
    ] {
        let (status, problem) = w.reply_to(&requests[0], answers).await;
        assert_eq!((status, &problem["field"]), (422, &json!(field)));
        assert_has(text(&problem["detail"]), cause);
    }
    assert_eq!(w.decide(&requests[0], "approve").await.0, 422);
    assert_eq!(
        (w.pending().await, &w.run(&run).await["status"]),
        (requests.clone(), &json!("waiting"))
    );

    assert_eq!(w.reply_to(&requests[0], json!([{"selected": ["b"]}, good])).await.0, 200);
    w.ended(&run).await;
    assert_has(
        w.told()[0].as_ref().unwrap(),
        r#"{"question":"Some?","selected":["x","y"],"text":"and z"}"#,
    );
}

#[tokio::test]
async fn a_run_may_ask_three_questions_in_any_mode() {
    let w = World::new(Protocol::Anthropic, obedient).await;
    w.configure(json!({"unlisted_commands": "deny"})).await;
    for mode in ["review", "agent"] {
        let twice = json!(["ask_user", {"questions": [{"question": "?", "options": ["a", "a"]}]}]);
        let calls = json!([
            ask(&[]),
            ask(&["1", "2", "3", "4"]),
            ask(&[" "]),
            twice,
            ask(&["1", "2"]),
            ask(&["3", "4"]),
            ask(&["3"]),
            ask(&["4"])
        ]);
        let (run, requests) = w.send_and_wait(&w.space(mode, &[]).await, calls).await;
        assert_eq!(requests.len(), 2);
        w.reply_to(&requests[0], json!([{"text": "one"}, {"text": "two"}])).await;
        assert_eq!(w.run(&run).await["status"], "waiting");
        w.ok(
            "approval.decide",
            json!({"approval_id": id(&requests[1]), "decision": "reject", "reason": "Guess"}),
        )
        .await;
        w.ended(&run).await;
        let causes = [
            "at least one",
            "has 3 left",
            "is blank",
            "twice",
            "two",
            "has 0 left",
            "declined to answer. Their reason: Guess",
            "has 0 left",
        ];
        assert_eq!(w.told().iter().filter(|result| result.is_ok()).count(), 1);
        for (Ok(told) | Err(told), cause) in w.told().into_iter().zip(causes) {
            assert_has(told, cause);
        }
    }
}

#[tokio::test]
async fn what_expires_is_a_refusal() {
    let settings = [("NAQSHA_QUESTION_SECONDS", "1"), ("NAQSHA_BLOCKED_CALL_SECONDS", "1")];
    let w = World::with(&settings, Protocol::OpenAi, obedient).await;
    let calls = json!([ask(&["Anyone?"]), ["bash", {"command": "echo ran", "network": true}]]);
    let told = w.tools(&w.space("agent", &[]).await, calls).await;
    assert_has(told[0].as_ref().unwrap_err(), "unanswered");
    assert_has(told[1].as_ref().unwrap_err(), "nobody approved it in time");
    let expired = w.list("approval.list", json!({"status": "expired"})).await;
    let late = w.reply_to(&expired[1], json!([{"text": "Here"}])).await;
    assert_eq!((late.0, w.decide(&expired[0], "approve").await.0), (409, 409));
    assert_has(text(&late.1["detail"]), "already expired");
}

#[tokio::test]
async fn a_stop_or_a_new_message_withdraws_a_question() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let space = w.space("agent", &[]).await;
    let (run, requests) = w.send_and_wait(&space, json!([ask(&["First?"])])).await;
    assert_eq!(w.ok("run.stop", json!({"run_id": run})).await["status"], "stopped");
    assert_eq!(w.status_of(&requests[0]).await, "withdrawn");
    assert_eq!(w.reply_to(&requests[0], json!([{"text": "Late"}])).await.0, 409);

    let (run, requests) = w.send_and_wait(&space, json!([ask(&["Second?"])])).await;
    assert_eq!(w.turn(&space, "Never mind").await["outcome"], "done");
    assert_eq!(
        (&w.run(&run).await["status"], w.status_of(&requests[0]).await),
        (&json!("completed"), json!("withdrawn"))
    );
    assert_has(w.model.last().body.to_string(), "sent a new message instead");
}

#[tokio::test]
async fn a_waiting_step_gives_up_its_place_and_a_cancel_withdraws_its_question() {
    let held = Gate::default();
    let gate = held.clone();
    let w = World::new(Protocol::OpenAi, move |request| {
        match (request.step(), request.results().len()) {
            (Some("a" | "b"), 0) => Answer::new().call("ask_user", &ask(&["How?"])[1]),
            (Some("c"), _) => gate.then().say("Done."),
            _ => done(),
        }
    })
    .await;
    w.configure(json!({"max_parallel_steps": 1})).await;
    let plan = w.start(&w.space("plan", &[]).await, "a b c").await;
    w.model.asked_for("c").await;
    assert_eq!(states(&w.plan(&plan).await), "a:waiting b:waiting c:running");

    let requests = w.pending().await;
    w.reply_to(&requests[0], json!([{"text": "So."}])).await;
    assert_eq!(states(&w.plan(&plan).await), "a:queued b:waiting c:running");
    assert_eq!(w.model.for_step("a").len(), 1);
    held.open();
    assert_eq!(w.ended(&text(&requests[0]["run_id"])).await["outcome"], "done");

    let cancelled = w.ok("plan.cancel", json!({"plan_id": plan})).await;
    assert_eq!(states(&cancelled), "a:done b:cancelled c:done");
    assert_eq!(w.status_of(&requests[1]).await, "withdrawn");
}

#[tokio::test]
async fn a_dispatch_has_nobody_to_ask() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let calls = json!([ask(&["Who?"]), ["exit_plan_mode", {}], ["bash", {"command": "true", "network": true}]]);
    for (mode, causes) in
        [("plan", ["no tool"; 3]), ("agent", ["no tool", "no tool", "nobody to ask"])]
    {
        let asked = w.model.requests().len();
        let run = w
            .ok(
                "run.dispatch",
                json!({"agent_id": w.agent, "mode": mode, "text": calls.to_string()}),
            )
            .await;
        w.ended(&text(&run["run_id"])).await;
        let request = &w.model.requests()[asked + 1];
        assert!(!request.tools.iter().any(|tool| tool == "ask_user" || tool == "exit_plan_mode"));
        request
            .results()
            .iter()
            .zip(causes)
            .for_each(|(told, cause)| assert_has(told.unwrap_err(), cause));
    }
    assert_eq!(w.list("approval.list", json!({})).await.len(), 0);
}

#[tokio::test]
async fn five_hundred_waiting_runs_leave_every_slot_free() {
    const SLOTS: usize = 4;
    let together = std::sync::Arc::new(tokio::sync::Barrier::new(SLOTS));
    let w = World::with(
        &[("NAQSHA_RUNNER_SLOTS", &SLOTS.to_string())],
        Protocol::OpenAi,
        move |request| {
            let together = together.clone();
            match request.prompt() {
                "Meet" => Answer::new()
                    .wait(async move {
                        together.wait().await;
                    })
                    .say("Met."),
                _ => obedient(request),
            }
        },
    )
    .await;
    let mut inbox = w.inbox("").await;
    let start = async |message: String| w.send(&w.space("review", &[]).await, &message).await;
    let askers = futures::stream::repeat(json!([ask(&["Well?"])]).to_string()).take(500);
    askers.map(start).buffer_unordered(3).count().await;
    for _ in 0..500 {
        assert_eq!(inbox.next().await.unwrap()["status"], "pending");
    }
    // These can end only if each has a slot at the same time.
    for run in futures::future::join_all([(); SLOTS].map(|()| start("Meet".into()))).await {
        assert_eq!(w.ended(&run).await["summary"], "Met.");
    }
    assert_eq!(w.pending().await.len(), 500);
}
