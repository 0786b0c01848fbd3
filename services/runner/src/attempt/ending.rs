//! How an attempt ends: its run is done, has failed, waits, or goes back to the queue.

use naqsha_protocol::{
    api::{
        evidence::Evidence,
        runs::{DelayCause, Outcome, RunKind, RunStatus},
    },
    internal::{
        attempt::{
            Assignment, Attach, Batch, Defer, Ending, FindOtherRunner, Finish, Finished, HandBack,
            Park,
        },
        code::Commits,
    },
    limit,
    problem::{Code, Problem},
    text::clip,
    tool::Tool,
    transcript::NumberedCall,
};
use naqsha_telemetry::genai;

use super::{Attempt, evidence::proof_ending, follow_up::TurnDelivery, new_claim, start::Work};
use crate::{
    agent::{Failure, Journal, LoopExit},
    git::Error,
    halt::Reason,
};

/// A run that finds a runner's disk full goes to another, unless it has had this many attempts.
const ATTEMPTS_ON_FULL_DISKS: i32 = 20;
/// The same for a key that is refused. A firewall may refuse one run's requests alone, on every runner.
const ATTEMPTS_WITH_REFUSED_KEYS: i32 = 100;

/// The run that the planner has handed over in the place of this one, if it has.
type Next = Option<Assignment>;

impl Attempt<'_> {
    pub(super) async fn conclude(
        &self,
        exit: Result<LoopExit, Failure>,
        work: &Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<Next, Problem> {
        // A step that fails keeps what its agent had said of its work, in case only its check was wrong.
        let mut summary = match &self.run.recheck {
            Some(recheck) => recheck.summary.clone(),
            None => journal
                .finishing_words(&work.checkouts.tips())
                .filter(|_| self.run.kind == RunKind::Step),
        };
        let is_for_evidence = self.run.kind == RunKind::Evidence;
        let result = match (exit, self.halt.reason()) {
            (Ok(LoopExit::Done(_)), _) if is_for_evidence => {
                self.finish(proof_ending(None), work, journal).await
            }
            (Err(Failure::Check(output)), _) if is_for_evidence => {
                let output = work.checkouts.mask().text(output);
                self.finish(proof_ending(Some(output)), work, journal).await
            }
            (Ok(LoopExit::Done(last_words)), _) => {
                summary = last_words.or(summary);
                // A round's words become replies on the forge.
                if self.run.round.is_some() {
                    summary = summary.map(|text| naqsha_leaks::hidden_in(&text));
                }
                let ending =
                    Ending { summary: summary.clone(), ..Ending::bare(Outcome::Done, None) };
                self.finish(ending, work, journal).await
            }
            (Ok(LoopExit::Halted(Reason::Stop)), _) => {
                let ending =
                    Ending { summary: summary.clone(), ..Ending::bare(Outcome::Stopped, None) };
                self.finish(ending, work, journal).await
            }
            (Ok(LoopExit::Halted(Reason::Drain)), _) => {
                let reason = self.runner.orders.borrow().and_then(|it| it.reason_to_hand_back());
                return self.hand_back(reason, journal).await;
            }
            (Ok(LoopExit::Halted(Reason::TimeLimit)), _) => {
                Err(Failure::TimeLimit(self.runner.config.limits.run_time.as_secs()))
            }
            (Ok(LoopExit::Halted(Reason::FilledDisk { bytes })), _)
            | (Err(Failure::Git(_)), Some(Reason::FilledDisk { bytes })) => {
                Err(Failure::FilledDisk(bytes / 1_000_000))
            }
            (Ok(LoopExit::Parked), _) => Ok(None),
            (Ok(LoopExit::Waiting(calls)), _) => {
                self.park(calls, work, journal).await.map(|()| None)
            }
            (Err(failure), _) => Err(failure),
        };
        let failure = match result {
            Ok(next) => return Ok(next),
            Err(Failure::Planner(problem)) if is_fatal(&problem) => return Err(problem),
            Err(Failure::Git(Error::Away(reason))) => {
                return self.defer(DelayCause::GitHost, reason, journal).await;
            }
            Err(Failure::ModelAway(reason)) => {
                return self.defer(DelayCause::Model, reason, journal).await;
            }
            Err(away @ Failure::MemoryAway) => {
                return self.defer(DelayCause::Memory, away.to_string(), journal).await;
            }
            Err(Failure::KeyRefused(model, error)) => {
                tracing::error!(model, %error, "this runner's key is refused");
                let search = FindOtherRunner { pool: self.runner.config.pool.clone(), model };
                let has_other_runner = self.run.lease.attempt < ATTEMPTS_WITH_REFUSED_KEYS
                    && self.ask(&search).await?;
                self.runner.refused_keys.note(&search.model, has_other_runner);
                if has_other_runner {
                    let reason =
                        format!("its runner's key for the model `{}` is refused", search.model);
                    return self.hand_back(Some(&reason), journal).await;
                }
                Ending::from(Failure::Model(error))
            }
            Err(error)
                if self.is_due_to_full_disk(&error)
                    && self.run.lease.attempt < ATTEMPTS_ON_FULL_DISKS =>
            {
                tracing::warn!(%error, "a run is handed back");
                return self.hand_back(Some("its runner's disk is full"), journal).await;
            }
            Err(failure) => Ending::from(failure),
        };
        let error = failure.error.map(|error| work.checkouts.mask().text(error));
        match self.finish(Ending { summary, error, ..failure }, work, journal).await {
            Ok(next) => Ok(next),
            Err(Failure::Planner(problem)) if is_fatal(&problem) => Err(problem),
            // The planner cannot take what we have. Say so, or the run would only be tried again.
            Err(failure) => {
                let (lease, batch) = (self.run.lease, Batch::default());
                self.ask(&Finish {
                    lease,
                    batch,
                    ending: failure.into(),
                    next: None,
                    pool: self.runner.config.pool.clone(),
                })
                .await
                .map(|_| None)
            }
        }
    }

    /// Git and other programs have many words for a write that failed, so the disk itself is asked.
    fn is_due_to_full_disk(&self, failure: &Failure) -> bool {
        let has_filled_it = matches!(self.halt.reason(), Some(Reason::FilledDisk { .. }));
        let was_full = !has_filled_it && self.runner.store.has_been_full_since(self.started);
        match failure {
            Failure::Git(error) => was_full || error.is_disk_full(),
            Failure::Setup(_)
            | Failure::MissingContent(_)
            | Failure::Unsaved(_)
            | Failure::Check(_) => was_full,
            _ => false,
        }
    }

    async fn defer(
        &self,
        cause: DelayCause,
        reason: String,
        journal: &mut Journal<'_>,
    ) -> Result<Next, Problem> {
        journal.flush().await?;
        self.ask(&Defer { lease: self.run.lease, cause, reason }).await.map(|()| None)
    }

    async fn hand_back(
        &self,
        reason: Option<&str>,
        journal: &mut Journal<'_>,
    ) -> Result<Next, Problem> {
        journal.flush().await?;
        self.ask(&HandBack { lease: self.run.lease, reason: reason.map(str::to_owned) })
            .await
            .map(|()| None)
    }

    async fn park(
        &self,
        calls: Vec<NumberedCall>,
        work: &Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<(), Failure> {
        journal.flush().await?;
        let delegates = calls.iter().any(|it| it.call.name == Tool::DelegateTask.name());
        let tips = if delegates { work.checkouts.tips() } else { Commits::new() };
        Ok(self
            .ask(&Park { lease: self.run.lease, calls, tips, confines: self.confines() })
            .await?)
    }

    /// Passes the run's work on, and ends it. This goes round again only when another run of the space has
    /// delivered in between, so the space as a whole always makes progress.
    async fn finish(
        &self,
        mut ending: Ending,
        work: &Work<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<Next, Failure> {
        let (lease, is_done) = (self.run.lease, ending.outcome == Outcome::Done);
        if let Some(why) = work.checkouts.unsaved().filter(|_| is_done) {
            return Err(Failure::unsaved(Some(why)));
        }
        journal.close_calls();
        loop {
            let summary = ending.summary.as_deref().unwrap_or_default();
            match (self.run.kind, is_done) {
                (RunKind::Merge, true) => {
                    self.wait_for_evidence().await?;
                    ending.delivered = Some(self.deliver_plan(&work.candidates, journal).await?)
                }
                (RunKind::Turn, true) => match self
                    .deliver_turn(&work.checkouts, journal, summary)
                    .await?
                {
                    TurnDelivery::Pushed(delivered) => ending.delivered = Some(delivered),
                    TurnDelivery::Nothing => ending.delivered = None,
                    TurnDelivery::Rebased => {
                        return Ok(self.hand_back(Some("its branch has moved"), journal).await?);
                    }
                },
                (RunKind::Step, true) => {
                    ending.commits = self.results(&work.checkouts, summary).await?;
                    let evidence = self.evidence_of(&work.checkouts).await;
                    let failed = |error: Error| Evidence {
                        problem: Some(clip(&error.to_string(), limit::NAME)),
                        ..Evidence::default()
                    };
                    ending.evidence = Some(evidence.unwrap_or_else(failed));
                }
                (RunKind::Repair | RunKind::Delegate, true) => {
                    ending.commits = self.results(&work.checkouts, summary).await?
                }
                // Nothing unfinished is pushed. The planner keeps such edits for the next run.
                (RunKind::Evidence, true) | (_, false) => {}
            }
            let diffs = self.diffs(work, &ending.commits).await;
            for diff in diffs
                .inspect_err(|error| tracing::warn!(%error, "a run has no diff"))
                .unwrap_or_default()
            {
                self.ask(&Attach { lease, diff }).await?;
            }
            if ending.outcome.status() == RunStatus::Failed {
                genai::record_error(&tracing::Span::current(), ending.outcome);
            }
            let batch = journal.last_batch().await?;
            // A step that is done leaves nothing to clean up, so its runner can take another at once.
            let next = (self.run.kind == RunKind::Step && is_done)
                .then(|| new_claim(self.runner))
                .flatten()
                // Only a claim from the queue can pass some runs over.
                .filter(|claim| claim.shunned_models.is_empty());
            if next.is_some() {
                self.reported.get_or_init(|| ());
            }
            match self
                .ask(&Finish {
                    lease,
                    batch,
                    ending: ending.clone(),
                    next,
                    pool: self.runner.config.pool.clone(),
                })
                .await?
            {
                Finished::Accepted { next } => {
                    self.outcome.get_or_init(|| ending.outcome);
                    return Ok(next.map(|run| *run));
                }
                Finished::HeadsMoved => {}
            }
        }
    }
}

/// After such a problem this attempt can report nothing more.
fn is_fatal(problem: &Problem) -> bool {
    matches!(problem.code, Code::LeaseLost | Code::Unavailable)
}
