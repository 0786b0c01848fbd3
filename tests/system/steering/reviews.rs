//! Steps that a person reviews before anything builds on them.

use super::*;

fn reviewed(fields: Value) -> Value {
    let mut first = step("a", fields);
    first["review"] = json!(true);
    json!([first, step("b", json!({"dependsOn": ["a"]})), step("beside", json!({}))])
}

impl Api {
    async fn patch_of(&self, request: &Value) -> String {
        text(&self.list("run.diff", json!({"run_id": request["run_id"]})).await[0]["patch"])
    }
}

#[tokio::test]
async fn a_review_holds_dependents_and_no_runner_and_its_reason_sends_the_step_back() {
    let (mut w, script) = scripted(&[("NAQSHA_RUNNER_SLOTS", "1")]).await;
    let (repo, reviewer) =
        (w.repo("app", &[]).await, w.member("member", &["read", "approve"]).await);
    script.set("a", [write("a.txt", "first")]);
    w.configure(json!({"max_parallel_steps": 1})).await;
    let space = w.space("plan", &[&repo]).await;
    let plan = w.submit(&space, reviewed(json!({}))).await;
    w.configure(json!({"require_second_person": true})).await;
    reviewer.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;

    let first = w.next_request().await;
    assert_eq!(
        (&first["kind"], &first["key"], &first["expires_at"]),
        (&json!("step_review"), &json!("a"), &Value::Null)
    );
    assert_has(w.patch_of(&first).await, "+first");
    eventually("the other step", async || {
        states(&w.plan(&plan).await) == "a:waiting b:pending beside:done"
    })
    .await;
    assert_eq!(node(&w.plan(&plan).await, "a")["review_id"], first["id"]);
    assert_eq!(w.list("run.active", json!({"space_id": space})).await, [] as [Value; 0]);
    assert_eq!(w.decide(&first, "approve").await.0, 403);

    w.use_cold_runner().await;
    script.set("a", [write("more.txt", "second")]);
    reviewer.reject_because(&first, "Add more").await;
    let second = w.next_request().await;
    assert_eq!(times_told(&w.model.last(), "Add more"), 1);
    let patch = w.patch_of(&second).await;
    assert!(patch.contains("+first") && patch.contains("+second"), "{patch}");
    assert_eq!(reviewer.decide(&first, "approve").await.0, 409);
    assert!(w.model.for_step("b").is_empty());

    reviewer.approve(&second).await;
    let branch = branch_of(&w.settled(&plan).await);
    assert_eq!(
        (repo.files(&branch), repo.subjects(&branch)),
        (vec!["a.txt".into(), "more.txt".into()], vec!["Do a".into()])
    );
}

#[tokio::test]
async fn a_review_is_withdrawn_by_an_amendment_or_a_cancel_and_a_bare_rejection_fails_the_step() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [write("a.txt", "first")]);
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, reviewed(json!({}))).await;
    let first = w.next_request().await;
    assert_eq!(
        w.amend_and_approve(&plan, reviewed(json!({"check": "test -f a.txt"}))).await,
        "a:rechecks"
    );
    assert_eq!(w.status_of(&first).await, "withdrawn");
    w.decide(&w.next_request().await, "reject").await;
    let failed = w.settled(&plan).await;
    assert_eq!(
        (states(&failed), w.model.for_step("a").len()),
        ("a:failed b:blocked beside:done".to_owned(), 2)
    );

    w.ok("ticket.retry", json!({"plan_id": plan})).await;
    let last = w.next_request().await;
    assert_has(w.patch_of(&last).await, "+first");
    w.ok("plan.cancel", json!({"plan_id": plan})).await;
    assert_eq!((w.status_of(&last).await, repo.refs().len()), (json!("withdrawn"), 1));
}

#[tokio::test]
async fn a_reason_that_does_not_fit_fails_the_step_and_displaces_no_earlier_one() {
    let (w, _script) = scripted(&[]).await;
    let plan = w.start_nodes(&w.space("plan", &[]).await, reviewed(json!({}))).await;
    for letter in ["a", "b", "c", "d", "e"] {
        w.reject_because(&w.next_request().await, &letter.repeat(8192)).await;
    }
    let failed = w.settled(&plan).await;
    assert_eq!(node(&failed, "a")["state"], "failed");
    assert_has(w.notices(&failed).await, "amend the step instead");

    w.ok("ticket.retry", json!({"plan_id": plan, "key": "a"})).await;
    w.next_request().await;
    assert_eq!(times_told(&w.model.last(), &"a".repeat(8192)), 1);
}
