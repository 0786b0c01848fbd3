//! A round: a turn that works on an open pull request, because of something that has happened there.

use serde::{Deserialize, Serialize};

use super::code::{Head, Lease};
use crate::{id::RepoId, message::messages};

messages! {
    ReadStep => Option<String>, on "run.step";
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Round {
    pub repo_id: RepoId,
    /// The pull request's branch, as its forge showed it.
    pub head: Head,
    pub aim: Aim,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Aim {
    AnswerReview {
        reviewers: Vec<String>,
        lines: Vec<CommentedLine>,
        /// The page of each thread, in the order of their numbers.
        thread_urls: Vec<String>,
    },
    MendCi,
    /// To resolve a conflict with the base branch.
    Update {
        by_rebase: bool,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommentedLine {
    /// The number that the round's prompt gives its thread.
    pub thread: usize,
    pub path: String,
    pub commit: String,
    /// Without one, the comment is about the whole file, or about a line that has been removed.
    pub line: Option<u64>,
}

impl Round {
    pub fn is_update(&self) -> bool {
        matches!(self.aim, Aim::Update { .. })
    }
}

/// Reads what a step of the run's plan was asked, and its check. There may be no such step.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadStep {
    pub lease: Lease,
    pub key: String,
}
