//! What Naqsha's own commits say of themselves. None of these commits reaches a remote: those that do are
//! written afresh, without marks.

use std::collections::BTreeSet;

use naqsha_protocol::{internal::code::BuiltOn, text::to_json};
use serde::{Deserialize, Serialize};

use crate::git::{Commit, Error, Identity, Mirror};

const CHECKPOINT: &str = "Checkpoint: ";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub step_key: Option<String>,
    /// It resolves conflicts, and gets no commit of its own on a branch.
    pub is_repair: bool,
    /// The ids of the findings that a person has let pass.
    pub passed: BTreeSet<String>,
    /// The tips of the kept edits that it holds.
    pub carried: Vec<String>,
    /// For the repair of a final merge, which holds all of a plan's work and this too.
    pub built_on: Option<BuiltOn>,
}

impl Marks {
    pub fn of(commit: &Commit) -> Self {
        commit.note.as_deref().and_then(|note| serde_json::from_str(note).ok()).unwrap_or_default()
    }

    pub fn on(self, commit: Commit) -> Commit {
        Commit { note: Some(to_json(&self)), ..commit }
    }

    /// A commit for edits that are not a finished piece of work.
    pub fn checkpoint(tree: &str, parent: &str, title: &str) -> Commit {
        Commit::new(tree, &[parent.to_owned()], &format!("{CHECKPOINT}{title}"))
    }

    /// The title of a checkpoint, or None for any other commit.
    pub fn checkpoint_title(commit: &Commit) -> Option<&str> {
        commit
            .message
            .strip_prefix(CHECKPOINT)
            .filter(|_| commit.committer.email == Identity::OWN_EMAIL)
    }

    /// The *ground* of a commit: the first one at or below it that is no checkpoint, and so has been on
    /// the remote. With it come the kept edits and the passed findings of the checkpoints above it.
    pub fn ground(mirror: &Mirror, commit: &str) -> Result<(String, Self), Error> {
        let (mut ground, mut all) = (commit.to_owned(), Self::default());
        loop {
            let commit = mirror.read_commit(&ground)?;
            let (Some(_), [parent]) = (Self::checkpoint_title(&commit), &commit.parents[..]) else {
                return Ok((ground, all));
            };
            let Self { passed, carried, .. } = Self::of(&commit);
            all.passed.extend(passed);
            all.carried.extend(carried);
            all.carried.push(std::mem::replace(&mut ground, parent.clone()));
        }
    }
}
