//! The SQL that reads facts.

use chrono::{DateTime, Utc};
use naqsha_db::Result;
use naqsha_protocol::{
    api::facts::{Domain, Fact, FactOrder, ListFacts, Topic},
    id::{FactId, WorkspaceId},
    page::Limit,
    problem::Problem,
    text::to_json,
};
use sqlx::PgConnection;

use super::row::Stored;
use crate::{
    checks::{self, bad_cursor},
    words::{letters_with_several_forms, name_key, tidy},
};

/// A statement whose rows are [`Stored`] facts.
macro_rules! select_facts {
    ($($rest:expr),*) => {
        concat!("SELECT key, ", crate::facts::row::own_columns!(), " FROM facts ", $($rest),*)
    };
}
pub(crate) use select_facts;

pub async fn get(db: &mut PgConnection, workspace: WorkspaceId, id: FactId) -> Result<Stored> {
    Ok(by_id(db, workspace, &[id]).await?.pop().ok_or_else(|| Problem::not_found(id))?)
}

pub async fn by_id(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    ids: &[FactId],
) -> Result<Vec<Stored>> {
    let query = sqlx::query_as(select_facts!("WHERE workspace_id = $1 AND id = ANY($2)"));
    Ok(query.bind(workspace).bind(ids).fetch_all(db).await?)
}

/// Lists facts in the order of writing, including those that are superseded.
pub async fn after_key(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    after: i64,
    rows: i64,
) -> Result<Vec<Stored>> {
    let query =
        sqlx::query_as(select_facts!("WHERE workspace_id = $1 AND key > $2 ORDER BY key LIMIT $3"));
    Ok(query.bind(workspace).bind(after).bind(rows).fetch_all(db).await?)
}

/// Lists facts, each with the cursor for the page after it. A cursor holds the values that are
/// sorted by, so it still works if its fact is deleted.
pub(super) async fn list(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    request: &ListFacts,
) -> Result<Vec<(String, Fact)>> {
    macro_rules! listed {
        ($order:literal) => {
            select_facts!(
                "WHERE workspace_id = $1 AND ($2 OR superseded_at IS NULL) 
                     AND strpos(CASE $14::text WHEN '' THEN folded ELSE translate(folded, $14, $15) END, translate($3, $14, $15)) > 0
                     AND ($4::text IS NULL OR domain_key = $4) AND ($5::text IS NULL OR topic = $5)
                     AND ($6::uuid IS NULL OR repo_id = $6) AND (NOT $7 OR repo_id IS NULL)
                     AND ($12::uuid[] IS NULL OR id = ANY($12)) AND ($13::boolean IS NULL OR is_stale = $13) AND ",
                $order,
                " DESC, key DESC LIMIT $11"
            )
        };
    }
    let cursor =
        request.after.as_deref().map(serde_json::from_str::<(f64, DateTime<Utc>, i64)>).transpose();
    let cursor = cursor.map_err(|_| bad_cursor())?;
    cursor.map(|(_, time, _)| checks::time("after", time)).transpose()?;
    let sql = match request.sort.unwrap_or_default() {
        FactOrder::Recency => {
            listed!("($10::bigint IS NULL OR (observed_at, key) < ($9, $10)) ORDER BY observed_at")
        }
        FactOrder::Confidence => {
            listed!("($10::bigint IS NULL OR (confidence, key) < ($8, $10)) ORDER BY confidence")
        }
    };
    let part = name_key(request.contains.as_deref().unwrap_or_default());
    let (letters, their_forms) = letters_with_several_forms(&part);
    let rows: Vec<Stored> = sqlx::query_as(sql)
        .bind(workspace)
        .bind(request.include_superseded.unwrap_or(false))
        .bind(part)
        .bind(request.domain.as_deref().map(name_key))
        .bind(request.topic.as_deref().map(tidy))
        .bind(request.repo_id)
        .bind(request.workspace_only.unwrap_or(false))
        .bind(cursor.map(|cursor| cursor.0))
        .bind(cursor.map(|cursor| cursor.1))
        .bind(cursor.map(|cursor| cursor.2))
        .bind(request.limit.rows())
        .bind(&request.fact_ids)
        .bind(request.stale)
        .bind(letters)
        .bind(their_forms)
        .fetch_all(db)
        .await?;
    let with_cursor =
        |Stored { key, fact }| (to_json(&(fact.confidence, fact.observed_at, key)), fact);
    Ok(rows.into_iter().map(with_cursor).collect())
}

/// A domain exists for as long as it holds a fact or a policy that is not superseded. If it has
/// several spellings, one stands for all.
pub async fn domains(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    after: String,
    limit: Limit,
) -> Result<Vec<Domain>> {
    let query = sqlx::query_as(
        "SELECT min(domain) AS name, sum(facts)::bigint AS facts, sum(policies)::bigint AS policies FROM (
             SELECT domain_key, min(domain) AS domain, count(*) AS facts, 0 AS policies FROM facts
             WHERE workspace_id = $1 AND superseded_at IS NULL AND domain_key > $2 GROUP BY domain_key
             UNION ALL
             SELECT domain_key, domain, 0, active::int FROM policies
             WHERE workspace_id = $1 AND superseded_at IS NULL AND domain_key > $2
         ) counts GROUP BY domain_key ORDER BY domain_key LIMIT $3",
    );
    Ok(query.bind(workspace).bind(name_key(&after)).bind(limit.rows()).fetch_all(db).await?)
}

pub(super) async fn topics(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    domain: &str,
    after: String,
    limit: Limit,
) -> Result<Vec<Topic>> {
    let query = sqlx::query_as(
        "SELECT topic AS name, count(*) AS facts FROM facts
         WHERE workspace_id = $1 AND superseded_at IS NULL AND domain_key = $2 AND topic > $3
         GROUP BY topic ORDER BY topic LIMIT $4",
    );
    Ok(query
        .bind(workspace)
        .bind(name_key(domain))
        .bind(after)
        .bind(limit.rows())
        .fetch_all(db)
        .await?)
}
