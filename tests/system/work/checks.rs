//! Done means checked.

use crate::world::*;

in_both_protocols! {
    a_failed_check_goes_back_to_the_agent_a_bounded_number_of_times,
}

const PYTHON_TEST: &str = "import unittest, p1, p6\nclass T(unittest.TestCase):\n def test(s): s.assertEqual(p1.N + p6.N, 7)\n";

fn step_of(request: &Request) -> &str {
    let Some(Said::User(prompt)) = request.said.first() else { return "" };
    prompt.split("# Your step (").nth(1).and_then(|rest| rest.split(')').next()).unwrap_or_default()
}

async fn a_failed_check_goes_back_to_the_agent_a_bounded_number_of_times(protocol: Protocol) {
    let w = World::new(protocol, |request| match (step_of(request), request.results().len()) {
        ("learns", 0) if request.prompt().contains("no such file") => write("fixed", "Yes"),
        ("gives_up", 0) => write("half", "")
            .call("report_blocked", json!({"reason": "The API is gone"}))
            .call("bash", json!({"command": "true"})),
        _ => Answer::new().say("All is well."),
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let nodes = checked(
        "learns boasts>after gives_up",
        &["touch litter; test -e fixed || { echo no such file; exit 1; }", "echo broken; exit 1"],
    );
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, nodes).await;
    assert_eq!(
        states(&w.settled(&plan).await),
        "learns:done boasts:failed after:blocked gives_up:failed"
    );

    let boasted = w.run_of(&plan, "boasts").await;
    assert_eq!(boasted["outcome"], "check_failed");
    assert_has(text(&boasted["error"]), "broken\n[exit code 1]");
    assert_eq!(w.model.requests().iter().filter(|it| step_of(it) == "boasts").count(), 3);
    let blocked = w.run_of(&plan, "gives_up").await;
    assert_eq!(
        (&blocked["outcome"], &blocked["error"]),
        (&json!("blocked"), &json!("the agent is blocked: The API is gone"))
    );
    for (key, file) in [("learns", "fixed"), ("gives_up", "half")] {
        let diff = w.list("plan.diff", json!({"plan_id": plan, "key": key})).await.remove(0);
        assert_eq!(
            Vec::from_iter(diff["files"].as_array().unwrap().iter().map(|it| text(&it["path"]))),
            [file]
        );
    }
}

#[tokio::test]
async fn checks_run_again_on_the_merged_result() {
    let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        0 => write(step_of(request), ""),
        _ => done(),
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let plan =
        w.start_nodes(&w.space("plan", &[&repo]).await, checked("a b", &["test ! -e b"])).await;
    let failed = w.settled(&plan).await;
    assert_eq!(
        (states(&failed), &failed["status"], &failed["branches"]),
        ("a:done b:done".into(), &json!("failed"), &json!([]))
    );
    let reason = text(&failed["reason"]);
    assert_has(&reason, "a check did not pass: `test ! -e b`");
    assert_eq!(repo.refs(), ["refs/heads/main"]);
    assert_eq!(w.model.requests().len(), 4, "no model takes part in the merge");

    let (code, ..) = run(&["plan", "--resume", &plan, "--skip-checks"], to_gateway(&w), "").await;
    assert_eq!((code, repo.files(&format!("naqsha/{plan}"))), (0, vec!["a".into(), "b".into()]));
}

#[tokio::test]
async fn a_check_passes_the_same_gate_as_bash() {
    let w = World::plain().await;
    w.configure(json!({"guardrails": [{"command": "git push", "verdict": "deny"}, {"command": "test", "verdict": "ask"}]})).await;
    let space = w.space("plan", &[]).await;
    let plan =
        w.start_nodes(&space, checked("denied held", &["true && git push", "test 1 = 1"])).await;
    let held = text(&w.plan(&plan).await["nodes"][1]["run_id"]);
    w.approve(&w.waits_of(&space, &held).await[0]).await;
    assert_eq!(states(&w.settled(&plan).await), "denied:failed held:done");
    assert_has(text(&w.run_of(&plan, "denied").await["error"]), "`deny` for `git push`");
    assert_eq!(w.model.requests().len(), 2);
}

#[tokio::test]
async fn setup_prepares_the_checkout_and_is_not_delivered() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let setup = "echo made > tool && echo local >> config && echo 1 > lock";
    let repo = w.repo_with_setup("app", setup, &[("config", "shared\n"), ("old", "")]).await;
    let space = w.space("review", &[&repo]).await;
    assert!(
        w.tools(&space, json!([["read_file", {"path": "tool"}]])).await[0].is_err(),
        "nothing runs in a mode that only reads"
    );

    w.set_mode(&space, "agent").await;
    let told = w.tools(&space, json!([["read_file", {"path": "tool"}], bash("cat tool > new; rm old"), bash("echo 2 > lock; git add lock")])).await;
    assert_has(told[0].as_ref().unwrap(), "made");
    assert_eq!(
        repo.git(&["diff", "--name-status", "main", &format!("naqsha/{space}")]),
        "A\tlock\nA\tnew\nD\told\n"
    );

    w.ok("repo.update", json!({"repo_id": repo.id, "setup": "echo no registry; exit 7"})).await;
    assert_eq!(w.turn(&space, "Hello").await["outcome"], "done");
    assert_has(w.model.last().system, "no registry");
    let plan = w.start(&space, "a").await;
    w.settled(&plan).await;
    let run = w.run_of(&plan, "a").await;
    assert_eq!((&run["outcome"], w.model.for_step("a").len()), (&json!("setup_failed"), 0));
    assert_has(text(&run["error"]), "no registry\n[exit code 7]");
}

/// A chain of seven steps in each repository adds a module with a test, and the last calls them all.
#[tokio::test]
async fn fourteen_steps_over_two_repositories_give_two_branches_that_build() {
    let w = World::with(&[("RUSTUP_HOME", &rustup_home())], Protocol::Anthropic, |request| {
        let (key, has_failed) = (step_of(request), request.prompt().starts_with("You are not done"));
        let file = |repo, path: &str, content: String| Answer::new().call("write_file", json!({"repo": repo, "path": path, "content": content}));
        let value = if key == "r3" && !has_failed { "\"three\"" } else { &key[1..] };
        match (key, request.results().len()) {
            (_, 1) => done(),
            ("r7", _) => file("core", "src/lib.rs", String::from_iter((1..7).map(|n| format!("#[path = \"../tests/r{n}.rs\"] mod r{n};\n")))
                + "#[test] fn sum() { assert_eq!(r1::N + r2::N + r3::N + r4::N + r5::N + r6::N, 21); }\n"),
            ("p7", _) => file("tools", "test_all.py", PYTHON_TEST.into()),
            _ if key.starts_with('r') => file("core", &format!("tests/{key}.rs"), format!("pub const N: u32 = {value};\n")),
            _ => file("tools", &format!("{key}.py"), format!("N = {value}\n")),
        }
    })
    .await;
    let manifest = "[package]\nname = \"sum\"\nedition = \"2024\"\n";
    let core = w
        .repo_with_setup(
            "core",
            "cargo generate-lockfile --offline",
            &[("Cargo.toml", manifest), ("src/lib.rs", "")],
        )
        .await;
    let tools = w.repo("tools", &[("README", "Tools")]).await;
    let mut nodes = graph(&String::from_iter((1..7).map(|n| format!("r{n}>r7 p{n}>p7 "))));
    for node in nodes.as_array_mut().unwrap() {
        let (repo, check) = match &*text(&node["key"]) {
            "r7" => ("core", "cargo test --locked --lib | grep '1 passed'"),
            "p7" => ("tools", "python3 -m unittest 2>&1 | grep -x OK"),
            key if key.starts_with('r') => ("core", "cargo check --locked --tests"),
            _ => ("tools", "python3 -m compileall -q ."),
        };
        (node["repo"], node["check"]) = (json!(repo), json!(check));
    }
    let plan = w.start_nodes(&w.space("plan", &[&core, &tools]).await, nodes).await;
    let ended = w.settled(&plan).await;
    assert_eq!(
        (&ended["status"], ended["branches"].as_array().unwrap().len()),
        (&json!("completed"), 2),
        "{}",
        ended["reason"]
    );
    w.model.asked(|request| request.prompt().contains("mismatched types")).await;
    let branch = format!("naqsha/{plan}");
    assert_eq!((core.files(&branch).len(), tools.files(&branch).len()), (8, 8));

    assert_eq!(w.list("plan.diff", json!({"plan_id": plan, "limit": 1})).await.len(), 2);
    let (code, patch, _) = run(&["diff", &plan, "r3"], to_gateway(&w), "").await;
    assert_eq!((code, patch.lines().last()), (0, Some("+pub const N: u32 = 3;")));
    let whole = run(&["diff", &plan], to_gateway(&w), "").await.1;
    assert_eq!(
        whole,
        core.git(&["diff", "main", &branch]) + &tools.git(&["diff", "main", &branch])
    );
}

#[tokio::test]
async fn a_huge_diff_is_cut_and_says_so() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let space = w.space("agent", &[&w.repo("app", &[]).await]).await;
    let run = w
        .turn(&space, &json!([bash("seq 300000 > big; printf '\\0' > 'بائنری'")]).to_string())
        .await;
    let diff = w.list("run.diff", json!({"run_id": run["id"]})).await.remove(0);
    let files = json!([{"path": "big", "added": 300000, "removed": 0}, {"path": "بائنری", "added": null, "removed": null}]);
    assert_eq!((&diff["is_cut"], &diff["files"]), (&json!(true), &files));
}

#[tokio::test]
async fn a_check_cannot_pass_on_its_own_fixes_or_on_edits_that_were_lost() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    // With no room for caches, a run that waits loses its folder.
    let settings =
        [("NAQSHA_OUTBOUND_ALLOW", &*format!("http://{address}")), ("NAQSHA_CACHE_MB", "0")];
    let w = World::with(&settings, Protocol::OpenAi, |request| {
        match (step_of(request), request.results().len()) {
            ("loses", 0) if !request.system.contains("# Lost edits") => Answer::new()
                .call("bash", json!({"command": "git init -q in; touch in/x work"}))
                .call("ask_user", &ask(&["On?"])[1]),
            _ => done(),
        }
    })
    .await;
    w.configure(json!({"guardrails": [{"network": true, "verdict": "allow"}]})).await;
    let connect = format!("echo > /dev/tcp/127.0.0.1/{}", address.port());
    let mut nodes = checked(
        "formats loses online offline",
        &["test -e fixed || { touch fixed; exit 1; }", "true", &connect, &connect],
    );
    nodes[2]["checkNetwork"] = json!(true);
    let space = w.space("plan", &[&w.repo("app", &[]).await]).await;
    let plan = w.start_nodes(&space, nodes).await;
    let loses = text(&w.plan(&plan).await["nodes"][1]["run_id"]);
    let question = w.waits_of(&space, &loses).await.remove(0);
    eventually("its folder to go", async || in_runs(w.dir.path(), "code/app/work").is_empty())
        .await;
    w.reply_to(&question, json!([{"text": "On"}])).await;
    assert_eq!(
        states(&w.settled(&plan).await),
        "formats:failed loses:failed online:done offline:failed"
    );
    assert_has(text(&w.run(&loses).await["error"]), "they were lost");
}

#[tokio::test]
async fn a_turn_that_lands_during_the_final_checks_is_checked_too() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    w.configure(json!({"guardrails": [{"command": "test", "verdict": "ask"}]})).await;
    let space = w.space("plan", &[&w.repo("app", &[]).await]).await;
    let plan = w.start_nodes(&space, checked("a", &["test ! -e late"])).await;
    let mut inbox = w.inbox("?after=0").await;
    for round in ["step", "merge", "merge again"] {
        let request = inbox
            .until(|it| it["tool"] == "check" && it["status"] == "pending")
            .await
            .pop()
            .unwrap();
        if round == "merge" {
            w.tools(&space, json!([bash("touch late")])).await;
        }
        w.approve(&request).await;
    }
    assert_has(text(&w.settled(&plan).await["reason"]), "a check did not pass");
}
