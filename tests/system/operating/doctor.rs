//! `naqsha doctor`.

use nix::sys::signal::Signal;

use crate::world::*;

/// Its exit code, and its findings as lines of `check status detail`.
async fn doctor(args: &[&str], env: Env, changes: &[(&str, &str)]) -> (i32, String) {
    let changes = changes.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    let (code, output, errors) =
        run(&[&["doctor", "--json"], args].concat(), env.into_iter().chain(changes).collect(), "")
            .await;
    let lines = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let lines = lines
        .map(|it| ["check", "status", "detail"].map(|field| text(&it[field])).join(" ") + "\n");
    (code, lines.chain([errors]).collect())
}

fn reads_a_file(request: &Request) -> Answer {
    match (request.body["model"].as_str(), request.results().len()) {
        (Some("no-tools"), _) => Answer::new().say("I cannot."),
        (_, 0) => Answer::new().call("read_file", json!({"path": "README.md"})),
        (Some("no-results"), _) => Answer::refusal(400, &[]),
        _ => done(),
    }
}

#[tokio::test]
async fn the_doctor_passes_a_healthy_server_and_names_each_fault() {
    let script = |request: &Request| match format!("{:?}", request.headers["authorization"])
        .contains(Model::KEY)
    {
        true => reads_a_file(request),
        false => Answer::refusal(401, &[]),
    };
    let mut w = World::new(Protocol::OpenAi, script).await;
    let (code, report) = doctor(&[], w.settings(), &[]).await;
    assert_eq!((code, w.model.requests().len()), (0, 0), "{report}");
    let checks = Vec::from_iter(report.lines().map(|line| line.split(' ').next().unwrap()));
    assert_eq!(
        checks.join(" "),
        "postgres nats sign-in planner approvals memory queue qdrant model sandbox"
    );
    assert_has(
        doctor(&["runner", "--ask-model"], w.settings(), &[]).await.1,
        "model ok scripted answers",
    );

    let (empty, nats) =
        (empty_database().await, w.nats.as_ref().unwrap().url.replace("naqsha:", "naqsha:wrong"));
    let not_a_provider =
        [("NAQSHA_OIDC_ISSUER", &*w.planner.url), ("NAQSHA_OIDC_CLIENT_ID", "naqsha")];
    let not_qdrant =
        [("NAQSHA_QDRANT_URL", &*w.planner.url), ("NAQSHA_EMBEDDING_MODEL", "some/model")];
    for (service, changes, finding, cause) in [
        ("planner", &[("NAQSHA_DATABASE_URL", &*empty)][..], "postgres failed", "naqsha migrate"),
        ("planner", &[("NAQSHA_NATS_URL", &nats)], "nats failed", "authorization"),
        ("planner", &[("NAQSHA_POOLS", "No Good")], "queue failed", "NAQSHA_POOLS"),
        ("gateway", &not_a_provider, "sign-in failed", "identity provider"),
        ("memory", &not_qdrant, "qdrant failed", ""),
        ("runner", &[("NAQSHA_MODEL_API_KEY", "a-wrong-dummy-key")], "model failed", "401"),
        ("runner", &[("NAQSHA_MODEL", "no-tools")], "model failed", "made no tool call"),
        ("runner", &[("NAQSHA_MODEL", "no-results")], "model failed", "did not take its result"),
    ] {
        let (code, report) = doctor(&[service, "--ask-model"], w.settings(), changes).await;
        assert_has(
            report
                .lines()
                .find(|line| line.starts_with(finding))
                .unwrap_or_else(|| panic!("{report}")),
            cause,
        );
        assert!(code == 1 && !report.contains("wrong"), "{report}");
    }
    w.memory.end_with(Signal::SIGTERM).await;
    assert_has(doctor(&["gateway"], w.settings(), &[]).await.1, "memory failed");
}

#[tokio::test]
async fn without_settings_the_doctor_looks_at_the_local_stack() {
    let folder = tempfile::tempdir().unwrap();
    let dir = ["--data-dir", folder.path().to_str().unwrap()];
    let (code, report) = doctor(&dir, Env::new(), &[]).await;
    assert_eq!(code, 0, "{report}");
    assert_has(&report, "stack ok none is running");
    assert_has(&report, "model warning no model is configured");

    let (command, tether) = naqsha(&[&["up", "--listen", "127.0.0.1:0"], &dir[..]].concat());
    let mut up = Process::serving(command, tether).await;
    let (code, report) = doctor(&dir, Env::new(), &[]).await;
    assert_eq!(code, 0, "{report}");
    assert_has(report, "planner ok it answers");
    up.end_with(Signal::SIGTERM).await;
}

#[tokio::test]
async fn a_vendors_key_alone_chooses_its_model_and_goes_to_no_other_server() {
    let w = World::new(Protocol::OpenAi, reads_a_file).await;
    let nats = vec![("NAQSHA_NATS_URL".to_owned(), w.nats.as_ref().unwrap().url.clone())];
    for (key, model) in
        [("ANTHROPIC_API_KEY", "claude-sonnet-5"), ("OPENAI_API_KEY", "gpt-6.1-sol")]
    {
        let settings = [(key, "dummy-vendor-key"), ("NAQSHA_RUNNER_SLOTS", "")];
        assert_has(
            doctor(&["runner"], nats.clone(), &settings).await.1,
            &format!("model ok {model} is"),
        );
    }
    let settings = [("OPENAI_API_KEY", "dummy-vendor-key"), ("NAQSHA_MODEL_API_KEY", "")];
    assert_eq!(doctor(&["runner", "--ask-model"], w.settings(), &settings).await.0, 0);
    assert!(!w.model.last().headers.contains_key("authorization"));
}
