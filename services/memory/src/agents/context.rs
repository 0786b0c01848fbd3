//! For whom a tool runs, and how stored text is shown to a model.

use naqsha_db::Result;
use naqsha_protocol::{
    api::{
        facts::{Author, Fact},
        sources::{FactSource, Staleness},
    },
    id::{FactId, RepoId},
    internal::memory::{Actor, MemoryPrincipal, Session},
    problem::Problem,
    text::to_json,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::PgConnection;

use crate::{grants::Grants, scope::SearchScope};

/// The agent, or the person acting in an agent's role, for whom a tool runs, with its grants.
pub struct AgentContext {
    pub principal: MemoryPrincipal,
    pub grants: Grants,
}

/// The reply to a write. It is stored so that a repeated call gets the same reply. It holds no
/// fact's text, which must not outlive the fact.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub text: String,
    /// The fact that was written, if any. The agent is shown the facts that are similar to it.
    pub written: Option<FactId>,
}

impl AgentContext {
    /// Loads the grants. A delegate gets no more than each agent that delegated to it has.
    pub async fn new(db: &mut PgConnection, principal: MemoryPrincipal) -> Result<Self> {
        let (workspace, role) = (principal.workspace_id, principal.role.as_deref());
        let mut grants = Grants::of(db, workspace, role).await?;
        for role in &principal.delegated_by {
            grants.limit_to(&Grants::of(db, workspace, role.as_deref()).await?);
        }
        Ok(Self { principal, grants })
    }

    /// Fails outside of a run, because notes and the hot tier belong to one of the workspace's
    /// agents.
    pub fn session(&self) -> Result<Session, Problem> {
        match self.principal.actor {
            Actor::Run(session) => Ok(session),
            Actor::Person(_) => Err(Problem::not_found("outside a run, this tool")),
        }
    }

    pub fn author(&self) -> Author {
        match self.principal.actor {
            Actor::Run(Session { agent_id, run_id, .. }) => {
                Author { user_id: None, agent_id: Some(agent_id), run_id: Some(run_id) }
            }
            Actor::Person(user) => Author { user_id: Some(user), agent_id: None, run_id: None },
        }
    }

    /// Only a workspace with strict memory needs a `write` grant for this change.
    pub fn require_write_if_strict(&self, domain: &str) -> Result<(), Problem> {
        if self.principal.strict_memory { self.grants.require_write(domain) } else { Ok(()) }
    }

    /// Finds one of the agent's repositories by its name or its id.
    pub fn repo_named(&self, name: &str) -> Result<RepoId, Problem> {
        let repos = &self.principal.repos;
        let repo = repos.iter().find(|(id, known)| *known == name || id.to_string() == name);
        repo.map(|(id, _)| *id).ok_or_else(|| {
            let known = Vec::from_iter(repos.values().map(String::as_str)).join(", ");
            Problem::invalid("repo", format_args!("`{name}` is not among your [{known}]"))
        })
    }

    /// The repository that a call names, or else the agent's only one.
    pub fn repo_or_only(&self, name: Option<&str>) -> Result<Option<RepoId>, Problem> {
        let repos = &self.principal.repos;
        let only = repos.keys().next().copied().filter(|_| repos.len() == 1);
        name.map_or(Ok(only), |name| self.repo_named(name).map(Some))
    }

    /// A fact as the model sees it. The planner knows such a line by its start, when the fact is deleted.
    pub fn shown(&self, fact: &Fact) -> Value {
        let mut shown = json!({
            "id": fact.id, "domain": fact.domain, "topic": fact.topic, "content": fact.content,
            "confidence": fact.confidence, "observed": fact.observed_at.date_naive(),
        });
        if let Some(name) = fact.repo_id.and_then(|repo| self.principal.repos.get(&repo)) {
            shown["repo"] = json!(name);
        }
        if !fact.sources.is_empty() {
            shown["sources"] = fact.sources.iter().map(|source| &*source.path).collect();
        }
        let why_stale = fact.sources.iter().filter_map(|FactSource { path, stale, .. }| {
            Some(match (*stale)? {
                Staleness::Changed => format!("{path} has changed since"),
                Staleness::Removed => format!("{path} is gone"),
                Staleness::Abandoned => {
                    format!("the work on {path} was given up, and never merged")
                }
            })
        });
        if fact.stale {
            shown["stale"] = json!(Vec::from_iter(why_stale).join("; "));
        } else if fact.unmerged {
            shown["unmerged"] = json!(true);
        }
        shown
    }

    /// An agent finds the facts of the whole workspace, and those of its space's repositories.
    pub fn search_scope(&self) -> SearchScope {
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
pub fn marked(tag: &str, items: impl IntoIterator<Item = impl Serialize>) -> String {
    let lines: String =
        items.into_iter().map(|item| to_json(&item).replace("</", "<\\/") + "\n").collect();
    format!("<{tag}>\n{lines}</{tag}>")
}

/// Splits `items` into those that fit in `budget` bytes and the rest. The first always counts as
/// fitting.
pub fn within_budget<T: Serialize>(mut items: Vec<T>, budget: usize) -> (Vec<T>, Vec<T>) {
    let mut bytes = 0;
    let fitting = items.iter().take_while(|item| {
        let is_first = bytes == 0;
        bytes += to_json(item).len() + 1;
        is_first || bytes <= budget
    });
    let rest = items.split_off(fitting.count());
    (items, rest)
}
