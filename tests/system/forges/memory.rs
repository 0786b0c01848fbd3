//! What pull requests and their reviews mean for memory.

use super::{people::number_of, *};

#[tokio::test]
async fn a_fact_is_unmerged_until_its_pull_request_merges_and_stale_if_that_is_closed() {
    let team = Team::on("gitea").await;
    let mut work = Vec::new();
    for key in ["merged", "closed"] {
        let fact = json!({"domain": "code", "topic": key, "content": format!("It is in {key}"), "sources": [key]});
        team.script.set(key, [write(key, key), Answer::new().call("propose_fact", fact)]);
        let plan = id(&team.w.carry_out(&team.repo, graph(key)).await);
        work.push((plan, id(&team.w.facts().await[0])));
    }
    let marks = async |fact: &str| {
        let fact = team.w.fact(fact).await;
        (fact["unmerged"] == true, fact["sources"][0]["stale"].as_str().map(str::to_owned))
    };
    let [(merged_plan, merged), (closed_plan, closed)] = &work[..] else { unreachable!() };
    let branch = team.branch_with(merged_plan, "pull_request").await;
    assert_eq!([marks(merged).await, marks(closed).await], [(true, None), (true, None)]);

    team.report_ci(&branch, "success", "").await;
    team.becomes(merged_plan, "open").await;
    team.end(number_of(&branch), "merged").await;
    eventually("the merge", async || marks(merged).await == (false, None)).await;
    assert_eq!(marks(closed).await, (true, None));
    team.end(number_of(&team.branch_with(closed_plan, "pull_request").await), "closed").await;
    eventually("the close", async || marks(closed).await.1.as_deref() == Some("abandoned")).await;
}

#[tokio::test]
async fn a_review_can_lead_to_a_policy_with_its_thread_as_the_source() {
    let team = Team::on("gitea").await;
    team.w.grant("general", "*", "write").await;
    team.script.set("a", [write("a.sql", "drop\n")]);
    let plan = id(&team.w.carry_out(&team.repo, graph("a")).await);
    let branch = team.branch_with(&plan, "pull_request").await;
    let policy = json!({"domain": "db", "rule": "No drops", "paths": ["*.sql"], "check": "! grep drop *.sql", "thread": 1});
    let propose = Answer::new().call("propose_policy", policy);
    team.script.set("We never drop", [write("a.sql", "keep\n"), propose]);
    team.review(&branch, "amina", "", &[("a.sql", 1, "We never drop")]).await;
    team.pushed_after(&plan, &branch).await;
    let policy = team.w.policies().await.remove(0);
    assert_has(text(&policy["source_url"]), "/bot/app/pulls/1");
    assert_eq!(policy["check_active"], false);
    assert_eq!(team.w.pending().await[0]["source_url"], policy["source_url"]);
}
