//! The state of the whole server.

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
        /// The stricter form, in which a command has no loopback, Unix sockets or `/tmp`.
        Landlock,
        /// What a client reads for a word that a later release has added.
        #[serde(other)]
        #[schemars(skip)]
        Unknown,
    }
}

replies! {
    pub struct Diagnostics {
        /// Null if none is configured.
        pub default_model: Option<String>,
        /// The names that an agent may be given.
        pub models: Vec<String>,
        /// The pools of runners that a repository may name.
        pub pools: Vec<Pool>,
        /// Null if no runner answered.
        pub sandbox: Option<SandboxReport>,
    }

    pub struct SandboxReport {
        pub state: SandboxState,
        /// Null unless the state is `enforced`.
        pub form: Option<SandboxForm>,
        /// Why, what this machine cannot do, and the remedy.
        pub detail: String,
    }
}
