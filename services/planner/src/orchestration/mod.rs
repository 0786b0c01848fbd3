//! Orchestrations: a graph of tickets, from its first runs to its final merge.
//!
//! Every function here needs the workspace's scheduler lock. One that can end an orchestration
//! hands back a [`Verdict`], and its owner decides what that means.

mod prompt;
mod repair;
mod scheduler;
pub mod store;
mod ticket;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::{
        plans::Progress,
        runs::{Branch, Outcome, RunKind, RunStatus},
    },
    attempt::{Check, Commits},
    event::Event,
    id::{OrchestrationId, PlanId, SpaceId, WorkspaceId},
    problem::{Code, Problem},
};

pub use self::scheduler::release;
use self::ticket::{State, Tally, Ticket, Wave};
use crate::{
    runs::{self, Inputs, Stored, Work},
    spaces,
};

#[derive(sqlx::FromRow)]
pub struct Orchestration {
    pub id: OrchestrationId,
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub plan_id: PlanId,
    pub goal: String,
    /// The commits that every step starts from.
    pub pins: Json<Commits>,
    pub max_cost: Option<f64>,
    needs_merge: bool,
    phase: Phase,
    #[sqlx(flatten)]
    tally: Tally,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
enum Phase {
    Stepping,
    Merging,
    Completed,
    Failed,
    Cancelled,
}

/// An orchestration before it starts.
#[derive(Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub goal: String,
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Step {
    pub key: String,
    pub title: String,
    pub brief: String,
    pub check: Option<Check>,
    /// Positions in the blueprint, in the order in which their results are merged.
    pub dependencies: Vec<i32>,
}

/// Nothing more can run.
pub enum Verdict {
    Completed { branches: Vec<Branch> },
    Failed { reason: String },
}

impl Orchestration {
    pub fn progress(&self) -> Progress {
        Progress { settled: self.tally.settled, total: self.tally.total }
    }

    /// Takes in the end of one of its runs.
    pub async fn run_ended(
        &mut self,
        commit: &mut Commit,
        run: &Stored,
    ) -> Result<Option<Verdict>> {
        let done = run.status() == RunStatus::Completed;
        if self.phase == Phase::Cancelled || self.go_on_with_repair(commit, run).await? {
            return Ok(None);
        }
        match run.owner.position {
            Some(position) if done => {
                let outputs =
                    run.result.0.iter().map(|(repo, tip)| (*repo, vec![tip.clone()])).collect();
                store::set_result(commit, self.id, position, run.summary.as_deref(), &outputs)
                    .await?;
                self.move_ticket(commit, position, State::Done).await
            }
            Some(position) => self.move_ticket(commit, position, State::Failed).await,
            None if run.outcome == Some(Outcome::Outdated) => self.go_on(commit).await,
            None if done => {
                self.conclude(commit, Verdict::Completed { branches: run.branches.0.clone() }).await
            }
            None => {
                let cause = run.error.as_deref().unwrap_or("it was stopped");
                let reason = format!("the final merge failed: {cause}");
                self.conclude(commit, Verdict::Failed { reason }).await
            }
        }
    }

    pub async fn step_waits(&mut self, commit: &mut Commit, position: i32) -> Result<()> {
        self.move_ticket(commit, position, State::Parked).await.map(drop)
    }

    pub async fn step_wakes(&mut self, commit: &mut Commit, position: i32) -> Result<()> {
        self.move_ticket(commit, position, State::Ready).await.map(drop)
    }

    /// Runs a failed step again, or without a key the final merge.
    pub async fn retry(
        &mut self,
        commit: &mut Commit,
        key: Option<&str>,
    ) -> Result<Option<Verdict>> {
        match key {
            Some(key) => {
                let position = self.failed_ticket(commit, key).await?;
                self.move_ticket(commit, position, State::Ready).await
            }
            None if self.phase == Phase::Failed && self.tally.failed == 0 => {
                self.go_on(commit).await
            }
            None => {
                Err(Problem::invalid("key", "is required, unless the final merge failed").into())
            }
        }
    }

    /// Gives up on a failed step, which passes on what it started from.
    /// Without a key, it gives up on the checks of the final merge.
    pub async fn skip(
        &mut self,
        commit: &mut Commit,
        key: Option<&str>,
    ) -> Result<Option<Verdict>> {
        let Some(key) = key else {
            let merge = match store::last_merge(commit, self.plan_id).await? {
                Some(id) => Some(runs::store::get(commit, self.workspace_id, id).await?),
                None => None,
            };
            let Some(merge) = merge.filter(|run| run.outcome == Some(Outcome::CheckFailed)) else {
                return Err(Problem::invalid(
                    "key",
                    "is required, unless a check of the final merge failed",
                )
                .into());
            };
            let work =
                Work { checks: Vec::new(), ..runs::store::task(commit, merge.id).await?.work.0 };
            return self.merge(commit, work).await;
        };
        let position = self.failed_ticket(commit, key).await?;
        let inputs = joined(&store::dependency_results(commit, self.id, position).await?);
        store::set_result(commit, self.id, position, Some(prompt::SKIPPED), &inputs).await?;
        self.move_ticket(commit, position, State::Skipped).await
    }

    pub async fn cancel(&mut self, commit: &mut Commit) -> Result<()> {
        for mut run in runs::store::lock_active_of(commit, self.space_id, self.id).await? {
            runs::stop(commit, &mut run).await?;
        }
        let mut tickets = store::unsettled_tickets(commit, self.id).await?;
        for ticket in &mut tickets {
            // Its dependents are being cancelled too, so nobody needs to hear.
            ticket.enter(State::Cancelled, &mut self.tally, &mut Wave::new());
            self.announce(commit, ticket);
        }
        store::save_tickets(commit, self.id, &tickets).await?;
        self.phase = Phase::Cancelled;
        store::save(commit, self).await
    }

    async fn failed_ticket(&self, commit: &mut Commit, key: &str) -> Result<i32> {
        let ticket = store::ticket_by_key(commit, self.id, key).await?;
        if ticket.state != State::Failed {
            let detail = format!("step {key} has not failed, so it cannot be retried or skipped");
            return Err(Code::WrongState.because(detail).into());
        }
        Ok(ticket.position)
    }

    /// Moves one ticket, and then all those that this concerns.
    async fn move_ticket(
        &mut self,
        commit: &mut Commit,
        position: i32,
        state: State,
    ) -> Result<Option<Verdict>> {
        let mut wave = Wave::new();
        let mut tickets = store::tickets(commit, self.id, vec![position]).await?;
        for ticket in &mut tickets {
            ticket.enter(state, &mut self.tally, &mut wave);
            self.announce(commit, ticket);
        }
        store::save_tickets(commit, self.id, &tickets).await?;
        while !wave.is_empty() {
            let changes = std::mem::take(&mut wave);
            let mut tickets =
                store::tickets(commit, self.id, changes.keys().copied().collect()).await?;
            for ticket in &mut tickets {
                let before = ticket.state;
                ticket.hear(changes[&ticket.position], &mut self.tally, &mut wave);
                if ticket.state != before {
                    self.announce(commit, ticket);
                }
            }
            store::save_tickets(commit, self.id, &tickets).await?;
        }
        self.go_on(commit).await
    }

    /// Enters the phase that the tally calls for.
    async fn go_on(&mut self, commit: &mut Commit) -> Result<Option<Verdict>> {
        if self.tally.settled < self.tally.total {
            self.phase = Phase::Stepping;
        } else if self.tally.failed > 0 {
            let keys = store::failed_keys(commit, self.id).await?.join(", ");
            let reason = format!("these steps failed, and can be retried or skipped: {keys}");
            return self.conclude(commit, Verdict::Failed { reason }).await;
        } else if self.needs_merge {
            let mut inputs = joined(&store::sink_results(commit, self.id).await?);
            // Fixed here, so that every attempt and a repair work on the same merge.
            for (repo, head) in spaces::store::heads(commit, self.space_id).await?.commits {
                inputs.entry(repo).or_default().push(head);
            }
            let checks = store::passed_checks(commit, self.id).await?;
            return self.merge(commit, Work { inputs, checks, ..Work::default() }).await;
        } else {
            return self.conclude(commit, Verdict::Completed { branches: Vec::new() }).await;
        }
        store::save(commit, self).await?;
        Ok(None)
    }

    async fn merge(&mut self, commit: &mut Commit, work: Work) -> Result<Option<Verdict>> {
        self.phase = Phase::Merging;
        scheduler::start_merge(commit, self, work).await?;
        store::save(commit, self).await?;
        Ok(None)
    }

    async fn conclude(&mut self, commit: &mut Commit, verdict: Verdict) -> Result<Option<Verdict>> {
        self.phase = match verdict {
            Verdict::Completed { .. } => Phase::Completed,
            Verdict::Failed { .. } => Phase::Failed,
        };
        store::save(commit, self).await?;
        Ok(Some(verdict))
    }

    fn announce(&self, commit: &mut Commit, ticket: &Ticket) {
        let (plan_id, key, state) = (self.plan_id, ticket.key.clone(), ticket.state.shown());
        commit.log(
            self.space_id,
            Event::StepChanged { plan_id, key, state, progress: self.progress() },
        );
    }

    fn owner(&self, kind: RunKind, position: Option<i32>) -> runs::Owner {
        let (workspace_id, space_id) = (self.workspace_id, self.space_id);
        runs::Owner { workspace_id, space_id, kind, orchestration_id: Some(self.id), position }
    }
}

/// The commits of several tickets, in their order and each once.
fn joined(results: &[store::StepResult]) -> Inputs {
    let mut inputs = Inputs::new();
    for (repo, commits) in results.iter().flat_map(|result| &result.outputs.0) {
        let known = inputs.entry(*repo).or_default();
        for commit in commits {
            if !known.contains(commit) {
                known.push(commit.clone());
            }
        }
    }
    inputs
}
