//! Warnings before an approval, repairs after a conflict, and what an edit changed.

use crate::world::*;

/// Each step writes its key to `line`. A repair joins the two sides.
fn quarrelling(request: &Request) -> Answer {
    match (request.step(), request.results().len()) {
        (Some("join"), 0) => Answer::new().call("bash", json!({"command": "cp line seen"})),
        (Some(key), 0) => write("line", &format!("{key}\n")),
        (None, 0) => Answer::new().call("bash", json!({"command": "sed -i '/^[<=>]/d' line"})),
        _ => done(),
    }
}

#[tokio::test]
async fn a_repair_resolves_a_conflict_at_a_join_or_in_the_final_merge() {
    let w = World::new(Protocol::OpenAi, quarrelling).await;
    let repo = w.repo("app", &[("line", "base\n")]).await;
    for (edges, key, file) in
        [("a>join b>join", json!("join"), "seen"), ("a b", Value::Null, "line")]
    {
        let space = w.space("plan", &[&repo]).await;
        let plan = w.start(&space, edges).await;
        assert_eq!(w.settled(&plan).await["status"], "completed");
        let branch = format!("naqsha/{plan}");
        assert_eq!(repo.show(&branch, file), "a\nb\n");
        assert_eq!(of_type(&w.events(&space).await, "repair_asked", "key"), [key]);
        assert!(!repo.git(&["log", "-p", "-m", &branch]).contains("<<<<<<<"));
    }
    assert_has(
        w.model.asked(|request| request.step().is_none()).await.system,
        "Merge conflict in line",
    );
}

#[tokio::test]
async fn a_repair_is_bounded() {
    let w = World::new(Protocol::OpenAi, move |request| {
        match (request.step(), request.results().len()) {
            (Some(key), 0) => write("line", key),
            (Some(_), _) => done(),
            (None, calls) => Answer::new().call("grep", json!({"pattern": calls.to_string()})),
        }
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>c b>c").await;
    w.settled(&plan).await;
    assert_has(text(&w.run_of(&plan, "c").await["error"]), "within its 30 model calls");
}

#[tokio::test]
async fn a_person_is_warned_of_shared_paths_and_of_a_base_that_has_moved() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let repo = w.repo("app", &[]).await;
    let mut nodes = graph("a>b>c d e f");
    let paths = [
        json!(["src/a.rs"]),
        json!([]),
        json!(["src/a.rs", "docs/x.md"]),
        json!(["./src/"]),
        json!(["docs/*.md"]),
        json!(["srcs", "doc"]),
    ];
    paths.into_iter().enumerate().for_each(|(n, paths)| nodes[n]["paths"] = paths);
    let calls = json!([["submit_plan", {"goal": "Goal", "nodes": nodes}]]);
    let plan = text(&w.turn(&w.space("plan", &[&repo]).await, &calls.to_string()).await["plan_id"]);
    let warnings = w.plan(&plan).await["warnings"].take();
    let pairs = Vec::from_iter(warnings.as_array().unwrap().iter().map(|it| it["keys"].clone()));
    assert_eq!(json!(pairs), json!([["a", "d"], ["c", "d"], ["c", "e"]]));

    repo.commit(&[("later", "")]);
    eventually("the warning", async || w.plan(&plan).await["warnings"][3]["code"] == "base_moved")
        .await;
    let (code, shown, _) = run(&["plan", "--resume", &plan], to_gateway(&w), "").await;
    assert_eq!(code, 3);
    for part in [
        "Warning: `a` and `d` may run at the same time",
        "cost unknown",
        "Longest chain: a → b → c",
    ] {
        assert_has(&shown, part);
    }
}

#[tokio::test]
async fn revisions_are_compared_node_by_node() {
    let w = World::plain().await;
    let plan = w.submit(&w.space("plan", &[]).await, graph("a>c b>c gone")).await;
    let mut nodes = graph("b>c a>c new>a");
    nodes[0]["check"] = json!("true");
    w.ok("plan.revise", json!({"plan_id": plan, "revision": 1, "nodes": nodes})).await;
    let compared = w.ok("plan.compare", json!({"plan_id": plan, "from": 1, "to": 2})).await;
    let line = |node: &Value| {
        format!("{}:{}{}", text(&node["key"]), text(&node["change"]), node["fields"])
    };
    let lines = Vec::from_iter(compared["nodes"].as_array().unwrap().iter().map(line)).join(" ");
    assert_eq!(
        lines,
        r#"b:changed["check"] c:unchanged[] a:changed["dependsOn"] new:added[] gone:removed[]"#
    );
    assert_eq!(compared["goal_changed"], false);
    w.expect(404, "plan.compare", json!({"plan_id": plan, "from": 1, "to": 3})).await;
}
