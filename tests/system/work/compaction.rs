//! Work that is longer than the model's window.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::world::*;

in_both_protocols! {
    a_useless_summary_loses_neither_goal_step_mode_nor_policies,
}

const WINDOW: usize = 24_000;

fn is_for_notes(request: &Request) -> bool {
    request.system.starts_with("You keep the notes")
}

async fn a_useless_summary_loses_neither_goal_step_mode_nor_policies(protocol: Protocol) {
    let reads = AtomicUsize::new(0);
    let w = World::with(
        &[("NAQSHA_MODEL_CONTEXT_TOKENS", &WINDOW.to_string())],
        protocol,
        move |request| {
            if is_for_notes(request) {
                return Answer::new().say("ok");
            } else if request.step().is_none() {
                return obedient(request);
            }
            match reads.fetch_add(1, SeqCst) {
                6 => Answer::new().call("ask_user", &ask(&["On?"])[1]),
                0..10 => Answer::new()
                    .think("Reading", "signed")
                    .call("read_file", json!({"path": "long"})),
                _ => done(),
            }
        },
    )
    .await;
    w.ok(
        "memory_access_grant.upsert",
        json!({"role": "general", "domain": "*", "permission": "write"}),
    )
    .await;
    w.tools(
        &w.space("agent", &[]).await,
        json!([["propose_policy", {"domain": "style", "rule": "Never use tabs"}]]),
    )
    .await;
    let space = w
        .space("plan", &[&w.repo("app", &[("long", &"A line of the file.\n".repeat(600))]).await])
        .await;
    let plan = w.start(&space, "a").await;
    let step = text(&w.plan(&plan).await["nodes"][0]["run_id"]);
    w.reply_to(&w.waits_of(&space, &step).await[0], json!([{"text": "Yes, on"}])).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");

    let requests = w.model.requests();
    assert!(requests.iter().all(|request| request.body.to_string().len() < WINDOW * 4));
    let after = Vec::from_iter(
        requests.windows(2).filter(|pair| is_for_notes(&pair[0])).map(|pair| &pair[1]),
    );
    assert!(after.len() >= 2, "{}", after.len());
    for request in &after {
        ["The goal", "Description of a."]
            .iter()
            .for_each(|part| assert_has(request.prompt(), part));
        ["# Agent mode", "Never use tabs"]
            .iter()
            .for_each(|part| assert_has(&request.system, part));
        assert!(!request.body["messages"].to_string().contains("signed"));
    }
    assert_eq!(of_type(&w.events(&space).await, "notice", "text").len(), after.len());
    assert_eq!(w.run(&step).await["usage"]["output_tokens"], 10 * (11 + after.len()));
}

#[tokio::test]
async fn a_conversation_is_compacted_when_the_server_finds_it_too_long() {
    let w =
        World::new(Protocol::OpenAi, |request| match request.body["messages"].to_string().len() {
            40_000.. => {
                Answer::refusal_saying(400, "This model's maximum context length is 8192 tokens")
            }
            _ if is_for_notes(request) => Answer::new().say("They like green."),
            _ => done(),
        })
        .await;
    let space = w.space("review", &[]).await;
    w.settled(&w.start(&space, "a").await).await;
    for turn in 0..8 {
        assert_eq!(
            w.turn(&space, &format!("Turn {turn}. {}", "word ".repeat(2000))).await["outcome"],
            "done"
        );
    }
    let last = w.model.last();
    assert!(last.prompt().starts_with("Turn 7."));
    ["They like green.", "The goal"]
        .iter()
        .for_each(|part| assert_has(last.body.to_string().replace("word ", ""), part));

    let failed = w.turn(&space, &"word ".repeat(10_000)).await;
    assert_has(text(&failed["error"]), "maximum context length");
}
