//! The agent loop. What it does next follows from the transcript alone, so a run that resumes on
//! another runner takes the same path as one that never stopped.
//!
//! - [`task`]: what it is given
//! - [`state`], [`journal`]: where the transcript stands, and how it is stored
//! - [`direct`], [`claude`], [`tokens`]: the two ways in which it asks a model
//! - [`prompt`], [`compaction`]: what the model is told, and how that is kept within its window
//! - [`calls`], [`setup`], [`checks`]: carrying out the model's calls, and the runner's own
//! - [`ending`]: what must hold before it may end

mod calls;
mod checks;
mod claude;
mod compaction;
mod direct;
mod ending;
mod failure;
mod journal;
mod prompt;
mod setup;
mod state;
mod task;
#[cfg(test)]
mod tests;
mod tokens;

use std::{sync::Arc, time::Duration};

use naqsha_protocol::{
    api::catalog::Adapter,
    internal::attempt::Reserved,
    limit,
    mode::Mode,
    text::clip,
    transcript::{Context, NumberedCall},
};

use self::state::Next;
pub use self::{
    failure::Failure,
    journal::Journal,
    task::{Answer, Supervisor, Task},
};
use crate::{
    checkouts::{Checkouts, Readiness},
    config::Config,
    halt::{Halt, Reason},
    tools::{Toolbox, instructions},
};

/// The pause before a call that does not fit under a cap yet is offered again.
const RESERVE_RETRY: Duration = Duration::from_millis(250);

/// Why the work on a run is over.
pub enum LoopExit {
    /// It is done, and this is the agent's last message.
    Done(Option<String>),
    Halted(Reason),
    /// The first of these calls needs a person or a delegate.
    Waiting(Vec<NumberedCall>),
    /// The planner has already taken it back, to wait for a higher cap.
    Parked,
}

struct AgentLoop<'a, 'run> {
    config: &'run Config,
    task: &'run Task<'run>,
    supervisor: &'run dyn Supervisor,
    halt: &'run Halt,
    checkouts: &'a mut Checkouts<'run>,
    journal: &'a mut Journal<'run>,
    toolbox: Toolbox,
    memory: String,
    /// The part of the system prompt that says where the agent works. It is written when the checkouts open.
    setting: String,
    instructions: instructions::Shown,
}

/// Works on the journal's task until it ends or has to wait.
pub async fn run<'run>(
    config: &'run Config,
    halt: &'run Halt,
    checkouts: &mut Checkouts<'run>,
    journal: &mut Journal<'run>,
) -> Result<LoopExit, Failure> {
    let (task, supervisor, toolbox) = (journal.task, journal.supervisor, Toolbox::built_in());
    let (memory, setting, instructions) = Default::default();
    let mut agent = AgentLoop {
        config,
        task,
        supervisor,
        halt,
        checkouts,
        journal,
        toolbox,
        memory,
        setting,
        instructions,
    };
    if task.has_model {
        agent.model()?;
        agent.memory = match task.memory {
            Some(memory) => memory.to_owned(),
            None => supervisor.read_memory().await?,
        };
    }
    agent.play().await
}

impl<'run> AgentLoop<'_, 'run> {
    async fn play(&mut self) -> Result<LoopExit, Failure> {
        loop {
            let next = match self.journal.state.next() {
                Next::AskModel if !self.task.has_model => Next::Finish,
                next => next,
            };
            // Nothing runs in a mode that only reads, and the mode can change at any call.
            let needed = match self.journal.tool_set.mode {
                Mode::Agent => Readiness::ForWork,
                Mode::Plan | Mode::Review => Readiness::ForReading,
            };
            let exit = match (next, self.halt.reason()) {
                (Next::Submitted, _) => Some(LoopExit::Done(self.summary())),
                (Next::Blocked(reason), _) => return Err(Failure::Blocked(reason)),
                (Next::Fail, _) => return Err(Failure::CutOff),
                (Next::Finish, _) => self.finish().await?,
                (_, Some(reason)) => Some(LoopExit::Halted(reason)),
                (_, None) if self.checkouts.readiness() < needed => {
                    self.open_checkouts(needed).await?
                }
                (Next::AskModel, None) => self.ask_model().await?,
                (Next::Recover(call), None) => {
                    self.journal.close_call(&call.id);
                    None
                }
                (Next::Call(call), None) if call.by_runner => self.check(&call).await?,
                (Next::Call(call), None) => self.call(&call).await?.err(),
            };
            if let Some(exit) = exit {
                return Ok(exit);
            }
        }
    }

    fn summary(&self) -> Option<String> {
        self.journal.state.last_words.as_deref().map(|text| clip(text, limit::SUMMARY))
    }

    async fn ask_model(&mut self) -> Result<Option<LoopExit>, Failure> {
        self.check_limits()?;
        // Nothing needs storing before the first reply, because another attempt would add the same
        // entries.
        if self.journal.state.tally.model_calls > 0 {
            self.journal.flush().await?;
        }
        match self.task.agent.adapter {
            _ if self.is_nearly_full()? => self.compact().await,
            Adapter::Harness => self.ask_directly().await,
            Adapter::ClaudeCode => self.ask_through_claude().await,
        }
    }

    /// Reserves the cost of a model call under any spending caps, and waits if need be. Returns
    /// None if the call may be made.
    async fn afford(
        &mut self,
        input_tokens: u64,
        output_tokens: u64,
    ) -> Result<Option<LoopExit>, Failure> {
        while self.journal.is_capped {
            self.journal.flush().await?;
            match self.supervisor.reserve(input_tokens, output_tokens).await? {
                Reserved::Granted => break,
                Reserved::Parked => return Ok(Some(LoopExit::Parked)),
                Reserved::Unpriced(why) => return Err(Failure::Unpriced(why)),
                Reserved::Later => {}
            }
            if let Err(reason) = self.halt.unless_raised(tokio::time::sleep(RESERVE_RETRY)).await {
                return Ok(Some(LoopExit::Halted(reason)));
            }
        }
        Ok(None)
    }

    fn check_limits(&self) -> Result<(), Failure> {
        let (made, most) = (self.journal.state.tally.model_calls, self.config.limits.model_calls);
        if made >= most {
            Err(Failure::ModelCallLimit(most))
        } else if let Some(most) = self.task.repair_calls.filter(|most| made >= *most) {
            Err(Failure::RepairLimit(most))
        } else {
            self.journal.check_size()
        }
    }

    fn model(&self) -> Result<(&'run str, &'run Arc<naqsha_model::Client>), Failure> {
        let (config, agent) = (self.config, self.task.agent);
        let name =
            agent.model.as_ref().or(config.default_model.as_ref()).ok_or(Failure::NoModel)?;
        Ok((name, config.models.get(name).ok_or_else(|| Failure::UnknownModel(name.clone()))?))
    }

    fn context(&self) -> Result<Context, Failure> {
        let ((name, client), tool_set) = (self.model()?, self.journal.tool_set);
        Ok(Context {
            model: format!("{}/{name}", client.provider()),
            system: prompt::system(tool_set.mode, &self.setting, &self.memory),
            tools: self.toolbox.offered(tool_set).map(|tool| tool.spec.clone()).collect(),
        })
    }
}
