//! What memory needs to know of a run's files: what a fact's sources hold, and which policies' checks its
//! changes call for.

use naqsha_protocol::{
    api::{
        policies::PolicyCheck,
        sources::{FactSource, UnmergedWork, bad_source, source_paths},
    },
    internal::{attempt::Check, memory::Pinned},
    paths::PathSet,
    text::RepoPath,
};

use super::{Checkout, Checkouts};
use crate::git::Error;

const MISSING: &str = "does not exist in the repository, or is a link, or is ignored by git";

impl Checkouts<'_> {
    /// Pins sources to what the checkout has now. The inner error is for the model.
    pub async fn pin(
        &self,
        given: &[RepoPath],
        repo: Option<&str>,
    ) -> Result<Result<Pinned, String>, Error> {
        let paths = match source_paths(given) {
            Ok(paths) => paths,
            Err(problem) => return Ok(Err(problem.detail)),
        };
        let candidates = match self.position(repo) {
            Ok(position) => &self.all[position..=position],
            Err(_) if repo.is_none() && !self.all.is_empty() => &self.all[..],
            Err(why) => {
                return Ok(Err(
                    bad_source(&paths[0], &format!("cannot be looked up. {why}")).detail
                ));
            }
        };
        let (mut having, mut missing) = (Vec::new(), 0);
        for checkout in candidates {
            let objects = checkout.mirror().objects_at(&checkout.work_tree().tree, &paths)?;
            match objects.iter().position(Option::is_none) {
                Some(position) => missing = missing.max(position),
                None => having.push((checkout, objects)),
            }
        }
        match having.pop() {
            Some((checkout, objects)) if having.is_empty() => {
                self.pin_in(checkout, paths, objects.into_iter().flatten()).await.map(Ok)
            }
            Some(_) => {
                Ok(Err("Several repositories have those sources. Call `propose_fact` with `repo`."
                    .into()))
            }
            None => Ok(Err(bad_source(&paths[missing], MISSING).detail)),
        }
    }

    /// A source is unmerged work if it differs from the commit of the base branch that the checkout grew from.
    async fn pin_in(
        &self,
        checkout: &Checkout,
        paths: Vec<String>,
        objects: impl Iterator<Item = String>,
    ) -> Result<Pinned, Error> {
        let fork = checkout.mirror().fork_point(&checkout.edits.base).await?;
        let on_base = checkout.mirror().objects_at(&fork, &paths)?;
        let run_id = self.owner.lease.run_id;
        let sources =
            paths.into_iter().zip(objects).zip(on_base).map(|((path, object), base_object)| {
                let is_unmerged = base_object.as_ref() != Some(&object);
                let unmerged = is_unmerged.then_some(UnmergedWork { run_id, base_object });
                FactSource { path, object, unmerged, stale: None }
            });
        Ok(Pinned { repo_id: checkout.repo.id, sources: sources.collect() })
    }

    /// The check of each policy whose paths the work changes, once for each repository in which it does.
    pub fn checks_called_for(&self, policies: &[PolicyCheck]) -> Result<Vec<Check>, Error> {
        let mut checks = Vec::new();
        for checkout in self.all.iter().filter(|_| !policies.is_empty()) {
            let changes =
                checkout.mirror().changes(&checkout.checked_from, &checkout.work_tree().tree)?;
            let is_called_for = |policy: &&PolicyCheck| {
                let paths = PathSet::of_policy(&policy.paths);
                policy.repo_id.is_none_or(|only| only == checkout.repo.id)
                    && changes.iter().any(|change| paths.covers(&change.path.to_string_lossy()))
            };
            let repo = (self.all.len() > 1).then(|| checkout.repo.name.clone());
            checks.extend(policies.iter().filter(is_called_for).map(|policy| Check {
                command: policy.command.clone(),
                repo: repo.clone(),
                network: false,
            }));
        }
        Ok(checks)
    }
}
