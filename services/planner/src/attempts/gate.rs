//! The one gate. Every call passes here before anything is done about it, so none starts after a
//! change of mode, a stop or a pause has been answered.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        guardrails::Verdict,
    },
    host::{Host, MAX_HOSTS},
    internal::attempt::{Batch, Gate, GateDecision, Gated},
    limit,
    mode::Mode,
    tool::{Action, DelegateTask, Effect, Tool},
    transcript::{CHECK, Entry, NumberedCall, SETUP},
};

use super::{LeasedRun, delegation, environment, planning, questions};
use crate::{
    catalog,
    guardrails::{self, Ruling},
    requests,
    runs::{self, transcript},
};

const UNCONFINED: &str = "the runner cannot sandbox commands";

/// What a call needs.
pub(super) enum Need {
    Nothing(Tool),
    /// It is a command that may run. `asked` are the hosts that it names.
    Command {
        asked: Vec<Host>,
        is_approved: bool,
    },
    Person(Matter),
    /// A teammate's run, which has yet to be started, or else to end.
    Delegate(Option<DelegateTask>),
    /// It has had its answer, or is refused.
    Met(GateDecision),
}

impl Need {
    pub fn refused(why: String) -> Self {
        Self::Met(GateDecision::Answer(Err(why)))
    }
}

pub async fn gate(commit: &mut Commit, request: Gate) -> Result<Gated> {
    let mut held = LeasedRun::take(commit, request.lease).await?;
    let decision = pass(commit, &mut held, request).await?;
    Ok(Gated { tool_set: held.tool_set(), decision })
}

async fn pass(commit: &mut Commit, held: &mut LeasedRun, request: Gate) -> Result<GateDecision> {
    let Gate { position, call: numbered, bases, confines, .. } = request;
    // The first two cases are a request that has arrived before.
    if let Some((_, output)) = held.run.last_answer.0.take_if(|(n, _)| *n == numbered.number) {
        return Ok(GateDecision::Answer(output));
    } else if transcript::length(commit, &held.run).await? > position {
        let mut hosts = environment::approved_hosts(commit, &held.run).await?;
        if let Ok(Action::Bash(call)) = Tool::Bash.action(&numbered.call.arguments) {
            hosts.extend(call.hosts.unwrap_or_default());
        }
        return Ok(GateDecision::Run { is_recorded: true, hosts });
    } else if held.run.stop_requested {
        return Ok(GateDecision::Stopping);
    } else if catalog::store::is_paused(commit, held.space.workspace_id).await? {
        return Ok(GateDecision::Pausing);
    }
    let (tool, hosts) = match need(commit, held, &numbered, confines).await? {
        Need::Nothing(tool) => (tool, Vec::new()),
        Need::Command { asked, is_approved } => {
            if is_approved {
                environment::approve_hosts(commit, &held.run, &asked).await?;
            }
            (Tool::Bash, [asked, environment::approved_hosts(commit, &held.run).await?].concat())
        }
        Need::Person(_) | Need::Delegate(_) => return Ok(GateDecision::Wait),
        Need::Met(decision) => return Ok(decision),
    };
    let NumberedCall { number, call, by_runner } = numbered;
    let output = match tool.effect() {
        Effect::Propose => planning::submit(commit, held, &call.arguments, bases).await?,
        Effect::Leave => planning::leave(commit, held, &call.arguments).await?,
        Effect::Read if tool == Tool::ListTeammates => delegation::teammates(commit, held).await?,
        Effect::Mutate if !by_runner => {
            let entries = vec![Entry::CallStarted { call_id: call.id }];
            let batch = Batch { from: position, entries, ..Batch::default() };
            let _free = transcript::append(commit, &mut held.run, &batch).await?;
            return Ok(GateDecision::Run { is_recorded: true, hosts });
        }
        // A setup or a check is simply run again if it is cut off.
        Effect::Read | Effect::Track | Effect::Remember | Effect::Delegate | Effect::Mutate => {
            return Ok(GateDecision::Run { is_recorded: false, hosts });
        }
    };
    held.run.last_answer.0 = Some((number, output.clone()));
    runs::store::save(commit, &held.run).await?;
    Ok(GateDecision::Answer(output))
}

/// Changes nothing.
pub(super) async fn need(
    commit: &mut Commit,
    held: &LeasedRun,
    numbered: &NumberedCall,
    confines: bool,
) -> Result<Need> {
    let (call, tool_set) = (&numbered.call, held.tool_set());
    let is_command = numbered.by_runner && [CHECK, SETUP].contains(&&*call.name);
    let tool = match tool_set.find(if is_command { Tool::Bash.name() } else { &call.name }) {
        Ok(tool) if tool.effect() == Effect::Propose => return Ok(Need::Nothing(tool)),
        Ok(tool) => tool,
        Err(why) => return Ok(Need::refused(why)),
    };
    let (arguments, action) = match (tool.arguments(&call.arguments), tool.action(&call.arguments))
    {
        (Ok(arguments), Ok(action)) => (arguments, action),
        (Err(problem), _) | (_, Err(problem)) => {
            return Ok(Need::refused(format!(
                "The call was not run. Its arguments are wrong: {problem}"
            )));
        }
    };
    let mut is_approved = false;
    if let Some(asked) = requests::store::for_call(commit, held.run.id, numbered.number).await? {
        match (asked.state.0, asked.matter.0) {
            (ApprovalState::Pending, matter) => return Ok(Need::Person(matter)),
            (ApprovalState::Approved { .. }, Matter::ToolCall { tool, arguments: shown, .. }) => {
                if (&tool, &shown) != (&call.name, &arguments) {
                    return Ok(Need::refused(
                        "Denied: this is not the call that was approved.".to_owned(),
                    ));
                }
                is_approved = true;
            }
            (state, matter) => {
                return Ok(Need::Met(GateDecision::Answer(questions::told(&matter, state))));
            }
        }
    }
    if let Action::AskUser(ask) = action {
        return questions::need(commit, held, ask.questions).await;
    } else if tool_set.mode != Mode::Agent {
        return Ok(Need::Nothing(tool));
    }

    let new_hosts = match &action {
        Action::Bash(call) => environment::new_hosts(commit, held, call).await?,
        _ => Vec::new(),
    };
    if new_hosts.len() > MAX_HOSTS {
        return Ok(Need::refused(format!("A call may ask for at most {} hosts.", MAX_HOSTS)));
    }

    // An admin wrote a setup command, so only the lack of a sandbox holds one up.
    let mut ruling = match call.name == SETUP {
        true => guardrails::ALLOWED,
        false => guardrails::rule_on(
            &catalog::store::settings(commit, held.space.workspace_id).await?,
            tool,
            &action,
            &new_hosts,
        ),
    };
    if tool == Tool::Bash && !confines && ruling.verdict != Verdict::Deny {
        ruling = Ruling { verdict: Verdict::Ask, why: UNCONFINED.to_owned() };
    }
    let why = ruling.why;
    Ok(match (ruling.verdict, action) {
        (Verdict::Deny, _) => Need::refused(format!("Denied, and nothing was done: {why}.")),
        (Verdict::Ask, _) if !is_approved && !tool_set.attended => {
            Need::refused(format!("Denied, because {why}, and this run has nobody to ask."))
        }
        (Verdict::Ask, _) if !is_approved && call.arguments.len() > limit::MESSAGE => {
            Need::refused(format!(
                "Denied: {why}, and a person is shown at most {} bytes. Make smaller calls.",
                limit::MESSAGE
            ))
        }
        (Verdict::Ask, _) if !is_approved => {
            Need::Person(Matter::ToolCall { tool: call.name.clone(), arguments, why })
        }
        (_, Action::DelegateTask(task)) => {
            delegation::need(commit, held, numbered.number, task).await?
        }
        (_, Action::Bash(call)) => {
            Need::Command { asked: call.hosts.unwrap_or_default(), is_approved }
        }
        (Verdict::Allow | Verdict::Ask, _) => Need::Nothing(tool),
    })
}
