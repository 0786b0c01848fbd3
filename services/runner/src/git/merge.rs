//! Merging commits, which needs no files. No side is ever picked.

use super::{Error, command::complaint, mirror::Mirror};

/// Git labels a marker with what it was given to merge, which for us is a commit's id.
const MARKER: &str = "^(<{7}|>{7}) [0-9a-f]{40}";

/// A merge whose conflicts are marked in its files.
#[derive(Clone)]
pub struct Merged {
    pub commit: String,
    /// The commits that went in, without those that another one contains.
    pub parents: Vec<String>,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone)]
pub struct Conflict {
    pub files: Vec<String>,
    pub sides: (String, String),
    /// What git says of each file, such as that one side deleted it.
    pub messages: String,
}

impl Mirror {
    /// Merges commits in order, or fails at the first conflict.
    pub async fn merge(&self, commits: &[String], message: &str) -> Result<String, Error> {
        let Merged { commit, conflicts, .. } =
            self.merge_marking_conflicts(commits, message).await?;
        let files = Vec::from_iter(conflicts.iter().flat_map(|conflict| conflict.files.clone()));
        match conflicts.into_iter().next() {
            Some(Conflict { sides, .. }) => {
                Err(Error::Conflict { repo: self.remote().name.clone(), files, sides })
            }
            None => Ok(commit),
        }
    }

    pub async fn merge_marking_conflicts(
        &self,
        commits: &[String],
        message: &str,
    ) -> Result<Merged, Error> {
        let needed = match commits {
            [only] => only.clone(),
            _ => self.git().args(["merge-base", "--independent"]).args(commits).run().await?,
        };
        let mut parents = Vec::<String>::new();
        for commit in commits {
            if needed.contains(commit) && !parents.contains(commit) {
                parents.push(commit.clone());
            }
        }
        let mut commit =
            parents.first().ok_or_else(|| Error::Git("there is nothing to merge".into()))?.clone();
        let mut conflicts = Vec::new();
        for theirs in &parents[1..] {
            let (tree, conflict) = self.merge_trees(&commit, theirs).await?;
            conflicts.extend(conflict);
            commit = self
                .git()
                .args(["commit-tree", &tree, "-p", &commit, "-p", theirs, "-m", message])
                .run()
                .await?;
        }
        Ok(Merged { commit, parents, conflicts })
    }

    /// The files in which `tip` adds or removes one of our conflict markers.
    pub async fn files_with_changed_markers(
        &self,
        base: &str,
        tip: &str,
    ) -> Result<Vec<String>, Error> {
        let listed = self
            .git()
            .args(["diff-tree", "-r", "--name-only", "-G", MARKER, base, tip])
            .run()
            .await?;
        Ok(listed.lines().map(str::to_owned).collect())
    }

    pub async fn has_marker(&self, commit: &str, file: &str) -> Result<bool, Error> {
        let git = self.git().args([
            "--literal-pathspecs",
            "grep",
            "--quiet",
            "-E",
            MARKER,
            commit,
            "--",
            file,
        ]);
        Ok(git.output().await?.status.code() != Some(1))
    }

    pub async fn has_changed(&self, base: &str, tip: &str, file: &str) -> Result<bool, Error> {
        let git =
            self.git().args(["--literal-pathspecs", "diff-tree", "-r", base, tip, "--", file]);
        Ok(!git.run().await?.is_empty())
    }

    pub async fn merge_trees(
        &self,
        ours: &str,
        theirs: &str,
    ) -> Result<(String, Option<Conflict>), Error> {
        let output = self
            .git()
            .args(["merge-tree", "--write-tree", "--name-only", "-z", ours, theirs])
            .output()
            .await?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut fields = printed.split('\0');
        let tree = fields.next().unwrap_or_default().to_owned();
        match output.status.code() {
            Some(0) => Ok((tree, None)),
            Some(1) if !tree.is_empty() => {
                let files = fields
                    .by_ref()
                    .take_while(|file| !file.is_empty())
                    .map(str::to_owned)
                    .collect();
                let messages = fields
                    .filter(|field| field.starts_with("CONFLICT") && field.ends_with('\n'))
                    .collect();
                Ok((
                    tree,
                    Some(Conflict { files, sides: (ours.to_owned(), theirs.to_owned()), messages }),
                ))
            }
            _ => Err(Error::Git(complaint(&output))),
        }
    }
}
