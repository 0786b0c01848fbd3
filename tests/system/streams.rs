//! A space's stream, and the commits behind it.

use futures::StreamExt;
use nix::sys::signal::Signal;
use sqlx::Connection;

use crate::world::*;

#[tokio::test]
async fn a_stream_that_drops_after_every_frame_joins_up_across_gateways() {
    let mut w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        0 => Answer::new().say("Looking").call("list_files", "{}"),
        _ => done(),
    })
    .await;
    let (second, _second_planner) =
        (w.serve(Service::Gateway).await, w.serve(Service::Planner).await);
    w.add_runner().await;
    let gateways = [w.api.clone(), Api { url: second.url.clone(), ..w.api.clone() }];
    let space = w.space("plan", &[]).await;
    let is_last = |frame: &Value| frame["type"] == "plan_changed" && frame["status"] == "completed";
    let mut unbroken = w.stream(&space, 0).await;
    w.start(&space, "a>e b>e c>e d>e").await;

    let mut joined: Vec<Value> = Vec::new();
    for gateway in gateways.iter().cycle() {
        // The header, which a browser adds when it reconnects, wins over the query.
        let request = gateway.get_stream(&space, "?after=0").header("Last-Event-ID", joined.len());
        joined.extend(
            Stream::open(request).await.next().await.filter(|frame| frame["type"] != "delta"),
        );
        if joined.last().is_some_and(is_last) {
            break;
        }
    }
    let log = w.list("space.events", json!({"space_id": space, "limit": 7})).await;
    assert!((1..).zip(&log).all(|(seq, event)| event["seq"] == seq));
    assert_eq!(joined, log);
    let mut live = unbroken.until(is_last).await;
    live.retain(|frame| frame["type"] != "delta");
    assert_eq!(live, log);
}

#[tokio::test]
async fn a_list_of_active_runs_shows_one_moment() {
    let mut w = World::plain().await;
    w.runners[0].end_with(Signal::SIGTERM).await;
    let space = w.space("agent", &[]).await;
    let run = w.send(&space, "Hello").await;

    // The list finds the run, and then waits for this lock while the run changes.
    let (mut connection, mut observer) = (w.database().await, w.database().await);
    let mut open = connection.begin().await.unwrap();
    sqlx::query("LOCK TABLE planner.spaces").execute(&mut *open).await.unwrap();
    let (active, ()) = tokio::join!(w.list("run.active", json!({"space_id": space})), async {
        let waiting =
            "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
            AND wait_event_type = 'Lock' AND query LIKE 'SELECT version, log_length%')";
        eventually("the wait", async || {
            sqlx::query_scalar(waiting).fetch_one(&mut observer).await.unwrap()
        })
        .await;
        let change = "UPDATE planner.runs SET state = 'waiting'";
        sqlx::query(change).execute(&mut *open).await.unwrap();
        open.commit().await.unwrap();
    });
    assert_eq!((id(&active[0]), &active[0]["status"]), (run, &json!("queued")));
}

#[tokio::test]
async fn a_transaction_that_commits_late_is_still_announced() {
    let w = World::plain().await;
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    let (slow, quick) = (w.space("agent", &[]).await, other.space("agent", &[]).await);
    w.set_mode(&slow, "review").await;
    let mut on_nats =
        w.bus(Service::Gateway).await.listen(format!("log.live.{slow}")).await.unwrap();
    let mut stream = w.stream(&slow, 1).await;

    // This lock holds the planner's transaction open. The row is
    // one that a planner would leave if it died straight after its commit.
    let (mut connection, mut observer) = (w.database().await, w.database().await);
    let mut open = connection.begin().await.unwrap();
    let lock = "SELECT FROM planner.spaces WHERE mode = 'review' FOR UPDATE";
    sqlx::query(lock).execute(&mut *open).await.unwrap();
    let orphan = json!({
        "id": "aud_00000000000000000000000000000001", "workspace_id": w.workspace, "operation": "orphan",
        "user_id": "usr_00000000000000000000000000000001", "details": {}, "at": "2026-01-01T00:00:00Z",
    });
    let insert = "INSERT INTO planner.outbox VALUES (gen_random_uuid(), 'svc.gateway.audit', $1, NULL, now())";
    sqlx::query(insert).bind(orphan.to_string()).execute(&mut *open).await.unwrap();
    let audited = async |api: &Api, wanted: &str| {
        json!(api.list("audit.list", json!({})).await).to_string().contains(wanted)
    };
    let (slow_change, quick_change) =
        (format!("{slow}\",\"mode\":\"plan"), format!("{quick}\",\"mode\":\"plan"));
    tokio::join!(w.set_mode(&slow, "plan"), async {
        let waiting = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')";
        eventually("the wait", async || {
            sqlx::query_scalar(waiting).fetch_one(&mut observer).await.unwrap()
        })
        .await;
        other.set_mode(&quick, "plan").await;
        eventually("the later commit", async || audited(&other, &quick_change).await).await;
        assert!(!audited(&w, &slow_change).await);
        open.commit().await.unwrap();
    });

    assert_has(
        String::from_utf8_lossy(&patiently("NATS", on_nats.next()).await.unwrap().body),
        "\"mode\":\"plan\"",
    );
    assert_eq!(stream.next().await.unwrap()["mode"], "plan");
    eventually("both late entries", async || {
        audited(&w, &slow_change).await && audited(&w, "orphan").await
    })
    .await;
}

#[tokio::test]
async fn an_event_that_was_never_announced_is_read_from_the_log() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let mut stream = w.stream(&space, 0).await;
    w.set_mode(&space, "plan").await;
    stream.next().await;
    let unannounced = "WITH log AS (UPDATE planner.workspaces SET log_length = log_length + 1 RETURNING log_length)
        INSERT INTO planner.events (space_id, seq, at, body, workspace_id, workspace_seq)
        SELECT space_id, log_length, at, body, workspace_id, log_length FROM planner.events, log WHERE seq = 1";

    // One is found through the gap that the next leaves, and one with nothing after it.
    sqlx::query(unannounced).execute(&mut w.database().await).await.unwrap();
    w.set_mode(&space, "review").await;
    sqlx::query(unannounced).execute(&mut w.database().await).await.unwrap();
    assert_eq!(
        of_type(&stream.until(|frame| frame["seq"] == 4).await, "mode_changed", "seq"),
        [2, 3, 4]
    );
}

#[tokio::test]
async fn a_reader_that_takes_nothing_is_dropped_and_holds_nobody_up() {
    let w = World::new(Protocol::OpenAi, |_| Answer::new().say("word ".repeat(20_000))).await;
    let space = w.space("plan", &[]).await;
    let _stalled = w.stream(&space, 0).await;
    let steps = Vec::from_iter((0..200).map(|n| format!("s{n}"))).join(" ");
    assert_eq!(w.settled(&w.start(&space, &steps).await).await["status"], "completed");
    let open = async || w.gateway.metric("naqsha_open_streams").await;
    eventually("the stream to be dropped", async || open().await == Some(0.0)).await;
}
