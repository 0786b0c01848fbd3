//! The tools that write policies. What an agent may not do by itself waits for a person.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    api::policies::{Permission, Policy, PolicyChange},
    id::PolicyId,
    problem::Problem,
    tool::{ProposePolicy, SupersedePolicy},
};

use super::{
    context::AgentContext,
    refusals::{replaces_itself, superseded},
};
use crate::{
    facts::Ledger,
    policies::{self, requests, store},
};

impl AgentContext {
    pub(super) async fn propose_policy(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: ProposePolicy,
        thread_urls: Vec<String>,
    ) -> Result<String> {
        self.require_own_role(call.agent_role)?;
        let paths = call.paths.unwrap_or_default();
        let mut new = policies::draft(
            &call.domain,
            &call.rule,
            &paths,
            call.check.as_deref(),
            self.author(),
        )?;
        self.grants.require_write(&new.domain)?;
        new.active = !self.principal.strict_memory;
        // Paths and commands mean something else in another repository.
        if call.repo.is_some() || new.check.is_some() || !paths.is_empty() {
            new.repo_id = self.repo_or_only(call.repo.as_deref())?;
        }
        if let Some(number) = call.thread {
            let url = (number as usize).checked_sub(1).and_then(|at| thread_urls.get(at));
            let unknown =
                || Problem::invalid("thread", format_args!("you are answering no thread {number}"));
            new.source_url = Some(url.ok_or_else(unknown)?.clone());
        }

        let mut policy = policies::write(commit, ledger, new.clone()).await?;
        let gains_check =
            policy.id != new.id && policy.active && policy.check.is_none() && new.check.is_some();
        if gains_check {
            requests::withdraw_all(commit, ledger, &mut policy).await?;
            let (source_url, version) = (new.source_url.or(policy.source_url), policy.version + 1);
            // The paths count at once, before anyone has seen the check.
            let keeps_paths = new.paths.is_empty() || self.principal.strict_memory;
            policy = Policy {
                paths: if keeps_paths { policy.paths } else { new.paths },
                check: new.check.clone(),
                source_url,
                version,
                ..policy
            };
            store::save(commit, ledger, &policy).await?;
        }
        if (policy.id == new.id || gains_check) && (!policy.active || policy.check.is_some()) {
            requests::open(
                commit,
                (&self.principal, self.author()),
                &policy,
                PolicyChange::Activate,
                None,
            )
            .await?;
        }
        let state = if policy.active { "active" } else { "inactive until a person activates it" };
        let check = match &policy.check {
            Some(_) if new.check.is_some() && new.check != policy.check => {
                " It keeps the check that it had."
            }
            Some(_) if !policy.check_active => {
                " Its check will run once a person has activated it."
            }
            Some(_) | None => "",
        };
        Ok(format!("Stored as {}. It is {state}.{check}", policy.id))
    }

    /// Only a person ends a check that a person has let run, or an agent could get round one that fails.
    pub(super) async fn supersede_policy(
        &self,
        commit: &mut Commit,
        ledger: &Ledger,
        call: SupersedePolicy,
    ) -> Result<String> {
        let old = self.live_policy(commit, call.policy_id).await?;
        self.require_write_if_strict(&old.domain)?;
        let (id, successor) = match call.superseded_by {
            Some(id) if id == old.id => return Err(replaces_itself(id).into()),
            Some(id) => (old.id, Some(self.live_policy(commit, id).await?)),
            None => (old.id, None),
        };
        if self.grants.permission(&old.domain) == Permission::Write
            && store::running_check(&old).is_none()
        {
            requests::retire(commit, ledger, old, self.author(), call.superseded_by).await?;
            return Ok(superseded(id, call.superseded_by));
        }
        let asker = (&self.principal, self.author());
        requests::open(commit, asker, &old, PolicyChange::Retire, successor.as_ref()).await?;
        Ok(format!(
            "A person has been asked to retire {id}. It stays as it is until they agree, so follow it if it is active."
        ))
    }

    async fn live_policy(&self, commit: &mut Commit, id: PolicyId) -> Result<Policy> {
        let policy = store::get(commit, self.principal.workspace_id, id).await?;
        self.require_visible_and_live(id, &policy.domain, policy.superseded_at.is_none())?;
        Ok(policy)
    }
}
