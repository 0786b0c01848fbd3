//! What reaches a git host, and how.

mod bundles;
mod contents;
mod findings;
mod follow_ups;
mod gitea;
mod history;
mod hosts;
mod random;
mod repairs;

use std::{
    collections::{HashMap, VecDeque},
    os::unix::fs::PermissionsExt,
    sync::{Arc, Mutex},
};

use crate::world::*;

/// The model's replies to come, by a step's key, by a turn's message, or under `repair`. Once a list is
/// empty, the model says that it is done.
#[derive(Clone, Default)]
pub struct Script(Arc<Mutex<HashMap<String, Replies>>>);

type Replies = Box<dyn FnMut(&Request) -> Option<Answer> + Send>;

impl Script {
    pub fn set(&self, name: &str, replies: impl IntoIterator<Item = Answer>) {
        let mut replies = VecDeque::from_iter(replies);
        self.0.lock().unwrap().insert(name.to_owned(), Box::new(move |_| replies.pop_front()));
    }

    /// The same, but a reply that was lost with its runner is given again.
    pub fn set_durably<const N: usize>(
        &self,
        name: &str,
        replies: impl Fn() -> [Answer; N] + Send + 'static,
    ) {
        let mut asked_at = Vec::new();
        let next = move |request: &Request| {
            asked_at
                .push(request.said.iter().filter(|said| !matches!(said, Said::User(_))).count());
            asked_at.dedup();
            replies().into_iter().nth(asked_at.len() - 1)
        };
        self.0.lock().unwrap().insert(name.to_owned(), Box::new(next));
    }

    fn answer(&self, request: &Request) -> Answer {
        let mut scripts = self.0.lock().unwrap();
        let prompts = request.said.iter().rev().filter_map(|said| match said {
            Said::User(text) => Some(text),
            Said::Assistant(_) | Said::Call(_) | Said::Result(_) => None,
        });
        let mut names = prompts.flat_map(|text| match text.split_once("# Your step (") {
            Some((_, rest)) => Vec::from_iter(rest.split(')').next()),
            None if text.contains("one short try") => vec!["repair"],
            None if text.contains("has moved into conflict") => vec!["conflict"],
            None => text.lines().rev().collect(),
        });
        let name = names.find(|name| scripts.contains_key(*name)).unwrap_or_default();
        scripts.get_mut(name).and_then(|next| next(request)).unwrap_or_else(done)
    }
}

pub async fn scripted(settings: &[(&str, &str)]) -> (World, Script) {
    let script = Script::default();
    let played = script.clone();
    (
        World::with(settings, Protocol::Anthropic, move |request| played.answer(request)).await,
        script,
    )
}

pub fn sh(command: &str) -> Answer {
    Answer::new().call("bash", json!({"command": command}))
}

pub fn say(text: &str) -> Answer {
    Answer::new().say(text)
}

impl World {
    /// Runs a plan in a new space until it settles.
    pub async fn carry_out(&self, repo: &Repo, nodes: Value) -> Value {
        self.settled(&self.start_nodes(&self.space("plan", &[repo]).await, nodes).await).await
    }

    /// All that the people in a plan's or a run's space have been told by Naqsha itself.
    pub async fn notices(&self, of: &Value) -> String {
        let events = self.events(&text(&of["space_id"])).await;
        Vec::from_iter(of_type(&events, "notice", "text").iter().map(text)).join("\n")
    }

    pub async fn is_at_work_on(&self, step: &str, calls: usize) {
        self.model
            .asked(|request| request.step() == Some(step) && request.results().len() == calls)
            .await;
    }

    /// Puts a runner with an empty disk in the place of the world's own.
    pub async fn use_cold_runner(&mut self) {
        self.add_runner().await;
        self.runners.remove(0).end_with(nix::sys::signal::Signal::SIGTERM).await;
    }
}

impl Repo {
    pub fn refuse_pushes_unless(&self, condition: &str) {
        let hook = self.path.join(".git/hooks/pre-receive");
        std::fs::create_dir_all(hook.with_file_name("")).unwrap();
        std::fs::write(
            &hook,
            format!("#!/bin/sh\nwhile read old new ref; do {condition} || exit 1; done\n"),
        )
        .unwrap();
        std::fs::set_permissions(hook, PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// The subjects of the commits that a branch has beyond `main`, oldest first.
    pub fn subjects(&self, branch: &str) -> Vec<String> {
        let log = self.git(&["log", "--reverse", "--format=%s", &format!("main..{branch}")]);
        log.lines().map(str::to_owned).collect()
    }

    pub fn commit_on(&self, branch: &str, files: &[(&str, &str)]) {
        self.git(&["switch", "--quiet", branch]);
        self.commit(files);
        self.git(&["switch", "--quiet", "main"]);
    }

    pub fn has_object(&self, id: &str) -> bool {
        self.git(&["cat-file", "--batch-all-objects", "--batch-check"]).contains(id.trim())
    }

    /// Removes the last commit of `main`, and every object that no branch holds.
    pub fn purge_last_commit(&self) {
        self.git(&["reset", "--quiet", "--hard", "HEAD~"]);
        self.git(&["update-ref", "-d", "ORIG_HEAD"]);
        self.prune();
    }

    pub fn prune(&self) {
        self.git(&["reflog", "expire", "--expire=now", "--all"]);
        self.git(&["gc", "--quiet", "--prune=now"]);
    }
}

/// The branch of a plan or a run that has delivered.
#[track_caller]
pub fn branch_of(delivered: &Value) -> String {
    assert_eq!(delivered["status"], "completed", "{delivered}");
    text(&delivered["branches"][0]["branch"])
}
