//! An approved plan's work, from its first steps to its final merge.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        plans::PlanStatus,
        runs::{Branch, Outcome, RunStatus},
    },
    event::Event,
    id::{OrchestrationId, PlanId, RunId},
    internal::code::Pin,
    problem::{Code, Problem},
};

use super::{
    queue::{NewRun, Urgency},
    records::{
        Inputs, Kind, Owner, Phase, Run, RunState, Task, Terms, Ticket, TicketKey, TicketState,
        Work, title_of,
    },
    state::{Decided, Need, State},
    step_prompt::{self, EarlierTry},
};

impl State {
    /// Runs a failed step again. Without a key it does so for all of them, or else for the final merge.
    pub fn retry(&mut self, plan: PlanId, key: Option<&str>) -> Decided<()> {
        let id = self.resume_plan(plan)?;
        let orchestration = self.orchestration(id)?;
        match key {
            Some(key) => self.move_step(self.failed_ticket(id, key)?, TicketState::Ready),
            None if orchestration.phase == Phase::Failed && orchestration.tally.failed == 0 => {
                self.after_last_step(id)
            }
            None if orchestration.tally.failed == 0 => Err(Problem::invalid(
                "key",
                "is required, unless a step or the final merge has failed",
            )
            .into()),
            None => {
                let tickets = self.all_tickets(id)?.into_iter();
                let failed = tickets.filter(|(_, ticket)| ticket.state == TicketState::Failed);
                self.for_each(Vec::from_iter(failed), |state, (key, _)| {
                    state.move_step(key, TicketState::Ready)
                })
            }
        }
    }

    /// Gives up on a failed step, which passes on what it started from. Without a key, it overrules
    /// what has held the final merge back: its checks, or its findings.
    pub fn skip(&mut self, plan: PlanId, key: Option<&str>, passes_findings: bool) -> Decided<()> {
        let id = self.resume_plan(plan)?;
        let Some(key) = key else { return self.overrule_merge(id, passes_findings) };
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
        // A failed step's edits are kept, and so is any repair that it had. The edits of a failed repair
        // lie on top of conflict markers, so they are not.
        let resumed = earlier.clone().filter(|run| matches!(run.kind, Kind::Step(_)));
        let checkpoint =
            resumed.as_ref().map(|run| run.data.checkpoint.clone()).unwrap_or_default();
        let dependencies = self.dependencies(key)?;
        let work = match resumed {
            Some(run) => self.task(run.id)?.work.clone(),
            None => {
                let (inputs, checks) = (outputs_of(&dependencies)?, step.spec.checks.clone());
                Work { inputs, checks, step_key: Some(ticket.key.clone()), ..Work::default() }
            }
        };
        let earlier_try = earlier.as_ref().and_then(|run| run.end()).map(|end| EarlierTry {
            outcome: end.outcome,
            error: end.error.as_deref(),
            left_edits: !checkpoint.is_empty(),
        });
        let prompt = step_prompt::for_step(&terms.goal, &ticket, &dependencies, earlier_try)?;

        let (title, trace) = (step.spec.title.clone(), orchestration.trace.clone());
        let run_id = self.add_run(NewRun {
            space_id: terms.space_id,
            agent_id: terms.agent_id,
            kind: Kind::Step(key),
            task: Task { title, prompt: prompt.clone(), work, trace },
            urgency: Urgency::NewWork,
        })?;
        self.runs.edit(run_id)?.data.checkpoint = checkpoint;
        self.tickets.edit(key)?.step_mut()?.run_id = Some(run_id);
        let (plan_id, key) = (terms.plan_id, ticket.key.clone());
        self.log(terms.space_id, Event::StepAsked { plan_id, key, run_id, text: prompt });
        Ok(())
    }

    /// Takes in the end of a step's run, or of its repair.
    pub(super) fn step_run_ended(&mut self, id: RunId, key: TicketKey) -> Decided<()> {
        let run = self.run(id)?;
        if self.orchestration(key.orchestration)?.phase == Phase::Cancelled
            || self.follow_conflict(&run)?
        {
            return Ok(());
        }
        let Some(end) = run.end().filter(|end| end.outcome.status() == RunStatus::Completed) else {
            return self.move_step(key, TicketState::Failed);
        };
        self.ticket(key)?;
        let step = self.tickets.edit(key)?.step_mut()?;
        step.summary = end.summary.clone();
        step.outputs = end.result.iter().map(|(repo, tip)| (*repo, vec![tip.clone()])).collect();
        self.move_step(key, TicketState::Done)
    }

    /// Takes in the end of a final merge, or of its repair.
    pub(super) fn merge_run_ended(&mut self, id: RunId, plan: OrchestrationId) -> Decided<()> {
        let run = self.run(id)?;
        if self.orchestration(plan)?.phase == Phase::Cancelled || self.follow_conflict(&run)? {
            return Ok(());
        }
        match run.end() {
            Some(end) if end.outcome == Outcome::Outdated => {
                // What a repair has resolved stays among the inputs. A new conflict gets a new repair.
                let mut work = Work { is_repaired: false, ..self.task(id)?.work.clone() };
                work.final_merge.outdated += 1;
                self.start_merge(plan, work)
            }
            Some(end) if end.outcome.status() == RunStatus::Completed => {
                self.conclude(plan, Ok(end.branches.clone()))
            }
            end => {
                let cause = end.and_then(|end| end.error.as_deref()).unwrap_or("it was stopped");
                self.conclude(plan, Err(format!("the final merge failed: {cause}")))
            }
        }
    }

    /// Moves a step's ticket, and goes on to the plan's end if that was the last to settle.
    pub(super) fn move_step(&mut self, key: TicketKey, state: TicketState) -> Decided<()> {
        self.move_ticket(key, state)?;
        match self.orchestration(key.orchestration)?.tally.is_settled() {
            true => self.after_last_step(key.orchestration),
            false => Ok(()),
        }
    }

    pub(super) fn cancel_steps(&mut self, id: OrchestrationId) -> Decided<()> {
        self.require([Need::ActiveRuns(id), Need::AllTickets(id)])?;
        // A run stops its own delegates.
        let runs = self.active_runs(id)?.into_iter().filter(|run| run.kind.delegation().is_none());
        self.for_each(runs, |state, run| state.stop_with_owner(run.id))?;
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

    /// Fails, completes or merges a plan whose steps have all settled.
    fn after_last_step(&mut self, id: OrchestrationId) -> Decided<()> {
        let orchestration = self.orchestration(id)?;
        let terms = orchestration.terms()?;
        if orchestration.tally.failed == 0 && !terms.needs_merge {
            return self.conclude(id, Ok(Vec::new()));
        }
        let tickets = Vec::from_iter(self.all_tickets(id)?.into_iter().map(|(_, ticket)| ticket));
        let in_state = |state| tickets.iter().filter(move |ticket| ticket.state == state);
        if orchestration.tally.failed > 0 {
            let keys = Vec::from_iter(in_state(TicketState::Failed).map(|ticket| &*ticket.key));
            let reason =
                format!("these steps failed, and can be retried or skipped: {}", keys.join(", "));
            return self.conclude(id, Err(reason));
        }
        let last = tickets.iter().filter(|ticket| ticket.dependents.is_empty());
        let inputs = outputs_of(&Vec::from_iter(last.cloned()))?;
        let mut checks = Vec::new();
        for ticket in in_state(TicketState::Done) {
            for check in &ticket.step()?.spec.checks {
                if !checks.contains(check) {
                    checks.push(check.clone());
                }
            }
        }
        self.start_merge(id, Work { inputs, checks, ..Work::default() })
    }

    fn overrule_merge(&mut self, id: OrchestrationId, passes_findings: bool) -> Decided<()> {
        let merges = self.runs_of(Need::Merges(id), |run| run.kind == Kind::Merge(id))?;
        let last = merges.iter().max_by_key(|merge| (merge.data.queued_at, merge.id));
        let has_failed = self.orchestration(id)?.phase == Phase::Failed;
        let failed =
            last.filter(|_| has_failed).and_then(|merge| Some((merge.id, merge.end()?.outcome)));
        let Some((failed, outcome @ (Outcome::CheckFailed | Outcome::Withheld))) = failed else {
            let why = "is required, unless the final merge was withheld, or a check of it failed";
            return Err(Problem::invalid("key", why).into());
        };
        let mut work = self.task(failed)?.work.clone();
        match outcome {
            Outcome::Withheld if !passes_findings => {
                let why = "must be true, since the final merge was withheld for its findings";
                return Err(Problem::invalid("pass_findings", why).into());
            }
            Outcome::CheckFailed if passes_findings => {
                let why =
                    "is only for a final merge that was withheld, and this one's check has failed";
                return Err(Problem::invalid("pass_findings", why).into());
            }
            Outcome::Withheld => {
                let shown = self.run(failed)?.end().and_then(|end| end.error.clone());
                work.final_merge.overruled.extend(shown);
                work.final_merge.outdated = 0;
            }
            _ => work.checks.clear(),
        }
        self.start_merge(id, work)
    }

    fn start_merge(&mut self, id: OrchestrationId, work: Work) -> Decided<()> {
        let title = title_of(&self.orchestration(id)?.terms()?.goal);
        let task = Task { title, prompt: String::new(), work, trace: None };
        self.add_follow_up(id, Kind::Merge(id), task)?;
        self.enter_phase(id, Phase::Merging)
    }

    /// Ends a plan with its branches, or with the reason for which it has failed.
    fn conclude(
        &mut self,
        id: OrchestrationId,
        result: Result<Vec<Branch>, String>,
    ) -> Decided<()> {
        let orchestration = self.orchestration(id)?;
        let (plan_id, progress) = (orchestration.terms()?.plan_id, orchestration.tally.progress());
        let revision = self.plan(plan_id)?.revision;
        match result {
            Ok(branches) => {
                self.enter_phase(id, Phase::Completed)?;
                self.revisions.edit((plan_id, revision))?.branches = branches;
                self.set_status(plan_id, PlanStatus::Completed, None, progress)
            }
            Err(reason) => {
                self.enter_phase(id, Phase::Failed)?;
                self.set_status(plan_id, PlanStatus::Failed, Some(&reason), progress)
            }
        }
    }

    fn dependencies(&self, key: TicketKey) -> Decided<Vec<Arc<Ticket>>> {
        let ticket = self.ticket(key)?;
        let keys = || ticket.dependencies.iter().map(|position| key.sibling(*position));
        self.require(keys().map(Need::Ticket))?;
        keys().map(|key| self.ticket(key)).collect()
    }
}

/// The commits that some steps end with, in their order and each once.
fn outputs_of(tickets: &[Arc<Ticket>]) -> Result<Inputs, Problem> {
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
