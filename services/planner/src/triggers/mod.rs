//! Triggers: a label, a mention, a webhook or a schedule starts a conversation in plan mode, or a pipeline.
//!
//! - [`store`]: their rows
//! - [`watching`], [`schedule`], [`payload`]: finding out that one has been set off
//! - [`firing`]: starting its work, once
//! - [`progress`]: the one comment that an issue gets

mod firing;
mod payload;
mod progress;
mod schedule;
mod store;
mod watching;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        triggers::{
            DeleteTrigger, Firing, Launch, ListFirings, ListTriggers, Occasion, SaveTrigger,
            Trigger,
        },
    },
    id::{FiringId, TriggerId, WorkspaceId},
    page::Page,
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::{
    payload::receive,
    progress::note_news,
    store::{secret_of, take_hint},
};
use crate::{
    catalog::{self, Outside},
    jobs,
    lifecycle::Audience,
    pipelines, storage,
};

const MAX_AT_ONCE: usize = 16;

pub async fn watch(db: &Db, outside: &Outside) {
    tokio::join!(
        jobs::work_off(
            "triggers",
            MAX_AT_ONCE,
            |most| store::claim(db, most),
            |row| watching::attend_to(db, outside, row)
        ),
        jobs::work_off(
            "issues",
            MAX_AT_ONCE,
            |most| progress::claim(db, most),
            |issue| progress::write(db, outside, issue)
        ),
    );
}

pub async fn save(
    commit: &mut Commit,
    caller: &Caller,
    mut request: SaveTrigger,
) -> Result<Trigger> {
    let workspace = caller.workspace_id;
    catalog::store::lock_workspace(commit, workspace).await?;
    if let (Launch::Plan { repo_ids, .. }, Some(watched)) =
        (&mut request.starts, request.on.repo_id())
        && !repo_ids.contains(&watched)
    {
        repo_ids.insert(0, watched);
    }
    let due_at = match &request.on {
        Occasion::Label { repo_id, .. } | Occasion::Mention { repo_id, .. } => {
            let repo = catalog::store::repos_by_id(commit, workspace, &[*repo_id]).await?.remove(0);
            if repo.delivery.forge.is_none() {
                return Err(Problem::invalid(
                    "on.repo_id",
                    "has no forge, whose issues could be read",
                )
                .into());
            }
            Some(store::now(commit).await?)
        }
        Occasion::Webhook { secret } => {
            catalog::secrets::require_one(commit, workspace, "on.secret", secret)
                .await
                .map(|()| None)?
        }
        Occasion::Schedule { cron, time_zone } => {
            Some(schedule::next(cron, time_zone.as_deref(), store::now(commit).await?)?)
        }
    };
    check_launch(commit, workspace, &request).await?;
    catalog::store::note_listener(commit, workspace).await?;
    let trigger = store::save(commit, caller, &request, due_at).await?;
    let starts = match &trigger.starts {
        Launch::Plan { agent_id, repo_ids, .. } => {
            json!({"agent_id": agent_id, "repo_ids": repo_ids})
        }
        Launch::Pipeline { pipeline_id, .. } => json!({"pipeline_id": pipeline_id}),
    };
    commit.audit(json!({
        "trigger_id": trigger.id, "on": trigger.on, "starts": starts, "enabled": trigger.enabled,
    }));
    Ok(trigger)
}

/// Refuses now what could not be started when the trigger is set off.
async fn check_launch(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    SaveTrigger { on, starts, .. }: &SaveTrigger,
) -> Result<()> {
    let has_ticket = !matches!(on, Occasion::Schedule { .. });
    match starts {
        Launch::Plan { prompt: None, .. } if !has_ticket => Err(Problem::invalid(
            "starts.prompt",
            "is required for a schedule, which has no ticket",
        )
        .into()),
        Launch::Plan { agent_id, repo_ids, .. } => {
            let space = firing::space_for(*agent_id, repo_ids, "A trial");
            storage::read(db, workspace, |state| {
                state.clone().open_space(&space, Audience::People, None).map(drop)
            })
            .await
        }
        Launch::Pipeline { pipeline_id, input } => {
            let input = firing::input_for(input, has_ticket.then(Default::default));
            pipelines::running::ready_for(db, workspace, *pipeline_id, &input).await.map(drop)
        }
    }
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListTriggers { limit, after }: ListTriggers,
) -> Result<Page<Trigger, TriggerId>> {
    Ok(Page::of(store::list(db, caller.workspace_id, after, limit).await?, limit, |trigger| {
        trigger.id
    }))
}

pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteTrigger,
) -> Result<Deleted> {
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    store::delete(commit, caller.workspace_id, request.trigger_id).await?;
    commit.audit(json!(request));
    Ok(Deleted {})
}

pub async fn firings(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListFirings,
) -> Result<Page<Firing, FiringId>> {
    let found = store::get(db, caller.workspace_id, request.trigger_id).await?;
    found.ok_or_else(|| Problem::not_found(request.trigger_id))?;
    Ok(Page::of(store::firings(db, &request).await?, request.limit, |firing| firing.id))
}
