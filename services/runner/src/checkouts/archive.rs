//! Getting a repository's commits into its mirror, and keeping the new ones beyond this runner.

use std::sync::Arc;

use futures::future::BoxFuture;

use crate::git::{Bundle, Error, File, Mirror};

/// Whoever keeps the bundles of one repository. In a runner that is the planner, reached through the
/// attempt, and in the checkouts' own tests it is a map in memory.
pub trait BundleStore: Send + Sync {
    /// The inner error says why there is no room for it.
    fn put<'a>(
        &'a self,
        commit: &'a str,
        bundle: Bundle,
        is_checkpoint: bool,
    ) -> BoxFuture<'a, Result<Result<(), String>, Error>>;
    fn get<'a>(
        &'a self,
        commit: &'a str,
        mirror: &'a Mirror,
    ) -> BoxFuture<'a, Result<Option<Bundle>, Error>>;
}

#[derive(Clone)]
pub struct Archive {
    pub mirror: Mirror,
    pub bundles: Arc<dyn BundleStore>,
    /// The folder of refs on the remote under which 0.1.0 kept the space's unfinished work.
    pub old_refs: String,
}

impl Archive {
    /// Looks for each commit in the mirror, then among the bundles, and then on the remote.
    pub async fn obtain(&self, commits: impl IntoIterator<Item = &String>) -> Result<(), Error> {
        self.mirror.identity().await?;
        // A bundle waits here until all that lies above it in this stack has been obtained.
        let mut stack: Vec<(String, Option<Bundle>)> =
            commits.into_iter().map(|commit| (commit.clone(), None)).collect();
        while let Some((commit, bundle)) = stack.pop() {
            match bundle {
                _ if self.mirror.has(&commit) => {}
                Some(bundle) => self.mirror.take_in(bundle).await?,
                // Its bundle is among its own prerequisites, so only the remote can help.
                None if stack
                    .iter()
                    .any(|(other, bundle)| *other == commit && bundle.is_some()) =>
                {
                    self.fetch(&commit).await?
                }
                None => match self.bundles.get(&commit, &self.mirror).await? {
                    Some(bundle) => {
                        let first = Vec::from_iter(
                            bundle.prerequisites.iter().map(|commit| (commit.clone(), None)),
                        );
                        stack.push((commit, Some(bundle)));
                        stack.extend(first);
                    }
                    None => self.fetch(&commit).await?,
                },
            }
        }
        Ok(())
    }

    /// Keeps a commit that others will start from. All of its parents must be obtainable.
    pub async fn keep(&self, commit: &str) -> Result<(), Error> {
        self.keep_since(commit, &self.mirror.read_commit(commit)?.parents, &[]).await
    }

    /// Keeps all that `commit` adds to the commits in `since`, and the `extra` files.
    pub async fn keep_since(
        &self,
        commit: &str,
        since: &[String],
        extra: &[File],
    ) -> Result<(), Error> {
        if extra.is_empty() && since.iter().any(|earlier| earlier == commit) {
            return Ok(());
        }
        let bundle = self.mirror.bundle(commit, since, extra).await?;
        let stored = self.bundles.put(commit, bundle, false).await?;
        stored.map_err(|why| Error::Git(format!("the commits could not be kept: {why}")))
    }

    /// The inner error says why there is no room for it.
    pub async fn keep_checkpoint(
        &self,
        commit: &str,
        extra: &[File],
    ) -> Result<Result<(), String>, Error> {
        let parents = self.mirror.read_commit(commit)?.parents;
        self.bundles.put(commit, self.mirror.bundle(commit, &parents, extra).await?, true).await
    }

    async fn fetch(&self, commit: &String) -> Result<(), Error> {
        let mirror = &self.mirror;
        let base = mirror.base().await;
        if !mirror.has(commit) {
            mirror.fetch_more(&format!("+{0}/*:{0}/*", self.old_refs)).await?;
        }
        // Not every server gives a commit out by its id.
        if !mirror.has(commit)
            && let Err(error) = mirror.fetch_more(commit).await
        {
            error.unless_passing()?;
        }
        if mirror.has(commit) {
            return Ok(());
        }
        Err(base.err().unwrap_or_else(|| Error::Git(format!(
            "this work builds on the commit {commit}, which {} no longer has. Its branch may have been \
             rewritten. Plan the work again, in a new conversation",
            mirror.remote().name
        ))))
    }
}
