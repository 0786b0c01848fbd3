//! What someone keeps when they leave, and what a caller with no token can do to others.

use crate::world::*;

#[tokio::test]
async fn the_tokens_that_an_admin_made_for_others_end_with_their_role() {
    let w = World::plain().await;
    let colleague = w.member("admin", &ALL_SCOPES).await;
    let me = async |api: &Api| api.on_server("person.get", json!({})).await.1["user_id"].take();
    for (operation, mut request) in
        [("member.remove", json!({})), ("member.update", json!({"role": "member"}))]
    {
        let leaver = w.member("admin", &ALL_SCOPES).await;
        let asked =
            json!({"user_id": me(&colleague).await, "scopes": ALL_SCOPES, "label": "For later"});
        let kept =
            Api { token: text(&leaver.ok("token.create", asked).await["token"]), ..leaver.clone() };
        let renewed = kept.ok("token.create", json!({"scopes": ALL_SCOPES})).await;
        let renewed = Api { token: text(&renewed["token"]), ..leaver.clone() };
        let listed =
            w.list("token.list", json!({})).await.into_iter().find(|it| it["label"] == "For later");
        request["user_id"] = me(&leaver).await;
        assert_eq!(listed.unwrap()["made_by"], json!([request["user_id"]]));

        w.ok(operation, request).await;
        for (api, status) in [(&kept, 401), (&renewed, 401), (&colleague, 200)] {
            assert_eq!(api.call("member.list", json!({})).await.0, status, "{operation}");
        }
    }
}

#[tokio::test]
async fn the_audit_log_names_whom_a_change_was_about_and_what_it_changed() {
    let w = World::plain().await;
    let user =
        w.ok("member.add", json!({"name": "Amina", "role": "member"})).await["user_id"].take();
    let token =
        w.ok("token.create", json!({"user_id": user, "scopes": ["read"], "label": "Laptop"})).await;
    w.ok("token.revoke", json!({"token_id": id(&token)})).await;
    w.ok("member.remove", json!({"user_id": user})).await;
    w.configure(json!({"max_parallel_steps": 5, "strict_memory": false})).await;

    let entries = async |filter: Value| w.list("audit.list", filter).await;
    eventually("her entries", async || entries(json!({"about": user})).await.len() == 4).await;
    assert!(
        entries(json!({"about": user}))
            .await
            .iter()
            .all(|it| it["details"]["user_name"] == "Amina")
    );
    assert_eq!(entries(json!({"operation": "revoke"})).await[0]["details"]["label"], "Laptop");
    eventually("the settings", async || {
        entries(json!({"operation": "configure"})).await.len() == 1
    })
    .await;
    let was = entries(json!({"operation": "configure"})).await[0]["details"]["was"].take();
    assert_eq!(was, json!({"max_parallel_steps": 64}));
}

#[tokio::test]
async fn a_flood_of_bad_tokens_is_limited_and_locks_nobody_out() {
    let w = World::with(&[("NAQSHA_RATE_LIMIT", "2")], Protocol::OpenAi, obedient).await;
    let newcomer = w.member("viewer", &["read"]).await;
    let mut statuses = Vec::new();
    while statuses.last() != Some(&429) && statuses.len() < 500 {
        let stranger = Api { token: format!("nq_{}", statuses.len()), ..w.api.clone() };
        statuses.push(stranger.call("space.list", json!({})).await.0);
    }
    assert_eq!((&statuses[..20], statuses.last()), (&[401; 20][..], Some(&429)));
    w.ok("space.list", json!({})).await;
    newcomer.ok("space.list", json!({})).await;
}
