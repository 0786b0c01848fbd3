//! Carrying out a call. Each goes to the planner's gate first, and then to its tool's executor.

use std::time::Duration;

use naqsha_protocol::{
    host::Host,
    internal::{attempt::GateDecision, mcp_tools::OutsideResult},
    limit,
    problem::{Code, Problem},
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
    tools::{self, Allowance, Done, Executor},
};

const CUT_OFF: &str = "Outcome unknown: this call was cut off before its answer came. If it changes anything, \
    find out whether it has taken effect before you repeat it.";
/// The images that are shown of one outside result.
const MAX_OUTSIDE_IMAGES: usize = 5;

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
                    let Done { output, images } = self.carry_out(call, hosts).await?;
                    let output = self.conclude(&call.call.id, output).await?;
                    images.into_iter().for_each(|image| self.journal.push(Entry::Image(image)));
                    Ok(output)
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
    ) -> Result<Done, Failure> {
        let call = &numbered.call;
        // An admin may have marked an outside tool since this attempt began.
        let Some(tool) = self.toolbox.find(&call.name) else {
            return Ok(
                Output::Err("This run does not have that tool. Nothing was done.".into()).into()
            );
        };
        match tool.executor {
            Executor::Checkouts(tool) => {
                let (action, room) = (tool.action(&call.arguments)?, self.room_for_result());
                let instructions = self.instructions.new_for(&action, self.checkouts, room / 2);
                let allowance = Allowance { room: room.saturating_sub(instructions.len()), hosts };
                let reason = match &action {
                    Action::ResolveConflict(choice) => Some(choice.reason.to_string()),
                    _ => None,
                };
                let Done { output, images } = tools::run(action, self.checkouts, allowance).await;
                if let (Some(reason), Ok(settled)) = (reason, &output) {
                    let text = format!("{settled} The agent's reason: {reason}");
                    self.journal.push(Entry::Notice { text });
                }
                let output =
                    output.map(|text| text + &instructions).map_err(|text| text + &instructions);
                Ok(Done { output, images })
            }
            Executor::AgentLoop(tool) => Ok(self.track(tool.action(&call.arguments)?).into()),
            Executor::Attachments(tool) => {
                self.use_attachments(tool.action(&call.arguments)?).await
            }
            Executor::Finder => match Tool::FindTools.action(&call.arguments)? {
                Action::FindTools(call) => {
                    let (names, text) = self.toolbox.search(self.journal.tool_set, &call.query);
                    self.journal.push(Entry::ToolsFound { names });
                    Ok(Output::Ok(text).into())
                }
                _ => Err(Problem::not_found(&call.name).into()),
            },
            Executor::Outside(time_limit) => self.call_outside(numbered, time_limit).await,
            Executor::Plans => match Tool::ReadPlan.action(&call.arguments)? {
                Action::ReadPlan(call) => {
                    let report =
                        self.supervisor.read_plan(call.step.map(|key| key.to_string())).await?;
                    Ok(report.map(|text| clip(&text, self.room_for_result())).into())
                }
                _ => Err(Problem::not_found(&call.name).into()),
            },
            Executor::Memory => self.use_memory(numbered).await.map(Done::from),
            Executor::Planner => Ok(Output::Err("This call goes to the planner.".into()).into()),
        }
    }

    /// A runner that is shutting down waits for the answer, since the call is not made again.
    async fn call_outside(
        &self,
        call: &NumberedCall,
        time_limit: Duration,
    ) -> Result<Done, Failure> {
        let asked = self.supervisor.call_outside(call.clone(), self.room_for_result(), time_limit);
        let is_stopped = async {
            if self.halt.raised().await == Reason::Drain {
                std::future::pending().await
            }
        };
        let OutsideResult { mut output, images: given } = tokio::select! {
            result = asked => match result {
                Err(problem) if problem.code == Code::Unavailable => OutsideResult::error(CUT_OFF.into()),
                result => result?,
            },
            () = is_stopped => OutsideResult::error(CUT_OFF.into()),
        };
        let (Ok(text) | Err(text)) = &mut output;
        if given.len() > MAX_OUTSIDE_IMAGES {
            *text +=
                &format!("\n[Only {MAX_OUTSIDE_IMAGES} of its {} images are shown.]", given.len());
        }
        let mut images = Vec::new();
        for (number, data) in (1..).zip(given).take(MAX_OUTSIDE_IMAGES) {
            let name = format!("{} {number}", call.call.name);
            match tools::aside(move || tools::images::prepare_base64(&name, &data)).await {
                Ok((image, _)) => images.push(image),
                Err(why) => *text += &format!("\n{why}"),
            }
        }
        Ok(Done { output, images })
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
