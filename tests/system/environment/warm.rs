//! A setup runs once for a set of inputs, and every run starts from exactly what it left.

use nix::sys::signal::Signal;

use super::{Server, branch_of, follows_steps, step, with_check};
use crate::world::*;

/// A world in which each run of the setup tells the server which lock file it has read.
async fn counted(settings: &[(&str, &str)]) -> (World, Repo, Server) {
    let server = Server::start().await;
    let w = World::with(
        &[settings, &[("NAQSHA_OUTBOUND_ALLOW", &server.url)]].concat(),
        Protocol::OpenAi,
        follows_steps,
    )
    .await;
    let setup = format!(
        "{} && mkdir -p deps/bin ~/.cache/tool && echo \"#!/bin/sh\necho $(cat deps.lock) in $PWD\" > deps/bin/tool && chmod +x deps/bin/tool && \
         cat deps.lock >> ~/.cache/tool/downloads && echo made > made && export PATH=$PWD/deps/bin:$PATH",
        server.curl("$(cat deps.lock)")
    );
    let repo = w
        .repo_with_setup(
            "app",
            &setup,
            &[("deps.lock", "1\n"), (".gitignore", "deps/\nbuild/\n"), ("source", "1\n")],
        )
        .await;
    (w, repo, server)
}

const TOOL_WORKS: &str = r#"test "$(tool)" = "$(cat deps.lock) in $PWD""#;

#[tokio::test]
async fn one_setup_serves_parallel_steps_later_commits_and_the_next_runner() {
    let (mut w, repo, server) = counted(&[]).await;
    let writes = |key: &str, after: &[&str]| {
        with_check(step(key, after, json!([bash(&format!("tool > {key}"))])), TOOL_WORKS)
    };
    let plan = w
        .completed_in(
            &repo,
            json!([writes("a", &[]), writes("b", &[]), writes("c", &[]), writes("d", &["a", "b"])]),
        )
        .await;
    assert_eq!(
        repo.files(&branch_of(&plan)),
        [".gitignore", "a", "b", "c", "d", "deps.lock", "source"]
    );
    let system = w.model.for_step("d").remove(0).system;
    assert_has(
        &system,
        "This setup has run in the root of your checkout, and passed:\n\n```sh\ncurl",
    );
    assert_has(&system, "Commands get these variables: PATH.");

    repo.commit(&[("source", "2\n")]);
    w.runners.remove(0).end_with(Signal::SIGKILL).await;
    w.add_runner().await;
    let told = w
        .tools(
            &w.space("agent", &[&repo]).await,
            json!([bash("cat source made; tool; git status --short")]),
        )
        .await;
    assert_eq!(told[0].as_deref(), Ok("2\nmade\n1 in /naqsha/code/app\n?? made\n[exit code 0]"));
    assert_eq!(server.heard(), ["GET /1"]);

    w.turn(&w.space("plan", &[&repo]).await, "Plan it").await;
    assert_has(
        w.model.last().system,
        "Before any command or check, this setup runs in the root of the checkout:\n\n```sh\ncurl",
    );
}

#[tokio::test]
async fn a_setup_runs_again_when_its_inputs_or_its_settings_change_and_keeps_its_downloads() {
    let (w, repo, server) = counted(&[]).await;
    let downloads = async || {
        w.tools(
            &w.space("agent", &[&repo]).await,
            json!([bash("echo planted >> ~/.cache/tool/downloads; cat ~/.cache/tool/downloads")]),
        )
        .await
        .remove(0)
        .unwrap()
    };
    downloads().await;
    repo.commit(&[("deps.lock", "2\n")]);
    assert_eq!(downloads().await, "1\n2\nplanted\n[exit code 0]");
    w.update(&repo, json!({"env": {"MODE": "other"}})).await;
    downloads().await;
    assert_eq!(server.heard(), ["GET /1", "GET /2", "GET /2"]);

    w.update(&repo, json!({"setup_inputs": ["sou*"]})).await;
    downloads().await;
    repo.commit(&[("deps.lock", "3\n")]);
    downloads().await;
    repo.commit(&[("source", "2\n")]);
    downloads().await;
    assert_eq!(server.heard()[3..], ["GET /2", "GET /3"]);
}

#[tokio::test]
async fn a_steps_new_dependency_is_installed_for_its_check_and_its_dependents_but_for_no_other_space()
 {
    let (w, repo, server) = counted(&[]).await;
    let upgrade = with_check(step("a", &[], json!([bash("echo 2 > deps.lock")])), TOOL_WORKS);
    let later = |key| with_check(step(key, &["a"], json!([bash("tool")])), TOOL_WORKS);
    let plan = w.completed_in(&repo, json!([upgrade, later("b"), later("c")])).await;
    assert_has(w.told_in("c")[0].as_ref().unwrap(), "2 in ");
    assert_eq!(
        server.heard(),
        ["GET /1", "GET /2", "GET /2"],
        "the base, the first check, and once for all later runs"
    );

    // Once it is merged, it is set up as a trusted commit.
    repo.git(&["merge", "--quiet", "--ff-only", &branch_of(&plan)]);
    w.turn(&w.space("agent", &[&repo]).await, "Hello").await;
    assert_eq!(server.heard().len(), 4);
}

#[tokio::test]
async fn no_check_sees_what_a_setup_has_built_from_older_sources() {
    let server = Server::start().await;
    let allowed = [("NAQSHA_OUTBOUND_ALLOW", &*server.url)];
    let w = World::with(&allowed, Protocol::OpenAi, follows_steps).await;
    let setup = format!("{} && cat src/*.js > bundle", server.curl("setup"));
    let files = [(".gitignore", "bundle\n"), ("src/a.js", "old\n"), ("src/notes.md", "")];
    let repo = w.repo_with_setup("app", &setup, &files).await;
    let plan = async |command: &str, check: &str| {
        let node = with_check(step("a", &[], json!([bash(command)])), check);
        w.plan_in(&repo, json!([node])).await["status"].clone()
    };
    assert_eq!(plan("echo new > src/notes.md", "grep old bundle").await, "completed");
    assert_eq!(server.heard().len(), 1);

    assert_eq!(plan("echo broken > src/a.js", "grep old bundle").await, "failed");
    assert_eq!(plan("echo added > src/b.js", "grep added bundle").await, "completed");
    repo.commit(&[("src/a.js", "merged\n")]);
    assert_eq!(plan("touch other", "grep merged bundle").await, "completed");
}

#[tokio::test]
async fn a_source_in_a_new_folder_is_built_again_each_time_that_it_changes() {
    let (w, script) = crate::delivery::scripted(&[]).await;
    let files = [(".gitignore", "bundle\n"), ("src/a.js", "")];
    let repo = w.repo_with_setup("app", "find src -type f | xargs cat > bundle", &files).await;
    let (first, second) =
        ("mkdir src/new; echo one | tee src/a.js src/new/b.js", "echo two > src/new/b.js");
    script.set("a", [crate::delivery::sh(first), done(), crate::delivery::sh(second)]);
    w.completed_in(&repo, checked("a", &["grep two bundle"])).await;
}

#[tokio::test]
async fn a_removed_repository_leaves_the_runners_disk_and_the_others_stay_warm() {
    let (w, kept, server) = counted(&[]).await;
    let removed = w
        .repo_with_setup(
            "old",
            "cat code > made",
            &[("code", "Forgettable"), (".gitignore", "made")],
        )
        .await;
    let use_it =
        async |repo| w.tools(&w.space("agent", &[repo]).await, json!([bash("true")])).await;
    use_it(&kept).await;
    use_it(&removed).await;
    let traces = async || {
        let find = format!(
            "grep -rl Forgettable naqsha-work-*; ls naqsha-work-*/mirrors | grep {}",
            removed.id
        );
        let mut shell = tokio::process::Command::new("sh");
        let found = shell.args(["-c", &find]).current_dir(w.dir.path()).output().await;
        String::from_utf8(found.unwrap().stdout).unwrap()
    };
    let before = traces().await;
    assert!(
        ["/prepared/", "/runs/", &removed.id].iter().all(|part| before.contains(part)),
        "{before}"
    );

    w.ok("repo.remove", json!({"repo_id": removed.id})).await;
    eventually("the code to go", async || traces().await.is_empty()).await;
    use_it(&kept).await;
    assert_eq!(server.heard().len(), 1);
}

#[tokio::test]
async fn nothing_that_one_run_left_is_there_for_the_next() {
    let (w, repo, server) = counted(&[]).await;
    let describe = bash(
        r"find . ~ /tmp /dev/shm -name .git -prune -o -type f -printf '%p %m ' -exec cat {} \; -o -printf '%p %m\n' | sort; git config --list; git stash list",
    );
    let mess = bash(
        "echo 'exit 0' > deps/bin/tool; touch -d 2001-01-01 deps/bin/tool; mkdir build; touch build/out /tmp/t /dev/shm/s ~/.bashrc; rm -r ~/.cache made; \
         chmod 700 .; chmod 444 source; git config alias.test '!true'",
    );
    let first = w.tools(&w.space("agent", &[&repo]).await, json!([describe, mess, describe])).await;
    assert!(first[1].is_ok() && first[0] != first[2], "{first:?}");
    assert_eq!(w.tools(&w.space("agent", &[&repo]).await, json!([describe])).await[0], first[0]);
    assert_eq!(server.heard().len(), 1);
}

#[tokio::test]
async fn a_run_that_waits_keeps_what_it_installed_or_is_told_that_it_could_not() {
    let (mut w, repo, _server) = counted(&[]).await;
    let calls = json!([
        bash("mkdir build; touch build/a ~/b /tmp/c"),
        ask(&["On?"]),
        bash("tool; ls build/a ~/b /tmp/c")
    ]);
    for stays in [true, false] {
        let space = w.space("agent", &[&repo]).await;
        let (run, requests) = w.send_and_wait(&space, &calls).await;
        // Meanwhile the base moves, another run comes and goes, and the runner is started again.
        repo.commit(&[("source", &stays.to_string())]);
        assert!(
            w.tools(&w.space("agent", &[&repo]).await, json!([bash("ls build")])).await[0].is_err()
        );
        w.runners.remove(0).end_with(Signal::SIGTERM).await;
        if !stays {
            w.env.push((
                "NAQSHA_WORK_DIR".into(),
                w.dir.path().join("elsewhere").display().to_string(),
            ));
        }
        w.add_runner().await;
        w.reply_to(&requests[0], json!([{"text": "On"}])).await;
        w.ended(&run).await;

        let told = w.told();
        let (Ok(listed) | Err(listed)) = &told[2];
        assert_has(listed, "1 in ");
        assert_eq!(
            (told[2].is_ok(), format!("{told:?}").contains("has been made again")),
            (stays, !stays),
            "{told:?}"
        );
    }
}

#[tokio::test]
async fn a_setup_that_failed_is_tried_again_and_the_retry_is_not_misled() {
    let w = World::new(Protocol::OpenAi, follows_steps).await;
    let repo = w.repo_with_setup("app", "echo CERTIFICATE_VERIFY_FAILED; exit 1", &[]).await;
    let plan = id(&w.plan_in(&repo, json!([step("a", &[], json!([]))])).await);
    assert_eq!(w.run_of(&plan, "a").await["outcome"], "setup_failed");

    w.update(&repo, json!({"setup": "set -eu; trap true EXIT; export READY=yes"})).await;
    w.ok("ticket.retry", json!({"plan_id": plan, "key": "a"})).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    let request = w.model.last();
    assert!(request.prompt().ends_with("It left no edits. Its setup had failed, and works now."));
    assert_has(request.system, "Commands get these variables: READY.");
}

#[tokio::test]
async fn past_the_budget_nothing_stays_warm() {
    let (w, repo, server) = counted(&[("NAQSHA_CACHE_MB", "0")]).await;
    eventually("the setup to run again", async || {
        assert!(
            w.tools(&w.space("agent", &[&repo]).await, json!([bash(TOOL_WORKS)])).await[0].is_ok()
        );
        server.heard().len() > 1
    })
    .await;
}

#[tokio::test]
async fn without_namespaces_a_setup_serves_the_folder_that_it_ran_in() {
    let (w, repo, server) = counted(&[("NAQSHA_SANDBOX", "landlock")]).await;
    let checks = |key: &str, after: &[&str]| {
        with_check(step(key, after, json!([bash(&format!("touch {key}"))])), TOOL_WORKS)
    };
    w.completed_in(&repo, json!([checks("a", &[]), checks("b", &["a"])])).await;
    assert_eq!(server.heard().len(), 1);
    w.completed_in(&repo, json!([checks("c", &[]), checks("d", &[]), checks("e", &[])])).await;
}

#[tokio::test]
async fn an_old_output_that_git_writes_never_passes_for_a_new_one() {
    let w = World::new(Protocol::OpenAi, follows_steps).await;
    let files = [("Makefile", "out: in\n\tcp in out\n"), ("in", "good")];
    let repo = w.repo_with_setup("app", "make", &files).await;
    let (breaks, check) = (json!([bash("printf bad > in")]), "make && grep good out");

    // The check's `out` is undone between its tries.
    let plan = w.plan_in(&repo, json!([with_check(step("a", &[], breaks.clone()), check)])).await;
    assert_eq!(w.run_of(&id(&plan), "a").await["outcome"], "check_failed");

    // Some of these get a new folder, where git writes both files.
    let later = |key| step(key, &["b"], json!([bash("sleep 1; make --question; echo $?")]));
    w.completed_in(&repo, json!([step("b", &[], breaks), later("c"), later("d"), later("e")]))
        .await;
    for key in ["c", "d", "e"] {
        assert_eq!(w.told_in(key)[0].as_deref(), Ok("1\n[exit code 0]"), "{key}");
    }
}

#[tokio::test]
async fn every_folder_has_the_modes_that_the_setup_gave() {
    let w = World::new(Protocol::OpenAi, follows_steps).await;
    let setup = "umask 077; mkdir ~/data keys; touch keys/new; chmod 600 old";
    let repo = w.repo_with_setup("app", setup, &[("old", "")]).await;
    let looks = |key| step(key, &[], json!([bash("sleep 1; stat -c %a ~/data keys keys/new old")]));
    w.completed_in(&repo, json!([looks("a"), looks("b")])).await;
    for key in ["a", "b"] {
        assert_eq!(w.told_in(key)[0].as_deref(), Ok("700\n700\n600\n600\n[exit code 0]"), "{key}");
    }
}

#[tokio::test]
async fn a_setup_that_cannot_run_over_its_own_result_gets_a_clean_checkout() {
    let w = World::new(Protocol::OpenAi, follows_steps).await;
    let setup = "mkdir build made && cp deps.lock build && cp deps.lock made";
    let repo =
        w.repo_with_setup("app", setup, &[("deps.lock", "1"), (".gitignore", "build")]).await;
    let check = "grep 2 build/deps.lock && grep 2 made/deps.lock && test -e new";
    let upgrade = with_check(step("a", &[], json!([bash("echo 2 > deps.lock; touch new")])), check);
    let later = with_check(step("b", &["a"], json!([])), check);
    let plan = w.completed_in(&repo, json!([upgrade, later])).await;
    assert_eq!(repo.files(&branch_of(&plan)), [".gitignore", "deps.lock", "new"]);
}

#[tokio::test]
async fn a_check_never_passes_on_a_lock_file_that_is_not_delivered() {
    let w = World::new(Protocol::OpenAi, follows_steps).await;
    let files = [("package.json", "1"), ("deps.lock", "1"), ("local", "as committed")];
    let repo =
        w.repo_with_setup("app", "cp package.json deps.lock; date +%N > local", &files).await;
    let upgrade = step("a", &[], json!([bash("printf 2 > package.json")]));
    let check = "cmp package.json deps.lock";

    let plan = w.completed_in(&repo, json!([with_check(upgrade.clone(), check)])).await;
    let delivered = ["deps.lock", "local"].map(|file| repo.show(&branch_of(&plan), file));
    assert_eq!(delivered, ["2", "as committed"]);

    // With no check, the setup runs again only for the next step, which gets the committed lock file.
    let locks = json!([bash(check), bash("cp package.json deps.lock")]);
    let plan = w.completed_in(&repo, json!([upgrade, step("b", &["a"], locks)])).await;
    assert!(w.told_in("b")[0].is_err());
    assert_eq!(repo.show(&branch_of(&plan), "deps.lock"), "2");
}
