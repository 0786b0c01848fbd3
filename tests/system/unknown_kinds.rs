//! Events and requests that a later release has written, as every reader of this release sees them.

use futures::StreamExt;
use naqsha_protocol::{
    api::approvals::ApprovalState,
    id::{ApprovalId, RunId},
    internal::approval::Filing,
};

use crate::world::*;

/// Removes the fields that give an event its place, which leaves its stored body.
fn body_of(mut event: Value) -> Value {
    event
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !["seq", "space_id", "space_seq", "at"].contains(&name.as_str()));
    event
}

#[tokio::test]
async fn an_unknown_event_reaches_every_reader_unchanged() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    for mode in ["plan", "review", "agent"] {
        w.set_mode(&space, mode).await;
    }
    let usage = json!({"input_tokens": 1, "output_tokens": 1, "cache_read_tokens": 0, "cache_write_tokens": 0});
    let bodies = [
        json!({"type": "deployed", "to": {"regions": ["eu", null], "share": 0.5}}),
        json!({"type": "mode_changed", "mode": "pair", "user_id": "usr_00000000000000000000000000000001"}),
        json!({
            "type": "run_finished", "run_id": RunId::generate(), "status": "failed", "outcome": "superseded",
            "error": null, "usage": usage, "cost_usd": null, "branches": [],
        }),
    ];
    for (seq, body) in (1_i64..).zip(&bodies) {
        let sql = "UPDATE planner.events SET body = $1 WHERE seq = $2";
        let update = sqlx::query(sql).bind(body.to_string()).bind(seq);
        assert_eq!(update.execute(&mut w.database().await).await.unwrap().rows_affected(), 1);
    }

    let log = w.events(&space).await;
    assert_eq!(Vec::from_iter(log.iter().cloned().map(body_of)), bodies);
    let mut stream = w.stream(&space, 0).await;
    assert_eq!(stream.until(|event| event["seq"] == 3).await, log);

    let client = naqsha_client::Client::new(&w.url.parse().unwrap(), &w.token).unwrap();
    let frames = client.within(w.workspace.parse().unwrap()).stream(space.parse().unwrap(), 0);
    let frames = frames.take(3).map(|frame| json!(frame.unwrap())).collect::<Vec<_>>();
    assert_eq!(patiently("the client's frames", frames).await, log);

    let across_spaces = w.workspace_stream("").await.until(|event| event["space_seq"] == 3).await;
    assert_eq!(Vec::from_iter(across_spaces.into_iter().map(body_of)), bodies);
    let printed = run(&["events"], to_gateway(&w), "").await.1;
    assert_has(&printed, r#"deployed  to={"regions":["eu",null],"share":0.5}"#);
    assert_has(&printed, "outcome=superseded");

    w.set_mode(&space, "plan").await;
    assert_eq!(stream.next().await.unwrap()["mode"], "plan");
}

/// Files a request as the planner of a later release would, and returns its id.
async fn file_unknown_request(w: &World) -> Value {
    let filing = Filing {
        id: ApprovalId::generate(),
        workspace_id: w.workspace.parse().unwrap(),
        space_id: w.space("agent", &[]).await.parse().unwrap(),
        run_id: Some(RunId::generate()),
        matter: serde_json::from_value(json!({"kind": "deploy", "to": ["eu"]})).unwrap(),
        state: ApprovalState::Pending,
        authors: Vec::new(),
        needs_second_person: false,
    };
    w.bus(Service::Planner).await.call(&filing).await.unwrap();
    json!({"id": filing.id})
}

#[tokio::test]
async fn an_unknown_request_is_shown_and_expires_but_cannot_be_decided() {
    let w = World::plain().await;
    let mut inbox = w.inbox("").await;
    let filed = file_unknown_request(&w).await;

    let request = w.ok("approval.get", json!({"approval_id": id(&filed)})).await;
    assert_eq!(
        [&request["kind"], &request["to"][0], &request["status"]],
        ["deploy", "eu", "pending"]
    );
    assert!(request["expires_at"].is_string());
    assert_eq!(w.pending().await, std::slice::from_ref(&request));
    assert_eq!(inbox.next().await.unwrap(), request);

    let refusals = [
        w.decide(&request, "approve").await,
        w.decide(&request, "reject").await,
        w.reply_to(&request, json!([{"text": "Yes"}])).await,
    ];
    for (status, problem) in refusals {
        assert_eq!((status, &problem["code"]), (409, &json!("wrong_state")));
        assert_has(text(&problem["detail"]), "`deploy` request from a later release");
    }

    let listed = run(&["approvals", "list"], to_gateway(&w), "").await.1;
    assert_has(&listed, "deploy  pending");
    assert_has(&listed, r#""to":["eu"]"#);
    let as_json = run(&["approvals", "list", "--json"], to_gateway(&w), "").await.1;
    assert_eq!(as_json.trim(), request.to_string());

    w.sql("UPDATE approvals.requests SET expires_at = now()").await;
    let expired = inbox.next().await.unwrap();
    assert_eq!([&expired["kind"], &expired["status"]], ["deploy", "expired"]);
}
