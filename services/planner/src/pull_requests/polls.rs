//! Finding out which of a repository's pull requests need a look, in a few requests however many it has.

use std::{sync::LazyLock, time::Duration};

use naqsha_db::{Db, Result};
use naqsha_forge::{Error, Pull, Session};
use naqsha_protocol::{
    api::{forges::OnConflict, repos::Repo},
    id::{RepoId, WorkspaceId},
    internal::probe::FindConflicts,
};
use regex::bytes::Regex;
use serde_json::Value;
use sqlx::PgConnection;

use crate::{catalog::Outside, jobs};

/// How many pull requests a runner is asked about in one poll.
const COMPARED_AT_ONCE: i64 = 100;

pub async fn claim(db: &Db, most: i64) -> Result<Vec<(WorkspaceId, RepoId)>> {
    let query = sqlx::query_as(
        "UPDATE forge_polls SET due_at = now() + $2, claimed_until = now() + $2 WHERE repo_id = ANY(ARRAY(
             SELECT repo_id FROM forge_polls WHERE due_at <= now() AND claimed_until <= now()
             ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
         )) RETURNING workspace_id, repo_id",
    );
    Ok(query.bind(most).bind(jobs::CLAIM).fetch_all(&mut *db.read().await?).await?)
}

/// It reports no error of the forge's, since each pull request reports its own.
pub async fn poll(
    db: &Db,
    outside: &Outside,
    (workspace, id): (WorkspaceId, RepoId),
) -> Result<()> {
    let (repo, session) = outside.session(db, workspace, id).await?;
    if let Ok(session) = &session {
        let look = async {
            let changed = session.recently_changed().await.unwrap_or_default();
            note_changes(&mut *db.read().await?, id, &changed).await?;
            find_conflicts(db, outside, session, workspace, repo).await
        };
        _ = jobs::in_time(look).await?;
    }
    // A repository is no longer polled once none of its pull requests is followed. After a poll that has
    // cost requests, even a webhook waits for the pause.
    let query = sqlx::query(
        "WITH idle AS (
             DELETE FROM forge_polls WHERE repo_id = $1 AND NOT EXISTS (
                 SELECT FROM pull_requests WHERE repo_id = $1 AND NOT has_ended AND due_at IS NOT NULL
             ) RETURNING repo_id
         )
         UPDATE forge_polls SET due_at = CASE due_at WHEN claimed_until THEN now() + $2 ELSE due_at END,
             claimed_until = now() + $3
         WHERE repo_id = $1 AND NOT EXISTS (SELECT FROM idle)",
    );
    let counted = session.map_or(0, |session| session.counted_requests());
    let pause = jobs::pause_after_poll(counted);
    let least = if counted > 0 { pause } else { Duration::ZERO };
    query.bind(id).bind(pause).bind(least).execute(&mut *db.read().await?).await?;
    Ok(())
}

pub async fn base_of(repo: &Repo, session: &Session<'_>) -> Result<String, Error> {
    match &repo.base_branch {
        Some(base) => Ok(base.clone()),
        None => session.default_branch().await,
    }
}

async fn note_changes(db: &mut PgConnection, repo: RepoId, pulls: &[Pull]) -> Result<()> {
    let query = sqlx::query(
        "UPDATE pull_requests SET due_at = now() FROM unnest($2::bigint[], $3::text[]) seen (number, latest)
         WHERE repo_id = $1 AND NOT has_ended AND failures = 0
             AND (shown::jsonb ->> 'number')::bigint = number AND version <> latest",
    );
    let numbers = Vec::from_iter(pulls.iter().map(|pull| pull.shown.number));
    let versions = Vec::from_iter(pulls.iter().map(|pull| &*pull.version));
    query.bind(repo).bind(numbers).bind(versions).execute(db).await?;
    Ok(())
}

/// Git is asked, on a runner. A forge would have to be asked about each pull request whenever the base
/// moves, and Gitea calls every draft unmergeable.
async fn find_conflicts(
    db: &Db,
    outside: &Outside,
    session: &Session<'_>,
    workspace: WorkspaceId,
    repo: Repo,
) -> Result<Result<(), Error>> {
    if repo.delivery.forge.as_ref().is_none_or(|forge| forge.on_conflict == Some(OnConflict::Leave))
    {
        return Ok(Ok(()));
    }
    let (id, tip) = match async { session.tip(&base_of(&repo, session).await?).await }.await {
        Ok(tip) => (repo.id, tip),
        Err(error) => return Ok(Err(error)),
    };
    let query = sqlx::query_as(
        "SELECT commit, branch FROM pull_requests
         WHERE repo_id = $1 AND NOT has_ended AND commit IS NOT NULL AND compared_with IS DISTINCT FROM $2
         ORDER BY compared_at NULLS FIRST LIMIT $3",
    );
    let commits =
        query.bind(id).bind(&tip).bind(COMPARED_AT_ONCE).fetch_all(&mut *db.read().await?).await?;
    if commits.is_empty() {
        return Ok(Ok(()));
    }
    let probe = FindConflicts { of: outside.probed(db, workspace, repo).await?, commits };
    let (commits, conflicts): (Vec<_>, Vec<_>) =
        db.bus().call(&probe).await.unwrap_or_default().into_iter().unzip();
    let query = sqlx::query(
        "UPDATE pull_requests SET compared_with = $2, compared_at = now(), has_conflict = conflicts,
             due_at = CASE WHEN conflicts AND NOT has_conflict THEN now() ELSE due_at END
         FROM unnest($3::text[], $4::boolean[]) found (compared, conflicts)
         WHERE repo_id = $1 AND NOT has_ended AND commit = compared",
    );
    query.bind(id).bind(tip).bind(commits).bind(conflicts).execute(&mut *db.read().await?).await?;
    Ok(Ok(()))
}

/// Makes due what a forge's webhook may be about. Nothing that it says is believed.
pub async fn take_hint(db: &mut PgConnection, repo: RepoId, body: &[u8]) -> Result<()> {
    static COMMIT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9a-f]{40}").expect("the pattern is valid"));
    let event: Value = serde_json::from_slice(body).unwrap_or_default();
    let is_only_a_start = event["state"] == "pending"
        || ["check_run", "workflow_job", "workflow_run"]
            .iter()
            .any(|kind| event[kind].is_object() && event["action"] != "completed");
    if is_only_a_start {
        return Ok(());
    }
    let places =
        ["/pull_request/number", "/issue/number", "/merge_request/iid", "/object_attributes/iid"];
    let numbers = Vec::from_iter(places.iter().filter_map(|place| event.pointer(place)?.as_i64()));
    let commits = Vec::from_iter(
        COMMIT.find_iter(body).map(|found| String::from_utf8_lossy(found.as_bytes()).into_owned()),
    );
    let query = sqlx::query(
        "WITH polled AS (UPDATE forge_polls SET due_at = now() WHERE repo_id = $1)
         UPDATE pull_requests SET due_at = now() WHERE repo_id = $1 AND NOT has_ended AND failures = 0
             AND ((shown::jsonb ->> 'number')::bigint = ANY($2) OR commit = ANY($3))",
    );
    query.bind(repo).bind(numbers).bind(commits).execute(db).await?;
    Ok(())
}
