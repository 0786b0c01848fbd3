//! The gateway as a client sees it: plain JSON over HTTP, with none of the product's own types.

use futures::{StreamExt, stream::BoxStream};
use reqwest::RequestBuilder;
use sse_stream::{Sse, SseStream};

use super::{Repo, Value, http, json, patiently};

#[derive(Clone)]
pub struct Api {
    pub url: String,
    pub token: String,
    pub workspace: String,
    pub agent: String,
    pub http: reqwest::Client,
}

pub struct Stream(BoxStream<'static, Result<Sse, sse_stream::Error>>);

impl Api {
    pub async fn in_new_workspace(url: &str, token: &str) -> Self {
        let (workspace, agent) = Default::default();
        let mut api = Self { url: url.into(), token: token.into(), workspace, agent, http: http() };
        api.workspace = id(&api.on_server("workspace.create", json!({"name": "Test"})).await.1);
        api.agent = id(&api.ok("agent.create", json!({"name": "Builder"})).await);
        api
    }

    pub fn post(&self, operation: &str) -> RequestBuilder {
        let url = format!("{}/api/v1/workspaces/{}/{operation}", self.url, self.workspace);
        self.http.post(url).bearer_auth(&self.token)
    }

    pub async fn answer(request: RequestBuilder) -> (u16, Value) {
        let response = request.send().await.unwrap();
        let kind = if response.status().is_success() {
            "application/json"
        } else {
            "application/problem+json"
        };
        assert_eq!(response.headers()["content-type"], kind);
        (response.status().as_u16(), response.json().await.unwrap())
    }

    pub async fn on_server(&self, operation: &str, body: Value) -> (u16, Value) {
        let url = format!("{}/api/v1/{operation}", self.url);
        Self::answer(self.http.post(url).bearer_auth(&self.token).json(&body)).await
    }

    pub async fn call(&self, operation: &str, body: Value) -> (u16, Value) {
        Self::answer(self.post(operation).json(&body)).await
    }

    pub async fn ok(&self, operation: &str, body: Value) -> Value {
        self.expect(200, operation, body).await
    }

    pub async fn expect(&self, status: u16, operation: &str, body: Value) -> Value {
        let (got, reply) = self.call(operation, body).await;
        assert_eq!(got, status, "{operation}: {reply}");
        reply
    }

    /// Every page of a list.
    pub async fn list(&self, operation: &str, mut body: Value) -> Vec<Value> {
        let mut items = Vec::new();
        loop {
            let mut page = self.ok(operation, body.clone()).await;
            items.append(page["items"].as_array_mut().unwrap());
            if page["next"].is_null() {
                return items;
            }
            body["after"] = page["next"].take();
        }
    }

    pub async fn space(&self, mode: &str, repos: &[&Repo]) -> String {
        let repo_ids: Vec<_> = repos.iter().map(|repo| &repo.id).collect();
        id(&self
            .ok("space.create", json!({"agent_id": self.agent, "mode": mode, "repo_ids": repo_ids}))
            .await)
    }

    pub async fn set_mode(&self, space: &str, mode: &str) {
        self.ok("space.set_mode", json!({"space_id": space, "mode": mode})).await;
    }

    pub async fn send(&self, space: &str, message: &str) -> String {
        text(&self.ok("space.send", json!({"space_id": space, "text": message})).await["run_id"])
    }

    pub async fn upload(&self, name: &str, bytes: impl Into<reqwest::Body>) -> (u16, Value) {
        let name = String::from_iter(url::form_urlencoded::byte_serialize(name.as_bytes()));
        Self::answer(self.post(&format!("attachments?name={name}")).body(bytes)).await
    }

    pub async fn send_with(&self, space: &str, message: &str, files: &[(&str, &[u8])]) -> String {
        let mut ids = Vec::new();
        for (name, bytes) in files {
            ids.push(id(&self.upload(name, bytes.to_vec()).await.1));
        }
        let message = json!({"space_id": space, "text": message, "attachment_ids": ids});
        text(&self.ok("space.send", message).await["run_id"])
    }

    /// Sends a message, and gives its run once that has ended.
    pub async fn turn(&self, space: &str, message: &str) -> Value {
        self.ended(&self.send(space, message).await).await
    }

    pub async fn ended(&self, run: &str) -> Value {
        let space = text(&self.ok("run.get", json!({"run_id": run})).await["space_id"]);
        self.stream(&space, 0)
            .await
            .until(|e| e["type"] == "run_finished" && e["run_id"] == run)
            .await;
        self.ok("run.get", json!({"run_id": run})).await
    }

    pub async fn submit(&self, space: &str, nodes: Value) -> String {
        id(&self
            .ok("plan.submit", json!({"space_id": space, "goal": "The goal", "nodes": nodes}))
            .await)
    }

    /// Submits a [`graph`] and approves it.
    pub async fn start(&self, space: &str, edges: &str) -> String {
        self.start_nodes(space, graph(edges)).await
    }

    pub async fn start_nodes(&self, space: &str, nodes: Value) -> String {
        let plan = self.submit(space, nodes).await;
        self.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
        plan
    }

    pub async fn plan(&self, plan: &str) -> Value {
        self.ok("plan.get", json!({"plan_id": plan})).await
    }

    /// The plan, once it is no longer running.
    pub async fn settled(&self, plan: &str) -> Value {
        let mut stream = self.stream(&text(&self.plan(plan).await["space_id"]), 0).await;
        loop {
            stream
                .until(|e| {
                    e["type"] == "plan_changed" && e["plan_id"] == plan && e["status"] != "running"
                })
                .await;
            let now = self.plan(plan).await;
            if now["status"] != "running" {
                return now;
            }
        }
    }

    pub async fn run_of(&self, plan: &str, key: &str) -> Value {
        let nodes = self.plan(plan).await["nodes"].take();
        let node = nodes.as_array().unwrap().iter().find(|node| node["key"] == key).unwrap();
        self.ok("run.get", json!({"run_id": node["run_id"]})).await
    }

    pub async fn events(&self, space: &str) -> Vec<Value> {
        self.list("space.events", json!({"space_id": space})).await
    }

    pub fn get_stream(&self, space: &str, query: &str) -> RequestBuilder {
        let url = format!(
            "{}/api/v1/workspaces/{}/spaces/{space}/events{query}",
            self.url, self.workspace
        );
        self.http.get(url).bearer_auth(&self.token)
    }

    pub fn get_workspace_stream(&self, query: &str) -> RequestBuilder {
        let url = format!("{}/api/v1/workspaces/{}/events{query}", self.url, self.workspace);
        self.http.get(url).bearer_auth(&self.token)
    }

    pub async fn workspace_stream(&self, query: &str) -> Stream {
        Stream::open(self.get_workspace_stream(query)).await
    }

    pub async fn stream(&self, space: &str, after: u64) -> Stream {
        Stream::open(self.get_stream(space, &format!("?after={after}"))).await
    }
}

impl Stream {
    pub async fn open(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap().error_for_status().unwrap();
        assert_eq!(response.headers()["x-accel-buffering"], "no");
        Self(SseStream::from_bytes_stream(response.bytes_stream()).boxed())
    }

    /// None when the server has closed the stream.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            let event = patiently("a frame", self.0.next()).await?.unwrap();
            let Some(data) = event.data else { continue };
            let frame: Value = serde_json::from_str(&data).unwrap();
            assert_eq!(
                event.id,
                frame.get("seq").map(Value::to_string),
                "only durable events have ids"
            );
            return Some(frame);
        }
    }

    /// The frames up to the first that is `wanted`, and that one.
    pub async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut frames = Vec::new();
        while !frames.last().is_some_and(&wanted) {
            frames.push(self.next().await.expect("the stream stays open"));
        }
        frames
    }
}

/// Nodes from words such as `a b>c`, in which `c` depends on `b`.
pub fn graph(edges: &str) -> Value {
    let mut nodes: Vec<Value> = Vec::new();
    for chain in edges.split_whitespace() {
        let mut before = None;
        for key in chain.split('>') {
            if !nodes.iter().any(|node| node["key"] == key) {
                let (title, description) =
                    (format!("Title of {key}"), format!("Description of {key}."));
                nodes.push(json!({"key": key, "title": title, "description": description, "dependsOn": []}));
            }
            let node = nodes.iter_mut().find(|node| node["key"] == key).unwrap();
            node["dependsOn"].as_array_mut().unwrap().extend(before.replace(key).map(Value::from));
        }
    }
    nodes.into()
}

/// A [`graph`] whose first nodes have these checks.
pub fn checked(edges: &str, checks: &[&str]) -> Value {
    let mut nodes = graph(edges);
    checks.iter().enumerate().for_each(|(n, check)| nodes[n]["check"] = json!(check));
    nodes
}

/// A plan's nodes as `a:done b:failed`.
pub fn states(plan: &Value) -> String {
    let nodes = plan["nodes"].as_array().unwrap().iter();
    nodes
        .map(|node| format!("{}:{}", text(&node["key"]), text(&node["state"])))
        .collect::<Vec<_>>()
        .join(" ")
}

/// One field of each event of a type.
pub fn of_type(events: &[Value], kind: &str, field: &str) -> Vec<Value> {
    events.iter().filter(|event| event["type"] == kind).map(|event| event[field].clone()).collect()
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}

#[track_caller]
pub fn id(value: &Value) -> String {
    value["id"].as_str().unwrap_or_else(|| panic!("{value} has no id")).to_owned()
}
