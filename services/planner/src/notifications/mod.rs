//! Channels, and the notifications that each is sent. [`sending`] makes the tries.

mod sending;
mod store;

use std::sync::Arc;

use naqsha_db::{Commit, Result};
use naqsha_forge::notify::Endpoint;
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        notifications::{
            Channel, DeleteChannel, ListChannels, ListNotifications, Notification,
            NotificationData, Retried, RetryNotifications, SaveChannel, TestChannel,
        },
    },
    id::{ChannelId, NotificationId},
    internal::outside::News,
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::sending::send_all;
use crate::{
    catalog::{self, Outside},
    triggers,
};

/// Queues a notification for each channel that wants it, and has any ticket's comment brought up to date.
pub async fn take_news(outside: Arc<Outside>, commit: &mut Commit, mut news: News) -> Result<()> {
    triggers::note_news(commit, &news.data).await?;
    let NotificationData { space_id, plan_id, pipeline_run_id, approval_id, .. } = news.data;
    let plan = plan_id.map(|plan| format!("/plans/{plan}")).unwrap_or_default();
    let page = space_id
        .map(|space| format!("/spaces/{space}{plan}"))
        .or(pipeline_run_id.map(|run| format!("/pipelines/runs/{run}")))
        .or(approval_id.map(|_| "/inbox".to_owned()));
    news.data.url = page.and_then(|page| outside.link(news.workspace_id, &page));
    store::add_for_channels(commit, &news).await
}

pub async fn save(
    outside: Arc<Outside>,
    commit: &mut Commit,
    caller: &Caller,
    request: SaveChannel,
) -> Result<Channel> {
    let (workspace, secret) = (caller.workspace_id, request.to.secret());
    catalog::store::lock_workspace(commit, workspace).await?;
    catalog::secrets::require_one(commit, workspace, "to.secret", secret).await?;
    let value = catalog::secrets::value(commit, &outside.keys, workspace, secret).await?;
    let value = value.map_err(|why| Problem::invalid("to.secret", why))?;
    Endpoint::new(&request.to, &value.0).map_err(|(field, why)| Problem::invalid(field, why))?;
    if request.topics.as_ref().is_some_and(Vec::is_empty) {
        return Err(Problem::invalid("topics", "is empty; leave it out for all of them").into());
    }
    catalog::store::note_listener(commit, workspace).await?;
    let id = store::save(commit, workspace, &request).await?;
    let channel = store::channel(commit, workspace, id).await?;
    // An endpoint's URL may hold a key.
    commit.audit(json!({
        "channel_id": id, "secret": secret, "topics": channel.topics, "enabled": channel.enabled,
    }));
    Ok(channel)
}

pub async fn list_channels(
    db: &mut PgConnection,
    caller: &Caller,
    ListChannels { limit, after }: ListChannels,
) -> Result<Page<Channel, ChannelId>> {
    Ok(Page::of(store::channels(db, caller.workspace_id, after, limit).await?, limit, |channel| {
        channel.id
    }))
}

pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteChannel,
) -> Result<Deleted> {
    store::channel(commit, caller.workspace_id, request.channel_id).await?;
    store::delete(commit, request.channel_id).await?;
    commit.audit(json!(request));
    Ok(Deleted {})
}

pub async fn test(
    outside: Arc<Outside>,
    commit: &mut Commit,
    caller: &Caller,
    request: TestChannel,
) -> Result<Notification> {
    let channel = store::channel(commit, caller.workspace_id, request.channel_id).await?;
    let text = format!("This is a test of the channel {}.", channel.name);
    let data = NotificationData {
        text,
        url: outside.link(caller.workspace_id, "/"),
        ..NotificationData::default()
    };
    commit.audit(json!(request));
    store::add_test(commit, channel.id, &data).await
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListNotifications,
) -> Result<Page<Notification, NotificationId>> {
    if let Some(id) = request.channel_id {
        store::channel(db, caller.workspace_id, id).await?;
    }
    Ok(Page::of(
        store::list(db, caller.workspace_id, &request).await?,
        request.limit,
        |notification| notification.id,
    ))
}

pub async fn retry(
    commit: &mut Commit,
    caller: &Caller,
    request: RetryNotifications,
) -> Result<Retried> {
    if !store::channel(commit, caller.workspace_id, request.channel_id).await?.enabled {
        return Err(Code::WrongState.because("the channel is disabled; enable it first").into());
    }
    let count = store::retry(commit, &request).await?;
    if let (0, Some(id)) = (count, request.notification_id) {
        return Err(
            Problem::not_found(format_args!("among those that have not been sent, {id}")).into()
        );
    }
    commit.audit(json!(request));
    Ok(Retried { count })
}
