//! People, and what waits for them.

use super::{Api, Stream, Value, id, json, text};

pub const ALL_SCOPES: [&str; 4] = ["read", "write", "approve", "admin"];

impl Api {
    /// A new person, who is named after their role.
    pub async fn member(&self, role: &str, scopes: &[&str]) -> Api {
        let user =
            self.ok("member.add", json!({"name": role, "role": role})).await["user_id"].take();
        let token = self.ok("token.create", json!({"user_id": user, "scopes": scopes})).await;
        Api { token: text(&token["token"]), ..self.clone() }
    }

    /// For someone who is no admin.
    pub async fn user_id(&self) -> Value {
        self.list("token.list", json!({})).await[0]["user_id"].take()
    }

    pub async fn configure(&self, settings: Value) {
        self.ok("workspace.configure", settings).await;
    }

    pub async fn run(&self, run: &str) -> Value {
        self.ok("run.get", json!({"run_id": run})).await
    }

    /// The oldest first.
    pub async fn pending(&self) -> Vec<Value> {
        self.list("approval.list", json!({"status": "pending"})).await.into_iter().rev().collect()
    }

    /// Sends a message, and gives its run and that run's requests once it waits.
    pub async fn send_and_wait(&self, space: &str, message: impl ToString) -> (String, Vec<Value>) {
        let run = self.send(space, &message.to_string()).await;
        let requests = self.waits_of(space, &run).await;
        (run, requests)
    }

    pub async fn waits_of(&self, space: &str, run: &str) -> Vec<Value> {
        let mut stream = self.stream(space, 0).await;
        loop {
            stream
                .until(|e| {
                    e["run_id"] == run
                        && (e["type"] == "run_waiting" || e["type"] == "run_finished")
                })
                .await;
            let requests =
                Vec::from_iter(self.pending().await.into_iter().filter(|it| it["run_id"] == run));
            let now = self.run(run).await;
            assert!(now["outcome"].is_null(), "it did not wait: {now}");
            if !requests.is_empty() {
                return requests;
            }
        }
    }

    pub async fn decide(&self, request: &Value, decision: &str) -> (u16, Value) {
        self.call("approval.decide", json!({"approval_id": id(request), "decision": decision}))
            .await
    }

    pub async fn approve(&self, request: &Value) {
        assert_eq!(self.decide(request, "approve").await.1["status"], "approved");
    }

    pub async fn reply_to(&self, request: &Value, answers: Value) -> (u16, Value) {
        self.call("approval.answer", json!({"approval_id": id(request), "answers": answers})).await
    }

    pub async fn status_of(&self, request: &Value) -> Value {
        self.ok("approval.get", json!({"approval_id": id(request)})).await["status"].take()
    }

    pub async fn inbox(&self, query: &str) -> Stream {
        let url =
            format!("{}/api/v1/workspaces/{}/approvals/events{query}", self.url, self.workspace);
        Stream::open(self.http.get(url).bearer_auth(&self.token)).await
    }
}

/// A call of `ask_user` for an `obedient` model, with questions in free text.
pub fn ask(questions: &[&str]) -> Value {
    let questions = Vec::from_iter(questions.iter().map(|question| json!({"question": question})));
    json!(["ask_user", {"questions": questions}])
}

pub fn bash(command: &str) -> Value {
    json!(["bash", {"command": command}])
}
