//! The outbox: requests that were committed with a change, and have not been answered yet.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use naqsha_protocol::{message::Message, text::to_json};
use naqsha_telemetry::trace;
use sqlx::PgConnection;
use tracing::Instrument;
use uuid::Uuid;

use crate::{Db, Result, column};

/// How long one sender has a message to itself.
const RETRY_AFTER: Duration = Duration::from_secs(3);
const SWEEP_ROWS: i64 = 256;

#[derive(sqlx::FromRow)]
pub struct Outgoing {
    id: Uuid,
    subject: String,
    body: String,
    trace: Option<String>,
}

impl Outgoing {
    pub fn new<M: Message>(message: &M) -> Self {
        let (subject, body) = (M::SUBJECT.to_owned(), to_json(message));
        Self { id: Uuid::now_v7(), subject, body, trace: trace::current() }
    }

    /// Sends it, and deletes its row once the receiver has answered. Says whether that happened.
    pub async fn deliver(self, db: Db) -> bool {
        let span = tracing::info_span!("outbox", subject = self.subject);
        let sent = db.bus.request(&self.subject, None, self.body.into());
        let delivered: Result<()> = async {
            sent.instrument(trace::continued(span, self.trace.as_deref())).await?;
            let for_batch = db.clone();
            Ok(db.answered.join((), self.id, move |ids| delete(for_batch.clone(), ids)).await?)
        }
        .await;
        if let Err(error) = &delivered {
            tracing::debug!(%error, subject = self.subject, "a message stays in the outbox");
        }
        delivered.is_ok()
    }
}

/// It does not wait for the disk, because a row that comes back is only sent again.
async fn delete(db: Db, ids: Vec<Arc<Uuid>>) -> Result<Vec<()>> {
    let sql = "WITH gone AS (DELETE FROM outbox WHERE id = ANY($1))
        SELECT set_config('synchronous_commit', 'off', true)";
    sqlx::query(sql).bind(column(&ids, |id| **id)).execute(&mut *db.read().await?).await?;
    Ok(vec![(); ids.len()])
}

pub async fn store(db: &mut PgConnection, messages: &[Outgoing]) -> Result<()> {
    if messages.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO outbox (id, subject, body, trace, due_at)
         SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), unnest($4::text[]),
             clock_timestamp() + $5::interval",
    )
    .bind(column(messages, |message| message.id))
    .bind(column(messages, |message| &*message.subject))
    .bind(column(messages, |message| &*message.body))
    .bind(column(messages, |message| message.trace.as_deref()))
    .bind(RETRY_AFTER)
    .execute(db)
    .await?;
    Ok(())
}

/// The seconds since the oldest waiting message was made.
pub async fn lag(db: &Db) -> Result<f64> {
    let query = sqlx::query_scalar("SELECT id FROM outbox ORDER BY id LIMIT 1");
    let oldest: Option<Uuid> = query.fetch_optional(&mut *db.read().await?).await?;
    let made = oldest.and_then(|id| id.get_timestamp()).map(SystemTime::from);
    Ok(made.and_then(|made| made.elapsed().ok()).unwrap_or_default().as_secs_f64())
}

impl Db {
    /// Waits a moment for the messages of one kind that are still on their way, by sending them
    /// again. It makes another service's view current for a caller, and nothing depends on it.
    pub async fn hurry<M: Message>(&self) -> Result<()> {
        let sql = "SELECT id, subject, body, trace FROM outbox WHERE subject = $1 ORDER BY id DESC LIMIT $2";
        let query = sqlx::query_as(sql).bind(M::SUBJECT).bind(SWEEP_ROWS);
        let waiting: Vec<Outgoing> = query.fetch_all(&mut *self.read().await?).await?;
        let sent = futures::future::join_all(waiting.into_iter().map(|m| m.deliver(self.clone())));
        let _ = tokio::time::timeout(RETRY_AFTER, sent).await;
        Ok(())
    }
}

/// Sends what is overdue. Rows are claimed, not read from a cursor: a transaction that commits late
/// has an id behind any cursor.
pub async fn sweep(db: &Db) -> Result<()> {
    loop {
        let overdue: Vec<Outgoing> = sqlx::query_as(
            "UPDATE outbox SET due_at = now() + $1
             WHERE id IN (
                 SELECT id FROM outbox WHERE due_at <= now()
                 ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
             )
             RETURNING id, subject, body, trace",
        )
        .bind(RETRY_AFTER)
        .bind(SWEEP_ROWS)
        .fetch_all(&mut *db.read().await?)
        .await?;
        let results = futures::future::join_all(overdue.into_iter().map(|m| m.deliver(db.clone())));
        let results = results.await;
        let undelivered = results.iter().filter(|delivered| !**delivered).count();
        if undelivered > 0 {
            tracing::warn!(undelivered, "messages are waiting in the outbox for their receiver");
        }
        if undelivered > 0 || results.len() < SWEEP_ROWS as usize {
            return Ok(());
        }
    }
}
