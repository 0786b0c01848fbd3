//! Memory that 0.1.0 stored, when names still differed by their letter case.

use sqlx::Connection;

use super::{RELEASES, read};
use crate::world::*;

#[tokio::test]
async fn of_two_grants_that_differ_by_case_the_stricter_stays_and_old_facts_get_new_words() {
    let release = std::path::Path::new(RELEASES).join("0.1.0");
    let url = restored(&read(&release, "data.sql")).await;
    let older = "INSERT INTO memory.grants (workspace_id, role, domain, permission)
            SELECT workspace_id, more.* FROM memory.grants,
                (VALUES ('general', 'größe', 'write'), ('General', 'GRÖSSE', 'none')) more;
        UPDATE memory.facts SET domain = 'Größe', content = 'Die Sicherungen laufen nachts'";
    let mut database = sqlx::PgConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(older).execute(&mut database).await.unwrap();

    let w = World::over(url, &[], Protocol::Anthropic, obedient).await;
    let state: Value = serde_json::from_str(&read(&release, "data.json")).unwrap();
    let api = Api { workspace: text(&state["workspace"]), ..w.clone() };
    let grants = api.list("memory_access_grant.list", json!({})).await;
    let mut permissions = Vec::from_iter(grants.iter().map(|grant| text(&grant["permission"])));
    permissions.sort();
    assert_eq!(permissions, ["none", "write"]);

    let found = async |request: Value| api.ok("memory.recall", request).await["items"] != json!([]);
    eventually("the new words", async || found(json!({"query": "Sicherung"})).await).await;
    let agent = id(&api.list("agent.list", json!({})).await[0]);
    assert!(!found(json!({"query": "Sicherung", "agent_id": agent})).await);
}
