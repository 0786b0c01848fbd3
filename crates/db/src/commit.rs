//! The commit helper: a change, its outgoing messages, its audit entry and its
//! idempotent reply are stored together or not at all, and are announced only afterwards.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Deref, DerefMut},
};

use naqsha_bus::Bus;
use naqsha_protocol::{
    access::{Caller, Principal},
    api::{Operation, audit::AuditEntry},
    id::{AuditId, UserId, WorkspaceId},
    message::Message,
    pool::Pool,
    text::to_json,
};
use naqsha_telemetry::trace;
use serde_json::{Value, json};
use sqlx::{PgConnection, Postgres, Transaction};
use tracing::Instrument;

use crate::{
    Db, Handler, Result,
    idempotency::{self, Key},
    outbox::{self, Outgoing},
};

/// A transaction that collects its effects as values. Dropping it rolls all of them back.
pub struct Commit {
    db: Db,
    connection: Connection,
    /// The subject and the JSON of each.
    broadcasts: Vec<(String, String)>,
    outgoing: Vec<Outgoing>,
    hints: BTreeMap<Pool, usize>,
    nudges: BTreeSet<String>,
    counts: Vec<Box<dyn FnOnce() + Send>>,
    audit_details: Value,
    audit_workspace: Option<WorkspaceId>,
    reply_is_secret: bool,
}

enum Connection {
    InTransaction(Transaction<'static, Postgres>),
    Bare(crate::Connection),
}

impl Db {
    pub async fn begin(&self) -> Result<Commit> {
        Ok(self.commit_on(Connection::InTransaction(self.connections.begin("BEGIN").await?)))
    }

    /// A commit for a change that is a single statement, and so needs no transaction around it. It can
    /// announce, but it cannot send messages, since those are stored by a statement of their own.
    pub async fn single_statement(&self) -> Result<Commit> {
        Ok(self.commit_on(Connection::Bare(self.connections.acquire_warm().await?)))
    }

    fn commit_on(&self, connection: Connection) -> Commit {
        Commit {
            db: self.clone(),
            connection,
            broadcasts: Vec::new(),
            outgoing: Vec::new(),
            hints: BTreeMap::new(),
            nudges: BTreeSet::new(),
            counts: Vec::new(),
            audit_details: json!({}),
            audit_workspace: None,
            reply_is_secret: false,
        }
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
        if let Some(reply) = commit.earlier_reply(caller, &operation).await? {
            return Ok(reply);
        }
        let reply = handle.call((&mut commit, caller, operation)).await?;
        commit.answer::<O>(caller, &reply).await?;
        commit.finish().await?;
        Ok(reply)
    }
}

impl Commit {
    /// For asking another service. Do that before taking a lock.
    pub fn bus(&self) -> &Bus {
        &self.db.bus
    }

    /// What the caller got when they last sent this `Idempotency-Key`. Ask before taking a lock.
    pub async fn earlier_reply<O: Operation>(
        &mut self,
        caller: &Caller,
        operation: &O,
    ) -> Result<Option<O::Reply>> {
        let Some(key) = Key::of(caller) else { return Ok(None) };
        idempotency::reserve(self, &key, &format!("{} {}", O::NAME, to_json(operation))).await
    }

    /// Keeps the reply to an operation that had no earlier one, and sends its audit entry.
    pub async fn answer<O: Operation>(&mut self, caller: &Caller, reply: &O::Reply) -> Result<()> {
        if let Some(key) = Key::of(caller).filter(|_| !self.reply_is_secret) {
            idempotency::remember(self, &key, reply).await?;
        }
        self.attribute(caller, O::NAME);
        Ok(())
    }

    pub fn is_transaction(&self) -> bool {
        matches!(self.connection, Connection::InTransaction(_))
    }

    /// Tells whoever listens on `subject`, after the commit.
    pub fn broadcast(&mut self, subject: String, json: String) {
        self.broadcasts.push((subject, json));
    }

    /// Sends a request to another service, again and again until it has been answered.
    pub fn send<M: Message>(&mut self, message: &M) {
        self.outgoing.push(Outgoing::new(message));
    }

    /// Tells runners that this many more runs are due. Each run's own row is the durable record of that.
    pub fn hint(&mut self, pool: Pool, runs: usize) {
        *self.hints.entry(pool).or_default() += runs;
    }

    /// Updates a metric, if this commit succeeds.
    pub fn count(&mut self, update: impl FnOnce() + Send + 'static) {
        self.counts.push(Box::new(update));
    }

    /// Tells whoever listens on `subject` to look again now, and not at their next poll.
    pub fn nudge(&mut self, subject: String) {
        self.nudges.insert(subject);
    }

    /// Says what the operation acted on, for its audit entry: ids and settings, never prose.
    pub fn audit(&mut self, details: Value) {
        self.audit_details = details;
    }

    /// Sends the audit entry of a person's change. [`Db::command`] does this for an operation.
    pub fn attribute(&mut self, caller: &Caller, operation: &str) {
        self.attribute_to(caller.workspace_id, caller.user_id, operation);
    }

    /// The same, for a change that no operation has asked for.
    pub fn attribute_to(
        &mut self,
        workspace: WorkspaceId,
        who: impl Into<Principal>,
        operation: &str,
    ) {
        let who = who.into();
        let entry = AuditEntry {
            id: AuditId::generate(),
            workspace_id: self
                .audit_workspace
                .or(Some(workspace).filter(|id| *id != WorkspaceId::SERVER)),
            user_id: who.user_id().unwrap_or(UserId::NOBODY),
            user_name: who.name().map(str::to_owned),
            principal: who.user_id().is_none().then_some(who),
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
        let Self { db, connection, broadcasts, outgoing, hints, nudges, counts, .. } = self;
        match connection {
            Connection::InTransaction(mut transaction) => {
                outbox::store(&mut transaction, &outgoing).await?;
                transaction.commit().await?;
            }
            Connection::Bare(connection) => db.connections.finish(connection).await?,
        }

        for (subject, json) in broadcasts {
            db.bus.broadcast_json(subject, json).await;
        }
        for subject in nudges {
            db.bus.broadcast(subject, &()).await;
        }
        for (pool, runs) in hints {
            db.bus.hint(&pool, runs).await;
        }
        counts.into_iter().for_each(|update| update());
        for message in outgoing {
            db.deliveries.spawn(message.deliver(db.clone()).in_current_span());
        }
        Ok(())
    }
}

impl Deref for Commit {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        match &self.connection {
            Connection::InTransaction(transaction) => transaction,
            Connection::Bare(connection) => connection,
        }
    }
}

impl DerefMut for Commit {
    fn deref_mut(&mut self) -> &mut PgConnection {
        match &mut self.connection {
            Connection::InTransaction(transaction) => transaction,
            Connection::Bare(connection) => connection,
        }
    }
}
