//! The reasons for which a plan or a pipeline is not valid.

use crate::macros::{replies, words};

replies! {
    pub struct Violation {
        pub code: ViolationCode,
        /// The nodes concerned.
        pub keys: Vec<String>,
        /// For a cycle: each key depends on the next, and the last is the first again.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub path: Vec<String>,
        pub message: String,
    }
}

words! {
    pub enum ViolationCode {
        Malformed,
        BlankField,
        InvalidField,
        UnknownField,
        NoNodes,
        TooManyNodes,
        TooLarge,
        DuplicateKey,
        SelfDependency,
        DanglingDependency,
        Cycle,
        UnknownRepo,
        /// An amendment changes or removes a step that is done or skipped.
        StepIsDone,
        UnknownNodeType,
        UnknownAgent,
        UnknownTeam,
        /// A placeholder names a node that is not an ancestor of its own, or a field that the
        /// ancestor's output lacks.
        BadPlaceholder,
        /// Stands for the violations that did not fit in the reply.
        MoreViolations,
        /// Stands for any value that a later release has added.
        #[serde(other)]
        #[schemars(skip)]
        Unknown,
    }
}

impl Violation {
    pub fn new(code: ViolationCode, keys: &[&str], message: String) -> Self {
        let keys = keys.iter().map(|key| (*key).to_owned()).collect();
        Self { code, keys, path: Vec::new(), message }
    }
}
