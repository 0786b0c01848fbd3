//! What is checked when a template is saved, and how its versions follow each other.

use super::*;

#[tokio::test]
async fn only_the_key_mode_sets_a_spaces_mode() {
    let w = World::plain().await;
    for (key, mode) in [
        ("mode", "plan"),
        ("Mode", "review"),
        ("conversationMode", "review"),
        ("dispatchMode", "review"),
        ("", "review"),
    ] {
        let nodes = json!([open(if key.is_empty() { json!({}) } else { json!({key: "plan"}) })]);
        let warnings = w.save(nodes.clone()).await["warnings"].take();
        match key {
            "mode" | "" => assert_eq!(warnings, json!([])),
            _ => assert_has(text(&warnings[0]["message"]), &format!("`extras.{key}` is ignored")),
        }
        assert_eq!(
            w.mode_of(&w.outputs(nodes, json!({})).await["space"]["space_id"]).await,
            mode,
            "{key}"
        );
    }
}

#[tokio::test]
async fn a_bad_template_is_refused_by_name_and_nothing_is_stored() {
    let w = World::plain().await;
    let lone = |kind, config| json!([node("a", kind, &[], config)]);
    let beside = node(
        "b",
        "promptAgent",
        &[],
        json!({"agentId": "Builder", "prompt": "{{space.space_id}}"}),
    );
    let many =
        Vec::from_iter((0..101).map(|n| node(&format!("n{n}"), "promptAgent", &[], json!({}))));
    for (nodes, code, named) in [
        (lone("messaging.sendFax", json!({})), "unknown_node_type", "messaging.sendFax"),
        (
            lone("promptAgent", json!({"agentId": "Nobody", "prompt": "Hi"})),
            "unknown_agent",
            "Nobody",
        ),
        (
            lone("team.dispatch", json!({"teamId": "Ghosts", "prompt": "Hi"})),
            "unknown_team",
            "Ghosts",
        ),
        (
            lone("messaging.createSpace", json!({"agentId": "Builder", "repoIds": ["gone"]})),
            "unknown_repo",
            "gone",
        ),
        (lone("promptAgent", json!({"agentId": "Builder"})), "invalid_field", "prompt"),
        (json!([open(json!({"mode": "turbo"}))]), "invalid_field", "turbo"),
        (json!([open(json!({})), beside]), "bad_placeholder", "`space`, which is not an ancestor"),
        (
            json!([open(json!({})), prompt("b", "space", "{{space.colour}}")]),
            "bad_placeholder",
            "space.colour",
        ),
        (json!([open(json!({})), open(json!({}))]), "duplicate_key", "space"),
        (json!([prompt("a", "b", "Hi"), prompt("b", "a", "Hi")]), "cycle", "a"),
        (
            json!([{"key": "a", "type": "promptAgent", "depends_on": []}]),
            "unknown_field",
            "depends_on",
        ),
        (json!([open(json!({})), prompt("b", "space", "\0")]), "invalid_field", "NUL"),
        (json!(many), "too_many_nodes", "100"),
        (json!([]), "no_nodes", "nodes"),
    ] {
        let problem = w.expect(422, "pipeline.save", json!({"name": "Test", "nodes": nodes})).await;
        let violation =
            problem["violations"].as_array().unwrap().iter().find(|it| it["code"] == code);
        assert_has(
            text(&violation.unwrap_or_else(|| panic!("no {code} in {problem}"))["message"]),
            named,
        );
    }
    assert!(w.list("pipeline.list", json!({})).await.is_empty());
}

#[tokio::test]
async fn one_nodes_config_is_changed_as_a_new_version_and_a_run_keeps_its_own() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::OpenAi, move |request| held.then().say(request.prompt())).await;
    let nodes =
        json!([open(json!({})), prompt("a", "space", "First"), prompt("b", "a", "Old words")]);
    let old = w.launch(nodes.clone(), json!({})).await;
    let pipeline = w.save(nodes).await;
    assert_eq!(pipeline["version"], 1, "the same template is no new version");

    let change = |key, config, version| json!({"pipeline_id": pipeline["id"], "key": key, "config": config, "version": version});
    w.ok("pipeline.configure_node", change("b", json!({"prompt": "New words"}), 1)).await;
    w.expect(409, "pipeline.configure_node", change("b", json!({"prompt": "Stale"}), 1)).await;
    w.expect(422, "pipeline.configure_node", change("b", json!({"agentId": "Nobody"}), 2)).await;
    w.expect(404, "pipeline.configure_node", change("c", json!({}), 2)).await;
    w.ok("pipeline.configure_node", change("space", json!({"extras": {"mode": "agent"}}), 2)).await;
    let new = id(&w.ok("pipeline.start", json!({"pipeline_id": pipeline["id"]})).await);
    let first = w.ok("pipeline.get", json!({"pipeline_id": pipeline["id"], "version": 1})).await;
    assert_eq!(first["nodes"], pipeline["nodes"]);
    w.ok("pipeline.delete", json!({"pipeline_id": pipeline["id"]})).await;

    gate.open();
    for (run, version, words, mode) in
        [(old, 1, "Old words", "review"), (new, 3, "New words", "agent")]
    {
        let run = w.outcome(&run).await;
        assert_eq!(
            (&run["version"], &run["outputs"]["b"]["message"]),
            (&json!(version), &json!(words))
        );
        assert_eq!(w.mode_of(&run["outputs"]["space"]["space_id"]).await, mode);
    }
}
