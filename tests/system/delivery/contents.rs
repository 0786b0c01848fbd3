//! The one rule for what is delivered, and when a step has finished.

use super::*;

#[tokio::test]
async fn what_is_ignored_staged_and_untracked_counts_as_it_does_for_a_person() {
    let (mut w, script) = scripted(&[]).await;
    let repo =
        w.repo("app", &[(".gitignore", "lib/\n"), ("old.env", "A=1\n"), ("run.sh", "")]).await;
    let gate = Gate::default();
    script.set("a", [
        sh("echo B=2 > .env; mkdir dist; touch dist/bundle.js"),
        write("src/lib/wanted.py", ""),
        sh("git add -f src/lib/wanted.py; git rm -q --cached old.env; git update-index --chmod=+x run.sh"),
        write(".gitignore", "lib/\n*.env\n.env\n"),
        gate.then(),
        // The rest happens on another runner, which knows only the checkpoint.
        write(".gitignore", "lib/\n*.env\n.env\ndist/\n"),
        sh("touch old.env local; echo local >> .git/info/exclude"),
    ]);
    let plan = w.start(&w.space("plan", &[&repo]).await, "a").await;
    w.is_at_work_on("a", 4).await;
    w.add_runner().await;
    w.runners[0].signal(nix::sys::signal::Signal::SIGKILL);

    let branch = branch_of(&w.settled(&plan).await);
    assert_eq!(repo.files(&branch), [".gitignore", "run.sh", "src/lib/wanted.py"]);
    assert_has(repo.git(&["ls-tree", &branch, "run.sh"]), "100755");
    let told = Vec::from_iter(
        w.model.for_step("a")[4].results().into_iter().map(|result| result.unwrap().to_owned()),
    );
    assert_has(&told[1], "Not delivered, because git ignores it: src/lib/.");
    assert_has(&told[3], "ignores it: .env, old.env.");
}

#[tokio::test]
async fn a_setups_changes_are_delivered_only_when_the_step_makes_them_its_own() {
    let (w, script) = scripted(&[]).await;
    let setup = "echo registry=mirror >> .npmrc; cp schema generated; echo local > made";
    let files = [(".npmrc", "fund=false\n"), ("schema", "v2\n"), ("generated", "v1\n")];
    let repo = w.repo_with_setup("app", setup, &files).await;
    let edit = || {
        Answer::new().call("edit_file", json!({"path": ".npmrc", "old": "false", "new": "true"}))
    };
    for (replies, npmrc, generated, is_told) in [
        (vec![edit()], "fund=true\n", "v1\n", true),
        (
            vec![sh("sed -i s/false/true/ .npmrc; echo more >> made; git add -A")],
            "fund=true\n",
            "v1\n",
            true,
        ),
        (vec![sh("sed -i s/false/true/ .npmrc && git add .npmrc")], "fund=true\n", "v1\n", true),
        (vec![sh("git add -A"), sh("git add generated")], "fund=false\n", "v2\n", false),
        (
            vec![sh("git -c user.name=a -c user.email=a@b stash"), sh("git stash pop")],
            "fund=false\n",
            "v1\n",
            true,
        ),
        (vec![write("generated", "v2\n")], "fund=false\n", "v2\n", false),
        (vec![sh("cp schema generated")], "fund=false\n", "v2\n", false),
        (vec![sh("git add generated")], "fund=false\n", "v2\n", false),
        (vec![sh("echo v3 | tee schema > generated")], "fund=false\n", "v3\n", false),
    ] {
        script.set("a", replies);
        let branch = branch_of(&w.carry_out(&repo, graph("a")).await);
        let told = format!("{:?}", w.told());
        assert_eq!(
            [".npmrc", "generated"].map(|file| repo.show(&branch, file)),
            [npmrc, generated],
            "{told}"
        );
        assert_eq!(repo.files(&branch), [".npmrc", "generated", "schema"]);
        assert_eq!(told.contains("What the setup has put in"), is_told, "{told}");
    }
}

#[tokio::test]
async fn a_final_check_sees_nothing_that_another_has_left() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[(".gitignore", "out\n")]).await;
    script.set("b", [sh("touch out ~/out")]);
    let plan = w
        .carry_out(&repo, checked("a>b", &["touch out ~/out", "test -e out || test -e ~/out"]))
        .await;
    assert_eq!((states(&plan), &plan["status"]), ("a:done b:done".into(), &json!("failed")));
    assert_has(text(&plan["reason"]), "a check did not pass: `test -e out");
}

#[tokio::test]
async fn an_empty_reply_or_a_call_written_as_text_ends_no_step() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let as_text = r#"<tool_call>{"name": "write_file", "arguments": {"path": "two", "content": ""}}</tool_call>"#;
    script.set("a", [write("one", ""), say(" "), say(as_text), write("two", "")]);
    let plan = w.carry_out(&repo, graph("a")).await;
    assert_eq!(repo.files(&branch_of(&plan)), ["one", "two"]);
    assert_has(w.notices(&plan).await, "Your reply was empty");

    script.set("a", (0..10).map(|_| Answer::new()));
    let plan = w.carry_out(&repo, graph("a")).await;
    assert_has(text(&w.run_of(&id(&plan), "a").await["error"]), "kept replying with nothing");
}

#[tokio::test]
async fn a_folder_that_a_step_has_emptied_is_gone_for_the_next() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("old/deep/file", "")]).await;
    script.set("a", [sh("rm old/deep/file")]);
    let plan = w.carry_out(&repo, checked("a>b", &["true", "test ! -e old"])).await;
    assert_eq!(plan["status"], "completed", "{plan}");
}

#[tokio::test]
async fn what_a_file_tool_has_written_is_not_staged() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [write(".env", ""), sh("git status --short"), write(".gitignore", ".env\n")]);
    assert_eq!(repo.files(&branch_of(&w.carry_out(&repo, graph("a")).await)), [".gitignore"]);
    assert_eq!(w.told()[1].as_deref(), Ok("?? .env\n[exit code 0]"));
}
