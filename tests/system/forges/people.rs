//! What people and CI do on the forge, and what they see there.

use super::{
    fake::{FIRST_ISSUE, Issue, Note, now},
    *,
};

impl Team {
    /// All that the forge has, oldest first.
    pub(super) async fn pulls(&self) -> Vec<Pull> {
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

    /// The repository as it is on the forge now.
    pub(super) fn pulled(&self) -> &Repo {
        if let Host::Gitea(_) = self.host {
            self.repo.git(&[
                "fetch",
                "--quiet",
                "--update-head-ok",
                "origin",
                "+refs/heads/*:refs/heads/*",
            ]);
            self.repo.git(&["reset", "--quiet", "--hard"]);
        }
        &self.repo
    }

    pub(super) async fn push_to_main(&self, files: &[(&str, &str)]) {
        self.pulled().commit(files);
        match self.host {
            Host::Gitea(_) => _ = self.repo.git(&["push", "--quiet", "origin", "main"]),
            Host::Fake(_) => self.hint(json!({"ref": "refs/heads/main"})).await,
        }
    }

    /// `state` is `success`, `failure` or `pending`.
    pub(super) async fn report_ci(&self, branch: &Value, state: &'static str, log: &str) {
        let commit = text(&branch["commit"]);
        let Host::Gitea(gitea) = &self.host else {
            self.fake().ci.insert(commit.clone(), (state, log.to_owned()));
            return self.hint(json!({"sha": commit})).await;
        };
        let status = json!({"context": "ci", "state": state, "description": log});
        gitea.api(&format!("repos/bot/app/statuses/{commit}"), status).await;
    }

    /// A stranger opens it, and someone else may label it. Gives its number.
    pub(super) async fn open_issue(&self, title: &str, labelled_by: Option<&str>) -> usize {
        let Host::Gitea(gitea) = &self.host else {
            self.fake().issues.push(Issue {
                title: title.into(),
                labelled_by: labelled_by.map(Into::into),
                at: now(),
            });
            self.hint(json!({"issue": {}})).await;
            return FIRST_ISSUE + self.fake().issues.len() - 1;
        };
        let issue = gitea
            .send_as(
                "stranger",
                Method::POST,
                "repos/bot/app/issues",
                json!({"title": title, "body": TICKET}),
            )
            .await;
        if let Some(user) = labelled_by {
            let path = format!("repos/bot/app/issues/{}/labels", issue["number"]);
            gitea.send_as(user, Method::POST, &path, json!({"labels": [LABEL]})).await;
        }
        issue["number"].as_u64().unwrap() as usize
    }

    /// On an issue or a pull request.
    pub(super) async fn comment(&self, on: usize, by: &str, body: &str) {
        let Host::Gitea(gitea) = &self.host else {
            self.fake().add_note(Note { on, by: by.into(), body: body.into(), ..Note::default() });
            return self.hint(json!({"issue": {"number": on}})).await;
        };
        gitea
            .send_as(
                by,
                Method::POST,
                &format!("repos/bot/app/issues/{on}/comments"),
                json!({"body": body}),
            )
            .await;
    }

    /// Each of `lines` is a path, a line and a comment.
    pub(super) async fn review(
        &self,
        branch: &Value,
        by: &str,
        body: &str,
        lines: &[(&str, usize, &str)],
    ) {
        let on = number_of(branch);
        let Host::Gitea(gitea) = &self.host else {
            let note = |body: &str, place| Note {
                on,
                by: by.into(),
                body: body.into(),
                is_review: Option::is_none(&place),
                place,
                ..Note::default()
            };
            let on_lines = lines.iter().map(|(path, line, body)| {
                note(body, Some((path.to_string(), *line, text(&branch["commit"]))))
            });
            let notes =
                Vec::from_iter(on_lines.chain((!body.is_empty()).then(|| note(body, None))));
            notes.into_iter().for_each(|note| _ = self.fake().add_note(note));
            return self.hint(json!({"pull_request": {"number": on}})).await;
        };
        let comments =
            Vec::from_iter(lines.iter().map(
                |(path, line, body)| json!({"path": path, "new_position": line, "body": body}),
            ));
        let review = json!({"event": "COMMENT", "body": body, "comments": comments});
        gitea.send_as(by, Method::POST, &format!("repos/bot/app/pulls/{on}/reviews"), review).await;
    }

    /// What Naqsha has written on an issue or a pull request, sorted. A comment on a line starts with its place.
    pub(super) async fn said_on(&self, number: usize, is_pull: bool) -> Vec<String> {
        let mut said = Vec::new();
        if let Host::Gitea(gitea) = &self.host {
            let list = async |path: String| {
                gitea
                    .api(&format!("repos/bot/app/{path}"), Value::Null)
                    .await
                    .as_array()
                    .unwrap()
                    .clone()
            };
            let mut comments = list(format!("issues/{number}/comments")).await;
            for review in
                if is_pull { list(format!("pulls/{number}/reviews")).await } else { Vec::new() }
            {
                comments.extend(
                    list(format!("pulls/{number}/reviews/{}/comments", review["id"])).await,
                );
            }
            for comment in comments.iter().filter(|comment| comment["user"]["login"] == "bot") {
                let place =
                    comment["path"].as_str().map(|path| format!("{path}:{} ", comment["position"]));
                said.push(place.unwrap_or_default() + &text(&comment["body"]));
            }
        } else {
            for note in
                self.fake().notes.iter().filter(|note| note.on == number && note.by == "bot")
            {
                said.push(
                    note.place
                        .as_ref()
                        .map(|(path, line, _)| format!("{path}:{line} "))
                        .unwrap_or_default()
                        + &note.body,
                );
            }
        }
        said.sort();
        said
    }

    pub(super) async fn replies(&self, branch: &Value, count: usize) -> Vec<String> {
        eventually("the replies", async || {
            self.said_on(number_of(branch), true).await.len() >= count
        })
        .await;
        self.said_on(number_of(branch), true).await
    }

    /// Waits until an issue's one comment says this.
    pub(super) async fn progress_says(&self, issue: usize, part: &str) -> String {
        eventually(part, async || self.said_on(issue, false).await.concat().contains(part)).await;
        let [comment] = &self.said_on(issue, false).await[..] else {
            panic!("the issue has several comments")
        };
        comment.clone()
    }

    pub(super) async fn edit_description(&self, number: usize, body: String) {
        let Host::Gitea(gitea) = &self.host else {
            return self.fake().pulls[number - 1].body = body;
        };
        gitea
            .send(Method::PATCH, &format!("repos/bot/app/pulls/{number}"), json!({"body": body}))
            .await;
    }

    /// `state` is `merged` or `closed`.
    pub(super) async fn end(&self, number: usize, state: &'static str) {
        let Host::Gitea(gitea) = &self.host else {
            self.fake().pulls[number - 1].state = state;
            return self.hint(json!({"pull_request": {"number": number}})).await;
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

    /// A stand-in's webhook, which always comes twice.
    async fn hint(&self, event: Value) {
        for url in self.webhook.iter().chain(&self.webhook) {
            assert_eq!(post_signed(url, HOOK_SECRET, &event.to_string()).await, 202);
        }
    }
}

pub fn number_of(branch: &Value) -> usize {
    branch["pull_request"]["number"].as_u64().unwrap() as usize
}
