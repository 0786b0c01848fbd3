//! Opening a pull request, and following it. Nothing here can merge one.

use naqsha_protocol::api::forges::{ForgeKind, PullRequest, PullRequestState};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::{
    address::{PAGE, encoded},
    error::{Error, unexpected},
    fields::{link_in, text_of},
    http::Session,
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
                json!({
                    "source_branch": branch, "target_branch": base, "title": title, "description": body,
                })
            }
        };
        match self.post(self.pulls(), request).await {
            Err(
                error @ Error::Refused(
                    Some(StatusCode::CONFLICT | StatusCode::UNPROCESSABLE_ENTITY),
                    _,
                ),
            ) => self.find(branch, |pull| !pull.shown.state.has_ended()).await?.ok_or(error),
            reply => Pull::read(self.address.kind, &reply?),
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
            let PageOfPulls { pulls, is_last } = self.list(&filter, page).await?;
            let found = pulls.into_iter().find(|pull| pull.branch == branch && wanted(pull));
            if found.is_some() || is_last {
                return Ok(found);
            }
        }
        Ok(None)
    }

    pub async fn pull(&self, number: i64) -> Result<Pull, Error> {
        Pull::read(self.address.kind, &self.get(&format!("{}/{number}", self.pulls())).await?)
    }

    /// One request tells of every change to all of a repository's pull requests.
    pub async fn recently_changed(&self) -> Result<Vec<Pull>, Error> {
        let order = match self.address.kind {
            ForgeKind::Github => "sort=updated&direction=desc",
            ForgeKind::Gitlab => "order_by=updated_at&sort=desc",
            ForgeKind::Gitea => "sort=recentupdate",
        };
        Ok(self.list(order, 1).await?.pulls)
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
        Pull::read(
            self.address.kind,
            &self.change(&format!("{}/{}", self.pulls(), pull.shown.number), fields).await?,
        )
    }

    async fn list(&self, query: &str, page: u32) -> Result<PageOfPulls, Error> {
        let rest = self.address.page_of(&format!("{}?state=all&{query}", self.pulls()), page);
        PageOfPulls::read(self.address.kind, &self.get(&rest).await?)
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
}

struct PageOfPulls {
    /// Without those from forks, since a stranger's fork can have a branch of the same name.
    pulls: Vec<Pull>,
    is_last: bool,
}

impl PageOfPulls {
    fn read(kind: ForgeKind, reply: &Value) -> Result<Self, Error> {
        let listed = reply.as_array().ok_or_else(|| unexpected("a list"))?;
        let is_from_same_repo = |pull: &&Value| {
            pull["head"]["repo"]["id"] == pull["base"]["repo"]["id"]
                && pull["source_project_id"] == pull["target_project_id"]
        };
        let pulls = listed.iter().filter(is_from_same_repo).map(|pull| Pull::read(kind, pull));
        Ok(Self { pulls: pulls.collect::<Result<_, _>>()?, is_last: listed.len() < PAGE })
    }
}

impl Pull {
    fn read(kind: ForgeKind, pull: &Value) -> Result<Self, Error> {
        let either = |usual: &str, gitlab: &str| {
            text_of(pull.pointer(usual).or(pull.pointer(gitlab)).unwrap_or(&Value::Null))
        };
        let [number, url, body, branch, commit] = match kind {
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
        Ok(Self {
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

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    /// It has the fields of all three forges.
    fn pull(from_repo: i64) -> Value {
        json!({
            "number": 1, "iid": 1, "title": "t", "body": "b", "description": "b", "state": "closed",
            "html_url": "https://git.example/1", "web_url": "https://git.example/1", "merged_at": "x",
            "head": {"ref": "a", "label": "a", "sha": "1", "repo": {"id": from_repo}}, "sha": "1",
            "base": {"ref": "main", "repo": {"id": 1}}, "source_branch": "a", "target_branch": "main",
            "user": {"login": "amina"}, "updated_at": "2027-01-01T00:00:00Z", "user_notes_count": 2,
        })
    }

    #[test]
    fn a_full_page_is_not_the_last_although_it_has_a_pull_request_from_a_fork() {
        let reply = [vec![pull(2)], vec![pull(1); PAGE - 1]].concat().into();
        let page = PageOfPulls::read(ForgeKind::Gitea, &reply).unwrap();
        assert_eq!((page.pulls.len(), page.is_last), (PAGE - 1, false));
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_reply_is_refused_or_has_pull_requests_that_can_be_stored_and_linked_to(
            reply in damaged(json!([pull(1)])),
            kind in select(&[ForgeKind::Github, ForgeKind::Gitlab, ForgeKind::Gitea][..]),
        ) {
            for pull in PageOfPulls::read(kind, &reply).into_iter().flat_map(|page| page.pulls) {
                let Pull { shown, title, body, branch, commit, base, author, version, .. } = pull;
                prop_assert!(shown.url.starts_with("https://"));
                prop_assert!(![title, body, branch, commit, base, author, version].concat().contains('\0'));
            }
        }
    }
}
