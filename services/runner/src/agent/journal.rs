//! The runner's copy of a transcript. New entries wait here until something depends on their being
//! stored, so a step with no tool calls costs the planner one write.

use naqsha_protocol::{
    internal::{
        attempt::{Batch, CalledModel, Check, GateDecision, Metering},
        code::{Checkpoint, Commits},
    },
    limit,
    mode::Mode,
    problem::Problem,
    text::{clip, json_len, to_json},
    tool::{Output, Todo, ToolSet},
    transcript::{CallResult, Context, Entry, NumberedCall},
};

use super::{
    Failure, Supervisor, Task,
    state::{Next, TranscriptState},
};
use crate::checkouts::Checkouts;

const LEFT_OUT: &str = "[An earlier request was refused by the model's provider, and is left out here. Any edits that \
    were made for it are in the files.]";
const NOT_STARTED: &str = "This call was not started, because the run ended first.";
const OUTCOME_UNKNOWN: &str = "Outcome unknown: this call was cut off before its result was saved. \
    The files are as they were before it, but anything else that it did may or may not have happened.";

pub struct Journal<'run> {
    pub(super) task: &'run Task<'run>,
    pub(super) supervisor: &'run dyn Supervisor,
    entries: Vec<Entry>,
    /// The position of the first of them.
    start: usize,
    /// Where among them the last compaction is.
    compacted: usize,
    bytes: usize,
    /// How many of the entries the planner has.
    stored: usize,
    checkpoint: Option<Checkpoint>,
    todos: Option<Vec<Todo>>,
    pub(super) state: TranscriptState,
    /// As of the planner's last answer.
    pub(super) tool_set: ToolSet,
    pub(super) metering: Metering,
    /// The model whose calls the entries that are not stored yet may hold.
    model: Option<CalledModel>,
    /// Every message that people are known to have sent the run.
    steers: Vec<String>,
    /// The edits and the agent's summary when this attempt last ran a check.
    pub(super) finished: Option<(Commits, String)>,
}

impl<'run> Journal<'run> {
    pub fn new(task: &'run Task<'run>, supervisor: &'run dyn Supervisor) -> Self {
        Self {
            task,
            supervisor,
            entries: Vec::new(),
            start: task.first_position as usize,
            compacted: 0,
            metering: task.metering,
            model: None,
            steers: task.steers.to_vec(),
            finished: None,
            bytes: 0,
            stored: 0,
            checkpoint: None,
            todos: None,
            state: TranscriptState::default(),
            tool_set: task.tool_set,
        }
    }

    /// Reads what is stored, and adds the run's prompt unless an earlier attempt has.
    pub async fn open(&mut self) -> Result<(), Failure> {
        let (task, mut entries) = (self.task, self.supervisor.read_transcript().await?);
        let is_own_prompt =
            |entry: &Entry| matches!(entry, Entry::Prompt { run_id, .. } if *run_id == task.run_id);
        let of_earlier_runs = entries.iter().position(is_own_prompt).unwrap_or(entries.len());
        hide_refused_runs(&mut entries[..of_earlier_runs]);
        entries.into_iter().for_each(|entry| self.push(entry));
        self.stored = self.entries.len();
        if self.state.run != Some(task.run_id) {
            self.close_calls();
            if let Some(text) =
                task.briefing.filter(|text| self.briefing().is_none_or(|told| told != text))
            {
                self.push(Entry::Briefing { text: text.to_owned() });
            }
            self.push(Entry::Prompt { run_id: task.run_id, text: task.prompt.to_owned() });
        }
        Ok(())
    }

    /// A batch names one model, so another's calls are stored first.
    pub(super) async fn use_model(&mut self, model: CalledModel) -> Result<(), Problem> {
        if self.model.as_ref().is_some_and(|last| *last != model) {
            self.flush().await?;
        }
        self.model = Some(model);
        Ok(())
    }

    /// Whether a person has sent the run a message that its transcript lacks.
    pub(super) async fn has_unheard_steers(&mut self) -> Result<bool, Problem> {
        if self.supervisor.was_steered() {
            let batch = self.last_batch().await?;
            self.record(batch).await?;
        }
        Ok(self.task.has_model && self.state.tally.steers < self.steers.len())
    }

    /// Adds those messages, so that the model's next request has them. Says whether there were any.
    pub(super) async fn hear_steers(&mut self) -> Result<bool, Problem> {
        let has_any = self.has_unheard_steers().await?;
        while self.has_unheard_steers().await? {
            let number = self.state.tally.steers;
            self.finished = None;
            self.push(Entry::Steer { number, text: self.steers[number].clone() });
            self.flush().await?;
        }
        Ok(has_any)
    }

    /// The run's prompt with the messages that have followed it, which no summary may lose.
    pub(super) fn request(&self) -> String {
        let heard = self.steers.iter().take(self.state.tally.steers);
        heard.fold(self.task.prompt.to_owned(), |prompt, text| {
            format!("{prompt}\n\n{}", naqsha_model::steer(text))
        })
    }

    /// The agent's summary, if it has called its work finished with its edits at these very commits.
    pub fn finishing_words(&self, tips: &Commits) -> Option<String> {
        self.finished.clone().filter(|(then, _)| then == tips).map(|(_, words)| words)
    }

    /// Whether the run's next move is a model call.
    pub fn is_models_turn(&self) -> bool {
        self.task.has_model && self.state.next() == Next::AskModel
    }

    /// Tells people, unless this run has since the last compaction.
    pub(super) fn notice_once(&mut self, text: String) {
        let notice = Entry::Notice { text };
        if !self.since_prompt().any(|entry| *entry == notice) {
            self.push(notice);
        }
    }

    /// Where the next entry that the planner gets will stand.
    fn position(&self) -> i32 {
        (self.start + self.stored) as i32
    }

    /// From the last compaction on.
    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries[self.compacted..]
    }

    /// The run's entries since its prompt or the last compaction, the latest first.
    pub(super) fn since_prompt(&self) -> impl Iterator<Item = &Entry> {
        self.entries().iter().rev().take_while(|entry| !matches!(entry, Entry::Prompt { .. }))
    }

    /// The entries that the model has not answered yet, the latest first.
    pub(super) fn since_reply(&self) -> impl Iterator<Item = &Entry> {
        self.entries().iter().rev().take_while(|entry| !matches!(entry, Entry::Reply(_)))
    }

    /// Starts a new model context, unless this is the present one. Says whether it has.
    pub(super) fn enter(&mut self, context: &Context) -> bool {
        let new = Entry::Context { digest: context.digest() };
        let is_new = self.entries().iter().rfind(|entry| matches!(entry, Entry::Context { .. }))
            != Some(&new);
        if is_new {
            self.push(new);
        }
        is_new
    }

    pub(super) fn briefing(&self) -> Option<&String> {
        self.entries().iter().rev().find_map(|entry| match entry {
            Entry::Briefing { text } => Some(text),
            Entry::Compaction(compaction) => compaction.briefing.as_ref(),
            _ => None,
        })
    }

    /// Images fill a transcript long before they fill a large window.
    pub(super) fn is_half_full(&self) -> bool {
        self.bytes > limit::TRANSCRIPT / 2
    }

    pub(super) fn check_size(&self) -> Result<(), Failure> {
        (self.bytes <= limit::TRANSCRIPT)
            .then_some(())
            .ok_or(Failure::TranscriptLimit(limit::TRANSCRIPT))
    }

    pub fn push(&mut self, entry: Entry) {
        self.state.hear(&entry);
        if let Entry::Compaction(_) = entry {
            (self.compacted, self.bytes) = (self.entries.len(), 0);
        }
        self.bytes += json_len(&entry);
        self.entries.push(entry);
    }

    pub(super) fn answer(&mut self, call_id: &str, output: Output) {
        let (call_id, is_error) = (call_id.to_owned(), output.is_err());
        let (Ok(text) | Err(text)) = output;
        let output = clip(&text, limit::TOOL_OUTPUT);
        self.push(Entry::CallResult(CallResult { call_id, output, is_error, is_unsaved: false }));
    }

    /// For a call whose edits no checkpoint holds.
    pub(super) fn answer_unsaved(&mut self, call_id: &str, text: &str) {
        let (call_id, output) = (call_id.to_owned(), clip(text, limit::TOOL_OUTPUT));
        self.push(Entry::CallResult(CallResult {
            call_id,
            output,
            is_error: true,
            is_unsaved: true,
        }));
    }

    /// The calls that have no result yet.
    pub fn open_calls(&self) -> Vec<NumberedCall> {
        self.state.open.iter().map(|open| open.call.clone()).collect()
    }

    /// Answers a call without running it.
    pub(super) fn close_call(&mut self, id: &str) {
        let started = self.state.find(id).is_some_and(|open| open.started);
        self.answer(id, Err(if started { OUTCOME_UNKNOWN } else { NOT_STARTED }.into()));
    }

    /// Providers refuse a conversation in which a call has no result.
    pub fn close_calls(&mut self) {
        self.open_calls().iter().for_each(|open| self.close_call(&open.call.id));
    }

    /// The first check that the work must pass, and has not passed since the model last acted.
    pub fn next_check(&self, checkouts: &Checkouts) -> Result<Option<Check>, Failure> {
        let of_policies = checkouts.checks_called_for(self.task.policy_checks)?;
        let mut all = self.task.checks.iter().cloned().chain(of_policies);
        Ok(all.find(|check| !self.state.passed_checks.contains(&to_json(check))))
    }

    pub fn mode(&self) -> Mode {
        self.tool_set.mode
    }

    /// How often the run's edits have been put on a later commit.
    pub fn rebases(&self) -> u32 {
        self.state.tally.rebases
    }

    /// Whether people have been shown this notice since the last compaction.
    pub fn has_noticed(&self, notice: &str) -> bool {
        self.entries().iter().any(|entry| matches!(entry, Entry::Notice { text } if text == notice))
    }

    pub fn set_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = Some(checkpoint);
    }

    pub fn set_todos(&mut self, todos: Vec<Todo>) {
        self.todos = Some(todos);
    }

    /// Brings a call to the gate, with all that is not stored yet. The gate records a call that changes
    /// something as started.
    pub(super) async fn gate(
        &mut self,
        call: &NumberedCall,
        bases: Commits,
    ) -> Result<GateDecision, Problem> {
        let mut batch = self.last_batch().await?;
        // The call is sent twice, in its reply and by itself, and one message must hold both.
        if json_len(&batch) + json_len(call) > limit::PAGE {
            self.flush().await?;
            batch = self.last_batch().await?;
        }
        let length = batch.entries.len();
        let gated = self.supervisor.gate(batch, call.clone(), bases).await?;
        self.mark_stored(length);
        self.follow_mode(gated.tool_set);
        if let GateDecision::Run { is_recorded: true, .. } = gated.decision {
            self.push(Entry::CallStarted { call_id: call.call.id.clone() });
            self.stored += 1;
        }
        Ok(gated.decision)
    }

    pub(super) async fn owes_plan(&mut self) -> Result<bool, Problem> {
        let batch = self.last_batch().await?;
        self.record(batch).await
    }

    pub async fn flush(&mut self) -> Result<(), Problem> {
        if self.stored < self.entries.len() {
            let batch = self.last_batch().await?;
            self.record(batch).await?;
        }
        Ok(())
    }

    /// Stores new entries until the rest fit in one message, and gives that rest.
    pub async fn last_batch(&mut self) -> Result<Batch, Problem> {
        loop {
            let (new, mut bytes) = (&self.entries[self.stored..], 0);
            let fitting = new.iter().take_while(|entry| {
                let is_first = bytes == 0;
                bytes += json_len(entry);
                is_first || bytes <= limit::PAGE
            });
            let entries: Vec<Entry> = fitting.cloned().collect();
            let is_last = entries.len() == new.len();
            let batch = Batch {
                from: self.position(),
                entries,
                model: self.model.clone(),
                ..Batch::default()
            };
            if is_last {
                return Ok(Batch {
                    checkpoint: self.checkpoint.clone(),
                    todos: self.todos.clone(),
                    ..batch
                });
            }
            self.record(batch).await?;
        }
    }

    /// Other tools cost a run its prompt cache and its reasoning, so only a change of mode brings them.
    /// A plan that starts in the middle of a turn adds its tools to the next turn.
    fn follow_mode(&mut self, latest: ToolSet) {
        if latest.mode != self.tool_set.mode {
            self.tool_set = latest;
        }
    }

    /// Says whether the run owes a plan.
    async fn record(&mut self, batch: Batch) -> Result<bool, Problem> {
        let length = batch.entries.len();
        let recorded = self.supervisor.record(batch).await?;
        self.follow_mode(recorded.tool_set);
        self.metering = recorded.metering;
        if !recorded.steers.is_empty() {
            self.steers = recorded.steers;
        }
        self.mark_stored(length);
        Ok(recorded.owes_plan)
    }

    fn mark_stored(&mut self, entries: usize) {
        self.stored += entries;
        if self.stored == self.entries.len() {
            (self.checkpoint, self.todos) = (None, None);
        }
    }
}

/// Blanks the stored entries of each run that was refused, in this copy only, and leaves a word of it.
fn hide_refused_runs(entries: &mut [Entry]) {
    let mut start = 0;
    for position in 0..entries.len() {
        match entries[position] {
            Entry::Prompt { .. } => start = position,
            Entry::Refused { .. } => {
                for entry in &mut entries[start..position] {
                    match entry {
                        Entry::Context { .. } => {}
                        // Notes from before the run's first call cover only earlier turns.
                        Entry::Compaction(notes) if notes.tally.tool_calls == 0 => {
                            (notes.prompt, notes.unread) = ("[Left out]".to_owned(), String::new())
                        }
                        _ => *entry = Entry::Notice { text: String::new() },
                    }
                }
                entries[position] = Entry::Reminder { text: LEFT_OUT.to_owned() };
            }
            _ => {}
        }
    }
}
