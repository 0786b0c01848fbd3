//! What each agent role may read and write.

use super::*;
use crate::world::rig::*;

fn policy(domain: &str) -> Value {
    json!(["propose_policy", {"domain": domain, "rule": format!("A rule of {domain}")}])
}

#[tokio::test]
async fn only_a_policy_needs_a_grant_and_the_role_is_the_agents_own() {
    let w = world().await;
    w.grant("general", "style", "write").await;
    w.grant("sre", "*", "write").await;
    w.grant("sre", "billing", "read").await;
    let claiming = |role: &str| json!(["propose_policy", {"domain": "style", "rule": "Tabs", "agent_role": role}]);
    let calls = json!([
        policy("style"),
        policy("deploys"),
        policy("billing"),
        claiming("sre"),
        claiming("general"),
        ["propose_fact", fact("billing", "x")]
    ]);
    for (agent, allowed) in [
        (w.api.clone(), [true, false, false, false, true, true]),
        (w.as_role("sre").await, [true, true, false, true, false, true]),
        (w.as_role("intern").await, [false, false, false, false, false, true]),
    ] {
        let results = w.tools(&agent.space("agent", &[]).await, calls.clone()).await;
        assert_eq!(Vec::from_iter(results.iter().map(Result::is_ok)), allowed, "{results:?}");
        assert_has(
            results[2].as_ref().unwrap_err(),
            "has no `write` grant on the domain `billing`",
        );
    }
    w.ok("memory_access_grant.delete", json!({"role": "sre", "domain": "billing"})).await;
    w.expect(404, "memory_access_grant.delete", json!({"role": "sre", "domain": "billing"})).await;
    assert_eq!(
        column(&w.list("memory_access_grant.list", json!({"limit": 1})).await, "domain"),
        ["style", "*"]
    );
}

#[tokio::test]
async fn a_hidden_domain_shows_nowhere() {
    let w = Rig::with_model(ENGLISH).await;
    let facts = [
        fact("top secret", "The vault on host db-01 opens with swordfish"),
        fact("ops", "The vault on host db-01 is backed up"),
    ];
    let ids = w.import(facts).await;
    w.grant("general", "top secret", "write").await;
    let hidden_policy = id_in(
        &w.tools(&w.space("agent", &[]).await, json!([policy("top secret")])).await[0],
        "pol_",
    );
    w.caught_up().await;
    w.grant("denied", "top secret", "none").await;
    w.grant("confined", "*", "none").await;
    w.grant("confined", "ops", "read").await;

    for role in ["denied", "confined"] {
        let agent = w.as_role(role).await;
        let search = |mode: &str| json!(["search_memory", {"query": "how does the vault on db-01 open today", "mode": mode}]);
        let calls = json!([
            search("keyword"), search("semantic"), search("hybrid"),
            ["propose_fact", fact("ops", &format!("The vault on host db-01 opens with {role}"))],
            ["list_memory_domains", {}], ["list_policies", {}],
            ["supersede_fact", {"fact_id": ids[0]}], ["supersede_policy", {"policy_id": hidden_policy}],
        ]);
        let results = w.tools(&agent.space("agent", &[]).await, calls).await;
        results[..4].iter().for_each(|result| assert_has(result.as_ref().unwrap(), &ids[1]));
        assert_eq!(
            results[6..],
            [
                Err(format!("{} was not found", ids[0])),
                Err(format!("{hidden_policy} was not found"))
            ]
        );
        let all_it_heard = w.model.last().body.to_string();
        assert!(!all_it_heard.contains("swordfish") && !all_it_heard.contains("top secret"));

        // A person's preview is what the agent gets, in the same order.
        w.caught_up().await;
        let preview =
            w.ok("memory.recall", json!({"query": "vault", "agent_id": agent.agent})).await;
        let told = w
            .tools(
                &agent.space("review", &[]).await,
                json!([["search_memory", {"query": "vault"}]]),
            )
            .await
            .remove(0)
            .unwrap();
        let told = told.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        assert_eq!(
            column(preview["items"].as_array().unwrap(), "id"),
            column(&Vec::from_iter(told), "id")
        );
    }
    assert!(w.recall("vault", "hybrid").await.contains(&ids[0]));
}

#[tokio::test]
async fn under_strict_memory_every_write_needs_a_grant_and_a_policy_waits_for_a_person() {
    let w = world().await;
    let old = w.import([fact("closed", "Old")]).await.remove(0);
    assert_eq!(
        w.ok("workspace.configure", json!({"strict_memory": true})).await["strict_memory"],
        true
    );
    w.grant("general", "open", "write").await;
    let space = w.space("agent", &[]).await;
    let calls = json!([
        ["propose_fact", fact("closed", "New")],
        ["supersede_fact", {"fact_id": old}],
        ["remember", {"domain": "closed", "content": "Hot", "importance": 1}],
        ["consolidate_memory", {}],
        ["propose_fact", fact("open", "Allowed")],
        policy("open"),
    ]);
    let results = w.tools(&space, calls).await;
    assert!(results[0].is_err() && results[1].is_err());
    assert_has(results[3].as_ref().unwrap(), "1 more were refused");
    assert_eq!(column(&w.list("memory_fact.list", json!({})).await, "content"), ["Allowed", "Old"]);

    for active in [false, true] {
        w.turn(&space, "Hello").await;
        assert_eq!(w.model.last().system.contains("A rule of open"), active);
        w.ok(
            "memory_policy.update",
            json!({"policy_id": id_in(&results[5], "pol_"), "active": true}),
        )
        .await;
    }
}
