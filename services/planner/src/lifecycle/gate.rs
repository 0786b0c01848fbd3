//! The one gate. Every tool call passes here before anything is done about it, so none starts after a
//! change of mode, a stop or a pause has been answered. `rulings` says what a call needs, and this file
//! acts on that.

use naqsha_protocol::{
    host::Host,
    internal::attempt::{Batch, Gate, GateDecision, Gated},
    tool::{Action, Effect, Tool},
    transcript::{CHECK, Entry, NumberedCall},
};

use super::{
    records::{Kind, Run},
    rulings::CallRuling,
    state::{Decided, Need, State},
};

impl State {
    /// Stores what came before a call, and decides on the call.
    pub fn gate(&mut self, request: &Gate) -> Decided<Gated> {
        let id = request.lease.run_id;
        let is_command = request.call.by_runner || request.call.call.name == Tool::Bash.name();
        let hosts = is_command.then_some(Need::ApprovedHosts(id));
        self.require(
            [Need::Run(id), Need::Waits(id, request.call.number)].into_iter().chain(hosts),
        )?;
        self.append(&*self.leased(request.lease)?, &request.batch)?;

        let run = self.run(id)?;
        let decision = self.pass(&run, request)?;
        Ok(Gated { tool_set: self.tool_set(&run)?, decision })
    }

    fn pass(&mut self, run: &Run, request: &Gate) -> Decided<GateDecision> {
        let Gate { lease, batch, call: numbered, bases, confines } = request;
        let NumberedCall { number, call, by_runner } = numbered;
        let position = batch.from + batch.entries.len() as i32;

        // The first two cases are a request that has arrived before.
        if let Some((_, output)) = run.data.last_answer.as_ref().filter(|(last, _)| last == number)
        {
            return Ok(GateDecision::Answer(output.clone()));
        } else if self.transcript_length(run) > position {
            let mut hosts = self.approved_hosts(run)?;
            if let Ok(Action::Bash(command)) = Tool::Bash.action(&call.arguments) {
                hosts.extend(command.hosts.unwrap_or_default());
            }
            return Ok(GateDecision::Run { is_recorded: true, hosts });
        } else if run.holder(*lease)?.is_stopping {
            return Ok(GateDecision::Stopping);
        } else if self.settings().is_paused() {
            return Ok(GateDecision::Pausing);
        }

        let (effect, hosts) = match self.rule_on_call(run, numbered, *confines)? {
            CallRuling::Run(tool) => (tool.effect(), Vec::new()),
            CallRuling::Outside(mark) => (mark.effect(), Vec::new()),
            CallRuling::Command { asked, is_approved } => {
                if is_approved {
                    self.approve_hosts(run, &asked);
                }
                if *by_runner && call.name == CHECK && matches!(run.kind, Kind::Step(_)) {
                    self.runs.edit(run.id)?.data.is_checking = true;
                }
                (Effect::Mutate, [asked, self.approved_hosts(run)?].concat())
            }
            CallRuling::Ask(_) | CallRuling::Delegate(_) | CallRuling::AwaitDelegate => {
                return Ok(GateDecision::Wait);
            }
            CallRuling::Answered(decision) => return Ok(decision),
        };
        let output = match effect {
            Effect::Propose => self.submit_for(run, &call.arguments, bases)?,
            Effect::Amend => self.amend_for(run, &call.arguments)?,
            Effect::Leave => self.leave_plan_mode(run, &call.arguments)?,
            Effect::Read if call.name == Tool::ListTeammates.name() => self.list_teammates(run)?,
            Effect::Mutate if !by_runner => {
                let entries = vec![Entry::CallStarted { call_id: call.id.clone() }];
                self.append(run, &Batch { from: position, entries, ..Batch::default() })?;
                return Ok(GateDecision::Run { is_recorded: true, hosts });
            }
            // A setup or a check is simply run again if it is cut off.
            Effect::Read | Effect::Track | Effect::Remember | Effect::Delegate | Effect::Mutate => {
                return Ok(GateDecision::Run { is_recorded: false, hosts });
            }
        };
        self.runs.edit(run.id)?.data.last_answer = Some((*number, output.clone()));
        Ok(GateDecision::Answer(output))
    }

    /// Keeps a person's approval of these hosts for the rest of the run's plan, or of its turn.
    fn approve_hosts(&mut self, run: &Run, hosts: &[Host]) {
        for approved in hosts.iter().map(|host| (run.work_id(), host.clone())) {
            if !self.facts.approved_hosts.contains(&approved) {
                self.changes.approved_hosts.insert(approved, run.space_id);
            }
        }
    }

    pub(super) fn approved_hosts(&self, run: &Run) -> Decided<Vec<Host>> {
        self.require([Need::ApprovedHosts(run.id)])?;
        let all = self.facts.approved_hosts.iter().chain(self.changes.approved_hosts.keys());
        Ok(all.filter(|(work, _)| *work == run.work_id()).map(|(_, host)| host.clone()).collect())
    }
}
