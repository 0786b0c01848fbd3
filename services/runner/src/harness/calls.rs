//! Carrying out a call. Each goes to the planner's gate first, and what happens around it follows
//! from its tool's declared effect.

use naqsha_protocol::{
    attempt::Passage,
    limit,
    memory::UseMemory,
    problem::Problem,
    text::clip,
    tool::{Action, Output, Tool},
    transcript::NumberedCall,
};
use naqsha_telemetry::genai;
use tracing::Instrument;

use super::Harness;
use crate::{attempt::Rest, code::Unsaved, failure::Failure, halt::Reason, tools};

pub const UNSAVED: &str = "Your edits cannot be saved until you fix this: ";

/// What the gate has made of a call.
pub enum Cleared {
    ToRun,
    /// The journal has this as its result.
    Answered(Output),
    /// The call is still open, and the run goes no further now.
    Not(Rest),
}

impl Harness<'_, '_> {
    /// Gives the call's result, or why the run must rest first.
    pub(super) async fn call(
        &mut self,
        call: &NumberedCall,
    ) -> Result<Result<Output, Rest>, Failure> {
        let (name, id) = (clip(&call.call.name, limit::NAME), clip(&call.call.id, limit::NAME));
        let span = genai::execute_tool(&name, &id);
        let work = async {
            Ok(match self.clear(call).await? {
                Cleared::Answered(output) => Ok(output),
                Cleared::Not(rest) => Err(rest),
                Cleared::ToRun => {
                    let output = self.carry_out(call).await?;
                    Ok(self.conclude(&call.call.id, output).await?)
                }
            })
        };
        let result = work.instrument(span.clone()).await;
        if let Err(_) | Ok(Ok(Err(_))) = result {
            genai::record_error(&span, "tool_error");
        }
        result
    }

    pub(super) async fn clear(&mut self, call: &NumberedCall) -> Result<Cleared, Failure> {
        Ok(match self.journal.gate(call, self.desk.bases()).await? {
            Passage::Run => Cleared::ToRun,
            Passage::Answer(output) => {
                self.journal.answer(&call.call.id, output.clone());
                Cleared::Answered(output)
            }
            Passage::Delegated { summary, commits } => {
                let conflicted = self.desk.absorb(&commits).await?.join(", ");
                let output = match conflicted.is_empty() {
                    true => Ok(summary),
                    false => Err(format!(
                        "{summary}\n\nTheir edits conflict with your checkout. Resolve the conflicts in: {conflicted}"
                    )),
                };
                Cleared::Answered(self.save_with(&call.call.id, output).await?)
            }
            Passage::Wait => Cleared::Not(Rest::Waiting(self.journal.open_calls())),
            Passage::Stopping => Cleared::Not(Rest::Halted(Reason::Stop)),
            Passage::Pausing => Cleared::Not(Rest::Halted(Reason::Drain)),
        })
    }

    /// Records a call's result, with the checkpoint that holds its effect if it may have had one.
    pub(super) async fn conclude(
        &mut self,
        call_id: &str,
        output: Output,
    ) -> Result<Output, Failure> {
        if !self.journal.standing.find(call_id).is_some_and(|open| open.started) {
            self.journal.answer(call_id, output.clone());
            return Ok(output);
        }
        self.save_with(call_id, output).await
    }

    async fn save_with(&mut self, call_id: &str, mut output: Output) -> Result<Output, Failure> {
        if let Err(Unsaved(why)) = self.desk.save().await? {
            let (Ok(text) | Err(text)) = output;
            output = Err(format!("{text}\n\n{UNSAVED}{why}"));
        }
        self.journal.set_checkpoint(self.desk.checkpoint());
        self.journal.answer(call_id, output.clone());
        self.journal.flush().await?;
        Ok(output)
    }

    async fn carry_out(&mut self, numbered: &NumberedCall) -> Result<Output, Problem> {
        let call = &numbered.call;
        let tool = Tool::named(&call.name).ok_or_else(|| Problem::not_found(&call.name))?;
        match tool.action(&call.arguments)? {
            Action::Memory(_) => {
                self.attempt
                    .ask(&UseMemory { lease: self.attempt.run.lease, call: numbered.clone() })
                    .await
            }
            action => Ok(tools::run(action, self.attempt, self.desk, self.journal).await),
        }
    }
}
