//! Plans: dependency graphs of steps, their revisions, and the decisions on them.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::{
    amendments::Amendment,
    evidence::Evidence,
    lists::{AnyOf, Sort},
    policies::PolicyCheck,
    runs::{Branch, Outcome},
};
pub use crate::violation::{Violation, ViolationCode, Warning, WarningCode};
use crate::{
    id::{ApprovalId, FactId, PlanId, RepoId, RunId, SpaceId, UserId},
    macros::{replies, requests, words},
    page::Limit,
    text::{Name, Note},
};

words! {
    pub enum PlanStatus {
        /// A person's edit that has violations. It cannot be approved.
        Draft,
        Proposed,
        Rejected,
        Running,
        /// A step has reached a cap on cost. Raising the cap resumes the plan.
        Paused,
        Completed,
        /// Nothing more can run. A retry or a skip resumes it.
        Failed,
        Cancelled,
    }
}

words! {
    pub enum NodeState {
        /// Not approved yet, or waiting for a dependency.
        Pending,
        /// The node is waiting for a runner, or for the number of parallel steps to fall below its
        /// limit.
        Queued,
        Running,
        /// The node's run is waiting, or its work waits for a review. It does not count against the
        /// limit on parallel steps.
        Waiting,
        Done,
        Failed,
        /// Something that it depends on has failed.
        Blocked,
        Skipped,
        Cancelled,
    }
}

impl NodeState {
    pub fn is_settled(self) -> bool {
        !matches!(self, Self::Pending | Self::Queued | Self::Running | Self::Waiting)
    }
}

words! {
    /// Whose cap on cost has been reached.
    pub enum CapOwner {
        Plan,
        Workspace,
    }
}

requests! {
    /// Proposes a plan, or the next revision of the space's open one. A plan with violations is
    /// refused with all of them, and is not stored.
    pub struct SubmitPlan {
        pub space_id: SpaceId,
        // Loosely typed so that a fault in one node does not hide the faults in the others.
        #[serde(default)]
        #[schemars(with = "String", !default)]
        pub goal: Value,
        #[serde(default)]
        #[schemars(with = "Vec<Node>", !default)]
        pub nodes: Value,
    }

    /// Edits an open plan into its next revision, which is a `draft` if it has violations.
    pub struct RevisePlan {
        pub plan_id: PlanId,
        /// The revision that was edited.
        pub revision: i32,
        /// If it is left out, it stays as it is.
        #[schemars(with = "Option<String>")]
        pub goal: Option<Value>,
        /// If it is left out, it stays as it is.
        #[schemars(with = "Option<Vec<Node>>")]
        pub nodes: Option<Value>,
    }

    /// Proposes a change to the steps of a running, paused or failed plan. Nothing changes until
    /// `plan.approve` names the amendment's revision. It takes the place of one that still waits.
    pub struct AmendPlan {
        pub plan_id: PlanId,
        /// The revision that was edited: the plan's, or that of its waiting amendment.
        pub revision: i32,
        /// All of the plan's steps. Those that are done or skipped must be as they were.
        #[serde(default)]
        #[schemars(with = "Vec<Node>", !default)]
        pub nodes: Value,
        /// Why, for the approver.
        pub reason: Option<Note>,
    }

    /// Reads a plan, with the state of each node.
    pub struct GetPlan {
        pub plan_id: PlanId,
        /// An amendment, or an earlier revision as it was when the next one replaced it.
        pub revision: Option<i32>,
    }

    /// Reads which facts were given unasked to the turns that wrote a plan, and to its steps.
    pub struct GetPlanFacts {
        pub plan_id: PlanId,
    }

    /// Lists plans, newest first.
    #[derive(Default)]
    pub struct ListPlans {
        pub space_id: Option<SpaceId>,
        pub status: Option<AnyOf<PlanStatus>>,
        pub created_by: Option<UserId>,
        pub repo_id: Option<RepoId>,
        /// `created` if it is left out.
        pub sort: Option<Sort>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Approves exactly this revision and starts its steps. The space leaves plan mode. If the revision
    /// is an amendment, it takes effect.
    pub struct ApprovePlan {
        pub plan_id: PlanId,
        pub revision: i32,
        /// The plan pauses before a model call that could take its cost past this. Without it, an
        /// amended plan keeps its cap.
        pub max_cost_usd: Option<f64>,
    }

    /// Rejects exactly this revision. With a reason, an agent in plan mode starts to revise it.
    pub struct RejectPlan {
        pub plan_id: PlanId,
        pub revision: i32,
        pub reason: Option<Note>,
    }

    /// Ends a plan for good and stops its steps. No branch is published.
    pub struct CancelPlan {
        pub plan_id: PlanId,
    }

    /// Runs a failed step again, from its last checkpoint.
    pub struct RetryTicket {
        pub plan_id: PlanId,
        /// The key of the step. Leave it out to retry every failed step, or a final merge that failed.
        pub key: Option<Name>,
        /// What the step's agent is told.
        pub note: Option<Note>,
    }

    /// Skips a failed step. The steps that depend on it start from the commits that it started
    /// from.
    pub struct SkipTicket {
        pub plan_id: PlanId,
        /// The key of the step. Leave it out to publish a final merge whose checks failed, or that was
        /// withheld.
        pub key: Option<Name>,
        /// Needed for a final merge that was withheld: the findings that its error lists may be pushed.
        /// It needs the scope `approve` too.
        #[serde(default)]
        pub pass_findings: bool,
        /// Without a `key`: the final merge that the caller has seen. If another has failed since, nothing
        /// is published.
        pub run_id: Option<RunId>,
    }
}

replies! {
    /// One step of a plan.
    #[derive(Default)]
    pub struct Node {
        /// A short name that is unique in the plan and stays the same across revisions.
        pub key: String,
        /// One line, in the imperative. It becomes the subject of the step's commit.
        pub title: String,
        /// All that someone needs to do this step without having seen the conversation.
        pub description: String,
        /// The keys of the steps whose results this one needs.
        #[serde(default, rename = "dependsOn")]
        pub depends_on: Vec<String>,
        /// The repository that it works in, when there are several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repo: Option<String>,
        /// The files and folders that it expects to change.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub paths: Vec<String>,
        /// A shell command that must exit 0 for the step to be done, and again on the merged
        /// result of all steps.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub check: Option<String>,
        /// Set it if the check needs the network, even only loopback. A person may then be asked.
        #[serde(default, rename = "checkNetwork", skip_serializing_if = "std::ops::Not::not")]
        pub check_network: bool,
        /// Set it if a person must see the step's diff, and approve it, before any later work builds on it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub review: bool,
    }

    pub struct Plan {
        pub id: PlanId,
        pub space_id: SpaceId,
        pub revision: i32,
        pub status: PlanStatus,
        pub goal: String,
        pub nodes: Vec<PlanNode>,
        /// Why a draft cannot be approved.
        pub violations: Vec<Violation>,
        /// What to consider before approving. Only `plan.get` checks whether the base branch has
        /// moved.
        pub warnings: Vec<Warning>,
        /// The policies' checks that its steps' paths call for, until it has completed or been cancelled.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub policy_checks: Vec<PlannedCheck>,
        pub progress: Progress,
        /// What its steps have cost so far. Null if a model had no price.
        pub cost_usd: Option<f64>,
        /// The part of `cost_usd` for calls whose usage never came, each at the most that it can have cost.
        pub assumed_usd: f64,
        /// The most that its model calls under way can cost. It is no part of `cost_usd`.
        pub reserved_usd: f64,
        pub max_cost_usd: Option<f64>,
        /// The published branch of each repository, once the plan has completed.
        pub branches: Vec<Branch>,
        /// Why it was rejected, is paused or has failed. A completed plan has one if it was published
        /// although a check had failed.
        pub reason: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub paused_by: Option<CapOwner>,
        /// Only in `plan.get`: why steps that are ready have not started, and since when the first of them has
        /// been ready. A step that has a run has its own in `run.get`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub waiting: Option<super::runs::Waiting>,
        /// The final merge, if that is what has failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub merge: Option<FailedMerge>,
        /// The change to its steps that waits for a decision.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub amendment: Option<Amendment>,
        /// Who made this revision. Null if the agent did, or if 0.1.0 stored it.
        pub revised_by: Option<UserId>,
        /// When this revision was made.
        pub revised_at: DateTime<Utc>,
        /// Who submitted it, or whose message it answers. Null if a trigger asked for it.
        pub created_by: Option<UserId>,
        /// When it was last revised, or its status last changed.
        pub updated_at: DateTime<Utc>,
        /// Only in the reply to `plan.reject`: the turn that the reason has started, if it has.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub turn_id: Option<RunId>,
    }

    pub struct PlanNode {
        #[serde(flatten)]
        pub node: Node,
        pub state: NodeState,
        /// Its latest run, which has its summary or its error.
        pub run_id: Option<RunId>,
        /// The cost of all its runs, with their repairs and delegates. It is null if a model had no
        /// price.
        pub cost_usd: Option<f64>,
        /// For a failed node: how its run ended. `stopped` says that a person stopped it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub outcome: Option<Outcome>,
        /// The request that waits for a person to review its work.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub review_id: Option<ApprovalId>,
        /// It has this once its work is finished.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub evidence: Option<Evidence>,
    }

    /// It runs after each step that changes its paths, and again on the merged work.
    pub struct PlannedCheck {
        #[serde(flatten)]
        pub check: PolicyCheck,
        /// The first 20 steps whose `paths` may cover its own, or that name none.
        pub keys: Vec<String>,
    }

    pub struct PlanFacts {
        /// The facts that were given while it was planned.
        pub planning: Vec<FactId>,
        /// By the key of each step that was given any.
        pub steps: std::collections::BTreeMap<String, Vec<FactId>>,
    }

    pub struct FailedMerge {
        pub run_id: RunId,
        pub outcome: Outcome,
    }

    #[derive(Copy)]
    pub struct Progress {
        /// How many nodes are done, failed, blocked, skipped or cancelled.
        pub settled: i32,
        pub total: i32,
    }
}
