//! Forges that refuse, limit or fall silent, and settings that cannot work.

use super::*;

#[tokio::test]
async fn a_refused_token_and_a_deleted_branch_are_named_and_a_new_token_resumes() {
    let team = Team::on("gitea").await;
    let Host::Gitea(gitea) = &team.host else { unreachable!() };
    team.set_token("dummy-revoked-token").await;
    let (kept, deleted) = (team.deliver("a").await, team.deliver("b").await);
    assert_has(text(&team.branch_with(&kept, "forge_problem").await["forge_problem"]), "revoked");
    let branch = text(&team.branch_with(&deleted, "forge_problem").await["branch"]);
    gitea.send(Method::DELETE, &format!("repos/bot/app/branches/{branch}"), Value::Null).await;

    team.set_token(&team.token).await;
    assert_eq!(team.branch_with(&kept, "pull_request").await["forge_problem"], Value::Null);
    let problem =
        async || text(&team.branch_with(&deleted, "forge_problem").await["forge_problem"]);
    eventually("the deleted branch", async || {
        problem().await.contains("no such repository, branch")
    })
    .await;
    assert_has(
        text(&team.w.expect(409, "secret.delete", json!({"name": "forge"})).await["detail"]),
        "app",
    );
}

#[tokio::test]
async fn a_crash_between_the_post_and_its_record_gives_one_pull_request_even_if_that_is_closed() {
    let mut team = Team::on("github").await;
    team.fake().loses_replies = true;
    let plan = team.deliver("a").await;
    eventually("the post", async || team.pulls().await.len() == 1).await;
    team.w.planner.end_with(Signal::SIGKILL).await;
    team.end(1, "closed").await;
    team.fake().loses_replies = false;
    team.w.planner = team.w.serve(Service::Planner).await;
    team.becomes(&plan, "closed").await;
    assert_eq!(team.pulls().await.len(), 1);
}

#[tokio::test]
async fn a_rate_limit_is_waited_out_and_holds_up_no_plan() {
    let team = Team::on("gitlab").await;
    team.fake().is_limited = true;
    let first = team.deliver("a").await;
    eventually("a refusal", async || team.fake().has_answered(429)).await;
    let second = team.deliver("b").await;
    assert_eq!(team.w.plan(&second).await["branches"][0]["awaits_pull_request"], true);
    team.fake().is_limited = false;
    team.becomes(&first, "draft").await;
    team.becomes(&second, "draft").await;
    eventually("a reply that is not counted", async || team.fake().has_answered(304)).await;
}

#[tokio::test]
async fn a_private_address_needs_the_operator_and_bad_settings_change_nothing() {
    let (team, other) = (Team::on("github").await, Fake::start(false).await);
    let update = |forge: Value| json!({"repo_id": team.repo.id, "forge": forge});
    for (forge, why) in [
        (json!({"kind": "github", "token_secret": "forge"}), "api_url"),
        (
            json!({"kind": "github", "token_secret": "typo", "api_url": other.url}),
            "no secret named typo",
        ),
        (json!({"kind": "github", "api_url": "ftp://git.example"}), "https://"),
    ] {
        assert_has(text(&team.w.expect(422, "repo.update", update(forge)).await["detail"]), why);
    }
    team.becomes(&team.deliver("a").await, "draft").await;

    team.w
        .ok(
            "repo.update",
            update(json!({"kind": "github", "token_secret": "forge", "api_url": other.url})),
        )
        .await;
    let refused = team.branch_with(&team.deliver("b").await, "forge_problem").await;
    assert_has(text(&refused["forge_problem"]), "NAQSHA_OUTBOUND_ALLOW");
    assert!(other.held.lock().unwrap().exchanges.is_empty());

    let (code, _, errors) =
        run(&["repo", "set", "app", "--no-forge"], to_gateway(&team.w), "").await;
    assert_eq!(code, 0, "{errors}");
    let branch = team.w.plan(&team.deliver("c").await).await["branches"][0].take();
    assert_eq!(Vec::from_iter(branch.as_object().unwrap().keys()).len(), 3, "{branch}");
}
