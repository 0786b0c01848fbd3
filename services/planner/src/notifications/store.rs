//! The rows of channels and notifications.

use std::time::Duration;

use chrono::{DateTime, Utc};
use naqsha_db::{Db, Json, Result};
use naqsha_protocol::{
    api::notifications::{
        Channel, ChannelTopic, Destination, ListNotifications, Notification, NotificationData,
        NotificationStatus, RetryNotifications, SaveChannel,
    },
    id::{ChannelId, NotificationId, WorkspaceId},
    internal::outside::News,
    page::Limit,
    problem::Problem,
};
use sqlx::PgConnection;

use crate::jobs::CLAIM;

pub const TEST: &str = "channel.test";

macro_rules! select_channels {
    ($rest:literal) => {
        concat!(
            "SELECT id, name, destination, topics, enabled, pending, dead FROM channels, LATERAL (
                 SELECT count(*) FILTER (WHERE status = 'pending') AS pending, count(*) FILTER (WHERE status = 'dead') AS dead
                 FROM notifications WHERE channel_id = channels.id AND status <> 'sent'
             ) unsent WHERE workspace_id = $1 AND ",
            $rest
        )
    };
}

type ChannelRow = (ChannelId, String, Json<Destination>, Vec<ChannelTopic>, bool, i64, i64);

fn channel_from((id, name, Json(to), topics, enabled, pending, dead): ChannelRow) -> Channel {
    Channel { id, name, to, topics, enabled, pending, dead }
}

#[derive(sqlx::FromRow)]
pub struct Row {
    id: NotificationId,
    channel_id: ChannelId,
    kind: String,
    at: DateTime<Utc>,
    data: Json<NotificationData>,
    status: NotificationStatus,
    tries: i32,
    due_at: Option<DateTime<Utc>>,
    error: Option<String>,
}

impl From<Row> for Notification {
    fn from(
        Row { id, channel_id, kind, at, data: Json(data), status, tries, due_at, error }: Row,
    ) -> Self {
        Self {
            id,
            channel_id,
            kind,
            timestamp: at,
            data,
            status,
            tries,
            next_try_at: due_at,
            error,
        }
    }
}

pub async fn save(
    db: &mut PgConnection,
    within: WorkspaceId,
    request: &SaveChannel,
) -> Result<ChannelId> {
    let query = sqlx::query_scalar(
        "INSERT INTO channels (id, workspace_id, name, destination, topics, enabled) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (workspace_id, name) DO UPDATE SET destination = $4, topics = $5, enabled = $6 RETURNING id",
    );
    let topics = ChannelTopic::ALL
        .into_iter()
        .filter(|topic| request.topics.as_ref().is_none_or(|wanted| wanted.contains(topic)));
    let query =
        query.bind(ChannelId::generate()).bind(within).bind(&*request.name).bind(Json(&request.to));
    Ok(query
        .bind(Vec::from_iter(topics))
        .bind(request.enabled != Some(false))
        .fetch_one(db)
        .await?)
}

pub async fn channel(db: &mut PgConnection, within: WorkspaceId, id: ChannelId) -> Result<Channel> {
    let found = sqlx::query_as(select_channels!("id = $2"))
        .bind(within)
        .bind(id)
        .fetch_optional(db)
        .await?;
    Ok(found.map(channel_from).ok_or_else(|| Problem::not_found(id))?)
}

pub async fn channels(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: Option<ChannelId>,
    limit: Limit,
) -> Result<Vec<Channel>> {
    let query =
        sqlx::query_as(select_channels!("($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3"));
    Ok(query
        .bind(within)
        .bind(after)
        .bind(limit.rows())
        .fetch_all(db)
        .await?
        .into_iter()
        .map(channel_from)
        .collect())
}

pub async fn delete(db: &mut PgConnection, id: ChannelId) -> Result<()> {
    sqlx::query("DELETE FROM channels WHERE id = $1").bind(id).execute(db).await?;
    Ok(())
}

pub async fn add_for_channels(
    db: &mut PgConnection,
    News { id, workspace_id, at, topic, data }: &News,
) -> Result<()> {
    let Some((topic, kind)) = topic else { return Ok(()) };
    let query = sqlx::query_scalar(
        "SELECT id FROM channels WHERE workspace_id = $1 AND enabled AND $2 = ANY(topics) FOR KEY SHARE",
    );
    let channels: Vec<ChannelId> = query.bind(workspace_id).bind(topic).fetch_all(&mut *db).await?;
    let query = sqlx::query(
        "INSERT INTO notifications (id, channel_id, news_id, kind, at, data)
         SELECT id, channel_id, $3, $4, $5, $6 FROM unnest($1::uuid[], $2::uuid[]) wanted (id, channel_id)
         ON CONFLICT DO NOTHING",
    );
    let ids = Vec::from_iter(channels.iter().map(|_| NotificationId::generate()));
    query
        .bind(ids)
        .bind(channels)
        .bind(id)
        .bind(kind)
        .bind(at)
        .bind(Json(data))
        .execute(db)
        .await?;
    Ok(())
}

pub async fn add_test(
    db: &mut PgConnection,
    channel: ChannelId,
    data: &NotificationData,
) -> Result<Notification> {
    let query = sqlx::query_as(
        "INSERT INTO notifications (id, channel_id, news_id, kind, at, data) VALUES ($1, $2, $1, $3, now(), $4)
         RETURNING id, channel_id, kind, at, data, status, tries, due_at, error",
    );
    let row: Row = query
        .bind(NotificationId::generate())
        .bind(channel)
        .bind(TEST)
        .bind(Json(data))
        .fetch_one(db)
        .await?;
    Ok(row.into())
}

pub async fn list(
    db: &mut PgConnection,
    within: WorkspaceId,
    filter: &ListNotifications,
) -> Result<Vec<Notification>> {
    let query = sqlx::query_as(
        "SELECT latest.id, channel_id, kind, at, data, status, tries, due_at, error FROM channels, LATERAL (
             SELECT id, channel_id, kind, at, data, status, tries, due_at, error FROM notifications
             WHERE channel_id = channels.id AND ($3::text IS NULL OR status = $3) AND ($4::uuid IS NULL OR id < $4)
             ORDER BY id DESC LIMIT $5
         ) latest WHERE workspace_id = $1 AND ($2::uuid IS NULL OR channels.id = $2) ORDER BY latest.id DESC LIMIT $5",
    );
    let query = query
        .bind(within)
        .bind(filter.channel_id)
        .bind(filter.status)
        .bind(filter.after)
        .bind(filter.limit.rows());
    Ok(query.fetch_all(db).await?.into_iter().map(|row: Row| row.into()).collect())
}

pub async fn retry(db: &mut PgConnection, which: &RetryNotifications) -> Result<u64> {
    let query = sqlx::query(
        "UPDATE notifications SET status = 'pending', tries = 0, due_at = now()
         WHERE channel_id = $1 AND status <> 'sent' AND ($2::uuid IS NULL OR id = $2)",
    );
    Ok(query.bind(which.channel_id).bind(which.notification_id).execute(db).await?.rows_affected())
}

#[derive(sqlx::FromRow)]
pub struct Claimed {
    #[sqlx(flatten)]
    pub row: Row,
    pub workspace_id: WorkspaceId,
    pub destination: Json<Destination>,
    pub enabled: bool,
}

/// Slack takes a message a second. An endpoint gets a few more, and only one while its last try has failed,
/// so that one which is slow or away leaves room for the others.
pub async fn claim(db: &Db, most: i64) -> Result<Vec<Claimed>> {
    let query = sqlx::query_as(
        "UPDATE notifications SET due_at = now() + $2 FROM channels
         WHERE channels.id = channel_id AND notifications.id = ANY(ARRAY(
             SELECT due.id FROM channels, LATERAL (
                 SELECT id, due_at FROM notifications WHERE channel_id = channels.id AND due_at <= now() ORDER BY due_at
                 LIMIT CASE WHEN is_failing OR destination::jsonb ->> 'kind' = 'slack' THEN 1 ELSE 8 END
                 FOR UPDATE SKIP LOCKED
             ) due ORDER BY due_at LIMIT $1
         )) RETURNING notifications.id, channel_id, kind, at, data, status, tries, due_at, error, workspace_id,
             destination, enabled",
    );
    Ok(query.bind(most).bind(CLAIM).fetch_all(&mut *db.read().await?).await?)
}

/// What a try has come to.
pub struct Tried {
    pub error: Option<String>,
    /// When the next is due, if there is to be one.
    pub pause: Option<Duration>,
    pub disables_channel: bool,
}

pub async fn record(
    db: &mut PgConnection,
    claimed: &Notification,
    Tried { error, pause, disables_channel }: Tried,
) -> Result<()> {
    let status = match (&error, pause) {
        (None, _) => NotificationStatus::Sent,
        (Some(_), Some(_)) => NotificationStatus::Pending,
        (Some(_), None) => NotificationStatus::Dead,
    };
    let query = sqlx::query(
        "UPDATE notifications SET status = $3, error = $4, due_at = now() + $5, tries = tries + 1
         WHERE id = $1 AND (due_at = $2 OR $3 = 'sent')",
    );
    query
        .bind(claimed.id)
        .bind(claimed.next_try_at)
        .bind(status)
        .bind(&error)
        .bind(pause)
        .execute(&mut *db)
        .await?;
    let query = sqlx::query(
        "UPDATE channels SET is_failing = $2, enabled = enabled AND NOT $3 WHERE id = $1 AND (is_failing <> $2 OR $3)",
    );
    query.bind(claimed.channel_id).bind(error.is_some()).bind(disables_channel).execute(db).await?;
    Ok(())
}
