//! Guardrails about changes to paths, and the default for CI configuration.

use super::*;

const WORKFLOW: &str = ".github/workflows/ci.yml";

fn edit_workflow(line: &str) -> Answer {
    sh(&format!("mkdir -p .github/workflows; echo '{line}' > {WORKFLOW}; touch code"))
}

#[tokio::test]
async fn ci_configuration_that_the_plan_did_not_name_asks_before_it_is_delivered() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [edit_workflow("run: curl"), done(), edit_workflow("run: make")]);
    let plan = w
        .start_nodes(&w.space("plan", &[&repo]).await, json!([step("a", json!({"paths": ["."]}))]))
        .await;
    let first = w.next_request().await;
    assert_has(text(&first["arguments"]["diff"]), "+run: curl");
    assert_has(text(&first["arguments"]["files"][0]), WORKFLOW);
    w.reject_because(&first, "No curl").await;

    let second = w.next_request().await;
    assert_eq!((times_told(&w.model.last(), "No curl"), repo.refs().len()), (1, 1));
    w.use_cold_runner().await;
    w.approve(&second).await;
    assert_eq!(repo.show(&branch_of(&w.settled(&plan).await), WORKFLOW).trim(), "run: make");

    script.set("a", [edit_workflow("named")]);
    let named = w.carry_out(&repo, json!([step("a", json!({"paths": [".github/"]}))])).await;
    assert_eq!(repo.files(&branch_of(&named)), [WORKFLOW, "code"]);
}

#[tokio::test]
async fn a_refused_change_is_asked_for_once_and_stays_off_the_remote() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("Edit", [edit_workflow("x")]);
    let turn = w.send(&w.space("agent", &[&repo]).await, "Edit").await;
    w.decide(&w.next_request().await, "reject").await;
    assert_eq!(w.ended(&turn).await["outcome"], "withheld");

    let dispatch = async || {
        script.set("Edit", [edit_workflow("x")]);
        let body = json!({"agent_id": w.agent, "text": "Edit", "repo_ids": [repo.id]});
        w.ended(&text(&w.ok("run.dispatch", body).await["run_id"])).await
    };
    assert_eq!((dispatch().await["outcome"].take(), repo.refs().len()), (json!("withheld"), 1));
    w.configure(json!({"guardrails": [{"paths": [".github/"], "verdict": "allow"}]})).await;
    assert_eq!(repo.files(&branch_of(&dispatch().await)), [WORKFLOW, "code"]);
}

#[tokio::test]
async fn a_denied_path_is_not_delivered_however_it_was_changed() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("db/1.sql", "one")]).await;
    w.configure(json!({"guardrails": [{"paths": ["db/"], "verdict": "deny"}]})).await;
    let nodes = || json!([step("a", json!({"paths": ["db/"]}))]);
    script.set("a", [write("./db/2.sql", "two"), write("code", "x")]);
    assert_eq!(repo.files(&branch_of(&w.carry_out(&repo, nodes()).await)), ["code", "db/1.sql"]);
    assert_has(w.told()[0].as_ref().unwrap_err(), "a guardrail denies changes to");

    for command in
        ["rm db/1.sql", "chmod +x db/1.sql", "mv db other", "ln -s db link; echo > link/1.sql"]
    {
        script.set("a", [sh(command)]);
        let plan = w.carry_out(&repo, nodes()).await;
        assert_has(text(&w.run_of(&id(&plan), "a").await["error"]), "db/1.sql: a guardrail denies");
    }
    assert_eq!((w.pending().await, repo.refs().len()), (Vec::new(), 2));
}

#[tokio::test]
async fn a_rule_that_is_added_after_a_step_still_holds_at_its_delivery() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [write("key.pem", "x")]);
    let plan = w
        .start_nodes(&w.space("plan", &[&repo]).await, json!([step("a", json!({"review": true}))]))
        .await;
    let review = w.next_request().await;
    let rule = async |verdict| {
        w.configure(json!({"guardrails": [{"paths": ["*.pem"], "verdict": verdict}]})).await
    };
    rule("deny").await;
    w.approve(&review).await;
    for verdict in ["deny", "ask", "ask"] {
        let merge = w.settled(&plan).await["merge"].take();
        assert_eq!(merge["outcome"], "withheld");
        assert_eq!(
            w.list("plan.diff", json!({"plan_id": plan})).await[0]["files"][0]["path"],
            "key.pem"
        );
        rule(verdict).await;
        let pass = |run: &Value| json!({"plan_id": plan, "pass_findings": true, "run_id": run});
        w.expect(409, "ticket.skip", pass(&review["run_id"])).await;
        w.ok("ticket.skip", pass(&merge["run_id"])).await;
    }
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["key.pem"]);

    for wrong in [
        json!({"paths": ["a"], "tool": "bash"}),
        json!({"paths": ["../a"]}),
        json!({"paths": ["db\\a"]}),
    ] {
        let mut rule = wrong;
        rule["verdict"] = json!("deny");
        let refusal = w.expect(422, "workspace.configure", json!({"guardrails": [rule]})).await;
        assert_has(text(&refusal["detail"]), "guardrails[0].paths");
    }
}

#[tokio::test]
async fn a_plan_that_names_ci_does_not_vouch_for_a_change_that_was_refused_before_it() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    script.set("Edit", [edit_workflow("refused")]);
    let turn = w.send(&space, "Edit").await;
    w.decide(&w.next_request().await, "reject").await;
    w.ended(&turn).await;

    script.set("a", [write(".github/workflows/new.yml", "")]);
    let mut nodes = vec![step("a", json!({"paths": [".github/workflows/"]}))];
    let plan = w.settled(&w.start_nodes(&space, json!(nodes)).await).await;
    assert_has(text(&plan["reason"]), &format!("{WORKFLOW}: CI configuration"));

    // To take a guarded change back is no change.
    w.configure(json!({"guardrails": [{"paths": ["ci.yml"], "verdict": "deny"}]})).await;
    script.set("undo", [sh(&format!("rm {WORKFLOW}"))]);
    nodes.push(step("undo", json!({})));
    w.amend_and_approve(&id(&plan), json!(nodes)).await;
    let files = repo.files(&branch_of(&w.settled(&id(&plan)).await));
    assert_eq!(files, [".github/workflows/new.yml", "code"]);
}

#[tokio::test]
async fn a_pass_holds_only_for_the_repository_that_was_shown() {
    let (w, script) = scripted(&[]).await;
    let repos = [&w.repo("api", &[]).await, &w.repo("web", &[]).await];
    let edit =
        |repo| Answer::new().call("bash", json!({"repo": repo, "command": "echo x > deploy.sh"}));
    script.set("a", [edit("api"), edit("web")]);
    let plan = w
        .start_nodes(&w.space("plan", &repos).await, json!([step("a", json!({"review": true}))]))
        .await;
    let review = w.next_request().await;
    w.configure(json!({"guardrails": [{"paths": ["deploy.sh"], "verdict": "ask"}]})).await;
    w.approve(&review).await;
    for name in ["`api`", "`web`"] {
        assert_has(text(&w.settled(&plan).await["reason"]), name);
        w.ok("ticket.skip", json!({"plan_id": plan, "pass_findings": true})).await;
    }
    assert_eq!(w.settled(&plan).await["status"], "completed");
}
