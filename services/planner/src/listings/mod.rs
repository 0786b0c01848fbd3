//! Filtering, sorting and paging the lists of spaces and of plans. Both read the table `listings`, which
//! Postgres keeps by the triggers of the migration that made it.

mod cursor;
mod statement;

use std::{fmt::Display, str::FromStr};

use chrono::{DateTime, Utc};
use naqsha_db::Result;
use naqsha_protocol::{
    api::lists::Sort,
    id::{RepoId, SpaceId, UserId, WorkspaceId},
    page::{Limit, Page},
    text::to_json,
};
use ring::digest::{SHA256, digest};
use serde::Serialize;
use sqlx::{AssertSqlSafe, PgConnection};
use uuid::Uuid;

use self::{
    cursor::Cursor,
    statement::{Path, statement},
};

/// If at most this many spaces have a word, they are looked up one by one. For a more common word it
/// is quicker to walk the list until a page is full.
const RARE: usize = 300;
const MAX_WORDS: i64 = 16;

#[derive(Serialize)]
pub struct Query<'a> {
    pub workspace: WorkspaceId,
    /// `spaces`, `archived` or `plans`.
    pub list: &'a str,
    pub sort: Sort,
    pub created_by: Option<UserId>,
    pub statuses: Option<Vec<String>>,
    pub repo_id: Option<RepoId>,
    pub space_id: Option<SpaceId>,
    pub words: Option<&'a str>,
}

/// The ids for one page, and one more if another page follows.
pub struct Found<Id> {
    pub ids: Vec<Id>,
    /// For each of them, the cursor that goes on after it.
    cursors: Vec<String>,
}

impl<Id: PartialEq> Found<Id> {
    /// Gives a page that goes on after an id the cursor that stands for it.
    pub fn with_cursor<T>(&self, Page { items, next }: Page<T, Id>) -> Page<T, String> {
        let position = next.and_then(|last| self.ids.iter().position(|id| *id == last));
        Page { items, next: position.map(|position| self.cursors[position].clone()) }
    }
}

/// `db` must be a snapshot.
pub async fn find<Id: FromStr + Display + From<Uuid> + Into<Uuid>>(
    db: &mut PgConnection,
    mut query: Query<'_>,
    after: Option<&str>,
    limit: Limit,
) -> Result<Found<Id>> {
    if let Some(statuses) = &mut query.statuses {
        statuses.sort();
        statuses.dedup();
    }
    let list = hex::encode(&digest(&SHA256, to_json(&query).as_bytes()).as_ref()[..6]);
    let start = start::<Id>(db, &query, &list, after).await?;
    let (words, ids) = match (query.words, query.space_id) {
        (_, Some(space)) => {
            let sql = "SELECT id FROM plans WHERE space_id = $1";
            (None, Some(sqlx::query_scalar(sql).bind(space).fetch_all(&mut *db).await?))
        }
        (Some(text), None) => narrow_by_words(db, query.workspace, text).await?,
        (None, None) => (None, None),
    };
    // Most spaces are idle and most plans are completed, so any other status narrows a list the most.
    let is_rare =
        |all: &Vec<String>| all.iter().all(|status| !["idle", "completed"].contains(&&**status));
    let path = match &query {
        _ if ids.is_some() => Path::Ids,
        Query { statuses: Some(all), .. } if is_rare(all) => Path::Status,
        Query { created_by: Some(_), .. } => Path::Person,
        Query { repo_id: Some(_), .. } => Path::Repo,
        Query { statuses: Some(_), .. } => Path::Status,
        _ => Path::All,
    };
    let rows = sqlx::query_as(AssertSqlSafe(statement(path, query.sort)));
    let rows = rows.bind(query.workspace).bind(query.list).bind(query.created_by);
    let rows =
        rows.bind(&query.statuses).bind(query.repo_id).bind(words).bind(ids).bind(limit.rows());
    let rows: Vec<(Uuid, Option<i64>)> =
        rows.bind(start.id).bind(start.activity).bind(start.as_of).fetch_all(db).await?;

    let mut found = Found { ids: Vec::new(), cursors: Vec::new() };
    for (id, activity) in rows {
        let activity =
            activity.ok_or_else(|| cursor::expired("too much has changed since the first page"))?;
        found.cursors.push(match query.sort {
            Sort::Created => Id::from(id).to_string(),
            Sort::Updated => Cursor { activity, id, ..start }.to_text(&list),
        });
        found.ids.push(id.into());
    }
    Ok(found)
}

/// Where the page starts. In the order of creation, `after` is an id.
async fn start<Id: FromStr + Into<Uuid>>(
    db: &mut PgConnection,
    query: &Query<'_>,
    list: &str,
    after: Option<&str>,
) -> Result<Cursor> {
    let at = |as_of, since, id| Cursor { as_of, since, activity: as_of, id };
    if query.sort == Sort::Created {
        let id = match after {
            Some(text) => text.parse::<Id>().map_err(|_| cursor::from_elsewhere())?.into(),
            None => Uuid::max(),
        };
        return Ok(at(0, DateTime::UNIX_EPOCH, id));
    }
    let sql = "SELECT coalesce((SELECT log_length FROM workspaces WHERE id = $1), 0), now()";
    let (log_length, now): (i64, DateTime<Utc>) =
        sqlx::query_as(sql).bind(query.workspace).fetch_one(db).await?;
    Ok(match after {
        Some(text) => Cursor::read(text, list, now)?,
        None => at(log_length, now, Uuid::max()),
    })
}

/// A pattern for each word of a search, and the spaces of the rarest word if those are few.
async fn narrow_by_words(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    text: &str,
) -> Result<(Option<Vec<String>>, Option<Vec<Uuid>>)> {
    let query = sqlx::query_as(
        r#"SELECT '% ' || wanted || '%', ARRAY(
               SELECT space_id FROM listing_words WHERE workspace_id = $1
                   AND word >= wanted COLLATE "C" AND word < (wanted || chr(1114111)) COLLATE "C" LIMIT $3
           ) FROM unnest(words_of($2)) wanted LIMIT $4"#,
    );
    let query =
        query.bind(workspace).bind(text.replace('\0', " ")).bind(RARE as i64 + 1).bind(MAX_WORDS);
    let found: Vec<(String, Vec<Uuid>)> = query.fetch_all(db).await?;
    let (patterns, spaces): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    // A search of only punctuation finds nothing, and a blank one everything.
    let nothing = (patterns.is_empty() && !text.trim().is_empty()).then(Vec::new);
    let mut rarest =
        spaces.into_iter().filter(|ids| ids.len() <= RARE).min_by_key(Vec::len).or(nothing);
    if let Some(ids) = &mut rarest {
        ids.sort();
        ids.dedup();
    }
    Ok((Some(patterns), rarest))
}

/// Every statement that [`find`] can put together, for a test to prepare.
pub fn composed_statements() -> impl Iterator<Item = String> {
    Path::ALL
        .into_iter()
        .flat_map(|path| [Sort::Created, Sort::Updated].map(|sort| statement(path, sort)))
}
