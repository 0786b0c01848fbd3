//! The queue of runs: how they enter it, and how they are given to runners.
//!
//! Runs are served by rank. A person's turn has -1, and work that is under way has 0. New work is ranked
//! in rounds from 1 up. A workspace's next run comes a round after its last, and never before the round
//! that is being served, so workspaces take turns however many steps each has. Work that nothing waits for
//! comes after every round.

use std::{sync::Arc, time::Duration};

use naqsha_protocol::{
    event::Event,
    id::{AgentId, ClaimId, RunId, SpaceId},
    internal::{
        attempt::{Assignment, Claim, Source},
        code::Lease,
    },
    pool::Pool,
};

use super::{
    changes::Started,
    records::{Holder, Kind, Run, RunData, RunState, Task, Work},
    state::{Decided, DueRun, Need, Queue, State},
};
use crate::guardrails;

pub const BACKGROUND_RANK: i64 = 1 << 62;

pub(super) struct NewRun {
    pub space_id: SpaceId,
    pub agent_id: AgentId,
    pub kind: Kind,
    pub task: Task,
    pub urgency: Urgency,
}

#[derive(Clone, Copy)]
pub(super) enum Urgency {
    /// A person is waiting for it.
    Turn,
    /// Other work has been started that cannot end without it.
    UnderWay,
    NewWork,
    /// Nothing waits for it.
    Background,
}

impl State {
    /// Gives a queued run to a claim, with a lease of this length. A claim that arrives again gets the
    /// run again. If another claim has taken the run, or its workspace is paused, nothing happens.
    pub fn start_run(&mut self, id: RunId, claim: &Claim, length: Duration) -> Decided<()> {
        self.require([Need::Run(id), Need::Task(id)])?;
        let (run, now) = (self.run(id)?, self.now());
        let model = self.agent(run.agent_id)?.model.clone().or(claim.default_model.clone());
        let has_model = has_model(&run, &self.task(id)?.work);
        let holder =
            Holder { claim_id: claim.claim_id, lease_until: now + length, is_stopping: false };
        match *run.state() {
            RunState::Running(Holder { claim_id, is_stopping, .. })
                if claim_id == claim.claim_id =>
            {
                self.runs.edit(id)?.enter(RunState::Running(Holder { is_stopping, ..holder }))?;
            }
            RunState::Queued if !self.settings().is_paused() => {
                let (attempt, kind) = (run.data.attempt + 1, run.kind.shown());
                let taken = self.runs.edit(id)?;
                taken.enter(RunState::Running(holder))?;
                taken.data.attempt = attempt;
                taken.data.runner = Some(claim.runner.clone());
                taken.data.claimed_at = Some(now);
                taken.data.rank = run.data.rank.min(0);
                taken.data.model = model.filter(|_| has_model);
                self.log_progress(&run, Event::RunStarted { run_id: id, kind, attempt });
                self.changes.pipeline_runs.extend(run.kind.pipeline_run());
            }
            _ => return Ok(()),
        }
        let started = self.describe(&*self.run(id)?, claim.claim_id, length)?;
        self.changes.started.insert(claim.claim_id, started);
        Ok(())
    }

    pub(super) fn add_run(&mut self, new: NewRun) -> Decided<RunId> {
        let id = self.add_held_run(new)?;
        self.enqueue(id).map(|()| id)
    }

    pub(super) fn add_held_run(&mut self, new: NewRun) -> Decided<RunId> {
        let pool = self.space(new.space_id)?.pool.clone();
        let rank = match new.urgency {
            Urgency::Turn => -1,
            Urgency::UnderWay => 0,
            Urgency::NewWork => self.next_round(&pool)?,
            Urgency::Background => BACKGROUND_RANK,
        };
        let person_id = new.task.work.requested_by.or(self.person_behind(&new.kind)?);
        let (id, data) = (
            self.new_id(),
            RunData { rank, person_id, queued_at: self.now(), ..RunData::default() },
        );
        let run = Run::new(id, (new.space_id, pool), new.agent_id, new.kind, RunState::Held, data);
        self.runs.add(id, run);
        self.tasks.add(id, new.task);
        Ok(id)
    }

    /// Makes a run due, and wakes one runner for it.
    pub(super) fn enqueue(&mut self, id: RunId) -> Decided<()> {
        let now = self.now();
        let run = self.runs.edit(id)?;
        run.enter(RunState::Queued)?;
        run.data.queued_at = now;
        *self.changes.hints.entry(run.pool.clone()).or_default() += 1;
        Ok(())
    }

    /// Gives each runner that has just finished a run the first one that is due, if that is of this
    /// workspace. It gets one only in the place of a hint that this decision would have published, so
    /// that the queue's depth stays true.
    pub(super) fn hand_over(&mut self) -> Decided<()> {
        if self.settings().is_paused() {
            return Ok(());
        }
        let offers = std::mem::take(&mut self.changes.offers);
        let mut chosen = Vec::new();
        for (claim, length) in offers {
            let Some(hints) = self.changes.hints.get(&claim.pool).filter(|hints| **hints > 0)
            else {
                continue;
            };
            let hints = hints - 1;
            let is_taken = |id| chosen.iter().any(|(taken, _, _)| *taken == id);
            let first = self.first_due(&claim.pool, is_taken)?;
            if let Some(due) = first.filter(|due| due.workspace_id == self.workspace_id) {
                self.changes.hints.insert(claim.pool.clone(), hints);
                chosen.push((due.id, claim, length));
            }
        }
        self.for_each(chosen, |state, (id, claim, length)| state.start_run(id, &claim, length))
    }

    /// None also if it lies past the part of the queue that is loaded.
    fn first_due(&self, pool: &Pool, is_taken: impl Fn(RunId) -> bool) -> Decided<Option<DueRun>> {
        let Queue { head, horizon, .. } = self.queue(pool)?;
        let stored = head.iter().copied().filter(|due| self.runs.get(due.id).is_none());
        let queued = self.queued_in(pool);
        let workspace_id = self.workspace_id;
        let loaded = queued.map(|run| DueRun { rank: run.data.rank, id: run.id, workspace_id });
        let first = stored.chain(loaded).filter(|due| !is_taken(due.id)).min();
        Ok(first.filter(|first| horizon.is_none_or(|last| *first <= last)))
    }

    fn next_round(&mut self, pool: &Pool) -> Decided<i64> {
        let last = match self.changes.last_ranks.get(pool) {
            Some(last) => *last,
            None => {
                let queue = self.queue(pool)?;
                let stored = queue.last_rank.max(queue.round.map(|round| round - 1));
                let ranks = self.queued_in(pool).map(|run| run.data.rank);
                let loaded = ranks.filter(|rank| *rank < BACKGROUND_RANK).max();
                stored.max(loaded).unwrap_or(0).max(0)
            }
        };
        self.changes.last_ranks.insert(pool.clone(), last + 1);
        Ok(last + 1)
    }

    fn queued_in(&self, pool: &Pool) -> impl Iterator<Item = &Arc<Run>> {
        self.runs.values().filter(move |run| *run.state() == RunState::Queued && run.pool == *pool)
    }

    fn queue(&self, pool: &Pool) -> Decided<&Queue> {
        static EMPTY: Queue =
            Queue { last_rank: None, round: None, head: Vec::new(), horizon: None };
        self.require([Need::Queue(pool.clone())])?;
        Ok(self.facts.queues.get(pool).unwrap_or(&EMPTY))
    }

    fn describe(&self, run: &Run, claim_id: ClaimId, lease_length: Duration) -> Decided<Started> {
        let (space, plan) = (self.space(run.space_id)?, self.terms_of(run)?);
        let Task { title, prompt, mut work, trace } = Task::clone(&*self.task(run.id)?);
        let pins = plan.as_ref().filter(|_| !run.kind.is_round()).map(|plan| plan.pins.clone());
        let mut starts = pins.unwrap_or_default();
        starts.append(&mut work.starts);
        // A delegate's grants depend on its whole chain.
        let needs_memory = has_model(run, &work) && run.kind.delegation().is_none();
        let path_rules = match run.kind {
            Kind::Delegate(_) => None,
            _ => {
                let named_ci = plan.as_ref().map(|plan| plan.named_ci.clone());
                Some(guardrails::path_rules(self.settings(), named_ci.unwrap_or_default()))
            }
        };
        // A repair only keeps them for the step that follows it.
        if matches!(run.kind, Kind::RepairOfStep(_)) {
            work.earlier_edits.clear();
            work.delegated_edits.clear();
        }
        let sources = self.repos(&space.repo_ids)?.into_iter().map(|repo| Source {
            start: starts.remove(&repo.id),
            inputs: work.inputs.remove(&repo.id).unwrap_or_default(),
            earlier_edits: work.earlier_edits.remove(&repo.id),
            delegated_edits: work.delegated_edits.remove(&repo.id).unwrap_or_default(),
            repo: repo.clone(),
        });
        let is_checked = match run.kind {
            Kind::Turn(_) | Kind::Round(_) | Kind::Step(_) => true,
            Kind::Merge(_) => !work.final_merge.skips_checks,
            Kind::RepairOfStep(_)
            | Kind::RepairOfMerge(_)
            | Kind::Delegate(_)
            | Kind::Evidence(_) => false,
        };
        let policy_checks =
            self.policy_checks_in(&space.repo_ids).filter(|_| is_checked).cloned().collect();
        let workspace_id = self.workspace_id;
        let assignment = Assignment {
            lease: Lease { workspace_id, run_id: run.id, attempt: run.data.attempt, claim_id },
            lease_length,
            kind: run.kind.shown(),
            space_id: run.space_id,
            plan_id: plan.map(|plan| plan.plan_id),
            step_key: work.step_key,
            scope: work.scope,
            recheck: work.recheck,
            steers: run.data.steering.texts(),
            path_rules,
            final_merge: matches!(run.kind, Kind::Merge(_) | Kind::RepairOfMerge(_))
                .then(|| work.final_merge.clone()),
            round: work.round,
            agent: self.agent(run.agent_id)?.clone(),
            tool_set: self.tool_set(run)?,
            title,
            prompt,
            briefing: None,
            memory: None,
            checks: if matches!(run.kind, Kind::Turn(_)) {
                self.checks_of_follow_up(&space)?
            } else {
                work.checks
            },
            metering: self.metering(run)?,
            policy_checks,
            history: 0..0,
            rewrites: 0,
            sources: sources.collect(),
            allowed_urls: Vec::new(),
            checkpoint: run.data.checkpoint.clone(),
            heads: self.heads_for(run)?,
            trace,
        };
        let principal = needs_memory.then(|| self.memory_principal(run)).transpose()?;
        Ok(Started { assignment, principal })
    }
}

fn has_model(run: &Run, work: &Work) -> bool {
    !matches!(run.kind, Kind::Merge(_) | Kind::Evidence(_)) && work.recheck.is_none()
}
