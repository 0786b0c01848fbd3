//! Making revisions of a plan: an agent's or a person's submission, and a person's edit.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        plans::{Plan, PlanStatus, RevisePlan, Violation},
    },
    id::{AgentId, SpaceId, UserId},
    internal::code::Commits,
    limit,
    problem::Problem,
    text::json_len,
};
use serde_json::{Value, json};

use super::{
    records::{Asker, Revision},
    state::{Decided, Need, State},
};
use crate::graphs::{draft::Draft, overlaps::overlaps, plan::PlanGraph};

pub struct Submission<'a> {
    /// An object with a goal and nodes.
    pub content: &'a Value,
    pub pins: Commits,
    pub agent_id: AgentId,
    pub authors: Vec<UserId>,
    /// None for an agent.
    pub revised_by: Option<UserId>,
    /// That person, or the one whom the agent works for.
    pub asked_by: Option<UserId>,
}

impl State {
    /// Stores a valid plan as the next revision of the space's open plan, or else as a new plan.
    pub fn propose(
        &mut self,
        space_id: SpaceId,
        Submission { content, pins, agent_id, authors, revised_by, asked_by }: Submission,
    ) -> Decided<Result<Plan, Vec<Violation>>> {
        self.require([Need::Space(space_id), Need::OpenPlan(space_id)])?;
        let repos = self.repo_names(space_id)?;
        let open = self.plan_in(space_id, Revision::is_open);
        let draft = Draft::read_whole(content);
        let warnings = match PlanGraph::new(&draft, &repos) {
            Ok(graph) => overlaps(&draft.nodes, &graph),
            Err(violations) => return Ok(Err(violations)),
        };
        let (plan_id, revision) = match &open {
            Some(open) => (open.plan_id, open.revision + 1),
            None => (self.new_id(), 1),
        };
        let new = Revision {
            plan_id,
            space_id,
            revision,
            goal: draft.goal,
            nodes: Arc::new(content["nodes"].clone()),
            violations: Vec::new(),
            warnings,
            pins,
            agent_id,
            authors,
            request_id: None,
            revised_at: self.now(),
            created_by: open.as_ref().map_or(asked_by, |open| open.created_by),
            changed_at: self.now(),
            status: PlanStatus::Proposed,
            reason: None,
            branches: Vec::new(),
            revised_by,
            is_unapplied: false,
            amendment: None,
        };
        self.add_revision(open.as_deref(), new).map(Ok)
    }

    /// Stores a person's edit. One that is not valid is kept as a draft.
    pub fn revise(&mut self, by: UserId, request: &RevisePlan) -> Decided<Plan> {
        let old = self.plan(request.plan_id)?;
        old.require_revision(request.revision)?;
        if !old.is_open() {
            let mut refusal = old.cannot_be("edited");
            refusal.detail.extend(old.can_run().then_some("; `plan.amend` changes its steps"));
            return Err(refusal.into());
        }
        let repos = self.repo_names(old.space_id)?;
        let nodes = request.nodes.clone().map_or_else(|| old.nodes.clone(), Arc::new);
        let draft = Draft::read(&request.goal.clone().unwrap_or(json!(old.goal)), &nodes);
        let (warnings, violations) = match PlanGraph::new(&draft, &repos) {
            Ok(graph) => (overlaps(&draft.nodes, &graph), Vec::new()),
            Err(violations) => (Vec::new(), violations),
        };
        if draft.is_oversized() {
            return Err(Problem::invalid_plan(violations).into());
        }
        let new = Revision {
            revision: old.revision + 1,
            goal: draft.goal,
            nodes,
            status: if violations.is_empty() { PlanStatus::Proposed } else { PlanStatus::Draft },
            violations,
            warnings,
            revised_at: self.now(),
            reason: None,
            pins: old.pins.clone(),
            authors: vec![by],
            request_id: None,
            branches: Vec::new(),
            revised_by: Some(by),
            ..*old
        };
        self.add_revision(Some(&old), new)
    }

    /// The names that a plan in this space may give as a node's repository.
    pub fn repo_names(&self, space: SpaceId) -> Decided<Vec<String>> {
        let repos = self.repos(&self.space(space)?.repo_ids)?;
        Ok(repos.into_iter().map(|repo| repo.name.clone()).collect())
    }

    /// A loaded plan of the space whose latest revision passes `test`.
    pub(super) fn plan_in(
        &self,
        space: SpaceId,
        test: fn(&Revision) -> bool,
    ) -> Option<Arc<Revision>> {
        let in_space = self.revisions.values().filter(|revision| revision.space_id == space);
        in_space.filter_map(|revision| self.plan(revision.plan_id).ok()).find(|latest| test(latest))
    }

    /// Stores a revision, and puts it in the place of the one before on the list of what waits for people.
    fn add_revision(&mut self, before: Option<&Revision>, new: Revision) -> Decided<Plan> {
        let plan = self.file_revision(before, new)?;
        self.announce_plan(plan.id, plan.progress).map(|()| plan)
    }

    /// The same, with no word to the conversation.
    pub(super) fn file_revision(
        &mut self,
        before: Option<&Revision>,
        mut new: Revision,
    ) -> Decided<Plan> {
        if let Some(before) = before {
            self.close_if_pending(before.request_id, ApprovalState::Withdrawn)?;
            new.authors.extend(&before.authors);
        }
        new.changed_at = self.now();
        new.authors.sort();
        new.authors.dedup();
        let mut plan = new.view(None);
        // Only a draft can be this large, and it could never be read again.
        if json_len(&plan) > limit::BODY - limit::NOTE {
            return Err(Problem::invalid_plan(plan.violations).into());
        }
        plan.policy_checks = self.planned_checks(&new)?;
        let (plan_id, revision) = (new.plan_id, new.revision);
        if new.status == PlanStatus::Proposed {
            let (goal, steps) = (new.goal.clone(), plan.nodes.len());
            let matter =
                Matter::Plan { plan_id, revision, goal, steps, is_amendment: new.is_unapplied };
            let request =
                self.open_request(new.space_id, Asker::Plan, matter, new.authors.clone())?;
            new.request_id = Some(request);
        }
        self.revisions.add((plan_id, revision), new);
        Ok(plan)
    }
}
