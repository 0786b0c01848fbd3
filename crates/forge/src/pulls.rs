//! Opening a pull request, and following it. Nothing here can merge one.

use naqsha_protocol::api::forges::{ForgeKind, PullRequest, PullRequestState};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::{
    address::encoded,
    http::{Error, Session},
};

/// Gitea cannot look pull requests up by their branch alone, so this many pages of the newest are read.
const PAGES_TO_SEARCH: u32 = 10;
const PAGE: usize = 50;

/// A pull request as its forge has it.
#[derive(Debug, Clone)]
pub struct Pull {
    pub shown: PullRequest,
    pub title: String,
    pub body: String,
    pub branch: String,
    pub commit: String,
    /// It differs whenever the pull request has changed.
    pub version: String,
    /// GitHub's name for it in GraphQL.
    node_id: String,
    /// The status of its latest pipeline, on GitLab.
    pub(crate) pipeline: Option<String>,
}

pub struct NewPull<'a> {
    pub branch: &'a str,
    pub base: &'a str,
    pub title: &'a str,
    pub body: &'a str,
}

impl Session<'_> {
    pub async fn default_branch(&self) -> Result<String, Error> {
        let repository = self.get("").await?;
        repository["default_branch"]
            .as_str()
            .map(str::to_owned)
            .ok_or_else(|| unexpected("a repository"))
    }

    /// Opens a draft. If the branch has an open pull request already, it gives that one.
    pub async fn open_draft(
        &self,
        NewPull { branch, base, title, body }: NewPull<'_>,
    ) -> Result<Pull, Error> {
        let title = format!("{}{title}", self.draft_prefix());
        let request = match self.address.kind {
            ForgeKind::Github => {
                json!({"head": branch, "base": base, "title": title, "body": body, "draft": true})
            }
            ForgeKind::Gitea => json!({"head": branch, "base": base, "title": title, "body": body}),
            ForgeKind::Gitlab => {
                json!({"source_branch": branch, "target_branch": base, "title": title, "description": body})
            }
        };
        match self.write(Method::POST, &self.address.url(self.pulls()), request).await {
            Err(
                error @ Error::Refused(
                    Some(StatusCode::CONFLICT | StatusCode::UNPROCESSABLE_ENTITY),
                    _,
                ),
            ) => self.find(branch, |pull| !pull.shown.state.has_ended()).await?.ok_or(error),
            reply => self.pull_from(&reply?),
        }
    }

    /// The newest pull request of a branch that is `wanted`.
    pub async fn find(
        &self,
        branch: &str,
        wanted: impl Fn(&Pull) -> bool,
    ) -> Result<Option<Pull>, Error> {
        let owner = self.address.project.split('/').next().unwrap_or_default();
        for page in 1..=PAGES_TO_SEARCH {
            let filter = match self.address.kind {
                ForgeKind::Github => format!("head={}", encoded(&format!("{owner}:{branch}"))),
                ForgeKind::Gitlab => format!("source_branch={}", encoded(branch)),
                ForgeKind::Gitea => "sort=recentupdate".to_owned(),
            };
            let pulls = self.list(&format!("{filter}&page={page}")).await?;
            let is_last = pulls.len() < PAGE;
            let found = pulls.into_iter().find(|pull| pull.branch == branch && wanted(pull));
            if found.is_some() || is_last {
                return Ok(found);
            }
        }
        Ok(None)
    }

    pub async fn pull(&self, number: i64) -> Result<Pull, Error> {
        self.pull_from(&self.get(&format!("{}/{number}", self.pulls())).await?)
    }

    /// One request tells of every change to all of a repository's pull requests.
    pub async fn recently_changed(&self) -> Result<Vec<Pull>, Error> {
        self.list(match self.address.kind {
            ForgeKind::Github => "sort=updated&direction=desc",
            ForgeKind::Gitlab => "order_by=updated_at&sort=desc",
            ForgeKind::Gitea => "sort=recentupdate",
        })
        .await
    }

    pub async fn describe(&self, pull: &Pull, body: &str) -> Result<Pull, Error> {
        let field = if self.address.kind == ForgeKind::Gitlab { "description" } else { "body" };
        self.edit(pull, json!({field: body})).await
    }

    pub async fn mark_ready(&self, pull: &Pull) -> Result<Pull, Error> {
        match self.address.kind {
            ForgeKind::Gitea | ForgeKind::Gitlab => {
                let title = pull.title.strip_prefix(self.draft_prefix()).unwrap_or(&pull.title);
                self.edit(pull, json!({"title": title})).await
            }
            ForgeKind::Github => {
                let url = format!("{}/graphql", self.address.root.trim_end_matches("/v3"));
                let query = "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) \
                    { clientMutationId } }";
                let request = json!({"query": query, "variables": {"id": pull.node_id}});
                // GraphQL answers 200 to what it refuses.
                match self.write(Method::POST, &url, request).await?["errors"][0]["message"]
                    .as_str()
                {
                    Some(why) => {
                        Err(Error::Refused(None, format!("GitHub has not marked it ready: {why}")))
                    }
                    None => self.pull(pull.shown.number).await,
                }
            }
        }
    }

    async fn edit(&self, pull: &Pull, fields: Value) -> Result<Pull, Error> {
        let method =
            if self.address.kind == ForgeKind::Gitlab { Method::PUT } else { Method::PATCH };
        let url = self.address.url(&format!("{}/{}", self.pulls(), pull.shown.number));
        self.pull_from(&self.write(method, &url, fields).await?)
    }

    async fn list(&self, query: &str) -> Result<Vec<Pull>, Error> {
        let size = if self.address.kind == ForgeKind::Gitea { "limit" } else { "per_page" };
        let pulls = self.get(&format!("{}?state=all&{size}={PAGE}&{query}", self.pulls())).await?;
        let pulls = pulls.as_array().ok_or_else(|| unexpected("a list"))?;
        // A stranger's fork can have a branch of the same name.
        let own = pulls.iter().filter(|pull| {
            pull["head"]["repo"]["id"] == pull["base"]["repo"]["id"]
                && pull["source_project_id"] == pull["target_project_id"]
        });
        own.map(|pull| self.pull_from(pull)).collect()
    }

    fn pulls(&self) -> &'static str {
        if self.address.kind == ForgeKind::Gitlab { "/merge_requests" } else { "/pulls" }
    }

    fn draft_prefix(&self) -> &'static str {
        match self.address.kind {
            ForgeKind::Github => "",
            ForgeKind::Gitlab => "Draft: ",
            ForgeKind::Gitea => "WIP: ",
        }
    }

    fn pull_from(&self, pull: &Value) -> Result<Pull, Error> {
        let text = |value: &Value| value.as_str().unwrap_or_default().replace('\0', "");
        let [number, url, body, branch, commit] = match self.address.kind {
            ForgeKind::Gitlab => {
                ["iid", "web_url", "description", "source_branch", "sha"].map(|name| &pull[name])
            }
            // Gitea's `ref` is no longer the branch once that has been deleted.
            ForgeKind::Gitea => [
                &pull["number"],
                &pull["html_url"],
                &pull["body"],
                &pull["head"]["label"],
                &pull["head"]["sha"],
            ],
            ForgeKind::Github => [
                &pull["number"],
                &pull["html_url"],
                &pull["body"],
                &pull["head"]["ref"],
                &pull["head"]["sha"],
            ],
        };
        let state = match pull["state"].as_str() {
            Some("merged") => PullRequestState::Merged,
            Some("closed") if pull["merged_at"].is_string() => PullRequestState::Merged,
            Some("closed") => PullRequestState::Closed,
            _ if pull["draft"] == true => PullRequestState::Draft,
            _ => PullRequestState::Open,
        };
        // People are given this as a link.
        let url =
            Some(text(url)).filter(|url| url.starts_with("https://") || url.starts_with("http://"));
        let (number, url) = number.as_i64().zip(url).ok_or_else(|| unexpected("a pull request"))?;
        Ok(Pull {
            version: format!("{} {state} {}", text(&pull["updated_at"]), text(commit)),
            shown: PullRequest { url, number, state },
            title: text(&pull["title"]),
            body: text(body),
            branch: text(branch),
            commit: text(commit),
            node_id: text(&pull["node_id"]),
            pipeline: pull["head_pipeline"]["status"].as_str().map(str::to_owned),
        })
    }
}

fn unexpected(what: &str) -> Error {
    Error::Refused(
        None,
        format!("the forge's reply is not {what}; check its `kind` and its `api_url`"),
    )
}
