//! The planner as the keeper of bundles, which travel in chunks, and of a GitHub App's tokens. Both need the
//! attempt's lease.

use std::{
    io::{Read, Seek, SeekFrom, Write},
    sync::Arc,
};

use futures::{FutureExt, future::BoxFuture};
use naqsha_bus::Bus;
use naqsha_protocol::{
    api::repos::Repo,
    id::{BundleId, RepoId},
    internal::code::{CHUNK_BYTES, Chunk, Lease, NoToken, ReadChunk, ReadGitToken, StoreChunk},
};

use super::{Attempt, planner};
use crate::{
    checkouts::{Archive, BundleStore},
    git::{Bundle, Error, Mirror, TokenSource},
};

struct WithPlanner {
    bus: Bus,
    lease: Lease,
    repo_id: RepoId,
}

impl Attempt<'_> {
    pub(super) fn archive(&self, repo: &Repo) -> Archive {
        let (bus, lease) = (self.runner.bus.clone(), self.run.lease);
        let planner = Arc::new(WithPlanner { bus, lease, repo_id: repo.id });
        let token = repo.uses_app_for_git().then(|| -> TokenSource {
            let planner = planner.clone();
            Arc::new(move || planner.clone().git_token().boxed())
        });
        Archive {
            mirror: self.runner.store.mirror(lease.workspace_id, repo, token),
            bundles: planner,
            old_refs: format!("refs/naqsha/{}", self.run.space_id),
        }
    }
}

impl WithPlanner {
    async fn git_token(self: Arc<Self>) -> Result<String, Error> {
        let request = ReadGitToken { lease: self.lease, repo_id: self.repo_id };
        // Other runs may share the fetch that this is for, and a lost lease must not end them.
        let reply = planner::ask(&self.bus, &request)
            .await
            .map_err(|problem| Error::Away(problem.detail))?;
        match reply {
            Ok(token) => Ok(token.0.to_string()),
            Err(NoToken::ForNow(why)) => Err(Error::Away(why)),
            Err(NoToken::Refused(why)) => Err(Error::Git(why)),
        }
    }
}

impl BundleStore for WithPlanner {
    fn put<'a>(
        &'a self,
        commit: &'a str,
        bundle: Bundle,
        is_checkpoint: bool,
    ) -> BoxFuture<'a, Result<Result<(), String>, Error>> {
        let (Self { bus, lease, repo_id }, bundle_id) = (self, BundleId::generate());
        let Bundle { prerequisites, mut content } = bundle;
        async move {
            let count = content.seek(SeekFrom::End(0))?.div_ceil(CHUNK_BYTES as u64) as i32;
            content.rewind()?;
            for position in 0..count {
                let mut bytes = Vec::new();
                Read::by_ref(&mut content).take(CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
                let chunk = Chunk {
                    bundle_id,
                    position,
                    count,
                    prerequisites: prerequisites.clone(),
                    bytes,
                };
                let request = StoreChunk {
                    lease: *lease,
                    repo_id: *repo_id,
                    commit: commit.to_owned(),
                    is_checkpoint,
                    chunk,
                };
                if let Err(why) = planner::ask(bus, &request).await? {
                    return Ok(Err(why));
                }
            }
            Ok(Ok(()))
        }
        .boxed()
    }

    fn get<'a>(
        &'a self,
        commit: &'a str,
        mirror: &'a Mirror,
    ) -> BoxFuture<'a, Result<Option<Bundle>, Error>> {
        let (lease, repo_id, commit) = (self.lease, self.repo_id, commit.to_owned());
        async move {
            let mut request = ReadChunk { lease, repo_id, commit, bundle_id: None, position: 0 };
            let mut bundle = mirror.empty_bundle(Vec::new());
            while let Some(chunk) = planner::ask(&self.bus, &request).await? {
                bundle.content.write_all(&chunk.bytes)?;
                (request.bundle_id, request.position) = (Some(chunk.bundle_id), chunk.position + 1);
                if request.position == chunk.count {
                    return Ok(Some(Bundle { prerequisites: chunk.prerequisites, ..bundle }));
                }
            }
            Ok(None)
        }
        .boxed()
    }
}
