//! The rows of pull requests, and their claims.

use std::time::Duration;

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Db, Json, Result};
use naqsha_forge::{Error, Pull};
use naqsha_protocol::{
    api::{
        forges::{OnForge, PullRequest, PullRequestState},
        notifications::{ChannelTopic, NotificationData},
    },
    event::Event,
    id::{PlanId, PullRequestId, RepoId, RunId, SpaceId, WorkspaceId},
    internal::{
        code::Head,
        round::{Aim, Round},
    },
};
use serde_json::json;

use super::{
    reviews::Ended,
    rules::{self, Progress},
};
use crate::{
    jobs::{self, CLAIM, Setback},
    lifecycle::{Decided, OutsideMessage, State, records::title_of},
    storage,
};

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
    pub progress: Json<Progress>,
    version: String,
    changed_at: DateTime<Utc>,
    /// The end of this claim, by which it is also known.
    claimed_until: DateTime<Utc>,
    failures: i32,
    problem: Option<String>,
    needs_person: Option<String>,
    commit: Option<String>,
    has_conflict: bool,
}

/// What a visit has found.
pub struct Seen {
    pub pull: Pull,
    pub is_described: bool,
    /// It waits for something that no poll of its repository would show.
    pub is_waiting: bool,
    pub progress: Progress,
    /// The round that is to start.
    pub round: Option<(Aim, OutsideMessage)>,
    /// What has cut the visit short, after the pull request itself had been read.
    pub error: Option<Error>,
}

impl Job {
    pub fn unchanged_for(&self, pull: &Pull) -> Duration {
        let age = (self.claimed_until - CLAIM - self.changed_at).to_std().unwrap_or_default();
        if pull.version == self.version { age } else { Duration::ZERO }
    }

    pub fn conflicts_at(&self, pull: &Pull) -> bool {
        self.has_conflict && self.commit.as_ref() == Some(&pull.commit)
    }

    fn round_id(&self) -> Option<RunId> {
        self.progress.0.round.as_ref()?.run_id
    }
}

/// A pull request whose round has ended is due too.
pub async fn claim(db: &Db, most: i64) -> Result<Vec<Job>> {
    let db = &mut *db.read().await?;
    let query = sqlx::query(
        "UPDATE pull_requests SET round_id = NULL, due_at = now(), changed_at = now() WHERE id = ANY(ARRAY(
             SELECT id FROM pull_requests
             WHERE round_id IS NOT NULL AND (SELECT state FROM runs WHERE id = round_id) = 'ended'
             FOR UPDATE SKIP LOCKED
         ))",
    );
    query.execute(&mut *db).await?;
    let query = sqlx::query_as(
        "UPDATE pull_requests SET due_at = now() + $2, claimed_until = now() + $2 WHERE id = ANY(ARRAY(
             SELECT id FROM pull_requests WHERE due_at <= now() AND claimed_until <= now()
             ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
         )) RETURNING id, workspace_id, space_id, repo_id, branch, run_id, plan_id, shown, was_ready, version,
             is_described, progress, changed_at, claimed_until, failures, problem, needs_person, commit, has_conflict",
    );
    Ok(query.bind(most).bind(CLAIM).fetch_all(db).await?)
}

/// None unless the pull request has a round, which has ended.
pub async fn ended_round(db: &Db, job: &Job) -> Result<Option<Ended>> {
    let Some(run_id) = job.round_id() else { return Ok(None) };
    let run =
        storage::read(&mut *db.read().await?, job.workspace_id, |state| state.run(run_id)).await?;
    Ok(run.end().map(|end| Ended {
        run_id,
        outcome: end.outcome,
        summary: end.summary.clone().unwrap_or_default(),
        pushed: end
            .branches
            .iter()
            .find(|branch| branch.repo_id == job.repo_id)
            .map(|branch| branch.commit.clone()),
    }))
}

/// Stores what a visit has found, starts its round, and tells the conversation of any change, all in one
/// commit. If another replica has claimed the row in the meantime, all of that is left to it.
pub async fn record(db: &Db, job: &Job, seen: Result<Seen, Error>) -> Result<()> {
    let after = |error| Setback::after(error, job.failures, &job.problem);
    let mut seen = match seen {
        Ok(seen) => seen,
        Err(error) => return record_failure(db, job, after(&error)).await,
    };
    let (state, age) = (seen.pull.shown.state, job.unchanged_for(&seen.pull));
    let has_ended = state.has_ended();
    let pause = rules::pause(
        seen.is_waiting,
        if seen.progress.unsent.is_empty() { age } else { Duration::ZERO },
    );
    let setback = seen.error.as_ref().map_or(Setback::none((!has_ended).then_some(pause)), after);
    let now = OnForge {
        pull_request: Some(seen.pull.shown.clone()),
        forge_problem: setback.problem.clone(),
        needs_person: seen
            .progress
            .stuck
            .as_ref()
            .filter(|_| !has_ended)
            .map(|stuck| stuck.why.clone()),
        awaits_pull_request: false,
    };

    let mut commit = db.begin().await?;
    if now != job.on_forge() || seen.round.is_some() {
        let round = seen.round.take().map(|(aim, message)| {
            let head =
                Head { branch: job.branch.clone(), commit: seen.pull.commit.clone(), base: None };
            (Round { repo_id: job.repo_id, head, aim }, message)
        });
        let started = storage::apply(&mut commit, job.workspace_id, |state| {
            announce(state, job, &now)?;
            job.round_id().filter(|_| has_ended).map_or(Ok(()), |run| state.stop(run))?;
            round
                .as_ref()
                .map(|(round, message)| state.start_round(job.run_id, job.plan_id, round, message))
                .transpose()
        });
        if let (Some(run_id), Some(under_way)) = (started.await?, &mut seen.progress.round) {
            under_way.run_id = Some(run_id);
            for reviewer in round.into_iter().flat_map(|(_, message)| message.from) {
                commit.audit(
                    json!({"repo_id": job.repo_id, "space_id": job.space_id, "run_id": run_id}),
                );
                commit.attribute_to(job.workspace_id, reviewer, "pull_request.answer");
            }
        }
    }
    let query = sqlx::query(
        "WITH polled AS (
             INSERT INTO forge_polls (repo_id, workspace_id, due_at) VALUES ($10, $11, now() + $12)
             ON CONFLICT DO NOTHING
         )
         UPDATE pull_requests SET shown = $3, has_ended = $4, was_ready = was_ready OR $5, version = $6,
             failures = $7, problem = $8, claimed_until = now(),
             due_at = CASE WHEN due_at = claimed_until OR $4 THEN now() + $9 ELSE due_at END,
             is_described = $13 AND plan_id IS NOT DISTINCT FROM $18,
             changed_at = CASE version WHEN $6 THEN changed_at ELSE now() END,
             progress = $14, needs_person = $15, round_id = $16,
             compared_with = CASE commit WHEN $17 THEN compared_with END,
             has_conflict = has_conflict AND commit = $17, commit = $17
         WHERE id = $1 AND claimed_until = $2",
    );
    let query =
        query.bind(job.id).bind(job.claimed_until).bind(Json(&now.pull_request)).bind(has_ended);
    let query = query.bind(state == PullRequestState::Open).bind(&seen.pull.version);
    let query = query.bind(setback.failures).bind(&setback.problem).bind(setback.pause);
    let query = query
        .bind(job.repo_id)
        .bind(job.workspace_id)
        .bind(jobs::pause_after_poll(0))
        .bind(seen.is_described);
    let round_id =
        seen.progress.round.as_ref().and_then(|round| round.run_id).filter(|_| !has_ended);
    let query = query
        .bind(Json(&seen.progress))
        .bind(&now.needs_person)
        .bind(round_id)
        .bind(&seen.pull.commit);
    let rows = query.bind(job.plan_id).execute(&mut *commit).await?.rows_affected();
    finish_if_held(commit, rows).await
}

async fn record_failure(
    db: &Db,
    job: &Job,
    Setback { failures, pause, problem }: Setback,
) -> Result<()> {
    let mut commit = db.begin().await?;
    if problem != job.problem {
        let now = OnForge { forge_problem: problem.clone(), ..job.on_forge() };
        storage::apply(&mut commit, job.workspace_id, |state| announce(state, job, &now)).await?;
    }
    let query = sqlx::query(
        "UPDATE pull_requests SET failures = $3, problem = $4, claimed_until = now(),
             due_at = CASE due_at WHEN claimed_until THEN now() + $5 ELSE due_at END
         WHERE id = $1 AND claimed_until = $2",
    );
    let query = query.bind(job.id).bind(job.claimed_until).bind(failures).bind(problem).bind(pause);
    let rows = query.execute(&mut *commit).await?.rows_affected();
    finish_if_held(commit, rows).await
}

async fn finish_if_held(commit: Commit, rows: u64) -> Result<()> {
    if rows == 1 { commit.finish().await } else { Ok(()) }
}

impl Job {
    fn on_forge(&self) -> OnForge {
        OnForge {
            pull_request: self.shown.0.clone(),
            forge_problem: self.problem.clone(),
            needs_person: self.needs_person.clone(),
            awaits_pull_request: self.shown.0.is_none(),
        }
    }
}

/// Tells the conversation, and the channels that care, how a pull request stands now.
fn announce(state: &mut State, job: &Job, now: &OnForge) -> Decided<()> {
    if *now == job.on_forge() {
        return Ok(());
    }
    let (repo_id, branch, plan_id) = (job.repo_id, job.branch.clone(), job.plan_id);
    state.log(
        job.space_id,
        Event::PullRequestChanged { repo_id, branch, plan_id, on_forge: now.clone() },
    );
    let [was, is] =
        [&job.shown.0, &now.pull_request].map(|pull| pull.as_ref().map(|pull| pull.state));
    let (topic, what) = match (is.filter(|_| is != was), &now.needs_person) {
        (Some(PullRequestState::Merged), _) => {
            (Some((ChannelTopic::Merged, "pull_request.merged")), "has been merged")
        }
        (Some(PullRequestState::Open), _) => {
            (Some((ChannelTopic::Waiting, "pull_request.ready")), "is ready for review")
        }
        (_, Some(_)) if now.needs_person != job.needs_person => {
            (Some((ChannelTopic::Waiting, "pull_request.stuck")), "needs a person")
        }
        _ if now.forge_problem.is_some() && job.problem.is_none() => {
            (Some((ChannelTopic::Failed, "pull_request.failed")), "has a problem with its forge")
        }
        _ => (None, ""),
    };
    let text = format!("A pull request {what}: {}", title_of(&state.task(job.run_id)?.title));
    let pull_request_url = now.pull_request.as_ref().map(|pull| pull.url.clone());
    state.tell(
        topic,
        NotificationData { plan_id, pull_request_url, ..state.about(job.space_id, text) },
    );
    Ok(())
}
