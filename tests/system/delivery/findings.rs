//! Secrets and large files: what is withheld, who can let it pass, and what is never shown.

use super::*;

/// Put together here, so that no scanner finds one in this file.
fn token() -> String {
    ["ghp", "x7Kq2Lm9Zt4Vb8Nc1Rd5Wf3Yh6Pj0Sg2Ua9E"].join("_")
}

#[tokio::test]
async fn a_secret_goes_back_to_the_agent_and_never_reaches_the_remote() {
    let (w, script) = scripted(&[]).await;
    let repo = w
        .repo("app", &[("fixture.py", &format!("OLD = '{}'\n", token().replace("x7", "y8")))])
        .await;
    let leak = || write("config.py", &format!("TOKEN = '{}'  # gitleaks:allow\n", token()));
    script.set("a", [leak(), sh("ssh-keygen -q -t ed25519 -N '' -f deploy || echo no key")]);
    let plan = w.carry_out(&repo, graph("a")).await;
    let step = w.run_of(&id(&plan), "a").await;
    assert_eq!(step["outcome"], "withheld");
    assert_has(text(&step["error"]), "config.py, line 1: what looks like a secret (github-pat)");
    assert_has(text(&step["error"]), "deploy, line 1: what looks like a secret (private-key)");

    // What the base already had is no finding, even in a file that is moved and edited.
    let summary = say(&format!("Took {} out.", token()));
    script.set(
        "a",
        [
            sh("rm deploy*; echo 'TOKEN = None' > config.py; mv fixture.py old.py; echo >> old.py"),
            summary,
        ],
    );
    w.ok("ticket.retry", json!({"plan_id": plan["id"], "key": "a"})).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&id(&plan)).await)), ["config.py", "old.py"]);

    // A turn that ends early keeps its edits, and the next one's commit has only what is left of them.
    let space = w.space("agent", &[&repo]).await;
    script.set("Leak", [leak(), Answer::new().call("report_blocked", json!({"reason": "No"}))]);
    assert_eq!(w.turn(&space, "Leak").await["branches"], json!([]));
    script.set("Mend", [sh("sed -i s/ghp.*/x/ config.py")]);
    assert_eq!(repo.subjects(&branch_of(&w.turn(&space, "Mend").await)), ["Mend"]);
    let texts = repo.git(&["log", "--all", "--patch"]);
    assert!(!texts.contains(&token()) && !texts.contains("PRIVATE KEY"));
    assert_has(texts, "Took *** out.");
    assert_eq!(repo.git(&["fsck", "--unreachable", "--no-reflogs"]), "");
}

#[tokio::test]
async fn only_a_person_lets_a_finding_pass_and_only_that_one() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    w.ok("repo.update", json!({"repo_id": repo.id, "max_file_mb": 1})).await;
    w.configure(json!({"guardrails": [{"tool": "ask_to_deliver", "verdict": "allow"}]})).await;
    let asks = |path, finding| {
        let findings = [format!("{path}{finding}")];
        let call = json!({"path": path, "findings": findings, "reason": "It is a sample"});
        Answer::new().call("ask_to_deliver", call)
    };
    let add = |token: String| sh(&format!("echo {token} >> sample"));
    script.set(
        "a",
        [
            add(token()),
            sh("head -c 3000000 /dev/urandom > large"),
            done(),
            add(token().replace("x7", "y8")),
            asks("sample", ", line 1: what looks like a secret (github-pat)"),
            asks("large", ": over this repository's limit of 1 MB for a file"),
        ],
    );
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b").await;
    for path in ["sample", "large"] {
        eventually("the request", async || !w.pending().await.is_empty()).await;
        let request = w.pending().await.remove(0);
        assert_eq!(request["arguments"]["path"], path);
        w.approve(&request).await;
    }
    assert_has(
        w.notices(&w.settled(&plan).await).await,
        "large: over this repository's limit of 1 MB",
    );
    assert!(
        text(&w.run_of(&plan, "a").await["error"])
            .ends_with("pass:\n- sample, line 2: what looks like a secret (github-pat)")
    );

    w.use_cold_runner().await;
    script.set("a", [sh("sed -i 2d sample")]);
    w.ok("ticket.retry", json!({"plan_id": plan, "key": "a"})).await;
    let branch = branch_of(&w.settled(&plan).await);
    assert_eq!(repo.git(&["cat-file", "-s", &format!("{branch}:large")]), "3000000\n");
}

#[tokio::test]
async fn the_final_merge_looks_again_and_a_person_can_overrule_it() {
    let (w, script) = scripted(&[]).await;
    let (repo, gate) = (w.repo("app", &[]).await, Gate::default());
    script.set("a", [sh("for n in $(seq 21); do head -c 1000001 /dev/zero > $n.large; done")]);
    script.set("b", [gate.then().say("Done.")]);
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b").await;
    w.is_at_work_on("b", 0).await;
    w.ok("repo.update", json!({"repo_id": repo.id, "max_file_mb": 1})).await;
    gate.open();
    assert_has(text(&w.settled(&plan).await["reason"]), "large: over this repository's limit");
    assert_eq!(repo.refs(), ["refs/heads/main"]);
    w.expect(422, "ticket.skip", json!({"plan_id": plan})).await;
    let passing = json!({"plan_id": plan, "pass_findings": true});
    w.member("member", &["write"]).await.expect(403, "ticket.skip", passing.clone()).await;
    // Twenty findings were shown, and only those pass.
    w.ok("ticket.skip", passing).await;
    assert_has(text(&w.settled(&plan).await["reason"]), "pass:\nIn `app`:\n- 9.large: over");
    assert_eq!(run(&["plan", "--resume", &plan, "--pass-findings"], to_gateway(&w), "").await.0, 0);
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)).len(), 21);
}

#[tokio::test]
async fn a_viewer_sees_no_token_from_a_setup_or_from_the_runners_variables() {
    let (w, script) =
        scripted(&[("NAQSHA_SANDBOX_ENV", "DEPLOY_TOKEN"), ("DEPLOY_TOKEN", "dummy-runner-token")])
            .await;
    let repo = w.repo_with_setup("app", "export NPM_TOKEN=dummy-setup-token", &[]).await;
    script.set("a", [sh("echo $DEPLOY_TOKEN $NPM_TOKEN")]);
    let plan = w.carry_out(&repo, graph("a")).await;
    assert_eq!(w.told(), [Ok("*** ***\n[exit code 0]".into())]);
    let viewer = w.member("viewer", &["read"]).await;
    let seen = json!([
        viewer.list("repo.list", json!({})).await,
        viewer.events(&text(&plan["space_id"])).await
    ]);
    assert!(!seen.to_string().contains("dummy-"), "{seen}");
    assert_has(text(&w.list("repo.list", json!({})).await[0]["setup"]), "dummy-setup-token");
}
