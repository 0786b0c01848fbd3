//! Stand-ins for GitHub and GitLab, with the routes and the fields that Naqsha uses. Their commits are those of
//! a real repository.

mod github;
mod gitlab;

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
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
/// Issues are numbered from here, and pull requests from 1.
pub const FIRST_ISSUE: usize = 100;
/// The accounts, of which the last may only read.
const USERS: [&str; 3] = ["bot", "amina", "stranger"];

#[derive(Default)]
pub struct Held {
    pub pulls: Vec<Pull>,
    pub issues: Vec<Issue>,
    pub notes: Vec<Note>,
    /// By commit: `success`, `failure` or `pending`, and the log.
    pub ci: HashMap<String, (&'static str, String)>,
    /// Each request with its reply, as `github_api.mjs` reads them.
    pub exchanges: Vec<Value>,
    pub is_limited: bool,
    /// It makes what is posted, and then never answers.
    pub loses_replies: bool,
    /// On GitLab, the commit whose merge with the base has passed the newest pipeline.
    pub merge_tested: Option<String>,
    /// A GitHub App's public key, and the token that its installation gives out.
    pub app: Option<(Vec<u8>, String)>,
    pub repo: PathBuf,
    is_gitlab: bool,
    url: String,
    /// By the number of a pull request or an issue.
    changed_at: HashMap<usize, String>,
}

pub struct Issue {
    pub title: String,
    pub labelled_by: Option<String>,
    pub at: String,
}

#[derive(Clone, Default)]
pub struct Note {
    /// The number of its pull request or issue.
    pub on: usize,
    pub by: String,
    pub body: String,
    /// Its path, its line and the commit.
    pub place: Option<(String, usize, String)>,
    /// The position of the note that it replies to.
    pub first: Option<usize>,
    pub is_review: bool,
    pub at: String,
}

pub struct Fake {
    pub url: String,
    pub held: Arc<Mutex<Held>>,
    _server: JoinSet<()>,
}

struct Asked<'a> {
    method: &'a str,
    /// The parts of its path.
    parts: Vec<&'a str>,
    query: &'a HashMap<String, String>,
    body: &'a Value,
}

pub fn now() -> String {
    chrono::DateTime::<chrono::Utc>::from(std::time::SystemTime::now()).format("%FT%TZ").to_string()
}

impl Fake {
    pub async fn start(is_gitlab: bool) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let held = Arc::new(Mutex::new(Held { is_gitlab, url: url.clone(), ..Held::default() }));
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
        if let Some(commit) = uri.path().strip_prefix("/stored-logs/") {
            assert!(!headers.contains_key("authorization"));
            return held.ci[commit].1.clone().into_response();
        }
        let (body, token) = (
            serde_json::from_str(&body).unwrap_or_default(),
            headers["authorization"].to_str().unwrap(),
        );
        let asked = Asked {
            method: method.as_str(),
            parts: uri.path().split('/').skip(1).collect(),
            query: &query,
            body: &body,
        };
        let (status, reply) = match held.accepts(token.trim_start_matches("Bearer "), &asked) {
            false => (401, json!({"message": "Bad credentials"})),
            true if held.is_limited => (429, json!({"message": "Too many requests"})),
            true if held.is_gitlab => gitlab::answer(&mut held, &asked)
                .unwrap_or((404, json!({"message": "404 Not Found"}))),
            true => {
                github::answer(&mut held, &asked).unwrap_or((404, json!({"message": "Not Found"})))
            }
        };
        let (content, mut hasher) =
            (reply.as_str().map_or(reply.to_string(), str::to_owned), DefaultHasher::new());
        content.hash(&mut hasher);
        let tag = format!("\"{}\"", hasher.finish());
        let status =
            if headers.get("if-none-match").is_some_and(|old| *old == tag) { 304 } else { status };
        let header = match status {
            429 => ("retry-after", "3".to_owned()),
            302 => ("location", content.clone()),
            _ => ("etag", tag),
        };
        held.exchanges.push(json!({"method": asked.method, "path": uri.path(), "query": query, "body": body, "status": status, "reply": reply}));
        (
            (StatusCode::from_u16(status).unwrap(), [header], content).into_response(),
            held.loses_replies && status == 201,
        )
    };
    if is_lost {
        std::future::pending::<()>().await;
    }
    response
}

impl Held {
    pub fn has_answered(&self, status: u16) -> bool {
        self.exchanges.iter().any(|exchange| exchange["status"] == status)
    }

    /// Gives its position.
    pub fn add_note(&mut self, note: Note) -> usize {
        self.changed_at.insert(note.on, now());
        self.notes.push(Note { at: now(), ..note });
        self.notes.len() - 1
    }

    pub fn tip(&self, branch: &str) -> String {
        let repo = Repo { id: String::new(), path: self.repo.clone() };
        let tip = self.repo.exists().then(|| {
            repo.git(&["for-each-ref", "--format=%(objectname)", &format!("refs/heads/{branch}")])
        });
        tip.filter(|tip| !tip.is_empty()).map_or("0".repeat(40), |tip| tip.trim().to_owned())
    }

    fn accepts(&self, token: &str, asked: &Asked) -> bool {
        match &self.app {
            Some((key, _)) if matches!(asked.parts[..], [.., "installation" | "access_tokens"]) => {
                github::is_signed_by(token, key)
            }
            Some((_, given)) => token == given,
            None => token == TOKEN,
        }
    }

    fn updated_at(&self, number: usize) -> String {
        let opened = number.checked_sub(FIRST_ISSUE).map(|at| self.issues[at].at.clone());
        self.changed_at
            .get(&number)
            .cloned()
            .or(opened)
            .unwrap_or("2027-01-01T00:00:00Z".to_owned())
    }

    /// Those of a pull request or an issue, each with its position.
    fn notes_on(&self, number: &str) -> impl Iterator<Item = (usize, &Note)> {
        self.notes.iter().enumerate().filter(move |(_, note)| note.on.to_string() == number)
    }

    fn post(&mut self, number: &str, first: Option<usize>, asked: &Asked) -> usize {
        let place = first.and_then(|first| self.notes[first].place.clone());
        self.add_note(Note {
            on: number.parse().unwrap(),
            by: "bot".into(),
            body: text(&asked.body["body"]),
            place,
            first,
            ..Note::default()
        })
    }

    /// The newest pull requests, of one branch or of all, by their positions.
    fn listed(&self, branch: Option<&str>) -> impl Iterator<Item = usize> {
        (0..self.pulls.len())
            .rev()
            .filter(move |at| branch.is_none_or(|it| it == self.pulls[*at].branch))
            .take(50)
    }

    /// Gives its position, unless its branch has an open one.
    fn open(&mut self, pull: Pull) -> Option<usize> {
        let is_taken = self
            .pulls
            .iter()
            .any(|it| it.branch == pull.branch && ["draft", "open"].contains(&it.state));
        (!is_taken).then(|| {
            self.pulls.push(pull);
            self.pulls.len() - 1
        })
    }
}

fn user_id(login: &str) -> usize {
    USERS.iter().position(|it| *it == login).unwrap() + 1
}
