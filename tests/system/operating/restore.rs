//! Starting again from nothing but a dump of Postgres.

use crate::world::{rig::Rig, *};

#[tokio::test]
async fn after_a_restore_plans_resume_questions_wait_and_search_works() {
    let script = |request: &Request| match request.step() {
        Some("b") => Gate::default().then(),
        _ => obedient(request),
    };
    let settings = [("NAQSHA_LEASE_SECONDS", "2")];
    let (old, _) = Rig::over(empty_database().await, &settings, script).await.and_endpoint().await;
    let facts = ["Deploys are frozen on Fridays", "The cat sleeps on the printer"];
    let facts = facts.map(|content| json!({"domain": "ops", "topic": content, "content": content}));
    old.ok("memory_fact.import", json!({"facts": facts})).await;
    old.caught_up().await;
    let (run, requests) =
        old.send_and_wait(&old.space("agent", &[]).await, json!([ask(&["Why?"])])).await;
    let plan = old.start(&old.space("plan", &[]).await, "a>b>c").await;
    old.model.asked_for("b").await;
    let (member, backup) = (old.member("member", &ALL_SCOPES).await, dump(&old.database_url).await);
    drop(old);

    let (new, endpoint) =
        Rig::over(restored(&backup).await, &settings, obedient).await.and_endpoint().await;
    let member = Api { url: new.url.clone(), ..member };
    assert_eq!(states(&member.settled(&plan).await), "a:done b:done c:done");
    assert!(new.model.for_step("a").is_empty());
    member.reply_to(&requests[0], json!([{"text": "Because"}])).await;
    assert_eq!(member.ended(&run).await["status"], "completed");

    let search = json!({"query": "on which day is deployment blocked?", "mode": "semantic"});
    let best =
        async || member.ok("memory.recall", search.clone()).await["items"][0]["content"].clone();
    eventually("the index", async || best().await == facts[0]["content"]).await;
    assert!(
        !endpoint.lock().unwrap().embedded.iter().any(|text| text.contains("Fridays")),
        "no fact is embedded again"
    );
}
