//! `naqsha memory`, and the files that it reads and writes.

use super::*;

async fn memory(w: &World, workspace: &str, args: &[&str], input: &str) -> (i32, String, String) {
    run(&[&["memory"], args, &["--workspace", workspace]].concat(), to_gateway(w), input).await
}

#[tokio::test]
async fn an_export_carries_a_whole_workspace_to_another() {
    let w = world().await;
    let repo = w.repo("app", &[]).await;
    w.grant("general", "*", "write").await;
    // More than one message can carry.
    for batch in 0..3 {
        w.import((0..40).map(|n| fact("bulk", &format!("{batch}.{n} {}", "-".repeat(10_000)))))
            .await;
    }
    let old = w
        .import([json!({"domain": "d", "topic": "t", "content": "پرانا", "repo_id": repo.id})])
        .await
        .remove(0);
    let meeting = |decisions: &[&str]| json!({"meeting_id": "m", "title": "T", "held_at": "2026-01-01T00:00:00Z", "decisions": decisions});
    w.ok("meeting.record", meeting(&["Decided"])).await;
    let space = w.space("agent", &[&repo]).await;
    let calls = json!([
        ["propose_policy", {"domain": "d", "rule": "Old"}],
        ["propose_policy", {"domain": "d", "rule": "New"}],
        ["supersede_fact", {"fact_id": old, "content": "نیا"}],
        ["update_my_notes", {"content": "Mine"}],
    ]);
    let results = w.tools(&space, calls).await;
    w.tools(&space, json!([["supersede_policy", {"policy_id": id_in(&results[0], "pol_"), "superseded_by": id_in(&results[1], "pol_")}]])).await;

    let file = w.dir.path().join("memory.jsonl");
    assert_eq!(memory(&w, &w.workspace, &["export", file.to_str().unwrap()], "").await.0, 0);
    let (original, other) =
        (std::fs::read_to_string(&file).unwrap(), Api::in_new_workspace(&w.url, &w.token).await);
    let (code, _, errors) =
        memory(&w, &other.workspace, &["import", file.to_str().unwrap()], "").await;
    assert_has(errors, "line 121: the repository app was not found");
    assert!(code == 1 && other.facts().await.is_empty());

    other.ok("repo.add", json!({"name": "app", "url": repo.path})).await;
    for _ in 0..2 {
        assert_eq!(
            memory(&w, &other.workspace, &["import", file.to_str().unwrap()], "").await.1,
            "Imported 128 records.\n"
        );
        let copy = memory(&w, &other.workspace, &["export"], "").await.1;
        assert_eq!(copy.replace(&other.agent, &w.agent), original);
    }
    assert_has(memory(&w, &other.workspace, &["search", "نیا"], "").await.1, "d / t\n      نیا\n");
    other.ok("meeting.record", meeting(&[])).await;
    assert!(other.recall("Decided", "keyword").await.is_empty());
    assert_eq!(w.recall("Decided", "keyword").await.len(), 1);
}

#[tokio::test]
async fn a_file_reads_as_people_save_it_and_a_bad_line_is_named() {
    let w = world().await;
    let with_id = |n: u8, by: u8| {
        let [id, by] = [n, by].map(|n| format!("fact_{n:032}"));
        json!({"id": id, "domain": "d", "topic": "t", "content": id, "superseded_by": by})
    };
    for (bad, cause) in [
        ("{\"domain\": ".to_owned(), "line 3: not valid JSON"),
        (fact("d", "").to_string(), "line 3: content: is blank"),
        (json!({"type": "rumour"}).to_string(), "line 3: type: must be fact, policy"),
        (
            json!({"type": "notes", "agent": "Nobody", "content": "x"}).to_string(),
            "line 3: the agent Nobody was not found",
        ),
        (with_id(1, 2).to_string(), "line 3: fact_00000000000000000000000000000002 was not found"),
        (format!("{}\n{}", with_id(1, 2), with_id(2, 1)), "line 3: superseded_by: forms a loop"),
        (format!("{0}\n{0}", with_id(1, 2)), "line 4: id: "),
    ] {
        let (code, _, errors) = memory(
            &w,
            &w.workspace,
            &["import", "-"],
            &format!("{}\n\n{bad}\n", fact("d", "Good")),
        )
        .await;
        assert_has(errors, cause);
        assert!(code == 1 && w.facts().await.is_empty());
    }
    let saved = format!("\u{feff}{}\r\n\r\n  \r\n{}", fact("d", "One"), fact("d", "Two"));
    assert_eq!(
        memory(&w, &w.workspace, &["import", "-", "--json"], &saved).await.1,
        "{\"records\":2}\n"
    );
    let hit =
        memory(&w, &w.workspace, &["search", "two", "--json", "--mode", "keyword"], "").await.1;
    assert_eq!(serde_json::from_str::<Value>(&hit).unwrap()["content"], "Two");
    assert_has(memory(&w, "misspelt", &["export"], "").await.2, "no workspace `misspelt`");
}

#[tokio::test]
async fn an_import_reopens_no_domain_and_nothing_stored_can_break_an_export() {
    let w = world().await;
    w.grant("sre", "secrets", "none").await;
    let grant = json!({"type": "grant", "role": "sre", "domain": "secrets", "permission": "write"});
    let policies = ["a", "b"].map(|rule| json!({"type": "policy", "domain": "d", "rule": rule}));
    let file = format!("{grant}\r{}\r{}", policies[0], policies[1]);
    assert_eq!(memory(&w, &w.workspace, &["import", "-"], &file).await.0, 0);
    assert_eq!(w.list("memory_access_grant.list", json!({})).await[0]["permission"], "none");

    let second = id(&w.list("memory_policy.list", json!({})).await[1]);
    w.expect(409, "memory_policy.update", json!({"policy_id": second, "rule": "a"})).await;
    // This letter is twice as long once it is normalised.
    for (field, value) in
        [("topic", "\u{9df}".repeat(85)), ("observed_at", "0000-01-01T00:00:00Z".into())]
    {
        let mut odd = fact("d", "x");
        odd[field] = value.into();
        assert_eq!(
            w.expect(422, "memory_fact.import", json!({"facts": [odd]})).await["field"],
            field
        );
    }
}
