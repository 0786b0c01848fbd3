//! The one loader. It runs a decision, loads what that asks for, and runs it again.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use chrono::SubsecRound;
use naqsha_db::{Json, Result};
use naqsha_protocol::{api::catalog::Settings, id::WorkspaceId, problem::Code};
use sqlx::{PgConnection, Row};
use uuid::Uuid;

use super::{compose::Statement, needs::Load};
use crate::lifecycle::{Decided, Need, State, Undecided};

/// No decision comes near this many loads. It only keeps a fault in one from going round for ever.
const MAX_LOADS: usize = 1000;
/// A pool's queue is shared by all workspaces, so no version vouches for it. A copy serves for this long.
const QUEUE_LIFETIME: Duration = Duration::from_millis(20);

/// The part of a workspace that has been loaded so far.
#[derive(Clone)]
pub struct Loader {
    state: State,
    /// The workspace's version when the state was read. It is nil for a workspace that has no row yet.
    version: Option<Uuid>,
    /// Whether Postgres has been asked for the version since the state was taken up.
    is_checked: bool,
    is_torn: bool,
    /// When `state` had its time, and when it got its queues.
    clock_read: Instant,
    queues_read: Instant,
}

impl Loader {
    pub fn new(workspace: WorkspaceId) -> Self {
        let (state, now) = (State::new(workspace), Instant::now());
        Self {
            state,
            version: None,
            is_checked: false,
            is_torn: false,
            clock_read: now,
            queues_read: now,
        }
    }

    /// Goes on from a state that has been carried over, and is stored with this version.
    pub fn after(self, state: State, version: Uuid) -> Self {
        Self { state, version: Some(version), is_checked: false, ..self }
    }

    /// Brings a state that has been kept for a while up to the present.
    pub fn resume(mut self) -> Self {
        // Postgres keeps microseconds, and an event must read the same live as it does from the log.
        let now = (self.state.now() + self.clock_read.elapsed()).trunc_subsecs(6);
        Arc::make_mut(&mut self.state.facts).now = now;
        (self.clock_read, self.state.last_id) = (Instant::now(), Uuid::now_v7());
        if self.queues_read.elapsed() > QUEUE_LIFETIME {
            self.state.forget_queues();
        }
        self
    }

    pub fn bytes(&self) -> usize {
        self.state.bytes()
    }

    pub fn version(&self) -> Uuid {
        self.version.unwrap_or_default()
    }

    /// Whether the state has been the workspace's own, as a whole, at some moment since it was taken up.
    /// A write finds that out by itself, so this asks Postgres only for a decision with nothing to write.
    pub async fn is_current(&mut self, db: &mut PgConnection, will_write: bool) -> Result<bool> {
        if !self.is_checked && !will_write {
            self.load(db, BTreeSet::new()).await?;
        }
        Ok(!self.is_torn)
    }

    /// Loads what `decide` asks for, until it asks for no more.
    pub async fn load_for<Decision>(
        &mut self,
        db: &mut PgConnection,
        decide: impl Fn(&State) -> Decided<Decision>,
    ) -> Result<Decision> {
        for _ in 0..MAX_LOADS {
            let needs = match (decide(&self.state), self.version) {
                (Err(Undecided::Missing(needs)), _) => needs,
                // Nothing stands that was decided without the settings and the time.
                (_, None) => Vec::new(),
                (Ok(decision), Some(_)) => return Ok(decision),
                (Err(Undecided::Refused(problem)), Some(_)) => return Err(problem.into()),
            };
            self.load(db, needs.into_iter().collect()).await?;
        }
        Err(Code::Internal.because("a decision did not stop asking for more").into())
    }

    async fn load(&mut self, db: &mut PgConnection, mut needs: BTreeSet<Need>) -> Result<()> {
        let Load { statement, readers, .. } =
            Load::compose(Statement::default(), self.state.workspace_id, &needs);
        let row = statement.fetch(db).await?.ok_or(sqlx::Error::RowNotFound)?;
        let version = row.try_get::<Option<Uuid>, _>(0)?.unwrap_or_default();
        self.is_torn |= *self.version.get_or_insert(version) != version;
        (self.is_checked, self.clock_read) = (true, Instant::now());

        let facts = Arc::make_mut(&mut self.state.facts);
        if facts.queues.is_empty() {
            self.queues_read = self.clock_read;
        }
        facts.workspace_log = row.try_get::<Option<i64>, _>(1)?.unwrap_or_default();
        facts.settings =
            row.try_get::<Option<Json<Settings>>, _>(2)?.map(|json| json.0).unwrap_or_default();
        facts.now = row.try_get(3)?;
        facts.has_listeners = row.try_get::<Option<bool>, _>(4)?.unwrap_or_default();
        facts.policy_checks =
            row.try_get::<Option<Json<_>>, _>(5)?.map(|json| json.0).unwrap_or_default();
        facts.has_mcp_servers = row.try_get::<Option<bool>, _>(6)?.unwrap_or_default();
        facts.known.append(&mut needs);
        self.state.last_id = Uuid::now_v7();
        (7..).zip(readers).try_for_each(|(column, read)| read(&row, column, &mut self.state))
    }
}
