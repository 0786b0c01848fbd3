//! Memory as an agent meets it: a part of its prompt, and its tools. A domain that its role may not
//! read appears in neither, nor in any hint or error.

mod hot;
mod prompt;
mod reading;
mod writing;

use std::sync::Arc;

use naqsha_db::{Db, Result, idempotency};
use naqsha_protocol::{
    api::facts::Author,
    id::FactId,
    memory::{Agency, RunTool},
    problem::Problem,
    text::to_json,
    tool::{Action, MemoryAction, Tool},
};
use serde::{Deserialize, Serialize};

use self::writing::Write;
pub use self::{hot::expire as expire_hot_items, prompt::brief};
use crate::{grants::Grants, search::Lens, semantic::Semantic};

/// An agent at work, with what its role is granted.
struct Worker {
    agency: Agency,
    grants: Grants,
}

/// What a write tells the agent. It is kept so that a repeat gets the same, and holds no fact's text.
#[derive(Serialize, Deserialize)]
struct Receipt {
    text: String,
    /// A fact whose close neighbours the agent should hear of.
    written: Option<FactId>,
}

pub async fn run_tool(semantic: Arc<Semantic>, db: Db, request: RunTool) -> Result<String> {
    let RunTool { agency, position, call } = request;
    let tool = Tool::named(&call.name).ok_or_else(|| Problem::not_found(&call.name))?;
    let Action::Memory(action) = tool.action(&call.arguments)? else {
        return Err(Problem::not_found(format_args!("in memory, the tool {}", call.name)).into());
    };
    let worker = Worker::new(&db, agency).await?;
    let write = match action {
        MemoryAction::SearchMemory(call) => return worker.search(&db, &semantic, call).await,
        MemoryAction::ListActivePolicies(call) => return worker.policies(&db, call).await,
        MemoryAction::ListMemoryDomains(_) => return worker.domains(&db).await,
        MemoryAction::GetMyNotes(_) => return worker.notes(&db).await,
        MemoryAction::ProposeFact(call) => Write::Fact(call),
        MemoryAction::ProposePolicy(call) => Write::Policy(call),
        MemoryAction::SupersedeFact(call) => Write::SupersedeFact(call),
        MemoryAction::SupersedePolicy(call) => Write::SupersedePolicy(call),
        MemoryAction::Remember(call) => Write::Remember(call),
        MemoryAction::ConsolidateMemory(_) => Write::Consolidate,
        MemoryAction::RecordObservation(call) => Write::Observe(call),
        MemoryAction::UpdateMyNotes(call) => Write::Notes(call),
    };

    let Agency { workspace_id: workspace, run_id, .. } = worker.agency;
    let key = idempotency::Key { workspace, sender: run_id.into(), key: position.to_string() };
    let mut commit = db.begin().await?;
    let receipt = match idempotency::reserve(&mut commit, &key, &to_json(&call)).await? {
        Some(receipt) => receipt,
        None => worker.write(&mut commit, write).await?,
    };
    idempotency::remember(&mut commit, &key, &receipt).await?;
    commit.finish().await?;
    let Receipt { text, written } = receipt;
    Ok(text + &worker.close_facts(&db, &semantic, written).await)
}

impl Worker {
    async fn new(db: &Db, agency: Agency) -> Result<Self> {
        let grants = Grants::of(&mut *db.read().await?, agency.workspace_id, &agency.agent).await?;
        Ok(Self { agency, grants })
    }

    fn author(&self) -> Author {
        Author {
            user_id: None,
            agent_id: Some(self.agency.agent.id),
            run_id: Some(self.agency.run_id),
        }
    }

    /// An agent finds the facts of the whole workspace, and those of its space's repositories.
    fn lens(&self) -> Lens {
        let repos = Some(self.agency.repos.iter().map(|repo| repo.id).collect());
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
