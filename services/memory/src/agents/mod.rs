//! Memory as an agent meets it: a part of its prompt, and its tools. A domain that its role may not
//! read appears in neither, nor in any hint or error.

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

use self::writing::Write;
pub use self::{hot::expire as expire_hot_items, prompt::brief};
use crate::{grants::Grants, search::Lens, semantic::Semantic};

/// An agent at work, with what its role is granted.
struct Worker {
    agency: MemoryPrincipal,
    grants: Grants,
}

/// What a write tells the agent. It is kept so that a repeat gets the same, and holds no fact's text.
#[derive(Serialize, Deserialize)]
struct Receipt {
    text: String,
    /// A fact whose close neighbours the agent should hear of.
    written: Option<FactId>,
}

/// What is stored with a write, beside it.
enum Record<'a> {
    /// A run may bring its call again.
    Receipt(idempotency::Key),
    Audit(&'a Caller),
}

pub async fn run_tool(
    semantic: Arc<Semantic>,
    db: Db,
    RunTool { agency, call }: RunTool,
) -> Result<String> {
    let worker = Worker::new(&db, agency).await?;
    let (workspace, sender) = (worker.agency.workspace_id, worker.session()?.run_id.into());
    let key = idempotency::Key { workspace, sender, key: call.number.to_string() };
    run(&semantic, &db, &worker, call.call, Record::Receipt(key)).await
}

pub async fn run_tool_as(
    semantic: Arc<Semantic>,
    db: Db,
    RunToolAs { caller, call }: RunToolAs,
) -> Result<String> {
    let agency = db.bus().call(&VouchFor { caller: caller.clone() }).await?;
    run(&semantic, &db, &Worker::new(&db, agency).await?, call, Record::Audit(&caller)).await
}

async fn run(
    semantic: &Semantic,
    db: &Db,
    worker: &Worker,
    call: Call,
    record: Record<'_>,
) -> Result<String> {
    let tool = Tool::named(&call.name).ok_or_else(|| Problem::not_found(&call.name))?;
    let Action::Memory(action) = tool.action(&call.arguments)? else {
        return Err(Problem::not_found(format_args!("in memory, the tool {}", call.name)).into());
    };
    let write = match action {
        MemoryAction::SearchMemory(call) => return worker.search(db, semantic, call).await,
        MemoryAction::ListActivePolicies(call) => return worker.policies(db, call).await,
        MemoryAction::ListMemoryDomains(_) => return worker.domains(db).await,
        MemoryAction::GetMyNotes(_) => return worker.notes(db).await,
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
                None => worker.write(&mut commit, write).await?,
            };
            idempotency::remember(&mut commit, &key, &receipt).await?;
            receipt
        }
        Record::Audit(caller) => {
            let receipt = worker.write(&mut commit, write).await?;
            commit.audit(json!({"fact_id": receipt.written, "agent_role": worker.grants.role}));
            commit.attribute(caller, &format!("mcp.{}", tool.name()));
            receipt
        }
    };
    commit.finish().await?;
    Ok(text + &worker.close_facts(db, semantic, written).await)
}

impl Worker {
    async fn new(db: &Db, agency: MemoryPrincipal) -> Result<Self> {
        let (workspace, role) = (agency.workspace_id, agency.role.as_deref());
        let db = &mut *db.read().await?;
        let mut grants = Grants::of(db, workspace, role).await?;
        for role in &agency.delegated_by {
            grants.limit_to(&Grants::of(db, workspace, role.as_deref()).await?);
        }
        Ok(Self { agency, grants })
    }

    /// Notes and the hot tier belong to an agent of the workspace.
    fn session(&self) -> Result<Session, Problem> {
        match self.agency.actor {
            Actor::Run(session) => Ok(session),
            Actor::Person(_) => Err(Problem::not_found("outside a run, this tool")),
        }
    }

    fn author(&self) -> Author {
        match self.agency.actor {
            Actor::Run(Session { agent_id, run_id, .. }) => {
                Author { user_id: None, agent_id: Some(agent_id), run_id: Some(run_id) }
            }
            Actor::Person(user) => Author { user_id: Some(user), agent_id: None, run_id: None },
        }
    }

    /// An agent finds the facts of the whole workspace, and those of its space's repositories.
    fn lens(&self) -> Lens {
        let repos = Some(self.agency.repos.keys().copied().collect());
        Lens { workspace: self.agency.workspace_id, sight: self.grants.sight(), repos }
    }
}

/// Text from memory, as lines of JSON that cannot close their tag or pass for anything else.
fn marked(tag: &str, items: impl IntoIterator<Item = impl Serialize>) -> String {
    let lines: String =
        items.into_iter().map(|item| to_json(&item).replace("</", "<\\/") + "\n").collect();
    format!("<{tag}>\n{lines}</{tag}>")
}

/// The first of `items` that fit in `budget` bytes, and the rest.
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
