//! Tokens, roles and the walls between workspaces and services.

mod audit;
mod leavers;
mod table;
mod tokens;

use naqsha_protocol::{
    access::{Access, Caller, Role},
    api::catalog::GetSettings,
    id::UserId,
    operations::OPERATIONS,
};

use crate::world::*;

#[tokio::test]
async fn every_service_has_its_probes() {
    let w = World::plain().await;
    for process in [&w.gateway, &w.planner, &w.approvals, &w.memory, &w.runners[0]] {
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
async fn a_runner_cannot_speak_for_a_person() {
    let w = World::plain().await;
    let caller = Caller {
        made_by: Vec::new(),
        user_id: UserId::OPERATOR,
        workspace_id: w.workspace.parse().unwrap(),
        role: Role::Admin,
        scopes: Vec::new(),
        server_admin: false,
        agent_role: None,
        expires_at: None,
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
