//! The life of a token, and of its owner's membership.

use chrono::{DateTime, TimeDelta, Utc};

use crate::world::*;

#[tokio::test]
async fn a_token_cannot_make_a_stronger_one_and_its_secret_is_kept_nowhere() {
    let w = World::plain().await;
    let api = w.member("member", &["read", "write"]).await;
    api.expect(403, "token.create", json!({"scopes": ["approve"]})).await;
    let operator = w.list("member.list", json!({})).await[0]["user_id"].take();
    api.expect(403, "token.create", json!({"scopes": ["read"], "user_id": operator})).await;
    let admin = w.member("admin", &ALL_SCOPES).await;
    admin.expect(403, "token.create", json!({"scopes": ["read"], "user_id": operator})).await;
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
    assert_eq!(create().await.1["code"], "reply_not_kept");
    let stored = w.everything().await;
    assert!(stored.contains("<tokens>") && !stored.contains(&text(&made["token"])));
    assert_eq!(
        (
            api.list("token.list", json!({})).await.len(),
            w.list("token.list", json!({})).await.len()
        ),
        (2, 4)
    );

    let reader = Api { token: text(&made["token"]), ..api.clone() };
    let mut stream = reader.stream(&w.space("agent", &[]).await, 0).await;
    api.ok("token.revoke", json!({"token_id": made["id"]})).await;
    reader.expect(401, "space.list", json!({})).await;
    assert_eq!(stream.next().await, None);
}

#[tokio::test]
async fn a_token_expires_and_none_outlives_its_maker() {
    let w = World::with(&[("NAQSHA_TOKEN_DAYS", "30")], Protocol::OpenAi, |_| done()).await;
    let in_days = |days| json!({"scopes": ["read", "write"], "expires_at": Utc::now() + TimeDelta::days(days)});
    for days in [-1, 31] {
        assert_eq!(w.expect(422, "token.create", in_days(days)).await["field"], "expires_at");
    }
    let longest = w.ok("token.create", json!({"scopes": ["read"]})).await;
    let end: DateTime<Utc> = text(&longest["expires_at"]).parse().unwrap();
    assert_eq!((end - Utc::now()).num_days(), 29);

    let brief = Api { token: text(&w.ok("token.create", in_days(2)).await["token"]), ..w.clone() };
    brief.expect(422, "token.create", in_days(3)).await;
    let child = brief.ok("token.create", json!({"scopes": ["read"]})).await;
    assert_eq!(child["expires_at"], w.list("token.list", json!({})).await[1]["expires_at"]);

    let mut stream = brief.stream(&w.space("agent", &[]).await, 0).await;
    w.sql("UPDATE gateway.tokens SET expires_at = expires_at - interval '3 days'").await;
    assert_has(text(&brief.expect(401, "space.list", json!({})).await["detail"]), "has expired");
    assert_eq!(stream.next().await, None);
    assert_eq!(w.list("token.list", json!({})).await.len(), 1);
}

#[tokio::test]
async fn a_change_of_role_counts_at_once_and_a_removal_ends_streams_on_every_gateway() {
    let w = World::plain().await;
    let (member, space) = (w.member("member", &ALL_SCOPES).await, w.space("agent", &[]).await);
    let (user_id, second) = (member.user_id().await, w.serve(Service::Gateway).await);
    let elsewhere = Api { url: second.url.clone(), ..member.clone() };
    let mut streams = [
        member.stream(&space, 0).await,
        elsewhere.stream(&space, 0).await,
        elsewhere.inbox("").await,
    ];
    let mut others = w.member("viewer", &["read"]).await.stream(&space, 0).await;

    w.ok("member.update", json!({"user_id": user_id, "role": "viewer"})).await;
    elsewhere.expect(403, "space.send", json!({"space_id": space, "text": "Hello"})).await;
    w.ok("member.remove", json!({"user_id": user_id})).await;
    for stream in &mut streams {
        assert_eq!(stream.next().await, None);
    }
    elsewhere.expect(401, "space.list", json!({})).await;
    w.expect(404, "member.remove", json!({"user_id": user_id})).await;
    w.set_mode(&space, "plan").await;
    assert_eq!(others.next().await.unwrap()["mode"], "plan");
}

#[tokio::test]
async fn one_persons_requests_are_limited_and_nobody_else_pays() {
    let w = World::with(&[("NAQSHA_RATE_LIMIT", "1")], Protocol::OpenAi, |_| done()).await;
    let (eager, calm) = (w.member("member", &["read"]).await, w.member("member", &["read"]).await);
    let flood = |api: &Api| {
        futures::future::join_all(Vec::from_iter((0..100).map(|_| api.post("agent.list").send())))
    };
    let answers = Vec::from_iter(flood(&eager).await.into_iter().map(Result::unwrap));
    let (served, refused): (Vec<_>, Vec<_>) =
        answers.into_iter().partition(|it| it.status() == 200);
    assert!(served.len() >= 10);
    let refusal = refused.into_iter().next().unwrap();
    assert_eq!(
        (refusal.status().as_u16(), refusal.headers()["retry-after"].as_bytes()),
        (429, &b"1"[..])
    );
    assert_eq!(refusal.json::<Value>().await.unwrap()["code"], "rate_limited");
    calm.ok("agent.list", json!({})).await;
    assert!(
        flood(&w).await.into_iter().all(|it| it.unwrap().status() == 200),
        "the operator has no quota"
    );
}

#[tokio::test]
async fn one_person_may_have_only_so_many_streams() {
    let w = World::plain().await;
    let (member, space) = (w.member("viewer", &["read"]).await, w.space("agent", &[]).await);
    let mut open = Vec::new();
    for _ in 0..256 {
        open.push(member.stream(&space, 0).await);
    }
    assert_eq!(Api::answer(member.get_stream(&space, "")).await.0, 429);
    assert_eq!(w.gateway.metric("naqsha_open_streams").await, Some(256.0));
    open.pop();
    eventually("a free place", async || {
        member.get_stream(&space, "").send().await.unwrap().status() == 200
    })
    .await;
}

#[tokio::test]
async fn removing_someone_whose_sign_in_has_lapsed_revokes_their_tokens() {
    let w = World::plain().await;
    let person = w.member("member", &["read"]).await;
    let user_id = person.on_server("person.get", json!({})).await.1["user_id"].take();
    w.ok("group.set", json!({"group": "staff", "role": "member"})).await;
    let sign_in = "UPDATE gateway.users SET groups = '{staff}', lapses_at = now() + interval '1 day'
        WHERE name <> 'operator'; DELETE FROM gateway.removals; DELETE FROM gateway.members WHERE role = 'member'";
    w.sql(sign_in).await;
    person.ok("space.list", json!({})).await;
    w.sql("UPDATE gateway.users SET lapses_at = now() WHERE lapses_at IS NOT NULL").await;
    w.ok("member.remove", json!({"user_id": user_id})).await;
    w.sql(sign_in).await;
    person.expect(401, "space.list", json!({})).await;
}
