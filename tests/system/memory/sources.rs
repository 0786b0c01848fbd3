//! Facts that cite code, and go stale with it.

use super::*;

fn citing(content: &str, sources: &[&str]) -> Value {
    json!({"domain": "build", "topic": "pool", "content": content, "sources": sources})
}

#[tokio::test]
async fn a_fact_goes_stale_with_its_code_ranks_lower_and_can_be_confirmed() {
    let w = world().await;
    let repo = w.repo("app", &[("src/pool.rs", "8"), ("docs/pool.md", "a"), ("other", "")]).await;
    let space = w.space("agent", &[&repo]).await;
    let calls = json!([
        ["propose_fact", citing("The database pool is described in the manual", &["docs/"])],
        ["propose_fact", citing("The database pool size is 8", &["./src/pool.rs"])],
    ]);
    let results = w.tools(&space, calls).await;
    let [manual, size] = [0, 1].map(|n| id_in(&results[n], "fact_"));
    let pinned = repo.git(&["rev-parse", "main:src/pool.rs"]);
    assert_eq!(
        w.fact(&size).await["sources"],
        json!([{"path": "src/pool.rs", "object": pinned.trim()}])
    );
    assert_eq!(w.recall("database pool", "hybrid").await, [&*size, &manual]);

    repo.commit(&[("src/pool.rs", "32"), ("other", "changed")]);
    // A run does not wait for the next poll.
    w.turn(&space, "What is the database pool size?").await;
    assert_has(format!("{:?}", w.model.last().said), "src/pool.rs has changed since");
    assert_eq!([&w.fact(&size).await["stale"], &w.fact(&manual).await["stale"]], [true, false]);
    for mode in ["keyword", "hybrid"] {
        assert_eq!(w.recall("database pool", mode).await, [&*manual, &size]);
    }
    assert_has(cli(&w, &["stale"]).await, "from src/pool.rs (changed)");

    let update =
        json!({"fact_id": size, "content": "The pool size is 32", "sources": ["src/pool.rs"]});
    assert_eq!(w.ok("memory_fact.update", update).await["stale"], false);
    repo.git(&["rm", "-r", "--quiet", "docs"]);
    repo.commit(&[]);
    eventually("the removal", async || w.fact(&manual).await["sources"][0]["stale"] == "removed")
        .await;
    assert_eq!(w.fact(&size).await["stale"], false);
}

#[tokio::test]
async fn a_bad_source_is_refused_by_name_and_the_fact_can_be_sent_without_it() {
    let w = world().await;
    let repo = w.repo("app", &[("a", "")]).await;
    std::os::unix::fs::symlink("/etc/passwd", repo.path.join("link")).unwrap();
    repo.commit(&[]);
    let bad = ["missing.rs", "../outside", "/etc/passwd", "link", "link/x", ".git/config"];
    let calls = bad.map(|path| json!(["propose_fact", citing("It holds", &["a", path])]));
    let space = w.space("agent", &[&repo]).await;
    for (result, path) in w.tools(&space, json!(calls)).await.iter().zip(bad) {
        assert_has(result.as_ref().unwrap_err(), &format!("`{path}`"));
        let mut new = citing("It holds", &["a", path]);
        new["repo_id"] = json!(repo.id);
        let refusal = w.expect(422, "memory_fact.import", json!({"facts": [new]})).await;
        assert_has(text(&refusal["detail"]), &format!("`{path}`"));
    }
    assert!(w.facts().await.is_empty());
    w.tools(&space, json!([["propose_fact", citing("It holds", &["a"])]])).await;
    assert_eq!(w.facts().await[0]["sources"][0]["path"], "a");
}

#[tokio::test]
async fn without_a_forge_work_is_unmerged_until_the_base_has_it() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("README.md", "")]).await;
    let record = Answer::new().call("propose_fact", citing("Pools are in pool.rs", &["pool.rs"]));
    script.set("a", [write("pool.rs", "8"), record]);
    let plan = w.carry_out(&repo, graph("a")).await;
    let fact = id(&w.facts().await[0]);
    assert_eq!([&w.fact(&fact).await["unmerged"], &w.fact(&fact).await["stale"]], [true, false]);
    repo.git(&["merge", "--quiet", &text(&plan["branches"][0]["branch"])]);
    eventually("the merge", async || w.fact(&fact).await["unmerged"] == false).await;
    assert_eq!(w.fact(&fact).await["stale"], false);
}
