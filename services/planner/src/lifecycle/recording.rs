//! What a runner stores while it holds a run: its transcript, with the events that show it and the cost
//! of its model calls, and its diffs.

use std::sync::Arc;

use naqsha_protocol::{
    api::changes::Diff,
    event::Event,
    id::RunId,
    internal::{
        attempt::{Batch, Recorded},
        code::Lease,
    },
    limit,
    mode::Mode,
    problem::Problem,
    text::{clip, to_json},
    tool::ToolSet,
    transcript::{Call, Entry, ReplyEnd},
};

use super::{
    records::{Kind, Run},
    state::{Decided, State},
};

impl State {
    /// The run that a lease holds. Any other attempt at it is refused.
    pub fn leased(&self, lease: Lease) -> Decided<Arc<Run>> {
        let run = self.run(lease.run_id)?;
        run.holder(lease)?;
        Ok(run)
    }

    pub fn record(&mut self, lease: Lease, batch: &Batch) -> Decided<Recorded> {
        let run = self.leased(lease)?;
        self.append(&run, batch)?;
        let steering = &self.run(run.id)?.data.steering;
        Ok(Recorded {
            tool_set: self.tool_set(&run)?,
            owes_plan: self.owes_plan(&run)?,
            steers: if steering.has_unheard() { steering.texts() } else { Vec::new() },
            metering: self.metering(&run)?,
        })
    }

    pub fn attach(&mut self, lease: Lease, diff: &Diff) -> Decided<()> {
        self.leased(lease)?;
        self.changes.diffs.insert((lease.run_id, diff.repo_id), diff.clone());
        Ok(())
    }

    /// A plan's runs keep the mode that its approval gave them, and a round the one in which its branch was
    /// made. A turn follows its space's mode, and so do its delegates, except that they never owe a plan.
    pub fn tool_set(&self, run: &Run) -> Decided<ToolSet> {
        let space = self.space(run.space_id)?;
        let mode = match (&run.kind, space.mode) {
            (kind, _) if kind.orchestration().is_some() || kind.is_round() => Mode::Agent,
            (Kind::Delegate(_), Mode::Plan) => Mode::Review,
            (_, mode) => mode,
        };
        let has_plan = run.kind.is_turn() && space.goal.is_some();
        Ok(ToolSet {
            mode,
            attended: !space.unattended,
            has_plan,
            has_attachments: space.has_attachments,
            has_mcp_servers: self.facts.has_mcp_servers,
        })
    }

    pub(super) fn transcript_length(&self, run: &Run) -> i32 {
        let id = run.transcript_id();
        match self.changes.entries.range((id, 0)..=(id, i32::MAX)).next_back() {
            Some(((_, last), _)) => last + 1,
            None => self.facts.transcripts.get(&id).copied().unwrap_or(0),
        }
    }

    /// Stores the entries of a batch that are new. A batch with none is a repeat, and is ignored
    /// altogether, because its checkpoint may be out of date by now.
    pub(super) fn append(&mut self, run: &Run, batch: &Batch) -> Decided<()> {
        if !batch.entries.is_empty() {
            let length = self.transcript_length(run);
            let seen = usize::try_from(length - batch.from).map_err(|_| {
                Problem::invalid("batch.from", format_args!("the next entry is {length}"))
            })?;
            if seen >= batch.entries.len() {
                return Ok(());
            }
            for (position, entry) in (length..).zip(&batch.entries[seen..]) {
                self.changes.entries.insert((run.transcript_id(), position), to_json(entry));
                self.charge_for(run.id, entry, batch.model.as_ref())?;
                if let Entry::Steer { number, .. } = entry {
                    self.steer_heard(run.id, *number)?;
                } else if let Entry::Facts(facts) = entry {
                    let given = &mut self.runs.edit(run.id)?.data.fact_ids;
                    given.retain(|id| !facts.fact_ids.contains(id));
                    given.extend(&facts.fact_ids);
                }
                events(run.id, entry).into_iter().for_each(|event| self.log_progress(run, event));
            }
        }
        if let Some(checkpoint) =
            batch.checkpoint.as_ref().filter(|new| **new != run.data.checkpoint)
        {
            self.runs.edit(run.id)?.data.checkpoint = checkpoint.clone();
        }
        let has_got_further = batch.entries.iter().any(|entry| match entry {
            Entry::Reply(reply) => reply.end != ReplyEnd::Continued,
            entry => matches!(entry, Entry::CallResult(_)),
        });
        if has_got_further && run.data.is_checking {
            self.runs.edit(run.id)?.data.is_checking = false;
        }
        if has_got_further && run.data.delay.is_some() {
            self.runs.edit(run.id)?.data.delay = None;
        }
        if let Some(todos) = &batch.todos {
            self.runs.edit(run.id)?.data.todos = todos.clone();
            self.log(run.space_id, Event::TodosChanged { run_id: run.id, todos: todos.clone() });
        }
        Ok(())
    }
}

/// The events in which the conversation shows an entry.
fn events(run_id: RunId, entry: &Entry) -> Vec<Event> {
    let called = |call: &Call| Event::ToolCall {
        run_id,
        call_id: call.id.clone(),
        tool: clip(&call.name, limit::NAME),
        arguments: clip(&call.arguments, limit::PREVIEW),
    };
    match entry {
        Entry::Check(call) => vec![called(call)],
        Entry::Facts(facts) => vec![Event::FactsGiven { run_id, fact_ids: facts.fact_ids.clone() }],
        Entry::Steer { number, .. } => vec![Event::SteerHeard { run_id, number: *number }],
        Entry::Notice { text }
        | Entry::Objection { text }
        | Entry::Nudge { text }
        | Entry::Rebased { text } => {
            vec![Event::Notice { run_id, text: clip(text, limit::PREVIEW) }]
        }
        Entry::Compaction(_) => {
            let text = "The agent's context was nearly full, so its older part was summarised.";
            vec![Event::Notice { run_id, text: text.to_owned() }]
        }
        Entry::Reply(reply) => {
            let (text, stopped) = (reply.text(), reply.end == ReplyEnd::Interrupted);
            let message = (!text.is_empty()).then(|| Event::AgentMessage {
                run_id,
                text: clip(&text, limit::MESSAGE),
                stopped,
            });
            message.into_iter().chain(reply.calls().map(called)).collect()
        }
        Entry::CallResult(result) => vec![Event::ToolResult {
            run_id,
            call_id: result.call_id.clone(),
            output: clip(&result.output, limit::PREVIEW),
            is_error: result.is_error,
        }],
        Entry::Context { .. }
        | Entry::Briefing { .. }
        | Entry::Prompt { .. }
        | Entry::Attachments { .. }
        | Entry::Image(_)
        | Entry::ToolsFound { .. }
        | Entry::Reminder { .. }
        | Entry::Note { .. }
        | Entry::Spent { .. }
        | Entry::Refused { .. }
        | Entry::CallStarted { .. } => Vec::new(),
    }
}
