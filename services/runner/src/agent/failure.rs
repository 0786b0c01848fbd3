//! The ways in which a run can fail, and the outcome that each is reported as.

use naqsha_protocol::{
    api::runs::Outcome, internal::attempt::Ending, limit, problem::Problem, text::clip,
};

use crate::{checkouts::Finding, git};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Git(git::Error),
    #[error(transparent)]
    Model(#[from] naqsha_model::Error),
    #[error("the planner refused a request: {0}")]
    Planner(#[from] Problem),
    #[error(
        "no model is configured on the runner; set ANTHROPIC_API_KEY or OPENAI_API_KEY, or \
         NAQSHA_MODEL_PROVIDER, NAQSHA_MODEL_URL and NAQSHA_MODEL"
    )]
    NoModel,
    #[error(
        "the model `{0}` is not configured on the runner; give runners and planners the same models"
    )]
    UnknownModel(String),
    #[error("{0}")]
    ModelAway(String),
    #[error("memory is out of reach, and a run that may write does not go without its policies")]
    MemoryAway,
    /// With the model's name.
    #[error("{1}")]
    KeyRefused(String, naqsha_model::Error),
    #[error("{0}. Later turns of a conversation leave this one out")]
    Refused(String),
    #[error(
        "{0} model calls in a row broke off or went silent, and each may have been billed. The last: {1}"
    )]
    KeepsBreaking(u32, naqsha_model::Error),
    #[error(
        "the model made the same calls {0} times in a row with the same results, although it was told so"
    )]
    Repeating(usize),
    #[error("{0}")]
    Unpriced(String),
    #[error("{0}")]
    Setup(String),
    #[error("{0}")]
    MissingContent(String),
    #[error("the last edits could not be saved: {0}")]
    Unsaved(String),
    #[error(
        "the run wrote {0} MB, which filled its runner's disk, so it was ended. The edits before its last command are kept"
    )]
    FilledDisk(u64),
    #[error(
        "the model wrote no notes when it was asked to summarise the conversation, so nothing was removed from it; raise NAQSHA_MODEL_MAX_TOKENS, or try again"
    )]
    NoNotes,
    #[error("a check did not pass: {0}")]
    Check(String),
    #[error("a check was not run: {0}")]
    CheckRefused(String),
    #[error("the agent is blocked: {0}")]
    Blocked(String),
    #[error("a merge conflict is left in {}. No side was chosen, and the work of both is kept", .0.join(", "))]
    Unresolved(Vec<String>),
    #[error("the repair did not resolve the merge conflict within its {0} model calls")]
    RepairLimit(u32),
    #[error("{0} has moved since this merge was made, so it is made and checked again")]
    Outdated(String),
    #[error(
        "the work is kept, but cannot be delivered until this is put right, or a person lets it pass:\n{0}"
    )]
    Withheld(String),
    #[error(
        "the model kept replying with nothing, or with a tool call written as text. Its server may not parse this model's calls"
    )]
    NoAnswer,
    #[error("the branch kept moving while the work was being put on it. The work is kept")]
    BranchKeepsMoving,
    #[error("the pull request's branch has been merged or deleted, so nothing was pushed")]
    BranchIsGone,
    #[error(
        "someone has pushed to the branch while its conflict was being resolved, so nothing was pushed"
    )]
    BranchHasMoved,
    #[error(
        "the base branch has been rewritten, and a merge would bring back what it has lost; rebase the branch"
    )]
    BaseWasRewritten,
    #[error("Claude Code {0}")]
    ClaudeCode(String),
    #[error("it was stopped before it published its branch")]
    Cancelled,
    #[error(
        "the model's replies kept being cut off at their limit of tokens (NAQSHA_MODEL_MAX_TOKENS, or its `max_tokens`)"
    )]
    CutOff,
    #[error("the run reached its limit of {0} model calls (NAQSHA_MAX_MODEL_CALLS)")]
    ModelCallLimit(u32),
    #[error("the run reached its limit of {0} seconds (NAQSHA_RUN_SECONDS)")]
    TimeLimit(u64),
    #[error("the transcript reached its limit of {0} bytes; start a new space, or retry the step")]
    TranscriptLimit(usize),
}

impl From<git::Error> for Failure {
    fn from(error: git::Error) -> Self {
        match error {
            git::Error::Refused(problem) => Self::Planner(problem),
            error => Self::Git(error),
        }
    }
}

impl Failure {
    /// For an agent that has not put these right.
    pub fn of_findings(findings: &[Finding]) -> Self {
        let mut conflicted = Vec::from_iter(
            findings
                .iter()
                .filter(|finding| finding.is_conflict())
                .map(|finding| finding.path.clone()),
        );
        conflicted.dedup();
        if conflicted.is_empty() {
            Self::Withheld(Finding::listed(findings))
        } else {
            Self::Unresolved(conflicted)
        }
    }

    /// `why` says what keeps the edits from being saved. It is None if the files that held them are
    /// gone.
    pub fn unsaved(why: Option<&str>) -> Self {
        Self::Unsaved(
            why.unwrap_or("they were lost when the run moved to a new checkout").to_owned(),
        )
    }
}

impl From<Failure> for Ending {
    fn from(failure: Failure) -> Self {
        let outcome = match &failure {
            Failure::Git(git::Error::Conflict { .. })
            | Failure::Unresolved(_)
            | Failure::RepairLimit(_) => Outcome::MergeConflict,
            Failure::Git(git::Error::Git(_) | git::Error::Away(_))
            | Failure::MissingContent(_)
            | Failure::BranchKeepsMoving
            | Failure::BranchIsGone
            | Failure::BranchHasMoved
            | Failure::BaseWasRewritten
            | Failure::Unsaved(_) => Outcome::GitError,
            Failure::Git(git::Error::Disk(_) | git::Error::Refused(_))
            | Failure::Planner(_)
            | Failure::MemoryAway
            | Failure::FilledDisk(_) => Outcome::InternalError,
            Failure::Model(_)
            | Failure::ModelAway(_)
            | Failure::KeyRefused(..)
            | Failure::KeepsBreaking(..)
            | Failure::NoModel
            | Failure::NoNotes
            | Failure::NoAnswer
            | Failure::UnknownModel(_)
            | Failure::Unpriced(_) => Outcome::ModelError,
            Failure::Refused(_) => Outcome::Refused,
            Failure::Repeating(_) => Outcome::Repeating,
            Failure::ClaudeCode(_) => Outcome::AdapterError,
            Failure::Setup(_) => Outcome::SetupFailed,
            Failure::Check(_) | Failure::CheckRefused(_) => Outcome::CheckFailed,
            Failure::Blocked(_) => Outcome::Blocked,
            Failure::Outdated(_) => Outcome::Outdated,
            Failure::Withheld(_) => Outcome::Withheld,
            Failure::Cancelled => Outcome::Stopped,
            Failure::CutOff => Outcome::CutOff,
            Failure::ModelCallLimit(_) => Outcome::ModelCallLimit,
            Failure::TimeLimit(_) => Outcome::TimeLimit,
            Failure::TranscriptLimit(_) => Outcome::TranscriptLimit,
        };
        let error = clip(&failure.to_string(), limit::NOTE);
        Self::bare(outcome, Some(error))
    }
}
