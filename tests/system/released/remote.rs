//! Unfinished work in git, as a release left it: its database, and every ref of its remote.

use std::path::Path;

use super::{new_release, pin, pin_database, read, releases};
use crate::world::*;

/// The runners' git settings send this to the test's own repository.
const URL: &str = "https://dummy-url-token@git.example/shop.git";
const SETTINGS: [(&str, &str); 3] = [
    ("NAQSHA_LEASE_SECONDS", "2"),
    ("NAQSHA_QUESTION_SECONDS", "4000000000"),
    ("NAQSHA_REPO_ALLOW", "https://git.example,https://dummy-url-token@git.example"),
];

fn serve_at_url(w: &World, repo: &Repo) {
    let rule = format!("[url \"{}\"]\ninsteadOf = {URL}\n", repo.path.display());
    std::fs::write(w.dir.path().join(".gitconfig"), rule).unwrap();
}

/// Each run writes a file that is named after it, and then ends as its name says.
fn unfinished(request: &Request) -> Answer {
    let name = request.step().unwrap_or(request.prompt());
    match (name, request.results().len()) {
        (_, 0) => write(name, name),
        ("held", _) => Gate::default().then(),
        ("failed", _) => Answer::new().call("report_blocked", json!({"reason": "It is late"})),
        ("asking" | "stopped", _) => {
            Answer::new().call("ask_user", json!({"questions": [{"question": "Which?"}]}))
        }
        _ => done(),
    }
}

async fn record(release: &Path) {
    let w = World::with(&SETTINGS, Protocol::Anthropic, unfinished).await;
    let mut repo = Repo::create(&w.dir.path().join("shop"), &[("base", "base")]);
    serve_at_url(&w, &repo);
    repo.id = id(&w.ok("repo.add", json!({"name": "shop", "url": URL})).await);
    let space = async || w.space("agent", &[&repo]).await;
    let (delivered, deleted, asking, stopped) =
        (space().await, space().await, space().await, space().await);

    let (on_branch, off_branch) = (w.start(&delivered, "a b").await, w.start(&deleted, "a").await);
    w.settled(&on_branch).await;
    w.settled(&off_branch).await;
    repo.git(&["branch", "--delete", "--force", &format!("naqsha/{off_branch}")]);
    let running = w.start(&space().await, "left>held>last right>held").await;
    w.model.asked(|request| request.step() == Some("held") && !request.results().is_empty()).await;
    let failed = w.start(&space().await, "first>failed").await;
    w.settled(&failed).await;
    let (question, _) = w.send_and_wait(&asking, "asking").await;
    w.ok("run.stop", json!({"run_id": w.send_and_wait(&stopped, "stopped").await.0})).await;

    let state = json!({
        "workspace": w.workspace, "delivered": [delivered, on_branch], "deleted": deleted,
        "stopped": stopped, "question": question, "running": running, "failed": failed,
    });
    pin_database(release, "remote.sql", &w.database_url).await;
    pin(release, "remote.json", &format!("{state}\n"));
    repo.git(&["bundle", "create", release.join("remote.bundle").to_str().unwrap(), "--all"]);
}

#[tokio::test]
async fn the_unfinished_work_that_a_release_left_in_git_is_delivered() {
    if let Some(release) = new_release() {
        record(&release).await;
    }
}
