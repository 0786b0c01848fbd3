//! What runners ask while they hold a run. A runner names only its lease: the workspace, the
//! agent and the mode are worked out here.

mod delegation;
mod ending;
mod gate;
mod memory;
mod planning;
mod questions;
mod settings;
mod spending;
mod sweep;
mod waiting;

use std::time::Duration;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::runs::RunKind,
    attempt::{
        Assignment, Attach, Claim, Heads, Heartbeat, Lease, Pin, Pulse, ReadHeads, ReadTranscript,
        Record, Recorded, Source,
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
    settings::configure,
    spending::{reserve, set_cap},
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
    let Some(run) = lease::claim(commit, claim, length).await? else { return Ok(None) };
    let runs::Owner { workspace_id, space_id, kind, orchestration_id, .. } = run.owner;
    let runs::Task { title, prompt, work: Json(mut work), trace } =
        runs::store::task(commit, run.id).await?;
    let space = spaces::store::get(commit, workspace_id, space_id).await?;
    let (plan_id, mut starts) = match orchestration_id {
        Some(id) => {
            let orchestration = orchestration::store::get(commit, id).await?;
            (Some(orchestration.plan_id), orchestration.pins.0)
        }
        None => (None, spaces::store::heads(commit, space_id).await?.commits),
    };
    starts.append(&mut work.starts);
    let repos = catalog::store::repos_by_id(commit, workspace_id, &space.repo_ids).await?;
    let sources = repos.into_iter().map(|repo| Source {
        start: starts.remove(&repo.id),
        inputs: work.inputs.remove(&repo.id).unwrap_or_default(),
        repo,
    });
    let is_turn = kind == RunKind::Turn;
    Ok(Some(Assignment {
        lease: Lease { run_id: run.id, attempt: run.attempt },
        lease_length: length,
        kind,
        workspace_id,
        space_id,
        plan_id,
        root_id: run.root_id.unwrap_or(run.id),
        sources: sources.collect(),
        agent: catalog::store::agent(commit, workspace_id, run.agent_id).await?,
        surface: surface(run.owner, &space),
        title,
        prompt,
        briefing: if is_turn {
            plans::briefing(commit, workspace_id, space_id).await?
        } else {
            None
        },
        checks: work.checks,
        is_capped: spending::is_capped(commit, &run.owner).await?,
        history: if is_turn || run.attempt > 1 {
            Some(transcript::start(commit, &run).await?)
        } else {
            None
        },
        checkpoint: run.checkpoint.0,
        trace,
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
    Ok(Recorded {
        surface: held.surface(),
        owes_plan: planning::owes_plan(commit, &held).await?,
        is_capped: spending::is_capped(commit, &held.run.owner).await?,
    })
}

pub async fn attach(commit: &mut Commit, Attach { lease, diff }: Attach) -> Result<()> {
    Held::take(commit, lease).await?;
    runs::diffs::save(commit, lease.run_id, &diff).await
}

impl Held {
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

    fn surface(&self) -> Surface {
        surface(self.run.owner, &self.space)
    }
}

/// A delegate loses the tools that write when its turn does, and never owes a plan.
fn surface(owner: runs::Owner, space: &spaces::Stored) -> Surface {
    let mode = match (owner.follows_mode(), owner.kind, space.mode) {
        (false, ..) => Mode::Agent,
        (true, RunKind::Delegate, Mode::Plan) => Mode::Review,
        (true, _, mode) => mode,
    };
    Surface { mode, attended: !space.unattended }
}
