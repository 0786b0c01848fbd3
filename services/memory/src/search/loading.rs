//! Reading what the voices have found from Postgres, and saying what they may have missed.

use naqsha_db::{Db, Result};
use naqsha_embed::Purpose;
use sqlx::PgConnection;

use super::scores::Scores;
use crate::{
    facts::{row::Stored, store::select_facts},
    scope::{SearchScope, in_scope},
    semantic::Semantic,
    words,
};

/// A notice counts the facts that are not indexed up to this many.
const COUNTED: i64 = 1000;

/// What a search by meaning has found, and a notice unless that covers every fact.
pub struct Nearest {
    /// None if there could be no such search.
    pub scores: Option<Scores>,
    pub notice: Option<String>,
}

/// Loads those of `keys` that are in scope, in the same order.
pub async fn visible(
    db: &mut PgConnection,
    scope: &SearchScope,
    keys: &[i64],
) -> Result<Vec<Stored>> {
    let sql = select_facts!(
        "WHERE key = ANY($5) AND workspace_id = $1 AND",
        in_scope!(),
        "ORDER BY array_position($5, key)"
    );
    Ok(scope.scoped_query(sql).bind(keys).fetch_all(db).await?)
}

pub async fn stale_among(db: &mut PgConnection, keys: Vec<i64>) -> Result<Vec<i64>> {
    Ok(sqlx::query_scalar("SELECT key FROM facts WHERE key = ANY($1) AND is_stale")
        .bind(keys)
        .fetch_all(db)
        .await?)
}

pub async fn nearest(
    db: &Db,
    semantic: &Semantic,
    scope: &SearchScope,
    query: &str,
    most: usize,
) -> Result<Nearest> {
    // Only facts in scope are counted, or the notice would tell of hidden ones.
    let count = async {
        let sql = concat!(
            "SELECT (SELECT count(*) FROM (
                 SELECT FROM backlog WHERE workspace_id = $1 AND EXISTS (SELECT FROM facts WHERE key = backlog.key AND",
            in_scope!(),
            " OFFSET 0) LIMIT $5) waiting), (SELECT count(*) FROM (SELECT FROM facts WHERE workspace_id = $1 AND",
            in_scope!(),
            "ORDER BY key LIMIT $6) present)"
        );
        let query = scope.scoped_query::<(i64, i64)>(sql).bind(COUNTED).bind(most as i64);
        Ok::<_, naqsha_db::Error>(query.fetch_one(&mut *db.read().await?).await?)
    };
    let (found, counts) = tokio::join!(semantic.nearest(scope, Purpose::Query, query, most), count);
    let scores = match found {
        Ok(scores) => scores,
        Err(why) => {
            return Ok(Nearest {
                scores: None,
                notice: Some(format!("This search went without meaning, because {why}.")),
            });
        }
    };
    let notice = match counts? {
        (0, present) if scores.len() as i64 >= present => None,
        (0, _) => {
            semantic.report_gap();
            Some(
                "Some facts cannot be found by meaning, because the index is being repaired."
                    .to_owned(),
            )
        }
        (1, _) => Some("1 fact cannot be found by meaning yet.".to_owned()),
        (COUNTED, _) => Some(format!("{COUNTED} or more facts cannot be found by meaning yet.")),
        (waiting, _) => Some(format!("{waiting} facts cannot be found by meaning yet.")),
    };
    Ok(Nearest { scores: Some(scores), notice })
}

/// A notice, for as long as some of the workspace's facts have the lexemes of an earlier release.
pub async fn reindexing_notice(
    db: &mut PgConnection,
    scope: &SearchScope,
) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT min(words_version) FROM facts WHERE workspace_id = $1");
    let oldest: Option<i32> = query.bind(scope.workspace).fetch_one(db).await?;
    let notice =
        "Older facts are being indexed again, and may not yet be found by every form of a word.";
    Ok(oldest.filter(|version| *version < words::VERSION).map(|_| notice.to_owned()))
}
