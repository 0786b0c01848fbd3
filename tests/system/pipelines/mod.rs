//! Pipelines, from their templates to their outputs.

mod commands;
mod nodes;
mod runs;
mod templates;

use crate::world::*;

fn node(key: &str, kind: &str, depends_on: &[&str], config: Value) -> Value {
    json!({"key": key, "type": kind, "dependsOn": depends_on, "config": config})
}

fn open(extras: Value) -> Value {
    node("space", "messaging.createSpace", &[], json!({"agentId": "Builder", "extras": extras}))
}

/// A prompt in the space that [`open`] has made.
fn prompt(key: &str, after: &str, text: &str) -> Value {
    node(
        key,
        "promptAgent",
        &[after],
        json!({"agentId": "Builder", "prompt": text, "spaceId": "{{space.space_id}}"}),
    )
}

fn echo(request: &Request) -> Answer {
    Answer::new().say(format!("Heard: {}", request.prompt()))
}

impl Api {
    async fn save(&self, nodes: Value) -> Value {
        self.ok("pipeline.save", json!({"name": "Test", "nodes": nodes})).await
    }

    async fn launch(&self, nodes: Value, input: Value) -> String {
        let pipeline = id(&self.save(nodes).await);
        id(&self.ok("pipeline.start", json!({"pipeline_id": pipeline, "input": input})).await)
    }

    /// The run, once its stream has shown it to be `wanted`.
    async fn watch(&self, run: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let url =
            format!("{}/api/v1/workspaces/{}/pipeline_runs/{run}/events", self.url, self.workspace);
        Stream::open(self.http.get(url).bearer_auth(&self.token))
            .await
            .until(wanted)
            .await
            .pop()
            .unwrap()
    }

    pub async fn outcome(&self, run: &str) -> Value {
        self.watch(run, |run| run["status"] != "running").await
    }

    async fn outputs(&self, nodes: Value, input: Value) -> Value {
        let mut run = self.outcome(&self.launch(nodes, input).await).await;
        assert_eq!(run["status"], "completed", "{run}");
        run["outputs"].take()
    }

    async fn mode_of(&self, space: &Value) -> Value {
        self.ok("space.get", json!({"space_id": space})).await["mode"].take()
    }

    /// Agents with these names. The first leads them.
    async fn team(&self, name: &str, members: &[&str]) -> Vec<String> {
        let mut ids = Vec::new();
        for name in members {
            ids.push(id(&self.ok("agent.create", json!({"name": name})).await));
        }
        self.ok("team.save", json!({"name": name, "leader_id": ids[0], "member_ids": ids})).await;
        ids
    }
}
