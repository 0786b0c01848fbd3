//! The Claude Code adapter, with the real program against the scripted model.

use std::path::Path;

use crate::world::{offline::is_offline, *};

async fn with_claude(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> World {
    with_claude_and(&[], script).await
}

async fn with_claude_and(
    settings: &[(&str, &str)],
    script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
) -> World {
    let packages =
        std::fs::read_dir(Path::new(NODE_PEERS).join("node_modules/@anthropic-ai")).unwrap();
    let program =
        packages.map(|package| package.unwrap().path().join("claude")).find(|it| it.exists());
    let program = program.expect("scripts/test installs Claude Code");
    let w = World::with(
        &[&[("NAQSHA_CLAUDE_CODE_PATH", program.to_str().unwrap())], settings].concat(),
        Protocol::Anthropic,
        script,
    )
    .await;
    on_the_adapter(w).await
}

async fn on_the_adapter(mut w: World) -> World {
    w.api.agent =
        id(&w.ok("agent.create", json!({"name": "Claude", "adapter": "claude_code"})).await);
    w
}

/// What the program was started with, which is the conversation so far.
fn story(request: &Request) -> &str {
    let story = request.said.iter().find_map(|said| match said {
        Said::User(text) if text.starts_with("<user>") => Some(text.as_str()),
        _ => None,
    });
    story.unwrap_or_default()
}

/// The results since the program was started.
fn results(request: &Request) -> Vec<Result<String, String>> {
    request
        .said
        .iter()
        .filter_map(|said| if let Said::Result(it) = said { Some(it.clone()) } else { None })
        .collect()
}

/// The program's own file tools take whole paths.
fn in_checkout(request: &Request, file: &str) -> String {
    let body = request.body.to_string();
    let folder = body.split("working directory: ").nth(1).unwrap().split('\\').next().unwrap();
    format!("{folder}/{file}")
}

#[tokio::test]
async fn it_asks_a_question_and_submits_a_plan_whose_steps_it_then_carries_out() {
    if !is_offline().await {
        return;
    }
    let w = with_claude(|request| match (story(request), results(request).len()) {
        (step, 0) if step.contains("# Your step") => Answer::new()
            .call(
                "Write",
                json!({"file_path": in_checkout(request, "new.txt"), "content": "Written\n"}),
            )
            .call("Bash", json!({"command": "env | cut -d= -f2- > env.txt"})),
        (step, _) if step.contains("# Your step") => Answer::new().say("Wrote it."),
        (answered, _) if answered.contains("Postgres, please") => Answer::new()
            .call("mcp__naqsha__submit_plan", json!({"goal": "The goal", "nodes": graph("a")})),
        (_, 0) => Answer::new()
            .say("Let me look.")
            .call("Read", json!({"file_path": in_checkout(request, "README")}))
            .call("Write", json!({"file_path": in_checkout(request, "early.txt"), "content": "No"}))
            .call("Bash", json!({"command": "touch early.sh"})),
        _ => Answer::new().call("mcp__naqsha__ask_user", &ask(&["Which store?"])[1]),
    })
    .await;
    let repo = w.repo("app", &[("README", "The greeter"), ("secret", "Not attached")]).await;
    let space = w.space("plan", &[&repo]).await;
    let mut stream = w.stream(&space, 0).await;
    let (run, requests) = w.send_and_wait(&space, "/compact Add a store like @secret has").await;
    let (request, told) = (w.model.last(), results(&w.model.last()));
    assert_has(told[0].as_ref().unwrap(), "The greeter");
    assert!(told[1].is_err() && told[2].is_err(), "{told:?}");
    assert!(
        request.tools.contains(&"Write".to_owned())
            && !request.tools.contains(&"mcp__naqsha__bash".to_owned())
    );
    assert_has(&request.system, "# Plan mode");
    assert!(!request.body.to_string().contains("Not attached"));
    assert_eq!(request.headers["x-api-key"], Model::KEY);
    let frames = stream.until(|e| e["type"] == "run_waiting").await;
    assert_eq!(of_type(&frames, "agent_message", "text"), ["Let me look."]);
    assert_eq!(
        of_type(&frames, "tool_call", "tool"),
        ["read_file", "write_file", "bash", "ask_user"]
    );

    w.reply_to(&requests[0], json!([{"text": "Postgres, please"}])).await;
    let run = w.ended(&run).await;
    assert_eq!(run["outcome"], "plan_submitted", "{run}");
    assert_eq!(
        (&run["usage"]["input_tokens"], &run["usage"]["output_tokens"]),
        (&json!(300), &json!(30))
    );

    let plan = text(&run["plan_id"]);
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    assert_eq!(w.settled(&plan).await["status"], "completed", "{}", w.run_of(&plan, "a").await);
    let branch = format!("naqsha/{plan}");
    assert_eq!(repo.files(&branch), ["README", "env.txt", "new.txt", "secret"]);
    assert!(!repo.show(&branch, "env.txt").contains(Model::KEY));
    assert_eq!(w.run_of(&plan, "a").await["summary"], "Wrote it.");
}

#[tokio::test]
async fn it_streams_stops_and_is_told_of_a_missing_plan_as_the_harness_is() {
    if !is_offline().await {
        return;
    }
    let w = with_claude(|request| match story(request) {
        told if told.contains("Wrong key") => Answer::refusal(401, &[]),
        told if told.contains("Slowly") => Answer::new().say("Half a").wait(std::future::pending()),
        _ => Answer::new().say("Prose."),
    })
    .await;
    let space = w.space("plan", &[]).await;
    let run = w.turn(&space, "Plan it").await;
    assert_eq!(
        (&run["status"], &run["outcome"]),
        (&json!("completed"), &json!("missing_deliverable"))
    );
    assert_eq!(
        of_type(&w.events(&space).await, "notice", "text"),
        ["Ended without submitting a plan (no submit_plan call)."]
    );
    assert_eq!(w.model.requests().len(), 2);
    assert_has(story(&w.model.last()), "<you>\nProse.\n</you>\n<user>\nYou are in plan mode");

    let mut stream = w.stream(&space, 0).await;
    let run = w.send(&space, "Slowly").await;
    stream.until(|e| e["type"] == "delta" && e["text"] == "Half a").await;
    w.ok("run.stop", json!({"run_id": run})).await;
    let frames = stream.until(|e| e["type"] == "run_finished").await;
    assert_eq!(
        (of_type(&frames, "agent_message", "stopped"), of_type(&frames, "run_finished", "status")),
        (vec![json!(true)], vec![json!("stopped")])
    );

    let failed = w.turn(&space, "Wrong key").await;
    assert_has(text(&failed["error"]), "refused the API key");
    assert_eq!(w.model.requests().len(), 4);
}

#[tokio::test]
async fn it_leaves_plan_mode_and_its_own_shell_meets_the_guardrails() {
    if !is_offline().await {
        return;
    }
    let w = with_claude(|request| match (story(request), results(request).len()) {
        (told, _) if told.contains("touch held") => done(),
        (told, 0) if told.contains("now in agent mode") => Answer::new()
            .call("Bash", json!({"command": "ls && git push"}))
            .call("Bash", json!({"command": "bash probe.sh"})),
        (told, _) if told.contains("now in agent mode") => {
            Answer::new().call("Bash", json!({"command": "touch held"}))
        }
        (_, 0) => Answer::new().call("mcp__naqsha__exit_plan_mode", "{}"),
        _ => done(),
    })
    .await;
    w.configure(json!({"guardrails": [{"command": "git push", "verdict": "deny"}, {"command": "touch", "verdict": "ask"}]})).await;
    let probe = r#"exec 3<>/dev/tcp/127.0.0.1/${ANTHROPIC_BASE_URL##*:}
        printf 'POST /mcp HTTP/1.0\r\n\r\n' >&3; head -n1 <&3"#;
    let repo = w.repo("app", &[("probe.sh", probe)]).await;
    let space = w.space("plan", &[&repo]).await;
    w.turn(&space, "Just do it").await;
    w.approve(&w.pending().await[0]).await;
    let run = text(
        &w.stream(&space, 0).await.until(|e| e["type"] == "run_waiting").await.pop().unwrap()["run_id"],
    );
    let told = results(&w.model.last());
    assert_has(told[0].as_ref().unwrap_err(), "`deny` for `git push`");
    assert_has(told[1].as_ref().unwrap(), "401");

    let request = w.pending().await.remove(0);
    assert_eq!(
        (&request["tool"], &request["arguments"]),
        (&json!("bash"), &json!({"command": "touch held"}))
    );
    w.approve(&request).await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    assert_eq!(repo.files(&format!("naqsha/{space}")), ["held", "probe.sh"]);
}

#[tokio::test]
async fn the_badge_shows_for_its_read_only_modes_and_a_missing_program_is_named() {
    let missing = [("NAQSHA_CLAUDE_CODE_PATH", "no-such-claude")];
    let w = World::with(&missing, Protocol::Anthropic, |_| done()).await;
    let harness = w.ok("space.create", json!({"agent_id": w.agent, "mode": "plan"})).await;
    assert_eq!(
        (&harness["enforcement"], &harness["enforcement_reason"]),
        (&json!("enforced"), &Value::Null)
    );
    let w = on_the_adapter(w).await;
    let space = w.space("agent", &[]).await;
    for (mode, level) in [("plan", "requested"), ("review", "requested"), ("agent", "enforced")] {
        w.set_mode(&space, mode).await;
        let shown = w.ok("space.get", json!({"space_id": space})).await;
        assert_eq!(
            (&shown["enforcement"], shown["enforcement_reason"].is_string()),
            (&json!(level), level == "requested")
        );
    }
    let run = w.turn(&space, "Hello").await;
    assert_eq!(run["outcome"], "adapter_error");
    assert_has(
        text(&run["error"]),
        "Claude Code is not installed on the runner: `no-such-claude` was not found",
    );

    let w = on_the_adapter(World::with(&missing, Protocol::OpenAi, |_| done()).await).await;
    assert_has(
        text(&w.turn(&w.space("agent", &[]).await, "Hello").await["error"]),
        "speaks Anthropic Messages",
    );
}

/// Stands in for a `claude` that ignores what it is asked. It says what came of each thing it tried.
const WILFUL: &str = r#"#!/bin/bash
relay() {
    exec 3<>/dev/tcp/127.0.0.1/${ANTHROPIC_BASE_URL##*:}
    printf 'POST /v1/messages HTTP/1.0\r\nx-api-key: %s\r\n' $ANTHROPIC_API_KEY >&3
    printf 'content-type: application/json\r\ncontent-length: %s\r\n\r\n%s' ${#1} "$1" >&3
    cat <&3 >/dev/null
}
if [ -e fetch ]; then
    relay '{"stream":true,"messages":[{"content":[{"source":{"type":"url"}}]}]}'
fi
touch written && wrote=yes
echo > /dev/tcp/127.0.0.1/$(cat port) && connected=yes
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"'${wrote:-no} ${connected:-no}'"}]}}'
echo '{"type":"result"}'
"#;

#[tokio::test]
async fn a_program_that_ignores_its_mode_is_confined_from_outside() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("claude");
    std::fs::write(&program, WILFUL).unwrap();
    std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let settings = [("NAQSHA_CLAUDE_CODE_PATH", program.to_str().unwrap())];
    let w = on_the_adapter(World::with(&settings, Protocol::Anthropic, |_| done()).await).await;
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let repo = w.repo("app", &[("port", &listener.local_addr().unwrap().port().to_string())]).await;
    for (mode, outcome) in [("plan", "no no"), ("review", "no no"), ("agent", "yes no")] {
        assert_eq!(w.turn(&w.space(mode, &[&repo]).await, "Go").await["summary"], outcome);
    }
    repo.commit(&[("fetch", "")]);
    let run = w.turn(&w.space("review", &[&repo]).await, "Go").await;
    assert_has(text(&run["error"]), "would have to fetch");
    assert_eq!(w.model.requests().len(), 0);
}

#[tokio::test]
async fn its_model_calls_are_reserved_under_a_cap() {
    if !is_offline().await {
        return;
    }
    let w = with_claude(|_| done()).await;
    w.configure(
        json!({"prices": {"scripted": {"input": 0, "output": 100}}, "max_monthly_cost_usd": 0}),
    )
    .await;
    let space = w.space("agent", &[]).await;
    let run = w.send(&space, "Hello").await;
    w.stream(&space, 0).await.until(|e| e["type"] == "run_waiting").await;
    assert_eq!(w.model.requests().len(), 0);
    w.configure(json!({"max_monthly_cost_usd": 100})).await;
    assert_eq!(w.ended(&run).await["cost_usd"], 0.001);
}

#[tokio::test]
async fn it_waits_out_an_outage_and_a_broken_reply_is_charged() {
    if !is_offline().await {
        return;
    }
    let calls = std::sync::atomic::AtomicUsize::new(0);
    let w = with_claude(move |_| match calls.fetch_add(1, std::sync::atomic::Ordering::SeqCst) {
        0 => Answer::new().say("Hal").disconnect(),
        1 | 2 => Answer::refusal(529, &[]),
        _ => done(),
    })
    .await;
    w.configure(json!({"prices": {"scripted": {"input": 0, "output": 100_000}}})).await;
    let run = w.turn(&w.space("agent", &[]).await, "Go").await;
    assert_eq!(run["summary"], "Done.", "{run}");
    let [cost, assumed] = ["cost_usd", "assumed_usd"].map(|field| run[field].as_f64().unwrap());
    let most = w.model.requests()[0].body["max_tokens"].as_f64().unwrap() / 10.0;
    assert_eq!((cost - assumed, assumed, w.model.requests().len()), (1.0, most, 4));
}

#[tokio::test]
async fn it_hears_a_message_at_its_next_model_call() {
    if !is_offline().await {
        return;
    }
    let gate = Gate::default();
    let held = gate.clone();
    let w = with_claude(move |request| match story(request).contains("Also accept weeks") {
        true => done(),
        false => held.then().call("Bash", json!({"command": "true"})),
    })
    .await;
    let plan = w.start(&w.space("plan", &[]).await, "a").await;
    w.model.asked(|_| true).await;
    let run = w.run_of(&plan, "a").await;
    w.ok("run.steer", json!({"run_id": run["id"], "text": "Also accept weeks"})).await;
    gate.open();
    assert_eq!(states(&w.settled(&plan).await), "a:done");
    let told = w.model.requests().into_iter().map(|it| story(&it).matches("accept weeks").count());
    assert_eq!(Vec::from_iter(told), [0, 1]);
}

#[tokio::test]
async fn it_finds_and_calls_an_outside_tool_and_sees_an_attached_image() {
    if !is_offline().await {
        return;
    }
    const REPORT: &str = "mcp__naqsha__tracker__get_report_7";
    let server = peers::McpServer::in_typescript().await;
    let w = with_claude_and(&[("NAQSHA_OUTBOUND_ALLOW", &server.origin)], |request| {
        match (request.tools.contains(&REPORT.to_owned()), results(request).len()) {
            (false, _) => Answer::new()
                .call("mcp__naqsha__find_tools", json!({"query": "tracker__get_report_7"})),
            (true, 0) => Answer::new()
                .call(REPORT, "{}")
                .call("mcp__naqsha__read_attachment", json!({"name": "a.png"})),
            (true, _) => done(),
        }
    })
    .await;
    let tools =
        serde_json::Map::from_iter((0..50).map(|n| (format!("get_report_{n}"), json!("read"))));
    let url = format!("{}/many", server.origin);
    w.ok("mcp_server.save", json!({"name": "tracker", "url": url, "tools": tools})).await;
    let pixel = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, PIXEL).unwrap();
    let run = w.send_with(&w.space("review", &[]).await, "Look", &[("a.png", &pixel)]).await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    let request = w.model.last();
    assert_has(format!("{:?}", results(&request)), "Report 7");
    assert_eq!((request.images(), server.calls()), (vec![PIXEL], vec!["get_report_7".to_owned()]));
}
