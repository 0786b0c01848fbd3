//! The checks that the runner itself runs after the work. What they do to the files is undone.

use naqsha_protocol::{
    limit,
    text::{clip, to_json},
    tool::Bash,
    transcript::{CHECK, Call, Entry, NumberedCall},
};

use super::{AgentLoop, Failure, LoopExit, calls::Cleared};
use crate::tools::{self, Allowance};

/// A check that fails goes back to the agent, until it has failed this often.
const TRIES: u32 = 3;

impl AgentLoop<'_, '_> {
    /// Adds a call for the next check that has not passed since the agent last acted. Returns false
    /// if all have passed.
    pub(super) async fn open_next_check(&mut self) -> Result<bool, Failure> {
        let Some(check) = self.journal.next_check(self.checkouts)? else {
            return Ok(false);
        };
        if self.task.has_final_checks {
            self.checkouts.start_afresh().await?;
        }
        let state = &self.journal.state;
        let (id, arguments) = (format!("{CHECK}_{}", state.tally.tool_calls), to_json(&check));
        self.journal.push(Entry::Check(Call { id, name: CHECK.to_owned(), arguments }));
        Ok(true)
    }

    /// Runs one check. Setups whose inputs the agent has changed run first, so a change that breaks
    /// a setup fails the check.
    pub(super) async fn check(&mut self, call: &NumberedCall) -> Result<Option<LoopExit>, Failure> {
        let check: Bash = serde_json::from_str(&call.call.arguments)
            .map_err(|error| Failure::Check(error.to_string()))?;
        let describe = |output: &str| {
            format!("`{}`\n{}", clip(&check.command, 1024), clip(output, limit::NOTE / 2))
        };
        let failed_setups = match self.update_setups().await? {
            Ok(failures) => failures,
            Err(exit) => return Ok(Some(exit)),
        };
        self.journal.finished = self.summary().map(|words| (self.checkouts.tips(), words));
        let setup_errors =
            String::from_iter(failed_setups.iter().map(|setup| format!("{}\n\n", setup.text)));
        let output = match self.clear(call).await? {
            Cleared::ToRun(_) if failed_setups.iter().any(|setup| !setup.lacked_credentials) => {
                Err(setup_errors)
            }
            Cleared::ToRun(hosts) => {
                if !setup_errors.is_empty() {
                    self.journal.push(Entry::Notice { text: setup_errors.clone() });
                }
                let position = self.checkouts.position(check.repo.as_deref()).ok();
                let allowance = Allowance { room: self.room_for_result(), hosts };
                let before = self.checkouts.stamps().await?;
                let output = tools::run_command(&check, position, self.checkouts, allowance).await;
                self.checkouts.undo_changes(before).await?;
                output.map_err(|output| setup_errors + &output)
            }
            Cleared::Not(exit) => return Ok(Some(exit)),
            // The gate has refused the check. No edit could change that, so the run fails at once.
            Cleared::Answered(Ok(why) | Err(why)) => {
                return Err(Failure::CheckRefused(describe(&why)));
            }
        };
        if let Some(reason) = self.halt.reason() {
            return Ok(Some(LoopExit::Halted(reason)));
        }
        self.journal.answer(&call.call.id, output.clone());
        let has_tries_left = self.task.has_model && self.journal.state.tally.failed_checks < TRIES;
        match output {
            Err(output) if !has_tries_left => Err(Failure::Check(describe(&output))),
            Ok(_) | Err(_) => Ok(None),
        }
    }
}
