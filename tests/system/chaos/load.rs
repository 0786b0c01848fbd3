//! The people and the model, and a ledger of all that the people were told had been done.

use std::{collections::BTreeSet, sync::Mutex, time::Duration};

use rand::{RngExt, rngs::StdRng};

use super::client::{Client, PAUSE};
use crate::world::*;

#[derive(Default)]
pub struct Ledger {
    pub plans: Mutex<Vec<String>>,
    /// Each run that asked, with the answer that was accepted.
    pub answers: Mutex<Vec<(String, String)>>,
    /// Each space, with how often it was allowed to leave plan mode.
    pub exits: Mutex<Vec<(String, usize)>>,
    /// The contents of those that were imported and not deleted.
    pub facts: Mutex<BTreeSet<String>>,
}

pub struct Load<'a> {
    pub client: &'a Client,
    pub ledger: &'a Ledger,
    pub over: &'a Gate,
}

/// A step makes a mark of its own with every try, writes it if it has files, and then says it.
pub fn model(request: &Request) -> Answer {
    let answer =
        Answer::new().wait(tokio::time::sleep(Duration::from_millis(rand::random_range(0..400))));
    let (mark, results) = (format!("mark-{:016x}", rand::random::<u64>()), request.results());
    let written = marks(&request.body["messages"].to_string(), "\"content\":\"").pop();
    match (request.step(), results.last()) {
        (Some(_), _) if !request.prompt().contains("in git") => answer.say(mark),
        (Some(_), Some(Ok(_))) if written.is_some() => answer.say(written.unwrap()),
        (Some(key), _) => answer.call("write_file", json!({"path": key, "content": mark})),
        (None, Some(Ok(told))) if request.prompt() == "Ask" => answer.say(*told),
        (None, None) if request.prompt() == "Ask" => {
            answer.call("ask_user", json!({"questions": [{"question": "Which?"}]}))
        }
        (None, None) if request.tools.contains(&"exit_plan_mode".to_owned()) => {
            answer.call("exit_plan_mode", json!({}))
        }
        (None, _) => answer.say("Done."),
    }
}

/// The marks in `text` that follow `before`.
pub fn marks(text: &str, before: &str) -> Vec<String> {
    text.split(&format!("{before}mark-"))
        .skip(1)
        .map(|rest| format!("mark-{}", &rest[..16]))
        .collect()
}

impl Load<'_> {
    pub async fn plans(&self, mut random: StdRng, repo: Option<&Repo>) {
        while !self.over.is_open() {
            let (size, mut edges) = (random.random_range(2..8), Vec::new());
            for node in 0..size {
                edges.push(format!("n{node}"));
                edges.extend(
                    (0..node)
                        .filter(|_| random.random_bool(0.4))
                        .map(|before| format!("n{before}>n{node}")),
                );
            }
            let (space, goal) = (
                self.client.space("plan", repo).await,
                if repo.is_some() { "Work in git" } else { "Work" },
            );
            let submitted =
                json!({"space_id": space, "goal": goal, "nodes": graph(&edges.join(" "))});
            let plan = id(&self.client.ok("plan.submit", submitted).await);
            self.client
                .race("plan.approve", [(); 2].map(|()| json!({"plan_id": plan, "revision": 1})))
                .await;
            self.ledger.plans.lock().unwrap().push(plan.clone());
            self.client
                .until("plan.get", json!({"plan_id": plan}), |plan| plan["status"] != "running")
                .await;
        }
    }

    pub async fn questions(&self) {
        while !self.over.is_open() {
            let space = self.client.space("agent", None).await;
            let run = text(
                &self.client.ok("space.send", json!({"space_id": space, "text": "Ask"})).await["run_id"],
            );
            let (request, words) = (self.pending(&space).await, ["left", "right"]);
            let answers =
                words.map(|word| json!({"approval_id": request, "answers": [{"text": word}]}));
            let heard = words[self.client.race("approval.answer", answers).await];
            self.ledger.answers.lock().unwrap().push((run.clone(), heard.to_owned()));
            self.client
                .until("run.get", json!({"run_id": run}), |run| !run["outcome"].is_null())
                .await;
        }
    }

    /// An approval that could be used again would let the second exit through without a request.
    pub async fn exits(&self) {
        while !self.over.is_open() {
            let space = self.client.space("plan", None).await;
            for _ in 0..2 {
                self.client
                    .ok("space.send", json!({"space_id": space, "text": "/plan Leave"}))
                    .await;
                let decision =
                    json!({"approval_id": self.pending(&space).await, "decision": "approve"});
                self.client.race("approval.decide", [decision.clone(), decision]).await;
                self.client
                    .until("space.get", json!({"space_id": space}), |it| it["mode"] == "agent")
                    .await;
                self.client
                    .until("run.active", json!({"space_id": space}), |it| it["items"] == json!([]))
                    .await;
            }
            self.ledger.exits.lock().unwrap().push((space, 2));
        }
    }

    pub async fn facts(&self, mut random: StdRng) {
        while !self.over.is_open() {
            let content =
                format!("Host {} has {} disks", random.random::<u32>(), random.random::<u16>());
            let facts = json!({"facts": [{"domain": "ops", "topic": "hosts", "content": content}]});
            let fact = self.client.ok("memory_fact.import", facts).await["ids"][0].take();
            tokio::time::sleep(4 * PAUSE).await;
            if random.random_bool(0.3) {
                self.client.ok("memory_fact.delete", json!({"fact_id": fact})).await;
            } else {
                self.ledger.facts.lock().unwrap().insert(content);
            }
        }
    }

    async fn pending(&self, space: &str) -> String {
        let filter = json!({"space_id": space, "status": "pending"});
        id(
            &self.client.until("approval.list", filter, |page| page["items"] != json!([])).await["items"]
                [0],
        )
    }
}
