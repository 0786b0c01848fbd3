//! Pull requests, on a real Gitea and on stand-ins for GitHub and GitLab.

mod fake;
mod faults;
mod journey;

use std::sync::MutexGuard;

use reqwest::Method;

use self::fake::{Fake, Held};
use crate::{
    delivery::{Script, scripted},
    world::*,
};

const TEMPLATE: &str =
    "## Ticket\r\n\r\n## Summary\r\n\r\n## Checklist\r\n- [ ] I have read it\r\n";

#[derive(Debug, Clone)]
pub struct Pull {
    title: String,
    body: String,
    branch: String,
    state: &'static str,
}

enum Host {
    Gitea(Box<Gitea>),
    Fake(Fake),
}

/// A workspace with one repository, whose forge has a template for pull requests.
struct Team {
    w: World,
    script: Script,
    repo: Repo,
    url: String,
    token: String,
    host: Host,
    _logins: tempfile::TempDir,
}

impl Team {
    async fn on(kind: &str) -> Self {
        let team = Self::without_forge(kind).await;
        team.set_token(&team.token).await;
        let api_url = if let Host::Fake(fake) = &team.host { Some(&fake.url) } else { None };
        let forge = json!({"kind": kind, "token_secret": "forge", "api_url": api_url});
        team.w.ok("repo.update", json!({"repo_id": team.repo.id, "forge": forge})).await;
        team
    }

    async fn without_forge(kind: &str) -> Self {
        let (_logins, key) = (tempfile::tempdir().unwrap(), "k".repeat(32));
        let usual = [
            ("NAQSHA_SECRET_KEY", &*key),
            ("NAQSHA_PUBLIC_URL", "https://naqsha.example"),
            ("NAQSHA_GIT_CONFIG_DIR", _logins.path().to_str().unwrap()),
        ];
        if kind != "gitea" {
            let fake = Fake::start(kind == "gitlab").await;
            let (w, script) =
                scripted(&[&usual[..], &[("NAQSHA_OUTBOUND_ALLOW", &fake.url)]].concat()).await;
            let repo = w.repo("app", &[("README.md", "")]).await;
            let (url, token) = (repo.path.display().to_string(), fake::TOKEN.to_owned());
            return Self { w, script, repo, url, token, host: Host::Fake(fake), _logins };
        }
        let gitea = Gitea::start().await;
        let (w, script) =
            scripted(&[&usual[..], &[("NAQSHA_REPO_ALLOW", &gitea.url)]].concat()).await;
        let token = gitea
            .api("users/bot/tokens", json!({"name": "naqsha", "scopes": ["write:repository"]}))
            .await;
        let (token, url) = (text(&token["sha1"]), format!("{}/bot/app.git", gitea.url));
        let login = gitea.url.replace("//", &format!("//bot:{token}@"));
        std::fs::write(_logins.path().join(format!("{}.credentials", w.workspace)), login).unwrap();
        gitea.api("user/repos", json!({"name": "app", "private": true, "auto_init": true})).await;
        let content = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, TEMPLATE);
        gitea
            .api(
                "repos/bot/app/contents/.gitea/pull_request_template.md",
                json!({"content": content}),
            )
            .await;
        let repo = Repo {
            id: id(&w.ok("repo.add", json!({"name": "app", "url": url})).await),
            path: _logins.path().to_owned(),
        };
        Self { w, script, repo, url, token, host: Host::Gitea(Box::new(gitea)), _logins }
    }

    async fn set_token(&self, token: &str) {
        self.w.ok("secret.set", json!({"name": "forge", "value": token})).await;
    }

    fn fake(&self) -> MutexGuard<'_, Held> {
        let Host::Fake(fake) = &self.host else { panic!("the forge is a real one") };
        fake.held.lock().unwrap()
    }

    /// Delivers a plan of one step, and gives its id.
    async fn deliver(&self, key: &str) -> String {
        self.script.set(key, [write(key, "")]);
        id(&self.w.carry_out(&self.repo, graph(key)).await)
    }

    /// A plan's branch, once it has `field`.
    async fn branch_with(&self, plan: &str, field: &str) -> Value {
        let branch = async || self.w.plan(plan).await["branches"][0].take();
        eventually(field, async || !branch().await[field].is_null()).await;
        branch().await
    }

    async fn becomes(&self, plan: &str, state: &str) {
        eventually(state, async || {
            self.w.plan(plan).await["branches"][0]["pull_request"]["state"] == state
        })
        .await;
    }

    /// All that the forge has, oldest first.
    async fn pulls(&self) -> Vec<Pull> {
        let Host::Gitea(gitea) = &self.host else { return self.fake().pulls.clone() };
        let all = gitea.api("repos/bot/app/pulls?state=all&sort=oldest", Value::Null).await;
        let of = |pull: &Value| Pull {
            title: text(&pull["title"]),
            body: text(&pull["body"]),
            branch: text(&pull["head"]["label"]),
            state: match (pull["merged"] == true, pull["state"] == "closed", pull["draft"] == true)
            {
                (true, ..) => "merged",
                (_, true, _) => "closed",
                (.., true) => "draft",
                _ => "open",
            },
        };
        all.as_array().unwrap().iter().map(of).collect()
    }

    async fn report_ci(&self, commit: &Value, state: &'static str) {
        let Host::Gitea(gitea) = &self.host else { return self.fake().ci = Some(state) };
        gitea
            .api(
                &format!("repos/bot/app/statuses/{}", text(commit)),
                json!({"context": "ci", "state": state}),
            )
            .await;
    }

    async fn edit_description(&self, number: usize, body: String) {
        let Host::Gitea(gitea) = &self.host else {
            return self.fake().pulls[number - 1].body = body;
        };
        gitea
            .send(Method::PATCH, &format!("repos/bot/app/pulls/{number}"), json!({"body": body}))
            .await;
    }

    /// `state` is `merged` or `closed`.
    async fn end(&self, number: usize, state: &'static str) {
        let Host::Gitea(gitea) = &self.host else {
            return self.fake().pulls[number - 1].state = state;
        };
        let path = format!("repos/bot/app/pulls/{number}");
        if state == "closed" {
            gitea.send(Method::PATCH, &path, json!({"state": state})).await;
        } else {
            eventually("Gitea's merge check", async || {
                gitea.api(&path, Value::Null).await["mergeable"] == true
            })
            .await;
            gitea
                .api(
                    &format!("{path}/merge"),
                    json!({"Do": "squash", "delete_branch_after_merge": true}),
                )
                .await;
        }
    }
}
