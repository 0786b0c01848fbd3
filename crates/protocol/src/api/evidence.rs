//! Evidence about a step's work, which runners gather with no model. It informs, and never blocks.

use crate::{
    id::RunId,
    macros::{replies, words},
};

words! {
    /// What a step's check does with the step's test changes, and without its other changes.
    pub enum Proof {
        /// It fails, so the tests depend on the change.
        FailsWithoutChange,
        /// It passes either way, as it should for a refactoring. For a fix or a feature, the tests do
        /// not show that it works.
        PassesWithoutChange,
        /// The step has added or changed no test.
        NoNewTests,
        NoCheck,
    }
}

replies! {
    #[derive(Default)]
    pub struct Evidence {
        /// Null while the check runs, or if it could not be run.
        pub proof: Option<Proof>,
        /// Why the check could not be run.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub problem: Option<String>,
        /// The run of the check. If that has failed, the run's `summary` has its output.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub run_id: Option<RunId>,
        /// The changed files that the step's `paths` do not cover. A step with no `paths` has none.
        pub outside_paths: Vec<String>,
        /// The test files that are new, or have only gained lines.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub new_tests: Vec<String>,
        /// The existing test files in which lines were rewritten or removed, or a test was switched off.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub changed_tests: Vec<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub deleted_tests: Vec<String>,
        /// True if a list ends early. The step's diff has every file.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_cut: bool,
    }
}

impl Evidence {
    /// The most bytes of paths in each list.
    pub const LIST_BYTES: usize = 4096;

    /// Its check has yet to be run.
    pub fn is_due(&self) -> bool {
        self.proof.is_none() && self.problem.is_none()
    }

    /// Ends each list where its paths pass this many bytes.
    pub fn cut(&mut self, most: usize) {
        let Self { outside_paths, new_tests, changed_tests, deleted_tests, is_cut, .. } = self;
        for list in [outside_paths, new_tests, changed_tests, deleted_tests] {
            let mut bytes = 0;
            list.retain(|path| {
                bytes += path.len();
                bytes <= most
            });
            *is_cut |= bytes > most;
        }
    }
}
