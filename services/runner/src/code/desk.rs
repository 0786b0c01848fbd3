//! All the checkouts of one attempt: how they start, how they are saved, and how tools find them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use naqsha_protocol::{
    api::runs::RunKind,
    attempt::{Checkpoint, Commits, Edits, Pin, Source},
};

use super::{
    Error, Remote, Unsaved, checkout::Checkout, merge::Merged, mirror::Mirror, room::Room,
};
use crate::{
    attempt::Attempt,
    failure::Failure,
    sandbox::Place,
    tools::{Output, Shelf, shell},
};

pub struct Desk<'run> {
    pub(super) attempt: &'run Attempt<'run>,
    pub(super) remote: Remote<'run>,
    /// Made when it is first needed, so that a run with no files touches no disk.
    room: Option<Room>,
    pub(super) checkouts: Vec<Checkout>,
    /// For a final merge: each repository from the plan's pin to the merge of its steps.
    pub(super) merged: Vec<(Arc<Mirror>, Edits)>,
    /// Why the last save failed, if it did.
    pub(super) unsaved: Option<String>,
}

impl<'run> Desk<'run> {
    pub fn new(attempt: &'run Attempt<'run>) -> Self {
        let remote = Remote::new(attempt);
        Self {
            attempt,
            remote,
            room: None,
            checkouts: Vec::new(),
            merged: Vec::new(),
            unsaved: None,
        }
    }

    /// Checks out each repository at the run's checkpoint, or else at what the run starts from.
    pub async fn prepare(&mut self) -> Result<(), Failure> {
        let run = self.attempt.run;
        for source in &run.sources {
            let (mirror, start) = (self.remote.mirror(source), source.start.clone());
            let (saved, mut marked) = (run.checkpoint.get(&source.repo.id).cloned(), None);
            if let Some(edits) = &saved {
                self.remote.obtain(&mirror, std::slice::from_ref(&edits.tip)).await?;
            }
            let message = format!("Merge parallel steps for: {}", run.title);
            let base = match (&saved, run.kind) {
                (_, RunKind::Repair) => {
                    let merged = mirror
                        .merge_marking_conflicts(&self.inputs(source, &mirror).await?, &message)
                        .await?;
                    marked.insert(merged).commit.clone()
                }
                (Some(edits), _) => edits.base.clone(),
                (None, kind) => {
                    let inputs = self.inputs(source, &mirror).await?;
                    let tip = mirror.merge(&inputs, &message).await?;
                    if kind == RunKind::Merge {
                        let edits =
                            Edits { base: inputs[0].clone(), tip: tip.clone(), start: None };
                        self.merged.push((mirror.clone(), edits));
                    }
                    match kind == RunKind::Turn && start.is_some() {
                        true => self.remote.with_branch(&mirror, tip).await?,
                        false => tip,
                    }
                }
            };
            if run.kind != RunKind::Merge || !run.checks.is_empty() {
                let edits = saved.unwrap_or(Edits { tip: base.clone(), base, start });
                let mut checkout = Checkout::create(mirror, self.room()?, edits).await?;
                if let Some(Merged { parents, conflicts, .. }) =
                    marked.filter(|it| !it.conflicts.is_empty())
                {
                    (checkout.parents, checkout.conflicts) = (parents, conflicts);
                }
                self.checkouts.push(checkout);
            }
        }
        Ok(())
    }

    /// The commit that the run starts from, and then those to be merged with it.
    async fn inputs(&self, source: &Source, mirror: &Mirror) -> Result<Vec<String>, Failure> {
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
        Ok(commits)
    }

    /// Commits whatever has changed, and pushes it to this attempt's own ref.
    pub async fn save(&mut self) -> Result<Result<(), Unsaved>, Error> {
        let run = self.attempt.run;
        self.unsaved = self.edited_submodule().await?;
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

    /// Leaves what a setup has done to the files out of the run's edits.
    pub async fn disregard_changes(&mut self) -> Result<(), Error> {
        for checkout in &mut self.checkouts {
            checkout.disregard_changes().await?;
        }
        Ok(())
    }

    /// Undoes what a check has done to the files, or its next try could pass on what nobody delivers.
    pub async fn undo_changes(&mut self) -> Result<(), Error> {
        for checkout in &mut self.checkouts {
            checkout.undo_changes().await?;
        }
        Ok(())
    }

    /// A submodule has settings of its own, which a step can write, so only a confined git looks inside.
    async fn edited_submodule(&mut self) -> Result<Option<String>, Error> {
        let all = self
            .checkouts
            .iter()
            .flat_map(|it| it.submodules.iter().map(|path| (path.clone(), it.folder.join(path))));
        for (path, folder) in Vec::from_iter(all) {
            let is_edited = match folder.join(".git").exists() {
                true if !self.attempt.runner.sandbox.confines(false) => false,
                true => {
                    let place = Place { folder, ..self.place(None, false)? };
                    let script = r#"test -z "$(git status --porcelain --untracked-files=no)""#;
                    shell::run(script, false, &place, self.attempt).await.is_err()
                        && self.attempt.halt.reason().is_none()
                }
                false => folder.read_dir().is_ok_and(|mut files| files.next().is_some()),
            };
            if is_edited {
                return Ok(Some(format!(
                    "{} is a submodule, where no edit is kept; empty it.",
                    path.display()
                )));
            }
        }
        Ok(None)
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

    /// Each repository's name and folder.
    pub fn folders(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.checkouts.iter().map(|checkout| (&*checkout.mirror.repo.name, &*checkout.folder))
    }

    /// The folder that a tool call means.
    pub fn folder(&mut self, repo: &Option<String>) -> Result<PathBuf, String> {
        if self.checkouts.is_empty() {
            return self.room().map(Room::code).map_err(|error| error.to_string());
        }
        Ok(self.checkout(repo)?.folder.clone())
    }

    /// For a program that starts in the checkout at `folder`, or else beside them all.
    pub fn place(&mut self, folder: Option<&Path>, may_write: bool) -> Result<Place, Error> {
        let room = self.take_room()?;
        let checkout = self.checkouts.iter().find(|checkout| Some(&*checkout.folder) == folder);
        Ok(self.room.insert(room).place(&self.checkouts, checkout, may_write))
    }

    /// The files of a checkout which git tracks, although it would ignore them.
    pub fn tracked_anyway(&self, repo: &Option<String>) -> Vec<PathBuf> {
        self.checkout(repo).map(|checkout| checkout.tracked_anyway.clone()).unwrap_or_default()
    }

    /// The index of one checkout, or of all.
    pub async fn shelves(&mut self, repo: &Option<String>) -> Result<Vec<Shelf>, String> {
        let has_several = self.checkouts.len() > 1;
        let only = match repo.as_deref() {
            None | Some("") if has_several => None,
            _ => Some(self.checkout(repo)?.folder.clone()),
        };
        let mut shelves = Vec::new();
        for checkout in self
            .checkouts
            .iter_mut()
            .filter(|it| only.as_ref().is_none_or(|only| *only == it.folder))
        {
            let index = checkout.code_index().await.map_err(|error| error.to_string())?;
            let repo = has_several.then(|| checkout.mirror.repo.name.clone());
            shelves.push(Shelf { repo, folder: checkout.folder.clone(), index });
        }
        Ok(shelves)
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

    fn room(&mut self) -> Result<&Room, Error> {
        let room = self.take_room()?;
        Ok(self.room.insert(room))
    }

    fn take_room(&mut self) -> std::io::Result<Room> {
        let cache =
            || self.attempt.run.sources.first().map(|first| self.remote.mirror(first).cache_dir());
        self.room
            .take()
            .map_or_else(|| Room::new(self.attempt.runner.mirrors.new_folder()?, cache()), Ok)
    }
}
