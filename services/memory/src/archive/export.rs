//! Reading everything out as it was at one moment, over any number of requests.
//!
//! The first request copies all but the facts, which a trigger copies only if they change (see the migration
//! that makes `exported_facts`). A fact that is deleted meanwhile is left out, since its text must not be kept.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use naqsha_db::{Commit, Db, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::archive::{ExportMemory, Record},
    id::{RepoId, WorkspaceId},
    internal::memory::RepoNames,
    page::Page,
    problem::Code,
    text::to_json,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::{
    checks::bad_cursor,
    facts::{self, Ledger, row::FactRow},
    grants, meetings, notes, policies,
};

const ROWS: i64 = 500;
const LIFETIME: Duration = Duration::from_hours(1);
const GONE: &str =
    "this export has expired, or a fact that it refers to has been deleted; start it again";

type Repos = BTreeMap<RepoId, String>;

/// An export, and the last record that it has returned.
#[derive(Serialize, Deserialize)]
struct Cursor {
    export: Uuid,
    after: Position,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Position {
    Fact(i64),
    Other(i64),
}

pub async fn export(db: Db, caller: Caller, request: ExportMemory) -> Result<Page<Record, String>> {
    let workspace_id = caller.workspace_id;
    let repos = db.bus().call(&RepoNames { workspace_id }).await?;
    let Cursor { export, after } = match request.after {
        Some(after) => serde_json::from_str(&after).map_err(|_| bad_cursor())?,
        None => {
            Cursor { export: begin(&db, workspace_id, &repos).await?, after: Position::Fact(0) }
        }
    };
    let db = &mut *db.snapshot().await?;
    let query =
        sqlx::query_scalar("SELECT last_key FROM exports WHERE id = $1 AND workspace_id = $2");
    let last_key: Option<i64> =
        query.bind(export).bind(workspace_id).fetch_optional(&mut *db).await?;
    let last_key = last_key.ok_or_else(|| Code::WrongState.because(GONE))?;

    let mut rows = match after {
        Position::Fact(key) => {
            facts_as_they_were(db, workspace_id, export, (key, last_key), &repos).await?
        }
        Position::Other(_) => Vec::new(),
    };
    if rows.is_empty() {
        let query = sqlx::query_as(
            "SELECT number, record FROM exported_records WHERE export_id = $1 AND number > $2 ORDER BY number LIMIT $3",
        );
        let number = if let Position::Other(number) = after { number } else { 0 };
        let others: Vec<(i64, Json<Value>)> =
            query.bind(export).bind(number).bind(ROWS).fetch_all(db).await?;
        rows.extend(
            others.into_iter().map(|(number, Json(record))| (Position::Other(number), record)),
        );
    }
    let page = Page::of(rows, request.limit, |_| ()).items;
    let next = page.last().map(|(after, _)| to_json(&Cursor { export, after: *after }));
    let items = page.into_iter().map(|(_, record)| Record::read(record));
    Ok(Page { items: items.collect::<Result<_, _>>()?, next })
}

pub async fn expire_exports(db: &Db) -> Result<()> {
    let query =
        sqlx::query("DELETE FROM exports WHERE started_at < now() - $1::interval").bind(LIFETIME);
    query.execute(&mut *db.read().await?).await?;
    Ok(())
}

/// Under the workspace's lock no write is half done, and each later one finds the export.
async fn begin(db: &Db, workspace: WorkspaceId, repos: &Repos) -> Result<Uuid> {
    let (mut commit, id) = (db.begin().await?, Uuid::now_v7());
    Ledger::lock(&mut commit, workspace).await?;
    let records =
        Vec::from_iter(other_records(&mut commit, workspace, repos).await?.iter().map(to_json));
    let query = sqlx::query(
        "WITH begun AS (
             INSERT INTO exports (id, workspace_id, last_key)
             SELECT $1, $2, coalesce(max(key), 0) FROM facts WHERE workspace_id = $2
         )
         INSERT INTO exported_records (export_id, number, record)
         SELECT $1, number, record FROM unnest($3::text[]) WITH ORDINALITY copied (record, number)",
    );
    query.bind(id).bind(workspace).bind(records).execute(&mut *commit).await?;
    commit.finish().await.map(|()| id)
}

async fn facts_as_they_were(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    export: Uuid,
    (after, last_key): (i64, i64),
    repos: &Repos,
) -> Result<Vec<(Position, Value)>> {
    let mut present = facts::store::after_key(db, workspace, after, ROWS).await?;
    present.retain(|stored| stored.key <= last_key);
    let query = sqlx::query_as(
        "SELECT key, original::text FROM exported_facts WHERE export_id = $1 AND key = ANY($2)",
    );
    let keys = Vec::from_iter(present.iter().map(|stored| stored.key));
    let mut originals = HashMap::<i64, Json<FactRow>>::from_iter(
        query.bind(export).bind(keys).fetch_all(db).await?,
    );
    let records = present.into_iter().map(|stored| {
        let fact =
            originals.remove(&stored.key).map_or(Ok(stored.fact), |Json(row)| row.into_fact())?;
        Ok((Position::Fact(stored.key), to_record("fact", &fact, fact.repo_id, repos)))
    });
    records.collect()
}

async fn other_records(
    commit: &mut Commit,
    workspace: WorkspaceId,
    repos: &Repos,
) -> Result<Vec<Value>> {
    let mut records = Vec::new();
    for (meeting, digest, fact) in meetings::links(commit, workspace).await? {
        records.push(
            json!({"type": "decision", "meeting_id": meeting, "digest": digest, "fact_id": fact}),
        );
    }
    for policy in policies::store::all(commit, workspace).await? {
        records.push(to_record("policy", &policy, policy.repo_id, repos));
    }
    for grant in grants::all(commit, workspace).await? {
        records.push(to_record("grant", &grant, None, repos));
    }
    for (id, content) in notes::all(commit, workspace).await? {
        let name = notes::find_agent(commit.bus(), workspace, id).await?.name;
        records.push(json!({"type": "notes", "agent": name, "agent_id": id, "content": content}));
    }
    Ok(records)
}

/// Serialises `thing` as a record of type `kind`, without the fields that follow from others or that mean
/// nothing in another workspace. Its repository goes by name.
fn to_record(kind: &str, thing: impl Serialize, repo: Option<RepoId>, repos: &Repos) -> Value {
    let mut record = json!(thing);
    let left_out = ["version", "repo_id", "stale", "unmerged", "requests"];
    record
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|name, _| !left_out.contains(&name.as_str())));
    record["type"] = kind.into();
    if let Some(id) = repo {
        record["repo"] = repos.get(&id).cloned().unwrap_or_else(|| id.to_string()).into();
    }
    record
}
