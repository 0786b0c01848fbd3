//! The model and the index, when they come late, change, fail or are lost.

use axum::{body::Body, extract::Path, http::StatusCode, response::IntoResponse, routing::get};
use futures::StreamExt;

use super::*;
use crate::world::rig::*;

const FACTS: [&str; 3] = [
    "Customers are charged monthly",
    "Snapshots of Postgres are taken nightly",
    "The office cat is called Biscuit",
];
const BY_MEANING: [&str; 3] = ["when do we bill people", "database backups", "name of our pet"];

async fn all_are_found(w: &Rig, ids: &[String]) {
    w.caught_up().await;
    for (query, id) in BY_MEANING.iter().zip(ids) {
        assert_eq!(w.recall(query, "semantic").await.first(), Some(id), "{query}");
    }
}

#[tokio::test]
async fn the_model_installs_in_the_background_and_earlier_facts_are_embedded_afterwards() {
    let (mut w, files, reachable, second_half) =
        (Rig::new().await, installed(ENGLISH).await, Gate::default(), Gate::default());
    let gates = (reachable.clone(), second_half.clone());
    let serve = move |Path(file): Path<String>| async move {
        let Some(mut head) = std::fs::read(files.join(&file)).ok().filter(|_| gates.0.is_open())
        else {
            return StatusCode::NOT_FOUND.into_response();
        };
        let (length, tail) = (head.len(), head.split_off(head.len() / 2));
        let rest = futures::stream::once(async move {
            if file.ends_with("safetensors") {
                gates.1.opened().await;
            }
            tail
        });
        let body = futures::stream::iter([head]).chain(rest).map(Ok::<_, std::io::Error>);
        ([("content-length", length.to_string())], Body::from_stream(body)).into_response()
    };
    let hub = w
        .serve_http(
            axum::Router::new().route(&format!("/{ENGLISH}/resolve/main/{{*file}}"), get(serve)),
        )
        .await;
    // With no model named, it is the default one.
    w.restart(&[("HF_ENDPOINT", &hub), ("NAQSHA_EMBEDDING_MODEL", "")]).await;
    eventually("the failure", async || w.status().await["state"] == "failed").await;
    assert_has(text(&w.status().await["error"]), "404");

    reachable.open();
    eventually("half of the download", async || w.status().await["progress"] == 0.5).await;
    let ids = w.learn(&FACTS).await;
    let (status, meanwhile) =
        (w.status().await, w.ok("memory.recall", json!({"query": "Postgres"})).await);
    assert_eq!(
        (&status["state"], &status["pending"], id(&meanwhile["items"][0])),
        (&json!("installing"), &json!(3), ids[1].clone())
    );
    assert_has(text(&meanwhile["notice"]), "being installed");
    second_half.open();
    all_are_found(&w, &ids).await;
}

#[tokio::test]
async fn a_fact_that_the_embedder_fails_on_holds_up_no_other() {
    let (w, endpoint) = Rig::with_endpoint().await;
    endpoint.lock().unwrap().fails_on = Some("Snapshots");
    let ids = w.learn(&FACTS).await;
    assert_eq!(w.recall("customers snapshots cat", "keyword").await.len(), 3);
    eventually("the other two", async || w.status().await["pending"] == 1).await;
    assert_eq!(w.recall(BY_MEANING[2], "semantic").await[0], ids[2]);

    endpoint.lock().unwrap().fails_on = None;
    all_are_found(&w, &ids).await;
    w.ok(
        "memory_fact.update",
        json!({"fact_id": ids[2], "content": "Visitors park behind the building. ".repeat(200)}),
    )
    .await;
    w.caught_up().await;
    assert_eq!(w.recall("where do I leave my car", "semantic").await[0], ids[2]);
}

#[tokio::test]
async fn a_change_of_model_is_noticed_whatever_its_width_and_name() {
    let (mut w, endpoint) = Rig::with_endpoint().await;
    let ids = w.learn(&FACTS).await;
    all_are_found(&w, &ids).await;
    let narrower: fn(&mut Vec<f32>) = |vector| vector.truncate(320);
    let as_narrow: fn(&mut Vec<f32>) = |vector| drop(vector.drain(..64));
    for (change, is_new) in [(narrower, true), (as_narrow, true), (as_narrow, false)] {
        let old = w.collection().await;
        endpoint.lock().unwrap().change = Some(change);
        w.restart(&[]).await;
        all_are_found(&w, &ids).await;
        assert_eq!((w.collection().await != old, w.points(&old).await.is_none()), (is_new, is_new));
    }
}

#[tokio::test]
async fn a_lost_index_is_built_again_from_postgres_without_embedding_anything() {
    let (mut w, endpoint) = Rig::with_endpoint().await;
    let ids = w.learn(&FACTS).await;
    all_are_found(&w, &ids).await;
    let collection = w.collection().await;

    w.qdrant.delete_collection(&collection).await.unwrap();
    let meanwhile = w.ok("memory.recall", json!({"query": "Postgres"})).await;
    assert_eq!(id(&meanwhile["items"][0]), ids[1]);
    eventually("the rebuild", async || w.points(&collection).await == Some(3)).await;
    all_are_found(&w, &ids).await;

    // One that has lost only some of its points, as after a restore from an old backup.
    let first =
        qdrant_client::qdrant::DeletePointsBuilder::new(&collection).points(vec![1_u64]).wait(true);
    w.qdrant.delete_points(first).await.unwrap();
    w.restart(&[]).await;
    all_are_found(&w, &ids).await;
    assert_eq!(
        endpoint.lock().unwrap().embedded.iter().filter(|text| text.contains(FACTS[0])).count(),
        1
    );
}

#[tokio::test]
async fn a_fact_that_is_deleted_while_the_index_is_down_never_comes_back() {
    let w = Rig::with_model(ENGLISH).await;
    let ids = w
        .import(
            (0..12).map(|n| {
                fact("ops", &format!("Backup number {n} of the database is kept offsite"))
            }),
        )
        .await;
    w.caught_up().await;
    let query = "Backup number 5 of the database";
    let is_gone = async || {
        for mode in ["keyword", "semantic", "hybrid"] {
            let found = w.recall(query, mode).await;
            assert!(found.len() == 10 && !found.contains(&ids[5]), "{mode}");
        }
    };
    w.link_is_up.send_replace(false);
    w.ok("memory_fact.delete", json!({"fact_id": ids[5]})).await;
    assert_has(
        text(&w.ok("memory.recall", json!({"query": query})).await["notice"]),
        "the vector index failed",
    );
    is_gone().await;

    // The worker is kept from the deletion, so that searches meet the stale point.
    let (mut connection, collection) = (w.database().await, w.collection().await);
    let mut held = sqlx::Connection::begin(&mut connection).await.unwrap();
    sqlx::query("LOCK memory.backlog IN EXCLUSIVE MODE").execute(&mut *held).await.unwrap();
    w.link_is_up.send_replace(true);
    is_gone().await;
    held.commit().await.unwrap();
    eventually("the point to go", async || w.points(&collection).await == Some(11)).await;
}

#[tokio::test]
async fn up_keeps_its_own_qdrant_behind_a_key_and_across_a_kill() {
    let (folder, model) = (tempfile::tempdir().unwrap(), installed(ENGLISH).await);
    let read =
        |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap().trim().to_owned();
    let up = async || {
        let (mut command, tether) = naqsha(&[
            "up",
            "--listen",
            "127.0.0.1:0",
            "--data-dir",
            folder.path().to_str().unwrap(),
        ]);
        command.env("NAQSHA_EMBEDDING_MODEL", &model).env("NAQSHA_WORK_DIR", folder.path());
        Process::serving(command, tether).await
    };
    let mut stack = up().await;
    let mut api = Api::in_new_workspace(&stack.url, &read("admin-token")).await;
    let ids = api.learn(&FACTS).await;
    api.caught_up().await;
    let keyless =
        qdrant_client::Qdrant::from_url(&format!("http://127.0.0.1:{}", read("qdrant-port")));
    let refusal =
        keyless.skip_compatibility_check().build().unwrap().list_collections().await.unwrap_err();
    assert_has(refusal.to_string(), "API key");

    stack.end_with(nix::sys::signal::Signal::SIGKILL).await;
    stack = up().await;
    api.url = stack.url.clone();
    eventually("the model", async || api.status().await["state"] == "ready").await;
    assert_eq!(
        (&api.status().await["pending"], &api.recall(BY_MEANING[1], "semantic").await[0]),
        (&json!(0), &ids[1])
    );
    stack.end_with(nix::sys::signal::Signal::SIGTERM).await;
}
