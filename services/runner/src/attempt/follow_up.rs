//! Delivering a turn's edits: one commit on top of the branch that its space delivered last, as people
//! have left it, or on a new branch if there is none.

use naqsha_protocol::{
    internal::{
        attempt::Delivered,
        code::{Edits, Head, Heads, ReadHeads},
        round::{Aim, Round},
    },
    mode::Mode,
    transcript::Entry,
};

use super::{
    Attempt, message,
    pushing::MAX_PUSHES,
    standing::{OpenWork, Standing},
};
use crate::{
    agent::{Failure, Journal},
    checkouts::{Checkout, Checkouts, Marks, sides_of},
    git::{Commit, Error, Identity, Merged, Pushed},
};

/// How often a turn's edits may be moved and checked again.
const MAX_REBASES: u32 = 4;
const REBASED: &str = "The branch has moved, so the edits are put on top of it and checked again.";

pub(super) enum TurnDelivery {
    Pushed(Delivered),
    /// There is nothing to push, or the edits are not fit to be. The planner keeps any that there are.
    Nothing,
    /// The edits are now on a later commit, where another attempt must check them.
    Rebased,
}

/// One checkout's work, on what the remote has now.
struct Placed<'a> {
    checkout: &'a Checkout,
    merged: Merged,
    /// The commit that it goes on, and the commit of the base branch below that.
    onto: String,
    fork: String,
    /// The branch that it goes to. None for a new one.
    branch: Option<OpenWork>,
}

impl Attempt<'_> {
    /// Pushes the edits of a turn that has finished. If a person has taken the turn out of agent mode, its
    /// edits may be half made, so they are only kept.
    pub(super) async fn deliver_turn(
        &self,
        checkouts: &Checkouts<'_>,
        journal: &mut Journal<'_>,
        summary: &str,
    ) -> Result<TurnDelivery, Failure> {
        if journal.mode() != Mode::Agent {
            return Ok(TurnDelivery::Nothing);
        }
        if let Some(round @ Round { aim: Aim::Update { by_rebase }, .. }) = &self.run.round {
            let delivered = self.deliver_update(round, *by_rebase, checkouts).await?;
            return Ok(TurnDelivery::Pushed(delivered));
        }
        let pending = Vec::from_iter(checkouts.all().iter().filter(|checkout| checkout.has_work()));
        if pending.is_empty() || journal.next_check(checkouts)?.is_some() {
            return Ok(TurnDelivery::Nothing);
        }
        for _ in 0..MAX_PUSHES {
            let heads = self.ask(&ReadHeads { lease: self.run.lease }).await?;
            let mut all = Vec::new();
            for checkout in &pending {
                all.push(place(checkout, &heads).await?);
            }
            let is_gone = |placed: &Placed| {
                let is_of_round = self
                    .run
                    .round
                    .as_ref()
                    .is_some_and(|round| round.repo_id == placed.checkout.repo.id);
                is_of_round && placed.branch.as_ref().is_none_or(|work| !work.is_on_remote)
            };
            if all.iter().any(is_gone) {
                return Err(Failure::BranchIsGone);
            }
            let is_unchecked = |placed: &Placed| {
                let has_moved = placed.merged.tree != placed.checkout.work_tree().tree;
                !placed.merged.conflicts.is_empty() || (has_moved && self.may_have_checks())
            };
            if heads.plan != self.run.heads.plan || all.iter().any(is_unchecked) {
                if journal.rebases() >= MAX_REBASES {
                    return Err(Failure::BranchKeepsMoving);
                }
                self.rebase(checkouts, all, journal).await?;
                return Ok(TurnDelivery::Rebased);
            } else if let Some(delivered) = self.push_turn(all, &heads, summary).await? {
                return Ok(TurnDelivery::Pushed(delivered));
            }
        }
        Err(Failure::BranchKeepsMoving)
    }

    /// None if a branch has moved in the meantime. What has been pushed by then is found there on the next try.
    async fn push_turn(
        &self,
        all: Vec<Placed<'_>>,
        heads: &Heads,
        summary: &str,
    ) -> Result<Option<Delivered>, Failure> {
        let (subject, body) = message::from_summary(summary);
        let mut delivered = Delivered { epoch: heads.epoch, ..Delivered::default() };
        for Placed { checkout, merged, onto, fork, branch } in all {
            let (repo, mirror, mut tip) = (&checkout.repo, checkout.mirror(), onto.clone());
            delivered.carried.extend(checkout.edits.carried.iter().cloned());
            if merged.tree != mirror.tree_of(&onto)? {
                let plan = self
                    .run
                    .plan_id
                    .or(heads.plan.map(|(plan, _)| plan))
                    .filter(|_| branch.is_some());
                let style = self.style(repo, mirror, plan).await?;
                let commit = Commit {
                    author: Identity::own(Some(&self.run.agent.name)),
                    ..Commit::new(&merged.tree, &[], "")
                };
                let commit = style
                    .worded(
                        mirror,
                        commit,
                        [subject.as_ref().unwrap_or(&self.run.title), &body, ""],
                    )
                    .await?;
                tip = style.write(mirror, commit, vec![onto.clone()]).await?;
                self.refuse_findings(repo, mirror, (&onto, &tip), &checkout.edits.passed, None)
                    .await?;
            }
            if tip == fork && branch.is_none() {
                continue;
            }
            checkout.archive.keep_since(&tip, std::slice::from_ref(&fork), &[]).await?;
            let head = match branch {
                None => self.create_branch(repo, &checkout.archive, &fork, &tip).await?,
                Some(OpenWork { branch, is_on_remote, .. }) => {
                    let expected = is_on_remote.then_some(&*onto);
                    if expected != Some(&tip)
                        && self.push(mirror, (&onto, &tip), &branch, expected).await?
                            == Pushed::BranchMoved
                    {
                        return Ok(None);
                    }
                    Head { branch, commit: tip, base: Some(fork) }
                }
            };
            delivered.heads.insert(repo.id, head);
        }
        Ok(Some(delivered))
    }

    /// Records the edits as they are on the later commits, with any conflict marked for the agent.
    async fn rebase(
        &self,
        checkouts: &Checkouts<'_>,
        all: Vec<Placed<'_>>,
        journal: &mut Journal<'_>,
    ) -> Result<(), Failure> {
        let mut checkpoint = checkouts.checkpoint();
        for Placed { checkout, merged, onto, fork, .. } in all {
            let Checkout { archive, edits, .. } = checkout;
            if onto != fork {
                archive.keep_since(&onto, &[fork], &[]).await?;
            }
            let tip = archive.mirror.write_commit(&Marks::checkpoint(
                &merged.tree,
                &onto,
                &self.run.title,
            ))?;
            archive
                .keep_checkpoint(&tip, &sides_of(&merged.conflicts)?)
                .await?
                .map_err(Failure::Unsaved)?;
            checkpoint.insert(
                checkout.repo.id,
                Edits { base: onto, tip, conflicts: merged.conflicts, ..edits.clone() },
            );
        }
        journal.set_checkpoint(checkpoint);
        journal.push(Entry::Rebased { text: REBASED.to_owned() });
        Ok(())
    }
}

async fn place<'a>(checkout: &'a Checkout, heads: &Heads) -> Result<Placed<'a>, Error> {
    let (mirror, ground) = (checkout.mirror(), &checkout.origin);
    let mut standing =
        Standing::read(&checkout.archive, heads.delivered.get(&checkout.repo.id)).await?;
    // Making a deleted branch again would bring back the commits that the base branch has lost.
    let must_leave =
        standing.work.as_ref().is_some_and(|work| work.is_stranded && !work.is_on_remote);
    if must_leave && mirror.is_ancestor(ground, &standing.base).await? {
        standing.work = None;
    }
    let mut merged = standing.with_changes(mirror, ground, &checkout.work_tree().tree).await?;
    if must_leave {
        merged = standing.on_base(mirror, merged).await?;
        standing.work = None;
    }
    let (onto, Standing { base, work }) = (standing.tip().clone(), standing);
    Ok(Placed {
        checkout,
        merged,
        onto,
        fork: work.as_ref().map_or(base, |work| work.fork.clone()),
        branch: work,
    })
}
