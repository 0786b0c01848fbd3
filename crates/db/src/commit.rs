//! The commit helper: a change, its events, its outgoing messages, its audit entry and its
//! idempotent reply are stored together or not at all, and are announced only afterwards.

use std::{
    collections::BTreeMap,
    ops::{Deref, DerefMut},
};

use chrono::{DateTime, Utc};
use naqsha_bus::Bus;
use naqsha_protocol::{
    access::Caller,
    api::{Operation, people::AuditEntry},
    event::{Event, Logged},
    id::{AuditId, RunId, SpaceId, WorkspaceId},
    message::{Message, log_subject, stop_subject},
    text::to_json,
};
use naqsha_telemetry::trace;
use serde_json::{Value, json};
use sqlx::{PgConnection, Postgres, Transaction};
use tracing::Instrument;

use crate::{Db, Handler, Json, Result, idempotency, outbox::Outgoing};

/// A transaction that collects its effects as values. Dropping it rolls all of them back.
pub struct Commit {
    db: Db,
    transaction: Transaction<'static, Postgres>,
    log: Log,
    outgoing: Vec<Outgoing>,
    hints: usize,
    nudges: Vec<String>,
    audit_details: Value,
    audit_workspace: Option<WorkspaceId>,
    reply_is_secret: bool,
}

/// Events that are waiting for their numbers.
#[derive(Default)]
struct Log(BTreeMap<SpaceId, Vec<Event>>);

impl Db {
    pub async fn begin(&self) -> Result<Commit> {
        Ok(Commit {
            db: self.clone(),
            transaction: self.pool.begin().await?,
            log: Log::default(),
            outgoing: Vec::new(),
            hints: 0,
            nudges: Vec::new(),
            audit_details: json!({}),
            audit_workspace: None,
            reply_is_secret: false,
        })
    }

    /// Runs a person's operation in one commit with its audit entry. If the caller has sent this
    /// `Idempotency-Key` before, they get the first reply and `handle` is not run.
    pub async fn command<O: Operation>(
        &self,
        caller: &Caller,
        operation: O,
        handle: impl for<'a> Handler<(&'a mut Commit, &'a Caller, O), O::Reply>,
    ) -> Result<O::Reply> {
        let mut commit = self.begin().await?;
        let (workspace, sender) = (caller.workspace_id, caller.user_id.into());
        let key =
            caller.idempotency_key.clone().map(|key| idempotency::Key { workspace, sender, key });
        if let Some(key) = &key {
            let request = format!("{} {}", O::NAME, to_json(&operation));
            if let Some(reply) = idempotency::reserve(&mut commit, key, &request).await? {
                return Ok(reply);
            }
        }
        let reply = handle.call((&mut commit, caller, operation)).await?;
        if let Some(key) = key.filter(|_| !commit.reply_is_secret) {
            idempotency::remember(&mut commit, &key, &reply).await?;
        }
        commit.attribute(caller, O::NAME);
        commit.finish().await?;
        Ok(reply)
    }
}

impl Commit {
    /// For asking another service. Do that before taking a lock.
    pub fn bus(&self) -> &Bus {
        &self.db.bus
    }

    /// Appends an event to a space's log.
    pub fn log(&mut self, space: SpaceId, event: Event) {
        self.log.0.entry(space).or_default().push(event);
    }

    /// Sends a request to another service, again and again until it has been answered.
    pub fn send<M: Message>(&mut self, message: &M) {
        self.outgoing.push(Outgoing::new(message));
    }

    /// Tells runners that one more run is due. The run's own row is the durable record of that.
    pub fn hint(&mut self) {
        self.hints += 1;
    }

    /// Tells the holder of a run to stop now. Its next heartbeat would tell it otherwise.
    pub fn interrupt(&mut self, run: RunId) {
        self.nudge(stop_subject(run));
    }

    /// Tells whoever listens on `subject` to look again now, and not at their next poll.
    pub fn nudge(&mut self, subject: String) {
        self.nudges.push(subject);
    }

    /// Says what the operation acted on, for its audit entry: ids and settings, never prose.
    pub fn audit(&mut self, details: Value) {
        self.audit_details = details;
    }

    /// Sends the audit entry of a person's change. [`Db::command`] does this for an operation.
    pub fn attribute(&mut self, caller: &Caller, operation: &str) {
        let entry = AuditEntry {
            id: AuditId::generate(),
            workspace_id: self.audit_workspace.unwrap_or(caller.workspace_id),
            user_id: caller.user_id,
            operation: operation.to_owned(),
            details: self.audit_details.take(),
            trace_id: trace::current_id(),
            at: std::time::SystemTime::now().into(),
        };
        self.send(&entry);
    }

    /// Files the audit entry of a call on the whole server under the workspace that it concerns.
    pub fn audit_in(&mut self, workspace: WorkspaceId) {
        self.audit_workspace = Some(workspace);
    }

    /// Keeps the reply out of the database. Repeating the request is then refused, not replayed.
    pub fn reply_is_secret(&mut self) {
        self.reply_is_secret = true;
    }

    /// Commits, then announces. A crash in between delays the announcements and loses none: the
    /// outbox is swept, hints are counted against runs, and streams read on from the log.
    pub async fn finish(self) -> Result<()> {
        let Self { db, mut transaction, log, outgoing, hints, nudges, .. } = self;
        for message in &outgoing {
            message.store(&mut transaction).await?;
        }
        let logged = log.append(&mut transaction).await?;
        transaction.commit().await?;

        for (space, event) in logged {
            db.bus.broadcast(log_subject(space), &event).await;
        }
        for subject in nudges {
            db.bus.broadcast(subject, &()).await;
        }
        db.bus.hint(hints).await;
        for message in outgoing {
            db.deliveries.spawn(message.deliver(db.clone()).in_current_span());
        }
        Ok(())
    }
}

impl Log {
    /// Numbers the events under each log's row lock, which is held to the commit, so that numbers
    /// follow commit order. These are a transaction's last locks and are taken in the order of
    /// their ids, so they are brief and cannot deadlock.
    async fn append(self, connection: &mut PgConnection) -> Result<Vec<(SpaceId, Logged)>> {
        let mut logged = Vec::new();
        for (space, events) in self.0 {
            let (before, at): (i64, DateTime<Utc>) = sqlx::query_as(
                "WITH log AS (
                     INSERT INTO logs (space_id, length) VALUES ($1, cardinality($2))
                     ON CONFLICT (space_id) DO UPDATE SET length = logs.length + excluded.length
                     RETURNING length - cardinality($2) AS before, clock_timestamp() AS at
                 ), appended AS (
                     INSERT INTO events (space_id, seq, at, body)
                     SELECT $1, before + n, at, body FROM log, unnest($2) WITH ORDINALITY e (body, n)
                 )
                 SELECT before, at FROM log",
            )
            .bind(space)
            .bind(events.iter().map(Json).collect::<Vec<_>>())
            .fetch_one(&mut *connection)
            .await?;
            let numbered = (before + 1..).zip(events);
            logged.extend(numbered.map(|(seq, event)| (space, Logged { seq, at, event })));
        }
        Ok(logged)
    }
}

impl Deref for Commit {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.transaction
    }
}

impl DerefMut for Commit {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.transaction
    }
}
