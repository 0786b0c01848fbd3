//! The agent loop. What it does next follows from the transcript alone, so a run that resumes on
//! another runner takes the same path as one that never stopped.

mod journal;
mod prompt;
mod standing;
mod tokens;

use std::sync::Arc;

use naqsha_protocol::{
    api::runs::{RunKind, Usage},
    attempt::{Propose, Proposed, Recorded},
    limit,
    memory::{ReadMemory, UseMemory},
    mode::Mode,
    text::clip,
    tool::{Action, Effect, Tool},
    transcript::{Block, Call, Context, Entry, Reply, ReplyEnd},
};
use tracing::Instrument;

pub use self::journal::Journal;
use self::{standing::Next, tokens::Tokens};
use crate::{
    attempt::{Attempt, Rest},
    code::{Desk, Unsaved},
    failure::Failure,
    halt::Reason,
    tools::{self, Output},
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
                (Next::AskModel, None) => self.ask_model().await?,
                (Next::Recover, None) => self.journal.close_call(),
                (Next::Call(call), None) => {
                    let tool = clip(&call.name, limit::NAME);
                    let span =
                        tracing::info_span!("tool", otel.name = format!("execute_tool {tool}"));
                    self.call(call).instrument(span).await?;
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
        if self.attempt.run.kind != RunKind::Turn || self.journal.standing.reminded {
            return Ok(false);
        }
        self.journal.flush().await?;
        Ok(self.journal.mode == Mode::Plan)
    }

    async fn ask_model(&mut self) -> Result<(), Failure> {
        let calls = self.attempt.runner.config.limits.model_calls;
        if self.journal.standing.replies >= calls {
            return Err(Failure::TurnLimit(calls));
        }
        self.journal.check_size()?;
        // Before the first reply there is nothing that another attempt could not add again.
        if self.journal.standing.replies > 0 {
            self.journal.flush().await?;
        }
        let ((name, client), mode) = (self.model, self.journal.mode);
        let context = Context {
            model: format!("{}/{name}", client.provider()),
            system: prompt::system(mode, &self.setting),
            tools: Tool::surface(mode).map(Tool::spec).collect(),
        };
        if self.journal.context() != Some(&context) {
            self.journal.push(Entry::Context(context.clone()));
        }

        let tokens = Tokens::default();
        let show = |progress: naqsha_model::Progress| tokens.take(progress);
        let reply = client.reply(name, &context, self.journal.entries(), &show);
        let reply = tokens.relay(self.attempt, self.attempt.halt.unless_raised(reply)).await;
        let reply = match reply {
            Ok(reply) => reply?,
            // The next attempt asks again.
            Err(Reason::Drain) => return Ok(()),
            Err(Reason::Stop | Reason::TimeLimit) => Reply {
                blocks: vec![Block::Text { text: tokens.into_text() }],
                end: ReplyEnd::Interrupted,
                usage: Usage::default(),
            },
        };
        let has_calls = reply.calls().next().is_some();
        self.journal.push(Entry::Reply(reply));
        if has_calls {
            self.journal.flush().await?;
        }
        Ok(())
    }

    /// The one gate: every call of a model passes here, and what happens around it follows from
    /// its tool's declared effect.
    async fn call(&mut self, call: Call) -> Result<(), Failure> {
        // A run whose plan was accepted only has to hear so, even if an approval has changed the mode.
        let mode = if self.attempt.run.has_proposed { Mode::Plan } else { self.journal.mode };
        let output = match tools::gate(mode, &call) {
            Err(refusal) => Err(refusal),
            Ok(tool) if tool.effect() == Effect::Propose => match self.propose(call).await? {
                Some(output) => output,
                None => return Ok(()),
            },
            Ok(tool) => match tool.action(&call.arguments) {
                Err(problem) => {
                    Err(format!("The call was not run. Its arguments are wrong: {problem}"))
                }
                Ok(Action::Memory(_)) => {
                    let (lease, position) = (self.attempt.run.lease, self.journal.entries().len());
                    self.attempt.ask(&UseMemory { lease, position, call }).await?
                }
                Ok(action) if tool.effect() == Effect::Mutate => return self.mutate(action).await,
                Ok(action) => tools::run(action, self.attempt, self.desk, self.journal).await,
            },
        };
        self.journal.answer(output);
        Ok(())
    }

    /// Records the call before it starts, and its result with the checkpoint that holds its effect.
    async fn mutate(&mut self, action: Action) -> Result<(), Failure> {
        // After a refusal the call is still open, and the loop meets it again with what it now knows.
        match self.journal.start_call().await? {
            Recorded::Stored { .. } => {}
            Recorded::WrongMode { .. } => return Ok(()),
            Recorded::Stopping => {
                self.attempt.halt.raise(Reason::Stop);
                return Ok(());
            }
        }
        let mut output = tools::run(action, self.attempt, self.desk, self.journal).await;
        if let Err(Unsaved(why)) = self.desk.save().await? {
            let (Ok(text) | Err(text)) = output;
            output = Err(format!("{text}\n\nYour edits cannot be saved until you fix this: {why}"));
        }
        self.journal.set_checkpoint(self.desk.checkpoint());
        self.journal.answer(output);
        Ok(self.journal.flush().await?)
    }

    /// None if the call is still open, as after a refusal in [`Self::mutate`].
    async fn propose(&mut self, call: Call) -> Result<Option<Output>, Failure> {
        let (lease, pins) = (self.attempt.run.lease, self.desk.bases());
        Ok(match self.attempt.ask(&Propose { lease, arguments: call.arguments, pins }).await? {
            Proposed::Accepted { revision, .. } => Some(Ok(format!(
                "Revision {revision} of the plan is now waiting for a person's approval."
            ))),
            Proposed::Invalid { violations } => Some(Err(prompt::violations(&violations))),
            Proposed::WrongMode { mode } => {
                self.journal.mode = mode;
                None
            }
            Proposed::Stopping => {
                self.attempt.halt.raise(Reason::Stop);
                None
            }
        })
    }
}
