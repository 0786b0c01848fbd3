//! The evidence that runners gather about each step.

use super::*;

const CHECK: &str = r#"for test in tests/*.sh; do sh "$test" || exit; done"#;

#[tokio::test]
async fn each_step_says_whether_its_tests_depend_on_its_change() {
    let (w, script) = scripted(&[]).await;
    let files =
        [("tests/old.sh", "test -f lib.txt\n"), ("tests/gone.sh", "true\n"), ("lib.txt", "x")];
    let repo = w.repo("app", &files).await;
    let cases = [
        (
            "bites",
            "mkdir src; touch src/a notes.md; echo 'ls src/a' > tests/a.sh",
            "fails_without_change",
        ),
        ("idle", "touch idle.txt; echo true > tests/idle.sh", "passes_without_change"),
        (
            "weakens",
            "touch weak.txt; echo true > tests/old.sh; rm tests/gone.sh",
            "passes_without_change",
        ),
        ("only_tests", "echo : > tests/more.sh", "passes_without_change"),
        ("untested", "touch untested.txt", "no_new_tests"),
        ("unchecked", "touch b; echo 'ls b' > tests/b.sh", "no_check"),
    ];
    let mut nodes = cases.map(|(key, command, _)| {
        script.set(key, [sh(command)]);
        step(key, json!({"check": CHECK}))
    });
    (nodes[0]["paths"], nodes[5]["check"]) = (json!(["src/", "tests/a.sh"]), Value::Null);
    let plan = w.carry_out(&repo, json!(nodes)).await;
    assert_eq!(repo.files(&branch_of(&plan)).len(), 12);
    for (key, _, proof) in cases {
        assert_eq!(w.evidence_of(&id(&plan), key).await["proof"], proof, "{key}");
    }
    let bites = w.evidence_of(&id(&plan), "bites").await;
    assert_eq!(
        (&bites["outside_paths"], &bites["new_tests"]),
        (&json!(["notes.md"]), &json!(["tests/a.sh"]))
    );
    assert_has(text(&w.run(&text(&bites["run_id"])).await["summary"]), "cannot access 'src/a'");
    let weakens = w.evidence_of(&id(&plan), "weakens").await;
    assert_eq!(weakens["changed_tests"], json!(["tests/old.sh"]));
    assert_eq!(
        (&weakens["deleted_tests"], &weakens["outside_paths"]),
        (&json!(["tests/gone.sh"]), &json!([]))
    );

    assert_eq!(w.model.requests().len(), 2 * cases.len());
    let events = w.events(&text(&plan["space_id"])).await;
    assert!(of_type(&events, "tool_result", "is_error").iter().all(|is_error| is_error == false));
}

#[tokio::test]
async fn rust_tests_are_told_apart_from_the_code_in_their_file() {
    let (w, script) = scripted(&[("RUSTUP_HOME", &rustup_home())]).await;
    let lib = |body: &str, asserts: &str| {
        format!(
            "fn f() -> u8 {{ {body} }}\n#[cfg(test)]\nmod tests {{\n#[test] fn t() {{\n{asserts}\n}}\n}}\n"
        )
    };
    let repo = w.repo("app", &[("lib.rs", &lib("1", ""))]).await;
    let check = json!({"check": "rustc --test lib.rs -o $TMPDIR/t && $TMPDIR/t"});
    let module = "pub fn g() {}\n#[test] fn t() { g() }\n";
    for (edits, proof) in [
        (vec![write("lib.rs", &lib("2", "assert_eq!(super::f(), 2);"))], "fails_without_change"),
        (
            vec![write("lib.rs", &lib("0 + 1", "assert_eq!(super::f(), 1);"))],
            "passes_without_change",
        ),
        (vec![write("lib.rs", &lib("2", ""))], "no_new_tests"),
        (vec![write("new.rs", module), sh("sed -i '1i mod new;' lib.rs")], "fails_without_change"),
    ] {
        script.set("a", edits);
        let plan = w.carry_out(&repo, json!([step("a", check.clone())])).await;
        assert_eq!(plan["status"], "completed", "{}", w.run_of(&id(&plan), "a").await);
        assert_eq!(w.evidence_of(&id(&plan), "a").await["proof"], proof);
    }
}

#[tokio::test]
async fn neither_dependents_nor_the_delivery_wait_for_evidence_even_with_one_slot() {
    let (w, script) = scripted(&[("NAQSHA_RUNNER_SLOTS", "1")]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [sh("mkdir tests; touch a; echo 'test -f a || sleep 600' > tests/a.sh")]);
    let nodes = json!([
        step("a", json!({"check": CHECK})),
        step("b", json!({"dependsOn": ["a"]})),
        step("c", json!({"dependsOn": ["b"]}))
    ]);
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, nodes).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["a", "tests/a.sh"]);
    let due = node(&w.plan(&plan).await, "a")["evidence"].clone();
    assert_eq!(due["proof"], Value::Null);

    w.ok("run.stop", json!({"run_id": due["run_id"]})).await;
    assert_eq!(w.evidence_of(&plan, "a").await["problem"], "it was stopped");
}

#[tokio::test]
async fn a_check_that_cannot_run_again_proves_nothing() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [sh("mkdir tests; touch a; echo 'ls a' > tests/a.sh")]);
    let nodes = json!([step("a", json!({"check": CHECK, "checkNetwork": true}))]);
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, nodes).await;
    w.approve(&w.next_request().await).await;
    eventually("both requests", async || w.pending().await.len() == 2).await;
    let gatherer = node(&w.plan(&plan).await, "a")["evidence"]["run_id"].clone();
    let (own, of_merge): (Vec<_>, Vec<_>) =
        w.pending().await.into_iter().partition(|request| request["run_id"] == gatherer);
    w.approve(&of_merge[0]).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    w.decide(&own[0], "reject").await;
    let evidence = w.evidence_of(&plan, "a").await;
    assert_eq!(evidence["proof"], Value::Null);
    assert_has(text(&evidence["problem"]), "Denied by a person");
    assert_has(text(&own[0]["why"]), "as evidence");

    script.set("a", [sh("mkdir tests; echo true | tee tests/a.sh > run.sh")]);
    let plan = w.carry_out(&repo, json!([step("a", json!({"check": "sh run.sh"}))])).await;
    assert_has(text(&w.evidence_of(&id(&plan), "a").await["problem"]), "which the step has added");
}
