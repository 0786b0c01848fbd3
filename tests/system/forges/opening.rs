//! Opening a pull request, describing it, and seeing its end.

use super::*;

async fn a_delivery_is_a_draft_until_ci_passes_and_its_end_is_noticed(kind: &str) {
    let mut team = Team::on(kind).await;
    team.add_webhook().await;
    let (w, script) = (&team.w, &team.script);
    // Without its change, the check waits until the test lets it go.
    let check =
        "sh test_sum.sh || { echo $$ > ~/waits; until [ -e ~/go ]; do sleep 0.1; done; exit 1; }";
    script.set("sum", [write("sum.txt", "3"), write("test_sum.sh", "grep 3 sum.txt")]);
    script.set("docs", [write("docs.txt", "")]);
    let nodes = json!([
        {"key": "docs", "title": "Tell @everyone, closes #1", "description": "-", "dependsOn": ["sum"]},
        {"key": "sum", "title": "Add the sum", "description": "-", "check": check},
    ]);
    let plan = w.carry_out(&team.repo, nodes).await;
    let (space, plan) = (text(&plan["space_id"]), id(&plan));
    let branch = team.branch_with(&plan, "pull_request").await;
    assert_eq!(
        (&branch["pull_request"]["number"], &branch["pull_request"]["state"]),
        (&json!(1), &json!("draft"))
    );

    let Pull { body, branch: head, .. } = team.pulls().await.remove(0);
    assert_eq!(head, branch["branch"]);
    let link =
        format!("(https://naqsha.example/workspaces/{}/spaces/{space}/plans/{plan})", w.workspace);
    let parts = [
        "## Summary",
        "1. Add the sum",
        check,
        "have yet to be run",
        "2. Tell",
        "Approved by",
        &link,
        "## Checklist",
    ];
    let places = parts.map(|part| body.find(part).unwrap_or_else(|| panic!("no {part} in {body}")));
    assert!(places.is_sorted() && !body.contains("@everyone") && !body.contains("#1"), "{body}");

    // Evidence that comes in later is added, and what a person has written stays.
    team.report_ci(&branch, "pending", "").await;
    team.edit_description(1, body.replace("- [ ]", "- [x]")).await;
    std::fs::write(in_home(w.dir.path(), "waits").await.with_file_name("go"), "").unwrap();
    eventually("the evidence", async || {
        team.pulls().await[0].body.contains("fail without its change")
    })
    .await;
    let pull = team.pulls().await.remove(0);
    assert!(pull.state == "draft" && pull.body.contains("- [x] I have read it"), "{pull:?}");

    // A follow-up goes to the same pull request.
    script.set("More", [write("more.txt", "")]);
    let turn = w.turn(&space, "More").await;
    assert_eq!(turn["branches"][0]["pull_request"], branch["pull_request"]);
    team.report_ci(&turn["branches"][0], "success", "").await;
    team.becomes(&plan, "open").await;
    team.end(1, "merged").await;
    team.becomes(&plan, "merged").await;
    let told = of_type(&w.events(&space).await, "pull_request_changed", "pull_request");
    assert_eq!(
        Vec::from_iter(told.iter().map(|pull| text(&pull["state"]))),
        ["draft", "open", "merged"]
    );

    // Work after the merge gets a new one, and the plan keeps its own.
    script.set("Again", [write("again.txt", "")]);
    let again = id(&w.turn(&space, "Again").await);
    let state = async || w.run(&again).await["branches"][0]["pull_request"]["state"].take();
    eventually("a second pull request", async || team.pulls().await.len() == 2).await;
    team.end(2, "closed").await;
    eventually("its end", async || state().await == "closed").await;
    assert_eq!(w.plan(&plan).await["branches"][0]["pull_request"]["state"], "merged");
    let pulls = team.pulls().await;
    assert!(pulls.len() == 2 && !pulls[0].title.contains(':'), "{pulls:?}");
    assert!(!w.everything().await.contains(&team.token));
}

#[tokio::test]
async fn on_gitea() {
    a_delivery_is_a_draft_until_ci_passes_and_its_end_is_noticed("gitea").await;
}

#[tokio::test]
async fn on_github() {
    a_delivery_is_a_draft_until_ci_passes_and_its_end_is_noticed("github").await;
}

#[tokio::test]
async fn on_gitlab() {
    a_delivery_is_a_draft_until_ci_passes_and_its_end_is_noticed("gitlab").await;
}

#[tokio::test]
async fn one_flag_takes_a_clone_to_a_pull_request_on_its_origin() {
    let team = Team::without_forge("gitea").await;
    let clone = Repo::create(&team.w.dir.path().join("clone"), &[("README.md", "")]);
    clone.git(&["remote", "add", "origin", &team.url]);
    let plan = async |flag, token: &str| {
        let env =
            [to_gateway(&team.w), vec![("GITEA_TOKEN".to_owned(), token.to_owned())]].concat();
        run(&["plan", "Add it", "--yes", "--repo", clone.path.to_str().unwrap(), flag], env, "")
            .await
    };
    assert_has(plan("--pr", &team.token).await.2, "--pr=gitea");
    assert_has(plan("--pr=gitea", "").await.2, "GITEA_TOKEN");

    for (token, code, said) in [
        ("dummy-wrong-token", 1, "does not accept the token"),
        (&*team.token, 0, "/bot/app/pulls/"),
    ] {
        let submit =
            Answer::new().call("submit_plan", json!({"goal": "Add it", "nodes": graph("a")}));
        team.script.set("Add it", [submit]);
        team.script.set("a", [write("a.txt", "")]);
        let (exit, output, errors) = plan("--pr=gitea", token).await;
        assert!(exit == code && output.contains(said), "{exit} {output} {errors}");
    }
}
