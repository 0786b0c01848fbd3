//! A space's heads: what it has delivered to each repository, and the edits that wait to be.

use naqsha_protocol::{
    api::{forges::OnForge, runs::Branch},
    event::Event,
    internal::{
        attempt::{Check, Delivered},
        code::{Head, Heads},
        round::Round,
    },
};

use super::{
    changes::Push,
    records::{Run, Space},
    state::{Decided, State},
};

const KEPT: &str = "This turn's edits have not been delivered. They are kept, and the next turn or \
    plan in this conversation takes them up.";

impl State {
    /// Takes in what a turn or a final merge has pushed, and names its branches.
    pub(super) fn move_heads(&mut self, run: &Run, delivered: Delivered) -> Decided<Vec<Branch>> {
        let on_branch = |(repo_id, Head { branch, commit, .. })| Branch {
            repo_id,
            branch,
            commit,
            on_forge: OnForge::default(),
        };
        let branches = Vec::from_iter(delivered.heads.clone().into_iter().map(on_branch));
        let (plan, round) = (self.terms_of(run)?.map(|terms| terms.plan_id), self.round_of(run)?);
        let own_plan = plan.filter(|_| round.is_none()).map(|plan| (plan, run.id));
        let space = self.space(run.space_id)?;
        if let Some(plan) =
            plan.or(space.heads.plan.map(|(plan, _)| plan)).filter(|_| own_plan.is_none())
        {
            let revision = self.plan(plan)?.revision;
            for old in &mut self.revisions.edit((plan, revision))?.branches {
                let is_same =
                    |new: &&Branch| (new.repo_id, &new.branch) == (old.repo_id, &old.branch);
                *old = branches.iter().find(is_same).unwrap_or(old).clone();
            }
        }
        for (repo_id, head) in &delivered.heads {
            let has_forge =
                self.repos(&[*repo_id])?.iter().any(|repo| repo.delivery.forge.is_some());
            // A round's own pull request is looked at when the round ends, and must not be opened anew.
            let is_followed = round.as_ref().is_some_and(|round| round.repo_id == *repo_id);
            if has_forge && !is_followed && head.base.as_ref() != Some(&head.commit) {
                let push = Push {
                    id: self.new_id(),
                    run_id: run.id,
                    plan_id: own_plan.map(|(plan, _)| plan),
                };
                self.changes.pushes.insert((*repo_id, run.space_id, head.branch.clone()), push);
            }
        }
        let heads = &mut self.spaces.edit(run.space_id)?.heads;
        heads.epoch += 1;
        heads.plan = own_plan.or(heads.plan);
        if round.is_none_or(|round| is_latest(&round, heads)) {
            heads.delivered.extend(delivered.heads);
        }
        for kept in heads.kept.values_mut() {
            kept.retain(|edits| !delivered.carried.contains(&edits.tip));
        }
        heads.kept.retain(|_, kept| !kept.is_empty());
        Ok(branches)
    }

    /// The transcript says that a turn made these edits, so the next turn has to see them.
    pub(super) fn keep_undelivered_edits(
        &mut self,
        turn: &Run,
        branches: &[Branch],
    ) -> Decided<()> {
        let undelivered = turn.edits_outside(branches);
        // The edits of an update lie on top of conflict markers, and fit nowhere else.
        if undelivered.is_empty() || self.round_of(turn)?.is_some_and(|round| round.is_update()) {
            return Ok(());
        }
        self.space(turn.space_id)?;
        let heads = &mut self.spaces.edit(turn.space_id)?.heads;
        for (repo, edits) in &undelivered {
            let kept = heads.kept.entry(*repo).or_default();
            kept.retain(|earlier| !edits.carried.contains(&earlier.tip));
            kept.extend((edits.tip != edits.base).then(|| edits.clone()));
        }
        heads.kept.retain(|_, kept| !kept.is_empty());
        if undelivered.values().any(|edits| edits.tip != edits.base) {
            self.log(turn.space_id, Event::Notice { run_id: turn.id, text: KEPT.to_owned() });
        }
        Ok(())
    }

    /// The heads that a run builds on. A round stays with its pull request, even if its space has since
    /// delivered another branch.
    pub fn heads_for(&self, run: &Run) -> Decided<Heads> {
        let mut heads = self.space(run.space_id)?.heads.clone();
        let Some(round) = self.round_of(run)? else { return Ok(heads) };
        if round.is_update() || !is_latest(&round, &heads) {
            heads.kept.clear();
        }
        if !is_latest(&round, &heads) {
            let plan = self.terms_of(run)?.map(|terms| self.plan(terms.plan_id)).transpose()?;
            let head = |branch: &Branch| Head {
                branch: branch.branch.clone(),
                commit: branch.commit.clone(),
                base: None,
            };
            heads.delivered = plan
                .iter()
                .flat_map(|plan| &plan.branches)
                .map(|branch| (branch.repo_id, head(branch)))
                .collect();
            heads.delivered.insert(round.repo_id, round.head);
        }
        Ok(heads)
    }

    pub fn round_of(&self, run: &Run) -> Decided<Option<Round>> {
        Ok(if run.kind.is_round() { self.task(run.id)?.work.round.clone() } else { None })
    }

    /// What a turn's edits must pass before they join the work that its space has delivered.
    pub(super) fn checks_of_follow_up(&self, space: &Space) -> Decided<Vec<Check>> {
        let merge = space.heads.plan.map(|(_, merge)| self.task(merge)).transpose()?;
        Ok(merge.map(|task| task.work.checks.clone()).unwrap_or_default())
    }
}

/// Whether the round's branch is the one that its space has delivered last.
fn is_latest(round: &Round, heads: &Heads) -> bool {
    heads.delivered.get(&round.repo_id).is_some_and(|head| head.branch == round.head.branch)
}
