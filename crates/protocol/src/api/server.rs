//! The state of the whole server.

use chrono::{DateTime, Utc};

use crate::{
    macros::{replies, requests, words},
    pool::Pool,
};

requests! {
    /// Reads which models there are, and asks one runner how it confines commands.
    pub struct GetDiagnostics {}
}

words! {
    pub enum SandboxState {
        Enforced,
        /// Every command asks a person first.
        Unavailable,
        /// The operator has said that something else isolates the runner.
        External,
    }
}

words! {
    pub enum SandboxForm {
        /// A command has its own network, processes and `/tmp`.
        Namespaces,
        /// Commands take turns with a pod's loopback and `/tmp`.
        Pod,
        /// The stricter form, in which a command has no loopback, Unix sockets or `/tmp`.
        Landlock,
        /// Stands for any value that a later release has added.
        #[serde(other)]
        #[schemars(skip)]
        Unknown,
    }
}

replies! {
    pub struct Diagnostics {
        /// The model of an agent that names none. It is null if no model is configured.
        pub default_model: Option<String>,
        /// The names that an agent may be given.
        pub models: Vec<String>,
        /// The pools of runners that a repository may name.
        pub pools: Vec<Pool>,
        /// How one runner confines commands. It is null if no runner answered.
        pub sandbox: Option<SandboxReport>,
        /// It is null unless the operator has paused the whole server.
        pub paused_since: Option<DateTime<Utc>>,
    }

    pub struct SandboxReport {
        pub state: SandboxState,
        /// Which form of the sandbox is in use. It is null unless the state is `enforced`.
        pub form: Option<SandboxForm>,
        /// Explains the state: its cause, what the machine cannot do, and how to fix that.
        pub detail: String,
    }
}
