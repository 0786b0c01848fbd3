//! A real Gitea, which Naqsha reaches through two links that can be cut: one for git, and one for its API.

use reqwest::Method;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::world::{
    rig::{listen, relay},
    *,
};

pub struct Forge {
    pub gitea: Gitea,
    pub git: Link,
    pub api: Link,
    token: String,
    /// Holds the runners' credentials.
    logins: tempfile::TempDir,
}

pub struct Link {
    pub url: String,
    pub is_up: watch::Sender<bool>,
    _relay: AbortOnDropHandle<()>,
}

impl Link {
    async fn to(url: &str) -> Self {
        let ((listener, own_url), (is_up, watched)) = (listen().await, watch::channel(true));
        let relayed = relay(listener, url.trim_start_matches("http://").to_owned(), watched);
        Self { url: own_url, is_up, _relay: AbortOnDropHandle::new(tokio::spawn(relayed)) }
    }
}

impl Forge {
    pub async fn start() -> Self {
        let gitea = Gitea::start().await;
        let scopes = json!({"name": "naqsha", "scopes": ["write:repository", "write:issue"]});
        let token = text(&gitea.api("users/bot/tokens", scopes).await["sha1"]);
        gitea.api("user/repos", json!({"name": "shop", "private": true, "auto_init": true})).await;
        gitea.add_user("reviewer").await;
        let may_write = json!({"permission": "write"});
        gitea.send(Method::PUT, "repos/bot/shop/collaborators/reviewer", may_write).await;
        let (git, api) = (Link::to(&gitea.url).await, Link::to(&gitea.url).await);
        Self { gitea, git, api, token, logins: tempfile::tempdir().unwrap() }
    }

    pub fn settings(&self) -> [(&str, &str); 3] {
        [
            ("NAQSHA_SECRET_KEY", "a-dummy-key-of-at-least-32-characters"),
            ("NAQSHA_OUTBOUND_ALLOW", &self.api.url),
            ("NAQSHA_GIT_CONFIG_DIR", self.logins.path().to_str().unwrap()),
        ]
    }

    /// Adds the repository to the workspace. What it gives is a person's clone, with the repository's id.
    pub async fn add_to(&self, w: &World) -> Repo {
        let with_login = |url: &str| url.replace("//", &format!("//bot:{}@", self.token));
        let credentials = self.logins.path().join(format!("{}.credentials", w.workspace));
        std::fs::write(credentials, with_login(&self.git.url)).unwrap();
        w.ok("secret.set", json!({"name": "forge", "value": self.token})).await;
        let api_url = format!("{}/api/v1", self.api.url);
        let forge = json!({"kind": "gitea", "token_secret": "forge", "api_url": api_url});
        let url = format!("{}/bot/shop.git", self.git.url);
        let mut clone = Repo::create(&w.dir.path().join("clone"), &[]);
        clone.git(&[
            "remote",
            "add",
            "origin",
            &format!("{}/bot/shop.git", with_login(&self.gitea.url)),
        ]);
        clone.id = id(&w.ok("repo.add", json!({"name": "shop", "url": url, "forge": forge})).await);
        clone
    }

    pub async fn review(&self, pull: &Value) {
        let comments = json!([{"path": "a", "new_position": 1, "body": "Please add the answer"}]);
        let (path, review) = (
            format!("repos/bot/shop/pulls/{pull}/reviews"),
            json!({"event": "COMMENT", "comments": comments}),
        );
        self.gitea.send_as("reviewer", Method::POST, &path, review).await;
    }

    /// All the items of a list below the repository.
    async fn list(&self, path: &str) -> Vec<Value> {
        let list = self.gitea.api(&format!("repos/bot/shop/{path}"), Value::Null).await;
        list.as_array().unwrap().clone()
    }

    /// The branch of every pull request that has ever been opened.
    pub async fn pulled_branches(&self) -> Vec<String> {
        let mut branches = Vec::new();
        for page in 1.. {
            let pulls = self.list(&format!("pulls?state=all&limit=50&page={page}")).await;
            if pulls.is_empty() {
                break;
            }
            branches.extend(pulls.iter().map(|pull| text(&pull["head"]["ref"])));
        }
        branches
    }

    /// How many comments Naqsha has written on a pull request.
    pub async fn replies_on(&self, pull: &Value) -> usize {
        let mut comments = self.list(&format!("issues/{pull}/comments")).await;
        for review in self.list(&format!("pulls/{pull}/reviews")).await {
            comments.extend(
                self.list(&format!("pulls/{pull}/reviews/{}/comments", review["id"])).await,
            );
        }
        comments.iter().filter(|comment| comment["user"]["login"] == "bot").count()
    }
}
