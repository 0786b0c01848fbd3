//! The part of a system prompt that comes from memory: active policies and the agent's own notes.

use naqsha_db::{Db, Result};
use naqsha_protocol::internal::memory::{Brief, Briefed};

use super::{Worker, marked, within_budget};
use crate::notes;

const INTRODUCTION: &str = include_str!("../../prompts/memory.md");
/// The bytes of a prompt that policies may take.
const POLICIES: usize = 32 * 1024;

/// The oldest policies go in first. If any do not fit, both the agent and its people are told.
pub async fn brief(db: Db, Brief { agency }: Brief) -> Result<Briefed> {
    let worker = Worker::new(&db, agency).await?;
    let (shown, left_out) = within_budget(worker.active_policies(&db, None, None).await?, POLICIES);
    let mut sections = vec![INTRODUCTION.trim_end().to_owned()];
    if !shown.is_empty() {
        sections.push(marked("policies", &shown));
    }
    let warning = shown.last().filter(|_| !left_out.is_empty()).map(|last| {
        let after = &last["id"];
        sections.push(format!(
            "More policies are active than fit here. Before you do anything else, read the rest: \
             call `list_policies` with `after` set to {after}."
        ));
        format!(
            "Only {} active policies fit in the {POLICIES} bytes that a prompt has for them. \
             The agent was told to read the rest with a tool.",
            shown.len()
        )
    });
    let own =
        notes::read(&mut *db.read().await?, worker.agency.workspace_id, worker.session()?.agent_id)
            .await?;
    if !own.content.trim().is_empty() {
        sections.push(marked("your_notes", [own.content]));
    }
    Ok(Briefed { text: sections.join("\n\n"), warning })
}
