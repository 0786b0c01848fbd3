//! `naqsha pipeline`, with the example templates and with files as people save them.

use super::*;

const TICKET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pipelines/ticket-to-plan.yaml");
const MEETING: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pipelines/meeting-to-memory.yaml");

async fn pipeline(w: &World, args: &[&str], input: &str) -> (i32, String, String) {
    run(&[&["pipeline"], args].concat(), to_gateway(w), input).await
}

async fn as_json(w: &World, args: &[&str], input: &str) -> Value {
    let (code, output, errors) = pipeline(w, &[args, &["--json"]].concat(), input).await;
    assert_eq!(code, 0, "{output}{errors}");
    serde_json::from_str(&output).unwrap()
}

async fn with_engineer(script: fn(&Request) -> Answer) -> World {
    let w = World::new(Protocol::Anthropic, script).await;
    w.ok("agent.create", json!({"name": "Engineer"})).await;
    w.team("Readers", &["Ada", "Bo"]).await;
    w
}

#[tokio::test]
async fn a_ticket_becomes_a_plan_that_waits_for_a_person() {
    let w = with_engineer(|request| match request.step() {
        None => Answer::new()
            .say("Planned.")
            .call("submit_plan", json!({"goal": "Fix it", "nodes": graph("a")})),
        Some(_) => done(),
    })
    .await;
    w.repo("shop", &[]).await;
    as_json(&w, &["apply", TICKET], "").await;
    let args = [
        "run",
        "ticket-to-plan",
        "--input",
        "repo=shop",
        "--input",
        "title=Slow = bad",
        "--input-file",
        "ticket=-",
    ];
    let run = as_json(&w, &args, "Search takes 9 s.").await;
    assert_has(w.model.last().prompt(), "# Slow = bad\n\nSearch takes 9 s.");
    let output = &run["outputs"]["plan"];
    assert_eq!(output["outcome"], "plan_submitted");
    assert_eq!(w.plan(&text(&output["plan_id"])).await["status"], "proposed");
    assert_has(
        pipeline(&w, &["status", &id(&run)], "").await.1,
        &format!("plan_id: {}", text(&output["plan_id"])),
    );
    assert_has(pipeline(&w, &["status"], "").await.1, "completed, 2/2");
    assert_has(pipeline(&w, &["list"], "").await.1, "needs repo, ticket, title");
    w.approve(&w.pending().await[0]).await;
    assert_eq!(w.settled(&text(&output["plan_id"])).await["status"], "completed");

    let (code, output, _) =
        pipeline(&w, &args.map(|arg| if arg == "repo=shop" { "repo=mall" } else { arg }), "").await;
    assert_eq!(code, 1);
    assert_has(output, "mall");
}

#[tokio::test]
async fn a_meetings_transcript_becomes_facts() {
    let w = with_engineer(|request| match request.prompt().contains("Several readers") {
        true => Answer::new().say(r#"["Releases go out on Tuesdays"]"#),
        false => Answer::new().say("- Tuesday releases"),
    })
    .await;
    as_json(&w, &["apply", MEETING], "").await;
    let args = [
        "run",
        "meeting-to-memory",
        "--input",
        "id=w42",
        "--input",
        "title=Weekly",
        "--input",
        "transcript=Tuesdays?",
    ];
    let run = as_json(&w, &args, "").await;
    assert_eq!(w.model.last().prompt().matches("- Tuesday releases").count(), 2);
    let hits = w.ok("memory.recall", json!({"query": "releases"})).await;
    assert_eq!(hits["items"][0]["id"], run["outputs"]["record"]["fact_ids"][0]);
}

#[tokio::test]
async fn a_template_reads_the_same_however_it_was_saved() {
    let w = with_engineer(|_| done()).await;
    let (clean, file) =
        (std::fs::read_to_string(TICKET).unwrap(), w.dir.path().join("my template.yml"));
    let saved = as_json(&w, &["apply", TICKET], "").await;
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let apply = async |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        pipeline(&w, &["apply", file.to_str().unwrap(), "--json"], "").await
    };
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("---\n{clean}\n\n").into_bytes(),
        format!("\u{feff}{:#}", json!({"name": saved["name"], "nodes": saved["nodes"]}))
            .into_bytes(),
    ] {
        let (_, output, errors) = apply(&bytes).await;
        assert_eq!(serde_json::from_str::<Value>(&output).ok().as_ref(), Some(&saved), "{errors}");
    }
    for (bytes, cause) in [
        (b"name: caf\xe9".to_vec(), "not UTF-8"),
        (Vec::new(), "is empty"),
        (clean.replace("nodes:", "steps:").into_bytes(), "steps"),
        (format!("{clean}name: again\n").into_bytes(), "duplicate"),
        (clean.replace("\"{{input.title}}\"", "{{input.title}}").into_bytes(), "needs quotes"),
        (clean.replace("Engineer", "Enginer").into_bytes(), "Enginer"),
    ] {
        let (code, _, errors) = apply(&bytes).await;
        assert_eq!(code, 1);
        assert_has(&errors, cause);
        assert_has(&errors, "my template.yml");
    }
    assert_has(
        apply(clean.replace("mode: plan", "Mode: plan").as_bytes()).await.2,
        "`extras.Mode` is ignored",
    );
}
