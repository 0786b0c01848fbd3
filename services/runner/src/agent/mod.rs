//! The agent loop. What it does next follows from the transcript alone, so a run that resumes on
//! another runner takes the same path as one that never stopped.
//!
//! - [`task`]: what it is given
//! - [`state`], [`journal`]: where the transcript stands, and how it is stored
//! - [`direct`], [`claude`], [`tokens`]: the two ways in which it asks a model
//! - [`asking`], [`repeats`]: what it does when the model is away, or gets nowhere
//! - [`prompt`], [`memory`], [`attachments`], [`compaction`]: what the model is told, and how that is kept within its window
//! - [`calls`], [`setup`], [`checks`]: carrying out the model's calls, and the runner's own
//! - [`ending`], [`guarded`]: what must hold before it may end

mod asking;
mod attachments;
mod calls;
mod checks;
mod claude;
mod compaction;
mod direct;
mod ending;
mod failure;
mod guarded;
mod journal;
mod memory;
mod prompt;
mod repeats;
mod setup;
mod state;
mod task;
#[cfg(test)]
mod tests;
mod tokens;

use naqsha_protocol::{
    api::catalog::Adapter,
    internal::memory::Briefed,
    limit,
    mode::Mode,
    text::clip,
    transcript::{Context, DELIVER, Entry, NumberedCall},
};

use self::state::Next;
pub use self::{
    asking::Models,
    failure::Failure,
    journal::Journal,
    task::{Answer, Supervisor, Task},
};
use crate::{
    checkouts::{Checkouts, Readiness},
    config::Config,
    halt::{Halt, Reason},
    tools::{Descriptor, Toolbox, instructions},
};

/// A run fails when one more reply than this is cut off in a row.
const MAX_CUT_OFF: u32 = 2;
const CUT_OFF: &str = "Your reply was cut off at its limit of tokens, so none of its calls was run. Go on from \
    there. Think more briefly, and write a large file in several smaller calls.";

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
    models: Models<'run>,
    /// None while memory is away, which only a run that reads can bear.
    memory: Option<Briefed>,
    /// The part of the system prompt that says where the agent works. It is written when the checkouts open.
    setting: String,
    instructions: instructions::Shown,
    fetched: attachments::Fetched,
}

/// Works on the journal's task until it ends or has to wait.
pub async fn run<'run>(
    config: &'run Config,
    halt: &'run Halt,
    checkouts: &mut Checkouts<'run>,
    journal: &mut Journal<'run>,
) -> Result<LoopExit, Failure> {
    let (task, supervisor) = (journal.task, journal.supervisor);
    let toolbox = match task.has_model && task.tool_set.has_mcp_servers {
        true => Toolbox::new(&supervisor.find_outside_tools().await?),
        false => Toolbox::new(&[]),
    };

    let mut agent = AgentLoop {
        config,
        task,
        supervisor,
        halt,
        checkouts,
        journal,
        toolbox,
        models: Models::default(),
        memory: None,
        setting: String::new(),
        instructions: instructions::Shown::default(),
        fetched: attachments::Fetched::default(),
    };
    if task.has_model {
        agent.models = Models::of(config, task.agent.model.as_ref(), task.agent.adapter)?;
        agent.read_memory().await?;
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
                (Next::Finish | Next::Blocked(_), None) if self.hears_steers().await? => None,
                (Next::Blocked(reason), _) => return Err(Failure::Blocked(reason)),
                (Next::Refused(words), _) => return Err(Failure::Refused(words)),
                (Next::CutOff, _) if self.journal.state.cut_off_replies > MAX_CUT_OFF => {
                    return Err(Failure::CutOff);
                }
                (Next::CutOff, _) => {
                    self.journal.push(Entry::Nudge { text: CUT_OFF.to_owned() });
                    None
                }
                (Next::Finish, _) => self.finish().await?,
                (_, Some(reason)) => Some(LoopExit::Halted(reason)),
                (_, None) if self.lacks_policies() => self.read_memory().await.map(|()| None)?,
                (_, None) if self.checkouts.readiness() < needed => {
                    self.open_checkouts(needed).await?
                }
                (Next::AskModel, None) => self.ask_model().await?,
                (Next::Recover(call), None) => {
                    self.journal.close_call(&call.id);
                    None
                }
                (Next::Call(call), None) if call.by_runner && call.call.name == DELIVER => {
                    self.ask_to_deliver(&call).await?
                }
                (Next::Call(call), None) if call.by_runner => self.check(&call).await?,
                (Next::Call(call), None) => self.call(&call).await?.err(),
            };
            if let Some(exit) = exit {
                return Ok(exit);
            }
        }
    }

    /// For an agent that wants to end. A person's message sends it back to work.
    async fn hears_steers(&mut self) -> Result<bool, Failure> {
        if !self.journal.has_unheard_steers().await? {
            return Ok(false);
        }
        self.journal.close_calls();
        Ok(self.journal.hear_steers().await?)
    }

    fn summary(&self) -> Option<String> {
        self.journal.state.last_words.as_deref().map(|text| clip(text, limit::SUMMARY))
    }

    async fn ask_model(&mut self) -> Result<Option<LoopExit>, Failure> {
        self.check_limits()?;
        if self.must_warn_of_repeats() {
            self.journal.push(Entry::Note { text: repeats::WARNING.to_owned() });
        }
        // Nothing needs storing before the first reply, because another attempt would add the same
        // entries.
        if self.journal.state.tally.model_calls > 0 {
            self.journal.flush().await?;
        }
        self.choose_model().await?;
        if self.is_nearly_full()? {
            return self.compact().await;
        }
        self.give_facts().await?;
        self.give_attachments().await?;
        self.journal.hear_steers().await?;
        match self.task.agent.adapter {
            Adapter::Harness => self.ask_directly().await,
            Adapter::ClaudeCode => self.ask_through_claude().await,
        }
    }

    fn must_warn_of_repeats(&self) -> bool {
        let mut since_result = self
            .journal
            .entries()
            .iter()
            .rev()
            .take_while(|entry| !matches!(entry, Entry::CallResult(_)));
        self.journal.state.repeats.count() >= repeats::TOLD_AT
            && !since_result.any(|entry| matches!(entry, Entry::Note { .. } | Entry::Reply(_)))
    }

    fn check_limits(&self) -> Result<(), Failure> {
        let (made, most) = (self.journal.state.tally.model_calls, self.config.limits.model_calls);
        if made >= most {
            Err(Failure::ModelCallLimit(most))
        } else if let Some(most) = self.task.repair_calls.filter(|most| made >= *most) {
            Err(Failure::RepairLimit(most))
        } else if self.journal.state.repeats.count() >= repeats::STOPPED_AT {
            Err(Failure::Repeating(repeats::STOPPED_AT))
        } else {
            self.journal.check_size()
        }
    }

    fn context(&self) -> Result<Context, Failure> {
        let tool_set = self.journal.tool_set;
        Ok(Context {
            model: self.models.client()?.label(),
            system: prompt::system(tool_set.mode, &self.setting, self.memory_section()),
            tools: self.offered().into_iter().map(|tool| tool.spec).collect(),
        })
    }

    fn offered(&self) -> Vec<Descriptor> {
        self.toolbox.offered(self.journal.tool_set, self.journal.entries())
    }
}
