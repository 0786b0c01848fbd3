//! Forges: the git hosts on which a delivery becomes a pull request.

use crate::{
    macros::{replies, requests, words},
    text::{Name, Text},
};

words! {
    pub enum ForgeKind {
        Github,
        Gitlab,
        Gitea,
    }
}

words! {
    pub enum PullRequestState {
        Draft,
        Open,
        Merged,
        Closed,
    }
}

requests! {
    /// With one, each branch that is delivered to a repository gets a pull request.
    #[derive(PartialEq)]
    pub struct Forge {
        pub kind: ForgeKind,
        /// The name of the secret that holds a token for its API. No runner is given it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub token_secret: Option<Name>,
        /// The root of its API, such as `https://git.example/api/v1`. If it is left out, it follows from
        /// the repository's URL.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub api_url: Option<Text<2048>>,
    }
}

replies! {
    /// On GitLab, a merge request.
    pub struct PullRequest {
        pub url: String,
        pub number: i64,
        pub state: PullRequestState,
    }

    /// What has become of a branch on its repository's forge.
    #[derive(Default)]
    pub struct OnForge {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pull_request: Option<PullRequest>,
        /// Why its pull request cannot be opened or followed just now.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub forge_problem: Option<String>,
        /// Its pull request has yet to be opened.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub awaits_pull_request: bool,
    }
}

impl PullRequestState {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Merged | Self::Closed)
    }
}
