//! The limits of the work on an open pull request.

use super::{people::number_of, *};

async fn hooked(kind: &str) -> Team {
    let mut team = Team::on(kind).await;
    team.add_webhook().await;
    team
}

#[tokio::test]
async fn ci_gets_three_tries_through_a_restart_and_then_a_person_is_told_once() {
    let mut team = hooked("gitlab").await;
    let plan = team.deliver("a").await;
    let mut branch = team.branch_with(&plan, "pull_request").await;
    for number in ["one", "two", "three"] {
        team.script.set(number, [write("a", number)]);
        team.report_ci(&branch, "failure", number).await;
        branch = team.pushed_after(&plan, &branch).await;
    }
    team.w.planner.end_with(Signal::SIGTERM).await;
    team.w.planner = team.w.serve(Service::Planner).await;
    team.report_ci(&branch, "failure", "four").await;
    assert_has(
        text(&team.branch_with(&plan, "needs_person").await["needs_person"]),
        "after 3 tries",
    );
    assert_has(team.replies(&branch, 1).await.concat(), "needs a person");
    assert_has(
        run(&["status", &plan], to_gateway(&team.w), "").await.1,
        "It needs a person: CI still fails",
    );

    // Someone runs CI again, and it passes.
    team.report_ci(&branch, "success", "").await;
    team.becomes(&plan, "open").await;
    assert_eq!(team.branch(&plan).await["needs_person"], Value::Null);
    assert_eq!(team.causes(&team.w.plan(&plan).await["space_id"]).await, ["failed_ci"; 3]);
    assert_eq!(team.replies(&branch, 1).await.len(), 1);
}

#[tokio::test]
async fn a_round_is_under_its_plans_cap_and_stays_on_its_branch_in_any_mode() {
    let team = hooked("gitlab").await;
    let w = &team.w;
    w.configure(json!({"prices": {"scripted": {"input": 0, "output": 100_000}}})).await;
    let space = w.space("plan", &[&team.repo]).await;
    team.script.set("a", [write("a", "")]);
    team.script.set("b", [write("b", "")]);
    let plan = w.submit(&space, graph("a")).await;
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1, "max_cost_usd": 1e9})).await;
    let first = team.branch_with(&plan, "pull_request").await;
    w.sql("UPDATE planner.orchestrations SET max_cost = 2").await;
    w.set_mode(&space, "plan").await;
    let later = w.settled(&w.start(&space, "b").await).await;
    w.set_mode(&space, "plan").await;

    team.script.set("Add c", [write("c", "")]);
    team.comment(1, "amina", "Add c").await;
    eventually("the cap", async || w.plan(&plan).await["paused_by"] == "plan").await;
    w.ok("plan.set_cap", json!({"plan_id": plan, "max_cost_usd": 1e9})).await;
    let answered = team.pushed_after(&plan, &first).await;
    assert_eq!(team.repo.files(&text(&answered["branch"])), ["README.md", "a", "c"]);
    assert_eq!(w.plan(&plan).await["cost_usd"], 4.0);

    // The conversation still goes on from its later plan.
    w.set_mode(&space, "agent").await;
    team.script.set("Add d", [write("d", "")]);
    let branch = w.turn(&space, "Add d").await["branches"][0]["branch"].take();
    assert_eq!(branch, later["branches"][0]["branch"]);
    assert_eq!(team.repo.files(&text(&branch)), ["README.md", "a", "b", "d"]);
}

#[tokio::test]
async fn a_conflict_is_rebased_if_the_repository_says_so_and_checked_first() {
    let team = hooked("gitea").await;
    team.set_forge(json!({"on_conflict": "rebase"})).await;
    team.script.set("a", [write("a", "ours\n")]);
    team.script.set("b", [write("b", "")]);
    let plan = id(&team.w.carry_out(&team.repo, checked("a>b", &["grep -q ours a"])).await);
    let first = team.branch_with(&plan, "pull_request").await;

    team.script
        .set("conflict", [write("a", "theirs\n"), say("Done."), write("a", "theirs and ours\n")]);
    team.push_to_main(&[("a", "theirs\n"), (".github/workflows/ci.yml", "on: push\n")]).await;
    let branch = text(&team.pushed_after(&plan, &first).await["branch"]);
    let repo = team.pulled();
    assert_eq!(repo.subjects(&branch), ["Title of a", "Title of b"]);
    assert_eq!(repo.git(&["rev-parse", &format!("{branch}~2")]), repo.git(&["rev-parse", "main"]));
    assert_eq!(repo.show(&format!("{branch}~"), "a"), "theirs and ours\n");
}

#[tokio::test]
async fn a_protected_branch_is_named_and_the_work_is_kept_for_the_next_round() {
    let team = hooked("gitea").await;
    let Host::Gitea(gitea) = &team.host else { unreachable!() };
    let plan = team.deliver("a").await;
    let first = team.branch_with(&plan, "pull_request").await;
    gitea.api("repos/bot/app/branch_protections", json!({"rule_name": "**"})).await;

    team.script.set("Add b", [write("b", "")]);
    team.review(&first, "amina", "Add b", &[]).await;
    assert_has(team.replies(&first, 1).await.concat(), "has pushed nothing");
    let events = team.w.events(&text(&team.w.plan(&plan).await["space_id"])).await;
    assert_has(text(of_type(&events, "run_finished", "error").last().unwrap()), "protected branch");
    assert_has(text(&team.branch(&plan).await["needs_person"]), "git_error");

    gitea.send(Method::DELETE, "repos/bot/app/branch_protections/**", Value::Null).await;
    team.comment(number_of(&first), "amina", "Try again").await;
    let branch = text(&team.pushed_after(&plan, &first).await["branch"]);
    assert_eq!(team.pulled().subjects(&branch).len(), 2);
    assert!(team.repo.files(&branch).contains(&"b".to_owned()));
}

#[tokio::test]
async fn a_round_pushes_nothing_and_opens_nothing_once_its_pull_request_is_closed() {
    let (team, gate) = (hooked("gitlab").await, Gate::default());
    let plan = team.deliver("a").await;
    let first = team.branch_with(&plan, "pull_request").await;
    team.script.set("Add b", [write("b", ""), gate.then().say("Done.")]);
    team.comment(1, "amina", "Add b").await;
    team.w
        .model
        .asked(|request| request.prompt().contains("Add b") && request.results().len() == 1)
        .await;
    team.end(1, "closed").await;
    let space = text(&team.w.plan(&plan).await["space_id"]);
    let round = text(&of_type(&team.w.events(&space).await, "outside_message", "run_id")[0]);
    assert_eq!(team.w.ended(&round).await["outcome"], "stopped");
    assert_eq!(team.pulls().await.len(), 1);
    assert_eq!(team.fake().tip(&text(&first["branch"])), first["commit"]);
}

#[tokio::test]
async fn a_crash_between_a_comment_and_its_record_gives_one_comment() {
    let mut team = hooked("gitlab").await;
    let on = json!({"kind": "label", "repo_id": team.repo.id, "label": LABEL});
    team.w.ok("trigger.save", json!({"name": "Label", "on": on, "starts": {"kind": "plan", "agent_id": team.w.agent}})).await;
    let plan = team.deliver("a").await;
    let branch = team.branch_with(&plan, "pull_request").await;
    team.fake().loses_replies = true;
    team.comment(1, "amina", "Why?").await;
    team.replies(&branch, 1).await;
    let issue = team.open_issue("More", Some("amina")).await;
    team.progress_says(issue, "Naqsha").await;
    team.w.planner.end_with(Signal::SIGKILL).await;
    team.fake().loses_replies = false;
    team.w.planner = team.w.serve(Service::Planner).await;

    team.script.set("And now?", [say("Now it is clear.")]);
    team.comment(1, "amina", "And now?").await;
    eventually("the second reply", async || {
        team.said_on(1, true).await.concat().contains("Now it is clear.")
    })
    .await;
    assert_eq!(team.said_on(1, true).await.len(), 2);
    eventually("an edit", async || {
        team.fake()
            .exchanges
            .iter()
            .any(|it| it["method"] == "PUT" && text(&it["path"]).contains("/notes/"))
    })
    .await;
    team.progress_says(issue, "has no plan").await;
}

#[tokio::test]
async fn each_kind_of_round_can_be_turned_off() {
    let team = hooked("gitlab").await;
    let flags = [
        "repo",
        "set",
        "app",
        "--answer-reviews",
        "false",
        "--mend-ci",
        "false",
        "--on-conflict",
        "leave",
    ];
    assert_has(run(&flags, to_gateway(&team.w), "").await.1, "/webhook, signed with hook");
    let plan = team.deliver("a").await;
    let branch = team.branch_with(&plan, "pull_request").await;
    team.comment(1, "amina", "Why?").await;
    team.push_to_main(&[("a", "theirs")]).await;
    team.report_ci(&branch, "failure", "It is broken").await;
    let looks = || {
        team.fake()
            .exchanges
            .iter()
            .filter(|it| text(&it["path"]).ends_with("/merge_requests/1"))
            .count()
    };
    let before = looks();
    eventually("several looks", async || looks() > before + 3).await;
    team.report_ci(&branch, "success", "").await;
    team.becomes(&plan, "open").await;
    assert!(team.causes(&team.w.plan(&plan).await["space_id"]).await.is_empty());
}

#[tokio::test]
async fn a_pipeline_on_the_merge_of_an_earlier_commit_makes_no_draft_ready() {
    let team = hooked("gitlab").await;
    team.fake().merge_tested = Some("earlier".to_owned());
    let plan = team.deliver("a").await;
    let branch = team.branch_with(&plan, "pull_request").await;
    // A review is answered only after the checks have been read.
    team.comment(1, "amina", "Why?").await;
    team.replies(&branch, 1).await;
    assert_eq!(team.pulls().await[0].state, "draft");
    team.fake().merge_tested = Some(text(&branch["commit"]));
    team.becomes(&plan, "open").await;
}

#[tokio::test]
async fn a_draft_in_a_persons_own_words_stays_one_and_its_reviews_are_answered() {
    let team = hooked("gitlab").await;
    let plan = team.deliver("a").await;
    let branch = team.branch_with(&plan, "pull_request").await;
    team.fake().pulls[0].title = "[Draft] Not before Monday".to_owned();
    team.report_ci(&branch, "success", "").await;
    team.comment(1, "amina", "Why?").await;
    team.replies(&branch, 1).await;
    assert_eq!(team.pulls().await[0].state, "draft");
}
