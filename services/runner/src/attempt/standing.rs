//! Where a space's work stands on the remote now. People add to its branch, rebase it, squash it, merge it
//! and delete it, and they rewrite the base branch, all without telling Naqsha.

use std::collections::BTreeSet;

use naqsha_protocol::internal::code::Head;

use super::message::own_trailer;
use crate::{
    checkouts::Archive,
    git::{Error, Merged, Mirror},
};

pub(super) struct Standing {
    /// The tip of the base branch.
    pub base: String,
    /// None if the space has delivered nothing that the base branch lacks.
    pub work: Option<OpenWork>,
}

/// What a space has delivered, as people have left it.
pub(super) struct OpenWork {
    pub branch: String,
    pub tip: String,
    /// False if the branch has been deleted, in which case `tip` is the last delivery.
    pub is_on_remote: bool,
    /// The commit of the base branch that it stands on.
    pub fork: String,
    /// The base branch has been rewritten, and no longer has `fork`.
    pub is_stranded: bool,
}

impl Standing {
    pub async fn read(archive: &Archive, head: Option<&Head>) -> Result<Self, Error> {
        let mirror = &archive.mirror;
        let Some(head) = head else { return Ok(Self { base: mirror.base().await?, work: None }) };
        let (base, branches) = tokio::try_join!(mirror.base(), mirror.branches())?;
        let on_remote = match branches.get(&head.branch) {
            Some(tip) if !mirror.has(tip) => {
                mirror.fetch_tip(&format!("refs/heads/{}", head.branch)).await?
            }
            tip => tip.cloned(),
        };
        let (is_on_remote, tip) = (on_remote.is_some(), on_remote.unwrap_or(head.commit.clone()));
        archive.obtain([&tip]).await?;

        let mut stranded_on = None;
        if let Some(old) = head.base.as_ref().filter(|old| mirror.has(old))
            && !mirror.is_ancestor(old, &base).await?
            && mirror.is_ancestor(old, &tip).await?
        {
            stranded_on = Some(old.clone());
        }
        let is_stranded = stranded_on.is_some();
        let fork = match stranded_on {
            Some(old) => old,
            None => mirror.merge_base(&base, &tip).await?.ok_or_else(|| {
                let (branch, repo) = (&head.branch, &mirror.remote().name);
                Error::Git(format!(
                    "the branch {branch} of {repo} has no history in common with the base branch"
                ))
            })?,
        };
        // A plan that changed nothing has a branch with no commit of its own, which nobody has merged.
        let is_untouched = is_on_remote && head.base.as_ref() == Some(&tip);
        let is_merged = (fork == tip && !is_untouched)
            || mirror.has_taken_in(&base, &fork, &tip).await?
            || (!is_on_remote && is_named_in_base(mirror, &base, &fork, &tip).await?);
        let work = OpenWork { branch: head.branch.clone(), tip, is_on_remote, fork, is_stranded };
        Ok(Self { base, work: (!is_merged).then_some(work) })
    }

    /// What new work starts from.
    pub fn tip(&self) -> &String {
        self.work.as_ref().map_or(&self.base, |work| &work.tip)
    }

    /// Puts the changes from `ground` to `tree` on top of [`Self::tip`]. Nothing else of `ground` comes
    /// along, so a commit that people have removed stays away.
    pub async fn with_changes(
        &self,
        mirror: &Mirror,
        ground: &str,
        tree: &str,
    ) -> Result<Merged, Error> {
        mirror.merge_changes(ground, self.tip(), tree).await
    }

    /// Moves a tree that stands on [`Self::tip`] to the base branch as it is now.
    pub async fn on_base(&self, mirror: &Mirror, merged: Merged) -> Result<Merged, Error> {
        let Some(work) = &self.work else { return Ok(merged) };
        let shared = self.last_shared(mirror, work).await?;
        let moved = mirror.merge_changes(&shared, &self.base, &merged.tree).await?;
        Ok(merged.then(moved))
    }

    /// The last commit of `work` whose changes the base branch has too. That is its fork, unless its first
    /// commits have been squashed into the base. A merge from the fork would then undo whatever later
    /// commits have taken back of those, such as a file that they deleted.
    pub async fn last_shared(&self, mirror: &Mirror, work: &OpenWork) -> Result<String, Error> {
        let paths = |tip: &str| {
            let changes = mirror.changes(&work.fork, tip)?;
            Ok::<_, Error>(BTreeSet::from_iter(changes.into_iter().map(|change| change.path)))
        };
        let of_base = paths(&self.base)?;
        if !of_base.is_empty() {
            let line = mirror.history(std::slice::from_ref(&work.tip), &[&work.fork]).await?;
            for (commit, _) in line.iter().rev() {
                // Most commits are ruled out without starting git.
                if paths(commit)?.is_subset(&of_base)
                    && mirror.has_taken_in(&self.base, &work.fork, commit).await?
                {
                    return Ok(commit.clone());
                }
            }
        }
        Ok(work.fork.clone())
    }
}

/// Reviewers may have changed the work before they squashed it and deleted its branch. A host then still
/// copies the commits' messages into the new one.
async fn is_named_in_base(
    mirror: &Mirror,
    base: &str,
    fork: &str,
    tip: &str,
) -> Result<bool, Error> {
    match own_trailer(&mirror.read_commit(tip)?.message) {
        Some(trailer) => mirror.mentions(fork, base, trailer).await,
        None => Ok(false),
    }
}
