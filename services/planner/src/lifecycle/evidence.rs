//! Evidence about a step's finished work. The step's own runner reports what its diff shows. If the
//! check must be run on the test changes alone, a run of its own does that, behind all other work, so
//! no dependent waits for it. Nothing depends on what it finds.

use chrono::TimeDelta;
use naqsha_protocol::{
    api::evidence::Evidence,
    event::Event,
    id::{OrchestrationId, RunId},
    limit,
    text::clip,
};

use super::{
    queue::{NewRun, Urgency},
    records::{Kind, Run, RunState, Task, TicketKey, Work},
    state::{Decided, State},
};

/// A run that is still queued after this has found no free slot.
const TIME_TO_CLAIM: TimeDelta = TimeDelta::seconds(1);

impl State {
    /// Stores what a run reports, just before it ends.
    pub(super) fn note_evidence(&mut self, run: &Run, mut reported: Evidence) -> Decided<()> {
        match run.kind {
            Kind::Step(key) => {
                self.ticket(key)?;
                reported.cut(Evidence::LIST_BYTES);
                self.tickets.edit(key)?.step_mut()?.evidence = Some(reported);
            }
            Kind::Evidence(key) => {
                if let Some(evidence) = self.evidence_from(key, run.id)? {
                    evidence.proof = reported.proof;
                }
            }
            Kind::Turn(_)
            | Kind::Round(_)
            | Kind::Merge(_)
            | Kind::RepairOfStep(_)
            | Kind::RepairOfMerge(_)
            | Kind::Delegate(_) => {}
        }
        Ok(())
    }

    /// Queues the run that finds a step's proof, if it needs one.
    pub(super) fn gather_evidence(&mut self, key: TicketKey, finished: &Run) -> Decided<()> {
        let ticket = self.ticket(key)?;
        let step = ticket.step()?;
        if !step.evidence.as_ref().is_some_and(Evidence::is_due) {
            return Ok(());
        }
        let work = Work {
            inputs: step.outputs.clone(),
            earlier_edits: finished.edits_left(),
            checks: step.spec.checks.clone(),
            ..Work::default()
        };
        let trace = self.orchestration(key.orchestration)?.trace.clone();
        let run_id = self.add_run(NewRun {
            space_id: finished.space_id,
            agent_id: finished.agent_id,
            kind: Kind::Evidence(key),
            task: Task { title: step.spec.title.clone(), prompt: String::new(), work, trace },
            urgency: Urgency::Background,
        })?;
        self.tickets.edit(key)?.step_mut()?.evidence.get_or_insert_default().run_id = Some(run_id);
        Ok(())
    }

    pub(super) fn evidence_run_ended(&mut self, id: RunId, key: TicketKey) -> Decided<()> {
        let (run, terms) = (self.run(id)?, self.orchestration(key.orchestration)?.terms()?);
        let name = self.ticket(key)?.key.clone();
        let Some(evidence) = self.evidence_from(key, id)? else { return Ok(()) };
        if evidence.proof.is_none() {
            let error = run.end().and_then(|end| end.error.as_deref());
            evidence.problem = Some(clip(error.unwrap_or("it was stopped"), limit::NAME));
        }
        let changed =
            Event::EvidenceChanged { plan_id: terms.plan_id, key: name, proof: evidence.proof };
        self.log(terms.space_id, changed);
        Ok(())
    }

    /// For a step whose work will be done again, or not delivered.
    pub(super) fn drop_evidence(&mut self, key: TicketKey) -> Decided<()> {
        let evidence = self.tickets.edit(key)?.step_mut()?.evidence.take();
        evidence
            .and_then(|evidence| evidence.run_id)
            .map_or(Ok(()), |run| self.stop_with_owner(run))
    }

    /// The runs that have yet to find a proof for any of a plan's steps.
    pub(super) fn due_evidence(&self, id: OrchestrationId) -> Decided<Vec<RunId>> {
        let tickets = self.all_tickets(id)?;
        let all = tickets.iter().filter_map(|(_, ticket)| ticket.step().ok()?.evidence.as_ref());
        Ok(all
            .filter(|evidence| evidence.is_due())
            .filter_map(|evidence| evidence.run_id)
            .collect())
    }

    /// For a plan that has ended, so that its evidence is not put off for ever on a busy pool.
    pub(super) fn hurry_evidence(&mut self, id: OrchestrationId) -> Decided<()> {
        for run in self.runs_by_id(&self.due_evidence(id)?)? {
            if *run.state() == RunState::Queued {
                self.runs.edit(run.id)?.data.rank = 0;
            }
        }
        Ok(())
    }

    /// Whether a runner is at work on evidence for this run's plan, or is about to be.
    pub fn awaits_evidence(&self, run: &Run) -> Decided<bool> {
        let Some(plan) = run.kind.orchestration() else { return Ok(false) };
        let mut runs = self.active_runs(plan)?;
        runs.retain(|other| matches!(other.kind, Kind::Evidence(_)));
        Ok(runs.iter().any(|other| match other.state() {
            RunState::Running(_) => true,
            RunState::Queued => self.now() - other.data.queued_at < TIME_TO_CLAIM,
            RunState::Held | RunState::Waiting(_) | RunState::Ended(_) => false,
        }))
    }

    /// None if the step has been sent back to work since that run was queued.
    fn evidence_from(&mut self, key: TicketKey, run: RunId) -> Decided<Option<&mut Evidence>> {
        self.ticket(key)?;
        let evidence = self.tickets.edit(key)?.step_mut()?.evidence.as_mut();
        Ok(evidence.filter(|evidence| evidence.run_id == Some(run)))
    }
}
