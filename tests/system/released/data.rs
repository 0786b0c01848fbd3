//! A release's database, with what its API said of it. The dump holds a checksum of each migration
//! that had been applied, so editing one of those fails here too.

use std::path::Path;

use super::{new_release, pin, pin_database, read, releases};
use crate::world::*;

const SETTINGS: [(&str, &str); 4] = [
    ("NAQSHA_LEASE_SECONDS", "2"),
    ("NAQSHA_TOKEN_DAYS", "3650"),
    ("NAQSHA_QUESTION_SECONDS", "4000000000"),
    ("NAQSHA_REPO_ALLOW", "https://git.example"),
];

/// Stores some of everything, and leaves a plan, a pipeline and a question unfinished.
async fn record(release: &Path) {
    let script =
        |request: &Request| match request.step() == Some("held") || request.prompt() == "Held" {
            true => Gate::default().then(),
            false => obedient(request),
        };
    let w = World::with(&SETTINGS, Protocol::Anthropic, script).await;
    w.configure(
        json!({"max_parallel_steps": 7, "prices": {"scripted": {"input": 1, "output": 2}}}),
    )
    .await;
    w.ok(
        "repo.add",
        json!({"name": "shop", "url": "https://git.example/shop.git", "setup": "make deps"}),
    )
    .await;
    w.ok("group.set", json!({"group": "sre", "role": "admin"})).await;
    w.ok("team.save", json!({"name": "Crew", "leader_id": w.agent})).await;
    w.ok(
        "memory_access_grant.upsert",
        json!({"role": "general", "domain": "ops", "permission": "write"}),
    )
    .await;
    let member = w.member("member", &ALL_SCOPES).await;
    let (talk, work, idle) =
        (w.space("agent", &[]).await, w.space("plan", &[]).await, w.space("plan", &[]).await);
    let calls = json!([
        ["propose_fact", {"domain": "ops", "topic": "backups", "content": "بیک اپ جمعہ کو ہوتا ہے"}],
        ["propose_policy", {"domain": "ops", "rule": "Never deploy on a Friday"}],
        ["update_my_notes", {"content": "Prefers small steps"}],
        ask(&["Which day?"]),
    ]);
    let (asking, _) = w.send_and_wait(&talk, calls).await;
    let finished = w.start(&work, "a>b").await;
    w.settled(&finished).await;
    let (running, proposed) =
        (w.start(&work, "first>held>last").await, w.submit(&idle, graph("x y")).await);
    let nodes = json!([
        {"key": "space", "type": "messaging.createSpace", "config": {"agentId": "Builder"}},
        {"key": "ask", "type": "promptAgent", "dependsOn": ["space"], "config": {"agentId": "Builder", "prompt": "{{input.text}}"}},
    ]);
    let pipeline = id(&w.ok("pipeline.save", json!({"name": "Intake", "nodes": nodes})).await);
    let pipeline_run = id(&w
        .ok("pipeline.start", json!({"pipeline_id": pipeline, "input": {"text": "Held"}}))
        .await);
    w.model.asked_for("held").await;
    w.model.asked(|request| request.prompt() == "Held").await;
    eventually("the audit log", async || {
        w.list("audit.list", json!({"operation": "pipeline."})).await.len() == 2
    })
    .await;

    let lists = "workspace.settings member.list group.list token.list audit.list agent.list team.list repo.list space.list \
        pipeline.list approval.list memory_fact.list memory_policy.list memory_access_grant.list memory.export";
    let mut replies = Vec::new();
    for (operation, request) in lists.split(' ').map(|name| (name, json!({}))).chain([
        ("space.events", json!({"space_id": talk})),
        ("run.get", json!({"run_id": asking})),
        ("plan.get", json!({"plan_id": finished})),
        ("plan.get", json!({"plan_id": proposed})),
        ("agent_notes.get", json!({"agent_id": w.agent})),
    ]) {
        replies.push(json!([operation, request, w.ok(operation, request.clone()).await]));
    }
    let state = json!({
        "workspace": w.workspace, "token": member.token, "replies": replies,
        "asking": asking, "plans": [running, proposed], "pipeline_run": pipeline_run,
    });
    pin_database(release, "data.sql", &w.database_url).await;
    pin(release, "data.json", &format!("{state}\n"));
}

/// A later release may say more.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().all(|(name, old)| match new.get(name) {
                // A cursor is opaque.
                Some(new) if name == "next" => new.is_null() == old.is_null(),
                new => new.is_some_and(|new| is_within(old, new)),
            })
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        _ => old == new,
    }
}

#[tokio::test]
async fn the_data_of_every_release_opens_whole_and_its_work_goes_on() {
    if let Some(release) = new_release() {
        record(&release).await;
    }
    for release in releases() {
        let state: Value = serde_json::from_str(&read(&release, "data.json")).unwrap();
        let (gate, url) = (Gate::default(), restored(&read(&release, "data.sql")).await);
        let held = gate.clone();
        let w = World::over(url, &SETTINGS, Protocol::Anthropic, move |_| held.then().say("Done."))
            .await;
        let operator = Api { workspace: text(&state["workspace"]), ..w.clone() };
        for reply in state["replies"].as_array().unwrap() {
            let now = operator.ok(&text(&reply[0]), reply[1].clone()).await;
            assert!(is_within(&reply[2], &now), "{reply} has become {now}");
        }

        gate.open();
        let member = Api { token: text(&state["token"]), ..operator };
        assert_eq!(
            member.ok("memory.recall", json!({"query": "جمعہ"})).await["items"][0]["topic"],
            "backups"
        );
        let question =
            member.pending().await.into_iter().find(|it| it["kind"] == "question").unwrap();
        member.reply_to(&question, json!([{"text": "Monday"}])).await;
        assert_eq!(member.ended(&text(&state["asking"])).await["status"], "completed");
        member.ok("plan.approve", json!({"plan_id": state["plans"][1], "revision": 1})).await;
        for plan in state["plans"].as_array().unwrap() {
            assert_eq!(member.settled(&text(plan)).await["status"], "completed");
        }
        assert!(w.model.for_step("first").is_empty());
        assert_eq!(member.outcome(&text(&state["pipeline_run"])).await["status"], "completed");
        assert_workspace_log_is_whole(&member).await;
    }
}

/// The events that were stored and those that have been added are one log, with each space's in its order.
async fn assert_workspace_log_is_whole(api: &Api) {
    let log = api.list("workspace.events", json!({})).await;
    assert!((1..).zip(&log).all(|(seq, event)| event["seq"] == seq));
    for space in api.list("space.list", json!({})).await {
        let of_space = log.iter().filter(|event| event["space_id"] == space["id"]);
        let own = api.events(&id(&space)).await;
        assert_eq!(
            Vec::from_iter(of_space.map(|event| (&event["space_seq"], &event["type"]))),
            Vec::from_iter(own.iter().map(|event| (&event["seq"], &event["type"])))
        );
    }
}
