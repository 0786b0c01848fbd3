//! What runners ask while they hold a run. A runner names only its lease: the workspace, the
//! agent and the mode are worked out here.

mod claims;
mod delegation;
mod dispatcher;
mod ending;
mod environment;
mod gate;
mod memory;
mod planning;
mod questions;
mod settings;
mod spending;
mod sweep;
mod waiting;

use std::time::Duration;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::runs::RunKind,
    internal::attempt::{
        Attach, Heads, Heartbeat, HeartbeatReply, Lease, Pin, ReadHeads, ReadTranscript, Record,
        Recorded,
    },
    mode::Mode,
    problem::Code,
    tool::ToolSet,
    transcript::Entry,
};

pub use self::{
    dispatcher::{Dispatcher, claim, finish_step},
    ending::{finish, hand_back, stop},
    environment::{read_secrets, report_setup},
    gate::gate,
    memory::{read_memory, use_memory, vouch_for},
    settings::configure,
    spending::{reserve, set_cap},
    sweep::{Queues, sweep},
    waiting::{park, settled},
};
use crate::{
    budget, catalog, orchestration,
    runs::{self, lease, transcript},
    spaces,
};

/// A locked run that a lease still holds, and its space.
struct LeasedRun {
    run: runs::Stored,
    space: spaces::Stored,
}

pub async fn heartbeat(
    length: Duration,
    commit: &mut Commit,
    beat: Heartbeat,
) -> Result<HeartbeatReply> {
    lease::extend(commit, beat.lease, length).await
}

pub async fn read_transcript(commit: &mut Commit, request: ReadTranscript) -> Result<Vec<Entry>> {
    let LeasedRun { run, .. } = LeasedRun::take(commit, request.lease).await?;
    transcript::page(commit, &run, request.from).await
}

pub async fn read_heads(commit: &mut Commit, request: ReadHeads) -> Result<Heads> {
    let LeasedRun { run, .. } = LeasedRun::take(commit, request.lease).await?;
    spaces::store::heads(commit, run.owner.space_id).await
}

pub async fn pin(commit: &mut Commit, request: Pin) -> Result<String> {
    let owner = runs::store::owner(commit, request.lease.run_id).await?;
    let id =
        owner.orchestration_id.ok_or_else(|| Code::WrongState.because("a turn pins nothing"))?;
    catalog::store::lock_workspace(commit, owner.workspace_id).await?;
    LeasedRun::take(commit, request.lease).await?;
    let mut orchestration = orchestration::store::get(commit, id).await?;
    let pin = orchestration.pins.0.entry(request.repo_id).or_insert(request.commit).clone();
    orchestration::store::save(commit, &orchestration).await?;
    Ok(pin)
}

pub async fn record(commit: &mut Commit, request: Record) -> Result<Recorded> {
    let mut held = LeasedRun::take(commit, request.lease).await?;
    let charge = transcript::append(commit, &mut held.run, &request.batch).await?;
    runs::store::save(commit, &held.run).await?;
    let recorded = Recorded {
        tool_set: held.tool_set(),
        owes_plan: planning::owes_plan(commit, &held).await?,
        is_capped: spending::is_capped(commit, &held.run.owner).await?,
    };
    budget::store::charge(commit, held.space.workspace_id, charge).await?;
    Ok(recorded)
}

pub async fn attach(commit: &mut Commit, Attach { lease, diff }: Attach) -> Result<()> {
    LeasedRun::take(commit, lease).await?;
    runs::diffs::save(commit, lease.run_id, &diff).await
}

impl LeasedRun {
    /// The space is locked too if the run follows its mode.
    async fn take(commit: &mut Commit, lease: Lease) -> Result<Self> {
        let owner = runs::store::owner(commit, lease.run_id).await?;
        let space = match owner.follows_mode() {
            true => spaces::store::lock(commit, owner.workspace_id, owner.space_id).await?,
            false => spaces::store::get(commit, owner.workspace_id, owner.space_id).await?,
        };
        let run = runs::store::lock(commit, lease.run_id).await?;
        lease::check(&run, lease)?;
        Ok(Self { run, space })
    }

    fn tool_set(&self) -> ToolSet {
        tool_set(self.run.owner, self.space.mode, self.space.unattended)
    }
}

/// A delegate loses the tools that write when its turn does, and never owes a plan.
fn tool_set(owner: runs::Owner, of_space: Mode, unattended: bool) -> ToolSet {
    let mode = match (owner.follows_mode(), owner.kind, of_space) {
        (false, ..) => Mode::Agent,
        (true, RunKind::Delegate, Mode::Plan) => Mode::Review,
        (true, _, mode) => mode,
    };
    ToolSet { mode, attended: !unattended }
}
