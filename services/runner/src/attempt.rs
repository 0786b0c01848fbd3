//! One attempt at a run, from its claim to its ending.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use naqsha_protocol::{
    api::{
        catalog::Adapter,
        runs::{Outcome, RunKind, RunStatus},
    },
    attempt::{
        Assignment, Attach, Batch, Commits, Ending, Finish, FinishStep, Finished, HandBack, Heads,
        Park,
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

use crate::{
    Runner,
    code::{Desk, Remote},
    failure::Failure,
    halt::{Halt, Reason},
    harness::{self, Journal},
    heartbeat, planner,
};

pub struct Attempt<'a> {
    pub runner: &'a Runner,
    pub run: &'a Assignment,
    pub halt: Arc<Halt>,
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

/// Why the work on a run is over.
pub enum Rest {
    /// It is done, and this is the agent's last message.
    Done(Option<String>),
    Halted(Reason),
    /// The first of these calls needs a person or a delegate.
    Waiting(Vec<NumberedCall>),
    /// The planner has already taken it back, to wait for a higher cap.
    Parked,
}

/// Gives the run that the planner has handed over in its place, if it has.
pub async fn carry_out(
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

impl<'run> Attempt<'run> {
    async fn under_lease(&'run self, hand_back: &CancellationToken) -> Option<Assignment> {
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
        if !self.run.sources.is_empty() {
            self.runner.mirrors.note_use();
        }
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
        let lost = heartbeat::keep(&self.runner.bus, self.run, &self.halt).await;
        // The report may be what has ended the lease, and its reply may hold the next run.
        if self.reported.get().is_some() {
            std::future::pending::<()>().await;
        }
        lost
    }

    /// Does the run and reports its ending.
    async fn work(&'run self) -> Result<After, Problem> {
        let (mut journal, mut desk) = (Journal::new(self), Desk::new(self));
        let rest = self.play(&mut desk, &mut journal).await;
        let ending = match rest {
            Ok(Rest::Done(summary)) => Ending { summary, ..Ending::bare(Outcome::Done, None) },
            Ok(Rest::Halted(Reason::Stop)) => Ending::bare(Outcome::Stopped, None),
            Ok(Rest::Halted(Reason::TimeLimit)) => {
                Failure::TimeLimit(self.runner.config.limits.run_time.as_secs()).into()
            }
            Ok(Rest::Halted(Reason::Drain)) => {
                journal.flush().await?;
                self.ask(&HandBack { lease: self.run.lease }).await?;
                return Ok(NOTHING);
            }
            Ok(Rest::Parked) => return Ok(NOTHING),
            Ok(Rest::Waiting(calls)) => match self.park(calls, &desk, &mut journal).await {
                Ok(()) => return Ok(NOTHING),
                Err(Failure::Planner(problem)) if is_fatal(&problem) => return Err(problem),
                Err(failure) => failure.into(),
            },
            Err(Failure::Planner(problem)) if is_fatal(&problem) => return Err(problem),
            Err(failure) => failure.into(),
        };
        match self.finish(ending, &mut desk, &mut journal).await {
            // The planner cannot take what we have. Say so, or the run would only be tried again.
            Err(problem) if !is_fatal(&problem) => {
                let (lease, ending) = (self.run.lease, Failure::Planner(problem).into());
                self.ask(&Finish { lease, batch: Batch::default(), ending }).await.map(|_| NOTHING)
            }
            result => result,
        }
    }

    async fn play(
        &'run self,
        desk: &mut Desk<'run>,
        journal: &mut Journal<'run>,
    ) -> Result<Rest, Failure> {
        let has_no_work = self.run.kind == RunKind::Merge && self.run.checks.is_empty();
        // First, so that a later turn hears this message even if this one gets no further.
        if !has_no_work {
            journal.open().await?;
        }
        match self.halt.unless_raised(desk.prepare()).await {
            Err(reason) => Ok(Rest::Halted(reason)),
            Ok(Err(failure)) => Err(failure),
            Ok(Ok(())) if has_no_work => Ok(Rest::Done(None)),
            Ok(Ok(())) => harness::run(self, desk, journal).await,
        }
    }

    async fn park(
        &self,
        calls: Vec<NumberedCall>,
        desk: &Desk<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<(), Failure> {
        journal.flush().await?;
        let delegates = calls.iter().any(|it| it.call.name == Tool::DelegateTask.name());
        let tips = if delegates { desk.share().await? } else { Commits::new() };
        Ok(self
            .ask(&Park { lease: self.run.lease, calls, tips, confines: self.confines() })
            .await?)
    }

    /// Delivers the run's work and ends it. This goes round again only when another run of the
    /// space has delivered in between, so the space as a whole always makes progress.
    async fn finish(
        &self,
        mut ending: Ending,
        desk: &mut Desk<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<After, Problem> {
        journal.close_calls();
        let batch = journal.last_batch().await?;
        loop {
            // A turn's edits are part of the conversation however it ends.
            if ending.outcome == Outcome::Done || self.run.kind == RunKind::Turn {
                match desk.deliver(ending.summary.as_deref()).await {
                    Ok(Heads { commits, epoch }) => {
                        (ending.commits, ending.epoch) = (commits, epoch)
                    }
                    Err(Failure::Planner(problem)) => return Err(problem),
                    Err(failure) => ending = Ending { summary: ending.summary, ..failure.into() },
                }
            }
            let diffs = desk.diffs(&ending.commits).await;
            for diff in diffs
                .inspect_err(|error| tracing::warn!(%error, "a run has no diff"))
                .unwrap_or_default()
            {
                self.ask(&Attach { lease: self.run.lease, diff }).await?;
            }
            if ending.outcome.status() == RunStatus::Failed {
                genai::record_error(&tracing::Span::current(), ending.outcome);
            }
            let lease = self.run.lease;
            if (self.run.kind, ending.outcome) == (RunKind::Step, Outcome::Done) {
                return self.finish_step(Finish { lease, batch, ending }).await;
            }
            match self.ask(&Finish { lease, batch: batch.clone(), ending: ending.clone() }).await? {
                Finished::Accepted { prune } => return Ok(After::Prune(prune)),
                Finished::HeadsMoved => {}
            }
        }
    }

    async fn finish_step(&self, finish: Finish) -> Result<After, Problem> {
        self.reported.get_or_init(|| ());
        let (workspace_id, next) = (self.run.workspace_id, self.runner.claim());
        let next = self.ask(&FinishStep { workspace_id, finish, next }).await?;
        Ok(next.map_or(NOTHING, |run| After::Next(Box::new(run))))
    }

    async fn watch_limits<Never>(&self, hand_back: &CancellationToken) -> Never {
        self.halt.raise(tokio::select! {
            () = sleep(self.runner.config.limits.run_time) => Reason::TimeLimit,
            () = hand_back.cancelled() => Reason::Drain,
        });
        std::future::pending().await
    }

    /// False if this run's commands would not be wholly confined.
    pub fn confines(&self) -> bool {
        self.runner.sandbox.confines(self.run.agent.adapter == Adapter::ClaudeCode)
    }

    pub async fn ask<M: Message>(&self, message: &M) -> Result<M::Reply, Problem> {
        planner::ask(&self.runner.bus, message).await
    }
}

/// After such a problem this attempt can report nothing more.
fn is_fatal(problem: &Problem) -> bool {
    matches!(problem.code, Code::LeaseLost | Code::Unavailable)
}
