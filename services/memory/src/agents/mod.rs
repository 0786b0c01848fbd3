//! What an agent gets from memory: a part of its prompt, and its tools. A domain that the agent's
//! role may not read appears in neither, nor in any hint or error.

mod context;
mod hot;
mod policies;
mod prompt;
mod reading;
mod refusals;
mod writing;

use std::sync::Arc;

use naqsha_db::{Db, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::sources::source_paths,
    id::RepoId,
    internal::{
        approval::Filing,
        memory::{Pinned, RunTool, RunToolAs, VouchFor},
    },
    problem::Problem,
    text::to_json,
    tool::{Action, MemoryAction, Tool},
    transcript::Call,
};
use serde_json::json;

use self::{
    context::{AgentContext, Receipt},
    writing::Write,
};
pub use self::{
    hot::expire as expire_hot_items,
    prompt::{brief, find_facts},
};
use crate::{facts, pinning::pin_on_base, semantic::Semantic};

/// A call, with what its caller has worked out for it.
struct Request {
    call: Call,
    pinned: Option<Pinned>,
    thread_urls: Vec<String>,
}

/// What is committed together with a write.
enum Record<'a> {
    /// A run that resumes may repeat its call, so the reply is stored under this key.
    Receipt(idempotency::Key),
    /// A person's call over MCP gets an entry in the audit log.
    Audit(&'a Caller),
}

/// Runs a tool for an agent's run.
pub async fn run_tool(
    semantic: Arc<Semantic>,
    db: Db,
    RunTool { principal, call, pinned, thread_urls }: RunTool,
) -> Result<String> {
    let agent = AgentContext::new(&mut *db.read().await?, principal).await?;
    let (workspace, sender) = (agent.principal.workspace_id, agent.session()?.run_id.into());
    let key = idempotency::Key { workspace, sender, key: call.number.to_string() };
    run(
        &semantic,
        &db,
        &agent,
        Request { call: call.call, pinned, thread_urls },
        Record::Receipt(key),
    )
    .await
}

/// Runs a tool for a person who calls it over MCP. The planner says which role and repositories
/// apply.
pub async fn run_tool_as(
    semantic: Arc<Semantic>,
    db: Db,
    RunToolAs { caller, call }: RunToolAs,
) -> Result<String> {
    let principal = db.bus().call(&VouchFor { caller: caller.clone() }).await?;
    let agent = AgentContext::new(&mut *db.read().await?, principal).await?;
    let pinned = pin_for_person(&db, &agent, &call).await?;
    run(
        &semantic,
        &db,
        &agent,
        Request { call, pinned, thread_urls: Vec::new() },
        Record::Audit(&caller),
    )
    .await
}

/// Naqsha cannot see a person's checkout, so the sources of their facts are pinned to the base branch.
async fn pin_for_person(db: &Db, agent: &AgentContext, call: &Call) -> Result<Option<Pinned>> {
    let workspace = agent.principal.workspace_id;
    let (repo, sources): (Option<RepoId>, _) = match action_of(call)?.1 {
        MemoryAction::ProposeFact(call) if let Some(sources) = call.sources.clone() => {
            (agent.repo_or_only(call.repo.as_deref())?, sources)
        }
        MemoryAction::SupersedeFact(call) if let Some(sources) = call.sources.clone() => {
            let old = facts::store::by_id(&mut *db.read().await?, workspace, &[call.fact_id])
                .await?
                .pop();
            let old = old.filter(|old| agent.grants.can_see(&old.fact.domain));
            let old = old.ok_or_else(|| Problem::not_found(call.fact_id))?;
            (old.fact.repo_id.or(agent.repo_or_only(None)?), sources)
        }
        _ => return Ok(None),
    };
    let sources = pin_on_base(db.bus(), workspace, repo, source_paths(&sources)?).await?;
    Ok(repo.filter(|_| !sources.is_empty()).map(|repo_id| Pinned { repo_id, sources }))
}

fn action_of(call: &Call) -> Result<(Tool, MemoryAction), Problem> {
    let tool = Tool::named(&call.name).ok_or_else(|| Problem::not_found(&call.name))?;
    match tool.action(&call.arguments)? {
        Action::Memory(action) => Ok((tool, action)),
        _ => Err(Problem::not_found(format_args!("in memory, the tool {}", call.name))),
    }
}

async fn run(
    semantic: &Semantic,
    db: &Db,
    agent: &AgentContext,
    Request { call, pinned, thread_urls }: Request,
    record: Record<'_>,
) -> Result<String> {
    let (tool, action) = action_of(&call)?;
    let write = match action {
        MemoryAction::SearchMemory(call) => return agent.search(db, semantic, call).await,
        MemoryAction::ListActivePolicies(call) => return agent.policies(db, call).await,
        MemoryAction::ListMemoryDomains(_) => return agent.domains(db).await,
        MemoryAction::GetMyNotes(_) => return agent.notes(db).await,
        MemoryAction::ProposeFact(call) => Write::Fact(call, pinned),
        MemoryAction::ProposePolicy(call) => Write::Policy(call, thread_urls),
        MemoryAction::SupersedeFact(call) => Write::SupersedeFact(call, pinned),
        MemoryAction::SupersedePolicy(call) => Write::SupersedePolicy(call),
        MemoryAction::Remember(call) => Write::Remember(call),
        MemoryAction::ConsolidateMemory(_) => Write::Consolidate,
        MemoryAction::RecordObservation(call) => Write::Observe(call),
        MemoryAction::UpdateMyNotes(call) => Write::Notes(call),
    };

    let mut commit = db.begin().await?;
    let Receipt { text, written } = match record {
        Record::Receipt(key) => {
            let receipt = match idempotency::reserve(&mut commit, &key, &to_json(&call)).await? {
                Some(receipt) => receipt,
                None => agent.write(&mut commit, write).await?,
            };
            idempotency::remember(&mut commit, &key, &receipt).await?;
            receipt
        }
        Record::Audit(caller) => {
            let receipt = agent.write(&mut commit, write).await?;
            commit.audit(json!({"fact_id": receipt.written, "agent_role": agent.grants.role}));
            commit.attribute(caller, &format!("mcp.{}", tool.name()));
            receipt
        }
    };
    commit.finish().await?;
    if matches!(tool, Tool::ProposePolicy | Tool::SupersedePolicy) {
        // Whoever reads the reply then finds any request in the inbox.
        db.hurry::<Filing>().await?;
    }
    Ok(text + &agent.close_facts(db, semantic, written).await)
}
