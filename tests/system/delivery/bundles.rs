//! The commits that the planner keeps: who may store them, how many, and for how long.

use naqsha_protocol::{
    id::BundleId,
    internal::code::{Chunk, Lease, ReadChunk, StoreChunk},
    problem::Code,
};

use super::*;

/// How many bundles are stored that are checkpoints, and how many others.
async fn stored(w: &World) -> (i64, i64) {
    let sql =
        "SELECT count(*) FILTER (WHERE is_checkpoint), count(*) FILTER (WHERE NOT is_checkpoint)
        FROM planner.bundle_chunks WHERE position = 0";
    sqlx::query_as(sql).fetch_one(&mut w.database().await).await.unwrap()
}

#[tokio::test]
async fn checkpoints_give_way_to_one_bundle_and_after_a_week_a_space_keeps_only_its_head() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    script.set("a", [write("one", ""), write("two", "")]);
    let branch = branch_of(&w.settled(&w.start(&space, "a").await).await);
    script.set("More", [write("three", "")]);
    w.turn(&space, "More").await;
    eventually("the checkpoints to go", async || stored(&w).await == (0, 3)).await;

    let mut plans = Vec::new();
    for key in ["failed", "cancelled"] {
        script.set(
            key,
            [write(key, ""), Answer::new().call("report_blocked", json!({"reason": "No"}))],
        );
        plans.push(id(&w.carry_out(&repo, graph(key)).await));
    }
    w.ok("plan.cancel", json!({"plan_id": plans[1]})).await;
    w.sql("UPDATE planner.revisions SET changed_at = changed_at - interval '8 days'; UPDATE planner.runs SET ended_at = ended_at - interval '8 days'").await;
    w.planner.end_with(nix::sys::signal::Signal::SIGTERM).await;
    w.planner = w.serve(Service::Planner).await;
    eventually("the sweep", async || stored(&w).await == (1, 1)).await;

    repo.git(&["branch", "-D", &branch]);
    repo.prune();
    w.use_cold_runner().await;
    script.set("Last", [write("four", "")]);
    assert_eq!(
        repo.subjects(&branch_of(&w.turn(&space, "Last").await)),
        ["Title of a", "More", "Last"]
    );
    w.ok("ticket.retry", json!({"plan_id": plans[0], "key": "failed"})).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&plans[0]).await)), ["failed"]);
}

#[tokio::test]
async fn edits_past_the_quota_go_back_to_the_agent() {
    let (w, script) = scripted(&[("NAQSHA_BUNDLE_QUOTA_MB", "2")]).await;
    let repo = w.repo("app", &[]).await;
    script.set("a", [sh("touch small; head -c 3000000 /dev/urandom > large"), sh("rm large")]);
    assert_eq!(repo.files(&branch_of(&w.carry_out(&repo, graph("a")).await)), ["small"]);
    assert_has(
        w.told()[0].as_ref().unwrap_err(),
        "of the 2 MB of unfinished work that NAQSHA_BUNDLE_QUOTA_MB allows",
    );
}

#[tokio::test]
async fn only_the_attempt_that_holds_a_run_stores_or_reads_and_only_in_its_space() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let (bus, repo_id, mut leases) =
        (w.bus(Service::Runner).await, repo.id.parse().unwrap(), Vec::new());
    for message in ["One", "Two"] {
        script.set(message, [Gate::default().then()]);
        let run_id = w.send(&w.space("agent", &[&repo]).await, message).await.parse().unwrap();
        w.model.asked(|request| request.prompt() == message).await;
        let claim =
            sqlx::query_scalar("SELECT claim_id FROM planner.runs WHERE id = $1").bind(run_id);
        let claim_id = claim.fetch_one(&mut w.database().await).await.unwrap();
        leases.push(Lease {
            workspace_id: w.workspace.parse().unwrap(),
            run_id,
            attempt: 1,
            claim_id,
        });
    }
    let store = async |lease, count| {
        let chunk = Chunk {
            bundle_id: BundleId::generate(),
            position: 0,
            count,
            prerequisites: Vec::new(),
            bytes: vec![1],
        };
        bus.call(&StoreChunk { lease, repo_id, commit: "c".into(), is_checkpoint: true, chunk })
            .await
            .map_err(|problem| problem.code)
    };
    let read = async |lease| {
        let chunk = bus
            .call(&ReadChunk { lease, repo_id, commit: "c".into(), bundle_id: None, position: 0 })
            .await;
        chunk.map(|chunk| chunk.is_some()).map_err(|problem| problem.code)
    };
    assert_eq!((store(leases[0], 2).await, read(leases[0]).await), (Ok(Ok(())), Ok(false)));
    assert_eq!(
        (store(leases[0], 1).await, read(leases[0]).await, read(leases[1]).await),
        (Ok(Ok(())), Ok(true), Ok(false))
    );
    w.ok("run.stop", json!({"run_id": leases[0].run_id})).await;
    w.ended(&leases[0].run_id.to_string()).await;
    for lease in [leases[0], Lease { claim_id: leases[0].claim_id, ..leases[1] }] {
        assert_eq!(
            (store(lease, 1).await, read(lease).await),
            (Err(Code::LeaseLost), Err(Code::LeaseLost))
        );
    }
}
