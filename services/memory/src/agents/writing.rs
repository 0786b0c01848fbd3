//! The tools that write. A proposal takes effect at once, and people review it afterwards.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::facts::{Confidence, Fact},
    id::FactId,
    internal::memory::Pinned,
    limit,
    problem::{Code, Problem},
    tool::{
        ProposeFact, ProposePolicy, RecordObservation, Remember, SupersedeFact, SupersedePolicy,
        UpdateMyNotes,
    },
};

use super::{
    context::{AgentContext, Receipt},
    hot,
    refusals::{replaces_itself, superseded},
};
use crate::{
    facts::{
        self, Ledger,
        row::{Stored, with_sources},
    },
    notes,
};

pub enum Write {
    Fact(ProposeFact, Option<Pinned>),
    /// With the page of each thread that the run answers.
    Policy(ProposePolicy, Vec<String>),
    SupersedeFact(SupersedeFact, Option<Pinned>),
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
            Write::Fact(call, pinned) => {
                return self.propose_fact(commit, ledger, call, pinned).await;
            }
            Write::Policy(call, threads) => {
                self.propose_policy(commit, ledger, call, threads).await?
            }
            Write::SupersedeFact(call, pinned) => {
                return self.supersede_fact(commit, ledger, call, pinned).await;
            }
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
        pinned: Option<Pinned>,
    ) -> Result<Receipt> {
        self.require_own_role(call.agent_role)?;
        let mut fact = facts::draft(&call.domain, &call.topic, &call.content, self.author())?;
        self.require_write_if_strict(&fact.domain)?;
        fact.confidence = call.confidence.map_or(fact.confidence, Confidence::get);
        fact.repo_id = call.repo.map(|name| self.repo_named(&name)).transpose()?;
        let fact = self.citing(fact, pinned)?;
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

    /// Retires a fact, optionally in favour of another or of new content. The successor must be
    /// live, so a chain of successors cannot loop.
    async fn supersede_fact(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: SupersedeFact,
        pinned: Option<Pinned>,
    ) -> Result<Receipt> {
        let has_new_content = call.content.is_some();
        let old = self.live_fact(commit, call.fact_id).await?;
        self.require_write_if_strict(&old.fact.domain)?;
        if pinned.is_some() && !has_new_content {
            return Err(
                Problem::invalid("sources", "are for new `content`, and there is none").into()
            );
        }
        let successor = match (call.superseded_by, call.content) {
            (Some(_), Some(_)) => {
                return Err(
                    Problem::invalid("content", "give this or `superseded_by`, not both").into()
                );
            }
            (Some(id), None) => Some(self.live_fact(commit, id).await?.fact.id),
            (None, Some(content)) => {
                let new = Fact {
                    repo_id: old.fact.repo_id,
                    ..facts::draft(&old.fact.domain, &old.fact.topic, &content, self.author())?
                };
                ledger.write(commit, vec![self.citing(new, pinned)?]).await?.pop()
            }
            (None, None) => None,
        };
        let id = old.fact.id;
        if successor == Some(id) {
            return Err(replaces_itself(id).into());
        }
        ledger.supersede(commit, old, successor).await?;
        Ok(Receipt {
            text: superseded(id, successor),
            written: successor.filter(|_| has_new_content),
        })
    }

    /// Gives a fact its sources, and with them their repository.
    fn citing(&self, fact: Fact, pinned: Option<Pinned>) -> Result<Fact, Problem> {
        let Some(Pinned { repo_id, sources }) = pinned else { return Ok(fact) };
        if !self.principal.repos.contains_key(&repo_id)
            || fact.repo_id.is_some_and(|fact_repo| fact_repo != repo_id)
        {
            return Err(Problem::invalid("sources", "are not in the fact's repository"));
        }
        Ok(with_sources(Fact { repo_id: Some(repo_id), ..fact }, sources))
    }

    async fn live_fact(&self, commit: &mut Commit, id: FactId) -> Result<Stored> {
        let stored = facts::store::get(commit, self.principal.workspace_id, id).await?;
        self.require_visible_and_live(
            id,
            &stored.fact.domain,
            stored.fact.superseded_at.is_none(),
        )?;
        Ok(stored)
    }
}
