//! What goes back to a server: its reasoning as it came, in a request that its cache can match.

use super::*;

in_all_protocols! {
    nine_tenths_of_a_long_steps_input_is_a_prefix_that_the_cache_has,
}

#[tokio::test]
async fn responses_gets_back_every_item_in_its_order() {
    let w = World::new(Protocol::Responses, |request| match request.results().len() {
        0 => Answer::new().think("Hm", "encrypted").say("Looking.").call("list_agents", "{ }"),
        _ => done(),
    })
    .await;
    let space = w.space("agent", &[]).await;
    w.turn(&space, "Go").await;
    let body = w.model.last().body;
    assert_eq!(body["prompt_cache_key"], space);
    assert_eq!(
        json!(body["input"].as_array().unwrap()[1..4]),
        json!([
            {"type": "reasoning", "id": "rs_0", "summary": [{"type": "summary_text", "text": "Hm"}], "encrypted_content": "encrypted"},
            {
                "type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "commentary",
                "content": [{"type": "output_text", "text": "Looking.", "annotations": []}],
            },
            {
                "type": "function_call", "id": "fc_call_1_0", "call_id": "call_1_0", "name": "list_agents", "arguments": "{ }",
                "status": "completed",
            },
        ])
    );
}

#[tokio::test]
async fn reasoning_in_tags_reaches_no_person_and_a_quoted_number_is_a_number() {
    let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        0 => Answer::new().call("read_file", json!({"path": "rows", "offset": "2", "limit": "1"})),
        _ => Answer::new().say("<thi").say("nk>Nobody will look.</think>\n\n").say("Done."),
    })
    .await;
    let space = w.space("review", &[&w.repo("app", &[("rows", "a\nb\nc\n")]).await]).await;
    let mut stream = w.stream(&space, 0).await;
    w.send(&space, "Go").await;
    let frames = stream.until(|frame| frame["type"] == "run_finished").await;
    assert_eq!(of_type(&frames, "agent_message", "text"), ["Done."]);
    assert!(!json!(frames).to_string().contains("Nobody"));
    assert!(w.told()[0].as_ref().unwrap().starts_with("2\tb\n"));
}

/// A request as the cache sees it: a list of blocks, and the positions of those that Anthropic's marks are on.
fn blocks_of(request: &Request) -> (Vec<String>, Vec<usize>) {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let body = &request.body;
    let history = match request.protocol {
        Protocol::Anthropic => {
            list(&body["messages"]).iter().flat_map(|message| list(&message["content"])).collect()
        }
        Protocol::OpenAi => list(&body["messages"]),
        Protocol::Responses => list(&body["input"]),
    };
    let mut all =
        [list(&body["tools"]), list(&body["system"]), list(&body["instructions"]), history]
            .concat();
    let unmark = |block: &mut Value| block.as_object_mut()?.shift_remove("cache_control");
    let marks = Vec::from_iter((0..all.len()).filter(|at| unmark(&mut all[*at]).is_some()));
    (all.iter().map(Value::to_string).collect(), marks)
}

/// OpenAI's cache matches any prefix that an earlier request began with. Anthropic's has entries only where a
/// request had a mark, and finds one at most 20 blocks before a mark of the new request. Bytes stand for tokens.
async fn nine_tenths_of_a_long_steps_input_is_a_prefix_that_the_cache_has(protocol: Protocol) {
    let calls = AtomicUsize::new(0);
    let w = World::new(protocol, move |_| {
        let number = calls.fetch_add(1, Ordering::SeqCst);
        let read = |answer: Answer, offset: usize| {
            answer.call(
                "read_file",
                json!({"path": "long", "offset": 1 + number * 20 + offset, "limit": 40}),
            )
        };
        match number {
            20 => done(),
            7 => (0..12).fold(Answer::new(), read),
            13 => write("new", "text"),
            _ => read(Answer::new().think("Hm", "signed").say("Reading on."), 0),
        }
    })
    .await;
    let repo = w
        .repo("app", &[("long", &"A line of a file, as long as lines of code are.\n".repeat(600))])
        .await;
    assert_eq!(w.carry_out(&repo, graph("a")).await["status"], "completed");
    let requests = Vec::from_iter(w.model.requests().iter().map(blocks_of));
    let (mut cached, mut sent) = (0, 0);
    for [(before, written), (blocks, marks)] in requests.array_windows() {
        assert!(blocks.starts_with(before) && marks.len() <= 4);
        let is_found =
            |entry: &&usize| marks.iter().any(|mark| (0..20).contains(&mark.wrapping_sub(**entry)));
        let found = written.iter().filter(is_found).max().map_or(0, |last| last + 1);
        let matched = if protocol == Protocol::Anthropic { found } else { before.len() };
        assert_eq!(matched, before.len(), "all of the last request is read from the cache");
        cached += blocks[..matched].concat().len();
        sent += blocks.concat().len();
    }
    println!("{protocol:?}: {:.1}% is cached", 100.0 * cached as f64 / sent as f64);
    assert!(requests.len() == 21 && cached * 10 >= sent * 9, "{cached} of {sent}");
}
