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

fn rules_in(request: &Request) -> std::collections::BTreeSet<String> {
    let text = request.body["messages"].to_string();
    text.match_indices("RULE-").map(|(at, _)| text[at..at + 7].to_owned()).collect()
}

#[tokio::test]
async fn the_notes_are_taken_on_every_part_of_a_conversation() {
    let w = World::with(&[("NAQSHA_MODEL_CONTEXT_TOKENS", "60000")], Protocol::OpenAi, |request| {
        match is_for_notes(request) {
            // The server's window is smaller than the record, so that it has to come in parts.
            true if request.prompt().len() > 40_000 => {
                Answer::refusal_saying(400, "The prompt is too long")
            }
            true => Answer::new().say(Vec::from_iter(rules_in(request)).join(" ")),
            false => done(),
        }
    })
    .await;
    let space = w.space("review", &[]).await;
    for turn in 0..14 {
        w.turn(&space, &format!("RULE-{turn:02}\n{}", "A line of a log.\n".repeat(700))).await;
    }
    assert!(
        w.model.requests().iter().filter(|it| it.prompt().starts_with("<your notes")).count() >= 2
    );
    assert_eq!(rules_in(&w.model.last()).len(), 14);
}

#[tokio::test]
async fn a_result_reaches_the_model_before_any_compaction_can_take_it() {
    let calls = AtomicUsize::new(0);
    let w = World::with(
        &[("NAQSHA_MODEL_CONTEXT_TOKENS", &WINDOW.to_string())],
        Protocol::Anthropic,
        move |request| match (is_for_notes(request), calls.load(SeqCst)) {
            (true, _) => Answer::new().say("ok"),
            (false, 0..8) => {
                let number = calls.fetch_add(1, SeqCst);
                let command = format!("seq 1500; echo MIDDLE-$(({number} + 1)); seq 1500");
                Answer::new().call("bash", json!({"command": command}))
            }
            (false, _) => done(),
        },
    )
    .await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Look").await["outcome"], "done");
    let (notes, work): (Vec<_>, Vec<_>) = w.model.requests().into_iter().partition(is_for_notes);
    assert!(!notes.is_empty());
    for (number, request) in work.iter().enumerate().skip(1) {
        assert_has(request.body.to_string(), &format!("MIDDLE-{number}"));
        assert!(request.body.to_string().len() < WINDOW * 4);
    }
}

#[tokio::test]
async fn a_compaction_with_no_notes_removes_nothing() {
    let (gate, window) = (Gate::default(), WINDOW.to_string());
    let has_words = gate.clone();
    let w = World::with(
        &[("NAQSHA_MODEL_CONTEXT_TOKENS", &window)],
        Protocol::OpenAi,
        move |request| match is_for_notes(request) {
            true if has_words.is_open() => {
                Answer::new().say(Vec::from_iter(rules_in(request)).join(" "))
            }
            true => Answer::new().say(" "),
            false => done(),
        },
    )
    .await;
    let space = w.space("review", &[]).await;
    w.turn(&space, &format!("RULE-01 {}", "word ".repeat(11_000))).await;
    assert_has(text(&w.turn(&space, "RULE-02").await["error"]), "the model wrote no notes");
    gate.open();
    assert_eq!(w.turn(&space, "RULE-03").await["outcome"], "done");
    assert_eq!(rules_in(&w.model.last()).len(), 3);
}
