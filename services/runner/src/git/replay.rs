//! Laying commits out in one line, whose end is already known.

use std::{collections::BTreeSet, path::PathBuf};

use super::{Commit, Error, Mirror};

impl Mirror {
    /// Makes the change of each commit in turn on top of `onto`, and gives it back with the tree that
    /// results. The last one's is `end`. A commit that has nothing left to change is left out.
    ///
    /// Only a commit's own change is taken, so nothing that lay below it comes along. Where that change
    /// conflicts, its file is from then on as `end` has it, in which the conflict has been resolved.
    pub async fn replay(
        &self,
        commits: Vec<Commit>,
        onto: &str,
        end: &str,
    ) -> Result<Vec<Commit>, Error> {
        let (mut tree, mut line) = (self.tree_of(onto)?, Vec::<Commit>::new());
        let mut resolved = BTreeSet::<PathBuf>::new();
        for commit in commits {
            let Some(parent) = commit.parents.first() else { continue };
            let merged = self.merge_changes(parent, &tree, &commit.tree).await?;
            resolved.extend(merged.conflicts.keys().map(PathBuf::from));
            let ends = resolved.iter().map(|path| Ok((&**path, self.file_at(end, path)?)));
            let next = self.with_files(&merged.tree, ends.collect::<Result<Vec<_>, Error>>()?)?;
            if next != tree || !merged.conflicts.is_empty() {
                line.push(Commit { tree: next.clone(), ..commit });
            }
            tree = next;
        }
        if let Some(last) = line.last_mut() {
            last.tree = end.to_owned();
        }
        Ok(line)
    }

    /// Whether the base branch has taken in the changes from `fork` to `tip` as commits of its own, as a
    /// squash or a rebase on the host does. It may have changed the same lines again since.
    pub async fn has_taken_in(&self, base: &str, fork: &str, tip: &str) -> Result<bool, Error> {
        /// The commits of the base branch that are tried.
        const MOST: usize = 30;
        let changes = self.changes(fork, tip)?;
        if changes.is_empty() || base == fork {
            return Ok(false);
        }
        let range = format!("{fork}..{base}");
        let git = self.git().args([
            "--literal-pathspecs",
            "rev-list",
            "--first-parent",
            "--reverse",
            &range,
            "--",
        ]);
        let touching = git.args(changes.iter().take(MOST).map(|change| &change.path)).run().await?;
        for commit in
            touching.lines().next().map(|_| base).into_iter().chain(touching.lines().take(MOST))
        {
            let merged = self.merge_changes(fork, commit, tip).await?;
            if merged.conflicts.is_empty() && merged.tree == self.tree_of(commit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a commit after `fork`, up to `tip`, has `text` in its message.
    pub async fn mentions(&self, fork: &str, tip: &str, text: &str) -> Result<bool, Error> {
        let (range, pattern) = (format!("{fork}..{tip}"), format!("--grep={text}"));
        let git = self.git().args([
            "rev-list",
            "--max-count=1",
            "--fixed-strings",
            &pattern,
            &range,
            "--",
        ]);
        Ok(!git.run().await?.is_empty())
    }
}
