//! Conflicts. A step or a final merge that meets one gets one repair, and then runs again on top of it.
//! A step's ticket keeps its place throughout.

use naqsha_protocol::{
    api::runs::Outcome,
    event::Event,
    id::{OrchestrationId, RunId},
};

use super::{
    records::{End, Kind, Run, Task, Work, title_of},
    state::{Decided, State},
};

const PROMPT: &str = include_str!("../../prompts/repair.md");

impl State {
    /// Starts the repair of a run that has met a conflict, or the run that follows a repair. Says
    /// whether it has.
    pub(super) fn follow_conflict(&mut self, ended: &Run) -> Decided<bool> {
        let (Some(plan), Some(end)) = (ended.kind.orchestration(), ended.end()) else {
            return Ok(false);
        };
        match (&ended.kind, end.outcome) {
            // A step that has edits met its conflict in them, and not in its inputs. A repair would
            // start it afresh, so it fails, and keeps them for a retry.
            (Kind::Step(ticket), Outcome::MergeConflict) if ended.data.checkpoint.is_empty() => {
                self.start_repair(plan, ended.id, end, Kind::RepairOfStep(*ticket))
            }
            (Kind::Merge(_), Outcome::MergeConflict) => {
                self.start_repair(plan, ended.id, end, Kind::RepairOfMerge(plan))
            }
            (Kind::RepairOfStep(ticket), Outcome::Done) => {
                self.run_again(plan, ended.id, end, Kind::Step(*ticket))
            }
            (Kind::RepairOfMerge(_), Outcome::Done) => {
                self.run_again(plan, ended.id, end, Kind::Merge(plan))
            }
            _ => Ok(false),
        }
    }

    fn start_repair(
        &mut self,
        plan: OrchestrationId,
        conflicted: RunId,
        end: &End,
        kind: Kind,
    ) -> Decided<bool> {
        let (old, terms) = (self.task(conflicted)?, self.orchestration(plan)?.terms()?);
        if old.work.is_repaired {
            return Ok(false);
        }
        let Work { inputs, earlier_edits, delegated_edits, .. } = old.work.clone();
        let task = Task {
            title: title_of(&format!("Resolve conflicts for: {}", old.title)),
            prompt: format!("{PROMPT}\n# The plan's goal\n\n{}", terms.goal),
            work: Work {
                inputs,
                earlier_edits,
                delegated_edits,
                repairs: Some(conflicted),
                ..Work::default()
            },
            trace: None,
        };
        let (run_id, key) = self.take_over(plan, kind, task)?;
        let asked = Event::RepairAsked {
            plan_id: terms.plan_id,
            key,
            run_id,
            conflict_run_id: conflicted,
            conflict: end.error.clone().unwrap_or_default(),
        };
        self.log(terms.space_id, asked);
        self.pass_steers_on(run_id, &*self.run(conflicted)?, None)?;
        Ok(true)
    }

    /// The repair's commits contain the inputs that conflicted, so the runner's merge now leaves those out.
    fn run_again(
        &mut self,
        plan: OrchestrationId,
        repair: RunId,
        end: &End,
        kind: Kind,
    ) -> Decided<bool> {
        let Some(conflicted) = self.task(repair)?.work.repairs else { return Ok(false) };
        let (mut task, terms) =
            (Task::clone(&*self.task(conflicted)?), self.orchestration(plan)?.terms()?);
        task.work.is_repaired = true;
        for (repo, tip) in &end.result {
            task.work.inputs.entry(*repo).or_default().push(tip.clone());
        }
        let text = task.prompt.clone();
        if let (run_id, Some(key)) = self.take_over(plan, kind, task)? {
            self.log(
                terms.space_id,
                Event::StepAsked { plan_id: terms.plan_id, key, run_id, text },
            );
            self.pass_steers_on(run_id, &*self.run(repair)?, None)?;
        }
        Ok(true)
    }

    /// Adds a run in the place of the one that has ended. Gives it, with the key of its step if it has one.
    fn take_over(
        &mut self,
        plan: OrchestrationId,
        kind: Kind,
        task: Task,
    ) -> Decided<(RunId, Option<String>)> {
        let ticket = kind.ticket();
        let run = self.add_follow_up(plan, kind, task)?;
        let Some(ticket) = ticket else { return Ok((run, None)) };
        let key = self.ticket(ticket)?.key.clone();
        self.tickets.edit(ticket)?.step_mut()?.run_id = Some(run);
        Ok((run, Some(key)))
    }
}
