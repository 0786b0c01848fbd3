//! What a run gets from memory without asking: its policies and notes, and the facts that bear on its request.

use naqsha_protocol::{
    internal::memory::Pinned,
    mode::Mode,
    text::RepoPath,
    tool::{Action, MemoryAction, Output, ProposeFact, SupersedeFact, Tool},
    transcript::{Entry, NumberedCall},
};

use super::{AgentLoop, Failure};

const AWAY: &str =
    "# Memory\n\nMemory is out of reach, so this run goes without its policies and notes.";

impl AgentLoop<'_, '_> {
    pub(super) async fn read_memory(&mut self) -> Result<(), Failure> {
        self.memory = match self.task.memory {
            Some(memory) => Some(memory.clone()),
            None => self.supervisor.read_memory().await?,
        };
        if self.lacks_policies() { Err(Failure::MemoryAway) } else { Ok(()) }
    }

    /// A run that began by only reading may be let write at any call.
    pub(super) fn lacks_policies(&self) -> bool {
        self.task.has_model && self.memory.is_none() && self.journal.mode() == Mode::Agent
    }

    pub(super) fn memory_section(&self) -> &str {
        self.memory.as_ref().map_or(AWAY, |memory| &memory.text)
    }

    /// Adds the facts once the run has its prompt, and again after a compaction, which leaves them out.
    pub(super) async fn give_facts(&mut self) -> Result<(), Failure> {
        let is_too_late = |entry: &Entry| matches!(entry, Entry::Facts(_) | Entry::Reply(_));
        if self.memory.as_ref().is_some_and(|memory| memory.has_facts)
            && !self.journal.since_prompt().any(is_too_late)
            && let Some(facts) = self.supervisor.read_facts().await?
        {
            self.journal.push(Entry::Facts(facts));
        }
        Ok(())
    }

    /// Relays a call of a memory tool. Only the runner can say what a fact's sources hold.
    pub(super) async fn use_memory(&self, call: &NumberedCall) -> Result<Output, Failure> {
        let action =
            Tool::named(&call.call.name).and_then(|tool| tool.action(&call.call.arguments).ok());
        let (sources, repo) = match action {
            Some(Action::Memory(MemoryAction::ProposeFact(ProposeFact {
                sources, repo, ..
            }))) => (sources, repo),
            Some(Action::Memory(MemoryAction::SupersedeFact(SupersedeFact {
                sources, ..
            }))) => (sources, None),
            _ => (None, None),
        };
        let sources: Vec<RepoPath> = sources.unwrap_or_default();
        let pinned: Option<Pinned> = match sources.is_empty() {
            true => None,
            false => match self.checkouts.pin(&sources, repo.as_deref()).await? {
                Ok(pinned) => Some(pinned),
                Err(why) => return Ok(Err(why)),
            },
        };
        Ok(self.supervisor.use_memory(call.clone(), pinned).await?)
    }
}
