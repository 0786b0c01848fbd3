//! The runners, the runs of all workspaces, and what the operator imposes on those.

use chrono::{DateTime, Utc};

use super::{
    nullable,
    runs::{RunKind, RunStatus, Waiting},
    server::SandboxReport,
};
use crate::{
    id::{RunId, SpaceId, WorkspaceId},
    macros::{replies, requests, words},
    page::Limit,
    pool::Pool,
    text::Name,
};

words! {
    /// What the operator has asked of a runner. It lasts as long as the runner's process.
    pub enum RunnerState {
        Active,
        /// It finishes the runs that it holds, and takes no more.
        Cordoned,
        /// It hands its runs back for other runners to resume, and takes no more.
        Drained,
    }
}

requests! {
    /// Lists the runners that have reported in the last ten minutes, by name.
    pub struct ListRunners {
        pub pool: Option<Pool>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Has a runner finish the runs that it holds, and take no more.
    pub struct CordonRunner {
        pub name: Name,
    }

    /// Has a runner hand its runs back with their work kept, and take no more.
    pub struct DrainRunner {
        pub name: Name,
    }

    /// Lets a cordoned or drained runner take runs again.
    pub struct UncordonRunner {
        pub name: Name,
    }

    /// Lists the runs of all workspaces that have not ended, oldest first.
    pub struct ListServerRuns {
        pub workspace_id: Option<WorkspaceId>,
        pub pool: Option<Pool>,
        /// Only those that this runner holds.
        pub runner: Option<Name>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<RunId>,
    }

    /// Pauses every workspace's runs, or lets them go on. Runs return to the queue with their work kept.
    pub struct PauseServer {
        pub paused: bool,
    }

    /// Changes those of a workspace's ceilings that are given. A setting above its new ceiling is
    /// lowered to it, and stays there if the ceiling is lifted.
    pub struct SetQuota {
        pub workspace_id: WorkspaceId,
        /// Null lifts the ceiling.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub max_parallel_steps: Option<Option<i32>>,
        /// Null lifts the ceiling.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub max_monthly_cost_usd: Option<Option<f64>>,
        pub paused: Option<bool>,
    }
}

replies! {
    pub struct Runner {
        /// Its host's name, and a few characters that differ each time it starts.
        pub name: String,
        pub pool: Pool,
        pub version: String,
        pub sandbox: SandboxReport,
        pub slots: i32,
        pub state: RunnerState,
        /// Why it takes no runs, or not those of some model.
        pub problem: Option<String>,
        /// It has missed three reports, so it has been killed, frozen or cut off.
        pub is_silent: bool,
        /// The runs that it holds.
        pub run_ids: Vec<RunId>,
        pub started_at: DateTime<Utc>,
        pub seen_at: DateTime<Utc>,
    }

    pub struct ServerRun {
        pub id: RunId,
        pub workspace_id: WorkspaceId,
        pub space_id: SpaceId,
        pub kind: RunKind,
        pub status: RunStatus,
        pub attempt: i32,
        pub pool: Pool,
        /// The runner that holds it, or held it last.
        pub runner: Option<String>,
        /// When that runner took it.
        pub claimed_at: Option<DateTime<Utc>>,
        /// It is null while the run is running.
        pub waiting: Option<Waiting>,
    }

    pub struct ServerPause {
        /// It is null unless the server is paused.
        pub paused_since: Option<DateTime<Utc>>,
    }

    /// The ceilings that the operator has set, which a workspace's admins cannot lift.
    #[derive(Copy, Default)]
    #[serde(default)]
    #[schemars(!default)]
    pub struct Quota {
        pub max_parallel_steps: Option<i32>,
        /// While there is one, only a server admin can change the workspace's `prices`.
        pub max_monthly_cost_usd: Option<f64>,
        pub paused: bool,
    }
}
