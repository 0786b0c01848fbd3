//! What has changed: in the code, and between two revisions of a plan.

use crate::{
    id::{PlanId, RepoId, RunId},
    macros::{replies, requests, words},
    page::Limit,
    text::Name,
};

requests! {
    /// Lists what a plan or one of its steps has changed, with one item for each repository. A step
    /// has its diff once its run has ended, and the plan once its final merge has.
    pub struct GetPlanDiff {
        pub plan_id: PlanId,
        /// The key of a step. If it is left out, the diff is that of the whole plan.
        pub key: Option<Name>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<RepoId>,
    }

    /// Lists what a run that has ended has changed, with one item for each repository.
    pub struct GetRunDiff {
        pub run_id: RunId,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<RepoId>,
    }

    /// Compares two revisions of a plan, node by node.
    pub struct ComparePlan {
        pub plan_id: PlanId,
        pub from: i32,
        pub to: i32,
    }
}

words! {
    pub enum Change {
        Added,
        Removed,
        Changed,
        Unchanged,
    }
}

replies! {
    pub struct Diff {
        pub repo_id: RepoId,
        pub base: String,
        pub commit: String,
        pub files: Vec<FileChange>,
        /// The changes in git's unified diff format.
        pub patch: String,
        /// True if `files` or `patch` ends early. `git diff` of the two commits has it all.
        pub is_cut: bool,
    }

    pub struct FileChange {
        pub path: String,
        /// How many lines were added. Both counts are null for a binary file.
        pub added: Option<u64>,
        pub removed: Option<u64>,
    }

    pub struct Comparison {
        pub goal_changed: bool,
        /// The nodes of the revision `to` in their order, and then the nodes that were removed.
        pub nodes: Vec<NodeChange>,
    }

    pub struct NodeChange {
        pub key: String,
        pub change: Change,
        /// The fields that differ, for a changed node. `plan.get` has each revision's text.
        pub fields: Vec<String>,
    }
}
