//! What a tool call needs: nothing, a person or a delegate. These rules change nothing, so the gate and
//! the parking of a run can both ask them.

use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        guardrails::Verdict,
        mcp_servers::{Mark, SEPARATOR},
    },
    host::{Host, MAX_HOSTS},
    internal::attempt::GateDecision,
    limit,
    problem::{Problem, decode},
    tool::{Action, Bash, DelegateTask, Effect, Tool},
    transcript::{CHECK, Call, DELIVER, NumberedCall, SETUP},
};

use serde_json::{Value, json};

use super::{
    records::{Kind, Run},
    state::{Decided, State},
};
use crate::guardrails::{self, Ruling};

const GUARDED: &str = "the work changes files that a person must approve before they are delivered";
const UNCONFINED: &str = "the runner cannot sandbox commands";

#[derive(Debug)]
pub(super) enum CallRuling {
    Run(Tool),
    /// It is a command that may run. `asked` are the hosts that it names.
    Command {
        asked: Vec<Host>,
        is_approved: bool,
    },
    /// It is a call of an outside tool that may be made.
    Outside(Mark),
    /// It needs a person.
    Ask(Matter),
    /// It needs a teammate's run, which has yet to be started.
    Delegate(DelegateTask),
    AwaitDelegate,
    /// It has had its answer, or is refused.
    Answered(GateDecision),
}

impl CallRuling {
    pub(super) fn refused(why: impl Into<String>) -> Self {
        Self::Answered(GateDecision::Answer(Err(why.into())))
    }
}

pub(super) fn wrong_arguments(problem: &Problem) -> CallRuling {
    CallRuling::refused(format!("The call was not run. Its arguments are wrong: {problem}"))
}

/// What keeps a call from running, if the guardrails have said anything but `allow`.
pub(super) fn hold_up(
    call: &Call,
    arguments: Value,
    Ruling { verdict, why }: Ruling,
    attended: bool,
) -> Option<CallRuling> {
    Some(match verdict {
        Verdict::Allow => return None,
        Verdict::Deny => CallRuling::refused(format!("Denied, and nothing was done: {why}.")),
        Verdict::Ask if !attended => {
            CallRuling::refused(format!("Denied, because {why}, and this run has nobody to ask."))
        }
        Verdict::Ask if call.arguments.len() > limit::MESSAGE => CallRuling::refused(format!(
            "Denied: {why}, and a person is shown at most {} bytes. Make smaller calls.",
            limit::MESSAGE
        )),
        Verdict::Ask => {
            CallRuling::Ask(Matter::ToolCall { tool: call.name.clone(), arguments, why })
        }
    })
}

impl State {
    /// `confines` is false if the run's runner cannot sandbox a command.
    pub(super) fn rule_on_call(
        &self,
        run: &Run,
        numbered: &NumberedCall,
        confines: bool,
    ) -> Decided<CallRuling> {
        let (call, tool_set) = (&numbered.call, self.tool_set(run)?);
        if numbered.by_runner && call.name == DELIVER {
            return self.rule_on_delivery(run, numbered, tool_set.attended);
        } else if numbered.by_runner
            && call.name == CHECK
            && self.is_outdated(run, &call.arguments)?
        {
            return Ok(CallRuling::refused(
                "It was not run, because an amendment has replaced it.",
            ));
        } else if call.name.contains(SEPARATOR) {
            return self.rule_on_outside_call(run, numbered);
        }
        let is_runners_command = numbered.by_runner && [CHECK, SETUP].contains(&&*call.name);
        let name = if is_runners_command { Tool::Bash.name() } else { &call.name };
        let tool = match tool_set.find(name) {
            // A plan's faults are reported all at once, by its own validation.
            Ok(tool) if tool.effect() == Effect::Propose => return Ok(CallRuling::Run(tool)),
            Ok(tool) => tool,
            Err(why) => return Ok(CallRuling::refused(why)),
        };
        let action = match tool.action(&call.arguments) {
            Ok(action) => action,
            Err(problem) => return Ok(wrong_arguments(&problem)),
        };
        let arguments = tool.arguments(&call.arguments)?;
        let is_approved = match self.approval_of(run, numbered, &arguments)? {
            Ok(is_approved) => is_approved,
            Err(ruling) => return Ok(ruling),
        };
        if let Action::AskUser(ask) = action {
            return self.rule_on_questions(run, ask.questions);
        }

        let new_hosts = match &action {
            Action::Bash(command) => self.new_hosts(run, command)?,
            _ => Vec::new(),
        };
        if new_hosts.len() > MAX_HOSTS {
            return Ok(CallRuling::refused(format!(
                "A call may ask for at most {MAX_HOSTS} hosts."
            )));
        }
        // An admin wrote a setup command, so only the lack of a sandbox holds one up.
        let mut ruling = match is_runners_command && call.name == SETUP {
            true => guardrails::ALLOWED,
            false => guardrails::rule_on(self.settings(), tool, &action, &new_hosts),
        };
        if tool == Tool::Bash && !confines && ruling.verdict != Verdict::Deny {
            ruling = Ruling { verdict: Verdict::Ask, why: UNCONFINED.to_owned() };
        }

        if matches!(run.kind, Kind::Evidence(_)) {
            ruling.why +=
                ". It is a finished step's check, to be run on its test changes alone, as evidence";
        }
        if is_approved && ruling.verdict == Verdict::Ask {
            ruling = guardrails::ALLOWED;
        }
        Ok(match (hold_up(call, arguments, ruling, tool_set.attended), action) {
            (Some(held_up), _) => held_up,
            (None, Action::DelegateTask(task)) => {
                self.rule_on_delegation(run, numbered.number, task)?
            }
            (None, Action::Bash(command)) => {
                CallRuling::Command { asked: command.hosts.unwrap_or_default(), is_approved }
            }
            (None, _) => CallRuling::Run(tool),
        })
    }

    /// Whether a person has approved this very call. The error is its ruling, if it has been put to
    /// people with any other result.
    pub(super) fn approval_of(
        &self,
        run: &Run,
        numbered: &NumberedCall,
        given: &Value,
    ) -> Decided<Result<bool, CallRuling>> {
        let Some(wait) = self.wait_of_call(run.id, numbered.number)? else { return Ok(Ok(false)) };
        Ok(match (&wait.state, &wait.matter) {
            (ApprovalState::Pending, matter) => Err(CallRuling::Ask(matter.clone())),
            (ApprovalState::Approved { .. }, Matter::ToolCall { tool, arguments, .. }) => {
                let other =
                    || CallRuling::refused("Denied: this is not the call that was approved.");
                (*tool == numbered.call.name && arguments == given)
                    .then_some(true)
                    .ok_or_else(other)
            }
            (_, _) => Err(CallRuling::Answered(GateDecision::Answer(wait.told()))),
        })
    }

    /// The runner has found changes that only a person can let it deliver.
    fn rule_on_delivery(
        &self,
        run: &Run,
        numbered: &NumberedCall,
        attended: bool,
    ) -> Decided<CallRuling> {
        let (tool, why) = (DELIVER.to_owned(), GUARDED.to_owned());
        let matter =
            Matter::ToolCall { tool, arguments: decode(numbered.call.arguments.as_bytes())?, why };
        let Some(wait) = self.wait_of_call(run.id, numbered.number)? else {
            let nobody = || CallRuling::refused("Denied, because this run has nobody to ask.");
            return Ok(if attended { CallRuling::Ask(matter) } else { nobody() });
        };
        Ok(match wait.state {
            ApprovalState::Pending => CallRuling::Ask(matter),
            ApprovalState::Approved { .. } if wait.matter == matter => {
                CallRuling::Run(Tool::AskToDeliver)
            }
            ApprovalState::Approved { .. } => {
                CallRuling::refused("Denied: these are not the changes that were approved.")
            }
            _ => CallRuling::Answered(GateDecision::Answer(wait.told())),
        })
    }

    /// Whether a step's run asks for a check that its step no longer has. Another run will run the new one.
    fn is_outdated(&self, run: &Run, check: &str) -> Decided<bool> {
        let Kind::Step(key) = run.kind else { return Ok(false) };
        let (ticket, asked) = (self.ticket(key)?, decode::<Value>(check.as_bytes())?);
        let step = ticket.step()?;
        Ok(step.next_try.amended.is_some()
            && step.spec.checks.iter().all(|check| json!(check) != asked))
    }

    /// The hosts that a command asks for, and that neither its repository nor an approval covers yet.
    fn new_hosts(&self, run: &Run, command: &Bash) -> Decided<Vec<Host>> {
        let Some(mut asked) = command.hosts.clone().filter(|hosts| !hosts.is_empty()) else {
            return Ok(Vec::new());
        };
        let repos = self.repos(&self.space(run.space_id)?.repo_ids)?;
        let is_only = repos.len() == 1;
        let chosen =
            repos.iter().filter(|repo| is_only || command.repo.as_ref() == Some(&repo.name));
        let mut allowed = self.approved_hosts(run)?;
        allowed.extend(chosen.flat_map(|repo| repo.environment.allowed_hosts.clone()));
        asked.retain(|host| !allowed.iter().any(|allowed| allowed.includes(host)));
        Ok(asked)
    }
}
