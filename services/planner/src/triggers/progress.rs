//! The one comment that an issue gets, which is edited as its work goes on. Everyone who can read the issue
//! sees it, so it holds only states and links.

use chrono::{DateTime, Utc};
use naqsha_db::{Db, Json, Result};
use naqsha_forge::{Error, Session, text};
use naqsha_protocol::{
    api::{
        forges::{PullRequest, PullRequestState},
        notifications::NotificationData,
        plans::PlanStatus,
    },
    id::{PipelineRunId, PlanId, RepoId, SpaceId, WorkspaceId},
};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::{
    catalog::Outside,
    jobs::{self, CLAIM, Setback},
    lifecycle::records::Phase,
};

#[derive(sqlx::FromRow)]
pub struct Issue {
    id: Uuid,
    workspace_id: WorkspaceId,
    repo_id: RepoId,
    number: i64,
    space_id: Option<SpaceId>,
    pipeline_run_id: Option<PipelineRunId>,
    comment_id: Option<String>,
    said: String,
    claimed_until: DateTime<Utc>,
    failures: i32,
    problem: Option<String>,
}

pub async fn note_news(db: &mut PgConnection, about: &NotificationData) -> Result<()> {
    let query = sqlx::query(
        "UPDATE issues SET due_at = now() WHERE id = ANY(ARRAY(
             SELECT id FROM issues WHERE space_id = $1 UNION ALL SELECT id FROM issues WHERE pipeline_run_id = $2
         ))",
    );
    query.bind(about.space_id).bind(about.pipeline_run_id).execute(db).await?;
    Ok(())
}

pub async fn claim(db: &Db, most: i64) -> Result<Vec<Issue>> {
    let query = sqlx::query_as(
        "UPDATE issues SET due_at = now() + $2, claimed_until = now() + $2 WHERE id = ANY(ARRAY(
             SELECT id FROM issues WHERE due_at <= now() AND claimed_until <= now()
             ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
         )) RETURNING id, workspace_id, repo_id, number, space_id, pipeline_run_id, comment_id, said, claimed_until,
             failures, problem",
    );
    Ok(query.bind(most).bind(CLAIM).fetch_all(&mut *db.read().await?).await?)
}

pub async fn write(db: &Db, outside: &Outside, issue: Issue) -> Result<()> {
    let words = words(&mut *db.snapshot().await?, outside, &issue).await?;
    let written = jobs::in_time(async {
        if words == issue.said && issue.failures == 0 {
            return Ok(Ok(issue.comment_id.clone()));
        }
        Ok(match outside.session(db, issue.workspace_id, issue.repo_id).await?.1 {
            Ok(session) => say(&session, &issue, &words).await.map(Some),
            Err(error) => Err(error),
        })
    });
    let (comment_id, said, setback) = match written.await? {
        Ok(id) => (id, &words, Setback::none(None)),
        Err(error) => (
            issue.comment_id.clone(),
            &issue.said,
            Setback::after(&error, issue.failures, &issue.problem),
        ),
    };
    let query = sqlx::query(
        "UPDATE issues SET comment_id = $3, said = $4, failures = $5, problem = $6, claimed_until = now(),
             due_at = CASE due_at WHEN claimed_until THEN now() + $7 ELSE due_at END
         WHERE id = $1 AND claimed_until = $2",
    );
    let query = query.bind(issue.id).bind(issue.claimed_until).bind(comment_id).bind(said);
    query
        .bind(setback.failures)
        .bind(setback.problem)
        .bind(setback.pause)
        .execute(&mut *db.read().await?)
        .await?;
    Ok(())
}

/// Gives the comment's id. One that someone has deleted is made again.
async fn say(session: &Session<'_>, issue: &Issue, words: &str) -> Result<String, Error> {
    let mark = issue.id.simple().to_string();
    let body = text::own_comment(&mark, words);
    if let Some(id) = &issue.comment_id {
        match session.edit_comment(issue.number, id, &body).await {
            Err(error) if error.is_not_found() => {}
            edited => return edited.map(|()| id.clone()),
        }
    }
    match session
        .comments(issue.number)
        .await?
        .into_iter()
        .find(|comment| text::own_id(&comment.body) == Some(&mark))
    {
        Some(earlier) => {
            session.edit_comment(issue.number, &earlier.id, &body).await.map(|()| earlier.id)
        }
        None => session.comment(issue.number, &body).await,
    }
}

async fn words(db: &mut PgConnection, outside: &Outside, issue: &Issue) -> Result<String> {
    let link = |what: &str, path: String, id: String| match outside.link(issue.workspace_id, &path)
    {
        Some(url) => format!("[Open the {what} in Naqsha]({url})"),
        None => format!("The {what} in Naqsha is `{id}`."),
    };
    let Some(space) = issue.space_id else {
        let query = sqlx::query_as(
            "SELECT pipeline_run_id, phase FROM orchestrations WHERE pipeline_run_id = $1",
        );
        let (run, phase): (PipelineRunId, Phase) =
            query.bind(issue.pipeline_run_id).fetch_one(db).await?;
        let state = match phase {
            Phase::Stepping | Phase::Merging => "is running",
            Phase::Completed => "has completed",
            Phase::Failed => "has failed",
            Phase::Cancelled => "has been cancelled",
        };
        return Ok(format!(
            "**Naqsha's pipeline for this {state}.** {}",
            link("run", format!("/pipelines/runs/{run}"), run.to_string())
        ));
    };
    let query = sqlx::query_as(
        "SELECT id, status FROM plans JOIN revisions ON plan_id = id AND revisions.revision = plans.revision
         WHERE workspace_id = $1 AND space_id = $2 ORDER BY id DESC LIMIT 1",
    );
    let plan: Option<(PlanId, PlanStatus)> =
        query.bind(issue.workspace_id).bind(space).fetch_optional(&mut *db).await?;
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM runs WHERE space_id = $1 AND state <> 'ended')",
    );
    let is_busy: bool = query.bind(space).fetch_one(&mut *db).await?;
    let state = match plan.map(|(_, status)| status) {
        None if is_busy => "Naqsha is making a plan for this",
        None => "Naqsha has no plan for this, and waits for a person",
        Some(PlanStatus::Draft | PlanStatus::Proposed) => "A plan waits for approval",
        Some(PlanStatus::Rejected) => "The plan has been rejected",
        Some(PlanStatus::Running) => "The plan has been approved, and is running",
        Some(PlanStatus::Paused) => "The plan waits for a higher cap",
        Some(PlanStatus::Completed) => "The plan has completed",
        Some(PlanStatus::Failed) => "The plan has failed",
        Some(PlanStatus::Cancelled) => "The plan has been cancelled",
    };
    let link = match plan {
        Some((plan, _)) => link("plan", format!("/spaces/{space}/plans/{plan}"), plan.to_string()),
        None => link("conversation", format!("/spaces/{space}"), space.to_string()),
    };
    let query = sqlx::query_scalar(
        "SELECT shown FROM pull_requests WHERE space_id = $1 ORDER BY id LIMIT 20",
    );
    let pulls: Vec<Json<Option<PullRequest>>> = query.bind(space).fetch_all(db).await?;
    let pulls = pulls.into_iter().filter_map(|Json(pull)| pull).map(
        |PullRequest { url, state, .. }| {
            let state = match state {
                PullRequestState::Draft => "is a draft until its CI passes",
                PullRequestState::Open => "is ready for review",
                PullRequestState::Merged => "has been merged",
                PullRequestState::Closed => "has been closed",
            };
            format!("\n\nIts [pull request]({url}) {state}.")
        },
    );
    Ok(format!("**{state}.** {link}{}", String::from_iter(pulls)))
}
