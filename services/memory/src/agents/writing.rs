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

use super::{Receipt, Worker, hot};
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

impl Worker {
    pub(super) async fn write(&self, commit: &mut Commit, write: Write) -> Result<Receipt> {
        let ledger = &Ledger::lock(commit, self.agency.workspace_id).await?;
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
            let repos = &self.agency.repos;
            let repo = repos.iter().find(|(id, known)| **known == *name || id.to_string() == *name);
            let unknown = || {
                let known = Vec::from_iter(repos.values().map(String::as_str)).join(", ");
                Problem::invalid("repo", format_args!("`{name}` is not among your [{known}]"))
            };
            fact.repo_id = Some(*repo.ok_or_else(unknown)?.0);
        }
        let (new_id, is_visible) = (fact.id, self.grants.can_see(&fact.domain));
        let id = ledger.write(commit, vec![fact]).await?[0];
        // In a hidden domain even an id would tell, by its age, whether the fact was there before.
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
            Policy { active: !self.agency.strict_memory, ..policy },
        )
        .await?;
        Ok(format!(
            "Stored as {id}. It is {}.",
            if active { "active" } else { "inactive until a person activates it" }
        ))
    }

    /// A successor has to stand itself, so no chain of them can loop.
    async fn supersede_fact(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: SupersedeFact,
    ) -> Result<Receipt> {
        let writes = call.content.is_some();
        let old = self.standing_fact(commit, call.fact_id).await?;
        self.require_write_if_strict(&old.domain)?;
        let successor = match (call.superseded_by, call.content) {
            (Some(_), Some(_)) => {
                return Err(
                    Problem::invalid("content", "give this or `superseded_by`, not both").into()
                );
            }
            (Some(id), None) => Some(self.standing_fact(commit, id).await?.id),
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
            return Err(own_successor(id).into());
        }
        ledger.supersede(commit, old, successor).await?;
        Ok(Receipt { text: superseded(id, successor), written: successor.filter(|_| writes) })
    }

    async fn supersede_policy(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: SupersedePolicy,
    ) -> Result<String> {
        let old = self.standing_policy(commit, call.policy_id).await?;
        self.require_write_if_strict(&old.domain)?;
        match call.superseded_by {
            Some(id) if id == old.id => return Err(own_successor(id).into()),
            Some(id) => drop(self.standing_policy(commit, id).await?),
            None => {}
        }
        let (superseded_at, superseded_by) = (Some(SystemTime::now().into()), call.superseded_by);
        let retired =
            Policy { active: false, version: old.version + 1, superseded_at, superseded_by, ..old };
        policies::save(commit, ledger, &retired).await?;
        Ok(superseded(retired.id, superseded_by))
    }

    async fn standing_fact(&self, commit: &mut Commit, id: FactId) -> Result<Row> {
        let fact = facts::store::get(commit, self.agency.workspace_id, id).await?;
        self.require_standing(id, &fact.domain, fact.superseded_at.is_none())?;
        Ok(fact)
    }

    async fn standing_policy(&self, commit: &mut Commit, id: PolicyId) -> Result<Policy> {
        let policy = policies::get(commit, self.agency.workspace_id, id).await?;
        self.require_standing(id, &policy.domain, policy.superseded_at.is_none())?;
        Ok(policy)
    }

    fn require_standing(
        &self,
        id: impl std::fmt::Display,
        domain: &str,
        stands: bool,
    ) -> Result<(), Problem> {
        if !self.grants.can_see(domain) {
            return Err(Problem::not_found(id));
        }
        let why =
            "so it can neither be superseded again nor replace anything, which could form a loop";
        stands.then_some(()).ok_or_else(|| {
            Code::WrongState.because(format_args!("{id} is already superseded, {why}"))
        })
    }

    fn require_own_role(&self, claimed: Option<Name>) -> Result<(), Problem> {
        let own = &self.grants.role;
        let refusal = || {
            Problem::invalid(
                "agent_role",
                format_args!("your role is `{own}`, and you cannot act in another"),
            )
        };
        claimed.is_none_or(|role| tidy(&role) == *own).then_some(()).ok_or_else(refusal)
    }

    pub(super) fn require_write_if_strict(&self, domain: &str) -> Result<(), Problem> {
        if self.agency.strict_memory { self.grants.require_write(domain) } else { Ok(()) }
    }
}

fn own_successor(id: impl std::fmt::Display) -> Problem {
    Problem::invalid(
        "superseded_by",
        format_args!("{id} cannot replace itself, which would form a loop"),
    )
}

fn superseded<Id: std::fmt::Display>(id: Id, by: Option<Id>) -> String {
    by.map_or_else(|| format!("{id} is superseded."), |by| format!("{id} is superseded by {by}."))
}
