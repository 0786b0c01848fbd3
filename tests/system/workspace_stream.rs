//! The events of a whole workspace: as pages, as a stream, and in the terminal.

use futures::{StreamExt, future::join_all};
use nix::sys::signal::Signal;

use crate::world::*;

async fn whole_log(api: &Api) -> Vec<Value> {
    api.list("workspace.events", json!({"limit": 7})).await
}

/// Adds `count` events to a space that is in agent mode.
async fn change_modes(api: &Api, space: &str, count: usize) {
    for mode in ["plan", "review"].into_iter().cycle().take(count) {
        api.set_mode(space, mode).await;
    }
}

#[tokio::test]
async fn the_events_of_all_spaces_come_in_the_order_of_their_commits() {
    let w = World::plain().await;
    let (first, second) = (w.space("agent", &[]).await, w.space("agent", &[]).await);
    let mut stream = w.workspace_stream("").await;
    for (space, mode) in [(&first, "plan"), (&second, "plan"), (&first, "review")] {
        w.set_mode(space, mode).await;
    }
    w.send(&second, "Hello").await;

    let streamed = stream.until(|event| event["type"] == "run_finished").await;
    assert_eq!(streamed, whole_log(&w).await, "the stream has the log's events, and no delta");
    assert!((1..).zip(&streamed).all(|(seq, event)| event["seq"] == seq));
    assert_eq!(of_type(&streamed, "mode_changed", "space_id"), [&*first, &*second, &*first]);
    for space in [first, second] {
        let of_space = streamed.iter().filter(|event| event["space_id"] == space).cloned();
        let as_in_space = of_space.map(|mut event| {
            let fields = event.as_object_mut().unwrap();
            fields.remove("space_id");
            fields["seq"] = fields.remove("space_seq").unwrap();
            event
        });
        assert_eq!(Vec::from_iter(as_in_space), w.events(&space).await);
    }
}

#[tokio::test]
async fn a_reader_that_keeps_reconnecting_misses_and_repeats_nothing_while_spaces_are_written() {
    const SPACES: usize = 6;
    const CHANGES: usize = 15;
    let w = World::plain().await;
    let (second, _second_planner) =
        (w.serve(Service::Gateway).await, w.serve(Service::Planner).await);
    let gateways = [w.api.clone(), Api { url: second.url.clone(), ..w.api.clone() }];
    let spaces = join_all((0..SPACES).map(|_| w.space("agent", &[]))).await;
    let mut unbroken = w.workspace_stream("").await;

    let writers = join_all(spaces.iter().map(|space| change_modes(&w, space, CHANGES)));
    let reader = async {
        let mut joined: Vec<Value> = Vec::new();
        while joined.len() < SPACES * CHANGES {
            let cursor = joined.last().map_or(0, |event| event["seq"].as_u64().unwrap());
            let mut stream = match joined.len() % 2 {
                0 => gateways[0].workspace_stream(&format!("?after={cursor}")).await,
                // The header, which a browser adds when it reconnects, wins over the query.
                _ => {
                    let request = gateways[1].get_workspace_stream("?after=now");
                    Stream::open(request.header("Last-Event-ID", cursor)).await
                }
            };
            joined.push(stream.next().await.unwrap());
        }
        joined
    };
    let (_, joined) = tokio::join!(writers, reader);

    let log = whole_log(&w).await;
    assert_eq!(joined, log);
    assert_eq!(unbroken.until(|event| Some(event) == log.last()).await, log);
}

#[tokio::test]
async fn a_reader_can_start_at_the_end() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let mut from_empty = w.workspace_stream("?after=now").await;
    change_modes(&w, &space, 3).await;
    assert_eq!(from_empty.next().await.unwrap()["seq"], 1);

    let latest = w.ok("workspace.events", json!({"last": 2})).await;
    assert_eq!(latest["items"], json!(whole_log(&w).await[1..]));
    w.expect(422, "workspace.events", json!({"last": 2, "after": 1})).await;

    // The stream names its cursor before any event, so that an early reconnect misses nothing.
    let mut response = w.get_workspace_stream("?after=now").send().await.unwrap();
    let mut received = Vec::new();
    while !received.ends_with(b"id: 3\n\n") {
        received.extend(patiently("the cursor", response.chunk()).await.unwrap().unwrap());
    }
    let mut from_now = w.workspace_stream("?after=now").await;
    w.set_mode(&space, "agent").await;
    assert_eq!(from_now.next().await.unwrap()["seq"], 4);

    let bad_cursors = ["?after=-1", "?after=soon"].map(|query| w.get_workspace_stream(query));
    for request in bad_cursors.into_iter().chain([w.get_stream(&space, "?after=now")]) {
        let (status, problem) = Api::answer(request).await;
        assert_eq!((status, &problem["field"]), (422, &json!("after")));
    }
}

#[tokio::test]
async fn another_workspace_sees_nothing() {
    let w = World::plain().await;
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    let stranger = other.member("admin", &ALL_SCOPES).await;
    let mut stream = stranger.workspace_stream("").await;
    change_modes(&w, &w.space("agent", &[]).await, 3).await;
    assert_eq!(whole_log(&stranger).await, [Value::Null; 0]);

    let space = other.space("agent", &[]).await;
    other.set_mode(&space, "plan").await;
    let first = stream.next().await.unwrap();
    assert_eq!((&first["seq"], &first["space_id"]), (&json!(1), &json!(space)));
    let trespasser = Api { workspace: w.workspace.clone(), ..stranger };
    assert_eq!(Api::answer(trespasser.get_workspace_stream("")).await.0, 404);
}

#[tokio::test]
async fn a_revoked_token_is_cut_off() {
    let w = World::plain().await;
    let space = w.space("agent", &[]).await;
    let reader = w.member("viewer", &["read"]).await;
    let (mut revoked, mut kept) = (reader.workspace_stream("").await, w.workspace_stream("").await);
    let token = id(&reader.list("token.list", json!({})).await[0]);
    w.ok("token.revoke", json!({"token_id": token})).await;

    assert_eq!(revoked.next().await, None);
    assert_eq!(Api::answer(reader.get_workspace_stream("")).await.0, 401);
    w.set_mode(&space, "plan").await;
    assert_eq!(kept.next().await.unwrap()["mode"], "plan");
}

#[tokio::test]
async fn the_planner_nudges_readers_after_a_commit() {
    let w = World::plain().await;
    let bus = w.bus(Service::Gateway).await;
    let mut nudges = bus.listen(format!("events.{}", w.workspace)).await.unwrap();
    // The answer to a ping shows that the server has the subscription.
    bus.ping(Service::Planner).await.unwrap();
    w.set_mode(&w.space("agent", &[]).await, "plan").await;
    patiently("a nudge", nudges.next()).await.unwrap();
    assert_eq!(whole_log(&w).await.len(), 1);
}

#[tokio::test]
async fn the_command_prints_the_log_and_follows_it_through_a_restart() {
    let mut w = World::plain().await;
    let space = w.space("agent", &[]).await;
    w.turn(&space, "Clear\n\u{1b}[2Jthe screen").await;
    let log = whole_log(&w).await;

    let (code, printed, _) = run(&["events"], to_gateway(&w), "").await;
    assert_eq!((code, printed.lines().count()), (0, log.len()));
    assert_has(&printed, &format!("{space}  user_message"));
    assert_has(&printed, "text=Clear \u{fffd}[2Jthe screen");
    let as_json = run(&["events", "--json", "--after", "1"], to_gateway(&w), "").await.1;
    assert_eq!(
        Vec::from_iter(as_json.lines().map(|line| line.parse::<Value>().unwrap())),
        log[1..]
    );
    assert_eq!(run(&["events", "--after", "soon"], to_gateway(&w), "").await.0, 2);

    let (mut command, tether) = naqsha(&["events", "--follow"]);
    command.envs(to_gateway(&w));
    let mut follower = Process::spawn(command, tether);
    follower.line_with("run_finished").await;
    w.planner.end_with(Signal::SIGTERM).await;
    w.planner = w.serve(Service::Planner).await;
    w.set_mode(&space, "review").await;
    let next_line = follower.line_with("").await;
    assert!(next_line.starts_with(&format!("{}  ", log.len() + 1)), "{next_line}");
    assert_has(next_line, "mode=review");
    assert_eq!(follower.end_with(Signal::SIGINT).await.code(), Some(130));
}
