//! Requests in the terminal.

use crate::world::*;

#[tokio::test]
async fn requests_are_listed_and_settled_from_the_command_line() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let cli = async |args: &[&str], input| {
        run(&[&["approvals"], args].concat(), to_gateway(&w), input).await
    };
    assert_eq!(cli(&["list"], "").await, (0, String::new(), "Nothing is waiting.\n".into()));
    let calls = json!([
        ["bash", {"command": "echo \u{1b}[2Jone", "network": true}], ["bash", {"command": "echo two", "network": true}],
        ["ask_user", {"questions": [{"question": "Which?", "options": ["a, b", "c", "d"], "multi_select": true}]}],
        ask(&["Why?"]),
    ]);
    let (turn, requests) = w.send_and_wait(&w.space("agent", &[]).await, calls).await;
    let ids = Vec::from_iter(requests.iter().map(id));
    let listed = cli(&["list"], "").await.1;
    for part in [&ids[0], "command: echo \u{fffd}[2Jone", "it wants the network", "1. a, b"] {
        assert_has(&listed, part);
    }
    assert_eq!(cli(&["list", "--kind", "question", "--json"], "").await.1.lines().count(), 2);

    assert_has(cli(&["approve", &ids[0]], "").await.1, "approved by operator");
    let late = cli(&["reject", &ids[0]], "").await;
    assert_eq!(late.0, 1);
    assert_has(late.2, "already approved by operator");
    assert_eq!(cli(&["reject", &ids[1], "--reason", "No"], "").await.0, 0);
    assert_has(cli(&["answer", &ids[2], "e"], "").await.2, "takes no free text");
    assert_eq!(cli(&["answer", &ids[2], "1,d"], "").await.0, 0);
    assert_has(cli(&["answer", &ids[3]], "\nBecause\n").await.2, "is blank");
    w.ended(&turn).await;
    assert_has(w.told()[2].as_ref().unwrap(), r#"["a, b","d"]"#);
    assert_has(w.told()[3].as_ref().unwrap(), "Because");
}

#[tokio::test]
async fn the_plan_command_puts_questions_and_blocked_calls_to_the_person() {
    let w = World::new(Protocol::Anthropic, |request| match (request.step(), &request.results()[..]) {
        (None, []) if request.prompt() == "Add a store" => Answer::new().call("exit_plan_mode", "{}"),
        (None, []) => Answer::new().call("ask_user", json!({"questions": [{"question": "Which store?", "options": ["Redis", "Postgres"]}]})),
        (None, [Ok(answer)]) if answer.contains("selected") => Answer::new().call("submit_plan", json!({"goal": answer, "nodes": graph("a")})),
        (Some(_), []) => Answer::new().call("bash", json!({"command": "echo fetched", "network": true})),
        _ => done(),
    })
    .await;
    let (code, output, prompts) =
        run(&["plan", "Add a store"], to_gateway(&w), "7\n2\ny\ny\n").await;
    assert_eq!(code, 0, "{output}{prompts}");
    for part in ["Which store?", "takes no free text", "command: echo fetched"] {
        assert_has(&prompts, part);
    }
    assert_has(output, r#""selected":["Postgres"]"#);
    assert_eq!(w.told(), [Ok("fetched\n[exit code 0]".to_owned())]);
}
