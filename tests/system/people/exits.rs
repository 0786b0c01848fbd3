//! Leaving plan mode without a plan.

use crate::world::*;

in_both_protocols! {
    an_approved_exit_is_used_by_the_next_call_and_only_once,
}

const NO_PLAN: &str = "Ended without submitting a plan (no submit_plan call).";

/// Asks to leave and tries to write, on any prompt but the reminder.
fn eager(request: &Request) -> Answer {
    match request.results().len() {
        0 if !request.prompt().starts_with("You are in plan mode") => Answer::new()
            .call("exit_plan_mode", json!({"summary": "Fix the typo"}))
            .call("write_file", json!({"path": "fixed", "content": "Yes"})),
        _ => done(),
    }
}

/// The turn that a decision has started, once it has ended.
async fn turn_after_decision(w: &World, space: &str) -> Value {
    let events = w.events(space).await;
    let notices = Vec::from_iter(events.iter().filter(|e| e["type"] == "notice"));
    let line =
        notices.iter().rfind(|e| text(&e["text"]).starts_with("The request to leave")).unwrap();
    let settled = events.iter().rfind(|e| e["type"] == "approval_settled").unwrap();
    assert_eq!(settled["turn_id"], line["run_id"]);
    w.ended(&text(&line["run_id"])).await
}

async fn mode_of(w: &World, space: &str) -> Value {
    w.ok("space.get", json!({"space_id": space})).await["mode"].take()
}

async fn an_approved_exit_is_used_by_the_next_call_and_only_once(protocol: Protocol) {
    let approved = Gate::default();
    let gate = approved.clone();
    let w = World::new(protocol, move |request| match request.results().len() {
        0 if request.prompt().contains("was approved") => gate
            .then()
            .call("exit_plan_mode", "{}")
            .call("write_file", json!({"path": "fixed", "content": "Yes"})),
        _ => eager(request),
    })
    .await;
    let repo = w.repo("app", &[("README", "Helo")]).await;
    let space = w.space("plan", &[&repo]).await;
    let run = w.turn(&space, "Fix it").await;
    assert_has(w.told()[0].as_ref().unwrap(), r#""status":"pending""#);
    assert_has(w.told()[1].as_ref().unwrap_err(), "no tool `write_file` in plan mode");
    assert_eq!(
        (&run["outcome"], w.model.requests().len()),
        (&json!("missing_deliverable"), 2),
        "it got a reminder"
    );
    assert_eq!(of_type(&w.events(&space).await, "notice", "text"), [NO_PLAN]);

    let request = w.pending().await.remove(0);
    assert_eq!(
        (&request["kind"], &request["summary"]),
        (&json!("plan_exit"), &json!("Fix the typo"))
    );
    assert_eq!(w.list("approval.list", json!({"kind": "tool_call"})).await.len(), 0);
    w.approve(&request).await;
    assert_eq!(mode_of(&w, &space).await, "plan");
    approved.open();
    let run = turn_after_decision(&w, &space).await;
    assert_eq!((&run["outcome"], mode_of(&w, &space).await), (&json!("done"), json!("agent")));
    assert_eq!(repo.show(&text(&run["branches"][0]["branch"]), "fixed"), "Yes");
    assert!(w.model.last().tools.contains(&"bash".to_owned()));

    w.turn(&space, "/plan Another").await;
    assert_eq!(mode_of(&w, &space).await, "plan");
    assert_ne!(id(&w.pending().await[0]), id(&request));
}

#[tokio::test]
async fn a_stop_and_another_message_leave_one_pending_request() {
    let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        2 if request.prompt() == "First" => Gate::default().then(),
        _ => eager(request),
    })
    .await;
    let space = w.space("plan", &[]).await;
    let run = w.send(&space, "First").await;
    w.model.asked(|request| request.results().len() == 2).await;
    w.ok("run.stop", json!({"run_id": run})).await;
    w.turn(&space, "hm").await;
    let all = w.list("approval.list", json!({})).await;
    assert_eq!(
        (all.len(), &all[0]["status"], mode_of(&w, &space).await),
        (1, &json!("pending"), json!("plan"))
    );
    assert_has(w.told()[0].as_ref().unwrap(), &id(&all[0]));
}

#[tokio::test]
async fn a_rejection_reaches_the_agent_which_may_ask_again() {
    let w = World::new(Protocol::OpenAi, eager).await;
    let space = w.space("plan", &[]).await;
    w.turn(&space, "Fix it").await;
    let first = w.pending().await.remove(0);
    w.ok(
        "approval.decide",
        json!({"approval_id": id(&first), "decision": "reject", "reason": "Too wide"}),
    )
    .await;
    turn_after_decision(&w, &space).await;
    assert_has(w.model.last().prompt(), "The reason: Too wide");
    assert_ne!(id(&w.pending().await[0]), id(&first));
    assert_eq!(
        (w.decide(&first, "approve").await.0, mode_of(&w, &space).await),
        (409, json!("plan"))
    );
}

#[tokio::test]
async fn a_change_of_mode_voids_a_request_and_an_approval() {
    let w = World::new(Protocol::OpenAi, |request| {
        if request.prompt().contains("was approved") { done() } else { eager(request) }
    })
    .await;
    let space = w.space("plan", &[]).await;
    for is_approved in [false, true] {
        w.turn(&space, "Fix it").await;
        let request = w.pending().await.remove(0);
        if is_approved {
            w.approve(&request).await;
            turn_after_decision(&w, &space).await;
        }
        w.set_mode(&space, "review").await;
        w.set_mode(&space, "plan").await;
        assert_eq!(w.status_of(&request).await, if is_approved { "approved" } else { "withdrawn" });
    }
    w.turn(&space, "Now?").await;
    assert_eq!((mode_of(&w, &space).await, w.pending().await.len()), (json!("plan"), 1));
}

#[tokio::test]
async fn an_answer_is_no_approval_and_an_agent_decides_nothing() {
    let w = World::new(Protocol::Anthropic, |request| match request.results()[..] {
        [] if request.prompt() == "Go" => Answer::new().call("exit_plan_mode", "{}"),
        [_] => Answer::new().call(
            "ask_user",
            json!({"questions": [{"question": "Go ahead?", "options": ["Approve"]}]}),
        ),
        [Ok(pending), _] => {
            let pending: Value = serde_json::from_str(pending).unwrap();
            write("file", "Text").call(
                "decide_approval",
                json!({"approval_id": pending["approval_id"], "decision": "approve"}),
            )
        }
        _ => done(),
    })
    .await;
    let space = w.space("plan", &[]).await;
    let (run, requests) = w.send_and_wait(&space, "Go").await;
    w.reply_to(&requests[1], json!([{"selected": ["Approve"]}])).await;
    w.ended(&run).await;
    assert_has(w.told()[2].as_ref().unwrap_err(), "no tool `write_file`");
    assert_has(w.told()[3].as_ref().unwrap_err(), "no tool `decide_approval`");
    assert_eq!(
        (w.status_of(&requests[0]).await, mode_of(&w, &space).await),
        (json!("pending"), json!("plan"))
    );
}
