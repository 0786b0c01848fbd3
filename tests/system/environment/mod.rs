//! What a step finds around it: its sandbox, its network, its secrets, its setup and its git content.
//! Every file, server and proxy here is the test's own, apart from the package registries of the matrix.

mod commands;
mod content;
mod isolation;
mod matrix;
mod neighbours;
mod network;
mod pod;
mod secrets;
mod strict;
mod warm;

use std::sync::{Arc, Mutex};

use axum::{extract::Request as HttpRequest, response::IntoResponse};
use tokio_util::task::AbortOnDropHandle;

use crate::world::*;

/// An HTTP server on the machine's own loopback, which no sandbox shares.
struct Server {
    port: u16,
    url: String,
    /// Each request's method, target and credentials.
    heard: Arc<Mutex<Vec<String>>>,
    _task: AbortOnDropHandle<()>,
}

impl Server {
    async fn start() -> Self {
        Self::answering(|_| "Served\n".into_response()).await
    }

    async fn answering(answer: fn(&HttpRequest) -> axum::response::Response) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, heard) =
            (listener.local_addr().unwrap().port(), Arc::<Mutex<Vec<String>>>::default());
        let record = heard.clone();
        let routes = axum::Router::new().fallback(async move |request: HttpRequest| {
            let headers = ["authorization", "proxy-authorization"]
                .iter()
                .filter_map(|name| request.headers().get(*name));
            let credentials =
                String::from_iter(headers.map(|value| format!(" {}", value.to_str().unwrap())));
            record.lock().unwrap().push(format!(
                "{} {}{credentials}",
                request.method(),
                request.uri()
            ));
            answer(&request)
        });
        let task = tokio::spawn(async move { axum::serve(listener, routes).await.unwrap() });
        Self {
            port,
            url: format!("http://127.0.0.1:{port}"),
            heard,
            _task: AbortOnDropHandle::new(task),
        }
    }

    fn heard(&self) -> Vec<String> {
        self.heard.lock().unwrap().clone()
    }

    /// A command that asks for `path` through the sandbox's proxy, and fails if it is refused.
    fn curl(&self, path: &str) -> String {
        format!("curl -fsS --noproxy '' {}/{path}", self.url)
    }
}

/// A step in which an [`obedient`] model makes these calls.
fn step(key: &str, depends_on: &[&str], calls: Value) -> Value {
    json!({"key": key, "title": key, "description": format!("Make these calls:\n{calls}"), "dependsOn": depends_on})
}

fn with_check(mut step: Value, check: &str) -> Value {
    step["check"] = json!(check);
    step
}

/// As [`obedient`], for a step whose prompt goes on after its description.
fn follows_steps(request: &Request) -> Answer {
    let calls =
        request.prompt().split_once("Make these calls:\n").and_then(|it| it.1.lines().next());
    let Some(calls) = calls else { return obedient(request) };
    let calls: Vec<(String, Value)> = serde_json::from_str(calls).unwrap();
    match calls.is_empty() || !request.results().is_empty() {
        true => done(),
        false => calls
            .iter()
            .fold(Answer::new(), |answer, (tool, arguments)| answer.call(tool, arguments)),
    }
}

impl World {
    /// Runs a plan in a new space, until it has ended.
    async fn plan_in(&self, repo: &Repo, nodes: Value) -> Value {
        self.settled(&self.start_nodes(&self.space("plan", &[repo]).await, nodes).await).await
    }

    async fn completed_in(&self, repo: &Repo, nodes: Value) -> Value {
        let plan = self.plan_in(repo, nodes).await;
        let errors = of_type(&self.events(&text(&plan["space_id"])).await, "run_finished", "error");
        assert_eq!(plan["status"], "completed", "{errors:#?}");
        plan
    }

    /// The results that a step's agent was last given.
    fn told_in(&self, step: &str) -> Vec<Result<String, String>> {
        let request = self.model.for_step(step).pop().unwrap();
        request
            .results()
            .into_iter()
            .map(|it| it.map(str::to_owned).map_err(str::to_owned))
            .collect()
    }

    async fn update(&self, repo: &Repo, mut settings: Value) -> Value {
        settings["repo_id"] = json!(repo.id);
        self.ok("repo.update", settings).await
    }
}

fn branch_of(plan: &Value) -> String {
    text(&plan["branches"][0]["branch"])
}
