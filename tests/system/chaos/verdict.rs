//! What must hold once the faults are over. All of it is read from outside the services.

use std::collections::{BTreeSet, HashMap};

use qdrant_client::qdrant::{QueryPointsBuilder, point_id::PointIdOptions};

use super::{
    client::Client,
    load::{Ledger, marks},
    real_work::Ordered,
};
use crate::world::{rig::Rig, *};

/// Gives the size of what it has checked.
pub async fn check(
    rig: &Rig,
    client: &Client,
    ledger: &Ledger,
    repo: &Repo,
    ordered: &[Ordered],
) -> String {
    for operation in ["workspace.settings", "approval.list", "memory.status"] {
        client.ok(operation, json!({})).await;
    }
    let (api, mut logs) = (client.api(0), HashMap::new());
    for space in api.list("space.list", json!({})).await {
        let log = api.events(&id(&space)).await;
        check_log(&log);
        logs.insert(id(&space), log);
    }
    let (plans, answers, exits) = (take(&ledger.plans), take(&ledger.answers), take(&ledger.exits));
    assert!(!plans.is_empty() && !answers.is_empty() && !exits.is_empty());
    assert_eq!(
        logs.len(),
        plans.len() + answers.len() + exits.len() + ordered.len(),
        "no call has made two spaces"
    );

    let mut steps = 0;
    for plan in &plans {
        let plan = api.plan(plan).await;
        check_plan(&plan, &logs[&text(&plan["space_id"])], repo);
        steps += plan["nodes"].as_array().unwrap().len();
    }
    let approved = plans.len() + ordered.iter().map(|it| it.approvals).sum::<usize>();
    let approvals =
        async || api.list("audit.list", json!({"operation": "plan.approve"})).await.len();
    eventually("an audit entry for each approval", async || approvals().await == approved).await;
    for (run, heard) in &answers {
        let run = api.run(run).await;
        assert_has(text(&run["summary"]), heard);
        assert_eq!(of_type(&logs[&text(&run["space_id"])], "tool_result", "seq").len(), 1, "{run}");
    }
    for (space, allowed) in &exits {
        let modes = of_type(&logs[space], "mode_changed", "mode");
        let requests =
            api.list("approval.list", json!({"space_id": space, "status": "approved"})).await;
        assert_eq!(
            (modes.iter().filter(|mode| **mode == "agent").count(), requests.len()),
            (*allowed, *allowed)
        );
    }
    let facts = check_memory(rig, &api, take(&ledger.facts)).await;
    let requeued: usize = logs.values().map(|log| of_type(log, "run_requeued", "seq").len()).sum();
    assert!(requeued > 0, "no fault has taken a run from its runner");
    let (plans, answers, exits) = (plans.len(), answers.len(), 2 * exits.len());
    format!(
        "{plans} plans of {steps} steps, {answers} questions, {exits} exits, {facts} facts, {requeued} runs taken from their runners"
    )
}

fn take<T: Default>(list: &std::sync::Mutex<T>) -> T {
    std::mem::take(&mut list.lock().unwrap())
}

/// It has no gap, and a run speaks only while an attempt holds it.
fn check_log(log: &[Value]) {
    let mut is_held = HashMap::new();
    for (seq, event) in (1..).zip(log) {
        assert_eq!(event["seq"], seq, "a gap in {log:#?}");
        let Some(run) = event["run_id"].as_str() else { continue };
        let (before, after) = match event["type"].as_str().unwrap() {
            "run_started" => (false, true),
            "run_requeued" | "run_waiting" | "run_finished" => (true, false),
            "agent_message" | "tool_call" => (true, true),
            _ => continue,
        };
        let was_held = is_held.insert(run, after).unwrap_or_default();
        assert_eq!(
            was_held,
            before,
            "a run was {}held at {event}: {}",
            if was_held { "still " } else { "not " },
            json!(log)
        );
    }
}

/// Each step has one result, which is the one that its dependents and the branch have got.
fn check_plan(plan: &Value, log: &[Value], repo: &Repo) {
    let errors = of_type(log, "run_finished", "error");
    assert_eq!(plan["status"], "completed", "{errors:?} in {plan}");
    let only = |kind: &str, run: &Value| {
        let events =
            Vec::from_iter(log.iter().filter(|it| it["type"] == kind && it["run_id"] == *run));
        assert_eq!(events.len(), 1, "{kind} of {run} in {}", json!(log));
        events[0]
    };
    let mut results = HashMap::<String, (String, Option<u64>)>::new();
    for node in plan["nodes"].as_array().unwrap() {
        let (key, run) = (text(&node["key"]), &node["run_id"]);
        let (asked, finished) = (only("step_asked", run), only("run_finished", run));
        let before = Vec::from_iter(
            node["dependsOn"].as_array().into_iter().flatten().map(|key| &results[&text(key)]),
        );
        assert!(
            before.iter().all(|(_, ended)| *ended < asked["seq"].as_u64()),
            "{key} began early: {}",
            json!(log)
        );
        let given = BTreeSet::from_iter(marks(&text(&asked["text"]), ""));
        assert_eq!(given, before.iter().map(|(mark, _)| mark.clone()).collect());

        let said = log.iter().filter(|it| it["type"] == "agent_message" && it["run_id"] == *run);
        let said = Vec::from_iter(said.flat_map(|it| marks(&text(&it["text"]), "")));
        assert_eq!(said.len(), 1, "the results of {key} in {}", json!(log));
        if let Some(branch) = plan["branches"][0]["branch"].as_str() {
            assert!(repo.files(branch).contains(&key), "{key} is lost: {plan} {}", json!(log));
            assert_eq!(repo.show(branch, &key), said[0], "{key} in {}", json!(log));
        }
        results.insert(key, (said[0].clone(), finished["seq"].as_u64()));
    }
    assert_eq!(of_type(log, "step_asked", "key").len(), results.len(), "it ran once");
    assert_eq!(plan["branches"] != json!([]), plan["goal"] == "Work in git");
}

async fn check_memory(rig: &Rig, api: &Api, expected: BTreeSet<String>) -> usize {
    let facts = api.list("memory_fact.list", json!({})).await;
    assert_eq!(
        (facts.len(), &BTreeSet::from_iter(facts.iter().map(|it| text(&it["content"])))),
        (expected.len(), &expected)
    );
    let keys = sqlx::query_scalar("SELECT key FROM memory.facts")
        .fetch_all(&mut rig.database().await)
        .await;
    let keys: BTreeSet<i64> = keys.unwrap().into_iter().collect();
    let all = QueryPointsBuilder::new(rig.collection().await)
        .query(vec![1.0; 384])
        .limit(100_000)
        .build();
    eventually("the index to match Postgres", async || {
        let points =
            rig.qdrant.query(all.clone()).await.map(|reply| reply.result).unwrap_or_default();
        let found = points.into_iter().filter_map(|point| match point.id?.point_id_options? {
            PointIdOptions::Num(key) => Some(key.cast_signed()),
            PointIdOptions::Uuid(_) => None,
        });
        BTreeSet::from_iter(found) == keys
    })
    .await;
    facts.len()
}
