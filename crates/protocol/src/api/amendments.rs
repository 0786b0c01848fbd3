//! Amendments: revisions of a plan that has been approved, which take effect once they are approved too.

use chrono::{DateTime, Utc};

use super::changes::NodeChange;
use crate::{
    id::UserId,
    macros::{replies, words},
    violation::{Violation, Warning},
};

words! {
    /// What approving an amendment does to a step that it adds, changes or removes.
    pub enum StepEffect {
        /// It has not begun, and runs once its dependencies are done.
        Runs,
        /// It is stopped if it is running, and starts again with its edits.
        Restarts,
        /// Its new check runs on its finished work, with no model.
        Rechecks,
        /// Its work is not interrupted, and is not done again.
        GoesOn,
        /// It is stopped if it is running, and none of its edits is delivered.
        Removed,
    }
}

replies! {
    /// An amendment that waits for a decision. `plan.get` of its revision has all of its nodes.
    pub struct Amendment {
        pub revision: i32,
        /// Null if the agent has proposed it.
        pub revised_by: Option<UserId>,
        pub revised_at: DateTime<Utc>,
        pub reason: Option<String>,
        /// The steps that differ from the plan's, each with what an approval would do to it now.
        pub changes: Vec<AmendedStep>,
        /// Why it can no longer be approved: a step that it changes has finished since.
        pub violations: Vec<Violation>,
        pub warnings: Vec<Warning>,
    }

    pub struct AmendedStep {
        #[serde(flatten)]
        pub change: NodeChange,
        pub effect: StepEffect,
    }
}
