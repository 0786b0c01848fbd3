//! One attempt at a run, from its claim to its ending. Only this layer talks to the planner, and only
//! it knows the kinds of run.
//!
//! - [`planner`], [`heartbeat`], [`supervisor`], [`history`], [`bundles`]: asking the planner, under a lease
//! - [`standing`], [`start`]: the commits that a run starts from
//! - [`ending`], [`results`], [`evidence`]: what it reports, and leaves for other runs
//! - [`final_merge`], [`follow_up`], [`rounds`], [`pushing`], [`message`]: what a plan and a turn deliver

mod bundles;
mod ending;
mod evidence;
mod final_merge;
mod follow_up;
mod heartbeat;
mod history;
mod message;
mod planner;
mod pushing;
mod results;
mod rounds;
mod standing;
mod start;
mod supervisor;

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use naqsha_protocol::{
    api::catalog::Adapter,
    api::runs::Outcome,
    id::ClaimId,
    internal::{
        attempt::{Assignment, Claim},
        presence::Orders,
    },
    message::Message,
    problem::Problem,
};
use naqsha_telemetry::{genai, metrics, trace};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use self::start::Work;
pub use self::{heartbeat::Nudges, history::Conversations};
use crate::{
    Runner,
    agent::{self, Failure, Journal, LoopExit, Models},
    halt::{Halt, Reason},
};

struct Attempt<'a> {
    runner: &'a Runner,
    run: &'a Assignment,
    halt: Arc<Halt>,
    started: std::time::Instant,
    /// Set once the planner has been told that a step is done.
    reported: OnceLock<()>,
    /// Set if the run has ended with this attempt.
    outcome: OnceLock<Outcome>,
}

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
    let is_allowed = runner.orders.borrow().is_some_and(|orders| orders.takes_runs());
    (is_allowed && !runner.shutdown.is_cancelled() && runner.store.has_room()).then(|| Claim {
        runner: runner.name.clone(),
        claim_id: ClaimId::generate(),
        pool: runner.config.pool.clone(),
        release: env!("CARGO_PKG_VERSION").to_owned(),
        default_model: runner.config.default_model.clone(),
        shunned_models: runner.refused_keys.shunned_models(&runner.config),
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
    let attempt = Attempt {
        runner,
        run: &run,
        halt: Arc::default(),
        started: std::time::Instant::now(),
        reported: OnceLock::new(),
        outcome: OnceLock::new(),
    };
    let (name, lease) = (&*runner.name, run.lease);
    let (id, workspace) = (lease.run_id, lease.workspace_id);
    tracing::info!(runner = name, run = %id, %workspace, kind = %run.kind, lease.attempt, "a run is claimed");
    let traced = trace::continued(span, run.trace.as_deref());
    let next = attempt.under_lease(hand_back).instrument(traced).await;
    let outcome = attempt.outcome.get().map(tracing::field::display);
    tracing::info!(runner = name, run = %id, %workspace, outcome, "an attempt has ended");
    next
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
            Ok(next) => return next,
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

    /// Does the run and reports its ending. Gives the run that the planner hands over in its place, if any.
    async fn work(&self) -> Result<Option<Assignment>, Problem> {
        let task = supervisor::task_of(self.run);
        let (mut journal, mut work) = (Journal::new(&task, self), self.new_work());
        let exit = self.play(&mut work, &mut journal).await;
        // The folder is given back before the planner hears anything, so the run that comes next finds it.
        match exit {
            Ok(LoopExit::Waiting(_) | LoopExit::Parked | LoopExit::Halted(Reason::Drain))
            | Err(Failure::ModelAway(_) | Failure::MemoryAway) => {
                work.checkouts.keep_for_next_attempt().await
            }
            Ok(LoopExit::Done(_) | LoopExit::Halted(_)) | Err(_) => work.checkouts.close().await,
        }
        self.conclude(exit, &work, &mut journal).await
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
        // No checkout is worth making for a run that would only wait.
        if self.has_work() && journal.is_models_turn() {
            let agent = &self.run.agent;
            Models::of(&self.runner.config, agent.model.as_ref(), agent.adapter)?.choose()?;
        }
        match self.halt.unless_raised(self.fetch(work, journal)).await {
            Err(reason) => Ok(LoopExit::Halted(reason)),
            Ok(Err(failure)) => Err(failure),
            Ok(Ok(())) if !self.has_work() => Ok(LoopExit::Done(None)),
            Ok(Ok(())) => {
                agent::run(&self.runner.config, &self.halt, &mut work.checkouts, journal).await
            }
        }
    }

    async fn watch_limits<Never>(&self, hand_back: &CancellationToken) -> Never {
        let mut orders = self.runner.orders.subscribe();
        let must_hand_back = |orders: &Option<Orders>| {
            orders.is_some_and(|orders| orders.reason_to_hand_back().is_some())
        };
        self.halt.raise(tokio::select! {
            _ = orders.wait_for(must_hand_back) => Reason::Drain,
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
