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

words! {
    /// What is done when a pull request's base branch has moved into conflict with it.
    #[derive(Default)]
    pub enum OnConflict {
        /// A merge commit is added to the branch.
        #[default]
        Merge,
        /// The branch's commits are replaced by new ones on the base branch.
        Rebase,
        Leave,
    }
}

words! {
    /// What has started a turn that no user of Naqsha asked for.
    pub enum Cause {
        /// A label or a mention on a forge's issue.
        Issue,
        Webhook,
        Schedule,
        Review,
        FailedCi,
        Conflict,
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
        /// On GitHub, it takes the place of `token_secret`, and of the runners' credentials for git.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub app: Option<GithubApp>,
        /// The name of the secret with which the forge signs its webhooks. Without one, they are refused,
        /// and polling finds the same things later.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub webhook_secret: Option<Name>,
        /// With false, comments on a pull request start no work. It is true if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub answer_reviews: Option<bool>,
        /// With false, failed CI starts no work. It is true if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub mend_ci: Option<bool>,
        /// It is `merge` if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub on_conflict: Option<OnConflict>,
    }

    #[derive(PartialEq)]
    pub struct GithubApp {
        /// Its app id, or its client id.
        pub id: Name,
        /// The name of the secret that holds its private key, in PEM.
        pub key_secret: Name,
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
        /// What Naqsha has tried and failed to put right on its pull request, and now leaves to people.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub needs_person: Option<String>,
        /// Its pull request has yet to be opened.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub awaits_pull_request: bool,
    }
}

impl Forge {
    /// It has no credential yet, and every setting is at its default.
    pub fn new(kind: ForgeKind) -> Self {
        let (token_secret, api_url, app, webhook_secret) = Default::default();
        let (answer_reviews, mend_ci, on_conflict) = Default::default();
        Self {
            kind,
            token_secret,
            api_url,
            app,
            webhook_secret,
            answer_reviews,
            mend_ci,
            on_conflict,
        }
    }

    /// The name of each secret that it uses, after the field that holds it.
    pub fn secrets(&self) -> impl Iterator<Item = (&'static str, &Name)> {
        let named = [
            ("forge.token_secret", self.token_secret.as_ref()),
            ("forge.app.key_secret", self.app.as_ref().map(|app| &app.key_secret)),
            ("forge.webhook_secret", self.webhook_secret.as_ref()),
        ];
        named.into_iter().filter_map(|(field, name)| Some((field, name?)))
    }
}

impl PullRequestState {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Merged | Self::Closed)
    }
}
