//! Reading a run's stored transcript. The turns of a conversation share one, so a runner remembers what
//! it has read, and asks the planner only for what has been added. A late turn then costs the planner
//! no more than an early one.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use naqsha_protocol::{
    api::runs::RunKind, id::SpaceId, internal::attempt::ReadTranscript, problem::Problem,
    text::json_len, transcript::Entry,
};

use super::Attempt;

/// The bytes of transcripts that a runner remembers.
const CAPACITY: u64 = 64 << 20;
const FORGET_AFTER: Duration = Duration::from_mins(30);

pub struct Conversations(Cache<SpaceId, Arc<Remembered>>);

struct Remembered {
    /// The position of the first entry.
    start: i32,
    rewrites: i32,
    entries: Vec<Entry>,
    bytes: usize,
}

impl Default for Conversations {
    fn default() -> Self {
        let weigh =
            |_: &SpaceId, known: &Arc<Remembered>| known.bytes.try_into().unwrap_or(u32::MAX);
        Self(
            Cache::builder()
                .max_capacity(CAPACITY)
                .weigher(weigh)
                .time_to_idle(FORGET_AFTER)
                .build(),
        )
    }
}

impl Attempt<'_> {
    /// The entries that the assignment names as the run's history.
    pub(super) async fn history(&self) -> Result<Vec<Entry>, Problem> {
        let start = self.run.history.start;
        let rewrites = self.run.rewrites;
        let space = self.run.space_id;
        if self.run.kind != RunKind::Turn {
            return self.read_from(start).await;
        }
        let cache = &self.runner.conversations.0;
        let entries = match cache
            .get(&space)
            .filter(|known| (known.start, known.rewrites) == (start, rewrites))
        {
            Some(known) => self.read_on(&known.entries).await?,
            None => self.read_from(start).await?,
        };
        let bytes = json_len(&entries);
        cache.insert(
            space,
            Arc::new(Remembered { start, rewrites, entries: entries.clone(), bytes }),
        );
        Ok(entries)
    }

    /// A transcript only grows, but retention or a restored backup can begin it anew. A prompt names its
    /// run, so if the last one that is remembered is still in its place, all before it is too.
    async fn read_on(&self, known: &[Entry]) -> Result<Vec<Entry>, Problem> {
        let start = self.run.history.start;
        if let Some(prompt) = known.iter().rposition(|entry| matches!(entry, Entry::Prompt { .. }))
        {
            let rest = self.read_from(start + prompt as i32).await?;
            if rest.first() == Some(&known[prompt]) {
                return Ok(known[..prompt].iter().cloned().chain(rest).collect());
            }
        }
        self.read_from(start).await
    }

    async fn read_from(&self, start: i32) -> Result<Vec<Entry>, Problem> {
        let (lease, mut entries) = (self.run.lease, Vec::new());
        while let from = start + entries.len() as i32
            && from < self.run.history.end
        {
            let page = self.ask(&ReadTranscript { lease, from }).await?;
            if page.is_empty() {
                return Err(Problem::not_found(format_args!("entry {from} of the transcript")));
            }
            entries.extend(page);
        }
        Ok(entries)
    }
}
