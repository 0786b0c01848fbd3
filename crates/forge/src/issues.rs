//! A repository's issues: which have changed, who has labelled them, and their comments.

use chrono::{DateTime, Utc};
use naqsha_protocol::api::forges::ForgeKind;
use serde_json::{Value, json};

use crate::{
    address::encoded,
    comments::{Author, Comment},
    error::{Error, unexpected},
    fields::{link_in, text_of, time_in},
    http::Session,
};

#[derive(Debug, Clone)]
pub struct Issue {
    pub number: i64,
    pub title: String,
    pub url: Option<String>,
    /// Its description, as the first of its comments.
    pub opening: Comment,
    pub updated_at: DateTime<Utc>,
    /// It differs whenever the issue has changed.
    pub version: String,
    labels: Vec<String>,
}

/// One time that a label was put on an issue.
#[derive(Debug, Clone)]
pub struct Labelling {
    pub id: String,
    pub by: Author,
    pub at: DateTime<Utc>,
}

impl Issue {
    pub fn has_label(&self, label: &str) -> bool {
        self.labels.iter().any(|held| is_same(held, label))
    }
}

impl Session<'_> {
    /// The open issues that have changed from this time on, those that changed first in front.
    pub async fn issues_since(&self, since: DateTime<Utc>) -> Result<Vec<Issue>, Error> {
        let time = encoded(&since.format("%FT%TZ").to_string());
        let is_old = |issue: &Value| time_in(&issue["updated_at"]) < since;
        let listed = match self.address.kind {
            // A URL that stays the same gets a 304, which GitHub does not count.
            ForgeKind::Github => {
                self.pages("/issues?state=open&sort=updated&direction=desc", is_old).await?
            }
            ForgeKind::Gitlab => {
                self.all(&format!("/issues?state=opened&updated_after={time}")).await?
            }
            ForgeKind::Gitea => {
                self.all(&format!("/issues?state=open&type=issues&since={time}")).await?
            }
        };
        let wanted =
            listed.iter().filter(|issue| !is_old(issue) && issue["pull_request"].is_null());
        let mut issues = wanted.map(issue_from).collect::<Result<Vec<_>, _>>()?;
        issues.sort_by_key(|issue| issue.updated_at);
        Ok(issues)
    }

    /// The last time that this label was put on an issue.
    pub async fn labelling(&self, number: i64, label: &str) -> Result<Option<Labelling>, Error> {
        let (list, is_added): (_, fn(&Value) -> bool) = match self.address.kind {
            ForgeKind::Github => ("events", |event| event["event"] == "labeled"),
            ForgeKind::Gitlab => ("resource_label_events", |event| event["action"] == "add"),
            ForgeKind::Gitea => {
                ("timeline", |event| event["type"] == "label" && event["body"] == "1")
            }
        };
        let events = self.all(&format!("/issues/{number}/{list}")).await?;
        let wanted = events
            .iter()
            .filter(|event| is_added(event) && is_same(&text_of(&event["label"]["name"]), label));
        Ok(wanted.max_by_key(|event| event["id"].as_i64()).map(|event| Labelling {
            id: text_of(&event["id"]),
            by: Author::of(event),
            at: time_in(&event["created_at"]),
        }))
    }

    /// Oldest first. GitLab's internal notes are left out, since a reply to one would be seen by everyone.
    pub async fn comments(&self, number: i64) -> Result<Vec<Comment>, Error> {
        let all = self.all(&self.comments_of(number)).await?;
        let mut comments =
            Vec::from_iter(all.iter().filter(|note| note["internal"] != true).map(Comment::of));
        comments.sort_by_key(|comment| comment.at);
        Ok(comments)
    }

    /// Gives the new comment's id.
    pub async fn comment(&self, number: i64, body: &str) -> Result<String, Error> {
        Ok(text_of(&self.post(&self.comments_of(number), json!({"body": body})).await?["id"]))
    }

    pub async fn edit_comment(&self, number: i64, id: &str, body: &str) -> Result<(), Error> {
        let list = match self.address.kind {
            ForgeKind::Gitlab => self.comments_of(number),
            ForgeKind::Github | ForgeKind::Gitea => "/issues/comments".to_owned(),
        };
        self.change(&format!("{list}/{}", encoded(id)), json!({"body": body})).await.map(drop)
    }

    fn comments_of(&self, number: i64) -> String {
        format!(
            "/issues/{number}/{}",
            if self.address.kind == ForgeKind::Gitlab { "notes" } else { "comments" }
        )
    }
}

fn is_same(label: &str, other: &str) -> bool {
    label.to_lowercase() == other.trim().to_lowercase()
}

fn issue_from(issue: &Value) -> Result<Issue, Error> {
    let either = |usual: &str, gitlab: &str| issue.get(gitlab).unwrap_or(&issue[usual]);
    let labels = issue["labels"].as_array().into_iter().flatten();
    let labels = Vec::from_iter(labels.map(|label| text_of(label.get("name").unwrap_or(label))));
    Ok(Issue {
        number: either("number", "iid").as_i64().ok_or_else(|| unexpected("an issue"))?,
        title: text_of(&issue["title"]),
        url: link_in(either("html_url", "web_url")),
        opening: Comment {
            id: "opening".to_owned(),
            body: text_of(either("body", "description")),
            ..Comment::of(issue)
        },
        updated_at: time_in(&issue["updated_at"]),
        version: format!(
            "{} {} {}",
            issue["updated_at"],
            either("comments", "user_notes_count"),
            labels.len()
        ),
        labels,
    })
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_reply_is_refused_or_is_an_issue_that_can_be_stored(
            reply in damaged(json!({
                "number": 1, "title": "t", "body": "b", "html_url": "https://git.example/1", "comments": 2,
                "labels": [{"name": "a"}, "b"], "user": {"login": "amina", "id": 7, "type": "User"},
                "created_at": "2027-01-01T00:00:00Z", "updated_at": "2027-01-02T00:00:00Z",
            })),
        ) {
            let Ok(Issue { title, url, opening, version, .. }) = issue_from(&reply) else {
                prop_assert!(!reply["number"].is_i64());
                return Ok(());
            };
            prop_assert!(url.is_none_or(|url| url.starts_with("https://")));
            prop_assert!(opening.author.is_bot || reply["user"]["id"].is_i64());
            prop_assert!(![title, version, opening.body, opening.author.login].concat().contains('\0'));
        }
    }
}
