//! Rules that allow, hold or deny a call.

use crate::world::*;

in_both_protocols! {
    each_verdict_reaches_only_its_own_call,
}

async fn each_verdict_reaches_only_its_own_call(protocol: Protocol) {
    let w = World::new(protocol, obedient).await;
    w.configure(json!({"guardrails": [{"command": "touch", "verdict": "ask"}]})).await;
    let repo = w.repo("app", &[("README", "Hello")]).await;
    let space = w.space("agent", &[&repo]).await;
    let (run, requests) =
        w.send_and_wait(&space, json!([bash("touch a"), bash("touch b"), bash("touch c")])).await;
    let commands = Vec::from_iter(requests.iter().map(|it| text(&it["arguments"]["command"])));
    assert_eq!(commands, ["touch a", "touch b", "touch c"]);
    assert_has(text(&requests[0]["why"]), "`ask` for `touch`");

    w.approve(&requests[2]).await;
    w.ok(
        "approval.decide",
        json!({"approval_id": id(&requests[1]), "decision": "reject", "reason": "Not b"}),
    )
    .await;
    assert_eq!(w.decide(&requests[1], "approve").await.0, 409);
    assert_eq!(w.reply_to(&requests[0], json!([{"text": "yes"}])).await.0, 422);
    assert_eq!(w.run(&run).await["status"], "waiting");
    w.approve(&requests[0]).await;
    w.ended(&run).await;
    assert_eq!(repo.files(&format!("naqsha/{space}")), ["README", "a", "c"]);
    assert_has(w.told()[1].as_ref().unwrap_err(), "Their reason: Not b");
}

#[tokio::test]
async fn an_approval_is_good_for_one_call() {
    let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        0 | 1 => Answer::new().call("bash", json!({"command": "echo again", "network": true})),
        _ => done(),
    })
    .await;
    let space = w.space("agent", &[]).await;
    let (run, first) = w.send_and_wait(&space, "Go").await;
    assert_eq!(first[0]["why"], "it wants the network");
    w.approve(&first[0]).await;
    let second = w.waits_of(&space, &run).await;
    assert_ne!(id(&first[0]), id(&second[0]));
    assert_eq!(w.told(), [Ok("again\n[exit code 0]".to_owned())]);

    // A rule that is made while a call waits still applies to it.
    w.configure(json!({"guardrails": [{"command": "echo", "verdict": "deny"}]})).await;
    w.approve(&second[0]).await;
    w.ended(&run).await;
    assert_has(w.told()[1].as_ref().unwrap_err(), "Denied");
}

#[tokio::test]
async fn the_strictest_rule_wins_and_nothing_rides_on_a_prefix() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    w.configure(json!({"guardrails": [
        {"command": "git", "verdict": "allow"},
        {"command": "git push", "verdict": "deny"},
        {"command": "echo", "network": true, "verdict": "allow"},
        {"tool": "edit_file", "verdict": "deny"},
        {"tool": "read_file", "verdict": "deny"},
    ]}))
    .await;
    let repo = w.repo("app", &[("README", "Hello")]).await;
    let space = w.space("agent", &[&repo]).await;
    let read = json!(["read_file", {"path": "README"}]);
    let calls = json!([
        bash("git status"), ["bash", {"command": "echo out", "network": true}], ["write_file", {"path": "new", "content": ""}],
        bash("touch rode && git push"), bash("touch \"$(git push)\""), read,
        ["edit_file", {"path": "README", "old": "Hello", "new": "Bye"}],
    ]);
    let told = w.tools(&space, calls).await;
    assert_eq!(
        Vec::from_iter(told.iter().map(Result::is_ok)),
        [true, true, true, false, false, false, false]
    );
    assert_has(told[3].as_ref().unwrap_err(), "`deny` for `git push`");
    assert_eq!(repo.files(&format!("naqsha/{space}")), ["README", "new"]);

    for mode in ["review", "plan"] {
        let earlier = w.model.requests().len();
        let space = w.space(mode, &[&repo]).await;
        w.turn(&space, &json!([read, ["list_files", {}]]).to_string()).await;
        let request = w.model.requests().remove(earlier + 1);
        let told = request.results();
        assert_has(told[0].unwrap_err(), "`deny` for `read_file`");
        assert!(told[1].is_ok(), "{mode}");
    }
}

#[tokio::test]
async fn a_rule_that_could_never_match_is_refused() {
    let w = World::plain().await;
    let rules = json!([{"command": "rm", "verdict": "ask"}]);
    w.configure(json!({"guardrails": rules})).await;
    for (rule, field) in [
        (json!({"tool": "Bash", "verdict": "deny"}), "tool"),
        (json!({"tool": "ask_user", "verdict": "ask"}), "tool"),
        (json!({"tool": "grep", "command": "x", "verdict": "ask"}), "tool"),
        (json!({"command": "git push *", "verdict": "deny"}), "command"),
        (json!({"command": "ls && git push", "verdict": "deny"}), "command"),
        (json!({"command": "ls", "verdict": "never"}), "verdict"),
    ] {
        let problem = w.expect(422, "workspace.configure", json!({"guardrails": [rule]})).await;
        assert_eq!(problem["field"], format!("guardrails[0].{field}"));
    }
    assert_eq!(w.ok("workspace.settings", json!({})).await["guardrails"], rules);
}
