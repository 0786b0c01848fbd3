//! The runner's copy of a transcript. New entries wait here until something depends on their being
//! stored, so a step with no tool calls costs the planner one write.

use naqsha_protocol::{
    attempt::{Batch, Checkpoint, Commits, Gate, Passage, ReadTranscript, Record},
    limit,
    problem::Problem,
    text::{clip, json_len},
    tool::{Effect, Surface, Todo, Tool},
    transcript::{CallResult, Context, Entry, NumberedCall},
};

use super::standing::Standing;
use crate::{attempt::Attempt, failure::Failure, tools::Output};

const NOT_STARTED: &str = "This call was not started, because the run ended first.";
const OUTCOME_UNKNOWN: &str = "Outcome unknown: this call was cut off before its result was saved. \
    The files are as they were before it, but anything else that it did may or may not have happened.";

pub struct Journal<'run> {
    attempt: &'run Attempt<'run>,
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
    pub(super) standing: Standing,
    /// As of the planner's last answer.
    pub(super) surface: Surface,
    pub(super) is_capped: bool,
}

impl<'run> Journal<'run> {
    pub fn new(attempt: &'run Attempt<'run>) -> Self {
        Self {
            attempt,
            entries: Vec::new(),
            start: attempt.run.history.unwrap_or(0) as usize,
            compacted: 0,
            is_capped: attempt.run.is_capped,
            bytes: 0,
            stored: 0,
            checkpoint: None,
            todos: None,
            standing: Standing::default(),
            surface: attempt.run.surface,
        }
    }

    /// Reads what is stored, and adds the run's prompt unless an earlier attempt has.
    pub async fn open(&mut self) -> Result<(), Failure> {
        self.load().await?;
        let run = self.attempt.run;
        if self.standing.run != Some(run.lease.run_id) {
            self.close_calls();
            if let Some(text) = run.briefing.as_ref().filter(|text| self.briefing() != Some(text)) {
                self.push(Entry::Briefing { text: text.clone() });
            }
            self.push(Entry::Prompt { run_id: run.lease.run_id, text: run.prompt.clone() });
        }
        Ok(())
    }

    async fn load(&mut self) -> Result<(), Problem> {
        let mut has_more = self.attempt.run.history.is_some();
        while has_more {
            let request = ReadTranscript { lease: self.attempt.run.lease, from: self.position() };
            let page = self.attempt.ask(&request).await?;
            has_more = !page.is_empty();
            page.into_iter().for_each(|entry| self.push(entry));
            self.stored = self.entries.len();
        }
        Ok(())
    }

    /// Where the next entry that the planner gets will stand.
    fn position(&self) -> i32 {
        (self.start + self.stored) as i32
    }

    /// From the last compaction on.
    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries[self.compacted..]
    }

    /// Starts a new model context, unless this is the present one.
    pub(super) fn enter(&mut self, context: &Context) {
        let new = Entry::Context { digest: context.digest() };
        if self.entries().iter().rfind(|it| matches!(it, Entry::Context { .. })) != Some(&new) {
            self.push(new);
        }
    }

    pub(super) fn briefing(&self) -> Option<&String> {
        self.entries().iter().rev().find_map(|entry| match entry {
            Entry::Briefing { text } => Some(text),
            Entry::Compaction(compaction) => compaction.briefing.as_ref(),
            _ => None,
        })
    }

    pub(super) fn check_size(&self) -> Result<(), Failure> {
        (self.bytes <= limit::TRANSCRIPT)
            .then_some(())
            .ok_or(Failure::TranscriptLimit(limit::TRANSCRIPT))
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.standing.hear(&entry);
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
        self.push(Entry::CallResult(CallResult { call_id, output, is_error }));
    }

    /// The calls that have no result yet.
    pub fn open_calls(&self) -> Vec<NumberedCall> {
        self.standing.open.iter().map(|open| open.call.clone()).collect()
    }

    /// Answers a call without running it.
    pub(super) fn close_call(&mut self, id: &str) {
        let started = self.standing.find(id).is_some_and(|open| open.started);
        self.answer(id, Err(if started { OUTCOME_UNKNOWN } else { NOT_STARTED }.into()));
    }

    /// Providers refuse a conversation in which a call has no result.
    pub fn close_calls(&mut self) {
        self.open_calls().iter().for_each(|open| self.close_call(&open.call.id));
    }

    pub(super) fn set_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = Some(checkpoint);
    }

    pub fn set_todos(&mut self, todos: Vec<Todo>) {
        self.todos = Some(todos);
    }

    /// Brings a call to the gate, which records one that changes something as started.
    pub(super) async fn gate(
        &mut self,
        call: &NumberedCall,
        bases: Commits,
    ) -> Result<Passage, Problem> {
        self.flush().await?;
        let (lease, position) = (self.attempt.run.lease, self.position());
        let gated = self
            .attempt
            .ask(&Gate {
                lease,
                position,
                call: call.clone(),
                bases,
                confines: self.attempt.confines(),
            })
            .await?;
        self.surface = gated.surface;
        let effect = Tool::named(&call.call.name).map(Tool::effect);
        if matches!((&gated.passage, effect), (Passage::Run, Some(Effect::Mutate))) {
            self.push(Entry::CallStarted { call_id: call.call.id.clone() });
            self.stored += 1;
        }
        Ok(gated.passage)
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
            let batch = Batch { from: self.position(), entries, checkpoint: None, todos: None };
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

    /// Says whether the run owes a plan.
    async fn record(&mut self, batch: Batch) -> Result<bool, Problem> {
        let length = batch.entries.len();
        let recorded = self.attempt.ask(&Record { lease: self.attempt.run.lease, batch }).await?;
        (self.surface, self.is_capped) = (recorded.surface, recorded.is_capped);
        self.stored += length;
        if self.stored == self.entries.len() {
            (self.checkpoint, self.todos) = (None, None);
        }
        Ok(recorded.owes_plan)
    }
}
