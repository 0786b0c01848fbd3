//! Amendments: revisions of a plan that has been approved. The plan runs on as it is until one is
//! approved, and `reshaping` then brings its tickets into line, in the same decision.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        amendments::Amendment,
        approvals::ApprovalState,
        plans::{AmendPlan, ApprovePlan, PlanStatus},
    },
    id::{OrchestrationId, PlanId, UserId},
    internal::approval::require_second_person,
    mode::Mode,
    paths::naming_ci,
    problem::{Code, Problem},
    tool::{Action, Output, Tool},
};
use serde_json::{Value, json};

use super::{
    plan_mode::refusal_of,
    records::{Proposal, Revision, Run},
    state::{Decided, State, Undecided},
};
use crate::{
    catalog::Models,
    graphs::{draft::Draft, overlaps::overlaps, plan::PlanGraph},
};

impl State {
    /// Stores an amendment, in the place of one that still waits. `by` is None for the space's agent.
    /// A refusal comes before any change.
    pub fn amend(&mut self, by: Option<UserId>, request: &AmendPlan) -> Decided<i32> {
        let plan = self.plan(request.plan_id)?;
        let orchestration = self.amendable(&plan)?;
        let waiting = self.waiting_amendment(&plan)?;
        if waiting.as_ref().is_none_or(|waiting| waiting.revision != request.revision) {
            plan.require_revision(request.revision)?;
        }
        let draft = Draft::read(&json!(plan.goal), &request.nodes);
        let graph = PlanGraph::new(&draft, &self.repo_names(plan.space_id)?);
        let graph = graph.map_err(Problem::invalid_plan)?;
        let (changes, violations) = self.weigh(orchestration, &plan.draft().nodes, &draft.nodes)?;
        if !violations.is_empty() {
            return Err(Problem::invalid_plan(violations).into());
        } else if changes.is_empty() {
            return Err(Problem::invalid("nodes", "are the same as the plan's own").into());
        }
        let tickets = self.all_tickets(orchestration)?;
        let is_met = |key: &String| {
            tickets.iter().any(|(_, ticket)| ticket.key == *key && ticket.state.is_met())
        };
        let mut warnings = overlaps(&draft.nodes, &graph);
        warnings.retain(|warning| !warning.keys.iter().all(is_met));

        let revision = plan.amendment.unwrap_or(plan.revision) + 1;
        let amendment = Revision {
            revision,
            nodes: Arc::new(request.nodes.clone()),
            warnings,
            // The plan as it stands has had its second person, so only the change needs one.
            authors: by.map_or(self.space(plan.space_id)?.authors.clone(), |person| vec![person]),
            request_id: None,
            revised_at: self.now(),
            revised_by: by,
            status: PlanStatus::Proposed,
            reason: request.reason.as_deref().map(str::to_owned),
            is_unapplied: true,
            amendment: None,
            ..Revision::clone(&plan)
        };
        self.file_revision(waiting.as_deref(), amendment)?;
        self.revisions.edit((plan.plan_id, plan.revision))?.amendment = Some(revision);
        self.announce_plan(plan.plan_id, self.progress_of(&plan)?).map(|()| revision)
    }

    /// Carries out `amend_plan`, which names only the steps that differ.
    pub(super) fn amend_for(&mut self, run: &Run, arguments: &str) -> Decided<Output> {
        let (Action::AmendSteps(call), Some((plan_id, _))) =
            (Tool::AmendSteps.action(arguments)?, self.space(run.space_id)?.goal.clone())
        else {
            return Ok(Err("No plan has been approved in this conversation.".to_owned()));
        };
        let plan = self.plan(plan_id)?;
        let old = plan.nodes.as_array().cloned().unwrap_or_default();
        let nodes =
            match patched(old, call.nodes.unwrap_or_default(), call.remove.unwrap_or_default()) {
                Ok(nodes) => nodes,
                Err(why) => return Ok(Err(why)),
            };
        let request =
            AmendPlan { plan_id, revision: plan.revision, nodes, reason: Some(call.reason) };
        match self.amend(None, &request) {
            Ok(revision) => {
                self.runs.edit(run.id)?.data.proposal =
                    Some(Proposal::Accepted { plan_id, revision });
                Ok(Ok(format!(
                    "The amendment is revision {revision}, and waits for a person's approval."
                )))
            }
            Err(Undecided::Refused(problem)) => Ok(Err(match &problem.violations[..] {
                [] => format!("The amendment was refused: {}", problem.detail),
                violations => refusal_of("amendment", violations),
            })),
            Err(missing) => Err(missing),
        }
    }

    pub(super) fn approve_amendment(
        &mut self,
        by: UserId,
        &ApprovePlan { plan_id, revision, max_cost_usd }: &ApprovePlan,
        models: &Models,
    ) -> Decided<()> {
        let (plan, amendment) = (self.plan(plan_id)?, self.revision(plan_id, Some(revision))?);
        if amendment.status != PlanStatus::Proposed {
            return Err(self.already_decided(&amendment, "approved")?.into());
        } else if self.settings().require_second_person {
            require_second_person(by, &amendment.authors)?;
        }
        let (id, draft) = (self.amendable(&plan)?, amendment.draft());
        let graph = PlanGraph::new(&draft, &self.repo_names(plan.space_id)?);
        let graph = graph.map_err(Problem::invalid_plan)?;
        let (changes, violations) = self.weigh(id, &plan.draft().nodes, &draft.nodes)?;
        if let Some(first) = violations.first() {
            let detail = format!(
                "the plan has moved on since this amendment was made, and nothing was changed: {}. \
                 Amend the plan again",
                first.message
            );
            return Err(Problem { violations, ..Code::WrongState.because(detail) }.into());
        }
        self.call_off_merge(id)?;

        self.close_if_pending(amendment.request_id, ApprovalState::Approved { decided_by: by })?;
        let applied = self.revisions.edit((plan_id, revision))?;
        (applied.is_unapplied, applied.status) = (false, plan.status);
        applied.reason.clone_from(&plan.reason);
        applied.authors.extend(&plan.authors);
        applied.authors.sort();
        applied.authors.dedup();
        self.changes.amended_plans.insert(plan_id);
        self.edit_terms(id)?.named_ci = naming_ci(&draft.nodes);

        if self.space(plan.space_id)?.mode == Mode::Plan && amendment.revised_by.is_none() {
            self.change_mode(plan.space_id, by, Mode::Agent)?;
        }
        self.reshape(id, &graph, &changes)?;
        match plan.status {
            PlanStatus::Failed => self.resume_plan(plan_id).map(drop)?,
            _ => self.announce_plan(plan_id, self.progress_of(&plan)?)?,
        }
        self.follow_pauses_in(id, None)?;
        self.go_on_with(id)?;
        match max_cost_usd {
            Some(_) if self.plan(plan_id)?.can_run() => self.set_cap(plan_id, max_cost_usd, models),
            _ => Ok(()),
        }
    }

    /// For a plan that has ended for good.
    pub(super) fn withdraw_amendment(&mut self, id: PlanId, end: PlanStatus) -> Decided<()> {
        let Some(waiting) = self.waiting_amendment(&*self.plan(id)?)? else { return Ok(()) };
        self.close_if_pending(waiting.request_id, ApprovalState::Withdrawn)?;
        let withdrawn = self.revisions.edit((id, waiting.revision))?;
        withdrawn.status = PlanStatus::Cancelled;
        withdrawn.reason = Some(format!("the plan was {end} without it"));
        Ok(())
    }

    pub(super) fn waiting_amendment(&self, plan: &Revision) -> Decided<Option<Arc<Revision>>> {
        let latest = plan.amendment.map(|number| self.revision(plan.plan_id, Some(number)));
        Ok(latest.transpose()?.filter(|amendment| amendment.status == PlanStatus::Proposed))
    }

    /// The amendment that waits, with what an approval would do now.
    pub fn amendment_view(&self, id: PlanId) -> Decided<Option<Amendment>> {
        let plan = self.plan(id)?;
        let Some(waiting) = self.waiting_amendment(&plan)? else { return Ok(None) };
        let (changes, violations) =
            self.weigh(self.amendable(&plan)?, &plan.draft().nodes, &waiting.draft().nodes)?;
        let Revision { revision, revised_by, revised_at, reason, warnings, .. } =
            Revision::clone(&waiting);
        Ok(Some(Amendment {
            revision,
            revised_by,
            revised_at,
            reason,
            changes,
            violations,
            warnings,
        }))
    }

    fn amendable(&self, plan: &Revision) -> Decided<OrchestrationId> {
        let orchestration = self.orchestration_of(plan.plan_id)?.filter(|_| plan.can_run());
        orchestration.ok_or_else(|| {
            let mut refusal = plan.cannot_be("amended");
            refusal.detail.extend(plan.is_open().then_some("; `plan.revise` edits it"));
            refusal.into()
        })
    }
}

/// Each of `changed` takes the place of the node with its key, or is added.
fn patched(
    mut nodes: Vec<Value>,
    changed: Vec<Value>,
    remove: Vec<String>,
) -> Result<Value, String> {
    for key in remove {
        let position = nodes.iter().position(|node| node["key"] == *key);
        nodes.remove(position.ok_or_else(|| format!("The plan has no step `{key}` to remove."))?);
    }
    // Two changed nodes with one key must both stay, for validation to name them.
    let mut is_replaced = vec![false; nodes.len()];
    for new in changed {
        let mut old = nodes.iter_mut().zip(&mut is_replaced);
        match old.find(|(node, is_replaced)| node["key"] == new["key"] && !**is_replaced) {
            Some((node, is_replaced)) => (*node, *is_replaced) = (new, true),
            None => nodes.push(new),
        }
    }
    Ok(nodes.into())
}
