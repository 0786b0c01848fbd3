//! Handing work to a teammate.

use crate::world::*;

in_both_protocols! {
    a_delegate_starts_from_its_parents_files_and_its_edits_come_back,
}

/// A call that has an [`obedient`] teammate make `calls`.
fn delegate(agent: &str, calls: Value) -> Value {
    json!(["delegate_task", {"agent_id": agent, "task": calls.to_string()}])
}

async fn teammate(w: &World, role: &str) -> String {
    id(&w.ok("agent.create", json!({"name": format!("The {role}"), "role": role})).await)
}

async fn a_delegate_starts_from_its_parents_files_and_its_edits_come_back(protocol: Protocol) {
    let w = World::with(&[("NAQSHA_RUNNER_SLOTS", "1")], protocol, obedient).await;
    let (repo, tester) =
        (w.repo_with_setup("app", "touch made", &[]).await, teammate(&w, "tester").await);
    let space = w.space("agent", &[&repo]).await;
    let calls = json!([
        ["list_agents", {}],
        bash("echo draft > draft"),
        delegate(&tester, json!([bash("cp draft copy; echo one > same")])),
        delegate(&tester, json!([bash("echo two > same")])),
        bash("cat copy made; echo both > same"),
    ]);
    let told = w.tools(&space, calls).await;
    assert_has(
        told[0].as_ref().unwrap(),
        &format!(r#"{{"agent_id":"{tester}","name":"The tester","role":"tester","is_you":false}}"#),
    );
    assert_eq!((told[2].as_deref(), told[4].as_deref()), (Ok("Done."), Ok("draft\n[exit code 0]")));
    assert_has(told[3].as_ref().unwrap_err(), "Resolve the conflicts in: same");
    assert_eq!(repo.files(&format!("naqsha/{space}")), ["copy", "draft", "same"]);

    let events = w.events(&space).await;
    let child = w.run(&text(&of_type(&events, "delegated", "run_id")[0])).await;
    assert_eq!(
        (&child["kind"], &child["agent_id"], &child["parent_id"]),
        (&json!("delegate"), &json!(tester), &events[0]["run_id"])
    );
    assert_eq!(of_type(&events, "run_waiting", "run_id").len(), 1, "the two ran side by side");
    assert_has(&w.model.requests()[1].system, "Your name is The tester");
    assert_eq!(repo.refs().len(), 2);
}

#[tokio::test]
async fn a_step_can_delegate_under_a_cap_of_one_step() {
    let w =
        World::new(Protocol::OpenAi, |request| match (request.step(), &request.results()[..]) {
            (Some("c"), []) => Answer::new().call("list_agents", "{}"),
            (Some("c"), [Ok(agents)]) => {
                let other: Value = serde_json::from_str(agents.lines().last().unwrap()).unwrap();
                Answer::new().call(
                    "delegate_task",
                    &delegate(&text(&other["agent_id"]), json!([bash("cat a b > joined")]))[1],
                )
            }
            (Some(key), []) => write(key, key),
            _ => obedient(request),
        })
        .await;
    w.configure(json!({"max_parallel_steps": 1})).await;
    let (repo, _) = (w.repo("app", &[]).await, teammate(&w, "tester").await);
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>c b>c").await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    assert_eq!(repo.show(&format!("naqsha/{plan}"), "joined"), "ab");
}

#[tokio::test]
async fn the_server_refuses_oneself_a_cycle_and_too_long_a_chain() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    assert_eq!(w.ok("workspace.settings", json!({})).await["max_delegation_depth"], 3);
    w.configure(json!({"max_delegation_depth": 2})).await;
    let (b, c, d) = (teammate(&w, "b").await, teammate(&w, "c").await, teammate(&w, "d").await);
    let stranger = Api::in_new_workspace(&w.url, &w.token).await.agent;
    let last =
        Vec::from_iter([&c, &w.agent, &stranger, &d].map(|agent| delegate(agent, json!([]))));
    let space = w.space("agent", &[]).await;
    w.tools(&space, json!([delegate(&b, json!([delegate(&c, json!(last))]))])).await;
    let deepest = w.model.asked(|request| request.results().len() == 4).await;
    for (told, cause) in deepest.results().iter().zip([
        "yourself",
        "a cycle",
        "no agent",
        "depth of delegation is 2",
    ]) {
        assert_has(told.unwrap_err(), cause);
    }
    assert_eq!(of_type(&w.events(&space).await, "delegated", "agent_id"), [b, c]);
}

#[tokio::test]
async fn a_delegate_has_no_right_that_its_parent_lacks() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let lead = teammate(&w, "lead").await;
    for (role, domain, permission) in [("lead", "*", "write"), ("general", "pay", "none")] {
        w.ok(
            "memory_access_grant.upsert",
            json!({"role": role, "domain": domain, "permission": permission}),
        )
        .await;
    }
    w.ok(
        "memory_fact.import",
        json!({"facts": [{"domain": "pay", "topic": "bands", "content": "Salary bands"}]}),
    )
    .await;
    let calls = json!([["propose_policy", {"domain": "style", "rule": "Tabs"}], ["search_memory", {"query": "salary"}], ask(&["On?"]), bash("true")]);
    let space = w.space("agent", &[]).await;
    let run = w.send(&space, &json!([delegate(&lead, calls)]).to_string()).await;
    w.stream(&space, 0).await.until(|e| e["type"] == "approval_opened").await;
    w.set_mode(&space, "plan").await;
    w.reply_to(&w.pending().await[0], json!([{"text": "On"}])).await;
    w.ended(&run).await;
    let told = of_type(&w.events(&space).await, "tool_result", "output");
    for (n, part) in ["no `write` grant", "No facts", "On", "no tool `bash`"].iter().enumerate() {
        assert_has(text(&told[n]), part);
    }
}

#[tokio::test]
async fn a_stop_reaches_every_descendant_and_a_stopped_delegate_is_reported() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (b, c) = (teammate(&w, "b").await, teammate(&w, "c").await);
    let space = w.space("agent", &[]).await;
    let deep = json!([
        delegate(&c, json!([bash("echo $$ > ~/pid; sleep 600")])),
        delegate(&c, json!([ask(&["Why?"])]))
    ]);
    let run = w.send(&space, &json!([delegate(&b, deep)]).to_string()).await;
    let shell = process_id_in(w.dir.path()).await;
    w.stream(&space, 0).await.until(|e| e["type"] == "approval_opened").await;
    w.ok("run.stop", json!({"run_id": run})).await;
    for descendant in of_type(&w.events(&space).await, "delegated", "run_id") {
        assert_eq!(w.ended(&text(&descendant)).await["status"], "stopped");
    }
    has_ended(shell).await;
    assert_eq!(
        (w.pending().await.len(), of_type(&w.events(&space).await, "run_finished", "status").len()),
        (0, 4)
    );

    let space = w.space("agent", &[]).await;
    let run = w.send(&space, &json!([delegate(&b, json!([ask(&["Why?"])]))]).to_string()).await;
    let asked =
        w.stream(&space, 0).await.until(|e| e["type"] == "approval_opened").await.pop().unwrap();
    w.ok("run.stop", json!({"run_id": asked["run_id"]})).await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    assert_has(w.told()[0].as_ref().unwrap_err(), "a person stopped them");
}

#[tokio::test]
async fn markers_from_a_delegate_fail_the_run_and_a_message_frees_a_delegate_that_asks() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (other, repo) = (teammate(&w, "other").await, w.repo("app", &[]).await);
    let both =
        ["one", "two"].map(|word| delegate(&other, json!([bash(&format!("echo {word} > same"))])));
    let run = w.turn(&w.space("agent", &[&repo]).await, &json!(both).to_string()).await;
    assert_has(text(&run["error"]), "a merge conflict is left in same");

    let space = w.space("agent", &[]).await;
    w.send(&space, &json!([delegate(&other, json!([ask(&["Why?"])]))]).to_string()).await;
    w.stream(&space, 0).await.until(|e| e["type"] == "approval_opened").await;
    assert_eq!(
        (w.turn(&space, "Never mind").await["outcome"].take(), w.pending().await.len()),
        (json!("done"), 0)
    );
}
