//! The commands that the runner itself runs: a repository's setup before the work, and checks after
//! it. What they do to the files is no part of the run's edits.

use naqsha_protocol::{
    api::runs::RunKind,
    attempt::Passage,
    limit,
    text::clip,
    tool::{Bash, Output},
    transcript::{CHECK, Call, Entry, NumberedCall, SETUP},
};
use serde_json::json;

use super::{Harness, calls::Cleared};
use crate::{attempt::Rest, code::Error, failure::Failure, halt::Reason, tools::shell};

/// A check that fails goes back to the agent, until it has failed this often.
const TRIES: u32 = 3;

impl Harness<'_, '_> {
    /// An agent that may have broken a setup itself, or that has a person with it, is told and goes on.
    pub(super) async fn set_up(&mut self) -> Result<Option<Rest>, Failure> {
        let run = self.attempt.run;
        // An approval of a setup holds only until the agent may have changed what it runs.
        let calls =
            if run.checkpoint.is_empty() { 0 } else { self.journal.standing.tally.tool_calls };
        for (number, source) in (1 + calls * limit::SPACE_REPOS as i32..).zip(&run.sources) {
            let (name, Some(command)) = (&source.repo.name, &source.repo.setup) else { continue };
            let arguments = json!({"command": command, "repo": name, "network": true}).to_string();
            let call = Call { id: SETUP.to_owned(), name: SETUP.to_owned(), arguments };
            let call = NumberedCall { number: -number, call, by_runner: true };
            let output = match self.journal.gate(&call, self.desk.bases()).await? {
                Passage::Wait => return Ok(Some(Rest::Waiting(vec![call]))),
                Passage::Stopping => return Ok(Some(Rest::Halted(Reason::Stop))),
                Passage::Pausing => return Ok(Some(Rest::Halted(Reason::Drain))),
                Passage::Answer(Err(why)) => Err(why),
                Passage::Run | Passage::Answer(Ok(_)) | Passage::Delegated { .. } => {
                    self.run_command(&call.call).await?
                }
            };
            if let Some(reason) = self.attempt.halt.reason() {
                return Ok(Some(Rest::Halted(reason)));
            }
            let Err(output) = output else { continue };
            let text = format!(
                "The setup of `{name}`, `{command}`, failed:\n{}",
                clip(&output, limit::NOTE / 2)
            );
            if matches!(run.kind, RunKind::Step | RunKind::Merge)
                && !run.checkpoint.contains_key(&source.repo.id)
            {
                return Err(Failure::Setup(text));
            }
            self.setting += &format!("\n\n# Setup\n\n{text}");
            self.journal.push(Entry::Notice { text });
        }
        Ok(None)
    }

    /// Opens the next check that has not passed since the agent last acted. Says whether there is one.
    pub(super) fn open_next_check(&mut self) -> bool {
        let standing = &self.journal.standing;
        let Some(check) = self.attempt.run.checks.get(standing.passed_checks) else { return false };
        let (id, arguments) =
            (format!("{CHECK}_{}", standing.tally.tool_calls), json!(check).to_string());
        self.journal.push(Entry::Check(Call { id, name: CHECK.to_owned(), arguments }));
        true
    }

    pub(super) async fn check(&mut self, call: &NumberedCall) -> Result<Option<Rest>, Failure> {
        let command = || {
            serde_json::from_str(&call.call.arguments)
                .map_or_else(|_| String::new(), |it: Bash| it.command)
        };
        let failure = |output: &str| {
            format!("`{}`\n{}", clip(&command(), 1024), clip(output, limit::NOTE / 2))
        };
        let output = match self.clear(call).await? {
            Cleared::ToRun => self.run_command(&call.call).await?,
            Cleared::Not(rest) => return Ok(Some(rest)),
            // No edit of the agent's could get it past the gate.
            Cleared::Answered(Ok(why) | Err(why)) => return Err(Failure::Check(failure(&why))),
        };
        if let Some(reason) = self.attempt.halt.reason() {
            return Ok(Some(Rest::Halted(reason)));
        }
        self.journal.answer(&call.call.id, output.clone());
        match output {
            Err(output) if self.attempt.run.kind == RunKind::Merge => {
                let commits = Vec::from_iter(self.desk.share().await?.into_values()).join(", ");
                Err(Failure::Check(format!(
                    "{}\nThe merged work is kept, as {commits}.",
                    failure(&output)
                )))
            }
            Err(output) if self.journal.standing.tally.failed_checks >= TRIES => {
                Err(Failure::Check(failure(&output)))
            }
            Ok(_) | Err(_) => Ok(None),
        }
    }

    async fn run_command(&mut self, call: &Call) -> Result<Output, Error> {
        let is_setup = call.name == SETUP;
        let call: Bash = serde_json::from_str(&call.arguments).map_err(std::io::Error::from)?;
        let folder = self.desk.folder(&call.repo).ok();
        let place = self.desk.place(folder.as_deref(), true)?;
        let output =
            shell::run(&call.command, call.network == Some(true), &place, self.attempt).await;
        if is_setup {
            self.desk.disregard_changes().await?
        } else {
            self.desk.undo_changes().await?
        }
        Ok(output)
    }
}
