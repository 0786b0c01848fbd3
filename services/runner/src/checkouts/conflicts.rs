//! Conflicts in a checkout: those that a repair is given, and those that a delegate brings back.

use naqsha_protocol::internal::attempt::Commits;

use super::{Checkout, Checkouts};
use crate::git::{Conflict, Error};

impl Checkouts<'_> {
    /// What a repair has to resolve, for its prompt.
    pub fn conflicts(&self) -> Option<String> {
        let sections = self.all.iter().flat_map(|checkout| {
            checkout.conflicts().iter().map(|conflict| {
                let (name, (ours, theirs)) = (&checkout.repo.name, &conflict.sides);
                format!("In `{name}`, between {ours} and {theirs}:\n{}", conflict.messages)
            })
        });
        Some(Vec::from_iter(sections).join("\n")).filter(|text| !text.is_empty())
    }

    /// The files that still hold a conflict, from a repair's merge or from a delegate. A conflict
    /// without markers, such as a deletion against an edit, may be left as git left it, but only if the
    /// summary says so by name.
    pub async fn unresolved(&self, summary: &str) -> Result<Vec<String>, Error> {
        let mut unresolved = Vec::new();
        for checkout in &self.all {
            let (mirror, base, tip) =
                (checkout.mirror(), &checkout.edits.base, &checkout.edits.tip);
            let suspects = match checkout.conflicts() {
                [] if checkout.has_edits() => mirror.files_with_changed_markers(base, tip).await?,
                conflicts => conflicts.iter().flat_map(|conflict| conflict.files.clone()).collect(),
            };
            for file in suspects {
                let is_resolved = !mirror.has_marker(tip, &file).await?
                    && (summary.contains(&file) || mirror.has_changed(base, tip, &file).await?);
                if !is_resolved && !unresolved.contains(&file) {
                    unresolved.push(file);
                }
            }
        }
        Ok(unresolved)
    }

    /// Merges a delegate's commits into the files. Gives those that now hold a conflict.
    pub async fn absorb(&mut self, commits: &Commits) -> Result<Vec<String>, Error> {
        let mut conflicted = Vec::new();
        for checkout in &self.all {
            let (mirror, Some(theirs)) = (checkout.mirror(), commits.get(&checkout.repo.id)) else {
                continue;
            };
            mirror.obtain(std::slice::from_ref(theirs), &self.owner.space_refs).await?;
            if checkout.repo.environment.fetch_lfs
                && mirror.uses_lfs(&mirror.listing(theirs).await?).await?
            {
                mirror.fetch_lfs(theirs).await?;
            }
            let (tree, conflict) = mirror.merge_trees(&checkout.edits.tip, theirs).await?;
            checkout.work_tree().switch_to(&tree).await?;
            conflicted.extend(conflict.into_iter().flat_map(|conflict| conflict.files));
        }
        Ok(conflicted)
    }
}

impl Checkout {
    fn conflicts(&self) -> &[Conflict] {
        self.conflicted.as_ref().map_or(&[], |merged| &merged.conflicts)
    }
}
