//! Conflicts. A step or a final merge that meets one gets one repair, and then runs again on top of
//! it. Its ticket keeps its place throughout.

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::runs::{Outcome, RunKind},
    event::Event,
    id::RunId,
};

use super::{Orchestration, tickets};
use crate::runs::{self, Stored, Task, Work};

const PROMPT: &str = include_str!("../../prompts/repair.md");

impl Orchestration {
    /// Starts the run that follows `ended`, if there is one. Says whether it has.
    pub(super) async fn go_on_with_repair(
        &self,
        commit: &mut Commit,
        ended: &Stored,
    ) -> Result<bool> {
        match (ended.owner.kind, ended.outcome) {
            (RunKind::Step | RunKind::Merge, Some(Outcome::MergeConflict)) => {
                self.start_repair(commit, ended).await
            }
            (RunKind::Repair, Some(Outcome::Done)) => self.run_again(commit, ended).await,
            _ => Ok(false),
        }
    }

    async fn start_repair(&self, commit: &mut Commit, conflicted: &Stored) -> Result<bool> {
        let Task { title, work: Json(work), .. } = runs::store::task(commit, conflicted.id).await?;
        if work.is_repaired {
            return Ok(false);
        }
        let work = Work { inputs: work.inputs, repairs: Some(conflicted.id), ..Work::default() };
        let prompt = format!("{PROMPT}\n# The plan's goal\n\n{}", self.goal);
        let task = Task {
            work: Json(work),
            ..Task::new(&format!("Resolve conflicts for: {title}"), prompt)
        };
        let (run_id, key) =
            self.start_in_place_of(commit, conflicted, RunKind::Repair, task).await?;
        let (conflict_run_id, conflict) =
            (conflicted.id, conflicted.error.clone().unwrap_or_default());
        commit.log(
            self.space_id,
            Event::RepairAsked { plan_id: self.plan_id, key, run_id, conflict_run_id, conflict },
        );
        Ok(true)
    }

    /// The repair's commits contain the inputs that conflicted, so the merge now leaves those out.
    async fn run_again(&self, commit: &mut Commit, repair: &Stored) -> Result<bool> {
        let Some(conflicted) = runs::store::task(commit, repair.id).await?.work.0.repairs else {
            return Ok(false);
        };
        let mut task = runs::store::task(commit, conflicted).await?;
        task.work.0.is_repaired = true;
        for (repo, tip) in &repair.result.0 {
            task.work.0.inputs.entry(*repo).or_default().push(tip.clone());
        }
        let kind = if repair.owner.position.is_some() { RunKind::Step } else { RunKind::Merge };
        let text = task.prompt.clone();
        if let (run_id, Some(key)) = self.start_in_place_of(commit, repair, kind, task).await? {
            commit
                .log(self.space_id, Event::StepAsked { plan_id: self.plan_id, key, run_id, text });
        }
        Ok(true)
    }

    /// Gives the new run, and the key of its step.
    async fn start_in_place_of(
        &self,
        commit: &mut Commit,
        old: &Stored,
        kind: RunKind,
        task: Task,
    ) -> Result<(RunId, Option<String>)> {
        let run = self.follow_up(kind, old.owner.position, task).add(commit).await?;
        let Some(position) = old.owner.position else { return Ok((run, None)) };
        Ok((run, Some(tickets::set_run(commit, (self.board.id, position), run).await?)))
    }
}
