//! The flags of `naqsha approvals`.

use clap::{Args, Subcommand};
use naqsha_protocol::{api::approvals::ApprovalKind, id::ApprovalId, text::Note};

use super::shared::{InWorkspace, word};

#[derive(Args)]
pub struct Approvals {
    #[command(subcommand)]
    pub command: ApprovalsCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum ApprovalsCommand {
    /// List the plans, plan exits, blocked calls and questions that wait, the newest first
    List {
        /// Also those that are settled
        #[arg(long)]
        all: bool,
        #[arg(
            long,
            value_parser = word::<ApprovalKind>(&["plan", "plan_exit", "tool_call", "question"])
        )]
        kind: Option<ApprovalKind>,
    },
    /// Approve a plan, a plan exit or a blocked call
    Approve { id: ApprovalId },
    /// Reject a request, or decline to answer a question
    Reject {
        id: ApprovalId,
        /// What the agent is told
        #[arg(long)]
        reason: Option<Note>,
    },
    /// Answer an agent's questions
    Answer {
        id: ApprovalId,
        /// One for each question: an option, its number, several of those with commas, or free
        /// text [default: asked for in the terminal]
        answers: Vec<String>,
    },
}
