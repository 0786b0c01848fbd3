//! Tokens, roles and the walls between workspaces and services.

use naqsha_protocol::{
    access::{Access, Caller, Role},
    api::{OPERATIONS, catalog::GetSettings},
    id::UserId,
};

use crate::world::*;

#[tokio::test]
async fn nothing_is_served_without_a_token() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let (_, document) = w.gateway.get("/api/v1/openapi.json").await;
    let document: Value = serde_json::from_str(&document).unwrap();
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), OPERATIONS.len() + 2);
    for (path, methods) in paths {
        let url = w.url.clone()
            + &path.replace("{workspace_id}", &w.workspace).replace("{space_id}", &space);
        let request =
            || if methods.get("get").is_some() { w.http.get(&url) } else { w.http.post(&url) };
        assert_eq!(Api::answer(request()).await.0, 401, "{path}");
        assert_eq!(Api::answer(request().bearer_auth("nq_wrong")).await.0, 401, "{path}");
    }
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        assert!(
            document.pointer(reference.split('"').next().unwrap()).is_some(),
            "{reference:.60}"
        );
    }
    for process in [&w.gateway, &w.planner, &w.memory, &w.runners[0]] {
        for probe in ["/healthz", "/readyz", "/metrics"] {
            assert_eq!(process.get(probe).await.0, 200);
        }
    }
}

#[tokio::test]
async fn a_token_can_do_only_what_both_its_scopes_and_its_role_allow() {
    let w = World::plain().await;
    // Each request is empty, so one that is let through is at worst refused as bad input.
    let probes = ["space.list", "space.create", "plan.approve", "repo.add"];
    for (role, scopes, allowed) in [
        ("viewer", &ALL_SCOPES[..], [true, false, false, false]),
        ("member", &ALL_SCOPES, [true, true, true, false]),
        ("member", &["read", "write"], [true, true, false, false]),
        ("admin", &["read"], [true, false, false, false]),
        ("admin", &["admin"], [false, false, false, true]),
    ] {
        let api = w.member(role, scopes).await;
        for (operation, allowed) in probes.into_iter().zip(allowed) {
            assert_eq!(
                api.call(operation, json!({})).await.0 != 403,
                allowed,
                "{role} {scopes:?} {operation}"
            );
        }
        assert_eq!(api.on_server("workspace.create", json!({"name": "Mine"})).await.0, 403);
    }
    // Every declared operation has a service behind it.
    for operation in
        OPERATIONS.iter().filter(|operation| matches!(operation.access, Access::Workspace(..)))
    {
        assert_eq!(w.expect(422, operation.name, json!({"unknown": 1})).await["field"], "unknown");
    }
}

#[tokio::test]
async fn a_token_cannot_make_a_stronger_one_and_its_secret_is_kept_nowhere() {
    let w = World::plain().await;
    let api = w.member("member", &["read", "write"]).await;
    api.expect(403, "token.create", json!({"scopes": ["approve"]})).await;
    let operator = w.list("member.list", json!({})).await[0]["user_id"].take();
    api.expect(403, "token.create", json!({"scopes": ["read"], "user_id": operator})).await;
    let others = id(&w.ok("token.create", json!({"scopes": ["read"]})).await);
    api.expect(404, "token.revoke", json!({"token_id": others})).await;

    let create = || {
        Api::answer(
            api.post("token.create")
                .header("Idempotency-Key", "k")
                .json(&json!({"scopes": ["read"]})),
        )
    };
    let (_, made) = create().await;
    assert_eq!(create().await.0, 409);
    let everything = "SELECT database_to_xml(true, false, '')::text";
    let stored: String =
        sqlx::query_scalar(everything).fetch_one(&mut w.database().await).await.unwrap();
    assert!(stored.contains("<tokens>") && !stored.contains(&text(&made["token"])));
    assert_eq!(
        (
            api.list("token.list", json!({})).await.len(),
            w.list("token.list", json!({})).await.len()
        ),
        (2, 3)
    );

    let reader = Api { token: text(&made["token"]), ..api.clone() };
    let mut stream = reader.stream(&w.space("agent", &[]).await, 0).await;
    api.ok("token.revoke", json!({"token_id": made["id"]})).await;
    reader.expect(401, "space.list", json!({})).await;
    assert_eq!(stream.next().await, None);
}

#[tokio::test]
async fn another_workspaces_ids_are_not_found() {
    let w = World::plain().await;
    let (repo, space) = (w.repo("app", &[]).await, w.space("review", &[]).await);
    let (run, plan) =
        (w.turn(&space, "Hello").await["id"].take(), w.submit(&space, graph("a")).await);
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    let stranger =
        w.ok("member.add", json!({"name": "A", "role": "admin"})).await["user_id"].take();
    for (operations, body) in [
        ("space.get space.events run.active plan.list plan.submit", json!({"space_id": space})),
        ("space.set_mode", json!({"space_id": space, "mode": "plan"})),
        ("space.send", json!({"space_id": space, "text": "Hello"})),
        ("space.create", json!({"agent_id": w.agent})),
        ("run.dispatch", json!({"agent_id": other.agent, "text": "Hello", "repo_ids": [repo.id]})),
        ("run.get run.stop", json!({"run_id": run})),
        ("plan.get plan.approve plan.reject plan.revise", json!({"plan_id": plan, "revision": 1})),
        ("plan.cancel", json!({"plan_id": plan})),
        ("ticket.retry ticket.skip", json!({"plan_id": plan, "key": "a"})),
        ("token.create", json!({"user_id": stranger, "scopes": ["read"]})),
    ] {
        for operation in operations.split(' ') {
            other.expect(404, operation, body.clone()).await;
        }
    }
    assert_eq!(Api::answer(other.get_stream(&space, "")).await.0, 404);
    for list in ["space.list", "plan.list", "repo.list"] {
        assert!(other.list(list, json!({})).await.is_empty());
    }
    let insider = w.member("admin", &ALL_SCOPES).await;
    Api { workspace: other.workspace, ..insider.clone() }
        .expect(404, "agent.list", json!({}))
        .await;
    assert_eq!(
        insider.on_server("workspace.list", json!({})).await.1["items"],
        json!([{"id": w.workspace, "name": "Test"}])
    );
}

#[tokio::test]
async fn a_runner_cannot_speak_for_a_person() {
    let w = World::plain().await;
    let caller = Caller {
        user_id: UserId::OPERATOR,
        workspace_id: w.workspace.parse().unwrap(),
        role: Role::Admin,
        scopes: Vec::new(),
        server_admin: false,
        agent_role: None,
        idempotency_key: None,
    };
    assert!(w.bus(Service::Gateway).await.call_as(&caller, &GetSettings {}).await.is_ok());
    let runner = w.bus(Service::Runner).await;
    let log = || std::fs::read_to_string(w.dir.path().join("nats.log")).unwrap();
    tokio::select! {
        Ok(_) = runner.call_as(&caller, &GetSettings {}) => panic!("the planner answered a runner"),
        () = eventually("the refusal", async || log().contains("Publish Violation")) => {}
    }
}
