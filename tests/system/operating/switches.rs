//! Pausing a workspace, and letting its old conversations go.

use nix::sys::signal::Signal;

use crate::world::*;

#[tokio::test]
async fn a_paused_workspace_runs_nothing_and_loses_nothing() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::OpenAi, move |request| {
        match (request.step(), request.results().len()) {
            (Some("a"), 0) => write("a", "kept"),
            (Some("a"), _) => held.then().say("Done."),
            _ => done(),
        }
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("plan", &[&repo]).await;
    let plan = w.start(&space, "a>b").await;
    w.model.asked(|request| request.results().len() == 1).await;

    w.configure(json!({"paused": true})).await;
    let events = w.stream(&space, 0).await.until(|event| event["type"] == "run_requeued").await;
    assert_has(text(&events.last().unwrap()["reason"]), "paused");
    gate.open();
    let (turn, calls) =
        (w.send(&w.space("agent", &[]).await, "Hello").await, w.model.requests().len());
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    assert_eq!(other.turn(&other.space("agent", &[]).await, "Hello").await["status"], "completed");
    assert_eq!(
        (&w.run(&turn).await["status"], w.model.requests().len()),
        (&json!("queued"), calls + 1)
    );

    w.configure(json!({"paused": false})).await;
    assert_eq!(w.ended(&turn).await["status"], "completed");
    assert_eq!(states(&w.settled(&plan).await), "a:done b:done");
    assert_eq!(repo.show(&format!("naqsha/{plan}"), "a"), "kept");
}

#[tokio::test]
async fn retention_empties_idle_conversations_and_no_others() {
    let mut w = World::new(Protocol::OpenAi, obedient).await;
    let keeper = Api::in_new_workspace(&w.url, &w.token).await;
    w.configure(json!({"retention_days": 30})).await;
    let (old, waiting) = (w.space("agent", &[]).await, w.space("agent", &[]).await);
    let (asking, asked) = w.send_and_wait(&old, json!([ask(&["Forgettable words?"])])).await;
    w.reply_to(&asked[0], json!([{"text": "Forgettable words"}])).await;
    w.ended(&asking).await;
    w.set_mode(&old, "plan").await;
    let plan = w.start(&old, "a").await;
    w.settled(&plan).await;
    w.send_and_wait(&waiting, json!([ask(&["Awaited words?"])])).await;
    keeper.turn(&keeper.space("agent", &[]).await, "Kept words").await;
    let length = w.events(&old).await.len();
    w.sql("UPDATE planner.events SET at = at - interval '31 days'").await;
    w.turn(&w.space("agent", &[]).await, "Fresh words").await;

    w.planner.end_with(Signal::SIGTERM).await;
    w.planner = w.serve(Service::Planner).await;
    eventually("the sweep", async || w.events(&old).await.len() == 1).await;
    let mark = w.stream(&old, 0).await.next().await.unwrap();
    assert_eq!((&mark["type"], &mark["seq"]), (&json!("log_expired"), &json!(length + 1)));
    let requests = async || w.list("approval.list", json!({"space_id": old})).await;
    eventually("its requests to go", async || requests().await.is_empty()).await;
    let stored = w.everything().await;
    let is_kept = ["Forgettable", "Awaited", "Kept", "Fresh"]
        .map(|word| stored.contains(&format!("{word} words")));
    assert_eq!(is_kept, [false, true, true, true]);
    assert_eq!(states(&w.plan(&plan).await), "a:done");

    assert_eq!(w.turn(&old, "Again").await["status"], "completed");
    let request = w.model.last().body.to_string();
    assert!(!request.contains("Forgettable"), "the runner used the transcript that it remembered");
}
