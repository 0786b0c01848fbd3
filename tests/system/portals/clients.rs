//! The OpenAPI document, as generators and Schemathesis read it, and against real replies and frames.

use crate::world::{peers::*, *};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// A world with a repository, whose agent plans one step that writes a file.
async fn greeter(settings: &[(&str, &str)]) -> (World, String) {
    let w = World::with(settings, Protocol::OpenAi, |request| {
        match (request.step(), request.results().len()) {
            (None, _) => {
                Answer::new().call("submit_plan", json!({"goal": "Greet", "nodes": graph("a")}))
            }
            (Some(_), 0) => write("hello.txt", "Hello\n"),
            (Some(_), _) => Answer::new().say("<b>لکھ").say(" دیا"),
        }
    })
    .await;
    w.repo("app", &[("README", "")]).await;
    let token = w.member("member", &ALL_SCOPES).await.token;
    (w, token)
}

#[track_caller]
fn assert_whole_job(shown: &str) {
    for part in ["Greet: proposed", "Title of a", "<b>لکھ دیا", "Greet: completed", "+Hello"]
    {
        assert_eq!(shown.matches(part).count(), 1, "{part} in {shown}");
    }
}

#[tokio::test]
async fn the_typescript_example_does_the_whole_job_in_chromium_on_another_origin() {
    let port = servers::free_port().to_string();
    let (w, token) =
        greeter(&[("NAQSHA_ALLOWED_ORIGINS", &format!("http://127.0.0.1:{port}"))]).await;
    let mut node = peer("node");
    node.env(
        "NAQSHA_CHROMIUM",
        std::env::var("NAQSHA_CHROMIUM").unwrap_or("/usr/bin/chromium".into()),
    );
    node.args(["typescript_client.js", &w.url, &token, &port]).arg(w.dir.path().join("example"));
    assert_whole_job(&output_of(&mut node).await);
}

#[tokio::test]
async fn the_python_example_does_the_whole_job_with_a_client_that_has_every_operation() {
    let (w, token) = greeter(&[]).await;
    let script = format!(
        "openapi-python-client generate --fail-on-warning --url $NAQSHA_URL/api/v1/openapi.json && \
         export PYTHONPATH=naqsha-client && MYPYPATH=naqsha-client mypy --strict --follow-imports=silent {EXAMPLES}/python/plan.py && \
         echo yes | python {EXAMPLES}/python/plan.py 'Greet people'"
    );
    let mut shell = peer("sh");
    shell.args(["-c", &script]).current_dir(w.dir.path());
    shell.envs([("NAQSHA_URL", &*w.url), ("NAQSHA_TOKEN", &token), ("PYTHONUTF8", "1")]);
    assert_whole_job(&output_of(&mut shell).await);
    for operation in naqsha_protocol::operations::OPERATIONS {
        let (noun, verb) = operation.name.split_once('.').unwrap();
        let module = format!("naqsha-client/naqsha_client/api/{noun}/{noun}_{verb}.py");
        assert!(w.dir.path().join(&module).exists(), "{module}");
    }
}

#[tokio::test]
async fn real_replies_and_frames_fit_the_document_which_names_every_field() {
    let w =
        World::new(Protocol::OpenAi, |request| match (request.step(), request.results().len()) {
            (None, _) => obedient(request),
            (Some(_), 0) => write("a.txt", "A").call("todo_write", json!({"todos": []})),
            (Some(_), _) => done(),
        })
        .await;
    let document: Value = w.gateway.get("/api/v1/openapi.json").await.1.parse().unwrap();
    let operations = document["paths"]
        .as_object()
        .unwrap()
        .values()
        .flat_map(|path| path.as_object().unwrap().values());
    for operation in operations {
        assert!(
            text(&operation["summary"]).len() > 10 && operation["responses"]["422"].is_object(),
            "{operation}"
        );
    }
    let space = w.space("agent", &[&w.repo("app", &[]).await]).await;
    let (mut frames, mut everything, mut inbox) =
        (w.stream(&space, 0).await, w.workspace_stream("").await, w.inbox("").await);
    let calls = json!([ask(&["Why?"]), ["bash", {"command": "true", "network": true}]]);
    let run = w.send_with(&space, &calls.to_string(), &[("a.txt", b"A file")]).await;
    let requests = w.waits_of(&space, &run).await;
    let mut values =
        vec![json!(["space.state", w.ok("space.state", json!({"space_id": space})).await])];
    values.push(json!(["run.active", w.ok("run.active", json!({})).await]));
    values.push(json!([
        "approval.answer",
        w.reply_to(&requests[0], json!([{"text": "So"}])).await.1
    ]));
    values.push(json!(["approval.decide", w.decide(&requests[1], "reject").await.1]));
    w.ended(&run).await;
    w.set_mode(&space, "plan").await;
    let plan = w.start_nodes(&space, checked("a", &["true"])).await;
    w.settled(&plan).await;
    w.ok("space.update", json!({"space_id": space, "title": "Done"})).await;

    let is_last = |frame: &Value| frame["type"] == "space_changed";
    for (name, frames) in [
        ("space.stream", frames.until(is_last).await),
        ("workspace.stream", everything.until(is_last).await),
        ("approval.stream", inbox.until(|request| request["kind"] == "plan").await),
    ] {
        values.extend(frames.into_iter().map(|frame| json!([name, frame])));
    }
    for (request, names) in [
        (
            json!({}),
            "space.list plan.list approval.list repo.list agent.list audit.list member.list workspace.settings",
        ),
        (json!({"space_id": space}), "space.get space.state space.events attachment.list"),
        (json!({"plan_id": plan}), "plan.get plan.diff plan.estimate plan.facts"),
        (json!({"run_id": run}), "run.get run.diff"),
    ] {
        for name in names.split(' ') {
            values.push(json!([name, w.ok(name, request.clone()).await]));
        }
    }
    // This one shows that the check can fail.
    values.push(json!(["space.set_mode", {"id": space}]));
    let file = w.dir.path().join("values.json");
    std::fs::write(&file, json!({"document": document, "values": values}).to_string()).unwrap();
    let misfits = output_of(peer("node").arg("against_document.js").arg(file)).await;
    assert!(misfits.starts_with("space.set_mode") && misfits.lines().count() == 1, "{misfits}");
}

/// NAQSHA_TEST_EXAMPLES and NAQSHA_TEST_SEED make a longer run.
#[tokio::test]
async fn schemathesis_finds_no_server_error_and_no_reply_that_breaks_the_document() {
    // The URLs that it makes up must lead nowhere.
    if !offline::is_offline().await {
        return;
    }
    let w =
        World::with(&[("NAQSHA_SECRET_KEY", &"k".repeat(32))], Protocol::OpenAi, |_| done()).await;
    let config = format!("[parameters]\n\"path.workspace_id\" = \"{}\"\n", w.workspace);
    std::fs::write(w.dir.path().join("schemathesis.toml"), config).unwrap();
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.to_owned());
    let mut command = peer("schemathesis");
    command.current_dir(w.dir.path()).args(["run", &format!("{}/api/v1/openapi.json", w.url)]);
    command.args(["--header", &format!("Authorization: Bearer {}", w.token)]);
    command.args(["--checks", "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"]);
    command.args([
        "--phases",
        "fuzzing",
        "--generation-database",
        "none",
        "--suppress-health-check",
        "all",
    ]);
    // A stream never ends, and the model's download is no part of this.
    command.args(["--exclude-operation-id-regex", r"\.stream$|^memory\.install$"]);
    command.args([
        "--max-examples",
        &setting("NAQSHA_TEST_EXAMPLES", "5"),
        "--seed",
        &setting("NAQSHA_TEST_SEED", "23"),
    ]);
    assert_has(output_of(&mut command).await, "passed");
}
