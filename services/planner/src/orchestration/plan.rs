//! A plan's orchestration, from its first runs to its final merge. A function that can end one hands
//! back a [`Verdict`], and the plan decides what that means.

use std::collections::BTreeSet;

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::runs::{Branch, Outcome, RunKind, RunStatus},
    event::Event,
    id::{AgentId, PlanId, SpaceId, WorkspaceId},
    internal::attempt::Commits,
    problem::Problem,
};

use super::{
    board::{self, Board, Handed, Move, Moved, Phase},
    joined, prompt, store,
    ticket::State,
    tickets,
};
use crate::{
    runs::{self, Inputs, New, Owner, Stored, Task, Urgency, Work},
    spaces,
};

#[derive(sqlx::FromRow)]
pub struct Orchestration {
    #[sqlx(flatten)]
    pub board: Board,
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub plan_id: PlanId,
    agent_id: AgentId,
    pub goal: String,
    /// The commits that every step starts from.
    pub pins: Json<Commits>,
    pub max_cost: Option<f64>,
    needs_merge: bool,
    trace: Option<String>,
}

/// Nothing more can run.
pub enum Verdict {
    Completed { branches: Vec<Branch> },
    Failed { reason: String },
}

/// Takes in steps that are done, of any of one workspace's plans. Gives those that this has ended.
pub async fn steps_done(
    commit: &mut Commit,
    runs: &[Stored],
) -> Result<Vec<(Orchestration, Verdict)>> {
    let ids = BTreeSet::from_iter(runs.iter().filter_map(|run| run.owner.orchestration_id));
    let mut all = store::get_all(commit, &Vec::from_iter(ids)).await?;
    all.retain(|it| it.board.phase != Phase::Cancelled);
    let moves = all.iter_mut().map(|it| {
        let own = runs.iter().filter(|run| run.owner.orchestration_id == Some(it.board.id));
        let moves = own.filter_map(done).collect();
        (&mut it.board, moves)
    });
    let moves = Vec::from_iter(moves);
    let (moved, mut ended) = (board::make(commit, moves).await?, Vec::new());
    for (mut orchestration, moved) in all.into_iter().zip(moved) {
        orchestration.announce(commit, moved);
        ended.extend(orchestration.go_on(commit).await?.map(|verdict| (orchestration, verdict)));
    }
    Ok(ended)
}

fn done(run: &Stored) -> Option<Move> {
    let outputs = run.result.0.iter().map(|(repo, tip)| (*repo, vec![tip.clone()])).collect();
    let result = Some(Handed { summary: run.summary.clone(), outputs });
    Some(Move { position: run.owner.position?, state: State::Done, result })
}

impl Orchestration {
    /// Takes in the end of one of its runs.
    pub async fn run_ended(
        &mut self,
        commit: &mut Commit,
        run: &Stored,
    ) -> Result<Option<Verdict>> {
        let is_done = run.status() == RunStatus::Completed;
        if self.board.phase == Phase::Cancelled || self.go_on_with_repair(commit, run).await? {
            return Ok(None);
        }
        match done(run) {
            Some(done) if is_done => self.make(commit, done).await,
            Some(Move { position, .. }) => {
                self.make(commit, Move::to(position, State::Failed)).await
            }
            None if run.outcome == Some(Outcome::Outdated) => self.go_on(commit).await,
            None if is_done => {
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
        self.make(commit, Move::to(position, State::Parked)).await.map(drop)
    }

    pub async fn step_wakes(&mut self, commit: &mut Commit, position: i32) -> Result<()> {
        self.make(commit, Move::to(position, State::Ready)).await.map(drop)
    }

    /// Runs a failed step again, or without a key the final merge.
    pub async fn retry(
        &mut self,
        commit: &mut Commit,
        key: Option<&str>,
    ) -> Result<Option<Verdict>> {
        match key {
            Some(key) => {
                let position = tickets::failed_one(commit, self.board.id, key).await?;
                self.make(commit, Move::to(position, State::Ready)).await
            }
            None if self.board.phase == Phase::Failed && self.board.tally.failed == 0 => {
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
        let Some(key) = key else { return self.skip_checks(commit).await };
        let position = tickets::failed_one(commit, self.board.id, key).await?;
        let outputs = self.inputs(commit, Some(position)).await?;
        let result = Some(Handed { summary: Some(prompt::SKIPPED.to_owned()), outputs });
        self.make(commit, Move { position, state: State::Skipped, result }).await
    }

    pub async fn cancel(&mut self, commit: &mut Commit) -> Result<()> {
        for mut run in runs::store::lock_active_of(commit, self.space_id, self.board.id).await? {
            runs::stop(commit, &mut run).await?;
        }
        let moved = self.board.cancel(commit).await?;
        self.announce(commit, moved);
        Ok(())
    }

    async fn skip_checks(&mut self, commit: &mut Commit) -> Result<Option<Verdict>> {
        let merge = match store::last_merge(commit, self.plan_id).await? {
            Some(id) => Some(runs::store::get(commit, self.workspace_id, id).await?),
            None => None,
        };
        let merge =
            merge.filter(|run| run.outcome == Some(Outcome::CheckFailed)).ok_or_else(|| {
                Problem::invalid("key", "is required, unless a check of the final merge failed")
            })?;
        let work = Work { checks: Vec::new(), ..runs::store::task(commit, merge.id).await?.work.0 };
        self.merge(commit, work).await
    }

    async fn make(&mut self, commit: &mut Commit, one: Move) -> Result<Option<Verdict>> {
        let moved = self.board.make(commit, vec![one]).await?;
        self.announce(commit, moved);
        self.go_on(commit).await
    }

    /// Does what comes after the last step, if that has settled.
    async fn go_on(&mut self, commit: &mut Commit) -> Result<Option<Verdict>> {
        if !self.board.is_settled() {
            Ok(None)
        } else if self.board.tally.failed > 0 {
            let failed = tickets::failed(commit, self.board.id).await?;
            let keys = Vec::from_iter(failed.into_iter().map(|(key, _)| key)).join(", ");
            let reason = format!("these steps failed, and can be retried or skipped: {keys}");
            self.conclude(commit, Verdict::Failed { reason }).await
        } else if self.needs_merge {
            let mut inputs = self.inputs(commit, None).await?;
            // Fixed here, so that every attempt and a repair work on the same merge.
            for (repo, head) in spaces::store::heads(commit, self.space_id).await?.commits {
                inputs.entry(repo).or_default().push(head);
            }
            let checks = tickets::passed_checks(commit, self.board.id).await?;
            self.merge(commit, Work { inputs, checks, ..Work::default() }).await
        } else {
            self.conclude(commit, Verdict::Completed { branches: Vec::new() }).await
        }
    }

    async fn inputs(&self, commit: &mut Commit, position: Option<i32>) -> Result<Inputs> {
        let outputs = tickets::outputs_before(commit, self.board.id, position).await?;
        Ok(joined(outputs.iter().map(|it| &it.0)))
    }

    /// The merge uses no model, so it takes no place under a cap.
    async fn merge(&mut self, commit: &mut Commit, work: Work) -> Result<Option<Verdict>> {
        let task = Task { work: Json(work), ..Task::new(&self.goal, String::new()) };
        self.follow_up(RunKind::Merge, None, task).add(commit).await?;
        self.board.enter(commit, Phase::Merging).await?;
        Ok(None)
    }

    async fn conclude(&mut self, commit: &mut Commit, verdict: Verdict) -> Result<Option<Verdict>> {
        let phase = match verdict {
            Verdict::Completed { .. } => Phase::Completed,
            Verdict::Failed { .. } => Phase::Failed,
        };
        self.board.enter(commit, phase).await?;
        Ok(Some(verdict))
    }

    fn announce(&self, commit: &mut Commit, moved: Vec<Moved>) {
        for Moved { key, state, progress } in moved {
            let changed = Event::StepChanged { plan_id: self.plan_id, key, state, progress };
            commit.log(self.space_id, changed);
        }
    }

    /// A run that needs no place of its own.
    pub(super) fn follow_up(&self, kind: RunKind, position: Option<i32>, task: Task) -> New {
        let owner = Owner {
            orchestration_id: Some(self.board.id),
            position,
            ..Owner::new(self.workspace_id, self.space_id, kind)
        };
        let task = Task { trace: self.trace.clone(), ..task };
        New { agent_id: Some(self.agent_id), ..New::queued(owner, task, Urgency::UnderWay) }
    }
}
