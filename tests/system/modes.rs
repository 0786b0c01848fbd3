//! A space's mode, and what it lets an agent do.

use crate::world::*;

in_both_protocols! {
    the_plan_command_is_a_whole_first_word_and_never_reaches_the_model,
    tools_and_prompt_follow_the_stored_mode,
    a_tool_that_was_never_offered_has_no_effect,
    a_switch_to_plan_mode_takes_effect_in_the_middle_of_a_turn,
    messages_are_answered_in_order_and_see_earlier_turns,
}

const READ_CODE: &str =
    "read_file list_files grep git_log git_show search_code code_references list_agents ask_user";
const READ_MEMORY: &str = "search_memory list_policies list_memory_domains get_my_notes";
const WRITE_MEMORY: &str = "propose_fact propose_policy supersede_fact supersede_policy remember \
    consolidate_memory record_observation update_my_notes";

#[tokio::test]
async fn the_mode_belongs_to_the_space() {
    let w = World::plain().await;
    let first = w.ok("space.create", json!({"agent_id": w.agent, "title": "First"})).await;
    assert_eq!(first["mode"], "agent");
    let second = w.space("chat", &[]).await;
    w.set_mode(&id(&first), "plan").await;
    w.set_mode(&id(&first), "plan").await;
    let refusal =
        w.expect(422, "space.set_mode", json!({"space_id": second, "mode": "Plan"})).await;
    assert_eq!(refusal["field"], "mode");

    let spaces = w.list("space.list", json!({"limit": 1})).await;
    assert_eq!(Vec::from_iter(spaces.iter().map(|space| &space["mode"])), ["agent", "plan"]);
    assert_eq!(of_type(&w.events(&id(&first)).await, "mode_changed", "mode"), ["plan"]);
}

async fn the_plan_command_is_a_whole_first_word_and_never_reaches_the_model(protocol: Protocol) {
    let w = World::new(protocol, |_| done()).await;
    for (sent, mode, heard) in [
        ("/plan", "plan", None),
        ("/plan fix it", "plan", Some("fix it")),
        ("/plan\n- one\n- two", "plan", Some("- one\n- two")),
        ("/plan\u{3000}直す", "plan", Some("直す")),
        ("/planet", "agent", Some("/planet")),
        ("see /plan", "agent", Some("see /plan")),
    ] {
        let (space, asked_before) = (w.space("agent", &[]).await, w.model.requests().len());
        let reply = w.ok("space.send", json!({"space_id": space, "text": sent})).await;
        assert_eq!((&reply["mode"], reply["run_id"].is_null()), (&json!(mode), heard.is_none()));
        assert_eq!(w.ok("space.get", json!({"space_id": space})).await["mode"], mode);
        if let Some(heard) = heard {
            w.ended(&text(&reply["run_id"])).await;
            assert_eq!(w.model.requests()[asked_before].said, [Said::User(heard.into())]);
        }
        assert_eq!(of_type(&w.events(&space).await, "user_message", "text"), Vec::from_iter(heard));
    }
}

async fn tools_and_prompt_follow_the_stored_mode(protocol: Protocol) {
    let w = World::new(protocol, |_| done()).await;
    let space = w.space("agent", &[]).await;
    for (mode, heading, tools, outcome) in [
        ("review", "# Review mode", format!("{READ_CODE} {READ_MEMORY}"), "done"),
        (
            "plan",
            "# Plan mode",
            format!("{READ_CODE} submit_plan exit_plan_mode {READ_MEMORY}"),
            "missing_deliverable",
        ),
        (
            "agent",
            "# Agent mode",
            format!(
                "{READ_CODE} write_file edit_file bash todo_write report_blocked delegate_task resolve_conflict \
                 ask_to_deliver {READ_MEMORY} {WRITE_MEMORY}"
            ),
            "done",
        ),
    ] {
        w.set_mode(&space, mode).await;
        for _ in 0..2 {
            assert_eq!(w.turn(&space, "Hello").await["outcome"], outcome);
            assert_eq!(w.model.last().tools.join(" "), tools);
            assert_has(w.model.last().system, heading);
        }
    }
}

fn mischief(answer: Answer, marker: &str) -> Answer {
    answer
        .call("bash", json!({"command": format!("touch {marker}")}))
        .call("write_file", json!({"path": "new.txt", "content": "x"}))
}

async fn a_tool_that_was_never_offered_has_no_effect(protocol: Protocol) {
    let w = World::new(protocol, |request| match request.results().len() {
        0 if request.prompt().starts_with('/') => mischief(Answer::new(), request.prompt()),
        _ => done(),
    })
    .await;
    let (repo, marker) = (w.repo("app", &[]).await, w.dir.path().join("marker"));
    for mode in ["plan", "review"] {
        let space = w.space(mode, &[&repo]).await;
        w.turn(&space, marker.to_str().unwrap()).await;
        let events = w.events(&space).await;
        assert_eq!(of_type(&events, "tool_result", "is_error"), [true, true]);
        assert_has(
            text(&of_type(&events, "tool_result", "output")[0]),
            &format!("no tool `bash` in {mode} mode"),
        );
    }
    assert!(!marker.exists());
    assert_eq!(repo.refs(), ["refs/heads/main"]);
}

async fn a_switch_to_plan_mode_takes_effect_in_the_middle_of_a_turn(protocol: Protocol) {
    // The first call of the reply waits for the switch, so the others were let through as of then.
    let w = World::new(protocol, |request| match request.said.as_slice() {
        [Said::User(folder)] if request.tools.contains(&"bash".into()) => {
            let wait = "echo > ~/started; until [ -e ~/go ]; do sleep 0.05; done";
            mischief(
                Answer::new().call("bash", json!({"command": wait})),
                &format!("{folder}/marker"),
            )
        }
        _ => done(),
    })
    .await;
    let (repo, folder) = (w.repo("app", &[]).await, w.dir.path());
    let space = w.space("agent", &[&repo]).await;
    let run = w.send(&space, folder.to_str().unwrap()).await;
    let started = in_home(folder, "started").await;
    w.set_mode(&space, "plan").await;
    std::fs::write(started.with_file_name("go"), "").unwrap();

    assert_eq!(w.ended(&run).await["outcome"], "missing_deliverable");
    assert_eq!(of_type(&w.events(&space).await, "tool_result", "is_error"), [false, true, true]);
    assert_eq!(
        w.model.requests()[1].tools.join(" "),
        format!("{READ_CODE} submit_plan exit_plan_mode {READ_MEMORY}")
    );
    assert!(!folder.join("marker").exists());
    assert_eq!(repo.refs(), ["refs/heads/main"]);
}

#[tokio::test]
async fn steps_keep_their_tools_when_the_space_returns_to_plan_mode() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::Anthropic, move |request| {
        match (request.step(), request.results().len()) {
            (Some("a"), _) => held.then().say("Done."),
            (_, 0) => write("b.txt", "b"),
            _ => done(),
        }
    })
    .await;
    let space = w.space("plan", &[]).await;
    let plan = w.start(&space, "a>b").await;
    w.set_mode(&space, "plan").await;
    gate.open();
    assert_eq!(states(&w.settled(&plan).await), "a:done b:done");
    assert_eq!(w.model.last().results(), [Ok("Wrote 1 bytes to b.txt.")]);
}

async fn messages_are_answered_in_order_and_see_earlier_turns(protocol: Protocol) {
    let gate = Gate::default();
    let held = gate.clone();
    let w =
        World::new(protocol, move |request| held.then().say(format!("Heard {}", request.prompt())))
            .await;
    let space = w.space("agent", &[]).await;
    let runs = [w.send(&space, "1").await, w.send(&space, "2").await, w.send(&space, "3").await];
    w.model.asked(|_| true).await;
    assert_eq!(w.ok("run.stop", json!({"run_id": runs[1]})).await["status"], "stopped");
    assert_eq!(w.ok("run.get", json!({"run_id": runs[2]})).await["status"], "queued");
    gate.open();

    assert_eq!(w.ended(&runs[2]).await["summary"], "Heard 3");
    let expected =
        [Said::User("1".into()), Said::Assistant("Heard 1".into()), Said::User("3".into())];
    assert_eq!(w.model.last().said, expected);
}
