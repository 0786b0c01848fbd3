//! The reasons for which a plan or a pipeline is not valid, or deserves a second look.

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

    pub struct Warning {
        pub code: WarningCode,
        pub keys: Vec<String>,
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

words! {
    pub enum WarningCode {
        /// Steps that may run at the same time expect to change the same path.
        OverlappingPaths,
        /// The base branch has gained or lost commits since the plan was researched.
        BaseMoved,
        /// A pipeline node's config has a key that nothing reads.
        IgnoredKey,
        /// A team's leader is dispatched as its manager, in a mode that has no `delegate_task`.
        CannotDelegate,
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
