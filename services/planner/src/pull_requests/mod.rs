//! Opening a pull request for each delivered branch, and following it to its end.
//!
//! A delivery adds a row in its own commit. Any replica claims the rows that are due, and calls the forge
//! outside of any transaction. A call may be repeated after a crash, so each looks before it writes.
//!
//! - [`store`]: the rows, and their claims
//! - [`rules`]: when a draft is ready, and when to look again
//! - [`description`]: what a pull request says

mod description;
mod rules;
mod store;

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use naqsha_db::{Db, Result};
use naqsha_forge::{Address, Connections, Error, NewPull, Pull, Session, text};
use naqsha_protocol::{
    api::{forges::PullRequestState, repos::Repo},
    host::Host,
    id::{RepoId, WorkspaceId},
};
use tokio::time::{MissedTickBehavior, interval, timeout};
use url::Url;

use self::{
    description::Description,
    store::{Job, Seen},
};
use crate::catalog::{self, SecretKeys};

const TICK: Duration = Duration::from_secs(1);
const MAX_AT_ONCE: usize = 16;
/// A claim lasts a little longer.
const LONGEST_VISIT: Duration = Duration::from_secs(25);

pub struct Watcher {
    db: Db,
    keys: Arc<SecretKeys>,
    connections: Connections,
    public_url: Option<Url>,
}

impl Watcher {
    pub fn new(
        db: Db,
        keys: Arc<SecretKeys>,
        private_hosts: Vec<Host>,
        public_url: Option<Url>,
    ) -> Self {
        Self { db, keys, connections: Connections::new(private_hosts), public_url }
    }

    pub async fn run(&self) {
        let (mut ticks, mut under_way) = (interval(TICK), FuturesUnordered::new());
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let result = tokio::select! {
                Some(result) = under_way.next() => result,
                _ = ticks.tick(), if under_way.len() < MAX_AT_ONCE => {
                    // The claim is one of the tasks, so that it holds up none that has a lock.
                    let room = MAX_AT_ONCE - under_way.len();
                    under_way.push(store::claim(&self.db, room).boxed());
                    continue;
                }
            };
            match result {
                Ok(due) => under_way.extend(due.into_iter().map(|due| self.attend_to(due).boxed())),
                Err(error) => tracing::warn!(%error, "pull requests could not be followed"),
            }
        }
    }

    /// It claims nothing, so it gives no further work.
    async fn attend_to(&self, due: store::Due) -> Result<Vec<store::Due>> {
        match due {
            store::Due::Repository(workspace, repo) => self.poll(workspace, repo).await?,
            store::Due::PullRequest(job) => {
                let too_slow = || Error::Later(Duration::ZERO, "the forge is too slow".to_owned());
                let seen = timeout(LONGEST_VISIT, self.visit(&job)).await;
                store::record(&self.db, &job, seen.unwrap_or_else(|_| Ok(Err(too_slow())))?)
                    .await?;
            }
        }
        Ok(Vec::new())
    }

    /// Makes those of a repository's pull requests due that have changed. Each reports its own errors.
    async fn poll(&self, workspace: WorkspaceId, repo: RepoId) -> Result<()> {
        let changed = match self.session(workspace, repo).await?.1 {
            Ok(session) => session.recently_changed().await.unwrap_or_default(),
            Err(_) => Vec::new(),
        };
        store::note_changes(&mut *self.db.read().await?, repo, &changed).await
    }

    /// Opens the pull request if there is none, and otherwise brings it up to date.
    async fn visit(&self, job: &Job) -> Result<Result<Seen, Error>> {
        let (repo, session) = match self.session(job.workspace_id, job.repo_id).await? {
            (repo, Ok(session)) => (repo, session),
            (_, Err(why)) => return Ok(Err(Error::Refused(None, why))),
        };
        let describe = || description::of(&self.db, job, self.public_url.as_ref());
        let (pull, is_described) = match &job.shown.0 {
            Some(shown) if job.is_described => {
                (follow(&session, job, shown.number, None).await, true)
            }
            Some(shown) => {
                let Description { body, is_final, .. } = describe().await?;
                (follow(&session, job, shown.number, Some(&body)).await, is_final)
            }
            // What it finds may be an earlier try's, so the next visit compares the description.
            None => (open(&session, job, &repo, &describe().await?).await, false),
        };
        Ok(pull.map(|pull| Seen { pull, is_described }))
    }

    async fn session(
        &self,
        workspace: WorkspaceId,
        repo: RepoId,
    ) -> Result<(Repo, Result<Session<'_>, String>)> {
        let db = &mut *self.db.read().await?;
        let repo = catalog::store::repos_by_id(db, workspace, &[repo]).await?.remove(0);
        let session = match repo.delivery.forge.as_ref().map(|forge| (forge, &forge.token_secret)) {
            None => Err("the repository no longer has a forge".to_owned()),
            Some((_, None)) => Err("the repository's forge has no `token_secret`".to_owned()),
            Some((forge, Some(name))) => {
                let address =
                    Address::of(&repo.url, forge).map_err(|why| format!("the forge {why}"));
                let token = catalog::secrets::value(db, &self.keys, workspace, name).await?;
                address.and_then(|address| Ok(self.connections.session(address, &token?.0)))
            }
        };
        Ok((repo, session))
    }
}

async fn open(
    session: &Session<'_>,
    job: &Job,
    repo: &Repo,
    Description { title, body, .. }: &Description,
) -> Result<Pull, Error> {
    // A forge refuses a second open pull request, but an earlier try's may have been closed since.
    let id = job.id.to_string();
    if let Some(earlier) = session.find(&job.branch, |pull| pull.body.contains(&id)).await? {
        return Ok(earlier);
    }
    let base = match &repo.base_branch {
        Some(base) => base.clone(),
        None => session.default_branch().await?,
    };
    let template = session.template(&base).await?.unwrap_or_default();
    let body = text::within(&template, &text::marked(&id, body));
    session.open_draft(NewPull { branch: &job.branch, base: &base, title, body: &body }).await
}

async fn follow(
    session: &Session<'_>,
    job: &Job,
    number: i64,
    description: Option<&str>,
) -> Result<Pull, Error> {
    let mut pull = session.pull(number).await?;
    let body = description.and_then(|it| text::rewritten(&pull.body, &job.id.to_string(), it));
    if let Some(body) = body.filter(|_| !pull.shown.state.has_ended()) {
        pull = session.describe(&pull, &body).await?;
    }
    if pull.shown.state != PullRequestState::Draft || job.was_ready {
        return Ok(pull);
    }
    match rules::is_ready(session.ci(&pull).await?, job.unchanged_for(&pull)) {
        true => session.mark_ready(&pull).await,
        false => Ok(pull),
    }
}
