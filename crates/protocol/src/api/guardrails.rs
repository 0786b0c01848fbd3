//! A workspace's rules for what agents may do, in any mode.

use crate::{
    macros::{requests, words},
    text::Name,
};

words! {
    /// What a guardrail does with a call. The verdicts are ordered from the least strict to the
    /// strictest.
    #[derive(Default)]
    pub enum Verdict {
        #[default]
        Allow,
        Ask,
        Deny,
    }
}

requests! {
    /// A rule about tool calls, or about changes to files. If several rules match, the strictest wins.
    #[derive(PartialEq)]
    pub struct Guardrail {
        /// A tool's name, or `<server>__*` for all the tools of an MCP server. `bash` if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tool: Option<Name>,
        /// For `bash`: only commands that start with these words, such as `git push`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub command: Option<Name>,
        /// For `bash`: makes this a rule about commands that ask for the network. Without such a
        /// rule, a person is asked.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub network: bool,
        /// Makes this a rule about changes to these files and folders, however they were made. `*` and
        /// `**` are wildcards, and a lone name matches at any depth.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub paths: Vec<Name>,
        pub verdict: Verdict,
    }
}
