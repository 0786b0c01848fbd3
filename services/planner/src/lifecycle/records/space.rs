//! A space: one conversation with an agent.

use naqsha_protocol::{
    api::delivery::GitIdentity,
    id::{AgentId, ApprovalId, PlanId, RepoId, SpaceId, UserId},
    internal::code::Heads,
    mode::Mode,
    pool::Pool,
};

#[derive(Debug, Clone)]
pub struct Space {
    pub id: SpaceId,
    pub agent_id: AgentId,
    pub title: String,
    pub created_by: Option<UserId>,
    pub repo_ids: Vec<RepoId>,
    /// The pool of runners that its repositories need.
    pub pool: Pool,
    /// True for the hidden space of a dispatch or a pipeline, where nobody can be asked.
    pub unattended: bool,
    pub mode: Mode,
    /// The latest request to leave plan mode, since the mode last changed.
    pub exit_id: Option<ApprovalId>,
    /// Everyone whose words the agent has heard here, in a message, an answer or a reason.
    pub authors: Vec<UserId>,
    /// The goal of the plan that was last approved or resumed here.
    pub goal: Option<(PlanId, String)>,
    pub heads: Heads,
    pub has_attachments: bool,
    pub git_author: Option<GitIdentity>,
}
