//! The three protocols, with the habits and the faults of real servers.

mod billing;
mod catalogue;
mod clouds;
mod history;
mod outages;
mod recovery;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::atomic::{AtomicUsize, Ordering},
};

use nix::sys::signal::Signal;

use crate::world::*;

in_all_protocols! {
    a_call_that_stops_half_way_is_neither_repaired_nor_run,
    a_stop_during_the_second_of_three_calls_answers_all_three,
    a_stop_keeps_the_text_so_far,
    passing_faults_are_retried_with_no_doubled_text,
    a_wrong_key_that_no_runner_has_better_fails_at_once,
    nul_and_lone_surrogates_from_a_model_or_a_tool_are_stored_safely,
    a_request_carries_the_key_and_the_trace_and_its_usage_is_kept,
}

/// A world whose models are those of `catalogue`, in a folder that also has these files.
async fn with_catalogue(
    settings: &[(&str, &str)],
    files: &[(&str, &str)],
    catalogue: Value,
) -> (World, tempfile::TempDir) {
    let (folder, text) = (tempfile::tempdir().unwrap(), catalogue.to_string());
    for (name, content) in files.iter().chain([&("models.yaml", &*text)]) {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let file = folder.path().join("models.yaml");
    let own = [
        ("NAQSHA_MODELS_FILE", file.to_str().unwrap()),
        ("NAQSHA_MODEL_URL", ""),
        ("NAQSHA_MODEL", ""),
    ];
    (World::with(&[settings, &own].concat(), Protocol::OpenAi, |_| done()).await, folder)
}

/// A conversation with a new agent that has this model.
async fn space_with(w: &World, model: &str) -> String {
    let agent = w.ok("agent.create", json!({"name": format!("On {model}"), "model": model})).await;
    id(&w.ok("space.create", json!({"agent_id": agent["id"]})).await)
}

/// A stream of exactly these events.
fn events(events: &[Value]) -> Answer {
    Answer::raw(events.iter().map(|event| format!("data: {event}\n\n").into()).collect())
}

/// An OpenAI stream of these fragments of calls, sent one byte at a time.
fn fragments(fragments: &[Value], finish_reason: &str) -> Answer {
    let chunks =
        fragments.iter().map(|call| json!({"choices": [{"delta": {"tool_calls": [call]}}]}));
    let chunks =
        chunks.chain([json!({"choices": [{"delta": {}, "finish_reason": finish_reason}]})]);
    let stream: String = chunks.map(|chunk| format!("data: {chunk}\r\n\r\n")).collect();
    Answer::raw(stream.bytes().map(|byte| vec![byte]).collect())
}

#[tokio::test]
async fn fragments_join_into_two_intact_calls_however_a_server_labels_them() {
    let w = World::new(Protocol::OpenAi, |request| {
        let head = |index: Value, id: &str| {
            json!({"index": index, "id": id, "function": {"name": "read_file", "arguments": "{\"path\":"}})
        };
        let tail = |index: Value, id: &str, path: &str| {
            json!({"index": index, "id": id, "function": {"arguments": format!("\"{path}\"}}")}})
        };
        let (zero, one, none, urdu) = (|| json!(0), || json!(1), || json!(null), "نقشہ.txt");
        let calls = match request.prompt() {
            _ if !request.results().is_empty() => return done(),
            "both at zero" => [head(zero(), "x"), tail(zero(), "", "a"), head(zero(), "y"), tail(zero(), "", urdu)],
            "no index" => [head(none(), "x"), tail(none(), "", "a"), head(none(), "y"), tail(none(), "", urdu)],
            "no id" => [head(zero(), ""), tail(zero(), "", "a"), head(zero(), ""), tail(zero(), "", urdu)],
            "by index" => [head(zero(), "x"), head(one(), "y"), tail(zero(), "", "a"), tail(one(), "", urdu)],
            _ => [head(zero(), "x"), head(zero(), "y"), tail(zero(), "x", "a"), tail(zero(), "y", urdu)],
        };
        // The finish reason is wrong, as it often is.
        fragments(&calls, "stop")
    })
    .await;
    let repo = w.repo("app", &[("a", "first"), ("نقشہ.txt", "دوسرا")]).await;
    for habit in ["both at zero", "no index", "no id", "by index", "by id"] {
        w.turn(&w.space("review", &[&repo]).await, habit).await;
        assert_eq!(w.model.last().results(), [Ok("1\tfirst\n"), Ok("1\tدوسرا\n")], "{habit}");
    }
}

async fn a_call_that_stops_half_way_is_neither_repaired_nor_run(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.results().len() {
        0 => Answer::new()
            .call("write_file", r#"{"path":"a","content":"hal"#)
            .call("no such tool", "{}"),
        _ => done(),
    })
    .await;
    let repo = w.repo("app", &[]).await;
    assert_eq!(w.turn(&w.space("agent", &[&repo]).await, "Write").await["outcome"], "done");
    let request = w.model.last();
    assert_has(request.results()[0].unwrap_err(), "not valid JSON");
    assert_eq!(repo.refs(), ["refs/heads/main"]);
    // What goes back is something that a server accepts.
    assert!(request.said.contains(&Said::Call("unknown".into())));
    assert!(!request.body.to_string().contains(":\\\"hal"));
}

async fn a_stop_during_the_second_of_three_calls_answers_all_three(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.said.as_slice() {
        [Said::User(_)] => write("one.txt", "1")
            .call("bash", json!({"command": "echo 2 > two.txt; echo $$ > ~/pid; sleep 600"}))
            .call("write_file", json!({"path": "three.txt", "content": "3"})),
        _ => done(),
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    let run = w.send(&space, "Go").await;
    let shell = process_id_in(w.dir.path()).await;
    w.ok("run.stop", json!({"run_id": run})).await;
    assert_eq!(w.ended(&run).await["status"], "stopped");
    has_ended(shell).await;

    w.turn(&space, "Go on").await;
    let said = w.model.last().said;
    let [
        ..,
        Said::Result(Ok(_)),
        Said::Result(Err(second)),
        Said::Result(Err(third)),
        Said::User(_),
    ] = &said[..]
    else {
        panic!("{said:?}");
    };
    assert_has(second, "interrupted");
    assert_has(third, "not started");
    assert_eq!(repo.files(&format!("naqsha/{space}")), ["one.txt", "two.txt"]);
}

async fn a_stop_keeps_the_text_so_far(protocol: Protocol) {
    let w = World::new(protocol, |_| {
        let first_half = (1..=10).fold(Answer::new(), |answer, n| answer.say(format!("{n} ")));
        first_half.wait(Gate::default().opened()).say("11 and on to 20")
    })
    .await;
    let space = w.space("agent", &[]).await;
    let mut stream = w.stream(&space, 0).await;
    let run = w.send(&space, "Count").await;
    stream.until(|frame| frame["type"] == "delta" && text(&frame["text"]).ends_with("10 ")).await;
    w.ok("run.stop", json!({"run_id": run})).await;
    w.ended(&run).await;

    let events = w.events(&space).await;
    assert_eq!(of_type(&events, "agent_message", "text"), ["1 2 3 4 5 6 7 8 9 10 "]);
    assert_eq!(of_type(&events, "agent_message", "stopped"), [true]);
}

/// What the newest models bind a thinking block to: everything before its message.
fn signature(request: &Request, messages: usize) -> String {
    let before = &request.body["messages"].as_array().unwrap()[..messages];
    let all = json!([request.body["system"], request.body["tools"], before]).to_string();
    let mut hasher = DefaultHasher::new();
    all.replace(r#","cache_control":{"type":"ephemeral"}"#, "").hash(&mut hasher);
    hasher.finish().to_string()
}

/// Signs its thinking, and refuses a request in which any that it has signed is out of place.
fn thinking(request: &Request, go_on: impl FnOnce(Answer) -> Answer) -> Answer {
    const THOUGHT: &str = "Hm, \"é\"\n";
    let messages = request.body["messages"].as_array().unwrap();
    for (n, message) in messages.iter().enumerate() {
        let expected =
            json!({"type": "thinking", "thinking": THOUGHT, "signature": signature(request, n)});
        let first = &message["content"][0];
        let owes_thinking = message["content"].to_string().contains("\"tool_use\"");
        if (owes_thinking || first["type"] == "thinking") && *first != expected {
            return Answer::refusal(400, &[]);
        }
    }
    go_on(Answer::new().think(THOUGHT, &signature(request, messages.len())))
}

#[tokio::test]
async fn signed_thinking_survives_a_change_of_runner_of_mode_of_instructions_and_of_policy() {
    let settings = [("NAQSHA_DRAIN_SECONDS", "0")];
    let gate = Gate::default();
    let held = gate.clone();
    let mut w = World::with(&settings, Protocol::Anthropic, move |request| {
        thinking(request, |answer| match request.results().len() {
            0 => answer.call("grep", r#"{"pattern": "z", "glob": "*.md"}"#),
            _ => answer.wait(held.opened()).say("Done."),
        })
    })
    .await;
    let repo = w.repo("app", &[("AGENTS.md", "Old rules")]).await;
    let space = w.space("agent", &[&repo]).await;
    let run = w.send(&space, "First").await;
    w.model.asked(|request| request.results().len() == 1).await;
    w.runners[0].end_with(Signal::SIGTERM).await;
    gate.open();
    w.add_runner().await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    assert_eq!(w.turn(&space, "Second").await["outcome"], "done");
    assert_eq!(w.model.last().body.to_string().matches("\"signature\"").count(), 3);

    w.set_mode(&space, "review").await;
    assert_eq!(w.turn(&space, "Third").await["outcome"], "done");
    repo.commit(&[("AGENTS.md", "New rules")]);
    assert_eq!(w.turn(&space, "Fourth").await["outcome"], "done");
    let policy = json!({"lines": [{"number": 1, "record": {"type": "policy", "domain": "d", "rule": "Old policy"}}]});
    w.ok("memory_import.commit", w.ok("memory_import.stage", policy).await).await;
    assert_eq!(w.turn(&space, "Fifth").await["outcome"], "done");
    let policy = id(&w.list("memory_policy.list", json!({})).await[0]);
    w.ok("memory_policy.update", json!({"policy_id": policy, "rule": "New policy"})).await;
    assert_eq!(w.turn(&space, "Sixth").await["outcome"], "done");
    assert_has(w.model.last().system, "New policy");
    assert_has(w.model.last().system, "New rules");
    assert_has(w.model.last().body.to_string(), "[Earlier, you called grep with");
}

#[tokio::test]
async fn signed_thinking_survives_a_compaction() {
    let calls = AtomicUsize::new(0);
    let settings = [("NAQSHA_MODEL_CONTEXT_TOKENS", "24000")];
    let w = World::with(&settings, Protocol::Anthropic, move |request| {
        thinking(request, |answer| {
            if request.system.starts_with("You keep the notes") {
                answer.say("Notes.")
            } else if let offset @ ..10 = calls.fetch_add(1, Ordering::Relaxed) {
                answer.call("read_file", json!({"path": "long", "offset": offset + 1}))
            } else {
                answer.say("Done.")
            }
        })
    })
    .await;
    let repo = w.repo("app", &[("long", &"A line of the file.\n".repeat(600))]).await;
    assert_eq!(w.turn(&w.space("agent", &[&repo]).await, "Read").await["outcome"], "done");
    let replayed_after_notes = |request: &Request| {
        let messages = request.body["messages"].to_string();
        messages.contains("<notes>") && messages.contains("\"signature\"")
    };
    assert!(w.model.requests().iter().any(replayed_after_notes));
}

async fn passing_faults_are_retried_with_no_doubled_text(protocol: Protocol) {
    let calls = AtomicUsize::new(0);
    let settings = [("NAQSHA_MODEL_IDLE_SECONDS", "2")];
    let w = World::with(&settings, protocol, move |request| {
        let start = Answer::new().say("The ans");
        match (calls.fetch_add(1, Ordering::Relaxed) % 2, request.prompt()) {
            (1, _) => start.say("wer."),
            (_, "429") => Answer::refusal(429, &[("retry-after", "2")]),
            (_, status @ ("408" | "409" | "529")) => Answer::refusal(status.parse().unwrap(), &[]),
            (_, "told to") => {
                Answer::refusal(400, &[("x-should-retry", "true"), ("retry-after-ms", "1")])
            }
            (_, "error") => start.break_off(),
            (_, "cut") => start.call("bash", json!({"command": "true"})).disconnect(),
            _ => start.wait(Gate::default().opened()),
        }
    })
    .await;
    for fault in ["408", "409", "429", "529", "told to", "error", "cut", "silence"] {
        let space = w.space("agent", &[]).await;
        let mut stream = w.stream(&space, 0).await;
        let sent = std::time::Instant::now();
        w.send(&space, fault).await;
        let (frames, mut shown) =
            (stream.until(|frame| frame["type"] == "run_finished").await, String::new());
        for delta in frames.iter().filter(|frame| frame["type"] == "delta") {
            shown.truncate(delta["offset"].as_u64().unwrap() as usize);
            shown += &text(&delta["text"]);
        }
        assert_eq!(shown, "The answer.", "{fault}");
        assert!(fault != "429" || sent.elapsed().as_secs() >= 2, "retry-after is obeyed");
        assert_eq!(of_type(&frames, "agent_message", "text"), ["The answer."], "{fault}");
        assert!(of_type(&frames, "tool_call", "tool").is_empty());
    }
    assert_eq!(w.model.requests().len(), 16);
}

async fn a_wrong_key_that_no_runner_has_better_fails_at_once(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.prompt() {
        "hopeless" => Answer::refusal(500, &[("x-should-retry", "false")]),
        _ => Answer::refusal(401, &[]),
    })
    .await;
    for (prompt, calls, cause) in [("hopeless", 1, "500"), ("key", 1, "refused the API key")] {
        let run = w.turn(&w.space("agent", &[]).await, prompt).await;
        assert_eq!(run["outcome"], "model_error");
        assert_has(text(&run["error"]), cause);
        assert_eq!(
            w.model.requests().iter().filter(|request| request.prompt() == prompt).count(),
            calls
        );
    }
}

async fn nul_and_lone_surrogates_from_a_model_or_a_tool_are_stored_safely(protocol: Protocol) {
    let stream = match protocol {
        Protocol::OpenAi => {
            [r#"{"choices":[{"delta":{"content":"a\u0000b\ud800c"}}]}"#, "[DONE]"].as_slice()
        }
        Protocol::Responses => &[
            r#"{"type":"response.output_text.delta","delta":"a\u0000b\ud800c"}"#,
            r#"{"type":"of_the_future","item":7}"#,
            r#"{"type":"response.output_item.done","item":{"type":"message","content":[{"text":"a\u0000b\ud800c"}]}}"#,
            r#"{"type":"response.completed","response":{}}"#,
        ],
        Protocol::Anthropic => &[
            r#"{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}"#,
            r#"{"type":"of_the_future","index":"none"}"#,
            r#"{"type":"content_block_delta","index":0,"delta":{"text":"a\u0000b\ud800c"}}"#,
            r#"{"type":"message_stop"}"#,
        ],
    };
    let w = World::new(protocol, |request| match request.results().len() {
        0 => Answer::new()
            .call("bash", json!({"command": r"printf 'a\0b\355\240\200c'"}))
            .call("bash", r#"{"command": "echo \ud800"}"#)
            .call("bash", json!({"command": "echo \0"}))
            .call("read_file", json!({"path": "a\0"})),
        _ => Answer::raw(stream.iter().map(|data| format!("data: {data}\n\n").into()).collect()),
    })
    .await;
    let run = w.turn(&w.space("agent", &[]).await, "Go").await;
    let safe = "a\u{fffd}b\u{fffd}\u{fffd}\u{fffd}c";
    assert_eq!((&run["summary"], &run["attempt"]), (&json!(safe), &json!(1)));
    let request = w.model.last();
    assert_has(request.results()[0].unwrap(), safe);
    assert_has(request.results()[1].unwrap_err(), "command: holds a lone surrogate");
    assert_has(request.results()[2].unwrap_err(), "nul byte");
    assert!(request.results()[3].is_err());
}

async fn a_request_carries_the_key_and_the_trace_and_its_usage_is_kept(protocol: Protocol) {
    const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
    let w = World::with(&[("NAQSHA_MODELS", "larger")], protocol, |request| {
        match request.results().len() {
            0 => Answer::new().call("list_files", ""),
            _ => done(),
        }
    })
    .await;
    w.expect(422, "agent.create", json!({"name": "A", "model": "http://127.0.0.1:1/v1"})).await;
    let agent = id(&w.ok("agent.create", json!({"name": "A", "model": "larger"})).await);
    let dispatch =
        w.post("run.dispatch").header("traceparent", format!("00-{TRACE}-b7ad6b7169203331-01"));
    let (_, dispatched) =
        Api::answer(dispatch.json(&json!({"agent_id": agent, "text": "Go"}))).await;
    let usage = json!({"input_tokens": 200, "output_tokens": 20, "cache_read_tokens": 60, "cache_write_tokens": 0});
    assert_eq!(w.ended(&text(&dispatched["run_id"])).await["usage"], usage);

    let request = w.model.last();
    assert_eq!(request.body["model"], "larger");
    assert_has(request.headers["traceparent"].to_str().unwrap(), TRACE);
    let (key_header, cache_marks) =
        if protocol == Protocol::Anthropic { ("x-api-key", 3) } else { ("authorization", 0) };
    assert_has(request.headers[key_header].to_str().unwrap(), Model::KEY);
    assert_eq!(request.body.to_string().matches("cache_control").count(), cache_marks);
    let is_ours =
        |entry: &Value| entry["operation"] == "run.dispatch" && entry["trace_id"] == TRACE;
    eventually("the audit entry", async || {
        w.list("audit.list", json!({})).await.iter().any(is_ours)
    })
    .await;
}

#[tokio::test]
async fn a_reply_that_its_server_gave_up_on_is_not_a_finished_one() {
    let calls = AtomicUsize::new(0);
    let w = World::new(Protocol::OpenAi, move |_| {
        let events = [
            r#"{"choices":[{"delta":{"content":"Hal"},"finish_reason":"abort"}]}"#,
            r#"{"object":"error","message":"Out of memory"}"#,
            r#"{"choices":[]}"#,
        ];
        let event = events.get(calls.fetch_add(1, Ordering::Relaxed));
        event.map_or_else(done, |event| {
            Answer::raw(vec![format!("data: {event}\n\ndata: [DONE]\n\n").into()])
        })
    })
    .await;
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Go").await["summary"], "Done.");
}
