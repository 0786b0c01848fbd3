//! Reads that gather what one page shows: the present state of a space, and a workspace's open pull requests.

use super::{approvals::Matter, forges::OnForge, plans::Plan, runs::Run, spaces::Space};
use crate::{
    id::{ApprovalId, PlanId, PullRequestId, RepoId, RunId, SpaceId, UserId},
    macros::{replies, requests},
    page::Limit,
};

requests! {
    /// Reads what is under way in a space, as of one moment. With the end of its log and its stream from
    /// `seq` on, a page can show it without reading the whole log.
    pub struct GetSpaceState {
        pub space_id: SpaceId,
    }

    /// Lists the pull requests that are neither merged nor closed, newest first.
    pub struct ListPullRequests {
        /// Only those of this person's plans and conversations.
        pub created_by: Option<UserId>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<PullRequestId>,
    }
}

replies! {
    pub struct SpaceState {
        pub space: Space,
        /// The `seq` of the last event that all this reflects.
        pub seq: i64,
        /// The runs that have not ended, oldest first.
        pub runs: Vec<Run>,
        /// The plan that waits for a decision, and the one that was approved last.
        pub plans: Vec<Plan>,
        /// What its runs wait for people to decide or answer.
        pub requests: Vec<OpenRequest>,
        /// True if some of these did not fit. `run.active`, `plan.list` and `approval.list` have them all.
        pub is_cut: bool,
    }

    pub struct OpenRequest {
        pub approval_id: ApprovalId,
        pub run_id: RunId,
        #[serde(flatten)]
        pub matter: Matter,
    }

    pub struct OpenPullRequest {
        pub id: PullRequestId,
        pub space_id: SpaceId,
        /// Null for a turn's branch.
        pub plan_id: Option<PlanId>,
        pub repo_id: RepoId,
        pub branch: String,
        /// Its plan's goal, or else its conversation's title.
        pub title: String,
        pub created_by: Option<UserId>,
        /// What its plan, or else its conversation's turns, have cost. Null if a model had no price.
        pub cost_usd: Option<f64>,
        #[serde(flatten)]
        pub on_forge: OnForge,
    }
}
