//! The upgrade from 0.1.0, which cannot run beside a later release.

use std::path::Path;

use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};

use super::{RELEASES, read};
use crate::world::*;

/// How a service of 0.1.0 finds out whether it may start, and how its `migrate` begins.
const FIRST_QUERIES: [&str; 2] = [
    "SELECT version FROM _sqlx_migrations WHERE success",
    "SELECT version FROM _sqlx_migrations WHERE success = false ORDER BY version LIMIT 1",
];

async fn as_the_old_release(url: &str, service: &str) -> PgConnection {
    let options =
        url.parse::<PgConnectOptions>().unwrap().application_name(&format!("naqsha-{service}"));
    PgConnection::connect_with(&options.options([("search_path", service)])).await.unwrap()
}

async fn old_database() -> String {
    restored(&read(&Path::new(RELEASES).join("0.1.0"), "data.sql")).await
}

async fn migrate(url: &str) -> (i32, String, String) {
    run(&["migrate"], vec![("NAQSHA_DATABASE_URL".into(), url.into())], "").await
}

#[tokio::test]
async fn a_migration_refuses_while_the_old_release_is_connected_and_then_keeps_it_out() {
    let url = old_database().await;
    let mut old = as_the_old_release(&url, "memory").await;
    let (code, _, errors) = migrate(&url).await;
    assert_eq!(code, 1);
    assert_has(&errors, "0.1.0 is still connected to this database (naqsha-memory)");
    assert_has(errors, "1. Pause KEDA");
    sqlx::query("SELECT FROM gateway._sqlx_migrations").fetch_one(&mut old).await.unwrap();

    old.close().await.unwrap();
    eventually("the migration", async || migrate(&url).await.0 == 0).await;
    for service in ["gateway", "planner", "approvals", "memory"] {
        let mut old = as_the_old_release(&url, service).await;
        for query in FIRST_QUERIES {
            let refusal = sqlx::query(query).fetch_all(&mut old).await.unwrap_err();
            assert_has(refusal.to_string(), "Naqsha 0.1.0 cannot use it");
        }
    }
}

#[tokio::test]
async fn a_migration_does_not_refuse_beside_this_release() {
    let w = World::plain().await;
    assert_eq!(migrate(&w.database_url).await.0, 0);
}

#[tokio::test]
async fn edits_that_the_old_release_could_not_save_are_still_known_to_be_unsaved() {
    let url = old_database().await;
    let mut db = PgConnection::connect(&url).await.unwrap();
    let result = r#"{"type":"call_result","call_id":"c","output":"x\n\nYour edits cannot be saved until you fix this: y","is_error":true}"#;
    let insert = "INSERT INTO planner.transcript_entries SELECT id, 999, $1 FROM planner.runs WHERE kind = 'step' AND state <> 'ended'";
    sqlx::query(insert).bind(result).execute(&mut db).await.unwrap();
    assert_eq!(migrate(&url).await.0, 0);
    let select =
        "SELECT body::json ->> 'is_unsaved' FROM planner.transcript_entries WHERE position = 999";
    assert_eq!(sqlx::query_scalar::<_, String>(select).fetch_one(&mut db).await.unwrap(), "true");
}

#[tokio::test]
async fn a_token_that_git_has_printed_is_taken_out_of_what_the_old_release_stored() {
    let url = old_database().await;
    let mut db = PgConnection::connect(&url).await.unwrap();
    let store = r#"
        UPDATE planner.runs SET error = 'no Password for ''http://dummy-token@h'': https://h/a?private_token=dummy-token';
        UPDATE planner.events SET body = replace(body, '"error":null', '"error":"at ''https://dummy-token@h''\nnext"')"#;
    sqlx::raw_sql(store).execute(&mut db).await.unwrap();
    assert_eq!(migrate(&url).await.0, 0);
    let select = "SELECT concat((SELECT min(error) FROM planner.runs), (SELECT string_agg(body::json ->> 'error', '') FROM planner.events))";
    let errors: String = sqlx::query_scalar(select).fetch_one(&mut db).await.unwrap();
    assert!(
        errors.starts_with(
            "no Password for 'http://***@h': https://h/a?private_token=***at 'https://***@h'\nnext"
        ),
        "{errors}"
    );
    assert!(!errors.contains("dummy-token"));
}
