//! Starting a trigger's work. It is stored in one commit with the key of what has set it off, so it starts once.

use std::collections::BTreeMap;

use naqsha_db::{Commit, Db, Error, Json, Result};
use naqsha_protocol::{
    access::Principal,
    api::{forges::Cause, spaces::CreateSpace, triggers::Launch},
    id::{AgentId, FiringId, PipelineRunId, RepoId, SpaceId},
    mode::Mode,
    problem::Code,
};
use serde_json::json;
use sqlx::PgConnection;
use uuid::Uuid;

use super::store::Row;
use crate::{
    catalog,
    lifecycle::{Audience, OutsideMessage, records::title_of},
    pipelines::{self, running::TriggerInput},
    quoting::{WARNING, quoted},
    storage,
};

const PROMPT: &str = include_str!("../../prompts/ticket.md");
const TICKET_BYTES: usize = 64 * 1024;
/// A tracker in a loop must not be able to spend a month's budget.
const MAX_IN_AN_HOUR: i64 = 200;

/// One time that a trigger is set off.
pub struct Occurrence {
    /// Tells it from every other of its trigger's.
    pub key: String,
    pub cause: Cause,
    pub by: Principal,
    pub title: String,
    pub url: Option<String>,
    /// The ticket. A schedule has none.
    pub text: Option<String>,
    /// The number of the forge's issue.
    pub issue: Option<i64>,
    /// Why it must start nothing.
    pub refusal: Option<String>,
}

#[derive(Default)]
struct Started {
    space_id: Option<SpaceId>,
    pipeline_run_id: Option<PipelineRunId>,
    issue_id: Option<Uuid>,
}

pub async fn has_fired(db: &mut PgConnection, trigger: &Row, key: &str) -> Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM firings WHERE trigger_id = $1 AND key = $2)",
    );
    Ok(query.bind(trigger.id).bind(key).fetch_one(db).await?)
}

/// Work that cannot be started is recorded as refused. Only past the hourly limit is nothing recorded, so
/// that the same occurrence can come again.
pub async fn fire(db: &Db, trigger: &Row, mut occurrence: Occurrence) -> Result<()> {
    match record(db, trigger, &occurrence).await {
        Err(Error::Refused(problem))
            if problem.status < 500 && problem.code != Code::RateLimited =>
        {
            occurrence.refusal = Some(problem.detail);
            record(db, trigger, &occurrence).await
        }
        result => result,
    }
}

async fn record(db: &Db, trigger: &Row, occurrence: &Occurrence) -> Result<()> {
    let (mut commit, workspace) = (db.begin().await?, trigger.workspace_id);
    catalog::store::lock_workspace(&mut commit, workspace).await?;
    let is_current =
        super::store::get(&mut commit, workspace, trigger.id).await?.is_some_and(|now| now.enabled);
    if !is_current || has_fired(&mut commit, trigger, &occurrence.key).await? {
        return Ok(());
    }
    let Started { space_id, pipeline_run_id, issue_id } = match occurrence.refusal {
        Some(_) => Started::default(),
        None => start(&mut commit, trigger, occurrence).await?,
    };
    let query = sqlx::query(
        "INSERT INTO firings (id, trigger_id, key, principal, title, url, issue_id, space_id, pipeline_run_id, refusal)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    );
    let Occurrence { key, by, title, url, refusal, .. } = occurrence;
    let query = query
        .bind(FiringId::generate())
        .bind(trigger.id)
        .bind(key)
        .bind(Json(by))
        .bind(title_of(title))
        .bind(url);
    query
        .bind(issue_id)
        .bind(space_id)
        .bind(pipeline_run_id)
        .bind(refusal)
        .execute(&mut *commit)
        .await?;
    if refusal.is_none() {
        commit.audit(json!({"trigger_id": trigger.id, "space_id": space_id, "pipeline_run_id": pipeline_run_id}));
        commit.attribute_to(workspace, by.clone(), "trigger.fire");
    }
    commit.finish().await
}

async fn start(commit: &mut Commit, trigger: &Row, occurrence: &Occurrence) -> Result<Started> {
    let query = sqlx::query_scalar(
        "SELECT count(*) FROM firings WHERE trigger_id = $1 AND at > now() - interval '1 hour' AND refusal IS NULL",
    );
    if query
        .bind(trigger.id)
        .fetch_one(&mut **commit)
        .await
        .map(|count: i64| count >= MAX_IN_AN_HOUR)?
    {
        return Err(Code::RateLimited
            .because(format_args!("a trigger starts work at most {MAX_IN_AN_HOUR} times an hour"))
            .into());
    }
    let issue = trigger.occasion.0.repo_id().zip(occurrence.issue);
    let ticket = occurrence
        .text
        .as_ref()
        .map(|text| format!("{WARNING}\n\n{}", quoted("a ticket", text, TICKET_BYTES)));
    let mut started = Started::default();
    match &trigger.launch.0 {
        Launch::Pipeline { pipeline_id, input } => {
            let input = input_for(
                input,
                ticket.map(|ticket| (ticket, occurrence.url.clone().unwrap_or_default())),
            );
            let owner = (trigger.workspace_id, trigger.saved_by);
            let run = pipelines::running::start_for_trigger(
                commit,
                owner,
                &occurrence.by,
                *pipeline_id,
                &input,
            );
            started.pipeline_run_id = Some(run.await?);
        }
        Launch::Plan { agent_id, repo_ids, prompt } => {
            let message = OutsideMessage {
                cause: occurrence.cause,
                from: vec![occurrence.by.clone()],
                url: occurrence.url.clone(),
                title: occurrence.title.clone(),
                text: Vec::from_iter(
                    prompt.as_deref().into_iter().chain(occurrence.text.as_deref()),
                )
                .join("\n\n"),
                prompt: format!(
                    "{}\n\n{}",
                    prompt.as_deref().unwrap_or(PROMPT).trim(),
                    ticket.unwrap_or_default()
                )
                .trim()
                .to_owned(),
            };
            let earlier = match issue {
                Some(issue) => conversation_of(commit, issue).await?,
                None => None,
            };
            let (space, author) = (
                space_for(*agent_id, repo_ids, &occurrence.title),
                prompt.as_ref().map(|_| trigger.saved_by),
            );
            let opened = storage::apply(commit, trigger.workspace_id, |state| {
                let id =
                    earlier.map_or_else(|| state.open_space(&space, Audience::People, None), Ok)?;
                state.post_from_outside(id, &message, author).map(|_| id)
            });
            started.space_id = Some(opened.await?);
        }
    }
    if let Some((repo, number)) = issue {
        let query = sqlx::query_scalar(
            "INSERT INTO issues (id, workspace_id, repo_id, number, space_id, pipeline_run_id)
             VALUES (gen_random_uuid(), $1, $2, $3, $4, $5)
             ON CONFLICT (repo_id, number) DO UPDATE SET space_id = $4, pipeline_run_id = $5, due_at = now()
             RETURNING id",
        );
        let query = query.bind(trigger.workspace_id).bind(repo).bind(number).bind(started.space_id);
        started.issue_id =
            Some(query.bind(started.pipeline_run_id).fetch_one(&mut **commit).await?);
    }
    Ok(started)
}

/// An issue's conversation hears more of it for as long as it is still planning.
async fn conversation_of(
    db: &mut PgConnection,
    (repo, number): (RepoId, i64),
) -> Result<Option<SpaceId>> {
    let query = sqlx::query_scalar(
        "SELECT space_id FROM issues WHERE repo_id = $1 AND number = $2
             AND (SELECT mode FROM spaces WHERE id = space_id) = 'plan'",
    );
    Ok(query.bind(repo).bind(number).fetch_optional(db).await?)
}

pub fn space_for(agent_id: AgentId, repo_ids: &[RepoId], title: &str) -> CreateSpace {
    let title = title_of(title);
    let title = title[..title.floor_char_boundary(naqsha_protocol::limit::NAME)].parse().ok();
    CreateSpace {
        agent_id,
        title,
        mode: Some(Mode::Plan),
        repo_ids: Some(repo_ids.to_vec()),
        git_author: None,
    }
}

/// `ticket` is its text, marked as data, and its URL.
pub fn input_for(own: &BTreeMap<String, String>, ticket: Option<(String, String)>) -> TriggerInput {
    let has_outside_text = ticket.is_some();
    let of_ticket = ticket
        .into_iter()
        .flat_map(|(text, url)| [("ticket".to_owned(), text), ("url".to_owned(), url)]);
    let values = own.clone().into_iter().chain(of_ticket).map(|(name, text)| (name, text.into()));
    TriggerInput { values: values.collect(), has_outside_text }
}
