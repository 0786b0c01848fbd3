//! Every way in which an attempt ends, and where the run's ending goes from there.

use std::time::Duration;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::runs::{Branch, GetRun, Outcome, Run, RunKind, RunStatus, StopRun},
    event::Event,
    id::RunId,
    internal::attempt::{
        Commits, Ending, Finish, Finished, HandBack, branch_name, checkpoint_folder,
    },
    limit,
    message::pipeline_subject,
    mode::Mode,
    text::clip,
};
use naqsha_telemetry::metrics;
use serde_json::json;

use crate::{
    budget, catalog, nodes,
    orchestration::{self, Orchestration, pipeline},
    plans,
    runs::{self, Proposal, State, Stored, lease, transcript},
    spaces,
};

const NO_PLAN: &str = "Ended without submitting a plan (no submit_plan call).";
const MAX_LOSSES: i32 = 5;
/// How long the checkpoints of a cancelled plan stay on the remote, for a person to salvage.
const KEEP_CANCELLED: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// `run.stop` looks this often, and this many times, for its runner to have stored what it had.
const STOP_POLL: (Duration, u32) = (Duration::from_millis(25), 120);

/// A run, with every lock that ending it needs.
pub(super) struct Locked {
    pub run: Stored,
    /// The space's mode, for a turn.
    mode: Option<Mode>,
    pub orchestration: Option<Orchestration>,
}

pub async fn finish(commit: &mut Commit, request: Finish) -> Result<Finished> {
    let Finish { lease, batch, mut ending } = request;
    let mut locked = Locked::take(commit, lease.run_id).await?;
    let run = &mut locked.run;
    if run.state == State::Ended && run.attempt == lease.attempt && run.claim_id.is_some() {
        return locked.accepted(commit).await;
    }
    lease::check(run, lease)?;
    if run.stop_requested && run.submitted_plan().is_none() {
        (ending.outcome, ending.error) = (Outcome::Stopped, None);
    }
    let publishes = match run.owner.kind {
        RunKind::Turn => !ending.commits.is_empty(),
        RunKind::Merge => ending.outcome == Outcome::Done,
        RunKind::Step | RunKind::Repair | RunKind::Delegate => false,
    };
    if publishes {
        let mut heads = spaces::store::heads(commit, run.owner.space_id).await?;
        if heads.epoch != ending.epoch {
            return Ok(Finished::HeadsMoved);
        }
        heads.epoch += 1;
        heads.commits.extend(ending.commits.clone());
        spaces::store::set_heads(commit, run.owner.space_id, &heads).await?;
        let plan = locked.orchestration.as_ref().map(|orchestration| orchestration.plan_id);
        run.branches.0 = branches(&ending.commits, &branch_name(run.owner.space_id, plan));
    }
    let charge = transcript::append(commit, run, &batch).await?;
    locked.end(commit, ending).await?;
    budget::store::charge(commit, locked.run.owner.workspace_id, charge).await?;
    locked.accepted(commit).await
}

pub async fn hand_back(commit: &mut Commit, HandBack { lease }: HandBack) -> Result<()> {
    let mut locked = Locked::take(commit, lease.run_id).await?;
    lease::check(&locked.run, lease)?;
    let reason = match catalog::store::is_paused(commit, locked.run.owner.workspace_id).await? {
        true => "its workspace is paused",
        false => "its runner is shutting down",
    };
    locked.revoke(commit, reason).await
}

/// Takes a run from a runner that has gone silent.
pub(super) async fn expire(commit: &mut Commit, id: RunId) -> Result<()> {
    let mut locked = Locked::take(commit, id).await?;
    if lease::is_overdue(commit, id).await? {
        tracing::warn!(run = %id, attempt = locked.run.attempt, "a lease has expired");
        locked.run.losses += 1;
        commit.count(|| _ = metrics::LEASE_EXPIRIES.of([]).inc());
        locked.revoke(commit, "its runner went silent").await?;
    }
    Ok(())
}

pub async fn stop(db: Db, caller: Caller, request: StopRun) -> Result<Run> {
    let mut run = db.command(&caller, request, request_stop).await?;
    for _ in 0..STOP_POLL.1 {
        if run.status != RunStatus::Running {
            break;
        }
        tokio::time::sleep(STOP_POLL.0).await;
        run = runs::get(&mut *db.read().await?, &caller, GetRun { run_id: run.id }).await?;
    }
    Ok(run)
}

async fn request_stop(commit: &mut Commit, caller: &Caller, request: StopRun) -> Result<Run> {
    let id = runs::store::get(commit, caller.workspace_id, request.run_id).await?.id;
    let mut locked = Locked::take(commit, id).await?;
    match locked.run.state {
        State::Held | State::Queued | State::Waiting => {
            locked.end(commit, Ending::bare(Outcome::Stopped, None)).await?
        }
        State::Running => runs::interrupt(commit, &mut locked.run).await?,
        State::Ended => {}
    }
    commit.audit(json!({"run_id": id}));
    Ok(locked.run.into_reply())
}

impl Locked {
    pub async fn take(commit: &mut Commit, id: RunId) -> Result<Self> {
        let owner = runs::store::owner(commit, id).await?;
        let (mut mode, mut orchestration) = (None, None);
        if owner.orchestration_id.is_some() || owner.pipeline_run_id.is_some() {
            catalog::store::lock_workspace(commit, owner.workspace_id).await?;
        }
        if let Some(id) = owner.orchestration_id {
            orchestration = Some(orchestration::store::get(commit, id).await?);
        }
        if owner.ticket().is_none() {
            let space = spaces::store::lock(commit, owner.workspace_id, owner.space_id).await?;
            mode = (owner.kind == RunKind::Turn).then_some(space.mode);
        }
        Ok(Self { run: runs::store::lock(commit, id).await?, mode, orchestration })
    }

    /// Takes the lease away. The run goes to another runner, if it should go on at all.
    async fn revoke(&mut self, commit: &mut Commit, reason: &str) -> Result<()> {
        self.run.claim_id = None;
        if self.run.stop_requested {
            self.end(commit, Ending::bare(Outcome::Stopped, None)).await
        } else if self.run.losses >= MAX_LOSSES {
            let error = format!("{MAX_LOSSES} runners went silent while they held this run");
            self.end(commit, Ending::bare(Outcome::Lost, Some(error))).await
        } else {
            lease::requeue(commit, &mut self.run, reason).await
        }
    }

    pub async fn end(&mut self, commit: &mut Commit, mut ending: Ending) -> Result<()> {
        let run = &mut self.run;
        if ending.outcome == Outcome::Done && run.submitted_plan().is_some() {
            ending.outcome = Outcome::PlanSubmitted;
        } else if ending.outcome == Outcome::Done && self.mode == Some(Mode::Plan) {
            ending.outcome = Outcome::MissingDeliverable;
            let text = no_plan_notice(run.proposal.0.as_ref());
            commit.log(run.owner.space_id, Event::Notice { run_id: run.id, text });
        }
        if run.owner.kind == RunKind::Turn && has_unpublished_edits(run) {
            keep_unpublished_edits(commit, run).await?;
        }
        let was_waiting = run.state == State::Waiting;
        runs::end(commit, run, &ending).await?;

        if let Some(orchestration) = self.orchestration.as_ref().filter(|_| was_waiting) {
            plans::follow_pauses(commit, orchestration, None).await?;
        }
        if let Some(parent) = run.parent_id {
            Self::take(commit, parent).await?.wake(commit).await?;
        } else if let Some(orchestration) = &mut self.orchestration {
            if let Some(verdict) = orchestration.run_ended(commit, run).await? {
                plans::conclude(commit, orchestration, verdict).await?;
            }
            orchestration::release(commit, run.owner.workspace_id).await?;
        } else if let Some((id, position)) = run.owner.awaited_by() {
            commit.nudge(pipeline_subject(id));
            if let Some(standing) = nodes::run_ended(commit, id, position).await? {
                pipeline::follow(commit, id, position, standing).await?;
                orchestration::release(commit, run.owner.workspace_id).await?;
            }
        }
        Ok(())
    }

    /// The reply to a finish, which names the checkpoints that a published branch has replaced.
    async fn accepted(&self, commit: &mut Commit) -> Result<Finished> {
        let mut prune = Vec::new();
        if !self.run.branches.0.is_empty() && !has_unpublished_edits(&self.run) {
            let space = self.run.owner.space_id;
            let cancelled = plans::store::long_cancelled(commit, space, KEEP_CANCELLED).await?;
            let own = (space, self.orchestration.as_ref().map(|it| it.plan_id));
            let all = cancelled.into_iter().map(|(space, plan)| (space, Some(plan))).chain([own]);
            prune.extend(all.map(|(space, plan)| checkpoint_folder(space, plan, self.run.id)));
        }
        Ok(Finished::Accepted { prune })
    }
}

fn has_unpublished_edits(run: &Stored) -> bool {
    let published = |repo| run.branches.0.iter().any(|branch| branch.repo_id == repo);
    !run.checkpoint.0.keys().copied().all(published)
}

/// The transcript says that these edits were made, so the next turn has to see them. They become
/// the space's head wherever it has not moved since they began.
async fn keep_unpublished_edits(commit: &mut Commit, run: &Stored) -> Result<()> {
    let mut heads = spaces::store::heads(commit, run.owner.space_id).await?;
    for (repo, edits) in &run.checkpoint.0 {
        if heads.commits.get(repo) == edits.start.as_ref() {
            heads.commits.insert(*repo, edits.tip.clone());
        }
    }
    heads.epoch += 1;
    spaces::store::set_heads(commit, run.owner.space_id, &heads).await
}

fn branches(commits: &Commits, name: &str) -> Vec<Branch> {
    let on_branch = |(repo, commit): (&_, &String)| Branch {
        repo_id: *repo,
        branch: name.to_owned(),
        commit: commit.clone(),
    };
    commits.iter().map(on_branch).collect()
}

fn no_plan_notice(last: Option<&Proposal>) -> String {
    let Some(Proposal::Refused { violations }) = last else { return NO_PLAN.to_owned() };
    let messages: Vec<&str> = violations.iter().map(|v| v.message.as_str()).collect();
    let line = clip(&messages.join("; "), limit::NOTE).replace('\n', " ");
    format!("{NO_PLAN}\nIts last try was refused: {line}")
}
