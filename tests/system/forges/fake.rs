//! A stand-in for GitHub and GitLab, with the routes and the fields that Naqsha uses.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    extract::{Query, State},
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use tokio::task::JoinSet;

use super::*;

pub const TOKEN: &str = "dummy-forge-token";

#[derive(Default)]
pub struct Held {
    pub pulls: Vec<Pull>,
    /// `success` or `failure`, for every commit.
    pub ci: Option<&'static str>,
    /// The status of each reply so far.
    pub replies: Vec<u16>,
    pub is_limited: bool,
    /// It opens a pull request, and then never answers.
    pub loses_replies: bool,
    is_gitlab: bool,
}

pub struct Fake {
    pub url: String,
    pub held: Arc<Mutex<Held>>,
    _server: JoinSet<()>,
}

impl Fake {
    pub async fn start(is_gitlab: bool) -> Self {
        let held = Arc::new(Mutex::new(Held { is_gitlab, ..Held::default() }));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (routes, mut _server) =
            (Router::new().fallback(serve).with_state(held.clone()), JoinSet::new());
        _server.spawn(async move { axum::serve(listener, routes).await.unwrap() });
        Self { url, held, _server }
    }
}

async fn serve(
    State(held): State<Arc<Mutex<Held>>>,
    Query(query): Query<HashMap<String, String>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let (response, is_lost) = {
        let mut held = held.lock().unwrap();
        let (status, reply) = match headers["authorization"] == format!("Bearer {TOKEN}") {
            false => (401, json!({"message": "Bad credentials"})),
            true if held.is_limited => (429, json!({"message": "Too many requests"})),
            true => held.answer(
                &method,
                uri.path(),
                &query,
                serde_json::from_str(&body).unwrap_or_default(),
            ),
        };
        let mut hasher = DefaultHasher::new();
        let reply = reply.as_str().map_or(reply.to_string(), str::to_owned);
        reply.hash(&mut hasher);
        let tag = format!("\"{}\"", hasher.finish());
        let status =
            if headers.get("if-none-match").is_some_and(|old| *old == tag) { 304 } else { status };
        held.replies.push(status);
        let header = if status == 429 { ("retry-after", "3".to_owned()) } else { ("etag", tag) };
        let response = (StatusCode::from_u16(status).unwrap(), [header], reply).into_response();
        (response, held.loses_replies && status == 201)
    };
    if is_lost {
        std::future::pending::<()>().await;
    }
    response
}

impl Held {
    fn answer(
        &mut self,
        method: &Method,
        path: &str,
        query: &HashMap<String, String>,
        body: Value,
    ) -> (u16, Value) {
        let parts = Vec::from_iter(path.split('/').skip(1));
        let (is_gitlab, field) =
            (self.is_gitlab, |name: &str| body[name].as_str().map(str::to_owned));
        let description = field(if is_gitlab { "description" } else { "body" });
        let (list, edit) = if is_gitlab { ("merge_requests", "PUT") } else { ("pulls", "PATCH") };
        let rest = match parts[..] {
            ["projects", _, ref rest @ ..] if is_gitlab => rest,
            ["repos", _, _, ref rest @ ..] if !is_gitlab => rest,
            ["graphql"] if !is_gitlab => {
                self.pulls[text(&body["variables"]["id"]).parse::<usize>().unwrap()].state = "open";
                return (200, json!({"data": {}}));
            }
            _ => &["unknown"],
        };
        match (method.as_str(), rest) {
            ("GET", []) => (200, json!({"default_branch": "main"})),
            ("GET", ["contents", ".github", "pull_request_template.md"])
            | (
                "GET",
                ["repository", "files", ".gitlab%2Fmerge_request_templates%2FDefault.md", "raw"],
            ) => (200, TEMPLATE.into()),
            ("GET", ["commits", _, "status"]) => {
                (200, json!({"state": "pending", "total_count": 0}))
            }
            ("GET", ["commits", _, "check-runs"]) => {
                (200, json!({"check_runs": [{"conclusion": self.ci}]}))
            }
            ("GET", [name]) if *name == list => {
                let branch = query
                    .get("source_branch")
                    .or(query.get("head"))
                    .and_then(|it| it.rsplit(':').next());
                let wanted = (0..self.pulls.len())
                    .rev()
                    .filter(|at| branch.is_none_or(|it| it == self.pulls[*at].branch));
                (200, wanted.take(50).map(|at| self.shown(at)).collect())
            }
            ("POST", [name]) if *name == list => {
                let (title, branch) = (
                    field("title").unwrap(),
                    field(if is_gitlab { "source_branch" } else { "head" }).unwrap(),
                );
                if self
                    .pulls
                    .iter()
                    .any(|it| it.branch == branch && ["draft", "open"].contains(&it.state))
                {
                    return (
                        if is_gitlab { 409 } else { 422 },
                        json!({"message": "It already exists"}),
                    );
                }
                let is_draft =
                    if is_gitlab { title.starts_with("Draft: ") } else { body["draft"] == true };
                let state = if is_draft { "draft" } else { "open" };
                self.pulls.push(Pull { title, branch, state, body: description.unwrap() });
                (201, self.shown(self.pulls.len() - 1))
            }
            (method, [name, number]) if *name == list && ["GET", edit].contains(&method) => {
                let at = number.parse::<usize>().unwrap() - 1;
                let pull = &mut self.pulls[at];
                pull.body = description.unwrap_or(pull.body.clone());
                if let Some(title) = field("title") {
                    pull.state = if title.starts_with("Draft: ") { "draft" } else { "open" };
                    pull.title = title;
                }
                (200, self.shown(at))
            }
            _ => (404, json!({"message": "Not Found"})),
        }
    }

    fn shown(&self, at: usize) -> Value {
        let (Pull { title, body, branch, state }, number) = (&self.pulls[at], at + 1);
        let (url, has_ended) =
            (format!("https://forge.example/{number}"), ["merged", "closed"].contains(state));
        if self.is_gitlab {
            let status =
                self.ci.map_or("running", |ci| if ci == "failure" { "failed" } else { ci });
            return json!({
                "iid": number, "web_url": url, "title": title, "description": body, "source_branch": branch, "sha": "c0ffee",
                "state": if has_ended { state } else { "opened" }, "draft": *state == "draft", "head_pipeline": {"status": status},
            });
        }
        json!({
            "number": number, "node_id": at.to_string(), "html_url": url, "title": title, "body": body,
            "head": {"ref": branch, "sha": "c0ffee"}, "state": if has_ended { "closed" } else { "open" },
            "draft": *state == "draft", "merged_at": (*state == "merged").then_some("2027-01-01T00:00:00Z"),
        })
    }
}
