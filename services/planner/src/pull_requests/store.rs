//! The rows of pull requests, and their claims.

use std::time::Duration;

use chrono::{DateTime, Utc};
use naqsha_db::{Db, Json, Result};
use naqsha_forge::{Error, Pull};
use naqsha_protocol::{
    api::forges::{OnForge, PullRequest, PullRequestState},
    event::Event,
    id::{PlanId, PullRequestId, RepoId, RunId, SpaceId, WorkspaceId},
    limit,
    text::clip,
};
use sqlx::PgConnection;

use super::rules;
use crate::{catalog, storage};

/// How long a pull request stays with a replica that has gone silent.
const CLAIM: Duration = Duration::from_secs(30);
/// How often a repository with open pull requests is asked which have changed.
const POLL: Duration = Duration::from_secs(10);

pub enum Due {
    PullRequest(Box<Job>),
    Repository(WorkspaceId, RepoId),
}

#[derive(sqlx::FromRow)]
pub struct Job {
    pub id: PullRequestId,
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub repo_id: RepoId,
    pub branch: String,
    pub run_id: RunId,
    pub plan_id: Option<PlanId>,
    pub shown: Json<Option<PullRequest>>,
    pub was_ready: bool,
    pub is_described: bool,
    version: String,
    changed_at: DateTime<Utc>,
    /// The end of this claim, by which it is also known.
    due_at: DateTime<Utc>,
    failures: i32,
    problem: Option<String>,
}

/// What a visit has found.
pub struct Seen {
    pub pull: Pull,
    pub is_described: bool,
}

impl Job {
    pub fn unchanged_for(&self, pull: &Pull) -> Duration {
        let age = (self.due_at - CLAIM - self.changed_at).to_std().unwrap_or_default();
        if pull.version == self.version { age } else { Duration::ZERO }
    }
}

/// Claims at most this many pull requests, and as many repositories.
pub async fn claim(db: &Db, most: usize) -> Result<Vec<Due>> {
    let db = &mut *db.read().await?;
    let query = sqlx::query_as(
        "UPDATE pull_requests SET due_at = now() + $2 WHERE id = ANY(ARRAY(
             SELECT id FROM pull_requests WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
         )) RETURNING id, workspace_id, space_id, repo_id, branch, run_id, plan_id, shown, was_ready, version,
             is_described, changed_at, due_at, failures, problem",
    );
    let jobs: Vec<Job> = query.bind(most as i64).bind(CLAIM).fetch_all(&mut *db).await?;
    let query = sqlx::query_as(
        "UPDATE forge_polls SET due_at = now() + $2 WHERE repo_id = ANY(ARRAY(
             SELECT repo_id FROM forge_polls WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
         )) RETURNING workspace_id, repo_id",
    );
    let repos: Vec<(WorkspaceId, RepoId)> =
        query.bind(most as i64).bind(POLL).fetch_all(db).await?;
    let repos = repos.into_iter().map(|(workspace, repo)| Due::Repository(workspace, repo));
    Ok(jobs.into_iter().map(|job| Due::PullRequest(job.into())).chain(repos).collect())
}

/// A repository is no longer polled once none of its pull requests is followed.
pub async fn note_changes(db: &mut PgConnection, repo: RepoId, pulls: &[Pull]) -> Result<()> {
    let query = sqlx::query(
        "WITH idle AS (
             DELETE FROM forge_polls WHERE repo_id = $1 AND NOT EXISTS (
                 SELECT FROM pull_requests WHERE repo_id = $1 AND NOT has_ended AND due_at IS NOT NULL
             )
         )
         UPDATE pull_requests SET due_at = now() FROM unnest($2::bigint[], $3::text[]) seen (number, latest)
         WHERE repo_id = $1 AND NOT has_ended AND failures = 0
             AND (shown::jsonb ->> 'number')::bigint = number AND version <> latest",
    );
    let numbers = Vec::from_iter(pulls.iter().map(|pull| pull.shown.number));
    let versions = Vec::from_iter(pulls.iter().map(|pull| &*pull.version));
    query.bind(repo).bind(numbers).bind(versions).execute(db).await?;
    Ok(())
}

/// Stores what a visit has found, and tells the conversation of any change. If the row has been made due
/// or claimed again in the meantime, that is left to the later visit.
pub async fn record(db: &Db, job: &Job, seen: Result<Seen, Error>) -> Result<()> {
    let is_described = seen.as_ref().map_or(job.is_described, |seen| seen.is_described);
    let seen = seen.map(|seen| seen.pull);
    let (shown, version, failures) = match &seen {
        Ok(pull) => (Some(pull.shown.clone()), &pull.version, 0),
        Err(_) => (job.shown.0.clone(), &job.version, job.failures + 1),
    };
    let state = shown.as_ref().map(|pull| pull.state);
    let was_ready = job.was_ready || state == Some(PullRequestState::Open);
    let has_ended = state.is_some_and(PullRequestState::has_ended);
    let (pause, problem) = match &seen {
        Ok(pull) => (
            (!has_ended)
                .then(|| rules::pause(!was_ready || !is_described, job.unchanged_for(pull))),
            None,
        ),
        Err(error) => {
            let (pause, told) = rules::after_failure(error, failures);
            (pause, told.map(|told| clip(&told, limit::NOTE)).or(job.problem.clone()))
        }
    };
    let is_news = shown != job.shown.0 || problem != job.problem;

    let mut commit = db.begin().await?;
    if is_news {
        // A delivery takes this lock before the row's.
        catalog::store::lock_workspace(&mut commit, job.workspace_id).await?;
    }
    let query = sqlx::query(
        "WITH polled AS (
             INSERT INTO forge_polls (repo_id, workspace_id, due_at) SELECT $10, $11, now() + $12 WHERE $7 = 0
             ON CONFLICT DO NOTHING
         )
         UPDATE pull_requests SET shown = $3, has_ended = $4, was_ready = $5, version = $6, failures = $7,
             problem = $8, due_at = now() + $9, is_described = $13,
             changed_at = CASE version WHEN $6 THEN changed_at ELSE now() END
         WHERE id = $1 AND due_at = $2",
    );
    let query =
        query.bind(job.id).bind(job.due_at).bind(Json(&shown)).bind(has_ended).bind(was_ready);
    let query = query.bind(version).bind(failures).bind(&problem).bind(pause.map(whole_seconds));
    let query = query.bind(job.repo_id).bind(job.workspace_id).bind(POLL).bind(is_described);
    if query.execute(&mut *commit).await?.rows_affected() == 1 && is_news {
        let on_forge = OnForge {
            awaits_pull_request: shown.is_none(),
            pull_request: shown,
            forge_problem: problem,
            needs_person: None,
        };
        let (repo_id, branch, plan_id) = (job.repo_id, job.branch.clone(), job.plan_id);
        let changed = Event::PullRequestChanged { repo_id, branch, plan_id, on_forge };
        storage::apply(&mut commit, job.workspace_id, |state| {
            state.log(job.space_id, changed.clone());
            Ok(())
        })
        .await?;
    }
    commit.finish().await
}

/// Postgres takes no nanoseconds.
fn whole_seconds(pause: Duration) -> Duration {
    Duration::from_secs(pause.as_secs_f64().ceil() as u64)
}
