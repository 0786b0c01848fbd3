//! What people do with memory: browse, correct and delete.

use super::*;

#[tokio::test]
async fn the_list_filters_by_plain_text_and_scope_and_sorts_two_ways() {
    let w = world().await;
    let repo = w.repo("app", &[]).await;
    w.import([
        json!({"domain": "Équipe", "topic": "a", "content": "100% of deploys", "confidence": 0.2}),
        json!({"domain": "ops", "topic": "Redeploying", "content": "snake_case", "confidence": 0.9, "repo_id": repo.id}),
        json!({"domain": "ops", "topic": "c", "content": "snakeXcase", "confidence": 0.5}),
    ])
    .await;
    for (mut filter, topics) in [
        (json!({}), vec!["c", "Redeploying", "a"]),
        (json!({"sort": "confidence"}), vec!["Redeploying", "c", "a"]),
        (json!({"contains": "EPLOY"}), vec!["Redeploying", "a"]),
        (json!({"contains": "éQUIPE"}), vec!["a"]),
        (json!({"contains": "%"}), vec!["a"]),
        (json!({"contains": "e_c"}), vec!["Redeploying"]),
        (json!({"repo_id": repo.id}), vec!["Redeploying"]),
        (json!({"workspace_only": true}), vec!["c", "a"]),
    ] {
        filter["limit"] = json!(1);
        assert_eq!(column(&w.list("memory_fact.list", filter).await, "topic"), topics);
    }
    w.expect(422, "memory_fact.list", json!({"after": "x"})).await;
    let domains = w.list("memory_domain.list", json!({"limit": 1})).await;
    assert_eq!(
        json!(domains),
        json!([{"name": "ops", "facts": 2, "policies": 0}, {"name": "Équipe", "facts": 1, "policies": 0}])
    );
    assert_eq!(
        column(&w.list("memory_topic.list", json!({"domain": "ops", "limit": 1})).await, "name"),
        ["Redeploying", "c"]
    );
}

#[tokio::test]
async fn a_save_over_someone_elses_edit_is_refused() {
    let w = world().await;
    let ids = w.import([fact("old", "Runs on Jenkins"), fact("new", "Taken")]).await;
    let edit = json!({"fact_id": ids[0], "version": 1, "domain": "new", "content": "Runs on Buildkite", "confidence": 0.35});
    let saved = w.ok("memory_fact.update", edit.clone()).await;
    assert_eq!(w.expect(409, "memory_fact.update", edit).await["code"], "stale_revision");
    assert_eq!(
        w.expect(409, "memory_fact.update", json!({"fact_id": ids[0], "content": "Taken"})).await["code"],
        "already_exists"
    );
    assert_eq!(w.ok("memory_fact.get", json!({"fact_id": ids[0]})).await, saved);
    assert_eq!(
        (w.recall("Jenkins", "keyword").await.len(), w.recall("Buildkite", "keyword").await.len()),
        (0, 1)
    );
    assert_eq!(column(&w.list("memory_domain.list", json!({})).await, "name"), ["new"]);

    let notes = |content: &str| json!({"agent_id": w.agent, "content": content, "version": 0});
    w.ok("agent_notes.set", notes("From a person")).await;
    w.expect(409, "agent_notes.set", notes("From another")).await;
    w.turn(&w.space("review", &[]).await, "Hello").await;
    assert_has(w.model.last().system, "From a person");
}

#[tokio::test]
async fn policies_can_be_edited_paused_and_deleted_and_the_counts_follow() {
    let w = world().await;
    w.grant("general", "*", "write").await;
    let calls = ["a", "b"].map(|rule| json!(["propose_policy", {"domain": "d", "rule": rule}]));
    let space = w.space("agent", &[]).await;
    let results = w.tools(&space, json!(calls)).await;
    let [a, b] = [0, 1].map(|n| id_in(&results[n], "pol_"));
    let run = &of_type(&w.events(&space).await, "run_finished", "run_id")[0];
    assert_eq!(
        w.list("memory_policy.list", json!({})).await[0]["author"],
        json!({"user_id": null, "agent_id": w.agent, "run_id": run})
    );
    w.import([fact("d", "x")]).await;
    w.ok(
        "memory_policy.update",
        json!({"policy_id": a, "version": 1, "rule": "edited", "active": false}),
    )
    .await;
    w.expect(409, "memory_policy.update", json!({"policy_id": a, "version": 1, "active": true}))
        .await;
    assert_eq!(
        column(&w.list("memory_policy.list", json!({"active": false})).await, "rule"),
        ["edited"]
    );
    let status = w.status().await;
    assert_eq!([&status["facts"], &status["active_policies"], &status["pending"]], [1, 1, 1]);
    assert_eq!(status["state"], "off");
    w.ok("memory_policy.delete", json!({"policy_id": b})).await;
    assert_eq!(column(&w.list("memory_policy.list", json!({})).await, "id"), [a.as_str()]);

    let other = Api::in_new_workspace(&w.url, &w.token).await;
    for (operations, body) in [
        ("memory_policy.update memory_policy.delete", json!({"policy_id": a})),
        (
            "memory_fact.get memory_fact.update memory_fact.delete",
            json!({"fact_id": w.facts().await[0]["id"]}),
        ),
        ("agent_notes.get", json!({"agent_id": w.agent})),
        ("agent_notes.set", json!({"agent_id": w.agent, "content": ""})),
        ("memory.recall", json!({"agent_id": w.agent, "query": "x"})),
    ] {
        for operation in operations.split(' ') {
            other.expect(404, operation, body.clone()).await;
        }
    }
}

#[tokio::test]
async fn a_deleted_fact_leaves_no_word_of_itself() {
    let w = world().await;
    let fact_id = w.import([fact("d", "The password is xylophon")]).await.remove(0);
    let edit = json!({"fact_id": fact_id, "topic": "xylophon"});
    assert_eq!(
        Api::answer(w.post("memory_fact.update").header("Idempotency-Key", "k").json(&edit))
            .await
            .0,
        200
    );
    let holds_it = async || w.everything().await.contains("xylophon");
    assert!(holds_it().await);
    w.ok("memory_fact.delete", json!({"fact_id": fact_id})).await;
    let is_audited = async || {
        json!(w.list("audit.list", json!({})).await).to_string().contains("memory_fact.delete")
    };
    eventually("the audit entry", is_audited).await;
    assert!(!holds_it().await);
}

#[tokio::test]
async fn a_deleted_fact_leaves_the_hot_tier_too() {
    let (w, words) = (world().await, "The password is xylophon");
    let space = w.space("agent", &[]).await;
    w.tools(&space, json!([["remember", {"content": words, "importance": 1}]])).await;
    let fact_id = w.import([fact("d", words)]).await.remove(0);
    w.ok("memory_fact.delete", json!({"fact_id": fact_id})).await;
    let told = w.tools(&space, json!([["consolidate_memory", {}]])).await;
    assert_has(told[0].clone().unwrap(), "0 became facts");
}

#[tokio::test]
async fn a_part_of_a_fact_is_found_with_the_letters_of_either_keyboard() {
    let w = World::plain().await;
    let facts = ["رسید محفوظ ہے", "رَسيد گم ہے", "کچھ اور"]
        .map(|it| json!({"domain": "ops", "topic": "a", "content": it}));
    w.ok("memory_fact.import", json!({"facts": facts})).await;
    for part in ["رسيد", "رسید"] {
        assert_eq!(w.list("memory_fact.list", json!({"contains": part})).await.len(), 2, "{part}");
    }
}
