//! Keeping a long run or conversation inside the model's window.

use std::collections::BTreeMap;

use naqsha_model::{read_and_unread, tokens_in};
use naqsha_protocol::{
    limit,
    text::clip,
    tool::{Action, Tool},
    transcript::{Billing, Compaction, Context, Entry},
};

use super::{AgentLoop, Failure, LoopExit, asking::Tried, tokens::Tokens};
use crate::tools::skills;

const PROMPT: &str = include_str!("../../prompts/compaction.md");
/// The ratio that [`tokens_in`] assumes.
const BYTES_IN_A_TOKEN: usize = 3;
/// How often a part of the record is halved when the server finds it too long.
const HALVINGS: u32 = 6;
/// How often the model is asked for notes on one part.
const TRIES: u32 = 3;
/// The most bytes at the end of the record that are kept word for word.
const RECENT: usize = 32 * 1024;
/// A result gets this much, however many others share its reply.
const LEAST_ROOM: usize = 4096;
/// With the rest of a compaction, this many unread bytes still fit in one message.
const MAX_UNREAD: usize = 96 * 1024;
/// The most bytes of the skills that the model has read which a compaction carries over.
const MAX_SKILLS: usize = 64 * 1024;
/// How many of the images that the model has yet to see are carried over.
const UNSEEN_IMAGES: usize = 3;

impl AgentLoop<'_, '_> {
    /// A quarter of the window is left for the reply, and for the error of our count.
    pub(super) fn is_nearly_full(&self) -> Result<bool, Failure> {
        let tokens = tokens_in(&self.context()?, self.journal.entries());
        let is_full = tokens > self.window() as u64 / 4 * 3 || self.journal.is_half_full();
        Ok(is_full && self.can_compact())
    }

    fn window(&self) -> usize {
        self.models.client().map_or(0, |client| client.model.window as usize)
    }

    /// For a request that the server has found too long.
    pub(super) async fn shorten(
        &mut self,
        overflow: naqsha_model::Error,
    ) -> Result<Option<LoopExit>, Failure> {
        if self.can_compact() {
            self.compact().await
        } else if self.models.give_up_fallback(&overflow) {
            Ok(None)
        } else {
            Err(overflow.into())
        }
    }

    /// False when there is nothing but the request itself, which is never cut.
    fn can_compact(&self) -> bool {
        self.journal.entries().iter().any(|entry| matches!(entry, Entry::Reply(_)))
    }

    /// The bytes that the next result may take, so that all those of one reply fit beside the notes of
    /// a compaction.
    pub(super) fn room_for_result(&self) -> usize {
        let results = self.journal.since_reply().filter_map(|entry| match entry {
            Entry::CallResult(result) => Some(result.output.len()),
            _ => None,
        });
        let taken: usize = results.sum();
        let for_later_calls = self.journal.state.open.len().saturating_sub(1) * LEAST_ROOM;
        self.room_for_unread()
            .saturating_sub(taken + for_later_calls)
            .clamp(LEAST_ROOM, limit::TOOL_OUTPUT)
    }

    fn room_for_unread(&self) -> usize {
        let Ok(context) = self.context() else { return limit::TOOL_OUTPUT };
        let fixed: usize = context.texts().map(str::len).sum();
        let usable = self.window() * BYTES_IN_A_TOKEN / 4 * 3;
        (usable.saturating_sub(fixed + self.task.prompt.len()) / 2).max(LEAST_ROOM)
    }

    /// Replaces the history with notes. The model summarises all that it has read, one part at a
    /// time, and what it has not read yet is carried over as it is.
    pub(super) async fn compact(&mut self) -> Result<Option<LoopExit>, Failure> {
        let (task, window) = (self.task, self.window());
        let is_own_prompt = |entry: &&Entry| matches!(entry, Entry::Prompt { run_id, .. } if *run_id == task.run_id);
        let is_yet_to_answer = self.journal.since_reply().any(|entry| is_own_prompt(&entry));
        // The notes may be read by another agent, with other grants, so they get no facts.
        let is_kept = |entry: &&Entry| match entry {
            Entry::Facts(_) => false,
            _ => !(is_yet_to_answer && is_own_prompt(entry)),
        };
        let entries = Vec::from_iter(self.journal.entries().iter().filter(is_kept).cloned());
        let (record, unread) = read_and_unread(&entries);
        let context = Context { system: PROMPT.to_owned(), tools: Vec::new(), ..self.context()? };

        let (mut notes, mut rest, mut room) = (String::new(), &record[..], window * 2);
        let (mut halvings, mut tries) = (0, 0);
        while !rest.is_empty() {
            let part = first_part(rest, room.saturating_sub(notes.len()).max(room / 2));
            let asked = [Entry::Prompt { run_id: task.run_id, text: ask_for_notes(&notes, part) }];
            self.choose_model().await?;
            let reply = match self.try_model(&context, Some(&asked), &Tokens::default()).await? {
                Tried::Replied(reply) => reply,
                Tried::TooLong(_) if halvings < HALVINGS => {
                    (room, halvings) = ((notes.len() + part.len()) / 2, halvings + 1);
                    continue;
                }
                Tried::TooLong(error) => return Err(error.into()),
                Tried::Again if self.journal.is_models_turn() && self.halt.reason().is_none() => {
                    continue;
                }
                Tried::Again => return Ok(None),
                Tried::Halted(reason) => return Ok(Some(LoopExit::Halted(reason))),
                Tried::NotNow(exit) => return Ok(Some(exit)),
            };
            self.journal.push(Entry::Spent { usage: reply.usage, billing: Billing::Exact });
            tries += 1;
            if !reply.text().trim().is_empty() {
                notes = clip(&reply.text(), limit::SUMMARY.min(window / 2));
                rest = &rest[part.len()..];
                tries = 0;
            } else if tries == TRIES {
                return Err(Failure::NoNotes);
            }
        }

        let recent =
            record.ceil_char_boundary(record.len() - (room.min(record.len()) / 8).min(RECENT));
        // The window may be smaller than the runner was told.
        let for_unread =
            self.room_for_unread().min(if halvings > 0 { room / 2 } else { MAX_UNREAD });
        let images = self.journal.since_reply().filter(|entry| matches!(entry, Entry::Image(_)));
        let unseen = Vec::from_iter(images.take(UNSEEN_IMAGES).cloned());
        // Results that the model has not read come before the skills that it has.
        let unread = clip(&unread, for_unread.min(MAX_UNREAD) + LEAST_ROOM);
        let for_skills = for_unread.saturating_sub(unread.len()).min(MAX_SKILLS);
        self.journal.push(Entry::Compaction(Compaction {
            skills: skills_read(&entries, for_skills),
            summary: notes,
            recent: record[recent..].to_owned(),
            unread,
            briefing: self.journal.briefing().cloned(),
            run_id: task.run_id,
            prompt: self.journal.request(),
            tally: self.journal.state.tally,
        }));
        unseen.into_iter().rev().for_each(|image| self.journal.push(image));
        self.instructions = Default::default();
        Ok(None)
    }
}

/// The text of each skill that has been read from its start, for as many of the latest as fit in `room`.
fn skills_read(entries: &[Entry], mut room: usize) -> Vec<(String, String)> {
    let (mut read, mut asked) = (Vec::new(), BTreeMap::new());
    for entry in entries {
        match entry {
            Entry::Compaction(earlier) => read.clone_from(&earlier.skills),
            Entry::Reply(reply) => {
                for call in reply.calls().filter(|call| call.name == Tool::ReadFile.name()) {
                    if let Ok(Action::ReadFile(file)) = Tool::ReadFile.action(&call.arguments)
                        && skills::is_skill(&file.path)
                        && file.offset <= Some(1)
                    {
                        asked.insert(&call.id, file.path);
                    }
                }
            }
            Entry::CallResult(result) => {
                if let Some(path) = asked.remove(&result.call_id).filter(|_| !result.is_error) {
                    read.retain(|(other, _)| *other != path);
                    read.push((path, result.output.clone()));
                }
            }
            _ => {}
        }
    }
    read.reverse();
    read.retain(|(_, text)| room.checked_sub(text.len()).map(|left| room = left).is_some());
    read.reverse();
    read
}

/// At most `room` bytes from the start, which end with a line where they can.
fn first_part(record: &str, room: usize) -> &str {
    let part = &record[..record.ceil_char_boundary(room.max(1))];
    let line_end = part.rfind('\n').filter(|at| part.len() < record.len() && *at > room / 2);
    line_end.map_or(part, |at| &part[..=at])
}

fn ask_for_notes(notes: &str, part: &str) -> String {
    match notes {
        "" => part.to_owned(),
        notes => format!(
            "<your notes on the record so far>\n{notes}\n</notes>\n\nThe record goes on:\n\n{part}"
        ),
    }
}
