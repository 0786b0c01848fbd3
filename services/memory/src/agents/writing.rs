//! The tools that write. A proposal takes effect at once, and people review it afterwards.

use std::time::SystemTime;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::{
        facts::{Confidence, Fact},
        policies::Policy,
    },
    id::{FactId, PolicyId},
    limit,
    problem::{Code, Problem},
    text::Name,
    tool::{
        ProposeFact, ProposePolicy, RecordObservation, Remember, SupersedeFact, SupersedePolicy,
        UpdateMyNotes,
    },
};

use super::{AgentContext, Receipt, hot};
use crate::{
    facts::{self, Ledger, store::Row},
    notes, policies,
    words::tidy,
};

pub enum Write {
    Fact(ProposeFact),
    Policy(ProposePolicy),
    SupersedeFact(SupersedeFact),
    SupersedePolicy(SupersedePolicy),
    Remember(Remember),
    Consolidate,
    Observe(RecordObservation),
    Notes(UpdateMyNotes),
}

impl AgentContext {
    pub(super) async fn write(&self, commit: &mut Commit, write: Write) -> Result<Receipt> {
        let ledger = &Ledger::lock(commit, self.principal.workspace_id).await?;
        let text = match write {
            Write::Fact(call) => return self.propose_fact(commit, ledger, call).await,
            Write::Policy(call) => self.propose_policy(commit, ledger, call).await?,
            Write::SupersedeFact(call) => return self.supersede_fact(commit, ledger, call).await,
            Write::SupersedePolicy(call) => self.supersede_policy(commit, ledger, call).await?,
            Write::Remember(call) => hot::remember(commit, self, call).await?,
            Write::Consolidate => hot::consolidate(commit, ledger, self).await?,
            Write::Notes(call) => {
                notes::write(commit, ledger, self.session()?.agent_id, &call.content).await?;
                "Your notes are replaced.".to_owned()
            }
            Write::Observe(call) => {
                let agent = self.session()?.agent_id;
                let old = notes::read(commit, ledger.workspace, agent).await?.content;
                let new = format!("{}\n{}", old.trim_end(), call.observation);
                if new.len() > limit::NOTES {
                    let advice = format!(
                        "Your notes would pass {} bytes. Shorten them with `update_my_notes`.",
                        limit::NOTES
                    );
                    return Err(Code::TooLarge.because(advice).into());
                }
                notes::write(commit, ledger, agent, new.trim_start_matches('\n')).await?;
                "That is added to your notes.".to_owned()
            }
        };
        Ok(Receipt { text, written: None })
    }

    async fn propose_fact(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: ProposeFact,
    ) -> Result<Receipt> {
        self.require_own_role(call.agent_role)?;
        let mut fact = facts::draft(&call.domain, &call.topic, &call.content, self.author())?;
        self.require_write_if_strict(&fact.domain)?;
        fact.confidence = call.confidence.map_or(fact.confidence, Confidence::get);
        if let Some(name) = call.repo {
            let repos = &self.principal.repos;
            let repo = repos.iter().find(|(id, known)| **known == *name || id.to_string() == *name);
            let unknown = || {
                let known = Vec::from_iter(repos.values().map(String::as_str)).join(", ");
                Problem::invalid("repo", format_args!("`{name}` is not among your [{known}]"))
            };
            fact.repo_id = Some(*repo.ok_or_else(unknown)?.0);
        }
        let (new_id, is_visible) = (fact.id, self.grants.can_see(&fact.domain));
        let id = ledger.write(commit, vec![fact]).await?[0];
        // An id holds the time of its creation, so in a hidden domain it would reveal whether the
        // fact was already known.
        let text = match (is_visible, id == new_id) {
            (false, _) => "Stored.".to_owned(),
            (true, true) => format!("Stored as {id}."),
            (true, false) => format!("That was already known, and is reinforced: {id}."),
        };
        Ok(Receipt { text, written: Some(id) })
    }

    async fn propose_policy(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: ProposePolicy,
    ) -> Result<String> {
        self.require_own_role(call.agent_role)?;
        let policy = policies::draft(&call.domain, &call.rule, self.author())?;
        self.grants.require_write(&policy.domain)?;
        let Policy { id, active, .. } = policies::write(
            commit,
            ledger,
            Policy { active: !self.principal.strict_memory, ..policy },
        )
        .await?;
        Ok(format!(
            "Stored as {id}. It is {}.",
            if active { "active" } else { "inactive until a person activates it" }
        ))
    }

    /// Retires a fact, optionally in favour of another or of new content. The successor must be
    /// live, so a chain of successors cannot loop.
    async fn supersede_fact(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: SupersedeFact,
    ) -> Result<Receipt> {
        let has_new_content = call.content.is_some();
        let old = self.live_fact(commit, call.fact_id).await?;
        self.require_write_if_strict(&old.domain)?;
        let successor = match (call.superseded_by, call.content) {
            (Some(_), Some(_)) => {
                return Err(
                    Problem::invalid("content", "give this or `superseded_by`, not both").into()
                );
            }
            (Some(id), None) => Some(self.live_fact(commit, id).await?.id),
            (None, Some(content)) => {
                let new = Fact {
                    repo_id: old.repo_id,
                    ..facts::draft(&old.domain, &old.topic, &content, self.author())?
                };
                ledger.write(commit, vec![new]).await?.pop()
            }
            (None, None) => None,
        };
        let id = old.id;
        if successor == Some(id) {
            return Err(replaces_itself(id).into());
        }
        ledger.supersede(commit, old, successor).await?;
        Ok(Receipt {
            text: superseded(id, successor),
            written: successor.filter(|_| has_new_content),
        })
    }

    async fn supersede_policy(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: SupersedePolicy,
    ) -> Result<String> {
        let old = self.live_policy(commit, call.policy_id).await?;
        self.require_write_if_strict(&old.domain)?;
        match call.superseded_by {
            Some(id) if id == old.id => return Err(replaces_itself(id).into()),
            Some(id) => drop(self.live_policy(commit, id).await?),
            None => {}
        }
        let (superseded_at, superseded_by) = (Some(SystemTime::now().into()), call.superseded_by);
        let retired =
            Policy { active: false, version: old.version + 1, superseded_at, superseded_by, ..old };
        policies::save(commit, ledger, &retired).await?;
        Ok(superseded(retired.id, superseded_by))
    }

    async fn live_fact(&self, commit: &mut Commit, id: FactId) -> Result<Row> {
        let fact = facts::store::get(commit, self.principal.workspace_id, id).await?;
        self.require_visible_and_live(id, &fact.domain, fact.superseded_at.is_none())?;
        Ok(fact)
    }

    async fn live_policy(&self, commit: &mut Commit, id: PolicyId) -> Result<Policy> {
        let policy = policies::get(commit, self.principal.workspace_id, id).await?;
        self.require_visible_and_live(id, &policy.domain, policy.superseded_at.is_none())?;
        Ok(policy)
    }

    /// Something in a hidden domain is reported as not found, so that its existence stays hidden
    /// too.
    fn require_visible_and_live(
        &self,
        id: impl std::fmt::Display,
        domain: &str,
        is_live: bool,
    ) -> Result<(), Problem> {
        if !self.grants.can_see(domain) {
            return Err(Problem::not_found(id));
        }
        let why =
            "so it can neither be superseded again nor replace anything, which could form a loop";
        is_live.then_some(()).ok_or_else(|| {
            Code::WrongState.because(format_args!("{id} is already superseded, {why}"))
        })
    }

    fn require_own_role(&self, claimed: Option<Name>) -> Result<(), Problem> {
        let actual = &self.grants.role;
        let refusal = || {
            Problem::invalid(
                "agent_role",
                format_args!("your role is `{actual}`, and you cannot act in another"),
            )
        };
        claimed.is_none_or(|role| tidy(&role) == *actual).then_some(()).ok_or_else(refusal)
    }

    /// Only a workspace with strict memory needs a `write` grant for this change.
    pub(super) fn require_write_if_strict(&self, domain: &str) -> Result<(), Problem> {
        if self.principal.strict_memory { self.grants.require_write(domain) } else { Ok(()) }
    }
}

fn replaces_itself(id: impl std::fmt::Display) -> Problem {
    Problem::invalid(
        "superseded_by",
        format_args!("{id} cannot replace itself, which would form a loop"),
    )
}

fn superseded<Id: std::fmt::Display>(id: Id, by: Option<Id>) -> String {
    by.map_or_else(|| format!("{id} is superseded."), |by| format!("{id} is superseded by {by}."))
}
