//! Notifications, to an endpoint and to a stand-in for Slack.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    http::{HeaderMap, StatusCode, Uri},
};
use tokio::task::JoinSet;

use super::*;

const KEY: &str = "whsec_ZHVtbXktc2lnbmluZy1rZXktZm9yLXRlc3Rz";

#[derive(Clone, Default)]
struct Receiver {
    /// The statuses with which it answers next. After those it answers 200.
    refusals: Arc<Mutex<VecDeque<u16>>>,
    received: Arc<Mutex<Vec<Value>>>,
}

impl Receiver {
    async fn listen(&self, servers: &mut JoinSet<()>) -> String {
        let (listener, receiver) =
            (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), self.clone());
        let url = format!("http://{}", listener.local_addr().unwrap());
        let receive =
            async move |uri: Uri, headers: HeaderMap, body: String| {
                let headers = BTreeMap::from_iter(
                    headers.iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap())),
                );
                receiver.received.lock().unwrap().push(
                    json!({"path": uri.path(), "secret": KEY, "headers": headers, "body": body}),
                );
                StatusCode::from_u16(receiver.refusals.lock().unwrap().pop_front().unwrap_or(200))
                    .unwrap()
            };
        servers.spawn(async move {
            axum::serve(listener, Router::new().fallback(receive)).await.unwrap()
        });
        url
    }

    async fn has(&self, count: usize) -> Vec<Value> {
        eventually("the notifications", async || self.received.lock().unwrap().len() >= count)
            .await;
        self.received.lock().unwrap().clone()
    }
}

/// Lets the planner reach these too.
async fn allow(team: &mut Team, urls: &[&str]) {
    let allowed =
        &mut team.w.env.iter_mut().find(|(name, _)| name == "NAQSHA_OUTBOUND_ALLOW").unwrap().1;
    *allowed = [&[&**allowed], urls].concat().join(",");
    team.w.planner.end_with(Signal::SIGTERM).await;
    team.w.planner = team.w.serve(Service::Planner).await;
}

#[tokio::test]
async fn each_channel_hears_of_its_topics_and_no_title_pings_slack() {
    let (mut team, mut servers) = (Team::on("gitlab").await, JoinSet::new());
    let (endpoint, slack) = (Receiver::default(), Receiver::default());
    let (url, slack_url) = (endpoint.listen(&mut servers).await, slack.listen(&mut servers).await);
    allow(&mut team, &[&url, &slack_url]).await;
    team.add_webhook().await;
    let w = &team.w;
    w.ok("secret.set", json!({"name": "key", "value": format!("{KEY}\r\n")})).await;
    w.ok(
        "secret.set",
        json!({"name": "slack", "value": format!("{slack_url}/services/dummy-part\n")}),
    )
    .await;
    w.ok(
        "channel.save",
        json!({"name": "Portal", "to": {"kind": "webhook", "url": url, "secret": "key"}}),
    )
    .await;
    let (code, _, errors) = run(
        &["channel", "set", "Chat", "--slack", "--secret", "slack", "--on", "failed,merged"],
        to_gateway(w),
        "",
    )
    .await;
    assert_eq!(code, 0, "{errors}");

    // The first try is refused, and the second has the same id.
    endpoint.refusals.lock().unwrap().push_back(503);
    let (space, nodes) = (w.space("plan", &[&team.repo]).await, checked("a", &["test -f a"]));
    let plan = id(&w
        .ok(
            "plan.submit",
            json!({"space_id": space, "goal": "Tell <!channel> & @here", "nodes": nodes}),
        )
        .await);
    let tries = endpoint.has(2).await;
    assert_eq!(
        (&tries[0]["headers"]["webhook-id"], &tries[0]["body"]),
        (&tries[1]["headers"]["webhook-id"], &tries[1]["body"])
    );
    let data = &serde_json::from_str::<Value>(&text(&tries[0]["body"])).unwrap()["data"];
    assert_eq!(
        data["url"],
        format!("https://naqsha.example/workspaces/{}/spaces/{space}/plans/{plan}", w.workspace)
    );
    w.ok("approval.decide", json!({"approval_id": data["approval_id"], "decision": "approve"}))
        .await;
    endpoint.has(3).await;
    team.script.set("a", [write("a", "")]);
    w.ok("ticket.retry", json!({"plan_id": plan})).await;
    team.report_ci(&team.branch_with(&plan, "pull_request").await, "success", "").await;
    endpoint.has(5).await;
    team.end(1, "merged").await;

    let types = node("standard_webhooks.mjs", &endpoint.has(6).await[1..]).await;
    assert_eq!(
        Vec::from_iter(types.lines()),
        [
            "approval.waiting",
            "plan.failed",
            "plan.completed",
            "pull_request.ready",
            "pull_request.merged"
        ]
    );
    let [failed, merged] = &slack.has(2).await[..] else { panic!("Slack has heard of more") };
    assert_has(
        text(&failed["body"]),
        "A plan has failed: Tell &lt;!channel&gt; &amp; @\u{200b}here <https://naqsha.example/",
    );
    assert_has(text(&merged["body"]), "<https://forge.example/1|Pull request>");
    assert!(!w.everything().await.contains("dummy-part"));
}

#[tokio::test]
async fn what_cannot_be_sent_is_a_dead_letter_until_it_is_retried() {
    let (mut team, mut servers) = (Team::without_forge("gitlab").await, JoinSet::new());
    let (endpoint, private) = (Receiver::default(), Receiver::default());
    let (url, private_url) =
        (endpoint.listen(&mut servers).await, private.listen(&mut servers).await);
    allow(&mut team, &[&url]).await;
    let w = &team.w;
    let naqsha = async |arguments: &[&str]| {
        run(&[&["channel"], arguments].concat(), to_gateway(w), "").await
    };
    let set = async |url: &str, secret| {
        naqsha(&["set", "Portal", "--webhook", url, "--secret", secret]).await
    };
    w.ok("secret.set", json!({"name": "key", "value": KEY})).await;
    w.ok("secret.set", json!({"name": "word", "value": "a password"})).await;
    assert_has(set(&url, "word").await.2, "whsec_");
    assert_has(set("ftp://hooks.example", "key").await.2, "https://");
    set(&private_url, "key").await;
    assert_has(naqsha(&["test", "Portal"]).await.2, "NAQSHA_OUTBOUND_ALLOW");
    assert!(private.received.lock().unwrap().is_empty());
    set(&url, "key").await;
    assert_eq!(naqsha(&["test", "Portal"]).await.0, 0);

    // The last try fails.
    let dead = async || w.list("notification.list", json!({"status": "dead"})).await;
    endpoint.refusals.lock().unwrap().extend([500; 99]);
    w.submit(&w.space("plan", &[]).await, graph("a")).await;
    endpoint.has(2).await;
    w.sql("UPDATE planner.notifications SET tries = 12 WHERE status = 'pending'").await;
    eventually("a dead letter", async || dead().await.len() == 2).await;
    assert_has(naqsha(&["log", "Portal", "--dead"]).await.1, "it answered 500");

    *endpoint.refusals.lock().unwrap() = [410].into();
    naqsha(&["retry", "Portal", &id(&dead().await[0])]).await;
    eventually("the channel's end", async || {
        w.list("channel.list", json!({})).await[0]["enabled"] == false
    })
    .await;
    assert_has(naqsha(&["retry", "Portal"]).await.2, "disabled");
    assert_has(set(&url, "key").await.1, "Dead: 2");
    naqsha(&["retry", "Portal"]).await;
    eventually("all to be sent", async || {
        w.list("notification.list", json!({"status": "sent"})).await.len() == 3
    })
    .await;
    assert_has(
        text(&w.expect(409, "secret.delete", json!({"name": "key"})).await["detail"]),
        "the channel Portal",
    );
}
