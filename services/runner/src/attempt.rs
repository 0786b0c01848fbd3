//! One attempt at a run, from its claim to its ending.

use std::{sync::Arc, time::Instant};

use naqsha_protocol::{
    api::{
        catalog::Adapter,
        runs::{Outcome, RunKind},
    },
    attempt::{
        Assignment, Attach, Batch, Commits, Ending, Finish, Finished, HandBack, Heads, Park,
    },
    message::Message,
    problem::{Code, Problem},
    tool::Tool,
    transcript::NumberedCall,
};
use naqsha_telemetry::{metrics, trace};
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
}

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

pub async fn carry_out(runner: &Runner, run: Assignment, hand_back: &CancellationToken) {
    let span = tracing::info_span!(
        "run",
        otel.name = format!("invoke_agent {}", run.agent.name),
        run = %run.lease.run_id,
        attempt = run.lease.attempt,
        gen_ai.conversation.id = %run.space_id,
    );
    let attempt = Attempt { runner, run: &run, halt: Arc::default() };
    attempt.under_lease(hand_back).instrument(trace::continued(span, run.trace.as_deref())).await;
}

impl<'run> Attempt<'run> {
    async fn under_lease(&'run self, hand_back: &CancellationToken) {
        let started = Instant::now();
        // Losing the lease drops the work, which kills whatever it is running.
        let result = tokio::select! {
            result = self.work() => result,
            lost = heartbeat::keep(&self.runner.bus, self.run, &self.halt) => Err(lost),
            never = self.watch_limits(hand_back) => never,
        };
        let outcome =
            result.as_ref().map_or_else(|problem| problem.code.to_string(), |_| "ok".into());
        metrics::observe("run", &self.run.kind.to_string(), &outcome, started);
        match result {
            Ok(prune) => Remote::new(self).prune(&prune).await,
            Err(problem) => tracing::warn!(%problem, "an attempt was given up"),
        }
        if !self.run.sources.is_empty() {
            self.runner.mirrors.note_use();
        }
    }

    /// Does the run and reports its ending. Gives the folders of checkpoints that can now go.
    async fn work(&'run self) -> Result<Vec<String>, Problem> {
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
                return Ok(Vec::new());
            }
            Ok(Rest::Parked) => return Ok(Vec::new()),
            Ok(Rest::Waiting(calls)) => match self.park(calls, &desk, &mut journal).await {
                Ok(()) => return Ok(Vec::new()),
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
                self.ask(&Finish { lease, batch: Batch::default(), ending })
                    .await
                    .map(|_| Vec::new())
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
    ) -> Result<Vec<String>, Problem> {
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
            let request =
                Finish { lease: self.run.lease, batch: batch.clone(), ending: ending.clone() };
            match self.ask(&request).await? {
                Finished::Accepted { prune } => return Ok(prune),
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
