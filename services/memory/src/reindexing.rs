//! Bringing what an earlier release has stored into line with today's rules for names and words. SQL cannot
//! do that, so no migration can.

use std::time::Duration;

use naqsha_db::{Db, Result};
use naqsha_protocol::{api::policies::Grant, id::WorkspaceId};

use crate::{
    facts::{Ledger, row::Stored, store::select_facts},
    grants,
    words::{self, name_key},
};

/// Few enough that a write to the workspace hardly notices the lock.
const FACTS_AT_ONCE: i64 = 200;
const RETRY_PAUSE: Duration = Duration::from_secs(5);

/// Gives each name its key. Grants depend on those, so this is done before anything is served. Of grants that
/// differ only in letter case, the strictest stays.
pub async fn fold_names(db: &Db) -> Result<()> {
    let mut commit = db.begin().await?;
    // Replicas that start together wait for the first.
    sqlx::query("SET LOCAL lock_timeout = 0").execute(&mut *commit).await?;
    sqlx::query("LOCK grants IN SHARE ROW EXCLUSIVE MODE").execute(&mut *commit).await?;
    let query = sqlx::query_as(
        "DELETE FROM grants WHERE role_key IS NULL RETURNING workspace_id, role, domain, permission",
    );
    let mut old: Vec<(WorkspaceId, _, _, _)> = query.fetch_all(&mut *commit).await?;
    old.sort();
    for rows in old.chunk_by(|one, other| one.0 == other.0) {
        let all = rows.iter().cloned().map(|(_, role, domain, permission)| Grant {
            role,
            domain,
            permission,
        });
        grants::add_missing(&mut commit, rows[0].0, all.collect()).await?;
    }

    let query = sqlx::query_scalar(
        "SELECT domain FROM facts WHERE domain_key IS NULL UNION SELECT domain FROM policies WHERE domain_key IS NULL",
    );
    let names: Vec<String> = query.fetch_all(&mut *commit).await?;
    let query = sqlx::query(
        "WITH names AS (SELECT name, folded_name FROM unnest($1::text[], $2::text[]) names (name, folded_name)),
         rules AS (UPDATE policies SET domain_key = folded_name FROM names WHERE domain_key IS NULL AND domain = name)
         UPDATE facts SET domain_key = folded_name FROM names WHERE domain_key IS NULL AND domain = name",
    );
    let keys = Vec::from_iter(names.iter().map(|name| name_key(name)));
    query.bind(&names).bind(keys).execute(&mut *commit).await?;
    commit.finish().await
}

/// Indexes again each fact whose lexemes follow older rules. Until then it is found by those.
pub async fn run(db: &Db) {
    while let Err(error) = reindex_all(db).await {
        tracing::warn!(%error, "old facts could not be indexed again, and will be tried again");
        tokio::time::sleep(RETRY_PAUSE).await;
    }
}

async fn reindex_all(db: &Db) -> Result<()> {
    let query = sqlx::query_scalar(
        "SELECT id FROM workspaces WHERE (SELECT min(words_version) FROM facts WHERE workspace_id = workspaces.id) < $1
         ORDER BY facts",
    );
    let workspaces: Vec<WorkspaceId> =
        query.bind(words::VERSION).fetch_all(&mut *db.read().await?).await?;
    for workspace in workspaces {
        while reindex_some(db, workspace).await? {}
    }
    Ok(())
}

/// Returns false if there were none left.
async fn reindex_some(db: &Db, workspace: WorkspaceId) -> Result<bool> {
    let mut commit = db.begin().await?;
    let ledger = Ledger::lock(&mut commit, workspace).await?;
    let query = sqlx::query_as(select_facts!(
        "WHERE workspace_id = $1 AND words_version < $2 ORDER BY words_version LIMIT $3"
    ));
    let facts: Vec<Stored> = query
        .bind(workspace)
        .bind(words::VERSION)
        .bind(FACTS_AT_ONCE)
        .fetch_all(&mut *commit)
        .await?;
    ledger.reindex(&mut commit, &facts).await?;
    commit.finish().await.map(|()| !facts.is_empty())
}
