//! All the checkouts of one attempt: how they start, how they are saved, and where they go.

use std::path::{Path, PathBuf};

use naqsha_protocol::{
    api::runs::RunKind,
    attempt::{Checkpoint, Commits, Edits, Heads, Pin, Source},
};
use tempfile::TempDir;

use super::{Error, Remote, Unsaved, checkout::Checkout, mirror::Mirror};
use crate::{attempt::Attempt, failure::Failure, tools::Output};

pub struct Desk<'run> {
    attempt: &'run Attempt<'run>,
    remote: Remote<'run>,
    /// Made when it is first needed, so that a run with no files touches no disk.
    root: Option<TempDir>,
    checkouts: Vec<Checkout>,
    /// For a merge, which needs no files: the merged sinks of each repository.
    merged: Commits,
    /// Why the last save failed, if it did.
    unsaved: Option<String>,
}

impl<'run> Desk<'run> {
    pub fn new(attempt: &'run Attempt<'run>) -> Self {
        let remote = Remote::new(attempt);
        Self {
            attempt,
            remote,
            root: None,
            checkouts: Vec::new(),
            merged: Commits::new(),
            unsaved: None,
        }
    }

    /// Checks out each repository at the run's checkpoint, or else at what the run starts from.
    pub async fn prepare(&mut self) -> Result<(), Failure> {
        let run = self.attempt.run;
        for source in &run.sources {
            let mirror = self.remote.mirror(source);
            let edits = match run.checkpoint.get(&source.repo.id) {
                Some(edits) => {
                    self.remote.obtain(&mirror, std::slice::from_ref(&edits.tip)).await?;
                    edits.clone()
                }
                None => {
                    let base = self.start_of(source, &mirror).await?;
                    Edits { tip: base.clone(), base, start: source.start.clone() }
                }
            };
            if run.kind == RunKind::Merge {
                self.merged.insert(source.repo.id, edits.tip);
            } else {
                let checkout = Checkout::create(mirror, &self.root()?, edits).await?;
                self.checkouts.push(checkout);
            }
        }
        Ok(())
    }

    async fn start_of(&self, source: &Source, mirror: &Mirror) -> Result<String, Failure> {
        let run = self.attempt.run;
        let start = match &source.start {
            Some(start) => start.clone(),
            None if run.kind == RunKind::Turn => mirror.base().await?,
            None => {
                let offer =
                    Pin { lease: run.lease, repo_id: source.repo.id, commit: mirror.base().await? };
                self.attempt.ask(&offer).await?
            }
        };
        let commits = [&[start], &source.inputs[..]].concat();
        self.remote.obtain(mirror, &commits).await?;
        let merged =
            mirror.merge(&commits, &format!("Merge parallel steps for: {}", run.title)).await?;
        if run.kind == RunKind::Turn && source.start.is_some() {
            return Ok(self.remote.with_branch(mirror, merged).await?);
        }
        Ok(merged)
    }

    /// Commits whatever has changed, and pushes it to this attempt's own ref.
    pub async fn save(&mut self) -> Result<Result<(), Unsaved>, Error> {
        let run = self.attempt.run;
        self.unsaved = None;
        for checkout in &mut self.checkouts {
            match checkout.snapshot().await? {
                Ok(None) => {}
                Ok(Some(tree)) => {
                    let tip = checkout.commit(&tree, &format!("Checkpoint: {}", run.title)).await?;
                    self.remote.push_checkpoint(&checkout.mirror, &tip).await?;
                    checkout.advance(tree, tip);
                }
                Err(Unsaved(why)) => self.unsaved = Some(why),
            }
        }
        Ok(self.unsaved.clone().map_or(Ok(()), |why| Err(Unsaved(why))))
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let edited = self.checkouts.iter().filter(|checkout| checkout.has_edits());
        edited.map(|checkout| (checkout.mirror.repo.id, checkout.edits.clone())).collect()
    }

    /// The commits that the checkouts started from.
    pub fn bases(&self) -> Commits {
        self.checkouts
            .iter()
            .map(|checkout| (checkout.mirror.repo.id, checkout.edits.base.clone()))
            .collect()
    }

    /// Puts the run's work where its ending will point. A step's stays on its ref. That of a turn or
    /// a merge is merged with the space's heads and published as a branch.
    pub async fn deliver(&self, summary: Option<&str>) -> Result<Heads, Failure> {
        let run = self.attempt.run;
        if let Some(why) = &self.unsaved {
            return Err(Error::Git(format!("the last edits could not be saved: {why}")).into());
        }
        let message = format!("{}\n\n{}", run.title, summary.unwrap_or_default());
        let mut work = self.merged.clone();
        for checkout in &self.checkouts {
            if run.kind == RunKind::Step || checkout.has_edits() {
                let commit = checkout.squash(&run.agent.name, message.trim_end()).await?;
                work.insert(checkout.mirror.repo.id, commit);
            }
        }
        if run.kind == RunKind::Step {
            self.remote.push_results(&work).await?;
            return Ok(Heads { epoch: 0, commits: work });
        }
        self.remote.publish(work).await
    }

    /// Each repository's name and folder.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.checkouts.iter().map(|checkout| (&*checkout.mirror.repo.name, &*checkout.folder))
    }

    /// The folder that a tool call means.
    pub fn folder(&mut self, repo: &Option<String>) -> Result<PathBuf, String> {
        if self.checkouts.is_empty() {
            return self.root().map_err(|error| error.to_string());
        }
        Ok(self.checkout(repo)?.folder.clone())
    }

    /// The files of that folder which git tracks, although it would ignore them.
    pub fn tracked_anyway(&self, repo: &Option<String>) -> Vec<PathBuf> {
        self.checkout(repo).map(|checkout| checkout.tracked_anyway.clone()).unwrap_or_default()
    }

    pub async fn log(&self, repo: &Option<String>, path: &Path, length: u16) -> Output {
        let Checkout { mirror, edits, .. } = self.checkout(repo)?;
        let log = ["--literal-pathspecs", "log", "--date=short", "--format=%h %ad %an: %s"];
        let git =
            mirror.git().args(log).args([&format!("--max-count={length}"), &edits.base, "--"]);
        let git = git.args(Some(path).filter(|path| !path.as_os_str().is_empty()));
        let log = git.run().await.map_err(|error| error.to_string())?;
        Ok(if log.is_empty() { "No commits.".to_owned() } else { log })
    }

    fn checkout(&self, repo: &Option<String>) -> Result<&Checkout, String> {
        let found = match (repo.as_deref(), &self.checkouts[..]) {
            (_, []) => return Err("This space has no repository.".into()),
            (None | Some(""), [only]) => Some(only),
            (name, all) => all.iter().find(|checkout| {
                let repo = &checkout.mirror.repo;
                name.is_some_and(|name| name == repo.name || name == repo.id.to_string())
            }),
        };
        found.ok_or_else(|| {
            let names: Vec<&str> = self.folders().map(|(name, _)| name).collect();
            format!("`repo` must be one of: {}.", names.join(", "))
        })
    }

    pub fn root(&mut self) -> Result<PathBuf, Error> {
        let root = match self.root.take() {
            Some(root) => root,
            None => self.attempt.runner.mirrors.new_folder()?,
        };
        Ok(self.root.insert(root).path().to_owned())
    }
}

impl Drop for Desk<'_> {
    /// A build can leave so many files that removing them would hold up heartbeats.
    fn drop(&mut self) {
        if let Some(root) = self.root.take() {
            tokio::task::spawn_blocking(|| drop(root));
        }
    }
}
