//! What people do to a plan while it runs, and what they are shown of its work.

mod amendments;
mod commands;
mod evidence;
mod messages;
mod paths;
mod reviews;

use crate::{
    delivery::{branch_of, say, scripted, sh},
    world::*,
};

/// A node, with any further fields.
fn step(key: &str, fields: Value) -> Value {
    let mut node = json!({"key": key, "title": format!("Do {key}"), "description": key});
    node.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    node
}

fn node<'plan>(plan: &'plan Value, key: &str) -> &'plan Value {
    plan["nodes"].as_array().unwrap().iter().find(|node| node["key"] == key).unwrap()
}

/// How often a request's messages from people hold `part`.
fn times_told(request: &Request, part: &str) -> usize {
    let told = request.said.iter().map(|said| match said {
        Said::User(text) => text.matches(part).count(),
        Said::Assistant(_) | Said::Call(_) | Said::Result(_) => 0,
    });
    told.sum()
}

impl Api {
    async fn amend(&self, plan: &str, nodes: Value) -> (u16, Value) {
        let revision = self.plan(plan).await["revision"].take();
        self.call("plan.amend", json!({"plan_id": plan, "revision": revision, "nodes": nodes}))
            .await
    }

    async fn approve_amendment(&self, amended: &Value) -> (u16, Value) {
        let revision = &amended["amendment"]["revision"];
        self.call("plan.approve", json!({"plan_id": amended["id"], "revision": revision})).await
    }

    /// Gives what the approver was told would happen to each step, such as `a:restarts b:removed`.
    async fn amend_and_approve(&self, plan: &str, nodes: Value) -> String {
        let (status, amended) = self.amend(plan, nodes).await;
        assert_eq!(status, 200, "{amended}");
        let (status, applied) = self.approve_amendment(&amended).await;
        assert_eq!(
            (status, &applied["revision"]),
            (200, &amended["amendment"]["revision"]),
            "{applied}"
        );
        let changes = amended["amendment"]["changes"].as_array().unwrap().iter();
        Vec::from_iter(changes.map(|it| format!("{}:{}", text(&it["key"]), text(&it["effect"]))))
            .join(" ")
    }

    async fn next_request(&self) -> Value {
        eventually("a request", async || !self.pending().await.is_empty()).await;
        self.pending().await.remove(0)
    }

    async fn reject_because(&self, request: &Value, reason: &str) {
        let body = json!({"approval_id": request["id"], "decision": "reject", "reason": reason});
        self.ok("approval.decide", body).await;
    }

    async fn steer(&self, run: &Value, message: &str) -> (u16, Value) {
        self.call("run.steer", json!({"run_id": run["id"], "text": message})).await
    }

    async fn evidence_of(&self, plan: &str, key: &str) -> Value {
        let read = async || node(&self.plan(plan).await, key)["evidence"].clone();
        eventually("the evidence", async || {
            let evidence = read().await;
            evidence["proof"].is_string() || evidence["problem"].is_string()
        })
        .await;
        read().await
    }
}
