//! What runners ask while they hold a run. A runner names only its lease: the workspace, the
//! agent and the mode are worked out here.

mod ending;
mod gate;
mod memory;
mod planning;
mod sweep;
mod waiting;

use std::time::Duration;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::runs::RunKind,
    attempt::{
        Assignment, Claim, Heads, Heartbeat, Lease, Pin, Pulse, ReadHeads, ReadTranscript, Record,
        Recorded, Source,
    },
    mode::Mode,
    problem::Code,
    tool::Surface,
    transcript::Entry,
};

pub use self::{
    ending::{finish, hand_back, stop},
    gate::gate,
    memory::{read_memory, use_memory, vouch_for},
    sweep::sweep,
    waiting::{park, settled},
};
use crate::{
    catalog, orchestration, plans,
    runs::{self, lease, transcript},
    spaces,
};

/// A locked run that a lease still holds, and its space.
struct Held {
    run: runs::Stored,
    space: spaces::Stored,
}

pub async fn claim(
    length: Duration,
    commit: &mut Commit,
    claim: Claim,
) -> Result<Option<Assignment>> {
    let Some(run) = lease::claim(commit, claim.claim_id, length).await? else { return Ok(None) };
    let runs::Owner { workspace_id, space_id, kind, orchestration_id, .. } = run.owner;
    let mut task = runs::store::task(commit, run.id).await?;
    let space = spaces::store::get(commit, workspace_id, space_id).await?;
    let (plan_id, mut starts, briefing) = match orchestration_id {
        Some(id) => {
            let orchestration = orchestration::store::get(commit, id).await?;
            (Some(orchestration.plan_id), orchestration.pins.0, None)
        }
        None => {
            let briefing = plans::briefing(commit, workspace_id, space_id).await?;
            (None, spaces::store::heads(commit, space_id).await?.commits, briefing)
        }
    };
    let repos = catalog::store::repos_by_id(commit, workspace_id, &space.repo_ids).await?;
    let sources = repos.into_iter().map(|repo| Source {
        start: starts.remove(&repo.id),
        inputs: task.inputs.0.remove(&repo.id).unwrap_or_default(),
        repo,
    });
    Ok(Some(Assignment {
        lease: Lease { run_id: run.id, attempt: run.attempt },
        lease_length: length,
        kind,
        workspace_id,
        space_id,
        plan_id,
        sources: sources.collect(),
        agent: catalog::store::agent(commit, workspace_id, space.agent_id).await?,
        surface: surface(kind, &space),
        title: task.title,
        prompt: task.prompt,
        briefing,
        has_history: kind == RunKind::Turn || run.attempt > 1,
        checkpoint: run.checkpoint.0,
        trace: task.trace,
    }))
}

pub async fn heartbeat(length: Duration, commit: &mut Commit, beat: Heartbeat) -> Result<Pulse> {
    let stopping = lease::extend(commit, beat.lease, length).await?;
    Ok(if stopping { Pulse::Stop } else { Pulse::Continue })
}

pub async fn read_transcript(commit: &mut Commit, request: ReadTranscript) -> Result<Vec<Entry>> {
    let Held { run, .. } = Held::take(commit, request.lease).await?;
    transcript::page(commit, &run, request.from).await
}

pub async fn read_heads(commit: &mut Commit, request: ReadHeads) -> Result<Heads> {
    let Held { run, .. } = Held::take(commit, request.lease).await?;
    spaces::store::heads(commit, run.owner.space_id).await
}

pub async fn pin(commit: &mut Commit, request: Pin) -> Result<String> {
    let owner = runs::store::owner(commit, request.lease.run_id).await?;
    let id =
        owner.orchestration_id.ok_or_else(|| Code::WrongState.because("a turn pins nothing"))?;
    catalog::store::lock_workspace(commit, owner.workspace_id).await?;
    Held::take(commit, request.lease).await?;
    let mut orchestration = orchestration::store::get(commit, id).await?;
    let pin = orchestration.pins.0.entry(request.repo_id).or_insert(request.commit).clone();
    orchestration::store::save(commit, &orchestration).await?;
    Ok(pin)
}

pub async fn record(commit: &mut Commit, request: Record) -> Result<Recorded> {
    let mut held = Held::take(commit, request.lease).await?;
    if let Some(batch) = transcript::unseen(commit, &held.run, request.batch).await? {
        transcript::append(commit, &mut held.run, batch).await?;
        runs::store::save(commit, &held.run).await?;
    }
    Ok(Recorded { surface: held.surface(), owes_plan: planning::owes_plan(commit, &held).await? })
}

impl Held {
    /// The space is locked too if the run follows its mode.
    async fn take(commit: &mut Commit, lease: Lease) -> Result<Self> {
        let runs::Owner { workspace_id, space_id, kind, .. } =
            runs::store::owner(commit, lease.run_id).await?;
        let space = match kind {
            RunKind::Turn => spaces::store::lock(commit, workspace_id, space_id).await?,
            RunKind::Step | RunKind::Merge => {
                spaces::store::get(commit, workspace_id, space_id).await?
            }
        };
        let run = runs::store::lock(commit, lease.run_id).await?;
        lease::check(&run, lease)?;
        Ok(Self { run, space })
    }

    fn surface(&self) -> Surface {
        surface(self.run.owner.kind, &self.space)
    }
}

/// A turn follows its space's mode. A step keeps the mode that its approval gave it.
fn surface(kind: RunKind, space: &spaces::Stored) -> Surface {
    let mode = match kind {
        RunKind::Turn => space.mode,
        RunKind::Step | RunKind::Merge => Mode::Agent,
    };
    Surface { mode, attended: !space.unattended }
}
