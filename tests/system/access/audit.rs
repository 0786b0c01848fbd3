//! The audit log.

use crate::world::*;

async fn entries(api: &Api, filter: Value) -> Vec<Value> {
    api.list("audit.list", filter).await
}

#[tokio::test]
async fn every_service_says_who_did_what_and_none_says_what_they_wrote() {
    let mut w = World::new(Protocol::OpenAi, obedient).await;
    let (member, space) = (w.member("member", &ALL_SCOPES).await, w.space("review", &[]).await);
    let fact =
        json!({"domain": "ops", "topic": "vault", "content": "The combination is swordfish"});
    let fact = w.ok("memory_fact.import", json!({"facts": [fact]})).await["ids"][0].take();
    member.set_mode(&space, "plan").await;
    let (asking, requests) =
        w.send_and_wait(&space, json!([["exit_plan_mode", {}], ask(&["Why?"])])).await;
    let exit = requests.iter().find(|it| it["kind"] == "plan_exit").unwrap();
    member.decide(exit, "reject").await;
    let plan = w.submit(&w.space("plan", &[]).await, graph("a")).await;
    member.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    member.ok("memory_fact.update", json!({"fact_id": fact, "content": "Still swordfish"})).await;
    w.ok(
        "memory_access_grant.upsert",
        json!({"role": "ops", "domain": "ops", "permission": "read"}),
    )
    .await;
    w.configure(json!({"strict_memory": true})).await;
    member.ok("memory_fact.delete", json!({"fact_id": fact})).await;
    member.expect(404, "memory_fact.delete", json!({"fact_id": fact})).await;
    // An entry that is on its way outlives the gateway.
    w.gateway.end_with(nix::sys::signal::Signal::SIGKILL).await;
    w.gateway = w.serve(Service::Gateway).await;
    w.api.url = w.gateway.url.clone();

    let theirs =
        json!({"user_id": Api { url: w.url.clone(), ..member }.user_id().await, "limit": 2});
    eventually("the entries", async || entries(&w, theirs.clone()).await.len() == 5).await;
    let seen = entries(&w, theirs).await;
    let operations = Vec::from_iter(seen.iter().rev().map(|it| text(&it["operation"])));
    assert_eq!(
        operations,
        [
            "space.set_mode",
            "approval.decide",
            "plan.approve",
            "memory_fact.update",
            "memory_fact.delete"
        ]
    );
    assert!(seen.iter().all(|it| it["user_name"] == "member"));
    assert_eq!(seen[4]["details"]["mode"], "plan");
    assert_has(seen[3]["details"].to_string(), "reject");
    assert_eq!(
        (&seen[2]["details"]["plan_id"], &seen[2]["details"]["revision"]),
        (&json!(plan), &json!(1))
    );

    let count = async |filter| entries(&w, filter).await.len();
    eventually("the settings", async || {
        count(json!({"operation": "workspace.configure"})).await == 1
    })
    .await;
    assert_eq!(count(json!({"operation": "memory_"})).await, 4);
    assert_eq!(count(json!({"operation": "%"})).await, 0);
    assert_eq!(count(json!({"about": fact, "operation": "memory_fact.delete"})).await, 1);
    assert_eq!(count(json!({"about": plan, "since": seen[2]["at"]})).await, 1);
    assert_eq!(count(json!({"about": plan, "until": seen[2]["at"]})).await, 1);
    // The planner keeps the text for as long as a run that may have read it goes on.
    w.ok("run.stop", json!({"run_id": asking})).await;
    eventually("the fact's text to go", async || !w.everything().await.contains("swordfish")).await;

    for change in [
        "UPDATE gateway.audit SET operation = ''",
        "DELETE FROM gateway.audit",
        "TRUNCATE gateway.audit",
    ] {
        let refusal = sqlx::query(change).execute(&mut w.database().await).await.unwrap_err();
        assert_has(refusal.to_string(), "append-only");
    }
}

#[tokio::test]
async fn the_log_is_exported_whole_by_workspace_or_for_the_server() {
    let w = World::plain().await;
    let (space, other) =
        (w.space("agent", &[]).await, Api::in_new_workspace(&w.url, &w.token).await);
    for mode in ["plan", "review"].iter().cycle().take(210) {
        w.set_mode(&space, mode).await;
    }
    eventually("the entries", async || {
        entries(&w, json!({"operation": "space.set_mode"})).await.len() == 210
    })
    .await;
    let export = async |flags: &[&str]| {
        let (code, output, errors) = run(&[&["audit"], flags].concat(), to_gateway(&w), "").await;
        assert_eq!(code, 0, "{errors}");
        output
    };
    let lines = export(&["--json", "--since", "2020-01-01"]).await;
    let lines =
        Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(lines, entries(&w, json!({})).await);
    assert!(!export(&[]).await.contains(&other.agent));
    assert_has(export(&["--server", "--operation", "agent.create"]).await, &other.agent);
}
