//! What must never be stored, linger or be half told.

use super::*;
use crate::world::rig::{ENGLISH, Rig};

#[tokio::test]
async fn a_secret_is_refused_wherever_memory_is_written() {
    let w = world().await;
    w.grant("general", "*", "write").await;
    let secret = format!("Deploy with {}_x7Kq2Lm9Zt4Vb8Nc1Rd5Wf3Yh6Pj0Sg2Ua9E", "ghp");
    let old = w.learn(&["Deploy by hand"]).await.remove(0);
    let calls = json!([
        ["propose_fact", fact("d", &secret)],
        ["supersede_fact", {"fact_id": old, "content": secret}],
        ["propose_policy", {"domain": "d", "rule": secret}],
        ["propose_policy", {"domain": "d", "rule": "Deploy", "check": secret}],
        ["remember", {"content": secret}],
        ["update_my_notes", {"content": secret}],
        ["record_observation", {"observation": secret}],
    ]);
    for result in w.tools(&w.space("agent", &[]).await, calls).await {
        assert_has(result.unwrap_err(), "holds a secret");
    }
    let meeting = json!({"meeting_id": "m", "title": "T", "held_at": "2026-01-01T00:00:00Z", "decisions": [secret]});
    let line = json!({"number": 1, "record": {"type": "policy", "domain": "d", "rule": secret}});
    let staged = w.ok("memory_import.stage", json!({"lines": [line]})).await;
    for (operation, body) in [
        ("memory_fact.import", json!({"facts": [fact("d", &secret)]})),
        ("memory_fact.update", json!({"fact_id": old, "content": secret})),
        ("meeting.record", meeting),
        ("memory_import.commit", staged),
    ] {
        let refusal = w.expect(422, operation, body).await.to_string();
        assert!(refusal.contains("holds a secret") && !refusal.contains("x7Kq"), "{refusal}");
    }
    assert!(!cli(&w, &["export"]).await.contains("x7Kq"));
}

#[tokio::test]
async fn a_deleted_facts_text_leaves_events_transcripts_and_later_prompts() {
    let (w, script) = scripted(&[]).await;
    let content = "The \"Lighthouse\" merger with Zephyr closes\nin March";
    let [writing, reading] = [w.space("agent", &[]).await, w.space("agent", &[]).await];
    script.set("Record", [Answer::new().call("propose_fact", fact("deals", content))]);
    w.turn(&writing, "Record").await;
    let question = "When does the Lighthouse merger close?";
    let search = Answer::new().call("search_memory", json!({"query": "merger"}));
    script.set(question, [search, say(&format!("Memory says: {content}"))]);
    w.turn(&reading, question).await;

    w.ok("memory_fact.delete", json!({"fact_id": id(&w.facts().await[0])})).await;
    eventually("the text to go", async || !w.everything().await.to_lowercase().contains("zephyr"))
        .await;
    for space in [writing, reading] {
        assert_eq!(w.turn(&space, "Go on").await["outcome"], "done");
        assert!(!w.model.last().body.to_string().contains("Zephyr"));
    }
}

#[tokio::test]
async fn an_export_is_the_memory_of_one_moment() {
    let w = world().await;
    let ids = w.learn(&["first", "second", "third"]).await;
    let before = w.list("memory.export", json!({})).await;
    let mut page = w.ok("memory.export", json!({"limit": 1})).await;
    w.ok("memory_fact.update", json!({"fact_id": ids[1], "content": "edited"})).await;
    let calls = json!([
        ["supersede_fact", {"fact_id": ids[2], "content": "fourth"}],
        ["update_my_notes", {"content": "Later"}],
    ]);
    w.tools(&w.space("agent", &[]).await, calls).await;
    let mut records = page["items"].as_array().unwrap().clone();
    while !page["next"].is_null() {
        page = w.ok("memory.export", json!({"limit": 1, "after": page["next"]})).await;
        records.extend(page["items"].as_array().unwrap().clone());
    }
    assert_eq!(records, before);
    assert_eq!(w.list("memory.export", json!({})).await.len(), 5);
}

#[tokio::test]
async fn a_search_says_so_when_the_index_has_lost_points_and_that_repairs_it() {
    let w = Rig::with_model(ENGLISH).await;
    w.learn(&["Backups are kept offsite", "The cat is called Biscuit"]).await;
    w.caught_up().await;
    let recall = async || w.ok("memory.recall", json!({"query": "pets", "mode": "semantic"})).await;
    assert_eq!(recall().await["notice"], Value::Null);
    let lost = qdrant_client::qdrant::DeletePointsBuilder::new(w.collection().await);
    w.qdrant.delete_points(lost.points(vec![2_u64]).wait(true)).await.unwrap();
    assert_has(text(&recall().await["notice"]), "being repaired");
    eventually("the repair", async || recall().await["notice"].is_null()).await;
    assert_has(text(&recall().await["items"][0]["content"]), "Biscuit");
}

#[tokio::test]
async fn a_superseded_fact_can_be_restored() {
    let w = world().await;
    let old = w.learn(&["The cache is Redis"]).await.remove(0);
    let calls = json!([["supersede_fact", {"fact_id": old, "content": "There is no cache"}]]);
    w.tools(&w.space("agent", &[]).await, calls).await;
    assert!(w.recall("Redis", "keyword").await.is_empty());
    assert_has(cli(&w, &["restore", &old]).await, "The cache is Redis");
    assert_eq!(w.recall("Redis", "hybrid").await[0], old);
    assert_eq!(column(&w.facts().await, "superseded_at"), [Value::Null, Value::Null]);
}
