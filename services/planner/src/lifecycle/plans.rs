//! People's decisions on a plan, and its status as it runs.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        approvals::ApprovalState,
        plans::{ApprovePlan, Plan, PlanStatus, Progress, RejectPlan},
    },
    event::Event,
    id::{AgentId, OrchestrationId, PlanId, RunId, SpaceId, UserId},
    internal::approval::require_second_person,
    limit,
    mode::Mode,
    paths::naming_ci,
    problem::{Code, Problem},
    text::clip,
};

use super::{
    records::{
        Execution, Orchestration, Owner, Revision, Run, Step, StepView, Terms, TicketKind,
        UNDER_WAY,
    },
    state::{Decided, Need, State},
};
use crate::{budget, catalog::Models, graphs::plan::PlanGraph};

pub(super) const REJECTED: &str = include_str!("../../prompts/rejected.md");

impl State {
    /// Compiles a proposed plan into tickets. The scheduler then starts the first of them.
    pub fn approve(&mut self, by: UserId, request: &ApprovePlan, models: &Models) -> Decided<()> {
        let ApprovePlan { plan_id, revision, max_cost_usd: max_cost } = *request;
        let plan = self.plan(plan_id)?;
        if plan.amendment == Some(revision) {
            return self.approve_amendment(by, request, models);
        }
        let space = self.space(plan.space_id)?;
        let repos = space.repo_ids.iter().copied().map(Need::Repo);
        let for_starting =
            [Need::PlanUnderWay(space.id), Need::Demand, Need::Queue(space.pool.clone())];
        self.require(repos.chain(for_starting).chain([Need::Agent(plan.agent_id)]))?;
        self.require_usable(space.id, plan.agent_id)?;
        plan.require_revision(revision)?;
        let draft = plan.draft();
        let graph = match plan.status {
            PlanStatus::Draft => Err(plan.violations.clone()),
            PlanStatus::Proposed => PlanGraph::new(&draft, &self.repo_names(space.id)?),
            _ => return Err(self.already_decided(&plan, "approved")?.into()),
        };
        let steps = graph.map_err(Problem::invalid_plan)?.compile();
        if self.settings().require_second_person {
            require_second_person(by, &plan.authors)?;
        }
        self.check_cap(plan.agent_id, max_cost, models)?;
        self.require_none_under_way(space.id)?;

        self.close_if_pending(plan.request_id, ApprovalState::Approved { decided_by: by })?;
        let terms = Terms {
            plan_id,
            space_id: space.id,
            agent_id: plan.agent_id,
            goal: draft.goal.clone(),
            pins: plan.pins.clone(),
            needs_merge: !space.repo_ids.is_empty(),
            max_cost,
            approved_by: Some(by),
            named_ci: naming_ci(&draft.nodes),
        };
        let tickets = steps.into_iter().map(|step| {
            (step.key, step.dependencies, TicketKind::Step(Box::new(Step::new(step.spec))))
        });
        self.add_orchestration(Owner::Plan(Arc::new(terms)), tickets.collect());
        self.spaces.edit(space.id)?.goal = Some((plan_id, plan.goal.clone()));
        if space.mode == Mode::Plan {
            self.change_mode(space.id, by, Mode::Agent)?;
        }
        self.set_status(plan_id, PlanStatus::Running, None, plan.unstarted())
    }

    /// A plan that this decision has approved, as the API shows it. None of its steps has run yet.
    pub fn approved_plan(&self, id: PlanId) -> Result<Plan, Problem> {
        let missing = || Code::Internal.because(format_args!("{id} was not approved here"));
        let orchestration = self.loaded_orchestration_of(id).ok_or_else(missing)?;
        let steps = self.loaded_tickets(orchestration.id).map(|(_, ticket)| {
            let (state, run_id) = (ticket.state.shown(), ticket.step()?.run_id);
            Ok((ticket.key.clone(), StepView::unstarted(state, run_id)))
        });
        let steps = steps.collect::<Result<_, Problem>>()?;
        let max_cost_usd = orchestration.terms()?.max_cost;
        let plan = self.plan(id).map_err(|_| missing())?;
        let execution =
            Execution { steps, cost_usd: Some(0.0), max_cost_usd, ..Execution::default() };
        let policy_checks = self.planned_checks(&plan).map_err(|_| missing())?;
        Ok(Plan { policy_checks, updated_at: self.now(), ..plan.view(Some(execution)) })
    }

    /// Gives the turn that the reason has started, if it has started one.
    pub fn reject(&mut self, by: UserId, request: &RejectPlan) -> Decided<Option<RunId>> {
        let (current, reason) = (self.plan(request.plan_id)?, request.reason.as_deref());
        if current.amendment != Some(request.revision) {
            current.require_revision(request.revision)?;
        }
        let plan = self.revision(request.plan_id, Some(request.revision))?;
        if !matches!(plan.status, PlanStatus::Draft | PlanStatus::Proposed) {
            return Err(self.already_decided(&plan, "rejected")?.into());
        }
        let rejected =
            ApprovalState::Rejected { decided_by: by, reason: reason.map(str::to_owned) };
        self.close_if_pending(plan.request_id, rejected)?;
        let stored = self.revisions.edit((plan.plan_id, plan.revision))?;
        (stored.status, stored.reason) = (PlanStatus::Rejected, reason.map(str::to_owned));
        self.announce_plan(plan.plan_id, self.progress_of(&current)?)?;
        if !plan.is_unapplied {
            self.tell_of_plan(plan.plan_id)?;
        }
        let Some(reason) = reason else { return Ok(None) };
        self.add_author(plan.space_id, by)?;
        // In another mode, a turn could take the reason as an order to edit. There it waits in the
        // briefing of the next turn.
        if self.space(plan.space_id)?.mode != Mode::Plan {
            return Ok(None);
        }
        self.post(plan.space_id, by, plan.agent_id, &format!("{REJECTED}\n{reason}"), &[]).map(Some)
    }

    pub fn cancel_plan(&mut self, id: PlanId) -> Decided<()> {
        let orchestration = self.orchestration_of(id)?;
        let plan = self.plan(id)?;
        match plan.status {
            PlanStatus::Completed => return Err(plan.cannot_be("cancelled").into()),
            PlanStatus::Cancelled => return Ok(()),
            _ => {}
        }
        if let Some(orchestration) = orchestration {
            self.cancel_steps(orchestration)?;
        }
        self.close_if_pending(plan.request_id, ApprovalState::Withdrawn)?;
        let total = plan.unstarted().total;
        self.set_status(id, PlanStatus::Cancelled, None, Progress { settled: total, total })
    }

    /// Changes the cap of a plan that can still run, or whose pull request has a round that waits for that.
    pub fn set_cap(&mut self, id: PlanId, cap: Option<f64>, models: &Models) -> Decided<()> {
        let orchestration = self.orchestration_of(id)?;
        let plan = self.plan(id)?;
        let runs = orchestration.map(|id| self.active_runs(id)).transpose()?.unwrap_or_default();
        let orchestration = orchestration
            .filter(|_| plan.can_run() || runs.iter().any(|run| run.paused_at().is_some()))
            .ok_or_else(|| plan.cannot_be("given a cap"))?;
        self.check_cap(plan.agent_id, cap, models)?;
        self.edit_terms(orchestration)?.max_cost = cap;
        self.resume_paused(Some(orchestration))?;
        if self.plan(id)?.status == plan.status {
            self.announce_plan(id, self.progress_of(&plan)?)?;
        }
        Ok(())
    }

    /// The orchestration of a plan whose steps are about to be retried or skipped. A plan that has
    /// failed is set running again.
    pub(super) fn resume_plan(&mut self, id: PlanId) -> Decided<OrchestrationId> {
        let orchestration = self.orchestration_of(id)?;
        let plan = self.plan(id)?;
        match (plan.status, orchestration) {
            (PlanStatus::Running | PlanStatus::Paused, Some(running)) => Ok(running),
            (PlanStatus::Failed, Some(failed)) => {
                self.require_none_under_way(plan.space_id)?;
                self.require_usable(plan.space_id, plan.agent_id)?;
                self.spaces.edit(plan.space_id)?.goal = Some((id, plan.goal.clone()));
                let progress = self.orchestration(failed)?.tally.progress();
                self.set_status(id, PlanStatus::Running, None, progress).map(|()| failed)
            }
            _ => Err(plan.cannot_be("resumed").into()),
        }
    }

    /// Brings the status of a run's plan up to date. A plan is paused for as long as any of its runs
    /// waits for a cap.
    pub(super) fn follow_pauses(&mut self, run: &Run, why: Option<&str>) -> Decided<()> {
        run.kind.orchestration().map_or(Ok(()), |id| self.follow_pauses_in(id, why))
    }

    pub(super) fn follow_pauses_in(
        &mut self,
        id: OrchestrationId,
        why: Option<&str>,
    ) -> Decided<()> {
        let orchestration = self.orchestration(id)?;
        let (plan_id, progress) = (orchestration.terms()?.plan_id, orchestration.tally.progress());
        self.require([Need::Plan(plan_id), Need::ActiveRuns(id)])?;
        let is_paused = self.active_runs(id)?.iter().any(|run| run.paused_at().is_some());
        match (self.plan(plan_id)?.status, is_paused) {
            (PlanStatus::Running, true) => {
                self.set_status(plan_id, PlanStatus::Paused, why, progress)
            }
            (PlanStatus::Paused, false) => {
                self.set_status(plan_id, PlanStatus::Running, None, progress)
            }
            _ => Ok(()),
        }
    }

    /// Stores a plan's new status, and tells its conversation.
    pub(super) fn set_status(
        &mut self,
        id: PlanId,
        status: PlanStatus,
        reason: Option<&str>,
        progress: Progress,
    ) -> Decided<()> {
        if matches!(status, PlanStatus::Completed | PlanStatus::Cancelled) {
            self.withdraw_amendment(id, status)?;
        }
        let revision = self.plan(id)?.revision;
        let plan = self.revisions.edit((id, revision))?;
        (plan.status, plan.reason) = (status, reason.map(|reason| clip(reason, limit::NOTE)));
        self.tell_of_plan(id)?;
        self.announce_plan(id, progress)
    }

    pub(super) fn announce_plan(&mut self, id: PlanId, progress: Progress) -> Decided<()> {
        let plan = self.plan(id)?;
        let changed = Event::PlanChanged {
            plan_id: id,
            revision: plan.revision,
            status: plan.status,
            goal: plan.goal.clone(),
            progress,
            branches: plan.branches.clone(),
            reason: plan.reason.clone(),
            amendment: self.waiting_amendment(&plan)?.map(|amendment| amendment.revision),
        };
        self.log(plan.space_id, changed);
        Ok(())
    }

    pub(super) fn progress_of(&self, plan: &Revision) -> Decided<Progress> {
        let orchestration =
            if plan.is_open() { None } else { self.orchestration_of(plan.plan_id)? };
        orchestration
            .map_or(Ok(plan.unstarted()), |id| Ok(self.orchestration(id)?.tally.progress()))
    }

    /// None for a plan that was never approved.
    pub(super) fn orchestration_of(&self, plan: PlanId) -> Decided<Option<OrchestrationId>> {
        self.require([Need::Plan(plan), Need::OrchestrationOfPlan(plan)])?;
        Ok(self.loaded_orchestration_of(plan).map(|orchestration| orchestration.id))
    }

    fn loaded_orchestration_of(&self, plan: PlanId) -> Option<&Orchestration> {
        let mut all = self.orchestrations.values().map(Arc::as_ref);
        all.find(|one| matches!(&one.owner, Owner::Plan(terms) if terms.plan_id == plan))
    }

    pub(super) fn check_cap(
        &self,
        agent: AgentId,
        cap: Option<f64>,
        models: &Models,
    ) -> Decided<()> {
        let Some(cap) = cap else { return Ok(()) };
        let model = models.or_default(&self.agent(agent)?.model);
        Ok(budget::check_cap("max_cost_usd", cap, models.price_of(model, self.settings()), model)?)
    }

    fn require_none_under_way(&self, space: SpaceId) -> Decided<()> {
        self.require([Need::PlanUnderWay(space)])?;
        let Some(other) = self.plan_in(space, |plan| UNDER_WAY.contains(&plan.status)) else {
            return Ok(());
        };
        let detail =
            format!("{} is still running in this space; wait for it or cancel it", other.plan_id);
        Err(Code::PlanAlreadyRunning.because(detail).into())
    }

    /// The refusal of a decision that comes too late. It says who made the first.
    pub(super) fn already_decided(&self, plan: &Revision, verb: &str) -> Decided<Problem> {
        let request = plan.request_id.map(|id| self.request(id)).transpose()?;
        let decided_by = request.and_then(|request| request.state.decided_by());
        let mut problem = plan.cannot_be(verb);
        problem.detail.extend(decided_by.map(|user| format!("; it was decided by {user}")));
        Ok(Problem { decided_by, ..problem })
    }
}
