//! Comments, on issues and pull requests alike, and whether their authors may write to the repository.

use chrono::{DateTime, Utc};
use naqsha_protocol::api::forges::ForgeKind;
use reqwest::StatusCode;
use serde_json::Value;

use crate::{
    address::encoded,
    error::Error,
    fields::{link_in, text_of, time_in},
    http::Session,
};

/// GitLab's number for the role Developer, the least that may push.
const DEVELOPER: i64 = 30;

#[derive(Debug, Clone)]
pub struct Comment {
    pub id: String,
    pub author: Author,
    pub body: String,
    pub at: DateTime<Utc>,
    /// Its page. GitLab gives none.
    pub url: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Author {
    pub login: String,
    /// The forge itself, or a program that it knows to be one.
    pub is_bot: bool,
    id: String,
}

impl Author {
    /// Whoever has made a comment, an issue or an event.
    pub(crate) fn of(item: &Value) -> Self {
        let user = ["user", "author", "actor"]
            .iter()
            .find_map(|field| item.get(field))
            .unwrap_or(&Value::Null);
        let login = text_of(user.get("login").unwrap_or(&user["username"]));
        let is_token = ["project_", "group_"].iter().any(|start| login.starts_with(start))
            && login.contains("_bot");
        // Gitea's own accounts have ids below zero.
        let is_forge = item["system"] == true || user["id"].as_i64().is_none_or(|id| id < 0);
        Self {
            is_bot: user["type"] == "Bot" || is_token || is_forge,
            id: text_of(&user["id"]),
            login,
        }
    }
}

impl Comment {
    pub(crate) fn of(comment: &Value) -> Self {
        let at = time_in(comment.get("submitted_at").unwrap_or(&comment["created_at"]));
        Self {
            id: text_of(&comment["id"]),
            author: Author::of(comment),
            body: text_of(&comment["body"]),
            at,
            url: link_in(&comment["html_url"]),
        }
    }
}

impl Session<'_> {
    pub async fn may_write(&self, author: &Author) -> Result<bool, Error> {
        let rights = match self.address.kind {
            ForgeKind::Gitlab => format!("/members/all/{}", encoded(&author.id)),
            ForgeKind::Github | ForgeKind::Gitea => {
                format!("/collaborators/{}/permission", encoded(&author.login))
            }
        };
        match self.get(&rights).await {
            Ok(rights) => Ok(rights["access_level"].as_i64() >= Some(DEVELOPER)
                || ["write", "admin", "owner"]
                    .iter()
                    .any(|enough| rights["permission"] == *enough)),
            Err(error) if error.is_not_found() => Ok(false),
            Err(Error::Refused(status @ Some(StatusCode::FORBIDDEN), said))
                if self.address.kind == ForgeKind::Gitea =>
            {
                let why = "Gitea tells only a repository's admins who may write to it, so make the token's user one";
                Err(Error::Refused(status, format!("{why}. It said that {said}")))
            }
            Err(error) => Err(error),
        }
    }
}
