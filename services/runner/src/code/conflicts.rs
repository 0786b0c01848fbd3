//! Conflicts in a checkout: those that a repair is given, and those that a delegate brings back.

use naqsha_protocol::attempt::Commits;

use super::{Desk, Error, checkout::Checkout};

/// Git labels a marker with what it was given to merge, which for us is a commit's id.
const MARKER: &str = "^(<{7}|>{7}) [0-9a-f]{40}";

impl Desk<'_> {
    /// What a repair has to resolve, for its prompt.
    pub fn conflicts(&self) -> Option<String> {
        let sections = self.checkouts.iter().flat_map(|checkout| {
            checkout.conflicts.iter().map(|it| {
                let (name, (ours, theirs)) = (&checkout.mirror.repo.name, &it.sides);
                format!("In `{name}`, between {ours} and {theirs}:\n{}", it.messages)
            })
        });
        Some(Vec::from_iter(sections).join("\n")).filter(|text| !text.is_empty())
    }

    /// The files that still hold a conflict, from a repair's merge or from a delegate. A conflict without markers, such as a deletion
    /// against an edit, may be left as git left it, but only if the summary says so by name.
    pub async fn unresolved(&self, summary: &str) -> Result<Vec<String>, Error> {
        let mut unresolved = Vec::new();
        for checkout in &self.checkouts {
            if checkout.conflicts.is_empty() && checkout.has_edits() {
                let (base, tip) = (&checkout.edits.base, &checkout.edits.tip);
                let marked = checkout.mirror.git().args([
                    "diff-tree",
                    "-r",
                    "--name-only",
                    "-G",
                    MARKER,
                    base,
                    tip,
                ]);
                for file in marked.run().await?.lines() {
                    unresolved.extend(
                        (!checkout.has_resolved(file, summary).await?).then(|| file.to_owned()),
                    );
                }
            }
            for file in checkout.conflicts.iter().flat_map(|conflict| &conflict.files) {
                if !checkout.has_resolved(file, summary).await? && !unresolved.contains(file) {
                    unresolved.push(file.clone());
                }
            }
        }
        Ok(unresolved)
    }

    /// Merges a delegate's commits into the files. Gives those that now hold a conflict.
    pub async fn absorb(&mut self, commits: &Commits) -> Result<Vec<String>, Error> {
        let mut conflicted = Vec::new();
        for checkout in &mut self.checkouts {
            let Some(theirs) = commits.get(&checkout.mirror.repo.id) else { continue };
            self.remote.obtain(&checkout.mirror, std::slice::from_ref(theirs)).await?;
            let (tree, conflict) = checkout.mirror.merge_trees(&checkout.edits.tip, theirs).await?;
            checkout.switch_to(&tree).await?;
            conflicted.extend(conflict.into_iter().flat_map(|conflict| conflict.files));
        }
        Ok(conflicted)
    }
}

impl Checkout {
    async fn has_resolved(&self, file: &str, summary: &str) -> Result<bool, Error> {
        let (git, tip) = (|| self.mirror.git().args(["--literal-pathspecs"]), &self.edits.tip);
        let marked =
            git().args(["grep", "--quiet", "-E", MARKER, tip, "--", file]).output().await?;
        let edited =
            git().args(["diff-tree", "-r", &self.edits.base, tip, "--", file]).run().await?;
        Ok(marked.status.code() == Some(1) && (!edited.is_empty() || summary.contains(file)))
    }
}
