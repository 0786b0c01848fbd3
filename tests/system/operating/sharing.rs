//! How workspaces and pools share runners.

use std::sync::Arc;

use nix::sys::signal::Signal;
use tokio::sync::Semaphore;

use crate::world::*;

#[tokio::test]
async fn a_flood_of_steps_keeps_nobody_else_waiting() {
    let answers = Arc::new(Semaphore::new(0));
    let allowed = answers.clone();
    let script = move |_: &Request| {
        let allowed = allowed.clone();
        Answer::new().wait(async move { allowed.acquire().await.unwrap().forget() }).say("Done.")
    };
    let w = World::with(&[("NAQSHA_RUNNER_SLOTS", "2")], Protocol::OpenAi, script).await;
    w.configure(json!({"max_parallel_steps": 1000, "max_parallel_steps_per_plan": 1000})).await;
    let flood = Vec::from_iter((0..1000).map(|n| format!("flood{n}"))).join(" ");
    w.start(&w.space("plan", &[]).await, &flood).await;
    let free_a_slot = async || {
        let before = w.model.requests().len();
        answers.add_permits(1);
        eventually("the next run", async || w.model.requests().len() > before).await;
        w.model.last()
    };
    eventually("both slots", async || w.model.requests().len() == 2).await;

    let other = Api::in_new_workspace(&w.url, &w.token).await;
    other.start(&other.space("plan", &[]).await, "a b c").await;
    other.send(&other.space("agent", &[]).await, "A person's turn").await;
    assert_eq!(free_a_slot().await.prompt(), "A person's turn");
    let mut is_flood = Vec::new();
    for _ in 0..6 {
        is_flood.push(free_a_slot().await.step().unwrap().starts_with("flood"));
    }
    assert_eq!(is_flood, [true, false, true, false, true, false], "workspaces take turns");

    other.start(&other.space("plan", &[]).await, "d e f").await;
    for paused in [true, false] {
        w.configure(json!({"paused": paused})).await;
    }
    w.ok("run.dispatch", json!({"agent_id": w.agent, "text": "Nobody waits for this"})).await;
    answers.add_permits(20);
    w.model.asked_for("f").await;
    let asked = w.model.requests();
    assert!(
        asked.iter().all(|it| it.prompt() != "Nobody waits for this"),
        "it is behind the flood"
    );
}

#[tokio::test]
async fn a_repository_is_worked_on_only_by_its_pool() {
    let mut w = World::with(&[("NAQSHA_POOLS", "java, gpu")], Protocol::OpenAi, |_| done()).await;
    let repo = w.repo("app", &[]).await;
    let refusal = w.expect(422, "repo.update", json!({"repo_id": repo.id, "pool": "rust"})).await;
    assert_has(text(&refusal["detail"]), "default, gpu, java");
    w.expect(422, "repo.update", json!({"repo_id": repo.id, "pool": "a.>"})).await;
    w.ok("repo.update", json!({"repo_id": repo.id, "pool": "java"})).await;

    let plan = w.start(&w.space("plan", &[&repo]).await, "a>c b>c").await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["status"], "completed");
    assert_eq!(states(&w.plan(&plan).await), "a:queued c:pending b:queued");
    let (bus, java) = (w.bus(Service::Planner).await, "java".parse().unwrap());
    assert_eq!(bus.puller(&java).await.unwrap().depth().0, 2, "an autoscaler sees the work");
    eventually("the gauge", async || {
        w.planner.metric(r#"naqsha_runs_queued{pool="java"}"#).await == Some(2.0)
    })
    .await;

    w.env.push(("NAQSHA_RUNNER_POOL".into(), "java".into()));
    w.add_runner().await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    eventually("an empty queue", async || {
        matches!(bus.puller(&java).await.unwrap().depth(), (0, 0, _))
    })
    .await;
}

#[tokio::test]
async fn a_workspace_that_is_locked_keeps_its_claim_and_holds_up_no_other() {
    let mut w = World::plain().await;
    w.runners[0].end_with(Signal::SIGTERM).await;
    w.env.push(("NAQSHA_RUNNER_SLOTS".into(), "1".into()));
    let blocked = w.send(&w.space("agent", &[]).await, "Go").await;
    let mut frozen = w.database().await;
    let lock = "BEGIN; SELECT FROM planner.workspaces FOR UPDATE";
    sqlx::raw_sql(lock).execute(&mut frozen).await.unwrap();
    w.add_runner().await;

    let other = Api::in_new_workspace(&w.url, &w.token).await;
    assert_eq!(other.turn(&other.space("agent", &[]).await, "Go").await["outcome"], "done");
    assert_eq!(w.run(&blocked).await["status"], "queued");
    sqlx::raw_sql("COMMIT").execute(&mut frozen).await.unwrap();
    let run = w.ended(&blocked).await;
    assert_eq!((&run["outcome"], &run["attempt"]), (&json!("done"), &json!(1)));
}

#[tokio::test]
async fn a_conversation_whose_repositories_have_moved_to_two_pools_takes_no_more_work() {
    let w = World::with(&[("NAQSHA_POOLS", "java, gpu")], Protocol::OpenAi, |_| done()).await;
    let (first, second) = (w.repo("first", &[]).await, w.repo("second", &[]).await);
    let space = w.space("agent", &[&first, &second]).await;
    w.ok("repo.update", json!({"repo_id": first.id, "pool": "gpu"})).await;
    w.ok("repo.update", json!({"repo_id": second.id, "pool": "java"})).await;
    let refusal = w.expect(409, "space.send", json!({"space_id": space, "text": "Go"})).await;
    assert_has(text(&refusal["detail"]), "the pools `gpu` and `java`");

    let node = json!({"key": "a", "type": "promptAgent", "config": {"agentId": w.agent, "spaceId": space, "prompt": "Go"}});
    let pipeline = id(&w.ok("pipeline.save", json!({"name": "Ask", "nodes": [node]})).await);
    let run = id(&w.ok("pipeline.start", json!({"pipeline_id": pipeline})).await);
    assert_has(w.outcome(&run).await.to_string(), "the pools `gpu` and `java`");
}
