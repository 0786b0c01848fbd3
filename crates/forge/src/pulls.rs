//! Opening a pull request, and following it. Nothing here can merge one.

use naqsha_protocol::api::forges::{ForgeKind, PullRequest, PullRequestState};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::{
    address::encoded,
    http::{Error, PAGE, Session, link_in, text_of, unexpected},
};

/// Gitea cannot look pull requests up by their branch alone, so this many pages of the newest are read.
const PAGES_TO_SEARCH: u32 = 10;

/// A pull request as its forge has it.
#[derive(Debug, Clone)]
pub struct Pull {
    pub shown: PullRequest,
    pub title: String,
    pub body: String,
    pub branch: String,
    pub commit: String,
    /// The branch that it is to be merged into.
    pub base: String,
    /// The account that has opened it.
    pub author: String,
    /// It differs whenever the pull request has changed.
    pub version: String,
    /// GitHub's name for it in GraphQL.
    node_id: String,
    /// Its latest pipeline, on GitLab.
    pub(crate) pipeline: Value,
}

pub struct NewPull<'a> {
    pub branch: &'a str,
    pub base: &'a str,
    pub title: &'a str,
    pub body: &'a str,
}

impl Session<'_> {
    pub async fn default_branch(&self) -> Result<String, Error> {
        let (known, key) =
            (&self.connections.default_branches, (self.address.url(""), self.token.clone()));
        if let Some(branch) = known.get(&key) {
            return Ok(branch);
        }
        let branch = self.get("").await?["default_branch"].as_str().map(str::to_owned);
        branch
            .inspect(|branch| known.insert(key, branch.clone()))
            .ok_or_else(|| unexpected("a repository"))
    }

    /// The commit that a branch is at.
    pub async fn tip(&self, branch: &str) -> Result<String, Error> {
        let (list, field) = match self.address.kind {
            ForgeKind::Github => ("/branches", "sha"),
            ForgeKind::Gitlab => ("/repository/branches", "id"),
            ForgeKind::Gitea => ("/branches", "id"),
        };
        let commit =
            text_of(&self.get(&format!("{list}/{}", encoded(branch))).await?["commit"][field]);
        if commit.is_empty() { Err(unexpected("a branch")) } else { Ok(commit) }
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
        match self.post(self.pulls(), request).await {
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

    /// Gives None for a draft that a person has marked as one in their own words, and leaves it so.
    pub async fn mark_ready(&self, pull: &Pull) -> Result<Option<Pull>, Error> {
        match self.address.kind {
            ForgeKind::Gitea | ForgeKind::Gitlab => {
                let Some(title) = pull.title.strip_prefix(self.draft_prefix()) else {
                    return Ok(None);
                };
                self.edit(pull, json!({"title": title})).await.map(Some)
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
                    None => self.pull(pull.shown.number).await.map(Some),
                }
            }
        }
    }

    async fn edit(&self, pull: &Pull, fields: Value) -> Result<Pull, Error> {
        self.pull_from(
            &self.change(&format!("{}/{}", self.pulls(), pull.shown.number), fields).await?,
        )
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
        let either = |own: &str, gitlab: &str| {
            text_of(pull.pointer(own).or(pull.pointer(gitlab)).unwrap_or(&Value::Null))
        };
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
        let (number, url) =
            number.as_i64().zip(link_in(url)).ok_or_else(|| unexpected("a pull request"))?;
        // GitLab moves `updated_at` at most once a minute for comments.
        let [updated_at, notes, commit] =
            [&pull["updated_at"], &pull["user_notes_count"], commit].map(text_of);
        Ok(Pull {
            version: format!("{updated_at} {state} {commit} {notes}"),
            shown: PullRequest { url, number, state },
            title: text_of(&pull["title"]),
            body: text_of(body),
            branch: text_of(branch),
            commit,
            base: either("/base/ref", "/target_branch"),
            author: either("/user/login", "/author/username"),
            node_id: text_of(&pull["node_id"]),
            pipeline: pull["head_pipeline"].clone(),
        })
    }
}
