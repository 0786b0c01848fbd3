//! The agent loop. What it does next follows from the transcript alone, so a run that resumes on
//! another runner takes the same path as one that never stopped.

mod calls;
mod claude;
mod direct;
mod journal;
mod prompt;
mod standing;
mod tokens;

use std::sync::Arc;

use naqsha_protocol::{
    api::{catalog::Adapter, runs::RunKind},
    limit,
    memory::ReadMemory,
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

struct Harness<'a, 'run> {
    attempt: &'a Attempt<'run>,
    desk: &'a mut Desk<'run>,
    journal: &'a mut Journal<'run>,
    model: (&'a str, &'a Arc<naqsha_model::Client>),
    /// The part of the system prompt that the mode does not change.
    setting: String,
}

/// Plays the run until it comes to rest.
pub async fn run<'run>(
    attempt: &Attempt<'run>,
    desk: &mut Desk<'run>,
    journal: &mut Journal<'run>,
) -> Result<Rest, Failure> {
    let config = &attempt.runner.config;
    let name = attempt.run.agent.model.as_ref().or(config.default_model.as_ref());
    let name = name.ok_or(Failure::NoModel)?;
    let client = config.models.get(name).ok_or_else(|| Failure::UnknownModel(name.clone()))?;
    let memory = attempt.ask(&ReadMemory { lease: attempt.run.lease }).await?;
    let setting = format!("{}\n\n{memory}", prompt::setting(&attempt.run.agent, desk).await);
    Harness { attempt, desk, journal, model: (name, client), setting }.play().await
}

impl Harness<'_, '_> {
    async fn play(&mut self) -> Result<Rest, Failure> {
        loop {
            match (self.journal.standing.next(), self.attempt.halt.reason()) {
                (Next::Submitted, _) => return Ok(self.done()),
                (Next::Fail, _) => return Err(Failure::CutOff),
                (Next::Finish, _) => {
                    if !self.owes_plan().await? {
                        return Ok(self.done());
                    }
                    self.journal.push(Entry::Reminder { text: prompt::REMINDER.to_owned() });
                }
                (_, Some(reason)) => return Ok(Rest::Halted(reason)),
                (Next::AskModel, None) => {
                    if let Some(rest) = self.ask_model().await? {
                        return Ok(rest);
                    }
                }
                (Next::Recover(call), None) => self.journal.close_call(&call.id),
                (Next::Call(call), None) => {
                    if let Err(rest) = self.call(&call).await? {
                        return Ok(rest);
                    }
                }
            }
        }
    }

    fn done(&self) -> Rest {
        Rest::Done(
            self.journal.standing.last_words.as_deref().map(|text| clip(text, limit::SUMMARY)),
        )
    }

    async fn owes_plan(&mut self) -> Result<bool, Failure> {
        let may_owe = self.attempt.run.kind == RunKind::Turn && !self.journal.standing.reminded;
        Ok(may_owe && self.journal.owes_plan().await?)
    }

    async fn ask_model(&mut self) -> Result<Option<Rest>, Failure> {
        self.check_limits()?;
        // Before the first reply there is nothing that another attempt could not add again.
        if self.journal.standing.model_calls > 0 {
            self.journal.flush().await?;
        }
        match self.attempt.run.agent.adapter {
            Adapter::Harness => self.ask_directly().await.map(|()| None),
            Adapter::ClaudeCode => self.ask_through_claude().await,
        }
    }

    fn check_limits(&self) -> Result<(), Failure> {
        let calls = self.attempt.runner.config.limits.model_calls;
        if self.journal.standing.model_calls >= calls {
            return Err(Failure::TurnLimit(calls));
        }
        self.journal.check_size()
    }

    fn context(&self) -> Context {
        let ((name, client), surface) = (self.model, self.journal.surface);
        Context {
            model: format!("{}/{name}", client.provider()),
            system: prompt::system(surface.mode, &self.setting),
            tools: surface.tools().map(Tool::spec).collect(),
        }
    }
}
