//! What runners ask while they hold a run. A runner names only its lease: the workspace, the
//! agent and the mode are worked out here.

mod ending;
mod memory;
mod sweep;

use std::time::Duration;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{
        plans::{Violation, ViolationCode},
        runs::RunKind,
    },
    attempt::{
        Assignment, Claim, Heads, Heartbeat, Lease, Pin, Propose, Proposed, Pulse, ReadHeads,
        ReadTranscript, Record, Recorded, Source,
    },
    mode::Mode,
    problem::Code,
    tool::{Effect, Tool},
    transcript::Entry,
};

pub use self::{
    ending::{finish, hand_back, stop},
    memory::{read_memory, use_memory},
    sweep::sweep,
};
use crate::{
    catalog, orchestration, plans,
    runs::{self, Proposal, Stored, lease, transcript},
    spaces,
};

pub async fn claim(
    length: Duration,
    commit: &mut Commit,
    claim: Claim,
) -> Result<Option<Assignment>> {
    let Some(run) = lease::claim(commit, claim.claim_id, length).await? else { return Ok(None) };
    let runs::Owner { workspace_id, space_id, kind, orchestration_id, .. } = run.owner;
    let mut task = runs::store::task(commit, run.id).await?;
    let space = spaces::store::get(commit, workspace_id, space_id).await?;
    let (plan_id, mode, mut starts, briefing) = match orchestration_id {
        Some(id) => {
            let orchestration = orchestration::store::get(commit, id).await?;
            (Some(orchestration.plan_id), Mode::Agent, orchestration.pins.0, None)
        }
        None => {
            let briefing = plans::briefing(commit, workspace_id, space_id).await?;
            (None, space.mode, spaces::store::heads(commit, space_id).await?.commits, briefing)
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
        mode,
        title: task.title,
        prompt: task.prompt,
        briefing,
        has_history: kind == RunKind::Turn || run.attempt > 1,
        has_proposed: run.submitted_plan().is_some(),
        checkpoint: run.checkpoint.0,
        trace: task.trace,
    }))
}

pub async fn heartbeat(length: Duration, commit: &mut Commit, beat: Heartbeat) -> Result<Pulse> {
    let stopping = lease::extend(commit, beat.lease, length).await?;
    Ok(if stopping { Pulse::Stop } else { Pulse::Continue })
}

pub async fn read_transcript(commit: &mut Commit, request: ReadTranscript) -> Result<Vec<Entry>> {
    let (run, _) = hold(commit, request.lease).await?;
    transcript::page(commit, &run, request.from).await
}

pub async fn read_heads(commit: &mut Commit, request: ReadHeads) -> Result<Heads> {
    let (run, _) = hold(commit, request.lease).await?;
    spaces::store::heads(commit, run.owner.space_id).await
}

pub async fn pin(commit: &mut Commit, request: Pin) -> Result<String> {
    let owner = runs::store::owner(commit, request.lease.run_id).await?;
    let id =
        owner.orchestration_id.ok_or_else(|| Code::WrongState.because("a turn pins nothing"))?;
    catalog::store::lock_workspace(commit, owner.workspace_id).await?;
    hold(commit, request.lease).await?;
    let mut orchestration = orchestration::store::get(commit, id).await?;
    let pin = orchestration.pins.0.entry(request.repo_id).or_insert(request.commit).clone();
    orchestration::store::save(commit, &orchestration).await?;
    Ok(pin)
}

/// A call that changes something starts only once this has committed, so no such call starts after
/// a change of mode or a stop has been answered.
pub async fn record(commit: &mut Commit, request: Record) -> Result<Recorded> {
    let (mut run, mode) = hold(commit, request.lease).await?;
    let Some(batch) = transcript::unseen(commit, &run, request.batch).await? else {
        return Ok(Recorded::Stored { mode });
    };
    if batch.entries.last() == Some(&Entry::CallStarted) {
        if run.stop_requested {
            return Ok(Recorded::Stopping);
        } else if !mode.allows(Effect::Mutate) {
            return Ok(Recorded::WrongMode { mode });
        }
    }
    transcript::append(commit, &mut run, batch).await?;
    runs::store::save(commit, &run).await?;
    Ok(Recorded::Stored { mode })
}

pub async fn propose(commit: &mut Commit, request: Propose) -> Result<Proposed> {
    let (mut run, mode) = hold(commit, request.lease).await?;
    if let Some(Proposal::Accepted { plan_id, revision }) = run.proposal.0 {
        return Ok(Proposed::Accepted { plan_id, revision });
    } else if run.stop_requested {
        return Ok(Proposed::Stopping);
    } else if !mode.allows(Effect::Propose) {
        return Ok(Proposed::WrongMode { mode });
    }
    let workspace = run.owner.workspace_id;
    let space = spaces::store::get(commit, workspace, run.owner.space_id).await?;
    let plan = match Tool::SubmitPlan.arguments(&request.arguments) {
        Ok(content) => plans::propose(commit, workspace, &space, content, request.pins).await?,
        Err(problem) => {
            let (code, message) = (ViolationCode::Malformed, problem.detail);
            Err(vec![Violation { code, keys: Vec::new(), path: Vec::new(), message }])
        }
    };
    let (stored, reply) = match plan.map(|plan| (plan.id, plan.revision)) {
        Ok((plan_id, revision)) => {
            (Proposal::Accepted { plan_id, revision }, Proposed::Accepted { plan_id, revision })
        }
        Err(violations) => {
            (Proposal::Refused { violations: violations.clone() }, Proposed::Invalid { violations })
        }
    };
    run.proposal.0 = Some(stored);
    runs::store::save(commit, &run).await?;
    Ok(reply)
}

/// Locks a run that `lease` still holds, and gives the mode that it works in. A turn follows its
/// space's mode, which is locked too. A step keeps the mode that its approval gave it.
async fn hold(commit: &mut Commit, lease: Lease) -> Result<(Stored, Mode)> {
    let owner = runs::store::owner(commit, lease.run_id).await?;
    let mode = match owner.kind {
        RunKind::Turn => {
            spaces::store::lock(commit, owner.workspace_id, owner.space_id).await?.mode
        }
        RunKind::Step | RunKind::Merge => Mode::Agent,
    };
    let run = runs::store::lock(commit, lease.run_id).await?;
    lease::check(&run, lease)?;
    Ok((run, mode))
}
