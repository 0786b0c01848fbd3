//! The part of a system prompt that comes from memory: active policies and the agent's own notes.

use naqsha_db::{Db, Result};
use naqsha_protocol::internal::memory::{Brief, Briefed};

use super::{AgentContext, marked, within_budget};
use crate::notes;

const INTRODUCTION: &str = include_str!("../../prompts/memory.md");
/// The bytes of a prompt that policies may take.
const POLICY_BYTES: usize = 32 * 1024;

/// The oldest policies go in first. If any do not fit, both the agent and its people are told.
pub async fn brief(db: Db, Brief { principal }: Brief) -> Result<Briefed> {
    let db = &mut *db.read().await?;
    let agent = AgentContext::new(db, principal).await?;
    let (shown, left_out) =
        within_budget(agent.active_policies(db, None, None).await?, POLICY_BYTES);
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
            "Only {} active policies fit in the {POLICY_BYTES} bytes that a prompt has for them. \
             The agent was told to read the rest with a tool.",
            shown.len()
        )
    });
    let (workspace, agent_id) = (agent.principal.workspace_id, agent.session()?.agent_id);
    let notes = notes::read(db, workspace, agent_id).await?;
    if !notes.content.trim().is_empty() {
        sections.push(marked("your_notes", [notes.content]));
    }
    Ok(Briefed { text: sections.join("\n\n"), warning })
}
