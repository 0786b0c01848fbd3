//! What an agent gets from memory: a part of its prompt, and its tools. A domain that the agent's
//! role may not read appears in neither, nor in any hint or error.

mod hot;
mod prompt;
mod reading;
mod writing;

use std::sync::Arc;

use naqsha_db::{Db, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::facts::Author,
    id::FactId,
    internal::memory::{Actor, MemoryPrincipal, RunTool, RunToolAs, Session, VouchFor},
    problem::Problem,
    text::to_json,
    tool::{Action, MemoryAction, Tool},
    transcript::Call,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::PgConnection;

use self::writing::Write;
pub use self::{hot::expire as expire_hot_items, prompt::brief};
use crate::{grants::Grants, search::SearchScope, semantic::Semantic};

/// The agent, or the person acting in an agent's role, for whom a tool runs, with its grants.
struct AgentContext {
    principal: MemoryPrincipal,
    grants: Grants,
}

/// The reply to a write. It is stored so that a repeated call gets the same reply. It holds no
/// fact's text, which must not outlive the fact.
#[derive(Serialize, Deserialize)]
struct Receipt {
    text: String,
    /// The fact that was written, if any. The agent is shown the facts that are similar to it.
    written: Option<FactId>,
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
    RunTool { principal, call }: RunTool,
) -> Result<String> {
    let agent = AgentContext::new(&mut *db.read().await?, principal).await?;
    let (workspace, sender) = (agent.principal.workspace_id, agent.session()?.run_id.into());
    let key = idempotency::Key { workspace, sender, key: call.number.to_string() };
    run(&semantic, &db, &agent, call.call, Record::Receipt(key)).await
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
    run(&semantic, &db, &agent, call, Record::Audit(&caller)).await
}

async fn run(
    semantic: &Semantic,
    db: &Db,
    agent: &AgentContext,
    call: Call,
    record: Record<'_>,
) -> Result<String> {
    let tool = Tool::named(&call.name).ok_or_else(|| Problem::not_found(&call.name))?;
    let Action::Memory(action) = tool.action(&call.arguments)? else {
        return Err(Problem::not_found(format_args!("in memory, the tool {}", call.name)).into());
    };
    let write = match action {
        MemoryAction::SearchMemory(call) => return agent.search(db, semantic, call).await,
        MemoryAction::ListActivePolicies(call) => return agent.policies(db, call).await,
        MemoryAction::ListMemoryDomains(_) => return agent.domains(db).await,
        MemoryAction::GetMyNotes(_) => return agent.notes(db).await,
        MemoryAction::ProposeFact(call) => Write::Fact(call),
        MemoryAction::ProposePolicy(call) => Write::Policy(call),
        MemoryAction::SupersedeFact(call) => Write::SupersedeFact(call),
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
    Ok(text + &agent.close_facts(db, semantic, written).await)
}

impl AgentContext {
    /// Loads the grants. A delegate gets no more than each agent that delegated to it has.
    async fn new(db: &mut PgConnection, principal: MemoryPrincipal) -> Result<Self> {
        let (workspace, role) = (principal.workspace_id, principal.role.as_deref());
        let mut grants = Grants::of(db, workspace, role).await?;
        for role in &principal.delegated_by {
            grants.limit_to(&Grants::of(db, workspace, role.as_deref()).await?);
        }
        Ok(Self { principal, grants })
    }

    /// Fails outside of a run, because notes and the hot tier belong to one of the workspace's
    /// agents.
    fn session(&self) -> Result<Session, Problem> {
        match self.principal.actor {
            Actor::Run(session) => Ok(session),
            Actor::Person(_) => Err(Problem::not_found("outside a run, this tool")),
        }
    }

    fn author(&self) -> Author {
        match self.principal.actor {
            Actor::Run(Session { agent_id, run_id, .. }) => {
                Author { user_id: None, agent_id: Some(agent_id), run_id: Some(run_id) }
            }
            Actor::Person(user) => Author { user_id: Some(user), agent_id: None, run_id: None },
        }
    }

    /// An agent finds the facts of the whole workspace, and those of its space's repositories.
    fn search_scope(&self) -> SearchScope {
        let repos = Some(self.principal.repos.keys().copied().collect());
        SearchScope {
            workspace: self.principal.workspace_id,
            filter: self.grants.domain_filter(),
            repos,
        }
    }
}

/// Wraps items in `<tag>` as lines of JSON. They are escaped, so stored text can neither close the
/// tag nor pass for another part of the prompt.
fn marked(tag: &str, items: impl IntoIterator<Item = impl Serialize>) -> String {
    let lines: String =
        items.into_iter().map(|item| to_json(&item).replace("</", "<\\/") + "\n").collect();
    format!("<{tag}>\n{lines}</{tag}>")
}

/// Splits `items` into those that fit in `budget` bytes and the rest. The first always counts as
/// fitting.
fn within_budget<T: Serialize>(mut items: Vec<T>, budget: usize) -> (Vec<T>, Vec<T>) {
    let mut bytes = 0;
    let fitting = items.iter().take_while(|item| {
        let is_first = bytes == 0;
        bytes += to_json(item).len() + 1;
        is_first || bytes <= budget
    });
    let rest = items.split_off(fitting.count());
    (items, rest)
}
