//! What a call of an outside tool needs. An admin's mark is all that says what the tool does.

use naqsha_protocol::{
    api::{guardrails::Verdict, mcp_servers::McpToolState},
    internal::{attempt::GateDecision, code::Lease},
    limit,
    text::clip,
    tool::object_of,
    transcript::NumberedCall,
};

use super::{
    records::Run,
    rulings::{CallRuling, hold_up, wrong_arguments},
    state::{Decided, Need, State},
};
use crate::guardrails;

impl State {
    pub(super) fn rule_on_outside_call(
        &self,
        run: &Run,
        numbered: &NumberedCall,
    ) -> Decided<CallRuling> {
        let (name, tool_set) = (clip(&numbered.call.name, limit::NAME), self.tool_set(run)?);
        self.require([Need::OutsideTool(name.clone())])?;
        let tool = self.facts.outside_tools.get(&name).filter(|tool| {
            tool_set.mode.allows(tool.mark.effect())
                && tool.agent_ids.as_ref().is_none_or(|ids| ids.contains(&run.agent_id))
        });
        let mark = match tool {
            Some(tool) if tool.state == McpToolState::Offered => tool.mark,
            Some(_) => {
                return Ok(CallRuling::refused(format!(
                    "The server of `{name}` has changed or removed it, so it waits for an admin. Nothing was done."
                )));
            }
            None => return Ok(CallRuling::refused(tool_set.find(&name).err().unwrap_or_default())),
        };
        let arguments = match object_of(&numbered.call.arguments) {
            Ok(arguments) => arguments.into(),
            Err(problem) => return Ok(wrong_arguments(&problem)),
        };
        let is_approved = match self.approval_of(run, numbered, &arguments)? {
            Ok(is_approved) => is_approved,
            Err(ruling) => return Ok(ruling),
        };
        let mut ruling = guardrails::rule_on_outside_tool(self.settings(), &name, mark);
        if is_approved && ruling.verdict == Verdict::Ask {
            ruling = guardrails::ALLOWED;
        }
        let held_up = hold_up(&numbered.call, arguments, ruling, tool_set.attended);
        Ok(held_up.unwrap_or(CallRuling::Outside(mark)))
    }

    /// What to tell the model, if this call of an outside tool may not be made now.
    pub fn refusal_of_outside_call(
        &self,
        lease: Lease,
        call: &NumberedCall,
    ) -> Decided<Option<String>> {
        Ok(match self.rule_on_outside_call(&*self.leased(lease)?, call)? {
            CallRuling::Outside(_) => None,
            CallRuling::Answered(GateDecision::Answer(Err(why))) => Some(why),
            _ => Some("The call was not made, because it needs a person now.".to_owned()),
        })
    }
}
