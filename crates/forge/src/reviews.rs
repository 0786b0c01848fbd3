//! What people have said on a pull request, and replies to that.

use naqsha_protocol::api::forges::ForgeKind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{address::encoded, comments::Comment, error::Error, fields::text_of, http::Session};

#[derive(Debug, Clone)]
pub struct Feedback {
    /// Its `id` is unique within the pull request.
    pub comment: Comment,
    pub thread: Thread,
    /// It is an approval's remark, or its thread has been resolved, so it asks for nothing.
    pub is_settled: bool,
}

/// Where a reply goes. The default is the pull request's own conversation.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Thread {
    pub key: String,
    pub place: Option<Place>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Place {
    pub path: String,
    /// The commit that was being read.
    pub commit: String,
    /// Its number in that commit, or for a line that was removed in the base branch. A comment on a whole
    /// file has neither.
    pub line: Option<u64>,
    pub removed_line: Option<u64>,
}

impl Session<'_> {
    /// Oldest first. A review that its author has yet to submit is left out.
    pub async fn feedback(&self, number: i64) -> Result<Vec<Feedback>, Error> {
        let mut all = Vec::new();
        if self.address.kind == ForgeKind::Gitlab {
            for discussion in self.all(&format!("/merge_requests/{number}/discussions")).await? {
                let notes = discussion["notes"].as_array().map_or(&[][..], Vec::as_slice);
                let thread = Thread {
                    key: text_of(&discussion["id"]),
                    place: notes.first().and_then(gitlab_place),
                };
                all.extend(
                    notes.iter().map(|note| {
                        feedback("note", note, thread.clone(), note["resolved"] == true)
                    }),
                );
            }
        } else {
            let mut reviews = self.all(&format!("/pulls/{number}/reviews")).await?;
            reviews.retain(|review| review["state"] != "PENDING");
            for review in
                reviews.iter().filter(|review| !text_of(&review["body"]).trim().is_empty())
            {
                let is_settled =
                    ["APPROVED", "DISMISSED"].iter().any(|state| review["state"] == *state)
                        || review["dismissed"] == true;
                all.push(feedback("review", review, Thread::default(), is_settled));
            }
            all.extend(self.line_comments(number, &reviews).await?);
            let comments = self.all(&format!("/issues/{number}/comments")).await?;
            all.extend(
                comments
                    .iter()
                    .map(|comment| feedback("comment", comment, Thread::default(), false)),
            );
        }
        all.sort_by_key(|feedback| feedback.comment.at);
        Ok(all)
    }

    /// Only those of these reviews, so that one which is submitted meanwhile is later read as a whole.
    async fn line_comments(&self, number: i64, reviews: &[Value]) -> Result<Vec<Feedback>, Error> {
        let mut all = Vec::new();
        if self.address.kind == ForgeKind::Gitea {
            for review in reviews.iter().filter(|review| review["comments_count"] != 0) {
                for comment in
                    self.all(&format!("/pulls/{number}/reviews/{}/comments", review["id"])).await?
                {
                    all.push(feedback(
                        "line",
                        &comment,
                        gitea_thread(review, &comment),
                        comment["resolver"].is_object(),
                    ));
                }
            }
        } else if !reviews.is_empty() {
            for comment in self.all(&format!("/pulls/{number}/comments")).await? {
                if reviews.iter().any(|review| review["id"] == comment["pull_request_review_id"]) {
                    all.push(feedback("line", &comment, github_thread(&comment), false));
                }
            }
        }
        Ok(all)
    }

    pub async fn reply(
        &self,
        number: i64,
        Thread { key, place }: &Thread,
        body: &str,
    ) -> Result<(), Error> {
        let (key, plain) = (encoded(key), json!({"body": body}));
        let (rest, request) = match (self.address.kind, place) {
            (ForgeKind::Gitlab, _) if key.is_empty() => {
                (format!("/merge_requests/{number}/notes"), plain)
            }
            (ForgeKind::Gitlab, _) => {
                (format!("/merge_requests/{number}/discussions/{key}/notes"), plain)
            }
            (ForgeKind::Github | ForgeKind::Gitea, None) => {
                (format!("/issues/{number}/comments"), plain)
            }
            (ForgeKind::Github, Some(_)) => {
                (format!("/pulls/{number}/comments/{key}/replies"), plain)
            }
            // Gitea has no replies. It shows the comments on one line as a thread.
            (ForgeKind::Gitea, Some(Place { path, line, removed_line, .. })) => {
                let comment = json!({
                    "path": path, "body": body, "new_position": line, "old_position": removed_line,
                });
                (
                    format!("/pulls/{number}/reviews"),
                    json!({"event": "COMMENT", "comments": [comment]}),
                )
            }
        };
        self.post(&rest, request).await.map(drop)
    }
}

fn feedback(list: &str, comment: &Value, thread: Thread, is_settled: bool) -> Feedback {
    let comment = Comment::of(comment);
    Feedback {
        comment: Comment { id: format!("{list} {}", comment.id), ..comment },
        thread,
        is_settled,
    }
}

fn github_thread(comment: &Value) -> Thread {
    let number = comment["original_line"].as_u64().filter(|_| comment["subject_type"] != "file");
    let (line, removed_line) =
        if comment["side"] == "LEFT" { (None, number) } else { (number, None) };
    let (path, commit) = (text_of(&comment["path"]), text_of(&comment["original_commit_id"]));
    let first = comment.get("in_reply_to_id").filter(|id| !id.is_null()).unwrap_or(&comment["id"]);
    Thread { key: text_of(first), place: Some(Place { path, commit, line, removed_line }) }
}

fn gitea_thread(review: &Value, comment: &Value) -> Thread {
    let [line, removed_line] = ["position", "original_position"]
        .map(|field| comment[field].as_u64().filter(|line| *line > 0));
    let (path, commit) = (text_of(&comment["path"]), text_of(&review["commit_id"]));
    Thread {
        key: format!("{path} {line:?} {removed_line:?}"),
        place: Some(Place { path, commit, line, removed_line }),
    }
}

fn gitlab_place(note: &Value) -> Option<Place> {
    let position = note.get("position").filter(|position| position.is_object())?;
    let line = position["new_line"].as_u64();
    let removed_line = position["old_line"].as_u64().filter(|_| line.is_none());
    Some(Place {
        path: text_of(&position["new_path"]),
        commit: text_of(&position["head_sha"]),
        line,
        removed_line,
    })
}
