//! Changing a plan that has been approved.

use super::*;

#[tokio::test]
async fn a_mistyped_check_is_mended_with_no_model_call_and_no_work_is_lost() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [write("a.txt", "a")]);
    script.set(
        "b",
        [
            write("b.txt", "b"),
            say("Wrote b."),
            Answer::new().call("report_blocked", json!({"reason": "The check is wrong"})),
        ],
    );
    let nodes = |check| {
        json!([step("a", json!({})), step("b", json!({"dependsOn": ["a"], "check": check}))])
    };
    let plan = id(&w.carry_out(&repo, nodes("tesst -f b.txt")).await);
    let (calls, first_run) = (w.model.requests().len(), w.run_of(&plan, "a").await);

    let (_, amended) = w.amend(&plan, nodes("test -f c.txt")).await;
    assert_eq!((&amended["revision"], &amended["status"]), (&json!(1), &json!("failed")));
    assert_eq!(node(&amended, "b")["check"], "tesst -f b.txt");
    let diff = w.ok("plan.compare", json!({"plan_id": plan, "from": 1, "to": 2})).await;
    assert_eq!(diff["nodes"][1], json!({"key": "b", "change": "changed", "fields": ["check"]}));
    let request = w.next_request().await;
    assert_eq!((&request["revision"], &request["is_amendment"]), (&json!(2), &json!(true)));
    w.approve(&request).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:failed");

    w.use_cold_runner().await;
    assert_eq!(w.amend_and_approve(&plan, nodes("test -f b.txt")).await, "b:rechecks");
    let branch = branch_of(&w.settled(&plan).await);
    assert_eq!(repo.files(&branch), ["a.txt", "b.txt"]);
    assert_has(repo.git(&["log", "-1", "--format=%b", &branch]), "Wrote b.");
    assert_eq!((w.model.requests().len(), w.run_of(&plan, "a").await), (calls, first_run));
    let first = w.ok("plan.get", json!({"plan_id": plan, "revision": 1})).await;
    assert_eq!(node(&first, "b")["check"], "tesst -f b.txt");
}

#[tokio::test]
async fn a_failed_step_keeps_its_edits_on_top_of_a_new_dependency() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("both.txt", "old\n")]).await;
    let gives_up = Answer::new().call("report_blocked", json!({"reason": "It needs a library"}));
    script.set("b", [sh("echo b > b.txt; echo from-b > both.txt"), gives_up]);
    let plan = id(&w.carry_out(&repo, graph("b>c")).await);

    w.use_cold_runner().await;
    script.set("lib", [sh("echo lib > lib.txt; echo from-lib > both.txt")]);
    script.set("b", [done(), sh("grep -h from- both.txt > joined; mv joined both.txt")]);
    let b = step("b", json!({"dependsOn": ["lib"], "check": "test -f lib.txt -a -f b.txt"}));
    assert_eq!(
        w.amend_and_approve(&plan, json!([b, step("lib", json!({}))])).await,
        "b:restarts lib:runs c:removed"
    );
    let plan = w.settled(&plan).await;
    assert_eq!(
        (states(&plan), &plan["progress"]),
        ("b:done lib:done".to_owned(), &json!({"settled": 2, "total": 2}))
    );
    assert_eq!(repo.show(&branch_of(&plan), "both.txt").trim(), "from-lib\nfrom-b");
    assert_eq!(repo.subjects(&branch_of(&plan)), ["Do lib", "Do b"]);
    assert!(w.model.for_step("c").is_empty());
}

#[tokio::test]
async fn running_steps_are_restarted_rechecked_or_removed_and_the_others_run_on() {
    let (w, script) = scripted(&[("NAQSHA_RUNNER_SLOTS", "4")]).await;
    let (repo, gate) = (w.repo("app", &[]).await, Gate::default());
    let keys = ["same", "changed", "rechecked", "removed"];
    keys.iter().for_each(|key| script.set(key, [write(key, key), gate.then().say("Done.")]));
    let mut nodes = keys.map(|key| step(key, json!({})));
    nodes[2]["check"] = json!("echo old-check; false");
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, json!(nodes)).await;
    for key in keys {
        w.is_at_work_on(key, 1).await;
    }
    (nodes[1]["description"], nodes[2]["check"]) =
        (json!("Something else"), json!("test -f rechecked"));
    let effects = w.amend_and_approve(&plan, json!(nodes[..3])).await;
    assert_eq!(effects, "changed:restarts rechecked:rechecks removed:removed");
    w.model.asked(|request| times_told(request, "Something else") == 1).await;
    gate.open();

    let plan = w.settled(&plan).await;
    assert_eq!(repo.files(&branch_of(&plan)), ["changed", "rechecked", "same"]);
    assert_eq!(["same", "rechecked"].map(|key| w.model.for_step(key).len()), [2, 2]);
    let results = of_type(&w.events(&text(&plan["space_id"])).await, "tool_result", "output");
    assert!(results.iter().all(|output| !text(output).starts_with("old-check")));
}

#[tokio::test]
async fn an_amendment_that_is_wrong_stale_or_late_changes_nothing() {
    let (w, script) = scripted(&[]).await;
    let (repo, gates) = (w.repo("app", &[]).await, [Gate::default(), Gate::default()]);
    script.set("b", [gates[0].then().say("Done.")]);
    script.set("c", [gates[1].then().say("Done.")]);
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b>c").await;
    w.model.asked_for("b").await;
    let with = |at: usize, field: &str, value: Value| {
        let mut nodes = graph("a>b>c");
        nodes[at][field] = value;
        nodes
    };
    let before = w.plan(&plan).await;
    for (nodes, code) in [
        (with(0, "title", json!("Other")), "step_is_done"),
        (graph("b>c"), "step_is_done"),
        (with(1, "dependsOn", json!(["c"])), "cycle"),
        (with(2, "depends_on", json!([])), "unknown_field"),
    ] {
        let (status, refusal) = w.amend(&plan, nodes).await;
        assert_eq!((status, &refusal["violations"][0]["code"]), (422, &json!(code)), "{refusal}");
    }
    assert_has(text(&w.amend(&plan, graph("a>b>c")).await.1["detail"]), "the same as");
    let stale = json!({"plan_id": plan, "revision": 7, "nodes": graph("a>b>c>d")});
    assert_eq!(w.expect(409, "plan.amend", stale).await["code"], "stale_revision");
    assert_eq!((w.plan(&plan).await, w.pending().await), (before, Vec::new()));

    // A later amendment takes the place of the one that the approver has read.
    let (_, read) = w.amend(&plan, graph("a>b>c>d")).await;
    let (_, latest) = w.amend(&plan, with(1, "title", json!("Other"))).await;
    assert_eq!(w.approve_amendment(&read).await.1["code"], "stale_revision");
    assert_eq!(w.pending().await.len(), 1);

    gates[0].open();
    w.model.asked_for("c").await;
    assert_eq!(w.plan(&plan).await["amendment"]["violations"][0]["keys"], json!(["b"]));
    let (status, refusal) = w.approve_amendment(&latest).await;
    assert_eq!(status, 409);
    assert_has(text(&refusal["detail"]), "nothing was changed: `b` is done");

    gates[1].open();
    let ended = w.settled(&plan).await;
    assert_eq!(
        (&ended["status"], &ended["revision"], &ended["amendment"]),
        (&json!("completed"), &json!(1), &Value::Null)
    );
    assert_has(
        text(&w.approve_amendment(&latest).await.1["detail"]),
        "the plan was completed without it",
    );
    assert_eq!((w.amend(&plan, graph("a>b>c>d")).await.0, w.pending().await), (409, Vec::new()));
}

#[tokio::test]
async fn an_approval_that_races_a_steps_end_has_the_outcome_that_it_is_told() {
    let (w, script) = scripted(&[]).await;
    for round in 0..12 {
        let gate = Gate::default();
        let (key, other) = (format!("a{round}"), step("hold", json!({"review": true})));
        script.set(&key, [gate.then().say("Done.")]);
        let plan =
            w.start_nodes(&w.space("plan", &[]).await, json!([step(&key, json!({})), other])).await;
        w.model.asked_for(&key).await;
        let (_, amended) =
            w.amend(&plan, json!([step(&key, json!({"description": "Anew"})), other])).await;
        let approval = async {
            tokio::time::sleep(std::time::Duration::from_millis(round * round)).await;
            w.approve_amendment(&amended).await.0
        };
        let (status, ()) = tokio::join!(approval, async {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
            gate.open()
        });
        eventually("the step's end", async || node(&w.plan(&plan).await, &key)["state"] == "done")
            .await;
        let was_redone = times_told(&w.model.for_step(&key).pop().unwrap(), "Anew") == 1;
        let outcome = (status, was_redone, w.plan(&plan).await["revision"].take());
        assert!([(200, true, json!(2)), (409, false, json!(1))].contains(&outcome), "{outcome:?}");
    }
}

#[tokio::test]
async fn an_amendment_needs_a_second_person_and_a_rejected_one_leaves_the_plan_alone() {
    let (w, script) = scripted(&[]).await;
    let other = w.member("member", &["read", "write", "approve"]).await;
    script.set("a", [Answer::new().call("report_blocked", json!({"reason": "No"}))]);
    let plan = id(&w.settled(&w.start(&w.space("plan", &[]).await, "a b").await).await);
    w.configure(json!({"require_second_person": true})).await;

    let (_, first) = other.amend(&plan, graph("a b c")).await;
    let rejected = w.ok("plan.reject", json!({"plan_id": plan, "revision": 2})).await;
    assert_eq!(
        (states(&rejected), &rejected["amendment"]),
        ("a:failed b:done".to_owned(), &Value::Null)
    );
    assert_eq!(w.approve_amendment(&first).await.0, 409);

    let (_, second) = other.amend(&plan, graph("b")).await;
    assert_eq!(second["amendment"]["revised_by"], other.user_id().await);
    assert_eq!(other.approve_amendment(&second).await.0, 403);
    assert_eq!(other.decide(&w.next_request().await, "approve").await.0, 403);
    let (_, applied) = w.approve_amendment(&second).await;
    assert_eq!((&applied["status"], &applied["revision"]), (&json!("completed"), &json!(3)));
}

#[tokio::test]
async fn the_agent_reads_why_its_plan_failed_and_proposes_the_mend() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [write("a.txt", "the edit")]);
    let plan = w.carry_out(&repo, json!([step("a", json!({"check": "tesst -f a.txt"}))])).await;
    let call = |tool, arguments: Value| Answer::new().call(tool, arguments);
    let mend =
        |fields| call("amend_plan", json!({"reason": "A typo", "nodes": [step("a", fields)]}));
    script.set(
        "Why? Mend it",
        [
            call("read_plan", json!({})),
            call("read_plan", json!({"step": "a"})),
            mend(json!({"dependsOn": ["a"]})),
            mend(json!({"check": "test -f a.txt"})),
        ],
    );
    let turn = w.turn(&text(&plan["space_id"]), "Why? Mend it").await;
    assert_eq!((&turn["outcome"], &turn["plan_id"]), (&json!("plan_submitted"), &plan["id"]));
    let told = w.told();
    assert_has(told[0].as_ref().unwrap(), "tesst: command not found");
    assert_has(told[1].as_ref().unwrap(), "+the edit");
    assert_has(told[2].as_ref().unwrap_err(), "self_dependency");
    assert!(
        w.model
            .for_step("a")
            .iter()
            .all(|request| !request.tools.contains(&"amend_plan".to_owned()))
    );

    let amended = w.plan(&id(&plan)).await;
    assert_eq!(
        (&amended["status"], &amended["amendment"]["reason"]),
        (&json!("failed"), &json!("A typo"))
    );
    w.approve_amendment(&amended).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&id(&plan)).await)), ["a.txt"]);
}

#[tokio::test]
async fn a_step_that_is_added_after_a_failed_merge_mends_it() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("b", [write("stray", "x")]);
    script.set("c", [sh("rm stray; touch c")]);
    let mut nodes = vec![step("a", json!({"check": "test ! -e stray"})), step("b", json!({}))];
    let plan = w.carry_out(&repo, json!(nodes)).await;
    assert_eq!(plan["merge"]["outcome"], "check_failed");
    nodes.push(step("c", json!({"dependsOn": ["b"]})));
    w.amend_and_approve(&id(&plan), json!(nodes)).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&id(&plan)).await)), ["c"]);
}

#[tokio::test]
async fn a_failed_merge_from_before_an_amendment_cannot_be_published() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("b", [write("stray", "x")]);
    script.set("d", [Answer::new().call("report_blocked", json!({"reason": "No"}))]);
    let mut nodes = vec![step("a", json!({"check": "test ! -e stray"})), step("b", json!({}))];
    let plan = id(&w.carry_out(&repo, json!(nodes)).await);
    nodes.extend([step("c", json!({})), step("d", json!({}))]);
    w.amend_and_approve(&plan, json!(nodes)).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:done c:done d:failed");
    assert_eq!(w.expect(422, "ticket.skip", json!({"plan_id": plan})).await["field"], "key");
}

#[tokio::test]
async fn only_work_that_was_finished_as_it_stands_and_may_be_delivered_is_rechecked() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let nodes = |check| json!([step("a", json!({"check": check}))]);
    let gives_up = || Answer::new().call("report_blocked", json!({"reason": "No"}));
    for (after_the_check, effect) in [("ls", "a:rechecks"), ("echo half > b", "a:restarts")] {
        script.set("a", [write("a", "a"), done(), sh(after_the_check), gives_up()]);
        let plan = id(&w.carry_out(&repo, nodes("false")).await);
        assert_eq!(w.amend_and_approve(&plan, nodes("true")).await, effect);
        w.settled(&plan).await;
    }

    script.set("a", [write("db/1.sql", "")]);
    let plan = id(&w.carry_out(&repo, nodes("false")).await);
    w.configure(json!({"guardrails": [{"paths": ["db/"], "verdict": "deny"}]})).await;
    assert_eq!(w.amend_and_approve(&plan, nodes("true")).await, "a:rechecks");
    assert_eq!(node(&w.settled(&plan).await, "a")["outcome"], "withheld");
}

#[tokio::test]
async fn a_check_that_hangs_is_replaced_at_once() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [write("a", "a")]);
    let nodes = |check| json!([step("a", json!({"check": check}))]);
    let plan = w
        .start_nodes(&w.space("plan", &[&repo]).await, nodes("echo > ~/checking; sleep 600"))
        .await;
    in_home(w.dir.path(), "checking").await;
    w.amend_and_approve(&plan, nodes("test -f a")).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["a"]);
    assert_eq!(w.model.requests().len(), 2);
}

#[tokio::test]
async fn edits_that_were_carried_over_and_then_undone_stay_undone() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    script.set(
        "b",
        [write("bad", ""), Answer::new().call("report_blocked", json!({"reason": "No"}))],
    );
    let plan = id(&w.carry_out(&repo, graph("b")).await);
    script.set("a", [write("a", "")]);
    script.set("b", [sh("rm bad")]);
    let b = step("b", json!({"dependsOn": ["a"], "review": true}));
    w.amend_and_approve(&plan, json!([step("a", json!({})), b])).await;
    w.reject_because(&w.next_request().await, "Look again").await;
    w.approve(&w.next_request().await).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["a"]);
}

#[tokio::test]
async fn a_restarted_step_keeps_what_its_delegates_have_saved() {
    let (w, script) = scripted(&[("NAQSHA_RUNNER_SLOTS", "4")]).await;
    let (repo, gate) = (w.repo("app", &[]).await, Gate::default());
    let helper = id(&w.ok("agent.create", json!({"name": "Helper"})).await);
    let delegate = |answer: Answer, task| {
        answer.call("delegate_task", json!({"agent_id": helper, "task": task}))
    };
    script
        .set("a", [write("own", ""), ["Quick", "Slow"].into_iter().fold(Answer::new(), delegate)]);
    script.set("Quick", [write("quick", "")]);
    script.set("Slow", [write("slow", ""), gate.then().say("Done.")]);
    let space = w.space("plan", &[&repo]).await;
    let plan = w.start_nodes(&space, json!([step("a", json!({}))])).await;
    w.model
        .asked(|request| request.prompt().ends_with("Slow") && request.results().len() == 1)
        .await;
    eventually("the quick one", async || {
        !of_type(&w.events(&space).await, "run_finished", "run_id").is_empty()
    })
    .await;

    assert_eq!(
        w.amend_and_approve(&plan, json!([step("a", json!({"description": "Another"}))])).await,
        "a:restarts"
    );
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["own", "quick", "slow"]);
}
