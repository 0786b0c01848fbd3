//! Conflicts that cannot be delivered or wished away, and edits that no path loses.

use super::*;

#[tokio::test]
async fn no_repair_delivers_a_marker_under_any_name() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("f.md", "License\n=======\n\nbase\n")]).await;
    for (repair, left_in) in [
        (r"sed -i.bak '4,${/^[<=>]\{7\}/d}' f.md", Some("f.md.bak")),
        ("mv f.md g.md", Some("g.md")),
        (r"sed -i '/^[<>]\{7\}/d' f.md", Some("f.md")),
        (r"sed -i 's/^\([<>]\{7\}\) .*/\1/; 6d' f.md", Some("f.md")),
        (r"sed -i '4,${/^[<=>]\{7\}/d}' f.md", None),
    ] {
        ["a", "b"]
            .iter()
            .for_each(|key| script.set(key, [sh(&format!("sed -i s/base/{key}/ f.md"))]));
        script.set("repair", [sh(repair)]);
        let plan = w.carry_out(&repo, graph("a b")).await;
        match left_in {
            Some(file) => {
                assert_has(text(&plan["reason"]), &format!("a merge conflict is left in {file}."))
            }
            None => assert_eq!(repo.show(&branch_of(&plan), "f.md"), "License\n=======\n\na\nb\n"),
        }
    }
    assert_eq!(repo.refs().len(), 2);
}

#[tokio::test]
async fn a_conflict_without_markers_needs_a_choice_that_people_see() {
    let (mut w, script) = scripted(&[]).await;
    let repo =
        w.repo("app", &[("logo.png", "\0base"), ("gone", "base\n"), ("moved", "one\ntwo\n")]).await;
    script.set("a", [sh(r"printf '\0A' > logo.png; echo edited > gone; mv moved left")]);
    script.set("b", [sh(r"printf '\0B' > logo.png; rm gone; mv moved right")]);
    script.set(
        "repair",
        [sh(r"printf '\0C' > logo.png"), say("I kept logo.png, gone, left and right.")],
    );
    let plan = w.carry_out(&repo, graph("a b")).await;
    assert_has(text(&plan["reason"]), "is left in gone, left, logo.png, right.");

    w.use_cold_runner().await;
    let choices =
        [("logo.png", "second"), ("gone", "first"), ("left", "second"), ("right", "current")];
    script.set(
        "repair",
        choices.map(|(path, keep)| {
            Answer::new().call(
                "resolve_conflict",
                json!({"path": path, "keep": keep, "reason": "It is newer"}),
            )
        }),
    );
    w.ok("ticket.retry", json!({"plan_id": plan["id"]})).await;
    let branch = branch_of(&w.settled(&id(&plan)).await);
    assert_eq!(repo.files(&branch), ["gone", "logo.png", "right"]);
    assert_eq!(["logo.png", "gone"].map(|file| repo.show(&branch, file)), ["\0B", "edited\n"]);
    assert_eq!(repo.subjects(&branch), ["Title of a", "Title of b"]);
    assert_has(
        w.notices(&plan).await,
        "logo.png is settled: the second side's file is kept, and not the first's. The agent's reason: It is newer",
    );
}

#[tokio::test]
async fn a_merge_follows_the_repositorys_attributes() {
    let (w, script) = scripted(&[]).await;
    let files = [
        ("docs/.gitattributes", "news merge=union\nlock -merge\n"),
        ("docs/news", ""),
        ("docs/lock", "1\n2\n3\n4\n5\n"),
    ];
    let repo = w.repo("app", &files).await;
    ["a", "b"].iter().for_each(|key| script.set(key, [sh(&format!("echo {key} >> docs/news"))]));
    assert_eq!(
        repo.show(&branch_of(&w.carry_out(&repo, graph("a b")).await), "docs/news"),
        "a\nb\n"
    );

    script.set("a", [sh("sed -i s/1/a/ docs/lock")]);
    script.set("b", [sh("sed -i s/5/b/ docs/lock")]);
    assert_has(text(&w.carry_out(&repo, graph("a b")).await["reason"]), "is left in docs/lock.");
}

#[tokio::test]
async fn a_step_that_leaves_its_delegates_conflict_keeps_its_edits_for_a_retry() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("line", "base\n")]).await;
    let helper = id(&w.ok("agent.create", json!({"name": "Helper"})).await);
    let task = |task| json!({"agent_id": helper, "task": task});
    script.set(
        "a",
        [
            write("own", ""),
            Answer::new().call("delegate_task", task("one")).call("delegate_task", task("two")),
        ],
    );
    ["one", "two"].iter().for_each(|name| script.set(name, [write("line", &format!("{name}\n"))]));
    let plan = w.carry_out(&repo, graph("a")).await;
    assert_eq!(w.run_of(&id(&plan), "a").await["outcome"], "merge_conflict");
    assert!(of_type(&w.events(&text(&plan["space_id"])).await, "repair_asked", "key").is_empty());

    script.set("a", [sh("sed -i '/^[<=>]/d' line")]);
    w.ok("ticket.retry", json!({"plan_id": plan["id"], "key": "a"})).await;
    let branch = branch_of(&w.settled(&id(&plan)).await);
    assert_eq!(
        (repo.files(&branch).join(" "), repo.show(&branch, "line")),
        ("line own".into(), "one\ntwo\n".into())
    );
}

#[tokio::test]
async fn a_step_that_depends_on_another_both_directly_and_through_a_third_has_its_work() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("base", "")]).await;
    ["a", "b", "c", "d"].into_iter().for_each(|key| script.set(key, [write(key, "")]));
    let plan = w.start(&w.space("plan", &[&repo]).await, "a b a>c a>d b>d c>d").await;
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["a", "b", "base", "c", "d"]);
}

#[tokio::test]
async fn a_turn_that_is_stopped_or_fails_pushes_nothing_and_the_next_one_has_its_edits() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    script.set("Stop", [write("stopped", "half"), Gate::default().then()]);
    let turn = w.send(&space, "Stop").await;
    eventually("the edit", async || w.model.requests().len() == 2).await;
    w.ok("run.stop", json!({"run_id": turn})).await;
    script.set("Fail", [write("failed", "half"), Answer::refusal(400, &[])]);
    let failed = w.turn(&space, "Fail").await;
    assert_eq!(failed["status"], "failed");
    assert_has(w.notices(&failed).await, "have not been delivered. They are kept");
    assert_eq!(repo.git(&["branch", "--list", "naqsha/*"]), "");

    script.set("Go on", [write("later", "")]);
    let files = repo.files(&branch_of(&w.turn(&space, "Go on").await));
    assert!(
        ["failed", "later", "stopped"].iter().all(|file| files.iter().any(|name| name == file))
    );
}

#[tokio::test]
async fn the_edits_of_a_turn_that_is_stopped_after_a_plan_has_landed_are_kept() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    for (edited, is_taken_up) in [("by-turn", true), ("by-step", false)] {
        let space = w.space("agent", &[&repo]).await;
        script.set(
            "Edit",
            [write(edited, "turn"), Answer::new().call("ask_user", &ask(&["Which?"])[1])],
        );
        script.set("a", [write("by-step", "step")]);
        let (turn, _) = w.send_and_wait(&space, "Edit").await;
        let plan = w.settled(&w.start(&space, "a").await).await;
        w.ok("run.stop", json!({"run_id": turn})).await;
        assert_has(w.notices(&plan).await, "have not been delivered. They are kept");

        w.use_cold_runner().await;
        script.set("Go on", [write("later", "")]);
        let branch = branch_of(&w.turn(&space, "Go on").await);
        assert_eq!(repo.show(&branch, edited), if is_taken_up { "turn" } else { "step" });
        if !is_taken_up {
            let notices = w.notices(&plan).await;
            let command = notices.split('`').find(|part| part.starts_with("git diff")).unwrap();
            script.set("Show them", [sh(command)]);
            w.turn(&space, "Show them").await;
            assert_has(w.told()[0].as_ref().unwrap(), "+turn");
        }
    }
}
