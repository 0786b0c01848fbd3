//! Workspace memory, through the gateway and through an agent's tools.

mod archive;
mod grants;
mod index;
mod policies;
mod review;
mod safety;
mod search;
mod sources;
mod unasked;
mod writing;

use crate::{
    delivery::{say, scripted, sh},
    world::*,
};

/// A world whose memory has no embedding model, and whose agents do as they are told.
async fn world() -> World {
    World::new(Protocol::Anthropic, obedient).await
}

fn fact(domain: &str, content: &str) -> Value {
    json!({"domain": domain, "topic": "note", "content": content})
}

/// The first id with this prefix in a tool's output.
fn id_in(output: &Result<String, String>, prefix: &str) -> String {
    let output = output.as_ref().unwrap();
    output[output.find(prefix).unwrap()..][..prefix.len() + 32].to_owned()
}

/// Runs `naqsha memory`, which must succeed, and gives what it prints.
async fn cli(w: &World, args: &[&str]) -> String {
    let (code, output, errors) = run(&[&["memory"], args].concat(), to_gateway(w), "").await;
    assert_eq!(code, 0, "{errors}");
    output
}

fn column(items: &[Value], field: &str) -> Vec<Value> {
    items.iter().map(|item| item[field].clone()).collect()
}

impl Api {
    async fn import(&self, facts: impl IntoIterator<Item = Value>) -> Vec<String> {
        let reply = self.ok("memory_fact.import", json!({"facts": Vec::from_iter(facts)})).await;
        reply["ids"].as_array().unwrap().iter().map(text).collect()
    }

    /// Writes each in a sitting and a topic of its own, so that none is linked to another.
    async fn learn(&self, contents: &[&str]) -> Vec<String> {
        let apart = |(n, content): (usize, &&str)| {
            let (topic, day) = (format!("t{n}"), format!("2020-01-{:02}T00:00:00Z", n + 1));
            json!({"domain": "ops", "topic": topic, "content": content, "observed_at": day})
        };
        self.import(contents.iter().enumerate().map(apart)).await
    }

    async fn hits(&self, query: &str, mode: &str) -> Vec<Value> {
        let reply = self.ok("memory.recall", json!({"query": query, "mode": mode})).await;
        reply["items"].as_array().unwrap().clone()
    }

    async fn recall(&self, query: &str, mode: &str) -> Vec<String> {
        self.hits(query, mode).await.iter().map(id).collect()
    }

    pub async fn facts(&self) -> Vec<Value> {
        self.list("memory_fact.list", json!({"include_superseded": true})).await
    }

    pub async fn grant(&self, role: &str, domain: &str, permission: &str) {
        self.ok(
            "memory_access_grant.upsert",
            json!({"role": role, "domain": domain, "permission": permission}),
        )
        .await;
    }

    pub async fn fact(&self, id: &str) -> Value {
        self.ok("memory_fact.get", json!({"fact_id": id})).await
    }

    pub async fn policies(&self) -> Vec<Value> {
        self.list("memory_policy.list", json!({})).await
    }

    async fn status(&self) -> Value {
        self.ok("memory.status", json!({})).await
    }

    pub async fn caught_up(&self) {
        eventually("the index", async || {
            let status = self.status().await;
            status["state"] == "ready" && status["pending"] == 0 && status["error"].is_null()
        })
        .await;
    }

    /// The same workspace, with a new agent.
    async fn as_role(&self, role: &str) -> Self {
        Self {
            agent: id(&self.ok("agent.create", json!({"name": role, "role": role})).await),
            ..self.clone()
        }
    }
}
