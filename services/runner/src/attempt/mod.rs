//! One attempt at a run, from its claim to its ending. Only this layer talks to the planner, and only
//! it knows the kinds of run.
//!
//! - [`planner`], [`heartbeat`], [`supervisor`], [`history`]: asking the planner, under a lease
//! - [`start`], [`delivery`], [`remote`]: the commits that a run starts from, and where its own go

mod delivery;
mod heartbeat;
mod history;
mod planner;
mod remote;
mod start;
mod supervisor;

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use naqsha_protocol::{
    api::{
        catalog::Adapter,
        runs::{Outcome, RunKind, RunStatus},
    },
    id::ClaimId,
    internal::attempt::{
        Assignment, Attach, Batch, Claim, Commits, Ending, Finish, Finished, HandBack, Heads, Park,
    },
    message::Message,
    problem::{Code, Problem},
    tool::Tool,
    transcript::NumberedCall,
};
use naqsha_telemetry::{genai, metrics, trace};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

pub use self::{heartbeat::Nudges, history::Conversations, remote::space_refs};
use self::{remote::Remote, start::Work};
use crate::{
    Runner,
    agent::{self, Failure, Journal, LoopExit},
    halt::{Halt, Reason},
};

/// A run that finds a runner's disk full goes to another, unless it has had this many attempts.
const ATTEMPTS_ON_FULL_DISKS: i32 = 20;

struct Attempt<'a> {
    runner: &'a Runner,
    run: &'a Assignment,
    halt: Arc<Halt>,
    /// Set once the planner has been told that a step is done.
    reported: OnceLock<()>,
}

/// What is left to do after an attempt.
enum After {
    /// Removing the checkpoints in these folders, if any.
    Prune(Vec<String>),
    Next(Box<Assignment>),
}

const NOTHING: After = After::Prune(Vec::new());

/// Claims one run and carries it out, and then any that the planner hands over in its place.
pub async fn claim_and_carry_out(runner: &Runner, hand_back: &CancellationToken) {
    let Some(claim) = new_claim(runner) else { return };
    let claimed = planner::ask(&runner.bus, &claim).await;
    let mut next =
        claimed.inspect_err(|problem| tracing::error!(%problem, "a claim failed")).ok().flatten();
    while let Some(assignment) = next {
        next = carry_out(runner, assignment, hand_back).await;
    }
}

/// None while the runner takes no more work.
fn new_claim(runner: &Runner) -> Option<Claim> {
    (!runner.shutdown.is_cancelled() && runner.store.has_room()).then(|| Claim {
        claim_id: ClaimId::generate(),
        pool: runner.config.pool.clone(),
        release: env!("CARGO_PKG_VERSION").to_owned(),
        default_model: runner.config.default_model.clone(),
    })
}

/// Gives the run that the planner has handed over in its place, if it has.
async fn carry_out(
    runner: &Runner,
    run: Assignment,
    hand_back: &CancellationToken,
) -> Option<Assignment> {
    let span = genai::invoke_agent(genai::Invocation {
        agent_name: &run.agent.name,
        agent_id: &run.agent.id,
        conversation_id: &run.space_id,
        run_id: &run.lease.run_id,
        attempt: run.lease.attempt,
    });
    let attempt = Attempt { runner, run: &run, halt: Arc::default(), reported: OnceLock::new() };
    attempt.under_lease(hand_back).instrument(trace::continued(span, run.trace.as_deref())).await
}

impl Attempt<'_> {
    async fn under_lease(&self, hand_back: &CancellationToken) -> Option<Assignment> {
        let started = Instant::now();
        // Losing the lease drops the work, which kills whatever it is running.
        let result = tokio::select! {
            result = self.work() => result,
            lost = self.keep_lease() => Err(lost),
            never = self.watch_limits(hand_back) => never,
        };
        let outcome =
            result.as_ref().map_or_else(|problem| problem.code.to_string(), |_| "ok".into());
        metrics::WORK_DURATION_SECONDS.since(started, [&"run", &self.run.kind, &outcome]);
        match result {
            Ok(After::Next(run)) => return Some(*run),
            Ok(After::Prune(folders)) => Remote::new(self).prune(&folders).await,
            Err(problem) => {
                genai::record_error(&tracing::Span::current(), problem.code);
                tracing::warn!(%problem, "an attempt was given up");
            }
        }
        None
    }

    async fn keep_lease(&self) -> Problem {
        let lost =
            heartbeat::keep(&self.runner.bus, &self.runner.nudges, self.run, &self.halt).await;
        // The report may be what has ended the lease, and its reply may hold the next run.
        if self.reported.get().is_some() {
            std::future::pending::<()>().await;
        }
        lost
    }

    /// Does the run and reports its ending.
    async fn work(&self) -> Result<After, Problem> {
        let task = supervisor::task_of(self.run);
        let (mut journal, mut work) = (Journal::new(&task, self), self.new_work());
        let exit = self.play(&mut work, &mut journal).await;
        // The folder is given back before the planner hears anything, so the run that comes next finds it.
        match exit {
            Ok(LoopExit::Waiting(_) | LoopExit::Parked | LoopExit::Halted(Reason::Drain)) => {
                work.checkouts.keep_for_next_attempt().await
            }
            Ok(LoopExit::Done(_) | LoopExit::Halted(_)) | Err(_) => work.checkouts.close().await,
        }
        let failure = match (exit, self.halt.reason()) {
            (Ok(LoopExit::Done(summary)), _) => {
                let ending = Ending { summary, ..Ending::bare(Outcome::Done, None) };
                return self.end(ending, &work, &mut journal).await;
            }
            (Ok(LoopExit::Halted(Reason::Stop)), _) => {
                return self.end(Ending::bare(Outcome::Stopped, None), &work, &mut journal).await;
            }
            (Ok(LoopExit::Halted(Reason::Drain)), _) => return self.hand_back(&mut journal).await,
            (Ok(LoopExit::Halted(Reason::TimeLimit)), _) => {
                Failure::TimeLimit(self.runner.config.limits.run_time.as_secs())
            }
            (Ok(LoopExit::Halted(Reason::FilledDisk { bytes })), _)
            | (Err(Failure::Git(_)), Some(Reason::FilledDisk { bytes })) => {
                Failure::FilledDisk(bytes / 1_000_000)
            }
            (Ok(LoopExit::Parked), _) => return Ok(NOTHING),
            (Ok(LoopExit::Waiting(calls)), _) => {
                match self.park(calls, &work, &mut journal).await {
                    Ok(()) => return Ok(NOTHING),
                    Err(failure) => failure,
                }
            }
            (Err(failure), _) => failure,
        };
        match failure {
            Failure::Planner(problem) if is_fatal(&problem) => Err(problem),
            Failure::Git(error)
                if error.is_disk_full() && self.run.lease.attempt < ATTEMPTS_ON_FULL_DISKS =>
            {
                tracing::warn!(%error, "a run is handed back");
                self.hand_back(&mut journal).await
            }
            failure => self.end(self.ending_of(failure, &work).await, &work, &mut journal).await,
        }
    }

    async fn play<'task>(
        &'task self,
        work: &mut Work<'task>,
        journal: &mut Journal<'task>,
    ) -> Result<LoopExit, Failure> {
        // First, so that a later turn hears this message even if this one gets no further.
        if self.has_work() {
            journal.open().await?;
        }
        match self.halt.unless_raised(self.fetch(work)).await {
            Err(reason) => Ok(LoopExit::Halted(reason)),
            Ok(Err(failure)) => Err(failure),
            Ok(Ok(())) if !self.has_work() => Ok(LoopExit::Done(None)),
            Ok(Ok(())) => {
                agent::run(&self.runner.config, &self.halt, &mut work.checkouts, journal).await
            }
        }
    }

    async fn hand_back(&self, journal: &mut Journal<'_>) -> Result<After, Problem> {
        journal.flush().await?;
        self.ask(&HandBack { lease: self.run.lease }).await.map(|()| NOTHING)
    }

    async fn park(
        &self,
        calls: Vec<NumberedCall>,
        work: &Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<(), Failure> {
        journal.flush().await?;
        let delegates = calls.iter().any(|it| it.call.name == Tool::DelegateTask.name());
        let tips = if delegates { work.checkouts.share().await? } else { Commits::new() };
        Ok(self
            .ask(&Park { lease: self.run.lease, calls, tips, confines: self.confines() })
            .await?)
    }

    /// A merge whose check has failed leaves its commits on the remote, for a person to look at.
    async fn ending_of(&self, failure: Failure, work: &Work<'_>) -> Ending {
        let failure = match failure {
            Failure::Check(why) if self.run.kind == RunKind::Merge => {
                match work.checkouts.share().await {
                    Ok(commits) => {
                        let commits = Vec::from_iter(commits.into_values()).join(", ");
                        Failure::Check(format!("{why}\nThe merged work is kept, as {commits}."))
                    }
                    Err(error) => error.into(),
                }
            }
            other => other,
        };
        let ending = Ending::from(failure);
        Ending { error: ending.error.map(|error| work.checkouts.mask().text(error)), ..ending }
    }

    async fn end(
        &self,
        ending: Ending,
        work: &Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<After, Problem> {
        match self.finish(ending, work, journal).await {
            // The planner cannot take what we have. Say so, or the run would only be tried again.
            Err(problem) if !is_fatal(&problem) => {
                let (lease, ending) = (self.run.lease, Failure::Planner(problem).into());
                self.ask(&Finish { lease, batch: Batch::default(), ending, next: None })
                    .await
                    .map(|_| NOTHING)
            }
            result => result,
        }
    }

    /// Delivers the run's work and ends it. This goes round again only when another run of the
    /// space has delivered in between, so the space as a whole always makes progress.
    async fn finish(
        &self,
        mut ending: Ending,
        work: &Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<After, Problem> {
        journal.close_calls();
        let batch = journal.last_batch().await?;
        loop {
            // A turn's edits are part of the conversation however it ends.
            if ending.outcome == Outcome::Done || self.run.kind == RunKind::Turn {
                match self.deliver(work, ending.summary.as_deref()).await {
                    Ok(Heads { commits, epoch }) => {
                        (ending.commits, ending.epoch) = (commits, epoch)
                    }
                    Err(Failure::Planner(problem)) => return Err(problem),
                    Err(failure) => ending = Ending { summary: ending.summary, ..failure.into() },
                }
            }
            let diffs = self.diffs(work, &ending.commits).await;
            for diff in diffs
                .inspect_err(|error| tracing::warn!(%error, "a run has no diff"))
                .unwrap_or_default()
            {
                self.ask(&Attach { lease: self.run.lease, diff }).await?;
            }
            if ending.outcome.status() == RunStatus::Failed {
                genai::record_error(&tracing::Span::current(), ending.outcome);
            }
            // A step that is done leaves nothing to clean up, so its runner can take another at once.
            let is_done_step = (self.run.kind, ending.outcome) == (RunKind::Step, Outcome::Done);
            let next = is_done_step.then(|| new_claim(self.runner)).flatten();
            if next.is_some() {
                self.reported.get_or_init(|| ());
            }
            let (lease, batch, ending) = (self.run.lease, batch.clone(), ending.clone());
            match self.ask(&Finish { lease, batch, ending, next }).await? {
                Finished::Accepted { next: Some(run), .. } => return Ok(After::Next(run)),
                Finished::Accepted { prune, next: None } => return Ok(After::Prune(prune)),
                Finished::HeadsMoved => {}
            }
        }
    }

    async fn watch_limits<Never>(&self, hand_back: &CancellationToken) -> Never {
        self.halt.raise(tokio::select! {
            () = sleep(self.runner.config.limits.run_time) => Reason::TimeLimit,
            () = hand_back.cancelled() => Reason::Drain,
        });
        std::future::pending().await
    }

    /// False if this run's commands would not be wholly confined.
    fn confines(&self) -> bool {
        self.runner.sandbox.confines(self.run.agent.adapter == Adapter::ClaudeCode)
    }

    async fn ask<M: Message>(&self, message: &M) -> Result<M::Reply, Problem> {
        planner::ask(&self.runner.bus, message).await
    }
}

/// After such a problem this attempt can report nothing more.
fn is_fatal(problem: &Problem) -> bool {
    matches!(problem.code, Code::LeaseLost | Code::Unavailable)
}
