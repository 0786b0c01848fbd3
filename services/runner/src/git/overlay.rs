//! What a setup has done to the files that git would see, and how that is kept out of a step's work.
//!
//! A file that the setup has created stays out. From one that it has changed, its lines are taken out
//! again. A step makes such a file its own, as it is, by naming it: see [`Overlay::claims`].

use std::{
    collections::{BTreeMap, BTreeSet},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use super::{FileChange, Touched};

/// A file's inode, and its time in seconds and nanoseconds.
type Stamp = (u64, i64, i64);

/// Each of a setup's changes, with the stamp that its file had when it was last looked at.
#[derive(Default)]
pub(super) struct Overlay(BTreeMap<PathBuf, (FileChange, Option<Stamp>)>);

impl Overlay {
    pub fn of(changes: Vec<FileChange>) -> Self {
        Self(changes.into_iter().map(|change| (change.path.clone(), (change, None))).collect())
    }

    pub fn change_of(&self, path: &Path) -> Option<&FileChange> {
        self.0.get(path).map(|(change, _)| change)
    }

    /// Gives the files that have been written since the last call, with whatever content.
    pub fn rewritten(&mut self, folder: &Path) -> BTreeSet<PathBuf> {
        let mut rewritten = BTreeSet::new();
        for (path, (_, last)) in &mut self.0 {
            let found = folder.join(path).symlink_metadata().ok();
            let stamp = found.map(|found| (found.ino(), found.mtime(), found.mtime_nsec()));
            rewritten.extend(
                (std::mem::replace(last, stamp) != stamp && stamp.is_some()).then(|| path.clone()),
            );
        }
        rewritten
    }

    /// The files that a call has made the step's own: by writing all of one, by a command that names one
    /// and writes it again with no change, or by naming one to `git add`. `git add -A` and `git stash` do
    /// the same to every file without meaning any, which is why the name is needed.
    ///
    /// A command that edits a committed file and adds it at once means only its own edit: nobody has yet
    /// told the agent of the setup's lines there.
    pub fn claims(
        &self,
        touched: &Touched,
        rewritten: &BTreeSet<PathBuf>,
        is_edited: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let command = match touched {
            Touched::File { path, is_whole: true } if self.0.contains_key(path) => {
                return vec![path.clone()];
            }
            Touched::File { .. } | Touched::Nothing => return Vec::new(),
            Touched::Anything { command } => command,
        };
        let adds = command.split([';', '&', '|', '\n']);
        let adds = Vec::from_iter(adds.filter(|part| names(part, "git") && names(part, "add")));
        let claimed = self.0.iter().filter(|(path, (change, _))| {
            let name = &path.file_name().unwrap_or_default().to_string_lossy();
            let is_added = adds.iter().any(|add| names(add, name));
            match is_edited(path) {
                true => is_added && change.old.is_none(),
                false => is_added || (rewritten.contains(*path) && names(command, name)),
            }
        });
        claimed.map(|(path, _)| path.clone()).collect()
    }

    pub fn release(&mut self, path: &Path) {
        self.0.remove(path);
    }
}

fn names(command: &str, name: &str) -> bool {
    let mut words = command.split(|c: char| c.is_whitespace() || "\"'`;&|<>()=/".contains(c));
    command.contains(name) && (name.contains(' ') || words.any(|word| word == name))
}
