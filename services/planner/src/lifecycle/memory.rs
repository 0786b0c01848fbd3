//! What a run is to the memory service, and what memory's policies mean for a plan.

use naqsha_protocol::{
    api::{
        plans::{Node, PlanStatus, PlannedCheck},
        policies::PolicyCheck,
    },
    id::{AgentId, RepoId},
    internal::memory::{Actor, MemoryPrincipal, Session},
    limit,
    paths::may_touch,
    text::clip,
};

use super::{
    delegation,
    plans::REJECTED,
    records::{Revision, Run},
    state::{Decided, Need, State},
};
use crate::quoting;

const STEPS_NAMED: usize = 20;

impl State {
    /// Who a run is to the memory service. None of this comes from its runner.
    pub fn memory_principal(&self, run: &Run) -> Decided<MemoryPrincipal> {
        let chain = run.kind.waiting_agents();
        self.require(chain.iter().chain([&run.agent_id]).map(|agent| Need::Agent(*agent)))?;
        let role_of = |agent: &AgentId| Ok(self.agent(*agent)?.role.clone());
        let space = self.space(run.space_id)?;
        let repos = self.repos(&space.repo_ids)?;
        let session = Session { agent_id: run.agent_id, space_id: run.space_id, run_id: run.id };
        Ok(MemoryPrincipal {
            workspace_id: self.workspace_id,
            actor: Actor::Run(session),
            role: role_of(&run.agent_id)?,
            delegated_by: chain.iter().map(role_of).collect::<Decided<_>>()?,
            repos: repos.iter().map(|repo| (repo.id, repo.name.clone())).collect(),
            strict_memory: self.settings().strict_memory,
            authors: space.authors.iter().copied().chain(run.data.person_id).collect(),
            needs_second_person: self.settings().require_second_person,
        })
    }

    /// What a run is asked, without the words that Naqsha says to every run of its kind.
    pub fn request_of(&self, run: &Run) -> Decided<String> {
        let request = if let Some(key) = run.kind.ticket() {
            let spec = self.ticket(key)?.step()?.spec.clone();
            format!("{}\n{}\n{}", spec.title, spec.brief, spec.scope.paths.join(" "))
        } else {
            let prompt = &self.task(run.id)?.prompt;
            let own_words = [delegation::PROMPT, REJECTED]
                .iter()
                .find_map(|start| prompt.strip_prefix(start.trim_end()));
            quoting::quotations(prompt).unwrap_or_else(|| own_words.unwrap_or(prompt).to_owned())
        };
        Ok(clip(&request, limit::QUERY))
    }

    pub(super) fn policy_checks_in(&self, repos: &[RepoId]) -> impl Iterator<Item = &PolicyCheck> {
        let is_for = |check: &&PolicyCheck| {
            repos.iter().any(|id| check.repo_id.is_none_or(|only| only == *id))
        };
        self.facts.policy_checks.iter().filter(is_for)
    }

    /// The policies' checks that a plan's steps may call for. What runs goes by what they really change.
    pub fn planned_checks(&self, plan: &Revision) -> Decided<Vec<PlannedCheck>> {
        let has_ended = matches!(plan.status, PlanStatus::Completed | PlanStatus::Cancelled);
        if has_ended || self.facts.policy_checks.is_empty() {
            return Ok(Vec::new());
        }
        let (space, nodes) = (self.space(plan.space_id)?, plan.draft().nodes);
        let repos = self.repos(&space.repo_ids)?;
        let planned = self.policy_checks_in(&space.repo_ids).map(|check| {
            let only =
                repos.iter().find(|repo| Some(repo.id) == check.repo_id).map(|repo| &repo.name);
            let may_touch = may_touch(&check.paths);
            let calls_for_it = |node: &&Node| {
                node.repo.as_ref().zip(only).is_none_or(|(repo, only)| repo == only)
                    && may_touch(&node.paths)
            };
            let keys =
                nodes.iter().filter(calls_for_it).take(STEPS_NAMED).map(|node| node.key.clone());
            PlannedCheck { check: check.clone(), keys: keys.collect() }
        });
        Ok(planned.filter(|planned| !planned.keys.is_empty()).collect())
    }
}
