//! Bad input gets a problem that names its cause, and changes nothing.

use crate::world::*;

#[tokio::test]
async fn a_bad_request_names_its_field_or_its_limit() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let message = |text: &str| format!(r#"{{"space_id": "{space}", "text": "{text}"}}"#);
    for (body, status, cause) in [
        (message("/plan a\\u0000"), 422, "text: holds a NUL character"),
        (message("\\ud800"), 422, "text: holds a lone surrogate"),
        (message(" \\n"), 422, "text: is blank"),
        (message(&"x".repeat(131_073)), 422, "the limit is 131072"),
        (message(&"x".repeat(1_040_000)), 413, "limited to 1032192 bytes"),
        (message("x").replace("text", "txet"), 422, "txet: unknown field"),
        (message("x").replace("spc_", "run_"), 422, "space_id: expected an id"),
        (message("x").replace('}', ""), 400, "not valid JSON"),
        (String::new(), 422, "space_id: is required"),
    ] {
        let (got, problem) = Api::answer(w.post("space.send").body(body)).await;
        assert_eq!(got, status, "{problem}");
        assert_has(text(&problem["detail"]), cause);
    }
    for (request, status) in [
        (w.post("space.destroy"), 404),
        (w.post("%ff"), 400),
        (w.post("space.list").body(r#"{"limit": 0}"#), 422),
        (w.post("space.list").header("Idempotency-Key", "k".repeat(300)), 422),
        (w.http.get(format!("{}/api/v1/workspace.list", w.url)), 405),
        (w.http.get(format!("{}/api/nowhere", w.url)), 404),
        (w.get_stream(&space, "?after=x"), 422),
        (w.get_stream(&space, "").header("Last-Event-ID", "-1"), 422),
        (w.get_stream("%3E", ""), 404),
    ] {
        assert_eq!(Api::answer(request).await.0, status);
    }
    assert!(w.events(&space).await.is_empty());

    // The worst message within the limit, in a body that was saved with a byte order mark.
    let worst = format!("\u{feff}{}\r\n", message(&"\\u0001".repeat(131_072)));
    let (_, sent) = Api::answer(w.post("space.send").body(worst)).await;
    assert_eq!(w.ended(&text(&sent["run_id"])).await["outcome"], "done");
    assert_eq!(w.model.last().prompt().len(), 131_072);
}

#[tokio::test]
async fn a_repository_must_be_where_the_operator_allows() {
    let w = World::plain().await;
    let repo = w.repo("app", &[]).await;
    let beside = format!("{}-other/app", w.dir.path().display());
    for (change, field) in [
        (json!({"url": beside}), "url"),
        (json!({"url": repo.path.join("../../x")}), "url"),
        (json!({"url": "https://git.example/app.git"}), "url"),
        (json!({"name": "../x"}), "name"),
        (json!({"base_branch": "--force"}), "base_branch"),
    ] {
        let mut request = json!({"name": "new", "url": repo.path});
        request[field] = change[field].clone();
        assert_eq!(w.expect(422, "repo.add", request).await["field"], field);
    }
    w.expect(409, "repo.add", json!({"name": "app", "url": repo.path})).await;
    w.expect(422, "space.create", json!({"agent_id": w.agent, "repo_ids": [repo.id, repo.id]}))
        .await;
    assert_eq!(w.list("repo.list", json!({})).await.len(), 1);
}

#[tokio::test]
async fn a_repeated_request_gets_its_first_reply() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let send = |text: &str| {
        Api::answer(
            w.post("space.send")
                .header("Idempotency-Key", "once")
                .json(&json!({"space_id": space, "text": text})),
        )
    };
    let replies = futures::future::join_all((0..5).map(|_| send("Hello"))).await;
    assert!(replies.iter().all(|reply| reply.0 == 200 && *reply == replies[0]));
    assert_eq!(send("Something else").await.1["code"], "idempotency_key_reused");
    assert_eq!(of_type(&w.events(&space).await, "user_message", "text"), ["Hello"]);
}

#[tokio::test]
async fn only_so_many_messages_may_wait_in_a_space() {
    let w = World::new(Protocol::OpenAi, |_| Gate::default().then()).await;
    let space = w.space("agent", &[]).await;
    for _ in 0..=100 {
        w.send(&space, "Hello").await;
    }
    w.expect(429, "space.send", json!({"space_id": space, "text": "/plan one more"})).await;
    assert_eq!(w.ok("space.get", json!({"space_id": space})).await["mode"], "agent");
    assert_eq!(w.list("run.active", json!({"space_id": space, "limit": 40})).await.len(), 101);
}

#[tokio::test]
async fn a_transcript_stops_growing_at_its_limit() {
    let read = |answer: Answer, _| answer.call("read_file", json!({"path": "long"}));
    let w =
        World::with(&[("NAQSHA_MODEL_CONTEXT_TOKENS", "100000000")], Protocol::OpenAi, move |_| {
            (0..300).fold(Answer::new(), read)
        })
        .await;
    let repo = w.repo("app", &[("long", &format!("{}\n", "x".repeat(4000)).repeat(20))]).await;
    let space = w.space("review", &[&repo]).await;
    for _ in 0..2 {
        let run = w.turn(&space, "Search").await;
        assert_eq!(run["outcome"], "transcript_limit");
        assert_has(text(&run["error"]), "start a new space");
    }
    assert_eq!(w.model.requests().len(), 1);
}
