//! How the planner knows which runners there are, and tells them to take no work.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    api::{fleet::RunnerState, server::SandboxReport},
    id::RepoId,
    message::messages,
    pool::Pool,
};

messages! {
    Presence => PresenceReply, on "run.presence.*", to |it| Some(it.pool.to_string());
    Call => (), on "runner.*", to |it| Some(format!("{}.named.{}", it.pool, it.runner));
}

/// How often a runner reports.
pub const PRESENCE_EVERY: Duration = Duration::from_secs(5);

#[derive(Debug, Serialize, Deserialize)]
pub struct Presence {
    pub name: String,
    pub pool: Pool,
    pub version: String,
    pub sandbox: SandboxReport,
    pub slots: i32,
    pub problem: Option<String>,
    /// False while its disk is full, or it is shutting down.
    pub can_work: bool,
    /// It is the last report, and takes the runner off the list.
    pub is_gone: bool,
    /// The repositories whose code it has on its disk.
    pub cached_repos: Vec<RepoId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PresenceReply {
    pub orders: Orders,
    /// Those of the cached repositories that have been removed, alone or with their workspace.
    pub removed_repos: Vec<RepoId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orders {
    pub state: RunnerState,
    pub is_server_paused: bool,
}

impl Orders {
    pub fn takes_runs(self) -> bool {
        self.state == RunnerState::Active && !self.is_server_paused
    }

    /// Why the runner must give up the runs that it holds, if it must.
    pub fn reason_to_hand_back(self) -> Option<&'static str> {
        let drained = (self.state == RunnerState::Drained).then_some("its runner is being drained");
        drained.or(self.is_server_paused.then_some("the server is paused"))
    }
}

/// Reaches one runner by its name. NATS says at once if that has gone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub pool: Pool,
    pub runner: String,
    /// It answers only when it has reported again, and so has its new orders.
    pub has_orders: bool,
}
