//! The agent loop. What it does next follows from the transcript alone, so a run that resumes on
//! another runner takes the same path as one that never stopped.

mod calls;
mod checks;
mod claude;
mod compaction;
mod direct;
mod journal;
mod prompt;
mod standing;
mod tokens;

use std::{sync::Arc, time::Duration};

use naqsha_protocol::{
    api::{catalog::Adapter, runs::RunKind},
    attempt::{Reserve, Reserved},
    limit,
    memory::ReadMemory,
    mode::Mode,
    text::clip,
    tool::Tool,
    transcript::{Context, Entry},
};

pub use self::journal::Journal;
use self::standing::Next;
use crate::{
    attempt::{Attempt, Rest},
    code::Desk,
    failure::Failure,
};

/// Model calls in a repair.
const REPAIR_CALLS: u32 = 30;
const LOST_EDITS: &str = "\n\n# Lost edits\n\nYour checkout has been made again. The edits that could \
    not be saved are gone, from the first call that said so on. Make them again.";
/// The pause before a call that does not fit under a cap yet is offered again.
const RESERVE_RETRY: Duration = Duration::from_millis(250);

struct Harness<'a, 'run> {
    attempt: &'run Attempt<'run>,
    desk: &'a mut Desk<'run>,
    journal: &'a mut Journal<'run>,
    /// The part of the system prompt that the mode does not change.
    setting: String,
}

/// Plays the run until it comes to rest. For a final merge, that is only its checks.
pub async fn run<'run>(
    attempt: &'run Attempt<'run>,
    desk: &mut Desk<'run>,
    journal: &mut Journal<'run>,
) -> Result<Rest, Failure> {
    let mut harness = Harness { attempt, desk, journal, setting: String::new() };
    if attempt.run.kind != RunKind::Merge {
        harness.model()?;
        let memory = match attempt.run.memory.clone() {
            Some(memory) => memory,
            None => attempt.ask(&ReadMemory { lease: attempt.run.lease }).await?,
        };
        harness.setting =
            format!("{}\n\n{memory}", prompt::setting(&attempt.run.agent, harness.desk).await);
    }
    if harness.journal.standing.has_unsaved_edits {
        harness.setting += LOST_EDITS;
    }
    harness.play().await
}

impl<'run> Harness<'_, 'run> {
    async fn play(&mut self) -> Result<Rest, Failure> {
        let mut is_set_up = false;
        loop {
            let next = match self.journal.standing.next() {
                Next::AskModel if self.attempt.run.kind == RunKind::Merge => Next::Finish,
                next => next,
            };
            let rest = match (next, self.attempt.halt.reason()) {
                (Next::Submitted, _) => Some(Rest::Done(self.summary())),
                (Next::Blocked(reason), _) => return Err(Failure::Blocked(reason)),
                (Next::Fail, _) => return Err(Failure::CutOff),
                (Next::Finish, _) => self.finish().await?,
                (_, Some(reason)) => Some(Rest::Halted(reason)),
                (_, None) if !is_set_up && self.journal.surface.mode == Mode::Agent => {
                    is_set_up = true;
                    self.set_up().await?
                }
                (Next::AskModel, None) => self.ask_model().await?,
                (Next::Recover(call), None) => {
                    self.journal.close_call(&call.id);
                    None
                }
                (Next::Call(call), None) if call.by_runner => self.check(&call).await?,
                (Next::Call(call), None) => self.call(&call).await?.err(),
            };
            if let Some(rest) = rest {
                return Ok(rest);
            }
        }
    }

    /// The model has nothing more to do. None if the run has.
    async fn finish(&mut self) -> Result<Option<Rest>, Failure> {
        let may_owe =
            self.attempt.run.kind == RunKind::Turn && !self.journal.standing.tally.reminded;
        if may_owe && self.journal.owes_plan().await? {
            self.journal.push(Entry::Reminder { text: prompt::REMINDER.to_owned() });
            return Ok(None);
        } else if self.journal.standing.has_unsaved_edits {
            return Err(self.desk.unsaved_error().into());
        } else if self.open_next_check() {
            return Ok(None);
        }
        let summary = self.summary();
        let unresolved = self.desk.unresolved(summary.as_deref().unwrap_or_default()).await?;
        if unresolved.is_empty() {
            Ok(Some(Rest::Done(summary)))
        } else {
            Err(Failure::Unresolved(unresolved))
        }
    }

    fn summary(&self) -> Option<String> {
        self.journal.standing.last_words.as_deref().map(|text| clip(text, limit::SUMMARY))
    }

    async fn ask_model(&mut self) -> Result<Option<Rest>, Failure> {
        self.check_limits()?;
        // Before the first reply there is nothing that another attempt could not add again.
        if self.journal.standing.tally.model_calls > 0 {
            self.journal.flush().await?;
        }
        match self.attempt.run.agent.adapter {
            _ if self.is_nearly_full()? => self.compact().await,
            Adapter::Harness => self.ask_directly().await,
            Adapter::ClaudeCode => self.ask_through_claude().await,
        }
    }

    /// Reserves a model call under whatever caps there are. None if it may be made.
    async fn afford(
        &mut self,
        input_tokens: u64,
        output_tokens: u64,
    ) -> Result<Option<Rest>, Failure> {
        while self.journal.is_capped {
            self.journal.flush().await?;
            match self
                .attempt
                .ask(&Reserve { lease: self.attempt.run.lease, input_tokens, output_tokens })
                .await?
            {
                Reserved::Granted => break,
                Reserved::Parked => return Ok(Some(Rest::Parked)),
                Reserved::Unpriced(why) => return Err(Failure::Unpriced(why)),
                Reserved::Later => {}
            }
            if let Err(reason) =
                self.attempt.halt.unless_raised(tokio::time::sleep(RESERVE_RETRY)).await
            {
                return Ok(Some(Rest::Halted(reason)));
            }
        }
        Ok(None)
    }

    fn check_limits(&self) -> Result<(), Failure> {
        let (made, most) = (
            self.journal.standing.tally.model_calls,
            self.attempt.runner.config.limits.model_calls,
        );
        if made >= most {
            Err(Failure::ModelCallLimit(most))
        } else if made >= REPAIR_CALLS && self.attempt.run.kind == RunKind::Repair {
            Err(Failure::RepairLimit(REPAIR_CALLS))
        } else {
            self.journal.check_size()
        }
    }

    fn model(&self) -> Result<(&'run str, &'run Arc<naqsha_model::Client>), Failure> {
        let (config, agent) = (&self.attempt.runner.config, &self.attempt.run.agent);
        let name =
            agent.model.as_ref().or(config.default_model.as_ref()).ok_or(Failure::NoModel)?;
        Ok((name, config.models.get(name).ok_or_else(|| Failure::UnknownModel(name.clone()))?))
    }

    fn context(&self) -> Result<Context, Failure> {
        let ((name, client), surface) = (self.model()?, self.journal.surface);
        Ok(Context {
            model: format!("{}/{name}", client.provider()),
            system: prompt::system(surface.mode, &self.setting),
            tools: surface.tools().map(Tool::spec).collect(),
        })
    }
}
