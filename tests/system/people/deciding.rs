//! Who may decide, and the one list of all that waits.

use crate::world::*;

#[tokio::test]
async fn one_list_and_its_stream_show_all_that_waits() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let space = w.space("plan", &[]).await;
    let plan = w.submit(&space, graph("a")).await;
    w.ok("plan.revise", json!({"plan_id": plan, "revision": 1, "nodes": graph("a b")})).await;
    w.send_and_wait(&space, json!([["exit_plan_mode", {}], ask(&["Why?"])])).await;
    w.send_and_wait(
        &w.space("agent", &[]).await,
        json!([["bash", {"command": "true", "network": true}]]),
    )
    .await;
    let pending = w.pending().await;
    assert_eq!(
        Vec::from_iter(pending.iter().map(|it| text(&it["kind"]))),
        ["plan", "plan_exit", "question", "tool_call"]
    );
    assert_eq!((&pending[0]["revision"], &pending[0]["steps"]), (&json!(2), &json!(2)));
    assert_eq!(w.list("approval.list", json!({"limit": 1, "space_id": space})).await.len(), 4);

    let mut stream = w.member("viewer", &["read"]).await.inbox("").await;
    let mut seen = Vec::new();
    for _ in 0..4 {
        seen.push(stream.next().await.unwrap());
    }
    let cursor = format!("?after={}", seen[3]["seq"]);
    seen.sort_by_key(id);
    assert_eq!(seen, pending);
    let stale = &w.list("approval.list", json!({"status": "withdrawn"})).await[0];
    assert_eq!(w.decide(stale, "approve").await.1["code"], "stale_revision");
    let (_, rejected) = w.decide(&pending[3], "reject").await;
    assert_eq!(stream.next().await.unwrap(), rejected);
    assert_eq!(w.inbox(&cursor).await.next().await.unwrap(), rejected);

    let stranger = Api::in_new_workspace(&w.url, &w.token).await;
    assert_eq!(
        (stranger.pending().await.len(), stranger.decide(&pending[1], "approve").await.0),
        (0, 404)
    );
}

#[tokio::test]
async fn a_plan_can_be_decided_from_the_list_and_the_loser_learns_by_whom() {
    let w = World::plain().await;
    let plan = w.submit(&w.space("plan", &[]).await, graph("a")).await;
    let (request, person) = (w.pending().await.remove(0), w.member("member", &ALL_SCOPES).await);
    person.approve(&request).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    for (status, problem) in [
        w.decide(&request, "reject").await,
        w.call("plan.approve", json!({"plan_id": plan, "revision": 1})).await,
    ] {
        assert_eq!((status, &problem["decided_by"]), (409, &person.user_id().await));
    }

    let plan = w.submit(&w.space("plan", &[]).await, graph("a")).await;
    w.ok("plan.cancel", json!({"plan_id": plan})).await;
    assert_eq!(w.pending().await.len(), 0);
}

#[tokio::test]
async fn deciding_needs_a_member_with_the_approve_scope_and_is_audited() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let calls = json!([["bash", {"command": "true", "network": true}], ask(&["Why?"])]);
    let (_, requests) = w.send_and_wait(&w.space("agent", &[]).await, calls).await;
    for person in [
        w.member("admin", &["read", "write", "admin"]).await,
        w.member("viewer", &ALL_SCOPES).await,
    ] {
        assert_eq!(person.decide(&requests[0], "approve").await.0, 403);
        assert_eq!(person.reply_to(&requests[1], json!([{"text": "So"}])).await.0, 403);
    }
    let decisions =
        futures::future::join_all([(); 10].map(|()| w.decide(&requests[0], "approve"))).await;
    let count = |wanted| decisions.iter().filter(|(status, _)| *status == wanted).count();
    assert_eq!((count(200), count(409)), (1, 9));
    eventually("the audit entry", async || {
        let entries = w.list("audit.list", json!({})).await;
        entries.iter().any(|it| {
            it["operation"] == "approval.decide"
                && it["details"]["approval_id"] == requests[0]["id"]
        })
    })
    .await;
}

#[tokio::test]
async fn a_second_person_is_nobody_who_prompted_submitted_or_edited() {
    let w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some(_) if request.results().is_empty() => {
            Answer::new().call("bash", json!({"command": "true", "network": true}))
        }
        _ => obedient(request),
    })
    .await;
    let [prompter, answerer, editor, reviewer] = [
        w.member("member", &ALL_SCOPES).await,
        w.member("member", &ALL_SCOPES).await,
        w.member("member", &ALL_SCOPES).await,
        w.member("member", &ALL_SCOPES).await,
    ];
    let space = w.space("plan", &[]).await;
    let calls = json!([ask(&["Why?"]), ["exit_plan_mode", {}], ["submit_plan", {"goal": "Goal", "nodes": graph("a")}]]);
    let (run, question) = prompter.send_and_wait(&space, calls).await;
    answerer.reply_to(&question[0], json!([{"text": "So"}])).await;
    let plan = text(&w.ended(&run).await["plan_id"]);
    editor.ok("plan.revise", json!({"plan_id": plan, "revision": 1, "nodes": graph("a>a")})).await;
    prompter.ok("plan.revise", json!({"plan_id": plan, "revision": 2, "nodes": graph("b")})).await;

    w.configure(json!({"require_second_person": true})).await;
    let requests = w.pending().await;
    assert_eq!(prompter.decide(&requests[0], "approve").await.0, 403);
    for author in [&prompter, &answerer, &editor] {
        let problem =
            author.expect(403, "plan.approve", json!({"plan_id": plan, "revision": 3})).await;
        assert_has(text(&problem["detail"]), "requires a second person");
        assert_eq!(author.decide(&requests[1], "approve").await.0, 403);
    }
    reviewer.approve(&requests[1]).await;
    let step = text(&w.plan(&plan).await["nodes"][0]["run_id"]);
    let blocked = w.waits_of(&space, &step).await;
    assert_eq!(editor.decide(&blocked[0], "approve").await.0, 403);
    reviewer.approve(&blocked[0]).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");

    let own = reviewer.submit(&space, graph("a")).await;
    reviewer.expect(403, "plan.approve", json!({"plan_id": own, "revision": 1})).await;
    reviewer.ok("plan.reject", json!({"plan_id": own, "revision": 1})).await;

    // A reason prompts the agent too.
    let space = w.space("plan", &[]).await;
    let reason = json!([["exit_plan_mode", {}]]).to_string();
    reviewer
        .ok(
            "plan.reject",
            json!({"plan_id": w.submit(&space, graph("a")).await, "revision": 1, "reason": reason}),
        )
        .await;
    w.stream(&space, 0).await.until(|e| e["type"] == "approval_opened").await;
    assert_eq!(reviewer.decide(&w.pending().await[0], "approve").await.0, 403);
}

#[tokio::test]
async fn with_a_second_person_agent_mode_is_reached_only_through_an_approval() {
    let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        0 => Answer::new().call("exit_plan_mode", "{}"),
        _ => done(),
    })
    .await;
    w.configure(json!({"require_second_person": true})).await;
    let space = w.ok("space.create", json!({"agent_id": w.agent})).await;
    assert_eq!(space["mode"], "plan");
    let space = id(&space);
    w.expect(403, "space.create", json!({"agent_id": w.agent, "mode": "chat"})).await;
    w.expect(403, "space.set_mode", json!({"space_id": space, "mode": "agent"})).await;
    w.expect(403, "run.dispatch", json!({"agent_id": w.agent, "text": "Go"})).await;

    w.turn(&space, "Go").await;
    let reviewer = w.member("member", &ALL_SCOPES).await;
    reviewer.approve(&w.pending().await[0]).await;
    let changed =
        w.stream(&space, 0).await.until(|e| e["type"] == "mode_changed").await.pop().unwrap();
    assert_eq!(
        (&changed["mode"], &changed["user_id"]),
        (&json!("agent"), &reviewer.user_id().await)
    );
}
