//! The steps of an approved plan: each try at one, and what its end leads to.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        plans::SkipTicket,
        runs::{Outcome, RunStatus},
    },
    event::Event,
    id::{OrchestrationId, PlanId, RunId},
    internal::{
        attempt::Recheck,
        code::{Checkpoint, Pin},
    },
    problem::{Code, Problem},
};

use super::{
    queue::{NewRun, Urgency},
    records::{
        Amended, Inputs, Kind, NextTry, Owner, Phase, Run, RunState, Steer, Task, Terms, Ticket,
        TicketKey, TicketState, Work,
    },
    state::{Decided, Need, State},
    step_prompt::{self, EarlierTry},
};

impl State {
    /// Runs a failed step again. Without a key it does so for all of them, or else for the final merge.
    pub fn retry(&mut self, plan: PlanId, key: Option<&str>, note: Option<&Steer>) -> Decided<()> {
        let id = self.resume_plan(plan)?;
        let orchestration = self.orchestration(id)?;
        let failed = match key {
            Some(key) => vec![self.failed_ticket(id, key)?],
            None if orchestration.tally.failed > 0 => {
                let tickets = self.all_tickets(id)?.into_iter();
                let failed = tickets.filter(|(_, ticket)| ticket.state == TicketState::Failed);
                failed.map(|(key, _)| key).collect()
            }
            None if orchestration.phase != Phase::Failed => {
                let why = "is required, unless a step or the final merge has failed";
                return Err(Problem::invalid("key", why).into());
            }
            None if note.is_some() => {
                let why = "is for a step's agent, and the final merge has none; an amendment can add a step";
                return Err(Problem::invalid("note", why).into());
            }
            None => return self.after_last_step(id),
        };
        if let Some(note) = note {
            self.add_author(orchestration.terms()?.space_id, note.user_id)?;
        }
        self.for_each(failed, |state, key| {
            if let Some((note, earlier)) = note.zip(state.ticket(key)?.step()?.run_id) {
                let room = state.run(earlier)?.data.steering.check_room_for(&note.text);
                room.map_err(|why| Problem::invalid("note", why))?;
            }
            let next_try = &mut state.tickets.edit(key)?.step_mut()?.next_try;
            next_try.note = note.cloned();
            // A retry always goes to the agent.
            next_try.amended = next_try.amended.map(|extent| extent.max(Amended::Task));
            state.move_step(key, TicketState::Ready)
        })
    }

    /// Gives up on a failed step, which passes on what it started from. Without a key, it overrules
    /// what has held the final merge back: its checks, or its findings.
    pub fn skip(&mut self, request: &SkipTicket) -> Decided<()> {
        let seen = request.run_id.map(|id| self.run(id)).transpose()?.map(|merge| merge.id);
        let id = self.resume_plan(request.plan_id)?;
        let Some(key) = &request.key else {
            return self.overrule_merge(id, request.pass_findings, seen);
        };
        let key = self.failed_ticket(id, key)?;
        let outputs = outputs_of(&self.dependencies(key)?)?;
        let step = self.tickets.edit(key)?.step_mut()?;
        (step.summary, step.outputs) = (Some(step_prompt::SKIPPED.to_owned()), outputs);
        self.move_step(key, TicketState::Skipped)
    }

    /// Fixes the commit that all of a plan's steps start from in a repository. The first offer stands.
    pub fn pin(&mut self, Pin { lease, repo_id, commit }: &Pin) -> Decided<String> {
        let plan = self.leased(*lease)?.kind.orchestration();
        let plan = plan.ok_or_else(|| Code::WrongState.because("a turn pins nothing"))?;
        Ok(self.edit_terms(plan)?.pins.entry(*repo_id).or_insert_with(|| commit.clone()).clone())
    }

    /// What the run's plan was approved with. None if it works for no plan.
    pub fn terms_of(&self, run: &Run) -> Decided<Option<Arc<Terms>>> {
        run.kind.orchestration().map(|id| Ok(self.orchestration(id)?.terms()?)).transpose()
    }

    pub(super) fn edit_terms(&mut self, id: OrchestrationId) -> Decided<&mut Terms> {
        self.orchestration(id)?;
        match &mut self.orchestrations.edit(id)?.owner {
            Owner::Plan(terms) => Ok(Arc::make_mut(terms)),
            Owner::Pipeline(run) => {
                Err(Code::Internal.because(format_args!("{run} is no plan")).into())
            }
        }
    }

    /// Gives a step that has just got a place its run: a new one, or the one that has finished waiting.
    pub(super) fn start_step(&mut self, key: TicketKey) -> Decided<()> {
        let (orchestration, ticket) = (self.orchestration(key.orchestration)?, self.ticket(key)?);
        let (terms, step) = (orchestration.terms()?, ticket.step()?);
        let earlier = step.run_id.map(|id| self.run(id)).transpose()?;
        if let Some(woken) = earlier.as_ref().filter(|run| *run.state() == RunState::Held) {
            return self.enqueue(woken.id);
        }
        let NextTry { note, amended, .. } = step.next_try.clone();
        let dependencies = self.dependencies(key)?;
        let (mut work, checkpoint) =
            self.starting_point(earlier.as_deref(), &dependencies, amended)?;
        let finished = earlier.as_ref().filter(|run| run.has_finished_its_work());
        let finished =
            finished.and_then(|run| run.end()).filter(|_| amended == Some(Amended::Check));
        work.recheck = finished.map(|end| Recheck { summary: end.summary.clone() });
        (work.checks, work.scope) = (step.spec.checks.clone(), step.spec.scope.clone());
        work.step_key = Some(ticket.key.clone());

        let earlier_try = earlier.as_ref().and_then(|run| run.end()).map(|end| EarlierTry {
            outcome: end.outcome,
            error: end.error.as_deref(),
            left_edits: checkpoint.len() + work.earlier_edits.len() + work.delegated_edits.len()
                > 0,
            is_amended: amended.is_some(),
        });
        let is_recheck = work.recheck.is_some();
        let prompt = match is_recheck {
            true => step_prompt::RECHECK.to_owned(),
            false => step_prompt::for_step(&terms.goal, &ticket, &dependencies, earlier_try)?,
        };
        let (title, trace) = (step.spec.title.clone(), orchestration.trace.clone());
        let run_id = self.add_run(NewRun {
            space_id: terms.space_id,
            agent_id: terms.agent_id,
            kind: Kind::Step(key),
            task: Task { title, prompt: prompt.clone(), work, trace },
            urgency: Urgency::NewWork,
        })?;
        self.runs.edit(run_id)?.data.checkpoint = checkpoint;
        let step = self.tickets.edit(key)?.step_mut()?;
        (step.run_id, step.next_try, step.evidence) = (Some(run_id), NextTry::default(), None);
        let (plan_id, key) = (terms.plan_id, ticket.key.clone());
        self.log(terms.space_id, Event::StepAsked { plan_id, key, run_id, text: prompt });
        match earlier {
            // It has no model to tell, and only keeps the messages for a later try.
            Some(earlier) if is_recheck => {
                self.runs.edit(run_id)?.data.steering = earlier.data.steering.clone();
                Ok(())
            }
            Some(earlier) => self.pass_steers_on(run_id, &earlier, note),
            None => Ok(()),
        }
    }

    /// What a new run of a step starts from, and the edits that it has from the start.
    fn starting_point(
        &self,
        earlier: Option<&Run>,
        dependencies: &[Arc<Ticket>],
        amended: Option<Amended>,
    ) -> Decided<(Work, Checkpoint)> {
        let mut fresh = Work { inputs: outputs_of(dependencies)?, ..Work::default() };
        let Some(earlier) = earlier else { return Ok((fresh, Checkpoint::new())) };
        let mut old = self.task(earlier.id)?.work.clone();
        // Its first checkpoint has taken these in.
        old.delegated_edits.retain(|repo, _| !earlier.data.checkpoint.contains_key(repo));
        if amended.is_some() {
            for (repo, edits) in self.edits_of_delegates(earlier)? {
                old.delegated_edits.entry(repo).or_default().push(edits);
            }
        }
        fresh.earlier_edits.clone_from(&old.earlier_edits);
        fresh.delegated_edits.clone_from(&old.delegated_edits);
        let carried_over = |mut work: Work| {
            work.earlier_edits.extend(earlier.edits_left());
            (work, Checkpoint::new())
        };
        Ok(match (&earlier.kind, amended) {
            // Its runner carries the edits over to the work of the new dependencies.
            (Kind::Step(_), Some(Amended::Dependencies)) => carried_over(fresh),
            (Kind::Step(_), _) if !old.delegated_edits.is_empty() => carried_over(old),
            // Any repair that it had is kept with its edits.
            (Kind::Step(_), _) => (old, earlier.edits_left()),
            // The edits of a failed repair lie on top of conflict markers, so they are not kept.
            _ => (fresh, Checkpoint::new()),
        })
    }

    /// Takes in the end of a step's run, or of its repair.
    pub(super) fn step_run_ended(&mut self, id: RunId, key: TicketKey) -> Decided<()> {
        let (run, ticket) = (self.run(id)?, self.ticket(key)?);
        if matches!(ticket.state, TicketState::Cancelled | TicketState::Removed) {
            return Ok(());
        }
        let was_stopped = run.end().is_some_and(|end| end.outcome == Outcome::Stopped);
        let NextTry { amended, is_interrupted, .. } = ticket.step()?.next_try;
        let must_run_again =
            is_interrupted || (amended.is_some() && run.has_finished_its_work() && !was_stopped);
        if must_run_again {
            return self.move_step(key, TicketState::waiting(ticket.unmet, ticket.blockers));
        } else if self.follow_conflict(&run)? {
            return Ok(());
        }
        let Some(end) = run.end().filter(|end| end.outcome.status() == RunStatus::Completed) else {
            return self.move_step(key, TicketState::Failed);
        };
        let step = self.tickets.edit(key)?.step_mut()?;
        step.summary = end.summary.clone();
        step.outputs = end.result.iter().map(|(repo, tip)| (*repo, vec![tip.clone()])).collect();
        self.gather_evidence(key, &run)?;
        match ticket.step()?.spec.needs_review {
            true => self.open_review(key, &run),
            false => self.move_step(key, TicketState::Done),
        }
    }

    /// Moves a step's ticket, and goes on to the plan's end if that was the last to settle.
    pub(super) fn move_step(&mut self, key: TicketKey, state: TicketState) -> Decided<()> {
        self.move_ticket(key, state)?;
        self.go_on_with(key.orchestration)
    }

    /// Brings a plan's phase into line with its tickets.
    pub(super) fn go_on_with(&mut self, id: OrchestrationId) -> Decided<()> {
        let orchestration = self.orchestration(id)?;
        match (orchestration.tally.is_settled(), orchestration.phase) {
            (true, _) => self.after_last_step(id),
            (false, Phase::Stepping) => Ok(()),
            (false, _) => self.enter_phase(id, Phase::Stepping),
        }
    }

    pub(super) fn cancel_steps(&mut self, id: OrchestrationId) -> Decided<()> {
        self.require([Need::ActiveRuns(id), Need::AllTickets(id)])?;
        // A run stops its own delegates.
        let runs = self.active_runs(id)?.into_iter().filter(|run| run.kind.delegation().is_none());
        self.for_each(runs, |state, run| match run.kind {
            // Its step stays done, and must say why it has no proof.
            Kind::Evidence(_) => state.stop(run.id),
            _ => state.stop_with_owner(run.id),
        })?;
        self.cancel_tickets(id)
    }

    pub(super) fn active_runs(&self, id: OrchestrationId) -> Decided<Vec<Arc<Run>>> {
        self.runs_of(Need::ActiveRuns(id), |run| {
            run.kind.orchestration() == Some(id) && run.end().is_none()
        })
    }

    /// Adds a run to a plan that needs no place of its own: a merge, a repair, or a step after its repair.
    pub(super) fn add_follow_up(
        &mut self,
        id: OrchestrationId,
        kind: Kind,
        task: Task,
    ) -> Decided<RunId> {
        let orchestration = self.orchestration(id)?;
        let Terms { space_id, agent_id, .. } = *orchestration.terms()?;
        let task = Task { trace: orchestration.trace.clone(), ..task };
        self.add_run(NewRun { space_id, agent_id, kind, task, urgency: Urgency::UnderWay })
    }

    fn dependencies(&self, key: TicketKey) -> Decided<Vec<Arc<Ticket>>> {
        let ticket = self.ticket(key)?;
        let keys = || ticket.dependencies.iter().map(|position| key.sibling(*position));
        self.require(keys().map(Need::Ticket))?;
        keys().map(|key| self.ticket(key)).collect()
    }
}

/// The commits that some steps end with, in their order and each once.
pub(super) fn outputs_of(tickets: &[Arc<Ticket>]) -> Result<Inputs, Problem> {
    let mut inputs = Inputs::new();
    for ticket in tickets {
        for (repo, commits) in &ticket.step()?.outputs {
            let known = inputs.entry(*repo).or_default();
            for commit in commits {
                if !known.contains(commit) {
                    known.push(commit.clone());
                }
            }
        }
    }
    Ok(inputs)
}
