//! The end of a plan whose steps have all settled: its final merge, or its failure.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        plans::PlanStatus,
        runs::{Branch, Outcome, RunStatus},
    },
    id::{OrchestrationId, RunId},
    problem::{Code, Problem},
};

use super::{
    records::{Kind, Phase, RunState, Task, Ticket, TicketState, Work, title_of},
    state::{Decided, Need, State},
    steps::outputs_of,
};

const UNCHECKED: &str =
    "a check of the final merge failed, and a person had the work published anyway";

impl State {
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
                let remark = self.task(id)?.work.final_merge.skips_checks.then_some(UNCHECKED);
                self.conclude(plan, Ok((end.branches.clone(), remark)))
            }
            end => {
                let cause = end.and_then(|end| end.error.as_deref()).unwrap_or("it was stopped");
                self.conclude(plan, Err(format!("the final merge failed: {cause}")))
            }
        }
    }

    /// Makes way for an amendment. A merge that a runner holds may be pushing, so it is too late for that.
    pub(super) fn call_off_merge(&mut self, id: OrchestrationId) -> Decided<()> {
        if self.orchestration(id)?.phase != Phase::Merging {
            return Ok(());
        }
        let mut runs = self.active_runs(id)?;
        runs.retain(|run| matches!(run.kind, Kind::Merge(_) | Kind::RepairOfMerge(_)));
        for run in runs {
            if matches!(run.state(), RunState::Running(_)) {
                let detail = format!(
                    "every step has finished and the work is being delivered, so nothing was changed. \
                     The amendment can still be approved if that fails, or once its run {} is stopped",
                    run.id
                );
                return Err(Code::WrongState.because(detail).into());
            }
            self.stop_with_owner(run.id)?;
        }
        Ok(())
    }

    /// Fails, completes or merges a plan whose steps have all settled.
    pub(super) fn after_last_step(&mut self, id: OrchestrationId) -> Decided<()> {
        let orchestration = self.orchestration(id)?;
        let terms = orchestration.terms()?;
        if orchestration.tally.failed == 0 && !terms.needs_merge {
            return self.conclude(id, Ok((Vec::new(), None)));
        }
        let tickets = Vec::from_iter(self.all_tickets(id)?.into_iter().map(|(_, ticket)| ticket));
        let in_state = |state| tickets.iter().filter(move |ticket| ticket.state == state);
        if orchestration.tally.failed > 0 {
            let reason =
                self.reason_of_failure(&Vec::from_iter(in_state(TicketState::Failed).cloned()))?;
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
        let mut work = Work { inputs, checks, ..Work::default() };
        work.final_merge.awaits_evidence = !self.due_evidence(id)?.is_empty();
        self.start_merge(id, work)
    }

    fn reason_of_failure(&self, failed: &[Arc<Ticket>]) -> Decided<String> {
        let run_of = |ticket: &Ticket| ticket.step().ok().and_then(|step| step.run_id);
        self.require(failed.iter().filter_map(|ticket| run_of(ticket)).map(Need::Run))?;
        let mut names = Vec::new();
        for ticket in failed {
            let run = run_of(ticket).map(|id| self.run(id)).transpose()?;
            let how = match run.and_then(|run| run.end().map(|end| end.outcome)) {
                Some(Outcome::Stopped) => " (stopped)",
                Some(Outcome::Done) => " (rejected in review)",
                _ => "",
            };
            names.push(format!("{}{how}", ticket.key));
        }
        Ok(format!("these steps failed, and can be retried or skipped: {}", names.join(", ")))
    }

    pub(super) fn overrule_merge(
        &mut self,
        id: OrchestrationId,
        passes_findings: bool,
        seen: Option<RunId>,
    ) -> Decided<()> {
        let merges = self.runs_of(Need::Merges(id), |run| run.kind == Kind::Merge(id))?;
        let last = merges.iter().max_by_key(|merge| (merge.data.queued_at, merge.id));
        let orchestration = self.orchestration(id)?;
        // If a step has failed, the last merge is from before an amendment, and lacks its steps.
        let has_failed = orchestration.phase == Phase::Failed && orchestration.tally.failed == 0;
        let failed =
            last.filter(|_| has_failed).and_then(|merge| Some((merge.id, merge.end()?.outcome)));
        let Some((failed, outcome @ (Outcome::CheckFailed | Outcome::Withheld))) = failed else {
            let why = "is required, unless the final merge was withheld, or a check of it failed";
            return Err(Problem::invalid("key", why).into());
        };
        if let Some(seen) = seen.filter(|seen| *seen != failed) {
            let detail = format!(
                "the plan's latest merge is {failed}, and not {seen}; review that one first"
            );
            return Err(Code::StaleRevision.because(detail).into());
        }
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
            _ => (work.checks, work.final_merge.skips_checks) = (Vec::new(), true),
        }
        self.start_merge(id, work)
    }

    fn start_merge(&mut self, id: OrchestrationId, work: Work) -> Decided<()> {
        let title = title_of(&self.orchestration(id)?.terms()?.goal);
        let task = Task { title, prompt: String::new(), work, trace: None };
        self.add_follow_up(id, Kind::Merge(id), task)?;
        self.enter_phase(id, Phase::Merging)
    }

    /// Ends a plan with its branches and any remark on them, or with the reason for which it has failed.
    fn conclude(
        &mut self,
        id: OrchestrationId,
        result: Result<(Vec<Branch>, Option<&str>), String>,
    ) -> Decided<()> {
        let orchestration = self.orchestration(id)?;
        let (plan_id, progress) = (orchestration.terms()?.plan_id, orchestration.tally.progress());
        let revision = self.plan(plan_id)?.revision;
        if orchestration.terms()?.needs_merge {
            self.hurry_evidence(id)?;
        }
        match result {
            Ok((branches, remark)) => {
                self.enter_phase(id, Phase::Completed)?;
                self.revisions.edit((plan_id, revision))?.branches = branches;
                self.set_status(plan_id, PlanStatus::Completed, remark, progress)
            }
            Err(reason) => {
                self.enter_phase(id, Phase::Failed)?;
                self.set_status(plan_id, PlanStatus::Failed, Some(&reason), progress)
            }
        }
    }
}
