//! Carrying out a call. Each goes to the planner's gate first, and then to its tool's executor.

use naqsha_protocol::{
    host::Host,
    internal::attempt::GateDecision,
    limit,
    problem::Problem,
    text::clip,
    tool::{Action, Output, Tool},
    transcript::{Entry, NumberedCall},
};
use naqsha_telemetry::genai;
use tracing::Instrument;

use super::{AgentLoop, Failure, LoopExit};
use crate::{
    git::Unsaved,
    halt::Reason,
    tools::{self, Allowance, Executor},
};

/// What the gate has made of a call.
pub enum Cleared {
    /// With the hosts that it may reach, if it is a command.
    ToRun(Vec<Host>),
    /// The journal has this as its result.
    Answered(Output),
    /// The call is still open, and the run goes no further now.
    Not(LoopExit),
}

impl AgentLoop<'_, '_> {
    /// Gives the call's result, or why the run must stop first.
    pub(super) async fn call(
        &mut self,
        call: &NumberedCall,
    ) -> Result<Result<Output, LoopExit>, Failure> {
        let (name, id) = (clip(&call.call.name, limit::NAME), clip(&call.call.id, limit::NAME));
        let span = genai::execute_tool(&name, &id);
        let work = async {
            Ok(match self.clear(call).await? {
                Cleared::Answered(output) => Ok(output),
                Cleared::Not(exit) => Err(exit),
                Cleared::ToRun(hosts) => {
                    let output = self.carry_out(call, hosts).await?;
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
        Ok(match self.journal.gate(call, self.checkouts.bases()).await? {
            GateDecision::Run { hosts, .. } => Cleared::ToRun(hosts),
            GateDecision::Answer(output) => {
                self.journal.answer(&call.call.id, output.clone());
                Cleared::Answered(output)
            }
            GateDecision::Delegated { summary, commits } => {
                let conflicted = self.checkouts.absorb(&commits).await?.join(", ");
                let output = match conflicted.is_empty() {
                    true => Ok(summary),
                    false => Err(format!(
                        "{summary}\n\nTheir edits conflict with your checkout. Resolve the conflicts in: {conflicted}"
                    )),
                };
                Cleared::Answered(self.save_with(&call.call.id, output).await?)
            }
            GateDecision::Wait => Cleared::Not(LoopExit::Waiting(self.journal.open_calls())),
            GateDecision::Stopping => Cleared::Not(LoopExit::Halted(Reason::Stop)),
            GateDecision::Pausing => Cleared::Not(LoopExit::Halted(Reason::Drain)),
        })
    }

    /// Records a call's result, with the checkpoint that holds its effect if it may have had one.
    pub(super) async fn conclude(
        &mut self,
        call_id: &str,
        output: Output,
    ) -> Result<Output, Failure> {
        let mask = self.checkouts.mask();
        let output = output.map(|text| mask.text(text)).map_err(|text| mask.text(text));
        if !self.journal.state.find(call_id).is_some_and(|open| open.started) {
            self.journal.answer(call_id, output.clone());
            return Ok(output);
        }
        self.save_with(call_id, output).await
    }

    async fn save_with(&mut self, call_id: &str, mut output: Output) -> Result<Output, Failure> {
        let saved = self.checkouts.save().await?;
        self.journal.set_checkpoint(self.checkouts.checkpoint());
        let notes = self.checkouts.mask().text(saved.as_ref().cloned().unwrap_or_default());
        output =
            output.map(|text| with_note(&text, &notes)).map_err(|text| with_note(&text, &notes));
        if let Err(Unsaved(why)) = saved {
            let (Ok(text) | Err(text)) = output;
            let why = self.checkouts.mask().text(why);
            let text = format!("{text}\n\nYour edits cannot be saved until you fix this: {why}");
            self.journal.answer_unsaved(call_id, &text);
            output = Err(text);
        } else {
            self.journal.answer(call_id, output.clone());
        }
        self.journal.flush().await?;
        Ok(output)
    }

    async fn carry_out(
        &mut self,
        numbered: &NumberedCall,
        hosts: Vec<Host>,
    ) -> Result<Output, Failure> {
        let call = &numbered.call;
        let tool = self.toolbox.find(&call.name).ok_or_else(|| Problem::not_found(&call.name))?;
        match tool.executor {
            Executor::Checkouts(tool) => {
                let (action, room) = (tool.action(&call.arguments)?, self.room_for_result());
                let instructions = self.instructions.new_for(&action, self.checkouts, room / 2);
                let allowance = Allowance { room: room.saturating_sub(instructions.len()), hosts };
                let reason = match &action {
                    Action::ResolveConflict(choice) => Some(choice.reason.to_string()),
                    _ => None,
                };
                let output = tools::run(action, self.checkouts, allowance).await;
                if let (Some(reason), Ok(settled)) = (reason, &output) {
                    let text = format!("{settled} The agent's reason: {reason}");
                    self.journal.push(Entry::Notice { text });
                }
                Ok(output.map(|text| text + &instructions).map_err(|text| text + &instructions))
            }
            Executor::AgentLoop(tool) => Ok(self.track(tool.action(&call.arguments)?)),
            Executor::Plans => match Tool::ReadPlan.action(&call.arguments)? {
                Action::ReadPlan(call) => {
                    let report =
                        self.supervisor.read_plan(call.step.map(|key| key.to_string())).await?;
                    Ok(report.map(|text| clip(&text, self.room_for_result())))
                }
                _ => Err(Problem::not_found(&call.name).into()),
            },
            Executor::Memory => self.use_memory(numbered).await,
            Executor::Planner => Ok(Err("This call goes to the planner.".into())),
        }
    }

    /// The transcript's state takes in a `report_blocked` from its result.
    fn track(&mut self, action: Action) -> Output {
        match action {
            Action::TodoWrite(call) if call.todos.len() > limit::TODOS => {
                Err(format!("A todo list may have at most {} items.", limit::TODOS))
            }
            Action::TodoWrite(call) => {
                self.journal.set_todos(call.todos);
                Ok("The todo list is updated.".into())
            }
            _ => Ok("That is noted, and your run ends here.".into()),
        }
    }
}

/// The note must outlast the cut of a long result.
fn with_note(text: &str, note: &str) -> String {
    clip(text, limit::TOOL_OUTPUT.saturating_sub(note.len())) + note
}
