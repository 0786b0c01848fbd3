//! People's messages to a run that is under way. A message counts as heard in the commit that adds it
//! to the transcript, so it gets there exactly once, whichever runners hold the run.

use naqsha_protocol::{
    api::runs::{Outcome, SteerRun},
    event::Event,
    id::{RunId, UserId},
    problem::{Code, Problem},
};

use super::{
    records::{Kind, Run, RunState, Steer, Steering},
    state::{Decided, State},
};

impl State {
    pub fn steer(&mut self, user_id: UserId, SteerRun { run_id, text }: &SteerRun) -> Decided<()> {
        let run = self.run(*run_id)?;
        if let Some(why) = self.why_not_steerable(&run)? {
            let detail = format!("{run_id} {why}. The message was not sent");
            return Err(Code::WrongState.because(detail).into());
        }
        run.data.steering.check_room_for(text).map_err(|why| Problem::invalid("text", why))?;
        self.add_author(run.space_id, user_id)?;
        self.add_steer(*run_id, Steer { user_id, text: text.to_string() })?;
        if matches!(run.state(), RunState::Running(_)) {
            self.changes.interrupts.insert(*run_id);
        }
        Ok(())
    }

    /// Gives a step's new run all that people have told its earlier one, which has another transcript,
    /// and then `note`.
    pub(super) fn pass_steers_on(
        &mut self,
        to: RunId,
        earlier: &Run,
        note: Option<Steer>,
    ) -> Decided<()> {
        let mut all = earlier.data.steering.messages.iter().cloned().chain(note);
        all.try_for_each(|message| self.add_steer(to, message))
    }

    pub(super) fn steer_heard(&mut self, run: RunId, number: usize) -> Decided<()> {
        let steering = &mut self.runs.edit(run)?.data.steering;
        steering.heard = steering.heard.max(number + 1);
        Ok(())
    }

    fn add_steer(&mut self, run_id: RunId, message: Steer) -> Decided<()> {
        let run = self.runs.edit(run_id)?;
        let (space, messages) = (run.space_id, &mut run.data.steering.messages);
        let (number, Steer { user_id, text }) = (messages.len(), message.clone());
        messages.push(message);
        self.log(space, Event::RunSteered { run_id, user_id, number, text });
        Ok(())
    }

    fn why_not_steerable(&self, run: &Run) -> Decided<Option<&'static str>> {
        Ok(match (run.state(), &run.kind) {
            (RunState::Ended(_), _) => Some(
                "has ended. To tell its step more, give a review's reason or a retry's note, or amend the plan",
            ),
            (RunState::Running(holder), _) if holder.is_stopping => Some("is being stopped"),
            (_, Kind::Turn(_) | Kind::Round(_)) => {
                Some("is a turn of a conversation, which `space.send` speaks to")
            }
            (_, Kind::Merge(_) | Kind::Evidence(_)) => Some("has no model"),
            (_, Kind::Step(_)) if self.task(run.id)?.work.recheck.is_some() => {
                Some("only runs its step's check again, and has no model")
            }
            (
                _,
                Kind::Step(_) | Kind::RepairOfStep(_) | Kind::RepairOfMerge(_) | Kind::Delegate(_),
            ) => None,
        })
    }
}

/// Whether a run must go on instead of ending so, because a message may change what its agent has concluded.
pub(super) fn must_hear_first(steering: &Steering, outcome: Outcome) -> bool {
    steering.has_unheard()
        && matches!(
            outcome,
            Outcome::Done | Outcome::Blocked | Outcome::CheckFailed | Outcome::Withheld
        )
}
