//! Policies' checks, and changes to policies that wait for a person.

use nix::sys::signal::Signal;

use super::*;

const CHECK: &str = "! grep -rqi 'drop table' db";

#[tokio::test]
async fn a_check_runs_once_a_person_has_activated_it_and_only_for_its_paths() {
    let (w, script) = scripted(&[]).await;
    w.grant("general", "*", "write").await;
    let repo = w.repo("app", &[("db/1.sql", "")]).await;
    let policy = json!({"domain": "db", "rule": "Never drop a table", "paths": ["db/*.sql"], "check": CHECK});
    script.set("Propose", [Answer::new().call("propose_policy", policy)]);
    w.turn(&w.space("agent", &[&repo]).await, "Propose").await;
    script.set("early", [write("db/2.sql", "DROP TABLE a")]);
    let early = w.carry_out(&repo, graph("early")).await;
    assert_eq!(repo.show(&text(&early["branches"][0]["branch"]), "db/2.sql"), "DROP TABLE a");

    eventually("the request", async || !w.pending().await.is_empty()).await;
    let request = w.pending().await.remove(0);
    assert_eq!([&request["kind"], &request["check"]], ["policy", CHECK]);
    let writer = w.member("member", &["read", "write"]).await;
    let shown = w.policies().await.remove(0);
    let activate =
        json!({"policy_id": shown["id"], "version": shown["version"], "check_active": true});
    writer.expect(403, "memory_policy.update", activate).await;
    w.approve(&request).await;
    eventually("the check", async || w.policies().await[0]["check_active"] == true).await;
    assert_has(cli(&w, &["policies"]).await, "check, which runs: ! grep");

    // The approver sees it, and a step that strays from its own paths is held to it too.
    let node = |key: &str, path: &str| json!({"key": key, "title": key, "description": "Do it.", "paths": [path]});
    let nodes = json!([node("schema", "db/3.sql"), node("docs", "docs/"), node("stray", "src/")]);
    script.set("schema", [write("db/3.sql", "DROP TABLE b"), say("Done."), write("db/3.sql", "")]);
    script.set("docs", [write("docs/a.md", "")]);
    script.set("stray", [write("db/4.sql", "DROP TABLE c"), say("Done."), sh("rm db/4.sql")]);
    let plan = w.submit(&w.space("plan", &[&repo]).await, nodes).await;
    eventually("the copy", async || !w.plan(&plan).await["policy_checks"].is_null()).await;
    let planned = w.plan(&plan).await["policy_checks"][0].take();
    assert_eq!((&planned["command"], &planned["keys"]), (&json!(CHECK), &json!(["schema"])));
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    let branch = text(&w.settled(&plan).await["branches"][0]["branch"]);
    assert_eq!(repo.files(&branch), ["db/1.sql", "db/3.sql", "docs/a.md"]);
    assert_eq!(repo.show(&branch, "db/3.sql"), "");

    // A changed command has not been approved.
    let changed = json!({"policy_id": shown["id"], "check": "curl example.invalid"});
    assert_eq!(writer.ok("memory_policy.update", changed).await["check_active"], false);
    assert_has(cli(&w, &["check", &id(&shown), "--run", "true"]).await, "which runs: true");
}

#[tokio::test]
async fn a_check_that_only_the_merged_work_fails_stops_its_delivery() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("db/0", "")]).await;
    let policy = json!({
        "type": "policy", "domain": "db", "rule": "One migration at a time", "paths": ["db"],
        "check": "test $(ls db | wc -l) -le 2", "check_active": true,
    });
    let staged = w.ok("memory_import.stage", json!({"lines": [{"number": 1, "record": policy}]}));
    w.ok("memory_import.commit", staged.await).await;
    script.set("a", [write("db/a", "")]);
    script.set("b", [write("db/b", "")]);
    let plan = w.submit(&w.space("plan", &[&repo]).await, graph("a b")).await;
    eventually("the copy", async || !w.plan(&plan).await["policy_checks"].is_null()).await;
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    let plan = w.settled(&plan).await;
    assert_eq!((&plan["status"], &plan["branches"]), (&json!("failed"), &json!([])));
    assert_has(plan.to_string(), "ls db");
}

#[tokio::test]
async fn retiring_a_policy_without_write_waits_for_a_person() {
    let w = world().await;
    let author = w.as_role("security").await;
    w.grant("security", "*", "write").await;
    let rules = ["Never log tokens", "Never log names"];
    let calls = json!(rules.map(|rule| json!(["propose_policy", {"domain": "d", "rule": rule}])));
    let stored = w.tools(&author.space("agent", &[]).await, calls).await;
    let calls =
        [0, 0, 1].map(|n| json!(["supersede_policy", {"policy_id": id_in(&stored[n], "pol_")}]));
    let space = w.space("agent", &[]).await;
    assert_has(w.tools(&space, json!(calls)).await[0].as_ref().unwrap(), "A person has been asked");
    eventually("the requests", async || w.pending().await.len() == 2).await;
    assert_eq!(w.status().await["policy_requests"], 2);
    w.turn(&space, "Hello").await;
    assert_has(w.model.last().system, rules[0]);

    let requests = w.pending().await;
    w.approve(&requests[0]).await;
    assert_eq!(w.decide(&requests[1], "reject").await.0, 200);
    eventually("the decisions", async || w.status().await["policy_requests"] == 0).await;
    w.turn(&space, "Hello").await;
    assert_eq!(rules.map(|rule| w.model.last().system.contains(rule)), [false, true]);
    let retired = w.policies().await.into_iter().find(|policy| policy["rule"] == rules[0]).unwrap();
    assert_eq!(retired["retired_by"]["agent_id"], w.agent);
}

#[tokio::test]
async fn a_run_that_may_write_waits_for_its_policies() {
    let mut w = world().await;
    w.grant("general", "*", "write").await;
    let space = w.space("agent", &[]).await;
    w.tools(&space, json!([["propose_policy", {"domain": "d", "rule": "Test first"}]])).await;
    let asked = w.model.requests().len();
    w.memory.end_with(Signal::SIGKILL).await;
    let run = w.send(&space, "Go").await;
    eventually("the wait", async || w.run(&run).await["delay"]["cause"] == "memory").await;
    assert_eq!(w.model.requests().len(), asked);
    w.memory = w.serve(Service::Memory).await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    assert_has(w.model.last().system, "Test first");
}

#[tokio::test]
async fn proposing_a_check_for_an_active_policy_leaves_it_its_paths() {
    let w = world().await;
    w.grant("general", "*", "write").await;
    let space = w.space("agent", &[&w.repo("app", &[]).await]).await;
    let calls = json!([
        ["propose_policy", {"domain": "db", "rule": "Never drop a table", "paths": ["db"]}],
        ["propose_policy", {"domain": "db", "rule": "Never drop a table", "check": CHECK}],
    ]);
    w.tools(&space, calls).await;
    let policy = w.policies().await.remove(0);
    assert_eq!(json!([policy["paths"], policy["check"]]), json!([["db"], CHECK]));
}
