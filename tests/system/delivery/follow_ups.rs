//! Messages after a delivery, and what people have done to the branch in between.

use super::*;

async fn delivered(w: &World, script: &Script, repo: &Repo) -> (String, String, String) {
    ["a", "b"].iter().for_each(|key| script.set(key, [write(key, "1\n")]));
    let plan = w.carry_out(repo, checked("a>b", &["test ! -e broken"])).await;
    (id(&plan), text(&plan["space_id"]), branch_of(&plan))
}

#[tokio::test]
async fn a_follow_up_adds_one_checked_commit_after_whatever_people_have_done() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let (plan, space, branch) = delivered(&w, &script, &repo).await;
    repo.commit_on(&branch, &[("by-hand", "")]);
    let message = say("Fixed.\n\n```commit\nAccept weeks\n\nThey were refused.\n```");
    script.set("Review", [sh("cp by-hand broken"), done(), sh("mv broken weeks"), message]);
    let turn = w.turn(&space, "Review").await;
    assert_eq!(
        repo.subjects(&branch_of(&turn)),
        ["Title of a", "Title of b", "A person's commit", "Accept weeks"]
    );
    assert_eq!(repo.files(&branch), ["a", "b", "by-hand", "weeks"]);
    assert_eq!(w.plan(&plan).await["branches"], turn["branches"]);

    // Someone squashes the branch, changes a line, and rebases it on a later base.
    repo.commit(&[("later", "")]);
    repo.git(&["switch", "--quiet", "--create", "squashed"]);
    repo.commit(&[("a", "2\n"), ("b", "1\n")]);
    repo.git(&["switch", "--quiet", "main"]);
    repo.git(&["branch", "-M", "squashed", &branch]);
    repo.prune();
    w.use_cold_runner().await;
    script.set("Again", [sh("echo 3 >> a")]);
    w.turn(&space, "Again").await;
    assert_eq!(repo.subjects(&branch), ["A person's commit", "Again"]);
    assert_eq!(
        (repo.files(&branch).join(" "), repo.show(&branch, "a")),
        ("a b later".into(), "2\n3\n".into())
    );
}

#[tokio::test]
async fn a_push_during_the_turn_is_merged_and_checked_and_unchecked_edits_are_never_pushed() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let (_, space, branch) = delivered(&w, &script, &repo).await;
    let gate = Gate::default();
    let mend = [sh("sed -i '/^[<=>]/d' a"), done(), sh("rm broken")];
    script.set("Edit", [write("a", "turn\n"), gate.then().say("Done.")].into_iter().chain(mend));
    let turn = w.send(&space, "Edit").await;
    w.model
        .asked(|request| request.prompt().ends_with("Edit") && request.results().len() == 1)
        .await;
    repo.commit_on(&branch, &[("a", "person\n"), ("broken", "")]);
    gate.open();
    assert_eq!(branch_of(&w.ended(&turn).await), branch);
    assert_eq!(
        (repo.files(&branch).join(" "), repo.show(&branch, "a")),
        ("a b".into(), "person\nturn\n".into())
    );

    let tip = repo.git(&["rev-parse", &branch]);
    script.set("Break it", [write("broken", "")]);
    assert_eq!(w.turn(&space, "Break it").await["outcome"], "check_failed");
    assert_eq!(repo.git(&["rev-parse", &branch]), tip);
    // Undoing the kept edits leaves nothing to deliver, then or later.
    script.set("Undo it", [sh("rm broken")]);
    for message in ["Undo it", "Thanks"] {
        assert_eq!(w.turn(&space, message).await["outcome"], "done");
    }
    assert_eq!(repo.git(&["rev-parse", &branch]), tip);
}

#[tokio::test]
async fn after_the_branch_is_merged_in_any_way_work_goes_on_from_the_base() {
    let (mut w, script) = scripted(&[]).await;
    for way in ["merge", "squash", "reviewed"] {
        let repo = w.repo(way, &[]).await;
        let (_, space, branch) = delivered(&w, &script, &repo).await;
        if way == "reviewed" {
            repo.commit_on(&branch, &[("a", "reviewed\n")]);
        }
        repo.git(&[
            "merge",
            "--quiet",
            if way == "merge" { "--no-ff" } else { "--squash" },
            &branch,
        ]);
        match way {
            "squash" => repo.commit(&[]),
            "reviewed" => drop(repo.git(&["commit", "--quiet", "--no-edit"])),
            _ => {}
        }
        repo.commit(&[("a", "changed since\n")]);
        repo.git(&["branch", "-D", &branch]);
        repo.prune();
        w.use_cold_runner().await;
        script.set("More", [sh("echo more >> a")]);
        let next = branch_of(&w.turn(&space, "More").await);
        assert_eq!(
            (repo.subjects(&next), repo.show(&next, "a")),
            (vec!["More".into()], "changed since\nmore\n".into()),
            "{way}"
        );
    }
}

#[tokio::test]
async fn the_command_line_commits_as_the_person_and_follows_up() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    repo.git(&["config", "user.name", "Test Person"]);
    repo.git(&["config", "user.email", "person@example.com"]);
    script.set(
        "Add a",
        [Answer::new().call("submit_plan", json!({"goal": "Goal", "nodes": graph("a")}))],
    );
    script.set("a", [write("a", "")]);
    let (code, shown, _) =
        run(&["plan", "Add a", "--yes", "--repo", repo.path.to_str().unwrap()], to_gateway(&w), "")
            .await;
    let plan = id(&w.list("plan.list", json!({})).await[0]);
    assert_eq!(code, 0);
    assert_has(shown, &format!("{plan} MESSAGE"));

    script.set("Add b too", [write("b", "")]);
    let (code, shown, errors) = run(&["follow-up", &plan, "Add b too"], to_gateway(&w), "").await;
    assert_eq!(code, 0, "{errors}");
    assert_has(&shown, "[follow-up] started");
    assert_has(shown, &format!("on the branch naqsha/{plan}"));
    let log = repo.git(&["log", "--format=%s, %an, %ce", &format!("main..naqsha/{plan}")]);
    assert_eq!(
        log,
        "Add b too, Test Person, person@example.com\nTitle of a, Test Person, person@example.com\n"
    );

    let proposed = w.submit(&w.space("plan", &[&repo]).await, graph("a")).await;
    assert_has(
        run(&["follow-up", &proposed, "More"], to_gateway(&w), "").await.2,
        "only a completed plan",
    );
    let (_, shown, _) = run(
        &["repo", "set", "app", "--git-email", "bot@example.com", "--max-file-mb", "5"],
        to_gateway(&w),
        "",
    )
    .await;
    assert_has(shown, "bot@example.com");
    run(&["repo", "set", "app", "--git-email", ""], to_gateway(&w), "").await;
    let stored = w.list("repo.list", json!({})).await.remove(0);
    assert_eq!((&stored["git_email"], &stored["max_file_mb"]), (&Value::Null, &json!(5)));
}

#[tokio::test]
async fn a_file_that_a_later_plan_deleted_stays_deleted_once_the_first_plan_is_squashed() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("base", "")]).await;
    let space = w.space("plan", &[&repo]).await;
    let deliver = async |key: &str, command: &str| {
        script.set(key, [sh(command)]);
        branch_of(&w.settled(&w.start(&space, key).await).await)
    };
    let first = deliver("a", "touch kept scaffold").await;
    deliver("b", "rm scaffold; touch b").await;
    repo.git(&["merge", "--quiet", "--squash", &first]);
    repo.commit(&[]);
    let last = deliver("c", "touch c").await;
    assert_eq!(repo.files(&last), ["b", "base", "c", "kept"]);
    assert_eq!(repo.subjects(&last), ["Title of b", "Title of c"]);
}
