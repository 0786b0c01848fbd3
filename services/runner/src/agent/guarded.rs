//! Asking a person whether changes to guarded paths may be delivered. The runner asks by itself, once the
//! checks have passed, so the person sees the final content and no model can leave the question out.

use naqsha_protocol::{
    internal::attempt::GateDecision,
    text::to_json,
    transcript::{Call, DELIVER, Entry, NumberedCall},
};

use super::{AgentLoop, Failure, LoopExit};
use crate::{checkouts::Finding, halt::Reason};

const UNDO: &str =
    "These changes may not be delivered. Undo them and end again, or call `report_blocked`:";

impl AgentLoop<'_, '_> {
    /// Adds a call that asks for the work's guarded changes. Returns false if it has none.
    pub(super) async fn open_delivery_request(&mut self) -> Result<bool, Failure> {
        let Some((changes, findings)) = self.checkouts.changes_to_approve().await? else {
            return Ok(false);
        };
        let arguments = to_json(&changes);
        let mut since_new_work = self.journal.entries().iter().rev().take_while(|entry| {
            !matches!(entry, Entry::Prompt { .. } | Entry::Steer { .. } | Entry::Rebased { .. })
        });
        // Nobody is asked twice about the same changes.
        if since_new_work
            .any(|entry| matches!(entry, Entry::Check(call) if call.arguments == arguments))
        {
            return Err(Failure::of_findings(&findings));
        }
        let id = format!("{DELIVER}_{}", self.journal.state.tally.tool_calls);
        self.journal.push(Entry::Check(Call { id, name: DELIVER.to_owned(), arguments }));
        Ok(true)
    }

    pub(super) async fn ask_to_deliver(
        &mut self,
        call: &NumberedCall,
    ) -> Result<Option<LoopExit>, Failure> {
        let decision = self.journal.gate(call, self.checkouts.bases()).await?;
        let asked = self.checkouts.changes_to_approve().await?;
        let asked = asked.filter(|(changes, _)| to_json(changes) == call.call.arguments);
        let output = match (decision, asked) {
            (GateDecision::Wait, _) => return Ok(Some(LoopExit::Waiting(vec![call.clone()]))),
            (GateDecision::Stopping, _) => return Ok(Some(LoopExit::Halted(Reason::Stop))),
            (GateDecision::Pausing, _) => return Ok(Some(LoopExit::Halted(Reason::Drain))),
            // The rules or the plan have changed while it waited, so the work is looked at afresh.
            (_, None) => Ok("The question no longer applies.".to_owned()),
            (GateDecision::Run { .. }, Some((changes, findings))) => {
                self.checkouts.pass_guarded(&changes, findings);
                self.journal.set_checkpoint(self.checkouts.checkpoint());
                Ok("A person has let these changes be delivered.".to_owned())
            }
            (GateDecision::Answer(Ok(why) | Err(why)), Some((_, findings))) => {
                Err(format!("{why}\n\n{UNDO}\n{}", Finding::listed(&findings)))
            }
            (GateDecision::Delegated { .. }, Some((_, findings))) => {
                return Err(Failure::of_findings(&findings));
            }
        };
        self.journal.answer(&call.call.id, output);
        Ok(None)
    }
}
