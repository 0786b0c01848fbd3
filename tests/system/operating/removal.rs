//! Correcting and removing agents, repositories, conversations and workspaces.

use crate::world::*;

async fn refusal(w: &World, operation: &str, body: Value) -> String {
    text(&w.expect(409, operation, body).await["detail"])
}

#[tokio::test]
async fn an_agent_is_corrected_and_is_removed_only_once_nothing_uses_it() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let agent = id(&w.ok("agent.create", json!({"name": "Writter", "role": "bakend"})).await);
    let change = json!({"agent_id": agent, "name": "Writer", "role": null, "instructions": "Write in Urdu."});
    assert_eq!(w.ok("agent.update", change).await["role"], Value::Null);
    assert_has(refusal(&w, "agent.create", json!({"name": "WRITER"})).await, "named Writer");
    assert_eq!(
        w.expect(422, "agent.update", json!({"agent_id": agent, "model": "none"})).await["field"],
        "model"
    );

    let space = id(&w.ok("space.create", json!({"agent_id": agent})).await);
    let (run, _) = w
        .send_and_wait(
            &space,
            json!([["update_my_notes", {"content": "A private note"}], ask(&["Why?"])]),
        )
        .await;
    assert_has(w.model.last().system, "Write in Urdu.");
    let team = id(&w.ok("team.save", json!({"name": "Docs", "leader_id": agent})).await);
    let node =
        json!({"key": "a", "type": "messaging.createSpace", "config": {"agentId": "Writer"}});
    let pipeline = id(&w.ok("pipeline.save", json!({"name": "Nightly", "nodes": [node]})).await);
    let why = refusal(&w, "agent.remove", json!({"agent_id": agent})).await;
    ["a run in the conversation", &space, "the team Docs", "the pipeline Nightly"]
        .iter()
        .for_each(|it| assert_has(&why, it));
    assert_has(
        refusal(&w, "agent.update", json!({"agent_id": agent, "name": "Other"})).await,
        "Nightly",
    );

    w.ok("run.stop", json!({"run_id": run})).await;
    w.ok("team.delete", json!({"team_id": team})).await;
    w.ok("pipeline.delete", json!({"pipeline_id": pipeline})).await;
    w.ok("agent.remove", json!({"agent_id": agent})).await;
    assert_eq!(w.list("agent.list", json!({})).await.len(), 1);
    assert!(!w.events(&space).await.is_empty() && w.run(&run).await["agent_id"] == agent);
    assert_has(
        refusal(&w, "space.send", json!({"space_id": space, "text": "Hello"})).await,
        "Writer has been removed",
    );
    w.expect(404, "space.create", json!({"agent_id": agent})).await;
    assert_eq!(w.list("memory.export", json!({})).await, [Value::Null; 0]);
    assert!(!w.everything().await.contains("Write in Urdu."));
    w.ok("agent.create", json!({"name": "Writer"})).await;
}

#[tokio::test]
async fn a_repository_is_corrected_and_removed_with_its_facts() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (repo, moved) = (
        w.repo("ap", &[("README", "Old")]).await,
        Repo::create(&w.dir.path().join("moved"), &[("README", "New")]),
    );
    w.repo("other", &[]).await;
    let change = |mut fields: Value| {
        fields["repo_id"] = json!(repo.id);
        fields
    };
    let (old, read) = (w.space("plan", &[&repo]).await, json!([["read_file", {"path": "README"}]]));
    assert_has(
        w.tools(&w.space("agent", &[&repo]).await, read.clone()).await.remove(0).unwrap(),
        "Old",
    );
    let (run, _) = w.send_and_wait(&old, json!([ask(&["Why?"])])).await;
    assert_has(refusal(&w, "repo.update", change(json!({"url": moved.path}))).await, &old);
    assert_has(refusal(&w, "repo.remove", change(json!({}))).await, &old);
    w.ok("run.stop", json!({"run_id": run})).await;

    assert_has(refusal(&w, "repo.update", change(json!({"name": "other"}))).await, "named other");
    for wrong in [
        json!({"base_branch": "mian"}),
        json!({"url": "https://elsewhere.example/app"}),
        json!({"name": "a/b"}),
    ] {
        assert!(
            wrong
                .get(text(&w.expect(422, "repo.update", change(wrong.clone())).await["field"]))
                .is_some()
        );
    }
    w.ok("repo.update", change(json!({"name": "app", "url": moved.path, "base_branch": "main"})))
        .await;
    assert_has(w.tools(&w.space("agent", &[&repo]).await, read).await.remove(0).unwrap(), "New");

    let fact = |content: &str, repo: Option<&str>| json!({"domain": "ops", "topic": "a", "content": content, "repo_id": repo});
    w.ok(
        "memory_fact.import",
        json!({"facts": [fact("Its own", Some(&repo.id)), fact("Everyone's", None)]}),
    )
    .await;
    let plan = w.submit(&old, graph("a")).await;
    assert_eq!(self::run(&["repo", "remove", "app"], to_gateway(&w), "").await.0, 0);
    assert_eq!(
        Vec::from_iter(
            w.list("memory.export", json!({})).await.iter().map(|it| text(&it["content"]))
        ),
        ["Everyone's"]
    );
    assert_eq!(w.plan(&plan).await["status"], "proposed");
    assert_has(
        refusal(&w, "plan.approve", json!({"plan_id": plan, "revision": 1})).await,
        "app has been removed",
    );
    w.ok("repo.add", json!({"name": "app", "url": repo.path})).await;
}

/// Leaves `word` in a conversation's title, messages, question, plan, edits and hot item.
async fn fill(w: &World, api: &Api, word: &str) -> (String, String) {
    let path = Repo::create(&w.dir.path().join(word.len().to_string()), &[]).path;
    let repo =
        id(&api.ok("repo.add", json!({"name": format!("app{}", word.len()), "url": path})).await);
    let space = id(&api
        .ok("space.create", json!({"agent_id": api.agent, "title": word, "repo_ids": [repo]}))
        .await);
    let remember = json!(["remember", {"domain": "ops", "topic": "a", "content": word}]);
    api.turn(
        &space,
        &json!([["write_file", {"path": "f", "content": word}], remember]).to_string(),
    )
    .await;
    api.set_mode(&space, "plan").await;
    let nodes = json!([{"key": "a", "title": word, "description": word}]);
    api.settled(&api.start_nodes(&space, nodes.clone()).await).await;
    api.submit(&space, nodes).await;
    (space.clone(), api.send_and_wait(&space, json!([ask(&[word])])).await.0)
}

#[tokio::test]
async fn a_conversation_is_renamed_archived_and_really_deleted() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let member = w.member("member", &ALL_SCOPES).await;
    let ((space, run), (kept, _)) =
        (fill(&w, &w, "Forgettable").await, fill(&w, &w, "Memorable").await);
    let named = json!({"space_id": space});
    member
        .ok(
            "space.update",
            json!({"space_id": space, "title": "Forgettable too", "archived": true}),
        )
        .await;
    assert_eq!(of_type(&w.events(&space).await, "space_changed", "title"), ["Forgettable too"]);
    for (archived, only) in [(false, &kept), (true, &space)] {
        assert_eq!(
            Vec::from_iter(
                w.list("space.list", json!({"archived": archived})).await.iter().map(id)
            ),
            [only.as_str()]
        );
    }
    member.expect(403, "space.delete", named.clone()).await;
    assert_has(refusal(&w, "space.delete", named.clone()).await, "a run");
    w.ok("run.stop", json!({"run_id": run})).await;
    w.ok("space.delete", named.clone()).await;

    eventually("its words to go", async || !w.everything().await.contains("Forgettable")).await;
    assert_has(w.everything().await, "Memorable");
    w.expect(404, "space.get", named).await;
    w.expect(404, "run.get", json!({"run_id": run})).await;
    assert!(w.pending().await.iter().all(|it| it["space_id"] == kept));
    let own = member.space("agent", &[]).await;
    member.turn(&own, "Hello").await;
    assert_eq!(
        self::run(
            &["conversation", "delete", &own],
            to_gateway(&w).into_iter().chain([("NAQSHA_TOKEN".into(), member.token)]).collect(),
            ""
        )
        .await
        .0,
        0
    );
}

#[tokio::test]
async fn a_deleted_workspace_leaves_only_its_audit_log() {
    let w =
        World::with(&[("NAQSHA_SECRET_KEY", &"k".repeat(32))], Protocol::OpenAi, obedient).await;
    let doomed = Api::in_new_workspace(&w.url, &w.token).await;
    assert_eq!(
        doomed.ok("workspace.update", json!({"name": "Payments"})).await["name"],
        "Payments"
    );
    assert_has(
        refusal(&w, "workspace.update", json!({"name": "payments"})).await,
        "another workspace",
    );
    let (member, (_, run), _) = (
        doomed.member("admin", &ALL_SCOPES).await,
        fill(&w, &doomed, "Forgettable").await,
        fill(&w, &w, "Memorable").await,
    );
    doomed
        .ok(
            "memory_fact.import",
            json!({"facts": [{"domain": "ops", "topic": "a", "content": "Forgettable"}]}),
        )
        .await;
    doomed.ok("secret.set", json!({"name": "HOOK", "value": "a dummy value"})).await;
    let (on, starts) = (
        json!({"kind": "webhook", "secret": "HOOK"}),
        json!({"kind": "plan", "agent_id": doomed.agent}),
    );
    doomed.ok("trigger.save", json!({"name": "Hook", "on": on, "starts": starts})).await;
    let node =
        json!({"key": "a", "type": "messaging.createSpace", "config": {"agentId": doomed.agent}});
    let pipeline =
        id(&doomed.ok("pipeline.save", json!({"name": "Nightly", "nodes": [node]})).await);
    doomed.ok("pipeline.start", json!({"pipeline_id": pipeline})).await;

    let delete =
        async || self::run(&["workspace", "delete", "Payments", "--yes"], to_gateway(&w), "").await;
    assert_has(delete().await.2, "a run in the conversation");
    doomed.ok("run.stop", json!({"run_id": run})).await;
    assert_eq!(delete().await.0, 0);
    assert_eq!(
        [
            member.call("space.list", json!({})).await.0,
            doomed.call("space.list", json!({})).await.0
        ],
        [401, 404]
    );

    let uuid = sqlx::types::Uuid::parse_str(doomed.workspace.split_once('_').unwrap().1)
        .unwrap()
        .to_string();
    let tables = "SELECT array_agg(format('%I.%I', table_schema, table_name) ORDER BY 1) FROM information_schema.tables
        WHERE table_schema IN ('gateway', 'planner', 'approvals', 'memory') AND table_type = 'BASE TABLE'
            AND strpos(table_to_xml(format('%I.%I', table_schema, table_name)::regclass, true, false, '')::text, $1) > 0";
    let holding = async |text: &str| {
        let query = sqlx::query_scalar::<_, Option<Vec<String>>>(tables).bind(text);
        let mut found = query.fetch_one(&mut w.database().await).await.unwrap().unwrap_or_default();
        found.sort();
        found
    };
    eventually("its words to go", async || holding("Forgettable").await.is_empty()).await;
    // The backlog takes its facts out of the index, and memory's own row holds only counts.
    assert_eq!(holding(&uuid).await, ["gateway.audit", "memory.backlog", "memory.workspaces"]);
    assert!(!holding("Memorable").await.is_empty());
}
