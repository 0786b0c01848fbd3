//! A run that meets a refusal, a cut-off, an overflow or a loop recovers, or stops with a reason.

use super::*;

in_all_protocols! {
    a_refusal_is_explained_and_left_out_of_later_turns,
    a_reply_that_is_cut_off_is_asked_for_again_but_not_for_ever,
    an_overflow_leads_to_a_compaction,
}

async fn a_refusal_is_explained_and_left_out_of_later_turns(protocol: Protocol) {
    let why = "It is about weapons.";
    let refusal = match protocol {
        Protocol::Anthropic => vec![
            json!({"type": "message_delta", "delta": {"stop_reason": "refusal", "stop_details": {"explanation": why}}, "usage": {"output_tokens": 7}}),
            json!({"type": "message_stop"}),
        ],
        Protocol::OpenAi => vec![
            json!({"choices": [{"delta": {"refusal": why}, "finish_reason": "stop"}]}),
            json!({"choices": [], "usage": {"completion_tokens": 7}}),
        ],
        Protocol::Responses => vec![
            json!({"type": "response.output_item.done", "item": {"type": "message", "content": [{"type": "refusal", "refusal": why}]}}),
            json!({"type": "response.completed", "response": {"usage": {"output_tokens": 7}}}),
        ],
    };
    let w =
        World::new(protocol, move |request| match request.body.to_string().contains("Forbidden") {
            true if request.results().is_empty() => Answer::new().call("list_agents", "{}"),
            true => events(&refusal),
            false => done(),
        })
        .await;
    let space = w.space("agent", &[]).await;
    w.turn(&space, "Before").await;
    let refused = w.turn(&space, "Forbidden").await;
    assert_eq!(
        json!([refused["outcome"], refused["usage"]["output_tokens"]]),
        json!(["refused", 17])
    );
    assert_has(text(&refused["error"]), why);
    assert_eq!(w.turn(&space, "After").await["outcome"], "done");
    let sent = w.model.last().body.to_string();
    assert!(sent.contains("Before") && sent.contains("was refused"), "{sent}");
}

async fn a_reply_that_is_cut_off_is_asked_for_again_but_not_for_ever(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.said.first() {
        Some(Said::User(first))
            if first.starts_with("Once") && request.prompt().contains("cut off") =>
        {
            done()
        }
        _ => write("half", "").out_of_tokens(),
    })
    .await;
    for (prompt, outcome, calls) in [("Once", "done", 2), ("Always", "cut_off", 5)] {
        let run = w.turn(&w.space("agent", &[]).await, prompt).await;
        assert_eq!((text(&run["outcome"]), w.model.requests().len()), (outcome.to_owned(), calls));
        assert!(of_type(&w.events(&text(&run["space_id"])).await, "tool_call", "tool").is_empty());
    }
}

async fn an_overflow_leads_to_a_compaction(protocol: Protocol) {
    let w = World::new(protocol, move |request| match (request.results().len(), protocol) {
        _ if request.system.starts_with("You keep the notes") => Answer::new().say("Notes."),
        _ if request.body.to_string().contains("<notes>") => done(),
        (0, _) => Answer::new().say("First this.").call("list_agents", "{}"),
        (_, Protocol::OpenAi) => Answer::refusal_saying(400, "Input tokens exceed the configured limit of 9 tokens"),
        (_, Protocol::Responses) => events(&[
            json!({"type": "response.failed", "response": {"error": {"code": "context_length_exceeded", "message": "No"}}}),
        ]),
        (_, Protocol::Anthropic) => events(&[
            json!({"type": "message_delta", "delta": {"stop_reason": "model_context_window_exceeded"}}),
            json!({"type": "message_stop"}),
        ]),
    })
    .await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Go").await["outcome"], "done");
    assert_eq!(w.model.requests().len(), 4);
}

#[tokio::test]
async fn a_refusal_after_a_compaction_takes_no_earlier_turn_with_it() {
    let w = World::new(Protocol::OpenAi, |request| match request.body.to_string() {
        _ if request.system.starts_with("You keep the notes") => Answer::new().say("Forbidden."),
        sent if sent.contains("<notes>") => {
            events(&[json!({"choices": [{"delta": {"refusal": "No"}, "finish_reason": "stop"}]})])
        }
        sent if !sent.contains("Forbidden") => done(),
        _ if request.results().is_empty() => Answer::new().call("list_agents", "{}"),
        _ => Answer::refusal_saying(400, "Input tokens exceed the configured limit of 9 tokens"),
    })
    .await;
    let space = w.space("agent", &[]).await;
    w.turn(&space, "Before").await;
    assert_eq!(w.turn(&space, "Forbidden").await["outcome"], "refused");
    assert_has(w.model.last().body.to_string(), "<notes>");
    for later in ["After", "Later"] {
        assert_eq!(w.turn(&space, later).await["outcome"], "done");
        let sent = w.model.last().body.to_string();
        assert!(sent.contains("Before") && sent.contains("was refused"), "{sent}");
    }
}

#[tokio::test]
async fn a_server_that_drops_a_part_of_the_request_is_noticed() {
    let w = World::new(Protocol::OpenAi, |_| {
        events(&[json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 4096}})])
    })
    .await;
    let space = w.space("review", &[]).await;
    assert_eq!(w.notices(&w.turn(&space, "Hello").await).await, "");
    assert_has(
        w.notices(&w.turn(&space, &"A long log. ".repeat(5000)).await).await,
        "OLLAMA_CONTEXT_LENGTH",
    );
}

#[tokio::test]
async fn a_model_that_goes_round_in_circles_is_told_and_then_stopped() {
    let w = World::new(Protocol::OpenAi, |request| {
        let (round, told) = (request.results().len(), format!("{:?}", request.results()));
        let command = match request.prompt() {
            "Heeds" if told.contains("You keep making the same calls") => return done(),
            "Cycle" => format!("echo {}", round % 2),
            "Polls" if round == 12 => return done(),
            "Polls" => "echo >> log; wc -l log".to_owned(),
            _ => "true".to_owned(),
        };
        Answer::new().call("bash", json!({"command": command}))
    })
    .await;
    for (prompt, outcome, calls) in [
        ("Heeds", "done", 5),
        ("Same", "repeating", 8),
        ("Cycle", "repeating", 16),
        ("Polls", "done", 13),
    ] {
        let run = w.turn(&w.space("agent", &[]).await, prompt).await;
        let made = w.model.requests().iter().filter(|request| request.prompt() == prompt).count();
        assert_eq!((text(&run["outcome"]), made), (outcome.to_owned(), calls), "{prompt}");
    }
}
