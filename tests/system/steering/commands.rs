//! Amending, steering and reviewing from the terminal.

use super::*;

#[tokio::test]
async fn a_plan_is_steered_amended_and_reviewed_from_the_command_line() {
    let (w, script) = scripted(&[]).await;
    let cli = async |args: &[&str], input| run(args, to_gateway(&w), input).await;
    let (repo, gate) = (w.repo("app", &[]).await, Gate::default());
    script.set(
        "a",
        [sh("mkdir tests; touch a stray; echo 'ls a' > tests/a.sh"), gate.then().say("Done.")],
    );
    let a = step("a", json!({"check": "sh tets/a.sh", "paths": ["a", "tests/"]}));
    let nodes = json!([a, step("b", json!({"dependsOn": ["a"], "review": true}))]);
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, nodes).await;
    w.is_at_work_on("a", 1).await;
    assert_eq!(cli(&["steer", &plan, "a", "Mind the gap"], "").await.0, 0);
    assert_has(cli(&["steer", &plan, "b", "Early"], "").await.2, "`b` has not started");
    gate.open();
    w.settled(&plan).await;
    assert_eq!(times_told(&w.model.last(), "Mind the gap"), 1);
    let status = cli(&["status", &plan], "").await.1;
    assert!(
        status.contains("0 of 2 steps done") && status.contains("cannot open tets/a.sh"),
        "{status}"
    );
    assert_eq!(
        cli(&["plan", "--resume", &plan, "--retry", "a", "--note", "Look again"], "").await.0,
        1
    );
    assert_eq!(times_told(&w.model.last(), "Look again"), 1);

    let (code, output, _) = cli(&["amend", &plan, "--check", "a", "sh tests/a.sh"], "").await;
    assert_eq!((code, w.plan(&plan).await["revision"].take()), (3, json!(1)));
    assert!(
        output.contains(r#"check was: "sh tets/a.sh""#) && output.contains("with no model"),
        "{output}"
    );

    let retried = cli(&["plan", "--resume", &plan, "--retry", "a", "--yes"], "").await;
    assert_eq!((retried.0, w.plan(&plan).await["revision"].take()), (1, json!(1)));

    script.set("b", [write("b", "rough"), done(), write("b", "smooth")]);
    let (code, output, prompts) = cli(&["plan", "--resume", &plan], "y\n\nPolish it\ny\n").await;
    assert_eq!(code, 0, "{output}{prompts}");
    assert!(prompts.contains("+rough") && prompts.contains("+smooth"), "{prompts}");
    assert_has(
        output,
        "(done)\n    ✓ Its tests fail without its change\n    ! Outside its approved paths: stray",
    );
}

#[tokio::test]
async fn an_amendment_comes_from_a_file_or_from_the_agent() {
    let (w, script) = scripted(&[]).await;
    let cli = async |args: &[&str], input: &str| run(args, to_gateway(&w), input).await;
    let plan = w
        .start_nodes(&w.space("plan", &[]).await, json!([step("a", json!({"check": "false"}))]))
        .await;
    w.settled(&plan).await;
    let printed = cli(&["amend", &plan, "--print"], "").await.1;
    let saved = format!("\u{feff}{}", printed.replace("false", "exit 2").replace('\n', "\r\n"));
    let from_file = ["amend", &plan, "--file", "-", "--yes"];
    assert_eq!(
        (cli(&from_file, &saved).await.0, w.plan(&plan).await["revision"].take()),
        (1, json!(2))
    );
    assert_has(cli(&from_file, &saved).await.2, "is now at revision 2");

    let mend =
        json!({"reason": "The check cannot pass", "nodes": [step("a", json!({"check": "true"}))]});
    script.set("Mend it", [sh("true"), Answer::new().call("amend_plan", mend)]);
    let (code, output, _) = cli(&["amend", &plan, "--ask", "Mend it"], "y\n").await;
    assert_eq!(code, 0, "{output}");
    assert!(
        output.contains("no tool `bash` in plan mode") && output.contains("The check cannot pass")
    );
}
